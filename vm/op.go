package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// An op is an instruction, or a run of them, in the form that exec runs: fixed
// in width, and naming the slots that it reads and writes. See decode.go.
type op struct {
	code opcode       // what exec does with it now
	fast opcode       // the same when nothing is traced or redefined
	insn insns.Opcode // the instruction whose general handler can always stand in
	form opForm
	at   int32 // the index of that instruction

	// Slots are byte offsets from self. An op that takes its operands off the
	// stack has the first in a, and their number in b.
	dst, a, b int32
	c         int32          // a third slot, or the distance of a jump in bytes
	data      unsafe.Pointer // a constant or an inline cache
}

const opSize = int32(unsafe.Sizeof(op{}))

type opForm uint8

const (
	formImmediate opForm = 1 << iota // b is an Integer, not a slot
	// The result goes straight to a branch. That is still the next op, for when
	// the result comes from a call, but a fast path takes the branch itself.
	formBranchIf
	formBranchUnless
)

// An opcode selects a fast path in exec.
type opcode uint8

const (
	opGeneral opcode = iota // none: step runs the instruction's handler
	opTraced                // the same, after reporting events
	opFresh                 // the same, after noting its operands for the native tier
	opMetered               // the same, and weighs what it has allocated
	opEntry                 // counts, and passes to native code
	opMove
	opConstant
	opGetOuter
	opSetOuter
	opGetIvar
	opSetIvar
	opGetConstant
	opJump
	opBranchIf
	opBranchUnless
	opBranchNil
	opSend
	opSuper
	opYield
	opLeave
	opToString
	opAnyToString

	opPlus
	opPlusInt
	opMinus
	opMult
	opDiv
	opMod
	opAnd
	opOr
	opShift
	opEq
	opEqInt
	opNeq
	opLt
	opLe
	opGt
	opGe
	opLtInt
	opGtInt
	opLeInt
	opGeInt
	opNot
	opNilP
	opAref
	opAset
	opLength
	opEmptyP

	firstOperator = opPlus

	// With cases for 0 and for this, a switch on a masked opcode needs no range check.
	opcodeMask opcode = 63
	_                 = opcodeMask - 1 - opEmptyP // does not compile once they outgrow it
)

func (o *op) next() *op { return (*op)(unsafe.Add(unsafe.Pointer(o), opSize)) }

func (o *op) jump(distance int32) *op { return (*op)(unsafe.Add(unsafe.Pointer(o), distance)) }

// complete gives f the result of the op that it is at, and moves it on.
func (f *frame) complete(v Value) {
	*slot(f.slots, f.pc.dst) = v
	f.pc = f.pc.next()
}

// right returns the second operand of an operator, or the first argument of a call.
func (o *op) right(slots *Value) Value {
	if o.form&formImmediate != 0 {
		return object.Int(int(o.b))
	}
	return *slot(slots, o.b)
}

// argument returns argument i of a call that has argc. Up to two may lie
// anywhere, so that a variable need not be copied to the stack first.
func (o *op) argument(slots *Value, i, argc int32) Value {
	switch {
	case i == 0:
		return o.right(slots)
	case argc == 2:
		return *slot(slots, o.c)
	}
	return *slot(slots, o.b+i*valueSize)
}

// passesBlock reports whether o is a call with block as its literal block.
func (o *op) passesBlock(block *code) bool {
	switch o.insn {
	case insns.Send, insns.SendForward, insns.InvokeSuper, insns.InvokeSuperForward:
		return (*callSite)(o.data).block == block
	}
	return false
}
