package native

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An inlined method or block is a scope: more variables of the same unit. Its
// arguments are copies of descriptions, and its return is a jump, so neither
// costs an instruction. It gets a frame only when something could look at one.

// The limits of inlining, in ops.
const (
	inlineSmall    = 40  // a method
	inlineIterator = 120 // a block, or a method that is given one
	inlineBudget   = 900 // all that one unit inlines
	inlineDepth    = 14
	inlineLevels   = 2 // of calls, below a method that is inlined
	inlineTargets  = 3 // the most methods that one call is inlined for
)

// methodScope returns the outermost scope of the unit that s is written in.
func (s *scope) methodScope() *scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

func (c *translator) canInline(callee *scope) bool {
	code, limit := callee.code, inlineSmall
	if callee.block.literal != nil || callee.outer != nil {
		limit = inlineIterator
	}
	if c.tier.profileOf(code).escapes || callee.block.address != 0 || len(code.Ops) > limit || c.scope.depth >= inlineDepth {
		return false
	}
	if c.scopes[c.keyOf(callee)] != nil {
		return true
	}
	if callee.block.from != nil && makesProc(code) {
		return false
	}
	if limit == inlineSmall && !c.isShallow(code, inlineLevels) {
		return false
	}
	for s := c.scope; s != nil && !code.Builtin; s = s.caller {
		if s.code == code && (s.block.literal == callee.block.literal || s.caller == nil && callee.block.literal == nil) { // recursion
			return false
		}
	}
	return c.inlinedOps+len(code.Ops) <= inlineBudget
}

// isShallow reports whether the calls of Ruby code that code has made end within so
// many levels. Inlining any other method saves nothing, since its frame is built
// anyway for the first call that is not inlined, and it repeats much code.
func (c *translator) isShallow(code *vm.Code, levels int) bool {
	for i := range code.Ops {
		site := code.Ops[i].Site()
		if site == nil {
			continue
		}
		for cache := &site.Cache; cache != nil; cache = cache.Next {
			if callee := cache.Code; callee != nil && !callee.Builtin && (levels == 0 || len(callee.Ops) > inlineIterator || !c.isShallow(callee, levels-1)) {
				return false
			}
		}
	}
	return true
}

type inlineKey struct {
	caller *scope
	call   *vm.Op
	code   *vm.Code
	method *object.Callable
	block  passedBlock
	base   int
}

func (c *translator) keyOf(callee *scope) inlineKey {
	return inlineKey{c.scope, c.op, callee.code, callee.method, callee.block, len(c.vars)}
}

// makesProc reports whether code has used its block parameter as an object.
func makesProc(code *vm.Code) bool {
	for i := range code.Ops {
		if o := &code.Ops[i]; (o.Insn == insns.GetBlockParam || o.Insn == insns.SetBlockParam) && code.FlowAt(o).Ran {
			return true
		}
	}
	return false
}

// inline goes on at entry in a new scope, which gets self, and from local each of its variables.
func (c *translator) inline(callee *scope, entry *vm.Op, self int, local func(i int) variable) {
	key, root, operands := c.keyOf(callee), c.unit.scope, len(c.operands())
	if known := c.scopes[key]; known != nil {
		callee = known
	} else {
		callee.caller, callee.call, callee.depth, callee.base = c.scope, c.op, c.scope.depth+1, len(c.vars)
		callee.offset, callee.flags = callee.base-root.code.FrameSize, callee.flags|vm.FlagInlined
		callee.trail = slices.Clip(slices.Clone(c.scope.path(c.op)))
		callee.unit, callee.inlined = c.unit, callee.describe()
		c.relies = append(c.relies, c.tier.profileOf(callee.code))
		root.room = max(root.room, callee.offset+callee.code.FrameSize)
		c.scopes[key], c.inlinedOps = callee, c.inlinedOps+len(callee.code.Ops)
	}
	c.vars = append(c.vars, make([]variable, callee.code.FrameSize)...)
	c.vars[callee.base] = c.copyOf(self)
	for i := range callee.code.Locals {
		c.pinned = 0
		c.vars[callee.base+1+i] = local(i)
	}
	clear(c.vars[callee.base-operands : callee.base])
	c.goTo(callee, entry)
}

// describe returns what the VM needs to give s a frame.
func (s *scope) describe() *vm.Inlined {
	in := &vm.Inlined{Caller: s.caller.inlined, Call: s.call, Offset: s.offset, Code: s.code, Method: s.method, Flags: s.flags, Literal: s.block.literal}
	if s.outer != nil {
		in.Outer = s.depth - s.outer.depth
	}
	if s.block.from != nil {
		in.BlockFrom = s.depth - s.block.from.depth
	}
	return in
}

// operands returns the variables that only the present call needs.
func (c *translator) operands() []variable {
	_, pushes := c.scope.code.ISeq.Insns[c.op.At].Effect()
	stack := c.scope.base + 1 + c.scope.code.Locals
	return c.vars[stack+int(c.scope.code.Depths[c.op.At+1])-pushes:]
}

// leave returns variable i from s, which is the present scope or, for a return from a block, one around it.
func (c *translator) leave(s *scope, i int) {
	if s.caller != nil {
		c.deliver(s.caller, s.call, i)
		return
	}
	careful := exitPause
	if s == c.scope && c.op.Fast == vm.OpLeave {
		careful = exitLeave
	}
	c.branch(ir.At(ir.Frame, vm.EnvFlags).Narrow(1), ir.AnyBits, ir.Imm(int64(vm.FlagFinish|vm.FlagDirty)), c.sideExit(careful))
	temp := ir.In(ir.Temp)
	c.move(temp, c.bitsOf(i))
	c.move(ir.In(resultPointer), c.pointerOf(i))
	c.move(ir.In(resultBits), temp)
	c.move(ir.In(ir.Frame), ir.At(ir.Frame, vm.FrameCaller))
	c.move(temp, ir.At(ir.Frame, vm.FrameResume))
	c.branch(temp, ir.Equal, ir.Imm(0), c.returned())
	c.emit(ir.JumpTo, temp, ir.Operand{})
	c.endPath()
}

// returned returns the label of the way back to a caller that is being interpreted.
func (c *translator) returned() ir.Label {
	if c.returnLabel == 0 {
		c.returnLabel = c.newLabel()
		c.outOfLine(c.returnLabel, func() { c.jumpTo(c.tier.stubs.returned) })
	}
	return c.returnLabel
}

// deliver makes variable i the result of call, and goes on after that in s.
func (c *translator) deliver(s *scope, call *vm.Op, i int) {
	c.vars[s.variable(call.Dst)] = c.copyOf(i)
	c.goTo(s, call.Next())
}

// throw makes a plain jump of a break or return that stays in the unit and passes no ensure.
func (c *translator) throw(state int32, value int) {
	target := c.scope.outer
	if state == iseq.ThrowReturn {
		target = c.scope.methodScope()
	}
	if c.scope.outer == nil || state != iseq.ThrowBreak && (state != iseq.ThrowReturn || target.code.ISeq.Type != iseq.Method) {
		c.leaveFor(exitPause)
		return
	}
	for s, o := c.scope, c.op; ; s, o = s.caller, s.call {
		if s == target && state == iseq.ThrowBreak {
			c.deliver(s, o, value)
			return
		}
		if slices.ContainsFunc(s.code.ISeq.Catch, func(e iseq.CatchEntry) bool {
			return e.Type == iseq.CatchEnsure && e.Start <= int(o.At) && int(o.At) < e.End
		}) {
			c.leaveFor(exitPause)
			return
		}
		if s == target {
			c.leave(s, value)
			return
		}
	}
}
