package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// An Op is an instruction, or a run of them, in the form that exec runs: fixed
// in width, and naming the slots that it reads and writes. See decode.go.
type Op struct {
	Code Opcode       // what exec does with it now
	Fast Opcode       // the same when nothing is traced or redefined
	Insn insns.Opcode // the instruction whose general handler can always stand in
	Form OpForm
	At   int32 // the index of that instruction

	// Slots are byte offsets from self. An op that takes its operands off the
	// stack has the first in a, and their number in b.
	Dst, A, B int32
	C         int32          // a third slot, or the distance of a jump in bytes
	Data      unsafe.Pointer // a constant or an inline cache
}

const opSize = int32(unsafe.Sizeof(Op{}))

type OpForm uint8

const (
	FormImmediate OpForm = 1 << iota // b is an Integer, not a slot
	// The result goes straight to a branch. That is still the next op, for when
	// the result comes from a call, but a fast path takes the branch itself.
	FormBranchIf
	FormBranchUnless
)

// An Opcode selects a fast path in exec.
type Opcode uint8

const (
	OpGeneral Opcode = iota // none: step runs the instruction's handler
	OpTraced                // the same, after reporting events
	OpFresh                 // the same, after noting its operands for the native tier
	OpMetered               // the same, and weighs what it has allocated
	OpEntry                 // counts, and passes to native code
	OpMove
	OpConstant
	OpGetOuter
	OpSetOuter
	OpGetIvar
	OpSetIvar
	OpGetConstant
	OpJump
	OpBranchIf
	OpBranchUnless
	OpBranchNil
	OpSend
	OpSuper
	OpYield
	OpLeave
	OpToString
	OpAnyToString

	OpPlus
	OpPlusInt
	OpMinus
	OpMult
	OpDiv
	OpMod
	OpAnd
	OpOr
	OpShift
	OpEq
	OpEqInt
	OpNeq
	OpLt
	OpLe
	OpGt
	OpGe
	OpLtInt
	OpGtInt
	OpLeInt
	OpGeInt
	OpNot
	OpNilP
	OpAref
	OpAset
	OpLength
	OpEmptyP

	FirstOperator = OpPlus

	// With cases for 0 and for this, a switch on a masked opcode needs no range check.
	opcodeMask Opcode = 63
	_                 = opcodeMask - 1 - OpEmptyP // does not compile once they outgrow it
)

func (o *Op) Next() *Op { return (*Op)(unsafe.Add(unsafe.Pointer(o), opSize)) }

func (o *Op) Jump(distance int32) *Op { return (*Op)(unsafe.Add(unsafe.Pointer(o), distance)) }

// complete gives f the result of the op that it is at, and moves it on.
func (f *Frame) complete(v Value) {
	*slot(f.slots, f.pc.Dst) = v
	f.pc = f.pc.Next()
}

// right returns the second operand of an operator, or the first argument of a call.
func (o *Op) right(slots *Value) Value {
	if o.Form&FormImmediate != 0 {
		return object.Int(int(o.B))
	}
	return *slot(slots, o.B)
}

// argument returns argument i of a call that has argc. Up to two may lie
// anywhere, so that a variable need not be copied to the stack first.
func (o *Op) argument(slots *Value, i, argc int32) Value {
	switch {
	case i == 0:
		return o.right(slots)
	case argc == 2:
		return *slot(slots, o.C)
	}
	return *slot(slots, o.B+i*ValueSize)
}

// passesBlock reports whether o is a call with block as its literal block.
func (o *Op) passesBlock(block *Code) bool {
	switch o.Insn {
	case insns.Send, insns.SendForward, insns.InvokeSuper, insns.InvokeSuperForward:
		return (*CallSite)(o.Data).Block == block
	}
	return false
}

// Site returns the call site of o, or nil if it has none.
func (o *Op) Site() *CallSite {
	switch {
	case o.Fast >= FirstOperator, o.Fast == OpSend, o.Fast == OpSuper, o.Fast == OpYield, o.Fast == OpToString:
	case o.Insn == insns.OptNew, o.Insn == insns.Send, o.Insn == insns.OptSendWithoutBlock, o.Insn == insns.SendForward:
	case o.Insn == insns.InvokeSuper, o.Insn == insns.InvokeSuperForward, o.Insn == insns.InvokeBlock:
	default:
		return nil
	}
	return (*CallSite)(o.Data)
}

func (code Opcode) String() string { return opcodeNames[code] }

var opcodeNames = [...]string{OpGeneral: "general", OpEntry: "entry", OpMove: "move", OpConstant: "constant", OpGetOuter: "getOuter",
	OpSetOuter: "setOuter", OpGetIvar: "getIvar", OpSetIvar: "setIvar", OpGetConstant: "getConstant", OpJump: "jump",
	OpBranchIf: "branchIf", OpBranchUnless: "branchUnless", OpBranchNil: "branchNil", OpSend: "send", OpSuper: "super",
	OpYield: "yield", OpLeave: "leave", OpToString: "toString", OpAnyToString: "anyToString", OpPlus: "plus", OpPlusInt: "plusInt",
	OpMinus: "minus", OpMult: "mult", OpDiv: "div", OpMod: "mod", OpAnd: "and", OpOr: "or", OpShift: "shift", OpEq: "eq",
	OpEqInt: "eqInt", OpNeq: "neq", OpLt: "lt", OpLe: "le", OpGt: "gt", OpGe: "ge", OpLtInt: "ltInt", OpGtInt: "gtInt",
	OpLeInt: "leInt", OpGeInt: "geInt", OpNot: "not", OpNilP: "nilP", OpAref: "aref", OpAset: "aset", OpLength: "length", OpEmptyP: "emptyP"}
