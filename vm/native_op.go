package vm

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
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
	if cache.guards == nil || cache.cref != nil || slices.ContainsFunc(cache.guards, (*object.ConstantGuard).Broken) {
		c.callGo()
		return
	}
	for _, guard := range cache.guards {
		c.relies = append(c.relies, guard)
	}
	c.define(c.constant(cache.value))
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
	} else if o.site().cache.class != nil {
		c.callGo()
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
	if len(shapes) == 0 {
		c.callGo()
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
	case o.insn == insns.Throw:
		c.throw(in.A, first)
	case o.insn == insns.Swap:
		c.vars[first], c.vars[first+1] = c.copyOf(first+1), c.copyOf(first)
	case o.insn == insns.NewArray && o.b <= 8:
		c.newArray(first, int(o.b))
	case o.insn == insns.NewRange && only(sortInt, sortInt):
		c.newRange(first, in.A != 0)
	case o.insn == insns.ExpandArray && in.B == 0 && in.A <= 6 && only(sortArray, sortObject):
		c.expandArray(first, int(in.A))
	case o.insn == insns.OptCaseDispatch && c.t.redefined[o.insn] == 0 && (only(sortInt, sortObject) || only(sortSymbol, sortObject)):
		c.dispatchCase(o, first, only(sortInt, sortObject))
	case o.insn == insns.GetGlobal && (*globalName)(o.data).Get == nil && (*globalName)(o.data).defined:
		name := (*globalName)(o.data)
		global := c.fresh(keep(c, name), false)
		c.guard(jit.At(global.Reg, unsafe.Offsetof(name.Global)), jit.Equal, keep(c, name.Global)) // alias changes it
		c.move(global, addressOf(&name.Value))
		c.define(c.loaded(jit.At(global.Reg, 0)))
	default:
		c.callGo()
	}
}

// take returns a blank object from a pool. If that is empty, Go refills it first.
func (c *translator) take(key poolKey) jit.Reg {
	p := c.t.native.pools[key]
	if p == nil {
		p = &pool{poolKey: key}
		c.t.native.pools[key] = p
	}
	obj, top, refill := c.allocate(false), jit.In(jit.Temp), c.newLabel()
	pinned, hot, vars := c.pinned, c.out, slices.Clone(c.vars)
	c.out = c.cold
	c.mark(refill)
	c.storeDirty()
	e := c.newExit(exitRefill)
	e.pool = p
	c.exitWith(e)
	c.publish(&e.shortCut)
	c.reload(vars)
	c.cold, c.out, c.pinned = c.out, hot, pinned

	again := c.newLabel()
	c.cold = append(c.cold, jit.Instr{Op: jit.Jump, Label: again, Origin: c.origin})
	c.mark(again)
	c.move(jit.In(obj), keep(c, p))
	c.move(top, jit.At(obj, poolLeft))
	c.emit(jit.Sub, top, jit.Imm(1))
	c.branch(top, jit.Less, jit.Imm(0), refill)
	c.move(jit.At(obj, poolLeft), top)
	c.emit(jit.ShiftLeft, top, jit.Imm(3))
	c.emit(jit.Add, top, jit.In(obj))
	c.move(jit.In(obj), jit.At(jit.Temp, poolObjects))
	c.move(jit.At(jit.Temp, poolObjects), jit.Imm(0))
	return obj
}

// reload fills the registers again after a trip to Go that has run no Ruby code.
func (c *translator) reload(vars []variable) {
	c.move(jit.In(jit.Scratch), jit.At(jit.Frame, frameScratch))
	for i, v := range vars {
		if v.pointer != jit.NoReg {
			c.move(jit.In(v.pointer), c.home(i))
		}
		if v.bits != jit.NoReg {
			c.move(jit.In(v.bits), c.home(i).Plus(8))
		}
	}
}

func newObject(header jit.Reg, class *object.Class) variable {
	return variable{form: formObject, dirty: true, pointer: header, class: class}
}

