package html5

import (
	"html"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	characters
	startTag
	endTag
	comment
	doctype
)

type attribute struct{ name, value string }

type token struct {
	kind               tokenKind
	data               string // a name, or the text
	attributes         []attribute
	selfClosing, cdata bool
	publicID, systemID *string
	forceQuirks        bool
	start              int
}

// A content says how the text of the element that has just opened is read.
type content uint8

const (
	markup content = iota
	escapableText
	rawText
	scriptText
	plainText
)

// A tokenizer takes a whole token at each call, so the standard's states are places in its functions.
type tokenizer struct {
	src           string
	pos           int
	token         token
	content       content
	lastStart     string // the tag whose end stops raw text
	inForeign     bool   // <![CDATA[ is markup
	maxAttributes int
	failure       error // a limit that was passed
	report
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\f' || c == '\r' }

func withoutNulls(s string) string { return strings.ReplaceAll(s, "\x00", "\uFFFD") }

func (z *tokenizer) skipSpace() {
	for z.pos < len(z.src) && isSpace(z.src[z.pos]) {
		z.pos++
	}
}

func (z *tokenizer) take(prefix string) bool {
	found := vocabulary.HasPrefixFold(z.src[z.pos:], prefix)
	if found {
		z.pos += len(prefix)
	}
	return found
}

// until takes the text before the next end, and that too if there is one.
func (z *tokenizer) until(end string) (text string, found bool) {
	text, rest, found := strings.Cut(z.src[z.pos:], end)
	z.pos = len(z.src) - len(rest)
	return text, found
}

func (z *tokenizer) next() {
	for {
		z.token = token{start: z.pos, attributes: z.token.attributes[:0]}
		switch {
		case z.pos == len(z.src):
			return
		case z.content != markup:
			z.elementText()
		case z.startsMarkup(z.pos):
			z.markup()
		default:
			z.text()
		}
		if z.wantsErrors() && !z.token.cdata {
			z.reportNulls()
		}
		if z.token.kind != endOfFile { // some markup makes no token
			return
		}
	}
}

func (z *tokenizer) reportNulls() {
	for at := z.token.start; at < z.pos; at++ {
		if z.src[at] == 0 {
			z.fault(at, "unexpected-null-character")
		}
	}
}

func (z *tokenizer) startsMarkup(at int) bool {
	if z.src[at] != '<' || at+1 == len(z.src) {
		return false
	}
	c := z.src[at+1]
	return vocabulary.IsLetter(c) || c == '!' || c == '?' || c == '/' && at+2 < len(z.src)
}

func (z *tokenizer) text() {
	end := z.pos
	for end < len(z.src) && !z.startsMarkup(end) {
		if z.src[end] == '<' {
			z.fault(end+1, "invalid-first-character-of-tag-name")
		}
		next := strings.IndexByte(z.src[end+1:], '<')
		if next < 0 {
			next = len(z.src) - end - 1
		}
		end += 1 + next
	}
	z.token.kind, z.token.data = characters, z.unescape(z.pos, end, false)
	z.pos = end
}

func (z *tokenizer) markup() {
	z.pos++
	switch c := z.src[z.pos]; {
	case vocabulary.IsLetter(c):
		z.tag(startTag)
	case c == '?':
		z.bogusComment("unexpected-question-mark-instead-of-tag-name")
	case c == '/':
		z.pos++
		if vocabulary.IsLetter(z.src[z.pos]) {
			z.tag(endTag)
		} else if z.take(">") {
			z.fault(z.pos-1, "missing-end-tag-name")
		} else {
			z.bogusComment("invalid-first-character-of-tag-name")
		}
	case z.take("!--"):
		z.comment()
	case z.take("!doctype"):
		z.doctype()
	case z.inForeign && strings.HasPrefix(z.src[z.pos:], "![CDATA["):
		z.pos += len("![CDATA[")
		text, closed := z.until("]]>")
		if !closed {
			z.fault(z.pos, "eof-in-cdata")
		}
		if text != "" {
			z.token.kind, z.token.data, z.token.cdata = characters, text, true
		}
	default:
		z.pos++
		z.bogusComment("incorrectly-opened-comment")
	}
}

func (z *tokenizer) bogusComment(code string) {
	z.fault(z.pos, code)
	text, _ := z.until(">")
	z.token.kind, z.token.data = comment, withoutNulls(text)
}

func (z *tokenizer) comment() {
	z.token.kind = comment
	if z.take(">") || z.take("->") {
		z.fault(z.pos-1, "abrupt-closing-of-empty-comment")
		return
	}
	start := z.pos
	for {
		if _, found := z.until("--"); !found {
			break
		}
		end := z.pos - 2
		if z.take("!>") {
			z.fault(z.pos-1, "incorrectly-closed-comment")
		} else if !z.take(">") {
			if strings.HasSuffix(z.src[start:end], "<!") {
				z.fault(z.pos, "nested-comment")
			}
			z.pos--
			continue
		}
		z.token.data = withoutNulls(z.src[start:end])
		return
	}
	z.fault(z.pos, "eof-in-comment")
	text := z.src[start:]
	for _, partialEnd := range []string{"--!", "--", "-"} {
		if strings.HasSuffix(text, partialEnd) {
			text = text[:len(text)-len(partialEnd)]
			break
		}
	}
	z.token.data = withoutNulls(text)
}

// name takes a name of at least one character.
func (z *tokenizer) name(ofAttribute bool) string {
	start := z.pos
	for z.pos++; z.pos < len(z.src); z.pos++ {
		c := z.src[z.pos]
		if c <= '>' && (isSpace(c) || c == '/' || c == '>' || c == '=' && ofAttribute) {
			break
		}
	}
	return withoutNulls(vocabulary.Lower(z.src[start:z.pos]))
}

func (z *tokenizer) tag(kind tokenKind) {
	z.token.data = z.name(false)
	var seen dom.NameSet
	for {
		z.skipSpace()
		switch {
		case z.pos == len(z.src):
			z.fault(z.pos, "eof-in-tag")
			return
		case z.src[z.pos] == '>':
			z.pos++
			z.token.kind = kind
			if kind == startTag {
				z.lastStart = z.token.data
			} else if len(z.token.attributes) > 0 {
				z.fault(z.pos-1, "end-tag-with-attributes")
			}
			return
		case z.src[z.pos] == '/':
			z.pos++
			z.token.selfClosing = strings.HasPrefix(z.src[z.pos:], ">")
			if !z.token.selfClosing {
				z.fault(z.pos, "unexpected-solidus-in-tag")
			}
		case len(z.token.attributes) == z.maxAttributes:
			z.failure, z.pos = errTooManyAttributes, len(z.src)
			return
		default:
			start := z.pos
			attr := attribute{z.name(true), z.attributeValue()}
			if seen.Add(attr.name) {
				z.token.attributes = append(z.token.attributes, attr)
			} else {
				z.fault(start, "duplicate-attribute")
			}
		}
	}
}

func (z *tokenizer) attributeValue() string {
	z.skipSpace()
	if !z.take("=") {
		return ""
	}
	z.skipSpace()
	start := z.pos
	if z.take(`"`) || z.take("'") {
		text, closed := z.until(z.src[start : start+1])
		if closed && z.pos < len(z.src) && !isSpace(z.src[z.pos]) && z.src[z.pos] != '/' && z.src[z.pos] != '>' {
			z.fault(z.pos, "missing-whitespace-between-attributes")
		}
		return withoutNulls(z.unescape(start+1, start+1+len(text), true))
	}
	for z.pos < len(z.src) && !isSpace(z.src[z.pos]) && z.src[z.pos] != '>' {
		z.pos++
	}
	if z.pos == start {
		z.fault(z.pos, "missing-attribute-value")
	}
	return withoutNulls(z.unescape(start, z.pos, true))
}

// elementText takes all the text of an element such as <title> or <script>.
func (z *tokenizer) elementText() {
	end := len(z.src)
	if z.content != plainText {
		end = z.findEndTag()
	}
	text := z.src[z.pos:end]
	if z.content == escapableText {
		text = z.unescape(z.pos, end, false)
	}
	if text != "" {
		z.token.kind, z.token.data = characters, withoutNulls(text)
	}
	z.pos, z.content = end, markup
}

// findEndTag knows one oddity of scripts: between <!-- and -->, a <script> hides the next </script>.
func (z *tokenizer) findEndTag() int {
	inComment, hidden := false, false
	for at := z.pos; at < len(z.src); at++ {
		rest := z.src[at:]
		switch {
		case rest[0] == '-' && strings.HasPrefix(rest, "-->"):
			inComment, hidden = false, false
		case rest[0] != '<':
		case strings.HasPrefix(rest, "</") && startsWithName(rest[2:], z.lastStart):
			if !hidden {
				return at
			}
			hidden = false
		case z.content == scriptText && strings.HasPrefix(rest, "<!--"):
			inComment = true
		case inComment && startsWithName(rest[1:], "script"):
			hidden = true
		}
	}
	return len(z.src)
}

func startsWithName(s, name string) bool {
	if name == "" || len(s) <= len(name) || !vocabulary.HasPrefixFold(s, name) {
		return false
	}
	c := s[len(name)]
	return isSpace(c) || c == '/' || c == '>'
}

func (z *tokenizer) doctype() {
	text, closed := z.until(">")
	z.token.kind = doctype
	if !closed {
		z.fault(z.pos, "eof-in-doctype")
	}
	inner := tokenizer{src: withoutNulls(text)}
	inner.skipSpace()
	start := inner.pos
	for inner.pos < len(inner.src) && !isSpace(inner.src[inner.pos]) {
		inner.pos++
	}
	z.token.data = vocabulary.Lower(inner.src[start:inner.pos])
	inner.skipSpace()
	sound := inner.pos == len(inner.src)
	if inner.take("public") {
		z.token.publicID, sound = inner.identifier()
		if sound && inner.pos < len(inner.src) {
			z.token.systemID, sound = inner.identifier()
		}
	} else if inner.take("system") {
		z.token.systemID, sound = inner.identifier()
	}
	z.token.forceQuirks = !sound || !closed
}

func (z *tokenizer) identifier() (id *string, closed bool) {
	z.skipSpace()
	if !z.take(`"`) && !z.take("'") {
		return nil, false
	}
	text, closed := z.until(z.src[z.pos-1 : z.pos])
	z.skipSpace()
	return &text, closed
}

// unescape returns a part of the source with its character references replaced.
func (z *tokenizer) unescape(start, end int, inAttribute bool) string {
	var b strings.Builder
	for at := start; ; {
		offset := strings.IndexByte(z.src[at:end], '&')
		if offset < 0 && at == start {
			return z.src[start:end]
		}
		if offset < 0 {
			b.WriteString(z.src[at:end])
			return b.String()
		}
		b.WriteString(z.src[at : at+offset])
		at += offset + 1
		text, length := z.reference(at, z.src[at:end], inAttribute)
		b.WriteString(text)
		at += length
	}
}

// reference reads what follows an ampersand, and returns its text and its length.
func (z *tokenizer) reference(at int, s string, inAttribute bool) (string, int) {
	if strings.HasPrefix(s, "#") {
		return z.numericReference(at, s)
	}
	end := 0
	for end < len(s) && (vocabulary.IsLetter(s[end]) || vocabulary.IsDigit(s[end])) {
		end++
	}
	closed := end > 0 && strings.HasPrefix(s[end:], ";")
	if closed {
		text := dom.Predefined(s[:end])
		if text == "" {
			text = vocabulary.HTML5Entity(s[:end])
		}
		if text != "" {
			return text, end + 1
		}
	}
	text, length := vocabulary.LegacyEntity(s[:end])
	switch {
	case length == 0:
		if closed {
			z.fault(at-1, "unknown-named-character-reference")
		}
		return "&", 0
	case inAttribute && (length < end || strings.HasPrefix(s[end:], "=")): // as in href="?a=1&copy=2"
		return "&", 0
	}
	z.fault(at+length, "missing-semicolon-after-character-reference")
	return text, length
}

func (z *tokenizer) numericReference(at int, s string) (string, int) {
	first, isDigit := 1, vocabulary.IsDigit
	if vocabulary.HasPrefixFold(s, "#x") {
		first, isDigit = 2, vocabulary.IsHexDigit
	}
	end := first
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	if end == first {
		z.fault(at+end, "absence-of-digits-in-numeric-character-reference")
		return "&", 0
	}
	code := dom.CharacterCode(s[1:end])
	text := string(code)
	if code == 0 || 0x80 <= code && code <= 0x9F { // these stand for other characters
		z.fault(at-1, "control-character-reference")
		text = html.UnescapeString("&" + s[:end] + ";")
	}
	if strings.HasPrefix(s[end:], ";") {
		return text, end + 1
	}
	z.fault(at+end, "missing-semicolon-after-character-reference")
	return text, end
}
