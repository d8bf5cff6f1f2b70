package thread

import (
	"cmp"
	"slices"
	"time"

	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// mutex is an instance of Mutex. A fiber holds it, not a thread.
type mutex struct {
	object.Header
	owner   *vm.Fiber
	waiters blocking.List
}

// condition is an instance of ConditionVariable.
type condition struct {
	object.Header
	waiters blocking.List
}

var (
	mutexType     = object.NewType[mutex]()
	conditionType = object.NewType[condition]()
)

func defineMutex(c *vm.Methods) {
	c.Define("lock", vm.Fixed0(mutexLock))
	c.Define("locked?", vm.Fixed0(mutexLocked))
	c.Define("owned?", vm.Fixed0(mutexOwned))
	c.Define("sleep", vm.Ranged(0, 1, mutexSleep))
	c.Define("synchronize", vm.Fixed0(mutexSynchronize))
	c.Define("try_lock", vm.Fixed0(mutexTryLock))
	c.Define("unlock", vm.Fixed0(mutexUnlock))
}

func defineCondition(c *vm.Methods) {
	c.Undef("initialize_copy")
	c.Define("broadcast", vm.Fixed0(conditionBroadcast))
	c.Define("marshal_dump", vm.Fixed0(refuseDump))
	c.Define("signal", vm.Fixed0(conditionSignal))
	c.Define("wait", vm.Ranged(1, 2, conditionWait))
}

func (m *mutex) tryLock(t *vm.Thread) bool {
	if m.owner != nil {
		return false
	}
	th := of(t)
	m.owner, th.held = t.Fiber(), append(th.held, m)
	return true
}

func (m *mutex) lock(t *vm.Thread) error {
	for !m.tryLock(t) {
		switch {
		case m.owner == t.Fiber():
			return threadError(t, "deadlock; recursive locking")
		case m.owner.Thread() == t && activeScheduler(t).IsNil():
			return threadError(t, "deadlock; lock already owned by another fiber belonging to the same thread")
		}
		if err := m.waiters.Wait(t, m.Value(), vm.Forever); err != nil {
			return err
		}
	}
	return nil
}

// relock takes the lock after a sleep. Interrupts wait until it has, so that
// ensure clauses find it held.
func (m *mutex) relock(t *vm.Thread) error {
	filter := t.Filter
	t.Filter = func(interrupt vm.Interrupt, _ bool) bool { return interrupt.Subject.IsUndef() }
	err := m.lock(t)
	t.Filter = filter
	return cmp.Or(err, t.Recheck())
}

func (m *mutex) release(t *vm.Thread) error {
	th := of(t)
	i := len(th.held) - 1
	for th.held[i] != m {
		i--
	}
	m.owner, th.held = nil, slices.Delete(th.held, i, i+1)
	return m.waiters.WakeOne(t)
}

func mutexLock(t *vm.Thread, self *mutex) (Value, error) {
	if t.InPosted() {
		return object.Nil, threadError(t, "can't be called from trap context")
	}
	return self.Value(), self.lock(t)
}

func mutexUnlock(t *vm.Thread, self *mutex) (Value, error) {
	switch {
	case self.owner == nil:
		return object.Nil, threadError(t, "Attempt to unlock a mutex which is not locked")
	case self.owner != t.Fiber():
		return object.Nil, threadError(t, "Attempt to unlock a mutex which is locked by another thread/fiber")
	}
	return self.Value(), self.release(t)
}

func mutexSynchronize(t *vm.Thread, self *mutex) (Value, error) {
	if !t.BlockGiven() {
		return object.Nil, threadError(t, "must be called with a block")
	}
	if _, err := mutexLock(t, self); err != nil {
		return object.Nil, err
	}
	v, err := t.Yield()
	_, failure := mutexUnlock(t, self)
	return v, cmp.Or(failure, err)
}

func mutexSleep(t *vm.Thread, self *mutex, args []Value) (Value, error) {
	limit, err := intervalDeadline(t, vm.Arg(args, 0))
	if err == nil {
		_, err = mutexUnlock(t, self)
	}
	if err != nil {
		return object.Nil, err
	}
	start, woken := time.Now(), true
	if scheduler := activeScheduler(t); !scheduler.IsNil() {
		_, err = blocking.Call(t, scheduler, idKernelSleep, vm.Arg(args, 0))
	} else {
		// Any early return counts, as in CRuby: a signal may have come meanwhile.
		woken, err = t.Park(limit.remaining(), true)
		woken = woken || !limit.passed()
	}
	if err = cmp.Or(self.relock(t), err); err != nil || !woken {
		return object.Nil, err
	}
	return secondsSince(start), nil
}

func mutexTryLock(t *vm.Thread, self *mutex) (Value, error) { return object.Bool(self.tryLock(t)), nil }

func mutexLocked(_ *vm.Thread, self *mutex) (Value, error) {
	return object.Bool(self.owner != nil), nil
}

func mutexOwned(t *vm.Thread, self *mutex) (Value, error) {
	return object.Bool(self.owner == t.Fiber()), nil
}

func conditionWait(t *vm.Thread, self *condition, args []Value) (Value, error) {
	if err := t.PollBlocking(); err != nil {
		return object.Nil, err
	}
	w := self.waiters.Add(t, args[0])
	v, err := t.Call(args[0], object.Intern("sleep"), vm.Arg(args, 1))
	self.waiters.Remove(w)
	return v, err
}

func conditionSignal(t *vm.Thread, self *condition) (Value, error) {
	return self.Value(), self.waiters.WakeOne(t)
}

func conditionBroadcast(t *vm.Thread, self *condition) (Value, error) {
	return self.Value(), self.waiters.WakeAll(t)
}
