package arm64

import (
	"math"

	"github.com/garv-vm/garv/internal/native/ir"
)

// Not to be touched are x18, which is Apple's; x28, which has Go's goroutine for a
// signal handler to find; and x29 and x30, which lead back to Go. These are the assembler's own.
const (
	spareLeft, spareRight, spareOffset = 16, 17, 27
	zero                               = 31
	spareFloat                         = 31
)

var physical = func() (numbers [ir.NumRegs]uint32) {
	copy(numbers[ir.R0:], []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20})
	numbers[ir.Temp], numbers[ir.Frame], numbers[ir.Slots], numbers[ir.Scratch], numbers[ir.Context] = 21, 22, 23, 24, 25
	for i := range uint32(ir.MaxFloat) {
		numbers[ir.F0+ir.Reg(i)] = i
	}
	numbers[ir.FloatTemp] = ir.MaxFloat
	return numbers
}()

type assembler struct {
	ir.Code
	patches []patch
	far     bool // a label may be out of reach
}

type patch struct {
	at    int32
	label ir.Label
}

// Assemble returns arm64 code for a program whose labels are below labels. It runs at any address.
func (Machine) Assemble(program []ir.Instr, labels ir.Label) ir.Code {
	code := assemble(program, labels, false)
	if len(code.Bytes) >= reach {
		return assemble(program, labels, true)
	}
	return code
}

func assemble(program []ir.Instr, labels ir.Label, far bool) ir.Code {
	a := assembler{far: far, Code: ir.Code{Bytes: make([]byte, 0, 8*len(program)), Labels: make([]int32, labels), Ends: make([]int32, len(program))}}
	for i := 0; i < len(program); i++ {
		if i+1 < len(program) && a.movePair(&program[i], &program[i+1]) {
			a.Ends[i] = int32(len(a.Bytes))
			i++
		} else {
			a.instr(&program[i])
		}
		a.Ends[i] = int32(len(a.Bytes))
	}
	for _, p := range a.patches {
		link(a.Bytes[p.at:], a.Labels[p.label]-p.at)
	}
	return a.Code
}

// load sets a general register.
func (a *assembler) load(reg uint32, from ir.Operand) {
	switch {
	case from.IsImm():
		a.constant(reg, from.N)
	case from.Reg.IsFloat():
		a.three(opFromFloatBits, reg, physical[from.Reg], 0)
	case from.IsReg():
		a.three(opOrr, reg, zero, physical[from.Reg])
	default:
		a.access(loading, reg, physical[from.Reg], from.Size, from.N)
	}
}

// general returns a general register that holds o, which is spare unless o is one already.
func (a *assembler) general(o ir.Operand, spare uint32) uint32 {
	if o.IsReg() && !o.Reg.IsFloat() {
		return physical[o.Reg]
	}
	a.load(spare, o)
	return spare
}

// stored is general for what a store writes, which is the only place where register 31 always means zero.
func (a *assembler) stored(o ir.Operand, spare uint32) uint32 {
	if o == ir.Imm(0) {
		return zero
	}
	return a.general(o, spare)
}

func (a *assembler) loadFloat(reg uint32, from ir.Operand) {
	switch {
	case from.Reg.IsFloat():
		a.three(opFmov, reg, physical[from.Reg], 0)
	case from.Size == 8:
		a.access(loading|ofFloat, reg, physical[from.Reg], 8, from.N)
	default:
		a.three(opToFloatBits, reg, a.stored(from, spareRight), 0)
	}
}

func (a *assembler) float(o ir.Operand) uint32 {
	if o.Reg.IsFloat() {
		return physical[o.Reg]
	}
	a.loadFloat(spareFloat, o)
	return spareFloat
}

// writeBack stores reg in o, if that is memory.
func (a *assembler) writeBack(o ir.Operand, reg uint32) {
	if o.Size != 0 {
		a.access(storing, reg, physical[o.Reg], o.Size, o.N)
	}
}

func (a *assembler) move(to, from ir.Operand) {
	switch {
	case to == from:
	case to.Reg.IsFloat():
		a.loadFloat(physical[to.Reg], from)
	case to.IsReg():
		a.load(physical[to.Reg], from)
	case from.Reg.IsFloat() && to.Size == 8:
		a.access(storing|ofFloat, physical[from.Reg], physical[to.Reg], 8, to.N)
	default:
		a.writeBack(to, a.stored(from, spareLeft))
	}
}

