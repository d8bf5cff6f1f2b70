package nokogiri

import (
	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/save"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineEditing(m *vm.Methods) {
	m.Define("encode_special_chars", onNode(1, 1, encodeSpecialChars))
	m.Define("native_content=", onNode(1, 1, setContent))
	m.Define("node_name=", onNode(1, 1, setName))
	m.Define("unlink", method(0, 0, unlink))
	m.Protected("initialize_copy_with_args", method(3, 3, copyNode))
	m.Private("add_child_node", mover(asLastChild))
	m.Private("add_next_sibling_node", mover(after))
	m.Private("add_previous_sibling_node", mover(before))
	m.Private("replace_node", mover(instead))
}

func encodeSpecialChars(c *call, _ *dom.Node, args []value) value {
	return c.text(string(save.EscapeSpecial(c.toText(args[0]))))
}

func setContent(c *call, n *dom.Node, args []value) value {
	text := c.toText(args[0])
	if c.failed() {
		return object.Nil
	}
	n.Clear()
	switch n.Type {
	case dom.Element, dom.Fragment, dom.Attribute:
		n.AppendEscaped(text)
	case dom.Text, dom.CDATA, dom.Comment, dom.Instruction:
		n.Content = text
	}
	return args[0]
}

func setName(c *call, n *dom.Node, args []value) value {
	name := c.toText(args[0])
	if !c.failed() && (n.HasNamespace() || n.Type == dom.Instruction || n.Type == dom.EntityRef) {
		n.Name = name
	}
	return args[0]
}

func unlink(c *call, self *node, _ []value) value {
	if n := c.toNode(self.Value()); n != nil {
		n.Unlink()
	}
	return self.Value()
}

func copyNode(c *call, self *node, args []value) value {
	original, depth, doc := c.toNode(args[0]), c.toInt(args[1]), c.toDocument(args[2])
	if c.failed() || original.IsDocument() {
		return object.Nil
	}
	self.target = doc.Copy(original, dom.Depth(depth))
	self.target.Wrapper = self
	c.sendSymbol(args[2], c.idDecorate, self.Value())
	return self.Value()
}

// A place is where a node goes, seen from the receiver.
type place int

const (
	asLastChild place = iota
	before
	after
	instead
)

func mover(where place) vm.CFunc {
	return onNode(1, 1, func(c *call, pivot *dom.Node, args []value) value { return c.move(args[0], where, pivot) })
}

func (c *call) move(v value, where place, pivot *dom.Node) value {
	n, parent := asNode(v), pivot.Parent
	if where == asLastChild {
		parent = pivot.Expand()
	}
	switch {
	case n == nil || n.IsDocument():
		return c.fail(c.t.ArgumentError("node must be a Nokogiri::XML::Node"))
	case parent == nil || where != asLastChild && pivot.Type == dom.Attribute:
		return c.fail(c.t.RuntimeError("Could not reparent node"))
	case !parent.MayHold(n):
		return c.fail(c.t.ArgumentError("cannot reparent %s there", c.t.ClassName(v)))
	case n.Contains(parent):
		return c.fail(c.t.RuntimeError("cycle detected: node '%s' is an ancestor of itself", n.Name))
	case n == pivot:
		return v
	}
	// Text is copied because it may merge with its new neighbours, and a set that has the original must not see that.
	original := n
	if n.Doc != parent.Doc || n.Type == dom.Text {
		n = parent.Doc.Copy(original, dom.Deep)
	}
	if n.Type == dom.Text {
		original.Wrapper = nil
	}
	original.Unlink()
	n = insert(n, where, parent, pivot)

	wrapper, _ := nodeType.Of(v)
	wrapper.target = n
	if n.Wrapper == nil {
		n.Wrapper = wrapper
	}
	n.Settle(c.ivar(c.documentOf(n), "@namespace_inheritance") == object.True)
	c.send(c.wrap(n), "decorate!")
	return c.wrap(n)
}

// insert returns n, or the text that it has become a part of.
func insert(n *dom.Node, where place, parent, pivot *dom.Node) *dom.Node {
	switch where {
	case asLastChild:
		parent.Append(n)
		parent.Bare = false
		return n.JoinPrevious()
	case after:
		parent.Insert(n, pivot.Next)
	case before:
		parent.Insert(n, pivot)
	case instead:
		parent.Insert(n, pivot)
		pivot.Unlink()
		n = n.JoinPrevious()
		if n.Next != nil && n.Type == dom.Text {
			n.Next.JoinPrevious()
		}
	}
	return n
}
