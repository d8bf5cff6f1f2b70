package amd64

import (
	"encoding/binary"

	"github.com/garv-vm/garv/internal/native/ir"
)

// The numbers of the processor's registers. rax and rdx are the assembler's own.
const rax, rcx, rdx = 0, 1, 2

var physical = [ir.NumRegs]byte{
	ir.R0: 3, ir.R0 + 1: 6, ir.R0 + 2: 7, ir.R0 + 3: 8, ir.R0 + 4: 9, ir.R0 + 5: 10, ir.R0 + 6: 11, ir.R0 + 7: 15, ir.Temp: rcx, ir.Frame: 12, ir.Slots: 13, ir.Scratch: 14, ir.Context: 5,
	ir.F0: 0, ir.F0 + 1: 1, ir.F0 + 2: 2, ir.F0 + 3: 3, ir.F0 + 4: 4, ir.F0 + 5: 5, ir.F0 + 6: 6, ir.F0 + 7: 7, ir.F0 + 8: 8, ir.F0 + 9: 9, ir.F0 + 10: 10, ir.F0 + 11: 11, ir.FloatTemp: 12,
}

// spareFloat is the assembler's own float register. Go keeps zero in xmm15.
const spareFloat = 14

// A place is the r/m operand of an instruction: a register, or memory if size is not 0.
type place struct {
	reg, size byte
	offset    int32
}

func placeOf(o ir.Operand) place { return place{physical[o.Reg], o.Size, int32(o.N)} }

type assembler struct {
	ir.Code
	patches []patch
}

type patch struct {
	end   int32
	label ir.Label
}

// Assemble returns amd64 code for a program whose labels are below labels. It runs at any address.
func (Machine) Assemble(program []ir.Instr, labels ir.Label) ir.Code {
	a := assembler{Code: ir.Code{Bytes: make([]byte, 0, 8*len(program)), Labels: make([]int32, labels), Ends: make([]int32, len(program))}}
	for i := range program {
		a.instr(&program[i])
		a.Ends[i] = int32(len(a.Bytes))
	}
	for _, p := range a.patches {
		binary.LittleEndian.PutUint32(a.Bytes[p.end-4:], uint32(a.Labels[p.label]-p.end))
	}
	return a.Code
}

func (a *assembler) put(bytes ...byte) { a.Bytes = append(a.Bytes, bytes...) }

func (a *assembler) put32(n int64) { a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, uint32(n)) }

// encode writes prefix (if not 0), REX, an opcode of one or two bytes, and ModRM.
func (a *assembler) encode(prefix byte, wide bool, opcode uint16, reg byte, rm place) {
	if prefix != 0 {
		a.put(prefix)
	}
	rex := 0x40 | reg>>3<<2 | rm.reg>>3
	if wide {
		rex |= 8
	}
	if rex != 0x40 || rm.size == 1 { // without REX, the byte registers 4 to 7 are ah to bh
		a.put(rex)
	}
	if opcode > 0xff {
		a.put(byte(opcode >> 8))
	}
	modRM := reg&7<<3 | rm.reg&7
	short := rm.offset == int32(int8(rm.offset))
	switch {
	case rm.size == 0:
		a.put(byte(opcode), 0xc0|modRM)
		return
	case short:
		a.put(byte(opcode), 0x40|modRM)
	default:
		a.put(byte(opcode), 0x80|modRM)
	}
	if rm.reg&7 == 4 { // rsp and r12 need a SIB byte
		a.put(0x24)
	}
	if short {
		a.put(byte(rm.offset))
	} else {
		a.put32(int64(rm.offset))
	}
}

func fits32(n int64) bool { return n == int64(int32(n)) }

func (p place) wide() bool { return p.size == 0 || p.size == 8 }

// load sets a general register.
func (a *assembler) load(reg byte, from ir.Operand) {
	switch rm := placeOf(from); {
	case from.IsImm() && uint64(from.N) < 1<<32:
		if reg > 7 {
			a.put(0x41)
		}
		a.put(0xb8 | reg&7)
		a.put32(from.N)
	case from.IsImm():
		a.put(0x48|reg>>3, 0xb8|reg&7)
		a.Bytes = binary.LittleEndian.AppendUint64(a.Bytes, uint64(from.N))
	case from.Reg.IsFloat():
		a.encode(0x66, true, 0x0f7e, rm.reg, place{reg: reg}) // movq
	case rm.size == 1:
		a.encode(0, false, 0x0fb6, reg, rm) // movzx
	case rm != place{reg: reg}:
		a.encode(0, rm.wide(), 0x8b, reg, rm)
	}
}

// inRegister returns a general register that holds o, which is spare unless o is one already.
func (a *assembler) inRegister(o ir.Operand, spare byte) byte {
	if o.IsReg() && !o.Reg.IsFloat() {
		return physical[o.Reg]
	}
	a.load(spare, o)
	return spare
}

