package native

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/vm"
)

// A leaf call has Go run an op with no frames; vm/leaf.go says when that is safe.

// mayBeLeaf reports whether PerformLeaf can be expected to do the present op.
func (c *translator) mayBeLeaf() bool {
	switch o := c.op; o.Insn {
	case insns.PutString, insns.PutChilledString, insns.DupArray, insns.DupHash, insns.NewArray, insns.NewHash, insns.NewRange,
		insns.ConcatStrings, insns.Intern, insns.SplatArray, insns.PushToArray, insns.OptDupArraySend,
		insns.GetInstanceVariable, insns.SetInstanceVariable:
		return true
	}
	if fast := c.op.Fast; fast != vm.OpSend && fast != vm.OpToString && fast < vm.FirstOperator {
		return false
	}
	if c.op.Fast >= vm.FirstOperator && c.note.pairs&^(7*pairOf(sortObject, 0)) != 0 {
		return true
	}
	site := c.op.Site()
	return slices.ContainsFunc(c.cachesFor(site, c.operand(c.op.A)), func(cache *vm.CallCache) bool { return site.IsLeaf(cache) })
}

// callOut has Go run the present op, as a leaf if it can.
func (c *translator) callOut() {
	leaf := c.mayBeLeaf() && !c.note.needsFrames
	if site := c.op.Site(); leaf && site != nil {
		leaf = !slices.ContainsFunc(c.cachesFor(site, c.operand(c.op.A)), func(cache *vm.CallCache) bool { return !site.IsLeaf(cache) })
	}
	if leaf {
		c.define(c.callLeaf())
	} else {
		c.callGo()
	}
}

// callLeaf has PerformLeaf run the present op, and returns its result.
func (c *translator) callLeaf() variable {
	c.leafCalls++
	for i := range c.vars {
		c.flush(i)
		v := &c.vars[i]
		v.pointer, v.bits, v.writable = ir.NoReg, ir.NoReg, false
		v.shaped = v.shaped && c.op.Fast != vm.OpSetIvar
	}
	e := c.newExit(exitLeaf)
	c.exitWith(e)
	c.publish(&e.shortCut)
	c.move(ir.In(ir.Scratch), ir.At(ir.Frame, vm.FrameScratch))
	c.pinned, c.missLabel = 0, 0
	return variable{dirty: true, pointer: resultPointer, bits: resultBits}
}
