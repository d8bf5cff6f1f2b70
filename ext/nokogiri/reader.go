package nokogiri

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/ext/nokogiri/internal/save"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A reader is a Nokogiri::XML::Reader. Its parser builds the tree just ahead of it, and it cuts off what it has passed,
// so a long document takes little memory.
type reader struct {
	object.Header
	parser *parse.Parser
	io     value // nil if the parser has all the input

	stop          // where it is
	ahead  []stop // parsed, but not yet reached
	depth  int
	state  int
	busy   bool // it is waiting for its IO
	copied int  // how many errors are in @errors
}

// A stop is a node, or the end of an element.
type stop struct {
	node    *dom.Node
	closing bool
}

// The values of Reader#state.
const (
	interactive = 1
	atEOF       = 3
)

var readerType = object.NewType[reader]()

func defineReader(m *vm.Methods) {
	m.Singleton().Define("from_io", opening("io"))
	m.Singleton().Define("from_memory", opening("string"))
	m.Define("read", onReader(0, read))
	m.Define("attribute", onReader(1, readerAttribute))
	m.Define("attribute_at", onReader(1, readerAttributeAt))
	m.Define("attribute_count", onReader(0, attributeCount))
	m.Define("attribute_hash", listing(dom.Attribute))
	m.Define("attributes?", onReader(0, func(_ *call, r *reader, _ []value) value { return object.Bool(len(r.attributes()) > 0) }))
	m.Define("base_uri", atNode(baseURI))
	m.Define("default?", onReader(0, func(*call, *reader, []value) value { return object.False })) // it never stops at an attribute
	m.Define("depth", onReader(0, func(_ *call, r *reader, _ []value) value { return object.Int(r.depth) }))
	m.Define("empty_element?", onReader(0, isEmptyElement))
	m.Define("encoding", onReader(0, readerEncoding))
	m.Define("inner_xml", onReader(0, innerXML))
	m.Define("lang", atNode(lang))
	m.Define("local_name", atNode(func(c *call, n *dom.Node) value { return c.text(readerName(n, n.Name)) }))
	m.Define("name", atNode(func(c *call, n *dom.Node) value { return c.text(readerName(n, n.QualifiedName())) }))
	m.Define("namespace_uri", atNode(func(c *call, n *dom.Node) value { return c.textOrNil(n.URI()) }))
	m.Define("namespaces", listing(dom.Namespace))
	m.Define("node_type", onReader(0, readerNodeType))
	m.Define("outer_xml", onReader(0, outerXML))
	m.Define("prefix", atNode(func(c *call, n *dom.Node) value { return c.textOrNil(n.Prefix()) }))
	m.Define("state", onReader(0, func(_ *call, r *reader, _ []value) value { return object.Int(r.state) }))
	m.Define("value", atNode(readerValue))
	m.Define("value?", onReader(0, func(_ *call, r *reader, _ []value) value { return object.Bool(hasValue(r.node)) }))
	m.Define("xml_version", atNode(func(c *call, n *dom.Node) value { return c.text(n.Doc.Version) }))
}

func onReader(arity int, fn func(c *call, r *reader, args []value) value) vm.CFunc {
	return method(arity, arity, func(c *call, r *reader, args []value) value {
		if r.parser == nil || r.busy {
			return c.fail(c.t.RuntimeError("the reader is not ready"))
		}
		return fn(c, r, args)
	})
}

// atNode declares a property of the current node, which is nil where there is none.
func atNode(fn func(c *call, n *dom.Node) value) vm.CFunc {
	return onReader(0, func(c *call, r *reader, _ []value) value {
		if r.node == nil {
			return object.Nil
		}
		return fn(c, r.node)
	})
}

func opening(what string) vm.CFunc {
	return method(1, 4, func(c *call, class *object.Class, args []value) value {
		source, location, encoding, options := args[0], vm.Arg(args, 1), vm.Arg(args, 2), vm.Arg(args, 3)
		if !source.Truthy() {
			return c.fail(c.t.ArgumentError("%s cannot be nil", what))
		}
		if options.IsNil() {
			options = object.Int(0)
		}
		r := readerType.New(class)
		r.parser = c.newParser(dom.XMLDocument, encoding, options)
		r.parser.Doc.URL, r.parser.Listen = c.toTextOrEmpty(location), r.note
		if what == "io" {
			r.io = source
		} else {
			r.parser.Feed(c.toBytes(source), true)
		}
		c.send(r.Value(), "initialize", source, location, encoding)
		return r.Value()
	})
}

func (r *reader) note(event parse.Event, n *dom.Node) {
	if event == parse.Open || event == parse.Leaf || event == parse.Close && !n.Bare {
		r.ahead = append(r.ahead, stop{n, event == parse.Close})
	}
}

// parseUntil goes on until done, or the end. It raises the errors of a document that it cannot get through.
func (r *reader) parseUntil(c *call, done func() bool) {
	p := r.parser
	stuck := func() bool { return p.Broken && p.Options&parse.Recover == 0 }
	r.busy = true
	for !done() && !p.Finished() && !stuck() && c.poll() {
		if p.Step() {
			continue
		}
		if chunk := c.readChunk(r.io); !c.failed() {
			p.Feed(chunk, len(chunk) == 0)
		}
	}
	r.busy = false
	if fresh := p.Errors[r.copied:]; len(fresh) > 0 {
		r.copied = len(p.Errors)
		c.send(c.send(r.Value(), "errors"), "concat", c.syntaxErrors(fresh, c.textOrNil(p.Doc.URL)))
	}
	if stuck() && !done() {
		c.raiseAll(c.syntaxErrors(p.Errors, c.textOrNil(p.Doc.URL)))
	}
}

