package vm

import (
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// translate writes the IR for one op.
func (c *translator) translate(o *op) {
	switch code := c.t.opcodeFor(c.scope.code, o); code {
	case opEntry:
		if (*entryPoint)(o.data).loop {
			c.loops = true
			c.add(jit.Instr{Op: jit.CountDown, A: jit.At(jit.Context, threadFuel), Label: c.sideExit(exitPause)})
		}
	case opMove:
		if o.a != o.dst {
			c.define(c.copyOf(c.operand(o.a)))
		}
	case opConstant:
		c.define(c.constant(*(*Value)(o.data)))
	case opGetOuter, opSetOuter:
		c.outerVariable(o)
	case opGetIvar:
		c.getIvar(c.operand(0), (*ivarCache)(o.data))
	case opSetIvar:
		c.setIvar(c.operand(0), (*ivarCache)(o.data), c.operand(o.a))
	case opGetConstant:
		c.constantPath((*constantCache)(o.data))
	case opJump, opBranchIf, opBranchUnless, opBranchNil:
		c.branchOp(o)
	case opLeave:
		c.leave(c.scope, c.operand(o.a))
	case opSend:
		c.send(false)
	case opSuper:
		c.super()
	case opYield:
		c.yield()
	case opToString, opAnyToString:
		c.toString(o)
	case opGeneral:
		c.instruction(o)
	default:
		c.operator()
	}
}

func (c *translator) outerVariable(o *op) {
	s, level := c.scope, o.b
	for ; level > 0 && s.outer != nil; level-- {
		s = s.outer
	}
	switch {
	case level == 0 && o.fast == opGetOuter:
		c.define(c.copyOf(s.variable(o.a)))
		return
	case level == 0:
		c.vars[s.variable(o.a)] = c.copyOf(c.operand(o.c))
		return
	}
	env := c.fresh(jit.At(jit.Frame, envParent), false)
	for range level - 1 {
		c.move(env, jit.At(env.Reg, envParent))
	}
	c.move(env, jit.At(env.Reg, envSlots))
	if variable := jit.At(env.Reg, uintptr(o.a)); o.fast == opGetOuter {
		c.define(c.loaded(variable))
	} else {
		c.store(variable, c.operand(o.c))
	}
}

func (c *translator) constantPath(cache *constantCache) {
	switch {
	case c.relyOnConstant(cache):
		c.define(c.constant(cache.value))
	case cache.guards != nil && cache.cref == nil && !c.note.unpredictable: // the interpreter will fill the cache again
		c.leaveFor(exitGuard)
	default:
		c.callGo()
	}
}

// relyOnConstant reports whether the value in cache holds for as long as the unit does.
func (c *translator) relyOnConstant(cache *constantCache) bool {
	if cache.guards == nil || cache.cref != nil || slices.ContainsFunc(cache.guards, (*object.ConstantGuard).Broken) {
		return false
	}
	for _, guard := range cache.guards {
		c.relies = append(c.relies, guard)
	}
	return true
}

func (c *translator) branchOp(o *op) {
	if c.skipKnownBranches(c.scope, o) != o {
		c.goTo(c.scope, o)
		return
	}
	condition := c.operand(o.a)
	c.alternative(func(stays jit.Label) {
		if o.fast == opBranchIf {
			c.branch(c.pointerOf(condition), jit.Equal, jit.Imm(0), stays)
		} else {
			c.branch(c.pointerOf(condition), jit.NotEqual, jit.Imm(0), stays)
		}
		if o.fast == opBranchNil {
			c.branch(c.bitsOf(condition), jit.NotEqual, jit.Imm(0), stays)
		}
		c.goTo(c.scope, o.jump(o.c))
	})
}

func (c *translator) toString(o *op) {
	subject := c.operand(o.a)
	if o.fast == opAnyToString {
		subject = c.operand(o.b)
	} else if c.site.cache.class != nil {
		c.callOut()
		return
	}
	c.testClass(subject, c.t.Classes.String, c.miss())
	c.define(c.copyOf(subject))
}

// eachShape translates body for each shape that variable i may have.
func (c *translator) eachShape(i int, cache *ivarCache, body func(header jit.Reg, shape object.ShapeID)) {
	shapes := c.note.shapesFor(cache)
	if c.vars[i].shaped {
		body(c.loadPointer(i), c.vars[i].shape)
		return
	}
	if len(shapes) == 0 && c.note.unpredictable {
		c.callOut()
		return
	} else if len(shapes) == 0 {
		c.leaveFor(exitGuard)
		return
	}
	header := c.loadPointer(i)
	if truthy, known := c.vars[i].truth(); !known || !truthy {
		c.guard(jit.In(header), jit.NotEqual, jit.Imm(0))
	}
	try := func(shape object.ShapeID, otherwise jit.Label) {
		c.branch(jit.At(header, layout().shape).Narrow(4), jit.NotEqual, jit.Imm(int64(shape)), otherwise)
		if shape != 0 { // numbers have the empty shape too
			c.assume(i, formObject)
		}
		c.learnOfObject(i, func(v *variable) { v.shaped, v.shape = true, shape })
		body(header, shape)
	}
	for _, shape := range shapes[:len(shapes)-1] {
		c.alternative(func(otherwise jit.Label) { try(shape, otherwise) })
	}
	try(shapes[len(shapes)-1], c.miss())
}

func (c *translator) learnOfObject(i int, fact func(*variable)) {
	if c.vars[i].form == formObject {
		c.learn(i, fact)
	}
}

func (c *translator) ivarSlot(header jit.Reg, index int) jit.Operand {
	c.move(jit.In(jit.Temp), jit.At(header, layout().ivars))
	return jit.At(jit.Temp, uintptr(index)*uintptr(valueSize))
}

func (c *translator) getIvar(obj int, cache *ivarCache) {
	c.eachShape(obj, cache, func(header jit.Reg, shape object.ShapeID) {
		if index := c.t.IvarIndex(shape, cache.name); index >= 0 {
			c.define(c.loaded(c.ivarSlot(header, index)))
		} else {
			c.define(c.constant(object.Nil))
		}
	})
}

func (c *translator) setIvar(obj int, cache *ivarCache, value int) {
	c.eachShape(obj, cache, func(header jit.Reg, shape object.ShapeID) {
		l, next := layout(), shape
		if !c.vars[obj].writable {
			c.guard(jit.At(header, l.flags).Narrow(1), jit.NoBits, jit.Imm(l.unwritable))
			c.assume(obj, formObject)
			c.learnOfObject(obj, func(v *variable) { v.writable = true })
		}
		index := c.t.IvarIndex(shape, cache.name)
		if index < 0 {
			next = c.t.NextShape(shape, cache.name)
			if index = c.t.IvarIndex(next, cache.name); index >= 127 {
				c.callGo()
				return
			} else if index >= int(c.vars[obj].room) {
				c.guard(jit.At(header, l.room).Narrow(1), jit.NotBelow, jit.Imm(int64(index+1)))
			}
			c.move(jit.At(header, l.shape).Narrow(4), jit.Imm(int64(next)))
			for i := range c.vars { // any of them may be this object
				c.vars[i].shaped = c.vars[i].shaped && c.vars[i].shape != shape
			}
			c.learnOfObject(obj, func(v *variable) { v.shaped, v.shape = true, next })
		}
		if c.store(c.ivarSlot(header, index), value); c.op.fast != opSetIvar {
			c.define(c.copyOf(value))
		}
	})
}

// instruction translates the general ops that matter in hot code, and leaves the rest to Go.
func (c *translator) instruction(o *op) {
	in, first := &c.scope.code.iseq.Insns[o.at], c.operand(o.a)
	switch only := func(left, right sort) bool { return c.note.pairs == pairOf(left, right) }; {
	case o.insn == insns.OptNew:
		c.optNew(o, first)
	case (o.insn == insns.Send || o.insn == insns.OptSendWithoutBlock) && (*callSite)(o.data).flags&irregularArguments == iseq.KwArg:
		c.send(false)
	case o.insn == insns.Throw:
		c.throw(in.A, first)
	case o.insn == insns.Swap || o.insn == insns.OptReverse && o.b <= 3:
		last := first + int(o.b) - 1
		c.vars[first], c.vars[last] = c.copyOf(last), c.copyOf(first)
	case o.insn == insns.OptReverse:
		for last := first + int(o.b) - 1; first < last; first, last, c.pinned = first+1, last-1, 0 {
			c.vars[first], c.vars[last] = c.copyOf(last), c.copyOf(first)
		}
	case o.insn == insns.NewArray && o.b <= pooledLength:
		c.define(c.newArray(first, int(o.b)))
	case o.insn == insns.NewRange && only(sortInt, sortInt):
		c.newRange(first, in.A != 0)
	case o.insn == insns.ExpandArray && in.B == 0 && in.A <= 16 && only(sortArray, sortObject):
		c.expandArray(first, int(in.A))
	case o.insn == insns.SplatArray && in.Literal() == false && only(sortArray, sortObject):
		c.testSort(first, sortArray, 0)
		c.define(c.copyOf(first))
	case o.insn == insns.OptNewArraySend && (in.B == iseq.NewArrayMax || in.B == iseq.NewArrayMin) && c.extreme(first, int(o.b), in.B == iseq.NewArrayMax):
	case o.insn == insns.PutString || o.insn == insns.PutChilledString:
		c.stringLiteral(o)
	case (o.insn == insns.OptStrFreeze || o.insn == insns.OptAryFreeze || o.insn == insns.OptHashFreeze) && c.builtin(c.t.ClassOf(*(*Value)(o.data)), idFreeze):
		c.define(c.constant(*(*Value)(o.data)))
	case o.insn == insns.OptCaseDispatch && c.t.redefined[o.insn] == 0:
		c.dispatchCase(o, first)
	case o.insn == insns.CheckMatch && in.A == iseq.MatchCase && c.checkMatch(first, first+1):
	case o.insn == insns.CheckType && (in.A == iseq.TypeArray || in.A == iseq.TypeHash):
		c.decideKind(first, map[int32]object.Kind{iseq.TypeArray: object.KindArray, iseq.TypeHash: object.KindHash}[in.A])
	case o.insn == insns.CheckKeyword && len(c.scope.code.keywords) > 0 && len(c.scope.code.keywords) <= keywordBits:
		omitted := c.operand(localOffset(int(in.A)))
		if v := &c.vars[omitted]; v.form == formConstant {
			c.answer(!keywordOmitted(*v.value, int(in.B)))
		} else {
			c.decide(c.loadBits(omitted), jit.NoBits, jit.Imm(1<<in.B))
		}
	case o.insn == insns.DefinedIvar:
		q := (*question)(o.data)
		name, _ := q.name.AsSymbol()
		c.eachShape(c.operand(0), new(newIvarCache(name)), func(_ jit.Reg, shape object.ShapeID) {
			if c.define(c.constant(q.answer)); c.t.IvarIndex(shape, name) < 0 {
				c.define(c.constant(object.Nil))
			}
		})
	case o.insn == insns.GetBlockParamProxy && c.scope.methodScope() == c.unit.scope && c.unit.scope.code.iseq.Type == iseq.Method && int(in.B) == c.scope.nesting():
		c.blockProxy()
	case o.insn == insns.GetGlobal && (*globalName)(o.data).Get == nil && (*globalName)(o.data).defined:
		c.define(c.loaded(c.global((*globalName)(o.data)).Plus(int64(unsafe.Offsetof(Global{}.Value)))))
	case o.insn == insns.SetGlobal && (*globalName)(o.data).Set == nil && (*globalName)(o.data).defined:
		global := c.global((*globalName)(o.data))
		c.guard(global.Plus(int64(unsafe.Offsetof(Global{}.Traces))), jit.Equal, jit.Imm(0))
		c.store(global.Plus(int64(unsafe.Offsetof(Global{}.Value))), first)
	default:
		c.callOut()
	}
}

// global returns the memory of a Global.
func (c *translator) global(name *globalName) jit.Operand {
	global := c.fresh(keep(c, name), false)
	c.move(global, jit.At(global.Reg, unsafe.Offsetof(name.Global)))
	c.guard(global, jit.Equal, keep(c, name.Global)) // alias changes it
	return jit.At(global.Reg, 0)
}

// nesting returns how many blocks of the unit s is written in, itself included.
func (s *scope) nesting() (n int) {
	for ; s.outer != nil; s = s.outer {
		n++
	}
	return n
}

// blockProxy reads the root's block parameter while that is a literal block.
func (c *translator) blockProxy() {
	block := c.fresh(jit.At(jit.Frame, envBlock), false)
	other := c.detour()
	c.branch(jit.At(jit.Frame, envFlags).Narrow(4), jit.AnyBits, jit.Imm(int64(flagDirty|flagBlockSet)), other)
	c.alternative(func(given jit.Label) {
		c.branch(block, jit.NotEqual, jit.Imm(0), given)
		c.define(c.constant(object.Nil))
	})
	c.branch(jit.At(block.Reg, blockProc), jit.NotEqual, jit.Imm(0), other)
	c.define(c.constant(c.t.blockProxy))
}
