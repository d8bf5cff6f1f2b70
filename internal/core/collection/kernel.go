package collection

import (
	"math"

	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineKernel(c *vm.Methods) {
	c.ModuleFunction("Array", vm.Fixed1(kernelArray).Leaf())
	c.ModuleFunction("Hash", vm.Fixed1(kernelHash))
	c.ModuleFunction("loop", vm.Fixed0(kernelLoop).Twin(twin.Always))
	c.Define("to_enum", vm.Ranged(0, vm.Unlimited, kernelToEnum), "enum_for")
}

func kernelArray(t *vm.Thread, _, v Value) (Value, error) {
	if a, err := t.CheckArray(v); a != nil || err != nil {
		return objectOr(a, err)
	}
	converted, err := t.CheckConvert(v, "Array", idToA, isArray)
	if err != nil || !converted.IsNil() {
		return converted, err
	}
	return object.NewArray(v).Value(), nil
}

func isArray(v Value) bool { return v.Is(object.KindArray) }

func kernelHash(t *vm.Thread, _, v Value) (Value, error) {
	if h, err := t.CheckHash(v); h != nil || err != nil {
		return objectOr(h, err)
	}
	if a, ok := v.AsArray(); v.IsNil() || ok && a.Len() == 0 {
		return object.NewHash(0).Value(), nil
	}
	return object.Nil, t.TypeError("can't convert %s into Hash", t.ClassName(v))
}

func kernelLoop(t *vm.Thread, _ Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(infiniteSize)
	}
	for {
		if _, err := t.Yield(); err != nil {
			if stop := t.Rescue(err, t.Classes.StopIteration); stop != nil {
				return orNil(stop.Field("result")), nil
			}
			return object.Nil, err
		}
	}
}

func infinity() Value { return object.Float(math.Inf(1)) }

func infiniteSize(*vm.Thread, Value, []Value) (Value, error) { return infinity(), nil }
