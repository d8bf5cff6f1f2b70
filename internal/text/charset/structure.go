package charset

import "unicode/utf8"

// A form is a byte structure, which several encodings may share.
type form uint8

const (
	formByte form = iota
	formASCII
	formShiftJIS
	formEUC
	formEUCJP
	formEUCTW
	formBig5
	formCP949
	formGBK
	formGB18030
	formEmacsMule
	formUTF8 // this and all that follow are Unicode
	formCESU8
	formUTF16BE
	formUTF16LE
	formUTF32BE
	formUTF32LE
)

// Invalid is the PreciseLen of bytes that cannot begin a character.
const Invalid = 0

// PreciseLen examines the character that b begins with. The result is its
// length if it is valid, Invalid if no further bytes could make it so, and
// otherwise the negated number of bytes that are missing at least.
func (e Encoding) PreciseLen(b []byte) int {
	if len(b) == 0 {
		return -1
	}
	f := table[e].form
	if b[0] < 0x80 && f <= formCESU8 || f == formByte {
		return 1
	}
	return f.preciseLen(b)
}

// CharLen returns how many bytes the first character of b takes up. Where b
// is invalid, each code unit counts as a character. It is 0 for an empty b.
func (e Encoding) CharLen(b []byte) int {
	if e == UTF8 {
		_, size := utf8.DecodeRune(b)
		return size
	}
	if n := e.PreciseLen(b); n > 0 {
		return n
	}
	return min(e.MinLen(), len(b))
}

func within(c, lo, hi byte) bool { return lo <= c && c <= hi }

// tail checks the bytes after the first against ranges, a low and a high
// bound for each, and returns the PreciseLen of the whole.
func tail(b []byte, ranges string) int {
	n := 1 + len(ranges)/2
	for i := 1; i < n; i++ {
		if i == len(b) {
			return i - n
		}
		if !within(b[i], ranges[2*i-2], ranges[2*i-1]) {
			return Invalid
		}
	}
	return n
}

// pair checks that the second byte lies in any one of ranges.
func pair(b []byte, ranges string) int {
	if len(b) < 2 {
		return -1
	}
	for i := 0; i < len(ranges); i += 2 {
		if within(b[1], ranges[i], ranges[i+1]) {
			return 2
		}
	}
	return Invalid
}

// Ranges of trailing bytes, for tail and pair.
const (
	continuation = "\x80\xbf"
	eucByte      = "\xa1\xfe"
	muleByte     = "\xa0\xff"
	gbkTrail     = "\x40\x7e\x80\xfe"
)

// preciseLen is PreciseLen for a character that is not a lone ASCII byte.
func (f form) preciseLen(b []byte) int {
	c := b[0]
	switch f {
	case formUTF8:
		return utf8Len(b)
	case formCESU8:
		if c == 0xed && len(b) > 1 && b[1] >= 0xa0 {
			return tail(b, "\xa0\xaf"+continuation+"\xed\xed\xb0\xbf"+continuation)
		}
		if c < 0xf0 {
			return utf8Len(b)
		}
	case formUTF16BE:
		return utf16Len(b, 0)
	case formUTF16LE:
		return utf16Len(b, 1)
	case formUTF32BE, formUTF32LE:
		if len(b) < 4 {
			return len(b) - 4
		}
		if isScalar(f.decode(b[:4])) {
			return 4
		}
	case formShiftJIS:
		if within(c, 0xa1, 0xdf) {
			return 1
		}
		if within(c, 0x81, 0x9f) || within(c, 0xe0, 0xfc) {
			return pair(b, "\x40\x7e\x80\xfc")
		}
	case formEUC, formEUCJP, formEUCTW:
		switch {
		case within(c, 0xa1, 0xfe), f == formEUCJP && c == 0x8e:
			return tail(b, eucByte)
		case f == formEUCJP && c == 0x8f:
			return tail(b, eucByte+eucByte)
		case f == formEUCTW && c == 0x8e:
			return tail(b, "\xa1\xb0"+eucByte+eucByte)
		}
	case formBig5:
		if within(c, 0xa1, 0xfe) {
			return pair(b, "\x40\x7e"+eucByte)
		}
	case formCP949, formGBK:
		switch {
		case c == 0x80:
			return 1
		case c == 0xff:
		case f == formGBK:
			return pair(b, gbkTrail)
		default:
			return pair(b, "AZaz\x81\xfe")
		}
	case formGB18030:
		return gb18030Len(b)
	case formEmacsMule:
		return muleLen(b)
	}
	return Invalid
}

