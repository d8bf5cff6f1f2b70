package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/vm/internal/jit"
)

func (c *translator) stringMethod(name string) intrinsic {
	l := layout()
	switch argc := c.site.argc; {
	case name == "bytesize":
		return func(c *translator, recv int) { c.define(number(c.fresh(c.bytesizeOf(recv), false))) }
	case name == "to_s" || name == "to_str":
		return same
	case name == "ord":
		return func(c *translator, recv int) {
			c.hold(recv)
			c.checkASCII(recv, c.miss())
			at := c.byteAt(recv, jit.Imm(0), 0)
			c.define(number(c.fresh(at, false)))
		}
	case argc == 0 || !c.argumentIs(sortInt):
	case name == "getbyte":
		return func(c *translator, recv int) {
			at := c.byteAt(recv, c.loadBits(c.integerArgument(0)), 0)
			c.define(number(c.fresh(at, false)))
		}
	case name == "setbyte":
		return func(c *translator, recv int) {
			index, value := c.integerArgument(0), c.integerArgument(1)
			c.hold(recv)
			c.guardWritable(recv)
			c.move(c.byteAt(recv, c.loadBits(index), 0), c.bitsOf(value))
			c.emit(jit.And, jit.At(c.loadPointer(recv), l.flags).Narrow(1), jit.Imm(^l.codeRange))
			c.define(c.copyOf(value))
		}
	case name == "[]" && argc == 1:
		return func(c *translator, recv int) {
			index := c.integerArgument(0)
			s, n := c.hold(recv), c.loadBits(index)
			other := c.detour()
			c.checkASCII(recv, other)
			c.branch(n, jit.NotBelow, c.bytesizeOf(recv), other)
			char := c.take(poolKey{insn: insns.OptAref})
			c.move(jit.At(char, l.encoding).Narrow(1), jit.At(s, l.encoding).Narrow(1))
			c.move(jit.In(jit.Temp), n)
			c.emit(jit.Add, jit.In(jit.Temp), jit.At(s, l.bytes))
			c.defineChar(char, jit.At(jit.Temp, 0).Narrow(1))
		}
	}
	return nil
}

// defineChar gives the op a String from the pool of characters, which all begin as the NUL of one table.
func (c *translator) defineChar(char jit.Reg, code jit.Operand) {
	c.emit(jit.Add, jit.At(char, layout().bytes), code)
	c.define(newObject(char, c.t.Classes.String))
}

func (c *translator) integerChr(recv int) {
	code := c.loadBits(recv)
	c.branch(code, jit.NotBelow, jit.Imm(0x80), c.detour())
	c.defineChar(c.take(poolKey{insn: insns.OptAref}), code)
}

func (c *translator) bytesizeOf(s int) jit.Operand {
	return jit.At(c.loadPointer(s), layout().bytes+sliceLen)
}

// byteAt returns the memory of one byte, at the register Temp. If there is none, it jumps to fail or misses.
func (c *translator) byteAt(s int, index jit.Operand, fail jit.Label) jit.Operand {
	c.branch(index, jit.NotBelow, c.bytesizeOf(s), c.orMiss(fail))
	c.move(jit.In(jit.Temp), index)
	c.emit(jit.Add, jit.In(jit.Temp), jit.At(c.loadPointer(s), layout().bytes))
	return jit.At(jit.Temp, 0).Narrow(1)
}

// checkASCII jumps to fail unless a String is known to be all ASCII. It must be held.
func (c *translator) checkASCII(s int, fail jit.Label) {
	l := layout()
	c.move(jit.In(jit.Temp), jit.At(c.loadPointer(s), l.flags).Narrow(1))
	c.emit(jit.And, jit.In(jit.Temp), jit.Imm(l.codeRange))
	c.branch(jit.In(jit.Temp), jit.NotEqual, jit.Imm(l.sevenBit), fail)
}

