package collection

import (
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Adding elements to an Array, and taking them away.

func arrayInsert(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	at, err := t.ToInt(args[0])
	switch {
	case err != nil || len(args) == 1:
		return self.Value(), err
	case at < -self.Len()-1:
		return object.Nil, t.IndexError("index %d too small for array; minimum: -%d", at, self.Len()+1)
	case at < 0:
		at += self.Len() + 1
	}
	return self.Value(), splice(t, self, at, 0, args[1:])
}

func arraySliceBang(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	err := t.CheckFrozen(self.Value())
	start, length, ok := 0, 0, true
	switch r, isRange := args[0].AsRange(); {
	case err != nil:
	case len(args) == 2:
		start, length, err = toSpan(t, args)
	case isRange:
		start, length, ok, err = t.RangeSpan(r, self.Len(), true)
	default:
		return arrayDeleteAt(t, self, args[0])
	}
	from, to, inside := clampSpan(self, start, length)
	if err != nil || !ok || !inside {
		return object.Nil, err
	}
	removed := object.NewArray(self.Elems()[from:to]...)
	return removed.Value(), splice(t, self, from, to-from, nil)
}

func arrayDeleteAt(t *vm.Thread, self *object.Array, index Value) (Value, error) {
	i, err := t.ToInt(index)
	if err != nil || i < -self.Len() || i >= self.Len() {
		return object.Nil, err
	}
	v := self.At(i)
	return v, splice(t, self, i, 1, nil)
}

func arrayAppend(t *vm.Thread, self *object.Array, v Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return self.Value(), t.Append(self, v)
}

func arrayPush(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	for _, v := range args {
		if err := t.Append(self, v); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func arrayUnshift(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil || len(args) == 0 {
		return self.Value(), err
	}
	if !self.CanUnshift(len(args)) {
		if err := reserve(t, 2*self.Len()+len(args)); err != nil {
			return object.Nil, err
		}
	}
	self.Unshift(args...)
	return self.Value(), nil
}

func arrayConcat(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	others, err := toArrays(t, args)
	if err != nil {
		return object.Nil, err
	}
	// Take all the elements first, since the receiver may be among the others.
	parts, total := make([][]Value, 0, 2), self.Len()
	for _, other := range others {
		parts, total = append(parts, other.Elems()), total+other.Len()
	}
	if err := reserveIn(t, self, total); err != nil {
		return object.Nil, err
	}
	for _, part := range parts {
		self.Concat(part)
	}
	return self.Value(), nil
}

func toArrays(t *vm.Thread, args []Value) (arrays []*object.Array, err error) {
	arrays = make([]*object.Array, len(args))
	for i, arg := range args {
		if arrays[i], err = t.ToArray(arg); err != nil {
			return nil, err
		}
	}
	return arrays, nil
}

func arrayPop(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		return self.Pop(), nil
	}
	n, err := countUpTo(t, self, args[0], "negative array size")
	removed := object.NewArray(self.Elems()[self.Len()-n:]...)
	self.Resize(self.Len() - n)
	return objectOr(removed, err)
}

func arrayShift(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		v := self.At(0)
		self.Drop(min(1, self.Len()))
		return v, nil
	}
	n, err := countUpTo(t, self, args[0], "negative array size")
	removed := object.NewArray(self.Elems()[:n]...)
	self.Drop(n)
	return objectOr(removed, err)
}

func arrayClear(t *vm.Thread, self *object.Array) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	self.Resize(0)
	return self.Value(), nil
}

func arrayFill(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	lead := 1
	if t.BlockGiven() {
		lead = 0
	}
	if err := t.CheckArity(len(args), lead, lead+2); err != nil {
		return object.Nil, err
	}
	start, length, err := fillSpan(t, self, vm.Arg(args, lead), vm.Arg(args, lead+1))
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	switch {
	case err != nil || length <= 0:
		return self.Value(), err
	case start >= longestArray || length > longestArray-start:
		return object.Nil, t.ArgumentError("argument too big")
	}
	end := start + length
	if err := reserveIn(t, self, end); err != nil {
		return object.Nil, err
	}
	if end > self.Len() {
		self.Resize(end)
	}
	if !t.BlockGiven() {
		fill(self.Mutable()[start:end], args[0])
		return self.Value(), nil
	}
	for i := start; i < end; i++ {
		v, err := t.Yield(object.Int(i))
		if err != nil || i >= self.Len() {
			return self.Value(), err
		}
		if err := store(t, self, i, v); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func fillSpan(t *vm.Thread, a *object.Array, from, count Value) (start, length int, err error) {
	if r, ok := from.AsRange(); ok && count.IsNil() {
		return writableSpan(t, r, a.Len())
	}
	if !from.IsNil() {
		start, err = t.ToInt(from)
	}
	if start < 0 {
		start = max(start+a.Len(), 0)
	}
	if err != nil || count.IsNil() {
		return start, a.Len() - start, err
	}
	length, err = t.ToInt(count)
	return start, length, err
}

func arrayCompact(_ *vm.Thread, self *object.Array) (Value, error) {
	present := object.NewArrayBuffer(self.Len())
	for _, v := range self.Elems() {
		if !v.IsNil() {
			present.Push(v)
		}
	}
	return present.Value(), nil
}

func arrayCompactBang(t *vm.Thread, self *object.Array) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil || !slices.Contains(self.Elems(), object.Nil) {
		return object.Nil, err
	}
	self.Resize(len(slices.DeleteFunc(self.Mutable(), Value.IsNil)))
	return self.Value(), nil
}
