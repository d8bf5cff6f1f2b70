package native

import (
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// translate writes the IR for one op.
func (c *translator) translate(o *vm.Op) {
	switch code := c.t.OpcodeFor(c.scope.code, o); code {
	case vm.OpEntry:
		if (*vm.EntryPoint)(o.Data).Loop {
			c.add(ir.Instr{Op: ir.CountDown, A: ir.At(ir.Context, threadFuel), Label: c.sideExit(exitPause)})
		}
	case vm.OpMove:
		if o.A != o.Dst {
			c.define(c.copyOf(c.operand(o.A)))
		}
	case vm.OpConstant:
		c.define(c.constant(*(*Value)(o.Data)))
	case vm.OpGetOuter, vm.OpSetOuter:
		c.outerVariable(o)
	case vm.OpGetIvar:
		c.getIvar(c.operand(0), (*vm.IvarCache)(o.Data))
	case vm.OpSetIvar:
		c.setIvar(c.operand(0), (*vm.IvarCache)(o.Data), c.operand(o.A))
	case vm.OpGetConstant:
		c.constantPath((*vm.ConstantCache)(o.Data))
	case vm.OpJump, vm.OpBranchIf, vm.OpBranchUnless, vm.OpBranchNil:
		c.branchOp(o)
	case vm.OpLeave:
		c.leave(c.scope, c.operand(o.A))
	case vm.OpSend:
		c.send(false)
	case vm.OpSuper:
		c.plainly(c.super)
	case vm.OpYield:
		c.yield()
	case vm.OpToString, vm.OpAnyToString:
		c.toString(o)
	case vm.OpGeneral:
		c.instruction(o)
	default:
		c.operator()
	}
}

func (c *translator) outerVariable(o *vm.Op) {
	s, level := c.scope, o.B
	for ; level > 0 && s.outer != nil; level-- {
		s = s.outer
	}
	switch {
	case level == 0 && o.Fast == vm.OpGetOuter:
		c.define(c.copyOf(s.variable(o.A)))
		return
	case level == 0:
		c.vars[s.variable(o.A)] = c.copyOf(c.operand(o.C))
		return
	}
	env := c.fresh(ir.At(ir.Frame, vm.EnvParent), false)
	for range level - 1 {
		c.move(env, ir.At(env.Reg, vm.EnvParent))
	}
	c.move(env, ir.At(env.Reg, vm.EnvSlots))
	if variable := ir.At(env.Reg, uintptr(o.A)); o.Fast == vm.OpGetOuter {
		c.define(c.loaded(variable))
	} else {
		c.overwrite(variable, c.operand(o.C))
	}
}

func (c *translator) constantPath(cache *vm.ConstantCache) {
	switch {
	case c.relyOnConstant(cache):
		c.define(c.constant(cache.Value))
	case cache.Guards != nil && cache.CREF == nil && !c.note.unpredictable: // the interpreter will fill the cache again
		c.leaveFor(exitGuard)
	default:
		c.callGo()
	}
}

// relyOnConstant reports whether the value in cache holds for as long as the unit does.
func (c *translator) relyOnConstant(cache *vm.ConstantCache) bool {
	if cache.Guards == nil || cache.CREF != nil || slices.ContainsFunc(cache.Guards, (*object.ConstantGuard).Broken) {
		return false
	}
	for _, guard := range cache.Guards {
		c.relies = append(c.relies, guard)
	}
	return true
}

func (c *translator) branchOp(o *vm.Op) {
	if c.skipKnownBranches(c.scope, o) != o {
		c.goTo(c.scope, o)
		return
	}
	condition := c.operand(o.A)
	c.alternative(func(stays ir.Label) {
		if o.Fast == vm.OpBranchIf {
			c.branch(c.pointerOf(condition), ir.Equal, ir.Imm(0), stays)
		} else {
			c.branch(c.pointerOf(condition), ir.NotEqual, ir.Imm(0), stays)
		}
		if o.Fast == vm.OpBranchNil {
			c.branch(c.bitsOf(condition), ir.NotEqual, ir.Imm(0), stays)
		}
		c.goTo(c.scope, o.Jump(o.C))
	})
}

func (c *translator) toString(o *vm.Op) {
	subject := c.operand(o.A)
	if o.Fast == vm.OpAnyToString {
		subject = c.operand(o.B)
	} else if c.site.Cache.Class != nil { // some have been no String
		if c.vars[subject].form == formAny {
			c.loadPointer(subject)
		}
		c.alternative(func(other ir.Label) {
			c.testClass(subject, c.t.Classes.String, other)
			c.define(c.copyOf(subject))
		})
		c.send(false)
		return
	}
	c.testClass(subject, c.t.Classes.String, c.miss())
	c.define(c.copyOf(subject))
}

// eachShape translates body for each shape that variable i may have.
func (c *translator) eachShape(i int, cache *vm.IvarCache, body func(header ir.Reg, shape object.ShapeID)) {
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
		c.guard(ir.In(header), ir.NotEqual, ir.Imm(0))
	}
	try := func(shape object.ShapeID, otherwise ir.Label) {
		c.branch(ir.At(header, object.HeaderShape).Narrow(4), ir.NotEqual, ir.Imm(int64(shape)), otherwise)
		if shape != 0 { // numbers have the empty shape too
			c.assume(i, formObject)
		}
		c.learnOfObject(i, func(v *variable) { v.shaped, v.shape = true, shape })
		body(header, shape)
	}
	for _, shape := range shapes[:len(shapes)-1] {
		c.alternative(func(otherwise ir.Label) { try(shape, otherwise) })
	}
	try(shapes[len(shapes)-1], c.miss())
}