// movePair writes two moves of adjacent words as one, as for the halves of a Value, and reports whether it could.
func (a *assembler) movePair(first, second *ir.Instr) bool {
	if first.Op != ir.Move || second.Op != ir.Move {
		return false
	}
	adjacent := func(o, next ir.Operand) bool { return o.Size == 8 && next == o.Plus(8) && fitsPair(o.N) }
	plain := func(o ir.Operand) bool { return o.IsReg() && !o.Reg.IsFloat() }
	to, from := first.A, first.B
	switch {
	case adjacent(to, second.A) && adjacent(from, second.B):
		a.pair(opLdp, spareLeft, spareRight, physical[from.Reg], from.N)
		a.pair(opStp, spareLeft, spareRight, physical[to.Reg], to.N)
	case adjacent(to, second.A) && second.B.Size == 0:
		a.pair(opStp, a.stored(from, spareLeft), a.stored(second.B, spareRight), physical[to.Reg], to.N)
	case adjacent(from, second.B) && plain(to) && plain(second.A) && to.Reg != from.Reg && to != second.A:
		a.pair(opLdp, physical[to.Reg], physical[second.A.Reg], physical[from.Reg], from.N)
	default:
		return false
	}
	return true
}

// arithmetic sets d to n op with.
func (a *assembler) arithmetic(op, d, n uint32, with ir.Operand) {
	const adds = 1 << 24 // or subtracts
	immediate := a.logicalImmediate
	if op&adds != 0 {
		immediate = a.addImmediate
	}
	if !with.IsImm() || !immediate(op, d, n, with.N) {
		a.three(op, d, n, a.general(with, spareRight))
	}
}

func (a *assembler) refer(word uint32, label ir.Label) {
	a.patches = append(a.patches, patch{int32(len(a.Bytes)), label})
	a.put(word)
}

// jumpIf writes a conditional branch. In a large unit, that is its opposite, over a plain one.
func (a *assembler) jumpIf(word uint32, label ir.Label) {
	const overNext = 2 << 5
	switch {
	case label == 0:
	case !a.far:
		a.refer(word, label)
	case word&^15 == opBcond:
		a.put(word ^ 1 | overNext)
		a.refer(opB, label)
	default:
		a.put(word ^ (opCbz ^ opCbnz) | overNext)
		a.refer(opB, label)
	}
}

// address sets reg to where label is.
func (a *assembler) address(reg uint32, label ir.Label) {
	if !a.far {
		a.refer(opAdr|reg, label)
		return
	}
	const back8, signExtended = 0x7fffe << 5, 1<<21 | 6<<13
	a.refer(opMovz|spareRight, label)
	a.put(0) // link fills in the distance's upper half
	a.put(opAdr | back8 | reg)
	a.three(opAdd|signExtended, reg, reg, spareRight)
}

func (a *assembler) instr(in *ir.Instr) {
	reg := physical[in.A.Reg]
	switch in.Op {
	case ir.Mark:
		a.Labels[in.Label] = int32(len(a.Bytes))
	case ir.Move:
		a.move(in.A, in.B)
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		reg = a.general(in.A, spareLeft)
		a.arithmetic([...]uint32{ir.Add: opAdds, ir.Sub: opSubs, ir.And: opAnd, ir.Or: opOrr, ir.Xor: opEor}[in.Op], reg, reg, in.B)
		a.writeBack(in.A, reg)
		a.jumpIf(opBcond|vs, in.Label)
	case ir.Mul:
		a.multiply(reg, a.general(in.B, spareRight), in.Label)
	case ir.MulHigh:
		a.three(opUmulh, reg, reg, a.general(in.B, spareRight))
	case ir.ShiftLeft, ir.ShiftRight:
		a.shift(in)
	case ir.Div, ir.Mod:
		a.divide(in)
	case ir.FloatAdd, ir.FloatSub, ir.FloatMul, ir.FloatDiv:
		a.three([...]uint32{ir.FloatAdd: opFadd, ir.FloatSub: opFsub, ir.FloatMul: opFmul, ir.FloatDiv: opFdiv}[in.Op], reg, reg, a.float(in.B))
	case ir.FloatSqrt:
		a.three(opFsqrt, reg, a.float(in.B), 0)
	case ir.IntToFloat:
		a.three(opScvtf, reg, a.general(in.B, spareRight), 0)
	case ir.FloatToInt:
		a.truncate(reg, a.float(in.B))
	case ir.Address:
		if !in.A.IsReg() {
			reg = spareLeft
		}
		a.address(reg, in.Label)
		a.writeBack(in.A, reg)
	case ir.Branch:
		a.branch(in)
	case ir.CountDown:
		reg = a.general(in.A, spareLeft)
		a.addImmediate(opSubs, reg, reg, 1)
		a.writeBack(in.A, reg)
		a.jumpIf(opBcond|mi, in.Label)
	case ir.Jump:
		a.refer(opB, in.Label)
	case ir.JumpTo:
		a.three(opBr, 0, a.general(in.A, spareLeft), 0)
	case ir.Switch:
		const threeAhead, timesFour = 3 << 5, 2 << 10
		reg = a.general(in.A, spareRight)
		a.put(opAdr | threeAhead | spareLeft)
		a.three(opAdd|timesFour, spareLeft, spareLeft, reg)
		a.three(opBr, 0, spareLeft, 0)
	case ir.Exit:
		a.put(opRet)
	}
}

