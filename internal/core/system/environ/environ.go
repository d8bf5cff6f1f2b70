// Package environ is ENV.
package environ

import (
	"os"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines ENV.
func Install(m *vm.VM) {
	env := object.NewObject(m.Classes.Object)
	m.DefineConstant(m.Classes.Object, "ENV", env)
	singleton := m.SingletonClass(env)
	singleton.Include(m.Classes.Enumerable)
	m.Methods(singleton, func(c *vm.Methods) {
		c.Define("[]", vm.Fixed1(envGet))
		c.Define("[]=", vm.Fixed2(envSet), "store")
		c.Define("assoc", vm.Fixed1(envAssoc))
		c.Define("clear", vm.Fixed0(envClear))
		c.Define("clone", vm.WithKeywords(0, 0, envClone))
		c.Define("delete", vm.Fixed1(envDelete))
		c.Define("delete_if", vm.Fixed0(envDeleteIf))
		c.Define("dup", vm.Fixed0(envDup))
		c.Define("each_key", vm.Fixed0(envEachKey))
		c.Define("each_pair", vm.Fixed0(envEachPair), "each")
		c.Define("each_value", vm.Fixed0(envEachValue))
		c.Define("empty?", vm.Fixed0(envIsEmpty))
		c.Define("except", vm.Ranged(0, vm.Unlimited, envExcept))
		c.Define("fetch", vm.Ranged(1, 2, envFetch))
		c.Define("freeze", vm.Fixed0(envFreeze))
		c.Define("has_value?", vm.Fixed1(envHasValue), "value?")
		c.Define("include?", vm.Fixed1(envHasKey), "has_key?", "key?", "member?")
		c.Define("inspect", vm.Fixed0(envAsHash))
		c.Define("invert", vm.Fixed0(envAsHash))
		c.Define("keep_if", vm.Fixed0(envKeepIf))
		c.Define("key", vm.Fixed1(envKey))
		c.Define("keys", vm.Fixed0(envAsHash))
		c.Define("merge!", vm.Ranged(0, vm.Unlimited, envMerge), "update")
		c.Define("rassoc", vm.Fixed1(envRassoc))
		c.Define("rehash", vm.Fixed0(envRehash))
		c.Define("reject", vm.Fixed0(envFilter))
		c.Define("reject!", vm.Fixed0(envRejectBang))
		c.Define("replace", vm.Fixed1(envReplace))
		c.Define("select", vm.Fixed0(envFilter), "filter")
		c.Define("select!", vm.Fixed0(envSelectBang), "filter!")
		c.Define("shift", vm.Fixed0(envShift))
		c.Define("size", vm.Fixed0(envAsHash), "length")
		c.Define("slice", vm.Ranged(0, vm.Unlimited, envSlice))
		c.Define("to_a", vm.Fixed0(envAsHash))
		c.Define("to_h", vm.Fixed0(envAsHash))
		c.Define("to_hash", vm.Fixed0(envAsHash))
		c.Define("to_s", vm.Fixed0(envToS))
		c.Define("values", vm.Fixed0(envAsHash))
		c.Define("values_at", vm.Ranged(0, vm.Unlimited, envValuesAt))
	})
}

// Lookup returns a variable for the library's own use. A VM that may not see the environment finds none.
func Lookup(m *vm.VM, name string) (string, bool) {
	if !host.Of(m).Has(host.Environment) {
		return "", false
	}
	return os.LookupEnv(name)
}

func newText(t *vm.Thread, s string) Value {
	locale, _ := text.FindEncoding(t.VM, "locale")
	return disk.External(t.VM, s, locale).Value().Freeze()
}

// toText converts a name or a value. As every use of a name comes here, so does the gate.
func toText(t *vm.Thread, v Value, what string) (string, error) {
	s, err := t.ToStr(v)
	switch {
	case err != nil:
		return "", err
	case !s.Encoding().ASCIICompatible():
		return "", t.ArgumentError("bad environment variable %s: ASCII incompatible encoding: %s", what, s.Encoding().Name())
	case strings.Contains(s.View(), "\x00"):
		return "", t.ArgumentError("bad environment variable %s: contains null byte", what)
	}
	return s.String(), host.Require(t, host.Environment)
}

// lookup returns the name converted, and its value or nil.
func lookup(t *vm.Thread, key Value) (string, Value, error) {
	name, err := toText(t, key, "name")
	if err != nil {
		return "", object.Nil, err
	}
	if value, ok := os.LookupEnv(name); ok {
		return name, newText(t, value), nil
	}
	return name, object.Nil, nil
}

// snapshot returns the variables as they are now.
func snapshot(t *vm.Thread) (*object.Hash, error) {
	all := object.NewHash(0)
	if err := host.Require(t, host.Environment); err != nil {
		return all, err
	}
	for _, pair := range os.Environ() {
		if name, value, ok := strings.Cut(pair, "="); ok {
			_ = all.Set(t, newText(t, name), newText(t, value)) // Strings hash without fail
		}
	}
	return all, nil
}

// envAsHash has a snapshot answer for the method of the same name.
func envAsHash(t *vm.Thread, _ Value) (Value, error) {
	all, err := snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(all.Value(), t.Method().Def.OriginalName, t.Forward(nil))
}

func envFilter(t *vm.Thread, env Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(envSize)
	}
	return envAsHash(t, env)
}

