package collection

import (
	"cmp"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Combining, comparing and dividing Sets.

func setUnion(t *vm.Thread, self *Set, other Value) (Value, error) {
	union, err := self.dup(t)
	if err != nil {
		return object.Nil, err
	}
	return union.Value(), union.merge(t, other)
}

func setDifference(t *vm.Thread, self *Set, other Value) (Value, error) {
	rest, err := self.dup(t)
	if err != nil {
		return object.Nil, err
	}
	return setSubtract(t, rest, other)
}

func setIntersection(t *vm.Thread, self *Set, other Value) (Value, error) {
	common := self.sibling(t)
	if larger, ok := AsSet(other); ok && larger.table.Len() >= self.table.Len() {
		self, other = larger, self.Value()
	}
	return common.Value(), eachElement(t, other, func(v Value) error {
		if found, err := self.holds(t, v); !found {
			return err
		}
		return common.put(t, v)
	})
}

func setXor(t *vm.Thread, self *Set, other Value) (Value, error) {
	result, err := self.dup(t)
	toggled, ok := AsSet(other)
	if !ok && err == nil {
		toggled = setType.New(nil)
		err = toggled.merge(t, other)
	}
	if err != nil {
		return object.Nil, err
	}
	return result.Value(), eachElement(t, toggled.Value(), func(v Value) error {
		found, err := result.holds(t, v)
		if err != nil {
			return err
		}
		if found {
			return result.drop(t, v)
		}
		return result.put(t, v)
	})
}

// anyIn reports whether whole has, or lacks if present is false, some element of s.
func (s *Set) anyIn(t *vm.Thread, whole *Set, present bool) (bool, error) {
	err := s.walk(t, func(v Value) error {
		found, err := whole.holds(t, v)
		return enoughIf(found == present, err)
	})
	if err == errEnough {
		return true, nil
	}
	return err != nil, err
}

// setContainment reports whether outer has all the elements of inner, and at least extra more.
func setContainment(t *vm.Thread, outer, inner Value, extra int) (Value, error) {
	whole, err := expectSet(t, outer)
	if err != nil {
		return object.Nil, err
	}
	part, err := expectSet(t, inner)
	if err != nil || whole.table.Len() < part.table.Len()+extra {
		return object.False, err
	}
	missing, err := part.anyIn(t, whole, false)
	return object.Bool(!missing), err
}

func setSubset(t *vm.Thread, self, other Value) (Value, error) {
	return setContainment(t, other, self, 0)
}

func setProperSubset(t *vm.Thread, self, other Value) (Value, error) {
	return setContainment(t, other, self, 1)
}

func setSuperset(t *vm.Thread, self, other Value) (Value, error) {
	return setContainment(t, self, other, 0)
}

func setProperSuperset(t *vm.Thread, self, other Value) (Value, error) {
	return setContainment(t, self, other, 1)
}

func setCompare(t *vm.Thread, self *Set, arg Value) (Value, error) {
	other, ok := AsSet(arg)
	if !ok {
		return object.Nil, nil
	}
	sign := cmp.Compare(self.table.Len(), other.table.Len())
	if sign > 0 {
		self, other = other, self
	}
	if missing, err := self.anyIn(t, other, false); missing {
		return object.Nil, err
	}
	return object.Int(sign), nil
}

func setEqual(t *vm.Thread, self *Set, arg Value) (Value, error) {
	other, ok := AsSet(arg)
	if !ok || other == self || other.table.Len() != self.table.Len() || other.table.ByIdentity() != self.table.ByIdentity() {
		return object.Bool(other == self), nil
	}
	return t.Recursive(idEqual, self.Value(), arg, func(recursive bool) (Value, error) {
		if recursive {
			return object.True, nil
		}
		return setSubset(t, self.Value(), arg)
	})
}

func setIntersects(t *vm.Thread, self *Set, arg Value) (Value, error) {
	if other, ok := AsSet(arg); ok {
		if other.table.Len() < self.table.Len() {
			self, other = other, self
		}
		return boolOr(self.anyIn(t, other, true))
	}
	if !t.IsA(arg, t.Classes.Enumerable) {
		return object.Nil, t.ArgumentError("value must be enumerable")
	}
	return t.Call(arg, object.Intern("any?"), self.Value())
}

func setDisjoint(t *vm.Thread, self *Set, other Value) (Value, error) {
	meet, err := truth(setIntersects(t, self, other))
	return object.Bool(!meet), err
}

var idFlatten = object.Intern("flatten")

func setFlatten(t *vm.Thread, self *Set) (Value, error) {
	flat := self.sibling(t)
	return flat.Value(), flat.mergeFlattened(t, self.Value())
}

func (s *Set) mergeFlattened(t *vm.Thread, v Value) error {
	if _, ok := AsSet(v); !ok {
		return s.put(t, v)
	}
	_, err := t.Recursive(idFlatten, v, s.Value(), func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, t.ArgumentError("tried to flatten recursive Set")
		}
		return object.Nil, eachElement(t, v, func(inner Value) error { return s.mergeFlattened(t, inner) })
	})
	return err
}

func setFlattenBang(t *vm.Thread, self *Set) (Value, error) {
	for _, v := range keyList(&self.table).Elems() {
		if _, nested := AsSet(v); nested {
			flat, err := setFlatten(t, self)
			if err != nil {
				return object.Nil, err
			}
			return setInitializeCopy(t, self, flat)
		}
	}
	return object.Nil, nil
}

func setClassify(t *vm.Thread, self *Set) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	return objectOr(self.classify(t, func(v Value) (Value, error) { return t.Yield(v) }))
}

// classify returns a Hash from each key to the Set of the elements that have it.
func (s *Set) classify(t *vm.Thread, keyOf func(Value) (Value, error)) (*object.Hash, error) {
	groups := object.NewHash(0)
	return groups, eachElement(t, s.Value(), func(v Value) error {
		key, err := keyOf(v)
		if err != nil {
			return err
		}
		at, added, err := groups.Insert(t, key)
		if err != nil {
			return err
		}
		if added {
			groups.SetAt(at, s.sibling(t).Value())
		}
		_, found := groups.At(at)
		group, _ := AsSet(found)
		return group.put(t, v)
	})
}

func setDivide(t *vm.Thread, self *Set) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	keyOf := func(v Value) (Value, error) { return t.Yield(v) }
	if t.Block().Arity() == 2 {
		labels, err := components(t, keyList(&self.table).Elems())
		if err != nil {
			return object.Nil, err
		}
		keyOf = func(Value) (Value, error) {
			label := labels.At(0)
			labels.Drop(min(1, labels.Len()))
			return label, nil
		}
	}
	groups, err := self.classify(t, keyOf)
	if err != nil {
		return object.Nil, err
	}
	parts, _ := hashValues(t, groups)
	all := setType.New(nil)
	return all.Value(), all.merge(t, parts)
}

// components gives the same label to all items that are linked, where the block
// must relate two items in both directions to link them.
func components(t *vm.Thread, items []Value) (*object.Array, error) {
	parent := make([]int, len(items))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i := range parent {
		parent[i] = i
	}
	for i, a := range items {
		for j := i + 1; j < len(items); j++ {
			linked, err := truth(t.Yield(a, items[j]))
			if linked {
				linked, err = truth(t.Yield(items[j], a))
			}
			if err != nil {
				return nil, err
			}
			if linked {
				parent[root(j)] = root(i)
			}
		}
	}
	labels := object.NewArrayBuffer(len(items))
	for i := range items {
		labels.Push(object.Int(root(i)))
	}
	return labels, nil
}
