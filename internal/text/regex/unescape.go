package regex

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// An unescaper does what Ruby does to a pattern before Onigmo sees it. Escapes
// of non-ASCII characters become the characters themselves, which fixes the
// regexp's encoding; escapes of ASCII ones become \xHH; comments go.
type unescaper struct {
	src         []byte
	pos         int
	enc         charset.Encoding
	out         []byte
	fixed       bool
	fixedTo     charset.Encoding
	hasProperty bool
}

func unescape(source string, enc charset.Encoding, options Options) (u unescaper, err error) {
	u = unescaper{src: []byte(source), enc: enc, out: make([]byte, 0, len(source))}
	if !enc.ASCIICompatible() {
		u.fixed, u.fixedTo = true, enc
	}
	if err := u.run(options&Extended != 0); err != nil {
		return u, err
	}
	if u.hasProperty && !u.fixed {
		u.fixed, u.fixedTo = true, enc
	}
	return u, nil
}

// fix ties the regexp to enc, and reports false if it is tied to another.
func (u *unescaper) fix(enc charset.Encoding) bool {
	if !u.fixed {
		u.fixed, u.fixedTo = true, enc
	}
	return u.fixedTo == enc
}

func (u *unescaper) run(extended bool) error {
	var outer []bool // whether each enclosing group is in extended mode
	classDepth := 0
	for u.pos < len(u.src) {
		c := u.src[u.pos]
		if c >= utf8.RuneSelf || u.enc.MinLen() > 1 {
			if err := u.copyChar(); err != nil {
				return err
			}
			continue
		}
		u.pos++
		switch {
		case c == '\\':
			if err := u.escape(); err != nil {
				return err
			}
			continue
		case c == '[':
			classDepth++
		case c == ']' && classDepth > 0:
			classDepth--
		case classDepth > 0:
		case c == '#' && extended:
			u.skipLine()
			// A space keeps apart what the comment separated.
			c = ' '
		case c == '(' && u.skipCommentGroup():
			u.out = append(u.out, "(?#)"...)
			continue
		case c == '(' && bytes.HasPrefix(u.src[u.pos:], []byte("?#")):
			return Error("end pattern in group")
		case c == '(':
			outer = append(outer, extended)
			var isolated bool
			if extended, isolated = groupMode(u.src[u.pos:], extended); isolated {
				outer[len(outer)-1] = extended
			}
		case c == ')' && len(outer) > 0:
			extended, outer = outer[len(outer)-1], outer[:len(outer)-1]
		}
		u.out = append(u.out, c)
	}
	return nil
}

// groupMode reads the options of a group such as (?x-i: and returns whether
// extended mode is on after them, and whether they stand alone, as in (?x).
func groupMode(rest []byte, extended bool) (now, isolated bool) {
	if len(rest) == 0 || rest[0] != '?' {
		return extended, false
	}
	now, on := extended, true
	for _, c := range rest[1:] {
		switch c {
		case '-':
			on = false
		case 'x':
			now = on
		case 'i', 'm', 'a', 'd', 'u':
		case ':', ')':
			return now, c == ')'
		default:
			return extended, false
		}
	}
	return extended, false
}

func (u *unescaper) skipLine() {
	for u.pos < len(u.src) {
		c := u.src[u.pos]
		u.pos++
		if c == '\n' {
			break
		}
		if c >= utf8.RuneSelf && u.enc == charset.UTF8 {
			u.fix(u.enc)
		}
	}
}

// skipCommentGroup passes over the rest of a (?#...) that is properly closed.
func (u *unescaper) skipCommentGroup() bool {
	if !bytes.HasPrefix(u.src[u.pos:], []byte("?#")) {
		return false
	}
	for i := u.pos + 2; i < len(u.src); i += max(1, u.enc.CharLen(u.src[min(i, len(u.src)):])) {
		switch c := u.src[i]; {
		case c == '\\':
			i++
		case c == ')':
			u.pos = i + 1
			return true
		case c >= utf8.RuneSelf && u.enc == charset.UTF8:
			u.fix(u.enc)
		}
	}
	return false
}

func (u *unescaper) copyChar() error {
	n := u.enc.PreciseLen(u.src[u.pos:])
	if n <= 0 {
		return Error("invalid multibyte character")
	}
	if !u.fix(u.enc) {
		return Error("non ASCII character in UTF-8 regexp")
	}
	u.out = append(u.out, u.src[u.pos:u.pos+n]...)
	u.pos += n
	return nil
}

// escape handles what follows a backslash.
func (u *unescaper) escape() error {
	if u.pos == len(u.src) {
		return Error("too short escape sequence")
	}
	c := u.src[u.pos]
	switch c {
	case '1', '2', '3', '4', '5', '6', '7':
		// A small one may be a back-reference, which only the parser can tell.
		if value, _ := scanDigits(u.src[u.pos:], 8, 3); value < utf8.RuneSelf {
			break
		}
		fallthrough
	case '0', 'x', 'c', 'C', 'M':
		u.pos--
		return u.escapedChar()
	case 'u':
		u.pos++
		return u.unicodeEscape()
	case 'p', 'P':
		u.hasProperty = true
	}
	u.out = append(u.out, '\\')
	if c >= utf8.RuneSelf {
		return u.copyChar()
	}
	u.out = append(u.out, c)
	u.pos++
	return nil
}

