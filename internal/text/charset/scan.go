package charset

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A CodeRange is what is known about a string's bytes. Strings cache it.
type CodeRange uint8

const (
	Unknown  CodeRange = iota // not scanned yet
	SevenBit                  // all ASCII, in an ASCII-compatible encoding
	Valid                     // well formed, but not SevenBit
	Broken                    // not well formed
)

// highBits selects the top bit of each of eight bytes.
const highBits = 0x8080808080808080

// ASCIIPrefix returns the number of bytes below 0x80 that b begins with.
func ASCIIPrefix(b []byte) int {
	i := 0
	for ; i+8 <= len(b); i += 8 {
		if w := binary.LittleEndian.Uint64(b[i:]) & highBits; w != 0 {
			return i + bits.TrailingZeros64(w)/8
		}
	}
	for i < len(b) && b[i] < 0x80 {
		i++
	}
	return i
}

// Scan returns the code range of b.
func (e Encoding) Scan(b []byte) CodeRange {
	if e.ASCIICompatible() {
		if b = b[ASCIIPrefix(b):]; len(b) == 0 {
			return SevenBit
		}
	}
	switch table[e].form {
	case formByte:
		return Valid
	case formUTF8:
		if utf8.Valid(b) {
			return Valid
		}
		return Broken
	}
	for len(b) > 0 {
		n := e.PreciseLen(b)
		if n <= 0 {
			return Broken
		}
		b = b[n:]
	}
	return Valid
}

// utf8Marks sets the top bit of each of the first eight bytes that begins a character.
func utf8Marks(b []byte) uint64 {
	w := binary.LittleEndian.Uint64(b)
	return (^w | w<<1) & highBits
}

func utf8Starts(b []byte) int { return bits.OnesCount64(utf8Marks(b)) }

// CharCount returns the number of characters in b. The code range may be
// Unknown; knowing it makes counting faster.
func (e Encoding) CharCount(b []byte, cr CodeRange) int {
	if cr == SevenBit || e.SingleByte() {
		return len(b)
	}
	n := 0
	if cr == Valid && e.LikeUTF8() {
		for ; len(b) >= 32; b = b[32:] { // the marks of four words fit side by side in one
			n += bits.OnesCount64(utf8Marks(b) | utf8Marks(b[8:])>>1 | utf8Marks(b[16:])>>2 | utf8Marks(b[24:])>>3)
		}
		for ; len(b) >= 8; b = b[8:] {
			n += utf8Starts(b)
		}
		for _, c := range b {
			if c&0xc0 != 0x80 {
				n++
			}
		}
		return n
	}
	for ; len(b) > 0; n++ {
		b = b[e.CharLen(b):]
	}
	return n
}

// Skip passes over n characters of b and returns the offset reached. Where b
// has fewer, offset is len(b) and short is the number missing.
func (e Encoding) Skip(b []byte, n int, cr CodeRange) (offset, short int) {
	if cr == SevenBit || e.SingleByte() {
		offset = min(n, len(b))
		return offset, n - offset
	}
	if cr == Valid && e.LikeUTF8() {
		for ; n >= 8 && offset+8 <= len(b); offset += 8 {
			n -= utf8Starts(b[offset:])
		}
		for ; offset < len(b); offset++ {
			if b[offset]&0xc0 != 0x80 {
				if n == 0 {
					break
				}
				n--
			}
		}
		return offset, n
	}
	for ; n > 0 && offset < len(b); n-- {
		offset += e.CharLen(b[offset:])
	}
	return offset, n
}
