package thread

import (
	"cmp"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineStorage adds fiber storage, of which each new fiber and thread gets a copy.
func defineStorage(c *vm.Methods) {
	c.Singleton().Define("[]", vm.Fixed1(storageGet))
	c.Singleton().Define("[]=", vm.Fixed2(storageSet))
	c.Define("storage", vm.Fixed0(fiberStorage))
	c.Define("storage=", vm.Fixed1(fiberSetStorage))
}

func (f *fiberState) copyStorage() *object.Hash {
	if f.storage == nil {
		return nil
	}
	return f.storage.Dup()
}

func (f *fiberState) setStorage(t *vm.Thread, v Value) error {
	storage, ok := v.AsHash()
	switch {
	case v.IsNil():
		f.storage = nil
		return nil
	case !ok:
		return t.TypeError("storage must be a hash")
	case storage.Frozen():
		return t.NewError(t.Classes.FrozenError, "storage must not be frozen")
	}
	for key := range storage.All() {
		if !key.Is(object.KindSymbol) {
			return t.TypeError("wrong argument type %s (expected Symbol)", t.TypeName(key))
		}
	}
	f.storage = storage.Dup()
	return nil
}

func (h *fiber) checkOwnStorage(t *vm.Thread) error {
	if h.state != current(t) {
		return t.ArgumentError("Fiber storage can only be accessed from the Fiber it belongs to")
	}
	return nil
}

func fiberStorage(t *vm.Thread, self *fiber) (Value, error) {
	if err := self.checkOwnStorage(t); err != nil {
		return object.Nil, err
	}
	return cmp.Or(self.state.copyStorage(), object.NewHash(0)).Value(), nil
}

func fiberSetStorage(t *vm.Thread, self *fiber, v Value) (Value, error) {
	err := t.WarnIn(vm.WarnExperimental, "Fiber#storage= is experimental and may be removed in the future!")
	if err = cmp.Or(err, self.checkOwnStorage(t)); err != nil {
		return object.Nil, err
	}
	return v, self.state.setStorage(t, v)
}

func storageGet(t *vm.Thread, _, key Value) (Value, error) { return fetch(t, current(t).storage, key) }

func storageSet(t *vm.Thread, _, key, v Value) (Value, error) {
	return store(t, &current(t).storage, key, v)
}
