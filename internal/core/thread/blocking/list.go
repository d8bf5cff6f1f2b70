package blocking

import (
	"cmp"
	"slices"
	"time"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A Waiter is a thread, or a fiber under a scheduler, that waits for blocker.
type Waiter struct {
	thread                    *vm.Thread
	scheduler, fiber, blocker Value
	woken                     bool
}

// A List holds those who wait for one thing, the earliest first.
type List []*Waiter

// Wait returns when it is woken, and maybe sooner: call it in a loop.
func (l *List) Wait(t *vm.Thread, blocker Value, limit time.Duration) (err error) {
	w := l.Add(t, blocker)
	if w.scheduler.IsNil() {
		_, err = t.Park(limit, true)
	} else {
		timeout := object.Nil
		if limit != vm.Forever {
			timeout = object.Float(limit.Seconds())
		}
		_, err = Call(t, w.scheduler, object.Intern("block"), blocker, timeout)
	}
	l.Remove(w)
	if err != nil && w.woken { // it will not use what it was woken for
		return cmp.Or(err, l.WakeOne(t))
	}
	return err
}

// Add lists the running fiber, which is about to sleep by other means.
func (l *List) Add(t *vm.Thread, blocker Value) *Waiter {
	w := &Waiter{thread: t, blocker: blocker, scheduler: Scheduler(t)}
	if !w.scheduler.IsNil() {
		w.fiber = CurrentFiber(t)
	}
	*l = append(*l, w)
	return w
}

// Remove undoes Add, unless a wake-up has.
func (l *List) Remove(w *Waiter) {
	if !w.woken {
		i := slices.Index(*l, w)
		*l = slices.Delete(*l, i, i+1)
	}
}

// WakeOne wakes the earliest waiter, if there is one.
func (l *List) WakeOne(t *vm.Thread) error {
	if len(*l) == 0 {
		return nil
	}
	w := (*l)[0]
	(*l)[0], *l = nil, (*l)[1:]
	w.woken = true
	if w.scheduler.IsNil() {
		w.thread.Unpark()
		return nil
	}
	_, err := t.Call(w.scheduler, object.Intern("unblock"), w.blocker, w.fiber)
	return err
}

// WakeAll wakes every waiter.
func (l *List) WakeAll(t *vm.Thread) (err error) {
	for range len(*l) {
		err = cmp.Or(err, l.WakeOne(t))
	}
	return err
}
