package text

import (
	"bytes"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// bytewise reports whether each byte of s is a character.
func bytewise(s *String) bool {
	return s.KnownCodeRange() == charset.SevenBit || s.Encoding().SingleByte() || s.IsASCII()
}

func broken(s *String) bool { return s.CodeRange() == charset.Broken }

// selfSynchronizing reports whether a valid string found among the bytes of s
// is sure to start at a character.
func selfSynchronizing(s *String) bool { return s.Encoding().LikeUTF8() || bytewise(s) }

// Length returns the number of characters in s.
func Length(s *String) int { return CharIndex(s, s.Len()) }

// CharIndex returns the number of characters before a byte offset.
func CharIndex(s *String, offset int) int {
	if bytewise(s) {
		return offset
	}
	return s.Encoding().CharCount(s.Bytes()[:offset], s.CodeRange())
}

// byteOffset returns where the character at index starts. A negative index
// counts from the end. The result is -1 outside the string; its end is inside.
func byteOffset(s *String, index int) int {
	b, enc := s.Bytes(), s.Encoding()
	switch {
	case index > len(b) || index < -len(b):
		return -1
	case index == 0:
		return 0
	case bytewise(s):
		if index < 0 {
			index += len(b)
		}
		return index
	case index < 0 && enc.LikeUTF8() && !broken(s):
		offset := len(b)
		for ; index < 0 && offset >= 0; index++ {
			offset = previousChar(s, offset)
		}
		return offset
	case index < 0:
		if index += Length(s); index < 0 {
			return -1
		}
	}
	offset, short := enc.Skip(b, index, s.CodeRange())
	if short > 0 {
		return -1
	}
	return offset
}

// advance returns the offset count characters after offset, or the end of s.
func advance(s *String, offset, count int) int {
	if rest := s.Len() - offset; count >= rest || bytewise(s) {
		return offset + min(count, rest)
	}
	size, _ := s.Encoding().Skip(s.Bytes()[offset:], count, s.CodeRange())
	return offset + size
}

// previousChar returns the offset of the character that ends at offset, or -1.
func previousChar(s *String, offset int) int {
	if offset == 0 || s.KnownCodeRange() == charset.SevenBit {
		return offset - 1
	}
	return s.Encoding().PrevChar(s.Bytes(), offset)
}

func atBoundary(s *String, offset int) bool {
	return offset == 0 || offset == s.Len() || s.KnownCodeRange() == charset.SevenBit ||
		s.Encoding().CharStart(s.Bytes(), offset) == offset
}

// leadByte steps back to the start of the character at offset. In UTF-8 it does
// so even if the character is invalid.
func leadByte(s *String, offset int) int {
	if !s.Encoding().LikeUTF8() {
		return s.Encoding().CharStart(s.Bytes(), offset)
	}
	for offset > 0 && !utf8.RuneStart(s.Bytes()[offset]) {
		offset--
	}
	return offset
}

func checkBoundary(t *vm.Thread, s *String, offset int) error {
	if offset < s.Len() && leadByte(s, offset) != offset {
		return t.IndexError("offset %d does not land on character boundary", offset)
	}
	return nil
}

// find returns the first offset, from from on, at which sub is in s, or -1.
func find(s, sub *String, from int) int {
	if broken(sub) {
		return -1
	}
	return findBytes(s, sub.Bytes(), from)
}

func findBytes(s *String, sub []byte, from int) int {
	for b := s.Bytes(); from <= len(b); from++ {
		i := bytes.Index(b[from:], sub)
		if i < 0 {
			break
		}
		if from += i; atBoundary(s, from) {
			return from
		}
	}
	return -1
}

// findLast returns the last offset, up to from, at which sub is in s, or -1.
func findLast(s, sub *String, from int) int {
	for end := min(from+sub.Len(), s.Len()); !broken(sub); {
		i := bytes.LastIndex(s.Bytes()[:end], sub.Bytes())
		if i < 0 || atBoundary(s, i) {
			return i
		}
		end = i + sub.Len() - 1
	}
	return -1
}

// commonEncoding returns the encoding in which a and b can be used together.
func commonEncoding(t *vm.Thread, a, b *String) (charset.Encoding, error) {
	enc, ok := a.CompatibleEncoding(b)
	if !ok {
		return enc, t.IncompatibleEncodings(a.Encoding(), b.Encoding())
	}
	return enc, nil
}

// operand converts v to a String that can be used together with s.
func operand(t *vm.Thread, s *String, v Value) (*String, error) {
	other, err := t.ToStr(v)
	if err == nil && other.Encoding() != s.Encoding() {
		_, err = commonEncoding(t, s, other)
	}
	return other, err
}

func invalidBytes(t *vm.Thread, enc charset.Encoding) error {
	return t.ArgumentError("invalid byte sequence in %s", enc)
}

func checkNotDummy(t *vm.Thread, enc charset.Encoding) error {
	if enc.Dummy() {
		return t.NewError(t.Classes.CompatibilityError, "incompatible encoding with this operation: %s", enc)
	}
	return nil
}

func checkASCIICompatible(t *vm.Thread, s *String) error {
	if !s.Encoding().ASCIICompatible() {
		return t.NewError(t.Classes.CompatibilityError, "ASCII incompatible encoding: %s", s.Encoding())
	}
	return nil
}

// asciiAt returns the character that b starts with and its size, or -1 if it is not ASCII.
func asciiAt(enc charset.Encoding, b []byte) (c, size int) {
	if code, size := enc.Decode(b); size > 0 && code < 0x80 {
		return int(code), size
	}
	return -1, enc.CharLen(b)
}

// inEncoding returns ASCII text as enc writes it.
func inEncoding(ascii string, enc charset.Encoding) []byte {
	var b []byte
	for _, c := range ascii {
		b, _ = enc.Append(b, uint32(c))
	}
	return b
}

func isSpace(c uint32) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func emptyLike(s *String) *String { return object.NewString(nil, s.Encoding()) }

// snapshot returns the present contents of s, safe from what a block may do to it.
func snapshot(s *String) *String {
	s.CodeRange()
	if s.Frozen() {
		return s
	}
	return s.Snapshot(new(String))
}

// concatenate returns a new String of parts, which are compatible with enc.
func concatenate(enc charset.Encoding, parts ...*String) *String {
	size := 0
	for _, part := range parts {
		size += part.Len()
	}
	s := object.NewStringBuffer(size, enc)
	for _, part := range parts {
		s.Append(part.Bytes(), part.KnownCodeRange())
	}
	return s
}

// reserve checks that count runs of size bytes can make one String.
func reserve(t *vm.Thread, count, size int) error {
	if high, low := bits.Mul(uint(count), uint(size)); high != 0 || low > math.MaxInt {
		return t.ArgumentError("argument too big")
	}
	return t.Reserve(count*size, 1)
}
