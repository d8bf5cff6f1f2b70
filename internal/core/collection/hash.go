package collection

import (
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineHash(c *vm.Methods) {
	const many = vm.Unlimited
	c.Singleton().Define("[]", vm.Ranged(0, many, hashLiteral))
	c.Singleton().Define("ruby2_keywords_hash", vm.Fixed1(hashRuby2Keywords))
	c.Singleton().Define("ruby2_keywords_hash?", vm.Fixed1(hashIsRuby2Keywords))
	c.Singleton().Define("try_convert", vm.Fixed1(hashTryConvert))
	c.Private("initialize", vm.WithKeywords(0, 1, hashInitialize))
	c.Private("initialize_copy", vm.Fixed1(hashReplace))

	c.Define("<", vm.Fixed1(hashProperSubset))
	c.Define("<=", vm.Fixed1(hashSubset))
	c.Define("==", vm.Fixed1(hashEqual).Leaf())
	c.Define(">", vm.Fixed1(hashProperSuperset))
	c.Define(">=", vm.Fixed1(hashSuperset))
	c.Define("[]", vm.Fixed1(hashAref).Leaf())
	c.Define("[]=", vm.Fixed2(hashAset).Leaf(), "store")
	c.Define("any?", vm.Ranged(0, 1, hashAny))
	c.Define("assoc", vm.Fixed1(hashAssoc))
	c.Define("clear", vm.Fixed0(hashClear).Leaf())
	c.Define("compact", vm.Fixed0(hashCompact).Leaf())
	c.Define("compact!", vm.Fixed0(hashCompactBang))
	c.Define("compare_by_identity", vm.Fixed0(hashCompareByIdentity))
	c.Define("compare_by_identity?", vm.Fixed0(hashIsByIdentity))
	c.Define("deconstruct_keys", vm.Fixed1(hashDeconstructKeys))
	c.Define("default", vm.Ranged(0, 1, hashDefault).Leaf())
	c.Define("default=", vm.Fixed1(hashSetDefault))
	c.Define("default_proc", vm.Fixed0(hashDefaultProc))
	c.Define("default_proc=", vm.Fixed1(hashSetDefaultProc))
	c.Define("delete", vm.Fixed1(hashDelete).Leaf())
	c.Define("delete_if", vm.Fixed0(hashDeleteIf))
	c.Define("dig", vm.Ranged(1, many, hashDig).Leaf())
	c.Define("each", vm.Fixed0(hashEach), "each_pair")
	c.Define("each_key", vm.Fixed0(hashEachKey))
	c.Define("each_value", vm.Fixed0(hashEachValue))
	c.Define("empty?", vm.Fixed0(hashEmpty).Leaf())
	c.Define("eql?", vm.Fixed1(hashEql))
	c.Define("except", vm.Ranged(0, many, hashExcept).Leaf())
	c.Define("fetch", vm.Ranged(1, 2, hashFetch).Leaf().Intrinsic(intrinsic.HashFetch).Twin(twin.WhenHot))
	c.Define("fetch_values", vm.Ranged(0, many, hashFetchValues))
	c.Define("flatten", vm.Ranged(0, 1, hashFlatten))
	c.Define("freeze", vm.Fixed0(freeze).Leaf())
	c.Define("hash", vm.Fixed0(hashHash).Leaf())
	c.Define("inspect", vm.Fixed0(hashInspect), "to_s")
	c.Define("invert", vm.Fixed0(hashInvert))
	c.Define("keep_if", vm.Fixed0(hashKeepIf))
	c.Define("key", vm.Fixed1(hashKey))
	c.Define("key?", vm.Fixed1(hashHasKey).Leaf().Intrinsic(intrinsic.HashHasKey), "has_key?", "include?", "member?")
	c.Define("keys", vm.Fixed0(hashKeys).Leaf())
	c.Define("length", vm.Fixed0(hashLength).Leaf(), "size")
	c.Define("merge", vm.Ranged(0, many, hashMerge).Leaf())
	c.Define("merge!", vm.Ranged(0, many, hashMergeBang), "update")
	c.Define("rassoc", vm.Fixed1(hashRassoc))
	c.Define("rehash", vm.Fixed0(hashRehash))
	c.Define("reject", vm.Fixed0(hashReject))
	c.Define("reject!", vm.Fixed0(hashRejectBang))
	c.Define("replace", vm.Fixed1(hashReplace))
	c.Define("select", vm.Fixed0(hashSelect), "filter")
	c.Define("select!", vm.Fixed0(hashSelectBang), "filter!")
	c.Define("shift", vm.Fixed0(hashShift))
	c.Define("slice", vm.Ranged(0, many, hashSlice).Leaf())
	c.Define("to_a", vm.Fixed0(hashToA).Leaf())
	c.Define("to_h", vm.Fixed0(hashToH))
	c.Define("to_hash", vm.Fixed0(returnSelf).Leaf())
	c.Define("to_proc", vm.Fixed0(hashToProc))
	c.Define("transform_keys", vm.Ranged(0, 1, hashTransformKeys))
	c.Define("transform_keys!", vm.Ranged(0, 1, hashTransformKeysBang))
	c.Define("transform_values", vm.Fixed0(hashTransformValues))
	c.Define("transform_values!", vm.Fixed0(hashTransformValuesBang))
	c.Define("value?", vm.Fixed1(hashHasValue), "has_value?")
	c.Define("values", vm.Fixed0(hashValues).Leaf())
	c.Define("values_at", vm.Ranged(0, many, hashValuesAt).Leaf())
}

func hashLiteral(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	h := object.NewHash(len(args) / 2)
	h.SetClass(class)
	if len(args) == 1 {
		if converted, err := fillFrom(t, h, args[0]); converted || err != nil {
			return h.Value(), err
		}
	}
	if len(args)%2 != 0 {
		return object.Nil, t.ArgumentError("odd number of arguments for Hash")
	}
	for i := 0; i < len(args); i += 2 {
		if err := h.Set(t, args[i], args[i+1]); err != nil {
			return object.Nil, err
		}
	}
	return h.Value(), nil
}

// fillFrom gives an empty Hash the entries of source, if that is a Hash or an Array of pairs.
func fillFrom(t *vm.Thread, h *object.Hash, source Value) (converted bool, err error) {
	other, err := t.CheckHash(source)
	switch {
	case err != nil:
		return false, err
	case other != nil && other.ByIdentity():
		return true, mergeInto(t, h, other, false)
	case other != nil:
		h.Replace(other)
		return true, nil
	}
	rows, err := t.CheckArray(source)
	for i := 0; err == nil && rows != nil && i < rows.Len(); i++ {
		var row *object.Array
		switch row, err = t.CheckArray(rows.At(i)); {
		case err != nil:
		case row == nil:
			err = t.ArgumentError("wrong element type %s at %d (expected array)", t.TypeName(rows.At(i)), i)
		case row.Len() < 1 || row.Len() > 2:
			err = t.ArgumentError("invalid number of elements (%d for 1..2)", row.Len())
		default:
			err = h.Set(t, row.At(0), row.At(1))
		}
	}
	return rows != nil, err
}

func expectHash(t *vm.Thread, v Value) (*object.Hash, error) {
	if h, ok := v.AsHash(); ok {
		return h, nil
	}
	return nil, t.TypeError("wrong argument type %s (expected Hash)", t.TypeName(v))
}

func hashRuby2Keywords(t *vm.Thread, _, v Value) (Value, error) {
	h, err := expectHash(t, v)
	if err != nil {
		return object.Nil, err
	}
	marked := cloneHash(t, h)
	t.CopyIvars(&marked.Header, v)
	marked.MarkRuby2Keywords()
	return marked.Value(), nil
}

func hashIsRuby2Keywords(t *vm.Thread, _, v Value) (Value, error) {
	h, err := expectHash(t, v)
	return object.Bool(err == nil && h.IsRuby2Keywords()), err
}

func hashTryConvert(t *vm.Thread, _, v Value) (Value, error) {
	h, err := t.CheckHash(v)
	if h == nil {
		return object.Nil, err
	}
	return h.Value(), nil
}

// cloneHash returns a Hash with the class, entries and default of h.
func cloneHash(t *vm.Thread, h *object.Hash) *object.Hash {
	dup := h.Dup()
	dup.SetClass(t.RealClassOf(h.Value()))
	dup.Default, dup.HasDefaultProc = h.Default, h.HasDefaultProc
	return dup
}

// emptyLike returns a plain Hash that compares keys as h does.
func emptyLike(h *object.Hash, capacity int) *object.Hash {
	fresh := object.NewHash(capacity)
	if h.ByIdentity() {
		fresh.CompareByIdentity()
	}
	return fresh
}

var idCapacity = object.Intern("capacity")

func hashInitialize(t *vm.Thread, self *object.Hash, args []Value, keywords *object.Hash) (Value, error) {
	err := t.CheckKeywords(keywords, idCapacity)
	if capacity := keywords.Keyword(idCapacity); err == nil && !capacity.IsUndef() {
		var n int
		n, err = t.ToInt(capacity)
		self.Grow(min(n, 1<<20))
	}
	switch block := t.BlockProc(); {
	case err != nil:
	case block == nil:
		_, err = hashSetDefault(t, self, vm.Arg(args, 0))
	case len(args) > 0:
		err = t.CheckArity(len(args), 0, 0)
	default:
		_, err = hashSetDefaultProc(t, self, block.Value())
	}
	return self.Value(), err
}

func hashReplace(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	source, err := t.ToHash(other)
	switch {
	case err != nil || source == self:
	case self.Iterating():
		err = t.RuntimeError("can't replace hash during iteration")
	default:
		self.Replace(source)
		self.Default, self.HasDefaultProc = source.Default, source.HasDefaultProc
	}
	return self.Value(), err
}

func hashDefault(t *vm.Thread, self *object.Hash, args []Value) (Value, error) {
	switch {
	case !self.HasDefaultProc:
		return self.Default, nil
	case len(args) == 0:
		return object.Nil, nil
	}
	block, _ := vm.AsProc(self.Default)
	return t.CallBlock(block.Block(), self.Value(), args[0])
}

func hashSetDefault(t *vm.Thread, self *object.Hash, v Value) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if err == nil {
		self.Default, self.HasDefaultProc = v, false
	}
	return v, err
}

