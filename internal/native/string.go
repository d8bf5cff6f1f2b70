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
func (c *translator) checkASCII(s int, fail ir.Label) { c.branchUnlessASCII(c.loadPointer(s), fail) }

func (b *builder) branchUnlessASCII(s ir.Reg, fail ir.Label) {
	b.move(ir.In(ir.Temp), ir.At(s, object.HeaderFlags).Narrow(1))
	b.emit(ir.And, ir.In(ir.Temp), ir.Imm(object.MaskCodeRange))
	b.branch(ir.In(ir.Temp), ir.NotEqual, ir.Imm(object.RangeSevenBit), fail)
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
	case insn == insns.OptLtLt && r == sortObject && c.note.keys.only() == sortString:
		return func() { c.appendText(left, right) }, false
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

// plainEncodings counts those that come first: binary, UTF-8 and US-ASCII. ASCII text is the same in all three.
const plainEncodings = int64(charset.USASCII) + 1

// appendText adds a short String of ASCII to one that has room.
func (c *translator) appendText(left, right int) {
	const short = 128 // past this, Go's copy is worth the exit
	text, known := c.constantKey(right)
	if !known {
		c.testSort(right, sortString, 0)
	}
	s, from, temp := c.hold(left), c.loadPointer(right), ir.In(ir.Temp)
	size, to := ir.In(c.allocate(false)), ir.In(c.allocate(false))
	other := c.detour()
	if known {
		c.move(size, ir.Imm(int64(text.Len())))
	} else {
		c.branchUnlessASCII(from, other)
		c.move(size, ir.At(from, object.StringBytes+object.SliceLen))
		c.branch(size, ir.Greater, ir.Imm(short), other)
	}
	c.branch(ir.At(s, object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskUnwritable), other)
	c.branch(ir.At(s, object.StringEncoding).Narrow(1), ir.NotBelow, ir.Imm(plainEncodings), other)
	c.move(to, c.bytesizeOf(left))
	c.move(temp, to)
	c.emit(ir.Add, temp, size)
	c.branch(temp, ir.Greater, ir.At(s, object.StringBytes+object.SliceCap), other)
	c.move(c.bytesizeOf(left), temp)
	c.emit(ir.Add, to, ir.At(s, object.StringBytes))
	if known {
		eachPiece(text.Bytes(), func(at int, size uint8, bits int64) { c.move(ir.At(to.Reg, uintptr(at)).Narrow(size), ir.Imm(bits)) })
	} else {
		c.move(temp, ir.At(from, object.StringBytes))
		c.copyBytes(to.Reg, size)
	}
	c.define(c.copyOf(left))
}

// copyBytes copies size bytes from the address in Temp, and uses all three registers up.
func (c *translator) copyBytes(to ir.Reg, size ir.Operand) {
	for _, width := range [...]int64{8, 1} {
		again, done := c.newLabel(), c.newLabel()
		c.mark(again)
		c.branch(size, ir.Less, ir.Imm(width), done)
		c.move(ir.At(to, 0).Narrow(uint8(width)), ir.At(ir.Temp, 0).Narrow(uint8(width)))
		c.emit(ir.Add, ir.In(to), ir.Imm(width))
		c.emit(ir.Add, ir.In(ir.Temp), ir.Imm(width))
		c.emit(ir.Sub, size, ir.Imm(width))
		c.jump(again)
		c.mark(done)
	}
}

// onlyReadBy reports whether next, whose argument is a String literal, can only read it. It adds the guards that make sure.
func (c *translator) onlyReadBy(next *vm.Op) bool {
	if next.At != c.op.At+1 || next.Form&vm.FormImmediate != 0 || c.t.Redefined(next.Insn) || c.note.unpredictable || next.B != c.op.Dst {
		return false
	}
	recv := c.operand(next.A)
	switch pairs := c.tier.noteOf(c.scope.code, next).pairs; {
	case (next.Fast == vm.OpEq || next.Fast == vm.OpNeq || next.Fast == vm.OpShift) && pairs == pairOf(sortString, sortObject):
		c.testSort(recv, sortString, 0)
	case next.Fast == vm.OpAref && pairs == pairOf(sortHash, sortObject) && c.builtin(c.t.Classes.Hash, idDefault):
		c.testSort(recv, sortHash, 0)
		c.guard(ir.At(c.loadPointer(recv), object.HashHasDefaultProc).Narrow(1), ir.Equal, ir.Imm(0))
	default:
		return false
	}
	return true
}

// stringLiteral makes a String, unless the next op only compares it, appends it or looks it up.
func (c *translator) stringLiteral(o *vm.Op) {
	sample, _ := o.NewLiteral().AsString()
	if c.onlyReadBy(c.following(o)) {
		text := c.constant(sample.Value())
		text.literal = true
		c.define(text)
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
