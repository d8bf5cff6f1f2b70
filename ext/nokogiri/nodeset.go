package nokogiri

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A nodeSet is a Nokogiri::XML::NodeSet: a list with no repeats.
type nodeSet struct {
	object.Header
	nodes   []*dom.Node
	members map[*dom.Node]bool // made when a long list is first searched
}

var nodeSetType = object.NewType[nodeSet]()

func defineNodeSet(m *vm.Methods) {
	m.Define("&", combining(dom.Intersection))
	m.Define("-", combining(dom.Difference))
	m.Define("|", combining(dom.Union))
	m.Define("[]", method(1, 2, slice), "slice")
	m.Define("delete", method(1, 1, deleteMember))
	m.Define("include?", method(1, 1, includes))
	m.Define("length", vm.Fixed0(length))
	m.Define("push", method(1, 1, push))
	m.Define("to_a", method(0, 0, toArray))
	m.Define("unlink", method(0, 0, unlinkAll))
	m.Private("initialize_copy", method(1, 1, copyNodeSet))
}

// newNodeSet takes nodes over.
func (c *call) newNodeSet(document value, nodes []*dom.Node) value {
	set := nodeSetType.New(nil)
	set.nodes = nodes
	c.adopt(document, set)
	return set.Value()
}

func (c *call) adopt(document value, set *nodeSet) {
	if !document.IsNil() {
		c.t.SetIvar(&set.Header, c.idDocument, document)
		c.sendSymbol(document, c.idDecorate, set.Value())
	}
}

func (c *call) documentOfSet(set *nodeSet) value {
	document, _ := c.t.Ivar(set.Value(), c.idDocument)
	return document
}

func (c *call) toNodeSet(v value) *nodeSet {
	set, ok := nodeSetType.Of(v)
	if !ok {
		c.fail(c.t.ArgumentError("node_set must be a Nokogiri::XML::NodeSet"))
		return &nodeSet{}
	}
	return set
}

func (c *call) toMember(v value) *dom.Node {
	n := unwrap(v)
	if n == nil {
		c.fail(c.t.ArgumentError("node must be a Nokogiri::XML::Node or Nokogiri::XML::Namespace"))
	}
	return n
}

func (s *nodeSet) has(n *dom.Node) bool {
	const short = 64
	if s.members == nil && len(s.nodes) < short {
		return slices.Contains(s.nodes, n)
	}
	if s.members == nil {
		s.members = make(map[*dom.Node]bool, len(s.nodes))
		for _, member := range s.nodes {
			s.members[member] = true
		}
	}
	return s.members[n]
}

func combining(combine func(a, b []*dom.Node) []*dom.Node) vm.CFunc {
	return method(1, 1, func(c *call, s *nodeSet, args []value) value {
		return c.newNodeSet(c.documentOfSet(s), combine(s.nodes, c.toNodeSet(args[0]).nodes))
	})
}

func length(_ *vm.Thread, s *nodeSet) (value, error) { return object.Int(len(s.nodes)), nil }

func includes(c *call, s *nodeSet, args []value) value {
	return object.Bool(s.has(c.toMember(args[0])))
}

func toArray(c *call, s *nodeSet, _ []value) value {
	return c.wrapAll(slices.Values(slices.Clone(s.nodes))) // a decorator might change the set
}

func push(c *call, s *nodeSet, args []value) value {
	if n := c.toMember(args[0]); n != nil && !s.has(n) {
		s.nodes = append(s.nodes, n)
		if s.members != nil {
			s.members[n] = true
		}
	}
	return s.Value()
}

func deleteMember(c *call, s *nodeSet, args []value) value {
	n := c.toMember(args[0])
	switch last := len(s.nodes) - 1; { // pop and shift take constant time
	case last >= 0 && s.nodes[last] == n:
		s.nodes = s.nodes[:last]
	case last >= 0 && s.nodes[0] == n:
		s.nodes = s.nodes[1:]
	case s.has(n):
		at := slices.Index(s.nodes, n)
		s.nodes = slices.Delete(s.nodes, at, at+1)
	default:
		return object.Nil
	}
	delete(s.members, n)
	return args[0]
}

func slice(c *call, s *nodeSet, args []value) value {
	var start, count int
	if r, isRange := args[0].AsRange(); isRange && len(args) == 1 {
		var within bool
		start, count, within, c.err = c.t.RangeSpan(r, len(s.nodes), true)
		if !within {
			return object.Nil
		}
	} else {
		start, c.err = c.t.ToInt(args[0])
		if len(args) == 2 && !c.failed() {
			count, c.err = c.t.ToInt(args[1])
		}
		if start < 0 {
			start += len(s.nodes)
		}
		if len(args) == 1 {
			if start < 0 || start >= len(s.nodes) {
				return object.Nil
			}
			return c.wrap(s.nodes[start])
		}
	}
	if start < 0 || start > len(s.nodes) || count < 0 {
		return object.Nil
	}
	rest := s.nodes[start:]
	return c.newNodeSet(c.documentOfSet(s), slices.Clone(rest[:min(count, len(rest))]))
}

func unlinkAll(c *call, s *nodeSet, _ []value) value {
	for _, n := range slices.Clone(s.nodes) {
		if n.Type != dom.Namespace {
			c.send(c.wrap(n), "unlink")
		}
	}
	return s.Value()
}

func copyNodeSet(c *call, s *nodeSet, args []value) value {
	original := c.toNodeSet(args[0])
	if !c.failed() {
		s.nodes, s.members = slices.Clone(original.nodes), nil
		c.adopt(c.documentOfSet(original), s)
	}
	return s.Value()
}
