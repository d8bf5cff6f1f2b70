package nokogiri

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineReading(m *vm.Methods, kind dom.Type) {
	reading := func(source func(*call, value) []byte) vm.CFunc {
		return method(4, 4, func(c *call, class *object.Class, args []value) value {
			p := c.newParser(kind, args[2], args[3])
			p.Doc.URL = c.toTextOrEmpty(args[1])
			p.Feed(source(c, args[0]), true)
			return c.readDocument(class, p)
		})
	}
	m.Singleton().Define("read_io", reading((*call).readAll))
	m.Singleton().Define("read_memory", reading((*call).toBytes))
}

func (c *call) toOptions(kind dom.Type, v value) parse.Options {
	options := parse.Options(c.toInt(v))
	if kind == dom.XMLDocument && options&parse.Validate != 0 {
		c.fail(c.t.NotImplementedError("validating against a DTD is not supported"))
	}
	return options
}

func (c *call) newParser(kind dom.Type, encoding, options value) *parse.Parser {
	p := parse.New(dom.NewDocument(kind), c.toTextOrEmpty(encoding), c.toOptions(kind, options))
	p.Aliases = c.aliases
	return p
}

// chunkSize is also how much of a page the gem looks at for its encoding.
const chunkSize = 4096

// readChunk returns nothing at the end.
func (c *call) readChunk(io value) []byte {
	chunk := c.send(io, "read", object.Int(chunkSize))
	if chunk.IsNil() {
		return nil
	}
	return c.toBytes(chunk)
}

func (c *call) readAll(io value) (all []byte) {
	for chunk := c.readChunk(io); len(chunk) > 0; chunk = c.readChunk(io) {
		c.fail(c.t.ReserveMore(all, len(chunk)))
		all = append(all, chunk...)
	}
	return all
}

// run takes every step that the parser's input allows.
func (c *call) run(p *parse.Parser) {
	for c.poll() && p.Step() {
	}
}

func (c *call) readDocument(class *object.Class, p *parse.Parser) value {
	c.run(p)
	errors := c.syntaxErrors(p.Errors, c.textOrNil(p.Doc.URL))
	strict := p.Options&parse.Recover == 0
	switch {
	case c.failed():
		return object.Nil
	case strict && p.Doc.Type == dom.HTMLDocument && len(p.Errors) > 0:
		first := c.toText(c.send(c.send(errors, "first"), "to_s"))
		return c.fail(c.t.NewError(c.classes["XML::SyntaxError"], "Parser without recover option encountered error or warning: %s", first))
	case strict && p.Broken:
		return c.raiseAll(errors)
	}
	made := c.wrapDocument(class, p.Doc, nil)
	c.setIvar(made, "@errors", errors)
	return made
}

// parseInContext returns the nodes that some markup would make inside n. Its errors go to the document.
func parseInContext(c *call, n *dom.Node, args []value) value {
	options, markup := c.toOptions(n.Doc.Type, args[1]), c.toBytes(args[0])
	if s, ok := args[0].AsString(); ok && !s.IsASCII() && s.Encoding() != charset.UTF8 {
		from := s.Encoding()
		if from == charset.Binary {
			from, _ = c.aliases.Find(n.Doc.Encoding)
		}
		if converted, err := transcode.Bytes(markup, from, charset.UTF8); err == nil { // or the parser reports the bytes
			markup = converted
		}
	}
	p := parse.InContext(n, options)
	p.Feed(markup, true)
	c.run(p)
	nodes, document := p.TakeContent(), c.documentOf(n)
	if len(p.Errors) > 0 {
		c.send(c.ivar(document, "@errors"), "concat", c.syntaxErrors(p.Errors, object.Nil))
	}
	if p.Broken && options&parse.Recover == 0 {
		nodes = nil
	}
	return c.newNodeSet(document, nodes)
}

func defineEncodingHandler(m *vm.Methods) {
	m.Singleton().Define("[]", method(1, 1, findEncodingHandler))
	m.Singleton().Define("alias", method(2, 2, addEncodingAlias))
	m.Singleton().Define("clear_aliases!", method(0, 0, clearEncodingAliases))
	m.Singleton().Define("delete", method(1, 1, deleteEncodingAlias))
}

func findEncodingHandler(c *call, class value, args []value) value {
	encoding, known := c.aliases.Find(c.toText(args[0]))
	if !known {
		return object.Nil
	}
	return c.send(class, "new", c.text(encoding.String()))
}

func addEncodingAlias(c *call, _ value, args []value) value {
	name, alias := c.toText(args[0]), c.toText(args[1])
	if !c.failed() {
		c.aliases[strings.ToUpper(alias)] = name
	}
	return args[1]
}

func clearEncodingAliases(c *call, class value, _ []value) value {
	clear(c.aliases)
	return class
}

func deleteEncodingAlias(c *call, _ value, args []value) value {
	alias := strings.ToUpper(c.toText(args[0]))
	if _, known := c.aliases[alias]; !known {
		return object.Nil
	}
	delete(c.aliases, alias)
	return object.True
}
