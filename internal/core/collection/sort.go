package collection

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Ruby promises no order among elements that compare equal, but programs print
// it all the same. So these sorts leave ties as CRuby on Linux does: it uses the
// C library's merge sort, except that sort_by has a quicksort for keys that are
// all Integers or all Floats.

// comparator orders two values by a block or by <=>. After an error it calls nothing more.
type comparator struct {
	t     *vm.Thread
	block bool
	err   error
}

func (c *comparator) compare(a, b Value) (order int) {
	switch {
	case c.err != nil:
	case !c.block:
		if c.err = c.t.Poll(); c.err == nil {
			order, c.err = c.t.Compare(a, b)
		}
	default:
		var result Value
		if result, c.err = c.t.Yield(a, b); result.IsInt() {
			return result.Int()
		} else if c.err == nil {
			order, c.err = c.t.Sign(result, a, b)
		}
	}
	return order
}

// pollEvery is how many elements a sort handles between polls.
const pollEvery = 1 << 13

// stopped polls, for a sort that calls no Ruby code, and reports whether it must end.
func (c *comparator) stopped() bool {
	if c.err == nil {
		c.err = c.t.Poll()
	}
	return c.err != nil
}

// mergeSort sorts stably, unless c stops it. spare has room for half of items.
func mergeSort[T any](c *comparator, items, spare []T, compare func(a, b T) int) {
	if len(items) <= 2 {
		if len(items) == 2 && compare(items[0], items[1]) > 0 {
			items[0], items[1] = items[1], items[0]
		}
		return
	}
	if len(items) > pollEvery && c.stopped() {
		return
	}
	half := len(items) / 2
	mergeSort(c, items[:half], spare, compare)
	mergeSort(c, items[half:], spare, compare)
	left, right, out := spare[:copy(spare, items[:half])], half, 0
	for ; len(left) > 0 && right < len(items); out++ {
		if out&(pollEvery-1) == pollEvery-1 && c.stopped() {
			return
		}
		if compare(left[0], items[right]) <= 0 {
			items[out], left = left[0], left[1:]
		} else {
			items[out] = items[right]
			right++
		}
	}
	copy(items[out:], left)
}

// uniformKind returns the kind of values if they are all of one core class whose
// <=> is the built-in one, with no NaN among them and only one encoding.
func uniformKind(t *vm.Thread, values []Value) object.Kind {
	if len(values) < 2 || !isBuiltin(t, values[0], idCompare) {
		return object.KindUndef
	}
	kind := values[0].Kind()
	first, _ := values[0].AsString()
	for _, v := range values {
		if !v.Is(kind) || v.Header().OwnClass() != nil || v.IsFloat() && v.Float() != v.Float() {
			return object.KindUndef
		}
		if s, ok := v.AsString(); ok && s.Encoding() != first.Encoding() {
			return object.KindUndef
		}
	}
	return kind
}

// keyed is the key of the element at an index. Sorting these instead of values
// moves no pointers, which spares the collector's write barrier.
type keyed[K any] struct {
	key   K
	index int
}

func keysOf[K any](values []Value, key func(Value) K) []keyed[K] {
	keys := heap.Zeros[keyed[K]](len(values))
	for i, v := range values {
		keys[i] = keyed[K]{key(v), i}
	}
	return keys
}

func arrange[K any](c *comparator, values []Value, order []keyed[K]) (*object.Array, error) {
	if c.err != nil {
		return nil, c.err
	}
	sorted := object.NewArrayBuffer(len(values))
	for _, k := range order {
		sorted.Push(values[k.index])
	}
	return sorted, nil
}

// sortByKeys returns values in the stable order of the keys at the same indexes.
func sortByKeys(t *vm.Thread, values, keys []Value, kind object.Kind, block bool) (*object.Array, error) {
	c := &comparator{t: t, block: block}
	if kind == object.KindString {
		// Most pairs of strings differ in their first eight bytes.
		order := keysOf(keys, stringPrefix)
		mergeSort(c, order, heap.Zeros[keyed[uint64]](len(order)/2), func(a, b keyed[uint64]) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			x, _ := keys[a.index].AsString()
			y, _ := keys[b.index].AsString()
			return strings.Compare(x.View(), y.View())
		})
		return arrange(c, values, order)
	}
	order := heap.Zeros[int32](len(keys) + len(keys)/2)
	for i := range keys {
		order[i] = int32(i)
	}
	mergeSort(c, order[:len(keys)], order[len(keys):], func(a, b int32) int {
		if kind == object.KindArray {
			if order, ok := compareTuples(t, keys[a], keys[b]); ok {
				return order
			}
		}
		return c.compare(keys[a], keys[b])
	})
	if c.err != nil {
		return nil, c.err
	}
	sorted := object.NewArrayBuffer(len(values))
	for _, i := range order[:len(keys)] {
		sorted.Push(values[i])
	}
	return sorted, nil
}

// compareTuples compares two Arrays with no call, if their elements allow it.
func compareTuples(t *vm.Thread, a, b Value) (order int, ok bool) {
	x, _ := a.AsArray()
	y, _ := b.AsArray()
	for i := range min(x.Len(), y.Len()) {
		if order, ok := t.QuickCompare(*x.Slot(i), *y.Slot(i)); order != 0 || !ok {
			return order, ok
		}
	}
	return cmp.Compare(x.Len(), y.Len()), true
}

func stringPrefix(v Value) (prefix uint64) {
	s, _ := v.AsString()
	for i, b := range s.Bytes()[:min(8, s.Len())] {
		prefix |= uint64(b) << (56 - 8*i)
	}
	return prefix
}

