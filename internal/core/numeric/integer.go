package numeric

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineInteger(c *vm.Methods) {
	s := c.Singleton()
	s.Undef("new")
	s.Define("sqrt", vm.Fixed1(integerSqrt))
	s.Define("try_convert", vm.Fixed1(integerTryConvert))

	c.Define("%", vm.Fixed1(integerModulo).Leaf(), "modulo")
	c.Define("*", vm.Fixed1(integerTimes).Leaf())
	c.Define("**", vm.Fixed1(integerPower).Leaf().Intrinsic(intrinsic.NumberPower))
	c.Define("+", vm.Fixed1(integerPlus).Leaf())
	c.Define("-", vm.Fixed1(integerMinus).Leaf())
	c.Define("-@", vm.Fixed0(Neg).Leaf().Intrinsic(intrinsic.NumberNegate))
	c.Define("/", vm.Fixed1(integerDivide).Leaf())
	c.Define("abs", vm.Fixed0(integerAbs).Leaf().Intrinsic(intrinsic.NumberAbs), "magnitude")
	c.Define("ceildiv", vm.Fixed1(integerCeildiv).Leaf())
	c.Define("coerce", vm.Fixed1(numericCoerce).Leaf())
	c.Define("denominator", vm.Fixed0(returnOne).Leaf())
	c.Define("div", vm.Fixed1(integerDiv).Leaf())
	c.Define("divmod", vm.Fixed1(integerDivmod).Leaf().Intrinsic(intrinsic.IntegerDivmod))
	c.Define("even?", vm.Fixed0(integerEven).Leaf().Intrinsic(intrinsic.IntegerEven))
	c.Define("fdiv", vm.Fixed1(integerFdiv).Leaf())
	c.Define("gcd", vm.Fixed1(integerGCD).Leaf())
	c.Define("gcdlcm", vm.Fixed1(integerGCDLCM).Leaf())
	c.Define("integer?", vm.Fixed0(returnTrue).Leaf())
	c.Define("lcm", vm.Fixed1(integerLCM).Leaf())
	c.Define("numerator", vm.Fixed0(returnSelf).Leaf())
	c.Define("odd?", vm.Fixed0(integerOdd).Leaf().Intrinsic(intrinsic.IntegerOdd))
	c.Define("ord", vm.Fixed0(returnSelf).Leaf().Intrinsic(intrinsic.Itself))
	c.Define("pow", vm.Ranged(1, 2, integerPow).Leaf())
	c.Define("pred", vm.Fixed0(integerPred).Leaf().Intrinsic(intrinsic.IntegerPred))
	c.Define("rationalize", vm.Ranged(0, 1, integerRationalize).Leaf())
	c.Define("remainder", vm.Fixed1(integerRemainder).Leaf())
	c.Define("succ", vm.Fixed0(integerSucc).Leaf().Intrinsic(intrinsic.IntegerSucc), "next")
	c.Define("to_f", vm.Fixed0(integerToF).Leaf().Intrinsic(intrinsic.NumberToF))
	c.Define("to_i", vm.Fixed0(returnSelf).Leaf().Intrinsic(intrinsic.NumberTruncate), "to_int")
	c.Define("to_r", vm.Fixed0(integerToR).Leaf())
	c.Define("zero?", vm.Fixed0(integerZero).Leaf().Intrinsic(intrinsic.NumberZero))
	defineRelations(c)
	defineRounding(c)
}

func defineRelations(c *vm.Methods) {
	c.Define("<", vm.Fixed1(builtinLess).Leaf())
	c.Define("<=", vm.Fixed1(builtinLessEq).Leaf())
	c.Define("<=>", vm.Fixed1(builtinCompare).Leaf().Intrinsic(intrinsic.NumberCompare))
	c.Define("==", vm.Fixed1(builtinEqual).Leaf().Intrinsic(intrinsic.NumberEqual), "===")
	c.Define(">", vm.Fixed1(builtinGreater).Leaf())
	c.Define(">=", vm.Fixed1(builtinGreaterEq).Leaf())
}

func integerPlus(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsInteger():
		return IntAdd(self, other), nil
	case other.IsFloat():
		return object.Float(IntToFloat(self) + other.Float()), nil
	}
	if z, ok := AsComplex(other); ok && isFixnum(self) {
		return complexPlus(t, z, self)
	}
	return CoerceBinary(t, self, idPlus, other)
}

