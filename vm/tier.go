package vm

import (
	"math"
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// This file is the seam between the interpreter and a tier that compiles hot
// code (package internal/native). Native code works on the interpreter's own
// frames and has no stack of its own, so the two can take turns at any op:
//
//	exec --OpEntry is hot--> native code --a guard fails--> exec, at that op
//	                          |       ^
//	           an op needs Go v       | Frame.resume
//	                        Perform, and whatever that calls
//
// The interpreter knows a tier only as a [Tier]. A tier in turn may
//
//   - read decoded code and its caches, which are plain data (code.go, op.go, site.go);
//   - read frames (view.go), and reach them from machine code (layout.go);
//   - ask what a built-in has declared on its row (cfunc.go, twin.go);
//   - change the machine, through the methods in this file and leaf.go alone.
//
// All of those are direct calls, so leaving native code costs no dispatch.

// A Tier compiles hot code, and runs it. Like step, its methods return a value
// for the op that the current frame is then at, or Undef if that op is yet to run.
type Tier interface {
	// Profile is shown the operands of o, when that first runs.
	Profile(t *Thread, f *Frame, o *Op)
	// Enter is called at an OpEntry whose countdown has run out.
	Enter(t *Thread, f *Frame, o *Op) (Value, error)
	// Resume brings v to the native code that the current frame is waiting in.
	Resume(t *Thread, v Value) (Value, error)
	// Start runs the native code of a frame that Go has just pushed. If that frame has ended
	// too, it reports so, and the value is the frame's result.
	Start(t *Thread) (v Value, ended bool, err error)
	// DiscardAll ends the use of all native code, because the meaning of ops has changed.
	DiscardAll()
}

// A Profile is what a tier keeps for one Code.
type Profile interface {
	// Escaped is called when an env of that code comes to need more than its slots.
	Escaped()
}

// SetTier has tier compile code that has run threshold times. Call it before any code runs.
func (m *VM) SetTier(tier Tier, threshold int32) { m.tier, m.threshold = tier, threshold }

func (m *VM) discardNative() {
	if m.tier != nil {
		m.tier.DiscardAll()
	}
}

// An EntryPoint is where the interpreter may pass to native code: the start of
// a method or block, or the head of a loop.
type EntryPoint struct {
	Address   uintptr  // 0 until it is compiled
	Unit      any      // the tier's own, which so lives as long as the code does
	Gate      *uintptr // the tier's own too
	Countdown int32
	Given     int32 // the first local that is sure to be nil, and need not be written by a native caller
	Loop      bool
	Rounds    uint8 // how often the tier has started the Countdown again
	Compiles  uint8 // how often the tier has discarded its code
}

// Never is the Countdown of an entry point that is not to be compiled.
const Never = math.MaxInt32

// Flow is what the decoder tells a tier of the paths through one op.
type Flow struct {
	Live  uint32 // bit i is set if position i of the stack is in its slot; deeper ones all are
	Merge bool   // jumps lead here
	Ran   bool   // it has been profiled, or has no operands worth that
}

// A Mailbox is the part of a Thread through which Go and native code talk.
type Mailbox struct {
	Target   uintptr        // where to enter
	Exit     unsafe.Pointer // the tier's record of why the code has left
	Value    Value          // a result, on its way in or out
	Fuel     int
	Leaf     *Leaf                       // if not nil, the code has left only to have this called
	Argc     int32                       // for InvokeStaged
	Marking  bool                        // Go's collector is, so native code must use its write barrier
	Args     [1 + MaxLeafArguments]Value // the receiver and arguments of a leaf call
	Keywords *[]*object.Symbol           // for InvokeStaged, if the call has any
	Words    [9]uint64                   // native code's own
	Seen     Epochs                      // of the present fiber
}

// Epochs say when a tier last looked over the frames of a fiber.
type Epochs struct{ Discards, Collections int }

// An Inlined is a method or block that native code runs with no frame. Its slots
// lie in the scratch area of the root: the nearest real frame.
type Inlined struct {
	Caller *Inlined // nil for the root
	Call   *Op      // in the caller
	Offset int      // of its slots
	Code   *Code
	Method *object.Callable
	Flags  FrameFlags
	// Outer counts the frames down to the scope that a block is written in; it is 0 for a method.
	Outer int
	// BlockFrom counts those down to the frame that passes Literal, or with no
	// Literal, that shares its own block. It is 0 if there is no block.
	BlockFrom int
	Literal   *Code
}

// Materialize has the interpreter see in at the op o, by giving real frames to
// it and to its inlined callers. The current frame must be their root, which a
// nil in stands for. The slots stay where native code keeps them.
func (t *Thread) Materialize(in *Inlined, o *Op) *Frame {
	if in != nil {
		t.cf = t.cf.materialize(in)
	}
	t.cf.pc = o
	return t.cf
}

func (root *Frame) materialize(in *Inlined) *Frame {
	caller := root
	if in.Caller != nil {
		caller = root.materialize(in.Caller)
	}
	if caller.callee == nil {
		caller.callee = newFrame(caller)
	}
	f := caller.callee
	caller.pc = in.Call
	f.slots, f.flags, f.code, f.method, f.parent, f.block = &root.scratch[in.Offset], in.Flags, in.Code, in.Method, nil, nil
	if in.Outer > 0 {
		f.parent = &f.below(in.Outer).Env
	}
	if in.Literal != nil {
		owner := f.below(in.BlockFrom)
		owner.captured.code, f.block = in.Literal, &owner.captured
	} else if in.BlockFrom > 0 {
		f.block = root.block
	}
	return f
}

func (f *Frame) below(n int) *Frame {
	for range n {
		f = f.caller
	}
	return f
}

// escape notes that e needs more than an inlined scope has. If it is one, the
// interpreter is to finish it, and the frames that are inlined in it.
func (e *Env) escape() {
	if e.code != nil && e.code.Profile != nil {
		e.code.Profile.Escaped()
	}
	if e.flags&FlagInlined != 0 {
		for f := (*Frame)(unsafe.Pointer(e)); f != nil && f.flags&FlagInlined != 0; f = f.callee {
			f.resume = 0
		}
	}
}

// MoveTo has the current frame go on at o.
func (t *Thread) MoveTo(o *Op) { t.cf.pc = o }

// ResumeAt has the result of the op that f is at go to native code, or with 0, to the interpreter.
func (f *Frame) ResumeAt(address uintptr) { f.resume = address }

// EachPointer shows visit every pointer that native code may overwrite with no
// write barrier: those in the mailbox, and in the present fiber's frames, spare ones too.
func (t *Thread) EachPointer(visit func(unsafe.Pointer)) {
	each := func(values []Value) {
		for _, v := range values {
			visit(unsafe.Pointer(v.Header()))
		}
	}
	each(t.Mailbox.Args[:])
	each([]Value{t.Mailbox.Value})
	visit(t.Mailbox.Exit)
	visit(unsafe.Pointer(t.cf))
	f := t.cf
	for f.callee != nil {
		f = f.callee
	}
	for ; f != nil; f = f.caller {
		each(f.window)
		each(f.scratch)
		if f.moved != nil && f.code != nil {
			each(f.values(0, int32(f.code.FrameSize)))
		}
		for _, p := range [...]unsafe.Pointer{unsafe.Pointer(f.slots), unsafe.Pointer(f.code), unsafe.Pointer(f.parent),
			unsafe.Pointer(f.method), unsafe.Pointer(f.block), unsafe.Pointer(f.pc), unsafe.Pointer(f.captured.code)} {
			visit(p)
		}
	}
}

// ReserveScratch gives the current frame room for the slots of what is inlined there. It reports whether that was lacking.
func (t *Thread) ReserveScratch(slots int) bool {
	if len(t.cf.scratch) >= slots {
		return false
	}
	t.cf.scratch = make([]Value, slots)
	return true
}

// BeginCalled completes a frame that native code has pushed for the interpreter:
// see EntryPoint.Given. With atStart, it has not been given a pc either.
func (t *Thread) BeginCalled(atStart bool) {
	f := t.cf
	if atStart {
		f.pc = f.code.Start
	}
	setNil(f.values(ValueSize, int32(f.code.Locals))[(*EntryPoint)(f.pc.Data).Given:])
}

// InvokeStaged makes a call that native code has looked up and staged. It has
// gone as far as to make the callee's frame the current one, with its method and block.
func (t *Thread) InvokeStaged() (Value, error) {
	f, argc := t.cf, int(t.Mailbox.Argc)
	if fn, ok := f.method.Def.Body.(*CFunc); ok && t.Mailbox.Keywords == nil {
		return t.invokeCFunc(f, 0, argc, f.method, fn, f.block)
	}
	c := calling{frame: f, argc: argc, flags: iseq.FCall, block: f.block}
	if t.Mailbox.Keywords != nil {
		c.keywords, t.Mailbox.Keywords = *t.Mailbox.Keywords, nil
	}
	t.cf = f.caller
	return t.invoke(&c, f.method, &t.cf.Env)
}

// Finishes reports whether Go is waiting for the result of f.
func (f *Frame) Finishes() bool { return f.flags&FlagFinish != 0 }

// Return carries out the leave o, and returns its value.
func (t *Thread) Return(o *Op) Value {
	v := *slot(t.cf.slots, o.A)
	t.pop(t.cf)
	return v
}

// Interrupted reports whether the interpreter has something to deliver.
func (t *Thread) Interrupted() bool { return t.interrupts.Load() != 0 }

// MayCompile reports whether native code would be right now: it neither reports events nor counts steps.
func (m *VM) MayCompile() bool { return !m.tracesOps() && !m.meter.on }

// Perform runs the op o of the current frame. It is step, with the short cuts that exec would have taken.
func (t *Thread) Perform(o *Op) (Value, error) {
	f := t.cf
	if o.Code >= FirstOperator {
		if v, err := t.quickOperator(f.slots, o); !v.IsUndef() {
			return v, err
		}
	} else if o.Code != OpSend && o.Code != OpToString {
		return t.step(f, o)
	}
	site, recv := (*CallSite)(o.Data), *slot(f.slots, o.A)
	cache := site.Find(t.ClassOf(recv))
	if cache == nil || cache.Target != TargetCFunc || o.Code == OpToString && isString(recv) {
		return t.step(f, o)
	}
	if site.Block == nil {
		return t.sendCFunc(f, cache, nil)
	}
	f.captured.code = site.Block
	return t.sendCFunc(f, cache, &f.captured)
}

// firstRun shows an OpFresh to the tier, and gives it its fast path.
func (t *Thread) firstRun(f *Frame, o *Op) {
	f.pc, o.Code = o, t.OpcodeFor(f.code, o)
	f.code.FlowAt(o).Ran = true
	if t.tier != nil {
		t.tier.Profile(t, f, o)
	}
}

// enterNative handles an OpEntry whose countdown has run out.
func (t *Thread) enterNative(f *Frame, o *Op) (Value, error) {
	(*EntryPoint)(o.Data).Countdown = 0
	if t.meter.on { // a budget counts its steps here instead
		return t.step(f, o)
	}
	return t.tier.Enter(t, f, o)
}

// execNative is exec for a frame that Go has just pushed, and whose code has been compiled.
func (t *Thread) execNative() (Value, error) {
	v, ended, err := t.tier.Start(t)
	if ended {
		return v, nil
	}
	for err == nil && !v.IsUndef() && t.cf.resume != 0 {
		v, err = t.tier.Resume(t, v)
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
