package object

import (
	"bytes"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/text/charset"
)

// String is a run of bytes with an encoding and a cached code range.
//
// Copies share their bytes until one is changed in place. Only the original
// keeps the spare capacity, so appending never has to unshare. No method here
// checks for a frozen string: that is the caller's job.
type String struct {
	Header
	b []byte
}

// NewString returns a String that owns b.
func NewString(b []byte, enc charset.Encoding) *String {
	heap.Count(unsafe.SliceData(b), len(b))
	return heap.Counted(&String{Header{kind: KindString, extra: uint8(enc)}, b})
}

// NewStringBuffer returns an empty String with room for capacity bytes. A short
// one lies in the same allocation as its header.
func NewStringBuffer(capacity int, enc charset.Encoding) *String {
	var s *String
	switch {
	case capacity <= 16:
		s = withBytes[[16]byte]()
	case capacity <= 32:
		s = withBytes[[32]byte]()
	case capacity <= 48:
		s = withBytes[[48]byte]()
	case capacity <= 80:
		s = withBytes[[80]byte]()
	case capacity <= 128:
		s = withBytes[[128]byte]()
	default:
		s = heap.Counted(&String{b: heap.Make[byte](0, capacity)})
	}
	s.kind, s.extra = KindString, uint8(enc)
	return s
}

func withBytes[Room any]() *String {
	both := new(struct {
		String
		room Room
	})
	heap.Counted(both).b = unsafe.Slice((*byte)(unsafe.Pointer(&both.room)), unsafe.Sizeof(both.room))[:0]
	return &both.String
}

// CopyString returns a String with a copy of b.
func CopyString(b []byte, enc charset.Encoding) *String {
	s := NewStringBuffer(len(b), enc)
	s.b = append(s.b, b...)
	return s
}

// StringIn returns a String with the bytes of text, which it shares until written.
func StringIn(text string, enc charset.Encoding) *String {
	s := Scratch(text, enc)
	heap.Count(s, int(unsafe.Sizeof(*s))+len(text))
	return s
}

// Scratch is StringIn for a String that the caller only looks at. That is not counted, and so need not be allocated.
func Scratch(text string, enc charset.Encoding) *String {
	return &String{Header{kind: KindString, flags: shared, extra: uint8(enc)}, unsafe.Slice(unsafe.StringData(text), len(text))}
}

// CharBatch makes Strings of one ASCII character, several to an allocation:
// programs that walk text make little else, and drop them at once. The zero
// value is ready to use.
type CharBatch struct {
	strings *[10]String
	left    int
}

const asciiChars = "\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f" +
	"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f" +
	" !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~\x7f"

// New returns a String of the character c in enc, which is ASCII-compatible.
func (batch *CharBatch) New(c byte, enc charset.Encoding) *String {
	if batch.left == 0 {
		batch.strings, batch.left = heap.Counted(new([10]String)), len(batch.strings)
	}
	batch.left--
	s := &batch.strings[batch.left]
	s.kind, s.flags, s.extra = KindString, shared|flags(charset.SevenBit)<<codeRangeShift, uint8(enc)
	s.b = unsafe.Slice(unsafe.StringData(asciiChars[c:]), 1)
	return s
}

// Str returns a new UTF-8 String.
func Str(text string) Value { return StringIn(text, charset.UTF8).Value() }

// ASCIIStr returns a new US-ASCII String.
func ASCIIStr(text string) Value { return StringIn(text, charset.USASCII).Value() }

// Bytes returns the contents for reading. They may change when Ruby code runs.
func (s *String) Bytes() []byte { return s.b }

// View returns the contents with no copy. The result must not be kept across
// anything that could modify s.
func (s *String) View() string { return unsafe.String(unsafe.SliceData(s.b), len(s.b)) }

// String returns a copy of the contents.
func (s *String) String() string { return string(s.b) }

// Len returns the length in bytes.
func (s *String) Len() int { return len(s.b) }

// Encoding returns the string's encoding.
func (s *String) Encoding() charset.Encoding { return charset.Encoding(s.extra) }

