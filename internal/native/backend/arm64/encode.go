package arm64

import (
	"encoding/binary"
	"math/bits"
)

const instructionSize = 4

// The instructions, with all their operands zero. Each is of 64 bits unless its name says otherwise.
const (
	opAdd, opAdds, opSub, opSubs    = 0x8b000000, 0xab000000, 0xcb000000, 0xeb000000
	opAnd, opOrr, opEor, opAnds     = 0x8a000000, 0xaa000000, 0xca000000, 0xea000000
	opMul, opMsub, opSmulh, opUmulh = 0x9b007c00, 0x9b008000, 0x9b407c00, 0x9bc07c00
	opSdiv, opLslv, opAsrv          = 0x9ac00c00, 0x9ac02000, 0x9ac02800
	opUbfm, opSbfm                  = 0xd3400000, 0x93400000
	opMovn, opMovz, opMovk          = 0x92800000, 0xd2800000, 0xf2800000
	opCsel, opCcmn                  = 0x9a800000, 0xba400800
	opFadd, opFsub, opFmul, opFdiv  = 0x1e602800, 0x1e603800, 0x1e600800, 0x1e601800
	opFsqrt, opFcmp, opFmov         = 0x1e61c000, 0x1e602000, 0x1e604000
	opToFloatBits, opFromFloatBits  = 0x9e670000, 0x9e660000
	opScvtf, opFcvtzs               = 0x9e620000, 0x9e780000
	opStp, opLdp                    = 0xa9000000, 0xa9400000
	opB, opBcond, opCbz, opCbnz     = 0x14000000, 0x54000000, 0xb4000000, 0xb5000000
	opAdr, opBr, opRet              = 0x10000000, 0xd61f0000, 0xd65f03c0

	// signOf makes the last operand of an addition or a logical instruction 0 or -1, by shifting it 63 bits.
	signOf = 2<<22 | 63<<10
)

// The processor's conditions, each beside its opposite.
const (
	eq, ne, hs, lo, mi, _, vs, vc, _, ls, ge, lt, gt, le = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
)

func (a *assembler) put(word uint32) { a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, word) }

// three writes an instruction of the usual form: d = n op m.
func (a *assembler) three(op, d, n, m uint32) { a.put(op | m<<16 | n<<5 | d) }

// constant builds n from pieces of 16 bits, starting from all zeros or all ones.
func (a *assembler) constant(reg uint32, n int64) {
	op, blank := uint32(opMovz), uint16(0)
	if n < 0 && bits.OnesCount64(uint64(n)) > 32 {
		op, blank = opMovn, 0xffff
	}
	for i := range uint32(4) {
		piece := uint16(n >> (16 * i))
		if piece == blank && (i > 0 || n != 0 && n != -1) {
			continue
		}
		if op == opMovn {
			piece = ^piece
		}
		a.put(op | i<<21 | uint32(piece)<<5 | reg)
		op = opMovk
	}
}

// addImmediate writes an addition or a subtraction of n, and reports whether n fits one.
func (a *assembler) addImmediate(op, d, from uint32, n int64) bool {
	const toImmediate, subtracts = 0x1a000000, 1 << 30
	if n <= -1<<12 || n >= 1<<12 {
		return false
	}
	if n < 0 {
		op, n = op^subtracts, -n
	}
	a.put(op ^ toImmediate | uint32(n)<<10 | from<<5 | d)
	return true
}

// logicalImmediate is the same for a mask, which must be one run of ones, perhaps round the end of the word.
func (a *assembler) logicalImmediate(op, d, from uint32, n int64) bool {
	const toImmediate = 0x18400000
	starts := uint64(n) &^ bits.RotateLeft64(uint64(n), 1)
	if bits.OnesCount64(starts) != 1 {
		return false
	}
	rotation, ones := -uint32(bits.TrailingZeros64(starts))&63, uint32(bits.OnesCount64(uint64(n)))
	a.put(op ^ toImmediate | rotation<<16 | (ones-1)<<10 | from<<5 | d)
	return true
}

// The kinds of access.
const storing, loading, ofFloat = 0, 1 << 22, 1 << 26

// access loads or stores size bytes at base plus offset. A load sets the register's other bits to zero.
func (a *assembler) access(kind, reg, base uint32, size uint8, offset int64) {
	const scaled, unscaled, indexed = 0x39000000, 0x38000000, 0x38206800
	scale := uint32(bits.TrailingZeros8(size))
	op := scale<<30 | kind | base<<5 | reg
	switch {
	case offset >= 0 && offset%int64(size) == 0 && offset>>scale < 1<<12:
		a.put(op | scaled | uint32(offset>>scale)<<10)
	case offset >= -1<<8 && offset < 1<<8:
		a.put(op | unscaled | uint32(offset)&0x1ff<<12)
	default:
		a.constant(spareOffset, offset)
		a.put(op | indexed | spareOffset<<16)
	}
}

// fitsPair reports whether ldp and stp can reach offset.
func fitsPair(offset int64) bool { return offset%8 == 0 && offset >= -512 && offset < 512 }

func (a *assembler) pair(op, first, second, base uint32, offset int64) {
	a.put(op | uint32(offset/8)&0x7f<<15 | second<<10 | base<<5 | first)
}

// reach is how far a conditional branch or an adr can be from its label.
const reach = 1 << 20

// link puts a distance in bytes into the instruction that code begins with.
func link(code []byte, distance int32) {
	word := binary.LittleEndian.Uint32(code)
	switch {
	case word == opB:
		word |= uint32(distance/instructionSize) & (1<<26 - 1)
	case word&^31 == opMovz: // and a movk: see address
		word |= uint32(uint16(distance)) << 5
		binary.LittleEndian.PutUint32(code[instructionSize:], word&31|opMovk|1<<21|uint32(distance)>>16<<5)
	default:
		word |= uint32(distance/instructionSize) & (1<<19 - 1) << 5
	}
	binary.LittleEndian.PutUint32(code, word)
}
