package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/vm/internal/jit"
)

// A call that is not inlined pushes a real frame, just as exec does, and jumps
// to the callee's native code. Its leave jumps back through frame.resume.

// A pendingCall is a call whose frame is being pushed.
type pendingCall struct {
	exit   *exit
	slow   jit.Label // has Go make the call after all
	top    jit.Reg   // the caller's frame
	callee jit.Reg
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

// materialize is the function of that name, in native code. It leaves the frame
// of s in call.top, and the next one in call.callee.
func (c *translator) materialize(s *scope, o *op, call pendingCall) {
	if s.caller == nil {
		c.move(jit.In(call.top), jit.In(jit.Frame))
	} else {
		c.materialize(s.caller, s.call, call)
		c.describeFrame(s, call)
		c.move(jit.In(jit.Temp), jit.In(jit.Scratch))
		c.emit(jit.Add, jit.In(jit.Temp), jit.Imm(int64(s.offset)*int64(valueSize)))
		c.move(jit.At(call.callee, envSlots), jit.In(jit.Temp))
		c.move(jit.In(call.top), jit.In(call.callee))
	}
	c.move(jit.At(call.top, framePC), addressOf(o))
	c.move(jit.In(call.callee), jit.At(call.top, frameCallee))
	c.branch(jit.In(call.callee), jit.Equal, jit.Imm(0), call.slow)
}

// describeFrame fills in call.callee for s, whose caller's frame is call.top.
func (c *translator) describeFrame(s *scope, call pendingCall) {
	field := func(offset uintptr) jit.Operand { return jit.At(call.callee, offset) }
	frameOf := func(other *scope) jit.Operand {
		c.move(jit.In(jit.Temp), jit.In(call.top))
		for range s.depth - 1 - other.depth {
			c.move(jit.In(jit.Temp), jit.At(jit.Temp, frameCaller))
		}
		return jit.In(jit.Temp)
	}
	c.move(field(envFlags).Narrow(4), jit.Imm(int64(s.flags)))
	c.move(field(envCode), keep(c, s.code))
	c.move(field(envMethod), keep(c, s.method))
	if s.outer != nil {
		c.move(field(envParent), frameOf(s.outer))
	} else {
		c.move(field(envParent), jit.Imm(0))
	}
	switch {
	case s.literal != nil:
		block := frameOf(s.blockFrom)
		c.emit(jit.Add, block, jit.Imm(int64(frameCaptured)))
		c.move(jit.At(block.Reg, blockCode), keep(c, s.literal))
		c.move(field(envBlock), block)
	case s.blockFrom != nil:
		c.move(field(envBlock), jit.At(jit.Frame, envBlock))
	default:
		c.move(field(envBlock), jit.Imm(0))
	}
}

// endCall passes the parameters, jumps to address, and begins the code for when the callee has returned.
func (c *translator) endCall(call pendingCall, parameters []parameter, address jit.Operand) {
	window := jit.In(call.top)
	c.move(jit.At(call.top, frameResume), addressOf(call.exit))
	c.move(window, jit.At(call.callee, frameWindow))
	for i, p := range parameters {
		if to := jit.At(window.Reg, uintptr(localOffset(i))); p.preset.IsUndef() {
			c.store(to, p.variable)
		} else {
			c.move(to, keep(c, p.preset.Header()))
			c.move(to.Plus(8), jit.Imm(p.preset.Int64()))
		}
	}
	c.move(jit.At(call.callee, envSlots), window)
	c.move(jit.In(jit.Frame), jit.In(call.callee))
	c.move(jit.In(jit.Slots), window)
	temp, interpreted := jit.In(jit.Temp), c.newLabel()
	if address.IsImm() {
		c.move(temp, address)
		address = jit.At(jit.Temp, 0)
	}
	c.move(temp, address)
	c.branch(temp, jit.Equal, jit.Imm(0), interpreted)
	c.emit(jit.JumpTo, temp, jit.Operand{})
	c.mark(interpreted)
	c.emit(jit.JumpTo, jit.Imm(int64(c.t.native.stubs.called)), jit.Operand{})
	c.resume(call.exit, false)
}

func (c *translator) callMethod(callee *scope, entry *op, recv int, parameters []parameter) {
	c.pinned = 0
	call := c.beginCall()
	c.branch(jit.At(call.callee, frameWindow+sliceLen), jit.Less, jit.Imm(int64(callee.code.frameSize)), call.slow)
	callee.depth = c.scope.depth + 1
	if c.describeFrame(callee, call); callee.parent != nil {
		c.move(jit.At(call.callee, envParent), keep(c, callee.parent))
	}
	c.move(jit.At(call.callee, framePC), addressOf(entry))
	c.move(jit.In(jit.Temp), jit.At(call.callee, frameWindow))
	c.store(jit.At(jit.Temp, 0), recv)
	c.endCall(call, parameters, addressOf(&(*entryPoint)(entry.data).address))
}

// A methodTable holds the Ruby methods that a megamorphic site has called, by a hash of the class.
type methodTable [1 << classHashBits]*callCache

const classHashBits, classScatter = 6, 0x61c8864680b583eb

func hashOfClass(key uintptr) uint64 { return uint64(key) * classScatter >> (64 - classHashBits) }

// classRow returns the word for a class in a table, at the register Temp.
func (c *translator) classRow(table, key jit.Operand) jit.Operand {
	row := jit.In(jit.Temp)
	c.move(row, key)
	c.emit(jit.Mul, row, jit.Imm(classScatter))
	c.emit(jit.ShiftRight, row, jit.Imm(64-classHashBits-3))
	c.emit(jit.And, row, jit.Imm((1<<classHashBits-1)<<3))
	c.emit(jit.Add, row, table)
	return jit.At(jit.Temp, 0)
}

func (table *methodTable) learn(t *Thread, site *callSite, recv Value) {
	if !recv.Truthy() || recv.Header().OwnClass() == nil {
		return
	}
	class := recv.Header().OwnClass()
	row := &table[hashOfClass(uintptr(unsafe.Pointer(class)))]
	if cache := t.lookup(site, class); cache.target == targetISeq && !cache.code.builtin {
		if *row == nil {
			*row = new(callCache)
		}
		**row = *cache
	}
}

// callByTable calls a method that is not known until the code runs.
func (c *translator) callByTable(recv int) {
	c.pinned = 0
	parameters, table, l := c.arguments(), new(methodTable), layout()
	call := c.beginCall()
	call.exit.methods = table
	cache, temp := jit.In(c.allocate(false)), jit.In(jit.Temp)
	field := func(offset uintptr) jit.Operand { return jit.At(call.callee, offset) }
	c.move(cache, c.pointerOf(recv))
	c.branch(cache, jit.Equal, jit.Imm(0), call.slow)
	c.move(cache, jit.At(cache.Reg, l.class))
	c.move(temp, c.classRow(keep(c, table), cache))
	c.branch(temp, jit.Equal, jit.Imm(0), call.slow)
	c.branch(cache, jit.NotEqual, jit.At(jit.Temp, unsafe.Offsetof(callCache{}.class)), call.slow)
	c.move(cache, temp)
	c.move(temp, jit.At(cache.Reg, unsafe.Offsetof(callCache{}.found)))
	c.branch(jit.At(jit.Temp, l.stale).Narrow(1), jit.NotEqual, jit.Imm(0), call.slow)
	c.move(temp, jit.At(cache.Reg, unsafe.Offsetof(callCache{}.code)))
	c.branch(jit.At(jit.Temp, codeFrameSize), jit.Greater, field(frameWindow+sliceLen), call.slow)

	callee := &scope{flags: frameMethod, depth: c.scope.depth + 1}
	if c.site.block != nil {
		callee.blockFrom, callee.literal = c.scope, c.site.block
	}
	c.describeFrame(callee, call)
	c.move(field(envCode), jit.At(cache.Reg, unsafe.Offsetof(callCache{}.code)))
	c.move(field(envMethod), jit.At(cache.Reg, unsafe.Offsetof(callCache{}.method)))
	c.move(cache, jit.At(cache.Reg, unsafe.Offsetof(callCache{}.entry)))
	c.move(field(framePC), cache)
	c.move(cache, jit.At(cache.Reg, unsafe.Offsetof(op{}.data)))
	c.move(temp, field(frameWindow))
	c.store(jit.At(jit.Temp, 0), recv)
	c.endCall(call, parameters, jit.At(cache.Reg, unsafe.Offsetof(entryPoint{}.address)))
}

// callBlock calls a block that is not known until the code runs. find returns
// its address, given that of the caller's frame.
func (c *translator) callBlock(find func(top jit.Reg) jit.Reg) {
	argc := c.site.argc
	if argc > 4 { // every frame has room for that many, even if the block wants none
		c.callGo()
		return
	}
	parameters := c.arguments()
	call := c.beginCall()
	block, temp := find(call.top), jit.In(jit.Temp)
	field := func(offset uintptr) jit.Operand { return jit.At(call.callee, offset) }
	c.branch(jit.In(block), jit.Equal, jit.Imm(0), call.slow)
	c.move(temp, jit.At(block, blockCode))
	c.branch(temp, jit.Equal, jit.Imm(0), call.slow)
	c.branch(jit.At(jit.Temp, codeFrameSize), jit.Greater, field(frameWindow+sliceLen), call.slow)

	lambda, ready := c.newLabel(), c.newLabel()
	c.branch(jit.At(block, blockLambda).Narrow(1), jit.NotEqual, jit.Imm(0), lambda)
	c.branch(jit.At(jit.Temp, codeYields).Narrow(1), jit.NoBits, jit.Imm(1<<argc), call.slow)
	c.move(field(envFlags).Narrow(4), jit.Imm(int64(frameBlock)))
	c.jump(ready)
	c.mark(lambda)
	c.branch(jit.At(jit.Temp, codeSimple).Narrow(1), jit.Equal, jit.Imm(0), call.slow)
	c.branch(jit.At(jit.Temp, codeLead), jit.NotEqual, jit.Imm(int64(argc)), call.slow)
	c.move(field(envFlags).Narrow(4), jit.Imm(int64(frameBlock|flagLambda)))
	c.mark(ready)

	c.move(field(envCode), temp)
	c.move(field(framePC), jit.At(jit.Temp, codeStart))
	c.move(field(envMethod), jit.Imm(0))
	c.move(field(envBlock), jit.Imm(0))
	c.move(jit.In(block), jit.At(block, blockEnv))
	c.move(field(envParent), jit.In(block))
	c.move(jit.In(block), jit.At(block, envSlots))
	c.move(temp, field(frameWindow))
	c.move(jit.At(jit.Temp, 0), jit.At(block, 0))
	c.move(jit.At(jit.Temp, 8), jit.At(block, 8))
	c.move(jit.In(block), field(envCode))
	c.endCall(call, parameters, jit.At(block, codeAddress))
}
