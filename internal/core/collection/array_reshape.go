package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Putting the elements of Arrays in another order or nesting.

func arrayReverse(_ *vm.Thread, self *object.Array) (Value, error) {
	reversed := object.NewArray(self.Elems()...)
	slices.Reverse(reversed.Mutable())
	return reversed.Value(), nil
}

func arrayReverseBang(t *vm.Thread, self *object.Array) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	slices.Reverse(self.Mutable())
	return self.Value(), nil
}

// rotation converts the argument of rotate to the index that is to come first.
func rotation(t *vm.Thread, self *object.Array, args []Value) (n int, err error) {
	if n = 1; len(args) > 0 {
		n, err = t.ToInt(args[0])
	}
	if err != nil || self.Len() == 0 {
		return 0, err
	}
	return (n%self.Len() + self.Len()) % self.Len(), nil
}

func arrayRotate(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := rotation(t, self, args)
	rotated := object.NewArrayBuffer(self.Len())
	rotated.Concat(self.Elems()[n:])
	rotated.Concat(self.Elems()[:n])
	return valueOr(rotated.Value(), err)
}

func arrayRotateBang(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := rotation(t, self, args)
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err != nil || n == 0 {
		return self.Value(), err
	}
	// Moving the shorter part to the other end costs only its own length.
	if n <= self.Len()/2 {
		self.Concat(self.Elems()[:n])
		self.Drop(n)
	} else {
		size := self.Len()
		self.Unshift(slices.Clone(self.Elems()[n:])...)
		self.Resize(size)
	}
	return self.Value(), nil
}

func arrayTranspose(t *vm.Thread, self *object.Array) (Value, error) {
	var columns []Value
	for i := 0; i < self.Len(); i++ {
		row, err := t.ToArray(self.At(i))
		if err != nil {
			return object.Nil, err
		}
		if i == 0 {
			if err := reserve(t, row.Len()*self.Len()); err != nil {
				return object.Nil, err
			}
			columns = make([]Value, row.Len())
			for j := range columns {
				columns[j] = object.NewArrayBuffer(self.Len()).Value()
			}
		} else if row.Len() != len(columns) {
			return object.Nil, t.IndexError("element size differs (%d should be %d)", row.Len(), len(columns))
		}
		for j, v := range row.Elems() {
			column, _ := columns[j].AsArray()
			column.Push(v)
		}
	}
	return object.WrapArray(columns).Value(), nil
}

func arrayZip(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	others := make([]*object.Array, len(args))
	for i, arg := range args {
		var err error
		if others[i], err = leadingItems(t, arg, self.Len()); err != nil {
			return object.Nil, err
		}
	}
	rowAt := func(i int) *object.Array {
		row := object.NewArrayBuffer(1 + len(others))
		row.Push(self.At(i))
		for _, other := range others {
			row.Push(other.At(i))
		}
		return row
	}
	if t.BlockGiven() {
		for i := 0; i < self.Len(); i++ {
			if _, err := yieldSpreading(t, rowAt(i).Value()); err != nil {
				return object.Nil, err
			}
		}
		return object.Nil, nil
	}
	rows := object.NewArrayBuffer(self.Len())
	for i := range self.Len() {
		rows.Push(rowAt(i).Value())
	}
	return rows.Value(), nil
}

// leadingItems returns an Array that starts with the first n items of source.
func leadingItems(t *vm.Thread, source Value, n int) (*object.Array, error) {
	if n == 0 {
		return object.NewArray(), nil
	}
	if a, err := t.CheckArray(source); a != nil || err != nil {
		return a, err
	}
	if err := checkEach(t, source); err != nil {
		return nil, err
	}
	return take(t, source, n)
}

func checkEach(t *vm.Thread, source Value) error {
	ok, err := t.RespondTo(source, idEach, false)
	if !ok && err == nil {
		err = t.TypeError("wrong argument type %s (must respond to :each)", t.ClassName(source))
	}
	return err
}

func arrayFlatten(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	flat, _, err := flatten(t, self, vm.Arg(args, 0))
	return objectOr(flat, err)
}

func arrayFlattenBang(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	flat, changed, err := flatten(t, self, vm.Arg(args, 0))
	if err != nil || !changed {
		return object.Nil, err
	}
	return arrayReplace(t, self, flat.Value())
}

// flatten keeps a stack of its own, so that nesting may be of any depth.
func flatten(t *vm.Thread, a *object.Array, level Value) (flat *object.Array, changed bool, err error) {
	limit := -1
	if !level.IsNil() {
		if limit, err = t.ToInt32(level); err != nil {
			return nil, false, err
		}
	}
	type position struct {
		array *object.Array
		next  int
	}
	flat = object.NewArrayBuffer(a.Len())
	stack := append(make([]position, 0, 8), position{a, 0})
	probe := arrayProbe{}
	for len(stack) > 0 {
		depth := len(stack)
		top := &stack[depth-1]
		if top.next >= top.array.Len() {
			stack = stack[:depth-1]
			continue
		}
		v := top.array.At(top.next)
		top.next++
		var inner *object.Array
		if limit < 0 || depth <= limit {
			if inner, err = probe.check(t, v); err != nil {
				return nil, false, err
			}
		}
		if inner == nil {
			flat.Push(v)
			continue
		}
		// A cycle makes the stack periodic, so comparing with its middle finds it.
		if limit < 0 && stack[depth/2].array == inner {
			return nil, false, t.ArgumentError("tried to flatten recursive array")
		}
		if err := reserveIn(t, flat, flat.Len()+inner.Len()); err != nil {
			return nil, false, err
		}
		if err := t.Poll(); err != nil {
			return nil, false, err
		}
		stack, changed = heap.Append(stack, position{inner, 0}), true
	}
	return flat, changed, nil
}

// arrayProbe tries to_ary on many values, and remembers a class whose
// instances cannot have it.
type arrayProbe struct{ lacking *object.Class }

var (
	idToAry            = object.Intern("to_ary")
	idToStr            = object.Intern("to_str")
	idMethodMissing    = object.Intern("method_missing")
	idRespondTo        = object.Intern("respond_to?")
	idRespondToMissing = object.Intern("respond_to_missing?")
)

func (p *arrayProbe) check(t *vm.Thread, v Value) (*object.Array, error) {
	if a, ok := v.AsArray(); ok || t.ClassOf(v) == p.lacking {
		return a, nil
	}
	if lacks(t, v, idToAry) {
		p.lacking = t.ClassOf(v)
		return nil, nil
	}
	p.lacking = nil
	return t.CheckArray(v)
}

// lacks reports whether trying to call name on v is sure to run no Ruby code.
func lacks(t *vm.Thread, v Value, name *object.Symbol) bool {
	return !t.FindMethod(t.ClassOf(v), name).Defined() &&
		isBuiltin(t, v, idMethodMissing) && isBuiltin(t, v, idRespondTo) && isBuiltin(t, v, idRespondToMissing)
}
