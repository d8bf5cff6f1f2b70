package collection

import (
	"cmp"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Comparing and hashing collections, which may contain themselves. The guard
// against that costs time, so it is set only at the first element that is not flat.

// isFlat reports whether v is of a core class that holds no other values.
func isFlat(v Value) bool { return v.IsImmediate() || v.Header().IsPlain(object.KindString) }

// sameness is the choice between == and eql?.
type sameness bool

const (
	byEqual sameness = false
	byEql   sameness = true
)

func (s sameness) name() *object.Symbol {
	if s == byEql {
		return idEql
	}
	return idEqual
}

func (s sameness) test(t *vm.Thread, a, b Value) (bool, error) {
	if s == byEql {
		return eql(t, a, b)
	}
	return t.Equal(a, b)
}

func eql(t *vm.Thread, a, b Value) (bool, error) {
	if x, ok := a.AsString(); ok && x.IsPlain(object.KindString) {
		y, ok := b.AsString()
		return ok && x.Equal(y), nil
	}
	return t.Eql(a, b)
}

// sameElements compares two lists, which belong to the objects x and y.
func sameElements(t *vm.Thread, s sameness, x, y Value, a, b *object.Array) (Value, error) {
	if a.Len() != b.Len() {
		return object.False, nil
	}
	i := 0
	for ; i < a.Len(); i++ {
		if v := *a.Slot(i); v == b.At(i) {
			continue
		} else if !isFlat(v) || !isFlat(b.At(i)) {
			break
		} else if same, err := s.test(t, v, b.At(i)); !same {
			return object.False, err
		}
	}
	if i >= a.Len() {
		return object.Bool(a.Len() == b.Len()), nil
	}
	return t.Recursive(s.name(), x, y, func(recursive bool) (Value, error) {
		for ; i < a.Len() && !recursive; i++ {
			if same, err := s.test(t, a.At(i), b.At(i)); !same || a.Len() != b.Len() {
				return object.False, err
			}
		}
		return object.True, nil
	})
}

func arrayEqual(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	if b, ok := other.AsArray(); ok {
		return sameElements(t, byEqual, self.Value(), other, self, b)
	}
	return askOther(t, byEqual, self.Value(), other, idToAry)
}

// askOther lets an object that has the method conversion decide whether it is the same as self.
func askOther(t *vm.Thread, s sameness, self, other Value, conversion *object.Symbol) (Value, error) {
	if converts, err := t.RespondTo(other, conversion, false); !converts {
		return object.False, err
	}
	return boolOr(s.test(t, other, self))
}

func arrayEql(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	if b, ok := other.AsArray(); ok {
		return sameElements(t, byEql, self.Value(), other, self, b)
	}
	return object.False, nil
}

func arrayCompare(t *vm.Thread, self *object.Array, arg Value) (Value, error) {
	other, err := t.CheckArray(arg)
	if other == nil {
		return object.Nil, err
	}
	if other == self {
		return object.Int(0), nil
	}
	i := 0
	for ; i < min(self.Len(), other.Len()) && isFlat(*self.Slot(i)) && isFlat(*other.Slot(i)); i++ {
		if order, err := spaceship(t, *self.Slot(i), *other.Slot(i)); err != nil || order != object.Int(0) {
			return order, err
		}
	}
	if i >= min(self.Len(), other.Len()) {
		return object.Int(cmp.Compare(self.Len(), other.Len())), nil
	}
	return t.Recursive(idCompare, self.Value(), other.Value(), func(recursive bool) (Value, error) {
		for ; i < min(self.Len(), other.Len()) && !recursive; i++ {
			if order, err := spaceship(t, self.At(i), other.At(i)); err != nil || order != object.Int(0) {
				return order, err
			}
		}
		return object.Int(cmp.Compare(self.Len(), other.Len())), nil
	})
}

// spaceship evaluates a <=> b.
func spaceship(t *vm.Thread, a, b Value) (Value, error) {
	if order, ok := t.QuickCompare(a, b); ok {
		return object.Int(order), nil
	}
	return t.Call(a, idCompare, b)
}

// The seeds keep apart the hashes of different kinds of collection.
const (
	seedArray = iota // as in [vm.Thread.HashOf]
	seedHash
	seedSet
	seedRange
	seedSequence
)

var idHashing = object.Intern("hash of a recursive structure")

// guardedHash runs compute for obj. Structures that contain themselves can be
// eql? though they unroll differently, so once one is met, the outermost call
// gives up and returns a constant.
func guardedHash(t *vm.Thread, obj Value, compute func() (uint64, error)) (Value, error) {
	run := func() (Value, error) {
		return t.Recursive(idHash, obj, object.Nil, func(recursive bool) (Value, error) {
			if recursive {
				return object.Nil, t.Throw(idHashing.Value(), object.Int(0))
			}
			hash, err := compute()
			return object.HashCode(hash), err
		})
	}
	return t.Recursive(idHashing, object.Nil, object.Nil, func(inner bool) (Value, error) {
		if inner {
			return run()
		}
		return t.Catch(idHashing.Value(), run)
	})
}

// hashElements hashes a list that belongs to obj.
func hashElements(t *vm.Thread, obj Value, seed uint64, a *object.Array) (Value, error) {
	hash, n := a.FlatHash(seed)
	if n < a.Len() {
		return hashRemainder(t, obj, hash, a, n)
	}
	return object.HashCode(hash), nil
}

func hashRemainder(t *vm.Thread, obj Value, hash uint64, a *object.Array, start int) (Value, error) {
	return guardedHash(t, obj, func() (uint64, error) {
		for i := start; i < a.Len(); i++ {
			own, err := t.HashOf(a.At(i))
			if err != nil {
				return 0, err
			}
			hash = object.MixHash(hash, own)
		}
		return hash, nil
	})
}

// hashEntries hashes a table that belongs to obj, whatever the order of its entries.
func hashEntries(t *vm.Thread, obj Value, seed uint64, h *object.Hash) (Value, error) {
	return guardedHash(t, obj, func() (uint64, error) {
		var sum uint64
		for key, value := range h.All() {
			keyHash, err := t.HashOf(key)
			if err != nil {
				return 0, err
			}
			valueHash, err := t.HashOf(value)
			if err != nil {
				return 0, err
			}
			sum += object.MixHash(keyHash, valueHash)
		}
		return object.MixHash(seed, sum), nil
	})
}

func arrayHash(t *vm.Thread, self *object.Array) (Value, error) {
	return hashElements(t, self.Value(), seedArray, self)
}

func hashHash(t *vm.Thread, self *object.Hash) (Value, error) {
	return hashEntries(t, self.Value(), seedHash, self)
}

func hashEqual(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return sameHashes(t, byEqual, self, other)
}

func hashEql(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return sameHashes(t, byEql, self, other)
}

var idToHash = object.Intern("to_hash")

func sameHashes(t *vm.Thread, s sameness, a *object.Hash, other Value) (Value, error) {
	b, ok := other.AsHash()
	switch {
	case !ok:
		return askOther(t, s, a.Value(), other, idToHash)
	case a == b:
		return object.True, nil
	case a.Len() != b.Len() || a.Len() > 0 && a.ByIdentity() != b.ByIdentity():
		return object.False, nil
	}
	return t.Recursive(s.name(), a.Value(), other, func(recursive bool) (Value, error) {
		if recursive {
			return object.True, nil
		}
		return boolOr(hasEntries(t, s, b, a))
	})
}

// hasEntries reports whether whole has every entry of part.
func hasEntries(t *vm.Thread, s sameness, whole, part *object.Hash) (bool, error) {
	for key, value := range part.All() {
		counterpart, same, err := whole.Get(t, key)
		if same {
			same, err = s.test(t, value, counterpart)
		}
		if !same || err != nil {
			return false, err
		}
	}
	return true, nil
}
