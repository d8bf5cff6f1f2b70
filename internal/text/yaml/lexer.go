package yaml

import (
	"strings"
	"unicode/utf8"
)

// A token's kind is its indicator, such as '-', '[' or '&', or one of these.
const (
	endOfText      = 0
	documentStart  = 'S'
	documentEnd    = 'E'
	scalarToken    = 's'
	versionLine    = 'V'
	tagLine        = 'T'
	longestKey     = 1024 // characters from the start of an implicit key to its colon
	byteOrderMark  = "\uFEFF"
	flowIndicators = ",[]{}"
)

type token struct {
	kind       byte
	style      Style
	mayBeKey   bool // it stands where an implicit key may start
	mustBeKey  bool // and in the column of the innermost block collection
	isKey      bool // it starts an implicit key, or is the colon after one
	flowDepth  int  // of the brackets around it
	start, end Mark
	text       string // a scalar's value, a name, or the suffix of a tag
	handle     string // of a tag
}

// A lexer cuts text into tokens. It keeps its first error, and gives only endOfText from then on.
type lexer struct {
	input
	text  string
	ascii bool
	pos   int
	err   error

	// Columns count characters, so they are brought up to date only when a mark is taken.
	counted   int // the pos that here describes
	here      Mark
	indents   []int // the columns of the open block collections
	flowDepth int
	mayBeKey  bool
	scratch   []byte
}

func (l *lexer) fail(problem, context string, at Mark) {
	if l.err == nil {
		l.err = &SyntaxError{Problem: problem, Context: context, At: at}
	}
}

func (l *lexer) mark() Mark {
	n := l.pos - l.counted
	if !l.ascii {
		n = utf8.RuneCountInString(l.text[l.counted:l.pos])
	}
	l.counted = l.pos
	l.here.Index += n
	l.here.Column += n
	return l.here
}

func (l *lexer) column() int { return l.mark().Column }

// at returns the byte i places ahead, or 0 past the end.
func (l *lexer) at(i int) byte {
	if l.pos+i < len(l.text) {
		return l.text[l.pos+i]
	}
	return 0
}