// SetEncoding relabels the bytes, as force_encoding does.
func (s *String) SetEncoding(enc charset.Encoding) {
	if enc != s.Encoding() && (s.KnownCodeRange() != charset.SevenBit || !enc.ASCIICompatible()) {
		s.SetCodeRange(charset.Unknown)
	}
	s.extra = uint8(enc)
}

// KnownCodeRange returns the cached code range, which may be unknown.
func (s *String) KnownCodeRange() charset.CodeRange {
	return charset.CodeRange(s.flags >> codeRangeShift)
}

// SetCodeRange records what the caller knows of the contents.
func (s *String) SetCodeRange(cr charset.CodeRange) {
	s.flags = s.flags&^codeRangeMask | flags(cr)<<codeRangeShift
}

// CodeRange says whether the contents are all ASCII, valid or broken.
func (s *String) CodeRange() charset.CodeRange {
	if s.flags&codeRangeMask == 0 {
		s.SetCodeRange(s.Encoding().Scan(s.b))
	}
	return s.KnownCodeRange()
}

// IsASCII reports whether every character is ASCII.
func (s *String) IsASCII() bool { return s.CodeRange() == charset.SevenBit }

// Chill marks a string that is to warn when first modified: a literal, or the
// result of Symbol#to_s.
func (s *String) Chill(fromSymbol bool) {
	if fromSymbol {
		s.flags |= chilledName
	} else {
		s.flags |= chilled
	}
}

// Chilled reports whether the string still has the mark of Chill.
func (s *String) Chilled() bool { return s.flags&(chilled|chilledName) != 0 }

// ChillLike gives s the mark of Chill that other has, if any.
func (s *String) ChillLike(other *String) { s.flags |= other.flags & (chilled | chilledName) }

// Unchill removes the mark of Chill, and tells which one it was.
func (s *String) Unchill() (fromSymbol bool) {
	fromSymbol = s.flags&chilledName != 0
	s.flags &^= chilled | chilledName
	return fromSymbol
}

// Mutable returns the contents for writing in place, and forgets the code range.
func (s *String) Mutable() []byte {
	if s.flags&shared != 0 {
		s.b = append(heap.Make[byte](0, len(s.b)), s.b...)
	}
	s.flags &^= shared | codeRangeMask
	return s.b
}

// SetBytes replaces the contents with b, which s then owns: fresh memory, or
// what Mutable returned.
func (s *String) SetBytes(b []byte) {
	if data := unsafe.SliceData(b); data != unsafe.SliceData(s.b) {
		heap.Count(data, len(b))
	}
	s.b = b
	s.flags &^= shared | codeRangeMask
}

// Keep cuts the contents down to the bytes from start to end, in constant time.
func (s *String) Keep(start, end int) {
	s.SetCodeRange(s.codeRangeOf(start, end))
	if s.flags&shared != 0 && end < len(s.b) {
		s.b = s.b[start:end:end]
	} else {
		s.b = s.b[start:end]
	}
}

// codeRangeOf returns what can be told quickly of the bytes from start to end.
// Without it, eating a long text from the front would rescan the rest each time.
func (s *String) codeRangeOf(start, end int) charset.CodeRange {
	const glance = 256
	cr := s.KnownCodeRange()
	if cr == charset.SevenBit {
		return cr
	}
	if cr == charset.Valid && end-start > glance && s.Encoding() == charset.UTF8 &&
		utf8.RuneStart(s.b[start]) && (end == len(s.b) || utf8.RuneStart(s.b[end])) &&
		charset.ASCIIPrefix(s.b[start:start+glance]) < glance {
		return cr
	}
	return charset.Unknown
}

