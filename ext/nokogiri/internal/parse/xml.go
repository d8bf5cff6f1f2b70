package parse

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

func (p *Parser) xmlStep() {
	switch p.phase {
	case atStart:
		p.phase = inProlog
		if p.atEnd() && !p.undecodable {
			p.fatal(4, "Document is empty")
			p.finish()
			return
		}
		if p.sees("<?xml") && dom.IsSpace(p.peek(5)) {
			p.xmlDeclaration()
		}
		p.emit(StartDocument, &p.Doc.Node)
	case inContent:
		if p.atEnd() {
			p.checkClosed()
			p.finish()
			return
		}
		p.content()
	default:
		p.outsideRoot()
	}
	if p.phase == inContent && p.current == &p.Doc.Node {
		p.phase = inEpilog
	}
}

func (p *Parser) checkClosed() {
	if p.depth > p.floor && !p.Broken && !p.undecodable {
		p.fatal(77, "Premature end of data in tag %s line %d", p.current.QualifiedName(), p.current.Line)
	}
}

func (p *Parser) outsideRoot() {
	switch {
	case p.skipSpace():
	case p.sees("<!--"):
		p.comment()
	case p.sees("<?"):
		p.instruction()
	case p.phase == inEpilog:
		if !p.atEnd() && !p.Broken {
			p.fatal(5, "Extra content at the end of the document")
		}
		p.finish()
	case p.sees("<!DOCTYPE") && p.entities.dtd == nil:
		p.doctype()
	case p.sees("<"):
		p.phase = inContent
		p.startTag()
	default:
		if !p.Broken {
			p.fatal(4, "Start tag expected, '<' not found")
		}
		p.finish()
	}
}

func (p *Parser) xmlDeclaration() {
	p.take("<?xml")
	p.Doc.Version = p.pseudoAttribute("version")
	if p.Doc.Version == "" {
		p.fatal(96, "Malformed declaration expecting version")
		p.Doc.Version = "1.0"
	} else if !strings.HasPrefix(p.Doc.Version, "1.") {
		p.fatal(108, "Unsupported version '%s'", p.Doc.Version)
	} else if p.Doc.Version != "1.0" {
		p.warn(97, "Unsupported version '%s'", p.Doc.Version)
	}
	encoding := p.pseudoAttribute("encoding")
	if _, known := p.Aliases.Find(encoding); encoding != "" && p.encoding == "" {
		if known {
			p.Doc.Encoding = encoding
		} else {
			p.fatal(32, "Unsupported encoding: %s", encoding)
		}
	}
	if standalone := p.pseudoAttribute("standalone"); standalone == "yes" || standalone == "no" {
		p.Doc.Standalone = standalone
	} else if standalone != "" {
		p.fatal(78, "standalone accepts only 'yes' or 'no'")
	}
	p.skipSpace()
	if !p.take("?>") {
		p.fatal(57, "parsing XML declaration: '?>' expected")
		p.until(">")
	}
	p.emit(Declaration, p.Doc.New(dom.Instruction, "xml", encoding))
}

func (p *Parser) pseudoAttribute(name string) string {
	p.skipSpace()
	if !p.take(name) {
		return ""
	}
	p.skipSpace()
	p.take("=")
	p.skipSpace()
	if value := p.quoted(); value != nil {
		return *value
	}
	p.fatal(33, "String not started expecting ' or \"")
	return ""
}

func (p *Parser) content() {
	switch c := p.peek(0); {
	case c == '&':
		p.reference()
	case c != '<':
		p.characters()
	case p.peek(1) == '/':
		p.endTag()
	case p.peek(1) == '?':
		p.instruction()
	case p.sees("<!--"):
		p.comment()
	case p.take("<![CDATA["):
		p.cdata()
	default:
		p.startTag()
	}
}

func (p *Parser) characters() {
	start := p.pos
	text := p.plainText(']')
	for p.peek(0) == ']' && !p.sees("]]>") {
		p.pos++
		p.plainText(']')
		text = p.src[start:p.pos]
	}
	switch {
	case text == "" && p.sees("]]>"):
		p.fatal(62, "Sequence ']]>' not allowed in content")
		p.pos++
	case text == "":
		p.addText(p.badCharacter("PCDATA invalid Char value %d"))
	case !p.has(NoBlanks) || !p.ignorable(text):
		p.addText(text)
	}
}

