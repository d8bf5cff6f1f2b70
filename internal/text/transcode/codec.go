package transcode

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/transform"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A codec maps the characters of one encoding to Unicode and back.
type codec interface {
	decode(char []byte) (rune, bool) // char is exactly one well-formed character
	encode(dst []byte, r rune) ([]byte, bool)
}

// codecFor returns nil if there is no mapping for e.
func codecFor(e charset.Encoding) codec {
	switch e {
	case charset.Binary, charset.USASCII:
		return upperHalf("")
	case charset.ShiftJIS:
		return jisCodec{newMultiByte(charset.EUCJP, japanese.EUCJP, inJISX0208), true}
	case charset.EUCJP:
		return jisCodec{newMultiByte(charset.EUCJP, japanese.EUCJP, inJISX0208), false}
	case charset.Windows31J:
		return windows31J{newMultiByte(e, japanese.ShiftJIS, nil)}
	case charset.EucJPms:
		return newMultiByte(e, japanese.EUCJP, nil)
	case charset.CP51932:
		return newMultiByte(e, japanese.EUCJP, func(char []byte) bool { return len(char) < 3 })
	case charset.GBK, charset.GB2312:
		return newMultiByte(e, simplifiedchinese.GBK, nil)
	case charset.GB18030:
		return newMultiByte(e, simplifiedchinese.GB18030, nil)
	case charset.Big5, charset.CP950:
		return newMultiByte(e, traditionalchinese.Big5, func(char []byte) bool { return char[0] <= 0xf9 })
	case charset.Big5HKSCS, charset.CP951:
		return newMultiByte(e, traditionalchinese.Big5, nil)
	case charset.EUCKR, charset.CP949:
		return newMultiByte(e, korean.EUCKR, nil)
	}
	if e.Unicode() {
		return unicodeCodec(e)
	}
	return singleByteCodec(e)
}

type unicodeCodec charset.Encoding

func (u unicodeCodec) decode(char []byte) (rune, bool) {
	c, _ := charset.Encoding(u).Decode(char)
	return rune(c), true
}

func (u unicodeCodec) encode(dst []byte, r rune) ([]byte, bool) {
	return charset.Encoding(u).Append(dst, uint32(r))
}

// multiByte uses a table of x/text. Those are the web's supersets, so a
// character counts only if it is well formed in enc and, if that is set, allowed.
type multiByte struct {
	enc              charset.Encoding
	decoder, encoder transform.Transformer
	allowed          func(char []byte) bool
	in, out          [2 * utf8.UTFMax]byte
}

func newMultiByte(enc charset.Encoding, table encoding.Encoding, allowed func([]byte) bool) *multiByte {
	return &multiByte{enc: enc, decoder: table.NewDecoder(), encoder: table.NewEncoder(), allowed: allowed}
}

func (m *multiByte) decode(char []byte) (rune, bool) {
	if m.allowed != nil && !m.allowed(char) {
		return 0, false
	}
	n, _, err := m.decoder.Transform(m.out[:], char, true)
	r, size := utf8.DecodeRune(m.out[:n])
	return r, err == nil && size == n && (r != utf8.RuneError || len(char) == 4)
}

func (m *multiByte) encode(dst []byte, r rune) ([]byte, bool) {
	n, _, err := m.encoder.Transform(m.out[:], utf8.AppendRune(m.in[:0], r), true)
	char := m.out[:n]
	if err != nil || m.enc.PreciseLen(char) != n || m.allowed != nil && !m.allowed(char) {
		return dst, false
	}
	return append(dst, char...), true
}

// search appends the first character from lo to hi that decodes to r. It is for
// the few hundred characters with two codes, where x/text prefers the other.
func (m *multiByte) search(dst []byte, r rune, lo, hi uint32) ([]byte, bool) {
	for c := lo; c <= hi; c++ {
		if char, ok := m.enc.Append(m.in[:0], c); ok {
			if found, ok := m.decode(char); ok && found == r {
				return append(dst, char...), true
			}
		}
	}
	return dst, false
}
