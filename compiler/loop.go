package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// exits are the places that redo, next and break go to. A block has no end,
// since a break from it leaves the frame.
type exits struct{ redo, next, end *label }

// whileLoop compiles while, or until, with the test at the bottom. The pop is
// reached only through the catch table, by a next that was thrown with a value.
//
//	while a do b end             jump next; putnil
//	                   caught:   pop; jump next
//	                   redo:     b
//	                   next:     a; branchif redo; putnil
//	                   end:
func (s *scope) whileLoop(n, predicate syntax.Node, while bool, body *syntax.StatementsNode, at emitter, popped bool) {
	loop := &exits{redo: s.newLabel(), next: s.newLabel(), end: s.newLabel()}
	outer := s.loop
	s.loop, s.ensures = loop, &ensureFrame{outer: s.ensures}

	first := loop.next
	if n.Has(syntax.BeginModifier) {
		first = s.newLabel()
	}
	at.jump(first)
	base := s.here()
	at.putNil()
	caught := s.here()
	if at.pop().jump(loop.next); first != loop.next {
		s.place(first)
	}
	s.place(loop.redo)
	kind := "until"
	if while {
		kind = "while"
	}
	s.choose(n, kind).count("body", body, n.Span(), at)
	if body != nil {
		s.compile(body, true)
	}
	s.place(loop.next)
	finished := s.newLabel()
	if while {
		s.test(predicate, loop.redo, finished)
	} else {
		s.test(predicate, finished, loop.redo)
	}
	s.place(finished)
	at.resetTo(base)
	at.putNil()
	s.place(loop.end)
	at.discard(popped)

	s.catch(iseq.CatchBreak, nil, loop.redo, loop.end, loop.end)
	s.catch(iseq.CatchNext, nil, loop.redo, loop.end, caught)
	s.catch(iseq.CatchRedo, nil, loop.redo, loop.end, loop.redo)
	s.loop, s.ensures = outer, s.ensures.outer
}

// forLoop compiles for as a call of each, with a block that has no variables of its own.
func (s *scope) forLoop(n *syntax.ForNode, at emitter, popped bool) {
	start := s.here()
	s.value(n.Collection)
	body := s.child(iseq.Block, s.blockLabel(), n.Loc, int(at.line))
	body.addSlot(iseq.Hidden)
	if is[*syntax.LocalVariableTargetNode](n.Index) {
		body.code.Params = iseq.Params{Size: 1, Lead: 1}
	} else {
		body.code.Params = iseq.Params{Size: 1, Flags: iseq.HasRest}
	}
	body.forVariables(n.Index)
	block := body.blockBody(func(at emitter) { body.valueOrNil(n.Statements, at) })
	at.call("each", site{}, block)
	s.catchBreak(start, block)
	at.discard(popped)
}

// exitValue pushes the value of break, next or return: nil, one value or an array.
func (s *scope) exitValue(n *syntax.ArgumentsNode, at emitter) {
	switch {
	case n == nil:
		at.putNil()
	case len(n.Arguments) == 1:
		s.value(n.Arguments[0])
	default:
		s.array(n, n.Arguments, s.at(n), false)
	}
}

// jumpAway surrounds an exit that is a plain jump or leave. The code after it
// never runs, but is counted as if the exit had given a value.
func (s *scope) jumpAway(at emitter, popped bool, generate func()) *label {
	before := s.here()
	generate()
	at.resetTo(before)
	at.result(popped)
	return before
}

// exitTarget finds the loop or block that a thrown break, next or redo is
// meant for, and reports whether it is a loop.
func (s *scope) exitTarget(keyword string, at emitter) (isLoop bool) {
	for outer := s; outer != nil && !outer.running; outer = outer.parent {
		if outer.loop != nil || outer.code.Type == iseq.Block {
			return outer.loop != nil
		}
		if !outer.code.Type.SeesParent() {
			break
		}
	}
	s.fail(at.span, "Invalid "+keyword)
	return false
}

