package thread

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineLocals adds two tables with Symbol keys: [] is that of the thread's
// running fiber, and thread variables are shared by all of its fibers.
func defineLocals(c *vm.Methods) {
	c.Define("[]", vm.Fixed1(localGet).Leaf())
	c.Define("[]=", vm.Fixed2(localSet))
	c.Define("fetch", vm.Ranged(1, 2, localFetch))
	c.Define("key?", vm.Fixed1(localExists))
	c.Define("keys", vm.Fixed0(localKeys))
	c.Define("thread_variable?", vm.Fixed1(variableExists))
	c.Define("thread_variable_get", vm.Fixed1(variableGet))
	c.Define("thread_variable_set", vm.Fixed2(variableSet))
	c.Define("thread_variables", vm.Fixed0(variableKeys))
}

// A table is made on its first store. Storing nil deletes a key.

func fetch(t *vm.Thread, table *object.Hash, key Value) (Value, error) {
	name, err := t.ToSymbol(key)
	if err != nil || table == nil {
		return object.Nil, err
	}
	v, _, err := table.Get(t, name.Value())
	return v, err
}

func store(t *vm.Thread, table **object.Hash, key, v Value) (Value, error) {
	name, err := t.ToSymbol(key)
	if err != nil {
		return object.Nil, err
	}
	if *table == nil {
		*table = object.NewHash(0)
	}
	if v.IsNil() {
		_, _, err = (*table).Delete(t, name.Value())
		return v, err
	}
	return v, (*table).Set(t, name.Value(), v)
}

func (th *thread) store(t *vm.Thread, table **object.Hash, key, v Value) (Value, error) {
	if th.Frozen() {
		return object.Nil, t.NewError(t.Classes.FrozenError, "can't modify frozen thread locals").With("receiver", th.Value())
	}
	return store(t, table, key, v)
}

func keysOf(table *object.Hash) Value {
	keys := object.NewArray()
	if table != nil {
		for key := range table.All() {
			keys.Push(key)
		}
	}
	return keys.Value()
}

func (th *thread) locals() **object.Hash {
	if th.runner == nil {
		return &th.earlyLocals
	}
	return &stateOf(th.runner.Fiber()).locals
}

func localGet(t *vm.Thread, self *thread, key Value) (Value, error) {
	return fetch(t, *self.locals(), key)
}

func localSet(t *vm.Thread, self *thread, key, v Value) (Value, error) {
	return self.store(t, self.locals(), key, v)
}

func localExists(t *vm.Thread, self *thread, key Value) (Value, error) {
	v, err := localGet(t, self, key)
	return object.Bool(!v.IsNil()), err
}

func localKeys(_ *vm.Thread, self *thread) (Value, error) { return keysOf(*self.locals()), nil }

func localFetch(t *vm.Thread, self *thread, args []Value) (Value, error) {
	if len(args) == 2 && t.BlockGiven() {
		if err := t.Warn("block supersedes default value argument"); err != nil {
			return object.Nil, err
		}
	}
	switch v, err := localGet(t, self, args[0]); {
	case err != nil || !v.IsNil():
		return v, err
	case t.BlockGiven():
		return t.Yield(args[0])
	case len(args) == 2:
		return args[1], nil
	}
	return object.Nil, t.KeyError(self.Value(), args[0], "key not found: %s", t.Describe(args[0]))
}

func variableGet(t *vm.Thread, self *thread, key Value) (Value, error) {
	return fetch(t, self.variables, key)
}

func variableSet(t *vm.Thread, self *thread, key, v Value) (Value, error) {
	return self.store(t, &self.variables, key, v)
}

func variableExists(t *vm.Thread, self *thread, key Value) (Value, error) {
	v, err := variableGet(t, self, key)
	return object.Bool(!v.IsNil()), err
}

func variableKeys(_ *vm.Thread, self *thread) (Value, error) { return keysOf(self.variables), nil }
