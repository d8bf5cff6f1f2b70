package transcode

import "github.com/garv-vm/garv/internal/text/charset"

// A codec maps the characters of one encoding to Unicode and back.
type codec interface {
	decode(char []byte) (rune, bool) // char is exactly one well-formed character
	encode(dst []byte, r rune) ([]byte, bool)
}

// codecFor returns nil if there is no mapping for e, or it is a table.
func codecFor(e charset.Encoding) codec {
	switch {
	case e == charset.Binary || e == charset.USASCII:
		return upperHalf("")
	case e.Unicode():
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