// Append adds bytes whose code range in the string's encoding is cr, which may be unknown.
func (s *String) Append(b []byte, cr charset.CodeRange) {
	if len(b) == 0 {
		return
	}
	own := s.KnownCodeRange()
	switch {
	case len(s.b) == 0:
		own = cr
	case own == charset.Unknown || own == charset.Broken || cr == charset.Unknown || cr == charset.Broken:
		own = charset.Unknown
	case cr == charset.Valid:
		own = cr
	}
	if size := len(s.b) + len(b); size > cap(s.b) {
		s.b = append(heap.Make[byte](0, max(2*len(s.b), size, 24)), s.b...)
		s.flags &^= shared
	}
	s.SetCodeRange(own)
	s.b = append(s.b, b...)
}

// AppendText adds the bytes of text.
func (s *String) AppendText(text string) {
	cr := charset.Unknown
	if s.Encoding().ASCIICompatible() && isASCII(text) {
		cr = charset.SevenBit
	}
	s.Append(unsafe.Slice(unsafe.StringData(text), len(text)), cr)
}

// Dup returns a plain, unfrozen String with the same contents.
func (s *String) Dup() *String {
	if len(s.b) <= 16 && s.flags&(shared|frozen) == 0 {
		dup := CopyString(s.b, s.Encoding())
		dup.flags = s.flags & codeRangeMask
		return dup
	}
	s.flags |= shared
	return heap.Counted(&String{Header{kind: KindString, flags: shared | s.flags&codeRangeMask, extra: s.extra}, slices.Clip(s.b)})
}

// Replace gives s the contents and encoding of other.
func (s *String) Replace(other *String) {
	if s != other {
		other.flags |= shared
		s.b, s.extra = slices.Clip(other.b), other.extra
		s.flags = s.flags&^codeRangeMask | other.flags&codeRangeMask | shared
	}
}

// Adopt is Replace for an other that nothing will use again, so nothing is shared.
func (s *String) Adopt(other *String) {
	const moved = shared | codeRangeMask
	s.b, s.extra = other.b, other.extra
	s.flags = s.flags&^moved | other.flags&moved
}

// Snapshot returns a frozen String with the present contents of s: s itself if
// it is frozen, and otherwise room, which it overwrites.
func (s *String) Snapshot(room *String) *String {
	if s.Frozen() {
		return s
	}
	s.flags |= shared
	*room = String{Header{kind: KindString, flags: frozen | shared | s.flags&codeRangeMask, extra: s.extra}, slices.Clip(s.b)}
	if s.class != nil {
		room.SetClass(s.class.Real())
	}
	return room
}

// Slice returns a plain String of the bytes from start to end. It shares them
// only when they are most of s, so a small part never keeps a large whole alive.
func (s *String) Slice(start, end int) *String {
	var part *String
	if size := end - start; size > 48 && size >= len(s.b)/2 {
		s.flags |= shared
		part = heap.Counted(&String{Header{kind: KindString, flags: shared, extra: s.extra}, s.b[start:end:end]})
	} else {
		part = CopyString(s.b[start:end], s.Encoding())
	}
	part.SetCodeRange(s.codeRangeOf(start, end))
	return part
}

// Comparable reports whether equal bytes in s and other mean equal text.
func (s *String) Comparable(other *String) bool {
	if s.extra == other.extra || len(s.b) == 0 || len(other.b) == 0 {
		return true
	}
	return s.IsASCII() && other.Encoding().ASCIICompatible() || other.IsASCII() && s.Encoding().ASCIICompatible()
}

// Equal implements String#==.
func (s *String) Equal(other *String) bool { return bytes.Equal(s.b, other.b) && s.Comparable(other) }

// CompatibleEncoding returns the encoding that s followed by other would have,
// if they can be joined.
func (s *String) CompatibleEncoding(other *String) (charset.Encoding, bool) {
	first, second := s.Encoding(), other.Encoding()
	switch {
	case first == second || len(other.b) == 0:
		return first, true
	case len(s.b) == 0:
		if first.ASCIICompatible() && other.IsASCII() {
			return first, true
		}
		return second, true
	case !first.ASCIICompatible() || !second.ASCIICompatible():
		return first, false
	case other.IsASCII():
		return first, true
	}
	return second, s.IsASCII()
}
