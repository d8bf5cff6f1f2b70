package vm

import (
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
)

// The checks that keep a script from using up Go's stack or the memory.

func (t *Thread) stackOverflow() error {
	return t.NewError(t.Classes.SystemStackError, "stack level too deep")
}

// A call with more than wideCall arguments is refused if the frames below it have more than maxSlots.
const wideCall, maxSlots = 1 << 10, 1 << 24

// checkWidth ends a recursion that spreads a long list at each level, which
// would use up the memory long before it reached the limit on frames.
func (t *Thread) checkWidth(argc int) error {
	if argc <= wideCall {
		return nil
	}
	return t.checkSlots(argc)
}

func (t *Thread) checkSlots(argc int) error {
	if argc*t.cf.depth <= maxSlots {
		return nil
	}
	slots := 0
	for f := t.cf; f != nil; f = f.caller {
		slots += len(f.window)
	}
	if slots <= maxSlots {
		return nil
	}
	for f := t.cf; f.caller != nil; f = f.caller {
		if len(f.window) > wideCall && f.flags&FlagInlined == 0 {
			f.caller.callee = nil // or it would be kept for reuse, and count again
		}
	}
	return t.stackOverflow()
}

// MaxDescent is how deep Go code may recurse with no frame of the VM in between.
const MaxDescent = 20_000

// Descend counts one level of recursion in Go that pushes no control frame, as
// when walking nested data. Unless it fails, Ascend must follow.
func (t *Thread) Descend() error {
	if t.fiber.descent >= MaxDescent {
		return t.stackOverflow()
	}
	t.goDeeper()
	t.fiber.descent++
	return nil
}

// Ascend ends what Descend began.
func (t *Thread) Ascend() { t.fiber.descent-- }

// MaxAllocation is the most bytes that one object may take.
const MaxAllocation = 4 << 30

// Reserve raises NoMemoryError unless count items of size bytes could be
// allocated. Call it before any allocation whose size a script chooses freely.
func (t *Thread) Reserve(count, size int) error {
	if count < 0 || float64(count)*float64(size) > MaxAllocation {
		return t.noMemory()
	}
	if t.meter.account != nil && !t.affords(count*size) {
		return t.Overspent()
	}
	if !heap.Fits(count * size) {
		return t.noMemory()
	}
	return nil
}

func (t *Thread) noMemory() error { return t.NewError(t.Classes.NoMemoryError, "%s", heap.Refusal{}) }

// ReserveIn is Reserve for a String that is about to grow to size bytes.
func (t *Thread) ReserveIn(s *object.String, size int) error {
	if size < 0 {
		return t.noMemory()
	}
	if size <= min(cap(s.Bytes()), MaxAllocation) {
		return nil
	}
	return t.Reserve(max(size, min(2*s.Len(), MaxAllocation)), 1)
}

// ReserveMore is Reserve for a built-in's own buffer, before it appends more bytes to that.
func (t *Thread) ReserveMore(buffer []byte, more int) error {
	size := len(buffer) + more
	if size >= 0 && size <= max(cap(buffer), heap.Large) {
		return nil
	}
	return t.Reserve(size+len(buffer)/4, 1) // as append grows it
}

// LimitToProcess has the VM raise NoMemoryError before the process outgrows what the system
// allows it, and reports whether there is such a limit. It suits a command, not a host.
func (m *VM) LimitToProcess() bool {
	wary := func() { m.meter.guarded = true } // no sooner, since a guard slows each call of a built-in
	return heap.Limit(wary, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if t := m.running; t != nil {
			t.interrupts.Or(interruptMemory)
			t.Mailbox.Fuel = 0 // native code could allocate much more before it looked
		}
	})
}

func (t *Thread) relieveShortage() error {
	t.ForgetDeadFrames()
	if heap.Short() {
		return t.noMemory()
	}
	return nil
}

// needsLargeBlock reports whether a would move to a large allocation if it got one more element.
func needsLargeBlock(a *object.Array) bool {
	return a.Len() >= heap.Large/int(2*ValueSize) && a.Full()
}

// Append pushes v onto a, unless there is no memory for that.
func (t *Thread) Append(a *object.Array, v Value) error {
	if needsLargeBlock(a) {
		if err := t.Reserve(2*a.Len(), int(ValueSize)); err != nil {
			return err
		}
	}
	a.Push(v)
	return nil
}
