package dom

import (
	"strconv"
	"strings"
)

// Unlink cuts n from its parent.
func (n *Node) Unlink() {
	if n.Doc.ExternalSubset == n {
		n.Doc.ExternalSubset = nil
	}
	if parent := n.Parent; parent != nil {
		switch n {
		case parent.Attr:
			parent.Attr = n.Next
		case parent.NSDef:
			parent.NSDef = n.Next
		case parent.First:
			parent.First = n.Next
		}
		if parent.Last == n {
			parent.Last = n.Prev
		}
		if n.Type == EntityDecl && parent.Decl.entities[n.entityKey()] == n {
			delete(parent.Decl.entities, n.entityKey())
		}
	}
	if n.Prev != nil {
		n.Prev.Next = n.Next
	}
	if n.Next != nil {
		n.Next.Prev = n.Prev
	}
	n.Parent, n.Prev, n.Next = nil, nil, nil
}

// Append makes child, which must be unlinked, the last child of n.
func (n *Node) Append(child *Node) { n.Insert(child, nil) }

// Insert puts child, which must be unlinked, before the child next, or last if that is nil.
func (n *Node) Insert(child, next *Node) {
	prev := n.Last
	if next != nil {
		prev, next.Prev = next.Prev, child
	} else {
		n.Last = child
	}
	if prev != nil {
		prev.Next = child
	} else {
		n.First = child
	}
	child.Parent, child.Prev, child.Next = n, prev, next
	if child.Type == DTD {
		n.Doc.subset = child
	}
}

// JoinPrevious makes text a part of the text before it, if there is any. It returns the node that has n's content.
func (n *Node) JoinPrevious() *Node {
	prev := n.Prev
	if n.Type != Text || prev == nil || prev.Type != Text {
		return n
	}
	prev.Extend(n.Content)
	n.Unlink()
	return prev
}

// Extend adds to the content of n. A run of additions to one node takes linear time.
func (n *Node) Extend(text string) {
	d := n.Doc
	if d.growing == nil || d.growing.String() != n.Content { // the same string is equal at a glance
		d.growing = new(strings.Builder)
		d.growing.WriteString(n.Content)
	}
	d.growing.WriteString(text)
	n.Content = d.growing.String()
}

// MayHold reports whether child is of a type that can be a child of n.
func (n *Node) MayHold(child *Node) bool {
	switch child.Type {
	case Text, EntityRef:
		if n.Type == Attribute {
			return true
		}
	case Element, CDATA, Instruction, Comment:
	default:
		return false
	}
	return n.Type == Element || n.Type == Fragment || n.IsDocument()
}

// Clear removes the children and the content of n.
func (n *Node) Clear() {
	for child := range n.First.Onward() {
		child.Unlink()
	}
	n.Content = ""
}

// Contains reports whether other is n or lies below it.
func (n *Node) Contains(other *Node) bool {
	if n.First == nil && n.Attr == nil {
		return other == n
	}
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// A List adds to the end of an element's attributes or namespaces, in constant time.
type List struct {
	owner *Node
	link  **Node
	last  *Node
}

func listAt(owner *Node, link **Node) List {
	l := List{owner: owner, link: link}
	for *l.link != nil {
		l.last = *l.link
		l.link = &l.last.Next
	}
	return l
}

// Attributes returns the end of n's attributes.
func (n *Node) Attributes() List { return listAt(n, &n.Attr) }

// Definitions returns the end of the namespaces that n defines.
func (n *Node) Definitions() List { return listAt(n, &n.NSDef) }

// Add appends an unlinked node, and returns it.
func (l *List) Add(n *Node) *Node {
	n.Parent, n.Prev = l.owner, l.last
	*l.link = n
	l.link, l.last = &n.Next, n
	return n
}

// Attribute finds an attribute by its local name, in any namespace.
func (n *Node) Attribute(name string) *Node {
	attr := n.Attr
	for attr != nil && attr.Name != name {
		attr = attr.Next
	}
	return attr
}

// AttributeNS finds an attribute in the namespace uri, or in none if that is empty.
func (n *Node) AttributeNS(name, uri string) *Node {
	attr := n.Attr
	for attr != nil && (attr.Name != name || attr.URI() != uri) {
		attr = attr.Next
	}
	return attr
}

// QualifiedAttribute finds the attribute that SetAttribute would change.
func (n *Node) QualifiedAttribute(name string) *Node {
	if prefix, local := SplitName(name); prefix != "" {
		if ns := n.LookupPrefix(prefix); ns != nil {
			if attr := n.AttributeNS(local, ns.Content); attr != nil {
				return attr
			}
		}
	}
	return n.AttributeNS(name, "")
}

// SetAttribute gives an element an attribute. The name's prefix chooses a namespace, if one is in scope.
func (n *Node) SetAttribute(name, value string) {
	var ns *Node
	uri := ""
	if prefix, local := SplitName(name); prefix != "" {
		ns = n.LookupPrefix(prefix)
		if ns != nil {
			name, uri = local, ns.Content
		}
	}
	attr := n.AttributeNS(name, uri)
	if attr == nil {
		list := n.Attributes()
		attr = list.Add(n.Doc.New(Attribute, name, ""))
	}
	attr.Clear()
	attr.NS, attr.Content, attr.Bare = ns, value, false
}

// Expand gives an attribute its value as a child. It leaves other nodes alone, and returns n.
func (n *Node) Expand() *Node {
	if n.Type == Attribute && n.First == nil && !n.Bare {
		n.Append(n.Doc.New(Text, "", n.Content))
		n.Content = ""
	}
	return n
}

// AppendEscaped adds text in which & starts a reference, as text nodes and entity references.
func (n *Node) AppendEscaped(s string) {
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			n.Append(n.Doc.New(Text, "", text.String()))
			text.Reset()
		}
	}
	for s != "" {
		before, rest, _ := strings.Cut(s, "&")
		text.WriteString(before)
		name, after, closed := strings.Cut(rest, ";")
		s = after
		switch {
		case !closed || name == "":
		case name[0] == '#':
			if r := CharacterCode(name[1:]); r > 0 {
				text.WriteRune(r)
			}
		case Predefined(name) != "":
			text.WriteString(Predefined(name))
		default:
			flush()
			n.Append(n.Doc.New(EntityRef, name, ""))
		}
	}
	flush()
}

// CharacterCode reads the "65" or "x41" of a character reference. It gives 0 for no digits, and at most 0x110000.
func CharacterCode(digits string) rune {
	base := 10
	if digits != "" && digits[0]|0x20 == 'x' {
		base, digits = 16, digits[1:]
	}
	code, _ := strconv.ParseUint(digits, base, 32) // an overflow gives the largest value
	return rune(min(code, 0x110000))
}
