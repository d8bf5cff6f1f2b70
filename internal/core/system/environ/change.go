package environ

import (
	"os"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func envSet(t *vm.Thread, _, key, v Value) (Value, error) {
	name, err := toText(t, key, "name")
	if err != nil {
		return object.Nil, err
	}
	if v.IsNil() {
		return v, os.Unsetenv(name)
	}
	value, err := toText(t, v, "value")
	if err != nil {
		return object.Nil, err
	}
	return v, errno.Error(t, os.Setenv(name, value), "setenv("+name+")")
}

func envDelete(t *vm.Thread, _, key Value) (Value, error) {
	switch name, value, err := lookup(t, key); {
	case err != nil:
		return object.Nil, err
	case value.IsNil() && t.BlockGiven():
		return t.Yield(key)
	default:
		return value, os.Unsetenv(name)
	}
}

func envClear(t *vm.Thread, env Value) (Value, error) {
	err := host.Require(t, host.Environment)
	if err == nil {
		os.Clearenv()
	}
	return env, err
}

func envShift(t *vm.Thread, env Value) (Value, error) {
	all, err := snapshot(t)
	for name, value := range all.All() {
		_, err = envSet(t, env, name, object.Nil)
		return object.NewArray(name, value).Value(), err
	}
	return object.Nil, err
}

// sift deletes the variables for which the block's answer is doomed. If none is, and nilIfSame, it returns nil.
func sift(t *vm.Thread, env Value, doomed, nilIfSame bool) (Value, error) {
	same := t.BlockGiven()
	result, err := each(t, func(name, value Value) (Value, error) {
		answer, err := t.Yield(name, value)
		if err != nil || answer.Truthy() != doomed {
			return object.Nil, err
		}
		same = false
		return envSet(t, env, name, object.Nil)
	})
	if same && nilIfSame {
		return object.Nil, err
	}
	return result, err
}

func envDeleteIf(t *vm.Thread, env Value) (Value, error)   { return sift(t, env, true, false) }
func envRejectBang(t *vm.Thread, env Value) (Value, error) { return sift(t, env, true, true) }
func envKeepIf(t *vm.Thread, env Value) (Value, error)     { return sift(t, env, false, false) }
func envSelectBang(t *vm.Thread, env Value) (Value, error) { return sift(t, env, false, true) }

func envMerge(t *vm.Thread, env Value, others []Value) (Value, error) {
	for _, other := range others {
		pairs, err := t.ToHash(other)
		if err != nil {
			return object.Nil, err
		}
		for key, value := range pairs.All() {
			if t.BlockGiven() {
				var old Value
				if _, old, err = lookup(t, key); !old.IsNil() {
					value, err = t.Yield(key, old, value)
				}
			}
			if err == nil {
				_, err = envSet(t, env, key, value)
			}
			if err != nil {
				return object.Nil, err
			}
		}
	}
	return env, nil
}

func envReplace(t *vm.Thread, env, other Value) (Value, error) {
	pairs, err := t.ToHash(other)
	if err != nil {
		return object.Nil, err
	}
	kept := map[string]bool{}
	for key, value := range pairs.All() {
		name, err := toText(t, key, "name")
		if err == nil {
			_, err = envSet(t, env, object.Str(name), value)
		}
		if err != nil {
			return object.Nil, err
		}
		kept[name] = true
	}
	if err := host.Require(t, host.Environment); err != nil {
		return object.Nil, err
	}
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); !kept[name] {
			_ = os.Unsetenv(name)
		}
	}
	return env, nil
}
