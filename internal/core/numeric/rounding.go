package numeric

import (
	"math"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineRounding adds the methods that Integer, Float and Rational share.
func defineRounding(c *vm.Methods) {
	c.Define("ceil", vm.Ranged(0, 1, builtinCeil).Leaf().Intrinsic(intrinsic.NumberCeil))
	c.Define("floor", vm.Ranged(0, 1, builtinFloor).Leaf().Intrinsic(intrinsic.NumberFloor))
	c.Define("round", vm.Ranged(0, vm.Unlimited, builtinRound).Leaf().Intrinsic(intrinsic.NumberRound))
	c.Define("truncate", vm.Ranged(0, 1, builtinTruncate).Leaf().Intrinsic(intrinsic.NumberTruncate))
}

type roundingMode uint8

const (
	halfUp roundingMode = iota // away from zero
	halfEven
	halfDown
	toFloor
	toCeiling
	toZero
)

var idHalf = object.Intern("half")

func builtinCeil(t *vm.Thread, self Value, args []Value) (Value, error) {
	return round(t, self, args, toCeiling)
}

func builtinFloor(t *vm.Thread, self Value, args []Value) (Value, error) {
	return round(t, self, args, toFloor)
}

func builtinTruncate(t *vm.Thread, self Value, args []Value) (Value, error) {
	return round(t, self, args, toZero)
}

func builtinRound(t *vm.Thread, self Value, args []Value) (Value, error) {
	args, keywords := t.SplitKeywords(args)
	if err := t.CheckArity(len(args), 0, 1); err != nil {
		return object.Nil, err
	}
	mode, err := halfOption(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	return round(t, self, args, mode)
}

func halfOption(t *vm.Thread, keywords *object.Hash) (roundingMode, error) {
	if err := t.CheckKeywords(keywords, idHalf); err != nil || keywords == nil {
		return halfUp, err
	}
	half := keywords.Keyword(idHalf)
	if half.IsNil() || half.IsUndef() {
		return halfUp, nil
	}
	name, err := t.CheckString(half)
	if symbol, ok := half.AsSymbol(); ok {
		name = symbol.ToString()
	}
	if name != nil {
		if i := slices.Index([]string{"up", "even", "down"}, strings.ToLower(name.View())); i >= 0 {
			return roundingMode(i), nil
		}
	} else if err == nil {
		name, err = t.ToS(half)
	}
	if err != nil {
		return halfUp, err
	}
	return halfUp, t.ArgumentError("invalid rounding mode: %s", name)
}

// round rounds n to the number of decimal digits that args gives, or to a whole number.
func round(t *vm.Thread, n Value, args []Value, mode roundingMode) (v Value, err error) {
	r, exact := AsRational(n)
	digits := 0
	if len(args) > 0 {
		if exact && !args[0].IsInteger() {
			return object.Nil, t.TypeError("not an integer")
		}
		if digits, err = t.ToInt32(args[0]); err != nil {
			return object.Nil, err
		}
	}
	switch {
	case exact:
		return roundFraction(t, r.Num, r.Den, digits, mode)
	case n.IsFloat() && digits > 0:
		return roundDecimals(t, n.Float(), digits, mode)
	case n.IsFloat():
		if digits < 0 && mode < toFloor {
			n, err = FloatToInteger(t, n.Float())
		} else {
			n, err = FloatToInteger(t, roundWhole(n.Float(), mode))
		}
	}
	if err != nil || digits >= 0 {
		return n, err
	}
	return roundFraction(t, n, one, digits, mode)
}

// roundFraction rounds num/den exactly, to a Rational if digits is positive and else to an Integer.
func roundFraction(t *vm.Thread, num, den Value, digits int, mode roundingMode) (Value, error) {
	if digits == 0 {
		return roundQuotient(num, den, mode), nil
	}
	// Far to the left of the number, only its sign matters.
	if -digits > magnitudeBits(num) && roundQuotient(object.Int(IntSign(num)), object.Int(10), mode) == zero {
		return zero, nil
	}
	scale, err := PowerOfTen(t, max(digits, -digits))
	switch {
	case err != nil:
		return object.Nil, err
	case digits < 0:
		return IntMul(roundQuotient(num, IntMul(den, scale), mode), scale), nil
	}
	return NewRational(roundQuotient(IntMul(num, scale), den, mode), scale), nil
}

// roundQuotient rounds num/den, where den is positive.
func roundQuotient(num, den Value, mode roundingMode) Value {
	floor, rest := IntDivMod(num, den)
	negative := IntSign(num) < 0
	up := mode == toCeiling || mode == toZero && negative
	if mode < toFloor {
		side := IntCmp(IntAdd(rest, rest), den)
		up = side > 0 || side == 0 && (mode == halfUp && !negative || mode == halfDown && negative || mode == halfEven && isOdd(floor))
	}
	if up && rest != zero {
		return IntAdd(floor, one)
	}
	return floor
}

func roundWhole(f float64, mode roundingMode) float64 {
	switch mode {
	case toFloor:
		return math.Floor(f)
	case toCeiling:
		return math.Ceil(f)
	case halfEven:
		return math.RoundToEven(f)
	}
	if whole := math.Trunc(f); mode == toZero || mode == halfDown && math.Abs(f-whole) == 0.5 {
		return whole
	}
	return math.Round(f)
}

// roundDecimals rounds f as the decimal number that it prints as: 5.015 is a
// tie, although the nearest Float is a little less.
func roundDecimals(t *vm.Thread, f float64, digits int, mode roundingMode) (Value, error) {
	_, exponent := math.Frexp(f)
	// Bounds on the decimal exponent, from 3 < log2(10) < 4.
	least, most := exponent/3-1, exponent/4
	if exponent > 0 {
		least, most = exponent/4, exponent/3+1
	}
	outwards := mode == toCeiling && f > 0 || mode == toFloor && f < 0
	switch {
	case f == 0 || !isFinite(f) || digits >= 17-least:
		return object.Float(f), nil
	case digits < -most && !outwards:
		return object.Float(0), nil
	case digits > 14:
		num, den := floatFraction(f)
		exact, err := roundFraction(t, num, den, digits, mode)
		if r, ok := AsRational(exact); ok {
			return rationalToF(t, r)
		}
		return object.Nil, err
	}
	size, scale := math.Abs(f), math.Pow10(digits)
	scaled := float64(size * scale)
	// Scaling may have crossed a boundary, so each guess is checked by scaling back.
	n := math.Round(scaled)
	switch {
	case outwards:
		if n = math.Ceil(scaled); (n-1)/scale >= size {
			n--
		}
	case mode >= toFloor:
		if n = math.Floor(scaled); (n+1)/scale <= size {
			n++
		}
	case mode == halfUp && (n+0.5)/scale <= size:
		n++
	case mode == halfDown && (n-0.5)/scale >= size:
		n--
	case mode == halfEven:
		whole, fraction := math.Modf(size)
		below, rest := math.Modf(fraction * scale)
		if n = float64(whole*scale) + below; rest > 0.5 {
			n++
		} else if rest == 0.5 || (n+0.5)/scale <= size {
			n += math.Mod(n, 2)
		}
	}
	return object.Float(math.Copysign(n/scale, f)), nil
}
