package jit

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"
)

// evaluate runs a program whose context is the given words, and returns them afterwards.
func evaluate(t *testing.T, memory *Memory, words [4]int64, program ...Instr) [4]int64 {
	t.Helper()
	address, err := memory.Install(Assemble(Tidy(append(program, Instr{Op: Exit})), 3).Bytes)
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
	if !Supported {
		t.Skip("no native tier on this platform")
	}
	memory, err := NewMemory()
	if err != nil {
		t.Skip("no executable memory: ", err)
	}
	return memory
}

func word(i uintptr) Operand { return At(Context, 8*i) }

func TestIntegerOperationsInEveryRegisterAndForm(t *testing.T) {
	memory, random := newMemory(t), rand.New(rand.NewPCG(1, 2))
	floorMod := func(a, b int64) int64 { return (a%b + b) % b }
	for op, want := range map[Op]func(a, b int64) int64{
		Add: func(a, b int64) int64 { return a + b }, Sub: func(a, b int64) int64 { return a - b }, Mul: func(a, b int64) int64 { return a * b },
		And: func(a, b int64) int64 { return a & b }, Or: func(a, b int64) int64 { return a | b }, Xor: func(a, b int64) int64 { return a ^ b },
		Div: func(a, b int64) int64 { return (a - floorMod(a, b)) / b }, Mod: floorMod,
		ShiftLeft: func(a, b int64) int64 { return a << (b & 63) }, ShiftRight: func(a, b int64) int64 { return a >> (b & 63) },
	} {
		for r := R0; r <= R7; r++ {
			a, b, other := random.Int64()>>2-1<<60, 1+random.Int64()>>random.IntN(60)>>2, R0+r%R7
			for _, right := range []Operand{Imm(b), In(other), word(1)} {
				got := evaluate(t, memory, [4]int64{a, b},
					Instr{Op: Move, A: In(r), B: word(0)}, Instr{Op: Move, A: In(other), B: Imm(b)},
					Instr{Op: op, A: In(r), B: right}, Instr{Op: Move, A: word(2), B: In(r)})
				if got[2] != want(a, b) {
					t.Errorf("%v with %d and %d gives %d, want %d", Instr{Op: op, A: In(r), B: right}, a, b, got[2], want(a, b))
				}
			}
		}
	}
}

func TestFloatBranches(t *testing.T) {
	memory, numbers := newMemory(t), []float64{-1, 0, 2.5, math.NaN()}
	for _, a := range numbers {
		for _, b := range numbers {
			for cond, want := range map[Cond]bool{Equal: a == b, NotEqual: a != b, Less: a < b, LessOrEqual: a <= b, Greater: a > b, GreaterOrEqual: a >= b} {
				got := evaluate(t, memory, [4]int64{int64(math.Float64bits(a)), int64(math.Float64bits(b)), 1},
					Instr{Op: Move, A: In(LastFloat), B: word(0)}, Instr{Op: Branch, Cond: cond, A: In(LastFloat), B: word(1), Label: 1},
					Instr{Op: Move, A: word(2), B: Imm(0)}, Instr{Op: Mark, Label: 1})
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
