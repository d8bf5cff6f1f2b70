package save

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

func (w *writer) externalID(publicID, systemID *string) {
	if publicID != nil {
		w.write(" PUBLIC ")
		w.quoted(*publicID)
	} else if systemID != nil {
		w.write(" SYSTEM")
	}
	if systemID != nil {
		w.write(" ")
		w.quoted(*systemID)
	}
}

func (w *writer) declaration(n *dom.Node) {
	switch n.Type {
	case dom.DTD:
		w.doctype(n)
		return
	case dom.ElementDecl:
		w.write("<!ELEMENT ", n.Name, " ")
		w.elementContent(n.Decl)
	case dom.AttributeDecl:
		w.write("<!ATTLIST ", n.Decl.Element, " ", n.Name)
		w.attributeKind(n.Decl)
	case dom.EntityDecl:
		w.entity(n)
	}
	w.write(">\n")
}

func (w *writer) doctype(n *dom.Node) {
	w.write("<!DOCTYPE ", n.Name)
	w.externalID(n.Decl.PublicID, n.Decl.SystemID)
	if n.First != nil || n.Decl.Notations != nil {
		w.write(" [\n")
		for _, notation := range n.Decl.Notations {
			w.write("<!NOTATION ", notation.Name)
			w.externalID(notation.PublicID, notation.SystemID)
			w.write(" >\n")
		}
		for child := range n.First.Onward() {
			w.xml(child, 0, false)
		}
		w.write("]")
	}
	w.write(">")
}

func (w *writer) elementContent(decl *dom.Decl) {
	switch {
	case decl.Kind == dom.EmptyElement:
		w.write("EMPTY")
	case decl.Kind == dom.AnyElement:
		w.write("ANY")
	case decl.Model.Parts == nil:
		w.write("(", decl.Model.Name, ")", decl.Model.Repeat)
	default:
		w.model(decl.Model)
	}
}

func (w *writer) model(m *dom.Model) {
	separator := "("
	for _, part := range m.Parts {
		w.write(separator)
		w.model(part)
		separator = " " + string(m.Separator) + " "
	}
	if m.Parts != nil {
		w.write(")")
	}
	w.write(m.Name, m.Repeat)
}

func (w *writer) attributeKind(decl *dom.Decl) {
	if keyword := dom.AttributeKinds[decl.Kind]; keyword != "" {
		w.write(" ", keyword)
	}
	if decl.Choices != nil {
		w.write(" (", strings.Join(decl.Choices, " | "), ")")
	}
	if decl.Presence != "" {
		w.write(" ", decl.Presence)
	}
	if decl.Default != nil {
		w.write(" ")
		w.quoted(*decl.Default)
	}
}

func (w *writer) entity(n *dom.Node) {
	w.write("<!ENTITY ")
	if n.Decl.Kind >= dom.InternalParameter {
		w.write("% ")
	}
	w.write(n.Name)
	switch {
	case n.Decl.Kind != dom.InternalEntity && n.Decl.Kind != dom.InternalParameter:
		w.externalID(n.Decl.PublicID, n.Decl.SystemID)
	case n.Decl.Original != "":
		w.write(" ")
		w.quoted(n.Decl.Original)
	default:
		w.write(" ")
		w.quoted(strings.ReplaceAll(n.Content, "%", "&#x25;"))
	}
	if n.Decl.Notation != "" {
		w.write(" NDATA ", n.Decl.Notation)
	}
}
