// Package nokogiri is the extension of the nokogiri gem. It behaves as the gem's own build does, on libxml2 2.13 and Gumbo.
//
// The files here bind Ruby's classes to the packages under internal, which know nothing of Ruby:
//
//	parse (XML, HTML4) ──┐          ┌──> save
//	                     ├──> dom ──┤
//	html5 ───────────────┘          └──> xpath
//
// None of them opens a file or a socket. They see only the Strings and IO objects that a program hands over.
package nokogiri

import (
	"embed"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type value = object.Value

//go:embed lib
var sources embed.FS

func init() {
	stdlib.Register(stdlib.Extension{Gem: "nokogiri", Feature: "nokogiri/nokogiri", Install: install, Ruby: sources})
}

// library is what one VM has of nokogiri.
type library struct {
	classes     map[string]*object.Class // by their paths inside Nokogiri
	nodeClasses [dom.Namespace + 1]*object.Class
	aliases     parse.Aliases

	idDecorate, idDocument *object.Symbol // used for every node and set
}

var libraries = vm.NewState[library]()

func install(t *vm.Thread) error {
	l := libraries.Of(t.VM)
	*l = library{
		classes: map[string]*object.Class{"Object": t.Classes.Object, "StandardError": t.Classes.StandardError},
		aliases: parse.Aliases{}, idDecorate: object.Intern("decorate"), idDocument: object.Intern("@document"),
	}
	root, err := t.OpenModule(t.Classes.Object.Value(), object.Intern("Nokogiri"), true, object.Undef)
	if err != nil {
		return err
	}
	for _, row := range classRows() {
		outer, name, superclass := root, row.path, object.Undef
		if i := strings.LastIndex(name, "::"); i >= 0 {
			outer, name = l.classes[name[:i]], name[i+2:]
		}
		if row.superclass != "" {
			superclass = l.classes[row.superclass].Value()
		}
		// Some of the gem's Ruby half may have loaded first, so any of these may exist.
		class, err := t.OpenModule(outer.Value(), object.Intern(name), row.superclass == "", superclass)
		if err != nil {
			return err
		}
		l.classes[row.path], l.nodeClasses[row.wraps] = class, class
		represent(t.VM, row.path, class)
		if row.define != nil {
			t.Methods(class, row.define)
		}
	}
	return nil
}

// represent must run before a class has subclasses, since they copy its allocator.
func represent(m *vm.VM, path string, class *object.Class) {
	switch path {
	case "XML::Node":
		vm.Represent(m, nodeType, class)
	case "XML::NodeSet":
		vm.Represent(m, nodeSetType, class)
	case "XML::XPathContext":
		vm.Represent(m, xpathContextType, class)
	case "XML::Reader":
		vm.Represent(m, readerType, class)
	case "XML::SAX::Stream":
		vm.Represent(m, streamType, class)
	case "XML::Namespace":
		class.Allocator = nil
	}
}

// A classRow with no superclass is a module.
type classRow struct {
	path, superclass string
	wraps            dom.Type
	define           func(*vm.Methods)
}

func classRows() []classRow {
	return []classRow{
		{"XML", "", 0, nil},
		{"XML::SAX", "", 0, nil},
		{"XML::XPath", "", 0, nil},
		{"HTML4", "", 0, nil},
		{"HTML5", "", 0, nil},
		{"Gumbo", "", 0, defineGumbo},
		{"SyntaxError", "StandardError", 0, nil},
		{"XML::SyntaxError", "SyntaxError", 0, nil},
		{"XML::XPath::SyntaxError", "XML::SyntaxError", 0, nil},
		{"EncodingHandler", "Object", 0, defineEncodingHandler},
		{"HTML4::EntityLookup", "Object", 0, defineEntityLookup},

		{"XML::Node", "Object", 0, defineNode},
		{"XML::Element", "XML::Node", dom.Element, nil},
		{"XML::Attr", "XML::Node", dom.Attribute, defineAttr},
		{"XML::CharacterData", "XML::Node", 0, nil},
		{"XML::Text", "XML::CharacterData", dom.Text, constructor(2, newText)},
		{"XML::CDATA", "XML::Text", dom.CDATA, constructor(2, newCDATA)},
		{"XML::Comment", "XML::CharacterData", dom.Comment, constructor(2, newComment)},
		{"XML::EntityReference", "XML::Node", dom.EntityRef, constructor(2, newEntityReference)},
		{"XML::ProcessingInstruction", "XML::Node", dom.Instruction, constructor(3, newInstruction)},
		{"XML::DocumentFragment", "XML::Node", dom.Fragment, defineFragment},
		{"XML::DTD", "XML::Node", dom.DTD, defineDTD},
		{"XML::ElementDecl", "XML::Node", dom.ElementDecl, defineElementDecl},
		{"XML::AttributeDecl", "XML::Node", dom.AttributeDecl, defineAttributeDecl},
		{"XML::EntityDecl", "XML::Node", dom.EntityDecl, defineEntityDecl},
		{"XML::Namespace", "Object", dom.Namespace, defineNamespace},
		{"XML::Document", "XML::Node", dom.XMLDocument, defineDocument},
		{"HTML4::Document", "XML::Document", dom.HTMLDocument, defineHTML4Document},
		{"HTML5::Document", "HTML4::Document", 0, nil},

		{"XML::ElementContent", "Object", 0, nil},
		{"XML::NodeSet", "Object", 0, defineNodeSet},
		{"XML::XPathContext", "Object", 0, defineXPathContext},
		{"XML::Reader", "Object", 0, defineReader},
		{"XML::SAX::Parser", "Object", 0, nil},
		{"XML::SAX::Stream", "Object", 0, defineStream},
	}
}
