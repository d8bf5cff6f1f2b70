// Package quote writes strings, symbols and regexps the way Ruby source would,
// and classifies names. It works on bytes and an encoding, so the disassembler
// and the core library share it.
//
// Several functions take a second encoding, out: the one that the text will be
// shown in. A character outside ASCII is shown as itself only if it is already
// in that encoding, and is escaped otherwise.
package quote

import (
	"fmt"

	"github.com/garv-vm/garv/internal/text/charset"
)

// String returns what String#inspect gives on a UTF-8 terminal.
func String(s string, enc charset.Encoding) string {
	return string(AppendInspect(make([]byte, 0, len(s)+2), []byte(s), enc, charset.UTF8))
}

// AppendInspect appends what String#inspect gives.
func AppendInspect(dst, s []byte, enc, out charset.Encoding) []byte {
	dst = append(dst, '"')
	plain := enc.ASCIICompatible()
	for len(s) > 0 {
		if b := s[0]; plain && '#' < b && b <= '~' && b != '\\' {
			dst, s = append(dst, b), s[1:]
			continue
		}
		c, n := enc.Decode(s)
		ascii := c < 0x80 && (plain || enc.Unicode())
		switch {
		case n <= 0:
			n = enc.CharLen(s)
			dst = appendBytes(dst, s[:n])
		case ascii && (c == '"' || c == '\\' || c == '#' && interpolates(s[n:], enc)):
			dst = append(dst, '\\', byte(c))
		case escapeLetter(c) != 0:
			dst = append(dst, '\\', escapeLetter(c))
		case ascii && enc.IsPrint(c):
			dst = append(dst, byte(c))
		case enc == out && enc.IsPrint(c):
			dst = append(dst, s[:n]...)
		default:
			dst = AppendCodePoint(dst, c, enc.Unicode())
		}
		s = s[n:]
	}
	return append(dst, '"')
}

// interpolates reports whether a # before rest would start an interpolation.
func interpolates(rest []byte, enc charset.Encoding) bool {
	c, n := enc.Decode(rest)
	return n > 0 && (c == '{' || c == '$' || c == '@')
}

// escapeLetter returns the letter that stands for c after a backslash, or 0.
func escapeLetter(c uint32) byte {
	if '\a' <= c && c <= '\r' {
		return "abtnvfr"[c-'\a']
	}
	if c == 0x1b {
		return 'e'
	}
	return 0
}

func appendBytes(dst, s []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range s {
		dst = append(dst, '\\', 'x', digits[b>>4], digits[b&15])
	}
	return dst
}

// AppendCodePoint appends the numeric escape for a character.
func AppendCodePoint(dst []byte, c uint32, unicode bool) []byte {
	switch {
	case unicode && c > 0xffff:
		return fmt.Appendf(dst, `\u{%X}`, c)
	case unicode:
		return fmt.Appendf(dst, `\u%04X`, c)
	case c > 0xff:
		return fmt.Appendf(dst, `\x{%X}`, c)
	}
	return appendBytes(dst, []byte{byte(c)})
}

// AppendDump appends what String#dump gives: ASCII that evaluates to s.
func AppendDump(dst, s []byte, enc charset.Encoding) []byte {
	dst = append(dst, '"')
	for i := 0; i < len(s); i++ {
		switch b := s[i]; {
		case b == '"' || b == '\\' || b == '#' && interpolates(s[i+1:], charset.Binary):
			dst = append(dst, '\\', b)
		case escapeLetter(uint32(b)) != 0:
			dst = append(dst, '\\', escapeLetter(uint32(b)))
		case ' ' <= b && b <= '~':
			dst = append(dst, b)
		default:
			if c, n := enc.Decode(s[i:]); n > 1 && enc == charset.UTF8 {
				dst = AppendCodePoint(dst, c, true)
				i += n - 1
			} else {
				dst = appendBytes(dst, s[i:i+1])
			}
		}
	}
	dst = append(dst, '"')
	if !enc.ASCIICompatible() {
		dst = fmt.Appendf(dst, `.dup.force_encoding("%s")`, enc.Name())
	}
	return dst
}

// AppendRegexpSource appends source as it appears between the slashes of
// Regexp#inspect. Regexp#to_s passes the source's own encoding as out.
func AppendRegexpSource(dst, source []byte, enc, out charset.Encoding) []byte {
	for s := source; len(s) > 0; {
		c, n := enc.Decode(s)
		ascii := c < 0x80
		switch {
		case n <= 0:
			n = 1
			dst = appendBytes(dst, s[:1])
		case !ascii && enc != out:
			dst = AppendCodePoint(dst, c, enc.Unicode())
		case !ascii:
			dst = append(dst, s[:n]...)
		case c == '\\' && n < len(s):
			n += enc.CharLen(s[n:])
			dst = append(dst, s[:n]...)
		case c == '/':
			dst = append(append(dst, '\\'), s[:n]...)
		case enc.IsPrint(c) || '\t' <= c && c <= '\r':
			dst = append(dst, s[:n]...)
		default:
			dst = appendBytes(dst, []byte{byte(c)})
		}
		s = s[n:]
	}
	return dst
}
