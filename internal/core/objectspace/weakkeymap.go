package objectspace

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// weakKeyMap compares keys with eql?, and keeps a value for as long as its key lives.
type weakKeyMap struct {
	object.Header
	buckets map[uint64][]*weakKeyPair
	size    int
}

type weakKeyPair struct {
	key   reference
	value Value
}

var weakKeyMapType = object.NewType[weakKeyMap]()

func installWeakKeyMap(m *vm.VM) {
	class := m.DefineClass("ObjectSpace::WeakKeyMap", m.Classes.Object)
	vm.Represent(m, weakKeyMapType, class)
	m.Methods(class, func(c *vm.Methods) {
		c.Define("[]", vm.Fixed1(weakKeyMapGet))
		c.Define("[]=", vm.Fixed2(weakKeyMapSet))
		c.Define("key?", vm.Fixed1(weakKeyMapHas))
		c.Define("getkey", vm.Fixed1(weakKeyMapGetKey))
		c.Define("delete", vm.Fixed1(weakKeyMapDelete))
		c.Define("clear", vm.Fixed0(weakKeyMapClear))
		c.Define("inspect", vm.Fixed0(weakKeyMapInspect))
	})
}

// sweep drops the pairs whose keys have been collected, and returns how many they are.
func (w *weakKeyMap) sweep() int {
	size, buckets := w.size, len(w.buckets)
	for hash := range w.buckets {
		w.remove(hash, (*weakKeyPair).dead)
	}
	w.buckets = shrink(w.buckets, buckets)
	return size - w.size
}

func (p *weakKeyPair) dead() bool { return p.key.value().IsUndef() }

func (w *weakKeyMap) remove(hash uint64, unwanted func(*weakKeyPair) bool) {
	old := w.buckets[hash]
	if !slices.ContainsFunc(old, unwanted) {
		return
	}
	bucket := slices.DeleteFunc(slices.Clone(old), unwanted) // find may be reading the old one
	w.size -= len(old) - len(bucket)
	if len(bucket) == 0 {
		delete(w.buckets, hash)
	} else {
		w.buckets[hash] = bucket
	}
}

// find returns the pair for key and the key that it holds, or nil.
func (w *weakKeyMap) find(t *vm.Thread, key Value) (_ *weakKeyPair, stored Value, hash uint64, err error) {
	if hash, err = t.HashOf(key); err != nil {
		return nil, object.Nil, 0, err
	}
	for _, pair := range w.buckets[hash] {
		if stored = pair.key.value(); !stored.IsUndef() {
			if same, err := t.Eql(key, stored); err != nil {
				return nil, object.Nil, 0, err
			} else if same {
				return pair, stored, hash, nil
			}
		}
	}
	return nil, object.Nil, hash, nil
}

func weakKeyMapGet(t *vm.Thread, self *weakKeyMap, key Value) (Value, error) {
	pair, _, _, err := self.find(t, key)
	if pair == nil {
		return object.Nil, err
	}
	return pair.value, nil
}

func weakKeyMapHas(t *vm.Thread, self *weakKeyMap, key Value) (Value, error) {
	pair, _, _, err := self.find(t, key)
	return object.Bool(pair != nil), err
}

func weakKeyMapGetKey(t *vm.Thread, self *weakKeyMap, key Value) (Value, error) {
	_, stored, _, err := self.find(t, key)
	return stored, err
}

func weakKeyMapSet(t *vm.Thread, self *weakKeyMap, key, v Value) (Value, error) {
	if key.IsImmediate() {
		return object.Nil, t.ArgumentError("WeakKeyMap keys must be garbage collectable")
	}
	pair, _, hash, err := self.find(t, key)
	switch {
	case err != nil:
		return object.Nil, err
	case pair != nil:
		pair.value = v
		return v, nil
	case self.buckets == nil:
		self.buckets = map[uint64][]*weakKeyPair{}
		sweepers.Of(t.VM).keyMaps.Add(self)
	}
	noteAddition(t.VM)
	self.remove(hash, (*weakKeyPair).dead)
	self.size++
	self.buckets[hash] = append(self.buckets[hash], &weakKeyPair{refer(key), v})
	return v, nil
}

func weakKeyMapDelete(t *vm.Thread, self *weakKeyMap, key Value) (Value, error) {
	pair, _, hash, err := self.find(t, key)
	switch {
	case pair != nil:
		self.remove(hash, func(p *weakKeyPair) bool { return p == pair })
		return pair.value, nil
	case err == nil && t.BlockGiven():
		return t.Yield(key)
	}
	return object.Nil, err
}

func weakKeyMapClear(_ *vm.Thread, self *weakKeyMap) (Value, error) {
	if self.buckets != nil {
		self.buckets, self.size = map[uint64][]*weakKeyPair{}, 0
	}
	return self.Value(), nil
}

func weakKeyMapInspect(t *vm.Thread, self *weakKeyMap) (Value, error) {
	sweepWeakMaps(t.VM)
	return object.Str(fmt.Sprintf("#<%s:0x%016x size=%d>", t.ClassName(self.Value()), self.Value().Address(), self.size)), nil
}
