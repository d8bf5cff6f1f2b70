// Package dom is the tree of an XML or HTML document, in the shape that nokogiri shows to Ruby.
//
// Everything is a Node. An element has three lists, each linked by Next and Prev:
//
//	<a xmlns:x="u" id="1">hi<b/></a>
//
//	a ── NSDef ──> x="u"
//	  ── Attr  ──> id="1"
//	  ── First ──> "hi" <──> b
//
// All text is UTF-8.
package dom

import (
	"iter"
	"strings"

	"github.com/garv-vm/garv/internal/heap"
)

// A Type has the number that Node#type gives.
type Type uint8

// The types of node.
const (
	Element       Type = 1
	Attribute     Type = 2
	Text          Type = 3
	CDATA         Type = 4
	EntityRef     Type = 5
	Instruction   Type = 7
	Comment       Type = 8
	XMLDocument   Type = 9
	Fragment      Type = 11
	HTMLDocument  Type = 13
	DTD           Type = 14
	ElementDecl   Type = 15
	AttributeDecl Type = 16
	EntityDecl    Type = 17
	Namespace     Type = 18
)

// A Node is any part of a document. A namespace keeps its prefix in Name and its URI in Content.
// An attribute keeps its value in Content until something needs it as children.
type Node struct {
	Type Type
	Bare bool  // an attribute with no value, or an element written as <a/>
	mark uint8 // zero, except during one walk
	Line int32

	Name, Content string

	Parent, First, Last, Prev, Next *Node
	Attr, NSDef                     *Node
	NS                              *Node // the namespace that Name is in
	Doc                             *Document
	Decl                            *Decl // for a DTD and its declarations

	Wrapper any // the object that stands for this node outside
}

// A Document is the root of a tree, and owns the nodes that have been cut from it too.
type Document struct {
	Node
	Version, Encoding, URL string
	Standalone             string // "yes", "no" or empty
	ExternalSubset         *Node
	subset                 *Node // the latest DTD to have been put in the tree
	xmlNamespace           *Node
	growing                *strings.Builder // has the content that Extend last made
}

// NewDocument makes an empty XMLDocument or HTMLDocument.
func NewDocument(kind Type) *Document {
	d := &Document{Version: "1.0"}
	d.Type, d.Doc = kind, d
	if kind == HTMLDocument {
		d.Version, d.Standalone = "", "yes"
	}
	return d
}

// New makes a node that is not yet in the tree.
func (d *Document) New(kind Type, name, content string) *Node {
	return heap.Counted(&Node{Type: kind, Name: name, Content: content, Doc: d})
}

// Root returns the top element, or nil.
func (d *Document) Root() *Node { return d.First.ElementFrom() }

// IsDocument reports whether n is the Node of a Document.
func (n *Node) IsDocument() bool { return n.Type == XMLDocument || n.Type == HTMLDocument }

// IsText reports whether n is text or CDATA.
func (n *Node) IsText() bool { return n.Type == Text || n.Type == CDATA }

// ElementFrom returns the first element among n and the siblings after it. n may be nil.
func (n *Node) ElementFrom() *Node {
	for n != nil && n.Type != Element {
		n = n.Next
	}
	return n
}

// ElementUpTo returns the last element among n and the siblings before it. n may be nil.
func (n *Node) ElementUpTo() *Node {
	for n != nil && n.Type != Element {
		n = n.Prev
	}
	return n
}

// Onward yields n, which may be nil, and the rest of its list. The loop may unlink the node that it is given.
func (n *Node) Onward() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil; {
			next := at.Next
			if !yield(at) {
				return
			}
			at = next
		}
	}
}

// Following returns the node after n in document order, or nil at the end of root. It does not enter a DTD.
func (n *Node) Following(root *Node) *Node {
	if n.First != nil && n.Type != DTD {
		return n.First
	}
	return n.After(root)
}

// After is like Following, but passes over n's descendants.
func (n *Node) After(root *Node) *Node {
	for ; n != root && n != nil; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// Height returns how many levels of descendants n has.
func (n *Node) Height() (height int) {
	for at, level := n, 0; ; {
		if at.First != nil {
			at, level = at.First, level+1
			height = max(height, level)
			continue
		}
		for at != n && at.Next == nil {
			at, level = at.Parent, level-1
		}
		if at == n {
			return height
		}
		at = at.Next
	}
}

// Text returns the characters of n and its descendants, with entities expanded.
func (n *Node) Text() string {
	if n.First == nil && n.Type != EntityRef || n.Type == EntityDecl {
		return n.Content
	}
	if only := n.First; only != nil && only == n.Last && only.IsText() {
		return only.Content
	}
	var b strings.Builder
	n.writeText(&b)
	return b.String()
}

func (n *Node) writeText(b *strings.Builder) {
	for at := n; at != nil; at = at.Following(n) {
		if at.IsText() {
			b.WriteString(at.Content)
		} else if at.Type == EntityRef {
			n.Doc.writeEntity(b, at.Name)
		}
	}
}

func (d *Document) writeEntity(b *strings.Builder, name string) {
	entity := d.Entity(name)
	if entity == nil || entity.mark != 0 { // the mark stops one that contains itself
		b.WriteString(Predefined(name))
		return
	}
	if entity.First == nil {
		entity.AppendEscaped(entity.Content)
	}
	entity.mark = 1
	entity.writeText(b)
	entity.mark = 0
}

// IsSpace reports whether c is white space in XML.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// Blank reports whether s is all white space.
func Blank(s string) bool {
	for i := range len(s) {
		if !IsSpace(s[i]) {
			return false
		}
	}
	return true
}

// Lang returns the xml:lang in force at n.
func (n *Node) Lang() (string, bool) {
	for ; n != nil; n = n.Parent {
		if attr := n.AttributeNS("lang", XMLURI); attr != nil {
			return attr.Text(), true
		}
	}
	return "", false
}

// The levels of an Error.
const (
	Warning = 1 + iota
	Recoverable
	Fatal
)

// XPathDomain is the Domain of an Error in an expression.
const XPathDomain = 12

// An Error is a fault in a document or an expression. Its domain and code have libxml2's numbers.
type Error struct {
	Domain, Code, Level int
	Line, Column        int
	Message             string
	Subjects            []string // the names in the message
}

func (e *Error) Error() string { return e.Message }
