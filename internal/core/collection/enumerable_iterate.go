package collection

import (
	"math"
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The methods of Enumerable that are variations on each.

func enumEachEntry(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, args...)
	}
	return self, each(t, self, func(t *vm.Thread, it item) error {
		_, err := it.whole(t, t.Block())
		return err
	}, args...)
}

func enumEachWithIndex(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, args...)
	}
	i := -1
	return self, eachAnswering(t, self, func(t *vm.Thread, v Value) (Value, error) {
		i++
		return t.Yield(v, object.Int(i))
	}, args...)
}

func enumEachWithObject(t *vm.Thread, self, memo Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, memo)
	}
	return memo, eachAnswering(t, self, func(t *vm.Thread, v Value) (Value, error) { return t.Yield(v, memo) })
}

// eachAnswering is each for a visitor whose result goes back to the yield.
func eachAnswering(t *vm.Thread, source Value, visit func(*vm.Thread, Value) (Value, error), args ...Value) error {
	method := t.FindMethod(t.ClassOf(source), idEach)
	if method.Builtin && canWalkDirectly(t, source, method.Owner) { // these ignore the result
		return each(t, source, func(t *vm.Thread, it item) error {
			_, err := visit(t, it.value())
			return err
		}, args...)
	}
	_, err := t.Iterate(source, idEach, func(t *vm.Thread, args []Value) (Value, error) {
		return visit(t, pack(args))
	}, args...)
	return err
}

// pack makes one object of what was yielded.
func pack(args []Value) Value {
	it := itemOf(args)
	return it.value()
}

func enumReverseEach(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, args...)
	}
	all, err := collect(t, self, args...)
	if err == nil {
		_, err = arrayReverseEach(t, all)
	}
	return self, err
}

func enumCycle(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(cycleSize, args...)
	}
	rounds, err := toRounds(t, vm.Arg(args, 0))
	if err != nil || rounds == 0 {
		return object.Nil, err
	}
	seen := object.NewArray()
	err = each(t, self, func(t *vm.Thread, it item) error {
		seen.Push(it.value())
		_, err := it.whole(t, t.Block())
		return err
	})
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, cycle(t, seen, max(rounds-1, forever))
}

func cycleSize(t *vm.Thread, recv Value, args []Value) (Value, error) {
	size, err := ownSize(t, recv, nil)
	if err != nil || size.IsNil() || size == object.Int(0) {
		return size, err
	}
	switch rounds, err := toRounds(t, vm.Arg(args, 0)); {
	case err != nil || rounds == 0:
		return object.Int(0), err
	case rounds == forever:
		return infinity(), nil
	default:
		return numeric.Mul(t, size, object.Int(rounds))
	}
}

func toGroupSize(t *vm.Thread, v Value, problem string) (int, error) {
	n, err := t.ToInt(v)
	if err == nil && n <= 0 {
		err = t.ArgumentError("%s", problem)
	}
	return n, err
}

func enumEachSlice(t *vm.Thread, self, size Value) (Value, error) {
	n, err := toGroupSize(t, size, "invalid slice size")
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return t.Enumerator(sliceCount, size)
	}
	var slice *object.Array
	err = eachAnswering(t, self, func(t *vm.Thread, v Value) (Value, error) {
		if slice == nil {
			slice = object.NewArrayBuffer(min(n, 1024))
		}
		if slice.Push(v); slice.Len() < n {
			return object.Nil, nil
		}
		full := slice
		slice = nil
		return t.Yield(full.Value())
	})
	if err == nil && slice != nil {
		_, err = t.Yield(slice.Value())
	}
	return self, err
}

func sliceCount(t *vm.Thread, recv Value, args []Value) (Value, error) {
	n, err := t.ToInt(args[0])
	if err != nil {
		return object.Nil, err
	}
	size, err := ownSize(t, recv, nil)
	if err != nil || size.IsNil() || size.IsFloat() && math.IsInf(size.Float(), 0) {
		return size, err
	}
	if size, err = numeric.Add(t, size, object.Int(n-1)); err != nil {
		return object.Nil, err
	}
	return numeric.FloorDiv(t, size, object.Int(n))
}

func enumEachCons(t *vm.Thread, self, size Value) (Value, error) {
	n, err := toGroupSize(t, size, "invalid size")
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return t.Enumerator(windowCount, size)
	}
	window := object.NewArray()
	spread := n > 1 && takesPair(t.Block())
	return self, eachAnswering(t, self, func(t *vm.Thread, v Value) (Value, error) {
		if window.Len() < n {
			window.Push(v)
		} else {
			elems := window.Mutable()
			elems[copy(elems, elems[1:])] = v
		}
		switch {
		case window.Len() < n:
			return object.Nil, nil
		case spread:
			return t.Yield(window.Elems()...)
		}
		return t.Yield(object.NewArray(window.Elems()...).Value())
	})
}

func windowCount(t *vm.Thread, recv Value, args []Value) (Value, error) {
	n, err := t.ToInt(args[0])
	if err != nil {
		return object.Nil, err
	}
	size, err := ownSize(t, recv, nil)
	if err != nil || size.IsNil() {
		return size, err
	}
	return reduceSize(t, size, n-1)
}

// reduceSize returns size - n, or zero if that is negative.
func reduceSize(t *vm.Thread, size Value, n int) (Value, error) {
	if short, err := numeric.Less(t, size, object.Int(n)); short || err != nil {
		return object.Int(0), err
	}
	return numeric.Sub(t, size, object.Int(n))
}

func enumZip(t *vm.Thread, self Value, args []Value) (Value, error) {
	sources, err := zipSources(t, args)
	if err != nil {
		return object.Nil, err
	}
	z, rows := zipper{sources: slices.Clone(sources)}, object.NewArray()
	err = each(t, self, func(t *vm.Thread, it item) error {
		row, err := z.row(t, it.value())
		switch {
		case err != nil:
		case t.BlockGiven():
			_, err = yieldSpreading(t, row)
		default:
			err = t.Append(rows, row)
		}
		return err
	})
	if t.BlockGiven() {
		return object.Nil, err
	}
	return rows.Value(), err
}

// zipSources returns args as Arrays if all convert, or else checks that each can be enumerated.
func zipSources(t *vm.Thread, args []Value) ([]Value, error) {
	arrays := make([]Value, len(args))
	for i, arg := range args {
		a, err := t.CheckArray(arg)
		if a != nil {
			arrays[i] = a.Value()
			continue
		}
		for i := 0; i < len(args) && err == nil; i++ {
			err = checkEach(t, args[i])
		}
		return slices.Clone(args), err
	}
	return arrays, nil
}

// zipper draws one item at a time from several sources.
type zipper struct {
	sources []Value // an Enumerator replaces any but an Array, and nil one that has ended
	index   int
}

func (z *zipper) row(t *vm.Thread, first Value) (_ Value, err error) {
	row := object.NewArrayBuffer(1 + len(z.sources))
	row.Push(first)
	for i, source := range z.sources {
		v := object.Nil
		if a, ok := source.AsArray(); ok {
			v = a.At(z.index)
		} else if !source.IsNil() {
			if z.index == 0 {
				z.sources[i], err = t.Call(source, idToEnum, idEach.Value())
			}
			if err == nil {
				v, err = t.Call(z.sources[i], idNext)
			}
			if t.Rescue(err, t.Classes.StopIteration) != nil {
				v, z.sources[i], err = object.Nil, object.Nil, nil
			}
		}
		if err != nil {
			return object.Nil, err
		}
		row.Push(v)
	}
	z.index++
	return row.Value(), nil
}
