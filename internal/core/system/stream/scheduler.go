package stream

import (
	"slices"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The hooks of a fiber scheduler. Every one has io_wait; the others are optional.
var (
	idFiberInterrupt = object.Intern("fiber_interrupt")
	idIOClose        = object.Intern("io_close")
	idIOPread        = object.Intern("io_pread")
	idIOPwrite       = object.Intern("io_pwrite")
	idIORead         = object.Intern("io_read")
	idIOSelect       = object.Intern("io_select")
	idIOWait         = object.Intern("io_wait")
	idIOWrite        = object.Intern("io_write")
)

// BufferMaker wraps bytes in an IO::Buffer.
type BufferMaker func(t *vm.Thread, data []byte, readonly bool) Value

// SetBufferMaker gives IO the means to hand its data to a scheduler.
func SetBufferMaker(m *vm.VM, maker BufferMaker) { states.Of(m).makeBuffer = maker }

// callScheduler calls a hook about f, during which closing f interrupts the fiber.
func (f *IO) callScheduler(t *vm.Thread, hook *object.Symbol, args ...Value) (Value, error) {
	d, w := f.d, &waiter{scheduler: blocking.Scheduler(t), fiber: blocking.CurrentFiber(t)}
	leave := w.enlist(d)
	result, err := blocking.Call(t, w.scheduler, hook, append([]Value{f.Value()}, args...)...)
	leave()
	if err == nil && d.closed {
		err = closedMeanwhile(t)
	}
	return result, err
}

func (f *IO) awaitInScheduler(t *vm.Thread, events posix.Events, limit Value) (posix.Events, error) {
	result, err := f.callScheduler(t, idIOWait, object.Int(int(events)), limit)
	switch {
	case err != nil || !result.Truthy():
		return 0, err
	case result.IsInt():
		return posix.Events(result.Int()), nil
	}
	return events, nil
}

// delegates reports whether the running fiber's scheduler reads or writes for f through hook.
func (f *IO) delegates(t *vm.Thread, hook *object.Symbol) bool {
	return f.d.foreign == nil && blocking.SchedulerHas(t, hook)
}

// delegate has the scheduler make one read into p, or one write from it. Like
// a system call, the hook gives a count or a negated error number.
func (f *IO) delegate(t *vm.Thread, hook *object.Symbol, p []byte, position ...Value) (int, error) {
	own := slices.Clone(p) // other fibers may use p meanwhile
	reading := hook == idIORead || hook == idIOPread
	buffer := states.Of(t.VM).makeBuffer(t, own, !reading)
	result, err := f.callScheduler(t, hook, slices.Concat([]Value{buffer}, position, []Value{object.Int(0), object.Int(0)})...)
	if err != nil {
		return 0, err
	}
	n, err := t.ToInt(result)
	if n < 0 {
		return 0, syscall.Errno(-n)
	}
	if reading {
		return copy(p, own[:min(n, len(own))]), err
	}
	return min(n, len(p)), err
}

// receive is one read into p, which may fail with EAGAIN.
func (f *IO) receive(t *vm.Thread, p []byte) (int, error) {
	if f.delegates(t, idIORead) {
		return f.delegate(t, idIORead, p)
	}
	return f.d.read(p)
}

// receiveAhead is receive of up to size bytes into f.in.
func (f *IO) receiveAhead(t *vm.Thread, size int) (int, error) {
	if f.delegates(t, idIORead) {
		p := make([]byte, size)
		n, err := f.delegate(t, idIORead, p)
		f.in.extend(copy(f.in.spare(n), p))
		return n, err
	}
	n, err := f.d.read(f.in.spare(size))
	f.in.extend(n)
	return n, err
}

// send is one write from p, which may fail with EAGAIN.
func (f *IO) send(t *vm.Thread, p []byte) (int, error) {
	if f.delegates(t, idIOWrite) {
		return f.delegate(t, idIOWrite, p)
	}
	return f.d.write(t, p)
}
