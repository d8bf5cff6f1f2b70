package vm

import (
	"math"
	"time"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// The native tier compiles hot code to machine code that works on the
// interpreter's own frames, and has no stack of its own. So the two can take
// turns at any op:
//
//	exec --opEntry is hot--> native code --a guard fails--> exec, at that op
//	                          |       ^
//	           an op needs Go v       | frame.resume
//	                        step, and whatever that calls
//
// This file is the run-time half. native_compile.go begins the compiler.

// defaultThreshold is how often code is entered, or a loop goes round, before it
// is compiled. Interpreting it that often costs about as much as compiling it.
const defaultThreshold = 2000

const (
	// fuel is how many loop turns and calls pass before native code goes back to
	// the interpreter, where interrupts and Go's scheduler get their turn.
	fuel = 1 << 17
	// tolerance is how often guards may fail before the code is compiled again,
	// knowing more. It doubles each time, up to maxRecompiles.
	tolerance, maxRecompiles = 16, 16
)

// native is one VM's native tier.
type native struct {
	threshold int32 // 0 while the tier is off
	patient   bool  // see WaitForCollector
	memory    *jit.Memory
	stubs     stubs
	registry
	pools    map[poolKey]*pool
	verdicts map[*object.Class]*verdicts
	buffers  buffers
	twins    map[twinKey]*code // those of prelude_hot.rb
	report   *NativeReport
}

// stubs are the addresses of code that all units share.
type stubs struct {
	enter, called, returned uintptr
	size                    int
}

// nativeContext is the part of a Thread through which Go and native code talk.
type nativeContext struct {
	target uintptr
	exit   *exit
	value  Value
	fuel   int
	sealed *frame // see performLeaf
}

// An entryPoint is where the interpreter may pass to native code: the start of
// a method or block, or the head of a loop.
type entryPoint struct {
	address    uintptr // 0 until it is compiled
	unit       *unit   // the one at address, which lives as long as the code does
	countdown  int32
	given      int32 // the first local that is sure to be nil, and need not be written by a native caller
	loop       bool
	recompiles uint8
}

// A unit is the code compiled for one entry point, with all that is inlined in it.
type unit struct {
	entry    *entryPoint
	scope    *scope
	exits    []*exit
	pointers []unsafe.Pointer // what the machine code refers to
	relies   []any            // the method entries and constant guards that it assumes
	failures int
	invalid  bool
}

// An exit is a place where native code goes back to Go, with every variable in its slot.
type exit struct {
	address  uintptr // for exitCall, where to go on with the result
	shortCut uintptr // where to go on if Go has needed no frames
	kind     exitKind
	unit     *unit
	scope    *scope
	op       *op
	methods  *methodTable      // for exitCall, if it is to be filled
	refill   func(root *frame) // for exitRefill
	known    uint64            // what the op's profile was when compiled
	taken    int
	spared   int // how often it has been taken with no need of frames
}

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

// CompileAfter sets how hot code must be for the native tier; 0 turns that off.
// Call it before any code runs. Where there is no such tier, it does nothing.
func (m *VM) CompileAfter(threshold int) {
	if jit.Supported {
		m.native.threshold = int32(min(max(threshold, 0), math.MaxInt32))
	}
}

// WaitForCollector has hot code wait while Go's collector is marking, instead of
// being interpreted meanwhile. That gives the collector every processor, and
// saves both time and memory, but pauses for as long as the whole process's
// heap takes to mark: it suits a command, not a host.
func (m *VM) WaitForCollector() { m.native.patient = true }

// enterNative handles an opEntry whose countdown has run out. Like step, it
// returns a value for the op that the current frame is then at, or Undef.
func (t *Thread) enterNative(f *frame, o *op) (Value, error) {
	entry := (*entryPoint)(o.data)
	if entry.countdown = 0; t.meter.on {
		return t.step(f, o)
	}
	switch {
	case entry.address != 0:
	case t.hastenAll(f.code):
		entry.countdown = min(t.native.threshold, 16) // the new twins need a profile first
	case !t.compile(f.code, o):
		entry.countdown = math.MaxInt32
	}
	if f.pc = o.next(); entry.address == 0 {
		return object.Undef, nil
	}
	return t.runNative(entry.address, object.Undef)
}

// execNative is exec for a frame that Go has just pushed, and whose code has been compiled.
func (t *Thread) execNative() (Value, error) {
	f := t.cf
	t.context.target = f.code.entry.address
	if t.interrupts.Load() != 0 || t.meter.on || !jit.Enter(t.native.stubs.enter, unsafe.Pointer(t)) {
		return t.exec()
	}
	if e := t.context.exit; e.kind == exitLeave && t.cf == f && f.flags&flagDirty == 0 {
		t.cf = f.caller
		return *slot(f.slots, e.op.a), nil
	}
	v, err := t.runNative(0, object.Undef)
	for err == nil && !v.IsUndef() && t.cf.resume != nil {
		v, err = t.runNative(t.cf.resume.address, v)
	}
	if err != nil {
		if v, err, done := t.unwind(err); done {
			return v, err
		}
	} else if !v.IsUndef() {
		t.cf.complete(v)
	}
	return t.exec()
}

// runNative goes on with the current frame at address, bringing it v. With no
// address, native code has just exited.
func (t *Thread) runNative(address uintptr, v Value) (Value, error) {
	for {
		if address != 0 {
			t.context.target, t.context.value = address, v
			if t.interrupts.Load() != 0 || !jit.Enter(t.native.stubs.enter, unsafe.Pointer(t)) && !t.tryNative() {
				t.cf.resume = nil
				if o := t.cf.pc; v.IsUndef() && o.fast == opEntry { // or the interpreter would come straight back
					t.cf.pc = o.next()
				}
				return v, nil
			}
		}
		e := t.context.exit
		for ; e.shortCut != 0; e = t.context.exit {
			if e.kind == exitRefill {
				e.refill(t.cf)
				v = object.Undef
			} else if v = t.performLeaf(e); v.IsUndef() {
				if e.kind == exitCall && e.taken > 64+e.spared {
					e.shortCut = 0
				}
				break
			}
			e.spared++
			t.context.target, t.context.value = e.shortCut, v
			if !jit.Enter(t.native.stubs.enter, unsafe.Pointer(t)) && !t.tryNative() {
				if t.cf = materialize(t.cf, e.scope, e.op); e.op.insn == insns.OptCaseDispatch {
					v = object.Undef // only native code can use its result
				}
				return v, nil
			}
		}
		f := t.cf
		switch e.kind {
		case exitReturned:
			f.resume = nil
			return t.context.value, nil
		case exitCalled:
			clear(f.values(valueSize, int32(f.code.locals))[(*entryPoint)(f.pc.data).given:])
			return object.Undef, nil
		case exitLeave:
			f.pc = e.op
			return object.Undef, nil
		}
		if f.pc = e.op; e.scope.caller != nil {
			f = materialize(f, e.scope, e.op)
			t.cf = f
		}
		if e.taken++; e.kind != exitCall {
			t.noteExit(f, e)
			return object.Undef, nil
		}
		if f.resume = e; e.methods != nil {
			e.methods.learn(t, e.op.site(), *slot(f.slots, e.op.a))
		}
		var err error
		if v, err = t.perform(f, e.op); err != nil {
			return v, err
		}
		switch o := t.cf.pc; {
		case t.cf == f && f.resume != nil && (!v.IsUndef() || o == e.op.next()):
			address = e.address
		case t.cf == f:
			f.resume = nil
			return v, nil
		case o.code == opEntry && (*entryPoint)(o.data).address != 0 && !t.meter.on:
			address = (*entryPoint)(o.data).address
		default:
			return v, nil
		}
	}
}

func (t *Thread) tryNative() bool {
	for !jit.Enter(t.native.stubs.enter, unsafe.Pointer(t)) {
		if !t.native.patient || t.interrupts.Load() != 0 {
			return false
		}
		time.Sleep(50 * time.Microsecond)
	}
	return true
}

// perform is step with the short cuts that exec would have taken.
func (t *Thread) perform(f *frame, o *op) (Value, error) {
	if o.code >= firstOperator {
		if v, err := t.quickOperator(f.slots, o); !v.IsUndef() {
			return v, err
		}
	} else if o.code != opSend && o.code != opToString {
		return t.step(f, o)
	}
	site, recv := (*callSite)(o.data), *slot(f.slots, o.a)
	if cache := site.find(t.ClassOf(recv)); cache != nil && cache.target == targetCFunc && (o.code != opToString || !isString(recv)) {
		if site.block == nil {
			return t.sendCFunc(f, cache, nil)
		}
		f.captured.code = site.block
		return t.sendCFunc(f, cache, &f.captured)
	}
	return t.step(f, o)
}

// materialize gives real frames to s, which is at o, and to the inlined scopes
// between it and root. Their slots stay where native code keeps them.
func materialize(root *frame, s *scope, o *op) *frame {
	if s.caller == nil {
		root.pc = o
		return root
	}
	caller := materialize(root, s.caller, s.call)
	if caller.callee == nil {
		caller.callee = newFrame(caller)
	}
	f := caller.callee
	f.flags, f.code, f.method, f.parent, f.block = s.flags, s.code, s.method, nil, nil
	f.slots, f.pc = &root.scratch[s.offset], o
	if s.outer != nil {
		f.parent = &f.below(s.depth - s.outer.depth).env
	}
	if s.literal != nil {
		owner := f.below(s.depth - s.blockFrom.depth)
		owner.captured.code, f.block = s.literal, &owner.captured
	} else if s.blockFrom != nil {
		f.block = root.block
	}
	return f
}

func (f *frame) below(n int) *frame {
	for range n {
		f = f.caller
	}
	return f
}

// leaveInlined has the interpreter finish f, an inlined frame that has come to
// need more than native code gives it, and the frames that are inlined in f.
func (f *frame) leaveInlined() {
	for ; f != nil && f.flags&flagInlined != 0; f = f.callee {
		if f.resume != nil {
			f.resume.unit.discard(f.resume.unit.scope.vm)
		}
		f.resume = nil
	}
}

func (t *Thread) noteExit(f *frame, e *exit) {
	if e.kind == exitPause {
		if t.context.fuel < 0 {
			t.context.fuel = fuel
		}
		if room := e.unit.scope.room; e.scope.caller == nil && len(f.scratch) < room {
			f.scratch = make([]Value, room)
		} else if e.op.fast == opEntry { // or the interpreter would come straight back
			f.pc = e.op.next()
		}
		return
	}
	t.observe(f, e.op)
	u := e.unit
	if u.failures++; u.failures < tolerance<<u.entry.recompiles || u.entry.recompiles == maxRecompiles {
		return
	}
	for _, e := range u.exits {
		note := e.scope.code.noteOf(e.op)
		if e.taken <= 1 || e.kind != exitGuard && e.kind != exitLeaf {
			continue
		} else if e.taken > u.failures/4 && e.known != 0 && note.names == nil {
			note.blamed++
		}
		// If the profile has learnt nothing from these exits, or never stops learning, no guard will do for this op.
		if e.known == note.knowledge(e.op) || note.blamed > 2 || note.saturated(e.op) {
			note.unpredictable = note.unpredictable || e.kind == exitGuard
			note.needsFrames = note.needsFrames || e.kind == exitLeaf
		}
	}
	u.discard(t.VM)
}

// startNative sets the tier up on first use. If the system refuses executable memory, it stays off.
func (m *VM) startNative() bool {
	n := &m.native
	if n.memory != nil || n.threshold == 0 {
		return n.threshold != 0
	}
	var err error
	if n.memory, err = jit.NewMemory(); err == nil {
		n.stubs = assembleStubs(m)
	}
	if n.stubs.enter == 0 {
		n.threshold = 0
		return false
	}
	n.pools, n.verdicts = map[poolKey]*pool{}, map[*object.Class]*verdicts{}
	m.Watch(m.assumptionBroken)
	return true
}
