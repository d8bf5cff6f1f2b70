package object

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// Array is a list with spare room at both ends, so that push, pop, shift and
// unshift all take amortised constant time. Long slices share their elements
// until one side is written. No method here checks for a frozen array.
type Array struct {
	Header
	data     *Value
	len      int
	capacity uint32 // slots from data onwards
	front    uint32 // spare slots before data
}

// MaxArrayLen is the most elements that an Array can hold.
const MaxArrayLen = 1<<31 - 1

// shareAbove is the length past which sharing beats copying.
const shareAbove = 32

// NewArrayBuffer returns an empty Array with room for capacity elements. A
// short one lies in the same allocation as its header.
func NewArrayBuffer(capacity int) *Array {
	switch {
	case capacity == 0:
		return heap.Counted(&Array{Header: Header{kind: KindArray}})
	case capacity <= 2:
		return withElements[[2]Value]()
	case capacity <= 4:
		return withElements[[4]Value]()
	case capacity <= 6:
		return withElements[[6]Value]()
	case capacity <= 8:
		return withElements[[8]Value]()
	case capacity <= 10:
		return withElements[[10]Value]()
	case capacity <= 13:
		return withElements[[13]Value]()
	case capacity <= 17:
		return withElements[[17]Value]()
	case capacity <= 23:
		return withElements[[23]Value]()
	}
	heap.Ask(capacity * valueSize)
	return WrapArray(make([]Value, 0, capacity))
}

func withElements[Room any]() *Array {
	both := new(struct {
		Array
		room Room
	})
	heap.Counted(both).kind = KindArray
	both.data = (*Value)(unsafe.Pointer(&both.room))
	both.capacity = uint32(unsafe.Sizeof(both.room) / unsafe.Sizeof(Value{}))
	return &both.Array
}

// NewArray returns an Array with a copy of elems.
func NewArray(elems ...Value) *Array {
	a := NewArrayBuffer(len(elems))
	a.len = len(elems)
	copyValues(a.Elems(), elems)
	return a
}

// bulk is the most values to copy or clear at once. Go cannot preempt either,
// so a longer one would hold up the collector, and with it a host's deadline.
const bulk = 1 << 14

// copyValues is copy for slices that do not overlap. For a few values, a loop
// is quicker than the runtime's bulk write barrier.
func copyValues(to, from []Value) {
	switch n := len(from); {
	case n <= 8:
		to = to[:n]
		for i := range to {
			to[i] = from[i]
		}
	case n <= bulk:
		copy(to, from)
	default:
		copyValues(to, from[:n/2])
		copyValues(to[n/2:], from[n/2:])
	}
}

// moveValues moves n of values from one index to another; the two runs may overlap.
func moveValues(values []Value, to, from, n int) {
	switch half := n / 2; {
	case n <= bulk:
		copy(values[to:], values[from:from+n])
	case to < from:
		moveValues(values, to, from, half)
		moveValues(values, to+half, from+half, n-half)
	default:
		moveValues(values, to+half, from+half, n-half)
		moveValues(values, to, from, half)
	}
}

// clearValues is clear, which has the same cost for few values.
func clearValues(values []Value) {
	switch n := len(values); {
	case n <= 16:
		for i := range values {
			if !values[i].IsNil() {
				values[i] = Nil
			}
		}
	case n <= bulk:
		clear(values)
	default:
		clearValues(values[:n/2])
		clearValues(values[n/2:])
	}
}

// WrapArray returns an Array that owns elems.
func WrapArray(elems []Value) *Array {
	a := heap.Counted(&Array{Header: Header{kind: KindArray}})
	a.SetElems(elems)
	return a
}

// Len returns the number of elements.
func (a *Array) Len() int { return a.len }

// Cap returns how many elements there is room for.
func (a *Array) Cap() int { return int(a.capacity) }

// Elems returns the elements for reading. They may change when Ruby code runs.
func (a *Array) Elems() []Value { return unsafe.Slice(a.data, a.len) }

