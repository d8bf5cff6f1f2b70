package numeric

import (
	"cmp"
	"math"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The operators, on any objects: built-in numbers directly, others by a call.

// Add evaluates a + b.
func Add(t *vm.Thread, a, b Value) (Value, error) {
	switch {
	case a.IsInteger():
		return integerPlus(t, a, b)
	case a.IsFloat():
		return floatPlus(t, a, b)
	}
	return t.Call(a, idPlus, b)
}

// Sub evaluates a - b.
func Sub(t *vm.Thread, a, b Value) (Value, error) {
	switch {
	case a.IsInteger():
		return integerMinus(t, a, b)
	case a.IsFloat():
		return floatMinus(t, a, b)
	}
	return t.Call(a, idMinus, b)
}

// Mul evaluates a * b.
func Mul(t *vm.Thread, a, b Value) (Value, error) {
	switch {
	case a.IsInteger():
		return integerTimes(t, a, b)
	case a.IsFloat():
		return floatTimes(t, a, b)
	}
	return t.Call(a, idTimes, b)
}

// Div evaluates a / b.
func Div(t *vm.Thread, a, b Value) (Value, error) {
	switch {
	case a.IsInteger():
		return integerDivide(t, a, b)
	case a.IsFloat():
		return floatDivide(t, a, b)
	}
	return t.Call(a, idDivide, b)
}

// FloorDiv evaluates a.div(b).
func FloorDiv(t *vm.Thread, a, b Value) (Value, error) {
	if a.IsInteger() {
		return integerDiv(t, a, b)
	}
	return t.Call(a, idDiv, b)
}

// Mod evaluates a % b.
func Mod(t *vm.Thread, a, b Value) (Value, error) {
	if a.IsInteger() {
		return integerModulo(t, a, b)
	}
	return t.Call(a, idModulo, b)
}

// Quo evaluates a.quo(b), the most exact quotient.
func Quo(t *vm.Thread, a, b Value) (Value, error) {
	switch {
	case a.IsInteger():
		return numericQuo(t, a, b)
	case a.IsFloat():
		return floatDivide(t, a, b)
	}
	return t.Call(a, idQuo, b)
}

// Pow evaluates a ** b.
func Pow(t *vm.Thread, a, b Value) (Value, error) { return t.Call(a, idPower, b) }

// Neg evaluates -a.
func Neg(t *vm.Thread, a Value) (Value, error) {
	switch {
	case a.IsInteger():
		return IntNeg(a), nil
	case a.IsFloat():
		return object.Float(-a.Float()), nil
	}
	return t.Call(a, idNegate)
}

// Less evaluates a < b.
func Less(t *vm.Thread, a, b Value) (bool, error) {
	if order, ok := compareBuiltin(a, b); ok {
		return order == -1, nil
	}
	return truth(t.Call(a, idLess, b))
}

// Greater evaluates a > b.
func Greater(t *vm.Thread, a, b Value) (bool, error) {
	if order, ok := compareBuiltin(a, b); ok {
		return order == 1, nil
	}
	return truth(t.Call(a, idGreater, b))
}

// IsNumeric reports whether v is a kind of Numeric.
func IsNumeric(t *vm.Thread, v Value) bool {
	return v.IsInt() || v.IsFloat() || t.IsA(v, t.Classes.Numeric)
}

func truth(v Value, err error) (bool, error) { return v.Truthy(), err }

func boolean(b bool, err error) (Value, error) { return object.Bool(b), err }

// unordered is the order of NaN and any number.
const unordered = 2

// compareBuiltin gives the exact order of two Integers or Floats: -1, 0, 1 or unordered.
func compareBuiltin(a, b Value) (order int, ok bool) {
	switch {
	case a.IsInteger() && b.IsInteger():
		return IntCmp(a, b), true
	case a.IsFloat() && b.IsFloat():
		return compareFloats(a.Float(), b.Float()), true
	case a.IsInteger() && b.IsFloat():
		return compareIntFloat(a, b.Float()), true
	case a.IsFloat() && b.IsInteger():
		if order = compareIntFloat(b, a.Float()); order != unordered {
			order = -order
		}
		return order, true
	}
	return 0, false
}

func compareFloats(x, y float64) int {
	if math.IsNaN(x) || math.IsNaN(y) {
		return unordered
	}
	return cmp.Compare(x, y)
}

func compareIntFloat(n Value, f float64) int {
	const exact = 1 << 53 // Integers up to here convert with no rounding
	switch {
	case n.IsInt() && -exact <= n.Int() && n.Int() <= exact:
		return compareFloats(float64(n.Int()), f)
	case !isFinite(f):
		return compareFloats(0, f)
	}
	return IntCmp(n, truncateFinite(f))
}

// isZero evaluates v == 0.
func isZero(t *vm.Thread, v Value) (bool, error) {
	if order, ok := compareBuiltin(v, zero); ok {
		return order == 0, nil
	}
	return t.Equal(v, zero)
}

// A calculation runs a formula on arbitrary objects. After a step fails, the
// later ones do nothing, so that the formula needs one check, at its end.
type calculation struct {
	t   *vm.Thread
	err error
}

func (c *calculation) apply(operator func(*vm.Thread, Value, Value) (Value, error), a, b Value) (v Value) {
	if c.err == nil {
		v, c.err = operator(c.t, a, b)
	}
	return v
}

func (c *calculation) unary(operator func(*vm.Thread, Value) (Value, error), a Value) (v Value) {
	if c.err == nil {
		v, c.err = operator(c.t, a)
	}
	return v
}

func (c *calculation) test(predicate func(*vm.Thread, Value) (bool, error), a Value) (holds bool) {
	if c.err == nil {
		holds, c.err = predicate(c.t, a)
	}
	return holds && c.err == nil
}

func (c *calculation) call(recv Value, name *object.Symbol, args ...Value) (v Value) {
	if c.err == nil {
		v, c.err = c.t.Call(recv, name, args...)
	}
	return v
}

func (c *calculation) float(v Value) (f float64) {
	if c.err == nil {
		f, c.err = c.t.ToFloat(v)
	}
	return f
}

// equal evaluates a == b, which for NaN is false even where both are the same object.
func (c *calculation) equal(a, b Value) bool { return c.call(a, idEqual, b).Truthy() }

func (c *calculation) add(a, b Value) Value { return c.apply(Add, a, b) }
func (c *calculation) sub(a, b Value) Value { return c.apply(Sub, a, b) }
func (c *calculation) mul(a, b Value) Value { return c.apply(Mul, a, b) }

func (c *calculation) result(v Value) (Value, error) {
	if c.err != nil {
		return object.Nil, c.err
	}
	return v, nil
}
