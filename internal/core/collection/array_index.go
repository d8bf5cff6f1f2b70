package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Reading and writing an Array by position.

func arrayAt(t *vm.Thread, self *object.Array, index Value) (Value, error) {
	i, err := t.ToInt(index)
	return valueOr(self.At(i), err)
}

func arrayDig(t *vm.Thread, self *object.Array, keys []Value) (Value, error) {
	v, err := arrayAt(t, self, keys[0])
	if err != nil {
		return object.Nil, err
	}
	return dig(t, v, keys[1:])
}

// toSpan converts the two arguments of array[start, length].
func toSpan(t *vm.Thread, args []Value) (start, length int, err error) {
	if start, err = t.ToInt(args[0]); err == nil {
		length, err = t.ToInt(args[1])
	}
	return start, length, err
}

// clampSpan cuts a span to a, and reports whether it starts there.
func clampSpan(a *object.Array, start, length int) (from, to int, ok bool) {
	if start < 0 {
		start += a.Len()
	}
	return start, start + min(length, a.Len()-start), 0 <= start && start <= a.Len() && length >= 0
}

func subarray(a *object.Array, start, length int) Value {
	if from, to, ok := clampSpan(a, start, length); ok {
		return a.Slice(from, to).Value()
	}
	return object.Nil
}

func arrayAref(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) == 2 {
		start, length, err := toSpan(t, args)
		if err != nil {
			return object.Nil, err
		}
		return subarray(self, start, length), nil
	}
	if r, ok := args[0].AsRange(); ok {
		start, length, ok, err := t.RangeSpan(r, self.Len(), true)
		if !ok {
			return object.Nil, err
		}
		return subarray(self, start, length), nil
	}
	if sequence, ok := asSequence(args[0]); ok {
		return arrayStride(t, self, sequence, args[0])
	}
	return arrayAt(t, self, args[0])
}

// arrayStride implements array[(a..b).step(n)].
func arrayStride(t *vm.Thread, self *object.Array, sequence *progression, shown Value) (Value, error) {
	step, err := t.ToInt(sequence.step)
	if err != nil {
		return object.Nil, err
	}
	r := object.NewRange(sequence.begin, sequence.end, sequence.excludeEnd)
	if step < 0 {
		if r.ExcludeEnd && !r.End.IsNil() {
			end, err := t.ToInt(r.End)
			if err != nil {
				return object.Nil, err
			}
			r.End, r.ExcludeEnd = object.Int(end+1), false
		}
		r.Begin, r.End = r.End, r.Begin
	}
	unit := -1 <= step && step <= 1
	start, length, ok, err := t.RangeSpan(r, self.Len(), unit)
	switch {
	case err != nil || unit && !ok:
		return object.Nil, err
	case !ok || start > self.Len() || length > self.Len():
		return object.Nil, t.RangeError("%s out of range", t.Describe(shown))
	case step == 0:
		return object.Nil, t.ArgumentError("slice step cannot be zero")
	}
	from, to, _ := clampSpan(self, start, length)
	picked, i := object.NewArray(), from
	if step < 0 {
		i = to - 1
	}
	for ; from <= i && i < to; i += step {
		picked.Push(self.At(i))
	}
	return picked.Value(), nil
}

// writableSpan resolves a Range that may reach past the end of a sequence.
func writableSpan(t *vm.Thread, r *object.Range, size int) (start, length int, err error) {
	start, length, ok, err := t.RangeSpan(r, size, false)
	if !ok && err == nil {
		err = t.RangeError("%s out of range", t.Describe(r.Value()))
	}
	return start, length, err
}

func arrayAset(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	err := t.CheckFrozen(self.Value())
	v := args[len(args)-1]
	var start, length int
	switch r, isRange := args[0].AsRange(); {
	case err != nil:
	case len(args) == 3:
		start, length, err = toSpan(t, args)
	case isRange:
		start, length, err = writableSpan(t, r, self.Len())
	default:
		if start, err = t.ToInt(args[0]); err == nil {
			err = store(t, self, start, v)
		}
		return v, err
	}
	if err != nil {
		return object.Nil, err
	}
	replacement, err := t.CheckArray(v)
	switch {
	case err != nil:
		return object.Nil, err
	case replacement == nil:
		return v, splice(t, self, start, length, args[len(args)-1:])
	case replacement == self:
		replacement = object.NewArray(self.Elems()...)
	}
	return v, splice(t, self, start, length, replacement.Elems())
}

