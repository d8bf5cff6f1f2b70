package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Arrays as sets. Elements are the same if they are eql?. Up to shortArray of
// them are searched one by one, which never asks for their hash.
const shortArray = 16

// members answers whether values are among the elements of an Array.
type members struct {
	list  *object.Array
	index *object.Hash // nil for a search from end to end
}

func membersOf(t *vm.Thread, list *object.Array, indexed bool) (members, error) {
	if !indexed {
		return members{list: list}, nil
	}
	index := object.NewHash(list.Len())
	for i := 0; i < list.Len(); i++ {
		if _, _, err := index.Place(t, list.At(i)); err != nil {
			return members{}, err
		}
	}
	return members{list, index}, nil
}

func (m members) has(t *vm.Thread, v Value) (bool, error) {
	if m.index != nil {
		_, found, err := m.index.Get(t, v)
		return found, err
	}
	for i := 0; i < m.list.Len(); i++ {
		if same, err := eql(t, v, m.list.At(i)); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// add appends v, unless it is there already.
func (m members) add(t *vm.Thread, v Value) (err error) {
	var added, present bool
	if m.index != nil {
		_, added, err = m.index.Place(t, v)
	} else {
		present, err = m.has(t, v)
		added = !present
	}
	if added {
		m.list.Push(v)
	}
	return err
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
	common := members{list: object.NewArray()}
	wanted, err := membersOf(t, b, max(a.Len(), b.Len()) > shortArray)
	for i := 0; i < a.Len() && err == nil; i++ {
		v := a.At(i)
		var found bool
		if wanted.index != nil {
			if _, found, err = wanted.index.Delete(t, v); found {
				common.list.Push(v)
			}
		} else if found, err = wanted.has(t, v); found && err == nil {
			err = common.add(t, v)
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
	union := members{list: object.NewArray()}
	if total > shortArray {
		union.index = object.NewHash(0)
	}
	for _, a := range append([]*object.Array{self}, others...) {
		for i := 0; i < a.Len() && err == nil; i++ {
			err = union.add(t, a.At(i))
		}
	}
	return objectOr(union.list, err)
}

func arrayUniq(t *vm.Thread, self *object.Array) (Value, error) {
	if self.Len() <= 1 {
		return self.Dup().Value(), nil
	}
	seen, unique := object.NewHash(min(self.Len(), 8)), object.NewArrayBuffer(min(self.Len(), 8))
	for i := 0; i < self.Len(); i++ {
		v := self.At(i)
		key, err := yieldIfBlock(t, v)
		if err != nil {
			return object.Nil, err
		}
		if _, added, err := seen.Place(t, key); err != nil {
			return object.Nil, err
		} else if added {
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
