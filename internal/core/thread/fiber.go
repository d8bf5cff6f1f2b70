package thread

import (
	"runtime"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// fiber is an instance of Fiber: a handle on a fiberState. A coroutine keeps
// its state alive for ever, but while it is suspended the state lets go of the
// handle. So Go collects the handle once nothing can resume it, and that ends
// the coroutine.
type fiber struct {
	object.Header
	state   *fiberState // nil before initialize
	stowage vm.Stowage
}

type fiberState struct {
	coroutine *vm.Fiber
	handle    *fiber     // nil while suspended
	body      *vm.Proc   // until it starts, since its variables may lead to the handle
	code      *iseq.ISeq // of the body, if that is Ruby
	cleanup   runtime.Cleanup
	firstArgs vm.Args

	resumer  *fiberState // who gets control at the next yield
	resuming *fiberState // the other end of that link

	foreign                         bool // Fiber.new did not make it
	started, yielding, killed, dead bool
	blocking                        bool
	locals, storage                 *object.Hash
}

var (
	fiberType  = object.NewType[fiber]()
	idBlocking = object.Intern("blocking")
	idStorage  = object.Intern("storage")
)

func defineFiber(c *vm.Methods) {
	s := c.Singleton()
	s.Define("current", vm.Fixed0(fiberCurrent).Leaf())
	s.Define("yield", vm.Ranged(0, vm.Unlimited, fiberYield))

	c.Private("initialize", vm.WithKeywords(0, vm.Unlimited, fiberInitialize))
	c.Define("alive?", vm.Fixed0(fiberAlive))
	c.Define("backtrace", vm.Ranged(0, 2, fiberBacktrace))
	c.Define("backtrace_locations", vm.Ranged(0, 2, fiberBacktraceLocations))
	c.Define("kill", vm.Fixed0(fiberKill))
	c.Define("raise", vm.Ranged(0, vm.Unlimited, fiberRaise))
	c.Define("resume", vm.Ranged(0, vm.Unlimited, fiberResume))
	c.Define("to_s", vm.Fixed0(fiberToS), "inspect")
	c.Define("transfer", vm.Ranged(0, vm.Unlimited, fiberTransfer))
}

// stateOf gives a state to a fiber that Fiber.new did not make: a thread's root, or an Enumerator's.
func stateOf(coroutine *vm.Fiber) *fiberState {
	f, ok := coroutine.Data.(*fiberState)
	if !ok {
		f = &fiberState{coroutine: coroutine, foreign: true, started: true}
		coroutine.Data = f
		if root := coroutine.Thread().RootFiber(); coroutine != root {
			f.storage = stateOf(root).copyStorage()
		} else {
			f.blocking = true
		}
	}
	return f
}

func current(t *vm.Thread) *fiberState { return stateOf(t.Fiber()) }

// object returns the Fiber for a state that is not suspended.
func (f *fiberState) object() *fiber {
	if f.handle == nil {
		f.handle = fiberType.New(nil)
		f.handle.state = f
	}
	return f.handle
}

func (h *fiber) check(t *vm.Thread) (*fiberState, error) {
	if h.state == nil {
		return nil, fiberError(t, "uninitialized Fiber")
	}
	return h.state, nil
}

func fiberInitialize(t *vm.Thread, self *fiber, args []Value, keywords *object.Hash) (Value, error) {
	if keywords != nil && len(args) > 0 { // CRuby looks at its arguments only if there are keywords
		return object.Nil, t.CheckArity(len(args), 0, 0)
	}
	if err := t.CheckKeywords(keywords, idBlocking, idStorage, object.Intern("pool")); err != nil {
		return object.Nil, err
	}
	switch {
	case !t.BlockGiven():
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	case self.state != nil:
		return object.Nil, t.RuntimeError("cannot initialize twice")
	}
	f := &fiberState{body: t.BlockProc(), blocking: keyword(keywords, idBlocking).Truthy()}
	if keywords == nil || keywords.Keyword(idStorage).IsUndef() || keywords.Keyword(idStorage) == object.True {
		f.storage = current(t).copyStorage()
	} else if err := f.setStorage(t, keywords.Keyword(idStorage)); err != nil {
		return object.Nil, err
	}
	f.coroutine, f.code = t.NewFiber(f.body, f.run), f.body.Block().ISeq()
	f.coroutine.Data, self.state = f, f
	return self.Value(), nil
}

// run is the life of a fiber.
func (f *fiberState) run(t *vm.Thread, v Value, err error) (*vm.Fiber, Value, error) {
	if err == nil {
		body, args := f.body, f.firstArgs
		f.body, f.firstArgs = nil, vm.Args{}
		v, err = t.CallBlockWith(body.Block(), args)
	}
	return f.finish(t, v, err)
}

func (f *fiberState) finish(t *vm.Thread, v Value, err error) (*vm.Fiber, Value, error) {
	if subject, ok := vm.Killed(err); ok && subject.IsNil() {
		v, err = object.Nil, nil
	}
	f.dead, f.handle = true, nil
	f.cleanup.Stop()
	next := f.takeResumer()
	if next == nil { // it was transferred to
		for next = stateOf(t.RootFiber()); next.resuming != nil; {
			next = next.resuming
		}
	}
	return next.coroutine, v, err
}

func (f *fiberState) takeResumer() *fiberState {
	resumer := f.resumer
	if resumer != nil {
		f.resumer, resumer.resuming = nil, nil
	}
	return resumer
}

// switchTo suspends f, the running fiber, and returns what it is next given.
func (f *fiberState) switchTo(t *vm.Thread, next *fiberState, v Value, err error) (Value, error) {
	if !f.foreign && f.resuming == nil && f.resumer == nil && f != next {
		t.Release(&f.handle.stowage, f.coroutine)
		f.handle = nil
	}
	next.yielding = false
	return f.arrive(t.Switch(next.coroutine, v, err))
}

// arrive raises in f what another fiber has brought it, or carries out a kill.
// Its subject is nil, since a thread's own kill passes through its fibers too.
func (f *fiberState) arrive(v Value, err error) (Value, error) {
	if f.killed {
		f.killed = false
		return object.Nil, vm.Kill(object.Nil)
	}
	if e, ok := err.(*vm.Exception); ok {
		return object.Nil, f.coroutine.Thread().Raise(e)
	}
	return v, err
}

// enter passes control to the fiber of h, with args or else with an error to raise there.
func (h *fiber) enter(t *vm.Thread, resume bool, args []Value, raised error) (Value, error) {
	from, f := current(t), h.state
	switch {
	case f.coroutine.Thread() != t:
		return object.Nil, fiberError(t, "fiber called across threads")
	case f.dead:
		return object.Nil, fiberError(t, "dead fiber called")
	case f.foreign && f != from && f.coroutine != t.RootFiber(): // an Enumerator's
		return object.Nil, fiberError(t, "attempt to transfer to a yielding fiber")
	case !f.started:
		f.started, f.firstArgs = true, vm.Args{Values: slices.Clone(args), Keywords: t.KeywordsGiven()}
		f.cleanup = runtime.AddCleanup(h, (*vm.Fiber).Abandon, f.coroutine)
	}
	h.stowage.Claim()
	if f.handle = h; resume {
		f.resumer, from.resuming = from, f
	}
	return from.switchTo(t, f, pack(args), raised)
}

// pack makes one value of the arguments of a switch.
func pack(args []Value) Value {
	if len(args) > 1 {
		return object.NewArray(slices.Clone(args)...).Value()
	}
	return vm.Arg(args, 0)
}

func (h *fiber) resume(t *vm.Thread, args []Value, raised error) (Value, error) {
	f, err := h.check(t)
	switch {
	case err != nil:
	case f.dead:
		err = fiberError(t, "attempt to resume a terminated fiber")
	case f.coroutine == t.Fiber():
		err = fiberError(t, "attempt to resume the current fiber")
	case f.resumer != nil:
		err = fiberError(t, "attempt to resume a resumed fiber (double resume)")
	case f.resuming != nil:
		err = fiberError(t, "attempt to resume a resuming fiber")
	case f.started && !f.yielding && f.coroutine.Thread() == t:
		err = fiberError(t, "attempt to resume a transferring fiber")
	default:
		if err = t.Nest(f.coroutine); err == nil {
			return h.enter(t, true, args, raised)
		}
	}
	return object.Nil, err
}

func fiberResume(t *vm.Thread, self *fiber, args []Value) (Value, error) {
	return self.resume(t, args, nil)
}

func fiberTransfer(t *vm.Thread, self *fiber, args []Value) (Value, error) {
	f, err := self.check(t)
	switch {
	case err != nil:
	case f.resuming != nil:
		err = fiberError(t, "attempt to transfer to a resuming fiber")
	case f.yielding:
		err = fiberError(t, "attempt to transfer to a yielding fiber")
	default:
		return self.enter(t, false, args, nil)
	}
	return object.Nil, err
}

func fiberYield(t *vm.Thread, _ Value, args []Value) (Value, error) {
	f := current(t)
	resumer := f.takeResumer()
	if resumer == nil {
		return object.Nil, fiberError(t, "attempt to yield on a not resumed fiber")
	}
	f.yielding = true
	return f.switchTo(t, resumer, pack(args), nil)
}

// throw has err happen in the fiber of h, or in the last one that it is resuming.
func (h *fiber) throw(t *vm.Thread, err error) (Value, error) {
	f := h.state
	for f.resuming != nil {
		f = f.resuming
		h = f.object()
	}
	switch {
	case f.coroutine == t.Fiber():
		return f.arrive(object.Nil, err)
	case f.yielding || f.dead:
		return h.resume(t, nil, err)
	}
	return h.enter(t, false, nil, err)
}

func fiberRaise(t *vm.Thread, self *fiber, args []Value) (Value, error) {
	f, err := self.check(t)
	if err != nil {
		return object.Nil, err
	}
	e, err := exceptionFor(t, args)
	switch {
	case err != nil:
		return object.Nil, err
	case !f.started && !f.dead:
		return object.Nil, fiberError(t, "cannot raise exception on unborn fiber")
	}
	return self.throw(t, e)
}

func fiberKill(t *vm.Thread, self *fiber) (Value, error) {
	f, err := self.check(t)
	switch {
	case err != nil || f.dead:
	case !f.started:
		f.dead = true
	case f.coroutine.Thread() != t:
		err = fiberError(t, "fiber called across threads")
	case f.resuming != nil:
		f.killed = true
	default:
		_, err = self.throw(t, vm.Kill(object.Nil))
	}
	return self.Value(), err
}

func currentFiber(t *vm.Thread) Value { return current(t).object().Value() }

func fiberCurrent(t *vm.Thread, _ Value) (Value, error) { return currentFiber(t), nil }

func fiberAlive(t *vm.Thread, self *fiber) (Value, error) {
	f, err := self.check(t)
	return object.Bool(err == nil && !f.dead), err
}

func fiberToS(t *vm.Thread, self *fiber) (Value, error) {
	f, err := self.check(t)
	status := "suspended"
	switch {
	case err != nil:
		return object.Nil, err
	case f.dead:
		status = "terminated"
	case !f.started:
		status = "created"
	case f.coroutine.Thread() != nil && f.coroutine == f.coroutine.Thread().Fiber():
		status = "resumed"
	case f.resuming != nil:
		status = "suspended by resuming"
	}
	return object.Str(strings.TrimSuffix(t.AnyToS(self.Value()).View(), ">") + origin(f.code) + " (" + status + ")>"), nil
}

func (h *fiber) backtrace(t *vm.Thread, args []Value) ([]vm.Location, error) {
	f, err := h.check(t)
	if err != nil || f.dead {
		return nil, err
	}
	return kernel.SelectBacktrace(t, args, 0, f.coroutine.Backtrace)
}

func fiberBacktrace(t *vm.Thread, self *fiber, args []Value) (Value, error) {
	locations, err := self.backtrace(t, args)
	return kernel.BacktraceLines(locations), err
}

func fiberBacktraceLocations(t *vm.Thread, self *fiber, args []Value) (Value, error) {
	locations, err := self.backtrace(t, args)
	return kernel.BacktraceLocations(t, locations), err
}
