package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// An Observer is told of the choices that the machine makes inside an
// instruction. With a [Hook] for EventInsn, that is all that a recorder needs.
// It must run no Ruby code, and keep no Frame, Env or slice that it is shown.
type Observer interface {
	// Watches reports whether to be told of what t is doing now.
	Watches(t *Thread) bool
	// Compiled is told of all source, whatever Watches says.
	Compiled(code *iseq.ISeq, source []byte, firstLine int)
	// PassingBlock comes before the operand of & becomes a block.
	PassingBlock(t *Thread, v Value)
	// AskingCache comes before the call that f is at looks in its cache for class.
	AskingCache(t *Thread, f *Frame, class *object.Class)
	// Found comes after a method has been looked up.
	Found(t *Thread, lookup Lookup)
	// Binding comes before arguments move to parameters. What it returns is then given the new frame.
	Binding(t *Thread, args Staged) func(*Frame)
	// Defining comes before the table of class gets entry, or with nil, loses name.
	Defining(t *Thread, class *object.Class, name *object.Symbol, entry *object.MethodEntry)
	// Unwinding comes after the catch table of f has been searched.
	Unwinding(t *Thread, f *Frame, u Unwinding)
}

// A Lookup is the search for one call's method.
type Lookup struct {
	Receiver Value
	Name     *object.Symbol
	Flags    iseq.CallFlags
	Entry    *object.Callable // as it stands in the ancestor chain
	Method   *object.Callable // the same, under the caller's refinements
	From     *Env             // the calling Ruby code, or nil
}

// Staged is the arguments of a call, before they are bound.
type Staged struct {
	Values   []Value
	Keywords []*object.Symbol // the names of the last values
	KwSplat  bool             // the last value is a Hash of keywords
}

// Unwinding is an exception or a jump, as it meets one frame.
type Unwinding struct {
	Jump   string           // "break", "return" and so on; empty for an exception
	Taken  *iseq.CatchEntry // nil if none applies
	Target bool             // it is a return that ends this frame
}

func describeUnwinding(f *Frame, j *jump, c *catcher) (u Unwinding) {
	if j != nil {
		u.Jump, u.Target = jumpNames[j.kind], j.kind == jumpReturn && j.target == f
	}
	if c != nil {
		u.Taken = c.CatchEntry
	}
	return u
}

var jumpNames = [...]string{jumpReturn: "return", jumpBreak: "break", jumpNext: "next", jumpRetry: "retry", jumpRedo: "redo",
	jumpGoBreak: "break", jumpThrow: "throw", jumpKill: "kill"}

// Observe starts telling o, or with nil, stops. Start before any code runs.
//
// Frames, environments, lookup and catch tables are then those of any run, but
// four short cuts are off, so that each step can be seen:
//
//   - no instructions are fused: each is decoded to an op of its own;
//   - no fast path of exec runs, and every call goes through lookup and bind;
//   - no twin stands in for a Go method, so Array#each has a CFUNC frame;
//   - nothing is compiled to native code.
func (m *VM) Observe(o Observer) {
	m.observer, m.recording = o, o != nil
	if o != nil {
		m.SetTier(nil, 0)
	}
}

// ShowSource tells the Observer, if there is one, the text of code that the VM has not compiled itself.
func (m *VM) ShowSource(code *iseq.ISeq, source []byte) {
	if m.observer != nil {
		m.observer.Compiled(code, source, 1)
	}
}

func (t *Thread) observed() bool {
	return t.observer != nil && !t.fiber.inHook && t.observer.Watches(t)
}

// EnvID numbers an activation, from 1, when it is first asked about. The number
// stays when the variables move to the heap. Pushing a frame resets its flags, and so its number.
func (m *VM) EnvID(e *Env) int32 {
	e = e.live()
	if e.flags&flagNumbered == 0 {
		m.lastEnv++
		e.id, e.flags = m.lastEnv, e.flags|flagNumbered
	}
	return e.id
}
