package yaml

// A place is where a node stands.
type place struct {
	indent    int  // the column of the block collection around it, or -1
	inMapping bool // so a sequence may stand in that very column
	inFlow    bool
}

// startsEntry reports whether t starts an entry of a mapping.
func (t *token) startsEntry() bool { return t.kind == '?' || t.isKey && t.kind != ':' }

// excludes reports whether t belongs to a collection around the place, and so cannot be part of a node there.
func (at place) excludes(t *token) bool {
	if at.inFlow {
		return t.startsEntry()
	}
	if t.endsDocument() || t.start.Column < at.indent || t.kind == ':' && t.isKey {
		return true
	}
	return t.start.Column == at.indent && (t.startsEntry() || t.kind == ':' || t.kind == '-' && !at.inMapping)
}

// node = alias | [anchor and tag, in either order] [content], but not nothing.
func (p *Parser) node(at place) {
	t := p.peek()
	e := Event{Start: t.start}
	for !t.isKey && !at.excludes(t) && (t.kind == '&' && e.Anchor == "" || t.kind == '!' && e.Tag == "") {
		if t.kind == '&' {
			e.Anchor = t.text
		} else {
			e.Tag = p.resolveTag(t, e.Start)
		}
		e.End = p.take()
		t = p.peek()
	}
	bare := e.Anchor == "" && e.Tag == ""
	e.Implicit = e.Tag == ""
	kind := t.kind
	if at.excludes(t) {
		kind = endOfText
	} else if !at.inFlow && (t.startsEntry() || kind == ':') {
		kind = '?'
	}
	switch {
	case kind == '*' && bare:
		p.emitToken(Event{Kind: Alias, Anchor: t.text})
	case kind == scalarToken:
		e.Kind, e.Value, e.Style = Scalar, t.text, t.style
		e.Quoted = e.Tag == "" && t.style != Plain
		e.Implicit = e.Tag == "" && t.style == Plain || e.Tag == "!"
		e.End = p.take()
		p.emit(e)
	case kind == '[' || kind == '{' || kind == '?' || kind == '-' && !at.inFlow:
		p.collection(e, kind, at)
	case !bare:
		e.Kind, e.Style = Scalar, Plain
		p.emit(e)
	case at.inFlow:
		p.fail("did not find expected node content", "while parsing a flow node", t.start)
	default:
		p.fail("did not find expected node content", "while parsing a block node", t.start)
	}
}

func (p *Parser) collection(e Event, indicator byte, at place) {
	start := p.peek().start
	p.depth++
	if p.depth > MaxDepth {
		p.fail("exceeded the greatest depth of nesting", "while parsing a node", start)
		return
	}
	switch indicator {
	case '[':
		e.Kind, e.Style, e.End = SequenceStart, Flow, p.take()
		p.emit(e)
		p.flowSequence(start)
	case '{':
		e.Kind, e.Style, e.End = MappingStart, Flow, p.take()
		p.emit(e)
		p.flowMapping(start)
	case '-':
		e.Kind, e.Style, e.End = SequenceStart, Block, start
		unindented := start.Column == at.indent
		if unindented {
			e.End = p.peek().end
		} else {
			p.indents = append(p.indents, start.Column)
		}
		p.emit(e)
		p.blockSequence(start, unindented)
	default:
		e.Kind, e.Style, e.End = MappingStart, Block, start
		p.indents = append(p.indents, start.Column)
		p.emit(e)
		p.blockMapping(start)
	}
	p.depth--
}

// afterIndicator steps over a "-", "?" or ":" of a block collection, and reads the node after it, which may be empty.
func (p *Parser) afterIndicator(at place) {
	end := p.take()
	if at.excludes(p.peek()) {
		p.empty(end)
	} else {
		p.node(at)
	}
}

