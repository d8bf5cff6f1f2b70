package thread

import (
	"cmp"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// monitor is an instance of Monitor: a Mutex that its holder may take again.
type monitor struct {
	object.Header
	lock  *mutex
	depth int
}

var monitorType = object.NewType[monitor]()

// InstallMonitor defines Monitor, for the library of that name.
func InstallMonitor(t *vm.Thread) error {
	class := t.DefineClass("Monitor", t.Classes.Object)
	vm.Represent(t.VM, monitorType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Define("enter", vm.Fixed0(monitorEnter), "mon_enter")
		c.Define("exit", vm.Fixed0(monitorExit), "mon_exit")
		c.Define("mon_check_owner", vm.Fixed0(monitorCheckOwner))
		c.Define("mon_locked?", vm.Fixed0(monitorLocked))
		c.Define("mon_owned?", vm.Fixed0(monitorOwned))
		c.Define("synchronize", vm.Fixed0(monitorSynchronize), "mon_synchronize")
		c.Define("try_enter", vm.Fixed0(monitorTryEnter), "try_mon_enter", "mon_try_enter")
		c.Define("wait_for_cond", vm.Fixed2(monitorWait))
	})
	return nil
}

func (m *monitor) mutex() *mutex {
	if m.lock == nil {
		m.lock = mutexType.New(nil)
	}
	return m.lock
}

func (m *monitor) owned(t *vm.Thread) bool { return m.mutex().owner == t.Fiber() }

func monitorEnter(t *vm.Thread, self *monitor) (Value, error) {
	if !self.owned(t) {
		if _, err := mutexLock(t, self.lock); err != nil {
			return object.Nil, err
		}
		self.depth = 0 // a thread may have died while it held the lock
	}
	self.depth++
	return object.Nil, nil
}

func monitorTryEnter(t *vm.Thread, self *monitor) (Value, error) {
	if self.mutex().tryLock(t) {
		self.depth = 0
	} else if !self.owned(t) {
		return object.False, nil
	}
	self.depth++
	return object.True, nil
}

func monitorExit(t *vm.Thread, self *monitor) (Value, error) {
	if _, err := monitorCheckOwner(t, self); err != nil {
		return object.Nil, err
	}
	if self.depth--; self.depth > 0 {
		return object.Nil, nil
	}
	return object.Nil, self.lock.release(t)
}

func monitorSynchronize(t *vm.Thread, self *monitor) (Value, error) {
	if _, err := monitorEnter(t, self); err != nil {
		return object.Nil, err
	}
	v, err := t.Yield()
	_, failure := monitorExit(t, self)
	return v, cmp.Or(failure, err)
}

func monitorCheckOwner(t *vm.Thread, self *monitor) (Value, error) {
	if !self.owned(t) {
		return object.Nil, threadError(t, "current fiber not owner")
	}
	return object.Nil, nil
}

func monitorLocked(_ *vm.Thread, self *monitor) (Value, error) {
	return object.Bool(self.mutex().owner != nil), nil
}

func monitorOwned(t *vm.Thread, self *monitor) (Value, error) { return object.Bool(self.owned(t)), nil }

// monitorWait releases every level of the lock while it waits on a ConditionVariable.
func monitorWait(t *vm.Thread, self *monitor, condition, timeout Value) (Value, error) {
	depth := self.depth
	woken, err := t.Call(condition, object.Intern("wait"), self.mutex().Value(), timeout)
	self.depth = depth
	return object.Bool(woken.Truthy()), err
}
