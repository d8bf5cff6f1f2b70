package save

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

var (
	xmlText      = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#13;"}
	asciiText    = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#xD;"}
	xmlAttribute = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\r': "&#13;", '\n': "&#10;", '\t': "&#9;"}
	specialChars = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\r': "&#13;"}
)

// EscapeSpecial returns text in the form that dom's AppendEscaped reads.
func EscapeSpecial(text string) []byte {
	var w writer
	w.escape(text, &specialChars)
	return w.out
}

func hexReference(r rune) string { return fmt.Sprintf("&#x%X;", r) }

func (w *writer) indent(level int) {
	const widest = 60
	if w.Indent != "" {
		for range min(level, widest/len(w.Indent)) {
			w.write(w.Indent)
		}
	}
}

func (w *writer) xml(n *dom.Node, level int, format bool) {
	switch n.Type {
	case dom.XMLDocument, dom.HTMLDocument:
		w.xmlDocument(n.Doc)
	case dom.Fragment:
		for child := range n.First.Onward() {
			w.xml(child, level, format)
		}
	case dom.Element:
		w.xmlElement(n, level, format)
	case dom.Attribute:
		w.xmlAttribute(n)
	case dom.Text:
		if start := len(w.out); w.Encoding == "" {
			w.escape(n.Content, &asciiText)
			w.replaceNonASCII(start, hexReference)
		} else {
			w.escape(n.Content, &xmlText)
		}
	case dom.CDATA:
		w.write("<![CDATA[", strings.ReplaceAll(n.Content, "]]>", "]]]]><![CDATA[>"), "]]>")
	case dom.Instruction:
		w.instruction(n, "?>")
	case dom.Comment:
		w.write("<!--", n.Content, "-->")
	case dom.EntityRef:
		w.write("&", n.Name, ";")
	default:
		w.declaration(n)
	}
}

func (w *writer) instruction(n *dom.Node, end string) {
	w.write("<?", n.Name)
	if n.Content != "" {
		w.write(" ", n.Content)
	}
	w.write(end)
}

func (w *writer) xmlDocument(doc *dom.Document) {
	if !w.has(NoDeclaration) {
		w.write(`<?xml version="`, cmp.Or(doc.Version, "1.0"), `"`)
		if w.Encoding != "" {
			w.write(` encoding="`, w.Encoding, `"`)
		}
		if doc.Standalone != "" {
			w.write(` standalone="`, doc.Standalone, `"`)
		}
		w.write("?>\n")
	}
	if dtd := doc.Subset(); dtd != nil && !w.has(NoXHTML) {
		w.xhtml = isXHTML(dtd.Decl)
	}
	own := doc.Encoding
	doc.Encoding = w.Encoding // attributes go by the document's
	for child := range doc.First.Onward() {
		w.xml(child, 0, w.has(Format))
		w.write("\n")
	}
	doc.Encoding = own
}

func isXHTML(dtd *dom.Decl) bool {
	return dtd.PublicID != nil && strings.HasPrefix(*dtd.PublicID, "-//W3C//DTD XHTML 1.0 ") ||
		dtd.SystemID != nil && strings.HasPrefix(*dtd.SystemID, "http://www.w3.org/TR/xhtml1/DTD/xhtml1-")
}

func (w *writer) definitions(n *dom.Node) {
	for ns := range n.NSDef.Onward() {
		if ns.Name != "xml" {
			w.write(" ", DeclarationName(ns.Name), `="`)
			w.escape(ns.Content, &xmlAttribute)
			w.write(`"`)
		}
	}
}

// DeclarationName returns the attribute that declares a prefix.
func DeclarationName(prefix string) string {
	if prefix == "" {
		return "xmlns"
	}
	return "xmlns:" + prefix
}

func (w *writer) xmlAttribute(attr *dom.Node) {
	w.write(" ")
	w.name(attr)
	if w.xhtml && attr.Bare && vocabulary.IsBooleanAttribute(attr.Name) {
		w.write(`="`, attr.Name, `"`)
	} else {
		w.attributeValue(attr)
	}
}

func (w *writer) attributeValue(attr *dom.Node) {
	w.write(`="`)
	start := len(w.out)
	w.escape(attr.Content, &xmlAttribute)
	for part := range attr.First.Onward() {
		if part.Type == dom.EntityRef {
			w.write("&", part.Name, ";")
		}
		w.escape(part.Content, &xmlAttribute)
	}
	if attr.Doc.Encoding == "" {
		w.replaceNonASCII(start, hexReference)
	}
	w.write(`"`)
}

func (w *writer) xmlElement(n *dom.Node, level int, format bool) {
	w.write("<")
	w.name(n)
	w.definitions(n)
	if w.xhtml && n.Name == "html" && n.NS == nil && n.NSDef == nil {
		w.write(` xmlns="`, dom.XHTMLURI, `"`)
	}
	for attr := range n.Attr.Onward() {
		w.xmlAttribute(attr)
	}
	needsMeta := false
	if w.xhtml {
		w.xhtmlAttributes(n)
		needsMeta = n.Name == "head" && n.Parent != nil && n.Parent.Name == "html" && n.Parent.Parent == &n.Doc.Node &&
			contentTypeMeta(n) == nil
	}
	if n.First == nil && !needsMeta {
		w.endEmpty(n)
		return
	}
	w.write(">")
	if needsMeta {
		w.newline(format, level+1)
		w.write(`<meta http-equiv="Content-Type" content="text/html; charset=`, cmp.Or(w.Encoding, "UTF-8"), `" />`)
	}
	for child := n.First; child != nil && format; child = child.Next { // layout would change the text
		format = child.Type != dom.Text && child.Type != dom.EntityRef && (child.Type != dom.CDATA || w.xhtml)
	}
	for child := range n.First.Onward() {
		if child.Type == dom.CDATA || w.xhtml && child.Type != dom.Element {
			w.newline(format, 0)
		} else {
			w.newline(format, level+1)
		}
		w.xml(child, level+1, format)
	}
	w.newline(format, level)
	w.endTag(n)
}

func (w *writer) newline(format bool, level int) {
	if format {
		w.write("\n")
		w.indent(level)
	}
}

func (w *writer) endTag(n *dom.Node) {
	w.write("</")
	w.name(n)
	w.write(">")
}

func (w *writer) endEmpty(n *dom.Node) {
	switch {
	case w.xhtml && n.Prefix() == "" && (n.NS == nil || n.URI() == dom.XHTMLURI) && vocabulary.HTML4Element(n.Name).Empty:
		w.write(" />")
	case w.xhtml || w.has(NoEmptyTags):
		w.write(">")
		w.endTag(n)
	default:
		w.write("/>")
	}
}

// xhtmlAttributes adds the twins that appendix C of XHTML 1.0 asks for.
func (w *writer) xhtmlAttributes(n *dom.Node) {
	twin := func(name string, of, existing *dom.Node) {
		if of != nil && existing == nil {
			w.write(" ", name)
			w.attributeValue(of)
		}
	}
	if slices.Contains([]string{"a", "p", "div", "img", "map", "applet", "form", "frame", "iframe"}, n.Name) {
		twin("id", n.AttributeNS("name", ""), n.AttributeNS("id", ""))
	}
	lang, xmlLang := n.AttributeNS("lang", ""), cmp.Or(n.AttributeNS("lang", dom.XMLURI), n.Attribute("xml:lang"))
	twin("xml:lang", lang, xmlLang)
	twin("lang", xmlLang, lang)
}
