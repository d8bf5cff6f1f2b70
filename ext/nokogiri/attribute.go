package nokogiri

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineAttributeAccess(m *vm.Methods) {
	m.Define("attribute", onNode(1, 1, attribute))
	m.Define("attribute_nodes", property(attributeNodes))
	m.Define("attribute_with_ns", onNode(2, 2, attribute))
	m.Define("key?", onNode(1, 1, hasAttribute))
	m.Define("lang=", onNode(1, 1, setLang))
	m.Define("namespaced_key?", onNode(2, 2, hasAttribute))
	m.Private("get", onNode(1, 1, attributeValue))
	m.Private("set", onNode(2, 2, setAttribute))
}

func defineAttr(m *vm.Methods) {
	constructor(2, newAttr)(m)
	m.Define("value=", onNode(1, 1, setValue))
}

// findAttribute takes a local name, and perhaps a namespace. It may find the DTD's declaration of a default.
func findAttribute(c *call, n *dom.Node, args []value) *dom.Node {
	name, uri := c.toText(args[0]), c.toTextOrEmpty(vm.Arg(args, 1))
	attr := n.Attribute(name)
	if len(args) == 2 {
		attr = n.AttributeNS(name, uri)
	}
	if attr == nil && uri == "" {
		return n.DefaultFor(name)
	}
	return attr
}

func attribute(c *call, n *dom.Node, args []value) value { return c.wrap(findAttribute(c, n, args)) }

func hasAttribute(c *call, n *dom.Node, args []value) value {
	return object.Bool(findAttribute(c, n, args) != nil)
}

// attributeNodes lists them first, since a decorator might change them.
func attributeNodes(c *call, n *dom.Node) value {
	return c.wrapAll(slices.Values(slices.Collect(n.Attr.Onward())))
}

func attributeValue(c *call, n *dom.Node, args []value) value {
	if args[0].IsNil() {
		return object.Nil
	}
	name := c.toText(args[0])
	if attr := n.QualifiedAttribute(name); attr != nil {
		return c.text(attr.Text())
	}
	if decl := n.DefaultFor(name); decl != nil {
		return c.optional(decl.Decl.Default)
	}
	return object.Nil
}

func setAttribute(c *call, n *dom.Node, args []value) value {
	name, text := c.toText(args[0]), c.toText(args[1])
	if c.failed() || n.Type != dom.Element {
		return object.Nil
	}
	n.SetAttribute(name, text)
	return args[1]
}

func setLang(c *call, n *dom.Node, args []value) value {
	setAttribute(c, n, []value{object.Str("xml:lang"), args[0]})
	return object.Nil
}

func setValue(c *call, attr *dom.Node, args []value) value {
	text := c.toTextOrEmpty(args[0])
	if !c.failed() {
		attr.Clear()
		attr.Content, attr.Bare = text, args[0].IsNil()
	}
	return args[0]
}
