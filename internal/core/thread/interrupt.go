package thread

import (
	"cmp"
	"slices"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineInterrupts(c *vm.Methods) {
	s := c.Singleton()
	s.Define("exit", vm.Fixed0(exitCurrent))
	s.Define("handle_interrupt", vm.Fixed1(handleInterrupt))
	s.Define("kill", vm.Fixed1(killGiven))
	s.Define("pending_interrupt?", vm.Ranged(0, 1, currentPendingInterrupt))

	c.Define("kill", vm.Fixed0(threadKill), "exit", "terminate")
	c.Define("pending_interrupt?", vm.Ranged(0, 1, threadPendingInterrupt))
	c.Define("raise", vm.Ranged(0, vm.Unlimited, threadRaise))
}

// The timings that handle_interrupt can choose.
var (
	idImmediate  = object.Intern("immediate")
	idOnBlocking = object.Intern("on_blocking")
	idNever      = object.Intern("never")
)

// admits reports whether the masks let an interrupt through. The innermost mask
// that names an ancestor of its subject decides.
func (th *thread) admits(interrupt vm.Interrupt, blocking bool) bool {
	if interrupt.Subject.IsUndef() {
		return true
	}
	for _, mask := range slices.Backward(th.masks) {
		for ancestor := range th.runner.ClassOf(interrupt.Subject).Ancestors() {
			if timing, found, _ := mask.Get(th.runner, ancestor.Value()); found {
				return timing == idImmediate.Value() || blocking && timing == idOnBlocking.Value()
			}
		}
	}
	return true
}

func handleInterrupt(t *vm.Thread, _, v Value) (Value, error) {
	if !t.BlockGiven() {
		return object.Nil, t.ArgumentError("block is needed.")
	}
	given, err := t.ToHash(v)
	if err != nil {
		return object.Nil, err
	}
	for _, timing := range given.All() {
		if timing != idImmediate.Value() && timing != idOnBlocking.Value() && timing != idNever.Value() {
			return object.Nil, t.ArgumentError("unknown mask signature")
		}
	}
	mask, th := given.Dup(), of(t)
	mask.CompareByIdentity()
	outer := th.masks
	th.masks = append(slices.Clip(outer), mask)
	t.RecheckSoon() // as in CRuby, the block runs up to its first poll
	v, err = t.Yield(object.Nil)
	th.masks = outer
	return v, cmp.Or(t.Recheck(), err)
}

func threadPendingInterrupt(t *vm.Thread, self *thread, args []Value) (Value, error) {
	if self.runner == nil || self.dead || len(self.runner.Pending()) == 0 {
		return object.False, nil
	}
	if len(args) == 0 {
		return object.True, nil
	}
	class, ok := args[0].AsClass()
	if !ok {
		return object.Nil, t.TypeError("class or module required for rescue clause")
	}
	return object.Bool(slices.ContainsFunc(self.runner.Pending(), func(i vm.Interrupt) bool {
		return !i.Subject.IsUndef() && t.IsA(i.Subject, class)
	})), nil
}

func currentPendingInterrupt(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return threadPendingInterrupt(t, of(t), args)
}

// raise has th raise e as soon as its masks allow.
func (th *thread) raise(e *vm.Exception) {
	th.runner.Interrupt(vm.Interrupt{Subject: e.Value(), Run: func(t *vm.Thread) error {
		v, err := t.Call(e.Value(), object.Intern("exception"))
		if own, ok := vm.AsException(v); ok && err == nil {
			return t.Raise(own)
		}
		return cmp.Or(err, t.Raise(e))
	}})
}

// exceptionFor reads the arguments of a raise in another thread or fiber. The
// cause is the caller's, and the backtrace will be the target's.
func exceptionFor(t *vm.Thread, args []Value) (*vm.Exception, error) {
	if len(args) == 0 {
		args = []Value{object.Str("")}
	}
	e, err := kernel.MakeException(t, args)
	if err == nil && !e.HasCause && e.Cause.IsNil() && !e.Frozen() {
		if e.HasCause = true; t.ErrInfo() != e.Value() {
			e.Cause = t.ErrInfo()
		}
	}
	return e, err
}

func threadRaise(t *vm.Thread, self *thread, args []Value) (Value, error) {
	if self.dead || self.runner == nil {
		return object.Nil, nil
	}
	e, err := exceptionFor(t, args)
	if err != nil || self.dead {
		return object.Nil, err
	}
	self.raise(e)
	return object.Nil, t.Poll()
}

// kill has th end as soon as its masks allow. For them it is an Integer, as in
// CRuby, so that a mask for Object holds it back and one for Exception does not.
func (th *thread) kill() {
	th.runner.Interrupt(vm.Interrupt{Subject: object.Int(0), Run: th.die})
}

func (th *thread) die(t *vm.Thread) error {
	th.dying = true
	t.DropPending()
	return vm.Kill(th.Value())
}

func threadKill(t *vm.Thread, self *thread) (Value, error) {
	switch {
	case self.dead || self.dying || self.runner == nil:
	case self.runner == t.MainThread():
		return object.Nil, t.NewError(t.Classes.SystemExit, "exit").With("status", object.Int(0))
	case self.runner == t:
		return object.Nil, self.die(t)
	default:
		self.kill()
	}
	return self.Value(), nil
}

func exitCurrent(t *vm.Thread, _ Value) (Value, error) { return threadKill(t, of(t)) }

func killGiven(t *vm.Thread, _, v Value) (Value, error) {
	th, err := toThread(t, v)
	if err != nil {
		return object.Nil, err
	}
	return threadKill(t, th)
}

func toThread(t *vm.Thread, v Value) (*thread, error) {
	if th, ok := threadType.Of(v); ok {
		return th, nil
	}
	return nil, t.TypeError("wrong argument type %s (expected VM/thread)", t.TypeName(v))
}
