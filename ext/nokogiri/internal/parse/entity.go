package parse

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// Entities may add a megabyte to any document, and beyond that five times what has been read of it.
const (
	freeExpansion    = 1_000_000
	maxAmplification = 5
	expansionCost    = 20 // so that empty ones count too
	maxEntityDepth   = 20
)

type entityState struct {
	dtd        *dom.Node
	incomplete bool        // some declarations were not read, so an unknown entity may be no fault
	open       []*dom.Node // being expanded
	expansions int
	spent      int
}

// spend counts text that the document does not itself contain, and halts when there is too much.
func (p *Parser) spend(size int) bool {
	read := p.pos
	if p.outer != nil {
		read = p.outer.pos
	}
	p.entities.spent += size + expansionCost
	if p.entities.spent > freeExpansion && p.entities.spent/maxAmplification > p.consumed+read {
		p.halt(114, "Maximum entity amplification factor exceeded, see xmlCtxtSetMaxAmplification.")
	}
	return p.phase != finished
}

// expand calls read with the parser inside an entity's text.
func (p *Parser) expand(entity *dom.Node, read func()) {
	if slices.Contains(p.entities.open, entity) {
		p.halt(89, "Detected an entity reference loop")
	} else if len(p.entities.open) == maxEntityDepth {
		p.halt(114, "Maximum entity nesting depth exceeded")
	}
	if !p.spend(len(entity.Content)) {
		return
	}
	saved, outer := p.cursor, p.outer
	if outer == nil {
		p.outer = &saved
	}
	p.cursor = cursor{src: entity.Content, last: true}
	p.entities.open = append(p.entities.open, entity)
	p.entities.expansions++
	read()
	p.entities.open = p.entities.open[:len(p.entities.open)-1]
	p.cursor, p.outer = saved, outer
	if p.phase == finished {
		p.Stop()
	}
}

// characterReference reads "&#65;" or "&#x41;".
func (p *Parser) characterReference() (code rune, closed bool) {
	p.take("&#")
	start := p.pos
	if p.take("x") || p.html && p.take("X") {
		p.takeWhile(vocabulary.IsHexDigit)
	} else {
		p.takeWhile(vocabulary.IsDigit)
	}
	code = dom.CharacterCode(p.src[start:p.pos])
	return code, p.take(";")
}

// referenceName reads a reference, and returns either its characters or the name of an entity to look up.
func (p *Parser) referenceName() (characters, name string) {
	if p.sees("&#") {
		code, closed := p.characterReference()
		if !closed {
			p.fatal(7, "CharRef: invalid decimal value")
			code = 0
		}
		if !isChar(code) {
			p.fatal(9, "xmlParseCharRef: invalid xmlChar value %d", code)
			return "", ""
		}
		return string(code), ""
	}
	p.take("&")
	name = p.name()
	switch {
	case name == "":
		p.fatal(68, "xmlParseEntityRef: no name")
	case !p.take(";"):
		p.fatal(23, "EntityRef: expecting ';'")
	case dom.Predefined(name) != "":
		return dom.Predefined(name), ""
	default:
		return "", name
	}
	return "", ""
}

func (p *Parser) findEntity(name string) *dom.Node {
	if name == "" {
		return nil
	}
	entity := p.Doc.Entity(name)
	switch {
	case entity != nil:
	case !p.entities.incomplete || p.Doc.Standalone == "yes":
		p.fatal(26, "Entity '%s' not defined", name)
	case p.has(ReplaceEntities):
		p.report(1, dom.Recoverable, 27, "Entity '%s' not defined", []any{name})
	default:
		p.warn(27, "Entity '%s' not defined", name)
	}
	return entity
}

func (p *Parser) reference() {
	characters, name := p.referenceName()
	if name == "" {
		p.addText(characters)
		return
	}
	entity := p.findEntity(name)
	replace := p.has(ReplaceEntities)
	switch {
	case entity == nil:
	case entity.Decl.Kind == dom.UnparsedEntity:
		p.fatal(28, "Entity reference to unparsed entity %s", name)
		return
	case entity.Decl.Kind == dom.ExternalEntity:
		if replace {
			p.refuseToLoad(name)
		}
	case replace || p.Discard:
		p.expand(entity, p.entityContent)
	default:
		p.parseEntity(entity)
	}
	if !replace && p.phase != finished {
		p.addLeaf(dom.EntityRef, name, "")
	}
}

func (p *Parser) refuseToLoad(name string) {
	p.report(8, dom.Warning, 1549, "failed to load \"%s\": external entities are never fetched", []any{name})
}

func (p *Parser) entityContent() {
	floor := p.floor
	p.floor = p.depth
	for !p.atEnd() {
		p.content()
	}
	p.checkClosed()
	for p.depth > p.floor && p.phase != finished {
		p.close()
	}
	p.floor = floor
}

// parseEntity gives an entity its children at its first use. Later uses are read too, so that they count as spent.
func (p *Parser) parseEntity(entity *dom.Node) {
	p.flushText()
	current, muted := p.current, p.muted
	holder := p.Doc.New(dom.Fragment, "", "")
	holder.Parent = current
	p.current, p.muted = holder, true
	p.expand(entity, p.entityContent)
	p.flushText()
	p.current, p.muted = current, muted
	if entity.First == nil && p.phase != finished {
		for child := range holder.First.Onward() {
			entity.Append(p.Doc.Copy(child, dom.Deep))
		}
		if entity.First == nil { // or Text would expand the references in faulty markup, which have not been counted
			entity.Append(p.Doc.New(dom.Text, "", ""))
		}
	}
}