// blockSequence = {"-" [node]}. One that is unindented shares the column of its mapping, whose next key ends it.
func (p *Parser) blockSequence(start Mark, unindented bool) {
	t := p.peek()
	for ; t.kind == '-' && t.start.Column == start.Column; t = p.peek() {
		p.afterIndicator(place{indent: start.Column})
	}
	if !unindented && !t.endsDocument() && t.start.Column >= start.Column {
		p.fail("did not find expected '-' indicator", "while parsing a block collection", start)
	}
	p.emit(Event{Kind: SequenceEnd, Start: t.start, End: t.start})
}

// blockMapping = {(implicit key | "?" [node]) [":" [node]]}
func (p *Parser) blockMapping(start Mark) {
	inside := place{indent: start.Column, inMapping: true}
	t := p.peek()
	for ; t.startsEntry() && t.start.Column == start.Column; t = p.peek() {
		if t.kind == '?' {
			p.afterIndicator(inside)
		} else {
			t.isKey = false
			p.node(inside)
		}
		if t := p.peek(); t.kind == ':' && (t.isKey || t.start.Column == start.Column) {
			p.afterIndicator(inside)
		} else {
			p.empty(t.start)
		}
	}
	if !t.endsDocument() && t.start.Column >= start.Column {
		p.fail("did not find expected key", "while parsing a block mapping", start)
	}
	p.emit(Event{Kind: MappingEnd, Start: t.start, End: t.start})
}

var inFlow = place{inFlow: true}

// nextInFlow steps over the comma before an entry, and reports whether an entry follows.
func (p *Parser) nextInFlow(first bool, closer byte, start Mark) bool {
	switch kind := p.peek().kind; {
	case first || kind == closer:
	case kind == ',':
		p.take()
	case closer == ']':
		p.fail("did not find expected ',' or ']'", "while parsing a flow sequence", start)
	default:
		p.fail("did not find expected ',' or '}'", "while parsing a flow mapping", start)
	}
	return p.peek().kind != closer && p.err == nil
}

// flowSequence = {(node | pair) ","} "]". A pair stands for a mapping of one entry.
func (p *Parser) flowSequence(start Mark) {
	for first := true; p.nextInFlow(first, ']', start); first = false {
		t := p.peek()
		if !t.startsEntry() {
			p.node(inFlow)
			continue
		}
		e := Event{Kind: MappingStart, Style: Flow, Implicit: true, Start: t.start, End: t.start}
		if t.kind == '?' {
			e.End = t.end
		}
		p.emit(e)
		p.flowPair(']')
		end := p.peek().start
		p.emit(Event{Kind: MappingEnd, Start: end, End: end})
	}
	p.emitToken(Event{Kind: SequenceEnd})
}

// flowMapping = {(node | pair) ","} "}". A lone node is a key with no value.
func (p *Parser) flowMapping(start Mark) {
	for first := true; p.nextInFlow(first, '}', start); first = false {
		if p.peek().startsEntry() {
			p.flowPair('}')
		} else {
			p.node(inFlow)
			p.empty(p.peek().start)
		}
	}
	p.emitToken(Event{Kind: MappingEnd})
}

// flowPair = (implicit key | "?" [node]) [":" [node]]
func (p *Parser) flowPair(closer byte) {
	if t := p.peek(); t.kind == '?' {
		p.take()
	} else {
		t.isKey = false
	}
	if t := p.peek(); t.kind == ':' || t.kind == ',' || t.kind == closer {
		p.empty(t.start)
	} else {
		p.node(inFlow)
	}
	if t := p.peek(); t.kind != ':' {
		p.empty(t.start)
		return
	}
	p.take()
	if t := p.peek(); t.kind == ',' || t.kind == closer {
		p.empty(t.start)
	} else {
		p.node(inFlow)
	}
}

// emitToken steps over the current token, and gives e its extent.
func (p *Parser) emitToken(e Event) {
	e.Start = p.peek().start
	e.End = p.take()
	p.emit(e)
}
