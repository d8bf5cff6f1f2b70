package numeric

import (
	"math"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// coerce asks y for a pair of one type that stands for x and y. Unless it is
// required, y may decline.
func coerce(t *vm.Thread, x, y Value, required bool) (a, b Value, ok bool, err error) {
	result, err := t.CheckCall(y, idCoerce, x)
	if both, ok := result.AsArray(); ok && err == nil && both.Len() == 2 {
		return both.At(0), both.At(1), true, nil
	}
	switch {
	case err != nil:
	case result.IsUndef() && required:
		err = coercionError(t, x, y)
	case !result.IsUndef() && (required || !result.IsNil()):
		err = t.TypeError("coerce must return [x, y]")
	}
	return x, y, false, err
}

func coercionError(t *vm.Thread, x, y Value) error {
	shown := t.ClassName(y)
	if y.IsImmediate() && !y.Is(object.KindBignum) {
		shown = t.Describe(y)
	}
	return t.TypeError("%s can't be coerced into %s", shown, t.ClassName(x))
}

// CoerceBinary evaluates an arithmetic operator whose operand x does not know.
func CoerceBinary(t *vm.Thread, x Value, operator *object.Symbol, y Value) (Value, error) {
	x, y, _, err := coerce(t, x, y, true)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(x, operator, y)
}

// CoerceCompare is CoerceBinary that gives nil if y declines.
func CoerceCompare(t *vm.Thread, x Value, operator *object.Symbol, y Value) (Value, error) {
	x, y, ok, err := coerce(t, x, y, false)
	if !ok {
		return object.Nil, err
	}
	return t.Call(x, operator, y)
}

// CoerceRelation is CoerceBinary for < and its kin.
func CoerceRelation(t *vm.Thread, x Value, operator *object.Symbol, y Value) (Value, error) {
	result, err := CoerceCompare(t, x, operator, y)
	if err == nil && result.IsNil() {
		err = t.ComparisonError(x, y)
	}
	return result, err
}

// coerceBits is CoerceBinary for &, | and ^, which a Float does not have.
func coerceBits(t *vm.Thread, x Value, operator *object.Symbol, y Value) (Value, error) {
	a, b, _, err := coerce(t, x, y, true)
	if err != nil {
		return object.Nil, err
	}
	result, err := t.Recursive(operator, b, a, func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, recursionError(t, a, operator, b)
		}
		return t.CheckCall(a, operator, b)
	})
	if err == nil && (result.IsUndef() || result.IsNil()) {
		return object.Nil, coercionError(t, x, y)
	}
	return result, err
}

// callOnce calls a method that a subclass may have defined in terms of the
// caller, and raises NameError where the two would call each other for ever.
func callOnce(t *vm.Thread, x Value, name *object.Symbol, y Value) (Value, error) {
	return t.Recursive(name, y, x, func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, recursionError(t, x, name, y)
		}
		return t.Call(x, name, y)
	})
}

func recursionError(t *vm.Thread, x Value, name *object.Symbol, y Value) error {
	format := "%s%s%s"
	if first := name.Name()[0]; 'a' <= first && first <= 'z' {
		format = "%s.%s(%s)"
	}
	return t.NameError(x, name.Value(), format, t.Describe(x), name, t.Describe(y))
}

// The relations of Integer and Float.

func relation(t *vm.Thread, x Value, operator *object.Symbol, y Value, low, high int) (Value, error) {
	if order, ok := compareBuiltin(x, y); ok {
		return object.Bool(low <= order && order <= high), nil
	}
	return CoerceRelation(t, x, operator, y)
}

func builtinLess(t *vm.Thread, x, y Value) (Value, error) { return relation(t, x, idLess, y, -1, -1) }

func builtinLessEq(t *vm.Thread, x, y Value) (Value, error) {
	return relation(t, x, idLessEq, y, -1, 0)
}

func builtinGreater(t *vm.Thread, x, y Value) (Value, error) {
	return relation(t, x, idGreater, y, 1, 1)
}

func builtinGreaterEq(t *vm.Thread, x, y Value) (Value, error) {
	return relation(t, x, idGreaterEq, y, 0, 1)
}

func builtinEqual(t *vm.Thread, x, y Value) (Value, error) {
	if order, ok := compareBuiltin(x, y); ok {
		return object.Bool(order == 0), nil
	}
	if y.IsImmediate() && t.FindMethod(t.ClassOf(y), idEqual).Builtin {
		return object.False, nil
	}
	return boolean(truth(callOnce(t, y, idEqual, x)))
}

func builtinCompare(t *vm.Thread, x, y Value) (Value, error) {
	order, ok := compareBuiltin(x, y)
	switch {
	case ok && order == unordered:
		return object.Nil, nil
	case ok:
		return object.Int(order), nil
	case x.IsFloat() && math.IsInf(x.Float(), 0):
		if order, err := compareInfinity(t, x, y); err != nil || !order.IsUndef() {
			return order, err
		}
	}
	return CoerceCompare(t, x, idCompare, y)
}

// compareInfinity orders an infinite Float and anything that knows whether it
// is infinite. For other objects it returns Undef.
func compareInfinity(t *vm.Thread, x, y Value) (Value, error) {
	infinite, err := t.CheckCall(y, idInfinite)
	if err != nil || infinite.IsUndef() {
		return infinite, err
	}
	sign := compareFloats(x.Float(), 0)
	if infinite.Truthy() {
		other, err := t.Sign(infinite, x, y)
		if err != nil || (other < 0) == (sign < 0) {
			return zero, err
		}
	}
	return object.Int(sign), nil
}