// inside reports whether the reader is at a start tag whose end is still to come.
func (r *reader) inside() bool {
	return r.node != nil && r.node.Type == dom.Element && !r.closing && !r.node.Bare
}

func read(c *call, r *reader, _ []value) value {
	r.parseUntil(c, func() bool { return len(r.ahead) > 0 })
	if c.failed() {
		return object.Nil
	}
	if r.inside() {
		r.depth++
	} else if r.node != nil && r.node.Type != dom.DTD {
		r.parser.Forget(r.node)
	}
	if len(r.ahead) == 0 {
		r.stop, r.state, r.depth = stop{}, atEOF, 0
		return object.Nil
	}
	r.stop, r.ahead, r.state = r.ahead[0], r.ahead[1:], interactive
	if r.closing {
		r.depth--
	}
	return r.Value()
}

// expand returns the current node with all its descendants, or nil.
func (r *reader) expand(c *call) *dom.Node {
	if r.inside() {
		searched := 0
		r.parseUntil(c, func() bool {
			for searched < len(r.ahead) && r.ahead[searched].node != r.node {
				searched++
			}
			return searched < len(r.ahead)
		})
	}
	return r.node
}

// standalone writes n with the namespaces that it needs.
func standalone(n *dom.Node) string {
	out, _ := save.Markup(n.Doc.Copy(n, dom.Deep), save.Style{Encoding: "UTF-8"}) // only another encoding can fail
	return string(out)
}

func outerXML(c *call, r *reader, _ []value) value {
	n := r.expand(c)
	if n == nil {
		return object.Nil
	}
	if r.closing {
		n = n.Doc.Copy(n, dom.WithAttributes)
	}
	return c.text(standalone(n))
}

func innerXML(c *call, r *reader, _ []value) value {
	n := r.expand(c)
	if n == nil {
		return object.Nil
	}
	var out []byte
	for child := n.First; child != nil && r.inside(); child = child.Next {
		out = append(out, standalone(child)...)
	}
	return c.text(string(out))
}

// attributes has the declarations of namespaces first.
func (r *reader) attributes() []*dom.Node {
	if r.node == nil {
		return nil
	}
	return slices.AppendSeq(slices.Collect(r.node.NSDef.Onward()), r.node.Attr.Onward())
}

func attributeCount(_ *call, r *reader, _ []value) value {
	if r.closing {
		return object.Int(0)
	}
	return object.Int(len(r.attributes()))
}

func writtenName(attr *dom.Node) string {
	if attr.Type == dom.Namespace {
		return save.DeclarationName(attr.Name)
	}
	return attr.QualifiedName()
}

func listing(kind dom.Type) vm.CFunc {
	return onReader(0, func(c *call, r *reader, _ []value) value {
		table := object.NewHash(0)
		for _, attr := range r.attributes() {
			if attr.Type == kind && kind == dom.Namespace {
				c.store(table, writtenName(attr), c.text(attr.Content))
			} else if attr.Type == kind {
				c.store(table, attr.Name, c.text(attr.Text()))
			}
		}
		return table.Value()
	})
}

func readerAttribute(c *call, r *reader, args []value) value {
	name := c.toTextOrEmpty(args[0])
	for _, attr := range r.attributes() {
		if writtenName(attr) == name {
			return c.text(attr.Text())
		}
	}
	return object.Nil
}

func readerAttributeAt(c *call, r *reader, args []value) value {
	if args[0].IsNil() {
		return object.Nil
	}
	i, attributes := c.toInt(c.send(r.Value(), "Integer", args[0])), r.attributes()
	if i < 0 || i >= len(attributes) {
		return object.Nil
	}
	return c.text(attributes[i].Text())
}

func isEmptyElement(_ *call, r *reader, _ []value) value {
	return object.Bool(r.node != nil && r.node.Bare)
}

func readerEncoding(c *call, r *reader, _ []value) value {
	if r.state == 0 {
		return c.ivar(r.Value(), "@encoding")
	}
	return c.text(cmp.Or(r.parser.Doc.Encoding, "UTF-8"))
}

func readerName(n *dom.Node, own string) string {
	switch n.Type {
	case dom.Text:
		return "#text"
	case dom.CDATA:
		return "#cdata-section"
	case dom.Comment:
		return "#comment"
	}
	return own
}

func readerNodeType(_ *call, r *reader, _ []value) value {
	const none, doctype, significantSpace, endElement = 0, 10, 14, 15
	switch n := r.node; {
	case n == nil:
		return object.Int(none)
	case r.closing:
		return object.Int(endElement)
	case n.Type == dom.DTD:
		return object.Int(doctype)
	case n.Type == dom.Text && dom.Blank(n.Content):
		return object.Int(significantSpace)
	}
	return object.Int(int(r.node.Type))
}

func hasValue(n *dom.Node) bool {
	return n != nil && (n.IsText() || n.Type == dom.Comment || n.Type == dom.Instruction)
}

func readerValue(c *call, n *dom.Node) value {
	if !hasValue(n) {
		return object.Nil
	}
	return c.text(n.Content)
}

// baseURI resolves each xml:base against the one outside it, from the document's URL inwards.
func baseURI(c *call, n *dom.Node) value {
	var references []string
	for at := n; at != nil; at = at.Parent {
		if attr := at.AttributeNS("base", dom.XMLURI); attr != nil {
			references = append(references, attr.Text())
		}
	}
	base := n.Doc.URL
	for _, reference := range slices.Backward(references) {
		outer, err := url.Parse(base)
		if err == nil && base != "" {
			if resolved, err := outer.Parse(reference); err == nil {
				reference = resolved.String()
			}
		}
		base = reference
	}
	return c.textOrNil(base)
}
