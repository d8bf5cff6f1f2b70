package arm64

import (
	"strings"
	"testing"

	"github.com/garv-vm/garv/internal/native/ir"
)

// listing has golang.org/x/arch, which shares nothing with the encoder, read a program back.
func listing(far bool, program ...ir.Instr) string {
	var lines []string
	code := assemble(append([]ir.Instr{{Op: ir.Mark, Label: 1}}, program...), 2, far).Bytes
	for ; len(code) > 0; code = code[instructionSize:] {
		text, _ := Machine{}.Disassemble(code, 0)
		lines = append(lines, strings.TrimSpace(text))
	}
	return strings.Join(lines, "; ")
}

func TestEncodings(t *testing.T) {
	r0, r1, f0, f1 := ir.In(ir.R0), ir.In(ir.R1), ir.In(ir.F0), ir.In(ir.F0+1)
	slot := ir.At(ir.Slots, 16)
	do := func(op ir.Op, a, b ir.Operand) []ir.Instr { return []ir.Instr{{Op: op, A: a, B: b}} }
	jumping := func(op ir.Op, a ir.Operand, cond ir.Cond, b ir.Operand) []ir.Instr {
		return []ir.Instr{{Op: op, A: a, Cond: cond, B: b, Label: 1}}
	}
	for _, test := range []struct {
		program []ir.Instr
		far     bool
		want    string
	}{
		{program: do(ir.Move, r0, ir.Imm(0)), want: "mov x0, #0x0"},
		{program: do(ir.Move, r0, ir.Imm(-2)), want: "mov x0, #0xfffffffffffffffe"},
		{program: do(ir.Move, r1, ir.Imm(0x1234_0000_5678)), want: "mov x1, #0x5678; movk x1, #0x1234, lsl #32"},
		{program: do(ir.Move, r0, slot.Narrow(1)), want: "ldrb w0, [x23,#16]"},
		{program: do(ir.Move, r0, slot.Plus(-19).Narrow(4)), want: "ldur w0, [x23,#-3]"},
		{program: do(ir.Move, slot.Plus(0x8000), ir.Imm(0)), want: "mov x27, #0x8010; str xzr, [x23,x27]"},
		{program: do(ir.Move, slot, f1), want: "str d1, [x23,#16]"},
		{program: do(ir.Move, f1, r0), want: "fmov d1, x0"},
		{program: append(do(ir.Move, slot, r0), do(ir.Move, slot.Plus(8), ir.Imm(0))...), want: "stp x0, xzr, [x23,#16]"},
		{program: append(do(ir.Move, r0, slot), do(ir.Move, r1, slot.Plus(8))...), want: "ldp x0, x1, [x23,#16]"},
		{program: append(do(ir.Move, r0, ir.At(ir.R0, 0)), do(ir.Move, r1, ir.At(ir.R0, 8))...), want: "ldr x0, [x0]; ldr x1, [x0,#8]"},
		{program: do(ir.Add, r0, ir.Imm(-5)), want: "subs x0, x0, #0x5"},
		{program: do(ir.And, slot.Narrow(1), ir.Imm(^0x30)), want: "ldrb w16, [x23,#16]; and x16, x16, #0xffffffffffffffcf; strb w16, [x23,#16]"},
		{program: do(ir.Or, r0, ir.Imm(5)), want: "mov x17, #0x5; orr x0, x0, x17"},
		{program: do(ir.ShiftLeft, r0, ir.Imm(4)), want: "lsl x0, x0, #4"},
		{program: do(ir.ShiftRight, r0, r1), want: "asr x0, x0, x1"},
		{program: do(ir.Mod, r0, r1), want: "sdiv x16, x0, x1; msub x27, x16, x1, x0; and x0, x1, x27, asr #63; add x0, x0, x27"},
		{program: do(ir.FloatDiv, f0, slot), want: "ldr d31, [x23,#16]; fdiv d0, d0, d31"},
		{program: do(ir.FloatToInt, r0, f1), want: "fcvtzs x0, d1; mov x16, #0x8000000000000000; fcmp d1, d1; ccmn x0, #0x1, #0x1, vc; csel x0, x16, x0, vs"},
		{program: do(ir.Switch, r1, ir.Operand{}), want: "adr x16, .+0xc; add x16, x16, x1, lsl #2; br x16"},
		{program: jumping(ir.Mul, r0, 0, r1), want: "smulh x16, x0, x1; mul x0, x0, x1; cmp x16, x0, asr #63; b.ne .+0xfffffffffffffff4"},
		{program: jumping(ir.Branch, r0, ir.NoBits, ir.Imm(6)), want: "tst x0, #0x6; b.eq .+0xfffffffffffffffc"},
		{program: jumping(ir.Branch, f0, ir.Less, f1), want: "fcmp d0, d1; b.mi .+0xfffffffffffffffc"},
		{program: jumping(ir.Branch, r0, ir.Equal, ir.Imm(0)), want: "cbz x0, .+0x0"},
		{program: jumping(ir.Branch, r0, ir.Equal, ir.Imm(0)), far: true, want: "cbnz x0, .+0x8; b .+0xfffffffffffffffc"},
		{program: jumping(ir.Address, r0, 0, ir.Operand{}), far: true,
			want: "mov x17, #0x0; movk x17, #0x0, lsl #16; adr x0, .+0xfffffffffffffff8; add x0, x0, w17, sxtw"},
	} {
		if got := listing(test.far, test.program...); got != test.want {
			t.Errorf("%v:\n got %s\nwant %s", test.program, got, test.want)
		}
	}
}

func TestReservedRegistersAreLeftAlone(t *testing.T) {
	for r := ir.R0; r <= ir.Context; r++ {
		if n := physical[r]; n == 18 || n >= 28 || n == spareLeft || n == spareRight || n == spareOffset {
			t.Errorf("%v is x%d", r, n)
		}
	}
}
