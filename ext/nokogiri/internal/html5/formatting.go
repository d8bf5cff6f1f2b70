package html5

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

// Formatting elements such as <b> stay in force when another element's end closes them, and are opened again.

func (p *parser) addMarker() { p.formatting = append(p.formatting, nil) }

func (p *parser) sinceMarker() int {
	i := len(p.formatting)
	for i > 0 && p.formatting[i-1] != nil {
		i--
	}
	return i
}

func (p *parser) clearToMarker() { p.formatting = p.formatting[:max(p.sinceMarker()-1, 0)] }

func (p *parser) activeNamed(name string) *dom.Node {
	for _, n := range slices.Backward(p.formatting[p.sinceMarker():]) {
		if n.Name == name {
			return n
		}
	}
	return nil
}

// activeIndex looks from the end, since faulty markup can leave any number of markers at the start.
func (p *parser) activeIndex(n *dom.Node) int {
	if !isFormatting(n.Name) {
		return -1
	}
	i := len(p.formatting) - 1
	for i >= 0 && p.formatting[i] != n {
		i--
	}
	return i
}

func (p *parser) deactivate(n *dom.Node) {
	if i := p.activeIndex(n); i >= 0 {
		p.formatting = slices.Delete(p.formatting, i, i+1)
	}
}

func (p *parser) removeFromStack(n *dom.Node) {
	if i := p.indexOf(n); i >= 0 {
		p.open = slices.Delete(p.open, i, i+1)
	}
}

// activate keeps at most three that are alike.
func (p *parser) activate(n *dom.Node) {
	alike := 0
	for _, other := range slices.Backward(p.formatting[p.sinceMarker():]) {
		if other.Name == n.Name && hasAttributesOf(n, other) && hasAttributesOf(other, n) {
			alike++
		}
		if alike == 3 {
			p.deactivate(other)
			break
		}
	}
	p.formatting = append(p.formatting, n)
}

func hasAttributesOf(n, other *dom.Node) bool {
	for attr := range other.Attr.Onward() {
		if own := n.Attribute(attr.Name); own == nil || own.Content != attr.Content {
			return false
		}
	}
	return true
}

func (p *parser) reconstruct() {
	i := len(p.formatting)
	for i > 0 && p.formatting[i-1] != nil && p.indexOf(p.formatting[i-1]) < 0 {
		i--
	}
	for ; i < len(p.formatting); i++ {
		p.formatting[i] = p.push(p.doc.Copy(p.formatting[i], dom.WithAttributes))
	}
}

// adoptionAgency ends a formatting element. One that has a block open inside it is split around that block:
// <b>1<p>2</b>3 becomes <b>1</b><p><b>2</b>3.
func (p *parser) adoptionAgency(name string) {
	if p.current().named(name) && p.activeIndex(p.current().Node) < 0 {
		p.pop()
		return
	}
	for range 8 {
		subject := p.activeNamed(name)
		if subject == nil {
			p.closeOrComplain(special, name)
			return
		}
		at := p.indexOf(subject)
		if at != len(p.open)-1 {
			p.unexpected()
		}
		if at < 0 {
			p.deactivate(subject)
			return
		}
		if slices.ContainsFunc(p.open[at:], func(e element) bool { return e.is(bound) }) {
			return
		}
		offset := slices.IndexFunc(p.open[at:], func(e element) bool { return e.is(special) })
		if offset < 0 {
			p.open = p.open[:at]
			p.deactivate(subject)
			return
		}
		p.splitAround(at, at+offset)
	}
}

// splitAround lifts the block at one index of the stack out of the formatting element at another.
func (p *parser) splitAround(subjectIndex, blockIndex int) {
	subject, block := p.open[subjectIndex].Node, p.open[blockIndex].Node
	lifted, bookmark := block, subject
	for i := blockIndex - 1; i > subjectIndex; i-- {
		if blockIndex-i > 3 {
			p.deactivate(p.open[i].Node)
		}
		active := p.activeIndex(p.open[i].Node)
		if active < 0 {
			p.open = slices.Delete(p.open, i, i+1)
			continue
		}
		twin := p.doc.Copy(p.open[i].Node, dom.WithAttributes)
		p.formatting[active], p.open[i].Node = twin, twin
		if lifted == block {
			bookmark = twin
		}
		lifted.Unlink()
		twin.Append(lifted)
		lifted = twin
	}
	lifted.Unlink()
	parent, next := p.place(p.open[subjectIndex-1])
	parent.Insert(lifted, next)

	twin := p.doc.Copy(subject, dom.WithAttributes)
	for child := range block.First.Onward() {
		child.Unlink()
		twin.Append(child)
	}
	block.Append(twin)
	p.formatting = slices.Insert(p.formatting, p.activeIndex(bookmark)+1, twin)
	p.deactivate(subject)
	p.removeFromStack(subject)
	p.open = slices.Insert(p.open, p.indexOf(block)+1, describe(twin))
}
