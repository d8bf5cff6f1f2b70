package nokogiri

import (
	"reflect"
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineNode(m *vm.Methods) {
	constructor(2, newElement)(m)

	m.Define("child", relative(func(n *dom.Node) *dom.Node { return n.Expand().First }))
	m.Define("document", relative(func(n *dom.Node) *dom.Node { return &n.Doc.Node }))
	m.Define("external_subset", relative(func(n *dom.Node) *dom.Node { return n.Doc.ExternalSubset }))
	m.Define("first_element_child", relative(func(n *dom.Node) *dom.Node { return n.First.ElementFrom() }))
	m.Define("internal_subset", relative(func(n *dom.Node) *dom.Node { return n.Doc.Subset() }))
	m.Define("last_element_child", relative(func(n *dom.Node) *dom.Node { return n.Last.ElementUpTo() }))
	m.Define("next_element", relative(func(n *dom.Node) *dom.Node { return n.Next.ElementFrom() }))
	m.Define("next_sibling", relative(func(n *dom.Node) *dom.Node { return n.Next }))
	m.Define("parent", relative(func(n *dom.Node) *dom.Node { return n.Parent }))
	m.Define("previous_element", relative(func(n *dom.Node) *dom.Node { return n.Prev.ElementUpTo() }))
	m.Define("previous_sibling", relative(func(n *dom.Node) *dom.Node { return n.Prev }))

	m.Define("blank?", property(isBlank))
	m.Define("children", property(children))
	m.Define("content", property(content))
	m.Define("create_external_subset", onNode(3, 3, createExternalSubset))
	m.Define("create_internal_subset", onNode(3, 3, createInternalSubset))
	m.Define("data_ptr?", method(0, 0, isBound))
	m.Define("element_children", property(elementChildren))
	m.Define("lang", property(lang))
	m.Define("line", property(line))
	m.Define("line=", onNode(1, 1, setLine))
	m.Define("node_name", property(nodeName))
	m.Define("node_type", property(typeNumber))
	m.Define("path", property(path))
	m.Define("pointer_id", property(pointerID))
	m.Private("compare", onNode(1, 1, compare))
	m.Private("in_context", onNode(2, 2, parseInContext))

	defineAttributeAccess(m)
	defineNamespaceAccess(m)
	defineEditing(m)
	defineWriting(m)
}

func isBound(_ *call, self *node, _ []value) value { return object.Bool(self.target != nil) }
func isBlank(_ *call, n *dom.Node) value           { return object.Bool(n.IsText() && dom.Blank(n.Content)) }
func typeNumber(_ *call, n *dom.Node) value        { return object.Int(int(n.Type)) }
func path(c *call, n *dom.Node) value              { return c.text(n.Path()) }
func pointerID(_ *call, n *dom.Node) value {
	return object.Uint64(uint64(reflect.ValueOf(n).Pointer()))
}

func children(c *call, n *dom.Node) value {
	return c.newNodeSet(c.documentOf(n), slices.Collect(n.Expand().First.Onward()))
}

func elementChildren(c *call, n *dom.Node) value {
	var elements []*dom.Node
	for e := n.First.ElementFrom(); e != nil; e = e.Next.ElementFrom() {
		elements = append(elements, e)
	}
	return c.newNodeSet(c.documentOf(n), elements)
}

func content(c *call, n *dom.Node) value {
	switch n.Type {
	case dom.DTD, dom.ElementDecl, dom.AttributeDecl, dom.Instruction:
		return c.textOrNil(n.Content)
	}
	return c.text(n.Text())
}

func nodeName(c *call, n *dom.Node) value {
	switch n.Type {
	case dom.Text:
		return c.text("text")
	case dom.Comment:
		return c.text("comment")
	case dom.Element, dom.Attribute:
		return c.text(n.Name)
	}
	return c.textOrNil(n.Name)
}

func lang(c *call, n *dom.Node) value {
	if name, found := n.Lang(); found {
		return c.text(name)
	}
	return object.Nil
}

func line(_ *call, n *dom.Node) value {
	if n.Type == dom.Attribute && n.Parent != nil {
		n = n.Parent
	}
	return object.Int(int(n.Line))
}

func setLine(c *call, n *dom.Node, args []value) value {
	number := c.toInt(args[0])
	if !c.failed() {
		n.Line = int32(number)
	}
	return args[0]
}

func compare(c *call, n *dom.Node, args []value) value {
	other := c.toNode(args[0])
	if other == nil {
		return object.Nil
	}
	return object.Int(dom.Compare(n, other))
}
