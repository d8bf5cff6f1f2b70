package nokogiri

import (
	"cmp"
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// detail declares a property of a DTD or a declaration. Node.new can make an element of such a class, which has none.
func detail(fn func(c *call, d *dom.Decl) value) vm.CFunc {
	return property(func(c *call, n *dom.Node) value { return fn(c, cmp.Or(n.Decl, &dom.Decl{})) })
}

func kindNumber(_ *call, d *dom.Decl) value { return object.Int(d.Kind) }

func defineExternalID(m *vm.Methods) {
	m.Define("external_id", detail(func(c *call, d *dom.Decl) value { return c.optional(d.PublicID) }))
	m.Define("system_id", detail(func(c *call, d *dom.Decl) value { return c.optional(d.SystemID) }))
}

func defineDTD(m *vm.Methods) {
	defineExternalID(m)
	m.Define("attributes", declarations(dom.AttributeDecl))
	m.Define("elements", declarations(dom.ElementDecl))
	m.Define("entities", declarations(dom.EntityDecl))
	m.Define("notations", detail(notations))
}

// declarations gives a Hash by name. For elements and entities, an empty one is nil.
func declarations(kind dom.Type) vm.CFunc {
	return property(func(c *call, dtd *dom.Node) value {
		table := object.NewHash(0)
		for n := range dtd.First.Onward() {
			if n.Type == kind && !n.IsParameterEntity() {
				_, name := dom.SplitName(n.Name)
				c.store(table, name, c.wrap(n))
			}
		}
		if table.Len() == 0 && kind != dom.AttributeDecl {
			return object.Nil
		}
		return table.Value()
	})
}

func notations(c *call, d *dom.Decl) value {
	if d.Notations == nil {
		return object.Nil
	}
	table, class := object.NewHash(0), c.constant("XML", "Notation")
	for _, n := range d.Notations {
		c.store(table, n.Name, c.send(class, "new", c.text(n.Name), c.optional(n.PublicID), c.optional(n.SystemID)))
	}
	return table.Value()
}

func defineElementDecl(m *vm.Methods) {
	m.Define("attribute_nodes", property(declaredAttributes))
	m.Define("content", property(elementContent))
	m.Define("element_type", detail(kindNumber))
	m.Define("node_name", property(localPart))
	m.Define("name", property(localPart))
	m.Define("prefix", property(prefixPart))
}

func declaredAttributes(c *call, n *dom.Node) value {
	return c.wrapAll(slices.Values(n.Doc.Subset().AttributeDecls(n.Name)))
}

func localPart(c *call, n *dom.Node) value {
	_, local := dom.SplitName(n.Name)
	return c.text(local)
}

func prefixPart(c *call, n *dom.Node) value {
	prefix, _ := dom.SplitName(n.Name)
	return c.textOrNil(prefix)
}

func elementContent(c *call, n *dom.Node) value {
	if n.Decl == nil || n.Decl.Model == nil {
		return object.Nil
	}
	return c.contentModel(c.documentOf(n), n.Decl.Model)
}

// contentModel makes ElementContents, which are pairs: (a, b, c) is (a, (b, c)).
func (c *call) contentModel(document value, m *dom.Model) value {
	const text, element, sequence, choice = 1, 2, 3, 4
	build := func(kind int, repeat string, rest ...value) value {
		occurrence := object.Int(1 + slices.Index([]string{"", "?", "*", "+"}, repeat))
		return c.send(c.classes["XML::ElementContent"].Value(), "new", append([]value{document, object.Int(kind), occurrence}, rest...)...)
	}
	if m.Name == "#PCDATA" {
		return build(text, m.Repeat)
	}
	if m.Parts == nil {
		prefix, local := dom.SplitName(m.Name)
		return build(element, m.Repeat, c.textOrNil(prefix), c.text(local))
	}
	kind, last := sequence, len(m.Parts)-1
	if m.Separator == '|' {
		kind = choice
	}
	rest := c.contentModel(document, m.Parts[last])
	for i, part := range slices.Backward(m.Parts[:last]) {
		repeat := ""
		if i == 0 {
			repeat = m.Repeat
		}
		rest = build(kind, repeat, object.Nil, object.Nil, c.contentModel(document, part), rest)
	}
	return rest
}

func defineAttributeDecl(m *vm.Methods) {
	m.Define("attribute_type", detail(kindNumber))
	m.Define("default", detail(func(c *call, d *dom.Decl) value { return c.optional(d.Default) }))
	m.Define("enumeration", detail(enumeration))
}

func enumeration(c *call, d *dom.Decl) value {
	list := object.NewArray()
	for _, choice := range d.Choices {
		list.Push(c.text(choice))
	}
	return list.Value()
}

func defineEntityDecl(m *vm.Methods) {
	defineExternalID(m)
	m.Define("content", entityText(func(n *dom.Node) string { return n.Content }))
	m.Define("entity_type", detail(kindNumber))
	m.Define("original_content", entityText(func(n *dom.Node) string { return n.Decl.Original }))
}

// entityText declares a property that an external entity lacks.
func entityText(get func(*dom.Node) string) vm.CFunc {
	return property(func(c *call, n *dom.Node) value {
		if n.Decl == nil || n.Decl.SystemID != nil && get(n) == "" {
			return object.Nil
		}
		return c.text(get(n))
	})
}

func (c *call) newDTD(doc *dom.Document, args []value) *dom.Node {
	return doc.NewDTD(c.toTextOrEmpty(args[0]), c.toOptional(args[1]), c.toOptional(args[2]))
}

func createInternalSubset(c *call, n *dom.Node, args []value) value {
	doc, dtd := n.Doc, c.newDTD(n.Doc, args)
	if c.failed() || doc.Subset() != nil {
		return c.fail(c.t.RuntimeError("Document already has an internal subset"))
	}
	if doc.Type == dom.HTMLDocument {
		doc.Insert(dtd, doc.First)
	} else {
		doc.Insert(dtd, doc.Root())
	}
	return c.wrap(dtd)
}

func createExternalSubset(c *call, n *dom.Node, args []value) value {
	dtd := c.newDTD(n.Doc, args)
	if c.failed() || n.Doc.ExternalSubset != nil {
		return c.fail(c.t.RuntimeError("Document already has an external subset"))
	}
	n.Doc.ExternalSubset = dtd
	return c.wrap(dtd)
}

func createEntity(c *call, n *dom.Node, args []value) value {
	entity := n.Doc.New(dom.EntityDecl, c.toTextOrEmpty(args[0]), c.toTextOrEmpty(vm.Arg(args, 4)))
	entity.Decl = &dom.Decl{Kind: dom.InternalEntity, PublicID: c.toOptional(vm.Arg(args, 2)), SystemID: c.toOptional(vm.Arg(args, 3))}
	if kind := vm.Arg(args, 1); !kind.IsNil() {
		entity.Decl.Kind = c.toInt(kind)
	}
	dtd, sound := n.Doc.Subset(), entity.Name != "" && dom.InternalEntity <= entity.Decl.Kind && entity.Decl.Kind <= dom.ExternalParameter
	if c.failed() || dtd == nil || !sound || !dtd.Declare(entity) {
		return c.fail(c.t.RuntimeError("Could not create entity"))
	}
	return c.wrap(entity)
}