// escapedChar reads as many byte escapes as make up one character.
func (u *unescaper) escapedChar() error {
	var buf [8]byte
	char := buf[:0]
	for len(char) == 0 || u.enc.PreciseLen(char) < 0 {
		if u.pos == len(u.src) {
			return Error("too short escaped multibyte character")
		}
		b, err := u.escapedByte()
		if err != nil {
			return err
		}
		char = append(char, b)
	}
	switch {
	case char[0] < utf8.RuneSelf || u.enc == charset.USASCII:
		u.out = fmt.Appendf(u.out, `\x%02X`, char[0])
	case u.enc.PreciseLen(char) == charset.Invalid:
		return Error("invalid multibyte escape")
	case !u.fix(u.enc):
		return Error("escaped non ASCII character in UTF-8 regexp")
	default:
		u.out = append(u.out, char...)
	}
	return nil
}

// escapedByte reads an escape such as \n, \177, \xFF or \M-\C-a.
func (u *unescaper) escapedByte() (byte, error) {
	if u.src[u.pos] != '\\' {
		return 0, Error("too short escaped multibyte character")
	}
	var meta, control bool
	code := -1
	for code < 0 {
		if u.pos++; u.pos == len(u.src) {
			return 0, Error("too short escape sequence")
		}
		c := u.src[u.pos]
		u.pos++
		var n int
		switch c {
		case '0', '1', '2', '3', '4', '5', '6', '7':
			code, n = scanDigits(u.src[u.pos-1:], 8, 3)
			u.pos += n - 1
		case 'x':
			if code, n = scanDigits(u.src[u.pos:], 16, 2); n == 0 {
				return 0, Error("invalid hex escape")
			}
			u.pos += n
		case 'M', 'C', 'c':
			seen, kind := &control, "control"
			if c == 'M' {
				seen, kind = &meta, "meta"
			}
			if *seen {
				return 0, Error("duplicate " + kind + " escape")
			}
			*seen = true
			if c != 'c' && !u.skip('-') || u.pos == len(u.src) || u.src[u.pos] >= utf8.RuneSelf {
				return 0, Error("too short " + kind + " escape")
			}
			if u.src[u.pos] != '\\' {
				code = int(u.src[u.pos])
				u.pos++
			}
		default:
			if code = int(controlEscape(uint32(c))); code == int(c) && c != '\\' {
				return 0, Error("unexpected escape sequence")
			}
		}
	}
	if code > 0xff {
		return 0, Error("invalid escape code")
	}
	if control {
		code &= 0x1f
	}
	if meta {
		code |= 0x80
	}
	return byte(code), nil
}

// controlEscape returns the character that \c stands for, or c itself.
func controlEscape(c uint32) uint32 {
	const letters, meanings = "ntrfvae", "\n\t\r\f\v\a\x1b"
	for i := range len(letters) {
		if c == uint32(letters[i]) {
			return uint32(meanings[i])
		}
	}
	return c
}

func (u *unescaper) skip(c byte) bool {
	if u.pos < len(u.src) && u.src[u.pos] == c {
		u.pos++
		return true
	}
	return false
}

// unicodeEscape reads the rest of \uHHHH or \u{H H ...}.
func (u *unescaper) unicodeEscape() error {
	if u.pos == len(u.src) {
		return Error("too short escape sequence")
	}
	if !u.skip('{') {
		code, n := scanDigits(u.src[u.pos:], 16, 4)
		if n != 4 {
			return Error("invalid Unicode escape")
		}
		u.pos += n
		return u.appendUnicode(code)
	}
	for count := 0; ; count++ {
		u.pos = len(u.src) - len(bytes.TrimLeft(u.src[u.pos:], " \t\n\v\f\r"))
		code, n := scanDigits(u.src[u.pos:], 16, 7)
		switch {
		case n == 0 && count > 0 && u.skip('}'):
			return nil
		case n == 0:
			return Error("invalid Unicode list")
		case n > 6:
			return Error("invalid Unicode range")
		}
		u.pos += n
		if err := u.appendUnicode(code); err != nil {
			return err
		}
	}
}

func (u *unescaper) appendUnicode(code int) error {
	switch {
	case !utf8.ValidRune(rune(code)):
		return Error("invalid Unicode range")
	case code < utf8.RuneSelf:
		u.out = fmt.Appendf(u.out, `\x%02X`, code)
	case !u.fix(charset.UTF8):
		return Error("UTF-8 character in non UTF-8 regexp")
	default:
		u.out = utf8.AppendRune(u.out, rune(code))
	}
	return nil
}

// scanDigits reads at most limit digits, and returns their value and number.
// A value too big for 31 bits comes back as tooBig.
func scanDigits[T byte | uint32](text []T, base, limit int) (value, n int) {
	for ; n < limit && n < len(text); n++ {
		digit := base
		switch c := text[n]; {
		case '0' <= c && c <= '9':
			digit = int(c - '0')
		case 'a' <= c|0x20 && c|0x20 <= 'f':
			digit = int(c|0x20-'a') + 10
		}
		if digit >= base {
			break
		}
		value = int(min(int64(value)*int64(base)+int64(digit), tooBig))
	}
	return value, n
}

const tooBig = 1<<31 - 1
