package native

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func (c *translator) arrayMethod(id vm.Intrinsic) expansion {
	switch argc := c.site.Argc; {
	case (id == intrinsic.ArrayFirst || id == intrinsic.ArrayLast) && argc == 0:
		return func(c *translator, recv int) {
			spare := c.spare()
			c.vars[spare] = c.constant(object.Int(0))
			if id == intrinsic.ArrayLast {
				c.vars[spare] = c.constant(object.Int(-1))
			}
			c.arrayAt(recv, spare)
		}
	case id == intrinsic.ArrayPush && argc == 1:
		return func(c *translator, recv int) { c.arrayPush(recv, c.argument(0)) }
	case id == intrinsic.ArrayPop && argc == 0:
		return func(c *translator, recv int) {
			c.guardWritable(recv)
			last := c.fresh(c.lengthOf(recv), false)
			c.emit(ir.Sub, last, ir.Imm(1))
			c.guard(last, ir.GreaterOrEqual, ir.Imm(0))
			c.move(c.lengthOf(recv), last)
			element := c.element(c.loadPointer(recv), last)
			c.define(c.loaded(element))
			c.barrier(element)
			c.move(element, ir.Imm(0))
			c.move(element.Plus(8), ir.Imm(0))
		}
	case id == intrinsic.ArrayShift && argc == 0:
		return (*translator).arrayShift
	case id == intrinsic.ArrayCount && argc == 0:
		return func(c *translator, recv int) { c.define(number(c.fresh(c.lengthOf(recv), false))) }
	case id == intrinsic.ArrayAt && c.argumentIs(sortInt):
		return func(c *translator, recv int) { c.arrayAt(recv, c.integerArgument(0)) }
	case id == intrinsic.ArrayEqual && c.constantArgument().IsNil() && c.lacks(c.t.Classes.NilClass, idToAry):
		return answering(false) // it would only ask whether nil can be converted
	}
	return nil
}

func (c *translator) lengthOf(array int) ir.Operand {
	return ir.At(c.loadPointer(array), object.ArrayLength)
}

// element returns the memory of an element that exists. It uses the register Temp.
func (c *translator) element(array ir.Reg, index ir.Operand) ir.Operand {
	if index.IsImm() && uint64(index.N) < 1<<20 {
		c.move(ir.In(ir.Temp), ir.At(array, object.ArrayData))
		return ir.At(ir.Temp, uintptr(index.N)*uintptr(vm.ValueSize))
	}
	c.move(ir.In(ir.Temp), index)
	c.emit(ir.ShiftLeft, ir.In(ir.Temp), ir.Imm(4))
	c.emit(ir.Add, ir.In(ir.Temp), ir.At(array, object.ArrayData))
	return ir.At(ir.Temp, 0)
}

// position returns an index, counted from the end if it is negative and the op has met such.
func (c *translator) position(array, index int) ir.Operand {
	n := c.loadBits(index)
	if n.IsImm() && n.N >= 0 || !n.IsImm() && !c.note.unpredictable {
		return n
	}
	length, done := c.lengthOf(array), c.newLabel()
	n = c.fresh(n, false)
	c.branch(n, ir.GreaterOrEqual, ir.Imm(0), done)
	c.emit(ir.Add, n, length)
	c.mark(done)
	return n
}

func (c *translator) arrayAt(array, index int) {
	header, n := c.loadPointer(array), c.position(array, index)
	if !c.note.unpredictable {
		c.guard(n, ir.Below, c.lengthOf(array))
		c.define(c.loaded(c.element(header, n)))
		return
	}
	c.alternative(func(outside ir.Label) {
		c.branch(n, ir.NotBelow, ir.At(header, object.ArrayLength), outside)
		c.define(c.loaded(c.element(header, n)))
	})
	c.define(c.constant(object.Nil))
}

func (c *translator) guardWritable(i int) {
	if !c.vars[i].writable {
		c.guard(ir.At(c.loadPointer(i), object.HeaderFlags).Narrow(1), ir.NoBits, ir.Imm(object.MaskUnwritable))
		c.learnOfObject(i, func(v *variable) { v.writable = true })
	}
}

func (c *translator) arrayStore(array, index, value int) {
	header, n := c.loadPointer(array), c.position(array, index)
	c.guardWritable(array)
	c.guard(n, ir.Below, c.lengthOf(array))
	c.overwrite(c.element(header, n), value)
	if c.resultUsed() {
		c.pinned = 0
		c.define(c.copyOf(value))
	}
}

func (c *translator) resultUsed() bool {
	position := int(c.op.Dst/vm.ValueSize) - 1 - c.scope.code.Locals
	return position < 0 || position >= 32 || c.scope.code.FlowAt(c.op.Next()).Live>>position&1 != 0
}

func (c *translator) arrayPush(array, value int) {
	header := c.loadPointer(array)
	length := c.fresh(ir.At(header, object.ArrayLength), false)
	c.guard(ir.At(header, object.HeaderFlags).Narrow(1), ir.NoBits, ir.Imm(object.MaskFrozen))
	c.branch(length, ir.NotBelow, ir.At(header, object.ArrayCapacity).Narrow(4), c.detour())
	c.store(c.element(header, length), value)
	c.emit(ir.Add, length, ir.Imm(1))
	c.move(ir.At(header, object.ArrayLength), length)
	c.define(c.copyOf(array))
}

func (c *translator) arrayShift(array int) {
	header := c.loadPointer(array)
	other := c.detour()
	c.branch(ir.At(header, object.ArrayLength), ir.LessOrEqual, ir.Imm(1), other) // data must never point past its allocation
	c.branch(ir.At(header, object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskUnwritable), other)
	first := c.fresh(ir.At(header, object.ArrayData), false)
	result := c.loaded(ir.At(first.Reg, 0))
	c.barrier(ir.At(first.Reg, 0))
	c.move(ir.At(first.Reg, 0), ir.Imm(0))
	c.move(ir.At(first.Reg, 8), ir.Imm(0))
	c.emit(ir.Add, ir.At(header, object.ArrayData), ir.Imm(int64(vm.ValueSize)))
	c.emit(ir.Sub, ir.At(header, object.ArrayLength), ir.Imm(1))
	c.emit(ir.Sub, ir.At(header, object.ArrayCapacity).Narrow(4), ir.Imm(1))
	c.emit(ir.Add, ir.At(header, object.ArrayFront).Narrow(4), ir.Imm(1))
	c.define(result)
}

func (c *translator) expandArray(from, n int) {
	c.testSort(from, sortArray, 0)
	array := c.loadPointer(from)
	c.guard(ir.At(array, object.ArrayLength), ir.GreaterOrEqual, ir.Imm(int64(n)))
	c.move(ir.In(ir.Temp), ir.At(array, object.ArrayData))
	for i := range n { // the first element goes on top
		c.pinned = 0
		c.vars[c.operand(c.op.Dst)+i] = c.loaded(ir.At(ir.Temp, uintptr(n-1-i)*uintptr(vm.ValueSize)))
	}
}
