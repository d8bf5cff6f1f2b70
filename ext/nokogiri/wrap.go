package nokogiri

import (
	"iter"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A node is a Nokogiri::XML::Node or Namespace. It is made when Ruby first meets its dom.Node, which then keeps it.
type node struct {
	object.Header
	target *dom.Node // nil between allocate and initialize_copy_with_args
}

var nodeType = object.NewType[node]()

func bind(class *object.Class, n *dom.Node) value {
	wrapper := nodeType.New(class)
	wrapper.target, n.Wrapper = n, wrapper
	return wrapper.Value()
}

// wrap returns the object for n, and nil for nil.
func (c *call) wrap(n *dom.Node) value {
	if n == nil {
		return object.Nil
	}
	if wrapper, known := n.Wrapper.(*node); known {
		return wrapper.Value()
	}
	return c.wrapAs(c.nodeClasses[n.Type], n)
}

func (c *call) wrapAs(class *object.Class, n *dom.Node) value {
	v := bind(class, n)
	if n.Type == dom.Namespace {
		c.t.SetIvar(v.Header(), c.idDocument, c.documentOf(n))
	} else {
		c.sendSymbol(c.documentOf(n), c.idDecorate, v)
	}
	return v
}

func (c *call) documentOf(n *dom.Node) value { return c.wrap(&n.Doc.Node) }

func (c *call) wrapAll(nodes iter.Seq[*dom.Node]) value {
	list := object.NewArray()
	for n := range nodes {
		list.Push(c.wrap(n))
	}
	return list.Value()
}

// unwrap returns what a Node or Namespace stands for, and otherwise nil.
func unwrap(v value) *dom.Node {
	if wrapper, ok := nodeType.Of(v); ok {
		return wrapper.target
	}
	return nil
}

// asNode is unwrap for a Node alone.
func asNode(v value) *dom.Node {
	if n := unwrap(v); n != nil && n.Type != dom.Namespace {
		return n
	}
	return nil
}

// toNode returns nil if the call has failed.
func (c *call) toNode(v value) *dom.Node {
	n := asNode(v)
	if n == nil {
		c.fail(c.t.TypeError("wrong argument type %s (expected Nokogiri::XML::Node)", c.t.TypeName(v)))
	}
	if c.failed() {
		return nil
	}
	return n
}

// toDocument returns nil if the call has failed.
func (c *call) toDocument(v value) *dom.Document {
	n := asNode(v)
	if n == nil || !n.IsDocument() {
		c.fail(c.t.TypeError("wrong argument type %s (expected Nokogiri::XML::Document)", c.t.TypeName(v)))
	}
	if c.failed() {
		return nil
	}
	return n.Doc
}

// onNode declares a method of a node that takes from min to max arguments.
func onNode(min, max int, fn func(c *call, n *dom.Node, args []value) value) vm.CFunc {
	return method(min, max, func(c *call, self *node, args []value) value {
		if self.target == nil {
			return c.fail(c.t.RuntimeError("Uninitialized %s struct (null data pointer)", c.t.ClassName(self.Value())))
		}
		return fn(c, self.target, args)
	})
}

// property declares a method of a node that takes no arguments.
func property(fn func(c *call, n *dom.Node) value) vm.CFunc {
	return onNode(0, 0, func(c *call, n *dom.Node, _ []value) value { return fn(c, n) })
}

// relative declares a property that is another node, or nil.
func relative(find func(n *dom.Node) *dom.Node) vm.CFunc {
	return property(func(c *call, n *dom.Node) value { return c.wrap(find(n)) })
}