func (c *translator) optNew(o *op, recv int) {
	caches := c.cachesFor(o.site(), recv)
	if len(caches) != 1 {
		c.callGo()
		return
	}
	found := caches[0].found
	c.testClass(recv, caches[0].class, 0)
	c.relies = append(c.relies, found)
	class, ok := caches[0].class.Attached().AsClass()
	switch {
	case !ok || !found.Builtin || found.Owner != c.t.Classes.Class || class.Allocator == nil:
		c.goTo(c.scope, o.jump(o.c))
	case !class.Allocator(class).Is(object.KindObject):
		c.callGo()
	default:
		obj := newObject(c.take(poolKey{insn: o.insn, class: class}), class)
		obj.shaped, obj.writable = true, true
		c.vars[recv-1], c.vars[recv] = obj, obj
	}
}

func (c *translator) newArray(first, n int) {
	array := c.take(poolKey{insn: insns.NewArray, capacity: max(n+n&1, 2)})
	c.move(jit.At(array, layout().length), jit.Imm(int64(n)))
	c.move(jit.In(jit.Temp), jit.At(array, layout().data))
	for i := range n {
		c.store(jit.At(jit.Temp, uintptr(i)*uintptr(valueSize)), first+i)
	}
	c.define(newObject(array, c.t.Classes.Array))
}

func (c *translator) newRange(first int, exclusive bool) {
	c.testSort(first, sortInt, 0)
	c.testSort(first+1, sortInt, 0)
	r := c.take(poolKey{insn: insns.NewRange})
	c.store(jit.At(r, unsafe.Offsetof(object.Range{}.Begin)), first)
	c.store(jit.At(r, unsafe.Offsetof(object.Range{}.End)), first+1)
	if exclusive {
		c.move(jit.At(r, unsafe.Offsetof(object.Range{}.ExcludeEnd)).Narrow(1), jit.Imm(1))
	}
	c.define(newObject(r, c.t.Classes.Range))
}

func (c *translator) expandArray(from, n int) {
	c.testSort(from, sortArray, 0)
	array := c.loadPointer(from)
	c.guard(jit.At(array, layout().length), jit.GreaterOrEqual, jit.Imm(int64(n)))
	c.move(jit.In(jit.Temp), jit.At(array, layout().data))
	for i := range n { // the first element goes on top
		c.pinned = 0
		c.vars[c.operand(c.op.dst)+i] = c.loaded(jit.At(jit.Temp, uintptr(n-1-i)*uintptr(valueSize)))
	}
}

// dispatchCase finds the clause for an Integer or a Symbol by binary search.
func (c *translator) dispatchCase(o *op, subject int, integer bool) {
	type clause struct {
		key    int64
		target *op
	}
	table := (*caseTable)(o.data)
	var clauses []clause
	for key, i := range table.clauses.All() {
		if key.IsInt() == integer && (integer || key.Is(object.KindSymbol)) {
			clauses = append(clauses, clause{int64(key.Address()), table.targets[i.Int()]})
			if integer {
				clauses[len(clauses)-1].key = key.Int64()
			}
		}
	}
	slices.SortFunc(clauses, func(a, b clause) int { return cmp.Compare(a.key, b.key) })
	var key jit.Operand
	if integer {
		c.testSort(subject, sortInt, 0)
		key = c.loadBits(subject)
	} else {
		c.testSort(subject, sortSymbol, 0)
		key = jit.In(c.loadPointer(subject))
	}
	none := c.newLabel()
	var search func([]clause)
	search = func(clauses []clause) {
		if half := len(clauses) / 2; half > 2 {
			upper := c.newLabel()
			c.branch(key, jit.GreaterOrEqual, jit.Imm(clauses[half].key), upper)
			search(clauses[:half])
			c.mark(upper)
			search(clauses[half:])
			return
		}
		for _, clause := range clauses {
			c.alternative(func(otherwise jit.Label) {
				c.branch(key, jit.NotEqual, jit.Imm(clause.key), otherwise)
				c.goTo(c.scope, clause.target)
			})
		}
		c.jump(none)
	}
	search(clauses)
	c.mark(none)
	c.goTo(c.scope, o.jump(o.c))
}
