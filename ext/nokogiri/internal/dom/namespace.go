package dom

import "strings"

// Namespaces with a fixed meaning.
const (
	XMLURI    = "http://www.w3.org/XML/1998/namespace"
	XMLNSURI  = "http://www.w3.org/2000/xmlns/"
	XHTMLURI  = "http://www.w3.org/1999/xhtml"
	SVGURI    = "http://www.w3.org/2000/svg"
	MathMLURI = "http://www.w3.org/1998/Math/MathML"
	XLinkURI  = "http://www.w3.org/1999/xlink"
)

// SplitName parts "a:b". A name that lacks either half is all local.
func SplitName(name string) (prefix, local string) {
	prefix, local, _ = strings.Cut(name, ":")
	if prefix == "" || local == "" {
		return "", name
	}
	return prefix, local
}

// HasNamespace reports whether n is of a type whose name can be in a namespace.
func (n *Node) HasNamespace() bool { return n.Type == Element || n.Type == Attribute }

// URI returns the namespace of n's name, or "".
func (n *Node) URI() string {
	if n.NS == nil {
		return ""
	}
	return n.NS.Content
}

// Prefix returns the prefix of n's namespace, or "".
func (n *Node) Prefix() string {
	if n.NS == nil {
		return ""
	}
	return n.NS.Name
}

// QualifiedName returns the name with its prefix.
func (n *Node) QualifiedName() string {
	if n.Prefix() == "" {
		return n.Name
	}
	return n.NS.Name + ":" + n.Name
}

// Define declares a namespace on n, and returns it.
func (n *Node) Define(prefix, uri string) *Node {
	list := n.Definitions()
	return list.Add(n.Doc.New(Namespace, prefix, uri))
}

// LookupPrefix returns the namespace that prefix names at n, or nil. The default namespace has the prefix "".
func (n *Node) LookupPrefix(prefix string) *Node {
	if prefix == "xml" {
		if n.Doc.xmlNamespace == nil {
			n.Doc.xmlNamespace = n.Doc.New(Namespace, "xml", XMLURI)
		}
		return n.Doc.xmlNamespace
	}
	for at := n; at != nil; at = at.Parent {
		for ns := at.NSDef; ns != nil; ns = ns.Next {
			if ns.Name == prefix {
				return ns
			}
		}
		if at != n && at.NS != nil && at.NS.Name == prefix {
			return at.NS
		}
	}
	return nil
}

// Scopes returns the namespaces in force at n, the innermost first.
func (n *Node) Scopes() (scopes []*Node) {
	var seen NameSet
	for ; n != nil; n = n.Parent {
		for ns := range n.NSDef.Onward() {
			if seen.Add(ns.Name) {
				scopes = append(scopes, ns)
			}
		}
	}
	return scopes
}

// Settle fits the namespaces of a node that has just moved to its new place. A name takes the namespace that its
// prefix has there, and a declaration that repeats one in force is dropped. With inherit, an element
// that is left with no namespace takes its parent's.
func (n *Node) Settle(inherit bool) {
	for at := n; at != nil; {
		if at.Type == Element && at.settleAlone(inherit) {
			at = at.Following(n)
		} else {
			at = at.After(n)
		}
	}
}

// settleAlone reports whether n is in a namespace. If not, its descendants stay as they are.
func (n *Node) settleAlone(inherit bool) bool {
	n.resolvePrefix()
	if n.NS == nil && inherit {
		n.NS = n.Parent.NS
	}
	for own := range n.NSDef.Onward() {
		if sameNamespace(n.Parent.LookupPrefix(own.Name), own) {
			own.Unlink()
		}
	}
	if n.NS == nil {
		return false
	}
	if found := n.LookupPrefix(n.NS.Name); sameNamespace(found, n.NS) {
		n.NS = found
	}
	for attr := range n.Attr.Onward() {
		if prefix, _ := SplitName(attr.Name); prefix != "" && prefix != "xmlns" {
			attr.resolvePrefix()
		}
	}
	return true
}

func sameNamespace(a, b *Node) bool { return a != nil && a.Name == b.Name && a.Content == b.Content }

func (n *Node) resolvePrefix() {
	if n.Prefix() != "" {
		return
	}
	prefix, local := SplitName(n.Name)
	if ns := n.LookupPrefix(prefix); ns != nil {
		n.Name, n.NS = local, ns
	}
}

// RemoveNamespaces leaves every name of the document in no namespace.
func (d *Document) RemoveNamespaces() {
	for n := d.First; n != nil; n = n.Following(&d.Node) {
		n.NS, n.NSDef = nil, nil
		for attr := range n.Attr.Onward() {
			attr.NS = nil
		}
	}
}

// A NameSet notices a repeated name. It allocates nothing for the few that most tags have.
type NameSet struct {
	few   [12]string
	count int
	rest  map[string]bool
}

// Add reports whether name is new.
func (s *NameSet) Add(name string) bool {
	for _, known := range s.few[:s.count] {
		if known == name {
			return false
		}
	}
	if s.count < len(s.few) {
		s.few[s.count] = name
		s.count++
		return true
	}
	if s.rest == nil {
		s.rest = map[string]bool{}
	}
	known := s.rest[name]
	s.rest[name] = true
	return !known
}
