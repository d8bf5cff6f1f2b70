package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Walking, filtering and searching an Array.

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
	kept := object.NewArrayBuffer(min(a.Len(), 64))
	for i := 0; i < a.Len(); i++ {
		v := *a.Slot(i)
		verdict, err := t.Yield(v)
		if err != nil {
			return object.Nil, err
		}
		if verdict.Truthy() == keep {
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

func arrayAll(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := countVerdicts(t, self, args, false, 1)
	return object.Bool(n == 0), err
}

func arrayAny(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := countVerdicts(t, self, args, true, 1)
	return object.Bool(n > 0), err
}

func arrayNone(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := countVerdicts(t, self, args, true, 1)
	return object.Bool(n == 0), err
}

func arrayOne(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	n, err := countVerdicts(t, self, args, true, 2)
	return object.Bool(n == 1), err
}

// countVerdicts counts, up to limit, the elements of which the pattern in args,
// the block, or else their own truth says wanted.
func countVerdicts(t *vm.Thread, a *object.Array, args []Value, wanted bool, limit int) (n int, err error) {
	if len(args) > 0 && a.Len() > 0 {
		err = warnUnusedBlock(t)
	}
	hasBlock := t.BlockGiven()
	for i := 0; i < a.Len() && n != limit && err == nil; i++ {
		v := *a.Slot(i)
		if len(args) > 0 {
			v, err = t.Call(args[0], idCaseEqual, v)
		} else if hasBlock {
			v, err = t.Yield(v)
		}
		if v.Truthy() == wanted {
			n++
		}
	}
	return n, err
}

func arrayCount(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) == 0 {
		if !t.BlockGiven() {
			return object.Int(self.Len()), nil
		}
		n, err := countVerdicts(t, self, nil, true, -1)
		return object.Int(n), err
	}
	n, err := 0, warnUnusedBlock(t)
	for i := -1; err == nil; n++ {
		if i, err = indexOf(t, self, args[0], i+1); i < 0 {
			break
		}
	}
	return object.Int(n), err
}

// indexOf returns the first index from start on whose element is == target, or -1.
func indexOf(t *vm.Thread, a *object.Array, target Value, start int) (int, error) {
	// Two Integers or two Symbols are equal only if they are the same.
	kind := object.KindUndef
	if (target.IsInt() || target.Is(object.KindSymbol)) && isBuiltin(t, target, idEqual) {
		kind = target.Kind()
	}
	for i := start; i < a.Len(); i++ {
		v := *a.Slot(i)
		if v == target {
			return i, nil
		}
		if v.Is(kind) {
			continue
		}
		if equal, err := t.Equal(v, target); err != nil {
			return -1, err
		} else if equal {
			return i, nil
		}
	}
	return -1, nil
}

func arrayInclude(t *vm.Thread, self *object.Array, target Value) (Value, error) {
	i, err := indexOf(t, self, target, 0)
	return object.Bool(i >= 0), err
}

func arrayIndex(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) > 0 {
		if err := warnUnusedBlock(t); err != nil {
			return object.Nil, err
		}
		i, err := indexOf(t, self, args[0], 0)
		if i < 0 {
			return object.Nil, err
		}
		return object.Int(i), nil
	}
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	for i := 0; i < self.Len(); i++ {
		if found, err := truth(t.Yield(*self.Slot(i))); found || err != nil {
			return object.Int(i), err
		}
	}
	return object.Nil, nil
}

func arrayRindex(t *vm.Thread, self *object.Array, args []Value) (_ Value, err error) {
	if len(args) > 0 {
		err = warnUnusedBlock(t)
	} else if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	for i := self.Len() - 1; i >= 0 && err == nil; i = min(i, self.Len()) - 1 {
		var found bool
		if len(args) > 0 {
			found, err = t.Equal(self.At(i), args[0])
		} else {
			found, err = truth(t.Yield(self.At(i)))
		}
		if found {
			return object.Int(i), err
		}
	}
	return object.Nil, err
}

func arrayFind(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	for i := 0; i < self.Len(); i++ {
		v := *self.Slot(i)
		if found, err := truth(t.Yield(v)); found || err != nil {
			return v, err
		}
	}
	return callIfNone(t, args)
}

func arrayRfind(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	for i := self.Len() - 1; i >= 0; i = min(i, self.Len()) - 1 {
		v := self.At(i)
		if found, err := truth(t.Yield(v)); found || err != nil {
			return v, err
		}
	}
	return callIfNone(t, args)
}

// callIfNone gives the result of a find that has found nothing.
func callIfNone(t *vm.Thread, args []Value) (Value, error) {
	if vm.Arg(args, 0).IsNil() {
		return object.Nil, nil
	}
	return t.Call(args[0], idCall)
}

func arrayAssoc(t *vm.Thread, self *object.Array, key Value) (Value, error) {
	return findRow(t, self, 0, key)
}

func arrayRassoc(t *vm.Thread, self *object.Array, value Value) (Value, error) {
	return findRow(t, self, 1, value)
}

func findRow(t *vm.Thread, rows *object.Array, column int, target Value) (Value, error) {
	for i := 0; i < rows.Len(); i++ {
		row, err := t.CheckArray(rows.At(i))
		if err != nil {
			return object.Nil, err
		}
		if row == nil || row.Len() <= column {
			continue
		}
		if found, err := t.Equal(row.At(column), target); found || err != nil {
			return row.Value(), err
		}
	}
	return object.Nil, nil
}

func arrayBsearch(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	index, err := arrayBsearchIndex(t, self)
	if !index.IsInt() {
		return object.Nil, err
	}
	return self.At(index.Int()), nil
}

func arrayBsearchIndex(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	best := object.Nil
	for low, high := 0, self.Len(); low < high; {
		middle := low + (high-low)/2
		direction, satisfied, err := bsearchProbe(t, self.At(middle))
		switch {
		case err != nil || direction == 0:
			return valueOr(object.Int(middle), err)
		case direction > 0:
			low = middle + 1
		default:
			if high = middle; satisfied {
				best = object.Int(middle)
			}
		}
	}
	return best, nil
}

// bsearchProbe asks the block about v: the answer lies below it, is v itself or
// lies above it as direction is negative, zero or positive. If satisfied, v will
// do should nothing below it.
func bsearchProbe(t *vm.Thread, v Value) (direction int, satisfied bool, err error) {
	verdict, err := t.Yield(v)
	switch {
	case err != nil || !verdict.Truthy():
		return 1, false, err
	case verdict == object.True:
		return -1, true, nil
	case !isNumeric(t, verdict):
		return 0, false, t.TypeError("wrong argument type %s (must be numeric, true, false or nil)", t.ClassName(verdict))
	}
	direction, err = t.Compare(verdict, object.Int(0))
	return direction, false, err
}
