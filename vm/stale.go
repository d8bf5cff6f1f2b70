package vm

import (
	"cmp"
	"math"
	"runtime"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// A pop clears nothing, so spare frames and unused slots still refer to what they last
// held, and Go's collector cannot tell. One such slot may keep a whole finished job alive.

// spareFrames is how many frames are kept for reuse after a deep recursion.
const spareFrames = 256

func (t *Thread) awaitCollection() {
	t.deep = true
	runtime.AddCleanup(new(*int), func(t *Thread) { t.interrupts.Or(interruptCollected) }, t)
}

func (t *Thread) dropSpareFrames() {
	f := t.cf
	for i := 0; i < spareFrames && f.callee != nil; i++ {
		f = f.callee
	}
	f.callee, t.deep = nil, false
	if t.cf.depth >= spareFrames {
		t.awaitCollection()
	}
}

// Tidy clears the stale slots near the top of the stack, and keeps the spare frames. It is cheap enough to call often.
func (t *Thread) Tidy() {
	for i, f := 0, t.cf.callee; i < spareFrames && f != nil; i, f = i+1, f.callee {
		f.slots, f.parent, f.block = &f.window[0], nil, nil
		clear(f.window)
		clear(f.scratch)
	}
	t.clearStaleSlots(spareFrames)
}

// ForgetDeadFrames drops what calls that have returned left behind, so that a
// collection can free it.
func (t *Thread) ForgetDeadFrames() {
	t.cf.callee = nil
	t.clearStaleSlots(math.MaxInt)
}

func (t *Thread) clearStaleSlots(frames int) {
	t.Mailbox.Value = object.Nil
	clear(t.Mailbox.Args[:])
	var callee, topInlined *Frame
	for f := t.cf; f != nil && frames > 0; callee, f, frames = f, f.caller, frames-1 {
		if f.flags&FlagInlined == 0 {
			f.clearScratchAbove(topInlined)
			topInlined = nil
		} else {
			clear(f.scratch)
			topInlined = cmp.Or(topInlined, f)
		}
		if f.code == nil {
			clear(f.window[1+f.argc:])
		}
		if f.code == nil || f.pc == nil {
			continue
		}
		used := 1 + f.code.Locals + f.depthBelow(callee)
		if f.moved != nil || f.flags&FlagInlined != 0 {
			clear(f.window)
			clear(unsafe.Slice(f.slots, f.code.FrameSize)[used:])
		} else {
			clear(f.window[used:])
		}
	}
}

// depthBelow returns how many stack slots f needs while callee, which may be nil, runs. Once a
// method has started, the operands of its call are dead; those that were fused never even had a slot written.
func (f *Frame) depthBelow(callee *Frame) int {
	called := callee != nil && callee.code != nil && callee.Kind() == FrameMethod && !callee.Finishes()
	if called && (f.pc.Insn == insns.Send || f.pc.Insn == insns.OptSendWithoutBlock) {
		return int(f.code.Depths[f.pc.At] - f.pc.Site().Argc - 1)
	}
	return f.code.depthAt(f.pc)
}

// clearScratchAbove clears what lies past the slots of top, the last frame that is inlined in root, if any.
func (root *Frame) clearScratchAbove(top *Frame) {
	if top == nil {
		clear(root.scratch)
		return
	}
	for i := range root.scratch {
		if top.slots == &root.scratch[i] {
			clear(root.scratch[i+top.code.FrameSize:])
			return
		}
	}
}