// badCharacter passes over what plainText has refused, and returns what stands for it.
func (p *Parser) badCharacter(format string) string {
	r, size := utf8.DecodeRuneInString(p.rest())
	replacement := ""
	if r == utf8.RuneError {
		p.fatal(81, "Invalid bytes in character encoding")
		replacement = "\uFFFD"
	} else {
		p.fatal(9, format, r)
	}
	p.pos += size
	return replacement
}

// ignorable guesses that white space is layout if it lies between tags, in an element that shows no sign of text.
func (p *Parser) ignorable(text string) bool {
	parent := p.current
	if !dom.Blank(text) || p.peek(0) != '<' || p.firstText != "" {
		return false
	}
	for n := parent; n != nil; n = n.Parent {
		if space := n.AttributeNS("space", dom.XMLURI); space != nil {
			if space.Text() == "preserve" {
				return false
			}
			break
		}
	}
	if parent.First == nil {
		return p.peek(1) != '/'
	}
	return parent.First.Type != dom.Text && parent.Last.Type != dom.Text
}

// checked returns the text of a comment or the like, without what XML does not allow.
func (p *Parser) checked(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !isChar(r) }) {
		return text
	}
	p.fatal(9, "Char out of allowed range")
	return strings.Map(func(r rune) rune {
		if isChar(r) {
			return r
		}
		return -1
	}, text)
}

func (p *Parser) cdata() {
	text, closed := p.until("]]>")
	switch {
	case !closed:
		p.fatal(63, "CData section not finished")
	case p.has(NoCDATA):
		p.addText(p.checked(text))
	default:
		p.addLeaf(dom.CDATA, "", p.checked(text))
	}
}

func (p *Parser) comment() {
	p.take("<!--")
	start := p.pos
	for {
		if _, found := p.until("--"); !found {
			p.fatal(45, "Comment not terminated")
			return
		}
		if p.take(">") {
			p.addLeaf(dom.Comment, "", p.checked(p.src[start:p.pos-len("-->")]))
			return
		}
		p.pos -= 2
		p.fatal(80, "Double hyphen within comment: <!--%.50s", p.src[start:p.pos])
		p.pos++
	}
}

func (p *Parser) instruction() {
	p.take("<?")
	name := p.name()
	if name == "" {
		p.fatal(46, "xmlParsePI : no target name")
		return
	}
	if name == "xml" {
		p.fatal(64, "XML declaration allowed only at the start of the document")
	}
	if !p.skipSpace() && !p.sees("?>") {
		p.fatal(65, "ParsePI: PI %s space expected", name)
	}
	if text, closed := p.until("?>"); closed {
		p.addLeaf(dom.Instruction, name, p.checked(text))
	} else {
		p.fatal(47, "ParsePI: PI %s never end ...", name)
	}
}

// IsNameStart reports whether an XML name may start with r.
func IsNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return vocabulary.IsLetter(byte(r)) || r == '_' || r == ':'
	}
	return 0xC0 <= r && r <= 0x1FFF && r != 0xD7 && r != 0xF7 && r != 0x37E && (r < 0x300 || r > 0x36F) ||
		r == 0x200C || r == 0x200D || 0x2070 <= r && r <= 0x218F || 0x2C00 <= r && r <= 0x2FEF || 0x3001 <= r && r <= 0xD7FF ||
		0xF900 <= r && r <= 0xEFFFF && r != utf8.RuneError && !unicode.Is(unicode.Noncharacter_Code_Point, r)
}

// IsNameChar reports whether an XML name may go on with r.
func IsNameChar(r rune) bool {
	return IsNameStart(r) || '0' <= r && r <= '9' || r == '-' || r == '.' || r == 0xB7 || 0x300 <= r && r <= 0x36F ||
		r == 0x203F || r == 0x2040
}

func (p *Parser) name() string {
	if r, _ := utf8.DecodeRuneInString(p.rest()); !IsNameStart(r) {
		return ""
	}
	return p.nameToken()
}

func (p *Parser) nameToken() string {
	start := p.pos
	for {
		r, size := utf8.DecodeRuneInString(p.rest())
		if !IsNameChar(r) {
			return p.src[start:p.pos]
		}
		p.pos += size
	}
}

func (p *Parser) endTag() {
	if p.depth == p.floor {
		p.fatal(85, "chunk is not well balanced")
		p.pos = len(p.src)
		return
	}
	p.take("</")
	name := p.name()
	p.skipSpace()
	if !p.take(">") {
		p.fatal(73, "expected '>'")
	}
	if opened := p.current.QualifiedName(); name != opened {
		if name == "" {
			name = "unparsable"
		}
		p.fatal(76, "Opening and ending tag mismatch: %s line %d and %s", opened, p.current.Line, name)
	}
	p.close()
}
