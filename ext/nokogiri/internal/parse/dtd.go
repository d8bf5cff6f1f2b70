package parse

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

func (p *Parser) doctype() {
	p.take("<!DOCTYPE")
	p.skipSpace()
	name := p.name()
	if name == "" {
		p.fatal(68, "xmlParseDocTypeDecl : no DOCTYPE name !")
	}
	publicID, systemID := p.externalID()
	dtd := p.Doc.NewDTD(name, publicID, systemID)
	p.Doc.Append(dtd)
	p.entities.dtd, p.entities.incomplete = dtd, systemID != nil
	if p.take("[") {
		p.current, p.muted = dtd, !p.Discard
		p.declarations()
		p.current, p.muted = &p.Doc.Node, false
		p.take("]")
		p.skipSpace()
	}
	if !p.take(">") {
		p.fatal(61, "DOCTYPE improperly terminated")
	}
	if systemID != nil && p.has(LoadDTD|DefaultAttributes) {
		p.refuseToLoad(*systemID)
	}
	p.emit(Leaf, dtd)
}

func (p *Parser) externalID() (publicID, systemID *string) {
	p.skipSpace()
	if p.seesFold("public") {
		p.pos += len("public")
		p.skipSpace()
		publicID = p.quoted()
	} else if p.seesFold("system") {
		p.pos += len("system")
	} else {
		return nil, nil
	}
	p.skipSpace()
	systemID = p.quoted()
	p.skipSpace()
	return publicID, systemID
}

func (p *Parser) declarations() {
	for {
		p.skipSpace()
		switch {
		case p.atEnd(), p.sees("]"):
			return
		case p.sees("<!--"):
			p.comment()
		case p.sees("<?"):
			p.instruction()
		case p.take("%"):
			p.parameterReference()
		case p.take("<!ELEMENT"):
			p.endDeclaration(p.elementDeclaration())
		case p.take("<!ATTLIST"):
			p.endDeclaration(p.attributeDeclarations())
		case p.take("<!ENTITY"):
			p.endDeclaration(p.entityDeclaration())
		case p.take("<!NOTATION"):
			notation := dom.Notation{Name: p.spacedName()}
			notation.PublicID, notation.SystemID = p.externalID()
			p.entities.dtd.Decl.Notations = append(p.entities.dtd.Decl.Notations, notation)
			p.endDeclaration(notation.Name != "")
		default:
			p.endDeclaration(false)
		}
	}
}

func (p *Parser) endDeclaration(sound bool) {
	p.skipSpace()
	if !sound || !p.take(">") {
		p.halt(118, "xmlParseInternalSubset: error detected in Markup declaration")
	}
}

func (p *Parser) spacedName() string {
	p.skipSpace()
	name := p.name()
	p.skipSpace()
	return name
}

func (p *Parser) parameterReference() {
	name := p.name()
	if name == "" || !p.take(";") {
		p.halt(25, "PEReference: expecting ';'")
		return
	}
	p.entities.incomplete = true
	if entity := p.Doc.Entity("%" + name); entity != nil {
		p.expand(entity, p.declarations)
	} else {
		p.warn(27, "PEReference: %%%s; not found", name)
	}
}

func (p *Parser) declare(kind dom.Type, name, content string, decl *dom.Decl) {
	n := p.Doc.New(kind, name, content)
	n.Decl = decl
	p.entities.dtd.Declare(n)
}

func (p *Parser) elementDeclaration() bool {
	name, decl := p.spacedName(), &dom.Decl{Kind: dom.ParentElement}
	switch {
	case p.take("EMPTY"):
		decl.Kind = dom.EmptyElement
	case p.take("ANY"):
		decl.Kind = dom.AnyElement
	case !p.sees("("):
		return false
	default:
		decl.Model = p.model(0)
		if decl.Model == nil {
			return false
		}
		if decl.Model.Name == "#PCDATA" || decl.Model.Parts != nil && decl.Model.Parts[0].Name == "#PCDATA" {
			decl.Kind = dom.MixedElement
		}
	}
	p.declare(dom.ElementDecl, name, "", decl)
	return name != ""
}

