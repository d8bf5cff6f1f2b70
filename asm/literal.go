package asm

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
)

// Literals, in both directions. They look as in Ruby, with "in" for an encoding that is not the usual one.

// maxNesting bounds the depth of literals and of scopes, as the compiler bounds that of source.
const maxNesting = 50_000

func (p *parser) literal() iseq.Literal {
	p.nesting++
	defer func() { p.nesting-- }()
	if p.nesting > maxNesting {
		p.fail("the literal is nested more than %d deep", maxNesting)
	}
	begin := p.term()
	if !p.accept("..") {
		return begin
	}
	r := iseq.Range{Begin: begin, Exclusive: p.attached(".")}
	r.End = p.term()
	return r
}

func (p *parser) term() iseq.Literal {
	source := p.scope.Encoding
	switch {
	case p.sees(`"`):
		return iseq.String{Bytes: p.quoted(), Encoding: p.encodingOr(source)}
	case p.sees(":"):
		name := p.symbol()
		return iseq.Symbol{Name: name, Encoding: p.encodingOr(narrowest(name, source))}
	case p.sees("/"), p.sees(`%r"`):
		text := p.regexpSource()
		return iseq.Regexp{Source: text, Options: p.letters(regexpOptions), Encoding: p.encodingOr(narrowest(text, source))}
	case p.accept("["):
		array := iseq.Array{}
		p.list("]", func() { array = append(array, p.literal()) })
		return array
	case p.accept("{"):
		hash := iseq.Hash{}
		p.list("}", func() { hash = append(hash, iseq.Pair{Key: p.hashKey(), Value: p.literal()}) })
		return hash
	case p.seesNumber(), p.sees("Infinity"), p.sees("NaN"):
		return p.numeric()
	case p.accept("Encoding("):
		encoding := p.encoding()
		p.expect(")")
		return encoding
	}
	before := p.rest
	switch word := p.span(func(c rune) bool { return c == ':' || isWordChar(c) }); {
	case word == "nil":
		return nil
	case word == "true", word == "false":
		return word == "true"
	case slices.Contains(iseq.Builtins, iseq.Builtin(word)):
		return iseq.Builtin(word)
	}
	p.rest = before
	p.expected(`a literal, such as 1, :name, "text" or nil`)
	return nil
}

func (p *parser) hashKey() iseq.Literal {
	if name := p.key(); name != "" {
		return iseq.Symbol{Name: name, Encoding: narrowest(name, p.scope.Encoding)}
	}
	key := p.literal()
	p.expect("=>")
	return key
}

func (p *parser) encodingOr(usual iseq.Encoding) iseq.Encoding {
	if p.accept("in ") {
		return p.encoding()
	}
	return usual
}

func (p *parser) encoding() iseq.Encoding {
	p.sees("")
	name := p.span(func(c rune) bool { return c == '-' || isWordChar(c) })
	encoding, known := charset.Find(name)
	if !known {
		p.fail("there is no encoding called %q", name)
	}
	return iseq.Encoding(encoding.Name())
}

// bareName matches the symbols and method names that need no quotes.
var bareName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((@@?|\$|core#)?[\pL_][\pL\p{Nd}_]*[?!=]?|\$[0-9]+|\$[~*$?!@/\\;.=:<>&+]|\[\]=?|\*\*|[-+]@|<=>|===?|=~|![=~]?|<[<=]?|>[>=]?|[-+*/%&|^~])`)
})

// methodName reads a name as it stands after a colon.
func (p *parser) methodName() string {
	if strings.HasPrefix(p.rest, `"`) {
		return p.quoted()
	}
	name := bareName().FindString(p.rest)
	if name == "" {
		p.expected("a name")
	}
	if strings.HasPrefix(p.rest[len(name)-1:], "=>") && isWordChar(rune(name[0])) { // {:a=>1}
		name = name[:len(name)-1]
	}
	p.rest = p.rest[len(name):]
	return name
}

func formatMethodName(name string) string {
	if name != "" && bareName().FindString(name) == name {
		return name
	}
	return strconv.Quote(name)
}

func (p *parser) symbol() string {
	if !p.accept(":") {
		p.expected("a symbol, such as :name")
	}
	return p.methodName()
}

