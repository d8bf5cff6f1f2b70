package compiler

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// optimize runs the passes that are on. They share one walk: each instruction
// goes through them all before the next is looked at. So a rule that looks
// ahead sees getlocal and send, and one that looks back sees what those became.
func (s *scope) optimize() {
	peephole, specialize, unify := s.enabled(Peephole), s.enabled(SpecializedInstructions), s.enabled(OperandUnification)
	redone := false
	for e := s.body.head.next; e != nil; e = e.next {
		if e == s.horizon {
			s.horizon = nil
		}
		if e.kind != insnElement {
			continue
		}
		if peephole {
			s.peephole(e)
		}
		if specialize {
			s.specialize(e)
		}
		if unify {
			unifyOperands(e)
		}
		redone = redone || s.block != nil && (e.Op == insns.Throw || e.target == s.block.redo)
	}
	// A block needs its opening nop only if something may go back to just after it.
	if nop := s.body.head.next.next; s.block != nil && !redone && nop.is(insns.Nop) {
		nop.remove()
	}
}

// unifyOperands folds the commonest operands into the opcode.
//
//	getlocal x, 0    getlocal_WC_0 x
//	putobject 1      putobject_INT2FIX_1_
func unifyOperands(e *element) {
	switch {
	case e.Op == insns.GetLocal && e.B <= 1:
		e.Op, e.B = insns.GetLocalWC0+insns.Opcode(e.B), 0
	case e.Op == insns.SetLocal && e.B <= 1:
		e.Op, e.B = insns.SetLocalWC0+insns.Opcode(e.B), 0
	case e.Op == insns.PutObject:
		if n, ok := e.Ref.(int64); ok && (n == 0 || n == 1) {
			e.Op, e.Ref = insns.PutObjectInt2Fix0+insns.Opcode(n), nil
		}
	}
}

// specialize replaces a send with an instruction that has a fast path.
//
//	a + b            opt_plus
//	a.m              opt_send_without_block
//	[a, b].max       a; b; opt_newarray_send
func (s *scope) specialize(e *element) {
	switch e.Op {
	case insns.NewArray:
		skipNewArray(e)
	case insns.DupArray:
		if send := includeCall(e.next); send != nil && readsVariable(e.next) {
			send.become(insns.OptDupArraySend, 1, 0, e.Ref, "include?")
			e.remove()
		}
	case insns.Send:
		call := e.Call()
		if op, ok := fastPath(call); ok {
			if e.Op = op; op == insns.OptNeq {
				e.Ref, e.Ref2 = s.callInfo("==", site{argc: 1}, false), call
			}
			e.Events |= iseq.EventCCall | iseq.EventCReturn
		} else if e.Ref2 == nil && !call.Has(iseq.ArgsBlockArg) {
			e.Op = insns.OptSendWithoutBlock
		}
	}
}

// fastPath returns the instruction that stands for a call, if there is one.
func fastPath(call *iseq.CallInfo) (op insns.Opcode, ok bool) {
	argc := 1
	switch call.Name {
	case "length":
		op, argc = insns.OptLength, 0
	case "size":
		op, argc = insns.OptSize, 0
	case "empty?":
		op, argc = insns.OptEmptyP, 0
	case "nil?":
		op, argc = insns.OptNilP, 0
	case "succ":
		op, argc = insns.OptSucc, 0
	case "!":
		op, argc = insns.OptNot, 0
	case "[]=":
		op, argc = insns.OptAset, 2
	case "+":
		op = insns.OptPlus
	case "-":
		op = insns.OptMinus
	case "*":
		op = insns.OptMult
	case "/":
		op = insns.OptDiv
	case "%":
		op = insns.OptMod
	case "==":
		op = insns.OptEq
	case "!=":
		op = insns.OptNeq
	case "=~":
		op = insns.OptRegexpMatch2
	case "<":
		op = insns.OptLt
	case "<=":
		op = insns.OptLe
	case ">":
		op = insns.OptGt
	case ">=":
		op = insns.OptGe
	case "<<":
		op = insns.OptLtLt
	case "[]":
		op = insns.OptAref
	case "&":
		op = insns.OptAnd
	case "|":
		op = insns.OptOr
	default:
		return 0, false
	}
	return op, call.Has(iseq.ArgsSimple) && call.Argc == argc
}

// sends reports whether e calls the named method with argc plain arguments.
func (e *element) sends(name string, argc int) bool {
	return e.sendsSimply(argc) && e.Call().Name == name
}

func (e *element) sendsSimply(argc int) bool {
	return e.is(insns.Send) && e.Call().Has(iseq.ArgsSimple) && e.Call().Argc == argc
}

// putsString reports whether e pushes a string literal.
func (e *element) putsString() bool {
	if e.is(insns.PutObject) {
		_, ok := e.Ref.(iseq.String)
		return ok
	}
	return e.is(insns.PutString) || e.is(insns.PutChilledString)
}

func readsVariable(e *element) bool {
	return e.is(insns.GetLocal) || e.is(insns.GetInstanceVariable) || e.is(insns.PutSelf)
}

// includeCall finds the send of include? whose argument is what first pushes,
// or a chain of calls on that with no arguments.
func includeCall(first *element) *element {
	if !first.isInsn() {
		return nil
	}
	send := first.next
	for send.sendsSimply(0) {
		send = send.next
	}
	if send.sends("include?", 1) {
		return send
	}
	return nil
}

// skipNewArray avoids making an array that is only asked one question.
func skipNewArray(e *element) {
	next := e.next
	// absorb makes e stand in for send, whose arguments join the array's elements on the stack.
	absorb := func(send *element, method int32) {
		e.become(insns.OptNewArraySend, e.A+int32(send.Call().Argc), method, nil, nil)
		e.remove()
		send.prev.insertAfter(e)
		send.remove()
	}
	switch {
	case next.sends("max", 0):
		absorb(next, iseq.NewArrayMax)
	case next.sends("min", 0):
		absorb(next, iseq.NewArrayMin)
	case next.sends("hash", 0):
		absorb(next, iseq.NewArrayHash)
	case next.putsString() && next.next.sends("pack", 1):
		absorb(next.next, iseq.NewArrayPack)
	case next.putsString() && next.next.is(insns.GetLocal) && packsIntoBuffer(next.next.next):
		absorb(next.next.next, iseq.NewArrayPackBuffer)
	case next.putsString() || next.is(insns.PutObject) || readsVariable(next):
		if send := includeCall(next); send != nil {
			send.become(insns.OptNewArraySend, e.A+1, iseq.NewArrayInclude, nil, nil)
			e.remove()
		}
	}
}

func packsIntoBuffer(e *element) bool {
	if !e.is(insns.Send) || e.Ref2 != nil {
		return false
	}
	call := e.Call()
	return call.Name == "pack" && call.StackArgs() == 2 && len(call.Keywords) == 1 && call.Keywords[0] == "buffer"
}
