package nokogiri

import (
	"cmp"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineDocument(m *vm.Methods) {
	m.Singleton().Define("new", method(0, vm.Unlimited, newXMLDocument))
	defineReading(m, dom.XMLDocument)
	m.Define("canonicalize", onNode(0, 3, canonicalize))
	m.Define("create_entity", onNode(1, 5, createEntity))
	m.Define("encoding", property(func(c *call, n *dom.Node) value { return c.textOrNil(n.Doc.Encoding) }))
	m.Define("encoding=", onNode(1, 1, setEncoding))
	m.Define("remove_namespaces!", property(removeNamespaces))
	m.Define("root", relative(func(n *dom.Node) *dom.Node { return n.Doc.Root() }))
	m.Define("root=", onNode(1, 1, setRoot))
	m.Define("url", property(func(c *call, n *dom.Node) value { return c.textOrNil(n.Doc.URL) }))
	m.Define("version", property(func(c *call, n *dom.Node) value { return c.textOrNil(n.Doc.Version) }))
	m.Protected("initialize_copy_with_args", method(2, 2, copyDocument))
}

func defineHTML4Document(m *vm.Methods) {
	m.Singleton().Define("new", method(0, vm.Unlimited, newHTMLDocument))
	defineReading(m, dom.HTMLDocument)
	m.Define("type", property(typeNumber))
}

func (c *call) wrapDocument(class *object.Class, doc *dom.Document, args []value) value {
	made := bind(class, &doc.Node)
	c.setIvar(made, "@decorators", object.Nil)
	c.setIvar(made, "@errors", object.Nil)
	c.initialize(made, args)
	return made
}

func newXMLDocument(c *call, class *object.Class, args []value) value {
	doc := dom.NewDocument(dom.XMLDocument)
	doc.Version = cmp.Or(c.toTextOrEmpty(vm.Arg(args, 0)), doc.Version)
	return c.wrapDocument(class, doc, args)
}

func newHTMLDocument(c *call, class *object.Class, args []value) value {
	doc := dom.NewDocument(dom.HTMLDocument)
	systemID, publicID := c.toOptional(vm.Arg(args, 0)), c.toOptional(vm.Arg(args, 1))
	if systemID == nil && publicID == nil {
		doc.Append(parse.DefaultDoctype(doc))
	} else {
		doc.Append(doc.NewDTD("html", publicID, systemID))
	}
	return c.wrapDocument(class, doc, args)
}

func copyDocument(c *call, self *node, args []value) value {
	original, depth := c.toDocument(args[0]), c.toInt(args[1])
	if c.failed() {
		return object.Nil
	}
	self.target = &original.Duplicate(depth != 0).Node
	self.target.Wrapper = self
	return self.Value()
}

func setEncoding(c *call, n *dom.Node, args []value) value {
	name := c.toText(args[0])
	if !c.failed() {
		n.Doc.Encoding = name
	}
	return args[0]
}

func removeNamespaces(c *call, n *dom.Node) value {
	n.Doc.RemoveNamespaces()
	return c.wrap(n)
}

func setRoot(c *call, n *dom.Node, args []value) value {
	doc, root := n.Doc, asNode(args[0])
	switch {
	case args[0].IsNil():
	case root == nil:
		return c.fail(c.t.ArgumentError("expected Nokogiri::XML::Node but received %s", c.t.ClassName(args[0])))
	case root.Type != dom.Element:
		return c.fail(c.t.TypeError("root must be a Nokogiri::XML::Element"))
	case root.Doc != doc:
		root = doc.Copy(root, dom.Deep)
	}
	if old := doc.Root(); old != nil {
		old.Unlink()
	}
	if root != nil {
		root.Unlink()
		doc.Append(root)
	}
	return args[0]
}
