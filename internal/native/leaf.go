package native

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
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
	return slices.ContainsFunc(c.classesFor(c.operand(c.op.A)), c.isLeafFor)
}

func (c *translator) isLeafFor(class *object.Class) bool {
	site := c.op.Site()
	return site.IsLeaf(c.t.Lookup(site, class))
}

// callOut has Go run the present op, as a leaf if it can.
func (c *translator) callOut() {
	leaf := c.mayBeLeaf() && !c.note.needsFrames
	if leaf && c.op.Site() != nil {
		leaf = !c.op.Site().Megamorphic() && !slices.ContainsFunc(c.classesFor(c.operand(c.op.A)), func(class *object.Class) bool { return !c.isLeafFor(class) })
	}
	if leaf {
		c.define(c.performLeaf())
	} else {
		c.callGo()
	}
}

// performLeaf has PerformLeaf run the present op, and returns its result.
func (c *translator) performLeaf() variable {
	for i := range c.vars {
		c.flush(i)
		c.vars[i].shaped = c.vars[i].shaped && c.op.Fast != vm.OpSetIvar
	}
	e := c.newExit(exitLeaf)
	c.exitWith(e)
	c.publish(&e.shortCut)
	return c.backFromLeaf()
}

// backFromLeaf forgets what a leaf call may change, and returns its result.
func (c *translator) backFromLeaf() variable {
	for i := range c.vars {
		v := &c.vars[i]
		v.pointer, v.bits, v.writable = ir.NoReg, ir.NoReg, false
	}
	c.pinned, c.missLabel = 0, 0
	return variable{dirty: true, pointer: resultPointer, bits: resultBits}
}

// callLeaf is performLeaf for a function that is known. Go then reads nothing but
// the mailbox, and so waits for no memory that only this op uses. recv is -1 for none.
func (c *translator) callLeaf(call vm.Leaf, recv int, args []int) {
	call.Argc = int32(len(args))
	leaf := c.tier.leaves[call]
	if leaf == nil {
		leaf = &call
		c.tier.leaves[call] = leaf
	}
	if recv < 0 {
		recv = c.temporary(c.constant(object.Nil))
	}
	for at, i := range append([]int{recv}, args...) {
		c.store(ir.At(ir.Context, threadArgs+uintptr(at)*uintptr(vm.ValueSize)), i)
	}
	c.vars = c.vars[:c.scope.base+c.scope.code.FrameSize]
	for i := range c.vars {
		if c.vars[i].form != formConstant {
			c.flush(i)
		}
	}
	e, back, doubt, done := c.newExit(exitLeaf), c.newLabel(), c.newLabel(), c.newLabel()
	c.count(e)
	c.move(ir.At(ir.Context, threadLeaf), keep(c, leaf))
	c.addressTo(ir.At(ir.Context, threadTarget), back)
	c.leaveToGo()
	c.mark(back)
	result := c.backFromLeaf()
	c.branch(ir.In(resultBits), ir.Equal, ir.Imm(object.Undef.Int64()), doubt)
	c.mark(done)
	c.outOfLine(doubt, func() {
		c.branch(ir.In(resultPointer), ir.NotEqual, ir.Imm(0), done)
		c.takeExit(e)
	})
	c.define(result)
}

// count adds to the figures of a Report a call that does not go through e itself.
func (c *translator) count(e *exit) {
	if c.tier.Report != nil {
		c.move(ir.In(ir.Temp), addressOf(&e.spared))
		c.emit(ir.Add, ir.At(ir.Temp, 0).Narrow(4), ir.Imm(1))
	}
}

// instructionLeaf has fn make the result of the present op from n variables in a row.
func (c *translator) instructionLeaf(fn *vm.CFunc, first, n int) {
	if n > vm.MaxLeafArguments || c.note.needsFrames {
		c.callOut()
	} else {
		c.callLeaf(vm.Leaf{CFunc: fn}, -1, row(first, n))
	}
}

func row(first, n int) []int {
	variables := make([]int, n)
	for i := range variables {
		variables[i] = first + i
	}
	return variables
}