// Slot returns the address of element i, which must exist. Write through it
// only while the array is Writable.
func (a *Array) Slot(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(a.data), i*int(unsafe.Sizeof(Value{}))))
}

// At returns element i, counted from the end if negative, or nil past either end.
func (a *Array) At(i int) Value {
	if i < 0 {
		i += a.len
	}
	if uint(i) < uint(a.len) {
		return *a.Slot(i)
	}
	return Nil
}

// Mutable returns the elements for writing in place.
func (a *Array) Mutable() []Value {
	if a.flags&shared != 0 {
		a.reallocate(0, a.len)
	}
	return a.Elems()
}

// SetElems replaces the contents with elems, which a then owns.
func (a *Array) SetElems(elems []Value) {
	if data := unsafe.SliceData(elems); data != a.data {
		heap.Count(data, cap(elems)*valueSize)
	}
	a.data, a.len, a.capacity, a.front = unsafe.SliceData(elems), len(elems), uint32(cap(elems)), 0
	a.flags &^= shared
}

func (a *Array) reallocate(front, capacity int) {
	room := heap.Zeros[Value](front + max(capacity, 1))
	copyValues(room[front:], a.Elems())
	a.data, a.capacity, a.front = &room[front], uint32(len(room)-front), uint32(front)
	a.flags &^= shared
}

// Push appends v. As with strings, only one of the arrays that share elements
// has spare capacity, so this need not unshare.
func (a *Array) Push(v Value) {
	if a.len == int(a.capacity) {
		a.makeRoom()
	}
	*a.Slot(a.len) = v
	a.len++
}

// Full reports whether the next Push has to make room.
func (a *Array) Full() bool { return a.len == int(a.capacity) }

// makeRoom gives a full array spare capacity. A queue reuses what it has shifted off.
func (a *Array) makeRoom() {
	switch front := int(a.front); {
	case front > a.len/4 && a.flags&shared == 0:
		a.data, a.capacity, a.front = a.Slot(-front), a.capacity+a.front, 0
		all := unsafe.Slice(a.data, a.capacity)
		moveValues(all, 0, front, a.len)
		clearValues(all[a.len:])
	case a.len > bulk: // the old copy stays until a collection, so doubling would take three times the room
		a.reallocate(0, a.len+a.len/2)
	default:
		a.reallocate(0, max(4, 2*a.len))
	}
}

// Pop removes and returns the last element, or nil if there is none.
func (a *Array) Pop() Value {
	if a.len == 0 {
		return Nil
	}
	a.len--
	last := a.Slot(a.len)
	v := *last
	if a.flags&shared == 0 {
		*last = Nil
	} else {
		a.capacity = uint32(a.len)
	}
	return v
}

// Grow makes room for n more elements.
func (a *Array) Grow(n int) {
	if a.len+n > int(a.capacity) {
		a.reallocate(0, a.len+n)
	}
}

// Splice replaces the elements from start to end with elems, which are not the
// array's own. It moves whichever side of them is shorter.
func (a *Array) Splice(start, end int, elems []Value) {
	old, growth := a.len, len(elems)-(end-start)
	switch {
	case growth == 0 && start == end:
		return
	case growth == 0:
	case start < old-end && growth < 0:
		if start > 0 {
			moveValues(a.Mutable(), -growth, 0, start)
		}
		a.Drop(-growth)
	case start < old-end:
		a.Unshift(elems[:growth]...)
		moveValues(a.Elems(), 0, growth, start)
	default:
		a.Resize(max(old, old+growth))
		if end < old {
			moveValues(a.Mutable(), end+growth, end, old-end)
		}
		a.Resize(old + growth)
	}
	if len(elems) > 0 {
		copyValues(a.Mutable()[start:], elems)
	}
}

