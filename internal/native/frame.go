package native

import (
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A call that is not inlined pushes a real frame, just as exec does, and jumps
// to the callee's native code. Its leave jumps back through frame.resume.

// A pendingCall is a call whose frame is being pushed.
type pendingCall struct {
	exit   *exit
	slow   ir.Label // has Go make the call after all
	top    ir.Reg   // the caller's frame
	callee ir.Reg
}

// field returns a word of the callee's frame.
func (call pendingCall) field(offset uintptr) ir.Operand { return ir.At(call.callee, offset) }

// beginCall makes the unit's frames real, and finds the one above them.
func (c *translator) beginCall() pendingCall {
	for i := range len(c.vars) - len(c.operands()) {
		c.flush(i)
	}
	top, callee := c.allocate(false), c.allocate(false)
	spare := c.allocate(false) // taken now, so that no register changes hands after the stub is made
	c.pinned &^= 1 << spare
	call := pendingCall{exit: c.newExit(exitCall), top: top, callee: callee}
	call.slow = c.stub(call.exit)
	c.materialize(c.scope, call)
	c.above(c.op, call)
	return call
}

// above has call.top wait at o, and puts the next frame in call.callee.
func (c *translator) above(o *vm.Op, call pendingCall) {
	c.move(ir.At(call.top, vm.FramePC), addressOf(o))
	c.move(ir.In(call.callee), ir.At(call.top, vm.FrameCallee))
	c.branch(ir.In(call.callee), ir.Equal, ir.Imm(0), call.slow)
}

// materialize is Thread.Materialize, in native code. It leaves the frame of s in
// call.top. A frame stays as it is until its scope ends, so it is filled in only once.
func (c *translator) materialize(s *scope, call pendingCall) {
	top := ir.In(call.top)
	if s.caller == nil {
		c.move(top, ir.In(ir.Frame))
		return
	}
	c.materialize(s.caller, call)
	if c.vars[s.base].framed {
		c.move(top, ir.At(call.top, vm.FrameCallee))
		return
	}
	c.above(s.call, call)
	c.describeFrame(s, call)
	c.move(ir.In(ir.Temp), ir.In(ir.Scratch))
	c.emit(ir.Add, ir.In(ir.Temp), ir.Imm(int64(s.offset)*int64(vm.ValueSize)))
	c.move(call.field(vm.EnvSlots), ir.In(ir.Temp))
	c.move(top, ir.In(call.callee))
}

// describeFrame fills in call.callee for s, whose caller's frame is call.top.
func (c *translator) describeFrame(s *scope, call pendingCall) {
	c.move(call.field(vm.EnvCode), keep(c, s.code))
	c.move(call.field(vm.EnvMethod), keep(c, s.method))
	c.describeCall(s, call)
}

// describeCall is the part of that which does not depend on the method.
func (c *translator) describeCall(s *scope, call pendingCall) {
	c.move(call.field(vm.EnvFlags).Narrow(4), ir.Imm(int64(s.flags)))
	if s.outer != nil {
		c.move(call.field(vm.EnvParent), c.frameOf(s.outer, s, call))
	} else {
		c.move(call.field(vm.EnvParent), keep(c, s.parent))
	}
	c.passBlock(s, call)
}

// frameOf returns the register Temp, with the frame of a scope below callee.
func (c *translator) frameOf(other, callee *scope, call pendingCall) ir.Operand {
	temp := ir.In(ir.Temp)
	if other.caller == nil {
		c.move(temp, ir.In(ir.Frame))
		return temp
	}
	c.move(temp, ir.In(call.top))
	for range callee.depth - 1 - other.depth {
		c.move(temp, ir.At(ir.Temp, vm.FrameCaller))
	}
	return temp
}

func (c *translator) passBlock(callee *scope, call pendingCall) {
	switch to, block := call.field(vm.EnvBlock), callee.block; {
	case block.literal != nil:
		captured := c.frameOf(block.from, callee, call)
		c.emit(ir.Add, captured, ir.Imm(int64(vm.FrameCaptured)))
		c.move(ir.At(captured.Reg, vm.BlockCode), keep(c, block.literal))
		c.move(to, captured)
	case block.from != nil:
		c.move(to, ir.At(ir.Frame, vm.EnvBlock))
	case block.address != 0:
		c.move(to, c.bitsOf(block.address))
	default:
		c.move(to, ir.Imm(0))
	}
}

// endCall passes self, unless that is -1, and the parameters. It jumps to the
// address in memory at target, and begins the code for when the callee has returned.
func (c *translator) endCall(call pendingCall, self int, parameters []parameter, target ir.Operand) {
	window, back := ir.In(call.top), c.newLabel()
	c.addressTo(ir.At(call.top, vm.FrameResume), back)
	c.move(window, call.field(vm.FrameWindow))
	if self >= 0 {
		c.store(ir.At(window.Reg, 0), self)
	}
	for i, p := range parameters {
		if to := ir.At(window.Reg, uintptr(vm.LocalOffset(i))); p.preset.IsUndef() {
			c.store(to, p.variable)
		} else {
			c.move(to, keep(c, p.preset.Header()))
			c.move(to.Plus(8), ir.Imm(p.preset.Int64()))
		}
	}
	c.move(call.field(vm.EnvSlots), window)
	c.move(ir.In(ir.Frame), ir.In(call.callee))
	c.move(ir.In(ir.Slots), window)
	c.emit(ir.JumpTo, target, ir.Operand{})
	c.resume(call.exit, back, false)
}

// gate returns the memory of one, at the register Temp.
func (c *translator) gate(gate *uintptr) ir.Operand {
	c.move(ir.In(ir.Temp), keep(c, gate))
	return ir.At(ir.Temp, 0)
}

func (c *translator) callMethod(callee *scope, entry *vm.Op, recv int, parameters []parameter) {
	c.pinned = 0
	call := c.beginCall()
	c.checkRoom(callee.code.FrameSize, call)
	callee.depth = c.scope.depth + 1
	c.describeFrame(callee, call)
	if entry != callee.code.Start { // any exit gives it a pc, and exitStarted knows this one
		c.move(call.field(vm.FramePC), addressOf(entry))
	}
	c.endCall(call, recv, parameters, c.gate(c.tier.gateOf(callee.code, entry)))
}

func (c *translator) checkRoom(slots int, call pendingCall) {
	if slots > vm.LeastWindow {
		c.branch(call.field(vm.FrameWindow+object.SliceLen), ir.Less, ir.Imm(int64(slots)), call.slow)
	}
}

// callStaged calls a method that only Go can start. It takes the same steps as for Ruby code, and jumps to an exit.
func (c *translator) callStaged(method *object.Callable, recv int) {
	c.pinned = 0
	parameters, call := c.arguments(), c.beginCall()
	c.checkRoom(1+len(parameters), call)
	c.move(call.field(vm.EnvMethod), keep(c, method))
	c.passBlock(&scope{depth: c.scope.depth + 1, block: c.block}, call)
	c.postArguments()
	c.count(call.exit)
	c.endCall(call, recv, parameters, ir.Imm(int64(c.tier.stubs.staged)))
}

// postArguments describes those of the present call for InvokeStaged.
func (c *translator) postArguments() {
	c.move(ir.At(ir.Context, threadArgc).Narrow(4), ir.Imm(int64(c.site.Argc)))
	if c.site.Keywords != nil {
		c.move(ir.At(ir.Context, threadKeywords), keep(c, &c.site.Keywords))
	}
}

// callBlock calls a block that is not known until the code runs. find returns
// its address, given that of the caller's frame.
func (c *translator) callBlock(find func(top ir.Reg) ir.Reg) {
	argc := c.site.Argc
	if argc > vm.MaxDirectYield {
		c.callGo()
		return
	}
	parameters := c.arguments()
	call := c.beginCall()
	block, temp := find(call.top), ir.In(ir.Temp)
	field := call.field
	c.branch(ir.In(block), ir.Equal, ir.Imm(0), call.slow)
	c.move(temp, ir.At(block, vm.BlockCode))
	c.branch(temp, ir.Equal, ir.Imm(0), call.slow)
	c.branch(ir.At(ir.Temp, codeFrameSize), ir.Greater, field(vm.FrameWindow+object.SliceLen), call.slow)

	lambda, ready := c.newLabel(), c.newLabel()
	c.branch(ir.At(block, vm.BlockLambda).Narrow(1), ir.NotEqual, ir.Imm(0), lambda)
	c.branch(ir.At(ir.Temp, codeYields).Narrow(1), ir.NoBits, ir.Imm(1<<argc), call.slow)
	c.move(field(vm.EnvFlags).Narrow(4), ir.Imm(int64(vm.FrameBlock)))
	c.jump(ready)
	c.mark(lambda)
	c.branch(ir.At(ir.Temp, codeSimple).Narrow(1), ir.Equal, ir.Imm(0), call.slow)
	c.branch(ir.At(ir.Temp, codeLead), ir.NotEqual, ir.Imm(int64(argc)), call.slow)
	c.move(field(vm.EnvFlags).Narrow(4), ir.Imm(int64(vm.FrameBlock|vm.FlagLambda)))
	c.mark(ready)

	c.move(field(vm.EnvCode), temp)
	c.move(field(vm.EnvMethod), ir.Imm(0))
	c.move(field(vm.EnvBlock), ir.Imm(0))
	c.move(ir.In(block), ir.At(block, vm.BlockEnv))
	c.move(field(vm.EnvParent), ir.In(block))
	c.move(ir.In(block), ir.At(block, vm.EnvSlots))
	c.move(temp, field(vm.FrameWindow))
	c.move(ir.At(ir.Temp, 0), ir.At(block, 0))
	c.move(ir.At(ir.Temp, 8), ir.At(block, 8))
	compiled := c.newLabel()
	c.move(temp, field(vm.EnvCode))
	c.move(temp, ir.At(ir.Temp, codeAddress))
	c.branch(temp, ir.NotEqual, ir.Imm(0), compiled)
	c.move(temp, ir.Imm(int64(c.tier.stubs.started)))
	c.mark(compiled)
	c.endCall(call, -1, parameters, temp)
}