func integerMinus(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsInteger():
		return IntSub(self, other), nil
	case other.IsFloat():
		return object.Float(IntToFloat(self) - other.Float()), nil
	}
	return CoerceBinary(t, self, idMinus, other)
}

func integerTimes(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsInteger():
		return pollingMul(t, self, other)
	case other.IsFloat():
		return object.Float(IntToFloat(self) * other.Float()), nil
	}
	if z, ok := AsComplex(other); ok && isFixnum(self) {
		return complexTimes(t, z, self)
	}
	return CoerceBinary(t, self, idTimes, other)
}

func integerDivide(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsInteger():
		return integerDiv(t, self, other)
	case other.IsFloat():
		return object.Float(IntToFloat(self) / other.Float()), nil
	}
	return CoerceBinary(t, self, idDivide, other)
}

func integerDiv(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other == zero || other.IsFloat() && other.Float() == 0:
		return object.Nil, t.ZeroDivisionError()
	case longDivision(self, other):
		quotient, _, err := longDivMod(t, self, other)
		return quotient, err
	case other.IsInteger():
		return intDiv(self, other), nil
	case other.IsFloat():
		return FloatToInteger(t, math.Floor(IntToFloat(self)/other.Float()))
	}
	return CoerceBinary(t, self, idDiv, other)
}

func integerCeildiv(t *vm.Thread, self, other Value) (Value, error) {
	c := calculation{t: t}
	return c.result(c.unary(Neg, c.apply(FloorDiv, self, c.sub(zero, other))))
}

func integerModulo(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other == zero || other.IsFloat() && other.Float() == 0:
		return object.Nil, t.ZeroDivisionError()
	case longDivision(self, other) && !isPowerOfTwo(other):
		_, modulus, err := longDivMod(t, self, other)
		return modulus, err
	case other.IsInteger():
		return intMod(self, other), nil
	case other.IsFloat():
		return object.Float(floatMod(IntToFloat(self), other.Float())), nil
	}
	return CoerceBinary(t, self, idModulo, other)
}

func integerDivmod(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other == zero:
		return object.Nil, t.ZeroDivisionError()
	case longDivision(self, other):
		quotient, modulus, err := longDivMod(t, self, other)
		return pair(quotient, modulus), err
	case other.IsInteger():
		return pair(IntDivMod(self, other)), nil
	}
	return CoerceBinary(t, self, idDivmod, other)
}

func integerRemainder(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other == zero:
		return object.Nil, t.ZeroDivisionError()
	case self.IsInt() && other.IsInt():
		return object.Int(self.Int() % other.Int()), nil
	case longDivision(self, other):
		return computeLong(t, func(c bigmath.Calculator) *big.Int {
			_, rest := c.QuoRem(self.Big(), other.Big())
			return rest
		})
	case other.IsInteger():
		return object.BigResult((*big.Int).Rem, self, other), nil
	case isFixnum(self):
		return numericRemainder(t, self, other)
	}
	return CoerceBinary(t, self, idRemainder, other)
}

func integerFdiv(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsInteger():
		if other != zero {
			gcd := intGCD(self, other)
			self, other = intDiv(self, gcd), intDiv(other, gcd)
		}
		return object.Float(intRatio(self, other)), nil
	case other.IsFloat():
		x, y := IntToFloat(self), other.Float()
		if !isFinite(x) && isFinite(y) && y != 0 {
			num, den := floatFraction(y)
			return object.Float(intRatio(IntMul(self, den), num)), nil
		}
		return object.Float(x / y), nil
	}
	quotient, err := CoerceBinary(t, self, idFdiv, other)
	c := calculation{t, err}
	return c.result(object.Float(c.float(quotient)))
}

func integerPower(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case other.IsFloat():
		return floatPow(IntToFloat(self), other.Float()), nil
	case !other.IsInteger():
		return CoerceBinary(t, self, idPower, other)
	case IntSign(other) >= 0 || magnitudeBits(self) == 1:
		return intPow(t, self, IntAbs(other))
	}
	power, err := intPow(t, self, IntNeg(other))
	if err != nil {
		return object.Nil, err
	}
	return checkedRational(t, one, power)
}

