package html5

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

// The modes before and after the body.

const spaces = " \t\n\f\r"

func (p *parser) starts(names ...string) bool {
	return p.token.kind == startTag && slices.Contains(names, p.token.data)
}

func (p *parser) ends(names ...string) bool {
	return p.token.kind == endTag && slices.Contains(names, p.token.data)
}

func (p *parser) startsHeadContent() bool {
	return p.starts("base", "basefont", "bgsound", "link", "meta", "noframes", "script", "style", "template", "title")
}

// leadingSpace takes the white space from the start of a text token, and reports whether that was all of it.
func (p *parser) leadingSpace() (space string, all bool) {
	if p.token.kind != characters {
		return "", false
	}
	text := p.token.data
	p.token.data = strings.TrimLeft(text, spaces)
	p.token.start = min(p.token.start+len(text)-len(p.token.data), p.pos)
	return text[:len(text)-len(p.token.data)], p.token.data == ""
}

// routine handles what most modes treat alike: white space, comments, doctypes and a second <html>.
func (p *parser) routine() (done bool) {
	switch {
	case p.token.kind == characters:
		space, all := p.leadingSpace()
		p.insertText(space)
		return all
	case p.token.kind == comment:
		p.insertComment()
	case p.token.kind == doctype:
		p.unexpected()
	case p.starts("html"):
		return p.inBody()
	default:
		return false
	}
	return true
}

func (p *parser) ignore() bool {
	p.unexpected()
	return true
}

func (p *parser) initial() bool {
	if _, all := p.leadingSpace(); all {
		return true
	}
	if p.token.kind == comment {
		p.doc.Append(p.newNode(dom.Comment, "", p.token.data))
		return true
	}
	p.mode, p.quirks = beforeHTML, FullQuirks
	if p.token.kind != doctype {
		p.unexpected()
		return false
	}
	dtd := p.doc.NewDTD(p.token.data, p.token.publicID, p.token.systemID)
	if !p.token.forceQuirks {
		p.quirks = QuirksOf(dtd)
	}
	for _, id := range []**string{&dtd.Decl.PublicID, &dtd.Decl.SystemID} {
		if *id != nil && **id == "" {
			*id = nil
		}
	}
	p.doc.Insert(dtd, p.doc.First)
	return true
}

// beforeHead is also the mode before <html>.
func (p *parser) beforeHead() bool {
	_, blank := p.leadingSpace()
	switch {
	case blank:
		return true
	case p.token.kind == comment && p.mode == beforeHTML:
		p.doc.Append(p.newNode(dom.Comment, "", p.token.data))
		return true
	case p.token.kind == doctype, p.token.kind == endTag && !p.ends("head", "body", "html", "br"):
		return p.ignore()
	case p.mode == beforeHTML:
		p.mode = beforeHead
		_, done := p.insertOrImply("html")
		return done
	case p.routine():
		return true
	}
	head, done := p.insertOrImply("head")
	p.head, p.mode = head, inHead
	return done
}

func (p *parser) insertOrImply(name string) (n *dom.Node, written bool) {
	if p.starts(name) {
		return p.insert(), true
	}
	return p.insertImplied(name), false
}

func (p *parser) inHead() bool {
	switch {
	case p.routine():
	case p.starts("base", "basefont", "bgsound", "link", "meta"):
		p.insertVoid()
	case p.starts("noscript") && !p.scripting:
		p.insert()
		p.mode = inHeadNoscript
	case p.starts("title", "noscript", "noframes", "style", "script"):
		p.insertWithText()
	case p.starts("template"):
		p.insert()
		p.addMarker()
		p.framesetOK, p.mode = false, inTemplate
		p.templateModes = append(p.templateModes, inTemplate)
	case p.ends("template"):
		p.closeTemplate()
	case p.starts("head"), p.token.kind == endTag && !p.ends("head", "body", "html", "br"):
		p.unexpected()
	default:
		p.pop()
		p.mode = afterHead
		return p.ends("head")
	}
	return true
}

func (p *parser) closeTemplate() {
	if p.closeOrComplain(0, "template") {
		p.clearToMarker()
		p.templateModes = p.templateModes[:len(p.templateModes)-1]
		p.resetMode()
	}
}

