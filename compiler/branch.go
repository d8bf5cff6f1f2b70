package compiler

import (
	"math"
	"math/big"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// shortCircuit compiles && or || for its value.
//
//	a && b    a; dup; branchunless done; pop; b; done:
func (s *scope) shortCircuit(left syntax.Node, skip insns.Opcode, right syntax.Node, at emitter, popped bool) {
	done := s.newLabel()
	s.value(left)
	at.keep(popped).branch(skip, done).discard(!popped)
	s.compile(right, popped)
	s.place(done)
}

// test compiles a condition as jumps to yes and no, with no value in between.
// A label that it never jumps to is left with no references.
//
//	a && b    a; branchunless no; jump more; more: b; branchunless no; jump yes
func (s *scope) test(node syntax.Node, yes, no *label) { s.testAt(node, yes, no, s.at(node)) }

func (s *scope) testAt(node syntax.Node, yes, no *label, at emitter) {
	s.enter(node)
	defer s.exit()
	switch n := node.(type) {
	case *syntax.AndNode:
		more := s.newLabel()
		s.testLeft(n.Left, more, no, more)
		s.testAt(n.Right, yes, no, at)
	case *syntax.OrNode:
		more := s.newLabel()
		s.testLeft(n.Left, yes, more, more)
		s.testAt(n.Right, yes, no, at)
	case *syntax.FalseNode, *syntax.NilNode:
		at.jump(no)
	case *syntax.TrueNode, *syntax.IntegerNode, *syntax.FloatNode, *syntax.RationalNode, *syntax.ImaginaryNode,
		*syntax.StringNode, *syntax.SymbolNode, *syntax.RegularExpressionNode, *syntax.LambdaNode:
		at.jump(yes)
	case *syntax.FlipFlopNode:
		s.flipFlop(n, yes, no, at)
	case *syntax.DefinedNode:
		s.defined(n.Value, at, true)
		at.ifFalse(no).jump(yes)
	default:
		code := s.aside(func() { s.value(node) })
		switch only := code.only(); {
		case !only.is(insns.PutObject):
			s.out.concat(code)
			at.ifFalse(no).jump(yes)
		case only.Ref == nil || only.Ref == false:
			at.jump(no)
		default:
			at.jump(yes)
		}
	}
}

// testLeft tests the left side of && or ||. more, which is yes or no, leads to the right side.
func (s *scope) testLeft(n syntax.Node, yes, no, more *label) {
	code := s.aside(func() { s.test(n, yes, no) })
	if only := code.only(); only.is(insns.Jump) && only.target == more {
		return
	}
	if s.out.concat(code); more.refs > 0 {
		s.place(more)
	}
}

// conditional compiles if, unless and ?:, leaving out an arm that cannot run.
//
//	a ? b : c          a; branchunless no; jump yes
//	           yes:    b; jump done
//	           no:     c
//	           done:
func (s *scope) conditional(n, predicate syntax.Node, then *syntax.StatementsNode, otherwise syntax.Node, at emitter, popped bool) {
	yes, no, done := s.newLabel(), s.newLabel(), s.newLabel()
	s.test(predicate, yes, no)
	var ways *chooser
	if is[*syntax.UnlessNode](n) && yes.refs > 0 && no.refs > 0 {
		ways = s.choose(n, "unless")
	} else if yes.refs > 0 && no.refs > 0 {
		ways = s.choose(n, "if")
	}
	if yes.refs > 0 {
		s.place(yes)
		ways.countArm(n, true, at)
		s.clause(then, popped)
		if no.refs > 0 {
			at.jump(done).discard(!popped)
		}
	}
	if no.refs > 0 {
		s.place(no)
		ways.countArm(n, false, at)
		s.optional(otherwise, s.latest(), popped)
	}
	if done.refs > 0 {
		s.place(done)
	}
}

func (s *scope) unless(n *syntax.UnlessNode, at emitter, popped bool) {
	var then *syntax.StatementsNode
	var otherwise syntax.Node
	if n.ElseClause != nil {
		then = n.ElseClause.Statements
	}
	if n.Statements != nil {
		otherwise = n.Statements
	}
	s.conditional(n, n.Predicate, then, otherwise, at, popped)
}

// elseClause compiles the else of a case, which may be nil.
func (s *scope) elseClause(n *syntax.ElseNode, popped bool) {
	if n == nil {
		s.latest().result(popped)
		return
	}
	s.compile(n, popped)
}

// flipFlop tests a..b, whose state is a special variable of the method.
func (s *scope) flipFlop(n *syntax.FlipFlopNode, yes, no *label, at emitter) {
	key, on := iseq.SpecialFlipFlops+s.nextFlipFlop(), s.newLabel()
	at.nums(insns.GetSpecial, key, 0).ifTrue(on)
	s.flipFlopBound(n.Left, at)
	if at.ifFalse(no).put(true).num(insns.SetSpecial, key); n.Has(syntax.ExcludeEnd) {
		at.jump(yes)
	}
	s.place(on)
	s.flipFlopBound(n.Right, at)
	at.ifFalse(yes).put(false).num(insns.SetSpecial, key).jump(yes)
}

// evalFlipFlops is where the flip-flops of an eval start, clear of those of the method around it.
const evalFlipFlops = 64

func (s *scope) nextFlipFlop() int {
	home, _ := s.home()
	counter := &home.flipFlops
	if home.running && s.opts.FlipFlops != nil {
		counter = s.opts.FlipFlops
	}
	*counter++
	return *counter - 1 + bit(home.running)*evalFlipFlops
}

// flipFlopBound pushes one end of a flip-flop. An integer is compared with the input's line number.
func (s *scope) flipFlopBound(n syntax.Node, at emitter) {
	if s.valueOrNil(n, at); is[*syntax.IntegerNode](n) {
		s.at(n).ref(insns.GetGlobal, "$.").send("==", 1)
	}
}

func (s *scope) flipFlopValue(n *syntax.FlipFlopNode, at emitter, popped bool) {
	yes, no, done := s.newLabel(), s.newLabel(), s.newLabel()
	s.flipFlop(n, yes, no, at)
	s.place(yes)
	at.put(true).jump(done)
	s.place(no)
	at.put(false)
	s.place(done)
	at.discard(popped)
}

// caseWhen compiles all the tests of a case, then the else, then the bodies.
// If every when is a literal, a table jumps past the tests.
//
//	case a                   a; dup; opt_case_dispatch {1 => one}, other
//	when 1 then b            putobject 1; topn 1; send :===; branchif one
//	else c          other:   pop; c; jump done
//	end             one:     pop; b; jump done
//	                done:
func (s *scope) caseWhen(n *syntax.CaseNode, at emitter, popped bool) {
	if n.Predicate == nil {
		s.caseWithoutSubject(n, at, popped)
		return
	}
	tests, bodies := s.newList(), s.newList()
	other, done := s.newLabel(), s.newLabel()
	table := &dispatchTable{usable: s.enabled(SpecializedInstructions), seen: map[any]bool{}}
	ways := s.choose(n, "case")
	for _, when := range n.Conditions {
		body := s.newLabel()
		s.into(&tests, func() {
			for _, pattern := range when.Conditions {
				table.add(s, pattern, body)
				s.whenTest(pattern, body)
			}
		})
		s.into(&bodies, func() {
			s.place(body)
			s.at(when).pop()
			ways.count("when", when.Statements, when.Span(), s.at(when))
			s.clause(when.Statements, popped)
			s.at(when).jump(done)
		})
	}
	if s.value(n.Predicate); table.usable {
		at.dup().branch(insns.OptCaseDispatch, other)
		s.out.last.Ref = table
	}
	s.out.concat(tests)
	s.place(other)
	ways.countElse(n.ElseClause, n, at)
	if n.ElseClause == nil {
		at.pop().result(popped).jump(done)
	} else {
		if at = s.at(n.ElseClause); n.ElseClause.Statements != nil {
			at = s.at(n.ElseClause.Statements)
		}
		at.pop()
		s.compile(n.ElseClause, popped)
		at.jump(done)
	}
	s.out.concat(bodies)
	s.place(done)
}

// whenTest jumps to body if pattern matches the subject, which stays on the stack.
func (s *scope) whenTest(pattern syntax.Node, body *label) {
	at := s.at(pattern)
	switch pattern.(type) {
	case *syntax.SplatNode:
		at.dup()
		s.value(pattern)
		at.num(insns.CheckMatch, iseq.MatchCase|iseq.MatchArray).ifTrue(body)
		return
	case *syntax.StringNode:
		at.put(s.literal(pattern))
	default:
		s.value(pattern)
	}
	at.topn(1).fcall("===", 1).ifTrue(body)
}

// caseWithoutSubject compiles a case whose whens are plain conditions.
func (s *scope) caseWithoutSubject(n *syntax.CaseNode, at emitter, popped bool) {
	bodies, done, ways := s.newList(), s.newLabel(), s.choose(n, "case")
	for _, when := range n.Conditions {
		body := s.newLabel()
		s.into(&bodies, func() {
			s.place(body)
			ways.count("when", when.Statements, when.Span(), at)
			s.clause(when.Statements, popped)
			at.jump(done)
		})
		for _, condition := range when.Conditions {
			if is[*syntax.SplatNode](condition) {
				s.at(condition).putNil()
				s.value(condition)
				s.at(condition).num(insns.CheckMatch, iseq.MatchWhen|iseq.MatchArray).ifTrue(body)
				continue
			}
			next := s.newLabel()
			s.test(condition, body, next)
			s.place(next)
		}
	}
	ways.countElse(n.ElseClause, n, at)
	s.elseClause(n.ElseClause, popped)
	at.jump(done)
	s.out.concat(bodies)
	s.place(done)
}

// A dispatchTable is the operand of opt_case_dispatch, before its labels are resolved.
type dispatchTable struct {
	usable bool
	keys   []iseq.Literal
	bodies []*label
	seen   map[any]bool
}

func (t *dispatchTable) add(s *scope, pattern syntax.Node, body *label) {
	switch pattern.(type) {
	case *syntax.NilNode, *syntax.TrueNode, *syntax.FalseNode, *syntax.IntegerNode, *syntax.FloatNode,
		*syntax.SymbolNode, *syntax.StringNode, *syntax.SourceFileNode, *syntax.SourceLineNode:
	default:
		t.usable = false
	}
	if !t.usable {
		return
	}
	key := s.literal(pattern)
	if f, ok := key.(float64); ok && f == math.Trunc(f) && !math.IsInf(f, 0) { // since 1.0 === 1
		whole, _ := big.NewFloat(f).Int(nil)
		if key = whole; whole.IsInt64() {
			key = whole.Int64()
		}
	}
	if id := identity(key); !t.seen[id] {
		t.seen[id] = true
		t.keys, t.bodies = append(t.keys, key), append(t.bodies, body)
	}
}
