package numeric

import (
	"math"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineNumeric gives a subclass the rest of a number's methods, in terms of the few that it defines.
func defineNumeric(c *vm.Methods) {
	c.Define("%", vm.Fixed1(numericModulo), "modulo")
	c.Define("+@", vm.Fixed0(returnSelf).Leaf())
	c.Define("-@", vm.Fixed0(numericNegate))
	c.Define("<=>", vm.Fixed1(numericCompare))
	c.Define("abs", vm.Fixed0(numericAbs).Leaf(), "magnitude")
	c.Define("abs2", vm.Fixed0(numericAbs2))
	c.Define("arg", vm.Fixed0(numericArg), "angle", "phase")
	c.Define("ceil", vm.Ranged(0, 1, numericCeil))
	c.Define("clone", vm.WithKeywords(0, 0, numericClone))
	c.Define("coerce", vm.Fixed1(numericCoerce))
	c.Define("conjugate", vm.Fixed0(returnSelf), "conj")
	c.Define("denominator", vm.Fixed0(numericDenominator))
	c.Define("div", vm.Fixed1(numericDiv))
	c.Define("divmod", vm.Fixed1(numericDivmod))
	c.Define("dup", vm.Fixed0(returnSelf))
	c.Define("eql?", vm.Fixed1(numericEql))
	c.Define("fdiv", vm.Fixed1(numericFdiv))
	c.Define("finite?", vm.Fixed0(returnTrue).Leaf())
	c.Define("floor", vm.Ranged(0, 1, numericFloor))
	c.Define("i", vm.Fixed0(numericI))
	c.Define("imaginary", vm.Fixed0(returnZero), "imag")
	c.Define("infinite?", vm.Fixed0(returnNil).Leaf())
	c.Define("integer?", vm.Fixed0(returnFalse).Leaf())
	c.Define("negative?", vm.Fixed0(numericNegative).Leaf().Intrinsic(intrinsic.NumberNegative))
	c.Define("nonzero?", vm.Fixed0(numericNonzero).Leaf())
	c.Define("numerator", vm.Fixed0(numericNumerator))
	c.Define("polar", vm.Fixed0(numericPolar))
	c.Define("positive?", vm.Fixed0(numericPositive).Leaf().Intrinsic(intrinsic.NumberPositive))
	c.Define("quo", vm.Fixed1(numericQuo))
	c.Define("real", vm.Fixed0(returnSelf))
	c.Define("real?", vm.Fixed0(returnTrue).Leaf())
	c.Define("rectangular", vm.Fixed0(numericRectangular), "rect")
	c.Define("remainder", vm.Fixed1(numericRemainder))
	c.Define("round", vm.Ranged(0, vm.Unlimited, numericRound))
	c.Define("singleton_method_added", vm.Fixed1(numericSingletonMethodAdded))
	c.Define("to_c", vm.Fixed0(numericToC))
	c.Define("to_int", vm.Fixed0(numericToInt))
	c.Define("truncate", vm.Ranged(0, 1, numericTruncate))
	c.Define("zero?", vm.Fixed0(numericZero).Leaf())
}

var (
	idArg         = object.Intern("arg")
	idDenominator = object.Intern("denominator")
	idNumerator   = object.Intern("numerator")
)

func numericCoerce(t *vm.Thread, self, other Value) (Value, error) {
	if t.ClassOf(self) == t.ClassOf(other) {
		return pair(other, self), nil
	}
	c := calculation{t: t}
	x := c.unary(ConvertToFloat, self)
	return c.result(pair(c.unary(ConvertToFloat, other), x))
}

func numericNegate(t *vm.Thread, self Value) (Value, error) {
	x, y, _, err := coerce(t, zero, self, true)
	if err != nil {
		return object.Nil, err
	}
	return callOnce(t, x, idMinus, y)
}

func numericCompare(t *vm.Thread, self, other Value) (Value, error) {
	if equal, err := t.Equal(self, other); err != nil || !equal {
		return object.Nil, err
	}
	return zero, nil
}

func numericEql(t *vm.Thread, self, other Value) (Value, error) {
	if self.Kind() != other.Kind() || t.RealClassOf(self) != t.RealClassOf(other) {
		return object.False, nil
	}
	return boolean(t.Equal(self, other))
}

// compareWithZero evaluates v < 0, for a sign of -1, or v > 0.
func compareWithZero(t *vm.Thread, v Value, sign int) (bool, error) {
	if order, ok := compareBuiltin(v, zero); ok {
		return order == sign, nil
	}
	operator := idGreater
	if sign < 0 {
		operator = idLess
	}
	result, err := t.CheckCall(v, operator, zero)
	if err == nil && result.IsUndef() {
		err = t.ComparisonError(v, zero)
	}
	return result.Truthy(), err
}

func isNegative(t *vm.Thread, v Value) (bool, error) { return compareWithZero(t, v, -1) }
func isPositive(t *vm.Thread, v Value) (bool, error) { return compareWithZero(t, v, 1) }

func numericNegative(t *vm.Thread, self Value) (Value, error) { return boolean(isNegative(t, self)) }
func numericPositive(t *vm.Thread, self Value) (Value, error) { return boolean(isPositive(t, self)) }
func numericZero(t *vm.Thread, self Value) (Value, error)     { return boolean(isZero(t, self)) }

func numericNonzero(t *vm.Thread, self Value) (Value, error) {
	if isZero, err := t.Call(self, object.Intern("zero?")); err != nil || isZero.Truthy() {
		return object.Nil, err
	}
	return self, nil
}

func numericAbs(t *vm.Thread, self Value) (Value, error) {
	if negative, err := isNegative(t, self); err != nil || !negative {
		return self, err
	}
	return t.Call(self, idNegate)
}

func numericAbs2(t *vm.Thread, self Value) (Value, error) { return Mul(t, self, self) }

func numericDiv(t *vm.Thread, self, other Value) (Value, error) {
	if byZero, err := t.Equal(zero, other); err != nil {
		return object.Nil, err
	} else if byZero {
		return object.Nil, t.ZeroDivisionError()
	}
	quotient, err := callOnce(t, self, idDivide, other)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(quotient, idFloor)
}

func numericModulo(t *vm.Thread, self, other Value) (Value, error) {
	quotient, err := callOnce(t, self, idDiv, other)
	c := calculation{t, err}
	return c.result(c.sub(self, c.mul(other, quotient)))
}

func numericDivmod(t *vm.Thread, self, other Value) (Value, error) {
	c := calculation{t: t}
	return c.result(pair(c.apply(numericDiv, self, other), c.apply(numericModulo, self, other)))
}

func numericRemainder(t *vm.Thread, x, y Value) (v Value, err error) {
	if !IsNumeric(t, y) {
		if x, y, _, err = coerce(t, x, y, true); err != nil {
			return object.Nil, err
		}
	}
	modulus, err := callOnce(t, x, idModulo, y)
	c := calculation{t, err}
	if c.test(isZero, modulus) || !(c.test(isNegative, x) && c.test(isPositive, y) || c.test(isPositive, x) && c.test(isNegative, y)) {
		return c.result(modulus)
	}
	if y.IsFloat() && math.IsInf(y.Float(), 0) {
		return x, nil
	}
	return Sub(t, modulus, y)
}

func numericFdiv(t *vm.Thread, self, other Value) (Value, error) {
	c := calculation{t: t}
	return c.result(c.apply(Div, c.unary(ConvertToFloat, self), other))
}

func numericQuo(t *vm.Thread, self, other Value) (Value, error) {
	if other.IsFloat() {
		return t.Call(self, idFdiv, other)
	}
	if self.IsInteger() && other.IsInteger() {
		return checkedRational(t, self, other)
	}
	exact, err := t.Convert(self, "Rational", idToR, isRational)
	if r, ok := AsRational(exact); ok {
		return rationalDivide(t, r, other)
	}
	return object.Nil, err
}

func viaFloat(t *vm.Thread, self Value, args []Value, method func(*vm.Thread, Value, []Value) (Value, error)) (Value, error) {
	f, err := ConvertToFloat(t, self)
	if err != nil {
		return object.Nil, err
	}
	return method(t, f, args)
}

func numericCeil(t *vm.Thread, self Value, args []Value) (Value, error) {
	return viaFloat(t, self, args, builtinCeil)
}

func numericFloor(t *vm.Thread, self Value, args []Value) (Value, error) {
	return viaFloat(t, self, args, builtinFloor)
}

func numericRound(t *vm.Thread, self Value, args []Value) (Value, error) {
	return viaFloat(t, self, args, builtinRound)
}

func numericTruncate(t *vm.Thread, self Value, args []Value) (Value, error) {
	return viaFloat(t, self, args, builtinTruncate)
}

func numericToInt(t *vm.Thread, self Value) (Value, error) { return t.Call(self, idToI) }

func numericNumerator(t *vm.Thread, self Value) (Value, error) {
	c := calculation{t: t}
	return c.result(c.call(c.call(self, idToR), idNumerator))
}

func numericDenominator(t *vm.Thread, self Value) (Value, error) {
	c := calculation{t: t}
	return c.result(c.call(c.call(self, idToR), idDenominator))
}

func numericI(_ *vm.Thread, self Value) (Value, error)   { return NewComplex(zero, self), nil }
func numericToC(_ *vm.Thread, self Value) (Value, error) { return NewComplex(self, zero), nil }

func numericRectangular(_ *vm.Thread, self Value) (Value, error) { return pair(self, zero), nil }

func numericArg(t *vm.Thread, self Value) (Value, error) {
	if negative, err := Less(t, self, zero); err != nil || !negative {
		return zero, err
	}
	return object.Float(math.Pi), nil
}

func numericPolar(t *vm.Thread, self Value) (Value, error) {
	c := calculation{t: t}
	return c.result(pair(c.call(self, idAbs), c.call(self, idArg)))
}

func numericClone(t *vm.Thread, self Value, _ []Value, keywords *object.Hash) (Value, error) {
	name := object.Intern("freeze")
	if err := t.CheckKeywords(keywords, name); err != nil || keywords == nil {
		return self, err
	}
	switch freeze := keywords.Keyword(name); freeze {
	case object.True, object.Nil, object.Undef:
		return self, nil
	case object.False:
		return object.Nil, t.ArgumentError("can't unfreeze %s", t.ClassName(self))
	default:
		return object.Nil, t.ArgumentError("unexpected value for freeze: %s", t.ClassName(freeze))
	}
}

func numericSingletonMethodAdded(t *vm.Thread, self, name Value) (Value, error) {
	id, err := t.ToSymbol(name)
	if err != nil {
		return object.Nil, err
	}
	singleton, err := t.Singleton(self)
	if err == nil {
		err = t.RemoveMethod(singleton, id)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.TypeError("can't define singleton method \"%s\" for %s", id, t.ClassName(self))
}