func (p *parser) inHeadNoscript() bool {
	switch {
	case p.routine():
		return true
	case p.starts("basefont", "bgsound", "link", "meta", "noframes", "style"):
		return p.inHead()
	case p.starts("head", "noscript"), p.token.kind == endTag && !p.ends("noscript", "br"):
		return p.ignore()
	case !p.ends("noscript"):
		p.unexpected()
	}
	p.pop()
	p.mode = inHead
	return p.ends("noscript")
}

func (p *parser) afterHead() bool {
	switch {
	case p.routine():
	case p.starts("body"):
		p.insert()
		p.framesetOK, p.mode = false, inBody
	case p.starts("frameset"):
		p.insert()
		p.mode = inFrameset
	case p.startsHeadContent():
		p.unexpected()
		p.open = append(p.open, describe(p.head))
		p.inHead()
		p.removeFromStack(p.head)
	case p.ends("template"):
		p.closeTemplate()
	case p.starts("head"), p.token.kind == endTag && !p.ends("body", "html", "br"):
		p.unexpected()
	default:
		p.insertImplied("body")
		p.mode = inBody
		return false
	}
	return true
}

func (p *parser) inText() bool {
	if p.token.kind == characters {
		p.insertText(p.token.data)
		return true
	}
	if p.token.kind == endOfFile {
		p.unexpected()
	}
	p.pop()
	p.mode = p.originalMode
	return p.token.kind == endTag
}

func (p *parser) inTemplate() bool {
	switch {
	case p.startsHeadContent(), p.ends("template"):
		return p.inHead()
	case p.token.kind == endTag:
		return p.ignore()
	case p.token.kind == endOfFile:
		if !p.insideTemplate() {
			return true
		}
		p.unexpected()
		p.closeTemplate()
		return false
	case p.token.kind != startTag:
		return p.inBody()
	case p.starts("caption", "colgroup", "tbody", "tfoot", "thead"):
		p.mode = inTable
	case p.starts("col"):
		p.mode = inColumnGroup
	case p.starts("tr"):
		p.mode = inTableBody
	case p.starts("td", "th"):
		p.mode = inRow
	default:
		p.mode = inBody
	}
	p.templateModes[len(p.templateModes)-1] = p.mode
	return false
}

// afterBody is also the mode after </html>.
func (p *parser) afterBody() bool {
	switch {
	case p.token.kind == characters && strings.Trim(p.token.data, spaces) == "", p.token.kind == doctype, p.starts("html"):
		return p.inBody()
	case p.token.kind == comment && p.mode == afterBody:
		p.open[0].Append(p.newNode(dom.Comment, "", p.token.data))
	case p.token.kind == comment:
		p.doc.Append(p.newNode(dom.Comment, "", p.token.data))
	case p.ends("html") && p.mode == afterBody:
		if p.context.Node != nil {
			return p.ignore()
		}
		p.mode = afterAfterBody
	case p.token.kind != endOfFile:
		p.unexpected()
		p.mode = inBody
		return false
	}
	return true
}

// inFrameset is also the two modes after it.
func (p *parser) inFrameset() bool {
	inside := p.mode == inFrameset
	switch {
	case p.token.kind == comment && p.mode == afterAfterFrameset:
		p.doc.Append(p.newNode(dom.Comment, "", p.token.data))
	case p.routine(), p.token.kind == endOfFile:
	case p.token.kind == characters:
		p.unexpected()
		p.insertText(strings.Map(keepSpace, p.token.data))
	case p.starts("noframes"):
		return p.inHead()
	case inside && p.starts("frameset"):
		p.insert()
	case inside && p.starts("frame"):
		p.insertVoid()
	case inside && p.ends("frameset") && len(p.open) > 1:
		p.pop()
		if p.context.Node == nil && !p.current().named("frameset") {
			p.mode = afterFrameset
		}
	case p.mode == afterFrameset && p.ends("html"):
		p.mode = afterAfterFrameset
	default:
		p.unexpected()
	}
	return true
}

func keepSpace(r rune) rune {
	if strings.ContainsRune(spaces, r) {
		return r
	}
	return -1
}