// breakLength measures the line break that s starts with, if any.
func breakLength(s string) int {
	switch {
	case s == "":
		return 0
	case s[0] == '\n':
		return 1
	case s[0] == '\r' && strings.HasPrefix(s, "\r\n"), s[0] == 0xC2 && strings.HasPrefix(s, "\u0085"):
		return 2
	case s[0] == '\r':
		return 1
	case s[0] == 0xE2 && (strings.HasPrefix(s, "\u2028") || strings.HasPrefix(s, "\u2029")):
		return 3
	}
	return 0
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func (l *lexer) atBreak() bool { return breakLength(l.text[l.pos:]) > 0 }

// spaceAt reports whether a blank, a line break or the end is i places ahead.
func (l *lexer) spaceAt(i int) bool {
	c := l.at(i)
	return c <= ' ' || c >= 0xC2 && breakLength(l.text[l.pos+i:]) > 0
}

// takeBreak steps over a line break, and returns what it means in a scalar.
func (l *lexer) takeBreak() string {
	length := breakLength(l.text[l.pos:])
	l.pos += length
	l.mark()
	l.here.Line++
	l.here.Column = 0
	if length == 3 {
		return l.text[l.pos-3 : l.pos]
	}
	return "\n"
}

func (l *lexer) skipBlanks() {
	for isBlank(l.at(0)) {
		l.pos++
	}
}

func (l *lexer) skipLine() {
	for l.pos < len(l.text) {
		if c := l.text[l.pos]; (c < ' ' || c >= 0xC2) && l.atBreak() {
			return
		}
		l.pos++
	}
}

// finishLine steps over blanks, a comment and the line break, which are all that may follow.
func (l *lexer) finishLine(context string, start Mark) {
	l.skipBlanks()
	if l.at(0) == '#' {
		l.skipLine()
	}
	if l.atBreak() {
		l.takeBreak()
	} else if l.pos < len(l.text) {
		l.fail("did not find expected comment or line break", context, start)
	}
}

func (l *lexer) atDocumentMarker() bool {
	c := l.at(0)
	return (c == '-' || c == '.') && l.at(1) == c && l.at(2) == c && l.spaceAt(3) && l.column() == 0
}

func (l *lexer) indent() int {
	if len(l.indents) == 0 {
		return -1
	}
	return l.indents[len(l.indents)-1]
}

// refill adds the next piece of input once no more than the blank after a marker is left.
func (l *lexer) refill() {
	if l.pos+1 < len(l.text) || l.ended && len(l.buffer) == 0 {
		return
	}
	first := l.mark().Index == 0
	piece, ascii, err := l.piece()
	if first {
		piece = strings.TrimPrefix(piece, byteOrderMark)
	}
	l.text, l.ascii, l.pos, l.counted, l.err = l.text[l.pos:]+piece, ascii, 0, 0, err
}

func (l *lexer) skipToToken() {
	l.refill()
	for {
		// A tab may separate tokens, but may not indent.
		for c := l.at(0); c == ' ' || c == '\t' && (l.flowDepth > 0 || !l.mayBeKey); c = l.at(0) {
			l.pos++
		}
		if l.at(0) == '#' {
			l.skipLine()
		}
		if !l.atBreak() {
			return
		}
		l.takeBreak()
		if l.flowDepth == 0 {
			l.mayBeKey = true
		}
	}
}

// next reads a token into t.
func (l *lexer) next(t *token) {
	if l.err == nil {
		l.skipToToken()
	}
	if l.err == nil {
		*t = token{kind: l.at(0), start: l.mark(), mayBeKey: l.mayBeKey, flowDepth: l.flowDepth}
		for l.flowDepth == 0 && l.indent() > t.start.Column {
			l.indents = l.indents[:len(l.indents)-1]
		}
		t.mustBeKey = l.flowDepth == 0 && l.indent() == t.start.Column
		l.mayBeKey = false
		l.read(t)
	}
	if l.err != nil {
		*t = token{kind: endOfText}
	}
}

func (l *lexer) read(t *token) {
	inFlow := l.flowDepth > 0
	switch c := t.kind; {
	case c == endOfText:
		if t.start.Column > 0 {
			l.here.Line++
			l.here.Column = 0
			t.start = l.here
		}
	case c == '%' && t.start.Column == 0:
		l.closeBlocks()
		l.directive(t)
		return
	case l.atDocumentMarker():
		l.closeBlocks()
		t.kind = documentStart
		if c == '.' {
			t.kind = documentEnd
		}
		l.pos += 3
	case c == '[' || c == '{':
		l.flowDepth++
		l.mayBeKey = true
		l.pos++
	case c == ']' || c == '}':
		l.flowDepth = max(l.flowDepth-1, 0)
		l.pos++
	case c == ',':
		l.mayBeKey = true
		l.pos++
	case c == '-' && l.spaceAt(1):
		if !inFlow && !t.mayBeKey {
			l.fail("block sequence entries are not allowed in this context", "", t.start)
		}
		l.mayBeKey = true
		l.pos++
	case (c == '?' || c == ':') && (inFlow || l.spaceAt(1)):
		if c == '?' && !inFlow && !t.mayBeKey {
			l.fail("mapping keys are not allowed in this context", "", t.start)
		}
		l.mayBeKey = !inFlow
		l.pos++
	case c == '&' || c == '*':
		l.anchor(t)
	case c == '!':
		l.tag(t)
	case (c == '|' || c == '>') && !inFlow:
		l.blockScalar(t)
		return
	case c == '\'' || c == '"':
		l.quotedScalar(t)
	case strings.IndexByte("\t|>%@`", c) >= 0:
		l.fail("found character that cannot start any token", "while scanning for the next token", t.start)
	default:
		l.plainScalar(t)
		return
	}
	t.end = l.mark()
}

func (l *lexer) closeBlocks() {
	if l.flowDepth == 0 {
		l.indents = l.indents[:0]
	}
}