// stringOperator is fastPath for a String on the left.
func (c *translator) stringOperator(r sort, left, right int) (body func(), anyRight bool) {
	switch insn := c.op.insn; {
	case insn == insns.OptEmptyP:
		return func() { c.decide(c.bytesizeOf(left), jit.Equal, jit.Imm(0)) }, true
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
	l, s, code, temp := layout(), c.hold(left), c.loadBits(right), jit.In(jit.Temp)
	flags, encoding := jit.At(s, l.flags).Narrow(1), jit.At(s, l.encoding).Narrow(1)
	other, binary, ready := c.detour(), c.newLabel(), c.newLabel()
	c.branch(flags, jit.AnyBits, jit.Imm(l.unwritable), other)
	c.move(temp, c.bytesizeOf(left))
	c.branch(temp, jit.NotBelow, jit.At(s, l.bytes+sliceCap), other)
	c.branch(encoding, jit.Equal, jit.Imm(int64(charset.Binary)), binary)
	c.branch(encoding, jit.NotEqual, jit.Imm(int64(charset.UTF8)), other)
	c.branch(code, jit.NotBelow, jit.Imm(0x80), other)
	c.mark(binary)
	c.branch(code, jit.Below, jit.Imm(0x80), ready)
	c.branch(code, jit.NotBelow, jit.Imm(0x100), other)
	c.emit(jit.And, flags, jit.Imm(^l.codeRange))
	c.emit(jit.Or, flags, jit.Imm(l.valid))
	c.mark(ready)
	c.emit(jit.Add, temp, jit.At(s, l.bytes))
	c.move(jit.At(jit.Temp, 0).Narrow(1), code)
	c.emit(jit.Add, c.bytesizeOf(left), jit.Imm(1))
	c.define(c.copyOf(left))
}

// stringLiteral makes a String, unless the next op only compares it with another or appends it to one.
func (c *translator) stringLiteral(o *op) {
	l, next := layout(), c.following(o)
	sample, _ := o.newLiteral().AsString()
	if reads := next.fast == opEq || next.fast == opNeq || next.fast == opShift; reads && next.at == o.at+1 && next.form&formImmediate == 0 &&
		c.t.redefined[next.insn] == 0 && c.scope.code.noteOf(next).pairs == pairOf(sortString, sortObject) && !c.note.unpredictable {
		c.testSort(c.operand(next.a), sortString, 0)
		c.define(c.constant(sample.Value()))
		return
	}
	s := c.take(poolKey{insn: insns.PutString})
	c.move(jit.At(s, l.flags).Narrow(1), jit.Imm(int64(l.flagsOf(&sample.Header))))
	c.move(jit.At(s, l.encoding).Narrow(1), jit.Imm(int64(sample.Encoding())))
	c.move(jit.At(s, l.bytes), keep(c, unsafe.SliceData(sample.Bytes())))
	c.move(jit.At(s, l.bytes+sliceLen), jit.Imm(int64(sample.Len())))
	c.move(jit.At(s, l.bytes+sliceCap), jit.Imm(int64(sample.Len())))
	c.define(newObject(s, c.t.Classes.String))
}

// stringEqual compares short strings byte by byte, and leaves the others to Go.
func (c *translator) stringEqual(left, right int, cond jit.Cond) {
	const short = 16
	l, temp := layout(), jit.In(jit.Temp)
	if v := &c.vars[right]; v.form != formConstant || !isString(*v.value) {
		c.checkClass(right, c.t.Classes.String, c.detour())
	}
	a, b := c.loadPointer(left), c.loadPointer(right)
	i, other := c.fresh(jit.At(a, l.bytes+sliceLen), false), jit.In(c.allocate(false))
	c.alternative(func(differ jit.Label) {
		slow, again, same := c.detour(), c.newLabel(), c.newLabel()
		c.branch(i, jit.NotEqual, jit.At(b, l.bytes+sliceLen), differ)
		c.branch(i, jit.Greater, jit.Imm(short), slow)
		c.mark(again)
		c.add(jit.Instr{Op: jit.CountDown, A: i, Label: same})
		c.move(temp, jit.At(a, l.bytes))
		c.emit(jit.Add, temp, i)
		c.move(other, jit.At(b, l.bytes))
		c.emit(jit.Add, other, i)
		c.branch(jit.At(jit.Temp, 0).Narrow(1), jit.NotEqual, jit.At(other.Reg, 0).Narrow(1), differ)
		c.jump(again)
		c.mark(same)
		c.branch(jit.At(a, l.encoding).Narrow(1), jit.NotEqual, jit.At(b, l.encoding).Narrow(1), slow)
		c.answer(cond == jit.Equal)
	})
	c.answer(cond != jit.Equal)
}
