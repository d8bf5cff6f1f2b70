package html5

import (
	"slices"
	"strings"
	"sync"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// SVG and MathML.

func (p *parser) foreignRulesApply() bool {
	if len(p.open) == 0 || p.token.kind == endOfFile {
		return false
	}
	e := p.adjustedCurrent()
	textOrStart := p.token.kind == characters || p.token.kind == startTag
	switch {
	case e.is(inHTML), e.is(htmlIntegration) && textOrStart:
		return false
	case e.is(textIntegration) && textOrStart:
		return p.starts("mglyph", "malignmark")
	}
	return e.Name != "annotation-xml" || e.URI() != dom.MathMLURI || !p.starts("svg")
}

func (p *parser) inForeignContent() bool {
	switch {
	case p.token.kind == characters:
		if strings.Contains(p.token.data, "\x00") {
			p.unexpected()
		}
		p.insertText(withoutNulls(p.token.data))
		p.framesetOK = p.framesetOK && strings.TrimLeft(p.token.data, spaces+"\x00") == ""
	case p.token.kind == comment, p.token.kind == doctype:
		return p.inBody()
	case p.breaksOut():
		p.unexpected()
		for !p.current().is(inHTML | htmlIntegration | textIntegration) {
			p.pop()
		}
		return p.processAsHTML()
	case p.token.kind == startTag:
		p.insertForeign(p.adjustedCurrent().URI())
	default:
		return p.endInForeignContent()
	}
	return true
}

func (p *parser) processAsHTML() bool {
	for !p.process(p.mode) {
	}
	return true
}

func (p *parser) breaksOut() bool {
	if p.starts("font") {
		return slices.ContainsFunc(p.token.attributes, func(a attribute) bool {
			return a.name == "color" || a.name == "face" || a.name == "size"
		})
	}
	return p.ends("br", "p") || p.starts("b", "big", "blockquote", "body", "br", "center", "code", "dd", "div", "dl", "dt", "em",
		"embed", "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr", "i", "img", "li", "listing", "menu", "meta", "nobr", "ol", "p",
		"pre", "ruby", "s", "small", "span", "strong", "strike", "sub", "sup", "table", "tt", "u", "ul", "var")
}

func (p *parser) endInForeignContent() bool {
	if vocabulary.Lower(p.current().Name) != p.token.data {
		p.unexpected()
	}
	for i := len(p.open) - 1; i > 0; i-- {
		if vocabulary.Lower(p.open[i].Name) == p.token.data {
			p.open = p.open[:i]
			break
		}
		if p.open[i-1].is(inHTML) {
			return p.processAsHTML()
		}
	}
	return true
}

var svgNames = sync.OnceValues(func() (elements, attributes map[string]string) {
	byLowerCase := func(names string) map[string]string {
		table := map[string]string{}
		for name := range strings.FieldsSeq(names) {
			table[strings.ToLower(name)] = name
		}
		return table
	}
	return byLowerCase(svgElements), byLowerCase(svgAttributes)
})

func (p *parser) insertForeign(uri string) {
	n := p.tagElement()
	elements, attributes := svgNames()
	if uri == dom.SVGURI {
		n.NS = p.namespace("svg", uri)
	} else {
		n.NS = p.namespace("math", uri)
		elements, attributes = nil, map[string]string{"definitionurl": "definitionURL"}
	}
	if proper, found := elements[n.Name]; found {
		n.Name = proper
	}
	for attr := range n.Attr.Onward() {
		switch attr.Name {
		case "xlink:actuate", "xlink:arcrole", "xlink:href", "xlink:role", "xlink:show", "xlink:title", "xlink:type":
			attr.NS = p.namespace("xlink", dom.XLinkURI)
		case "xml:lang", "xml:space":
			attr.NS = p.namespace("xml", dom.XMLURI)
		case "xmlns", "xmlns:xlink":
			attr.NS = p.namespace("xmlns", dom.XMLNSURI)
		}
		if attr.NS != nil {
			_, attr.Name = dom.SplitName(attr.Name)
		} else if proper, found := attributes[attr.Name]; found {
			attr.Name = proper
		}
	}
	p.push(n)
	if p.token.selfClosing {
		p.pop()
		p.acknowledged = true
	}
}

// namespace returns one that is declared nowhere yet, since elements still move.
func (p *parser) namespace(prefix, uri string) *dom.Node {
	if p.namespaces == nil {
		p.namespaces = map[string]*dom.Node{}
	}
	if p.namespaces[prefix] == nil {
		p.namespaces[prefix] = p.doc.New(dom.Namespace, prefix, uri)
	}
	return p.namespaces[prefix]
}

// declareNamespaces has each child of root declare those that are used inside it.
func (p *parser) declareNamespaces(root *dom.Node) {
	for top := root.First; top != nil && p.namespaces != nil; top = top.Next {
		declare := func(n *dom.Node) {
			if n.NS == nil {
				return
			}
			declared := top.LookupPrefix(n.NS.Name)
			if declared == nil {
				declared = top.Define(n.NS.Name, n.NS.Content)
			}
			n.NS = declared
		}
		for n := top; n != nil; n = n.Following(top) {
			declare(n)
			for attr := range n.Attr.Onward() {
				declare(attr)
			}
		}
	}
}
