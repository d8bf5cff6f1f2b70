package bigdecimal

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/garv-vm/garv/internal/num/bigmath"
)

// A decimal is sign × digits × 10^scale. Its digits never end in a zero.
type decimal struct {
	digits *big.Int // nil for zero, infinity and NaN
	scale  int
	sign   int // as BigDecimal#sign: 0 for NaN, and with either sign 1 for zero, 2 for other numbers, 3 for infinity
}

// The rounding modes, with Ruby's numbers.
const (
	roundUp = iota + 1
	roundDown
	roundHalfUp
	roundHalfDown
	roundCeiling
	roundFloor
	roundHalfEven
)

const maxScale = 1 << 61

func (d decimal) isNaN() bool      { return d.sign == 0 }
func (d decimal) isZero() bool     { return d.sign == 1 || d.sign == -1 }
func (d decimal) isInfinite() bool { return d.sign == 3 || d.sign == -3 }
func (d decimal) direction() int   { return cmp.Compare(d.sign, 0) }
func (d decimal) negated() decimal { return decimal{d.digits, d.scale, -d.sign} }
func (d decimal) exponent() int    { return d.precision() + d.scale }

// smallPowers are enough for the digits of an everyday quotient.
var smallPowers = sync.OnceValue(func() (powers []*big.Int) {
	for n := big.NewInt(1); len(powers) < 100; n = new(big.Int).Mul(n, big.NewInt(10)) {
		powers = append(powers, n)
	}
	return powers
})

