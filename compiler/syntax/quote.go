package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A delimited value describes the literal whose text is being scanned. Strings, symbols,
// regexps, word lists and heredocs differ only in these fields.
type delimited struct {
	opener       Span
	open, close  byte // open is 0 unless the delimiters nest, as in %(a (b))
	nesting      int
	interpolates bool // and knows every escape
	regexp       bool // escapes are kept for the regexp engine
	words        bool // space ends a word
	nonASCII     bool // the text, or an escape in a regexp, goes beyond ASCII
	heredoc      *heredoc
	unterminated string // the message for a missing closer
}

// A stop is why a run of text ended.
type stop uint8

const (
	stopClose         stop = iota // at the closing delimiter
	stopInterpolation             // at the # of #{ or #@
	stopSpace                     // between words
	stopLine                      // after a line that must be a part by itself
)

// openQuote starts the literal that the current token opens.
func (p *parser) openQuote(unterminated string) delimited {
	opener := p.text(p.tok.Span)
	q := delimited{opener: p.tok.Span, close: opener[len(opener)-1], unterminated: unterminated}
	if i := strings.IndexByte("([{<", q.close); i >= 0 {
		q.open, q.close = q.close, ")]}>"[i]
	}
	if opener[0] == '%' {
		q.interpolates = strings.IndexByte("qwis", opener[1]) < 0
	} else {
		q.interpolates = q.close != '\''
	}
	if q.close == '\n' {
		p.skipHeredocs()
	}
	p.escaped = escapedNone
	return q
}

// closeQuote passes the closing delimiter and returns its span.
func (p *parser) closeQuote() Span {
	at := Span{int32(p.pos), int32(p.pos + max(1, p.newlineAt(p.pos)))}
	if p.recorder != nil {
		p.recorder.closer(at)
	}
	p.pos = int(at.End)
	if p.src[p.pos-1] == '\n' {
		p.skipHeredocs()
	}
	return at
}

// resume goes back to reading tokens after a literal that ends at end.
func (p *parser) resume(end int32, s state) {
	p.tok.End = end
	if p.recorder != nil {
		p.recorder.extendCloser(end, s)
	}
	p.nextIn(s)
}

func (p *parser) nextRun(q *delimited) (at Span, value string, why stop) {
	if p.recorder != nil {
		return p.recorder.run(q)
	}
	return p.run(q)
}

// run scans text up to the next stop, and returns its span and unescaped
// value. That is a piece of the source unless something had to be rewritten.
func (p *parser) run(q *delimited) (at Span, value string, why stop) {
	start := p.pos
	copied, buf := start, p.buffer[:0] // buf holds the value of src[start:copied]
	end := -1
scan:
	for {
		i := p.pos
		for i < len(p.src) && (isLetter(p.src[i]) || p.src[i] == ' ' && !q.words && q.close != ' ') {
			i++
		}
		if p.pos = i; i == len(p.src) {
			if q.heredoc != nil {
				q.heredoc.missing(p)
			}
			p.failEarly(q.opener, q.unterminated)
		}
		switch c := p.src[i]; {
		case c == '\r' && p.at(i+1) == '\n' && q.close != '\n' && !q.words:
			buf = append(buf, p.src[copied:i]...)
			p.pos++
			copied = p.pos
		case q.heredoc == nil && (c == q.close || q.close == '\n' && p.newlineAt(i) > 0):
			if q.nesting == 0 {
				why = stopClose
				break scan
			}
			q.nesting--
			p.pos++
		case q.words && isSpace(c):
			why = stopSpace
			break scan
		case c == '\n':
			if p.pos++; p.endsRun(q, false) {
				end, why = i+1, stopLine
				break scan
			}
		case c == '\\' && (q.heredoc == nil || q.interpolates):
			buf = append(buf, p.src[copied:i]...)
			n := p.newlineAt(i + 1)
			buf = p.backslash(buf, q)
			copied = p.pos
			if n > 0 && p.endsRun(q, true) {
				end, why = copied, stopLine
				break scan
			}
		case c == '#' && q.interpolates && p.interpolationAt(i):
			why = stopInterpolation
			break scan
		case c >= utf8.RuneSelf:
			p.pos += p.charLen(i)
			q.nonASCII = true
		default:
			if c == q.open && c != 0 {
				q.nesting++
			}
			p.pos++
		}
	}
	if q.nonASCII && !q.regexp && p.escaped == escapedUnicode && p.enc != charset.UTF8 {
		p.failf(p.since(start), "UTF-8 mixed within %s source", p.enc)
	}
	if end < 0 {
		end = p.pos
	}
	if value = p.src[copied:end]; copied != start {
		p.buffer = append(buf, value...)
		value = string(p.buffer)
	}
	return Span{int32(start), int32(end)}, value, why
}

