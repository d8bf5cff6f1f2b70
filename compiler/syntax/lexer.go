package syntax

import "strings"

// A state says what the previous token allows next. The states are those of
// CRuby's lexer, less the ones that only its LALR tables need.
type state uint16

const (
	stBegin   state = 1 << iota // an expression must follow: / opens a regexp, and a newline is space
	stMid                       // an expression may follow, as after return: a newline ends the statement
	stEnd                       // after a value: / divides
	stEndName                   // after a closing parenthesis, or the name in a def
	stArg                       // after a method's name: spacing decides between a - b and a -b
	stName                      // after def or alias: operators and keywords are names
	stDot                       // after a dot: likewise
	stClass                     // after class: << opens no heredoc
	stLabel                     // a: would be a label
	stLabeled                   // after a label
	stItem                      // after alias or undef: %s opens a symbol
)

func (p *parser) in(s state) bool { return p.state&s != 0 }

// atBegin reports whether an operand is expected, and not an operator.
func (p *parser) atBegin() bool { return p.in(stBegin | stMid | stClass | stLabeled) }

// atSpacedArgument reports whether the operator just read has a space before
// it and none after, and follows a method's name, as in puts -x.
func (p *parser) atSpacedArgument() bool {
	return p.in(stArg) && p.spaced && !isSpace(p.peek())
}

func (p *parser) labelAllowed() bool { return p.in(stLabel | stEndName | stArg) }

// at returns the byte at i, or 0 past the end.
func (p *parser) at(i int) byte {
	if uint(i) < uint(len(p.src)) {
		return p.src[i]
	}
	return 0
}

func (p *parser) peek() byte { return p.at(p.pos) }

// skip moves past the next byte if it is c.
func (p *parser) skip(c byte) bool {
	if p.peek() == c {
		p.pos++
		return true
	}
	return false
}

// scanned returns the span of the token being read, so far.
func (p *parser) scanned() Span { return Span{p.tok.Start, int32(p.pos)} }

// newlineAt returns the length of the line ending at i, or 0.
func (p *parser) newlineAt(i int) int {
	switch {
	case p.at(i) == '\n':
		return 1
	case p.at(i) == '\r' && p.at(i+1) == '\n':
		return 2
	}
	return 0
}

