package html5

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// An element is an open element, with the standard's categories that it is in.
type element struct {
	*dom.Node
	traits traits
}

type traits uint16

const (
	inHTML traits = 1 << iota
	special
	heading
	impliedEnd      // it ends when its parent does
	tablePart       // so does this, at the end of a template
	htmlIntegration // foreign, but holds HTML
	textIntegration // MathML that holds text
	bound           // searches for an element "in scope" stop here
	listBound
	buttonBound
	tableBound

	listScope   = bound | listBound
	buttonScope = bound | buttonBound
)

func (e element) is(t traits) bool { return e.traits&t != 0 }

func (e element) named(names ...string) bool { return e.is(inHTML) && slices.Contains(names, e.Name) }

func describe(n *dom.Node) element {
	switch n.URI() {
	case dom.SVGURI:
		if n.Name == "foreignObject" || n.Name == "desc" || n.Name == "title" {
			return element{n, special | bound | htmlIntegration}
		}
		return element{n, 0}
	case dom.MathMLURI:
		return element{n, mathTraits(n)}
	}
	return element{n, inHTML | htmlTraits(n.Name)}
}

func mathTraits(n *dom.Node) traits {
	switch n.Name {
	case "mi", "mo", "mn", "ms", "mtext":
		return special | bound | textIntegration
	case "annotation-xml":
		if attr := n.Attribute("encoding"); attr != nil {
			if encoding := vocabulary.Lower(attr.Text()); encoding == "text/html" || encoding == "application/xhtml+xml" {
				return special | bound | htmlIntegration
			}
		}
		return special | bound
	}
	return 0
}

func htmlTraits(name string) traits {
	switch name {
	case "html", "table", "template":
		return special | bound | tableBound
	case "applet", "marquee", "object":
		return special | bound
	case "caption", "td", "th":
		return special | bound | tablePart
	case "colgroup", "tbody", "tfoot", "thead", "tr":
		return special | tablePart
	case "ol", "ul":
		return special | listBound
	case "button":
		return special | buttonBound
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return special | heading
	case "dd", "dt", "li", "p":
		return special | impliedEnd
	case "optgroup", "option", "rb", "rp", "rt", "rtc":
		return impliedEnd
	case "address", "area", "article", "aside", "base", "basefont", "bgsound", "blockquote", "body", "br", "center", "col",
		"details", "dir", "div", "dl", "embed", "fieldset", "figcaption", "figure", "footer", "form", "frame", "frameset",
		"head", "header", "hgroup", "hr", "iframe", "img", "input", "keygen", "link", "listing", "main", "menu", "meta", "nav",
		"noembed", "noframes", "noscript", "param", "plaintext", "pre", "script", "section", "select", "source",
		"style", "summary", "textarea", "title", "track", "wbr", "xmp":
		return special
	}
	return 0
}

func (p *parser) current() element { return p.open[len(p.open)-1] }

func (p *parser) adjustedCurrent() element {
	if len(p.open) == 1 && p.context.Node != nil {
		return p.context
	}
	return p.current()
}

func (p *parser) pop() { p.open = p.open[:len(p.open)-1] }

func (p *parser) indexOf(n *dom.Node) int {
	i := len(p.open) - 1
	for i >= 0 && p.open[i].Node != n {
		i--
	}
	return i
}

// find returns the index of the innermost element with one of names, or -1 if one of the scope's bounds comes first.
func (p *parser) find(scope traits, names ...string) int {
	for i, e := range slices.Backward(p.open) {
		if e.named(names...) {
			return i
		}
		if e.is(scope) {
			break
		}
	}
	return -1
}

func (p *parser) inScope(scope traits, names ...string) bool { return p.find(scope, names...) >= 0 }

func (p *parser) insideTemplate() bool { return len(p.templateModes) > 0 && p.inScope(0, "template") }

func (p *parser) endImplied(except string) {
	for p.current().is(impliedEnd) && p.current().Name != except {
		p.pop()
	}
}

// close ends an element, and all inside it, if it is in scope.
func (p *parser) close(scope traits, names ...string) bool {
	i := p.find(scope, names...)
	if i < 0 {
		return false
	}
	if slices.ContainsFunc(p.open[i+1:], func(e element) bool { return !e.is(impliedEnd | tablePart) }) {
		p.unexpected()
	}
	p.open = p.open[:i]
	return true
}

// closeOrComplain is close for an end tag, which is out of place if it closes nothing.
func (p *parser) closeOrComplain(scope traits, names ...string) bool {
	closed := p.close(scope, names...)
	if !closed {
		p.unexpected()
	}
	return closed
}

func (p *parser) popTo(names ...string) {
	for !p.current().named(names...) && !p.current().named("template", "html") {
		p.pop()
	}
}