// endsRun is called at the start of a line within a literal, and reports
// whether the text so far must be a part by itself.
func (p *parser) endsRun(q *delimited, continued bool) bool {
	jumped := p.skipHeredocs()
	if q.heredoc != nil {
		return q.heredoc.startLine(p, continued) || jumped
	}
	return jumped
}

// backslash reads an escape in a literal and appends what it stands for.
func (p *parser) backslash(buf []byte, q *delimited) []byte {
	p.pos++
	c, newline := p.peek(), p.newlineAt(p.pos)
	switch {
	case p.pos == len(p.src):
		return buf
	case newline > 0:
		p.pos += newline
		switch {
		case q.words || q.close == '\n' && !q.interpolates:
			return append(buf, '\n')
		case !q.interpolates:
			return append(buf, '\\', '\n')
		}
		return buf
	case q.regexp:
		return p.regexpEscape(buf, q)
	case q.heredoc == nil && (c == q.close || c == q.open && c != 0), c == '\\', q.words && isSpace(c):
		p.pos++
		return append(buf, c)
	case q.interpolates:
		return p.escape(buf, false)
	}
	return append(buf, '\\')
}

// interpolationAt reports whether the # at i begins #{a}, #@a, #@@a or #$a.
func (p *parser) interpolationAt(i int) bool {
	switch c := p.at(i + 2); p.at(i + 1) {
	case '{':
		return true
	case '@':
		return isWordStart(c) || c == '@' && isWordStart(p.at(i+3))
	case '$':
		return isWordByte(c) || c == '-' && isWordStart(p.at(i+3)) ||
			strings.IndexByte(specialGlobals+backReferences, c) >= 0
	}
	return false
}

// interpolation = "#{" statements "}" | "#" variable
//
// It stops with p.pos just after the last byte, where the literal's text goes on.
func (p *parser) interpolation() Node {
	start := int32(p.pos)
	p.pos++
	braced, done := p.skip('{'), func() {}
	if p.recorder != nil {
		done = p.recorder.interpolation(p.since(int(start)))
	}
	if !braced {
		p.tok.Start = int32(p.pos)
		p.tok.kind = p.sigilVariable()
		done()
		return &EmbeddedVariableNode{Base{Loc: Span{start, int32(p.pos)}}, p.variableAt(p.tok.kind, p.scanned()), Span{start, start + 1}}
	}
	outer, labelEndsLine := p.bracketed(), p.labelEndsLine
	p.labelEndsLine = false
	p.tok.Span = Span{start, start + 2}
	open := p.nextIn(stBegin)
	body := p.statementsUntil(tRBrace, "expected a `}` to close the embedded expression")
	done()
	p.context, p.labelEndsLine = outer, labelEndsLine
	if body != nil && len(body.Body) == 1 {
		body.Body[0].base().Flags &^= Newline
	}
	return &EmbeddedStatementsNode{Base{Loc: Span{start, p.tok.End}}, body, open, p.tok.Span}
}

// parts scans up to the closing delimiter, or to the end of a word, and
// pushes the pieces of text and the interpolations that it finds.
func (p *parser) parts(q *delimited) {
	for q.heredoc == nil || !q.heredoc.closing.Present() {
		at, value, why := p.nextRun(q)
		if at.Start < at.End {
			p.push(p.newString(at, value))
		}
		switch why {
		case stopClose, stopSpace:
			return
		case stopInterpolation:
			p.push(p.interpolation())
		}
	}
}

// contents scans a literal's text. It returns a single StringNode if that is
// all there is, and otherwise the parts.
func (p *parser) contents(q *delimited) (whole *StringNode, parts []Node) {
	mark, start := len(p.stack), int32(p.pos)
	p.parts(q)
	switch len(p.stack) - mark {
	case 0:
		return p.newString(Span{start, start}, ""), nil
	case 1:
		if whole, ok := p.stack[mark].(*StringNode); ok {
			p.stack = p.stack[:mark]
			return whole, nil
		}
	}
	return nil, p.pop(mark)
}