// general returns o as a 64-bit r/m operand, by way of spare if need be.
func (a *assembler) general(o ir.Operand, spare byte) place {
	if o.Size == 8 {
		return placeOf(o)
	}
	return place{reg: a.inRegister(o, spare)}
}

// float returns o as the r/m operand of an SSE instruction.
func (a *assembler) float(o ir.Operand) place {
	if o.Reg.IsFloat() || o.Size == 8 {
		return placeOf(o)
	}
	a.encode(0x66, true, 0x0f6e, spareFloat, a.general(o, rax))
	return place{reg: spareFloat}
}

func (a *assembler) move(to, from ir.Operand) {
	rm := placeOf(to)
	switch {
	case to == from:
	case to.Reg.IsFloat() && from.Reg.IsFloat():
		a.encode(0, false, 0x0f28, rm.reg, placeOf(from)) // movaps
	case to.Reg.IsFloat():
		a.encode(0x66, true, 0x0f6e, rm.reg, a.general(from, rax)) // movq
	case to.IsReg():
		a.load(rm.reg, from)
	case from.Reg.IsFloat():
		a.encode(0xf2, false, 0x0f11, physical[from.Reg], rm) // movsd
	case to.Size == 1:
		a.encode(0, false, 0x88, a.inRegister(from, rax), rm)
	case from.IsImm() && fits32(from.N):
		a.encode(0, rm.wide(), 0xc7, 0, rm)
		a.put32(from.N)
	default:
		a.encode(0, rm.wide(), 0x89, a.inRegister(from, rax), rm)
	}
}

// The rows of the processor's table of arithmetic instructions.
const (
	aluAdd, aluOr, aluAnd, aluSub, aluXor, aluCmp = 0, 1, 4, 5, 6, 7
)

func (a *assembler) alu(row byte, rm place, with ir.Operand) {
	switch {
	case with.IsImm() && rm.size == 1:
		a.encode(0, false, 0x80, row, rm)
		a.put(byte(with.N))
	case with.IsImm() && with.N == int64(int8(with.N)):
		a.encode(0, rm.wide(), 0x83, row, rm)
		a.put(byte(with.N))
	case with.IsImm() && fits32(with.N):
		a.encode(0, rm.wide(), 0x81, row, rm)
		a.put32(with.N)
	case rm.size == 0:
		a.encode(0, true, uint16(row<<3|3), rm.reg, a.general(with, rdx))
	default:
		a.encode(0, rm.wide(), uint16(row<<3|1), a.inRegister(with, rdx), rm)
	}
}

// The processor's condition codes.
const (
	ccOverflow, ccNotBelow, ccEqual, ccNotEqual, ccAbove, ccSign, ccParity = 0x0, 0x3, 0x4, 0x5, 0x7, 0x8, 0xa
)

var conditionCodes = [...]byte{ir.Equal: 4, ir.NotEqual: 5, ir.Less: 0xc, ir.GreaterOrEqual: 0xd, ir.Greater: 0xf, ir.LessOrEqual: 0xe, ir.Below: 2, ir.NotBelow: 3, ir.AnyBits: 5, ir.NoBits: 4}

func (a *assembler) jump(label ir.Label, opcode ...byte) {
	a.put(opcode...)
	a.put32(0)
	a.patches = append(a.patches, patch{int32(len(a.Bytes)), label})
}

func (a *assembler) jumpIf(cc byte, label ir.Label) {
	if label != 0 {
		a.jump(label, 0x0f, 0x80|cc)
	}
}

