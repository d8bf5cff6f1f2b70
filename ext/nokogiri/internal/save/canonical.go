package save

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

// The kinds of canonical XML have nokogiri's numbers.
const (
	Canonical10 = iota
	Exclusive10
	Canonical11
)

// A Canonical writes the form of a document that signatures are computed over.
type Canonical struct {
	Mode      int
	Comments  bool
	Inclusive []string                       // prefixes that Exclusive10 keeps even where they are unused
	Visible   func(n, parent *dom.Node) bool // chooses the nodes to write
	writer
	err error
}

var errNoForm = errors.New("canonicalization failed")

var (
	canonicalText      = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#xD;"}
	canonicalAttribute = escapes{'&': "&amp;", '<': "&lt;", '"': "&quot;", '\t': "&#x9;", '\n': "&#xA;", '\r': "&#xD;"}
)

// Write returns the canonical form of doc.
func (c *Canonical) Write(doc *dom.Document) ([]byte, error) {
	afterRoot := false
	for n := range doc.First.Onward() {
		start := len(c.out)
		c.node(n, nil, false)
		switch {
		case n.Type == dom.Element:
			afterRoot = true
		case len(c.out) == start:
		case afterRoot:
			c.out = slices.Insert(c.out, start, '\n')
		default:
			c.write("\n")
		}
	}
	return c.out, c.err
}

// node is given the namespaces that its written ancestors have declared.
func (c *Canonical) node(n *dom.Node, declared map[string]string, parentVisible bool) {
	visible := c.Visible(n, n.Parent)
	switch {
	case n.Type == dom.Element:
		c.element(n, declared, visible, parentVisible)
	case n.Type == dom.EntityRef:
		c.err = errNoForm
	case !visible:
	case n.IsText():
		c.escape(n.Content, &canonicalText)
	case n.Type == dom.Instruction, n.Type == dom.Comment && c.Comments:
		c.xml(n, 0, false)
	}
}

func (c *Canonical) element(n *dom.Node, declared map[string]string, visible, parentVisible bool) {
	if visible {
		c.write("<")
		c.name(n)
		attributes := c.attributes(n, parentVisible)
		declared = c.namespaces(n, attributes, declared)
		for _, attr := range attributes {
			c.attribute(attr.QualifiedName(), attr.Text())
		}
		c.write(">")
	}
	for child := range n.First.Onward() {
		c.node(child, declared, visible)
	}
	if visible {
		c.endTag(n)
	}
}

func (c *Canonical) attribute(name, value string) {
	c.write(" ", name, `="`)
	c.escape(value, &canonicalAttribute)
	c.write(`"`)
}

// attributes includes xml:lang and its kind from ancestors that are left out.
func (c *Canonical) attributes(n *dom.Node, parentVisible bool) (list []*dom.Node) {
	var seen dom.NameSet
	for attr := range n.Attr.Onward() {
		seen.Add(attr.QualifiedName())
		if c.Visible(attr, n) {
			list = append(list, attr)
		}
	}
	for outer := n.Parent; outer != nil && !parentVisible && c.Mode != Exclusive10; outer = outer.Parent {
		for attr := range outer.Attr.Onward() {
			inherited := attr.URI() == dom.XMLURI && (c.Mode == Canonical10 || attr.Name != "id")
			if inherited && seen.Add(attr.QualifiedName()) {
				list = append(list, attr)
			}
		}
	}
	slices.SortFunc(list, func(a, b *dom.Node) int {
		return cmp.Or(strings.Compare(a.URI(), b.URI()), strings.Compare(a.Name, b.Name))
	})
	return list
}

func (c *Canonical) namespaces(n *dom.Node, attributes []*dom.Node, declared map[string]string) map[string]string {
	wanted := map[string]string{}
	for _, ns := range n.Scopes() {
		if ns.Content != "" && !strings.Contains(ns.Content, ":") { // the standard refuses a relative URI
			c.err = errNoForm
		}
		kept := c.Mode != Exclusive10 || slices.Contains(c.Inclusive, cmp.Or(ns.Name, "#default"))
		if kept && c.Visible(ns, n) {
			wanted[ns.Name] = ns.Content
		}
	}
	if c.Mode == Exclusive10 {
		wanted[n.Prefix()] = n.URI()
		for _, attr := range attributes {
			if attr.Prefix() != "" {
				wanted[attr.Prefix()] = attr.URI()
			}
		}
	}
	maps.DeleteFunc(wanted, func(prefix, uri string) bool { return prefix == "xml" || declared[prefix] == uri })
	if len(wanted) == 0 {
		return declared
	}
	for _, prefix := range slices.Sorted(maps.Keys(wanted)) {
		c.attribute(DeclarationName(prefix), wanted[prefix])
	}
	inner := map[string]string{}
	maps.Copy(inner, declared)
	maps.Copy(inner, wanted)
	return inner
}
