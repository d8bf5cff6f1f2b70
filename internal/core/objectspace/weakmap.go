package objectspace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// weakMap compares keys by identity, and loses a pair when either half is collected.
type weakMap struct {
	object.Header
	pairs map[reference]weakValue
	added int
}

type weakValue struct {
	reference
	order int
}

var weakMapType = object.NewType[weakMap]()

func installWeakMap(m *vm.VM) {
	class := m.DefineClass("ObjectSpace::WeakMap", m.Classes.Object)
	class.Include(m.Classes.Enumerable)
	vm.Represent(m, weakMapType, class)
	m.Methods(class, func(c *vm.Methods) {
		c.Define("[]", vm.Fixed1(weakMapGet))
		c.Define("[]=", vm.Fixed2(weakMapSet))
		c.Define("key?", vm.Fixed1(weakMapHas), "include?", "member?")
		c.Define("delete", vm.Fixed1(weakMapDelete))
		c.Define("size", vm.Fixed0(weakMapSize), "length")
		c.Define("keys", vm.Fixed0(half{0, 1}.list))
		c.Define("values", vm.Fixed0(half{1, 2}.list))
		c.Define("each", vm.Fixed0(half{0, 2}.each), "each_pair")
		c.Define("each_key", vm.Fixed0(half{0, 1}.each))
		c.Define("each_value", vm.Fixed0(half{1, 2}.each))
		c.Define("inspect", vm.Fixed0(weakMapInspect))
	})
}

// sweep drops the pairs that have lost a half, and returns how many they are.
func (w *weakMap) sweep() int {
	before := len(w.pairs)
	maps.DeleteFunc(w.pairs, func(key reference, v weakValue) bool { return key.value().IsUndef() || v.value().IsUndef() })
	w.pairs = shrink(w.pairs, before)
	return before - len(w.pairs)
}

// shrink returns a copy of a map that has lost most of its entries, since Go's maps keep their room.
func shrink[K comparable, V any](table map[K]V, before int) map[K]V {
	if len(table) >= before/4 {
		return table
	}
	return maps.Collect(maps.All(table))
}

// living returns the pairs in the order in which they were added.
func (w *weakMap) living() (pairs [][2]Value) {
	byAge := func(a, b reference) int { return cmp.Compare(w.pairs[a].order, w.pairs[b].order) }
	for _, key := range slices.SortedFunc(maps.Keys(w.pairs), byAge) {
		if pair := [2]Value{key.value(), w.pairs[key].value()}; !pair[0].IsUndef() && !pair[1].IsUndef() {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (w *weakMap) get(key Value) (Value, bool) {
	if stored, ok := w.pairs[refer(key)]; ok {
		if v := stored.value(); !v.IsUndef() {
			return v, true
		}
	}
	return object.Nil, false
}

func weakMapGet(_ *vm.Thread, self *weakMap, key Value) (Value, error) {
	v, _ := self.get(key)
	return v, nil
}

func weakMapHas(_ *vm.Thread, self *weakMap, key Value) (Value, error) {
	_, found := self.get(key)
	return object.Bool(found), nil
}

func weakMapSet(t *vm.Thread, self *weakMap, key, v Value) (Value, error) {
	if self.pairs == nil {
		self.pairs = map[reference]weakValue{}
		sweepers.Of(t.VM).maps.Add(self)
	}
	noteAddition(t.VM)
	self.added++
	ref := refer(key)
	self.pairs[ref] = weakValue{refer(v), cmp.Or(self.pairs[ref].order, self.added)}
	return v, nil
}

func weakMapDelete(t *vm.Thread, self *weakMap, key Value) (Value, error) {
	v, found := self.get(key)
	if delete(self.pairs, refer(key)); !found && t.BlockGiven() {
		return t.Yield(key)
	}
	return v, nil
}

func weakMapSize(t *vm.Thread, self *weakMap) (Value, error) {
	sweepWeakMaps(t.VM)
	return object.Int(len(self.pairs)), nil
}

// A half selects the key, the value or both from each pair.
type half struct{ from, to int }

func (h half) list(_ *vm.Thread, self *weakMap) (Value, error) {
	list := object.NewArray()
	for _, pair := range self.living() {
		list.Push(pair[h.from])
	}
	return list.Value(), nil
}

func (h half) each(t *vm.Thread, self *weakMap) (Value, error) {
	for _, pair := range self.living() {
		if _, err := t.Yield(pair[h.from:h.to]...); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func weakMapInspect(t *vm.Thread, self *weakMap) (Value, error) {
	show := func(v Value) string {
		if v.IsImmediate() {
			return t.Describe(v)
		}
		return t.AnyToS(v).View()
	}
	text, separator := t.AnyToS(self.Value()), ": "
	text.Keep(0, text.Len()-1)
	for _, pair := range self.living() {
		text.AppendText(separator + show(pair[0]) + " => " + show(pair[1]))
		separator = ", "
	}
	text.AppendText(">")
	return text.Value(), nil
}
