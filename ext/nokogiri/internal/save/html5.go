package save

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

var html5Attribute = escapes{'&': "&amp;", '"': "&quot;"}

// HTML5 writes n in UTF-8, as the standard says. With keepNewline, a <pre> that starts with a newline will read back the same.
func HTML5(n *dom.Node, keepNewline bool) []byte {
	var w writer
	w.html5(n, keepNewline)
	return w.out
}

// LosesNewline reports whether n starts with a newline that a parser would skip.
func LosesNewline(n *dom.Node) bool {
	return (n.Name == "pre" || n.Name == "textarea" || n.Name == "listing") &&
		n.First != nil && n.First.Type == dom.Text && strings.HasPrefix(n.First.Content, "\n")
}

func isVoid(n *dom.Node) bool {
	switch n.Name {
	case "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input", "keygen", "link", "meta",
		"param", "source", "track", "wbr":
		return n.NS == nil
	}
	return false
}

func holdsRawText(n *dom.Node) bool {
	switch n.Name {
	case "iframe", "noembed", "noframes", "noscript", "plaintext", "script", "style", "xmp":
		return n.NS == nil && n.Type == dom.Element
	}
	return false
}

func (w *writer) html5Escape(text string, table *escapes) {
	for {
		before, after, found := strings.Cut(text, "\u00A0")
		w.escape(before, table)
		if !found {
			return
		}
		w.write("&nbsp;")
		text = after
	}
}

// html5Name gives the namespaces that HTML knows their fixed prefixes.
func (w *writer) html5Name(n *dom.Node) {
	prefix, attribute := n.Prefix(), n.Type == dom.Attribute
	switch uri := n.URI(); {
	case !attribute && (uri == dom.XHTMLURI || uri == dom.SVGURI || uri == dom.MathMLURI), uri == dom.XMLNSURI && n.Name == "xmlns":
		prefix = ""
	case attribute && uri == dom.XLinkURI:
		prefix = "xlink"
	case attribute && uri == dom.XMLURI:
		prefix = "xml"
	}
	if prefix == "" {
		w.write(n.Name)
	} else {
		_, local := dom.SplitName(n.Name)
		w.write(prefix, ":", local)
	}
}

func (w *writer) html5(n *dom.Node, keepNewline bool) {
	switch n.Type {
	case dom.Element:
		w.html5Element(n, keepNewline)
	case dom.Attribute:
		w.html5Name(n)
		w.write(`="`)
		w.html5Escape(n.Text(), &html5Attribute)
		w.write(`"`)
	case dom.Text:
		if n.Parent != nil && holdsRawText(n.Parent) {
			w.write(n.Content)
		} else {
			w.html5Escape(n.Content, &html4Text)
		}
	case dom.Instruction:
		w.write("<?", n.Content, ">")
	case dom.DTD:
		w.write("<!DOCTYPE ", n.Name, ">")
	case dom.XMLDocument, dom.HTMLDocument, dom.Fragment:
		for child := range n.First.Onward() {
			w.html5(child, keepNewline)
		}
	default:
		w.xml(n, 0, false)
	}
}

func (w *writer) html5Element(n *dom.Node, keepNewline bool) {
	w.write("<")
	w.html5Name(n)
	for attr := range n.Attr.Onward() {
		w.write(" ")
		w.html5(attr, false)
	}
	w.write(">")
	if isVoid(n) {
		return
	}
	if keepNewline && LosesNewline(n) {
		w.write("\n")
	}
	for child := range n.First.Onward() {
		w.html5(child, keepNewline)
	}
	w.write("</")
	w.html5Name(n)
	w.write(">")
}
