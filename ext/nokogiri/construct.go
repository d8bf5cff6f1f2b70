package nokogiri

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// constructor defines a class's new, around a function that makes the dom.Node or fails.
func constructor(required int, build func(c *call, args []value) *dom.Node) func(*vm.Methods) {
	construct := func(c *call, class *object.Class, args []value) value {
		n := build(c, args)
		if c.failed() {
			return object.Nil
		}
		if class == c.classes["XML::Node"] {
			class = c.nodeClasses[dom.Element]
		}
		made := c.wrapAs(class, n)
		c.initialize(made, args)
		if !c.failed() && c.t.BlockGiven() {
			_, c.err = c.t.Yield(made)
		}
		return made
	}
	return func(m *vm.Methods) { m.Singleton().Define("new", method(required, vm.Unlimited, construct)) }
}

// initialize passes on the running method's keywords and block.
func (c *call) initialize(made value, args []value) {
	if !c.failed() {
		_, c.err = c.t.CallWith(made, object.Intern("initialize"), c.t.Forward(args))
	}
}

// newIn returns nil if the call has failed. The owner is a document, or any node of one.
func (c *call) newIn(owner value, kind dom.Type, name, content string) *dom.Node {
	if n := c.toNode(owner); n != nil {
		return n.Doc.New(kind, name, content)
	}
	return nil
}

func (c *call) warnUnlessDocument(owner value, which, class string) {
	if n := asNode(owner); n != nil && !n.IsDocument() {
		advice := ""
		if class == "Node" {
			advice = ", or prefer an alternative constructor like Node#add_child"
		}
		c.deprecated("Passing a Node as the %s parameter to %s.new is deprecated. Please pass a Document instead%s.", which, class, advice)
	}
}

func (c *call) checkOwner(owner value, which, class string) {
	if asNode(owner) == nil {
		c.fail(c.t.TypeError("expected %s parameter to be a Nokogiri::XML::Document, received %s", which, c.t.ClassName(owner)))
	}
	c.warnUnlessDocument(owner, which, class)
}

func newElement(c *call, args []value) *dom.Node {
	if asNode(args[1]) == nil {
		c.fail(c.t.ArgumentError("document must be a Nokogiri::XML::Node"))
	}
	c.warnUnlessDocument(args[1], "second", "Node")
	return c.newIn(args[1], dom.Element, c.toText(args[0]), "")
}

func newAttr(c *call, args []value) *dom.Node {
	if n := asNode(args[0]); n == nil || !n.IsDocument() {
		c.fail(c.t.ArgumentError("parameter must be a Nokogiri::XML::Document"))
	}
	attr := c.newIn(args[0], dom.Attribute, c.toText(args[1]), "")
	if attr != nil {
		attr.Bare = true
	}
	return attr
}

func newText(c *call, args []value) *dom.Node {
	c.requireString(args[0])
	c.checkOwner(args[1], "second", "Text")
	return c.newIn(args[1], dom.Text, "", c.toText(args[0]))
}

func newCDATA(c *call, args []value) *dom.Node {
	c.requireString(args[1])
	c.checkOwner(args[0], "first", "CDATA")
	return c.newIn(args[0], dom.CDATA, "", c.toText(args[1]))
}

func newComment(c *call, args []value) *dom.Node {
	c.requireString(args[1])
	if asNode(args[0]) == nil {
		c.fail(c.t.ArgumentError("first argument must be a XML::Document or XML::Node"))
	}
	return c.newIn(args[0], dom.Comment, "", c.toText(args[1]))
}

func newEntityReference(c *call, args []value) *dom.Node {
	c.toDocument(args[0])
	name := c.toText(args[1])
	if bare, written := strings.CutPrefix(name, "&"); written {
		name = strings.TrimSuffix(bare, ";")
	}
	return c.newIn(args[0], dom.EntityRef, name, "")
}

func newInstruction(c *call, args []value) *dom.Node {
	c.toDocument(args[0])
	return c.newIn(args[0], dom.Instruction, c.toText(args[1]), c.toText(args[2]))
}

func defineFragment(m *vm.Methods) { m.Singleton().Define("native_new", method(1, 1, newFragment)) }

func newFragment(c *call, class *object.Class, args []value) value {
	doc := c.toDocument(args[0])
	if doc == nil {
		return object.Nil
	}
	return c.wrapAs(class, doc.New(dom.Fragment, "", ""))
}
