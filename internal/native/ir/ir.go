// Package ir is the language between the translator and the back ends. It knows
// neither Ruby nor any processor.
//
// It is that of a two-address machine with general registers, float registers,
// and four that hold base addresses. A back end says how many of the first two
// kinds it has. There is no stack and no call: code is entered, jumps about, and
// comes back with Exit.
//
//	move  r0, [slots+24]
//	add   r0, 1 overflow L7
//	if    r0 < r1 goto L2
package ir

import (
	"fmt"
	"strings"
)

// A Reg is a register of the IR.
type Reg uint8

// The registers. The zero Reg is none.
const (
	NoReg Reg = iota
	R0        // the first of at most MaxGeneral
	R1
)

// The registers that have a fixed use, and then those for floats.
const (
	Temp Reg = R0 + MaxGeneral + iota // for a value that lives from one instruction to the next few
	Frame
	Slots
	Scratch
	Context // what the code was entered with
	FloatTemp
	F0 // the first of at most MaxFloat

	NumRegs = F0 + MaxFloat
)

// The most registers that a back end may offer. A set of registers fits in 64 bits.
const MaxGeneral, MaxFloat = 18, 24

// IsFloat reports whether r holds floats.
func (r Reg) IsFloat() bool { return r >= FloatTemp }

func (r Reg) String() string {
	switch {
	case r >= F0:
		return fmt.Sprint("f", int(r-F0))
	case r >= Temp:
		return [...]string{"temp", "frame", "slots", "scratch", "context", "ftemp"}[r-Temp]
	}
	return fmt.Sprint("r", int(r)-int(R0))
}

// An Operand is a number, a register, or memory at a register plus a number.
type Operand struct {
	Reg  Reg
	Size uint8 // of the memory, in bytes; 0 for a number or a register
	N    int64
}

// Imm returns the number n.
func Imm(n int64) Operand { return Operand{N: n} }

// In returns the register r.
func In(r Reg) Operand { return Operand{Reg: r} }

// At returns the 8 bytes at base plus offset.
func At(base Reg, offset uintptr) Operand { return Operand{base, 8, int64(offset)} }

// Narrow returns the first 1 or 4 bytes of a memory operand, which read as unsigned.
func (o Operand) Narrow(size uint8) Operand { return Operand{o.Reg, size, o.N} }

// Plus returns the memory n bytes further on.
func (o Operand) Plus(n int64) Operand { return Operand{o.Reg, o.Size, o.N + n} }

// IsImm reports whether o is a number.
func (o Operand) IsImm() bool { return o.Reg == NoReg }

// IsReg reports whether o is a register.
func (o Operand) IsReg() bool { return o.Reg != NoReg && o.Size == 0 }

func (o Operand) String() string {
	switch {
	case o.IsImm() && (o.N < -1<<20 || o.N > 1<<20):
		return fmt.Sprintf("%#x", uint64(o.N))
	case o.IsImm():
		return fmt.Sprint(o.N)
	case o.IsReg():
		return o.Reg.String()
	case o.Size != 8:
		return fmt.Sprintf("[%s%+d]:%d", o.Reg, o.N, o.Size)
	}
	return fmt.Sprintf("[%s%+d]", o.Reg, o.N)
}

// A Label is a place in a program. The zero Label is none.
type Label int32

// An Op is an operation of the IR.
type Op uint8

// The operations. Those from Add to FloatToInt set the register A from itself
// and B; for Add, Sub, And, Or and Xor it may be memory. Add, Sub and Mul jump to
// their Label, if any, on overflow. A shift is by less than 64. Two Moves in a row
// that copy two words of memory may be done as one, so those must not half overlap.
const (
	Mark Op = iota // Label is here
	Move           // A = B, bit for bit; either may be memory, or both
	Add
	Sub
	Mul
	MulHigh // the upper word of the product, without sign
	And
	Or
	Xor
	ShiftLeft
	ShiftRight // keeps the sign
	Div        // rounds down; B is positive
	Mod        // likewise
	FloatAdd
	FloatSub
	FloatMul
	FloatDiv
	FloatSqrt
	IntToFloat
	FloatToInt // truncates; gives the least integer if it cannot
	Address    // A = where Label is; it may be memory
	Branch     // to Label if A Cond B; they are floats if A is a float register
	CountDown  // subtracts 1 from A, and jumps to Label if that makes it negative
	Jump       // to Label
	JumpTo     // to the address A
	Switch     // takes jump number A of those that follow; any other instruction ends them
	Exit       // back to Go
)

var opNames = [...]string{"", "move", "add", "sub", "mul", "mulh", "and", "or", "xor", "shl", "shr", "div", "mod",
	"fadd", "fsub", "fmul", "fdiv", "fsqrt", "itof", "ftoi", "addr", "if", "count", "goto", "goto", "switch", "exit"}

// A Cond is the condition of a Branch. With a NaN, only NotEqual holds.
type Cond uint8

// The conditions, each beside its opposite.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterOrEqual
	Greater
	LessOrEqual
	Below // without sign
	NotBelow
	AnyBits // A & B is not zero
	NoBits
)

// Not returns the opposite of a condition on integers.
func (c Cond) Not() Cond { return c ^ 1 }

func (c Cond) String() string {
	return [...]string{"==", "!=", "<", ">=", ">", "<=", "<u", ">=u", "has", "lacks"}[c]
}

// An Instr is one instruction.
type Instr struct {
	Op     Op
	Cond   Cond
	Label  Label
	Origin int32 // the caller's own, to tell where the instruction came from
	A, B   Operand
}

func (in Instr) String() string {
	var text string
	switch in.Op {
	case Mark:
		return fmt.Sprintf("L%d:", in.Label)
	case Branch:
		text = fmt.Sprint(in.A, " ", in.Cond, " ", in.B, " goto L", in.Label)
	case CountDown:
		text = fmt.Sprint(in.A, " spent L", in.Label)
	case Address:
		text = fmt.Sprint(in.A, ", L", in.Label)
	case Jump:
		text = fmt.Sprint("L", in.Label)
	case JumpTo, Switch:
		text = in.A.String()
	case Exit:
	default:
		text = fmt.Sprint(in.A, ", ", in.B)
		if in.Label != 0 {
			text += fmt.Sprint(" overflow L", in.Label)
		}
	}
	return strings.TrimSpace(fmt.Sprintf("%-5s %s", opNames[in.Op], text))
}

// Tidy removes jumps to the next instruction, and turns a branch over a jump into one branch.
func Tidy(program []Instr) []Instr {
	leadsTo := func(rest []Instr, label Label) bool {
		for ; len(rest) > 0 && rest[0].Op == Mark; rest = rest[1:] {
			if rest[0].Label == label {
				return true
			}
		}
		return false
	}
	kept := program[:0]
	for i := 0; i < len(program); i++ {
		in := program[i]
		switch {
		case in.Op == Switch:
			for ; i+1 < len(program) && program[i+1].Op == Jump; i++ {
				kept, in = append(kept, in), program[i+1]
			}
		case in.Op == Jump && leadsTo(program[i+1:], in.Label):
			continue
		case in.Op == Branch && !in.A.Reg.IsFloat() && i+1 < len(program) && program[i+1].Op == Jump && leadsTo(program[i+2:], in.Label):
			i++
			in.Cond, in.Label = in.Cond.Not(), program[i].Label
		}
		kept = append(kept, in)
	}
	return kept
}

// Code is a program as machine code.
type Code struct {
	Bytes  []byte
	Labels []int32 // the offset of each label
	Ends   []int32 // the offset after each instruction
}