func (c *translator) learnOfObject(i int, fact func(*variable)) {
	if c.vars[i].form == formObject {
		c.learn(i, fact)
	}
}

func (c *translator) ivarSlot(header ir.Reg, index int) ir.Operand {
	c.move(ir.In(ir.Temp), ir.At(header, object.HeaderIvars))
	return ir.At(ir.Temp, uintptr(index)*uintptr(vm.ValueSize))
}

// manyShapes reports whether variable i may have more shapes than are worth a test each.
func (c *translator) manyShapes(i int, cache *vm.IvarCache) bool {
	return !c.vars[i].shaped && (len(c.note.shapesFor(cache)) > testedShapes || c.note.unpredictable || c.note.blamed > 1)
}

func (c *translator) getIvar(obj int, cache *vm.IvarCache) {
	if c.manyShapes(obj, cache) {
		c.getIvarByTable(obj, cache.Name)
		return
	}
	c.eachShape(obj, cache, func(header ir.Reg, shape object.ShapeID) {
		if index := c.t.IvarIndex(shape, cache.Name); index >= 0 {
			c.define(c.loaded(c.ivarSlot(header, index)))
		} else {
			c.define(c.constant(object.Nil))
		}
	})
}

func (c *translator) setIvar(obj int, cache *vm.IvarCache, value int) {
	done := func() {
		if c.op.Fast != vm.OpSetIvar {
			c.pinned = 0
			c.define(c.copyOf(value))
		}
	}
	if c.manyShapes(obj, cache) {
		c.setIvarByTable(obj, cache.Name, value)
		done()
		return
	}
	c.eachShape(obj, cache, func(header ir.Reg, shape object.ShapeID) {
		next := shape
		if !c.vars[obj].writable {
			c.guard(ir.At(header, object.HeaderFlags).Narrow(1), ir.NoBits, ir.Imm(object.MaskUnwritable))
			c.assume(obj, formObject)
			c.learnOfObject(obj, func(v *variable) { v.writable = true })
		}
		index := c.t.IvarIndex(shape, cache.Name)
		if index < 0 {
			next = c.t.NextShape(shape, cache.Name)
			index = c.t.IvarIndex(next, cache.Name)
			if index >= 127 {
				c.callGo()
				return
			} else if index >= int(c.vars[obj].room) {
				c.guard(ir.At(header, object.HeaderRoom).Narrow(1), ir.NotBelow, ir.Imm(int64(index+1)))
			}
			c.move(ir.At(header, object.HeaderShape).Narrow(4), ir.Imm(int64(next)))
			for i := range c.vars { // any of them may be this object
				c.vars[i].shaped = c.vars[i].shaped && c.vars[i].shape != shape
			}
			c.learnOfObject(obj, func(v *variable) { v.shaped, v.shape = true, next })
		}
		slot := c.ivarSlot(header, index)
		if next == shape {
			c.barrier(slot)
		}
		c.store(slot, value)
		done()
	})
}

