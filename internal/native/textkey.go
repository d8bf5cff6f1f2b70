package native

import (
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
)

// Looking for a String that is not known beforehand takes too much code to repeat at each op.
// So all units share one routine, which keeps every register but Temp, and talks through the mailbox.

// The words of Mailbox.Words. The routine saves registers in those after them.
const (
	wordTable = iota
	wordKey
	wordHash // of the key, on the way out
	wordSaved
)

func mailboxWord(i int) ir.Operand { return ir.At(ir.Context, threadWords+8*uintptr(i)) }

// What the routine leaves in Temp, if not the address of an entry.
const textAbsent, textUnsure = 0, 1

// findText is findEntry for a String of no subclass.
func (c *translator) findText(hash, key int, found func(entry ir.Reg)) {
	c.testSort(key, sortString, 0)
	entry := ir.In(c.allocate(false))
	c.lookForText(entry, c.pointerOf(hash), c.pointerOf(key))
	c.branch(entry, ir.Equal, ir.Imm(textUnsure), c.detour())
	c.alternative(func(absent ir.Label) {
		c.branch(entry, ir.Equal, ir.Imm(textAbsent), absent)
		found(entry.Reg)
	})
}

// lookForText sets a register to what the routine finds.
func (c *translator) lookForText(result, table, key ir.Operand) {
	back := c.newLabel()
	c.move(mailboxWord(wordTable), table)
	c.move(mailboxWord(wordKey), key)
	c.addressTo(ir.At(ir.Context, threadTarget), back)
	c.jumpTo(c.tier.stubs.findText)
	c.mark(back)
	c.move(result, ir.In(ir.Temp))
}

// findTextStub writes the routine.
func (b *builder) findTextStub() {
	const registers = 6
	for i := range registers {
		b.move(mailboxWord(wordSaved+i), ir.In(ir.R0+ir.Reg(i)))
	}
	r := func(i ir.Reg) ir.Operand { return ir.In(ir.R0 + i) }
	text, size, hash, table, entry, probe, temp := r(0), r(1), r(2), r(3), r(4), r(5), ir.In(ir.Temp)
	unsure, absent, hit, done := b.newLabel(), b.newLabel(), b.newLabel(), b.newLabel()

	b.move(temp, mailboxWord(wordKey))
	b.move(text, ir.At(ir.Temp, object.StringBytes))
	b.move(size, ir.At(ir.Temp, object.StringBytes+object.SliceLen))
	b.branch(size, ir.Greater, ir.Imm(object.ShortText), unsure)
	b.hashText(hash, text, size, table, entry, probe)
	b.move(mailboxWord(wordHash), hash)
	b.move(table, mailboxWord(wordTable))
	b.branch(ir.At(table.Reg, object.HashByIdentity).Narrow(1), ir.NotEqual, ir.Imm(0), unsure)
	b.searchTable(table.Reg, entry, probe, absent, func() { b.move(probe, hash) }, func(differs ir.Label) {
		b.branch(hash, ir.NotEqual, ir.At(entry.Reg, object.EntryHash), differs)
	})

	// The hashes agree, so the keys almost surely do. Whatever is out of the usual is left to Go.
	stored, key, other, comparable := table, hash, probe, b.newLabel()
	encoding := func(s ir.Operand) ir.Operand { return ir.At(s.Reg, object.StringEncoding).Narrow(1) }
	b.move(stored, ir.At(entry.Reg, object.EntryKey))
	b.move(key, mailboxWord(wordKey))
	b.branch(stored, ir.Equal, key, hit)
	b.branch(stored, ir.Equal, ir.Imm(0), unsure)
	b.branch(ir.At(stored.Reg, object.HeaderKind).Narrow(1), ir.NotEqual, ir.Imm(int64(object.KindString)), unsure)
	b.branch(size, ir.NotEqual, ir.At(stored.Reg, object.StringBytes+object.SliceLen), unsure)
	b.branch(encoding(stored), ir.Equal, encoding(key), comparable)
	b.branch(encoding(stored), ir.NotBelow, ir.Imm(plainEncodings), unsure)
	b.branch(encoding(key), ir.NotBelow, ir.Imm(plainEncodings), unsure)
	b.branchUnlessASCII(key.Reg, unsure)
	b.mark(comparable)
	b.move(other, ir.At(stored.Reg, object.StringBytes))
	for _, width := range [...]int64{8, 1} {
		again, next := b.newLabel(), b.newLabel()
		b.mark(again)
		b.branch(size, ir.Less, ir.Imm(width), next)
		b.move(temp, ir.At(text.Reg, 0).Narrow(uint8(width)))
		b.branch(temp, ir.NotEqual, ir.At(other.Reg, 0).Narrow(uint8(width)), unsure)
		b.emit(ir.Add, text, ir.Imm(width))
		b.emit(ir.Add, other, ir.Imm(width))
		b.emit(ir.Sub, size, ir.Imm(width))
		b.jump(again)
		b.mark(next)
	}

	b.mark(hit)
	b.move(temp, entry)
	b.mark(done)
	for i := range registers {
		b.move(ir.In(ir.R0+ir.Reg(i)), mailboxWord(wordSaved+i))
	}
	b.emit(ir.JumpTo, ir.At(ir.Context, threadTarget), ir.Operand{})
	b.mark(absent)
	b.move(temp, ir.Imm(textAbsent))
	b.jump(done)
	b.mark(unsure)
	b.move(temp, ir.Imm(textUnsure))
	b.jump(done)
}

