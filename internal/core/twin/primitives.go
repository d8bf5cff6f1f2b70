package twin

import (
	"math"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines the primitives that twins are written over. The VM adds one
// more: __original, which calls the Go method after all.
func Install(m *vm.VM) { m.Methods(m.Primitives(), definePrimitives) }

func definePrimitives(c *vm.Methods) {
	c.Define("__small", vm.Fixed1(primitiveSmall).Leaf().Intrinsic(intrinsic.AssumeInteger))
	c.Define("__integer", vm.Fixed1(primitiveSmall).Leaf().Intrinsic(intrinsic.IsInteger))
	c.Define("__float", vm.Fixed1(primitiveFloat).Leaf().Intrinsic(intrinsic.IsFloat))
	c.Define("__exact", vm.Fixed1(primitiveExact).Leaf())
	c.Define("__lost", vm.Fixed2(primitiveLost).Leaf().Intrinsic(intrinsic.LostInSum))
	c.Define("__order", vm.Fixed2(primitiveOrder).Leaf())
	c.Define("__sign", vm.Fixed2(primitiveSign).Leaf())
	c.Define("__first", vm.Fixed0(primitiveFirst).Leaf().Intrinsic(intrinsic.RangeFirst))
	c.Define("__last", vm.Fixed0(primitiveLast).Leaf().Intrinsic(intrinsic.RangeLast))
	c.Define("__buffer", vm.Fixed0(primitiveBuffer).Leaf().Intrinsic(intrinsic.ArrayBuffer))
	c.Define("__sized", vm.Fixed1(primitiveSized).Leaf().Intrinsic(intrinsic.ArraySized))
	c.Define("__blank", vm.Fixed0(primitiveBlank).Leaf().Intrinsic(intrinsic.ArrayBlank))
	c.Define("__append", vm.Fixed2(primitiveAppend).Leaf())
	c.Define("__fetch", vm.Fixed2(primitiveFetch).Leaf().Intrinsic(intrinsic.HashFetch))
	c.Define("__identical", vm.Fixed1(primitiveIdentical).Leaf().Intrinsic(intrinsic.Identical))
	c.Define("__bytesize", vm.Fixed0(primitiveBytesize).Leaf().Intrinsic(intrinsic.StringBytesize))
	c.Define("__byte", vm.Fixed1(primitiveByte).Leaf().Intrinsic(intrinsic.StringGetbyte))
	c.Define("__stop_iteration", vm.Fixed0(primitiveStopIteration).Leaf())
	c.Define("__result", vm.Fixed1(primitiveResult).Leaf())
}

func primitiveSmall(_ *vm.Thread, _, v Value) (Value, error) { return object.Bool(v.IsInt()), nil }

// primitiveFirst returns where a Range of small Integers begins, and nil for any other.
func primitiveFirst(_ *vm.Thread, self *object.Range) (Value, error) {
	if self.Begin.IsInt() && self.End.IsInt() && self.End.Int64() != math.MinInt64 {
		return self.Begin, nil
	}
	return object.Nil, nil
}

func primitiveLast(_ *vm.Thread, self *object.Range) (Value, error) {
	if self.ExcludeEnd {
		return object.Int64(self.End.Int64() - 1), nil
	}
	return self.End, nil
}

func primitiveBuffer(_ *vm.Thread, self *object.Array) (Value, error) {
	return object.NewArrayBuffer(self.Len()).Value(), nil
}

func primitiveFloat(_ *vm.Thread, _, v Value) (Value, error) { return object.Bool(v.IsFloat()), nil }

func primitiveExact(t *vm.Thread, _, v Value) (Value, error) {
	return object.Bool(v.IsInteger() || t.ClassOf(v) == t.Builtin("Rational")), nil
}

// primitiveLost returns what rounding takes from the sum of two Floats.
func primitiveLost(_ *vm.Thread, _, left, right Value) (Value, error) {
	a, b := left.Float(), right.Float()
	if math.IsNaN(a-a) || math.IsNaN(b-b) {
		return object.Float(0), nil
	} else if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	return object.Float(a - (a + b) + b), nil
}

func primitiveOrder(t *vm.Thread, _, a, b Value) (Value, error) {
	order, err := t.Compare(a, b)
	return object.Int(order), err
}

func primitiveSign(t *vm.Thread, self, order, other Value) (Value, error) {
	sign, err := t.Sign(order, self, other)
	return object.Int(sign), err
}

// primitiveSized returns an empty Array that is to get size elements.
func primitiveSized(_ *vm.Thread, _, size Value) (Value, error) {
	return object.NewArrayBuffer(size.Int()).Value(), nil
}

func primitiveBlank(_ *vm.Thread, self *object.Array) (Value, error) {
	return object.Bool(self.Len() == 0 && self.Writable()), nil
}

// primitiveAppend adds to results the elements of v, or v itself if it is no Array.
func primitiveAppend(t *vm.Thread, _, results, v Value) (Value, error) {
	list, _ := results.AsArray()
	more, err := t.CheckArray(v)
	if err != nil {
		return object.Nil, err
	}
	if more == nil {
		return results, t.Append(list, v)
	}
	if err := t.Reserve(list.Len()+more.Len(), int(vm.ValueSize)); err != nil {
		return object.Nil, err
	}
	list.Concat(more.Elems())
	return results, nil
}

func primitiveFetch(t *vm.Thread, self *object.Hash, key, otherwise Value) (Value, error) {
	if v, found, err := self.Get(t, key); found || err != nil {
		return v, err
	}
	return otherwise, nil
}

func primitiveIdentical(_ *vm.Thread, self, other Value) (Value, error) {
	return object.Bool(self == other), nil
}

func primitiveBytesize(_ *vm.Thread, self *object.String) (Value, error) {
	return object.Int(self.Len()), nil
}

func primitiveByte(_ *vm.Thread, self *object.String, i Value) (Value, error) {
	return object.Int(int(self.Bytes()[i.Int()])), nil
}

func primitiveStopIteration(t *vm.Thread, _ Value) (Value, error) {
	return t.Classes.StopIteration.Value(), nil
}

func primitiveResult(_ *vm.Thread, _, v Value) (Value, error) {
	if e, ok := vm.AsException(v); ok && !e.Field("result").IsUndef() {
		return e.Field("result"), nil
	}
	return object.Nil, nil
}
