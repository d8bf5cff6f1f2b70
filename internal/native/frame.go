package native

import (
	"unsafe"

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

// beginCall makes the unit's frames real, and finds the one above them.
func (c *translator) beginCall() pendingCall {
	operands := c.operands()
	for i := range len(c.vars) - len(operands) {
		c.flush(i)
	}
	top, callee := c.allocate(false), c.allocate(false)
	spare := c.allocate(false) // taken now, so that no register changes hands after the stub is made
	c.pinned &^= 1 << spare
	call := pendingCall{exit: c.newExit(exitCall), top: top, callee: callee}
	call.slow = c.stub(call.exit)
	c.materialize(c.scope, c.op, call)
	return call
}

// materialize is Thread.Materialize, in native code. It leaves the frame
// of s in call.top, and the next one in call.callee.
func (c *translator) materialize(s *scope, o *vm.Op, call pendingCall) {
	if s.caller == nil {
		c.move(ir.In(call.top), ir.In(ir.Frame))
	} else {
		c.materialize(s.caller, s.call, call)
		c.describeFrame(s, call)
		c.move(ir.In(ir.Temp), ir.In(ir.Scratch))
		c.emit(ir.Add, ir.In(ir.Temp), ir.Imm(int64(s.offset)*int64(vm.ValueSize)))
		c.move(ir.At(call.callee, vm.EnvSlots), ir.In(ir.Temp))
		c.move(ir.In(call.top), ir.In(call.callee))
	}
	c.move(ir.At(call.top, vm.FramePC), addressOf(o))
	c.move(ir.In(call.callee), ir.At(call.top, vm.FrameCallee))
	c.branch(ir.In(call.callee), ir.Equal, ir.Imm(0), call.slow)
}

// describeFrame fills in call.callee for s, whose caller's frame is call.top.
func (c *translator) describeFrame(s *scope, call pendingCall) {
	field := func(offset uintptr) ir.Operand { return ir.At(call.callee, offset) }
	frameOf := func(other *scope) ir.Operand {
		c.move(ir.In(ir.Temp), ir.In(call.top))
		for range s.depth - 1 - other.depth {
			c.move(ir.In(ir.Temp), ir.At(ir.Temp, vm.FrameCaller))
		}
		return ir.In(ir.Temp)
	}
	c.move(field(vm.EnvFlags).Narrow(4), ir.Imm(int64(s.flags)))
	c.move(field(vm.EnvCode), keep(c, s.code))
	c.move(field(vm.EnvMethod), keep(c, s.method))
	if s.outer != nil {
		c.move(field(vm.EnvParent), frameOf(s.outer))
	} else {
		c.move(field(vm.EnvParent), ir.Imm(0))
	}
	switch {
	case s.literal != nil:
		block := frameOf(s.blockFrom)
		c.emit(ir.Add, block, ir.Imm(int64(vm.FrameCaptured)))
		c.move(ir.At(block.Reg, vm.BlockCode), keep(c, s.literal))
		c.move(field(vm.EnvBlock), block)
	case s.blockFrom != nil:
		c.move(field(vm.EnvBlock), ir.At(ir.Frame, vm.EnvBlock))
	default:
		c.move(field(vm.EnvBlock), ir.Imm(0))
	}
}

// endCall passes the parameters, jumps to address, and begins the code for when the callee has returned.
func (c *translator) endCall(call pendingCall, parameters []parameter, address ir.Operand) {
	window := ir.In(call.top)
	c.move(ir.At(call.top, vm.FrameResume), addressOf(call.exit))
	c.move(window, ir.At(call.callee, vm.FrameWindow))
	for i, p := range parameters {
		if to := ir.At(window.Reg, uintptr(vm.LocalOffset(i))); p.preset.IsUndef() {
			c.store(to, p.variable)
		} else {
			c.move(to, keep(c, p.preset.Header()))
			c.move(to.Plus(8), ir.Imm(p.preset.Int64()))
		}
	}
	c.move(ir.At(call.callee, vm.EnvSlots), window)
	c.move(ir.In(ir.Frame), ir.In(call.callee))
	c.move(ir.In(ir.Slots), window)
	temp, interpreted := ir.In(ir.Temp), c.newLabel()
	if address.IsImm() {
		c.move(temp, address)
		address = ir.At(ir.Temp, 0)
	}
	c.move(temp, address)
	c.branch(temp, ir.Equal, ir.Imm(0), interpreted)
	c.emit(ir.JumpTo, temp, ir.Operand{})
	c.mark(interpreted)
	c.emit(ir.JumpTo, ir.Imm(int64(c.tier.stubs.called)), ir.Operand{})
	c.resume(call.exit, false)
}

func (c *translator) callMethod(callee *scope, entry *vm.Op, recv int, parameters []parameter) {
	c.pinned = 0
	call := c.beginCall()
	c.branch(ir.At(call.callee, vm.FrameWindow+object.SliceLen), ir.Less, ir.Imm(int64(callee.code.FrameSize)), call.slow)
	callee.depth = c.scope.depth + 1
	c.describeFrame(callee, call)
	if callee.parent != nil {
		c.move(ir.At(call.callee, vm.EnvParent), keep(c, callee.parent))
	}
	c.move(ir.At(call.callee, vm.FramePC), addressOf(entry))
	c.move(ir.In(ir.Temp), ir.At(call.callee, vm.FrameWindow))
	c.store(ir.At(ir.Temp, 0), recv)
	c.endCall(call, parameters, addressOf(&(*vm.EntryPoint)(entry.Data).Address))
}

// A methodTable holds the Ruby methods that a megamorphic site has called, by a hash of the class.
type methodTable [1 << classHashBits]*vm.CallCache

const classHashBits, classScatter = 6, 0x61c8864680b583eb

func hashOfClass(key uintptr) uint64 { return uint64(key) * classScatter >> (64 - classHashBits) }

// classRow returns the word for a class in a table, at the register Temp.
func (c *translator) classRow(table, key ir.Operand) ir.Operand {
	row := ir.In(ir.Temp)
	c.move(row, key)
	c.emit(ir.Mul, row, ir.Imm(classScatter))
	c.emit(ir.ShiftRight, row, ir.Imm(64-classHashBits-3))
	c.emit(ir.And, row, ir.Imm((1<<classHashBits-1)<<3))
	c.emit(ir.Add, row, table)
	return ir.At(ir.Temp, 0)
}

func (table *methodTable) learn(t *vm.Thread, site *vm.CallSite, recv Value) {
	if !recv.Truthy() || recv.Header().OwnClass() == nil {
		return
	}
	class := recv.Header().OwnClass()
	row := &table[hashOfClass(uintptr(unsafe.Pointer(class)))]
	if cache := t.Lookup(site, class); cache.Target == vm.TargetISeq && !cache.Code.Builtin {
		if *row == nil {
			*row = new(vm.CallCache)
		}
		**row = *cache
	}
}

// callByTable calls a method that is not known until the code runs.
func (c *translator) callByTable(recv int) {
	c.pinned = 0
	parameters, table := c.arguments(), new(methodTable)
	call := c.beginCall()
	call.exit.methods = table
	cache, temp := ir.In(c.allocate(false)), ir.In(ir.Temp)
	field := func(offset uintptr) ir.Operand { return ir.At(call.callee, offset) }
	c.move(cache, c.pointerOf(recv))
	c.branch(cache, ir.Equal, ir.Imm(0), call.slow)
	c.move(cache, ir.At(cache.Reg, object.HeaderClass))
	c.move(temp, c.classRow(keep(c, table), cache))
	c.branch(temp, ir.Equal, ir.Imm(0), call.slow)
	c.branch(cache, ir.NotEqual, ir.At(ir.Temp, unsafe.Offsetof(vm.CallCache{}.Class)), call.slow)
	c.move(cache, temp)
	c.move(temp, ir.At(cache.Reg, unsafe.Offsetof(vm.CallCache{}.Found)))
	c.branch(ir.At(ir.Temp, object.CallableStale).Narrow(1), ir.NotEqual, ir.Imm(0), call.slow)
	c.move(temp, ir.At(cache.Reg, unsafe.Offsetof(vm.CallCache{}.Code)))
	c.branch(ir.At(ir.Temp, codeFrameSize), ir.Greater, field(vm.FrameWindow+object.SliceLen), call.slow)

	callee := &scope{flags: vm.FrameMethod, depth: c.scope.depth + 1}
	if c.site.Block != nil {
		callee.blockFrom, callee.literal = c.scope, c.site.Block
	}
	c.describeFrame(callee, call)
	c.move(field(vm.EnvCode), ir.At(cache.Reg, unsafe.Offsetof(vm.CallCache{}.Code)))
	c.move(field(vm.EnvMethod), ir.At(cache.Reg, unsafe.Offsetof(vm.CallCache{}.Method)))
	c.move(cache, ir.At(cache.Reg, unsafe.Offsetof(vm.CallCache{}.Entry)))
	c.move(field(vm.FramePC), cache)
	c.move(cache, ir.At(cache.Reg, unsafe.Offsetof(vm.Op{}.Data)))
	c.move(temp, field(vm.FrameWindow))
	c.store(ir.At(ir.Temp, 0), recv)
	c.endCall(call, parameters, ir.At(cache.Reg, unsafe.Offsetof(vm.EntryPoint{}.Address)))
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
	field := func(offset uintptr) ir.Operand { return ir.At(call.callee, offset) }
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
	c.move(field(vm.FramePC), ir.At(ir.Temp, codeStart))
	c.move(field(vm.EnvMethod), ir.Imm(0))
	c.move(field(vm.EnvBlock), ir.Imm(0))
	c.move(ir.In(block), ir.At(block, vm.BlockEnv))
	c.move(field(vm.EnvParent), ir.In(block))
	c.move(ir.In(block), ir.At(block, vm.EnvSlots))
	c.move(temp, field(vm.FrameWindow))
	c.move(ir.At(ir.Temp, 0), ir.At(block, 0))
	c.move(ir.At(ir.Temp, 8), ir.At(block, 8))
	c.move(ir.In(block), field(vm.EnvCode))
	c.endCall(call, parameters, ir.At(block, codeAddress))
}