// writableIndex resolves an index at which room elements are to be written.
func writableIndex(t *vm.Thread, a *object.Array, i, room int) (int, error) {
	switch {
	case i < -a.Len():
		return 0, t.IndexError("index %d too small for array; minimum: %d", i, -a.Len())
	case i < 0:
		i += a.Len()
	case i > longestArray-room:
		return 0, t.IndexError("index %d too big", i)
	}
	if err := reserveIn(t, a, i+room); err != nil {
		return 0, err
	}
	return i, t.CheckFrozen(a.Value())
}

func store(t *vm.Thread, a *object.Array, i int, v Value) error {
	i, err := writableIndex(t, a, i, 1)
	if err == nil {
		a.Store(i, v)
	}
	return err
}

// splice replaces length elements from start with elems, which are not the array's own.
func splice(t *vm.Thread, a *object.Array, start, length int, elems []Value) error {
	if length < 0 {
		return t.IndexError("negative length (%d)", length)
	}
	start, err := writableIndex(t, a, start, len(elems))
	if err != nil {
		return err
	}
	if start > a.Len() {
		a.Resize(start)
	}
	a.Splice(start, start+min(length, a.Len()-start), elems)
	return nil
}

// countUpTo converts how many elements to take from a, which may be more than it has.
func countUpTo(t *vm.Thread, a *object.Array, count Value, problem string) (int, error) {
	n, err := toCount(t, count, problem)
	if err != nil {
		return 0, err
	}
	return min(n, a.Len()), nil
}

func arrayFirst(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) == 0 {
		return self.At(0), nil
	}
	n, err := countUpTo(t, self, args[0], "negative array size")
	return objectOr(self.Slice(0, n), err)
}

func arrayLast(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) == 0 {
		return self.At(-1), nil
	}
	n, err := countUpTo(t, self, args[0], "negative array size")
	return objectOr(self.Slice(self.Len()-n, self.Len()), err)
}

func arrayTake(t *vm.Thread, self *object.Array, count Value) (Value, error) {
	n, err := countUpTo(t, self, count, "attempt to take negative size")
	return objectOr(self.Slice(0, n), err)
}

func arrayDrop(t *vm.Thread, self *object.Array, count Value) (Value, error) {
	n, err := countUpTo(t, self, count, "attempt to drop negative size")
	if err != nil {
		return object.Nil, err
	}
	return self.Slice(n, self.Len()).Value(), nil
}

// warnSupersededDefault is for a fetch that has both a default and a block.
func warnSupersededDefault(t *vm.Thread, args []Value) error {
	if len(args) == 2 && t.BlockGiven() {
		return t.Warn("block supersedes default value argument")
	}
	return nil
}

func arrayFetch(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := warnSupersededDefault(t, args); err != nil {
		return object.Nil, err
	}
	switch i, err := t.ToInt(args[0]); {
	case err != nil:
		return object.Nil, err
	case -self.Len() <= i && i < self.Len():
		return self.At(i), nil
	case t.BlockGiven():
		return t.Yield(args[0])
	case len(args) == 2:
		return args[1], nil
	default:
		return object.Nil, t.IndexError("index %d outside of array bounds: %d...%d", i, -self.Len(), self.Len())
	}
}

func arrayFetchValues(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	values := object.NewArrayBuffer(len(args))
	for i := range args {
		v, err := arrayFetch(t, self, args[i:i+1])
		if err != nil {
			return object.Nil, err
		}
		values.Push(v)
	}
	return values.Value(), nil
}

func arrayValuesAt(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	return valuesAt(t, self, args, func(index Value) (Value, error) { return arrayAt(t, self, index) })
}

// valuesAt gathers the elements of a that each Range covers, and what single gives for any other selector.
func valuesAt(t *vm.Thread, a *object.Array, selectors []Value, single func(Value) (Value, error)) (Value, error) {
	values := object.NewArrayBuffer(len(selectors))
	for _, selector := range selectors {
		r, ok := selector.AsRange()
		if !ok {
			v, err := single(selector)
			if err != nil {
				return object.Nil, err
			}
			values.Push(v)
			continue
		}
		start, length, err := writableSpan(t, r, a.Len())
		if err == nil && length > longestArray-values.Len() {
			err = t.IndexError("index %d too big", uint(values.Len())+uint(length)-1)
		}
		if err == nil {
			err = reserveIn(t, values, values.Len()+length)
		}
		if err != nil {
			return object.Nil, err
		}
		padded := values.Len() + length
		if from, to, ok := clampSpan(a, start, length); ok {
			values.Concat(a.Elems()[from:to])
		}
		values.Resize(padded)
	}
	return values.Value(), nil
}
