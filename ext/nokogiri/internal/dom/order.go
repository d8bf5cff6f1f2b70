package dom

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The marks of Sort.
const (
	chosen = 1 << iota
	onPath // it or something below it is chosen
)

// Sort puts nodes in document order and drops repeats, in place.
// It marks the paths from the nodes up to their roots, and walks down only those.
func Sort(nodes []*Node) []*Node {
	if len(nodes) < 2 {
		return nodes
	}
	var s sorter
	var roots []*Node
	for _, n := range nodes {
		if n.Type == Namespace {
			s.addNamespace(n)
			if n.Parent == nil {
				continue
			}
			n = n.Parent
		} else {
			n.mark |= chosen
		}
		for ; n != nil && n.mark&onPath == 0; n = n.Parent {
			n.mark |= onPath
			if n.Parent == nil {
				roots = append(roots, n)
			}
		}
	}
	s.sorted = nodes[:0]
	for _, root := range roots {
		s.collect(root)
	}
	return append(s.sorted, s.namespaces[nil]...)
}

type sorter struct {
	sorted     []*Node
	namespaces map[*Node][]*Node // by element: XPath's namespace nodes are in none of its lists
}

func (s *sorter) addNamespace(n *Node) {
	if s.namespaces == nil {
		s.namespaces = map[*Node][]*Node{}
	}
	known := s.namespaces[n.Parent]
	if !slices.ContainsFunc(known, func(other *Node) bool { return other.Name == n.Name }) {
		s.namespaces[n.Parent] = append(known, n)
	}
}

// collect takes the chosen nodes of a tree, and clears its marks.
func (s *sorter) collect(root *Node) {
	marked := func(n *Node) *Node {
		for n != nil && n.mark == 0 {
			n = n.Next
		}
		return n
	}
	for n := root; ; {
		if n.mark&chosen != 0 {
			s.sorted = append(s.sorted, n)
		}
		n.mark = 0
		s.sorted = append(s.sorted, s.namespaces[n]...)
		next := cmp.Or(marked(n.Attr), marked(n.First))
		for ; next == nil && n != root; n = n.Parent {
			next = marked(n.Next)
			if next == nil && n.Type == Attribute {
				next = marked(n.Parent.First)
			}
		}
		if next == nil {
			return
		}
		n = next
	}
}

// Union returns a, and then the rest of b.
func Union(a, b []*Node) []*Node { return sift(append(make([]*Node, 0, len(a)+len(b)), a...), b, a, 0) }

// Intersection returns those of a that are in b.
func Intersection(a, b []*Node) []*Node { return sift(nil, a, b, chosen) }

// Difference returns those of a that are not in b.
func Difference(a, b []*Node) []*Node { return sift(nil, a, b, 0) }

// sift marks others as chosen, and appends the nodes that then have the wanted mark.
func sift(kept, nodes, others []*Node, wanted uint8) []*Node {
	for _, n := range others {
		n.mark = chosen
	}
	for _, n := range nodes {
		if n.mark == wanted {
			kept = append(kept, n)
		}
	}
	for _, n := range others {
		n.mark = 0
	}
	return kept
}

// Compare gives -1, 0 or 1 by document order, and -2 for nodes of different trees.
func Compare(a, b *Node) int {
	switch {
	case a == b:
		return 0
	case a.Top() != b.Top():
		return -2
	case Sort([]*Node{a, b})[0] == a:
		return -1
	}
	return 1
}

// Top returns the furthest ancestor of n, or n.
func (n *Node) Top() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Path returns an XPath that finds n, or "?" if none does.
func (n *Node) Path() string {
	var steps []string
	for ; n != nil && !n.IsDocument(); n = n.Parent {
		step := n.pathTest()
		if step == "" {
			return "?"
		}
		steps = append(steps, step+n.pathIndex(step))
	}
	slices.Reverse(steps)
	return "/" + strings.Join(steps, "/")
}

func (n *Node) pathTest() string {
	switch n.Type {
	case Element:
		if n.NS != nil && n.NS.Name == "" {
			return "*" // XPath has no default namespace
		}
		return n.QualifiedName()
	case Attribute:
		return "@" + n.QualifiedName()
	case Text, CDATA:
		return "text()"
	case Comment:
		return "comment()"
	case Instruction:
		return "processing-instruction('" + n.Name + "')"
	}
	return ""
}

func (n *Node) pathIndex(test string) string {
	matches := func(other *Node) bool { return test == "*" && other.Type == Element || other.pathTest() == test }
	position := 1
	for other := n.Prev; other != nil; other = other.Prev {
		if matches(other) {
			position++
		}
	}
	alone := position == 1
	for other := n.Next; other != nil && alone; other = other.Next {
		alone = !matches(other)
	}
	if alone {
		return ""
	}
	return "[" + strconv.Itoa(position) + "]"
}
