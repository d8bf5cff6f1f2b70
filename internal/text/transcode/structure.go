package transcode

import "github.com/garv-vm/garv/internal/text/charset"

// charLen is PreciseLen as a converter sees it. For a few encodings, CRuby's
// converters and its strings disagree on what is well formed.
func charLen(enc charset.Encoding, b []byte) int {
	c := b[0]
	switch enc {
	case charset.Big5, charset.Big5HKSCS, charset.Big5UAO, charset.CP950, charset.CP951:
		if 0x81 <= c && c <= 0xa0 {
			char := [2]byte{0xa1}
			return enc.PreciseLen(char[:1+copy(char[1:], b[1:])])
		}
	case charset.CP51932:
		if c == 0x8f {
			return charset.Invalid
		}
	case charset.CP949:
		if c == 0x80 {
			return charset.Invalid
		}
	case charset.GB18030:
		if 0x81 <= c && c <= 0xfe { // any lead byte may begin a code of four
			char := [4]byte{0x81}
			return enc.PreciseLen(char[:1+copy(char[1:], b[1:])])
		}
	case charset.StatelessISO2022JP, charset.StatelessISO2022JPKDDI:
		if c == kanjiPrefix || c == oldKanjiPrefix {
			char := [3]byte{0x8f} // which also has two more bytes in the grid
			return charset.EUCJP.PreciseLen(char[:1+copy(char[1:], b[1:])])
		}
		if c >= 0x80 || shiftsMode(c) {
			return charset.Invalid
		}
	}
	return enc.PreciseLen(b)
}
