package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
)

// MaxFrames is how deep control frames may nest in one fiber. It also bounds
// Go's own stack, since every way back into Ruby pushes a frame.
const MaxFrames = 40_000

// An Env is what YARV's EP points at: the variables of one activation, and the
// link to the scope around it.
//
//	slots:  | self | locals ... | stack ... |
//
// The stack depth at each instruction is known beforehand, so stack values have
// fixed slots too, and one base address reaches them all.
//
// An env starts inside its frame. When a Proc or Binding captures it, a copy on
// the heap takes over, and the old one forwards to that. Both then have the
// same slots, so reading a variable never asks which is which.
type Env struct {
	slots  *Value
	code   *Code            // nil for a Go function
	parent *Env             // the enclosing scope; nil in a method, class body or file
	method *object.Callable // set in a method's own frame
	block  *Block           // the block passed to the call
	flags  FrameFlags
	id     int32 // in a recording, if flagNumbered is set

	// The rest is nil unless flagDirty is set.
	moved *Env // the copy on the heap
	cref  *CREF
	svar  *svar
}

// A Frame is YARV's control frame. Frames form a doubly linked list that is
// kept as calls return, so a call allocates only at a depth not reached before.
type Frame struct {
	Env
	pc             *Op     // the running operation; in a caller, its call
	resume         uintptr // where native code goes on after that call, or 0
	caller, callee *Frame  // callee is not in use while this is the current frame
	window         []Value // the frame's part of the value stack
	scratch        []Value // the slots of what native code has inlined here
	captured       Block   // the literal block that this frame is passing to a call
	depth          int
	argc           int // of a Go function: its window is stale past those
}

type FrameFlags uint32

// The low bits of the flags are the kind of frame.
const (
	FrameMethod FrameFlags = iota
	FrameBlock
	FrameClass
	FrameTop
	FrameCFunc
	FrameIFunc // a block written in Go
	FrameEval
	FrameRescue            // a rescue or ensure clause
	frameKind   FrameFlags = 7
)

const (
	FlagFinish   FrameFlags = 8 << iota // Go code is waiting for the result, so leave returns from exec
	FlagDirty                           // the frame must be cleaned before it is used again
	FlagLambda                          // return and break end this frame
	flagKeywords                        // the last argument of a Go function is keywords
	flagHeap                            // the env is the copy on the heap
	FlagBlockSet                        // the block parameter's variable is in use
	FlagInlined                         // the slots are in the scratch area of a frame below
	flagNumbered                        // an Observer has asked for its id
	flagUnseen                          // backtraces leave the frame out
)

const ValueSize = int32(unsafe.Sizeof(Value{}))

// slot returns the value that lies offset bytes after base.
func slot(base *Value, offset int32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(base), offset))
}

// LocalOffset returns where the variable at index i of a local table lies.
func LocalOffset(i int) int32 { return int32(1+i) * ValueSize }

func (e *Env) Kind() FrameFlags   { return e.flags & frameKind }
func (e *Env) Self() Value        { return *e.slots }
func (e *Env) local(i int) *Value { return slot(e.slots, LocalOffset(i)) }

// values returns the n slots from offset on.
func (e *Env) values(offset, n int32) []Value { return unsafe.Slice(slot(e.slots, offset), n) }

// HeapVariables returns self and the variables of an env that has left its
// frame. A walk over all objects needs it, since slots does not show its length.
func (e *Env) HeapVariables() []Value {
	if e.flags&flagHeap == 0 || e.code == nil {
		return nil
	}
	return e.values(0, int32(1+len(e.code.ISeq.Locals)))
}

// Variables returns self and the variables of a frame, without what is left over in its other slots.
func (f *Frame) Variables() []Value {
	if f.code == nil || f.moved != nil || f.slots == nil {
		return nil
	}
	return f.values(0, int32(1+f.code.Locals))
}

// live returns the env that stands for e now. Compare and change only these.
func (e *Env) live() *Env {
	if e.moved != nil {
		return e.moved
	}
	return e
}

// up returns the env that is level scopes out.
func (e *Env) up(level int32) *Env {
	for ; level > 0; level-- {
		e = e.parent
	}
	return e
}

// Outermost returns the env of the method, class body or file that e is part
// of: YARV's local EP.
func (e *Env) Outermost() *Env {
	for e.parent != nil {
		e = e.parent
	}
	return e.live()
}

// RunningMethod returns the method that e is part of, or nil.
func (e *Env) RunningMethod() *object.Callable {
	for ; e != nil; e = e.parent {
		if e.method != nil {
			return e.method
		}
	}
	return nil
}

func (e *Env) setCREF(cref *CREF) {
	e = e.live()
	e.cref = cref
	e.flags |= FlagDirty
}

// capture moves e and the scopes around it to the heap, so that they outlive their frames.
func (e *Env) capture() *Env {
	if e == nil || e.flags&flagHeap != 0 {
		return e
	}
	if e.moved == nil {
		e.parent = e.parent.capture()
		if e.block != nil { // it lives in a frame too, and yield may still need it
			e.block = &e.block.toProc().block
		}
		size := 1
		if e.code != nil {
			size = e.code.FrameSize
		}
		moved, slots := newHeapEnv(size)
		copy(slots, unsafe.Slice(e.slots, size))
		e.slots = &slots[0]
		*moved = *e
		moved.flags = moved.flags&^FlagInlined | flagHeap
		e.moved = moved
		e.outgrow()
	}
	return e.moved
}

