package html5

import "strings"

// The modes inside tables and <select>.

func (p *parser) startsTablePart() bool {
	return p.starts("caption", "col", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr")
}

func (p *parser) inTable() bool {
	switch {
	case p.token.kind == characters && p.current().named("table", "tbody", "template", "tfoot", "thead", "tr"):
		p.token.data = p.textWithoutNulls()
		if strings.TrimLeft(p.token.data, spaces) != "" {
			return p.foster()
		}
		p.insertText(p.token.data)
	case p.token.kind == comment, p.token.kind == doctype, p.token.kind == endOfFile:
		return p.inBody()
	case p.starts("caption"):
		p.popTo("table")
		p.addMarker()
		p.insert()
		p.mode = inCaption
	case p.starts("colgroup", "col"):
		p.popTo("table")
		p.mode = inColumnGroup
		_, done := p.insertOrImply("colgroup")
		return done
	case p.starts("tbody", "tfoot", "thead"):
		p.popTo("table")
		p.insert()
		p.mode = inTableBody
	case p.starts("td", "th", "tr"):
		p.popTo("table")
		p.insertImplied("tbody")
		p.mode = inTableBody
		return false
	case p.starts("table"), p.ends("table"):
		if !p.closeOrComplain(tableBound, "table") {
			return true
		}
		p.resetMode()
		return p.ends("table")
	case p.ends("body", "caption", "col", "colgroup", "html", "tbody", "td", "tfoot", "th", "thead", "tr"):
		p.unexpected()
	case p.starts("style", "script", "template"), p.ends("template"):
		return p.inHead()
	case p.startsHiddenInput():
		p.unexpected()
		p.insertVoid()
	case p.starts("form"):
		p.unexpected()
		if p.form == nil && !p.insideTemplate() {
			p.form = p.insert()
			p.pop()
		}
	default:
		return p.foster()
	}
	return true
}

func (p *parser) foster() bool {
	p.unexpected()
	p.fostering = true
	done := p.inBody()
	p.fostering = false
	return done
}

func (p *parser) inCaption() bool {
	switch {
	case p.ends("caption", "table"), p.startsTablePart():
		if !p.closeOrComplain(tableBound, "caption") {
			return true
		}
		p.clearToMarker()
		p.mode = inTable
		return p.ends("caption")
	case p.ends("body", "col", "colgroup", "html", "tbody", "td", "tfoot", "th", "thead", "tr"):
		return p.ignore()
	}
	return p.inBody()
}

func (p *parser) inColumnGroup() bool {
	switch {
	case p.routine():
	case p.starts("col"):
		p.insertVoid()
	case p.starts("template"), p.ends("template"):
		return p.inHead()
	case p.token.kind == endOfFile:
		return p.inBody()
	case p.ends("col"), !p.current().named("colgroup"):
		p.unexpected()
		if p.token.kind == characters {
			p.insertText(strings.Map(keepSpace, p.token.data))
		}
	default:
		p.pop()
		p.mode = inTable
		return p.ends("colgroup")
	}
	return true
}

func (p *parser) inTableBody() bool {
	switch {
	case p.starts("tr", "th", "td"):
		p.popTo("tbody", "tfoot", "thead")
		p.mode = inRow
		_, done := p.insertOrImply("tr")
		return done
	case p.ends("tbody", "tfoot", "thead"):
		if p.closeOrComplain(tableBound, p.token.data) {
			p.mode = inTable
		}
		return true
	case p.startsTablePart(), p.ends("table"):
		if !p.closeOrComplain(tableBound, "tbody", "tfoot", "thead") {
			return true
		}
		p.mode = inTable
		return false
	}
	return p.inTable()
}

func (p *parser) inRow() bool {
	switch {
	case p.starts("th", "td"):
		p.popTo("tr")
		p.insert()
		p.addMarker()
		p.mode = inCell
		return true
	case p.ends("tbody", "tfoot", "thead") && !p.inScope(tableBound, p.token.data):
		return p.ignore()
	case p.startsTablePart(), p.ends("tr", "table", "tbody", "tfoot", "thead"):
		if !p.closeOrComplain(tableBound, "tr") {
			return true
		}
		p.mode = inTableBody
		return p.ends("tr")
	}
	return p.inTable()
}

func (p *parser) inCell() bool {
	switch {
	case p.ends("body", "caption", "col", "colgroup", "html"):
		return p.ignore()
	case p.ends("td", "th", "table", "tbody", "tfoot", "thead", "tr"):
		if !p.inScope(tableBound, p.token.data) {
			return p.ignore()
		}
	case !p.startsTablePart():
		return p.inBody()
	}
	if !p.closeOrComplain(tableBound, "td", "th") {
		return true
	}
	p.clearToMarker()
	p.mode = inRow
	return p.ends("td", "th")
}

func (p *parser) popIf(name string) bool {
	matches := p.current().named(name)
	if matches {
		p.pop()
	}
	return matches
}

func (p *parser) inSelect() bool {
	switch {
	case p.token.kind == characters:
		p.insertText(p.textWithoutNulls())
	case p.routine():
	case p.starts("option"):
		p.popIf("option")
		p.insert()
	case p.starts("optgroup", "hr"):
		p.popIf("option")
		p.popIf("optgroup")
		if p.starts("hr") {
			p.insertVoid()
		} else {
			p.insert()
		}
	case p.ends("optgroup", "option"):
		if p.ends("optgroup") && len(p.open) > 1 && p.open[len(p.open)-2].named("optgroup") {
			p.popIf("option")
		}
		if !p.popIf(p.token.data) {
			p.unexpected()
		}
	case p.ends("select"), p.starts("select", "input", "keygen", "textarea"):
		if !p.closeOrComplain(bound, "select") {
			return true
		}
		p.resetMode()
		return p.token.data == "select"
	case p.starts("script", "template"), p.ends("template"):
		return p.inHead()
	case p.token.kind == endOfFile:
		return p.inBody()
	default:
		p.unexpected()
	}
	return true
}

func (p *parser) inSelectInTable() bool {
	parts := []string{"caption", "table", "tbody", "tfoot", "thead", "tr", "td", "th"}
	if !p.starts(parts...) && !p.ends(parts...) {
		return p.inSelect()
	}
	p.unexpected()
	if p.token.kind == endTag && !p.inScope(tableBound, p.token.data) || !p.close(0, "select") {
		return true
	}
	p.resetMode()
	return false
}
