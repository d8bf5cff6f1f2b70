package vm

import (
	"slices"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Nothing is set up on entering a begin or a block. An exit that is no plain jump
// is instead returned as a Go error, and unwind then asks each frame in turn: does
// an entry of your catch table cover your pc, and take this?
//
//	def find = each { |x| begin; return x; ensure; log; end }
//
//	block in find    an ensure entry: its clause runs in a frame of its own, and throws the jump again
//	Array#each       Go code: exec returns the error to it, and it passes that on to the exec below
//	Object#find      the jump's target: the frame is popped, with x as its result
//
// A clause is an ISeq whose EP leads to the frame that it belongs to. That frame
// waits for it as for a call, so the clause's leave brings it the value of the begin.

// A jump is a non-local exit other than an exception: YARV's throw data. Like
// an exception, it travels as a Go error, and ensure clauses run on its way.
type jump struct {
	object.Header
	kind    jumpKind
	value   Value
	target  *Frame   // where it ends; nil for the nearest frame with a matching catch entry
	block   *Code    // the block that a break comes from; nil for a loop
	goBlock *goBlock // for jumpGoBreak
	tag     Value    // for jumpThrow
}

type jumpKind uint8

// The first five have the values of throw's operand.
const (
	jumpReturn jumpKind = iota + iseq.ThrowReturn
	jumpBreak
	jumpNext
	jumpRetry
	jumpRedo
	jumpGoBreak
	jumpThrow
	jumpKill
)

var jumpType = object.NewType[jump]()

func newJump(kind jumpKind, value Value) *jump {
	j := jumpType.New(nil)
	j.kind, j.value = kind, value
	return j
}

func (j *jump) Error() string { return "non-local exit" }

// endsBefore reports whether j is a break, next, retry or redo that must not pass f.
func (j *jump) endsBefore(f *Frame) bool {
	return jumpBreak <= j.kind && j.kind <= jumpRedo && (j.target == f || j.target == nil && f.Kind() != FrameRescue)
}

// Kill returns an exit that runs ensure clauses but that no rescue stops. The
// library ends threads and fibers with it.
func Kill(subject Value) error { return newJump(jumpKill, subject) }

// Killed reports whether err came from Kill, and with what subject.
func Killed(err error) (Value, bool) {
	if j, ok := err.(*jump); ok && j.kind == jumpKill {
		return j.value, true
	}
	return object.Nil, false
}

// Catch implements Kernel#catch around body.
func (t *Thread) Catch(tag Value, body func() (Value, error)) (Value, error) {
	fiber := t.fiber
	fiber.catchTags = append(fiber.catchTags, tag)
	v, err := body()
	fiber.catchTags = slices.Delete(fiber.catchTags, len(fiber.catchTags)-1, len(fiber.catchTags))
	if j, ok := err.(*jump); ok && j.kind == jumpThrow && j.tag == tag {
		return j.value, nil
	}
	return v, err
}

// Throw implements Kernel#throw.
func (t *Thread) Throw(tag, value Value) error {
	if !slices.Contains(t.fiber.catchTags, tag) {
		return t.NewError(t.Classes.UncaughtThrowError, "uncaught throw %s", t.Describe(tag)).With("tag", tag).With("value", value)
	}
	j := newJump(jumpThrow, value)
	j.tag = tag
	return j
}

// throw implements the instruction. It finds the target now, so that a jump
// with nowhere to go raises LocalJumpError right here.
func (t *Thread) throw(f *Frame, state int32, v Value) error {
	if state == iseq.ThrowResume { // the end of an ensure, or of a rescue that no class has matched
		if j, ok := jumpType.Of(v); ok {
			return j
		}
		if e, ok := AsException(v); ok {
			return e
		}
		return t.TypeError("exception object expected")
	}
	j := newJump(jumpKind(state&^iseq.ThrowNoEscape), v)
	switch {
	case state&iseq.ThrowNoEscape != 0:
	case j.kind == jumpRetry:
		j.target = f.caller
	case j.kind == jumpBreak:
		t.aimBreak(j, &f.Env)
		if j.target == nil {
			return t.localJumpError("break from proc-closure", "break", v)
		}
	case j.kind == jumpReturn:
		j.target = t.returnTarget(&f.Env)
		if j.target == nil {
			return t.localJumpError("unexpected return", "return", v)
		}
	}
	return j
}

// aimBreak finds the frame that is still in the call that the block was written for.
func (t *Thread) aimBreak(j *jump, e *Env) {
	for e.Kind() != FrameBlock && e.parent != nil {
		e = e.parent
	}
	if e.flags&FlagLambda != 0 {
		j.kind, j.target = jumpReturn, t.frameOf(e)
	} else if e.parent != nil {
		if f := t.frameOf(e.parent); f != nil && f.pc != nil && f.pc.passesBlock(e.code) {
			j.target, j.block = f, e.code
		}
	}
}

// returnTarget finds the innermost lambda or method around e, if it is still running.
func (t *Thread) returnTarget(e *Env) *Frame {
	inEval, inClass := false, false
	for {
		switch {
		case e.flags&FlagLambda != 0, e.Kind() == FrameMethod:
			return t.frameOf(e)
		case e.parent != nil:
			inEval = inEval || e.Kind() == FrameEval
			e = e.parent
		case e.Kind() == FrameClass: // return passes through class << self
			f := t.frameOf(e)
			if f == nil {
				return nil
			}
			e, inClass = &f.caller.Env, true
		case inEval || inClass:
			return nil
		default:
			return t.frameOf(e)
		}
	}
}

// A catcher is a catch entry, ready to run.
type catcher struct {
	*iseq.CatchEntry
	clause *Code
	// landing stands for the last instruction before Cont. The frame waits there
	// for a value as for that of a call, and the next operation jumps to Cont.
	landing *Op
}

// handles reports whether the entry applies to an exception, or else to j, in f.
func (c *catcher) handles(f *Frame, j *jump) bool {
	switch {
	case c.Type == iseq.CatchEnsure:
		return true
	case j == nil:
		return c.Type == iseq.CatchRescue
	case j.target != nil && j.target != f:
		return false
	case j.kind == jumpBreak:
		return c.Type == iseq.CatchBreak && c.clause == j.block
	}
	return j.kind == jumpNext && c.Type == iseq.CatchNext ||
		j.kind == jumpRedo && c.Type == iseq.CatchRedo ||
		j.kind == jumpRetry && c.Type == iseq.CatchRetry
}

// findCatcher returns the innermost entry of f that covers its pc and applies.
func (f *Frame) findCatcher(j *jump) *catcher {
	at := int(f.pc.At)
	for i := range f.code.catchers {
		c := &f.code.catchers[i]
		if at < c.Start || at >= c.End || !c.handles(f, j) {
			continue
		}
		// A break or retry ends inside the protected code, so it leaves no ensure of its own frame.
		if c.Type != iseq.CatchEnsure || j == nil || j.target != f || j.kind == jumpReturn {
			return c
		}
	}
	return nil
}

// unwind pops frames until one of them handles err, and leaves the current
// frame ready to run. If it pops a frame that Go code is waiting for first, it
// reports done, with what exec is to return.
func (t *Thread) unwind(err error) (_ Value, _ error, done bool) {
	for {
		f := t.cf
		f.resume = 0                        // whatever catches this goes on in the interpreter
		if _, halts := err.(*Halt); halts { // not even ensure runs
			t.pop(f)
			if f.flags&FlagFinish != 0 {
				return object.Nil, err, true
			}
			continue
		}
		j, isJump := err.(*jump)
		var thrown Value
		if isJump {
			thrown = j.Value()
		} else {
			e := t.toException(err)
			thrown, err = e.Value(), e
			if t.fiber.unannounced == e {
				t.fiber.unannounced = nil
				if failure := t.Announce(Event{Kind: EventRaise, Value: thrown}); failure != nil {
					err = failure
					continue
				}
			}
		}
		c := f.findCatcher(j)
		if t.observed() {
			t.observer.Unwinding(t, f, describeUnwinding(f, j, c))
		}
		if c != nil {
			err = t.land(f, c, j, thrown)
			if err == nil {
				return object.Nil, nil, false
			}
			if f.findCatcher(nil) != c { // there was no room for the clause; other entries may apply
				continue
			}
		}
		if isJump && c == nil && j.endsBefore(f) { // only bytecode written by hand lacks the entry
			err = t.localJumpError("no catch entry takes this "+jumpNames[j.kind], jumpNames[j.kind], j.value)
			continue
		}
		// The frame ends. If that is what a return wanted, the unwinding ends with it.
		result := object.Nil
		if isJump && j.kind == jumpReturn && j.target == f {
			result, err = j.value, nil
		}
		if t.events != 0 {
			if failure := t.traceExit(f, result); failure != nil {
				err = failure
			}
		}
		t.pop(f)
		if f.flags&FlagFinish != 0 {
			return result, err, true
		}
		if err == nil {
			t.cf.resume = 0
			t.cf.complete(result)
			return object.Nil, nil, false
		}
	}
}

// land passes control in f to a catch entry.
func (t *Thread) land(f *Frame, c *catcher, j *jump, thrown Value) error {
	f.pc = c.landing
	switch c.Type {
	case iseq.CatchRescue, iseq.CatchEnsure:
		clause, err := t.pushClause(f, c.clause)
		if err == nil {
			*clause.local(0) = thrown
		}
		return err
	case iseq.CatchBreak, iseq.CatchNext:
		f.complete(j.value)
	default:
		f.pc = f.pc.Next()
	}
	return nil
}

// pushClause pushes the frame of a rescue or ensure clause. It may go a little
// past MaxFrames, so that a clause runs even at the depth that overflowed.
func (t *Thread) pushClause(f *Frame, clause *Code) (*Frame, error) {
	const leeway = 64
	if f.callee == nil && f.depth < t.maxFrames+leeway {
		f.callee = newFrame(f)
	}
	return t.pushBody(FrameRescue, clause, f.Self(), &f.Env, nil)
}

// toException gives a Ruby form to an error from Go code that knows nothing of Ruby.
func (t *Thread) toException(err error) *Exception {
	e, ok := err.(*Exception)
	if !ok {
		e = t.NewError(t.Classes.RuntimeError, "%s", err)
		e.Wrapped = err
	}
	return e
}

// IsJump reports whether err is a break, return, throw or the like on its way.
func IsJump(err error) bool {
	_, ok := err.(*jump)
	return ok
}