// model returns nil for a faulty one.
func (p *Parser) model(depth int) *dom.Model {
	p.skipSpace()
	m := new(dom.Model)
	if p.take("#PCDATA") {
		m.Name = "#PCDATA"
	} else if depth < maxDepth && p.take("(") {
		m = p.group(depth)
	} else {
		m.Name = p.name()
	}
	if m == nil || m.Name == "" && m.Parts == nil {
		return nil
	}
	if p.take("?") || p.take("*") || p.take("+") {
		repeat := p.src[p.pos-1 : p.pos]
		if m.Repeat != "" && m.Repeat != repeat { // as in (a+)?
			repeat = "*"
		}
		m.Repeat = repeat
	}
	p.skipSpace()
	return m
}

func (p *Parser) group(depth int) *dom.Model {
	m := new(dom.Model)
	for {
		part := p.model(depth + 1)
		if part == nil {
			return nil
		}
		m.Parts = append(m.Parts, part)
		if p.take(")") {
			break
		}
		c := p.peek(0)
		if c != ',' && c != '|' || m.Separator != 0 && m.Separator != c {
			return nil
		}
		m.Separator = c
		p.pos++
	}
	if len(m.Parts) == 1 {
		return m.Parts[0]
	}
	return m
}

func (p *Parser) attributeDeclarations() bool {
	element := p.spacedName()
	for {
		name := p.spacedName()
		if name == "" {
			return element != ""
		}
		decl := &dom.Decl{Element: element, Kind: dom.EnumeratedAttribute}
		if !p.sees("(") {
			decl.Kind = slices.Index(dom.AttributeKinds[:], p.spacedName())
		}
		for p.take("(") || p.take("|") {
			p.skipSpace()
			decl.Choices = append(decl.Choices, p.nameToken())
			p.skipSpace()
		}
		if decl.Kind < 1 || decl.Choices != nil && !p.take(")") {
			return false
		}
		p.skipSpace()
		if p.take("#") {
			decl.Presence = "#" + p.name()
		}
		if decl.Presence == "" || decl.Presence == "#FIXED" {
			value, _, ok := p.attributeValue()
			if !ok {
				return false
			}
			decl.Default = &value
		}
		if len(p.entities.dtd.AttributeDecls(element)) == maxDeclaredAttributes {
			p.halt(114, "More than %d attributes are declared for %s", maxDeclaredAttributes, element)
			return false
		}
		p.declare(dom.AttributeDecl, name, "", decl)
	}
}

func (p *Parser) entityDeclaration() bool {
	p.skipSpace()
	parameter := p.take("%")
	name, decl, content := p.spacedName(), &dom.Decl{Kind: dom.InternalEntity}, ""
	if value := p.quoted(); value != nil {
		decl.Original, content = *value, p.withCharacters(*value)
	} else {
		decl.Kind = dom.ExternalEntity
		decl.PublicID, decl.SystemID = p.externalID()
		if decl.SystemID == nil {
			return false
		}
	}
	if parameter {
		decl.Kind += dom.InternalParameter - dom.InternalEntity
	} else if decl.Kind == dom.ExternalEntity && p.take("NDATA") {
		decl.Kind, decl.Notation = dom.UnparsedEntity, p.spacedName()
	}
	p.declare(dom.EntityDecl, name, content, decl)
	return name != ""
}

// withCharacters replaces the character references in an entity's value. Other references wait until it is used.
func (p *Parser) withCharacters(value string) string {
	var b strings.Builder
	for value != "" {
		before, rest, found := strings.Cut(value, "&#")
		b.WriteString(before)
		digits, after, _ := strings.Cut(rest, ";")
		if code := dom.CharacterCode(digits); isChar(code) {
			b.WriteRune(code)
		} else if found {
			p.fatal(9, "xmlParseStringCharRef: invalid xmlChar value %d", code)
		}
		value = after
	}
	return b.String()
}
