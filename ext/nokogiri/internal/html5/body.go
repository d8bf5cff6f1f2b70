package html5

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

func (p *parser) inBody() bool {
	switch p.token.kind {
	case characters:
		if text := p.textWithoutNulls(); text != "" {
			p.reconstruct()
			p.insertText(text)
			p.framesetOK = p.framesetOK && strings.TrimLeft(text, spaces) == ""
		}
	case comment:
		p.insertComment()
	case doctype:
		p.unexpected()
	case startTag:
		p.startInBody()
	case endTag:
		return p.endInBody()
	case endOfFile:
		if len(p.templateModes) > 0 {
			return p.inTemplate()
		}
		p.checkAllClosed()
	}
	return true
}

func (p *parser) textWithoutNulls() string {
	text := strings.ReplaceAll(p.token.data, "\x00", "")
	if len(text) != len(p.token.data) {
		p.unexpected()
	}
	return text
}

func (p *parser) checkAllClosed() {
	if slices.ContainsFunc(p.open, func(e element) bool { return !e.is(impliedEnd|tablePart) && !e.named("body", "html") }) {
		p.unexpected()
	}
}

func (p *parser) closeParagraph() { p.close(buttonScope, "p") }

func isContainer(name string) bool {
	switch name {
	case "address", "article", "aside", "blockquote", "center", "details", "dialog", "dir", "div", "dl", "fieldset",
		"figcaption", "figure", "footer", "header", "hgroup", "main", "menu", "nav", "ol", "search", "section", "summary", "ul":
		return true
	}
	return false
}

func isFormatting(name string) bool {
	switch name {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	}
	return false
}

func (p *parser) startInBody() {
	switch name := p.token.data; name {
	case "html":
		p.unexpected()
		if !p.insideTemplate() {
			p.mergeAttributes(p.open[0].Node)
		}
	case "base", "basefont", "bgsound", "link", "meta", "noframes", "script", "style", "template", "title":
		p.inHead()
	case "body", "frameset":
		p.secondBody()
	case "h1", "h2", "h3", "h4", "h5", "h6":
		p.closeParagraph()
		if p.current().is(heading) {
			p.unexpected()
			p.pop()
		}
		p.insert()
	case "pre", "listing":
		p.closeParagraph()
		p.insert()
		p.skipNewline, p.framesetOK = true, false
	case "form":
		p.startForm()
	case "li":
		p.startListItem("li")
	case "dd", "dt":
		p.startListItem("dd", "dt")
	case "p", "plaintext":
		p.closeParagraph()
		p.insert()
		p.content = p.contentOf(name)
	case "button":
		if p.close(bound, name) {
			p.unexpected()
		}
		p.insertInline()
		p.framesetOK = false
	case "applet", "marquee", "object":
		p.insertInline()
		p.addMarker()
		p.framesetOK = false
	case "table":
		if p.quirks != FullQuirks {
			p.closeParagraph()
		}
		p.insert()
		p.framesetOK, p.mode = false, inTable
	case "image":
		p.unexpected()
		p.token.data = "img"
		p.startInBody()
	case "area", "br", "embed", "img", "keygen", "wbr", "input":
		p.reconstruct()
		p.insertVoid()
		p.framesetOK = p.framesetOK && p.startsHiddenInput()
	case "param", "source", "track":
		p.insertVoid()
	case "hr":
		p.closeParagraph()
		p.insertVoid()
		p.framesetOK = false
	case "xmp":
		p.closeParagraph()
		p.reconstruct()
		fallthrough
	case "textarea", "iframe":
		p.insertWithText()
		p.skipNewline, p.framesetOK = name == "textarea", false
	case "noembed", "noscript":
		if p.contentOf(name) == markup {
			p.insertInline()
		} else {
			p.insertWithText()
		}
	case "select":
		p.insertInline()
		p.framesetOK = false
		if slices.Contains([]mode{inTable, inCaption, inTableBody, inRow, inCell}, p.mode) {
			p.mode = inSelectInTable
		} else {
			p.mode = inSelect
		}
	case "optgroup", "option":
		if p.current().named("option") {
			p.pop()
		}
		p.insertInline()
	case "rb", "rtc":
		p.startRubyPart("")
	case "rp", "rt":
		p.startRubyPart("rtc")
	case "math":
		p.reconstruct()
		p.insertForeign(dom.MathMLURI)
	case "svg":
		p.reconstruct()
		p.insertForeign(dom.SVGURI)
	case "caption", "col", "colgroup", "frame", "head", "tbody", "td", "tfoot", "th", "thead", "tr":
		p.unexpected()
	default:
		if isContainer(name) {
			p.closeParagraph()
			p.insert()
		} else if isFormatting(name) {
			p.startFormatting(name)
		} else {
			p.insertInline()
		}
	}
}

