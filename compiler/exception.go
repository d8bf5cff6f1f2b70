package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A catchEntry is an [iseq.CatchEntry] before its labels are resolved.
type catchEntry struct {
	kind             iseq.CatchType
	body             *iseq.ISeq
	start, end, cont *label
}

func (s *scope) catch(kind iseq.CatchType, body *iseq.ISeq, start, end, cont *label) {
	start.pin()
	end.refs++
	cont.refs++
	s.catches = append(s.catches, catchEntry{kind, body, start, end, cont})
}

// errorInfo is $!, the only local of a rescue or ensure clause.
var errorInfo = local{}

// handler starts the scope of a rescue or ensure clause.
func (s *scope) handler(kind iseq.Type, prefix string, span syntax.Span, firstLine int) *scope {
	clause := s.child(kind, prefix+s.code.Label, span, firstLine)
	clause.addSlot("$!")
	return clause
}

// rethrow ends a clause by going on with the exit that it interrupted.
func (at emitter) rethrow() *iseq.ISeq {
	at.num(insns.Throw, iseq.ThrowResume)
	return at.s.finish()
}

func (s *scope) begin(n *syntax.BeginNode, at emitter, popped bool) {
	if n.EnsureClause != nil {
		s.ensure(n, at, popped)
	} else {
		s.protected(n, at, popped)
	}
}

// protected compiles a begin up to its ensure clause. The rescue clauses are a
// sequence of their own, which costs nothing until something is raised.
//
//	begin; a           start:  a
//	rescue; b          end:    pop; c; nop      rescue start..end runs b, then goes to cont
//	else; c; end       cont:                    retry end..cont goes to start
func (s *scope) protected(n *syntax.BeginNode, at emitter, popped bool) {
	if n.RescueClause == nil {
		s.clause(n.Statements, popped)
		return
	}
	first := s.at(n.RescueClause)
	clauses := s.handler(iseq.Rescue, "rescue in ", first.span, int(first.line))
	for clause := n.RescueClause; clause != nil; clause = clause.Subsequent {
		clauses.rescueClause(clause)
	}
	handler := clauses.start().rethrow()

	start, outer := s.here(), s.inRescued
	s.inRescued = true
	s.valueOrNil(n.Statements, first)
	s.inRescued = outer
	end := s.here()
	if n.ElseClause != nil {
		at.discard(!popped)
		s.compile(n.ElseClause, popped)
	}
	s.catchRescue(handler, start, end, at, popped)
}

func (s *scope) catchRescue(handler *iseq.ISeq, start, end *label, at emitter, popped bool) {
	at.op(insns.Nop)
	cont := s.here()
	at.discard(popped)
	s.catch(iseq.CatchRescue, handler, start, end, cont)
	s.catch(iseq.CatchRetry, nil, end, cont, start)
}

// rescueClause compiles one clause. The last leaves $! on the stack, to be thrown again.
//
//	rescue E => e; a            getlocal $!; E; checkmatch 3; branchif matched; jump other
//	                 matched:   getlocal $!; setlocal e; a; leave
//	                 other:
func (s *scope) rescueClause(n *syntax.RescueNode) {
	at := s.at(n)
	other := s.matchError(n.Exceptions, at)
	if n.Reference != nil {
		s.assignTarget(n.Reference, adjacent, func() { at.getLocal(errorInfo) })
	}
	s.valueOrNil(n.Statements, at)
	at.op(insns.Leave)
	if s.place(other); n.Subsequent == nil {
		at.getLocal(errorInfo)
	}
}

// matchError goes on if $! is one of the classes, and otherwise jumps to the label that it returns.
func (s *scope) matchError(classes []syntax.Node, at emitter) (other *label) {
	matched, other := s.newLabel(), s.newLabel()
	if len(classes) == 0 {
		at.getLocal(errorInfo).put(iseq.StandardError).num(insns.CheckMatch, iseq.MatchRescue).ifTrue(matched)
	}
	for _, class := range classes {
		at.getLocal(errorInfo)
		s.value(class)
		at.num(insns.CheckMatch, iseq.MatchRescue|bit(is[*syntax.SplatNode](class))*iseq.MatchArray).ifTrue(matched)
	}
	at.jump(other)
	s.place(matched)
	s.event(iseq.EventRescue)
	return other
}

// rescueModifier compiles a rescue b.
func (s *scope) rescueModifier(n *syntax.RescueModifierNode, at emitter, popped bool) {
	clause := s.handler(iseq.Rescue, "rescue in ", n.Loc, s.lineOf(n.RescueExpression.Span().Start))
	other := clause.matchError(nil, clause.start())
	clause.value(n.RescueExpression)
	clause.start().op(insns.Leave)
	clause.place(other)
	handler := clause.start().getLocal(errorInfo).rethrow()

	start := s.here()
	s.value(n.Expression)
	s.catchRescue(handler, start, s.here(), at, popped)
}

// An ensureFrame is an ensure clause that protects the code being compiled.
// A frame with no clause marks a loop, which is as far as break and next unwind.
type ensureFrame struct {
	outer  *ensureFrame
	clause *syntax.EnsureNode

	// bounds has the start and end of each protected range, less the last end.
	// Copies of the clause itself lie in the gaps.
	bounds []*label
}

// ensure compiles the clause more than once: in line after the body, in line
// before each jump out of the body, and as a sequence for the catch table.
func (s *scope) ensure(n *syntax.BeginNode, at emitter, popped bool) {
	clause := n.EnsureClause
	inline := s.aside(func() { s.ensureStatements(clause) })

	start := s.here()
	frame := &ensureFrame{outer: s.ensures, clause: clause, bounds: []*label{start}}
	s.ensures = frame
	s.protected(n, at, popped)
	s.ensures = frame.outer
	end := s.here()
	s.out.concat(inline)
	cont := s.here()

	span := clause.Loc
	if clause.Statements != nil {
		span, at = clause.Statements.Loc, s.at(clause.Statements)
	}
	unwinding := s.handler(iseq.Ensure, "ensure in ", span, int(at.line))
	unwinding.ensureStatements(clause)
	handler := unwinding.at(clause).getLocal(errorInfo).rethrow()
	if start.next == end {
		return
	}
	bounds := append(frame.bounds, end)
	for i := 0; i < len(bounds); i += 2 {
		s.catch(iseq.CatchEnsure, handler, bounds[i], bounds[i+1], cont)
	}
}

func (s *scope) ensureStatements(n *syntax.EnsureNode) {
	if n.Statements != nil {
		s.compile(n.Statements, true)
	}
}

// canInlineEnsures reports whether a jump may run ensure clauses in line. It
// may not where a rescue would wrongly cover those copies; a throw is used there.
func (s *scope) canInlineEnsures() bool {
	for frame := s.ensures; s.inRescued && frame != nil; frame = frame.outer {
		if frame.clause != nil {
			return false
		}
	}
	return true
}

// inlineEnsures runs the ensure clauses out to the nearest loop, or all of them.
func (s *scope) inlineEnsures(all bool) {
	innermost := s.ensures
	for frame := innermost; frame != nil && (all || frame.clause != nil); frame = frame.outer {
		if frame.clause == nil {
			continue
		}
		before, after := s.here(), s.newLabel()
		frame.bounds = append(frame.bounds, before, after)
		s.ensures = frame.outer
		s.ensureStatements(frame.clause)
		s.place(after)
	}
	s.ensures = innermost
}