func hashDefaultProc(_ *vm.Thread, self *object.Hash) (Value, error) {
	if self.HasDefaultProc {
		return self.Default, nil
	}
	return object.Nil, nil
}

var idToProc = object.Intern("to_proc")

func isProc(v Value) bool {
	_, ok := vm.AsProc(v)
	return ok
}

func hashSetDefaultProc(t *vm.Thread, self *object.Hash, v Value) (Value, error) {
	if v.IsNil() || self.Frozen() {
		return hashSetDefault(t, self, v)
	}
	converted, err := t.CheckConvert(v, "Proc", idToProc, isProc)
	if err != nil {
		return object.Nil, err
	}
	block, ok := vm.AsProc(converted)
	if !ok {
		return object.Nil, t.TypeError("wrong default_proc type %s (expected Proc)", t.ClassName(v))
	}
	if arity := block.Block().Arity(); block.Block().IsLambda() && arity != 2 && (arity >= 0 || arity < -3) {
		return object.Nil, t.TypeError("default_proc takes two arguments (2 for %d)", max(arity, -arity-1))
	}
	self.Default, self.HasDefaultProc = converted, true
	return converted, nil
}

func hashAref(t *vm.Thread, self *object.Hash, key Value) (Value, error) {
	if v, found, err := self.Get(t, key); found || err != nil {
		return v, err
	}
	if isBuiltin(t, self.Value(), idDefault) {
		return hashDefault(t, self, []Value{key})
	}
	return t.Call(self.Value(), idDefault, key)
}

