package collection

import (
	"math/bits"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Arrays as sets. Elements are the same if they are eql?. Up to shortArray of
// them are searched one by one, which never asks for their hash.
const shortArray = 16

// members answers whether values are among the elements of an Array. Its index
// is lighter than a Hash: it is sized once, and holds no pointers.
type members struct {
	list  *object.Array
	index []uint64 // the top half of a hash, then a position plus one; nil for a search from end to end
	room  int      // how many more positions the index can take
}

// newMembers returns members for an empty list that will have up to size elements.
func newMembers(size int, indexed bool) *members {
	m := &members{list: object.NewArrayBuffer(min(size, 64))}
	if indexed {
		m.index, m.room = heap.Zeros[uint64](2<<bits.Len(uint(size))), size
	}
	return m
}

func membersOf(t *vm.Thread, list *object.Array, indexed bool) (m *members, err error) {
	if !indexed {
		return &members{list: list}, nil
	}
	m = newMembers(list.Len(), true)
	m.list.Grow(list.Len())
	for i := 0; i < list.Len() && err == nil; i++ {
		_, err = m.add(t, list.At(i))
	}
	return m, err
}

// find returns the position of v, or else -1 and the slot of the index that it would have, with its hash.
func (m *members) find(t *vm.Thread, v Value) (at, slot int, hash uint64, err error) {
	if m.index == nil {
		for i := 0; i < m.list.Len(); i++ {
			if same, err := eql(t, v, *m.list.Slot(i)); same || err != nil {
				return i, 0, 0, err
			}
		}
		return -1, 0, 0, nil
	}
	hash, err = t.HashOf(v)
	for slot = int(hash); err == nil; slot++ {
		slot &= len(m.index) - 1
		entry := m.index[slot]
		if entry == 0 {
			break
		}
		if at = int(uint32(entry)) - 1; entry>>32 == hash>>32 {
			if same, err := eql(t, v, m.list.At(at)); same || err != nil {
				return at, slot, hash, err
			}
		}
	}
	return -1, slot, hash, err
}

func (m *members) has(t *vm.Thread, v Value) (bool, error) {
	at, _, _, err := m.find(t, v)
	return at >= 0, err
}

// add appends v, unless it is there already.
func (m *members) add(t *vm.Thread, v Value) (added bool, err error) {
	at, slot, hash, err := m.find(t, v)
	if at >= 0 || err != nil {
		return false, err
	}
	m.list.Push(v)
	if m.room--; m.room < 0 {
		m.index = nil // Ruby code has lengthened the source
	} else if m.index != nil {
		m.index[slot] = hash>>32<<32 | uint64(m.list.Len())
	}
	return true, nil
}

func arrayMinus(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	list, err := t.ToArray(other)
	if err != nil {
		return object.Nil, err
	}
	return objectOr(without(t, self, list))
}

func arrayDifference(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	others, err := toArrays(t, args)
	rest := self.Dup()
	for i := 0; i < len(others) && err == nil; i++ {
		rest, err = without(t, rest, others[i])
	}
	return objectOr(rest, err)
}

func without(t *vm.Thread, a, other *object.Array) (*object.Array, error) {
	unwanted, err := membersOf(t, other, a.Len() > shortArray && other.Len() > shortArray)
	rest := object.NewArrayBuffer(min(a.Len(), 64))
	for i := 0; i < a.Len() && err == nil; i++ {
		v := a.At(i)
		var drop bool
		if drop, err = unwanted.has(t, v); !drop {
			rest.Push(v)
		}
	}
	return rest, err
}

func arrayAnd(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	return arrayIntersection(t, self, []Value{other})
}

func arrayIntersection(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if len(args) == 0 {
		return self.Dup().Value(), nil
	}
	for _, arg := range args {
		other, err := t.ToArray(arg)
		if err == nil {
			self, err = intersect(t, self, other)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func intersect(t *vm.Thread, a, b *object.Array) (*object.Array, error) {
	indexed := max(a.Len(), b.Len()) > shortArray
	common := newMembers(min(a.Len(), b.Len()), indexed)
	wanted, err := membersOf(t, b, indexed)
	for i := 0; i < a.Len() && err == nil; i++ {
		v := a.At(i)
		var found bool
		if found, err = wanted.has(t, v); found && err == nil {
			_, err = common.add(t, v)
		}
	}
	return common.list, err
}

func arrayIntersects(t *vm.Thread, self *object.Array, arg Value) (Value, error) {
	other, err := t.ToArray(arg)
	if err != nil {
		return object.Nil, err
	}
	indexed := max(self.Len(), other.Len()) > shortArray
	if indexed && self.Len() < other.Len() {
		self, other = other, self
	}
	wanted, err := membersOf(t, other, indexed)
	found := false
	for i := 0; i < self.Len() && err == nil && !found; i++ {
		found, err = wanted.has(t, self.At(i))
	}
	return object.Bool(found), err
}

func arrayOr(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	return arrayUnion(t, self, []Value{other})
}

func arrayUnion(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	others, err := toArrays(t, args)
	total := self.Len()
	for _, other := range others {
		total += other.Len()
	}
	union := newMembers(total, total > shortArray)
	for _, a := range append([]*object.Array{self}, others...) {
		for i := 0; i < a.Len() && err == nil; i++ {
			_, err = union.add(t, a.At(i))
		}
	}
	return objectOr(union.list, err)
}

func arrayUniq(t *vm.Thread, self *object.Array) (Value, error) {
	if self.Len() <= 1 {
		return self.Dup().Value(), nil
	}
	seen, hasBlock := newMembers(self.Len(), true), t.BlockGiven()
	unique := seen.list
	if hasBlock {
		unique = object.NewArray()
	}
	for i := 0; i < self.Len(); i++ {
		v := *self.Slot(i)
		key, err := yieldIfBlock(t, v)
		if err != nil {
			return object.Nil, err
		}
		if added, err := seen.add(t, key); err != nil {
			return object.Nil, err
		} else if added && hasBlock {
			unique.Push(v)
		}
	}
	return unique.Value(), nil
}

func arrayUniqBang(t *vm.Thread, self *object.Array) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	result, err := arrayUniq(t, self)
	if unique, _ := result.AsArray(); err != nil || unique.Len() == self.Len() {
		return object.Nil, err
	}
	return arrayReplace(t, self, result)
}