// lineEnd returns the offset of the first newline from i on, or the source's length.
func (p *parser) lineEnd(i int) int {
	if n := strings.IndexByte(p.src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(p.src)
}

// nextLine returns the offset of the line after the one that holds i.
func (p *parser) nextLine(i int) int { return min(p.lineEnd(i)+1, len(p.src)) }

func (p *parser) atLineStart(i int) bool { return i == p.start || p.src[i-1] == '\n' }

// skipHeredocs is called at the start of a line. It jumps over the bodies of
// the heredocs that the previous line opened, and reports whether there were any.
func (p *parser) skipHeredocs() bool {
	if p.heredocEnd == 0 {
		return false
	}
	p.pos, p.heredocEnd = p.heredocEnd, 0
	return true
}

// next consumes the current token and reads another. It returns the span consumed.
func (p *parser) next() Span {
	p.prev = p.tok.Span
	p.tok = token{}
	if p.recorder != nil {
		p.recorder.next()
		return p.prev
	}
	p.tok.kind = p.scan()
	if p.tok.End == 0 {
		p.tok.End = int32(p.pos)
	}
	return p.prev
}

// take is next, and returns the kind of token consumed as well.
func (p *parser) take() (kind, Span) {
	k := p.tok.kind
	return k, p.next()
}

// nextIn is next, where the grammar knows better than the lexer what may follow.
func (p *parser) nextIn(s state) Span {
	p.state = s
	if p.recorder != nil {
		p.recorder.redirect(s)
	}
	return p.next()
}

// scan skips space and comments, and reads one token.
func (p *parser) scan() kind {
	p.spaced = false
	for ; ; p.spaced = true {
		src, i := p.src, p.pos
		for i < len(src) && src[i] == ' ' {
			i++
		}
		p.spaced = p.spaced || i > p.pos
		p.tok.Start, p.pos = int32(i), i
		switch c := p.at(i); c {
		case 0, 4, 26: // NUL, ^D and ^Z end a script too
			return p.endOfInput()
		case '\t', '\f', '\v':
			p.pos++
		case '\r':
			if p.pos++; p.peek() != '\n' {
				p.warn(p.scanned(), `encountered \r in middle of line, treated as a mere space`)
			}
		case '#':
			p.pos = p.lineEnd(i)
			p.comment(i)
		case '\n':
			p.pos++
			p.skipHeredocs()
			if p.newlineMatters() && !p.lineContinues() {
				p.tok.End, p.state = int32(i+1), stBegin
				return tNewline
			}
		case '\\':
			n := p.newlineAt(i + 1)
			if p.pos += 1 + n; n == 0 {
				p.fail(p.scanned(), "unexpected backslash, ignoring it")
			}
			p.skipHeredocs()
		case '=':
			if !p.atLineStart(i) || !p.directiveAt(i, "=begin") {
				return p.punctuation()
			}
			p.embeddedDocument()
		default:
			if !isWordStart(c) {
				return p.punctuation()
			}
			if c == '_' && p.atDataSection() {
				p.result.DataOffset = p.nextLine(i)
				return p.endOfInput()
			}
			return p.word()
		}
	}
}

// endOfInput places the last token on the last line, and not after it.
func (p *parser) endOfInput() kind {
	if p.pos == len(p.src) && p.pos > 0 && p.src[p.pos-1] == '\n' {
		p.tok.Start--
	}
	return tEOF
}

func (p *parser) atDataSection() bool {
	end := p.pos + len("__END__")
	return strings.HasPrefix(p.src[p.pos:], "__END__") && p.atLineStart(p.pos) &&
		(end == len(p.src) || p.newlineAt(end) > 0)
}

func (p *parser) newlineMatters() bool {
	if p.in(stLabeled) {
		return p.labelEndsLine
	}
	return !p.in(stBegin | stClass | stName | stDot)
}

// lineContinues reports whether the next line of code begins with a dot or a
// logical operator, and so belongs to the statement before it.
func (p *parser) lineContinues() bool {
	i := p.skipBlanks(max(p.pos, p.nextCode))
	for p.at(i) == '#' {
		i = p.skipBlanks(p.nextLine(i))
	}
	p.nextCode = i
	switch c := p.at(i + 1); p.at(i) {
	case '.':
		return c != '.'
	case '&':
		return c == '.' || c == '&'
	case '|':
		return c == '|'
	case 'a':
		return c == 'n' && p.at(i+2) == 'd' && endsKeyword(p.at(i+3))
	case 'o':
		return c == 'r' && endsKeyword(p.at(i+2))
	}
	return false
}

func endsKeyword(c byte) bool { return !isWordByte(c) && c != '?' && c != '!' }

// skipBlanks returns the first offset from i on that is not space within a line.
func (p *parser) skipBlanks(i int) int {
	for i < len(p.src) && (p.src[i] == ' ' || isSpace(p.src[i]) && p.src[i] != '\n') {
		i++
	}
	return i
}

func (p *parser) directiveAt(i int, name string) bool {
	after := p.at(i + len(name))
	return strings.HasPrefix(p.src[i:], name) && (after == 0 || isSpace(after))
}

// embeddedDocument skips the lines from =begin to =end.
func (p *parser) embeddedDocument() {
	for !p.directiveAt(p.pos, "=end") {
		if p.pos == len(p.src) {
			p.failEarly(Span{p.tok.Start, p.tok.Start + int32(len("=begin"))}, "embedded document meets end of file")
		}
		p.pos = p.nextLine(p.pos)
	}
	p.pos = p.nextLine(p.pos)
}

func isSpace(c byte) bool     { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isLetter(c byte) bool    { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWordStart(c byte) bool { return isLetter(c) || c == '_' || c >= 0x80 }
func isWordByte(c byte) bool  { return isWordStart(c) || isDigit(c) }
