package backend

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/garv-vm/garv/internal/native/ir"
)

// evaluate runs a program whose context is the given words, and returns them afterwards.
func evaluate(t *testing.T, memory *Memory, words [4]int64, program ...ir.Instr) [4]int64 {
	t.Helper()
	address, err := memory.Install(Host().Assemble(ir.Tidy(append(program, ir.Instr{Op: ir.Exit})), 3).Bytes)
	if err != nil {
		t.Fatal(err)
	}
	context := new(words)
	for !Enter(address, unsafe.Pointer(context)) {
		runtime.Gosched()
	}
	runtime.KeepAlive(memory)
	return *context
}

func newMemory(t *testing.T) *Memory {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("no native tier on this platform")
	}
	memory, err := NewMemory(Host(), MemoryLimit)
	if err != nil {
		t.Fatal("no executable memory: ", err)
	}
	return memory
}

func word(i uintptr) ir.Operand { return ir.At(ir.Context, 8*i) }

func TestIntegerOperationsInEveryRegisterAndForm(t *testing.T) {
	memory, random := newMemory(t), rand.New(rand.NewPCG(1, 2))
	general, _ := Host().Registers()
	floorMod := func(a, b int64) int64 { return (a%b + b) % b }
	for op, want := range map[ir.Op]func(a, b int64) int64{
		ir.Add: func(a, b int64) int64 { return a + b }, ir.Sub: func(a, b int64) int64 { return a - b }, ir.Mul: func(a, b int64) int64 { return a * b },
		ir.MulHigh: func(a, b int64) int64 { high, _ := bits.Mul64(uint64(a), uint64(b)); return int64(high) },
		ir.And:     func(a, b int64) int64 { return a & b }, ir.Or: func(a, b int64) int64 { return a | b }, ir.Xor: func(a, b int64) int64 { return a ^ b },
		ir.Div: func(a, b int64) int64 { return (a - floorMod(a, b)) / b }, ir.Mod: floorMod,
		ir.ShiftLeft: func(a, b int64) int64 { return a << (b & 63) }, ir.ShiftRight: func(a, b int64) int64 { return a >> (b & 63) },
	} {
		for i := range general {
			r, other := ir.R0+ir.Reg(i), ir.R0+ir.Reg((i+1)%general)
			a, b := random.Int64()>>2-1<<60, 1+random.Int64()>>random.IntN(60)>>2
			for _, right := range []ir.Operand{ir.Imm(b), ir.In(other), word(1)} {
				got := evaluate(t, memory, [4]int64{a, b},
					ir.Instr{Op: ir.Move, A: ir.In(r), B: word(0)}, ir.Instr{Op: ir.Move, A: ir.In(other), B: ir.Imm(b)},
					ir.Instr{Op: op, A: ir.In(r), B: right}, ir.Instr{Op: ir.Move, A: word(2), B: ir.In(r)})
				if got[2] != want(a, b) {
					t.Errorf("%v with %d and %d gives %d, want %d", ir.Instr{Op: op, A: ir.In(r), B: right}, a, b, got[2], want(a, b))
				}
			}
		}
	}
}

