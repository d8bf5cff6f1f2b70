package vm

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

func (c *translator) arrayMethod(name string, argc int32) intrinsic {
	switch {
	case (name == "first" || name == "last") && argc == 0:
		return func(c *translator, recv int) {
			spare := c.spare()
			if c.vars[spare] = c.constant(object.Int(0)); name == "last" {
				c.vars[spare] = c.constant(object.Int(-1))
			}
			c.arrayAt(recv, spare)
		}
	case name == "push" && argc == 1:
		return func(c *translator, recv int) { c.arrayPush(recv, c.argument(0)) }
	case name == "pop" && argc == 0:
		return func(c *translator, recv int) {
			c.guardWritable(recv)
			last := c.fresh(c.lengthOf(recv), false)
			c.emit(jit.Sub, last, jit.Imm(1))
			c.guard(last, jit.GreaterOrEqual, jit.Imm(0))
			c.move(c.lengthOf(recv), last)
			element := c.element(c.loadPointer(recv), last)
			c.define(c.loaded(element))
			c.move(element, jit.Imm(0))
			c.move(element.Plus(8), jit.Imm(0))
		}
	case name == "shift" && argc == 0:
		return (*translator).arrayShift
	case name == "to_a" || name == "to_ary" || name == "deconstruct":
		return same
	case name == "count" && argc == 0:
		return func(c *translator, recv int) { c.define(number(c.fresh(c.lengthOf(recv), false))) }
	case name == "at" && c.argumentIs(sortInt):
		return func(c *translator, recv int) { c.arrayAt(recv, c.integerArgument(0)) }
	case name == "==":
		return c.unequalToNil(idToAry)
	}
	return nil
}

func (c *translator) lengthOf(array int) jit.Operand {
	return jit.At(c.loadPointer(array), layout().length)
}

// element returns the memory of an element that exists. It uses the register Temp.
func (c *translator) element(array jit.Reg, index jit.Operand) jit.Operand {
	if index.IsImm() && uint64(index.N) < 1<<20 {
		c.move(jit.In(jit.Temp), jit.At(array, layout().data))
		return jit.At(jit.Temp, uintptr(index.N)*uintptr(valueSize))
	}
	c.move(jit.In(jit.Temp), index)
	c.emit(jit.ShiftLeft, jit.In(jit.Temp), jit.Imm(4))
	c.emit(jit.Add, jit.In(jit.Temp), jit.At(array, layout().data))
	return jit.At(jit.Temp, 0)
}

// position returns an index, counted from the end if it is negative and the op has met such.
func (c *translator) position(array, index int) jit.Operand {
	n := c.loadBits(index)
	if n.IsImm() && n.N >= 0 || !n.IsImm() && !c.note.unpredictable {
		return n
	}
	length, done := c.lengthOf(array), c.newLabel()
	n = c.fresh(n, false)
	c.branch(n, jit.GreaterOrEqual, jit.Imm(0), done)
	c.emit(jit.Add, n, length)
	c.mark(done)
	return n
}

func (c *translator) arrayAt(array, index int) {
	header, n := c.loadPointer(array), c.position(array, index)
	if !c.note.unpredictable {
		c.guard(n, jit.Below, c.lengthOf(array))
		c.define(c.loaded(c.element(header, n)))
		return
	}
	c.alternative(func(outside jit.Label) {
		c.branch(n, jit.NotBelow, jit.At(header, layout().length), outside)
		c.define(c.loaded(c.element(header, n)))
	})
	c.define(c.constant(object.Nil))
}

func (c *translator) guardWritable(i int) {
	if !c.vars[i].writable {
		c.guard(jit.At(c.loadPointer(i), layout().flags).Narrow(1), jit.NoBits, jit.Imm(layout().unwritable))
		c.learnOfObject(i, func(v *variable) { v.writable = true })
	}
}

func (c *translator) arrayStore(array, index, value int) {
	header, n := c.loadPointer(array), c.position(array, index)
	c.guardWritable(array)
	c.guard(n, jit.Below, c.lengthOf(array))
	c.store(c.element(header, n), value)
	if c.resultUsed() {
		c.pinned = 0
		c.define(c.copyOf(value))
	}
}

func (c *translator) resultUsed() bool {
	position := int(c.op.dst/valueSize) - 1 - c.scope.code.locals
	return position < 0 || position >= 32 || c.scope.code.noteOf(c.op.next()).live>>position&1 != 0
}

func (c *translator) arrayPush(array, value int) {
	l, header := layout(), c.loadPointer(array)
	length := c.fresh(jit.At(header, l.length), false)
	c.guard(jit.At(header, l.flags).Narrow(1), jit.NoBits, jit.Imm(l.frozen))
	c.branch(length, jit.NotBelow, jit.At(header, l.capacity).Narrow(4), c.detour())
	c.store(c.element(header, length), value)
	c.emit(jit.Add, length, jit.Imm(1))
	c.move(jit.At(header, l.length), length)
	c.define(c.copyOf(array))
}

func (c *translator) arrayShift(array int) {
	l, header := layout(), c.loadPointer(array)
	other := c.detour()
	c.branch(jit.At(header, l.length), jit.LessOrEqual, jit.Imm(1), other) // data must never point past its allocation
	c.branch(jit.At(header, l.flags).Narrow(1), jit.AnyBits, jit.Imm(l.unwritable), other)
	first := c.fresh(jit.At(header, l.data), false)
	result := c.loaded(jit.At(first.Reg, 0))
	c.move(jit.At(first.Reg, 0), jit.Imm(0))
	c.move(jit.At(first.Reg, 8), jit.Imm(0))
	c.emit(jit.Add, jit.At(header, l.data), jit.Imm(int64(valueSize)))
	c.emit(jit.Sub, jit.At(header, l.length), jit.Imm(1))
	c.emit(jit.Sub, jit.At(header, l.capacity).Narrow(4), jit.Imm(1))
	c.emit(jit.Add, jit.At(header, l.front).Narrow(4), jit.Imm(1))
	c.define(result)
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