func (a *assembler) instr(in *ir.Instr) {
	rm := placeOf(in.A)
	switch in.Op {
	case ir.Mark:
		a.Labels[in.Label] = int32(len(a.Bytes))
	case ir.Move:
		a.move(in.A, in.B)
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		a.alu([...]byte{ir.Add: aluAdd, ir.Sub: aluSub, ir.And: aluAnd, ir.Or: aluOr, ir.Xor: aluXor}[in.Op], rm, in.B)
		a.jumpIf(ccOverflow, in.Label)
	case ir.Mul:
		a.encode(0, true, 0x0faf, rm.reg, a.general(in.B, rax))
		a.jumpIf(ccOverflow, in.Label)
	case ir.MulHigh:
		a.load(rax, in.B)
		a.encode(0, true, 0xf7, 4, rm) // mul, into rdx and rax
		a.encode(0, true, 0x8b, rm.reg, place{reg: rdx})
	case ir.ShiftLeft, ir.ShiftRight:
		a.shift(in)
	case ir.Div, ir.Mod:
		a.divide(in)
	case ir.FloatAdd, ir.FloatSub, ir.FloatMul, ir.FloatDiv, ir.FloatSqrt:
		opcode := [...]uint16{ir.FloatAdd: 0x0f58, ir.FloatSub: 0x0f5c, ir.FloatMul: 0x0f59, ir.FloatDiv: 0x0f5e, ir.FloatSqrt: 0x0f51}[in.Op]
		a.encode(0xf2, false, opcode, rm.reg, a.float(in.B))
	case ir.IntToFloat:
		a.encode(0, false, 0x0f57, rm.reg, rm) // xorps, so as not to wait for the old value
		a.encode(0xf2, true, 0x0f2a, rm.reg, a.general(in.B, rax))
	case ir.FloatToInt:
		a.encode(0xf2, true, 0x0f2c, rm.reg, a.float(in.B))
	case ir.Address:
		a.jump(in.Label, 0x48, 0x8d, 0x05) // lea rax, whose operand is relative as a jump's is
		a.encode(0, true, 0x89, rax, rm)
	case ir.Branch:
		a.branch(in)
	case ir.CountDown:
		a.alu(aluSub, rm, ir.Imm(1))
		a.jumpIf(ccSign, in.Label)
	case ir.Jump:
		a.jump(in.Label, 0xe9)
	case ir.JumpTo:
		a.encode(0, false, 0xff, 4, a.general(in.A, rax))
	case ir.Switch:
		a.encode(0, true, 0x6b, rdx, a.general(in.A, rdx)) // imul by the length of a jump
		a.put(5)
		a.put(0x48, 0x8d, 0x05) // lea rax, past the next two instructions
		a.put32(5)
		a.put(0x48, 0x01, 0xd0, 0xff, 0xe0) // add rax, rdx; jmp rax
	case ir.Exit:
		a.put(0xc3)
	}
}

// shift works round the count having to be in rcx, which is also the IR's Temp.
func (a *assembler) shift(in *ir.Instr) {
	row, rm := [...]byte{ir.ShiftLeft: 4, ir.ShiftRight: 7}[in.Op], placeOf(in.A)
	if in.B.IsImm() {
		a.encode(0, true, 0xc1, row, rm)
		a.put(byte(in.B.N))
		return
	}
	a.load(rdx, ir.In(ir.Temp))
	a.load(rcx, in.B)
	if rm.reg == rcx {
		rm.reg = rdx
	}
	a.encode(0, true, 0xd3, row, rm)
	a.encode(0, true, 0x8b, rcx, place{reg: rdx})
}

// divide corrects idiv, which rounds towards zero, by the sign of the remainder.
func (a *assembler) divide(in *ir.Instr) {
	result := placeOf(in.A)
	a.load(rax, in.A)
	a.load(result.reg, in.B)
	a.put(0x48, 0x99) // cqo
	a.encode(0, true, 0xf7, 7, result)
	if in.Op == ir.Mod {
		a.encode(0, true, 0x8b, rax, place{reg: rdx})
	}
	a.encode(0, true, 0xc1, 7, place{reg: rdx}) // now -1 if the remainder is negative
	a.put(63)
	if in.Op == ir.Mod {
		a.encode(0, true, aluAnd<<3|3, rdx, result)
	}
	a.encode(0, true, aluAdd<<3|3, rax, place{reg: rdx})
	a.encode(0, true, 0x8b, result.reg, place{reg: rax})
}

func (a *assembler) branch(in *ir.Instr) {
	if in.A.IsReg() && in.A.Reg.IsFloat() {
		a.floatBranch(in)
		return
	}
	rm := placeOf(in.A)
	if in.A.IsImm() || rm.size == 1 && !in.B.IsImm() {
		rm = place{reg: a.inRegister(in.A, rax)}
	}
	switch {
	case in.Cond < ir.AnyBits:
		a.alu(aluCmp, rm, in.B)
	case rm.size == 1:
		a.encode(0, false, 0xf6, 0, rm) // test
		a.put(byte(in.B.N))
	default:
		a.encode(0, rm.wide(), 0x85, a.inRegister(in.B, rdx), rm)
	}
	a.jumpIf(conditionCodes[in.Cond], in.Label)
}

// floatBranch asks only "above" of ucomisd, which a NaN never is.
func (a *assembler) floatBranch(in *ir.Instr) {
	left, right := placeOf(in.A), a.float(in.B)
	if in.Cond == ir.Less || in.Cond == ir.LessOrEqual {
		if right.size != 0 {
			a.encode(0xf2, false, 0x0f10, spareFloat, right)
			right = place{reg: spareFloat}
		}
		left, right = right, left
	}
	a.encode(0x66, false, 0x0f2e, left.reg, right)
	switch in.Cond {
	case ir.Less, ir.Greater:
		a.jumpIf(ccAbove, in.Label)
	case ir.LessOrEqual, ir.GreaterOrEqual:
		a.jumpIf(ccNotBelow, in.Label)
	case ir.Equal:
		a.put(0x70|ccParity, 6) // over the next jump
		a.jumpIf(ccEqual, in.Label)
	default:
		a.jumpIf(ccParity, in.Label)
		a.jumpIf(ccNotEqual, in.Label)
	}
}
