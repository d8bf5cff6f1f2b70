package thread

import (
	"cmp"
	"slices"
	"time"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A deadline ends a wait. The zero one never passes.
type deadline struct{ at time.Time }

func deadlineIn(d time.Duration) deadline { return deadline{time.Now().Add(d)} }

func (d deadline) passed() bool { return d.remaining() == 0 }

func (d deadline) remaining() time.Duration {
	if d.at.IsZero() {
		return vm.Forever
	}
	return max(0, time.Until(d.at))
}

func deadlineInSeconds(seconds float64) deadline {
	const longest = 1 << 32 // over a century, and far from overflowing a Duration
	return deadlineIn(time.Duration(min(max(seconds, 0), longest) * float64(time.Second)))
}

// toDeadline reads a timeout in seconds, or nil for none.
func toDeadline(t *vm.Thread, timeout Value) (deadline, error) {
	if timeout.IsNil() {
		return deadline{}, nil
	}
	seconds, err := t.ToFloat(timeout)
	return deadlineInSeconds(seconds), err
}

// A waiter is a thread, or a fiber under a scheduler, that waits for blocker.
type waiter struct {
	thread                    *vm.Thread
	scheduler, fiber, blocker Value
	woken                     bool
}

// A waitList holds those who wait for one thing, the earliest first.
type waitList []*waiter

// wait returns when it is woken, and maybe sooner: call it in a loop.
func (l *waitList) wait(t *vm.Thread, blocker Value, limit deadline) (err error) {
	w := l.add(t, blocker)
	if w.scheduler.IsNil() {
		_, err = t.Park(limit.remaining(), true)
	} else {
		timeout := object.Nil
		if left := limit.remaining(); left != vm.Forever {
			timeout = object.Float(left.Seconds())
		}
		_, err = t.Call(w.scheduler, object.Intern("block"), blocker, timeout)
	}
	l.remove(w)
	if err != nil && w.woken { // it will not use what it was woken for
		return cmp.Or(err, l.wakeOne(t))
	}
	return err
}

func (l *waitList) add(t *vm.Thread, blocker Value) *waiter {
	w := &waiter{thread: t, blocker: blocker, scheduler: activeScheduler(t)}
	if !w.scheduler.IsNil() {
		w.fiber = current(t).object().Value()
	}
	*l = append(*l, w)
	return w
}

func (l *waitList) remove(w *waiter) {
	if !w.woken {
		i := slices.Index(*l, w)
		*l = slices.Delete(*l, i, i+1)
	}
}

func (l *waitList) wakeOne(t *vm.Thread) error {
	if len(*l) == 0 {
		return nil
	}
	w := (*l)[0]
	(*l)[0], *l = nil, (*l)[1:]
	if w.woken = true; w.scheduler.IsNil() {
		w.thread.Unpark()
		return nil
	}
	_, err := t.Call(w.scheduler, object.Intern("unblock"), w.blocker, w.fiber)
	return err
}

func (l *waitList) wakeAll(t *vm.Thread) (err error) {
	for range len(*l) {
		err = cmp.Or(err, l.wakeOne(t))
	}
	return err
}