func TestFloatBranches(t *testing.T) {
	memory, numbers := newMemory(t), []float64{-1, 0, 2.5, math.NaN()}
	for _, a := range numbers {
		for _, b := range numbers {
			for cond, want := range map[ir.Cond]bool{ir.Equal: a == b, ir.NotEqual: a != b, ir.Less: a < b, ir.LessOrEqual: a <= b, ir.Greater: a > b, ir.GreaterOrEqual: a >= b} {
				got := evaluate(t, memory, [4]int64{int64(math.Float64bits(a)), int64(math.Float64bits(b)), 1},
					ir.Instr{Op: ir.Move, A: ir.In(ir.F0 + 7), B: word(0)}, ir.Instr{Op: ir.Branch, Cond: cond, A: ir.In(ir.F0 + 7), B: word(1), Label: 1},
					ir.Instr{Op: ir.Move, A: word(2), B: ir.Imm(0)}, ir.Instr{Op: ir.Mark, Label: 1})
				if taken := got[2] == 1; taken != want {
					t.Errorf("%v %v %v is %v", a, cond, b, taken)
				}
			}
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	memory := newMemory(t)
	if _, err := memory.Install(make([]byte, MemoryLimit+1)); err != ErrFull {
		t.Errorf("got %v, want ErrFull", err)
	}
}

func TestShiftsKeepTemp(t *testing.T) {
	temp, r0 := ir.In(ir.Temp), ir.In(ir.R0)
	got := evaluate(t, newMemory(t), [4]int64{3, 2},
		ir.Instr{Op: ir.Move, A: temp, B: ir.Imm(5)}, ir.Instr{Op: ir.Move, A: r0, B: word(0)}, ir.Instr{Op: ir.ShiftLeft, A: r0, B: word(1)},
		ir.Instr{Op: ir.Move, A: word(2), B: temp}, ir.Instr{Op: ir.ShiftLeft, A: temp, B: r0}, ir.Instr{Op: ir.Move, A: word(3), B: temp})
	if want := [4]int64{3, 2, 5, 5 << 12}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// forgetful is a processor that loses the start of each program.
type forgetful struct{ Machine }

func (m forgetful) Assemble(program []ir.Instr, labels ir.Label) ir.Code {
	return m.Machine.Assemble(program[len(program)-1:], labels)
}

func TestSelfTest(t *testing.T) {
	newMemory(t)
	if err := selfTest(Host(), true); err != nil {
		t.Error(err)
	}
	if selfTest(forgetful{Host()}, false) == nil {
		t.Error("wrong code has passed")
	}
	if refusedWhileMarking(func() bool { return true }) {
		t.Error("code that ignores the collector has passed")
	}
}

func TestFreedMemoryIsJoinedAndReused(t *testing.T) {
	newMemory(t)
	memory, _ := NewMemory(Host(), 1<<16)
	var quarters [4]uintptr
	for i := range quarters {
		quarters[i], _ = memory.Install(make([]byte, 1<<14))
	}
	for _, i := range []int{0, 2, 1} {
		if _, err := memory.Install(make([]byte, 1<<15)); err != ErrFull {
			t.Fatalf("got %v before quarter %d is free", err, i)
		}
		memory.Free(quarters[i], 1<<14)
	}
	if address, err := memory.Install(make([]byte, 3<<14)); address != quarters[0] {
		t.Errorf("got %#x, %v; want %#x", address, err, quarters[0])
	}
}

func TestBarrierReadsALogThatFills(t *testing.T) {
	memory, barrier := newMemory(t), new(Barrier)
	next, temp := ir.At(ir.Context, unsafe.Offsetof(barrier.Next)), ir.In(ir.Temp)
	// Each stay logs the barrier's own address a number of times: first enough to fill the log.
	install := func(times int) uintptr {
		var program []ir.Instr
		for range times {
			program = append(program, ir.Instr{Op: ir.Move, A: temp, B: next}, ir.Instr{Op: ir.Move, A: ir.At(ir.Temp, 0), B: ir.In(ir.Context)},
				ir.Instr{Op: ir.Add, A: next, B: ir.Imm(8)}, ir.Instr{Op: ir.Add, A: ir.At(ir.Context, unsafe.Offsetof(barrier.Saved)), B: ir.Imm(1)})
		}
		address, _ := memory.Install(Host().Assemble(append(program, ir.Instr{Op: ir.Exit}), 1).Bytes)
		return address
	}
	first := install(len(barrier.Log))
	barrier.Resume = install(3)
	if barrier.Enter(first, unsafe.Pointer(barrier)) {
		t.Fatal("code has run with no barrier armed")
	}
	for barrier.Arm(); !barrier.Enter(first, unsafe.Pointer(barrier)); {
		barrier.Arm()
	}
	runtime.KeepAlive(memory)
	if logged := int(barrier.Saved[0]); logged != len(barrier.Log)+3 || barrier.Log != (Barrier{}).Log {
		t.Errorf("%d pointers were logged, and the log is left as %v", logged, barrier.Log[:4])
	}
}

// edges are the numbers at which one processor or another changes its encoding, or overflows.
var edges = []int64{0, 1, -1, 2, 127, 128, 4095, 4096, -4095, -4096, 0xffff, 0xffff0000, 1 << 31, -1 << 31, 1 << 32, ^0xff00, 0x5555 << 32, 3037000500, math.MaxInt64, math.MinInt64}

func TestBranchesAndOverflowAtTheEdges(t *testing.T) {
	memory, r0 := newMemory(t), ir.In(ir.R0)
	overflows := func(op func(z, x, y *big.Int) *big.Int, a, b int64) bool {
		return !op(new(big.Int), big.NewInt(a), big.NewInt(b)).IsInt64()
	}
	for _, a := range edges {
		for _, b := range edges {
			for in, want := range map[ir.Instr]bool{
				{Op: ir.Branch, Cond: ir.Equal}: a == b, {Op: ir.Branch, Cond: ir.Less}: a < b, {Op: ir.Branch, Cond: ir.LessOrEqual}: a <= b,
				{Op: ir.Branch, Cond: ir.Below}: uint64(a) < uint64(b), {Op: ir.Branch, Cond: ir.AnyBits}: a&b != 0,
				{Op: ir.Add}: overflows((*big.Int).Add, a, b), {Op: ir.Sub}: overflows((*big.Int).Sub, a, b), {Op: ir.Mul}: overflows((*big.Int).Mul, a, b),
			} {
				in.A, in.B, in.Label = r0, ir.Imm(b), 1
				got := evaluate(t, memory, [4]int64{1}, ir.Instr{Op: ir.Move, A: r0, B: ir.Imm(a)}, in,
					ir.Instr{Op: ir.Move, A: word(0), B: ir.Imm(0)}, ir.Instr{Op: ir.Mark, Label: 1})
				if taken := got[0] == 1; taken != want {
					t.Errorf("%v with %d: taken is %v", in, a, taken)
				}
			}
		}
	}
}

func TestFloatsThatAreNoIntegerGiveTheLeast(t *testing.T) {
	memory := newMemory(t)
	for f, want := range map[float64]int64{-2.9: -2, 0x1p62: 1 << 62, 0x1p63: math.MinInt64, math.Inf(-1): math.MinInt64, math.NaN(): math.MinInt64} {
		got := evaluate(t, memory, [4]int64{int64(math.Float64bits(f))},
			ir.Instr{Op: ir.FloatToInt, A: ir.In(ir.R0), B: word(0)}, ir.Instr{Op: ir.Move, A: word(1), B: ir.In(ir.R0)})
		if got[1] != want {
			t.Errorf("%v gives %d, want %d", f, got[1], want)
		}
	}
}

func TestLabelsThatAreFarAway(t *testing.T) {
	count, temp := ir.Instr{Op: ir.Add, A: word(1), B: ir.Imm(1)}, ir.In(ir.Temp)
	program := []ir.Instr{{Op: ir.Mark, Label: 1}, {Op: ir.CountDown, A: word(0), Label: 2}}
	program = append(program, slices.Repeat([]ir.Instr{count}, 100_000)...)
	program = append(program, ir.Instr{Op: ir.Address, A: temp, Label: 1}, ir.Instr{Op: ir.JumpTo, A: temp}, ir.Instr{Op: ir.Mark, Label: 2})
	if got := evaluate(t, newMemory(t), [4]int64{3}, program...); got[1] != 300_000 {
		t.Errorf("counted to %d", got[1])
	}
}
