package thread

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The switches of Thread: for the whole VM, and for one thread.

func set(flag *bool, v Value) (Value, error) {
	*flag = v.Truthy()
	return v, nil
}

func ignoreDeadlock(t *vm.Thread, _ Value) (Value, error) { return object.Bool(t.IgnoreDeadlock), nil }

func setIgnoreDeadlock(t *vm.Thread, _, v Value) (Value, error) { return set(&t.IgnoreDeadlock, v) }

func defaultAbort(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(worlds.Of(t.VM).abortOnException), nil
}

func setDefaultAbort(t *vm.Thread, _, v Value) (Value, error) {
	return set(&worlds.Of(t.VM).abortOnException, v)
}

func defaultReport(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(worlds.Of(t.VM).reportOnException), nil
}

func setDefaultReport(t *vm.Thread, _, v Value) (Value, error) {
	return set(&worlds.Of(t.VM).reportOnException, v)
}

func threadAbort(_ *vm.Thread, self *thread) (Value, error) {
	return object.Bool(self.abortOnException), nil
}

func threadSetAbort(_ *vm.Thread, self *thread, v Value) (Value, error) {
	return set(&self.abortOnException, v)
}

func threadReport(_ *vm.Thread, self *thread) (Value, error) {
	return object.Bool(self.reportOnException), nil
}

func threadSetReport(_ *vm.Thread, self *thread, v Value) (Value, error) {
	return set(&self.reportOnException, v)
}
