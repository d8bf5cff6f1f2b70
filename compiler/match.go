package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A pattern match keeps its state in stack slots under the subject. The
// first is always there. The others explain a failure, and exist only when
// there is a single pattern, whose failure raises.
const (
	slotDeconstructed = iota // what deconstruct gave: nil if not yet called, false if it cannot be
	slotMessage
	slotKeyMissing // whether to raise NoMatchingPatternKeyError
	slotMatchee
	slotKey
	explainingSlots
)

// beginMatch pushes the state and the subject.
func (s *scope) beginMatch(subject syntax.Node, explain bool, at emitter) matcher {
	if explain {
		at.putNil().putNil().put(false).putNil()
	}
	at.putNil()
	s.value(subject)
	return matcher{s: s, explain: explain, cached: true, above: 2}
}

// endMatch drops the subject and the state.
func (m matcher) endMatch(at emitter) emitter {
	if m.explain {
		return at.drop(explainingSlots + 1)
	}
	return at.drop(2)
}

// caseIn compiles all the patterns of a case, then the else, then the bodies.
func (s *scope) caseIn(n *syntax.CaseMatchNode, at emitter, popped bool) {
	m := s.beginMatch(n.Predicate, n.ElseClause == nil && len(n.Conditions) == 1, at)
	bodies, done, ways := s.newList(), s.newLabel(), s.choose(n, "case")
	for _, clause := range n.Conditions {
		body, next := s.newLabel(), s.newLabel()
		s.into(&bodies, func() {
			s.place(body)
			m.endMatch(s.at(clause))
			ways.count("in", clause.Statements, clause.Span(), s.at(clause))
			s.clause(clause.Statements, popped)
			s.at(clause).jump(done)
		})
		s.at(clause.Pattern).dup()
		m.pattern(clause.Pattern, body, next)
		s.place(next).pin()
	}
	s.here()
	ways.countElse(n.ElseClause, n, at)
	if m.explain {
		s.raiseExplained(done, at, popped)
	} else {
		if n.ElseClause != nil {
			at.pop().pop()
			s.compile(n.ElseClause, popped)
			at.jump(done).putNil()
		} else {
			at.putCore().put(iseq.NoMatchingPatternError).topn(2).send("core#raise", 2)
			at.drop(3).result(popped).jump(done).num(insns.DupN, 1)
		}
		at.result(!popped)
	}
	s.out.concat(bodies)
	s.place(done)
}

// matchPredicate compiles a in pattern, which gives true or false.
func (s *scope) matchPredicate(n *syntax.MatchPredicateNode, at emitter, popped bool) {
	yes, no, done := s.newLabel(), s.newLabel(), s.newLabel()
	m := s.beginMatch(n.Value, false, at)
	at.dup()
	m.pattern(n.Pattern, yes, no)
	s.place(no)
	if at.pop().pop(); !popped {
		at.put(false)
	}
	at.jump(done).putNil()
	s.place(yes)
	if m.endMatch(at); !popped {
		at.put(true)
	}
	at.jump(done)
	s.place(done)
}

// matchRequired compiles a => pattern, which gives nil or raises.
func (s *scope) matchRequired(n *syntax.MatchRequiredNode, at emitter, popped bool) {
	yes, no, done := s.newLabel(), s.newLabel(), s.newLabel()
	m := s.beginMatch(n.Value, true, at)
	at.dup()
	m.pattern(n.Pattern, yes, no)
	s.place(no)
	s.raiseExplained(done, at, popped)
	s.place(yes)
	m.endMatch(at).result(popped).jump(done)
	s.place(done)
}

// raiseExplained raises the error that the state describes.
func (s *scope) raiseExplained(done *label, at emitter, popped bool) {
	keyMissing, raised := s.newLabel(), s.newLabel()
	describe := func(class iseq.Builtin) {
		at.put(class).putCore().putText("%p: %s").topn(4).topn(slotMessage+6).send("core#sprintf", 3)
	}
	at.putCore().topn(slotKeyMissing + 2).ifTrue(keyMissing)
	describe(iseq.NoMatchingPatternError)
	at.send("core#raise", 2).jump(raised)
	s.place(keyMissing)
	describe(iseq.NoMatchingPatternKeyError)
	at.topn(slotMatchee + 4).topn(slotKey + 5)
	at.call("new", site{argc: 3, flags: iseq.KwArg, keywords: []string{"matchee", "key"}}, nil).send("core#raise", 1)
	s.place(raised)
	at.drop(explainingSlots+2).result(popped).jump(done).num(insns.DupN, explainingSlots).result(!popped)
}
