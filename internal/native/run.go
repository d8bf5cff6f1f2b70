package native

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Go cannot be called from machine code that it does not know, nor preempt it.
// So native code returns to Go for every call of Go, and now and then for none,
// saying why through an exit. This file handles those, and sends it back in.

const (
	// fuel is how many loop turns and calls pass before native code goes back to
	// the interpreter, where interrupts and Go's scheduler get their turn.
	fuel = 1 << 17
	// exitFuel is what a trip to Go costs, so that fuel lasts about as long in any code.
	exitFuel = 16
	// tolerance is how often guards may fail before the code is compiled again,
	// knowing more. It doubles each time, up to maxRecompiles.
	tolerance, maxRecompiles = 16, 16
)

// A unit is the code compiled for one entry point, with all that is inlined in it.
type unit struct {
	tier     *tier
	entry    *vm.EntryPoint
	op       *vm.Op // of that entry point
	scope    *scope
	address  uintptr
	exits    []*exit
	pointers []unsafe.Pointer // what the machine code refers to
	relies   []any            // the method entries, constant guards and profiles that it assumes
	failures int
	invalid  bool
}

// An exit is a place where native code goes back to Go, with every variable in its slot.
type exit struct {
	scope *scope
	op    *vm.Op
	// refill gives a pool or a table what native code has missed in it. The frame is the root.
	refill func(t *vm.Thread, root *vm.Frame)
	known  uint32 // what the op's profile was when compiled
	taken  int32
	// These are offsets in the unit's code, or 0.
	address  int32  // for exitCall, where to go on with the result
	shortCut int32  // where to go on if Go has needed no frames
	spared   uint32 // how often that has been so
	kind     exitKind
}

type exitKind uint8

const (
	exitCall   exitKind = iota // run the op, and come back
	exitLeaf                   // the same with no frames; if the op needs them, a guard has failed
	exitRefill                 // refill a pool or a cache, and come back
	exitGuard                  // an assumption has failed, or the op had never run
	exitPause                  // out of fuel, or a jump that needs more care
	exitLeave                  // a return to Go, or from a frame that must be cleaned
	// The rest belong to no unit.
	exitStaged   // make the call that native code has staged
	exitCalled   // the frame just pushed has no native code
	exitStarted  // the same, and it has no pc yet
	exitReturned // the frame just returned to has none
)

var stagedExit, calledExit, startedExit, returnedExit = &exit{kind: exitStaged}, &exit{kind: exitCalled}, &exit{kind: exitStarted}, &exit{kind: exitReturned}

// stay runs native code from address, bringing it v, until it exits for more than a leaf call.
func (n *tier) stay(t *vm.Thread, address uintptr, v Value) *exit {
	box := &t.Mailbox
	box.Target = address
	for {
		box.Value = v
		box.Fuel -= exitFuel
		if !backend.Enter(n.stubs.enter, unsafe.Pointer(t)) {
			n.enterWhileMarking(t)
		}
		leaf := box.Leaf
		if leaf == nil {
			return (*exit)(box.Exit)
		}
		box.Leaf = nil
		v = t.CallLeaf(leaf)
	}
}

// mayEnter reports whether native code can run now. It first has the frames that wait in discarded code wait no more.
func (n *tier) mayEnter(t *vm.Thread) bool {
	if t.Mailbox.Seen.Discards != n.epochs.Discards {
		n.release(t)
	}
	return !t.Interrupted()
}

// Start implements vm.Tier.
func (n *tier) Start(t *vm.Thread) (v Value, ended bool, err error) {
	f := t.Frame()
	if !n.mayEnter(t) {
		return object.Undef, false, nil
	}
	e := n.stay(t, f.Code().Entry.Address, object.Undef)
	if e.kind == exitLeave && t.Frame() == f {
		return t.Return(e.op), true, nil
	}
	return n.run(t, e, f)
}

// Resume implements vm.Tier.
func (n *tier) Resume(t *vm.Thread, v Value) (Value, error) {
	e := n.resume(t, v)
	if e == nil {
		return v, nil
	}
	v, _, err := n.run(t, e, nil)
	return v, err
}

// resume brings v to the native code that the current frame waits in. It returns nil if the interpreter is to have v instead.
func (n *tier) resume(t *vm.Thread, v Value) *exit {
	f := t.Frame()
	if !n.mayEnter(t) || f.Waiting() == 0 {
		f.ResumeAt(0)
		return nil
	}
	return n.stay(t, f.Waiting(), v)
}

