package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Walking, filtering and transforming a Hash.

func hashSize(_ *vm.Thread, recv Value, _ []Value) (Value, error) {
	h, _ := recv.AsHash()
	return object.Int(h.Len()), nil
}

// yieldEntry yields [key, value], making no Array if the block would take it apart.
func yieldEntry(t *vm.Thread, spread bool, key, value Value) (Value, error) {
	if spread {
		return t.Yield(key, value)
	}
	return t.Yield(pair(key, value))
}

func hashEach(t *vm.Thread, self *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	spread := takesPair(t.Block())
	for key, value := range self.All() {
		if _, err := yieldEntry(t, spread, key, value); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func hashEachKey(t *vm.Thread, self *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	return self.Value(), yieldKeys(t, self)
}

func yieldKeys(t *vm.Thread, h *object.Hash) error {
	for key := range h.All() {
		if _, err := t.Yield(key); err != nil {
			return err
		}
	}
	return nil
}

func hashEachValue(t *vm.Thread, self *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	for _, value := range self.All() {
		if _, err := t.Yield(value); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func hashAny(t *vm.Thread, self *object.Hash, args []Value) (Value, error) {
	if self.Len() == 0 || len(args) == 0 && !t.BlockGiven() {
		return object.Bool(self.Len() > 0), nil
	}
	if len(args) > 0 {
		if err := warnUnusedBlock(t); err != nil {
			return object.Nil, err
		}
	}
	spread := takesPair(t.Block())
	for key, value := range self.All() {
		var found bool
		var err error
		if len(args) > 0 {
			found, err = t.CaseEqual(args[0], pair(key, value))
		} else {
			found, err = truth(yieldEntry(t, spread, key, value))
		}
		if found || err != nil {
			return object.True, err
		}
	}
	return object.False, nil
}

func keyList(h *object.Hash) *object.Array {
	keys := object.NewArrayBuffer(h.Len())
	for key := range h.All() {
		keys.Push(key)
	}
	return keys
}

func hashKeys(_ *vm.Thread, self *object.Hash) (Value, error) { return keyList(self).Value(), nil }

func hashValues(_ *vm.Thread, self *object.Hash) (Value, error) {
	values := object.NewArrayBuffer(self.Len())
	for _, value := range self.All() {
		values.Push(value)
	}
	return values.Value(), nil
}

func pairList(h *object.Hash) *object.Array {
	pairs := object.NewArrayBuffer(h.Len())
	for key, value := range h.All() {
		pairs.Push(pair(key, value))
	}
	return pairs
}

func hashToA(_ *vm.Thread, self *object.Hash) (Value, error) { return pairList(self).Value(), nil }

func hashFlatten(t *vm.Thread, self *object.Hash, args []Value) (_ Value, err error) {
	level := 1
	if len(args) > 0 {
		if level, err = t.ToInt32(args[0]); err != nil {
			return object.Nil, err
		}
	}
	flat, _, err := flatten(t, pairList(self), object.Int(level))
	return objectOr(flat, err)
}

func hashToH(t *vm.Thread, self *object.Hash) (Value, error) {
	if t.BlockGiven() {
		return mapEntries(t, self)
	}
	if t.RealClassOf(self.Value()) == t.Classes.Hash {
		return self.Value(), nil
	}
	plain := cloneHash(t, self)
	plain.SetClass(nil)
	return plain.Value(), nil
}

// mapEntries returns a Hash of the pairs that the block makes of each key and value.
func mapEntries(t *vm.Thread, h *object.Hash) (Value, error) {
	mapped := object.NewHash(h.Len())
	for key, value := range h.All() {
		entry, err := t.Yield(key, value)
		if err == nil {
			err = storePair(t, mapped, entry)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return mapped.Value(), nil
}

func hashInvert(t *vm.Thread, self *object.Hash) (Value, error) {
	inverse := object.NewHash(self.Len())
	for key, value := range self.All() {
		if err := inverse.Set(t, value, key); err != nil {
			return object.Nil, err
		}
	}
	return inverse.Value(), nil
}

func hashSlice(t *vm.Thread, self *object.Hash, keys []Value) (Value, error) {
	part := emptyLike(self, len(keys))
	for _, key := range keys {
		value, found, err := self.Get(t, key)
		if found {
			err = part.Set(t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return part.Value(), nil
}

func hashExcept(t *vm.Thread, self *object.Hash, keys []Value) (Value, error) {
	rest := self.Dup()
	for _, key := range keys {
		if _, _, err := rest.Delete(t, key); err != nil {
			return object.Nil, err
		}
	}
	return rest.Value(), nil
}

func hashSelect(t *vm.Thread, self *object.Hash) (Value, error) { return filterHash(t, self, true) }
func hashReject(t *vm.Thread, self *object.Hash) (Value, error) { return filterHash(t, self, false) }

func filterHash(t *vm.Thread, h *object.Hash, keep bool) (Value, error) {
	if t.BlockGiven() {
		h = h.Dup()
	}
	return filterHashInPlace(t, h, keep, h.Value())
}

func hashSelectBang(t *vm.Thread, self *object.Hash) (Value, error) {
	return filterHashInPlace(t, self, true, object.Nil)
}

func hashKeepIf(t *vm.Thread, self *object.Hash) (Value, error) {
	return filterHashInPlace(t, self, true, self.Value())
}

func hashRejectBang(t *vm.Thread, self *object.Hash) (Value, error) {
	return filterHashInPlace(t, self, false, object.Nil)
}

func hashDeleteIf(t *vm.Thread, self *object.Hash) (Value, error) {
	return filterHashInPlace(t, self, false, self.Value())
}

func filterHashInPlace(t *vm.Thread, h *object.Hash, keep bool, unchanged Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	return deleteEntries(t, h.Value(), h, unchanged, func(key, value Value) (bool, error) {
		verdict, err := t.Yield(key, value)
		return verdict.Truthy() != keep, err
	})
}

// deleteEntries thins a table that belongs to owner. It returns owner, or
// unchanged if the table is as large as before.
func deleteEntries(t *vm.Thread, owner Value, table *object.Hash, unchanged Value, doomed func(key, value Value) (bool, error)) (Value, error) {
	if err := t.CheckFrozen(owner); err != nil {
		return object.Nil, err
	}
	before := table.Len()
	for at := range table.Positions() {
		drop, err := doomed(table.At(at))
		if drop && err == nil {
			if err = t.CheckFrozen(owner); err == nil {
				table.DeleteAt(at)
			}
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if table.Len() == before {
		return unchanged, nil
	}
	table.Compact()
	return owner, nil
}

func hasNilValue(_, value Value) (bool, error) { return value.IsNil(), nil }

func hashCompact(t *vm.Thread, self *object.Hash) (Value, error) {
	dup := cloneHash(t, self)
	return deleteEntries(t, dup.Value(), dup, dup.Value(), hasNilValue)
}

func hashCompactBang(t *vm.Thread, self *object.Hash) (Value, error) {
	return deleteEntries(t, self.Value(), self, object.Nil, hasNilValue)
}

func hashTransformValues(t *vm.Thread, self *object.Hash) (Value, error) {
	if t.BlockGiven() {
		self = self.Dup()
	}
	return hashTransformValuesBang(t, self)
}

func hashTransformValuesBang(t *vm.Thread, self *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	for at := range self.Positions() {
		_, value := self.At(at)
		value, err := t.Yield(value)
		if err == nil {
			err = t.CheckFrozen(self.Value())
		}
		if err != nil {
			return object.Nil, err
		}
		self.SetAt(at, value)
	}
	return self.Value(), nil
}

// renaming converts the optional argument of transform_keys.
func renaming(t *vm.Thread, args []Value) (*object.Hash, error) {
	if len(args) == 0 {
		return object.NewHash(0), nil
	}
	return t.ToHash(args[0])
}

func renameKey(t *vm.Thread, names *object.Hash, key Value) (Value, error) {
	if renamed, found, err := names.Get(t, key); found || err != nil {
		return renamed, err
	}
	return yieldIfBlock(t, key)
}

func hashTransformKeys(t *vm.Thread, self *object.Hash, args []Value) (Value, error) {
	if len(args) == 0 && !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	names, err := renaming(t, args)
	if err != nil {
		return object.Nil, err
	}
	result := object.NewHash(self.Len())
	for key, value := range self.All() {
		if key, err = renameKey(t, names, key); err == nil {
			err = result.Set(t, key, value)
		}
		if err != nil {
			break
		}
	}
	return objectOr(result, err)
}

func hashTransformKeysBang(t *vm.Thread, self *object.Hash, args []Value) (Value, error) {
	if len(args) == 0 && !t.BlockGiven() {
		return t.Enumerator(hashSize)
	}
	names, err := renaming(t, args)
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	made := emptyLike(self, self.Len()) // an old key that is also a new one must stay
	for key, value := range self.Dup().All() {
		renamed, err := renameKey(t, names, key)
		if err != nil {
			return object.Nil, err
		}
		_, stays, err := made.Get(t, key)
		if !stays && err == nil && !self.Frozen() {
			_, _, err = self.Delete(t, key)
		}
		if err == nil {
			_, err = hashAset(t, self, renamed, value)
		}
		if err == nil {
			_, _, err = made.Place(t, renamed)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func hashMerge(t *vm.Thread, self *object.Hash, others []Value) (Value, error) {
	return hashMergeBang(t, cloneHash(t, self), others)
}

func hashMergeBang(t *vm.Thread, self *object.Hash, others []Value) (Value, error) {
	err := t.CheckFrozen(self.Value())
	for i := 0; i < len(others) && err == nil; i++ {
		var other *object.Hash
		if other, err = t.ToHash(others[i]); err == nil {
			err = mergeInto(t, self, other, t.BlockGiven())
		}
	}
	return self.Value(), err
}

// mergeInto gives h the entries of other. If byBlock, the block settles each conflict.
func mergeInto(t *vm.Thread, h, other *object.Hash, byBlock bool) error {
	for key, value := range other.All() {
		if byBlock {
			stored, old, err := h.Entry(t, key)
			if err == nil && !stored.IsUndef() {
				value, err = t.Yield(stored, old, value)
			}
			if err != nil {
				return err
			}
		}
		if _, err := hashAset(t, h, key, value); err != nil {
			return err
		}
	}
	return nil
}
