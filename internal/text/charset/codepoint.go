package charset

import (
	"encoding/binary"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

func isScalar(c uint32) bool { return c < 0xd800 || 0xe000 <= c && c <= utf8.MaxRune }

// Decode returns the code point that b begins with, and its PreciseLen. The
// code point is meaningful only if n is positive.
func (e Encoding) Decode(b []byte) (c uint32, n int) {
	if e == UTF8 {
		if r, size := utf8.DecodeRune(b); r != utf8.RuneError {
			return uint32(r), size
		}
	}
	if n = e.PreciseLen(b); n <= 0 {
		return 0, n
	}
	if n == 1 {
		return uint32(b[0]), 1
	}
	return table[e].form.decode(b[:n]), n
}

// decode takes exactly one well-formed character of two bytes or more.
func (f form) decode(b []byte) (c uint32) {
	switch f {
	case formUTF8, formCESU8:
		if len(b) == 6 {
			return uint32(utf16.DecodeRune(rune(f.decode(b[:3])), rune(f.decode(b[3:]))))
		}
		c = uint32(b[0]) & (0x7f >> len(b))
		for _, x := range b[1:] {
			c = c<<6 | uint32(x&0x3f)
		}
	case formUTF16BE, formUTF16LE:
		if len(b) == 4 {
			return uint32(utf16.DecodeRune(rune(f.decode(b[:2])), rune(f.decode(b[2:]))))
		}
		if f == formUTF16LE {
			return uint32(binary.LittleEndian.Uint16(b))
		}
		return uint32(binary.BigEndian.Uint16(b))
	case formUTF32LE:
		return binary.LittleEndian.Uint32(b)
	default:
		for _, x := range b {
			c = c<<8 | uint32(x)
		}
	}
	return c
}

// Append appends the character with code point c to dst. If e has no such
// character it returns dst unchanged, and false.
func (e Encoding) Append(dst []byte, c uint32) ([]byte, bool) {
	f := table[e].form
	if e.Unicode() {
		if !isScalar(c) {
			return dst, false
		}
		return f.appendUnicode(dst, c), true
	}
	var buf [4]byte
	binary.BigEndian.PutUint32(buf[:], c)
	char := buf[:]
	for len(char) > 1 && char[0] == 0 {
		char = char[1:]
	}
	if e.PreciseLen(char) != len(char) {
		return dst, false
	}
	return append(dst, char...), true
}

func (f form) appendUnicode(dst []byte, c uint32) []byte {
	switch {
	case f == formUTF32BE:
		return binary.BigEndian.AppendUint32(dst, c)
	case f == formUTF32LE:
		return binary.LittleEndian.AppendUint32(dst, c)
	case f != formUTF8 && c > 0xffff:
		high, low := utf16.EncodeRune(rune(c))
		return f.appendUnicode(f.appendUnicode(dst, uint32(high)), uint32(low))
	case f == formUTF16BE:
		return binary.BigEndian.AppendUint16(dst, uint16(c))
	case f == formUTF16LE:
		return binary.LittleEndian.AppendUint16(dst, uint16(c))
	case !isScalar(c): // half of a CESU-8 pair
		return append(dst, 0xed, 0x80|byte(c>>6)&0x3f, 0x80|byte(c)&0x3f)
	}
	return utf8.AppendRune(dst, rune(c))
}

// IsPrint reports whether inspect may show the character c as itself.
func (e Encoding) IsPrint(c uint32) bool {
	switch {
	case c < 0x80:
		return ' ' <= c && c <= '~'
	case e.Unicode():
		return unicode.IsGraphic(rune(c)) || unicode.In(rune(c), unicode.Cf, unicode.Co) || isRecent(c)
	case ISO8859_1 <= e && e <= ISO8859_16:
		return c >= 0xa0
	}
	return !e.SingleByte() || KOI8R <= e && e <= Windows1257
}
