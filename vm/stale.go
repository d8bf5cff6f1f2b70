package vm

import (
	"runtime"
	"unsafe"

	"github.com/garv-vm/garv/object"
)

// A pop clears nothing, so spare frames and unused slots still refer to what they last
// held, and Go's collector cannot tell. One such slot may keep a whole finished job alive.

// spareFrames is how many frames are kept for reuse after a deep recursion.
const spareFrames = 256

// TidyAfterCollection has t clear its stale slots once the next collection is over.
func (t *Thread) TidyAfterCollection() {
	if !t.untidy {
		t.untidy = true
		runtime.AddCleanup(new(*int), func(t *Thread) { t.interrupts.Or(interruptCollected) }, t)
	}
}

func (t *Thread) tidy() {
	f := t.cf
	for i := 0; i < spareFrames && f.callee != nil; i++ {
		f = f.callee
		f.slots, f.parent, f.block = &f.window[0], nil, nil
		clear(f.window)
		clear(f.scratch)
	}
	f.callee, t.untidy = nil, false
	if t.cf.depth >= spareFrames {
		t.TidyAfterCollection()
	} else {
		t.clearStaleSlots()
	}
}

// ForgetDeadFrames drops what calls that have returned left behind, so that a
// collection can free it.
func (t *Thread) ForgetDeadFrames() {
	t.cf.callee = nil
	t.clearStaleSlots()
}

func (t *Thread) clearStaleSlots() {
	t.Mailbox.Value = object.Nil
	clear(t.Mailbox.Args[:])
	for f := t.cf; f != nil; f = f.caller {
		if f.code == nil || f.pc == nil {
			continue
		}
		used := 1 + f.code.Locals + f.code.depthAt(f.pc)
		if f.callee == nil || f.callee.flags&FlagInlined == 0 {
			clear(f.scratch)
		}
		if f.moved != nil || f.flags&FlagInlined != 0 {
			clear(f.window)
			clear(unsafe.Slice(f.slots, f.code.FrameSize)[used:])
		} else {
			clear(f.window[used:])
		}
	}
}