func (p *parser) insertInline() *dom.Node {
	p.reconstruct()
	return p.insert()
}

func (p *parser) startsHiddenInput() bool {
	return p.starts("input") && slices.ContainsFunc(p.token.attributes, func(a attribute) bool {
		return a.name == "type" && vocabulary.Lower(a.value) == "hidden"
	})
}

func (p *parser) secondBody() {
	p.unexpected()
	switch {
	case len(p.open) < 2 || !p.open[1].named("body"):
	case p.starts("body") && !p.insideTemplate():
		p.framesetOK = false
		p.mergeAttributes(p.open[1].Node)
	case p.starts("frameset") && p.framesetOK:
		p.open[1].Unlink()
		p.open = p.open[:1]
		p.insert()
		p.mode = inFrameset
	}
}

func (p *parser) startForm() {
	inTemplate := p.insideTemplate()
	if p.form != nil && !inTemplate {
		p.unexpected()
		return
	}
	p.closeParagraph()
	form := p.insert()
	if !inTemplate {
		p.form = form
	}
}

func (p *parser) startListItem(names ...string) {
	p.framesetOK = false
	for _, e := range slices.Backward(p.open) {
		if e.named(names...) {
			p.close(0, e.Name)
			break
		}
		if e.is(special) && !e.named("address", "div", "p") {
			break
		}
	}
	p.closeParagraph()
	p.insert()
}

func (p *parser) startRubyPart(keep string) {
	if p.inScope(bound, "ruby") {
		p.endImplied(keep)
	}
	p.insert()
}

func (p *parser) startFormatting(name string) {
	if name == "a" {
		if outer := p.activeNamed("a"); outer != nil {
			p.unexpected()
			p.adoptionAgency(name)
			p.deactivate(outer)
			p.removeFromStack(outer)
		}
	}
	p.reconstruct()
	if name == "nobr" && p.inScope(bound, name) {
		p.unexpected()
		p.adoptionAgency(name)
	}
	p.activate(p.insertInline())
}

func (p *parser) endInBody() bool {
	switch name := p.token.data; name {
	case "template":
		p.closeTemplate()
	case "body", "html":
		if !p.inScope(bound, "body") {
			return p.ignore()
		}
		p.checkAllClosed()
		p.mode = afterBody
		return name == "body"
	case "form":
		p.endForm()
	case "p":
		if !p.closeOrComplain(buttonScope, name) {
			p.insertImplied(name)
			p.pop()
		}
	case "li":
		p.closeOrComplain(listScope, name)
	case "dd", "dt", "button", "listing", "pre":
		p.closeOrComplain(bound, name)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		p.closeOrComplain(bound, "h1", "h2", "h3", "h4", "h5", "h6")
	case "applet", "marquee", "object":
		if p.closeOrComplain(bound, name) {
			p.clearToMarker()
		}
	case "br":
		p.unexpected()
		p.token.kind, p.token.attributes = startTag, p.token.attributes[:0]
		p.startInBody()
	default:
		if isContainer(name) {
			p.closeOrComplain(bound, name)
		} else if isFormatting(name) {
			p.adoptionAgency(name)
		} else {
			p.closeOrComplain(special, name)
		}
	}
	return true
}

func (p *parser) endForm() {
	if p.insideTemplate() {
		p.closeOrComplain(bound, "form")
		return
	}
	form := p.form
	p.form = nil
	if i := p.find(bound, "form"); i < 0 || p.open[i].Node != form {
		p.unexpected()
		return
	}
	p.endImplied("")
	if p.current().Node != form {
		p.unexpected()
	}
	p.removeFromStack(form)
}
