package native

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Where native code finds the fields of exported types. Private ones are named in vm/layout.go and object/layout.go.
const (
	mailbox        = unsafe.Offsetof(vm.Thread{}.Mailbox)
	threadTarget   = mailbox + unsafe.Offsetof(vm.Mailbox{}.Target)
	threadExit     = mailbox + unsafe.Offsetof(vm.Mailbox{}.Exit)
	threadValue    = mailbox + unsafe.Offsetof(vm.Mailbox{}.Value)
	threadFuel     = mailbox + unsafe.Offsetof(vm.Mailbox{}.Fuel)
	threadLeaf     = mailbox + unsafe.Offsetof(vm.Mailbox{}.Leaf)
	threadArgc     = mailbox + unsafe.Offsetof(vm.Mailbox{}.Argc)
	threadArgs     = mailbox + unsafe.Offsetof(vm.Mailbox{}.Args)
	threadKeywords = mailbox + unsafe.Offsetof(vm.Mailbox{}.Keywords)
	threadWords    = mailbox + unsafe.Offsetof(vm.Mailbox{}.Words)
	threadMarking  = mailbox + unsafe.Offsetof(vm.Mailbox{}.Marking)

	codeFrameSize = unsafe.Offsetof(vm.Code{}.FrameSize)
	codeLead      = unsafe.Offsetof(vm.Code{}.Lead)
	codeSimple    = unsafe.Offsetof(vm.Code{}.Simple)
	codeYields    = unsafe.Offsetof(vm.Code{}.DirectYields)
	codeAddress   = unsafe.Offsetof(vm.Code{}.Entry) + unsafe.Offsetof(vm.EntryPoint{}.Address)

	poolLeft    = unsafe.Offsetof(pool{}.left)
	poolObjects = unsafe.Offsetof(pool{}.objects)
)

func addressOf[T any](p *T) ir.Operand { return ir.Imm(int64(uintptr(unsafe.Pointer(p)))) }

// The pointers that mark a Value as a number.
var intTag, floatTag = addressOf(object.Int(0).Header()), addressOf(object.Float(0).Header())

// stubs are the addresses of code that all units share.
type stubs struct {
	enter, barrier, findText          uintptr
	staged, called, started, returned uintptr // each takes the exit of its name
}

// assembleStubs makes the code that leads into native code, and out of it where there is none.
func (n *tier) assembleStubs() {
	var b builder
	labels, value := map[*uintptr]ir.Label{}, ir.At(ir.Context, threadValue)
	begin := func(address *uintptr) {
		labels[address] = b.newLabel()
		b.mark(labels[address])
	}
	begin(&n.stubs.enter)
	b.move(ir.In(ir.Frame), ir.At(ir.Context, vm.ThreadFrame))
	b.move(ir.In(ir.Slots), ir.At(ir.Frame, vm.EnvSlots))
	b.move(ir.In(ir.Scratch), ir.At(ir.Frame, vm.FrameScratch))
	b.move(ir.In(resultPointer), value)
	b.move(ir.In(resultBits), value.Plus(8))
	b.emit(ir.JumpTo, ir.At(ir.Context, threadTarget), ir.Operand{})
	begin(&n.stubs.staged)
	b.exitWith(stagedExit)
	begin(&n.stubs.called)
	b.exitWith(calledExit)
	begin(&n.stubs.started)
	b.exitWith(startedExit)
	begin(&n.stubs.returned)
	b.move(value, ir.In(resultPointer))
	b.move(value.Plus(8), ir.In(resultBits))
	b.exitWith(returnedExit)
	begin(&n.stubs.findText)
	b.findTextStub()
	begin(&n.stubs.barrier)
	labels[&n.barrier.Resume] = n.barrierStub(&b)

	code := n.machine.Assemble(b.out, b.labels+1)
	if base := n.install(code); base != 0 {
		for address, label := range labels {
			*address = base + uintptr(code.Labels[label])
		}
	}
}

// The registers that bring a result to an exit's address.
const resultPointer, resultBits = ir.R0, ir.R1

// A builder appends instructions of the IR to a list.
type builder struct {
	out    []ir.Instr
	labels ir.Label
	origin int32
}

func (b *builder) newLabel() ir.Label {
	b.labels++
	return b.labels
}

func (b *builder) add(in ir.Instr) {
	in.Origin = b.origin
	b.out = append(b.out, in)
}

func (b *builder) emit(op ir.Op, to, from ir.Operand) { b.add(ir.Instr{Op: op, A: to, B: from}) }
func (b *builder) move(to, from ir.Operand)           { b.emit(ir.Move, to, from) }
func (b *builder) mark(label ir.Label)                { b.add(ir.Instr{Op: ir.Mark, Label: label}) }
func (b *builder) jump(label ir.Label)                { b.add(ir.Instr{Op: ir.Jump, Label: label}) }

func (b *builder) jumpTo(address uintptr) { b.emit(ir.JumpTo, ir.Imm(int64(address)), ir.Operand{}) }

func (b *builder) addressTo(to ir.Operand, label ir.Label) {
	b.add(ir.Instr{Op: ir.Address, A: to, Label: label})
}

func (b *builder) branch(left ir.Operand, cond ir.Cond, right ir.Operand, label ir.Label) {
	b.add(ir.Instr{Op: ir.Branch, Cond: cond, A: left, B: right, Label: label})
}

func (b *builder) exitWith(e *exit) {
	b.move(ir.At(ir.Context, threadExit), addressOf(e))
	b.leaveToGo()
}

func (b *builder) leaveToGo() {
	b.move(ir.At(ir.Context, vm.ThreadFrame), ir.In(ir.Frame))
	b.emit(ir.Exit, ir.Operand{}, ir.Operand{})
}
