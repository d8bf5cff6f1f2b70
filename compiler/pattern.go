package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/iseq"
)

// A matcher compiles patterns. The code for one consumes the top value, and
// jumps one way if it matches and another if not.
type matcher struct {
	s       *scope
	explain bool // record why a match fails
	cached  bool // the value is the subject itself, so slotDeconstructed applies to it
	above   int  // how many values lie above the state, the one being matched included
}

// over returns a matcher for when n more values have been pushed.
func (m matcher) over(n int) matcher {
	m.above += n
	return m
}

// part returns a matcher for a part of the value, which lies n above it.
func (m matcher) part(n int) matcher {
	m.cached = false
	return m.over(n)
}

// require goes on if the top value matches, and otherwise jumps to no.
func (m matcher) require(n syntax.Node, no *label) {
	yes := m.s.newLabel()
	m.pattern(n, yes, no)
	m.s.place(yes)
}

func (m matcher) pattern(node syntax.Node, yes, no *label) {
	s := m.s
	at := s.at(node)
	s.enter(node)
	defer s.exit()
	switch n := node.(type) {
	case *syntax.ArrayPatternNode:
		m.array(n, yes, no, at)
	case *syntax.FindPatternNode:
		m.find(n, yes, no, at)
	case *syntax.HashPatternNode:
		m.hash(n, yes, no, at)
	case *syntax.LocalVariableTargetNode:
		at.setLocal(s.lookup(n.Name, n.Depth)).jump(yes)
	case *syntax.CapturePatternNode:
		failed := s.newLabel()
		at.dup()
		m.over(1).require(n.Value, failed)
		m.pattern(n.Target, yes, failed)
		at.putNil()
		s.place(failed)
		at.pop().jump(no)
	case *syntax.AlternationPatternNode:
		first, second := s.newLabel(), s.newLabel()
		at.dup()
		m.over(1).pattern(n.Left, first, second)
		s.place(first)
		at.pop().jump(yes).putNil()
		s.place(second)
		m.pattern(n.Right, yes, no)
	case *syntax.IfNode:
		m.guard(n.Statements.Body[0], n.Predicate, insns.BranchIf, yes, no, at)
	case *syntax.UnlessNode:
		m.guard(n.Statements.Body[0], n.Predicate, insns.BranchUnless, yes, no, at)
	case *syntax.ParenthesesNode:
		m.pattern(n.Body, yes, no)
	case *syntax.ImplicitNode:
		m.pattern(n.Value, yes, no)
	case *syntax.PinnedVariableNode:
		m.pattern(n.Variable, yes, no)
	case *syntax.PinnedExpressionNode:
		m.caseEqual(n.Expression)
		at.ifTrue(yes).jump(no)
	default:
		m.caseEqual(n)
		at.ifTrue(yes).jump(no)
	}
}

// record stores the message on top of the stack in the state, and pops it.
func (m matcher) record(at emitter) {
	at.setn(m.above + slotMessage + 1).put(false).setn(m.above + slotKeyMissing + 2).pop().pop()
}

// onFailure runs explain if the result of a test, which is on the stack, makes branch fall through.
func (m matcher) onFailure(branch insns.Opcode, at emitter, explain func()) {
	if m.explain {
		passed := m.s.newLabel()
		at.dup().branch(branch, passed)
		explain()
		m.s.place(passed)
	}
}

// check jumps to failed unless the test of the value under it passed. more
// pushes any further arguments for the format, and returns how many.
func (m matcher) check(format string, more func() int, failed *label, at emitter) {
	m.onFailure(insns.BranchIf, at, func() {
		at.putCore().putText(format).topn(3)
		argc := 2
		if more != nil {
			argc += more()
		}
		m.over(1).record(at.send("core#sprintf", argc))
	})
	at.ifFalse(failed)
}

// caseEqual replaces the top value with the result of n === value.
func (m matcher) caseEqual(n syntax.Node) {
	at := m.s.at(n)
	if m.s.value(n); m.explain {
		at.num(insns.DupN, 2)
	}
	at.num(insns.CheckMatch, iseq.MatchCase)
	m.onFailure(insns.BranchIf, at, func() {
		at.putCore().putText("%p === %p does not return true").topn(3).topn(5).send("core#sprintf", 3)
		m.over(2).record(at)
	})
	if m.explain {
		at.setn(2).pop().pop()
	}
}

