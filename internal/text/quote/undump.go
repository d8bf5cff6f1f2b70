package quote

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

var (
	errNotDumped = errors.New(`invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form`)
	errMixed     = errors.New("hex escape and Unicode escape are mixed")
	errUnicode   = errors.New("invalid Unicode escape")
)

// Undump is the inverse of AppendDump, for text in the encoding enc. Its errors
// have the messages of String#undump.
func Undump(text string, enc charset.Encoding) ([]byte, charset.Encoding, error) {
	switch {
	case charset.ASCIIPrefix([]byte(text)) < len(text):
		return nil, enc, errors.New("non-ASCII character detected")
	case strings.Contains(text, "\x00"):
		return nil, enc, errors.New("string contains null byte")
	case len(text) < 2 || text[0] != '"':
		return nil, enc, errNotDumped
	}
	u := undumper{rest: text[1:]}
	for !u.skip(`"`) {
		if u.rest == "" {
			return nil, enc, errors.New("unterminated dumped string")
		}
		if !u.skip(`\`) {
			u.out, u.rest = append(u.out, u.rest[0]), u.rest[1:]
		} else if err := u.escape(); err != nil {
			return nil, enc, err
		}
	}
	if u.unicode {
		enc = charset.UTF8
	}
	if u.rest == "" {
		return u.out, enc, nil
	}
	if u.unicode {
		return nil, enc, errors.New("dumped string contained Unicode escape but used force_encoding")
	}
	u.skip(".dup")
	opened := u.skip(`.force_encoding("`)
	name, after, _ := strings.Cut(u.rest, `"`)
	if !opened || after != ")" {
		return nil, enc, errNotDumped
	}
	enc, ok := charset.Find(name)
	if !ok {
		return nil, enc, errors.New("dumped string has unknown encoding name")
	}
	return u.out, enc, nil
}

type undumper struct {
	rest            string
	out             []byte
	unicode, binary bool // which kinds of escape have been seen
}

func (u *undumper) skip(prefix string) (found bool) {
	u.rest, found = strings.CutPrefix(u.rest, prefix)
	return found
}

// hex reads up to most hex digits, and returns how many there were.
func (u *undumper) hex(most int) (c uint64, digits int) {
	ahead := u.rest[:min(most, len(u.rest))]
	digits = len(ahead) - len(strings.TrimLeft(ahead, "0123456789abcdefABCDEF"))
	c, _ = strconv.ParseUint(u.rest[:digits], 16, 32)
	u.rest = u.rest[digits:]
	return c, digits
}

func (u *undumper) escape() error {
	switch {
	case u.rest == "":
		return errors.New("invalid escape")
	case u.skip("x"):
		c, digits := u.hex(2)
		if digits != 2 {
			return errors.New("invalid hex escape")
		}
		if u.binary = u.binary || c >= 0x80; u.binary && u.unicode {
			return errMixed
		}
		u.out = append(u.out, byte(c))
	case u.skip("u"):
		if u.unicode = true; u.binary {
			return errMixed
		}
		if !u.skip("{") {
			return u.codePoint(4, 4, 4)
		}
		for u.rest = strings.TrimLeft(u.rest, " \t\n\v\f\r"); !u.skip("}"); u.rest = strings.TrimLeft(u.rest, " \t\n\v\f\r") {
			if u.rest == "" {
				return errors.New("unterminated Unicode escape")
			}
			if err := u.codePoint(1, 6, 7); err != nil {
				return err
			}
		}
	default:
		if i := strings.IndexByte(`\"#nrtfvbae`, u.rest[0]); i >= 0 {
			u.out = append(u.out, "\\\"#\n\r\t\f\v\b\a\x1b"[i])
		} else {
			u.out = append(u.out, '\\', u.rest[0])
		}
		u.rest = u.rest[1:]
	}
	return nil
}

// codePoint reads up to scan digits, of which there must be least to most.
func (u *undumper) codePoint(least, most, scan int) error {
	c, digits := u.hex(scan)
	switch {
	case digits < least || digits > most:
		return errUnicode
	case c > utf8.MaxRune:
		return errors.New("invalid Unicode codepoint (too large)")
	case !utf8.ValidRune(rune(c)):
		return errors.New("invalid Unicode codepoint")
	}
	u.out = utf8.AppendRune(u.out, rune(c))
	return nil
}
