package nokogiri

import (
	"errors"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/html5"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineEntityLookup(m *vm.Methods) { m.Private("code_of", method(1, 1, entityCode)) }

func entityCode(c *call, _ value, args []value) value {
	return object.Int(int(vocabulary.HTML4Entity(c.toText(args[0]))))
}

// defineGumbo gives the HTML5 parser the name that the gem knows it by.
func defineGumbo(m *vm.Methods) {
	m.Singleton().Define("fragment", method(4, 4, parseHTML5Fragment))
	m.Singleton().Define("parse", method(4, 4, parseHTML5))
}

func (c *call) html5Options(v value) html5.Options {
	keywords, err := c.t.ToHash(v)
	if err != nil {
		c.fail(err)
		return html5.Options{}
	}
	attributes, faults, depth := object.Intern("max_attributes"), object.Intern("max_errors"), object.Intern("max_tree_depth")
	scripting := object.Intern("parse_noscript_content_as_text")
	c.fail(c.t.CheckKeywords(keywords, attributes, faults, depth, scripting))
	option := func(name *object.Symbol) value {
		if v := keywords.Keyword(name); !v.IsUndef() {
			return v
		}
		return object.Nil
	}
	return html5.Options{
		MaxAttributes: c.toInt(option(attributes)), MaxErrors: c.toInt(option(faults)), MaxDepth: c.toInt(option(depth)),
		Scripting: option(scripting).Truthy(), Poll: c.t.Poll,
	}
}

func (c *call) checkHTML5(err error) {
	if limit, passed := errors.AsType[html5.Limit](err); passed {
		err = c.t.ArgumentError("%s", limit)
	}
	c.fail(err)
}

func (c *call) noteResult(parsed value, result html5.Result, file value) {
	c.setIvar(parsed, "@quirks_mode", object.Int(int(result.Quirks)))
	if len(result.Errors) > 0 {
		c.setIvar(parsed, "@errors", c.syntaxErrors(result.Errors, file))
	}
}

func parseHTML5(c *call, _ value, args []value) value {
	options, source, url := c.html5Options(args[3]), string(c.toBytes(args[0])), args[1]
	class, isClass := args[2].AsClass()
	if !isClass || !class.HasAncestor(c.classes["XML::Document"]) {
		c.fail(c.t.TypeError("expected a class of documents"))
	}
	if c.failed() {
		return object.Nil
	}
	doc := dom.NewDocument(dom.HTMLDocument)
	result, err := html5.Parse(doc, source, options)
	c.checkHTML5(err)
	made := bind(class, &doc.Node)
	c.send(made, "initialize")
	c.setIvar(made, "@url", url)
	c.noteResult(made, result, url)
	return made
}

func parseHTML5Fragment(c *call, _ value, args []value) value {
	options, source, fragment := c.html5Options(args[3]), string(c.toBytes(args[1])), c.toNode(args[0])
	if c.failed() {
		return object.Nil
	}
	context, quirks := c.fragmentContext(fragment.Doc, args[2]), html5.NoQuirks
	if c.failed() {
		return object.Nil
	}
	if asNode(args[2]) != nil && !c.ivar(c.documentOf(fragment), "@quirks_mode").IsNil() {
		quirks = html5.QuirksOf(fragment.Doc.Subset())
	}
	result, err := html5.ParseFragment(fragment, context, quirks, source, options)
	c.checkHTML5(err)
	c.noteResult(args[0], result, object.Str("#fragment"))
	return object.Nil
}

// fragmentContext takes a node, nil, or a name such as "td" or "svg:path".
func (c *call) fragmentContext(doc *dom.Document, v value) *dom.Node {
	if n := asNode(v); n != nil {
		if uri := n.URI(); n.NS != nil && uri != dom.XHTMLURI && uri != dom.SVGURI && uri != dom.MathMLURI {
			c.fail(c.t.ArgumentError("Unexpected namespace URI \"%s\"", uri))
		}
		return n
	}
	if v.IsNil() {
		return doc.New(dom.Element, "body", "")
	}
	prefix, name, qualified := strings.Cut(c.toText(v), ":")
	if !qualified {
		name = prefix
	}
	element := doc.New(dom.Element, name, "")
	switch lower := vocabulary.Lower(prefix); {
	case lower == "svg":
		element.NS = element.Define(lower, dom.SVGURI)
	case lower == "math":
		element.NS = element.Define(lower, dom.MathMLURI)
	case qualified && lower != "html":
		c.fail(c.t.ArgumentError("Invalid context namespace '%s'", c.toText(v)))
	default:
		element.Name = vocabulary.Lower(name)
	}
	return element
}
