package parse

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

type impliedState struct {
	sawHead, sawBody bool
	skipped          int // misplaced <html>, <head> and <body> tags, whose end tags are skipped too
}

func (p *Parser) openHTML(n *dom.Node) {
	if p.phase == inProlog {
		p.phase = inContent
	}
	p.implied.sawBody = p.implied.sawBody || n.Name == "body"
	p.implied.sawHead = p.implied.sawHead || p.implied.sawBody || n.Name == "head"
	p.open(n)
}

func (p *Parser) openImplied(name string) { p.openHTML(p.newNode(dom.Element, name, "")) }

// findOpen returns the innermost open element with a name, or nil.
func (p *Parser) findOpen(name string) *dom.Node {
	n := p.current
	for range p.depth {
		if n.Name == name {
			return n
		}
		n = n.Parent
	}
	return nil
}

// makeRoomFor closes what a start tag ends, and opens the <html>, <head> or <body> that it needs.
func (p *Parser) makeRoomFor(name string) {
	for p.depth > 0 && p.phase != finished && vocabulary.HTML4Element(p.current.Name).ClosedBy[name] {
		p.close()
	}
	if p.has(NoImpliedElements) || name == "html" {
		return
	}
	if p.depth == 0 {
		p.openImplied("html")
	}
	switch name {
	case "head", "body", "frame", "frameset", "noframes":
		return
	case "script", "style", "meta", "link", "title", "base":
		if p.depth == 1 {
			if !p.implied.sawHead {
				p.openImplied("head")
			}
			return
		}
	}
	if !p.implied.sawBody && p.findOpen("head") == nil {
		p.openImplied("body")
	}
}

func (p *Parser) misplaced(name string) bool {
	if name == "html" && p.depth > 0 || name == "head" && p.depth != 1 || name == "body" && p.findOpen(name) != nil {
		p.htmlError(800, "htmlParseStartTag: misplaced <%s> tag", name)
		p.implied.skipped++
		return true
	}
	return false
}

// addProse adds text, in a paragraph of its own if it would otherwise stand outside the body.
func (p *Parser) addProse(text string) {
	outside := p.depth == 0 || p.current.Name == "html" || p.current.Name == "head"
	if outside && text != "" && p.current.Type != dom.Fragment {
		p.makeRoomFor("p")
		p.openImplied("p")
	}
	p.addText(text)
}

// spaceMatters guesses whether white space before a tag would show on the page.
func (p *Parser) spaceMatters() bool {
	n := p.current.Last
	for n != nil && n.Type == dom.Comment {
		n = n.Prev
	}
	if n == nil {
		n = p.current
	}
	if p.firstText != "" || n.Type == dom.Text {
		return true
	}
	description := vocabulary.HTML4Element(n.Name)
	return description.Inline && !description.Empty || slices.Contains([]string{"address", "blockquote", "body", "caption", "center",
		"dd", "div", "dt", "form", "h1", "h2", "h3", "h4", "h5", "h6", "legend", "li", "noframes", "noscript", "p", "pre", "td", "th"}, n.Name)
}

func (p *Parser) closeNamed(name string) {
	if p.implied.skipped > 0 && (name == "html" || name == "head" || name == "body") {
		p.implied.skipped--
		return
	}
	target := p.findOpen(name)
	if target == nil {
		p.htmlError(76, "Unexpected end tag : %s", name)
		return
	}
	for n := p.current; n != target; n = n.Parent {
		if vocabulary.HTML4Element(n.Name).Rank > vocabulary.HTML4Element(name).Rank {
			p.htmlError(76, "Opening and ending tag mismatch: %s and %s", name, p.current.Name)
			return
		}
	}
	for p.current != target && p.phase != finished {
		switch p.current.Name {
		case "b", "big", "center", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u":
			p.htmlError(76, "Opening and ending tag mismatch: %s and %s", name, p.current.Name)
		}
		p.close()
	}
	p.close()
}
