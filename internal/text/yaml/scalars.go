package yaml

import (
	"strings"
	"unicode/utf8"
)

// fold steps over the white space between two words of a plain or quoted
// scalar, and appends what that space means: blanks within a line are kept, a
// single line break is a space, and of several the first is dropped.
// tabbed reports a tab that indents a line to a column below indent.
func (l *lexer) fold(out []byte, indent int) (_ []byte, broken, tabbed bool) {
	start := l.pos
	l.skipBlanks()
	if !l.atBreak() {
		return append(out, l.text[start:l.pos]...), false, false
	}
	size := len(out)
	if first := l.takeBreak(); first != "\n" {
		out = append(out, first...)
	}
	out, tabbed = l.emptyLines(out, indent)
	if len(out) == size {
		out = append(out, ' ')
	}
	return out, true, tabbed
}

// emptyLines steps to the next word, and appends the line breaks before it.
func (l *lexer) emptyLines(out []byte, indent int) (_ []byte, tabbed bool) {
	for {
		switch c := l.at(0); {
		case c == '\t' && l.column() < indent:
			return out, true
		case isBlank(c):
			l.pos++
		case l.atBreak():
			out = append(out, l.takeBreak()...)
		default:
			return out, false
		}
	}
}

// mayEndWord marks the bytes at which plainWord has to look closer.
var mayEndWord = [256]bool{'\t': true, '\n': true, '\r': true, ' ': true, ':': true, ',': true,
	'[': true, ']': true, '{': true, '}': true, 0xC2: true, 0xE2: true}

// plainWord reads up to the next white space or indicator.
func (l *lexer) plainWord(start Mark) string {
	from := l.pos
	for ; l.pos < len(l.text); l.pos++ {
		c := l.text[l.pos]
		if !mayEndWord[c] {
			continue
		}
		if l.spaceAt(0) || c == ':' && l.spaceAt(1) || l.flowDepth > 0 && strings.IndexByte(flowIndicators, c) >= 0 {
			break
		}
		if c == ':' && l.flowDepth > 0 && strings.IndexByte(flowIndicators+"?", l.at(1)) >= 0 {
			l.fail("found unexpected ':'", "while scanning a plain scalar", start)
		}
	}
	return l.text[from:l.pos]
}

func (l *lexer) plainScalar(t *token) {
	t.kind, t.style = scalarToken, Plain
	indent := l.indent() + 1
	from, out := l.pos, l.scratch[:0]
	size, oneLine := 0, true // size leaves out the white space after the last word
	for word := l.plainWord(t.start); word != ""; word = l.plainWord(t.start) {
		out = append(out, word...)
		size, t.end, oneLine = len(out), l.mark(), oneLine && !l.mayBeKey
		var tabbed bool
		out, l.mayBeKey, tabbed = l.fold(out, indent)
		if tabbed {
			l.fail("found a tab character that violates indentation", "while scanning a plain scalar", t.start)
		}
		if l.at(0) == '#' || l.flowDepth == 0 && l.column() < indent || l.atDocumentMarker() || l.err != nil {
			break
		}
	}
	l.scratch = out
	if oneLine {
		t.text = l.text[from : from+size]
	} else {
		t.text = string(out[:size])
	}
}

const inQuotes = "while scanning a quoted scalar"

func (l *lexer) quotedScalar(t *token) {
	quote := t.kind
	t.kind, t.style = scalarToken, SingleQuoted
	if quote == '"' {
		t.style = DoubleQuoted
	}
	out := l.scratch[:0]
	for l.pos++; l.err == nil; {
		switch c := l.at(0); {
		case c == 0:
			l.fail("found unexpected end of stream", inQuotes, t.start)
		case c == quote && c == '\'' && l.at(1) == '\'':
			out = append(out, c)
			l.pos += 2
		case c == quote:
			l.pos++
			l.scratch, t.text = out, string(out)
			return
		case c == '\\' && quote == '"':
			out = l.escape(out, t.start)
		case l.spaceAt(0):
			out, _, _ = l.fold(out, 0)
		case l.atDocumentMarker():
			l.fail("found unexpected document indicator", inQuotes, t.start)
		default:
			out = append(out, c)
			l.pos++
		}
	}
}

