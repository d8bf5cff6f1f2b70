package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Finding and counting the elements of an Array.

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
	text, _ := target.AsString()
	if text != nil && !t.FindMethod(t.Classes.String, idEqual).Builtin {
		text = nil
	}
	for i := start; i < a.Len(); i++ {
		v := *a.Slot(i)
		if v == target {
			return i, nil
		}
		if v.Is(kind) {
			continue
		}
		if s, ok := v.AsString(); ok && text != nil && s.OwnClass() == nil && s.Len() != text.Len() {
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
