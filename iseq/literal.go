package iseq

import (
	"math/big"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A Literal is an object that is known at compile time. It is one of nil, bool,
// int64, *big.Int (only beyond int64), float64, [Rational], [Complex], [Symbol],
// [String], [Regexp], [Range], [Array], [Hash], [Encoding] and [Builtin].
type Literal = any

// A Rational is a literal such as 3r or 1.5r, in lowest terms.
type Rational struct{ Num, Den *big.Int }

// A Complex is a literal such as 2i. Its real part is the integer 0.
type Complex struct{ Imag Literal }

// A Symbol is a literal such as :name. An ASCII name is always in US-ASCII.
type Symbol struct {
	Name     string
	Encoding Encoding
}

// A String is the contents of a string literal.
type String struct {
	Bytes    string
	Encoding Encoding
}

// A Regexp is a regexp literal with no interpolation.
type Regexp struct {
	Source   string
	Encoding Encoding // as Regexp#encoding gives it
	Options  int      // as Regexp#options gives them
}

// The bits of [Regexp.Options], and of toregexp's first operand.
const (
	RegexpIgnoreCase    = 1
	RegexpExtended      = 2
	RegexpMultiline     = 4
	RegexpFixedEncoding = 16
	RegexpNoEncoding    = 32

	regexpOptions = RegexpIgnoreCase | RegexpExtended | RegexpMultiline | RegexpFixedEncoding | RegexpNoEncoding
)

// A Range is a range whose ends are integers, strings or nil.
type Range struct {
	Begin, End Literal
	Exclusive  bool
}

// An Array is an array of literals.
type Array []Literal

// A Hash is a hash of literals, in order. No key stands twice.
type Hash []Pair

// A Pair is one entry of a [Hash].
type Pair struct{ Key, Value Literal }

// An Encoding is an encoding's name, as Encoding#name gives it.
type Encoding string

// The encodings that the compiler chooses by itself.
const (
	UTF8    Encoding = "UTF-8"
	USASCII Encoding = "US-ASCII"
	Binary  Encoding = "ASCII-8BIT"
)

// A Builtin is one of the VM's own classes or objects. Compiled code reaches
// it directly, whatever the constant of that name holds now.
type Builtin string

// The builtins that compiled code uses.
const (
	Object                    Builtin = "Object"
	ArrayClass                Builtin = "Array"
	StandardError             Builtin = "StandardError"
	TypeError                 Builtin = "TypeError"
	NoMatchingPatternError    Builtin = "NoMatchingPatternError"
	NoMatchingPatternKeyError Builtin = "NoMatchingPatternKeyError"
	FrozenCore                Builtin = "RubyVM::FrozenCore" // what putspecialobject 1 pushes
)

// Builtins lists them all.
var Builtins = []Builtin{Object, ArrayClass, StandardError, TypeError, NoMatchingPatternError, NoMatchingPatternKeyError, FrozenCore}

func (e Encoding) known() bool {
	_, ok := charset.Find(string(e))
	return ok
}

func isLiteral(literal Literal) bool {
	switch v := literal.(type) {
	case nil, bool, int64, float64:
		return true
	case Symbol:
		return v.Encoding.known()
	case String:
		return v.Encoding.known()
	case Regexp:
		return v.Encoding.known() && v.Options&^regexpOptions == 0
	case Encoding:
		return v.known()
	case *big.Int:
		return v != nil && !v.IsInt64()
	case Rational:
		return v.Num != nil && v.Den != nil && v.Den.Sign() > 0
	case Complex:
		switch v.Imag.(type) {
		case int64, *big.Int, float64, Rational:
			return isLiteral(v.Imag)
		}
	case Range:
		return isLiteral(v.Begin) && isLiteral(v.End) && comparableEnds(v.Begin, v.End)
	case Array:
		return !slices.ContainsFunc(v, func(item Literal) bool { return !isLiteral(item) })
	case Hash:
		return !slices.ContainsFunc(v, func(p Pair) bool { return !isLiteral(p.Key) || !isLiteral(p.Value) })
	case Builtin:
		return slices.Contains(Builtins, v)
	}
	return false
}

// comparableEnds reports whether the ends of a range that are not nil are all integers or all strings.
func comparableEnds(ends ...Literal) bool {
	var integers, strings bool
	for _, end := range ends {
		switch end.(type) {
		case nil:
		case int64, *big.Int:
			integers = true
		case String:
			strings = true
		default:
			return false
		}
	}
	return !integers || !strings
}
