package native

import (
	"time"
	"unsafe"

	"github.com/garv-vm/garv/insns"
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
	// tolerance is how often guards may fail before the code is compiled again,
	// knowing more. It doubles each time, up to maxRecompiles.
	tolerance, maxRecompiles = 16, 16
)

// A unit is the code compiled for one entry point, with all that is inlined in it.
type unit struct {
	tier     *tier
	entry    *vm.EntryPoint
	scope    *scope
	exits    []*exit
	pointers []unsafe.Pointer // what the machine code refers to
	relies   []any            // the method entries and constant guards that it assumes
	failures int
	invalid  bool
	used     bool // native code sets this on entry; see evictCold
}

// An exit is a place where native code goes back to Go, with every variable in its slot.
type exit struct {
	vm.Resume         // for exitCall, where to go on with the result; it comes first, for native code
	shortCut  uintptr // where to go on if Go has needed no frames
	kind      exitKind
	scope     *scope
	op        *vm.Op
	methods   *methodTable         // for exitCall, if it is to be filled
	refill    func(root *vm.Frame) // for exitRefill
	known     uint64               // what the op's profile was when compiled
	taken     int
	spared    int // how often it has been taken with no need of frames
}

func (e *exit) unit() *unit { return e.Unit.(*unit) }

type exitKind uint8

const (
	exitCall     exitKind = iota // run the op, and come back
	exitLeaf                     // the same with no frames; if the op needs them, a guard has failed
	exitRefill                   // refill a pool or a cache, and come back
	exitGuard                    // an assumption has failed, or the op had never run
	exitPause                    // out of fuel, or a jump that needs more care
	exitLeave                    // a return to Go, or from a frame that must be cleaned
	exitCalled                   // the frame just pushed has no native code
	exitReturned                 // nor has the one just returned to
)

var calledExit, returnedExit = &exit{kind: exitCalled}, &exit{kind: exitReturned}

func lastExit(t *vm.Thread) *exit { return (*exit)(t.Mailbox.Exit) }

// enter runs native code from the address in the mailbox until it exits. It
// reports false, having run none, while Go's collector is marking.
func (n *tier) enter(t *vm.Thread) bool { return backend.Enter(n.stubs.enter, unsafe.Pointer(t)) }

// await is enter for when that has been refused. Only a patient tier tries again.
func (n *tier) await(t *vm.Thread) bool {
	for n.Patient && !t.Interrupted() {
		time.Sleep(50 * time.Microsecond)
		if n.enter(t) {
			return true
		}
	}
	return false
}

// Start implements vm.Tier.
func (n *tier) Start(t *vm.Thread) (v Value, ended bool, err error) {
	f := t.Frame()
	t.Mailbox.Target = f.Code().Entry.Address
	if t.Interrupted() || !n.enter(t) {
		return object.Undef, false, nil
	}
	if e := lastExit(t); e.kind == exitLeave && t.Frame() == f {
		if v, left := t.LeaveForGo(e.op); left {
			return v, true, nil
		}
	}
	v, err = n.Run(t, 0, object.Undef)
	return v, false, err
}

// Run implements vm.Tier. With no address, native code has just exited.
//
// Each turn of the loop is one stay in native code. It goes round for as long as
// what Go does for an exit leads straight back there: an op has its result, or
// a call has reached compiled code. Anything else is left to the interpreter.
func (n *tier) Run(t *vm.Thread, address uintptr, v Value) (Value, error) {
	for {
		if address != 0 {
			t.Mailbox.Target, t.Mailbox.Value = address, v
			if t.Interrupted() || !n.enter(t) && !n.await(t) {
				t.ResumeAt(nil)
				if o := t.Frame().PC(); v.IsUndef() && o.Fast == vm.OpEntry { // or the interpreter would come straight back
					t.MoveTo(o.Next())
				}
				return v, nil
			}
		}

		// The commonest exits need no frames, and go back by a short cut.
		e := lastExit(t)
		for ; e.shortCut != 0; e = lastExit(t) {
			if e.kind == exitRefill {
				e.refill(t.Frame())
				v = object.Undef
			} else {
				v = t.PerformLeaf(e.scope.inlined, e.op)
				if v.IsUndef() {
					if e.kind == exitCall && e.taken > 64+e.spared { // trying first is not worth it here
						e.shortCut = 0
					}
					break
				}
			}
			e.spared++
			t.Mailbox.Target, t.Mailbox.Value = e.shortCut, v
			if !n.enter(t) && !n.await(t) {
				t.Materialize(e.scope.inlined, e.op)
				if e.op.Insn == insns.OptCaseDispatch {
					v = object.Undef // only native code can use its result
				}
				return v, nil
			}
		}

		switch e.kind {
		case exitReturned:
			t.ResumeAt(nil)
			return t.Mailbox.Value, nil
		case exitCalled:
			t.ClearLocals()
			return object.Undef, nil
		case exitLeave:
			t.MoveTo(e.op)
			return object.Undef, nil
		}
		f := t.Materialize(e.scope.inlined, e.op)
		e.taken++
		if e.kind == exitPause {
			pause(t, e)
			return object.Undef, nil
		} else if e.kind != exitCall {
			n.guardFailed(t, f, e)
			return object.Undef, nil
		}

		t.ResumeAt(&e.Resume)
		if e.methods != nil {
			e.methods.learn(t, e.op.Site(), f.At(e.op.A))
		}
		var err error
		v, err = t.Perform(e.op)
		if err != nil {
			return v, err
		}
		switch now := t.Frame(); {
		case now == f && f.Waiting() && (!v.IsUndef() || f.PC() == e.op.Next()): // the op is done
			address = e.Address
		case now == f: // it has jumped
			t.ResumeAt(nil)
			return v, nil
		case now.PC().Code == vm.OpEntry && (*vm.EntryPoint)(now.PC().Data).Address != 0: // it has called compiled code
			address = (*vm.EntryPoint)(now.PC().Data).Address
		default:
			return v, nil
		}
	}
}

// pause renews what native code has run out of: fuel, or room for what it inlines.
func pause(t *vm.Thread, e *exit) {
	if t.Mailbox.Fuel < 0 {
		t.Mailbox.Fuel = fuel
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
func (n *tier) guardFailed(t *vm.Thread, f *vm.Frame, e *exit) {
	n.Profile(t, f, e.op)
	u := e.unit()
	u.failures++
	if u.failures < tolerance<<u.entry.Compiles || u.entry.Compiles == maxRecompiles {
		return
	}
	for _, e := range u.exits {
		if e.taken <= 1 || e.kind != exitGuard && e.kind != exitLeaf {
			continue
		}
		note := noteOf(e.scope.code, e.op)
		if e.taken > u.failures/4 && e.known != 0 && note.names == nil {
			note.blamed++
		}
		// If the profile has learnt nothing from these exits, or never stops learning, no guard will do for this op.
		if e.known == knowledge(e.scope.code, e.op) || note.blamed > 2 || note.saturated(e.op) {
			note.unpredictable = note.unpredictable || e.kind == exitGuard
			note.needsFrames = note.needsFrames || e.kind == exitLeaf
		}
	}
	u.Discard()
}
