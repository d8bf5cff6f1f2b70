package numeric

import (
	"strings"

	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineStringConversions(c *vm.Methods) {
	c.Define("to_c", vm.Fixed0(stringToC))
	c.Define("to_r", vm.Fixed0(stringToR))
}

func stringToC(t *vm.Thread, self *object.String) (Value, error) { return parseComplex(t, self, false) }

func stringToR(t *vm.Thread, self *object.String) (Value, error) {
	return parseRational(t, self, false)
}

// A scanner reads the text of a Rational or a Complex. A method that finds
// nothing to read leaves the text as it was.
type scanner struct {
	calculation
	rest string
}

const whitespace = " \t\n\v\f\r"

func newScanner(t *vm.Thread, s *object.String, strict bool) *scanner {
	text, err := asciiText(t, s)
	if strict && strings.Contains(text, "\x00") {
		err = t.ArgumentError("string contains null byte")
	}
	return &scanner{calculation{t, err}, strings.TrimLeft(text, whitespace)}
}

// finish returns v, unless the reading is strict and has failed or left something.
func (s *scanner) finish(v Value, source *object.String, strict, ok bool) (Value, error) {
	if s.err == nil && strict && (!ok || strings.TrimLeft(s.rest, whitespace) != "") {
		s.err = s.t.ArgumentError("invalid value for convert(): %s", s.t.Describe(source.Value()))
	}
	return s.result(v)
}

// accept reads one of chars.
func (s *scanner) accept(chars string) (char string) {
	if s.rest != "" && strings.Contains(chars, s.rest[:1]) {
		char, s.rest = s.rest[:1], s.rest[1:]
	}
	return char
}

// digits reads digits, and drops single underscores between them.
func (s *scanner) digits() string {
	isDigit := func(i int) bool { return i < len(s.rest) && '0' <= s.rest[i] && s.rest[i] <= '9' }
	end := 0
	for isDigit(end) {
		if end++; isDigit(end+1) && s.rest[end] == '_' {
			end++
		}
	}
	digits := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.ReplaceAll(digits, "_", "")
}

// A decimal is a number with no sign, in its written parts.
type decimal struct{ whole, fraction, exponent string }

func (s *scanner) decimal() (d decimal, ok bool) {
	start := s.rest
	d.whole = s.digits()
	if s.accept(".") != "" {
		if d.fraction = s.digits(); d.fraction == "" {
			s.rest = "." + s.rest
		}
	}
	if d.whole == "" && d.fraction == "" {
		s.rest = start
		return d, false
	}
	if start = s.rest; s.accept("eE") != "" {
		if sign, digits := s.accept("+-"), s.digits(); digits != "" {
			d.exponent = sign + digits
		} else {
			s.rest = start
		}
	}
	return d, true
}

func decimalInteger(digits string) Value {
	n, _ := numparse.Integer(digits, 10, false)
	return n
}

// exact returns d as a Rational.
func (s *scanner) exact(d decimal) Value {
	digits := decimalInteger(d.whole + d.fraction)
	if digits == zero {
		return rawRational(zero, one)
	}
	exponent := IntSub(decimalInteger(d.exponent), object.Int(len(d.fraction)))
	return s.mul(rawRational(digits, one), s.apply(integerPower, object.Int(10), exponent))
}

// fraction reads what may follow the numerator d: a slash and a denominator.
func (s *scanner) fraction(d decimal) (v Value, found bool) {
	start := s.rest
	if s.accept("/") != "" {
		if den, ok := s.decimal(); ok {
			return s.apply(Div, s.exact(d), s.exact(den)), true
		}
	}
	s.rest = start
	return object.Nil, false
}

func (s *scanner) signed(sign string, v Value) Value {
	if sign == "-" {
		return s.unary(Neg, v)
	}
	return v
}

func parseRational(t *vm.Thread, source *object.String, strict bool) (Value, error) {
	s := newScanner(t, source, strict)
	sign := s.accept("+-")
	d, ok := s.decimal()
	v, found := object.Nil, false
	if ok {
		v, found = s.fraction(d)
	}
	if !found {
		if v = s.exact(d); d.fraction == "" && d.exponent == "" {
			s.accept(".")
		}
	}
	return s.finish(s.signed(sign, v), source, strict, ok)
}

// denominator is fraction for a part of a Complex, which allows only digits after the slash.
func (s *scanner) denominator() (digits string) {
	if start := s.rest; s.accept("/") != "" {
		if digits = s.digits(); digits == "" {
			s.rest = start
		}
	}
	return digits
}

// real reads an Integer, a Float or a Rational.
func (s *scanner) real(sign string) (Value, bool) {
	d, ok := s.decimal()
	if !ok {
		return zero, false
	}
	v := decimalInteger(d.whole)
	if den := s.denominator(); den != "" {
		v = s.apply(Div, s.exact(d), decimalInteger(den))
	} else if d.fraction != "" || d.exponent != "" {
		f, _ := numparse.Float(d.whole+"."+d.fraction+"0e"+d.exponent, false)
		v = object.Float(f)
	}
	return s.signed(sign, v), true
}

// term reads a signed real or imaginary number.
func (s *scanner) term(sign string) (v Value, imaginary, ok bool) {
	v, ok = s.real(sign)
	if imaginary = s.accept("ijIJ") != ""; imaginary && !ok {
		return s.signed(sign, one), true, true
	}
	return v, imaginary, ok
}

// parseComplex reads a, bi, a+bi or size@angle.
func parseComplex(t *vm.Thread, source *object.String, strict bool) (Value, error) {
	s := newScanner(t, source, strict)
	re, imaginary, ok := s.term(s.accept("+-"))
	im := zero
	switch next := s.accept("@+-"); {
	case !ok || next == "" && !imaginary:
	case imaginary:
		re, im, ok = zero, re, next == ""
	case next == "@":
		var angle Value
		angle, ok = s.real(s.accept("+-"))
		re, im = s.polar(re, angle)
	default:
		if im, ok, _ = s.term(next); !ok {
			im = zero
		}
	}
	return s.finish(NewComplex(re, im), source, strict, ok)
}