// regexpEnd returns where the first slash of text that has no backslash is, or -1.
func regexpEnd(text string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '/' {
			return i
		} else if text[i] == '\\' {
			i++
		}
	}
	return -1
}

func (p *parser) regexpSource() string {
	if p.attached("%r") {
		return p.quoted()
	}
	p.attached("/")
	end := regexpEnd(p.rest)
	if end < 0 {
		p.fail("the regexp has no closing /")
	}
	text := p.rest[:end]
	p.rest = p.rest[end+1:]
	return text
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?Infinity|NaN|-?[0-9]+(_[0-9]+)*(/[0-9]+r|r|(\.[0-9]+)?([eE][-+]?[0-9]+)?))`)
})

func (p *parser) numeric() (number iseq.Literal) {
	text := numberPattern().FindString(p.rest)
	if text == "" {
		p.expected("a number")
	}
	p.rest, text = p.rest[len(text):], strings.ReplaceAll(text, "_", "")
	if fraction, ok := strings.CutSuffix(text, "r"); ok {
		top, bottom, _ := strings.Cut(fraction+"/1", "/")
		num, _ := new(big.Int).SetString(top, 10)
		den, _ := new(big.Int).SetString(strings.TrimSuffix(bottom, "/1"), 10)
		if den.Sign() == 0 {
			p.fail("%s divides by zero", text)
		}
		lowest := new(big.Rat).SetFrac(num, den)
		number = iseq.Rational{Num: lowest.Num(), Den: lowest.Denom()}
	} else if n, ok := new(big.Int).SetString(text, 10); !ok {
		number, _ = strconv.ParseFloat(text, 64) // too large is Infinity, as in Ruby
	} else if n.IsInt64() {
		number = n.Int64()
	} else {
		number = n
	}
	if p.attached("i") {
		return iseq.Complex{Imag: number}
	}
	return number
}

// formatLiteral writes a literal of code whose source is in the encoding source.
func formatLiteral(out *strings.Builder, literal iseq.Literal, source iseq.Encoding) {
	encoded := func(text string, encoding, usual iseq.Encoding) {
		out.WriteString(text)
		if encoding != usual {
			out.WriteString(" in " + string(encoding))
		}
	}
	parts := func(items ...any) { // a Go string is punctuation
		for _, item := range items {
			if text, ok := item.(string); ok {
				out.WriteString(text)
			} else {
				formatLiteral(out, item, source)
			}
		}
	}
	switch v := literal.(type) {
	case nil:
		parts("nil")
	case float64:
		if math.IsNaN(v) {
			parts("NaN")
		} else {
			out.Write(floatfmt.Append(nil, v))
		}
	case iseq.Rational:
		fmt.Fprintf(out, "%v/%vr", v.Num, v.Den)
	case iseq.Complex:
		parts(v.Imag, "i")
	case iseq.Symbol:
		encoded(":"+formatMethodName(v.Name), v.Encoding, narrowest(v.Name, source))
	case iseq.String:
		encoded(strconv.Quote(v.Bytes), v.Encoding, source)
	case iseq.Regexp:
		text := "/" + v.Source + "/"
		if regexpEnd(text[1:]) != len(v.Source) || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) || c == unicode.ReplacementChar }) {
			text = "%r" + strconv.Quote(v.Source)
		}
		encoded(text+regexpOptions.letters(v.Options), v.Encoding, narrowest(v.Source, source))
	case iseq.Encoding:
		parts("Encoding(", string(v), ")")
	case iseq.Range:
		if v.Exclusive {
			parts(v.Begin, "...", v.End)
		} else {
			parts(v.Begin, "..", v.End)
		}
	case iseq.Array:
		parts("[")
		for i, item := range v {
			parts(comma(i), item)
		}
		parts("]")
	case iseq.Hash:
		parts("{")
		for i, pair := range v {
			parts(comma(i), pair.Key, " => ", pair.Value)
		}
		parts("}")
	default:
		fmt.Fprint(out, v)
	}
}

// comma returns what stands before item i of a list.
func comma(i int) string {
	if i == 0 {
		return ""
	}
	return ", "
}
