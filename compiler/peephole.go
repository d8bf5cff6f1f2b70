package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// peephole rewrites e and its neighbours. Most rules need them to be adjacent
// in the list, so a label or an event between two instructions keeps them apart.
func (s *scope) peephole(e *element) {
	for range maxHops {
		if !s.simplifyFlow(e) {
			break
		}
	}
	next := e.next
	switch e.Op {
	case insns.Pop:
		s.skipPush(e)
	case insns.Dup:
		skipRepeatedWrite(e)
	case insns.GetLocal:
		skipSelfAssignment(e)
	case insns.GetBlockParam: // if block needs no Proc
		if next.branchesOnTruth() {
			e.Op = insns.GetBlockParamProxy
		}
	case insns.NewRange:
		foldStringRange(e)
	case insns.NewArray:
		if e.A == 0 && foldFreeze(e, insns.OptAryFreeze, iseq.Array{}) {
			break
		}
		skipSplat(e)
		s.skipExpansion(e)
	case insns.DupArray:
		if next.is(insns.ConcatArray) || next.is(insns.ConcatToArray) { // these only read it
			e.Op = insns.PutObject
		} else if !foldFreeze(e, insns.OptAryFreeze, e.Ref) {
			if skipSplat(e); e.next.is(insns.ExpandArray) {
				e.Op = insns.PutObject
			}
		}
	case insns.ConcatArray:
		skipSplat(e)
	case insns.SplatArray:
		skipSplat(e)
		s.shareKeywords(e)
	case insns.NewHash:
		if e.A == 0 {
			foldFreeze(e, insns.OptHashFreeze, iseq.Hash{})
		}
	case insns.DupHash:
		foldFreeze(e, insns.OptHashFreeze, e.Ref)
	case insns.AnyToString:
		if next.is(insns.ConcatStrings) && next.A == 1 {
			next.remove()
		}
	case insns.PutObject, insns.PutString, insns.PutChilledString:
		if text, ok := e.Ref.(iseq.String); ok {
			s.foldText(e, text)
		}
	case insns.ConcatStrings:
		s.mergeConcats(e)
	}
}

// skipPush avoids making a value that the pop e throws away.
//
//	putobject 2; pop         (nothing)
//	newarray 2; pop          adjuststack 2
//	concatstrings 2; pop     adjuststack 2
func (s *scope) skipPush(e *element) {
	push := e.prev
	if !push.isInsn() {
		return
	}
	switch push.Op {
	case insns.PutObject, insns.PutNil, insns.PutSelf, insns.PutString, insns.PutChilledString, insns.Dup, insns.DupArray,
		insns.GetLocal, insns.GetBlockParam, insns.GetBlockParamProxy, insns.GetInstanceVariable:
		push.remove()
		e.remove()
	case insns.NewArray:
		if discardElements(push) {
			e.remove()
		}
	case insns.ConcatArray: // to_a must still be called
		splat := s.like(push, insns.SplatArray)
		splat.Ref = false
		push.prev.insertAfter(splat)
		push.Op = insns.Pop
	case insns.ConcatStrings:
		if push.A == 1 {
			push.remove()
		} else {
			push.Op = insns.AdjustStack
			e.remove()
		}
	}
}

// discardElements makes a newarray drop its elements. It returns false if one is left for the caller to pop.
func discardElements(e *element) bool {
	if e.A <= 1 {
		e.remove()
		return e.A == 0
	}
	e.Op = insns.AdjustStack
	return true
}

func sameLocal(a, b *element) bool { return b.is(insns.SetLocal) && a.A == b.A && a.B == b.B }

// skipRepeatedWrite writes x once in x = x = a. e is the dup before the first write.
func skipRepeatedWrite(e *element) {
	first := e.next
	switch {
	case !first.is(insns.SetLocal):
	case sameLocal(first, first.next):
		first.remove()
		e.remove()
	case first.next.is(insns.Dup) && sameLocal(first, first.next.next):
		second := first.next.next
		first.next.remove()
		second.remove()
	}
}