// Concat appends elems, which may be the array's own.
func (a *Array) Concat(elems []Value) {
	old := a.len
	if old+len(elems) > int(a.capacity) {
		a.reallocate(0, max(old+len(elems), 2*old))
	}
	a.len += len(elems)
	copyValues(a.Elems()[old:], elems)
}

// CanUnshift reports whether there is room for n more elements at the front.
func (a *Array) CanUnshift(n int) bool { return n <= int(a.front) && a.flags&shared == 0 }

// Unshift inserts elems, which are not the array's own, at the front.
func (a *Array) Unshift(elems ...Value) {
	n := len(elems)
	switch spare := int(a.capacity) - a.len; {
	case a.len == 0:
		a.Concat(elems)
		return
	case a.flags&shared != 0: // one insertion into a copy is far commoner than many
		a.reallocate(n+a.len/16, a.len)
	case n > int(a.front) && (spare < n || spare < a.len/2 && a.len > 16):
		a.reallocate(n+a.len/2, a.len+a.len/2)
	case n > int(a.front): // slide into the room at the back
		all, by := unsafe.Slice(a.data, a.capacity), max(n, spare/2)
		for i := a.len - 1; i >= 0; i-- {
			all[i+by], all[i] = all[i], Nil
		}
		a.data, a.capacity, a.front = &all[by], a.capacity-uint32(by), a.front+uint32(by)
	}
	a.data = a.Slot(-n)
	a.len, a.capacity, a.front = a.len+n, a.capacity+uint32(n), a.front-uint32(n)
	copyValues(a.Elems(), elems)
}

// Drop removes the first n elements, which must exist.
func (a *Array) Drop(n int) {
	if n == a.len { // data must never point past its allocation
		a.Resize(0)
		return
	}
	if a.flags&shared == 0 {
		for i := range n {
			*a.Slot(i) = Nil
		}
	}
	a.data = a.Slot(n)
	a.len, a.capacity, a.front = a.len-n, a.capacity-uint32(n), a.front+uint32(n)
}

// Resize cuts the array to n elements, or pads it with nils.
func (a *Array) Resize(n int) {
	switch old := a.len; {
	case n > old:
		if n > int(a.capacity) {
			a.reallocate(0, max(n, 2*old))
		}
		a.len = n
		clearValues(a.Elems()[old:])
	case a.flags&shared == 0:
		clearValues(a.Elems()[n:])
		a.len = n
	case n < old:
		a.len, a.capacity = n, uint32(n)
	}
}

// Store sets element i, which is not negative, padding with nils up to it.
func (a *Array) Store(i int, v Value) {
	if i >= a.len {
		a.Resize(i + 1)
	}
	a.Mutable()[i] = v
}

// Slice returns a plain Array of the elements from start to end.
func (a *Array) Slice(start, end int) *Array {
	size := end - start
	if size <= shareAbove || size < a.len/4 && a.flags&(shared|frozen) == 0 {
		return NewArray(a.Elems()[start:end]...)
	}
	a.flags |= shared
	return heap.Counted(&Array{Header: Header{kind: KindArray, flags: shared}, data: a.Slot(start), len: size, capacity: uint32(size)})
}

// FlatHash hashes the elements, as far as they have a BuiltinHash, and tells how many that is.
func (a *Array) FlatHash(seed uint64) (hash uint64, n int) {
	hash = MixHash(seed, uint64(a.len))
	for i, v := range a.Elems() {
		own, ok := v.BuiltinHash()
		if !ok {
			return hash, i
		}
		hash = MixHash(hash, own)
	}
	return hash, a.len
}

// Dup returns a plain, unfrozen Array with the same elements.
func (a *Array) Dup() *Array { return a.Slice(0, a.len) }

// Replace gives a the elements of other.
func (a *Array) Replace(other *Array) {
	dup := other.Dup()
	a.data, a.len, a.capacity, a.front = dup.data, dup.len, dup.capacity, 0
	a.flags = a.flags&^shared | dup.flags&shared
}
