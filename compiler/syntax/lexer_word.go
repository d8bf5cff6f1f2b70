package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// word reads an identifier, a constant, a label or a keyword.
func (p *parser) word() kind {
	start, before := p.pos, p.state
	k := p.name(p.in(stName))
	text := p.src[start:p.pos]
	if p.peek() == ':' && p.labelAllowed() && p.at(p.pos+1) != ':' {
		p.pos++
		p.state = stArg | stLabeled
		return tLabel
	}
	if plain, modifier, after := keyword(text); plain != tEOF && before != stDot {
		p.tok.keyword = true
		switch {
		case p.in(stName):
			p.state = stEndName
		case modifier != 0 && !p.in(stBegin|stLabeled|stClass):
			p.state = stBegin
			return modifier
		default:
			p.state = after
		}
		return plain
	}
	switch {
	case k == tIdentifier && !p.in(stDot|stName) && (p.isLocal(text) || isNumberedParameter(text)):
		p.state = stEnd | stLabel
	case p.in(stBegin | stMid | stClass | stArg | stDot):
		p.state = stArg
	case before == stName:
		p.state = stEndName
	default:
		p.state = stEnd
	}
	return k
}

// name reads a word with its suffix: ? or !, or = where a setter may be named.
func (p *parser) name(setter bool) kind {
	start := p.pos
	p.skipWord()
	switch c := p.peek(); {
	case (c == '?' || c == '!') && p.at(p.pos+1) != '=':
		p.pos++
		return tMethodName
	case c == '=' && setter:
		// The = is part of the name in :a==>1, but not in :a=>1, :a==b or :a=~b.
		if c := p.at(p.pos + 1); c != '~' && c != '>' && (c != '=' || p.at(p.pos+2) == '>') {
			p.pos++
			return tMethodName
		}
	}
	if p.isConstantName(p.src[start:p.pos]) {
		return tConstant
	}
	return tIdentifier
}

func (p *parser) skipWord() {
	src, i := p.src, p.pos
	for i < len(src) && isWordByte(src[i]) {
		if src[i] < utf8.RuneSelf {
			i++
		} else {
			i += p.charLen(i)
		}
	}
	p.pos = i
}

// charLen returns the length of the non-ASCII character at i, which must be valid.
// In Shift_JIS the second byte of a character can look like a backslash or a brace.
func (p *parser) charLen(i int) int {
	n := p.enc.PreciseLen(p.bytes[i:])
	if n <= 0 {
		p.failf(Span{int32(i), int32(i + 1)}, "invalid multibyte character 0x%X", p.src[i])
	}
	return n
}

func (p *parser) isConstantName(name string) bool {
	c := name[0]
	switch {
	case c < utf8.RuneSelf:
		return 'A' <= c && c <= 'Z'
	case p.enc.LikeUTF8():
		r, _ := utf8.DecodeRuneInString(name)
		return unicode.In(r, unicode.Upper, unicode.Title, unicode.Other_Uppercase)
	case p.enc == charset.ISO8859_1, p.enc == charset.ISO8859_9, p.enc == charset.ISO8859_15, p.enc == charset.Windows1252:
		return unicode.IsUpper(rune(c)) // their letters from 0xC0 on have Unicode's cases
	}
	return false
}

// isLocalName reports whether name could be that of a local variable.
func (p *parser) isLocalName(name string) bool {
	if name == "" || !isWordStart(name[0]) || p.isConstantName(name) {
		return false
	}
	for i := 0; i < len(name); i += p.enc.CharLen([]byte(name[i:min(i+4, len(name))])) {
		if !isWordByte(name[i]) {
			return false
		}
	}
	return true
}

// sigilVariable reads @a, @@a or $a.
func (p *parser) sigilVariable() kind {
	start := p.pos
	if p.skip('$') {
		return p.globalVariable(start)
	}
	p.pos++
	k, what := tInstanceVar, "an instance"
	if p.skip('@') {
		k, what = tClassVar, "a class"
	}
	switch c := p.peek(); {
	case isDigit(c):
		p.skipWord()
		p.failf(p.scanned(), "'%s' is not allowed as %s variable name", p.src[start:p.pos], what)
	case !isWordStart(c):
		p.failf(p.scanned(), "'%s' without identifiers is not allowed as %s variable name", p.src[start:p.pos], what)
	}
	p.skipWord()
	return k
}

const (
	specialGlobals = "~*$?!@/\\;,.=:<>\""
	backReferences = "&`'+"
)

func (p *parser) globalVariable(start int) kind {
	switch c := p.peek(); {
	case c == 0 || isSpace(c):
		p.fail(p.scanned(), "'$' without identifiers is not allowed as a global variable name")
	case isWordStart(c):
		p.skipWord()
		return tGlobalVar
	case strings.IndexByte(specialGlobals, c) >= 0, c == '0' && !isWordByte(p.at(p.pos+1)):
		p.pos++
		return tGlobalVar
	case strings.IndexByte(backReferences, c) >= 0:
		p.pos++
		return tBackRef
	case c == '0':
		p.skipWord()
	case isDigit(c):
		for isDigit(p.peek()) {
			p.pos++
		}
		return tNumberedRef
	case c == '-' && isWordByte(p.at(p.pos+1)):
		p.pos += 1 + p.enc.CharLen(p.bytes[p.pos+1:])
		return tGlobalVar
	default:
		p.pos++
	}
	p.failf(p.scanned(), "'%s' is not allowed as a global variable name", p.src[start:p.pos])
	return 0
}

// symbol reads what follows the colon of :name, :@name or :+.
func (p *parser) symbol() kind {
	switch c := p.peek(); {
	case isWordStart(c):
		p.name(true)
	case c == '@' || c == '$':
		p.sigilVariable()
	case !p.operatorName():
		p.fail(p.scanned(), "invalid symbol")
	}
	p.state = stEnd
	return tSymbol
}

// operatorName reads the longest operator that can be a symbol.
func (p *parser) operatorName() bool {
	for n := min(3, len(p.src)-p.pos); n > 0; n-- {
		switch p.src[p.pos : p.pos+n] {
		case "[]=":
			if p.at(p.pos+n) == '>' { // :[]=>1
				continue
			}
			fallthrough
		case "<=>", "===", "[]", "==", "=~", "!=", "!~", "!@", "~@", "+@", "-@", "**", "<<", ">>", "<=", ">=",
			"+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "~", "!", "`":
			p.pos += n
			return true
		}
	}
	return false
}

// methodName returns the method that a name denotes: !@ and ~@ are ! and ~.
func methodName(text string) string {
	if text == "!@" || text == "~@" {
		return text[:1]
	}
	return text
}