// instruction translates the general ops that matter in hot code, and leaves the rest to Go.
func (c *translator) instruction(o *vm.Op) {
	in, first := &c.scope.code.ISeq.Insns[o.At], c.operand(o.A)
	switch only := func(left, right sort) bool { return c.note.pairs == pairOf(left, right) }; {
	case o.Insn == insns.OptNew:
		c.optNew(o, first)
	case o.Insn == insns.Send || o.Insn == insns.OptSendWithoutBlock || o.Insn == insns.SendForward:
		c.plainly(func() { c.send(false) })
	case o.Insn == insns.InvokeSuper || o.Insn == insns.InvokeSuperForward:
		c.plainly(c.super)
	case o.Insn == insns.InvokeBlock:
		c.plainly(c.yield)
	case o.Insn == insns.NewHash:
		c.newHash(first, int(o.B))
	case o.Insn == insns.ConcatStrings:
		c.instructionLeaf(&vm.LeafConcatStrings, first, int(o.B))
	case o.Insn == insns.DupArray || o.Insn == insns.DupHash:
		c.instructionLeaf(&vm.LeafDup, c.temporary(c.constant(*(*Value)(o.Data))), 1)
	case o.Insn == insns.Throw:
		c.throw(in.A, first)
	case o.Insn == insns.Swap || o.Insn == insns.OptReverse && o.B <= 3:
		last := first + int(o.B) - 1
		c.vars[first], c.vars[last] = c.copyOf(last), c.copyOf(first)
	case o.Insn == insns.OptReverse:
		for last := first + int(o.B) - 1; first < last; first, last, c.pinned = first+1, last-1, 0 {
			c.vars[first], c.vars[last] = c.copyOf(last), c.copyOf(first)
		}
	case o.Insn == insns.NewArray && o.B <= pooledLength:
		c.define(c.arrayOf(row(first, int(o.B)), 4)) // an empty one will be pushed to
	case o.Insn == insns.NewRange && only(sortInt, sortInt):
		c.newRange(first, in.A != 0)
	case o.Insn == insns.ExpandArray && in.B == 0 && in.A <= 16 && only(sortArray, sortObject):
		c.expandArray(first, int(in.A))
	case o.Insn == insns.SplatArray && in.Literal() == false && only(sortArray, sortObject):
		c.testSort(first, sortArray, 0)
		c.define(c.copyOf(first))
	case o.Insn == insns.OptNewArraySend && (in.B == iseq.NewArrayMax || in.B == iseq.NewArrayMin) && c.extreme(first, int(o.B), in.B == iseq.NewArrayMax):
	case o.Insn == insns.PutString || o.Insn == insns.PutChilledString:
		c.stringLiteral(o)
	case (o.Insn == insns.OptStrFreeze || o.Insn == insns.OptAryFreeze || o.Insn == insns.OptHashFreeze) && c.builtin(c.t.ClassOf(*(*Value)(o.Data)), idFreeze):
		c.define(c.constant(*(*Value)(o.Data)))
	case o.Insn == insns.OptCaseDispatch && !c.t.Redefined(o.Insn):
		c.dispatchCase(o, first)
	case o.Insn == insns.CheckMatch && in.A == iseq.MatchCase && c.checkMatch(first, first+1):
	case o.Insn == insns.CheckType && (in.A == iseq.TypeArray || in.A == iseq.TypeHash):
		c.decideKind(first, map[int32]object.Kind{iseq.TypeArray: object.KindArray, iseq.TypeHash: object.KindHash}[in.A])
	case o.Insn == insns.CheckKeyword && len(c.scope.code.Keywords) > 0 && len(c.scope.code.Keywords) <= vm.KeywordBits:
		omitted := c.operand(vm.LocalOffset(int(in.A)))
		if v := &c.vars[omitted]; v.form == formConstant {
			c.answer(v.value.Int()>>in.B&1 == 0)
		} else {
			c.decide(c.loadBits(omitted), ir.NoBits, ir.Imm(1<<in.B))
		}
	case o.Insn == insns.DefinedIvar:
		q := (*vm.Question)(o.Data)
		name, _ := q.Name.AsSymbol()
		c.eachShape(c.operand(0), nil, func(_ ir.Reg, shape object.ShapeID) {
			c.define(c.constant(q.Answer))
			if c.t.IvarIndex(shape, name) < 0 {
				c.define(c.constant(object.Nil))
			}
		})
	case o.Insn == insns.GetBlockParamProxy || o.Insn == insns.GetBlockParam:
		c.blockParameter(in)
	case o.Insn == insns.GetClassVariable && (*vm.CvarCache)(o.Data).Fixed:
		c.classVariable((*vm.CvarCache)(o.Data))
	case o.Insn == insns.GetGlobal && (*vm.GlobalName)(o.Data).Get == nil && (*vm.GlobalName)(o.Data).Defined:
		c.define(c.loaded(c.global((*vm.GlobalName)(o.Data)).Plus(int64(unsafe.Offsetof(vm.Global{}.Value)))))
	case o.Insn == insns.SetGlobal && (*vm.GlobalName)(o.Data).Set == nil && (*vm.GlobalName)(o.Data).Defined:
		global := c.global((*vm.GlobalName)(o.Data))
		c.guard(global.Plus(int64(unsafe.Offsetof(vm.Global{}.Traces))), ir.Equal, ir.Imm(0))
		c.overwrite(global.Plus(int64(unsafe.Offsetof(vm.Global{}.Value))), first)
	default:
		c.callOut()
	}
}

// global returns the memory of a Global.
func (c *translator) global(name *vm.GlobalName) ir.Operand {
	global := c.fresh(keep(c, name), false)
	c.move(global, ir.At(global.Reg, unsafe.Offsetof(name.Global)))
	c.guard(global, ir.Equal, keep(c, name.Global)) // alias changes it
	return ir.At(global.Reg, 0)
}

// classVariable reads the interpreter's cache, and has that fill it again when any class has changed.
func (c *translator) classVariable(cache *vm.CvarCache) {
	cell := c.fresh(keep(c, cache), false)
	c.move(ir.In(ir.Temp), keep(c, &c.t.Space))
	c.move(ir.In(ir.Temp), ir.At(ir.Temp, object.SpaceClassVariableEpoch))
	c.branch(ir.In(ir.Temp), ir.NotEqual, ir.At(cell.Reg, unsafe.Offsetof(cache.Epoch)), c.detour())
	c.move(cell, ir.At(cell.Reg, unsafe.Offsetof(cache.Cell)))
	c.define(c.loaded(ir.At(cell.Reg, 0)))
}