func utf8Len(b []byte) int {
	switch c := b[0]; {
	case c < 0xc2:
		return Invalid
	case c < 0xe0:
		return tail(b, continuation)
	case c == 0xe0:
		return tail(b, "\xa0\xbf"+continuation)
	case c == 0xed:
		return tail(b, "\x80\x9f"+continuation)
	case c < 0xf0:
		return tail(b, continuation+continuation)
	case c == 0xf0:
		return tail(b, "\x90\xbf"+continuation+continuation)
	case c < 0xf4:
		return tail(b, continuation+continuation+continuation)
	case c == 0xf4:
		return tail(b, "\x80\x8f"+continuation+continuation)
	}
	return Invalid
}

// utf16Len takes the offset of the high byte within a code unit.
func utf16Len(b []byte, high int) int {
	if len(b) <= high {
		return -1
	}
	n := 2
	switch b[high] & 0xfc {
	case 0xdc:
		return Invalid
	case 0xd8:
		if len(b) > 2+high && b[2+high]&0xfc != 0xdc {
			return Invalid
		}
		n = 4
	}
	if len(b) < n {
		return len(b) - n
	}
	return n
}

func gb18030Len(b []byte) int {
	const digit, lead = "09", "\x81\xfe"
	c := b[0]
	if !within(c, 0x81, 0xfe) {
		return Invalid
	}
	if len(b) < 2 || !within(b[1], '0', '9') {
		return pair(b, gbkTrail)
	}
	// Four-byte codes cover the BMP up to 84 31 A4 39, and the other planes
	// from 90 30 81 30 to E3 32 9A 35.
	switch {
	case c == 0x84 && b[1] == '1':
		return tail(b, digit+"\x81\xa4"+digit)
	case c == 0xe3 && b[1] == '2' && len(b) > 2 && b[2] == 0x9a:
		return tail(b, digit+lead+"05")
	case c == 0xe3 && b[1] == '2':
		return tail(b, digit+"\x81\x99"+digit)
	case c < 0x84, c == 0x84 && b[1] == '0', within(c, 0x90, 0xe2), c == 0xe3 && b[1] < '2':
		return tail(b, digit+lead+digit)
	}
	return Invalid
}

func muleLen(b []byte) int {
	switch c := b[0]; {
	case within(c, 0x81, 0x8f):
		return tail(b, muleByte)
	case within(c, 0x90, 0x99):
		return tail(b, muleByte+muleByte)
	case c == 0x9a, c == 0x9b:
		return tail(b, "\xe0\xef"+muleByte)
	case c == 0x9c:
		return tail(b, "\xf0\xf4"+muleByte+muleByte)
	case c == 0x9d:
		return tail(b, "\xf5\xfe"+muleByte+muleByte)
	}
	return Invalid
}

// CharStart returns the offset of the character that holds b[i]. It returns i
// itself where i is len(b) or b[i] belongs to no valid character.
func (e Encoding) CharStart(b []byte, i int) int {
	if i <= 0 || i >= len(b) {
		return i
	}
	p := i
	switch f := table[e].form; f {
	case formByte, formASCII:
		return i
	case formUTF32BE, formUTF32LE:
		return i &^ 3
	case formUTF16BE, formUTF16LE:
		if p &^= 1; p >= 2 && e.PreciseLen(b[p-2:]) == 4 {
			p -= 2
		}
		return p
	case formUTF8, formCESU8:
		for p > 0 && i-p < 3 && b[p]&0xc0 == 0x80 {
			p--
		}
		if f == formCESU8 && p >= 3 && e.PreciseLen(b[p-3:]) == 6 {
			p -= 3
		}
		if p+e.PreciseLen(b[p:]) > i {
			return p
		}
		return i
	default:
		// A trailing byte can look like a leading one, so go back to a byte
		// that can only end a character, and walk forward from there.
		for p > 0 && (b[p-1] >= 0x80 || f == formGB18030 && within(b[p-1], '0', '9')) {
			p--
		}
		for {
			next := p + e.CharLen(b[p:])
			if next > i {
				return p
			}
			p = next
		}
	}
}

// PrevChar returns the offset of the character that ends at offset i, or -1
// where i is 0.
func (e Encoding) PrevChar(b []byte, i int) int { return e.CharStart(b, i-1) }
