package numeric

import (
	"math"
	"math/bits"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/num/libm"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineFloat(c *vm.Methods) {
	c.Singleton().Undef("new")

	c.Define("%", vm.Fixed1(floatModulo).Leaf(), "modulo")
	c.Define("*", vm.Fixed1(floatTimes).Leaf())
	c.Define("**", vm.Fixed1(floatPower).Leaf().Intrinsic(intrinsic.NumberPower))
	c.Define("+", vm.Fixed1(floatPlus).Leaf())
	c.Define("-", vm.Fixed1(floatMinus).Leaf())
	c.Define("-@", vm.Fixed0(Neg).Leaf().Intrinsic(intrinsic.NumberNegate))
	c.Define("/", vm.Fixed1(floatDivide).Leaf())
	c.Define("abs", vm.Fixed0(floatAbs).Leaf().Intrinsic(intrinsic.NumberAbs), "magnitude")
	c.Define("arg", vm.Fixed0(floatArg).Leaf(), "angle", "phase")
	c.Define("coerce", vm.Fixed1(numericCoerce).Leaf())
	c.Define("denominator", vm.Fixed0(floatDenominator).Leaf())
	c.Define("divmod", vm.Fixed1(floatDivmod).Leaf())
	c.Define("eql?", vm.Fixed1(floatEql).Leaf())
	c.Define("finite?", vm.Fixed0(floatFinite).Leaf().Intrinsic(intrinsic.FloatFinite))
	c.Define("hash", vm.Fixed0(floatHash).Leaf())
	c.Define("infinite?", vm.Fixed0(floatInfinite).Leaf())
	c.Define("nan?", vm.Fixed0(floatNaN).Leaf().Intrinsic(intrinsic.FloatNaN))
	c.Define("negative?", vm.Fixed0(numericNegative).Leaf().Intrinsic(intrinsic.NumberNegative))
	c.Define("next_float", vm.Fixed0(floatNext).Leaf())
	c.Define("numerator", vm.Fixed0(floatNumerator).Leaf())
	c.Define("positive?", vm.Fixed0(numericPositive).Leaf().Intrinsic(intrinsic.NumberPositive))
	c.Define("prev_float", vm.Fixed0(floatPrev).Leaf())
	c.Define("quo", vm.Fixed1(floatDivide).Leaf(), "fdiv")
	c.Define("rationalize", vm.Ranged(0, 1, floatRationalize).Leaf())
	c.Define("to_f", vm.Fixed0(returnSelf).Leaf().Intrinsic(intrinsic.NumberToF))
	c.Define("to_i", vm.Fixed0(floatToI).Leaf().Intrinsic(intrinsic.NumberTruncate), "to_int")
	c.Define("to_r", vm.Fixed0(floatToR).Leaf())
	c.Define("to_s", vm.Fixed0(floatToS).Leaf(), "inspect")
	c.Define("zero?", vm.Fixed0(numericZero).Leaf().Intrinsic(intrinsic.NumberZero))
	defineRelations(c)
	defineRounding(c)
}

// nan has the bits of C's NAN, which pack shows; those of math.NaN differ.
func nan() float64 { return math.Float64frombits(0x7ff8 << 48) }