// guard compiles pattern if condition, or unless.
func (m matcher) guard(pattern, condition syntax.Node, passes insns.Opcode, yes, no *label, at emitter) {
	m.require(pattern, no)
	m.s.value(condition)
	m.onFailure(passes, at, func() { m.record(at.putText("guard clause does not return true")) })
	at.branch(opposite(passes), no).jump(yes)
}

// constant tests the Point of Point[x, y], if there is one, and keeps the value.
func (m matcher) constant(n syntax.Node, failed *label) {
	if n != nil {
		m.s.at(n).dup()
		m.over(1).caseEqual(n)
		m.s.at(n).ifFalse(failed)
	}
}

// deconstruct replaces the value with its elements, asking the subject only once in a case.
func (m matcher) deconstruct(failed, wrongType *label, at emitter) {
	s, cache := m.s, m.above+slotDeconstructed
	ask, ready := s.newLabel(), s.newLabel()
	if m.cached {
		at.topn(cache).ifNil(ask).topn(cache).ifFalse(failed).pop().topn(cache - 1).jump(ready)
	} else {
		at.jump(ask)
	}
	s.place(ask)
	if at.dup().putSymbol("deconstruct").send("respond_to?", 1); m.cached {
		at.setn(cache + 1)
	}
	m.check("%p does not respond to #deconstruct", nil, failed, at)
	if at.send("deconstruct", 0); m.cached {
		at.setn(cache)
	}
	at.dup().num(insns.CheckType, iseq.TypeArray).ifFalse(wrongType)
	s.place(ready)
}

// checkLength tests that the array has exactly, or at least, n elements.
func (m matcher) checkLength(n int, exact bool, failed *label, at emitter) {
	operator, format := ">=", "%p length mismatch (given %p, expected %p+)"
	if exact {
		operator, format = "==", "%p length mismatch (given %p, expected %p)"
	}
	at.dup().send("length", 0).putInt(n).send(operator, 1)
	m.check(format, func() int {
		at.dup().send("length", 0).putInt(n)
		return 2
	}, failed, at)
}

// conclude ends a pattern that has held values on the stack: with success, then
// the code for a deconstruction of the wrong type, then the code for failure.
func (m matcher) conclude(held int, complaint string, wrongType, failed, yes, no *label, at emitter) {
	repeat := func(op insns.Opcode) emitter {
		for range held {
			at.op(op)
		}
		return at
	}
	repeat(insns.Pop).jump(yes)
	repeat(insns.PutNil)
	m.s.place(wrongType)
	at.putCore().put(iseq.TypeError).putText(complaint).send("core#raise", 2).pop()
	m.s.place(failed)
	repeat(insns.Pop).jump(no)
}

// array compiles [a, *b, c]. If it is needed, the size of the rest is kept under the array.
func (m matcher) array(n *syntax.ArrayPatternNode, yes, no *label, at emitter) {
	failed, wrongType := m.s.newLabel(), m.s.newLabel()
	fixed, held := len(n.Requireds)+len(n.Posts), 1
	var rest syntax.Node
	if splat, ok := n.Rest.(*syntax.SplatNode); ok {
		rest = splat.Expression
	}
	if rest != nil || len(n.Posts) > 0 {
		at.putInt(0).swap()
		m, held = m.over(1), 2
	}
	m.constant(n.Constant, failed)
	m.deconstruct(failed, wrongType, at)
	m.checkLength(fixed, n.Rest == nil, failed, at)
	for i, element := range n.Requireds {
		at.dup().putInt(i).send("[]", 1)
		m.part(1).require(element, failed)
	}
	if rest != nil {
		at.dup().putInt(len(n.Requireds)).topn(1).send("length", 0).putInt(fixed).send("-", 1).setn(4).send("[]", 2)
		m.part(1).require(rest, failed)
	} else if len(n.Posts) > 0 {
		at.dup().send("length", 0).putInt(fixed).send("-", 1).setn(2).pop()
	}
	for i, element := range n.Posts {
		at.dup().putInt(len(n.Requireds)+i).topn(3).send("+", 1).send("[]", 1)
		m.part(1).require(element, failed)
	}
	m.conclude(held, "deconstruct must return Array", wrongType, failed, yes, no, at)
}