func hashAset(t *vm.Thread, self *object.Hash, key, value Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return value, self.Set(t, key, value)
}

func hashDig(t *vm.Thread, self *object.Hash, keys []Value) (Value, error) {
	v, err := hashAref(t, self, keys[0])
	if err != nil {
		return object.Nil, err
	}
	return dig(t, v, keys[1:])
}

func hashFetch(t *vm.Thread, self *object.Hash, args []Value) (Value, error) {
	if err := warnSupersededDefault(t, args); err != nil {
		return object.Nil, err
	}
	switch v, found, err := self.Get(t, args[0]); {
	case found || err != nil:
		return v, err
	case t.BlockGiven():
		return t.Yield(args[0])
	case len(args) == 2:
		return args[1], nil
	}
	shown := []rune(t.Describe(args[0]))
	if len(shown) > 65 {
		shown = append(shown[:62], '.', '.', '.')
	}
	return object.Nil, t.KeyError(self.Value(), args[0], "key not found: %s", string(shown))
}

func hashFetchValues(t *vm.Thread, self *object.Hash, keys []Value) (Value, error) {
	values := object.NewArrayBuffer(len(keys))
	for i := range keys {
		v, err := hashFetch(t, self, keys[i:i+1])
		if err != nil {
			return object.Nil, err
		}
		values.Push(v)
	}
	return values.Value(), nil
}

func hashValuesAt(t *vm.Thread, self *object.Hash, keys []Value) (Value, error) {
	values := object.NewArrayBuffer(len(keys))
	for _, key := range keys {
		v, err := hashAref(t, self, key)
		if err != nil {
			return object.Nil, err
		}
		values.Push(v)
	}
	return values.Value(), nil
}

