package native

import (
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func (c *translator) stringMethod(id vm.Intrinsic) expansion {
	switch argc := c.site.Argc; {
	case id == intrinsic.StringBytesize:
		return func(c *translator, recv int) { c.define(number(c.fresh(c.bytesizeOf(recv), false))) }
	case id == intrinsic.StringOrd:
		return func(c *translator, recv int) {
			c.hold(recv)
			c.checkASCII(recv, c.miss())
			at := c.byteAt(recv, ir.Imm(0), 0)
			c.define(number(c.fresh(at, false)))
		}
	case argc == 0 || !c.argumentIs(sortInt):
	case id == intrinsic.StringGetbyte:
		return func(c *translator, recv int) {
			at := c.byteAt(recv, c.loadBits(c.integerArgument(0)), 0)
			c.define(number(c.fresh(at, false)))
		}
	case id == intrinsic.StringSetbyte:
		return func(c *translator, recv int) {
			index, value := c.integerArgument(0), c.integerArgument(1)
			c.hold(recv)
			c.guardWritable(recv)
			code := c.loadBits(value)
			c.move(c.byteAt(recv, c.loadBits(index), 0), code)
			// ASCII stays known as such, or each size or [] in between would scan the String again.
			forget, done := c.newLabel(), c.newLabel()
			c.branch(code, ir.NotBelow, ir.Imm(0x80), forget)
			c.checkASCII(recv, forget)
			c.jump(done)
			c.mark(forget)
			c.emit(ir.And, ir.At(c.loadPointer(recv), object.HeaderFlags).Narrow(1), ir.Imm(^object.MaskCodeRange))
			c.mark(done)
			c.define(c.copyOf(value))
		}
	case id == intrinsic.StringChar && argc == 1:
		return func(c *translator, recv int) {
			index := c.integerArgument(0)
			s, n := c.hold(recv), c.loadBits(index)
			other := c.detour()
			c.checkASCII(recv, other)
			c.branch(n, ir.NotBelow, c.bytesizeOf(recv), other)
			char := c.take(poolKey{insn: insns.OptAref})
			c.move(ir.At(char, object.StringEncoding).Narrow(1), ir.At(s, object.StringEncoding).Narrow(1))
			c.move(ir.In(ir.Temp), n)
			c.emit(ir.Add, ir.In(ir.Temp), ir.At(s, object.StringBytes))
			c.defineChar(char, ir.At(ir.Temp, 0).Narrow(1))
		}
	}
	return nil
}

// defineChar gives the op a String from the pool of characters, which all begin as the NUL of one table.
func (c *translator) defineChar(char ir.Reg, code ir.Operand) {
	c.emit(ir.Add, ir.At(char, object.StringBytes), code)
	c.define(newObject(char, c.t.Classes.String))
}

func (c *translator) integerChr(recv int) {
	code := c.loadBits(recv)
	c.branch(code, ir.NotBelow, ir.Imm(0x80), c.detour())
	c.defineChar(c.take(poolKey{insn: insns.OptAref}), code)
}

func (c *translator) bytesizeOf(s int) ir.Operand {
	return ir.At(c.loadPointer(s), object.StringBytes+object.SliceLen)
}

// byteAt returns the memory of one byte, at the register Temp. If there is none, it jumps to fail or misses.
func (c *translator) byteAt(s int, index ir.Operand, fail ir.Label) ir.Operand {
	c.branch(index, ir.NotBelow, c.bytesizeOf(s), c.orMiss(fail))
	c.move(ir.In(ir.Temp), index)
	c.emit(ir.Add, ir.In(ir.Temp), ir.At(c.loadPointer(s), object.StringBytes))
	return ir.At(ir.Temp, 0).Narrow(1)
}

// checkASCII jumps to fail unless a String is known to be all ASCII. It must be held.
func (c *translator) checkASCII(s int, fail ir.Label) {
	c.move(ir.In(ir.Temp), ir.At(c.loadPointer(s), object.HeaderFlags).Narrow(1))
	c.emit(ir.And, ir.In(ir.Temp), ir.Imm(object.MaskCodeRange))
	c.branch(ir.In(ir.Temp), ir.NotEqual, ir.Imm(object.RangeSevenBit), fail)
}

// stringOperator is fastPath for a String on the left.
func (c *translator) stringOperator(r sort, left, right int) (body func(), anyRight bool) {
	switch insn := c.op.Insn; {
	case insn == insns.OptEmptyP:
		return func() { c.decide(c.bytesizeOf(left), ir.Equal, ir.Imm(0)) }, true
	case insn == insns.OptLength || insn == insns.OptSize:
		return func() {
			c.hold(left)
			size := c.bytesizeOf(left)
			c.checkASCII(left, c.miss())
			c.define(number(c.fresh(size, false)))
		}, true
	case insn == insns.OptLtLt && r == sortInt:
		return func() { c.appendByte(left, right) }, false
	}
	return nil, false
}

// appendByte adds a code point of one byte to a binary or UTF-8 String that has room.
func (c *translator) appendByte(left, right int) {
	s, code, temp := c.hold(left), c.loadBits(right), ir.In(ir.Temp)
	flags, encoding := ir.At(s, object.HeaderFlags).Narrow(1), ir.At(s, object.StringEncoding).Narrow(1)
	other, binary, ready := c.detour(), c.newLabel(), c.newLabel()
	c.branch(flags, ir.AnyBits, ir.Imm(object.MaskUnwritable), other)
	c.move(temp, c.bytesizeOf(left))
	c.branch(temp, ir.NotBelow, ir.At(s, object.StringBytes+object.SliceCap), other)
	c.branch(encoding, ir.Equal, ir.Imm(int64(charset.Binary)), binary)
	c.branch(encoding, ir.NotEqual, ir.Imm(int64(charset.UTF8)), other)
	c.branch(code, ir.NotBelow, ir.Imm(0x80), other)
	c.mark(binary)
	c.branch(code, ir.Below, ir.Imm(0x80), ready)
	c.branch(code, ir.NotBelow, ir.Imm(0x100), other)
	c.emit(ir.And, flags, ir.Imm(^object.MaskCodeRange))
	c.emit(ir.Or, flags, ir.Imm(object.RangeValid))
	c.mark(ready)
	c.emit(ir.Add, temp, ir.At(s, object.StringBytes))
	c.move(ir.At(ir.Temp, 0).Narrow(1), code)
	c.emit(ir.Add, c.bytesizeOf(left), ir.Imm(1))
	c.define(c.copyOf(left))
}

// stringLiteral makes a String, unless the next op only compares it with another or appends it to one.
func (c *translator) stringLiteral(o *vm.Op) {
	next := c.following(o)
	sample, _ := o.NewLiteral().AsString()
	if reads := next.Fast == vm.OpEq || next.Fast == vm.OpNeq || next.Fast == vm.OpShift; reads && next.At == o.At+1 && next.Form&vm.FormImmediate == 0 &&
		!c.t.Redefined(next.Insn) && noteOf(c.scope.code, next).pairs == pairOf(sortString, sortObject) && !c.note.unpredictable {
		c.testSort(c.operand(next.A), sortString, 0)
		c.define(c.constant(sample.Value()))
		return
	}
	s := c.take(poolKey{insn: insns.PutString})
	c.move(ir.At(s, object.HeaderFlags).Narrow(1), ir.Imm(sample.FlagBits()))
	c.move(ir.At(s, object.StringEncoding).Narrow(1), ir.Imm(int64(sample.Encoding())))
	c.move(ir.At(s, object.StringBytes), keep(c, unsafe.SliceData(sample.Bytes())))
	c.move(ir.At(s, object.StringBytes+object.SliceLen), ir.Imm(int64(sample.Len())))
	c.move(ir.At(s, object.StringBytes+object.SliceCap), ir.Imm(int64(sample.Len())))
	c.define(newObject(s, c.t.Classes.String))
}

// stringEqual compares short strings byte by byte, and leaves the others to Go.
func (c *translator) stringEqual(left, right int, cond ir.Cond) {
	const short = 16
	temp := ir.In(ir.Temp)
	if v := &c.vars[right]; v.form != formConstant || !v.value.Is(object.KindString) {
		c.checkClass(right, c.t.Classes.String, c.detour())
	}
	a, b := c.loadPointer(left), c.loadPointer(right)
	i, other := c.fresh(ir.At(a, object.StringBytes+object.SliceLen), false), ir.In(c.allocate(false))
	c.alternative(func(differ ir.Label) {
		slow, again, same := c.detour(), c.newLabel(), c.newLabel()
		c.branch(i, ir.NotEqual, ir.At(b, object.StringBytes+object.SliceLen), differ)
		c.branch(i, ir.Greater, ir.Imm(short), slow)
		c.mark(again)
		c.add(ir.Instr{Op: ir.CountDown, A: i, Label: same})
		c.move(temp, ir.At(a, object.StringBytes))
		c.emit(ir.Add, temp, i)
		c.move(other, ir.At(b, object.StringBytes))
		c.emit(ir.Add, other, i)
		c.branch(ir.At(ir.Temp, 0).Narrow(1), ir.NotEqual, ir.At(other.Reg, 0).Narrow(1), differ)
		c.jump(again)
		c.mark(same)
		c.branch(ir.At(a, object.StringEncoding).Narrow(1), ir.NotEqual, ir.At(b, object.StringEncoding).Narrow(1), slow)
		c.answer(cond == ir.Equal)
	})
	c.answer(cond != ir.Equal)
}
