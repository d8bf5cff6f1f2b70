package syntax

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// number reads a numeric literal into p.literal.
//
//	number = ( integer | decimal [ "." decimal ] [ exponent ] ) [ "r" ] [ "i" ]
func (p *parser) number() kind {
	base := p.radix()
	start := p.pos
	p.digits(base)
	fraction, exponent := false, false
	if p.peek() == '.' && isDigit(p.at(p.pos+1)) {
		if fraction = true; start != p.numberStart() {
			p.fail(Span{int32(p.pos), int32(p.pos + 2)}, "unexpected fraction part after numeric literal")
		}
		p.pos++
		p.digits(10)
	}
	if p.peek()|0x20 == 'e' && start == p.numberStart() {
		if c := p.at(p.pos + 1); c == '+' || c == '-' {
			if p.pos += 2; !isDigit(p.peek()) {
				p.fail(p.scanned(), "missing exponent")
			}
			exponent = true
		} else if isDigit(c) {
			p.pos++
			exponent = true
		}
		if exponent {
			p.digits(10)
		}
	}
	text, end := strings.ReplaceAll(p.src[start:p.pos], "_", ""), p.pos
	rational := !exponent && p.skip('r')
	imaginary := p.skip('i')
	if isWordStart(p.peek()) { // the letters begin a keyword, as in 1if x
		p.pos, rational, imaginary = end, false, false
	}

	b := Base{p.scanned(), StaticLiteral}
	if imaginary {
		b.Loc.End--
	}
	switch {
	case rational:
		p.literal = newRational(b, text, base)
	case fraction || exponent:
		p.literal = p.newFloat(b, text)
	default:
		p.literal = newInteger(b, text, base)
	}
	if imaginary {
		p.literal = &ImaginaryNode{Base{p.scanned(), StaticLiteral}, p.literal}
	}
	return p.enter(stEnd, tNumber)
}

// numberStart returns the offset of the current number, after any plus sign.
func (p *parser) numberStart() int {
	if p.src[p.tok.Start] == '+' {
		return int(p.tok.Start) + 1
	}
	return int(p.tok.Start)
}

// radix reads a prefix such as 0x and returns the base that it selects.
func (p *parser) radix() int {
	if p.peek() != '0' {
		return 10
	}
	var base int
	var name string
	switch c := p.at(p.pos + 1); {
	case c == 'x' || c == 'X':
		base, name = 16, "hexadecimal"
	case c == 'b' || c == 'B':
		base, name = 2, "binary"
	case c == 'o' || c == 'O':
		base, name = 8, "octal"
	case c == 'd' || c == 'D':
		base, name = 10, "decimal"
	case c == '_' && digitValue(p.at(p.pos+2)) < 8:
		p.pos += 2
		return 8
	case digitValue(c) < 8:
		p.pos++
		return 8
	case isDigit(c), c == '_' && isDigit(p.at(p.pos+2)):
		p.fail(Span{p.tok.Start, int32(p.pos + 2)}, "Invalid octal digit")
	default:
		return 10
	}
	if p.pos += 2; digitValue(p.peek()) >= base {
		p.failf(p.scanned(), "invalid %s number; numeric literal without digits", name)
	}
	return base
}

func (p *parser) digits(base int) {
	for digitValue(p.peek()) < base {
		if p.pos++; p.skip('_') && digitValue(p.peek()) >= base {
			at := Span{int32(p.pos - 1), int32(p.pos)}
			if p.peek() == '_' {
				p.fail(at, "invalid underscore placement in number")
			}
			p.fail(at, "trailing '_' in number")
		}
	}
}

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return 16
}

func newInteger(b Base, digits string, base int) *IntegerNode {
	if v, err := strconv.ParseInt(digits, base, 64); err == nil {
		return &IntegerNode{Base: b, Value: v}
	}
	return &IntegerNode{Base: b, Big: parseBig(digits, base)}
}

// parseBig splits long inputs in two, because big.Int's own scan is quadratic.
func parseBig(digits string, base int) *big.Int {
	if len(digits) < 2000 {
		v, _ := new(big.Int).SetString(digits, base)
		return v
	}
	half := len(digits) / 2
	v := parseBig(digits[:half], base)
	v.Mul(v, power(base, len(digits)-half))
	return v.Add(v, parseBig(digits[half:], base))
}

func power(base, n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(n)), nil)
}

func newRational(b Base, text string, base int) *RationalNode {
	whole, fraction, _ := strings.Cut(text, ".")
	r := new(big.Rat).SetFrac(parseBig(whole+fraction, base), power(10, len(fraction)))
	return &RationalNode{b, r.Num(), r.Denom()}
}

func (p *parser) newFloat(b Base, text string) *FloatNode {
	v, _ := strconv.ParseFloat(text, 64) // out of range gives infinity, as in Ruby
	if math.IsInf(v, 0) {
		if len(text) > 20 {
			text = text[:20] + "..."
		}
		p.warnVerbose(b.Loc, "Float "+text+" out of range")
	}
	return &FloatNode{b, v}
}

// negate makes a numeric literal negative, with its sign at start.
func negate(n Node, start int32) {
	n.base().Loc.Start = start
	switch n := n.(type) {
	case *IntegerNode:
		n.Value = -n.Value
		if n.Big != nil && n.Big.Neg(n.Big).IsInt64() {
			n.Value, n.Big = n.Big.Int64(), nil
		}
	case *FloatNode:
		n.Value = -n.Value
	case *RationalNode:
		n.Numerator.Neg(n.Numerator)
	case *ImaginaryNode:
		negate(n.Numeric, start)
	}
}
