package stream

import (
	"cmp"
	"slices"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A waiter is a thread, or a fiber under a scheduler, that waits for descriptors.
type waiter struct {
	wake             chan struct{}
	scheduler, fiber Value
}

// enlist has w woken if one of descriptors is closed, until the result is called.
func (w *waiter) enlist(descriptors ...*descriptor) (leave func()) {
	for _, d := range descriptors {
		d.waiters = append(d.waiters, w)
	}
	return func() {
		for _, d := range descriptors {
			d.waiters = slices.DeleteFunc(d.waiters, func(other *waiter) bool { return other == w })
		}
	}
}

func closedMeanwhile(t *vm.Thread) error { return ioError(t, "stream closed in another thread") }

// interruptWaiters ends every wait for d, which is being closed.
func (d *descriptor) interruptWaiters(t *vm.Thread) (err error) {
	for len(d.waiters) > 0 { // a scheduler may run the fiber at once, and so change the list
		w := d.waiters[0]
		d.waiters = d.waiters[1:]
		if w.scheduler.IsNil() {
			posix.Wake(w.wake)
			continue
		}
		e := t.NewError(t.Classes.IOError, "stream closed in another thread")
		_, failure := t.CheckCall(w.scheduler, idFiberInterrupt, w.fiber, e.Value())
		err = cmp.Or(err, failure)
	}
	return err
}

// poll waits until one of watches, which are for descriptors, is ready, or the timeout has passed.
func poll(t *vm.Thread, descriptors []*descriptor, watches []posix.Watch, timeout time.Duration) error {
	w := &waiter{wake: make(chan struct{}, 1)}
	defer w.enlist(descriptors...)()
	for start, left := time.Now(), timeout; ; {
		var failure error
		if err := t.Blocking(func() { failure = w.sleep(watches, left) }, func() { posix.Wake(w.wake) }); err != nil {
			return err
		}
		if err := t.PollBlocking(); err != nil {
			return err
		}
		if slices.ContainsFunc(descriptors, func(d *descriptor) bool { return d.closed }) {
			return closedMeanwhile(t)
		}
		if timeout >= 0 {
			left = max(timeout-time.Since(start), 0)
		}
		if failure != nil || left == 0 || anyReady(watches) {
			return failure
		}
	}
}

func anyReady(watches []posix.Watch) bool {
	return slices.ContainsFunc(watches, func(w posix.Watch) bool { return w.Ready != 0 })
}

// sleep is one turn of poll, outside the VM's lock. It may return with nothing ready.
func (w *waiter) sleep(watches []posix.Watch, timeout time.Duration) error {
	if err := posix.Poll(watches, 0); err != nil || timeout == 0 || anyReady(watches) {
		return err
	}
	defer posix.StopNotify(watches, w.wake)
	if err := posix.Notify(watches, w.wake); err != nil {
		return err
	}
	if timeout > 0 {
		defer time.AfterFunc(timeout, func() { posix.Wake(w.wake) }).Stop()
	}
	<-w.wake
	return posix.Poll(watches, 0)
}

// Await waits outside the lock until done is closed or sent to, or an interrupt raises.
func Await[T any](t *vm.Thread, done <-chan T) error {
	for {
		finished, cancelled := false, make(chan struct{})
		err := t.Blocking(func() {
			select {
			case <-done:
				finished = true
			case <-cancelled:
			}
		}, func() { close(cancelled) })
		if err != nil || finished {
			return err
		}
	}
}

// await waits for events on f, and returns those that came within limit, a number of seconds or nil.
func (f *IO) await(t *vm.Thread, events posix.Events, limit Value) (posix.Events, error) {
	if f.d.foreign != nil {
		if arrived := f.d.foreign.arrived; arrived != nil {
			if err := Await(t, arrived); err != nil {
				return 0, err
			}
		}
		return events, f.checkOpen(t)
	}
	if !blocking.Scheduler(t).IsNil() {
		return f.awaitInScheduler(t, events, limit)
	}
	timeout, err := toTimeout(t, cmp.Or(limit, f.timeout))
	if err = cmp.Or(err, f.checkOpen(t)); err != nil {
		return 0, err
	}
	watches := []posix.Watch{{FD: f.d.fd, Wanted: events}}
	err = poll(t, []*descriptor{f.d}, watches, timeout)
	return watches[0].Ready, err
}

// persist calls try until it no longer fails with EAGAIN, waiting for events in between.
func (f *IO) persist(t *vm.Thread, events posix.Events, try func() (int, error)) (int, error) {
	for {
		if err := f.checkOpen(t); err != nil {
			return 0, err
		}
		n, err := try()
		if err != syscall.EAGAIN {
			return n, err
		}
		if more, err := f.awaitOrGiveUp(t, events); !more {
			return 0, err
		}
	}
}

// awaitOrGiveUp is awaitInTime, but reports false if f is a terminal whose mode lets a read end with nothing.
func (f *IO) awaitOrGiveUp(t *vm.Thread, events posix.Events) (bool, error) {
	if f.mode&terminal != 0 && events == posix.Readable && f.d != nil {
		if limit, limited := posix.ReadTimeout(f.d.fd); limited {
			ready, err := f.await(t, events, object.Float(limit.Seconds()))
			return ready != 0, err
		}
	}
	err := f.awaitInTime(t, events)
	return err == nil, err
}

// awaitInTime waits for events, for no longer than IO#timeout.
func (f *IO) awaitInTime(t *vm.Thread, events posix.Events) error {
	if err := f.checkOpen(t); err != nil {
		return err
	}
	ready, err := f.await(t, events, f.timeout)
	if err == nil && ready == 0 && !f.timeout.IsNil() {
		return t.NewError(t.Builtin("IO::TimeoutError"), "Blocking operation timed out!")
	}
	return err
}
