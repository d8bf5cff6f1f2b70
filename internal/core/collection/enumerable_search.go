package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The methods of Enumerable that may stop before the end, and their kin.

func enumAll(t *vm.Thread, self Value, args []Value) (Value, error) {
	n, err := countItems(t, self, args, false, 1)
	return object.Bool(n == 0), err
}

func enumAny(t *vm.Thread, self Value, args []Value) (Value, error) {
	n, err := countItems(t, self, args, true, 1)
	return object.Bool(n > 0), err
}

func enumNone(t *vm.Thread, self Value, args []Value) (Value, error) {
	n, err := countItems(t, self, args, true, 1)
	return object.Bool(n == 0), err
}

func enumOne(t *vm.Thread, self Value, args []Value) (Value, error) {
	n, err := countItems(t, self, args, true, 2)
	return object.Bool(n == 1), err
}

// countItems is countVerdicts for any source.
func countItems(t *vm.Thread, source Value, args []Value, wanted bool, limit int) (int, error) {
	if len(args) > 0 {
		if err := warnUnusedBlock(t); err != nil {
			return 0, err
		}
	}
	n := 0
	err := each(t, source, func(t *vm.Thread, it item) (err error) {
		var verdict Value
		if len(args) > 0 {
			verdict, err = t.Call(args[0], idCaseEqual, it.value())
		} else {
			verdict, err = spreadIfBlock(t, &it)
		}
		if verdict.Truthy() == wanted {
			n++
		}
		return enoughIf(n == limit, err)
	})
	return n, err
}

// selects reports whether an item is == the argument, if there is one, or else satisfies the block, if there is one.
func selects(t *vm.Thread, it *item, args []Value) (bool, error) {
	if len(args) > 0 {
		return t.Equal(it.value(), args[0])
	}
	if b := t.Block(); b != nil {
		return truth(it.spread(t, b))
	}
	return true, nil
}

func enumCount(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) > 0 {
		if err := warnUnusedBlock(t); err != nil {
			return object.Nil, err
		}
	}
	n := 0
	err := each(t, self, func(t *vm.Thread, it item) error {
		counts, err := selects(t, &it, args)
		if counts {
			n++
		}
		return err
	})
	return object.Int(n), err
}

func enumFindIndex(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) > 0 {
		if err := warnUnusedBlock(t); err != nil {
			return object.Nil, err
		}
	} else if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	return indexOfItem(t, self, args)
}

func indexOfItem(t *vm.Thread, source Value, args []Value) (Value, error) {
	i := -1
	_, err := walk(t, source, anyArity, func(t *vm.Thread, it item) error {
		i++
		return enoughIf(selects(t, &it, args))
	})
	if err == errEnough {
		return object.Int(i), nil
	}
	return object.Nil, err
}

func enumInclude(t *vm.Thread, self, target Value) (Value, error) {
	index, err := indexOfItem(t, self, []Value{target})
	return object.Bool(index.Truthy()), err
}

func enumFind(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	found := object.Undef
	err := each(t, self, func(t *vm.Thread, it item) error {
		matches, err := truth(it.whole(t, t.Block()))
		if matches {
			found = it.value()
		}
		return enoughIf(matches, err)
	})
	if err == nil && found.IsUndef() {
		return callIfNone(t, args)
	}
	return valueOr(found, err)
}

func enumFirst(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) > 0 {
		return enumTake(t, self, args[0])
	}
	first, err := take(t, self, 1)
	return first.At(0), err
}

func enumTake(t *vm.Thread, self, count Value) (Value, error) {
	n, err := toCount(t, count, "attempt to take negative size")
	if err != nil {
		return object.Nil, err
	}
	return objectOr(take(t, self, n))
}

func enumTakeWhile(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	taken := object.NewArray()
	return objectOr(taken, each(t, self, func(t *vm.Thread, it item) error {
		if more, err := truth(it.spread(t, t.Block())); !more {
			return enoughIf(true, err)
		}
		return t.Append(taken, it.value())
	}))
}

func enumDrop(t *vm.Thread, self, count Value) (Value, error) {
	n, err := toCount(t, count, "attempt to drop negative size")
	if err != nil {
		return object.Nil, err
	}
	rest := object.NewArray()
	return objectOr(rest, each(t, self, func(t *vm.Thread, it item) error {
		if n > 0 {
			n--
			return nil
		}
		return t.Append(rest, it.value())
	}))
}

func enumDropWhile(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	rest := object.NewArray()
	return objectOr(rest, each(t, self, func(t *vm.Thread, it item) error {
		if rest.Len() == 0 {
			if drop, err := truth(it.whole(t, t.Block())); drop || err != nil {
				return err
			}
		}
		return t.Append(rest, it.value())
	}))
}
