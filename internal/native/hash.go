package native

import (
	"encoding/binary"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Native code searches a Hash as object/hash.go does, for the keys that need no
// call: a Symbol, a small Integer, or a short String. For one that is not known beforehand, see textkey.go.

var idDefault = object.Intern("default")

// longestKey is the most bytes of a String key that are compared in line.
const longestKey = 32

// constantKey returns variable i if it is a String that native code can look for.
func (c *translator) constantKey(i int) (*object.String, bool) {
	v := &c.vars[i]
	if v.form != formConstant {
		return nil, false
	}
	s, ok := v.value.AsString()
	return s, ok && s.OwnClass() == nil && (s.Frozen() || v.literal) && s.Len() <= longestKey && s.IsASCII()
}

// keySort returns the sort of key that the present op has had, if native code can look for that.
func (c *translator) keySort(key int) (is sort, ok bool) {
	if _, known := c.constantKey(key); known {
		return sortString, true
	}
	is, known := c.sortOf(key)
	if !known && !c.sending && c.op.Site().Flags&spreads == 0 {
		is = c.note.keys.only()
	}
	return is, is == sortSymbol || is == sortInt || is == sortString
}

// findEntry looks for variable key in variable hash, which is a Hash. It translates
// found for when that has the key, with its entry's address, and then goes on for when it has not.
func (c *translator) findEntry(hash, key int, found func(entry ir.Reg)) {
	is, _ := c.keySort(key)
	text, isText := c.constantKey(key)
	if !isText && is == sortString {
		c.findText(hash, key, found)
		return
	} else if !isText {
		c.testSort(key, is, 0)
	}
	table := c.loadPointer(hash)
	word := c.pointerOf(key) // of the two, the one that tells keys of this sort apart
	if is == sortInt {
		word = c.loadBits(key)
	} else if !isText && !word.IsImm() {
		word = ir.In(c.loadPointer(key))
	}
	entry, probe := ir.In(c.allocate(false)), ir.In(c.allocate(false))
	slow := ir.Label(0)
	if isText {
		slow = c.detour()
		c.branch(ir.At(table, object.HashByIdentity).Narrow(1), ir.NotEqual, ir.Imm(0), slow)
	}
	c.alternative(func(absent ir.Label) {
		c.searchTable(table, entry, probe, absent, func() { c.hashOf(probe, key, word, is) }, func(differs ir.Label) {
			switch {
			case isText:
				c.branch(ir.At(entry.Reg, object.EntryHash), ir.NotEqual, ir.Imm(int64(text.Hash())), differs)
			case is == sortInt:
				c.branch(ir.At(entry.Reg, object.EntryKey+8), ir.NotEqual, word, differs)
				c.branch(ir.At(entry.Reg, object.EntryKey), ir.NotEqual, intTag, differs)
			default:
				c.branch(ir.At(entry.Reg, object.EntryKey), ir.NotEqual, word, differs)
			}
		})
		if isText {
			c.checkText(ir.At(entry.Reg, object.EntryKey), text, slow)
		}
		found(entry.Reg)
	})
}

// searchTable goes on with entry at the first that compare lets pass. hash must set probe to the key's.
func (b *builder) searchTable(table ir.Reg, entry, probe ir.Operand, absent ir.Label, hash func(), compare func(differs ir.Label)) {
	temp := ir.In(ir.Temp)
	hit, next, indexed, again := b.newLabel(), b.newLabel(), b.newLabel(), b.newLabel()
	b.branch(ir.At(table, object.HashIndex), ir.NotEqual, ir.Imm(0), indexed)

	// A small table is searched from end to end.
	b.move(probe, ir.At(table, object.HashEntries+object.SliceLen))
	b.move(entry, ir.At(table, object.HashEntries))
	b.emit(ir.Sub, entry, ir.Imm(object.EntrySize))
	b.mark(next)
	b.add(ir.Instr{Op: ir.CountDown, A: probe, Label: absent})
	b.emit(ir.Add, entry, ir.Imm(object.EntrySize))
	compare(next)
	b.jump(hit)

	// A larger one is probed, from where the key's hash points until a free slot.
	b.mark(indexed)
	hash()
	b.emit(ir.Sub, probe, ir.Imm(1))
	b.mark(again)
	b.emit(ir.Add, probe, ir.Imm(1))
	b.move(temp, ir.At(table, object.HashIndex+object.SliceLen))
	b.emit(ir.Sub, temp, ir.Imm(1))
	b.emit(ir.And, probe, temp)
	b.move(entry, probe)
	b.emit(ir.ShiftLeft, entry, ir.Imm(2))
	b.emit(ir.Add, entry, ir.At(table, object.HashIndex))
	b.move(entry, ir.At(entry.Reg, 0).Narrow(4))
	b.emit(ir.And, entry, temp)
	b.add(ir.Instr{Op: ir.CountDown, A: entry, Label: absent})
	b.emit(ir.Mul, entry, ir.Imm(object.EntrySize))
	b.emit(ir.Add, entry, ir.At(table, object.HashEntries))
	compare(again)

	b.mark(hit)
}

// hashOf sets a register to the hash of variable key, of which word is the part that varies.
func (c *translator) hashOf(to ir.Operand, key int, word ir.Operand, is sort) {
	if v := &c.vars[key]; v.form == formConstant {
		hash, _ := v.value.BuiltinHash()
		c.move(to, ir.Imm(int64(hash)))
		return
	}
	// This is Value.IdentityHash, with the factor that the other word gives worked out.
	left, right := uint64(object.MixLeft), uint64(object.MixRight)
	if is == sortInt {
		left, right = right, left^uint64(intTag.N)
	}
	temp := ir.In(ir.Temp)
	c.move(to, word)
	c.emit(ir.Xor, to, ir.Imm(int64(left)))
	c.move(temp, to)
	c.emit(ir.Mul, to, ir.Imm(int64(right)))
	c.emit(ir.MulHigh, temp, ir.Imm(int64(right)))
	c.emit(ir.Xor, to, temp)
}

// checkText jumps to other unless the Value at stored is plainly the same text as a String of ASCII.
func (c *translator) checkText(stored ir.Operand, text *object.String, other ir.Label) {
	temp, same := ir.In(ir.Temp), c.newLabel()
	c.move(temp, stored)
	c.branch(temp, ir.Equal, addressOf(text), same)
	c.branch(temp, ir.Equal, ir.Imm(0), other)
	c.branch(ir.At(ir.Temp, object.HeaderKind).Narrow(1), ir.NotEqual, ir.Imm(int64(object.KindString)), other)
	c.branch(ir.At(ir.Temp, object.StringEncoding).Narrow(1), ir.NotBelow, ir.Imm(plainEncodings), other)
	c.branch(ir.At(ir.Temp, object.StringBytes+object.SliceLen), ir.NotEqual, ir.Imm(int64(text.Len())), other)
	c.move(temp, ir.At(ir.Temp, object.StringBytes))
	eachPiece(text.Bytes(), func(at int, size uint8, bits int64) {
		c.branch(ir.At(ir.Temp, uintptr(at)).Narrow(size), ir.NotEqual, ir.Imm(bits), other)
	})
	c.mark(same)
}

// eachPiece covers text with as few loads as stay inside it; the last may overlap the one before.
func eachPiece(text []byte, piece func(at int, size uint8, bits int64)) {
	size := 1
	if len(text) >= 8 {
		size = 8
	} else if len(text) >= 4 {
		size = 4
	}
	for at := 0; at < len(text); at += size {
		var word [8]byte
		from := min(at, len(text)-size)
		copy(word[:], text[from:from+size])
		piece(from, uint8(size), int64(binary.LittleEndian.Uint64(word[:])))
	}
}

// hashAt translates Hash#[].
func (c *translator) hashAt(hash, key int) {
	c.findEntry(hash, key, func(entry ir.Reg) { c.define(c.loaded(ir.At(entry, object.EntryValue))) })
	table := c.loadPointer(hash)
	c.branch(ir.At(table, object.HashHasDefaultProc).Narrow(1), ir.NotEqual, ir.Imm(0), c.detour())
	c.define(c.loaded(ir.At(table, object.HashDefault)))
}

// hashStore translates Hash#[]=. It adds a new key only to a small table that has room.
func (c *translator) hashStore(hash, key, value int) {
	c.branch(ir.At(c.loadPointer(hash), object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskFrozen), c.miss())
	c.findEntry(hash, key, func(entry ir.Reg) {
		c.overwrite(ir.At(entry, object.EntryValue), value)
		c.pinned = 0
		c.define(c.copyOf(value))
	})
	is, _ := c.keySort(key)
	c.alternative(func(full ir.Label) { c.addEntry(hash, key, value, is, full) })
	c.callOut()
}

func (c *translator) addEntry(hash, key, value int, is sort, full ir.Label) {
	table, temp := c.loadPointer(hash), ir.In(ir.Temp)
	length := ir.At(table, object.HashEntries+object.SliceLen)
	if is == sortString { // Go copies one that could change
		c.move(temp, c.pointerOf(key))
		c.branch(ir.At(ir.Temp, object.HeaderFlags).Narrow(1), ir.NoBits, ir.Imm(object.MaskFrozen), full)
	}
	c.move(temp, length)
	c.branch(temp, ir.GreaterOrEqual, ir.At(table, object.HashEntries+object.SliceCap), full)
	c.branch(temp, ir.GreaterOrEqual, ir.Imm(object.SmallHash), full)
	c.branch(ir.At(table, object.HashIndex), ir.NotEqual, ir.Imm(0), full)
	c.branch(ir.At(table, object.HashIterations).Narrow(4), ir.NotEqual, ir.Imm(0), full)
	c.pinned = 1 << table
	word, code := c.pointerOf(key), ir.In(c.allocate(false))
	if is == sortInt {
		word = c.bitsOf(key)
	}
	if _, known := c.constantKey(key); is == sortString && !known {
		c.move(code, mailboxWord(wordHash))
	} else {
		c.hashOf(code, key, word, is)
	}
	c.move(temp, length)
	c.emit(ir.Mul, temp, ir.Imm(object.EntrySize))
	c.emit(ir.Add, temp, ir.At(table, object.HashEntries))
	c.move(ir.At(ir.Temp, object.EntryHash), code)
	c.store(ir.At(ir.Temp, object.EntryKey), key)
	c.store(ir.At(ir.Temp, object.EntryValue), value)
	c.emit(ir.Add, length, ir.Imm(1))
	c.emit(ir.Add, c.sizeOf(hash), ir.Imm(1))
	c.pinned = 0
	c.define(c.copyOf(value))
}

// A pair is an entry whose key is known.
type pair struct {
	key   Value
	value int
}

// literalPairs returns the n operands of newhash as pairs, if the keys are known, few and plainly distinct.
func (c *translator) literalPairs(first, n int) (pairs []pair, ok bool) {
	for i := first; i < first+n; i += 2 {
		text, isText := c.constantKey(i)
		if v := &c.vars[i]; !isText && (v.form != formConstant || !v.value.IsInt() && !v.value.Is(object.KindSymbol)) {
			return nil, false
		}
		key := *c.vars[i].value
		if slices.ContainsFunc(pairs, func(p pair) bool {
			other, ok := p.key.AsString()
			return p.key == key || ok && isText && other.Equal(text)
		}) {
			return nil, false
		}
		pairs = append(pairs, pair{key, i + 1})
	}
	return pairs, len(pairs) <= object.SmallHash
}

func (c *translator) hashOfPairs(pairs []pair) variable {
	c.pinned = 0
	table := c.take(poolKey{insn: insns.NewHash, capacity: len(pairs)})
	if len(pairs) > 0 {
		c.move(ir.At(table, object.HashEntries+object.SliceLen), ir.Imm(int64(len(pairs))))
		c.move(ir.At(table, object.HashLive).Narrow(4), ir.Imm(int64(len(pairs))))
		c.move(ir.In(ir.Temp), ir.At(table, object.HashEntries))
	}
	for i, p := range pairs {
		entry := uintptr(i) * uintptr(object.EntrySize)
		hash, _ := p.key.BuiltinHash()
		c.move(ir.At(ir.Temp, entry+object.EntryHash), ir.Imm(int64(hash)))
		c.move(ir.At(ir.Temp, entry+object.EntryKey), keep(c, p.key.Header()))
		if p.key.IsInt() {
			c.move(ir.At(ir.Temp, entry+object.EntryKey+8), ir.Imm(p.key.Int64()))
		}
		c.store(ir.At(ir.Temp, entry+object.EntryValue), p.value)
	}
	return newObject(table, c.t.Classes.Hash)
}

func (c *translator) newHash(first, n int) {
	if pairs, ok := c.literalPairs(first, n); ok {
		c.define(c.hashOfPairs(pairs))
	} else {
		c.instructionLeaf(&vm.LeafNewHash, first, n)
	}
}

// hashOperator is fastPath for a Hash on the left.
func (c *translator) hashOperator(left, right int) (body func(), anyRight bool) {
	switch c.op.Fast {
	case vm.OpLength:
		return func() { c.define(number(c.fresh(c.sizeOf(left), false))) }, true
	case vm.OpEmptyP:
		return func() { c.decide(c.sizeOf(left), ir.Equal, ir.Imm(0)) }, true
	}
	switch _, ok := c.keySort(right); {
	case ok && c.op.Fast == vm.OpAref && c.builtin(c.t.Classes.Hash, idDefault):
		return func() { c.hashAt(left, right) }, true
	case ok && c.op.Fast == vm.OpAset:
		return func() { c.hashStore(left, right, c.argument(1)) }, true
	}
	return nil, false
}

func (c *translator) sizeOf(hash int) ir.Operand {
	return ir.At(c.loadPointer(hash), object.HashLive).Narrow(4)
}

func (c *translator) hashMethod(id vm.Intrinsic) expansion {
	if c.site.Argc == 0 || id != intrinsic.HashHasKey && id != intrinsic.HashFetch {
		return nil
	}
	if _, ok := c.keySort(c.argument(0)); !ok {
		return nil
	}
	return func(c *translator, recv int) {
		if id == intrinsic.HashHasKey {
			c.findEntry(recv, c.argument(0), func(ir.Reg) { c.answer(true) })
			c.answer(false)
			return
		}
		c.findEntry(recv, c.argument(0), func(entry ir.Reg) { c.define(c.loaded(ir.At(entry, object.EntryValue))) })
		if c.site.Argc == 2 {
			c.define(c.copyOf(c.argument(1)))
		} else {
			c.jump(c.detour())
			c.endPath()
		}
	}
}
