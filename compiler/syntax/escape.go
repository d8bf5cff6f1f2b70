package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// escapes records which escapes beyond ASCII a literal holds. They fix its encoding.
type escapes uint8

const (
	escapedNone    escapes = iota
	escapedBytes           // \xFF, in a source that is not UTF-8
	escapedUnicode         // \u00FF, or \xFF in a UTF-8 source
)

// encodingFlags returns the flag that the current literal's escapes call for.
func (p *parser) encodingFlags() Flags {
	switch {
	case p.escaped == escapedUnicode:
		return ForcedUTF8Encoding
	case p.escaped == escapedBytes && p.enc == charset.USASCII:
		return ForcedBinaryEncoding
	}
	return 0
}

func (p *parser) noteEscape(e escapes, start int) {
	if p.enc == charset.UTF8 {
		e = escapedUnicode
	}
	if p.escaped != escapedNone && p.escaped != e {
		p.failf(p.since(start), "UTF-8 mixed within %s source", p.enc)
	}
	p.escaped = e
}

func (p *parser) since(start int) Span { return Span{int32(start), int32(p.pos)} }

// escape reads what follows a backslash and appends the bytes that it means.
// A character literal may hold only a single character.
func (p *parser) escape(buf []byte, single bool) []byte {
	start := p.pos - 1
	switch c := p.peek(); {
	case c == 'u':
		return p.unicodeEscape(buf, single)
	case c >= utf8.RuneSelf:
		p.pos += p.charLen(p.pos)
		return append(buf, p.src[start+1:p.pos]...)
	}
	b := p.byteEscape(start, false, false)
	if b >= utf8.RuneSelf {
		p.noteEscape(escapedBytes, start)
	}
	return append(buf, b)
}

// byteEscape reads an escape that means one byte. The flags say which of the
// prefixes \C- and \M- it stands within.
func (p *parser) byteEscape(start int, control, meta bool) byte {
	const invalid = "Invalid escape character syntax"
	if p.pos == len(p.src) {
		p.failEarly(p.since(start), invalid)
	}
	c := p.peek()
	if digitValue(c) < 8 {
		v, _ := p.escapedDigits(8, 3)
		return byte(v)
	}
	p.pos++
	switch c {
	case 'x':
		v, n := p.escapedDigits(16, 2)
		if n == 0 {
			p.fail(p.since(start), "invalid hex escape sequence")
		}
		return byte(v)
	case 'u':
		p.fail(p.since(start), "invalid Unicode escape sequence; Unicode cannot be combined with control or meta flags")
	case 'c', 'C', 'M':
		if c == 'M' && meta {
			p.fail(p.since(start), "invalid meta escape sequence; meta cannot be repeated")
		} else if c != 'M' && control {
			p.fail(p.since(start), "invalid control escape sequence; control cannot be repeated")
		}
		if c != 'c' && !p.skip('-') || p.pos == len(p.src) || p.peek() >= utf8.RuneSelf {
			p.fail(p.since(start), invalid)
		}
		b := p.peek()
		switch p.pos++; {
		case b == '\\':
			b = p.byteEscape(start, control || c != 'M', meta || c == 'M')
		case b == '?' && c != 'M':
			return 0x7F
		}
		if c == 'M' {
			return b | 0x80
		}
		return b & 0x9F
	case '\r':
		if p.skip('\n') {
			return '\n'
		}
	}
	if i := strings.IndexByte("abefnrstv", c); i >= 0 {
		return "\a\b\x1B\f\n\r \t\v"[i]
	}
	return c
}

// escapedDigits reads up to most digits, and returns their value and number.
func (p *parser) escapedDigits(base, most int) (value, n int) {
	for ; n < most && digitValue(p.peek()) < base; n++ {
		value = value*base + digitValue(p.peek())
		p.pos++
	}
	return value, n
}

// unicodeEscape = "u" HEX HEX HEX HEX | "u{" { HEX... } "}"
func (p *parser) unicodeEscape(buf []byte, single bool) []byte {
	start := p.pos - 1
	add := func(r int) {
		if !utf8.ValidRune(rune(r)) {
			p.fail(p.since(start), "invalid Unicode escape sequence")
		}
		if r >= utf8.RuneSelf || single {
			p.noteEscape(escapedUnicode, start)
		}
		buf = utf8.AppendRune(buf, rune(r))
	}
	if p.pos++; !p.skip('{') {
		r, n := p.escapedDigits(16, 4)
		if n == 0 {
			p.fail(p.since(start), "too short escape sequence: \\u")
		} else if n < 4 {
			p.fail(p.since(start), "invalid Unicode escape sequence")
		}
		add(r)
		return buf
	}
	for count := 0; ; count++ {
		if p.pos = p.skipBlanks(p.pos); p.skip('}') {
			return buf
		}
		switch r, n := p.escapedDigits(16, 7); {
		case n == 0 && !isWordByte(p.peek()):
			p.fail(p.since(start), "unterminated Unicode escape")
		case n == 0:
			p.fail(p.since(start), "invalid Unicode escape sequence")
		case n > 6:
			p.fail(p.since(start), "invalid Unicode escape sequence; maximum length is 6 digits")
		case single && count > 0:
			p.fail(p.since(start), "invalid Unicode escape sequence; Multiple codepoints at single character literal are disallowed")
		default:
			add(r)
		}
	}
}

// regexpEscape reads what follows a backslash in a regexp. Most escapes stay
// as written, but they still decide the encoding.
func (p *parser) regexpEscape(buf []byte, q *delimited) []byte {
	start, c := p.pos-1, p.peek()
	switch {
	case c == q.close:
		p.pos++
		if strings.IndexByte("$)*+.>?]^|}", c) < 0 {
			return append(buf, c)
		}
	case c == 'c' || c == 'C' || c == 'M':
		b := p.escape(nil, false)[0]
		q.nonASCII = q.nonASCII || b >= utf8.RuneSelf
		return fmt.Appendf(buf, `\x%02X`, b)
	case c == 'u' && !p.atUnicodeEscape():
		p.pos++ // it may be in a comment, so the regexp engine decides
	case c == 'u' || c == 'x' || digitValue(c) < 8 || c >= utf8.RuneSelf:
		q.nonASCII = !isASCII(string(p.escape(nil, false))) || q.nonASCII
		if c >= utf8.RuneSelf {
			start++ // the backslash means nothing
		}
	default:
		p.pos++
	}
	return append(buf, p.src[start:p.pos]...)
}

// atUnicodeEscape reports whether the u at p.pos begins a well-formed escape.
func (p *parser) atUnicodeEscape() bool {
	i := p.pos + 1
	if p.at(i) != '{' {
		return max(digitValue(p.at(i)), digitValue(p.at(i+1)), digitValue(p.at(i+2)), digitValue(p.at(i+3))) < 16
	}
	for i++; digitValue(p.at(i)) < 16 || p.at(i) == ' ' || p.at(i) == '\t'; i++ {
	}
	return p.at(i) == '}'
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
