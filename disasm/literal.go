package disasm

import (
	"bytes"
	"slices"

	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/iseq"
)

func charsetOf(name iseq.Encoding) charset.Encoding {
	encoding, _ := charset.Find(string(name))
	return encoding
}

// literal prints what inspect gives on a UTF-8 terminal.
func (p *printer) literal(literal iseq.Literal) {
	switch v := literal.(type) {
	case nil:
		p.print("nil")
	case float64:
		p.out = floatfmt.Append(p.out, v)
	case iseq.Rational:
		p.printf("(%v/%v)", v.Num, v.Den)
	case iseq.Complex:
		p.complex(v)
	case iseq.Symbol:
		p.print(quote.Symbol(v.Name, charsetOf(v.Encoding)))
	case iseq.String:
		p.print(quote.String(v.Bytes, charsetOf(v.Encoding)))
	case iseq.Regexp:
		p.regexp(v)
	case iseq.Encoding:
		p.printf("#<Encoding:%s>", charsetOf(v).InspectName())
	case iseq.Range:
		p.bounds(v)
	case iseq.Array:
		p.list("[", "]", len(v), func(i int) { p.literal(v[i]) })
	case iseq.Hash:
		p.list("{", "}", len(v), func(i int) { p.pair(v[i]) })
	default:
		p.printf("%v", v)
	}
}

func (p *printer) list(open, close string, n int, item func(int)) {
	p.print(open)
	for i := range n {
		if i > 0 {
			p.print(", ")
		}
		item(i)
	}
	p.print(close)
}

func (p *printer) pair(pair iseq.Pair) {
	switch key, isSymbol := pair.Key.(iseq.Symbol); {
	case !isSymbol:
		p.literal(pair.Key)
		p.print(" => ")
	case quote.BareKey(key.Name, charsetOf(key.Encoding), charset.UTF8):
		p.printf("%s: ", key.Name)
	default:
		p.printf("%s: ", quote.String(key.Name, charsetOf(key.Encoding)))
	}
	p.literal(pair.Value)
}

func (p *printer) complex(c iseq.Complex) {
	p.print("(0")
	start := len(p.out)
	p.literal(c.Imag)
	sign := byte('+')
	if at := start + bytes.IndexAny(p.out[start:], "-0123456789I"); p.out[at] == '-' {
		sign, p.out = '-', slices.Delete(p.out, at, at+1)
	}
	p.out = slices.Insert(p.out, start, sign)
	if last := p.out[len(p.out)-1]; last < '0' || last > '9' {
		p.print("*")
	}
	p.print("i)")
}

// bounds prints a range. A nil end is left out, unless both are nil.
func (p *printer) bounds(r iseq.Range) {
	if r.Begin != nil || r.End == nil {
		p.literal(r.Begin)
	}
	if p.print(".."); r.Exclusive {
		p.print(".")
	}
	if r.End != nil || r.Begin == nil {
		p.literal(r.End)
	}
}

func (p *printer) regexp(re iseq.Regexp) {
	p.print("/")
	p.out = quote.AppendRegexpSource(p.out, []byte(re.Source), charsetOf(re.Encoding), charset.UTF8)
	p.print("/")
	for i, option := range [...]int{iseq.RegexpMultiline, iseq.RegexpIgnoreCase, iseq.RegexpExtended, iseq.RegexpNoEncoding} {
		if re.Options&option != 0 {
			p.out = append(p.out, "mixn"[i])
		}
	}
}
