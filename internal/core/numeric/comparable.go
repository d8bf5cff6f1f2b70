package numeric

import (
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineComparable(c *vm.Methods) {
	c.Define("<", vm.Fixed1(comparableLess).Leaf().Twin(twin.WhenHot))
	c.Define("<=", vm.Fixed1(comparableLessEq).Leaf().Twin(twin.WhenHot))
	c.Define("==", vm.Fixed1(comparableEqual).Leaf())
	c.Define(">", vm.Fixed1(comparableGreater).Leaf().Twin(twin.WhenHot))
	c.Define(">=", vm.Fixed1(comparableGreaterEq).Leaf().Twin(twin.WhenHot))
	c.Define("between?", vm.Fixed2(comparableBetween).Leaf().Intrinsic(intrinsic.NumberBetween))
	c.Define("clamp", vm.Ranged(1, 2, comparableClamp).Leaf().Intrinsic(intrinsic.NumberClamp))
}

func comparableLess(t *vm.Thread, self, other Value) (Value, error) {
	order, err := t.Compare(self, other)
	return object.Bool(order < 0), err
}

func comparableLessEq(t *vm.Thread, self, other Value) (Value, error) {
	order, err := t.Compare(self, other)
	return object.Bool(order <= 0), err
}

func comparableGreater(t *vm.Thread, self, other Value) (Value, error) {
	order, err := t.Compare(self, other)
	return object.Bool(order > 0), err
}

func comparableGreaterEq(t *vm.Thread, self, other Value) (Value, error) {
	order, err := t.Compare(self, other)
	return object.Bool(order >= 0), err
}

// comparableEqual guards against recursion because Kernel#<=> calls ==.
func comparableEqual(t *vm.Thread, self, other Value) (Value, error) {
	if self == other {
		return object.True, nil
	}
	order, err := t.Recursive(idEqual, self, other, func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, nil
		}
		return t.Call(self, idCompare, other)
	})
	if err != nil || order.IsNil() {
		return object.False, err
	}
	sign, err := t.Sign(order, self, other)
	return object.Bool(sign == 0), err
}

func comparableBetween(t *vm.Thread, self, low, high Value) (Value, error) {
	if order, err := t.Compare(self, low); err != nil || order < 0 {
		return object.False, err
	}
	return comparableLessEq(t, self, high)
}

func comparableClamp(t *vm.Thread, self Value, args []Value) (Value, error) {
	low, high := args[0], vm.Arg(args, 1)
	if len(args) == 1 {
		r, ok := low.AsRange()
		if !ok {
			return object.Nil, t.TypeError("wrong argument type %s (expected Range)", t.TypeName(low))
		}
		if low, high = r.Begin, r.End; r.ExcludeEnd && !high.IsNil() {
			return object.Nil, t.ArgumentError("cannot clamp with an exclusive range")
		}
	}
	if !low.IsNil() && !high.IsNil() {
		if order, err := t.Compare(low, high); err != nil {
			return object.Nil, err
		} else if order > 0 {
			return object.Nil, t.ArgumentError("min argument must be less than or equal to max argument")
		}
	}
	if !low.IsNil() {
		if order, err := t.Compare(self, low); err != nil || order == 0 {
			return self, err
		} else if order < 0 {
			return low, nil
		}
	}
	if !high.IsNil() {
		if order, err := t.Compare(self, high); err != nil || order > 0 {
			return high, err
		}
	}
	return self, nil
}