// hashText is String.Hash for a short one. All its operands are registers, and it overwrites the last three.
func (b *builder) hashText(hash, text, size, x, y, at ir.Operand) {
	temp, seed := ir.In(ir.Temp), object.TextSeeds
	mix := func() {
		b.emit(ir.Xor, x, ir.Imm(int64(seed[0]^object.MixLeft)))
		b.emit(ir.Xor, hash, y)
		b.emit(ir.Xor, hash, ir.Imm(asSigned(object.MixRight)))
		b.move(y, hash)
		b.emit(ir.Mul, hash, x)
		b.emit(ir.MulHigh, y, x)
		b.emit(ir.Xor, hash, y)
	}
	fromEnd := func(n uint8) ir.Operand { return ir.At(ir.Temp, 0).Plus(-int64(n)).Narrow(n) }
	long, pairs, tiny, last := b.newLabel(), b.newLabel(), b.newLabel(), b.newLabel()
	b.move(hash, size)
	b.emit(ir.Mul, hash, ir.Imm(int64(seed[0])))
	b.emit(ir.Add, hash, ir.Imm(int64(seed[1])))
	b.move(temp, text)
	b.emit(ir.Add, temp, size)
	b.branch(size, ir.GreaterOrEqual, ir.Imm(8), long)
	b.branch(size, ir.Less, ir.Imm(4), tiny)
	b.move(x, ir.At(text.Reg, 0).Narrow(4))
	b.move(y, fromEnd(4))
	b.jump(last)

	b.mark(tiny)
	b.move(x, size)
	b.move(y, size)
	b.branch(size, ir.Equal, ir.Imm(0), last)
	b.emit(ir.ShiftRight, y, ir.Imm(1))
	b.emit(ir.Add, y, text)
	b.move(x, ir.At(text.Reg, 0).Narrow(1))
	b.emit(ir.ShiftLeft, x, ir.Imm(8))
	b.emit(ir.Or, x, ir.At(y.Reg, 0).Narrow(1))
	b.move(y, fromEnd(1))
	b.jump(last)

	b.mark(long)
	b.move(x, ir.At(text.Reg, 0))
	b.move(y, fromEnd(8))
	b.branch(size, ir.LessOrEqual, ir.Imm(16), last)
	b.move(at, text)
	b.mark(pairs)
	b.move(x, ir.At(at.Reg, 0))
	b.move(y, ir.At(at.Reg, 8))
	mix()
	b.emit(ir.Add, at, ir.Imm(16))
	b.move(x, temp)
	b.emit(ir.Sub, x, at)
	b.branch(x, ir.Greater, ir.Imm(16), pairs)
	b.move(x, fromEnd(8).Plus(-8))
	b.move(y, fromEnd(8))
	b.mark(last)
	mix()
}

func asSigned(n uint64) int64 { return int64(n) }
