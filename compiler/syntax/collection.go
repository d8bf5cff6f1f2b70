package syntax

// array = "[" { ( argument | "*" argument ) "," } [ pairs [ "," ] ] "]"
func (p *parser) array() Node {
	outer, mark := p.bracketed(), len(p.stack)
	open := p.next()
	for !p.is(tRBracket) {
		more := false
		if p.is(tSplat) {
			p.push(p.splat())
		} else {
			p.requireExpression("expected an expression for the array element")
			var n Node
			n, more = p.elementOrPairs(asArgument)
			p.push(n)
		}
		if more || !p.accept(tComma) {
			break
		}
	}
	p.accept(tNewline)
	p.context = outer
	if !p.is(tRBracket) {
		if p.is(tEOF) {
			p.unclosed(open, "unexpected end-of-input; expected a `]` to close the array")
		}
		p.unexpected("unexpected %s; expected a `,` separator for the array elements")
	}
	closing := p.next()
	return newArray(Span{open.Start, closing.End}, p.pop(mark), open, closing)
}

func newArray(at Span, elements []Node, open, closing Span) *ArrayNode {
	flags := StaticLiteral
	for _, e := range elements {
		if !isStaticElement(e) {
			flags &^= StaticLiteral
		}
		if is[*SplatNode](e) {
			flags |= ContainsSplat
		}
	}
	return &ArrayNode{Base{at, flags}, elements, open, closing}
}

// isStaticElement reports whether a collection that holds n can be built once and copied.
func isStaticElement(n Node) bool {
	switch n.(type) {
	case *ArrayNode, *HashNode, *RangeNode:
		return false
	}
	return n.Has(StaticLiteral)
}

// hash = "{" [ pairs [ "," ] ] "}"
func (p *parser) hash() Node {
	outer, labelEndsLine := p.bracketed(), p.labelEndsLine
	p.labelEndsLine = false
	n := &HashNode{OpeningLoc: p.next()}
	if !p.is(tRBrace) {
		p.requireExpression("unexpected %s, expecting '}' or a key in the hash literal")
		n.Elements, _ = p.pairs(nil)
	}
	p.accept(tNewline)
	p.context, p.labelEndsLine = outer, labelEndsLine
	if p.is(tEOF) {
		p.failEarly(n.OpeningLoc, "expected a `}` to close the hash literal")
	}
	n.ClosingLoc = p.expect(tRBrace, "expected a `}` to close the hash literal")
	n.Base = Base{Span{n.OpeningLoc.Start, n.ClosingLoc.End}, StaticLiteral}
	for _, e := range n.Elements {
		if !e.Has(StaticLiteral) {
			n.Flags = 0
		}
	}
	return n
}

// elementOrPairs parses an element of a list, or the pairs without braces
// that end the list. It reports whether it read a comma after those.
func (p *parser) elementOrPairs(pos position) (n Node, comma bool) {
	var key Node
	if !p.is(tLabel) && !p.is(tDoubleSplat) {
		if key = p.key(pos); !p.isLabel(key) && (!p.is(tArrow) || key == p.closed) {
			return key, false
		}
	}
	pairs, comma := p.pairs(key)
	hash := &KeywordHashNode{between(pairs[0], pairs[len(pairs)-1]), pairs}
	hash.Flags = SymbolKeys
	for _, e := range pairs {
		if pair, ok := e.(*AssocNode); !ok || !is[*SymbolNode](pair.Key) {
			hash.Flags = 0
		}
	}
	return hash, comma
}

// key = argument | STRING ":"
func (p *parser) key(pos position) Node {
	p.labelStart = p.tok.Start
	return p.value(p.binary(precTernary, pos))
}

// isLabel reports whether the key just parsed was a string with a colon.
func (p *parser) isLabel(key Node) bool { return key == p.label }

// pairs = pair { "," pair }
//
// The first key may have been parsed already. It reports whether it read a last comma.
func (p *parser) pairs(key Node) (list []Node, comma bool) {
	mark := len(p.stack)
	for {
		p.push(p.pair(key))
		key = nil
		comma = p.accept(tComma)
		if !comma || !p.tok.kind.beginsExpression() {
			break
		}
	}
	list = p.pop(mark)
	p.warnDuplicateKeys(list)
	return list, comma
}

// pair = LABEL [ argument ] | STRING ":" argument | argument "=>" argument | "**" [ argument ]
func (p *parser) pair(key Node) Node {
	switch {
	case key != nil:
	case p.is(tDoubleSplat):
		op, operand := p.passed(ForwardKeywords)
		return &AssocSplatNode{p.from(op.Start), operand, op}
	case p.is(tLabel):
		label := p.labelSymbol()
		if p.tok.kind.beginsExpression() {
			return newAssoc(label, Span{}, p.argument())
		}
		return newAssoc(label, Span{}, p.omittedValue(label))
	case p.is(tSplat):
		p.unexpected("unexpected `*` splat argument after a `**` keyword splat argument")
	default:
		key = p.key(asArgument)
	}
	var op Span
	if !p.isLabel(key) {
		op = p.expect(tArrow, "expected a `=>` between the hash key and value")
	}
	p.requireExpression("unexpected %s; expected a value in the hash literal")
	return newAssoc(key, op, p.argument())
}

func (p *parser) labelSymbol() *SymbolNode {
	at := p.next()
	n := p.plainSymbol(at, p.src[at.Start:at.End-1])
	n.ClosingLoc = Span{at.End - 1, at.End}
	return n
}

// omittedValue returns the value of {a:}, which is a.
func (p *parser) omittedValue(label *SymbolNode) Node {
	name, at := label.Unescaped, Span{label.Loc.Start, label.Loc.End - 1}
	var value Node
	if c := name[len(name)-1]; c == '?' || c == '!' {
		p.failf(at, "identifier %s is not valid to get", name)
	}
	if p.isConstantName(name) {
		value = &ConstantReadNode{Name: name}
	} else if v, depth := p.lookup(name); v != nil {
		v.used = true
		value = &LocalVariableReadNode{Name: name, Depth: depth}
	} else {
		value = p.newCall(nil, at, name)
	}
	value.base().Loc = label.Loc
	return &ImplicitNode{Base{Loc: label.Loc}, value}
}

func newAssoc(key Node, op Span, value Node) *AssocNode {
	n := &AssocNode{Base{Loc: key.Span()}, key, value, op}
	n.Loc.End = max(n.Loc.End, value.Span().End)
	if is[*StringNode](key) {
		key.base().Flags |= StaticLiteral | Frozen // a hash would freeze a copy anyway
	}
	if isStaticElement(key) && isStaticElement(value) {
		n.Flags = StaticLiteral
	}
	return n
}
