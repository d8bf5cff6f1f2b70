package vm

import (
	"slices"

	"github.com/garv-vm/garv/object"
)

// The fields of frames, environments and blocks are private. This is how an
// Observer or a Tier reads them; nothing here changes the machine.

// Frame returns the current control frame.
func (t *Thread) Frame() *Frame { return t.cf }

// Frame returns the top frame of f, or nil while that is stowed away.
func (f *Fiber) Frame() *Frame {
	switch {
	case f.stowed || f.thread == nil:
		return nil
	case f == f.thread.fiber:
		return f.thread.cf
	}
	return f.cf
}

// Ended reports whether f, which is no root fiber, has run to its end.
func (f *Fiber) Ended() bool { return f.cf == nil || f.body == nil && f.resume != nil }

// Caller returns the frame below f, or nil.
func (f *Frame) Caller() *Frame { return f.caller }

// Depth returns how many frames lie below f.
func (f *Frame) Depth() int { return f.depth }

// PC returns the op that f is running. It is nil while arguments are being bound.
func (f *Frame) PC() *Op { return f.pc }

// Waiting returns the address of the native code that is to get the result of that op, or 0.
func (f *Frame) Waiting() uintptr { return f.resume }

// Scratch returns slot i of what native code has inlined in f.
func (f *Frame) Scratch(i int) Value { return f.scratch[i] }

// Label describes f as a backtrace would. It is empty for a block written in Go.
func (f *Frame) Label() string {
	switch {
	case f.code != nil:
		return Location{iseq: f.code.ISeq, method: f.Outermost().method}.Label()
	case f.Kind() == FrameCFunc:
		return Location{method: f.method, cfunc: true}.Label()
	}
	return ""
}

// Method returns the entry of the method whose own frame this is, or nil.
func (f *Frame) Method() *object.Callable { return f.method }

// Argument returns argument i of the call o.
func (e *Env) Argument(o *Op, i int32) Value { return o.argument(e.slots, i, o.Site().Argc) }

// Code returns what runs in e, or nil for a Go function.
func (e *Env) Code() *Code { return e.code }

// Parent returns the next Env on the EP chain, or nil.
func (e *Env) Parent() *Env { return e.live().parent }

// Block returns the block that the call was given, or nil.
func (e *Env) Block() *Block { return e.live().block }

// OnHeap reports whether a Proc or Binding has captured e.
func (e *Env) OnHeap() bool { return e.live().flags&flagHeap != 0 }

// IsLambda reports whether return and break end this frame.
func (e *Env) IsLambda() bool { return e.flags&FlagLambda != 0 }

// Locals returns a copy of the variables, in the order of the local table.
func (e *Env) Locals() []Value {
	return slices.Clone(e.values(ValueSize, int32(len(e.code.ISeq.Locals))))
}

// At returns the slot that an op names by offset.
func (e *Env) At(offset int32) Value { return *slot(e.slots, offset) }

// Right returns the second operand of the operator o, or the first argument of the call.
func (e *Env) Right(o *Op) Value { return o.right(e.slots) }

// Code returns the code of a block written in Ruby, or nil.
func (b *Block) Code() *Code { return b.code }

// Env returns the scope that the block is written in.
func (b *Block) Env() *Env { return b.env }

// Parent returns the nesting around c, or nil.
func (c *CREF) Parent() *CREF { return c.parent }

// ByBlock reports whether c was pushed for the block of class_eval or instance_eval.
func (c *CREF) ByBlock() bool { return c.byBlock }

// SingletonOf returns the receiver of instance_eval, if Class is nil.
func (c *CREF) SingletonOf() Value { return c.singletonOf }

// CodeOf returns the code of a method written with def, or nil.
func CodeOf(def *object.Definition) *Code {
	if body, ok := def.Body.(*methodBody); ok {
		return body.code()
	}
	return nil
}

// NewForwarded returns a value for the local "...", with no arguments yet and room for [FewForwarded].
func NewForwarded() *object.Header {
	all := forwardedType.New(nil)
	all.args = all.few[:0]
	return &all.Header
}

// CountForwarded returns how many arguments such a value holds, or -1 if some are keywords.
func CountForwarded(v Value) int {
	if all, ok := forwardedType.Of(v); ok && all.keywords == nil && !all.kwSplat {
		return len(all.args)
	}
	return -1
}

// ProcKind returns the kind of every Proc.
func ProcKind() object.Kind { return procType.Kind() }

// BlockProxy returns what getblockparamproxy pushes in place of a Proc.
func (m *VM) BlockProxy() Value { return m.blockProxy }

// Internal names a value that only instructions handle, and returns what it carries, or Undef.
// The name is empty for any value that a program can see.
func (m *VM) Internal(v Value) (name string, content Value) {
	if j, ok := jumpType.Of(v); ok {
		return jumpNames[j.kind], j.value
	}
	switch {
	case v == m.frozenCore:
		name = "VMCore"
	case v == m.blockProxy:
		name = "#<block>"
	case v.Is(forwardedType.Kind()):
		name = "..."
	}
	return name, object.Undef
}