// The letters that may follow a backslash, and the characters that they stand for.
const escapeLetters = "0abtnvfre\"\\N_LP\t /"

var escapedRunes = []rune("\x00\a\b\t\n\v\f\r\x1b\"\\\u0085\u00a0\u2028\u2029\t /")

func (l *lexer) escape(out []byte, start Mark) []byte {
	const context = "while parsing a quoted scalar"
	l.pos++
	if l.atBreak() {
		l.takeBreak()
		out, _ = l.emptyLines(out, 0)
		return out
	}
	if i := strings.IndexByte(escapeLetters, l.at(0)); i >= 0 {
		l.pos++
		return utf8.AppendRune(out, escapedRunes[i])
	}
	width := strings.IndexByte("xuU", l.at(0))
	if width < 0 {
		l.fail("found unknown escape character", context, start)
		return out
	}
	digits := 2 << width
	code, ok := l.hex(1, digits)
	if !ok {
		l.fail("did not find expected hexdecimal number", context, start)
		return out
	}
	if !utf8.ValidRune(rune(code)) {
		l.fail("found invalid Unicode character escape code", context, start)
	}
	l.pos += 1 + digits
	return utf8.AppendRune(out, rune(code))
}

const inBlockScalar = "while scanning a block scalar"

// blockHeader reads the rest of a line such as "|2-". The indent is 0 if the first line is to decide it.
func (l *lexer) blockHeader(start Mark) (chomp byte, indent int) {
	for l.pos++; ; l.pos++ {
		switch c := l.at(0); {
		case (c == '+' || c == '-') && chomp == 0:
			chomp = c
		case c == '0' && indent == 0:
			l.fail("found an indentation indicator equal to 0", inBlockScalar, start)
		case isDigit(c) && indent == 0:
			indent = max(l.indent(), 0) + int(c-'0')
		default:
			l.finishLine(inBlockScalar, start)
			return chomp, indent
		}
	}
}

// blockMargin steps over empty lines and the indentation of the next one. It
// returns their line breaks, and the furthest column that any reached.
func (l *lexer) blockMargin(t *token, indent int) (breaks []byte, furthest int) {
	for {
		t.end = l.mark()
		column := t.end.Column
		for ; (indent == 0 || column < indent) && l.at(0) == ' '; column++ {
			l.pos++
		}
		furthest = max(furthest, column)
		if (indent == 0 || column < indent) && l.at(0) == '\t' {
			l.fail("found a tab character where an indentation space is expected", inBlockScalar, t.start)
		}
		if !l.atBreak() {
			return breaks, furthest
		}
		breaks = append(breaks, l.takeBreak()...)
	}
}

func (l *lexer) blockScalar(t *token) {
	t.style = Literal
	if t.kind == '>' {
		t.style = Folded
	}
	t.kind, t.mayBeKey, l.mayBeKey = scalarToken, false, true
	chomp, indent := l.blockHeader(t.start)
	breaks, furthest := l.blockMargin(t, indent)
	if indent == 0 {
		indent = max(furthest, l.indent()+1, 1)
	}
	out := l.scratch[:0]
	lineEnd, wasIndented := "", false
	for l.err == nil && l.column() == indent && l.pos < len(l.text) {
		indented := isBlank(l.at(0))
		if t.style == Literal || lineEnd != "\n" || indented || wasIndented {
			out = append(out, lineEnd...)
		} else if len(breaks) == 0 {
			out = append(out, ' ')
		}
		from := l.pos
		l.skipLine()
		out = append(append(out, breaks...), l.text[from:l.pos]...)
		lineEnd, wasIndented = "", indented
		if l.atBreak() {
			lineEnd = l.takeBreak()
		}
		breaks, _ = l.blockMargin(t, indent)
	}
	if chomp != '-' {
		out = append(out, lineEnd...)
	}
	if chomp == '+' {
		out = append(out, breaks...)
	}
	l.scratch, t.text = out, string(out)
}