// run deals with the exit e. Like Start, it ends the frame started, if it comes to that.
//
// Each turn of the loop is one stay in native code. It goes round for as long as
// what Go does for an exit leads straight back there: an op has its result, or
// a call has reached compiled code. Anything else is left to the interpreter.
func (n *tier) run(t *vm.Thread, e *exit, started *vm.Frame) (v Value, ended bool, err error) {
	for e != nil {
		if e.shortCut != 0 {
			v = n.withNoFrames(t, e)
			if !v.IsUndef() {
				e = n.stay(t, e.scope.unit.address+uintptr(e.shortCut), v)
				continue
			}
		}
		switch e.kind {
		case exitStaged:
			v, err = t.InvokeStaged()
		case exitCall:
			v, err = n.perform(t, e)
		case exitLeave:
			if t.Frame() == started {
				return t.Return(e.op), true, nil
			} else if t.Frame().Finishes() { // for an exec further out
				t.MoveTo(e.op)
				return object.Undef, false, nil
			}
			v = t.Return(e.op)
		case exitReturned:
			return t.Mailbox.Value, false, nil
		case exitCalled, exitStarted:
			t.BeginCalled(e.kind == exitStarted)
			return object.Undef, false, nil
		case exitPause:
			n.pause(t, e)
			return object.Undef, false, nil
		default:
			n.guardFailed(t, e)
			return object.Undef, false, nil
		}
		switch f := t.Frame(); {
		case err != nil:
			return v, false, err
		case !v.IsUndef() || f.Waiting() != 0:
			e = n.resume(t, v)
		case f.PC().Code == vm.OpEntry && n.mayEnter(t) && (*vm.EntryPoint)(f.PC().Data).Address != 0: // it has called compiled code
			e = n.stay(t, (*vm.EntryPoint)(f.PC().Data).Address, v)
		default:
			e = nil
		}
	}
	return v, false, nil
}

// withNoFrames does what e asks for, if that needs no frames, and otherwise returns Undef.
func (n *tier) withNoFrames(t *vm.Thread, e *exit) (v Value) {
	if e.refill != nil {
		e.refill(t, t.Frame())
	}
	if e.kind != exitRefill {
		v = t.PerformLeaf(e.scope.inlined, e.op)
	}
	if !v.IsUndef() {
		e.spared++
	} else if e.kind == exitCall && e.taken > 64+int32(e.spared) { // trying first is not worth it here
		e.shortCut = 0
	}
	return v
}

// perform runs the op of e. Its frame is left waiting, unless the op has jumped.
func (n *tier) perform(t *vm.Thread, e *exit) (Value, error) {
	if e.refill != nil {
		e.refill(t, t.Frame())
	}
	f := t.Materialize(e.scope.inlined, e.op)
	e.taken++
	f.ResumeAt(e.scope.unit.address + uintptr(e.address))
	v, err := t.Perform(e.op)
	if err == nil && v.IsUndef() && t.Frame() == f && f.PC() != e.op.Next() {
		f.ResumeAt(0)
	}
	return v, err
}

// pause renews what native code has run out of: fuel, or room for what it inlines.
func (n *tier) pause(t *vm.Thread, e *exit) {
	t.Materialize(e.scope.inlined, e.op)
	if t.Mailbox.Fuel < 0 {
		t.Mailbox.Fuel = fuel
		n.refuelled++
		t.Tidy() // or the last job's objects would live, and be marked, through the next
	}
	if e.scope.caller == nil && t.ReserveScratch(e.scope.room) {
		return
	}
	if e.op.Fast == vm.OpEntry { // or the interpreter would come straight back
		t.MoveTo(e.op.Next())
	}
}

// guardFailed teaches the profile what the guard has met. After enough failures,
// it discards the unit, which will be compiled again.
func (n *tier) guardFailed(t *vm.Thread, e *exit) {
	f := t.Materialize(e.scope.inlined, e.op)
	n.Profile(t, f, e.op)
	if n.Observer != nil {
		n.Observer.GuardFailed(Exit{e}, f)
	}
	u := e.scope.unit
	e.taken++
	u.failures++
	if u.failures < tolerance<<u.entry.Compiles || u.entry.Compiles == maxRecompiles {
		return
	}
	for _, e := range u.exits {
		if e.taken <= 1 || e.kind != exitGuard && e.kind != exitLeaf {
			continue
		}
		note := n.noteOf(e.scope.code, e.op)
		if int(e.taken) > u.failures/4 && e.known != 0 && note.met().names == nil {
			note.blamed++
		}
		// If the profile has learnt nothing from these exits, or never stops learning, no guard will do for this op.
		if e.known == n.knowledge(e.scope.code, e.op) || note.blamed > 2 {
			note.unpredictable = note.unpredictable || e.kind == exitGuard
			note.needsFrames = note.needsFrames || e.kind == exitLeaf
		}
	}
	u.discard(GuardsFail)
}