func envSize(t *vm.Thread, _ Value, _ []Value) (Value, error) {
	all, err := snapshot(t)
	return object.Int(all.Len()), err
}

func envIsEmpty(t *vm.Thread, _ Value) (Value, error) {
	all, err := snapshot(t)
	return object.Bool(all.Len() == 0), err
}

func envToS(*vm.Thread, Value) (Value, error)    { return object.ASCIIStr("ENV"), nil }
func envRehash(*vm.Thread, Value) (Value, error) { return object.Nil, nil }

func envFreeze(t *vm.Thread, _ Value) (Value, error) {
	return object.Nil, t.TypeError("ENV cannot be frozen")
}

func envDup(t *vm.Thread, _ Value) (Value, error) {
	return object.Nil, t.TypeError("Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")
}

func envClone(t *vm.Thread, _ Value, _ []Value, keywords *object.Hash) (Value, error) {
	id := object.Intern("freeze")
	switch freeze, err := keywords.Keyword(id), t.CheckKeywords(keywords, id); {
	case err != nil:
		return object.Nil, err
	case freeze == object.True:
		return object.Nil, t.TypeError("Cannot clone ENV with freeze: true")
	case freeze.Truthy():
		return object.Nil, t.ArgumentError("unexpected value for freeze: %s", t.ClassName(freeze))
	}
	return object.Nil, t.TypeError("Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash")
}

func envGet(t *vm.Thread, _, key Value) (Value, error) {
	_, value, err := lookup(t, key)
	return value, err
}

func envHasKey(t *vm.Thread, _, key Value) (Value, error) {
	_, value, err := lookup(t, key)
	return object.Bool(!value.IsNil()), err
}

func envAssoc(t *vm.Thread, _, key Value) (Value, error) {
	name, value, err := lookup(t, key)
	if value.IsNil() {
		return object.Nil, err
	}
	return object.NewArray(object.Str(name), value).Value(), nil
}

func envFetch(t *vm.Thread, env Value, args []Value) (Value, error) {
	if len(args) == 2 && t.BlockGiven() {
		if err := t.Warn("block supersedes default value argument"); err != nil {
			return object.Nil, err
		}
	}
	switch name, value, err := lookup(t, args[0]); {
	case err != nil || !value.IsNil():
		return value, err
	case t.BlockGiven():
		return t.Yield(args[0])
	case len(args) == 1:
		return object.Nil, t.KeyError(env, args[0], `key not found: "%s"`, name)
	}
	return args[1], nil
}

func envValuesAt(t *vm.Thread, _ Value, keys []Value) (Value, error) {
	values := object.NewArrayBuffer(len(keys))
	for _, key := range keys {
		_, value, err := lookup(t, key)
		if err != nil {
			return object.Nil, err
		}
		values.Push(value)
	}
	return values.Value(), nil
}

func envSlice(t *vm.Thread, _ Value, keys []Value) (Value, error) {
	found := object.NewHash(len(keys))
	for _, key := range keys {
		_, value, err := lookup(t, key)
		if !value.IsNil() {
			err = found.Set(t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return found.Value(), nil
}

func envExcept(t *vm.Thread, _ Value, keys []Value) (Value, error) {
	all, err := snapshot(t)
	for i := 0; i < len(keys) && err == nil; i++ {
		_, _, err = all.Delete(t, keys[i])
	}
	return all.Value(), err
}

// nameOf returns the first name that has the value s, or nil.
func nameOf(t *vm.Thread, s *object.String) (Value, error) {
	all, err := snapshot(t)
	for name, value := range all.All() {
		if value, _ := value.AsString(); value.View() == s.View() {
			return name, nil
		}
	}
	return object.Nil, err
}

func envKey(t *vm.Thread, _, v Value) (Value, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	return nameOf(t, s)
}

func envHasValue(t *vm.Thread, _, v Value) (Value, error) {
	s, err := t.CheckString(v)
	if s == nil {
		return object.Nil, err
	}
	name, err := nameOf(t, s)
	return object.Bool(!name.IsNil()), err
}

func envRassoc(t *vm.Thread, _, v Value) (Value, error) {
	s, err := t.CheckString(v)
	if s == nil {
		return object.Nil, err
	}
	name, err := nameOf(t, s)
	if name.IsNil() {
		return object.Nil, err
	}
	return object.NewArray(name, s.Value()).Value(), nil
}

// each calls visit for every variable, or returns an Enumerator if there is no block.
func each(t *vm.Thread, visit func(name, value Value) (Value, error)) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(envSize)
	}
	all, err := snapshot(t)
	for name, value := range all.All() {
		if _, err := visit(name, value); err != nil {
			return object.Nil, err
		}
	}
	return t.Self(), err
}

func envEachKey(t *vm.Thread, _ Value) (Value, error) {
	return each(t, func(name, _ Value) (Value, error) { return t.Yield(name) })
}

func envEachValue(t *vm.Thread, _ Value) (Value, error) {
	return each(t, func(_, value Value) (Value, error) { return t.Yield(value) })
}

func envEachPair(t *vm.Thread, _ Value) (Value, error) {
	return each(t, func(name, value Value) (Value, error) {
		if t.Block().Arity() > 1 {
			return t.Yield(name, value)
		}
		return t.Yield(object.NewArray(name, value).Value())
	})
}