// find compiles [*a, b, *c] as a loop. Above the array lie its length, the
// last index worth trying, and the index being tried.
func (m matcher) find(n *syntax.FindPatternNode, yes, no *label, at emitter) {
	s, size := m.s, len(n.Requireds)
	failed, wrongType := s.newLabel(), s.newLabel()
	m.constant(n.Constant, failed)
	m.deconstruct(failed, wrongType, at)
	m.checkLength(size, false, failed, at)

	advance, found, exhausted := s.newLabel(), s.newLabel(), s.newLabel()
	at.dup().send("length", 0).dup().putInt(size).send("-", 1).putInt(0)
	try := s.here()
	at.dup().topn(2).send("<=", 1).ifFalse(exhausted)
	for i, element := range n.Requireds {
		if at.topn(3).topn(1); i > 0 {
			at.putInt(i).send("+", 1)
		}
		at.send("[]", 1)
		m.part(4).require(element, advance)
	}
	if n.Left.Expression != nil {
		at.topn(3).putInt(0).topn(2).send("[]", 2)
		m.part(4).require(n.Left.Expression, exhausted)
	}
	if n.Right.Expression != nil {
		at.topn(3).topn(1).putInt(size).send("+", 1).topn(3).send("[]", 2)
		m.part(4).require(n.Right.Expression, exhausted)
	}
	at.jump(found)
	s.place(advance)
	at.putInt(1).send("+", 1).jump(try)
	s.place(exhausted)
	if at.drop(3); m.explain {
		m.record(at.putCore().putText("%p does not match to find pattern").topn(2).send("core#sprintf", 2))
	}
	at.jump(failed).num(insns.DupN, 3)
	s.place(found)
	at.drop(3)
	m.conclude(1, "deconstruct must return Array", wrongType, failed, yes, no, at)
}

// hash compiles {a: b, **c}. It checks every key before it matches any value.
// To find the rest, it deletes the keys from a copy.
func (m matcher) hash(n *syntax.HashPatternNode, yes, no *label, at emitter) {
	s := m.s
	failed, wrongType := s.newLabel(), s.newLabel()
	keys := make(iseq.Array, len(n.Elements))
	for i, element := range n.Elements {
		keys[i] = s.literal(element.(*syntax.AssocNode).Key)
	}
	splat, _ := n.Rest.(*syntax.AssocSplatNode)
	hasRest := n.Rest != nil && (splat == nil || splat.Value != nil)
	empty := len(keys) == 0 && n.Rest == nil

	m.constant(n.Constant, failed)
	at.dup().putSymbol("deconstruct_keys").send("respond_to?", 1)
	if m.check("%p does not respond to #deconstruct_keys", nil, failed, at); hasRest || empty {
		at.putNil()
	} else {
		at.ref(insns.DupArray, keys)
	}
	at.send("deconstruct_keys", 1).dup().num(insns.CheckType, iseq.TypeHash).ifFalse(wrongType)
	fetch := "[]"
	if hasRest {
		at.send("dup", 0)
		fetch = "delete"
	}
	for _, key := range keys {
		m.checkKey(key.(iseq.Symbol), failed, at)
	}
	for i, element := range n.Elements {
		at.dup().put(keys[i]).send(fetch, 1)
		m.part(1).require(element.(*syntax.AssocNode).Value, failed)
	}
	switch {
	case empty:
		m.check("%p is not empty", nil, failed, at.dup().send("empty?", 0))
	case hasRest && splat == nil:
		m.check("rest of %p is not empty", nil, failed, at.dup().send("empty?", 0))
	case hasRest:
		at.dup()
		m.part(1).require(splat.Value, failed)
	}
	m.conclude(1, "deconstruct_keys must return Hash", wrongType, failed, yes, no, at)
}

func (m matcher) checkKey(key iseq.Symbol, failed *label, at emitter) {
	at.dup().put(key).send("key?", 1)
	m.onFailure(insns.BranchIf, at, func() {
		encoding, _ := charset.Find(string(key.Encoding))
		at.put(iseq.String{Bytes: "key not found: " + quote.Symbol(key.Name, encoding), Encoding: iseq.UTF8})
		at.setn(m.above + slotMessage + 2).put(true).setn(m.above + slotKeyMissing + 3)
		at.topn(3).setn(m.above + slotMatchee + 4).put(key).setn(m.above + slotKey + 5).drop(4)
	})
	at.ifFalse(failed)
}
