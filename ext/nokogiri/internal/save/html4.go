package save

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

var html4Text = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;"}

func childNamed(n *dom.Node, name string) *dom.Node {
	if n == nil {
		return nil
	}
	for child := range n.First.Onward() {
		if child.Type == dom.Element && strings.EqualFold(child.Name, name) {
			return child
		}
	}
	return nil
}

func contentTypeMeta(head *dom.Node) *dom.Node {
	for child := range head.First.Onward() {
		equiv := child.Attribute("http-equiv")
		if child.Name == "meta" && equiv != nil && strings.EqualFold(equiv.Text(), "Content-Type") {
			return child
		}
	}
	return nil
}

// labelEncoding makes the <meta> of a document name the encoding that it is written in. As in libxml2, the change lasts.
func (w *writer) labelEncoding(doc *dom.Document) {
	head := childNamed(childNamed(&doc.Node, "html"), "head")
	if head == nil {
		return
	}
	meta, content := contentTypeMeta(head), ""
	if meta != nil && meta.Attribute("content") != nil {
		content = meta.Attribute("content").Text()
	}
	if w.Encoding == "" {
		if at := strings.Index(vocabulary.Lower(content), "charset="); at >= 0 {
			w.Encoding = strings.TrimSpace(content[at+len("charset="):])
		}
		return
	}
	if meta == nil {
		meta = doc.New(dom.Element, "meta", "")
		meta.SetAttribute("http-equiv", "Content-Type")
		head.Insert(meta, head.First)
	}
	if !strings.Contains(vocabulary.Lower(content), vocabulary.Lower(w.Encoding)) {
		meta.SetAttribute("content", "text/html; charset="+w.Encoding)
	}
}

func (w *writer) html4Top(n *dom.Node) {
	w.Encoding = cmp.Or(w.Encoding, n.Doc.Encoding)
	w.labelEncoding(n.Doc)
	w.html4(n)
	if w.Encoding == "" {
		w.replaceNonASCII(0, func(r rune) string {
			if name := vocabulary.HTML4EntityName(r); name != "" {
				return "&" + name + ";"
			}
			return decimalReference(r)
		})
	}
}

func (w *writer) html4(n *dom.Node) {
	switch n.Type {
	case dom.XMLDocument, dom.HTMLDocument:
		if dtd := n.Doc.Subset(); dtd != nil {
			w.write("<!DOCTYPE ", dtd.Name)
			if id := dtd.Decl.SystemID; dtd.Decl.PublicID != nil || id == nil || *id != "about:legacy-compat" {
				w.externalID(dtd.Decl.PublicID, id)
			}
			w.write(">\n")
		}
		w.html4Children(n)
		w.write("\n")
	case dom.Fragment:
		w.html4Children(n)
	case dom.Element:
		w.html4Element(n)
	case dom.Attribute:
		w.html4Attribute(n)
	case dom.Text:
		if n.Parent != nil && (strings.EqualFold(n.Parent.Name, "script") || strings.EqualFold(n.Parent.Name, "style")) {
			w.write(n.Content)
		} else {
			w.escape(withoutControls(n.Content), &html4Text)
		}
	case dom.CDATA:
		w.write(n.Content)
	case dom.Instruction:
		w.instruction(n, ">")
	case dom.Comment, dom.EntityRef:
		w.xml(n, 0, false)
	}
}

func withoutControls(text string) string {
	for i := range len(text) {
		if text[i] < ' ' && !dom.IsSpace(text[i]) {
			return strings.Map(func(r rune) rune {
				if r < ' ' && !dom.IsSpace(byte(r)) {
					return -1
				}
				return r
			}, text)
		}
	}
	return text
}

func (w *writer) html4Children(n *dom.Node) {
	for child := range n.First.Onward() {
		w.html4(child)
	}
}

// takesLines is false for p, pre and param, and so for any name that starts as theirs do.
func takesLines(n *dom.Node) bool {
	return n != nil && n.Type == dom.Element && !strings.HasPrefix(n.Name, "p")
}

func (w *writer) breakBeside(n *dom.Node, wanted bool) {
	if wanted && n != nil && n.Type != dom.Text && n.Type != dom.EntityRef {
		w.write("\n")
	}
}

func (w *writer) html4Element(n *dom.Node) {
	var description vocabulary.Element
	if n.NS == nil {
		description = vocabulary.HTML4Element(vocabulary.Lower(n.Name))
	}
	block := w.has(Format) && description.Block()
	w.write("<")
	w.name(n)
	w.definitions(n)
	for attr := range n.Attr.Onward() {
		w.html4Attribute(attr)
	}
	w.write(">")
	emptyItem := n.First == nil && description.Known && n.Name == "li"
	if !description.Empty && !emptyItem {
		spread := block && n.First != n.Last && takesLines(n)
		w.breakBeside(n.First, spread)
		w.html4Children(n)
		w.breakBeside(n.Last, spread)
		w.endTag(n)
	}
	w.breakBeside(n.Next, block && takesLines(n.Parent))
}

func (w *writer) html4Attribute(attr *dom.Node) {
	w.write(" ")
	w.name(attr)
	if attr.Bare || vocabulary.IsBooleanAttribute(attr.Name) {
		return
	}
	var value writer
	value.escape(withoutControls(attr.Text()), &html4Text)
	text := string(value.out)
	if holdsURL(attr) {
		text = escapeURL(strings.TrimLeft(text, " \t\r\n"))
	}
	w.write("=")
	w.quoted(text)
}

func holdsURL(attr *dom.Node) bool {
	if attr.NS != nil || attr.Parent == nil || attr.Parent.NS != nil {
		return false
	}
	name := vocabulary.Lower(attr.Name)
	return name == "href" || name == "action" || name == "src" || name == "name" && strings.EqualFold(attr.Parent.Name, "a")
}

func escapeURL(url string) string {
	escaped := make([]byte, 0, len(url))
	for _, c := range []byte(url) {
		if c <= ' ' || c >= 0x7F {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}
