package compiler

import "github.com/garv-vm/garv/insns"

// The peephole rules of this file simplify jumps and remove dead code.

func opposite(branch insns.Opcode) insns.Opcode {
	if branch == insns.BranchIf {
		return insns.BranchUnless
	}
	return insns.BranchIf
}

func (e *element) branchesOnTruth() bool { return e.is(insns.BranchIf) || e.is(insns.BranchUnless) }

// destination returns the code that a jump leads to. It gives that code the
// events on the way, so that a rule can tell whether skipping it would lose one.
func (e *element) destination() *element {
	to := e.target.nextCode()
	for passed := e.target; to.isInsn() && passed != to; passed = passed.next {
		to.Events |= passed.Events
	}
	return to
}

// release drops a reference to l, and l itself with the last one.
func (l *label) release() {
	if l.refs--; l.refs == 0 {
		l.remove()
	}
}

// retarget points e at l, and reports whether that is a change.
func (e *element) retarget(l *label) bool {
	old := e.target
	if old == l {
		return false
	}
	e.target = l
	l.refs++
	old.release()
	return true
}

// maxHops bounds the following of jumps to jumps, which may form a circle.
const maxHops = 10_000

// simplifyFlow applies the rules for e if it is a jump of any kind, and reports whether to look at it again.
func (s *scope) simplifyFlow(e *element) (again bool) {
	switch e.Op {
	case insns.Jump:
		return s.simplifyJump(e)
	case insns.BranchIf, insns.BranchUnless, insns.BranchNil:
		return s.simplifyBranch(e)
	case insns.Leave:
		s.removeDeadCode(e.next)
	}
	return false
}

// simplifyJump applies the rules for a jump, and reports whether to look at e again.
//
//	jump L; L:                    (nothing)
//	jump L; ... L: jump M         jump M
//	jump L; ... L: leave          leave
//	branchif L; jump M; L:        branchunless M
//	branchif L; jump L            pop; jump L
func (s *scope) simplifyJump(e *element) (again bool) {
	to, next := e.destination(), e.nextCode()
	switch branch := e.prev; {
	case to == next:
		e.target.release()
		e.remove()
		return false
	case to != e && to.is(insns.Jump) && to.target != e.target && to.Events == 0:
		e.retarget(to.target)
		s.removeDeadCode(e.next)
		return true
	case to.is(insns.Leave):
		e.target.release()
		e.Insn, e.target = to.Insn, nil
		return true
	case branch.branchesOnTruth():
		if taken := branch.destination(); taken == next {
			if branch.Op = opposite(branch.Op); branch.retarget(e.target) {
				e.remove() // its label stays counted, as it does in CRuby
			}
			return false
		} else if taken == to {
			branch.become(insns.Pop, 0, 0, nil, nil)
			branch.Line, branch.Span, branch.Events = e.Line, e.Span, 0
		}
	}
	return s.removeDeadCode(e.next)
}

// simplifyBranch applies the rules for a conditional jump, and reports whether it became a jump.
//
//	branchif L; ... L: jump M                 branchif M
//	dup; branchif L; ... L: dup; branchif M   dup; branchif M
//	putobject true; branchif L                jump L
//	putnil; branchif L                        (nothing)
func (s *scope) simplifyBranch(e *element) (again bool) {
	copied := e.prev.is(insns.Dup)
	to := e.destination()
	for range maxHops {
		if copied && to.is(insns.Dup) && to.next.is(e.Op) {
			to = to.next
		} else if !to.is(insns.Jump) {
			return s.foldBranch(e, copied)
		}
		if !e.retarget(to.target) {
			break
		}
		if to = to.destination(); !to.isInsn() {
			break
		}
	}
	return false
}

// foldBranch decides a branch on a value that the instruction before it has just made.
func (s *scope) foldBranch(e *element, copied bool) (taken bool) {
	source := e.prev
	if copied && source.prev.isInsn() {
		source = source.prev
	}
	switch {
	case source.is(insns.PutObject):
		taken = e.Op == insns.BranchIf && source.Ref != false || e.Op == insns.BranchUnless && source.Ref == false
	case source.is(insns.PutString), source.is(insns.DupArray), source.is(insns.NewArray):
		taken = e.Op == insns.BranchIf
	case source.is(insns.PutNil):
		taken = e.Op != insns.BranchIf
	default:
		return false
	}
	if copied || source.Op != insns.NewArray {
		e.prev.remove()
	} else if !discardElements(source) {
		e.prev.insertAfter(s.like(source, insns.Pop))
	}
	if !taken {
		e.target.release()
		e.remove()
		return false
	}
	if copied {
		e.insertAfter(s.like(source, insns.PutNil))
	}
	e.Op = insns.Jump
	return true
}

// like makes an instruction for the same source as e.
func (s *scope) like(e *element, op insns.Opcode) *element {
	made := s.elements.alloc(insnElement)
	made.Op, made.Line, made.Span = op, e.Line, e.Span
	return made
}

// removeDeadCode removes what follows a jump or leave, and reports whether there was any.
func (s *scope) removeDeadCode(first *element) bool {
	if first == nil || first.refs > 0 || s.anchoredAhead(first) {
		return false
	}
	last := lastDead(first)
	if last == s.horizon {
		s.horizon = nil
	}
	for e := first; e != nil; e = e.next {
		if e.isInsn() && e.target != nil {
			e.target.release()
		}
		if e.remove(); e == last {
			break
		}
	}
	return true
}

// anchoredAhead reports whether something that the assembler measures from
// lies between first and the next leave. CRuby then keeps all dead code before it.
func (s *scope) anchoredAhead(first *element) bool {
	if s.horizon == nil {
		s.horizon = first
		for e := first; e.next != nil && !e.is(insns.Leave) && !e.isAnchor(); e = e.next {
			s.horizon = e.next
		}
	}
	return s.horizon.isAnchor()
}

func (e *element) isAnchor() bool { return e.pinned || e.kind >= unwindElement }

// lastDead finds the end of the dead code that starts at first: a leave, or
// the last element before a label that live code names.
func lastDead(first *element) *element {
	last, e := first, first
	for ; e != nil && e.refs <= e.deadRefs; e = e.next {
		if e.kind == labelElement {
			continue
		}
		if last = e; e.is(insns.Leave) {
			break
		}
		if e.target != nil {
			e.target.deadRefs++
		}
	}
	for seen := first; seen != e; seen = seen.next {
		if seen.target != nil {
			seen.target.deadRefs = 0
		}
	}
	return last
}
