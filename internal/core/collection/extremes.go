package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// min, max and their kin.

// extreme is the sign of the comparison by which a value replaces the best so far.
type extreme int

const (
	least    extreme = -1
	greatest extreme = 1
)

func (e extreme) beats(c *comparator, v, best Value) bool {
	order := c.compare(v, best)
	return order != 0 && order > 0 == (e == greatest)
}

func arrayMin(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	return least.ofArray(t, self, vm.Arg(args, 0))
}

func arrayMax(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	return greatest.ofArray(t, self, vm.Arg(args, 0))
}

func (e extreme) ofArray(t *vm.Thread, a *object.Array, count Value) (Value, error) {
	if !count.IsNil() {
		return e.several(t, a.Value(), count, false)
	}
	c, best := comparator{t: t, block: t.BlockGiven()}, a.At(0)
	plainIntegers := !c.block && best.IsInt() && isBuiltin(t, best, idCompare)
	for i := 1; i < a.Len() && c.err == nil; i++ {
		switch v := *a.Slot(i); {
		case plainIntegers && v.IsInt() && best.IsInt():
			if v.Int() > best.Int() == (e == greatest) {
				best = v
			}
		case c.block:
			if e.beats(&c, v, best) {
				best = v
			}
		case (-e).beats(&c, best, v):
			best = v
		}
	}
	return best, c.err
}

func arrayMinmax(t *vm.Thread, self *object.Array) (Value, error) {
	if t.BlockGiven() {
		return enumMinmax(t, self.Value())
	}
	low, err := least.ofArray(t, self, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	high, err := greatest.ofArray(t, self, object.Nil)
	return pair(low, high), err
}

func enumMin(t *vm.Thread, self Value, args []Value) (Value, error) {
	return least.of(t, self, args, false)
}

func enumMax(t *vm.Thread, self Value, args []Value) (Value, error) {
	return greatest.of(t, self, args, false)
}

func enumMinBy(t *vm.Thread, self Value, args []Value) (Value, error) {
	return least.of(t, self, args, true)
}

func enumMaxBy(t *vm.Thread, self Value, args []Value) (Value, error) {
	return greatest.of(t, self, args, true)
}

// ranked is an item with what it is compared by.
type ranked struct{ key, value Value }

// eachRanked walks source. If byKey, the block gives each item its key.
func eachRanked(t *vm.Thread, source Value, byKey bool, c *comparator, visit func(ranked)) error {
	*c = comparator{t: t, block: !byKey && t.BlockGiven()}
	return each(t, source, func(t *vm.Thread, it item) error {
		if !byKey {
			visit(ranked{it.value(), it.value()})
		} else if key, err := it.whole(t, t.Block()); err != nil {
			return err
		} else {
			visit(ranked{key, it.value()})
		}
		err := c.err
		c.err = nil // the source may rescue it
		return err
	})
}

func (e extreme) of(t *vm.Thread, source Value, args []Value, byKey bool) (Value, error) {
	if byKey && !t.BlockGiven() {
		return t.Enumerator(ownSize, args...)
	}
	if count := vm.Arg(args, 0); !count.IsNil() {
		return e.several(t, source, count, byKey)
	}
	var c comparator
	best := ranked{key: object.Undef}
	err := eachRanked(t, source, byKey, &c, func(r ranked) {
		if best.key.IsUndef() || e.beats(&c, r.key, best.key) {
			best = r
		}
	})
	return best.value, err
}

func enumMinmax(t *vm.Thread, self Value) (Value, error) { return minmax(t, self, false) }

func enumMinmaxBy(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	return minmax(t, self, true)
}

// minmax takes the items in pairs, which needs three comparisons for two.
func minmax(t *vm.Thread, source Value, byKey bool) (Value, error) {
	var c comparator
	none := ranked{key: object.Undef}
	low, high, waiting := none, none, none
	update := func(smaller, larger ranked) {
		if low == none {
			low, high = smaller, larger
			return
		}
		if least.beats(&c, smaller.key, low.key) {
			low = smaller
		}
		if greatest.beats(&c, larger.key, high.key) {
			high = larger
		}
	}
	err := eachRanked(t, source, byKey, &c, func(r ranked) {
		first := waiting
		if waiting = none; first == none {
			waiting = r
		} else if order := c.compare(first.key, r.key); order == 0 {
			update(first, first)
		} else if order < 0 {
			update(first, r)
		} else {
			update(r, first)
		}
	})
	if err == nil && waiting != none {
		update(waiting, waiting)
		err = c.err
	}
	return pair(low.value, high.value), err
}

// several returns the count most extreme items, the most extreme first. It
// holds at most four times as many, and so takes linear time.
func (e extreme) several(t *vm.Thread, source, count Value, byKey bool) (Value, error) {
	n, err := t.ToInt(count)
	switch {
	case err != nil || n == 0:
		return objectOr(object.NewArray(), err)
	case n < 0:
		return object.Nil, t.ArgumentError("negative size (%d)", n)
	case n > longestArray:
		return object.Nil, t.ArgumentError("too big size")
	}
	c := comparator{t: t}
	var held []ranked
	limit := object.Undef // what a newcomer must beat
	behind := func(a, b Value) int { return -int(e) * c.compare(a, b) }
	trim := func() {
		if len(held) > n {
			limit, held = selectFirst(held, n, behind), held[:n]
		}
	}
	consider := func(r ranked) {
		if limit.IsUndef() || behind(r.key, limit) < 0 {
			held = heap.Append(held, r)
			if len(held) == 4*n {
				trim()
			}
		}
	}
	if a, ok := source.AsArray(); ok && !t.BlockGiven() && isBuiltin(t, source, idEach) {
		for i := 0; i < a.Len() && c.err == nil; i++ {
			v := *a.Slot(i)
			if order, ok := t.QuickCompare(v, limit); !ok || order == int(e) {
				consider(ranked{v, v})
			}
		}
	} else {
		err = eachRanked(t, source, byKey, &c, consider)
	}
	if err != nil {
		return object.Nil, err
	}
	trim()
	mergeSort(&c, held, heap.Zeros[ranked](len(held)/2), func(a, b ranked) int { return c.compare(a.key, b.key) })
	if e == greatest {
		slices.Reverse(held)
	}
	result := object.NewArrayBuffer(len(held))
	for _, r := range held {
		result.Push(r.value)
	}
	return objectOr(result, c.err)
}

// selectFirst is a quickselect: it moves the n first items in the order of
// compare to the front, and returns the key of its last pivot.
func selectFirst(items []ranked, n int, compare func(a, b Value) int) Value {
	swap := func(i, j int) { items[i], items[j] = items[j], items[i] }
	for left, right := 0, len(items)-1; ; {
		swap(left+(right-left)/2, right)
		before, ties := left, 1 // ties gather at the right
		for i := left; i <= right-ties; {
			order := compare(items[i].key, items[right].key)
			if order == 0 {
				swap(i, right-ties)
				ties++
				continue
			}
			if order < 0 {
				swap(i, before)
				before++
			}
			i++
		}
		for k := 0; k < ties && before+k < right-k; k++ {
			swap(before+k, right-k)
		}
		switch {
		case n < before:
			right = before - 1
		case n > before+ties:
			left = before + ties
		default:
			return items[before].key
		}
	}
}