func hashToProc(_ *vm.Thread, self *object.Hash) (Value, error) {
	return vm.NewProc(true, 1, 1, func(t *vm.Thread, args []Value) (Value, error) {
		if err := t.CheckArity(len(args), 1, 1); err != nil {
			return object.Nil, err
		}
		return hashAref(t, self, args[0])
	}).Value(), nil
}

func hashDeconstructKeys(_ *vm.Thread, self, _ Value) (Value, error) { return self, nil }

func hashLength(_ *vm.Thread, self *object.Hash) (Value, error) { return object.Int(self.Len()), nil }

func hashEmpty(_ *vm.Thread, self *object.Hash) (Value, error) {
	return object.Bool(self.Len() == 0), nil
}

func hashHasKey(t *vm.Thread, self *object.Hash, key Value) (Value, error) {
	_, found, err := self.Get(t, key)
	return object.Bool(found), err
}

// entryWithValue returns the first entry whose value is == target; its key is Undef if there is none.
func entryWithValue(t *vm.Thread, h *object.Hash, target Value) (key, value Value, err error) {
	for key, value := range h.All() {
		if found, err := t.Equal(value, target); found || err != nil {
			return key, value, err
		}
	}
	return object.Undef, object.Nil, nil
}

func hashHasValue(t *vm.Thread, self *object.Hash, target Value) (Value, error) {
	key, _, err := entryWithValue(t, self, target)
	return object.Bool(!key.IsUndef()), err
}

func hashKey(t *vm.Thread, self *object.Hash, target Value) (Value, error) {
	key, _, err := entryWithValue(t, self, target)
	return orNil(key), err
}

func hashRassoc(t *vm.Thread, self *object.Hash, target Value) (Value, error) {
	key, value, err := entryWithValue(t, self, target)
	if key.IsUndef() {
		return object.Nil, err
	}
	return pair(key, value), err
}

func hashAssoc(t *vm.Thread, self *object.Hash, target Value) (Value, error) {
	switch value, found, err := self.Get(t, target); {
	case found:
		return pair(target, value), nil
	case err != nil:
		return object.Nil, err
	}
	for key, value := range self.All() {
		if found, err := t.Equal(target, key); found || err != nil {
			return pair(key, value), err
		}
	}
	return object.Nil, nil
}

func hashDelete(t *vm.Thread, self *object.Hash, key Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	v, found, err := self.Delete(t, key)
	if !found && err == nil && t.BlockGiven() {
		return t.Yield(key)
	}
	return v, err
}

func hashShift(t *vm.Thread, self *object.Hash) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil || self.Len() == 0 {
		return object.Nil, err
	}
	return pair(self.Shift()), nil
}

func hashClear(t *vm.Thread, self *object.Hash) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if err == nil {
		self.Clear()
	}
	return self.Value(), err
}

func hashRehash(t *vm.Thread, self *object.Hash) (Value, error) {
	if self.Iterating() {
		return object.Nil, t.RuntimeError("rehash during iteration")
	}
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return self.Value(), self.Rehash(t)
}

func hashCompareByIdentity(t *vm.Thread, self *object.Hash) (Value, error) {
	return self.Value(), compareByIdentity(t, self.Value(), self)
}

// compareByIdentity switches a table that belongs to owner.
func compareByIdentity(t *vm.Thread, owner Value, table *object.Hash) error {
	if table.ByIdentity() {
		return nil
	}
	if err := t.CheckFrozen(owner); err != nil {
		return err
	}
	if table.Iterating() {
		return t.RuntimeError("compare_by_identity during iteration")
	}
	table.CompareByIdentity()
	return nil
}

func hashIsByIdentity(_ *vm.Thread, self *object.Hash) (Value, error) {
	return object.Bool(self.ByIdentity()), nil
}

func hashSubset(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return containment(t, other, self.Value(), 0)
}

func hashProperSubset(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return containment(t, other, self.Value(), 1)
}

func hashSuperset(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return containment(t, self.Value(), other, 0)
}

func hashProperSuperset(t *vm.Thread, self *object.Hash, other Value) (Value, error) {
	return containment(t, self.Value(), other, 1)
}

// containment reports whether outer has all the entries of inner, and at least extra more.
func containment(t *vm.Thread, outer, inner Value, extra int) (Value, error) {
	whole, err := t.ToHash(outer)
	if err != nil {
		return object.Nil, err
	}
	part, err := t.ToHash(inner)
	if err != nil || whole.Len() < part.Len()+extra {
		return object.False, err
	}
	return boolOr(hasEntries(t, byEqual, whole, part))
}
