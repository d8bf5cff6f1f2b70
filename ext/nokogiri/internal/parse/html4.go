package parse

import (
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// The tokens of HTML4. html4_tree.go decides what they open and close.

func (p *Parser) htmlError(code int, format string, args ...any) {
	p.report(5, dom.Recoverable, code, format, args)
}

// DefaultDoctype returns the DTD of an HTML4 document that names none.
func DefaultDoctype(doc *dom.Document) *dom.Node {
	publicID, systemID := "-//W3C//DTD HTML 4.0 Transitional//EN", "http://www.w3.org/TR/REC-html40/loose.dtd"
	return doc.NewDTD("html", &publicID, &systemID)
}

func (p *Parser) htmlStep() {
	switch {
	case p.phase == atStart:
		p.phase = inProlog
		p.emit(StartDocument, &p.Doc.Node)
		p.skipSpace()
		if p.atEnd() && p.last {
			p.htmlError(4, "Document is empty")
		}
	case p.atEnd():
		for p.depth > 0 && p.phase != finished {
			p.close()
		}
		if p.Doc.Subset() == nil && !p.has(NoDefaultDoctype) {
			p.Doc.Insert(DefaultDoctype(p.Doc), p.Doc.First)
		}
		p.finish()
	case p.phase == inProlog && p.skipSpace():
	case p.sees("</"):
		p.htmlEndTag()
	case p.inRawText():
		p.rawText()
	case p.peek(0) != '<':
		p.htmlText()
	case vocabulary.IsLetter(p.peek(1)):
		p.htmlStartTag()
	case p.sees("<!--"):
		p.htmlComment()
	case p.seesFold("<!doctype"):
		p.htmlDoctype()
	case p.sees("<!"):
		p.htmlError(802, "Incorrectly opened comment")
		p.until(">")
	case p.take("<?"):
		p.htmlInstruction()
	default:
		p.pos++
		p.addProse("<")
	}
}

func (p *Parser) inRawText() bool {
	return p.depth > 0 && (p.current.Name == "script" || p.current.Name == "style")
}

func (p *Parser) rawText() {
	start := p.pos
	for {
		if _, found := p.until("</"); !found {
			break
		}
		ends := p.seesFold(p.current.Name) || !p.has(Recover) && vocabulary.IsLetter(p.peek(0))
		p.pos -= len("</")
		if ends {
			break
		}
		p.htmlError(76, "Element %s embeds close tag", p.current.Name)
		p.pos++
	}
	p.addLeaf(dom.CDATA, "", cleaned(p.src[start:p.pos]))
}

// cleaned drops control characters, and reads a byte that is not UTF-8 as Latin-1.
func cleaned(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !isChar(r) }) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 {
			r = rune(text[0])
		}
		if r == 0 {
			b.WriteByte(' ')
		} else if isChar(r) {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func (p *Parser) htmlText() {
	if p.peek(0) == '&' {
		p.addProse(p.htmlReference())
		return
	}
	text := p.plainText('<')
	if text == "" {
		text = p.oddCharacter()
	}
	if !dom.Blank(text) || !p.atEnd() && p.peek(0) != '<' {
		p.addProse(text)
	} else if p.depth > 0 && (!p.has(NoBlanks) || p.spaceMatters()) || p.current.Type == dom.Fragment {
		p.addText(text)
	}
}

// oddCharacter passes over what plainText has refused, and returns what stands for it.
func (p *Parser) oddCharacter() string {
	r, size := utf8.DecodeRuneInString(p.rest())
	switch r {
	case 0:
		p.htmlError(9, "Char 0x0 out of allowed range")
	case utf8.RuneError:
		p.htmlError(81, "Invalid bytes in character encoding")
	default:
		p.htmlError(9, "Invalid char in CDATA 0x%X", r)
	}
	p.pos += size
	return cleaned(p.src[p.pos-size : p.pos])
}

func (p *Parser) htmlReference() string {
	if p.sees("&#") {
		code, closed := p.characterReference()
		if !closed {
			p.htmlError(7, "htmlParseCharRef: missing semicolon")
		}
		if !isChar(code) {
			p.htmlError(9, "htmlParseCharRef: invalid xmlChar value %d", code)
			return ""
		}
		return string(code)
	}
	start := p.pos
	p.pos++
	name := p.name()
	if name == "" {
		p.htmlError(68, "htmlParseEntityRef: no name")
	} else if !p.sees(";") {
		p.htmlError(23, "htmlParseEntityRef: expecting ';'")
	} else if code := vocabulary.HTML4Entity(name); code != 0 {
		p.pos++
		return string(code)
	}
	return p.src[start:p.pos]
}

func (p *Parser) htmlName() string {
	if c := p.peek(0); vocabulary.IsDigit(c) || c == '-' {
		return ""
	}
	return vocabulary.Lower(p.takeWhile(func(c byte) bool {
		return vocabulary.IsLetter(c) || vocabulary.IsDigit(c) || c == ':' || c == '-' || c == '_' || c == '.'
	}))
}

func (p *Parser) atTagEnd() bool { return p.peek(0) == 0 || p.peek(0) == '>' || p.sees("/>") }

func (p *Parser) htmlStartTag() {
	p.pos++
	n := p.Doc.New(dom.Element, p.htmlName(), "")
	p.makeRoomFor(n.Name)
	misplaced := p.misplaced(n.Name)
	p.htmlAttributes(n)
	n.Line = p.nodeLine()
	if misplaced {
		p.until(">")
		return
	}
	p.openHTML(n)
	description := vocabulary.HTML4Element(n.Name)
	if !description.Known {
		p.htmlError(801, "Tag %s invalid", n.Name)
	}
	if p.take(">") {
		if !description.Empty {
			return
		}
	} else if !p.take("/>") {
		p.htmlError(73, "Couldn't find end of Start Tag %s", n.Name)
		if p.peek(0) == 0 { // a null ends the document here
			p.pos = len(p.src)
		}
	}
	p.close()
}

func (p *Parser) htmlAttributes(n *dom.Node) {
	list := n.Attributes()
	var seen dom.NameSet
	for p.skipSpace(); !p.atTagEnd(); p.skipSpace() {
		attr := p.Doc.New(dom.Attribute, p.htmlName(), "")
		if attr.Name == "" {
			p.htmlError(68, "error parsing attribute name")
			for !p.atTagEnd() && !dom.IsSpace(p.peek(0)) {
				p.pos++
			}
			continue
		}
		p.skipSpace()
		if p.take("=") {
			attr.Content = p.htmlAttributeValue()
		} else if vocabulary.IsBooleanAttribute(attr.Name) && !p.Discard {
			attr.Content = attr.Name
		} else {
			attr.Bare = true
		}
		if seen.Add(attr.Name) {
			list.Add(attr)
		} else {
			p.htmlError(42, "Attribute %s redefined", attr.Name)
		}
	}
}

func (p *Parser) htmlAttributeValue() string {
	p.skipSpace()
	var quote byte
	if p.take(`"`) || p.take("'") {
		quote = p.src[p.pos-1]
	}
	plain := func(c byte) bool {
		return c != 0 && c != '&' && c != quote && (quote != 0 || c != '>' && !dom.IsSpace(c))
	}
	value := p.takeWhile(plain)
	if p.sees("&") {
		text := []byte(value)
		for p.sees("&") {
			text = append(text, p.htmlReference()...)
			text = append(text, p.takeWhile(plain)...)
		}
		value = string(text)
	}
	if quote != 0 && p.peek(0) == quote {
		p.pos++
	} else if quote != 0 {
		p.htmlError(40, "AttValue: %c expected", quote)
	}
	if !utf8.ValidString(value) {
		return cleaned(value)
	}
	return value
}

func (p *Parser) htmlEndTag() {
	p.take("</")
	name := p.htmlName()
	if name == "" {
		return
	}
	p.skipSpace()
	if !p.take(">") {
		p.htmlError(73, "End tag : expected '>'")
		p.until(">")
	}
	p.closeNamed(name)
}

func (p *Parser) htmlComment() {
	p.take("<!--")
	if p.take(">") || p.take("->") {
		p.htmlError(112, "Comment abruptly ended")
		p.addLeaf(dom.Comment, "", "")
		return
	}
	for start := p.pos; ; p.pos-- {
		if _, found := p.until("--"); !found {
			p.htmlError(45, "Comment not terminated \n<!--%.50s", p.src[start:])
			return
		}
		text := p.src[start : p.pos-2]
		if p.take("!>") {
			p.htmlError(45, "Comment incorrectly closed by '--!>'")
		} else if !p.take(">") {
			continue
		}
		p.addLeaf(dom.Comment, "", cleaned(text))
		return
	}
}

func (p *Parser) htmlInstruction() {
	name := p.name()
	if name == "" {
		p.htmlError(46, "PI is not started correctly")
		return
	}
	if !p.skipSpace() && !p.sees(">") {
		p.htmlError(65, "ParsePI: PI %s space expected", name)
	}
	if text, closed := p.until(">"); closed {
		p.addLeaf(dom.Instruction, name, cleaned(text))
	} else {
		p.htmlError(47, "ParsePI: PI %s never end ...", name)
	}
}

func (p *Parser) htmlDoctype() {
	if p.phase != inProlog || p.Doc.Subset() != nil {
		p.htmlError(800, "Misplaced DOCTYPE declaration")
	}
	p.pos += len("<!doctype")
	name := p.spacedName()
	if name == "" {
		p.htmlError(68, "htmlParseDocTypeDecl : no DOCTYPE name !")
	}
	publicID, systemID := p.externalID()
	if !p.take(">") {
		p.htmlError(61, "DOCTYPE improperly terminated")
		p.until(">")
	}
	if p.Doc.Subset() == nil && p.fragment == nil {
		p.Doc.Insert(p.Doc.NewDTD(name, publicID, systemID), p.Doc.First)
	}
}
