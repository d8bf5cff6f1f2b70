package vm

import (
	"runtime"
	"runtime/metrics"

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
	if bytes := float64(count) * float64(size); count < 0 || bytes > MaxAllocation || bytes >= largeAllocation && !t.headroom.allows(count*size) {
		return t.NewError(t.Classes.NoMemoryError, "failed to allocate memory")
	}
	if m := &t.meter; m.budget.Bytes > 0 && int64(count*size) > m.budget.Bytes {
		m.used.Bytes += int64(count * size)
		return t.Overspent()
	}
	return nil
}

// ReserveIn is Reserve for a String that is about to grow to size bytes.
func (t *Thread) ReserveIn(s *object.String, size int) error {
	if size >= 0 && size <= min(cap(s.Bytes()), MaxAllocation) {
		return nil
	} else if size < 0 || t.meter.budget.Bytes > 0 {
		return t.Reserve(size, 1)
	}
	return t.Reserve(max(size, min(2*s.Len(), MaxAllocation)), 1)
}

// largeAllocation is the size from which the system is asked first. Go ends the process when it is refused memory.
const largeAllocation = 32 << 20

// headroom is the last large size that the system had room for. It holds until
// much else is allocated, so that appending to a large object need not ask each time.
type headroom struct {
	size, until uint64
	allocated   [1]metrics.Sample
}

func (h *headroom) allows(size int) bool {
	h.allocated[0].Name = "/gc/heap/allocs:bytes"
	metrics.Read(h.allocated[:])
	now := h.allocated[0].Value.Uint64()
	if uint64(size) <= h.size && now < h.until {
		return true
	}
	const arena = 64 << 20                                                  // Go's heap grows by up to this much more than it is asked for
	if !canMap(size+largeAllocation+arena) && idleHeap() < 2*uint64(size) { // that may well be in pieces
		return false
	}
	h.size, h.until = uint64(size)+largeAllocation/2, now+largeAllocation/2
	return true
}

// idleHeap collects, and returns how much memory Go then has spare.
func idleHeap() uint64 {
	runtime.GC()
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	return idle[0].Value.Uint64() + idle[1].Value.Uint64()
}

// needsLargeBlock reports whether a would move to a large allocation if it got one more element.
func needsLargeBlock(a *object.Array) bool {
	return a.Len() >= largeAllocation/int(2*ValueSize) && a.Full()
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
