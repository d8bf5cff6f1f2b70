package nokogiri

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A stream is a parser that builds no tree, and tells a SAX document what it finds.
// ParserContext and PushParser, in lib/nokogiri/nokogiri.rb, each feed one.
type stream struct {
	object.Header
	parser  *parse.Parser
	file    value
	running bool
}

var streamType = object.NewType[stream]()

func defineStream(m *vm.Methods) {
	m.Private("initialize", method(3, 3, startStream))
	m.Define("failure", onStream(0, streamFailure))
	m.Define("feed", onStream(3, feed))
	m.Define("finished?", onStream(0, func(_ *call, s *stream, _ []value) value { return object.Bool(s.parser.Finished()) }))
	m.Define("options", onStream(0, func(_ *call, s *stream, _ []value) value { return object.Int(int(s.parser.Options)) }))
	m.Define("options=", onStream(1, setStreamOptions))
	m.Define("position", onStream(0, streamPosition))
}

func onStream(arity int, fn func(c *call, s *stream, args []value) value) vm.CFunc {
	return method(arity, arity, func(c *call, s *stream, args []value) value {
		if s.parser == nil {
			return c.fail(c.t.TypeError("uninitialized parser"))
		}
		return fn(c, s, args)
	})
}

// startStream takes whether the input is HTML, its encoding and its file's name.
func startStream(c *call, s *stream, args []value) value {
	kind := dom.XMLDocument
	if args[0].Truthy() {
		kind = dom.HTMLDocument
	}
	s.parser, s.file = c.newParser(kind, args[1], object.Int(0)), args[2]
	s.parser.Discard = true
	return object.Nil
}

func setStreamOptions(c *call, s *stream, args []value) value {
	options := c.toOptions(s.parser.Doc.Type, args[0])
	if !c.failed() {
		s.parser.Options = options
	}
	return args[0]
}

func streamPosition(_ *call, s *stream, _ []value) value {
	line, column := s.parser.Position()
	return object.NewArray(object.Int(line), object.Int(column)).Value()
}

// streamFailure returns the latest error of a parse that has failed, or nil.
func streamFailure(c *call, s *stream, _ []value) value {
	p := s.parser
	if p.Options&parse.Recover != 0 || len(p.Errors) == 0 || !p.Broken && p.Doc.Type == dom.XMLDocument {
		return object.Nil
	}
	return c.syntaxError(p.Errors[len(p.Errors)-1], s.file)
}

// feed takes the SAX document, some input, and whether that is the last.
func feed(c *call, s *stream, args []value) value {
	p, handler, data := s.parser, args[0], c.toBytes(args[1])
	if c.failed() || s.running {
		return c.fail(c.t.RuntimeError("cannot write to a parser while it is running"))
	}
	s.running = true
	defer func() { s.running, p.Listen, p.OnError = false, nil, nil }()
	p.Listen = func(event parse.Event, n *dom.Node) { c.announce(handler, p.Options, event, n) }
	p.OnError = func(e *dom.Error) {
		if e.Level == dom.Warning {
			c.send(handler, "warning", c.text(e.Message))
		} else {
			c.send(handler, "error", c.text(e.Message))
		}
	}
	p.Feed(data, args[2].Truthy())
	c.run(p)
	if c.failed() { // some events have been lost
		p.Stop()
	}
	return object.Nil
}

func (c *call) announce(handler value, options parse.Options, event parse.Event, n *dom.Node) {
	html := n.Doc.Type == dom.HTMLDocument
	switch {
	case event == parse.Declaration:
		c.send(handler, "xmldecl", c.text(n.Doc.Version), c.textOrNil(n.Content), c.textOrNil(n.Doc.Standalone))
	case event == parse.StartDocument:
		c.send(handler, "start_document")
	case event == parse.EndDocument:
		c.send(handler, "end_document")
	case event == parse.Leaf:
		c.announceLeaf(handler, n)
	case event == parse.Open && html:
		c.send(handler, "start_element", c.text(n.Name), c.pairs(n.Attr))
	case event == parse.Open:
		c.send(handler, "start_element_namespace",
			c.text(n.Name), c.saxAttributes(n, options), c.textOrNil(n.Prefix()), c.textOrNil(n.URI()), c.pairs(n.NSDef))
	case html:
		c.send(handler, "end_element", c.text(n.Name))
	default:
		c.send(handler, "end_element_namespace", c.text(n.Name), c.textOrNil(n.Prefix()), c.textOrNil(n.URI()))
	}
}

func (c *call) announceLeaf(handler value, n *dom.Node) {
	switch n.Type {
	case dom.Text:
		c.send(handler, "characters", c.text(n.Content))
	case dom.CDATA:
		c.send(handler, "cdata_block", c.text(n.Content))
	case dom.Comment:
		c.send(handler, "comment", c.text(n.Content))
	case dom.Instruction:
		c.send(handler, "processing_instruction", c.text(n.Name), c.textOrNil(n.Content))
	case dom.EntityRef:
		text := object.Nil
		if entity := n.Doc.Entity(n.Name); entity != nil {
			text = c.textOrNil(entity.Content)
		}
		c.send(handler, "reference", c.text(n.Name), text)
	}
}

// pairs gives the names and values of a list of attributes or namespaces.
func (c *call) pairs(first *dom.Node) value {
	list := object.NewArray()
	for n := range first.Onward() {
		text := object.Nil
		if !n.Bare {
			text = c.text(n.Text())
		}
		list.Push(object.NewArray(c.textOrNil(n.Name), text).Value())
	}
	return list.Value()
}

func (c *call) saxAttributes(n *dom.Node, options parse.Options) value {
	list := object.NewArray()
	for attr := range n.Attr.Onward() {
		class, text := c.constant("XML::SAX::Parser", "Attribute"), attr.Content
		if options&parse.ReplaceEntities == 0 {
			text = withReferences(attr)
		}
		list.Push(c.send(class, "new", c.text(attr.Name), c.textOrNil(attr.Prefix()), c.textOrNil(attr.URI()), c.text(text)))
	}
	return list.Value()
}

// withReferences keeps the entities in a value as they were written. So that they stand out, & itself is &#38;.
func withReferences(attr *dom.Node) string {
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(attr.Content, "&", "&#38;"))
	for part := range attr.First.Onward() {
		if part.Type == dom.EntityRef {
			b.WriteString("&" + part.Name + ";")
		}
		b.WriteString(strings.ReplaceAll(part.Content, "&", "&#38;"))
	}
	return b.String()
}