// powerOfTen returns a number that must not be changed.
func powerOfTen(n int) *big.Int {
	if powers := smallPowers(); n < len(powers) {
		return powers[n]
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// newDecimal takes over n, which is not negative.
func newDecimal(direction int, n *big.Int, scale int) decimal {
	if n.Sign() == 0 || scale < -maxScale {
		return decimal{sign: direction}
	}
	if scale > maxScale {
		return decimal{sign: 3 * direction}
	}
	if n.IsUint64() {
		small := n.Uint64()
		for ; small%10 == 0; small /= 10 {
			scale++
		}
		return decimal{n.SetUint64(small), scale, 2 * direction}
	}
	// Each trailing zero is also a trailing zero bit, which bounds the search.
	for step := int(n.TrailingZeroBits()); step > 0; step = min(step, int(n.TrailingZeroBits())) {
		if q, r := new(big.Int).QuoRem(n, powerOfTen(step), new(big.Int)); r.Sign() == 0 {
			n, scale = q, scale+step
		} else {
			step /= 2
		}
	}
	return decimal{n, scale, 2 * direction}
}

func fromInt(n *big.Int, scale int) decimal {
	return newDecimal(cmp.Or(n.Sign(), 1), new(big.Int).Abs(n), scale)
}

func (d decimal) precision() int {
	if d.digits == nil {
		return 0
	}
	n := int(float64(d.digits.BitLen()-1)*math.Log10(2)) + 1
	if d.digits.Cmp(powerOfTen(n)) >= 0 {
		n++
	}
	return n
}

// span is BigDecimal#precision: the number of digits before and after the point, written in full.
func (d decimal) span() int {
	if d.digits == nil {
		return 0
	}
	return max(d.exponent(), 0) + max(-d.scale, 0)
}

// room is the number of digits in the words, of nine each and aligned at the point, that CRuby keeps d in.
func (d decimal) room() int {
	words := func(n int) int { return n/9 + min(cmp.Compare(n%9, 0), 0) } // rounds down
	return 9 * max(words(d.exponent()+8)-words(d.scale), 1)
}

// negligibleBeside returns a stand-in for d, if d is too small to alter the first digits of a sum with e,
// other than by the way they are rounded. The exact sum could have any number of digits.
func (d decimal) negligibleBeside(e decimal, precision int) decimal {
	if floor := min(e.scale, e.exponent()-precision) - 3; d.digits != nil && e.digits != nil && d.exponent() < floor {
		return decimal{big.NewInt(1), floor, d.sign}
	}
	return d
}

// at returns the signed digits as they would be for a smaller scale.
func (d decimal) at(scale int) *big.Int {
	n := new(big.Int)
	if d.digits != nil {
		bigmath.Calculator{}.Mul(n, d.digits, powerOfTen(d.scale-scale))
	}
	if d.sign < 0 {
		n.Neg(n)
	}
	return n
}

func (d decimal) add(e decimal) decimal {
	switch {
	case d.isNaN() || e.isNaN() || d.isInfinite() && d.sign == -e.sign:
		return decimal{}
	case d.isZero() && e.isZero():
		return decimal{sign: max(d.sign, e.sign)}
	case d.isInfinite() || e.isZero():
		return d
	case e.digits == nil || d.isZero():
		return e
	}
	scale := min(d.scale, e.scale)
	n := d.at(scale)
	return fromInt(n.Add(n, e.at(scale)), scale)
}

func (d decimal) multiply(e decimal) decimal {
	direction := d.direction() * e.direction()
	switch {
	case d.digits != nil && e.digits != nil:
		return newDecimal(direction, bigmath.Calculator{}.Mul(new(big.Int), d.digits, e.digits), d.scale+e.scale)
	case !d.isInfinite() && !e.isInfinite():
		return decimal{sign: direction}
	case d.isZero() || e.isZero():
		return decimal{}
	}
	return decimal{sign: 3 * direction}
}

// divide returns more than precision digits, the last of which is not zero if the division is inexact. e is not zero.
func (d decimal) divide(e decimal, precision int) decimal {
	if e.isInfinite() {
		return d.multiply(decimal{sign: e.direction()})
	}
	if d.digits == nil || e.isNaN() {
		return d.multiply(e)
	}
	shift := max(precision+2+e.precision()-d.precision(), 0)
	q := new(big.Int).Mul(d.digits, powerOfTen(shift))
	q, r := q.QuoRem(q, e.digits, new(big.Int))
	q.Add(q.Mul(q, big.NewInt(10)), big.NewInt(int64(r.Sign())))
	return newDecimal(d.direction()*e.direction(), q, d.scale-e.scale-shift-1)
}

// compare orders two that are not NaN.
func (d decimal) compare(e decimal) int {
	if d.isZero() && e.isZero() {
		return 0
	}
	if d.sign != e.sign || d.digits == nil {
		return cmp.Compare(d.sign, e.sign)
	}
	if order := cmp.Compare(d.exponent(), e.exponent()); order != 0 {
		return order * d.direction()
	}
	scale := min(d.scale, e.scale)
	return d.at(scale).Cmp(e.at(scale))
}

// round keeps so many places after the point.
func (d decimal) round(places, mode int) decimal {
	dropped := -places - d.scale
	if d.digits == nil || dropped <= 0 {
		return d
	}
	kept, half := new(big.Int), -1
	if dropped <= d.digits.BitLen() {
		unit, rest := powerOfTen(dropped), new(big.Int)
		kept.QuoRem(d.digits, unit, rest)
		half = rest.Lsh(rest, 1).Cmp(unit)
	}
	if [...]bool{roundUp: true, roundHalfUp: half >= 0, roundHalfDown: half > 0, roundCeiling: d.sign > 0, roundFloor: d.sign < 0,
		roundHalfEven: half > 0 || half == 0 && kept.Bit(0) == 1}[mode] {
		kept.Add(kept, big.NewInt(1))
	}
	return newDecimal(d.direction(), kept, -places)
}

// limit keeps so many significant digits, or all for zero.
func (d decimal) limit(precision, mode int) decimal {
	if precision == 0 {
		return d
	}
	return d.round(precision-d.exponent(), mode)
}

// parse reads the number that text begins with, and reports whether that was all of it.
func parse(text string) (d decimal, whole bool) {
	text = strings.Trim(text, " \t\n\v\f\r")
	switch text {
	case "Infinity", "+Infinity":
		return decimal{sign: 3}, true
	case "-Infinity":
		return decimal{sign: -3}, true
	case "NaN":
		return decimal{}, true
	}
	accept := func(set string) (c byte) {
		if text != "" && strings.IndexByte(set, text[0]) >= 0 {
			c, text = text[0], text[1:]
		}
		return c
	}
	run := func() string {
		var digits []byte
		for text != "" && text[0]-'0' <= 9 {
			digits, text = append(digits, text[0]), text[1:]
			if len(text) > 1 && text[0] == '_' && text[1]-'0' <= 9 {
				text = text[1:]
			}
		}
		return string(digits)
	}
	direction, fraction, exponent := 1, "", 0
	if accept("+-") == '-' {
		direction = -1
	}
	integer := run()
	if integer != "" && text == "_" {
		text = ""
	}
	if accept(".") != 0 {
		fraction = run()
	}
	whole = integer+fraction != ""
	if accept("eEdD") != 0 {
		sign := accept("+-")
		digits := run()
		exponent, _ = strconv.Atoi(digits)
		if exponent, whole = min(exponent, 2*maxScale), whole && digits != ""; sign == '-' {
			exponent = -exponent
		}
	}
	return newDecimal(direction, bigmath.Calculator{}.Parse("0"+integer+fraction, 10), exponent-len(fraction)), whole && text == ""
}