// breakOut compiles break: a jump in a loop of this scope, and otherwise a throw.
func (s *scope) breakOut(n *syntax.BreakNode, at emitter, popped bool) {
	if s.loop != nil && s.canInlineEnsures() {
		s.jumpAway(at, popped, func() {
			at.unwindTo(s.loop.redo)
			s.exitValue(n.Arguments, at)
			s.inlineEnsures(false)
			at.jump(s.loop.end)
		})
		return
	}
	state := iseq.ThrowBreak | bit(s.exitTarget("break", at))*iseq.ThrowNoEscape
	s.exitValue(n.Arguments, at)
	at.num(insns.Throw, state).discard(popped)
}

// next compiles next: a jump in a loop or block of this scope, and otherwise a throw.
func (s *scope) next(n *syntax.NextNode, at emitter, popped bool) {
	switch inline := s.canInlineEnsures(); {
	case inline && s.loop != nil:
		s.jumpAway(at, popped, func() {
			s.exitValue(n.Arguments, at)
			s.inlineEnsures(false)
			at.unwindTo(s.loop.redo)
			at.jump(s.loop.next)
		})
	case inline && s.block != nil:
		s.jumpAway(at, popped, func() {
			at.unwindTo(s.block.redo)
			s.exitValue(n.Arguments, at)
			s.inlineEnsures(false)
			at.jump(s.block.next)
		}).pinned = false
	default:
		s.exitTarget("next", at)
		s.exitValue(n.Arguments, at)
		at.num(insns.Throw, iseq.ThrowNext|iseq.ThrowNoEscape).discard(popped)
	}
}

func (s *scope) redo(at emitter, popped bool) {
	switch inline := s.canInlineEnsures(); {
	case inline && s.loop != nil:
		s.jumpAway(at, popped, func() {
			at.unwindTo(s.loop.redo)
			s.inlineEnsures(false)
			at.jump(s.loop.redo)
		})
	case inline && s.block != nil:
		s.jumpAway(at, popped, func() {
			s.inlineEnsures(false)
			at.unwindTo(s.block.redo)
			at.jump(s.block.redo)
		})
	default:
		s.exitTarget("redo", at)
		at.putNil().num(insns.Throw, iseq.ThrowRedo|iseq.ThrowNoEscape).discard(popped)
	}
}

func (s *scope) retry(at emitter, popped bool) {
	if s.code.Type != iseq.Rescue {
		s.fail(at.span, "Invalid retry")
	}
	at.putNil().num(insns.Throw, iseq.ThrowRetry).discard(popped)
}

// returnFrom compiles return: a leave in a method or file, and a throw in anything inside one.
func (s *scope) returnFrom(n *syntax.ReturnNode, at emitter, popped bool) {
	frame := s
	for frame.code.Type == iseq.Rescue || frame.code.Type == iseq.Ensure {
		frame = frame.parent
	}
	topLevel := frame.code.Type == iseq.Top || frame.code.Type == iseq.Main
	if topLevel && n.Arguments != nil {
		s.warnings = append(s.warnings, Warning{Line: int(at.line), Message: "argument of top-level return is ignored"})
	}
	own := s.code.Type == iseq.Method || topLevel && frame == s
	if own && s.canInlineEnsures() {
		s.jumpAway(at, popped, func() {
			at.unwindTo(nil)
			s.exitValue(n.Arguments, at)
			s.inlineEnsures(true)
			s.event(iseq.EventReturn)
			at.op(insns.Leave)
		})
		return
	}
	var before *label
	if own {
		before = s.here()
		at.unwindTo(nil)
	}
	s.exitValue(n.Arguments, at)
	if at.num(insns.Throw, iseq.ThrowReturn); own {
		reset := at.element(resetElement)
		reset.target, reset.A = before, 1 // the throw counts as a value
	}
	at.discard(popped)
}