func defineFloatConstants(m *vm.VM) {
	define := func(name string, v Value) { m.DefineConstant(m.Classes.Float, name, v) }
	define("RADIX", object.Int(2))
	define("MANT_DIG", object.Int(53))
	define("DIG", object.Int(15))
	define("MIN_EXP", object.Int(-1021))
	define("MAX_EXP", object.Int(1024))
	define("MIN_10_EXP", object.Int(-307))
	define("MAX_10_EXP", object.Int(308))
	define("MIN", object.Float(0x1p-1022))
	define("MAX", object.Float(math.MaxFloat64))
	define("EPSILON", object.Float(0x1p-52))
	define("INFINITY", object.Float(math.Inf(1)))
	define("NAN", object.Float(nan()))
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// builtinFloat returns the value of a Float or an Integer.
func builtinFloat(v Value) (float64, bool) {
	switch {
	case v.IsFloat():
		return v.Float(), true
	case v.IsInteger():
		return IntToFloat(v), true
	}
	return 0, false
}

func checkFinite(t *vm.Thread, f float64) error {
	if isFinite(f) {
		return nil
	}
	return t.NewError(t.Classes.FloatDomainError, "%s", floatfmt.String(f))
}

// FloatToInteger implements Float#to_i.
func FloatToInteger(t *vm.Thread, f float64) (Value, error) {
	if err := checkFinite(t, f); err != nil {
		return object.Nil, err
	}
	return truncateFinite(f), nil
}

func truncateFinite(f float64) Value {
	if math.Abs(f) < 1<<63 {
		return object.Int(int(f))
	}
	return intShift(decompose(f))
}

// decompose splits a finite f into mantissa * 2**exponent, with 53 bits in the mantissa.
func decompose(f float64) (mantissa Value, exponent int) {
	fraction, exponent := math.Frexp(f)
	return object.Int(int(fraction * (1 << 53))), exponent - 53
}

// floatFraction returns the exact value of a finite f, in lowest terms.
func floatFraction(f float64) (num, den Value) {
	if f == math.Trunc(f) {
		return truncateFinite(f), one
	}
	mantissa, exponent := decompose(f)
	twos := bits.TrailingZeros(uint(mantissa.Int()))
	return intShift(mantissa, -twos), intShift(one, -exponent-twos)
}

func floatPlus(t *vm.Thread, self, other Value) (Value, error) {
	if y, ok := builtinFloat(other); ok {
		return object.Float(self.Float() + y), nil
	}
	return CoerceBinary(t, self, idPlus, other)
}

func floatMinus(t *vm.Thread, self, other Value) (Value, error) {
	if y, ok := builtinFloat(other); ok {
		return object.Float(self.Float() - y), nil
	}
	return CoerceBinary(t, self, idMinus, other)
}

func floatTimes(t *vm.Thread, self, other Value) (Value, error) {
	if y, ok := builtinFloat(other); ok {
		return object.Float(self.Float() * y), nil
	}
	return CoerceBinary(t, self, idTimes, other)
}

func floatDivide(t *vm.Thread, self, other Value) (Value, error) {
	if y, ok := builtinFloat(other); ok {
		return object.Float(self.Float() / y), nil
	}
	return CoerceBinary(t, self, idDivide, other)
}

// fmod is math.Mod, which takes a step for each bit of the quotient. If the
// quotient is exact as a Float, one fused operation gives the exact remainder.
func fmod(x, y float64) float64 {
	size, unit := math.Abs(x), math.Abs(y)
	quotient := math.Floor(size / unit)
	if !(quotient < 1<<52) || !isFinite(y) {
		return math.Mod(x, y)
	}
	rest := math.FMA(-quotient, unit, size)
	if rest < 0 { // the division rounded up
		rest += unit
	}
	return math.Copysign(rest, x)
}

// floatMod returns the modulus with the sign of y.
func floatMod(x, y float64) float64 {
	modulus := fmod(x, y)
	if y*modulus < 0 {
		modulus += y
	}
	return modulus
}

func floatModulo(t *vm.Thread, self, other Value) (Value, error) {
	y, ok := builtinFloat(other)
	switch {
	case !ok:
		return CoerceBinary(t, self, idModulo, other)
	case y == 0:
		return object.Nil, t.ZeroDivisionError()
	}
	return object.Float(floatMod(self.Float(), y)), nil
}

func floatDivmod(t *vm.Thread, self, other Value) (Value, error) {
	y, ok := builtinFloat(other)
	switch {
	case !ok:
		return CoerceBinary(t, self, idDivmod, other)
	case y == 0:
		return object.Nil, t.ZeroDivisionError()
	}
	x := self.Float()
	quotient, modulus := x, fmod(x, y)
	if isFinite(x) || !isFinite(y) {
		quotient = math.Round((x - modulus) / y)
	}
	if y*modulus < 0 {
		quotient, modulus = quotient-1, modulus+y
	}
	whole, err := FloatToInteger(t, quotient)
	return pair(whole, object.Float(modulus)), err
}

// floatPow returns x ** y, which is a Complex for a root of a negative number.
func floatPow(x, y float64) Value {
	switch {
	case y == 2:
		return object.Float(x * x)
	case x < 0 && y != math.Round(y):
		return polarInHalfTurns(libm.Pow(-x, y), y)
	}
	return object.Float(libm.Pow(x, y))
}

func floatPower(t *vm.Thread, self, other Value) (Value, error) {
	if y, ok := builtinFloat(other); ok {
		return floatPow(self.Float(), y), nil
	}
	return CoerceBinary(t, self, idPower, other)
}

func floatAbs(_ *vm.Thread, self Value) (Value, error) {
	return object.Float(math.Abs(self.Float())), nil
}

func floatArg(_ *vm.Thread, self Value) (Value, error) {
	switch {
	case math.IsNaN(self.Float()):
		return self, nil
	case math.Signbit(self.Float()):
		return object.Float(math.Pi), nil
	}
	return zero, nil
}

func floatEql(_ *vm.Thread, self, other Value) (Value, error) {
	return object.Bool(other.IsFloat() && self.Float() == other.Float()), nil
}

func floatHash(_ *vm.Thread, self Value) (Value, error) {
	hash, _ := self.BuiltinHash()
	return hashValue(hash), nil
}

func hashValue(hash uint64) Value { return object.HashCode(hash) }

func floatFinite(_ *vm.Thread, self Value) (Value, error) {
	return object.Bool(isFinite(self.Float())), nil
}

func floatInfinite(_ *vm.Thread, self Value) (Value, error) {
	if !math.IsInf(self.Float(), 0) {
		return object.Nil, nil
	}
	return object.Int(compareFloats(self.Float(), 0)), nil
}

func floatNaN(_ *vm.Thread, self Value) (Value, error) {
	return object.Bool(math.IsNaN(self.Float())), nil
}

func floatNext(_ *vm.Thread, self Value) (Value, error) {
	return object.Float(math.Nextafter(self.Float(), math.Inf(1))), nil
}

func floatPrev(_ *vm.Thread, self Value) (Value, error) {
	return object.Float(math.Nextafter(self.Float(), math.Inf(-1))), nil
}

func floatToI(t *vm.Thread, self Value) (Value, error) { return FloatToInteger(t, self.Float()) }

func floatToS(_ *vm.Thread, self Value) (Value, error) {
	return asciiString(floatfmt.Append(make([]byte, 0, 32), self.Float())), nil
}

func floatToR(t *vm.Thread, self Value) (Value, error) {
	if err := checkFinite(t, self.Float()); err != nil {
		return object.Nil, err
	}
	return rawRational(floatFraction(self.Float())), nil
}

func floatNumerator(_ *vm.Thread, self Value) (Value, error) {
	if !isFinite(self.Float()) {
		return self, nil
	}
	num, _ := floatFraction(self.Float())
	return num, nil
}

func floatDenominator(_ *vm.Thread, self Value) (Value, error) {
	if !isFinite(self.Float()) {
		return one, nil
	}
	_, den := floatFraction(self.Float())
	return den, nil
}

// floatRationalize finds the simplest fraction within a tolerance. By default,
// that is half the distance to the next Float.
func floatRationalize(t *vm.Thread, self Value, args []Value) (Value, error) {
	f := self.Float()
	if len(args) > 0 {
		return rationalizeWithin(t, object.Float(math.Abs(f)), f < 0, args[0])
	}
	if err := checkFinite(t, math.Abs(f)); err != nil {
		return object.Nil, err
	}
	mantissa, exponent := decompose(math.Abs(f))
	if f == 0 || exponent >= 0 {
		return floatToR(t, self)
	}
	return rationalizeWithin(t, NewRational(mantissa, intShift(one, -exponent)), f < 0, rawRational(one, intShift(one, 1-exponent)))
}