// skipSelfAssignment removes x = x, keeping the read if its value is used.
func skipSelfAssignment(e *element) {
	source := e
	if e.next.is(insns.Dup) {
		source = e.next
	}
	if sameLocal(e, source.next) {
		source.next.remove()
		source.remove()
	}
}

// foldStringRange makes "a".."z" a literal.
func foldStringRange(e *element) {
	high := e.prevCode()
	if !high.putsString() || isJumpedTo(high) || isJumpedTo(e) {
		return
	}
	if low := high.prevCode(); low.putsString() && !isJumpedTo(low) {
		e.become(insns.PutObject, 0, 0, iseq.Range{Begin: low.Ref, End: high.Ref, Exclusive: e.A != 0}, nil)
		low.remove()
		high.remove()
	}
}

func isJumpedTo(e *element) bool {
	for e = e.prev; e != nil && !e.isInsn(); e = e.prev {
		if e.refs > 0 {
			return true
		}
	}
	return false
}

// foldFreeze turns [1].freeze or {}.freeze into one instruction.
func foldFreeze(e *element, op insns.Opcode, literal iseq.Literal) bool {
	send := e.next
	if !send.sends("freeze", 0) {
		return false
	}
	e.become(op, 0, 0, literal, send.Ref)
	send.remove()
	return true
}

// skipSplat removes a splatarray of what e has just made an array.
func skipSplat(e *element) {
	if e.next.is(insns.SplatArray) {
		e.next.remove()
	}
}

// skipExpansion avoids an array that is made only to be spread.
//
//	a, b = c, d          c; d; swap
//	a, b, c = d, e       d; e; putnil; opt_reverse 3
func (s *scope) skipExpansion(e *element) {
	expand := e.next
	if !expand.is(insns.ExpandArray) || expand.B != 0 {
		return
	}
	expand.remove()
	if e.A == 2 && expand.A == 2 {
		e.become(insns.Swap, 0, 0, nil, nil)
		return
	}
	for ; e.A > expand.A; e.A-- {
		e.prev.insertAfter(s.like(e, insns.Pop))
	}
	for ; e.A < expand.A; e.A++ {
		e.prev.insertAfter(s.like(e, insns.PutNil))
	}
	e.Op = insns.OptReverse
}

// shareKeywords passes the literal keywords of m(*a, k: 1) without copying them. e is the splatarray.
func (s *scope) shareKeywords(e *element) {
	hash := e.next
	if e.Ref != false || !hash.is(insns.DupHash) {
		return
	}
	send, want := hash.next, iseq.ArgsSplat|iseq.KwSplat|iseq.KwSplatMut
	if send.is(insns.GetLocal) || send.is(insns.GetInstanceVariable) || send.is(insns.GetBlockParamProxy) {
		send, want = send.next, want|iseq.ArgsBlockArg
	}
	if send.is(insns.Send) && send.Call().Flags&(want|iseq.ArgsBlockArg) == want {
		hash.Op = insns.PutObject
		send.Call().Flags &^= iseq.KwSplatMut
	}
}

// foldText drops an empty last part of an interpolation, and makes a literal of a regexp with one literal part.
func (s *scope) foldText(e *element, text iseq.String) {
	switch next := e.next; {
	case next.is(insns.ConcatStrings) && text.Bytes == "":
		if next.A--; next.A == 1 {
			next.remove()
		}
		e.remove()
	case next.is(insns.ToRegexp) && next.B == 1:
		e.become(insns.PutObject, 0, 0, s.regexp(text, int(next.A), syntax.Span(next.Span)), nil)
		next.remove()
	}
}

// mergeConcats joins the strings of an inner and an outer interpolation in one step.
func (s *scope) mergeConcats(e *element) {
	if outer := e.next; outer.is(insns.ConcatStrings) {
		e.A += outer.A - 1
		outer.remove()
	}
}
