package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Walking and filtering an Array.

func arrayEach(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	for i := 0; i < self.Len(); i++ {
		if _, err := t.Yield(*self.Slot(i)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func arrayEachIndex(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	for i := 0; i < self.Len(); i++ {
		if _, err := t.Yield(object.Int(i)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func arrayReverseEach(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	for i := self.Len() - 1; i >= 0; i = min(i, self.Len()) - 1 {
		if _, err := t.Yield(self.At(i)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func arrayCycle(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(cycleSize, args...)
	}
	rounds, err := toRounds(t, vm.Arg(args, 0))
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, cycle(t, self, rounds)
}

// forever is the number of rounds of a cycle with no end.
const forever = -1

func toRounds(t *vm.Thread, count Value) (int, error) {
	if count.IsNil() {
		return forever, nil
	}
	n, err := t.ToInt(count)
	return max(n, 0), err
}

func cycle(t *vm.Thread, a *object.Array, rounds int) error {
	for done := 0; done != rounds && a.Len() > 0; done++ {
		if _, err := arrayEach(t, a); err != nil {
			return err
		}
	}
	return nil
}

func arrayMap(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	results := object.NewArrayBuffer(self.Len())
	for i := 0; i < self.Len(); i++ {
		v, err := t.Yield(*self.Slot(i))
		if err != nil {
			return object.Nil, err
		}
		results.Push(v)
	}
	return results.Value(), nil
}

func arrayMapBang(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	err := t.CheckFrozen(self.Value())
	for i := 0; i < self.Len() && err == nil; i++ {
		var v Value
		if v, err = t.Yield(*self.Slot(i)); err != nil {
			break
		}
		if self.Writable() && i < self.Len() {
			*self.Slot(i) = v
		} else {
			err = store(t, self, i, v)
		}
	}
	return self.Value(), err
}

func arraySelect(t *vm.Thread, self *object.Array) (Value, error) { return filterArray(t, self, true) }
func arrayReject(t *vm.Thread, self *object.Array) (Value, error) { return filterArray(t, self, false) }

// filterArray returns the elements for which the truth of the block is keep.
func filterArray(t *vm.Thread, a *object.Array, keep bool) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	kept := object.NewArrayBuffer(min(a.Len(), 256))
	for i := 0; i < a.Len(); i++ {
		v := *a.Slot(i)
		verdict, err := t.Yield(v)
		if err != nil {
			return object.Nil, err
		}
		if keep && verdict.Truthy() {
			kept.Push(a.At(i)) // select, unlike reject, sees what the block has stored there
		} else if !keep && !verdict.Truthy() {
			kept.Push(v)
		}
	}
	return kept.Value(), nil
}

func arraySelectBang(t *vm.Thread, self *object.Array) (Value, error) {
	return filterArrayInPlace(t, self, true, object.Nil)
}

func arrayKeepIf(t *vm.Thread, self *object.Array) (Value, error) {
	return filterArrayInPlace(t, self, true, self.Value())
}

func arrayRejectBang(t *vm.Thread, self *object.Array) (Value, error) {
	return filterArrayInPlace(t, self, false, object.Nil)
}

func arrayDeleteIf(t *vm.Thread, self *object.Array) (Value, error) {
	return filterArrayInPlace(t, self, false, self.Value())
}

// filterArrayInPlace returns a, or unchanged if it has lost nothing.
func filterArrayInPlace(t *vm.Thread, a *object.Array, keep bool, unchanged Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	if err := t.CheckFrozen(a.Value()); err != nil {
		return object.Nil, err
	}
	removed, err := removeIf(t, a, func(v Value) (bool, error) {
		verdict, err := t.Yield(v)
		return verdict.Truthy() != keep, err
	})
	if removed {
		return a.Value(), err
	}
	return unchanged, err
}

// removeIf closes up the elements that stay. If doomed fails, those that it has not judged stay too.
func removeIf(t *vm.Thread, a *object.Array, doomed func(Value) (bool, error)) (removed bool, err error) {
	read, kept := 0, 0
	for ; read < a.Len(); read++ {
		v := *a.Slot(read)
		var drop bool
		if drop, err = doomed(v); err != nil {
			break
		}
		if drop {
			continue
		}
		if kept != read {
			if err := store(t, a, kept, v); err != nil {
				return false, err
			}
		}
		kept++
	}
	if kept < read && kept < a.Len() {
		if err := splice(t, a, kept, read-kept, nil); err != nil {
			return false, err
		}
	}
	return kept < read, err
}

func arrayDelete(t *vm.Thread, self *object.Array, target Value) (Value, error) {
	var last Value
	removed, err := removeIf(t, self, func(v Value) (bool, error) {
		equal, err := t.Equal(v, target)
		if equal {
			last = v
		}
		return equal, err
	})
	if err == nil && !removed && t.BlockGiven() {
		return t.Yield(target)
	}
	return last, err
}

// leadingRun counts the elements before the first that the block rejects.
func leadingRun(t *vm.Thread, a *object.Array) (int, error) {
	for i := 0; i < a.Len(); i++ {
		if more, err := truth(t.Yield(*a.Slot(i))); !more {
			return min(i, a.Len()), err
		}
	}
	return a.Len(), nil
}

func arrayTakeWhile(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	n, err := leadingRun(t, self)
	return objectOr(self.Slice(0, n), err)
}

func arrayDropWhile(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	n, err := leadingRun(t, self)
	return objectOr(self.Slice(n, self.Len()), err)
}
