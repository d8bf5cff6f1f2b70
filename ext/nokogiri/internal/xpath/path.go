package xpath

import (
	"math"
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

type axis int

// The axes from parent on run backwards through the document.
const (
	child axis = iota
	descendant
	descendantOrSelf
	self
	attribute
	namespace
	followingSibling
	following
	parent
	ancestor
	ancestorOrSelf
	precedingSibling
	preceding
)

var axisNames = [...]string{"child", "descendant", "descendant-or-self", "self", "attribute", "namespace", "following-sibling",
	"following", "parent", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding"}

// next returns the node of origin's axis after n, or the first if n is nil.
func (a axis) next(origin, n *dom.Node) *dom.Node {
	if n == nil {
		return a.first(origin)
	}
	switch a {
	case child, attribute, followingSibling:
		return n.Next
	case descendant, descendantOrSelf:
		return n.Following(origin)
	case following:
		return n.Following(nil)
	case ancestor, ancestorOrSelf:
		return n.Parent
	case precedingSibling:
		return n.Prev
	case preceding:
		return before(n, origin)
	}
	return nil
}

func (a axis) first(origin *dom.Node) *dom.Node {
	inTag := origin.Type == dom.Attribute || origin.Type == dom.Namespace
	switch a {
	case self, descendantOrSelf, ancestorOrSelf:
		return origin
	case parent, ancestor:
		return origin.Parent
	case attribute:
		return origin.Attr
	}
	switch {
	case inTag && origin.Parent != nil && a == following:
		return origin.Parent.Following(nil)
	case inTag && origin.Parent != nil && a == preceding:
		return before(origin.Parent, origin)
	case inTag:
		return nil
	case a == following:
		return origin.After(nil)
	case a == child, a == descendant:
		return origin.First
	}
	return a.next(origin, origin)
}

// before returns the node before n in document order that is not an ancestor of origin.
func before(n, origin *dom.Node) *dom.Node {
	for n.Prev == nil {
		n = n.Parent
		if n == nil || !n.Contains(origin) {
			return n
		}
	}
	n = n.Prev
	for n.Last != nil && n.Type != dom.DTD {
		n = n.Last
	}
	return n
}

func (s *step) matches(n *dom.Node, uri string) bool {
	switch {
	case s.kind == 0:
		return n.Type != dom.DTD
	case s.kind == dom.Text:
		return n.IsText()
	case n.Type != s.kind || n.Name != s.name && s.name != "*" && s.name != "":
		return false
	case s.prefix == "":
		return n.NS == nil || s.name == "*" || s.kind == dom.Attribute && n.NS.Name == ""
	}
	return s.prefix == "*" || n.NS != nil && n.NS.Content == uri
}

func (ev *evaluator) path(p *path, f focus) Nodes {
	ev.paths++
	if ev.paths%1024 == 0 && ev.Poll != nil && ev.err == nil {
		ev.err = ev.Poll()
	}
	origin := [1]*dom.Node{f.node}
	from := origin[:]
	if p.absolute {
		origin[0] = &f.node.Doc.Node
	}
	var found Nodes
	if p.start != nil {
		found = ev.filter(ev.nodes(ev.eval(p.start, f)), p.predicates)
		from = found
	} else if len(p.steps) == 0 {
		return Nodes{origin[0]}
	}
	for i := range p.steps {
		found = ev.step(&p.steps[i], from)
		from = found
	}
	return found
}

func (ev *evaluator) step(s *step, origins Nodes) (found Nodes) {
	uri := ""
	if s.prefix != "" && s.prefix != "*" {
		uri = ev.namespace(s.prefix)
	}
	// Where positions do not matter, a walk that meets an earlier one has nothing new to find.
	independent := !slices.ContainsFunc(s.predicates, func(p predicate) bool { return p.positional })
	descends := s.axis == descendant || s.axis == descendantOrSelf
	var walked map[*dom.Node]bool
	if independent && len(origins) > 1 && s.axis >= followingSibling && s.axis != preceding {
		walked = map[*dom.Node]bool{}
	}
	var covering *dom.Node
	for _, origin := range origins {
		if ev.err != nil {
			return nil
		}
		if independent && descends && origin.Type != dom.Attribute && origin.Type != dom.Namespace {
			if covering != nil && covering.Contains(origin) {
				continue
			}
			covering = origin
		}
		start := len(found)
		found = s.collect(found, origin, uri, walked)
		found = found[:start+len(ev.filter(found[start:], s.predicates))]
	}
	switch {
	case len(origins) > 1 && s.axis != self && s.axis != attribute && s.axis != namespace:
		return dom.Sort(found)
	case s.axis > parent:
		slices.Reverse(found)
	}
	return found
}

// collect appends the nodes of origin's axis that pass the node test, in the axis's own order.
func (s *step) collect(found Nodes, origin *dom.Node, uri string, walked map[*dom.Node]bool) Nodes {
	if s.axis == namespace {
		return append(found, slices.DeleteFunc(namespaceNodes(origin), func(n *dom.Node) bool { return !s.matches(n, uri) })...)
	}
	wanted := math.MaxInt // a first predicate such as [1] ends the walk early
	if len(s.predicates) > 0 {
		if position, ok := s.predicates[0].expr.(float64); ok && position < math.MaxInt32 {
			wanted = int(position)
		}
	}
	for n := s.axis.next(origin, nil); n != nil && wanted > 0; n = s.axis.next(origin, n) {
		if walked != nil {
			if walked[n] {
				break
			}
			walked[n] = true
		}
		if s.matches(n, uri) {
			found = append(found, n)
			wanted--
		}
	}
	return found
}

// namespaceNodes makes a node for each namespace in force at an element, with that element as its parent.
func namespaceNodes(element *dom.Node) (nodes Nodes) {
	if element.Type != dom.Element {
		return nil
	}
	for _, ns := range slices.Backward(append(element.Scopes(), element.LookupPrefix("xml"))) {
		n := element.Doc.New(dom.Namespace, ns.Name, ns.Content)
		n.Parent = element
		nodes = append(nodes, n)
	}
	return nodes
}

// filter works in place.
func (ev *evaluator) filter(nodes Nodes, predicates []predicate) Nodes {
	for _, p := range predicates {
		kept := nodes[:0]
		for i, n := range nodes {
			v := ev.eval(p.expr, focus{n, i + 1, len(nodes)})
			if position, isNumber := v.(float64); isNumber && position == float64(i+1) || !isNumber && toBool(v) {
				kept = append(kept, n)
			}
		}
		nodes = kept
	}
	return nodes
}