// multiply sets no flag, so a product has overflowed if its upper word is more than the sign of the lower.
func (a *assembler) multiply(reg, by uint32, overflow ir.Label) {
	if overflow != 0 {
		a.three(opSmulh, spareLeft, reg, by)
	}
	a.three(opMul, reg, reg, by)
	if overflow != 0 {
		a.three(opSubs|signOf, zero, spareLeft, reg)
		a.jumpIf(opBcond|ne, overflow)
	}
}

func (a *assembler) shift(in *ir.Instr) {
	reg, n := physical[in.A.Reg], uint32(in.B.N)&63
	switch {
	case !in.B.IsImm():
		a.three([...]uint32{ir.ShiftLeft: opLslv, ir.ShiftRight: opAsrv}[in.Op], reg, reg, a.general(in.B, spareRight))
	case in.Op == ir.ShiftLeft:
		a.three(opUbfm|(63-n)<<10, reg, reg, -n&63)
	default:
		a.three(opSbfm|63<<10, reg, reg, n)
	}
}

// divide corrects sdiv, which rounds towards zero, by the sign of the remainder.
func (a *assembler) divide(in *ir.Instr) {
	const quotient, remainder = spareLeft, spareOffset
	reg, divisor := physical[in.A.Reg], a.general(in.B, spareRight)
	a.three(opSdiv, quotient, reg, divisor)
	a.three(opMsub|reg<<10, remainder, quotient, divisor)
	if in.Op == ir.Div {
		a.three(opAdd|signOf, reg, quotient, remainder)
	} else {
		a.three(opAnd|signOf, reg, divisor, remainder)
		a.three(opAdd, reg, reg, remainder)
	}
}

// truncate mends fcvtzs, which gives 0 for a NaN, and the greatest integer for what is too large. No float is that integer.
func (a *assembler) truncate(reg, from uint32) {
	const overflowFlag = 1
	a.three(opFcvtzs, reg, from, 0)
	a.constant(spareLeft, math.MinInt64)
	a.three(opFcmp, 0, from, from)
	a.three(opCcmn|vc<<12, overflowFlag, reg, 1) // unless it was a NaN, see whether adding 1 overflows
	a.three(opCsel|vs<<12, reg, spareLeft, reg)
}

var (
	conditions = [...]uint32{ir.Equal: eq, ir.NotEqual: ne, ir.Less: lt, ir.GreaterOrEqual: ge, ir.Greater: gt, ir.LessOrEqual: le,
		ir.Below: lo, ir.NotBelow: hs, ir.AnyBits: ne, ir.NoBits: eq}
	// After fcmp, lt and le would hold for a NaN.
	floatConditions = [...]uint32{ir.Equal: eq, ir.NotEqual: ne, ir.Less: mi, ir.GreaterOrEqual: ge, ir.Greater: gt, ir.LessOrEqual: ls}
)

func (a *assembler) branch(in *ir.Instr) {
	if in.A.Reg.IsFloat() {
		a.three(opFcmp, 0, physical[in.A.Reg], a.float(in.B))
		a.jumpIf(opBcond|floatConditions[in.Cond], in.Label)
		return
	}
	left, compare := a.general(in.A, spareLeft), uint32(opSubs)
	switch {
	case in.B == ir.Imm(0) && in.Cond <= ir.NotEqual:
		a.jumpIf([...]uint32{ir.Equal: opCbz, ir.NotEqual: opCbnz}[in.Cond]|left, in.Label)
		return
	case in.Cond >= ir.AnyBits:
		compare = opAnds
	}
	a.arithmetic(compare, zero, left, in.B)
	a.jumpIf(opBcond|conditions[in.Cond], in.Label)
}
