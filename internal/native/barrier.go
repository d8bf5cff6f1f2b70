package native

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/vm"
)

// While Go's collector is marking, it must be shown each pointer that is about to
// be overwritten; backend.Barrier says why that is enough. Native code does so in two ways:
//
//   - A store into an object tests a flag, and logs the old pointer if that is set.
//   - A store into a frame, which is most of them, does nothing. Instead, all that
//     a fiber's frames hold is shown once, before it first runs during a collection.

// enterWhileMarking is enter for when the collector is at work.
func (n *tier) enterWhileMarking(t *vm.Thread) {
	for entered := false; !entered; {
		if !n.barrier.Armed() {
			n.barrier.Arm()
			n.epochs.Collections++
			n.age()
			if n.awaitMarking() && backend.Enter(n.stubs.enter, unsafe.Pointer(t)) {
				return
			}
		}
		if t.Mailbox.Seen.Collections != n.epochs.Collections {
			t.Mailbox.Seen.Collections = n.epochs.Collections
			t.EachPointer(n.shade)
		}
		t.Mailbox.Marking = true
		entered = n.barrier.Enter(n.stubs.enter, unsafe.Pointer(t))
		t.Mailbox.Marking = false
	}
}

// awaitMarking lends the collector the only processor for at most Patience, and reports whether it has finished.
// Taking turns with it would save no time, and all that is allocated meanwhile would outlive the collection.
func (n *tier) awaitMarking() bool {
	for start := time.Now(); time.Since(start) < n.Patience && runtime.GOMAXPROCS(0) == 1; {
		time.Sleep(20 * time.Microsecond)
		if !backend.Marking() {
			return true
		}
	}
	return false
}

func (n *tier) shade(p unsafe.Pointer) {
	if p != nil {
		n.barrier.Shade(p)
	}
}

// barrier must come before a store over the pointer in word, unless that is nil or in a frame. It changes no register.
func (c *translator) barrier(word ir.Operand) {
	marking, back := c.newLabel(), c.newLabel()
	c.branch(ir.At(ir.Context, threadMarking).Narrow(1), ir.NotEqual, ir.Imm(0), marking)
	c.mark(back)
	c.outOfLine(marking, func() {
		c.move(ir.At(ir.Context, threadValue), word)
		c.addressTo(ir.At(ir.Context, threadTarget), back)
		c.jumpTo(c.tier.stubs.barrier)
	})
}

// overwrite is store for a Value inside an object.
func (c *translator) overwrite(to ir.Operand, i int) {
	c.barrier(to)
	c.store(to, i)
}

// barrierStub logs the pointer in the mailbox, and goes back to its target. It returns the label for Barrier.Resume.
func (n *tier) barrierStub(b *builder) (resume ir.Label) {
	const (
		next  = unsafe.Offsetof(backend.Barrier{}.Next)
		saved = unsafe.Offsetof(backend.Barrier{}.Saved)
	)
	old, temp, barrier := ir.At(ir.Context, threadValue), ir.In(ir.Temp), addressOf(n.barrier)
	logged, back, resume := b.newLabel(), b.newLabel(), b.newLabel()
	for _, static := range [...]ir.Operand{ir.Imm(0), intTag, floatTag} {
		b.branch(old, ir.Equal, static, back)
	}
	b.move(old.Plus(8), temp)
	b.move(temp, barrier)
	b.move(temp, ir.At(ir.Temp, next))
	b.move(ir.At(ir.Temp, 0), old)
	b.move(temp, barrier)
	b.emit(ir.Add, ir.At(ir.Temp, next), ir.Imm(8))
	b.branch(ir.At(ir.Temp, next), ir.LessOrEqual, addressOf(&n.barrier.Log[len(n.barrier.Log)-1]), logged)

	registers := []ir.Reg{ir.Frame, ir.Slots, ir.Scratch, ir.FloatTemp}
	general, floats := n.machine.Registers()
	for r := range ir.Reg(general) {
		registers = append(registers, ir.R0+r)
	}
	for r := range ir.Reg(floats) {
		registers = append(registers, ir.F0+r)
	}
	for _, r := range registers {
		b.move(ir.At(ir.Temp, saved+8*uintptr(r)), ir.In(r))
	}
	b.emit(ir.Exit, ir.Operand{}, ir.Operand{})
	b.mark(resume)
	b.move(temp, barrier)
	for _, r := range registers {
		b.move(ir.In(r), ir.At(ir.Temp, saved+8*uintptr(r)))
	}

	b.mark(logged)
	b.move(temp, old.Plus(8))
	b.mark(back)
	b.emit(ir.JumpTo, ir.At(ir.Context, threadTarget), ir.Operand{})
	return resume
}