// place returns where a new child of target goes: into parent, before next.
func (p *parser) place(target element) (parent, next *dom.Node) {
	if !p.fostering || !target.named("table", "tbody", "tfoot", "thead", "tr") {
		return target.Node, nil
	}
	i := p.find(0, "table", "template")
	switch {
	case i < 0:
		return p.open[0].Node, nil
	case p.open[i].Name == "template":
		return p.open[i].Node, nil
	case p.open[i].Parent == nil:
		return p.open[i-1].Node, nil
	}
	return p.open[i].Parent, p.open[i].Node
}

func (p *parser) newNode(kind dom.Type, name, content string) *dom.Node {
	n := p.doc.New(kind, name, content)
	n.Line = int32(p.lineAt(p.token.start))
	return n
}

func (p *parser) push(n *dom.Node) *dom.Node {
	parent, next := &p.doc.Node, (*dom.Node)(nil)
	if len(p.open) > 0 {
		parent, next = p.place(p.current())
	}
	parent.Insert(n, next)
	p.open = append(p.open, describe(n))
	return n
}

func (p *parser) tagElement() *dom.Node {
	n := p.newNode(dom.Element, p.token.data, "")
	list := n.Attributes()
	for _, attr := range p.token.attributes {
		list.Add(p.doc.New(dom.Attribute, attr.name, attr.value))
	}
	return n
}

func (p *parser) insert() *dom.Node { return p.push(p.tagElement()) }

func (p *parser) insertImplied(name string) *dom.Node {
	return p.push(p.newNode(dom.Element, name, ""))
}

func (p *parser) insertVoid() {
	p.insert()
	p.pop()
	p.acknowledged = true
}

// insertWithText opens an element that holds no markup.
func (p *parser) insertWithText() {
	p.insert()
	p.content, p.originalMode, p.mode = p.contentOf(p.token.data), p.mode, inText
}

func (p *parser) contentOf(name string) content {
	switch name {
	case "title", "textarea":
		return escapableText
	case "style", "xmp", "iframe", "noembed", "noframes":
		return rawText
	case "noscript":
		if p.scripting {
			return rawText
		}
	case "script":
		return scriptText
	case "plaintext":
		return plainText
	}
	return markup
}

func (p *parser) insertComment() {
	parent, next := p.place(p.current())
	parent.Insert(p.newNode(dom.Comment, "", p.token.data), next)
}

func (p *parser) insertText(text string) {
	if text == "" {
		return
	}
	parent, next := p.place(p.current())
	prev, kind := parent.Last, dom.Text
	if next != nil {
		prev = next.Prev
	}
	if p.token.cdata {
		kind = dom.CDATA
	}
	if prev == nil || !prev.IsText() {
		parent.Insert(p.newNode(kind, "", text), next)
		return
	}
	if p.growing == nil {
		p.growing = map[*dom.Node]*strings.Builder{}
	}
	b := p.growing[prev]
	if b == nil {
		b = new(strings.Builder)
		b.WriteString(prev.Content)
		p.growing[prev] = b
	}
	b.WriteString(text)
	prev.Content = b.String()
	if strings.Trim(text, spaces) != "" { // as in Gumbo, the last piece that shows decides
		prev.Type = kind
	}
}

// mergeAttributes gives n those attributes of the current tag that it lacks.
func (p *parser) mergeAttributes(n *dom.Node) {
	var seen dom.NameSet
	count := 0
	for attr := range n.Attr.Onward() {
		seen.Add(attr.Name)
		count++
	}
	list := n.Attributes()
	for _, attr := range p.token.attributes {
		if seen.Add(attr.name) {
			list.Add(p.doc.New(dom.Attribute, attr.name, attr.value))
			count++
		}
	}
	if p.maxAttributes >= 0 && count > p.maxAttributes {
		p.failure, p.pos = errTooManyAttributes, len(p.src)
	}
}

func (p *parser) resetMode() {
	for i, e := range slices.Backward(p.open) {
		last := i == 0
		if last && p.context.Node != nil {
			e = p.context
		}
		p.mode = inBody
		switch {
		case e.named("select"):
			p.mode = inSelect
			if !last && p.inScope(tableBound, "table") {
				p.mode = inSelectInTable
			}
		case e.named("td", "th") && !last:
			p.mode = inCell
		case e.named("tr"):
			p.mode = inRow
		case e.named("tbody", "thead", "tfoot"):
			p.mode = inTableBody
		case e.named("caption"):
			p.mode = inCaption
		case e.named("colgroup"):
			p.mode = inColumnGroup
		case e.named("table"):
			p.mode = inTable
		case e.named("template"):
			p.mode = p.templateModes[len(p.templateModes)-1]
		case e.named("head") && !last:
			p.mode = inHead
		case e.named("frameset"):
			p.mode = inFrameset
		case e.named("html"):
			p.mode = afterHead
			if p.head == nil {
				p.mode = beforeHead
			}
		case !e.named("body"):
			continue
		}
		return
	}
}
