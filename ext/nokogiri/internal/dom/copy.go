package dom

import "github.com/garv-vm/garv/internal/heap"

// A Depth says how much of a node a copy has.
type Depth int

// The depths have the numbers that Node#dup takes.
const (
	NameOnly       Depth = 0
	Deep           Depth = 1
	WithAttributes Depth = 2
)

// Copy returns an unlinked copy of n that d owns. It declares the namespaces that n takes from its ancestors.
func (d *Document) Copy(n *Node, depth Depth) *Node {
	top := d.copyAlone(n)
	if depth == NameOnly || n.Type == Attribute {
		return top
	}
	top.copyTag(n, top)
	if depth == WithAttributes {
		return top
	}
	for from, to := n, top; ; { // they walk in step, with no recursion
		if from.First != nil {
			from = from.First
		} else {
			for from != n && from.Next == nil {
				from, to = from.Parent, to.Parent
			}
			if from == n {
				return top
			}
			from, to = from.Next, to.Parent
		}
		child := d.copyAlone(from)
		if to.Type != DTD || !to.Declare(child) {
			to.Append(child)
		}
		child.copyTag(from, top)
		to = child
	}
}

func (d *Document) copyAlone(n *Node) *Node {
	c := heap.Counted(&Node{Type: n.Type, Bare: n.Bare, Line: n.Line, Name: n.Name, Content: n.Content, Doc: d})
	if n.Type == Attribute {
		for child := range n.First.Onward() {
			c.Append(d.copyAlone(child))
		}
	}
	if n.Decl != nil {
		decl := *n.Decl
		decl.entities, decl.attributes = nil, nil
		c.Decl = &decl
	}
	return c
}

// copyTag gives n the namespaces and attributes of from.
func (n *Node) copyTag(from, top *Node) {
	definitions, attributes := n.Definitions(), n.Attributes()
	for ns := range from.NSDef.Onward() {
		definitions.Add(n.Doc.copyAlone(ns))
	}
	n.NS = n.borrow(from.NS, top)
	for attr := range from.Attr.Onward() {
		attributes.Add(n.Doc.copyAlone(attr)).NS = n.borrow(attr.NS, top)
	}
}

// borrow finds the copy's own form of ns, and declares it on top if there is none.
func (n *Node) borrow(ns, top *Node) *Node {
	if ns == nil {
		return nil
	}
	if found := n.LookupPrefix(ns.Name); found != nil {
		return found
	}
	return top.Define(ns.Name, ns.Content)
}

// Duplicate copies the document, with its nodes if deep.
func (d *Document) Duplicate(deep bool) *Document {
	c := NewDocument(d.Type)
	c.Version, c.Encoding, c.URL, c.Standalone = d.Version, d.Encoding, d.URL, d.Standalone
	for child := d.First; child != nil && deep; child = child.Next {
		c.Append(c.Copy(child, Deep))
	}
	return c
}