// sorted returns the elements of a in the order of the block, or else of <=>.
func sorted(t *vm.Thread, a *object.Array) (*object.Array, error) {
	kind := object.KindUndef
	if !t.BlockGiven() {
		kind = uniformKind(t, a.Elems())
	}
	switch kind {
	case object.KindInteger:
		return sortNumbers(t, a.Elems())
	case object.KindFloat:
		if !slices.Contains(a.Elems(), object.Float(math.Copysign(0, -1))) { // -0.0 ties with 0.0
			return sortNumbers(t, a.Elems())
		}
	}
	values := a.Dup().Elems()
	return sortByKeys(t, values, values, kind, t.BlockGiven())
}

// sortNumbers sorts Integers or Floats as unsigned words that have the same order.
func sortNumbers(t *vm.Thread, values []Value) (*object.Array, error) {
	const sign = 1 << 63
	floats, words := values[0].IsFloat(), make([]uint64, 0, 16)
	if len(values) > cap(words) {
		words = heap.Make[uint64](0, len(values))
	}
	for _, v := range values {
		word := uint64(v.Int64())
		if floats && word&sign != 0 {
			word ^= sign - 1 // a negative Float is not in two's complement
		}
		words = append(words, word^sign)
	}
	if len(words) < 256 {
		slices.Sort(words)
	} else if !slices.IsSorted(words) {
		c := comparator{t: t}
		if words = radixSort(&c, words); c.err != nil {
			return nil, c.err
		}
	}
	sorted := nils(len(values))
	for i, word := range words {
		switch word ^= sign; {
		case !floats:
			*sorted.Slot(i) = object.Int64(int64(word))
		case word&sign != 0:
			*sorted.Slot(i) = object.Float(math.Float64frombits(word ^ (sign - 1)))
		default:
			*sorted.Slot(i) = object.Float(math.Float64frombits(word))
		}
	}
	return sorted, nil
}

// radixSort sorts by one byte at a time, skipping those in which all words agree.
func radixSort(c *comparator, words []uint64) []uint64 {
	var varying uint64
	for _, word := range words {
		varying |= word ^ words[0]
	}
	spare := heap.Zeros[uint64](len(words))
	for shift := uint(0); shift < 64 && !c.stopped(); shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, word := range words {
			next[byte(word>>shift)]++
		}
		start := 0
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, word := range words {
			at := &next[byte(word>>shift)]
			spare[*at] = word
			*at++
		}
		words, spare = spare, words
	}
	return words
}

func arraySort(t *vm.Thread, self *object.Array) (Value, error) { return objectOr(sorted(t, self)) }

func arraySortBang(t *vm.Thread, self *object.Array) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	result, err := sorted(t, self)
	if err != nil {
		return object.Nil, err
	}
	return arrayReplace(t, self, result.Value())
}

func enumSort(t *vm.Thread, self Value) (Value, error) {
	all, err := collect(t, self)
	if err != nil {
		return object.Nil, err
	}
	return arraySort(t, all)
}

func enumSortBy(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	values, keys := bufferFor(self), bufferFor(self)
	err := each(t, self, func(t *vm.Thread, it item) error {
		key, err := it.whole(t, t.Block())
		values.Push(it.value())
		keys.Push(key)
		return err
	})
	if err != nil {
		return object.Nil, err
	}
	switch kind := uniformKind(t, keys.Elems()); kind {
	case object.KindInteger:
		return objectOr(introsort(t, values.Elems(), keysOf(keys.Elems(), Value.Int)))
	case object.KindFloat:
		return objectOr(introsort(t, values.Elems(), keysOf(keys.Elems(), Value.Float)))
	default:
		return objectOr(sortByKeys(t, values.Elems(), keys.Elems(), kind, false))
	}
}

func arraySortByBang(t *vm.Thread, self *object.Array) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(arraySize)
	}
	if err := t.CheckFrozen(self.Value()); err != nil || self.Len() <= 1 {
		return self.Value(), err
	}
	result, err := enumSortBy(t, self.Value())
	if err != nil {
		return object.Nil, err
	}
	return arrayReplace(t, self, result)
}

func compareKeys[K int | float64](a, b keyed[K]) int { return cmp.Compare(a.key, b.key) }

func introsort[K int | float64](t *vm.Thread, values []Value, items []keyed[K]) (*object.Array, error) {
	c := &comparator{t: t}
	if !slices.IsSortedFunc(items, compareKeys) {
		quicksort(c, items, 2*(bits.Len(uint(len(items)))-1))
	}
	return arrange(c, values, items)
}

// quicksort is Hoare's, on the median of three. It hands over to another sort
// when budget shows that the pivots have been bad.
func quicksort[K int | float64](c *comparator, items []keyed[K], budget int) {
	if len(items) <= 16 {
		for i, moving := range items {
			for ; i > 0 && moving.key < items[i-1].key; i-- {
				items[i] = items[i-1]
			}
			items[i] = moving
		}
		return
	}
	if len(items) > pollEvery && c.stopped() {
		return
	}
	if budget == 0 {
		slices.SortFunc(items, compareKeys)
		return
	}
	low, high := 0, len(items)-1
	first, middle, last := items[0].key, items[len(items)/2].key, items[high].key
	pivot := max(min(first, middle), min(max(first, middle), last))
	for low <= high {
		for items[low].key < pivot {
			low++
		}
		for pivot < items[high].key {
			high--
		}
		if low <= high {
			items[low], items[high] = items[high], items[low]
			low, high = low+1, high-1
		}
	}
	quicksort(c, items[high+1:], budget-1)
	quicksort(c, items[:low], budget-1)
}
