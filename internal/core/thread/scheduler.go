package thread

import (
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineScheduler adds fiber schedulers. A non-blocking fiber that would sleep,
// or wait for a Mutex, Queue, Thread, IO or child, calls its thread's scheduler instead.
func defineScheduler(c *vm.Methods) {
	s := c.Singleton()
	s.Define("blocking", vm.Fixed0(runBlocking))
	s.Define("blocking?", vm.Fixed0(currentBlocking))
	s.Define("current_scheduler", vm.Fixed0(currentScheduler))
	s.Define("schedule", vm.Ranged(0, vm.Unlimited, schedule))
	s.Define("scheduler", vm.Fixed0(threadScheduler))
	s.Define("set_scheduler", vm.Fixed1(setScheduler))
	c.Define("blocking?", vm.Fixed0(fiberBlocking))
}

var idKernelSleep = object.Intern("kernel_sleep")

// activeScheduler returns the scheduler that the running fiber waits through, or nil.
func activeScheduler(t *vm.Thread) Value {
	scheduler := of(t).scheduler
	if scheduler.IsNil() || current(t).blocking || current(t).foreign && !blocking.IsServant(t) {
		return object.Nil
	}
	return scheduler
}

// currentScheduler is nil in an Enumerator's fiber, which Ruby code must not hand to a scheduler.
func currentScheduler(t *vm.Thread, _ Value) (Value, error) {
	if current(t).foreign {
		return object.Nil, nil
	}
	return activeScheduler(t), nil
}

func threadScheduler(t *vm.Thread, _ Value) (Value, error) { return of(t).scheduler, nil }

func checkScheduler(t *vm.Thread, scheduler Value) error {
	if scheduler.IsNil() {
		return nil
	}
	for _, name := range []string{"block", "unblock", "io_wait", "kernel_sleep", "fiber_interrupt"} {
		responds, err := t.RespondTo(scheduler, object.Intern(name), false)
		switch {
		case err != nil:
			return err
		case responds:
		case name == "fiber_interrupt":
			return t.Warn("Scheduler should implement #%s", name)
		default:
			return t.ArgumentError("Scheduler must implement #%s", name)
		}
	}
	return nil
}

func setScheduler(t *vm.Thread, _, scheduler Value) (Value, error) {
	if err := checkScheduler(t, scheduler); err != nil {
		return object.Nil, err
	}
	err := of(t).closeScheduler(t)
	if err == nil {
		of(t).scheduler = scheduler
	}
	return scheduler, err
}

// closeScheduler lets the scheduler, if any, finish the fibers that it has.
func (th *thread) closeScheduler(t *vm.Thread) error {
	if th.scheduler.IsNil() {
		return nil
	}
	v, err := t.CheckCall(th.scheduler, object.Intern("scheduler_close"))
	if err == nil && v.IsUndef() {
		_, err = t.CheckCall(th.scheduler, object.Intern("close"))
	}
	th.scheduler = object.Nil
	return err
}

func schedule(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if of(t).scheduler.IsNil() {
		return object.Nil, t.RuntimeError("No scheduler is available!")
	}
	return t.CallWith(of(t).scheduler, object.Intern("fiber"), t.Forward(args))
}

func runBlocking(t *vm.Thread, _ Value) (Value, error) {
	f := current(t)
	before := f.blocking
	f.blocking = true
	v, err := t.Yield(f.object().Value())
	f.blocking = before
	return v, err
}

func currentBlocking(t *vm.Thread, _ Value) (Value, error) {
	if current(t).blocking {
		return object.Int(1), nil
	}
	return object.False, nil
}

func fiberBlocking(t *vm.Thread, self *fiber) (Value, error) {
	f, err := self.check(t)
	return object.Bool(err == nil && f.blocking), err
}