// outgrow notes that e has become more than its slots.
func (e *Env) outgrow() {
	e.flags |= FlagDirty
	e.escape()
}

func newHeapEnv(size int) (*Env, []Value) {
	if size > 7 {
		return heap.Counted(new(Env)), heap.Zeros[Value](size)
	}
	both := new(struct {
		Env
		slots [7]Value
	})
	return &heap.Counted(both).Env, both.slots[:]
}

// LeastWindow is how many slots every frame has.
const LeastWindow = 16

func newFrame(caller *Frame) *Frame {
	both := new(struct {
		Frame
		slots [LeastWindow]Value
	})
	f := &heap.Counted(both).Frame
	f.window, f.slots, f.caller = both.slots[:], &both.slots[0], caller
	f.captured.env = &f.Env
	if caller != nil {
		f.depth = caller.depth + 1
	}
	return f
}

// nextFrame returns the frame above the current one, with at least size slots.
// It is not pushed yet: a call first puts its receiver and arguments there, and
// no Ruby code may run until it has pushed the frame.
func (t *Thread) nextFrame(size int) (*Frame, error) {
	t.goDeeper()
	f := t.cf.callee
	if f == nil {
		if t.inLeaf() {
			return nil, errNeedsFrames
		} else if t.cf.depth >= t.maxFrames {
			return nil, t.stackOverflow()
		}
		f = newFrame(t.cf)
		t.cf.callee = f
		if f.depth >= spareFrames && !t.deep {
			t.awaitCollection()
		}
	}
	f.reserve(size)
	return f, nil
}

// reserve gives a frame that has not started to run at least size slots.
func (f *Frame) reserve(size int) {
	if size > len(f.window) {
		grown := heap.Zeros[Value](size + size/4)
		copy(grown, f.window)
		f.window = grown
	}
}

// push makes f the current frame.
func (t *Thread) push(f *Frame, flags FrameFlags, code *Code, parent *Env, method *object.Callable, block *Block) {
	f.flags, f.code, f.parent, f.method, f.block = flags, code, parent, method, block
	f.slots, t.cf = unsafe.SliceData(f.window), f
}

// begin readies f to run code. Every frame has a slot after self, so storing a
// first argument there is quicker than asking whether there is one.
func (f *Frame) begin(code *Code, self, first Value, parent *Env, method *object.Callable, block *Block) {
	slots := unsafe.SliceData(f.window)
	*slots, *slot(slots, ValueSize) = self, first
	f.slots, f.code, f.parent, f.method, f.block = slots, code, parent, method, block
}

// pushBody pushes a frame for code that takes no arguments.
func (t *Thread) pushBody(flags FrameFlags, code *Code, self Value, parent *Env, cref *CREF) (*Frame, error) {
	if err := t.prepare(code); err != nil {
		return nil, err
	}
	f, err := t.nextFrame(code.FrameSize)
	if err != nil {
		return nil, err
	}
	f.window[0] = self
	clear(f.window[1 : 1+code.Locals])
	t.push(f, flags, code, parent, nil, nil)
	if cref != nil {
		f.setCREF(cref)
	}
	f.pc = code.Start
	return f, nil
}

// pop removes the current frame, f.
func (t *Thread) pop(f *Frame) {
	if f.flags&FlagDirty != 0 {
		f.clean()
	}
	t.cf = f.caller
}

func (f *Frame) clean() {
	if f.moved != nil && f.code != nil {
		// A closure needs the variables, but must not keep old operands alive.
		clear(unsafe.Slice(f.slots, f.code.FrameSize)[1+f.code.Locals:])
	}
	f.slots, f.moved, f.cref, f.svar = nil, nil, nil, nil
}

// RubyFrame returns the nearest frame that runs Ruby code, or nil.
func (t *Thread) RubyFrame() *Frame {
	f := t.cf
	for f != nil && (f.code == nil || f.code.Builtin) {
		f = f.caller
	}
	return f
}

// frameOf returns the frame of this fiber whose env is e, or nil if it has ended.
func (t *Thread) frameOf(e *Env) *Frame {
	e = e.live()
	f := t.cf
	for f != nil && f.live() != e {
		f = f.caller
	}
	return f
}

// Self returns the receiver of the running Go function.
func (t *Thread) Self() Value { return t.cf.Outermost().Self() }

// Method returns the running Go function's own method entry.
func (t *Thread) Method() *object.Callable { return t.cf.RunningMethod() }

// CallerSelf returns self in the nearest Ruby code.
func (t *Thread) CallerSelf() Value {
	if f := t.RubyFrame(); f != nil {
		return f.Self()
	}
	return t.Main
}

// CallerMethod returns the method that the nearest Ruby code is part of, or nil.
func (t *Thread) CallerMethod() *object.Callable {
	if f := t.RubyFrame(); f != nil {
		return f.RunningMethod()
	}
	return nil
}

// CallerBlockGiven implements Kernel#block_given?.
func (t *Thread) CallerBlockGiven() bool {
	f := t.RubyFrame()
	return f != nil && f.Outermost().block != nil
}