func integerPow(t *vm.Thread, self Value, args []Value) (Value, error) {
	exponent, modulus := args[0], vm.Arg(args, 1)
	switch {
	case len(args) == 1:
		return integerPower(t, self, exponent)
	case !exponent.IsInteger():
		return object.Nil, t.TypeError("Integer#pow() 2nd argument not allowed unless a 1st argument is integer")
	case IntSign(exponent) < 0:
		return object.Nil, t.RangeError("Integer#pow() 1st argument cannot be negative when 2nd argument specified")
	case !modulus.IsInteger():
		return object.Nil, t.TypeError("Integer#pow() 2nd argument not allowed unless all arguments are integers")
	case modulus == zero:
		return object.Nil, t.ZeroDivisionError()
	}
	size := IntAbs(modulus)
	base, err := integerModulo(t, self, size)
	if err != nil {
		return object.Nil, err
	}
	if size.IsInt() && exponent.IsInt() {
		return integerModulo(t, object.Uint64(powMod(magnitude(base), magnitude(exponent), magnitude(size))), modulus)
	}
	power, err := computeLong(t, func(c bigmath.Calculator) *big.Int { return c.PowMod(base.Big(), exponent.Big(), size.Big()) })
	if err != nil {
		return object.Nil, err
	}
	return integerModulo(t, power, modulus)
}

func powMod(base, exponent, modulus uint64) uint64 {
	times := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return bits.Rem64(high, low, modulus)
	}
	result := uint64(1)
	for ; exponent != 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result = times(result, base)
		}
		base = times(base, base)
	}
	return result
}

func integerSqrt(t *vm.Thread, _, v Value) (Value, error) {
	n, err := t.ToInteger(v)
	switch {
	case err != nil:
		return object.Nil, err
	case IntSign(n) < 0:
		return object.Nil, domainError(t, `"isqrt"`)
	case magnitudeBits(n) <= 52:
		return object.Int(int(math.Sqrt(float64(n.Int())))), nil
	}
	return computeLong(t, func(c bigmath.Calculator) *big.Int { return c.Sqrt(n.Big()) })
}

func integerTryConvert(t *vm.Thread, _, v Value) (Value, error) {
	return t.CheckConvert(v, "Integer", idToInt, Value.IsInteger)
}

func integerGCD(t *vm.Thread, self, other Value) (Value, error) {
	if !other.IsInteger() {
		return object.Nil, t.TypeError("not an integer")
	}
	return pollingGCD(t, self, other)
}

func integerLCM(t *vm.Thread, self, other Value) (Value, error) {
	if !other.IsInteger() {
		return object.Nil, t.TypeError("not an integer")
	}
	if self == zero || other == zero {
		return zero, nil
	}
	c := calculation{t: t}
	share := c.apply(integerDiv, IntAbs(other), c.apply(pollingGCD, self, other))
	return c.result(c.apply(pollingMul, IntAbs(self), share))
}

func integerGCDLCM(t *vm.Thread, self, other Value) (Value, error) {
	c := calculation{t: t}
	return c.result(pair(c.apply(integerGCD, self, other), c.apply(integerLCM, self, other)))
}

func integerToF(t *vm.Thread, self Value) (Value, error) {
	f := IntToFloat(self)
	if !isFinite(f) {
		return object.Float(f), t.WarnVerbose("out of Float range")
	}
	return object.Float(f), nil
}

func integerAbs(_ *vm.Thread, self Value) (Value, error)  { return IntAbs(self), nil }
func integerEven(_ *vm.Thread, self Value) (Value, error) { return object.Bool(!isOdd(self)), nil }
func integerOdd(_ *vm.Thread, self Value) (Value, error)  { return object.Bool(isOdd(self)), nil }
func integerPred(_ *vm.Thread, self Value) (Value, error) { return IntSub(self, one), nil }
func integerSucc(_ *vm.Thread, self Value) (Value, error) { return IntAdd(self, one), nil }
func integerToR(_ *vm.Thread, self Value) (Value, error)  { return rawRational(self, one), nil }
func integerZero(_ *vm.Thread, self Value) (Value, error) { return object.Bool(self == zero), nil }

func integerRationalize(t *vm.Thread, self Value, _ []Value) (Value, error) {
	return integerToR(t, self)
}
