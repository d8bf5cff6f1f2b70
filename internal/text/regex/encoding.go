package regex

import (
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/encoding/charmap"

	"github.com/garv-vm/garv/internal/text/charset"
)

// decode returns the first character of s, which must not be empty. Invalid
// bytes count as one character each, which only a negated class matches.
func decode(enc charset.Encoding, s []byte) (c uint32, n int) {
	switch {
	case enc == charset.UTF8:
		if r, n := utf8.DecodeRune(s); n > 1 || r != utf8.RuneError {
			return uint32(r), n
		}
	case enc.SingleByte():
		return uint32(s[0]), 1
	default:
		if c, n := enc.Decode(s); n > 0 {
			return c, n
		}
	}
	return maxCode, enc.CharLen(s)
}

func encode(enc charset.Encoding, chars []uint32) []byte {
	out := make([]byte, 0, len(chars))
	for _, c := range chars {
		var ok bool
		if out, ok = enc.Append(out, c); !ok {
			out = append(out, byte(c))
		}
	}
	return out
}

// singleBytes returns the number of byte values, from 0 up, that are a whole
// character wherever a character starts.
func singleBytes(enc charset.Encoding) int {
	switch {
	case enc.SingleByte():
		return 256
	case enc.MinLen() == 1:
		return utf8.RuneSelf
	}
	return 0
}

// previous returns the start of the character that ends at pos, which must be
// positive.
func previous(enc charset.Encoding, s []byte, pos int) int {
	if enc == charset.UTF8 && s[pos-1] < utf8.RuneSelf || enc.SingleByte() {
		return pos - 1
	}
	return enc.PrevChar(s, pos)
}

// graphemeLen returns the length of the grapheme cluster that s begins with, in
// a Unicode encoding.
func graphemeLen(enc charset.Encoding, s []byte) int {
	if enc.LikeUTF8() {
		n, _, _ := graphemes.SplitFunc(s, true)
		return n
	}
	// Convert twice as much each time, until the cluster ends inside it.
	var converted []byte
	var ends []int
	for pos, want := 0, 4; ; want *= 2 {
		for len(ends) < want && pos < len(s) {
			c, n := decode(enc, s[pos:])
			pos += n
			converted, ends = utf8.AppendRune(converted, rune(c)), append(ends, pos)
		}
		if n, _, _ := graphemes.SplitFunc(converted, true); n < len(converted) || pos == len(s) {
			return ends[utf8.RuneCount(converted[:n])-1]
		}
	}
}

// alphabet returns the meaning of a single-byte encoding's upper half, if Ruby
// knows letters there, and otherwise nil.
func alphabet(enc charset.Encoding) *charmap.Charmap {
	if enc < charset.ISO8859_1 || enc > charset.Windows1257 {
		return nil
	}
	return [...]*charmap.Charmap{
		charset.ISO8859_1: charmap.ISO8859_1, charset.ISO8859_2: charmap.ISO8859_2,
		charset.ISO8859_3: charmap.ISO8859_3, charset.ISO8859_4: charmap.ISO8859_4,
		charset.ISO8859_5: charmap.ISO8859_5, charset.ISO8859_6: charmap.ISO8859_6,
		charset.ISO8859_7: charmap.ISO8859_7, charset.ISO8859_8: charmap.ISO8859_8,
		charset.ISO8859_9: charmap.ISO8859_9, charset.ISO8859_10: charmap.ISO8859_10,
		charset.ISO8859_11: charmap.Windows874, charset.ISO8859_13: charmap.ISO8859_13,
		charset.ISO8859_14: charmap.ISO8859_14, charset.ISO8859_15: charmap.ISO8859_15,
		charset.ISO8859_16: charmap.ISO8859_16,
		charset.KOI8R:      charmap.KOI8R, charset.KOI8U: charmap.KOI8U,
		charset.Windows1250: charmap.Windows1250, charset.Windows1251: charmap.Windows1251,
		charset.Windows1252: charmap.Windows1252, charset.Windows1253: charmap.Windows1253,
		charset.Windows1254: charmap.Windows1254, charset.Windows1257: charmap.Windows1257,
	}[enc]
}

// A japanese describes where an encoding of JIS X 0208 keeps its scripts.
type japanese struct {
	hiragana, katakana, han set
	// Capitals and small letters, in the same order.
	latin, greek, cyrillic [2]set
}

var (
	eucJP = japanese{
		hiragana: set{{0xa4a1, 0xa4f3}},
		katakana: set{{0x8ea6, 0x8eaf}, {0x8eb1, 0x8edd}, {0xa5a1, 0xa5f6}},
		han:      set{{0xa1b8, 0xa1b8}, {0xb0a1, 0xcfd3}, {0xd0a1, 0xf4a6}, {0x8fb0a1, 0x8fedf3}},
		latin:    [2]set{{{0xa3c1, 0xa3da}}, {{0xa3e1, 0xa3fa}}},
		greek:    [2]set{{{0xa6a1, 0xa6b8}}, {{0xa6c1, 0xa6d8}}},
		cyrillic: [2]set{{{0xa7a1, 0xa7c1}}, {{0xa7d1, 0xa7f1}}},
	}
	shiftJIS = japanese{
		hiragana: set{{0x829f, 0x82f1}},
		katakana: set{{0xa6, 0xaf}, {0xb1, 0xdd}, {0x8340, 0x837e}, {0x8380, 0x8396}},
		han:      set{{0x8157, 0x8157}, {0x889f, 0x9872}, {0x989f, 0x9ffc}, {0xe040, 0xeaa4}},
		latin:    [2]set{{{0x8260, 0x8279}}, {{0x8281, 0x829a}}},
		greek:    [2]set{{{0x839f, 0x83b6}}, {{0x83bf, 0x83d6}}},
		cyrillic: [2]set{{{0x8440, 0x8460}}, {{0x8470, 0x847e}, {0x8480, 0x8491}}},
	}
)

func japaneseScripts(enc charset.Encoding) *japanese {
	switch enc {
	case charset.EUCJP, charset.EucJPms, charset.CP51932, charset.EUCJIS2004:
		return &eucJP
	case charset.ShiftJIS, charset.Windows31J, charset.MacJapanese,
		charset.SJISDoCoMo, charset.SJISKDDI, charset.SJISSoftBank:
		return &shiftJIS
	}
	return nil
}

func (j *japanese) script(name string) (set, bool) {
	switch name {
	case "hiragana":
		return j.hiragana, true
	case "katakana":
		return j.katakana, true
	case "han":
		return j.han, true
	case "latin":
		return union(j.latin[0], j.latin[1], set{{'A', 'Z'}, {'a', 'z'}}), true
	case "greek":
		return union(j.greek[:]...), true
	case "cyrillic":
		return union(j.cyrillic[:]...), true
	}
	return nil, false
}

// otherCase returns the capital of a small letter and the reverse, or else c.
func (j *japanese) otherCase(c uint32) uint32 {
	for _, script := range [...][2]set{j.latin, j.greek, j.cyrillic} {
		for i, letters := range script {
			if !letters.has(c) {
				continue
			}
			index := uint32(letters.intersect(set{{0, c - 1}}).size())
			for _, r := range script[1-i] {
				if index <= r.high-r.low {
					return r.low + index
				}
				index -= r.high - r.low + 1
			}
		}
	}
	return c
}
