package backend

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/garv-vm/garv/internal/native/ir"
)

// testedRelease is the Go whose runtime the project's own tests check Enter against.
const testedRelease = "go1.26"

// Works reports whether native code can run in this process, which must have a
// [Host]. The first call tries it, and says on standard error if it cannot.
var Works = sync.OnceValue(func() bool {
	// Watching the collector takes a collection, which no host should pay for needlessly.
	err := selfTest(Host(), !strings.HasPrefix(runtime.Version(), testedRelease))
	if err != nil {
		fmt.Fprintf(os.Stderr, "garv: the JIT is off, and Ruby code will only be interpreted: %v\n", err)
	}
	return err == nil
})

// selfTest checks what native code assumes of the system, and of Go's runtime.
func selfTest(machine Machine, watchCollector bool) error {
	memory, err := NewMemory(machine, 1<<16)
	if err != nil {
		return fmt.Errorf("no memory for code: %w", err)
	}
	defer runtime.KeepAlive(memory)
	// This overwrites every register that a unit may, as it counts them into its context.
	general, float := machine.Registers()
	sum := ir.At(ir.Context, 0)
	var program []ir.Instr
	for _, r := range []ir.Reg{ir.Temp, ir.Frame, ir.Slots, ir.Scratch, ir.FloatTemp} {
		program = append(program, ir.Instr{Op: ir.Move, A: ir.In(r), B: ir.Imm(-1)})
	}
	for r := range ir.Reg(float) {
		program = append(program, ir.Instr{Op: ir.Move, A: ir.In(ir.F0 + r), B: ir.Imm(-1)})
	}
	for r := range ir.Reg(general) {
		program = append(program, ir.Instr{Op: ir.Move, A: ir.In(ir.R0 + r), B: ir.Imm(1)}, ir.Instr{Op: ir.Add, A: sum, B: ir.In(ir.R0 + r)})
	}
	address, err := memory.Install(machine.Assemble(append(program, ir.Instr{Op: ir.Exit}), 1).Bytes)
	if err != nil {
		return fmt.Errorf("the system refuses executable memory: %w", err)
	}
	count := new(int64)
	for !Enter(address, unsafe.Pointer(count)) {
		runtime.Gosched()
	}
	if *count != int64(general) {
		return errors.New("machine code has given a wrong result")
	}
	if watchCollector && !refusedWhileMarking(func() bool { return Enter(address, unsafe.Pointer(count)) }) {
		return fmt.Errorf("the collector of %s does not show when it is marking", runtime.Version())
	}
	if watchCollector && !new(Barrier).noticesCycles() {
		return fmt.Errorf("the collector of %s does not show when it starts", runtime.Version())
	}
	return nil
}

func (b *Barrier) noticesCycles() bool {
	for i := 0; i < 100 && !b.Armed(); i++ { // the host may be collecting too
		b.Arm()
	}
	armed := b.Armed()
	runtime.GC()
	return armed && !b.Armed()
}

// refusedWhileMarking reports whether enter says no at some time during a few collections.
func refusedWhileMarking(enter func() bool) bool {
	var stop atomic.Bool
	go func() {
		for i := 0; i < 50 && !stop.Load(); i++ {
			runtime.GC()
		}
		stop.Store(true)
	}()
	defer stop.Store(true)
	for !stop.Load() {
		if !enter() {
			return true
		}
		runtime.Gosched()
	}
	return false
}
