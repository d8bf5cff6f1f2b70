package syntax

// A patternParser parses one whole pattern, within which a name may be bound only once.
type patternParser struct {
	*parser
	bound map[string]bool
	// lastBinding is the latest binding that an alternative may not hold.
	lastBinding Span
}

// pattern consumes the in or => before a pattern, and parses the pattern.
func (p *parser) pattern() Node {
	outer := p.labelEndsLine
	p.labelEndsLine = true
	p.nextIn(stBegin | stLabel)
	p.requirePattern("the `in` keyword")
	n := (&patternParser{parser: p}).sequence()
	p.labelEndsLine = outer
	return n
}

// patternTest = subject ( "in" | "=>" ) pattern
func (p *parser) patternTest(subject Node) Node {
	required, op := p.is(tArrow), p.tok.Span
	pattern := p.pattern()
	n := &MatchPredicateNode{between(p.value(subject), pattern), subject, pattern, op}
	if required {
		return (*MatchRequiredNode)(n)
	}
	return n
}

// inClause = "in" pattern [ ( "if" | "unless" ) expression ] then statements
func (p *parser) inClause() *InNode {
	start := p.tok.Start
	n := &InNode{Pattern: p.pattern()}
	if p.is(kIfMod) || p.is(kUnlessMod) {
		n.Pattern = p.conditionalModifier(n.Pattern)
	}
	n.Loc = Span{start, n.Pattern.Span().End}
	n.Statements = p.clauseBody(&n.Base, "expected a delimiter after the patterns of an `in` clause")
	return n
}

func (p *parser) atPattern() bool { return p.tok.kind.beginsExpression() || p.is(tCaret) }

func (p *parser) requirePattern(after string) {
	if !p.atPattern() {
		p.unexpected("expected a pattern expression after " + after)
	}
}

// sequence = pairs | element { "," element } [ "," ]
//
// It is an array or hash pattern without its brackets, or one pattern alone.
func (p *patternParser) sequence() Node {
	if p.is(tLabel) || p.is(tDoubleSplat) {
		return p.pairs(nil)
	}
	p.labelStart = p.tok.Start
	first := p.element()
	if p.isLabel(first) {
		return p.pairs(first)
	}
	if !p.is(tComma) && !is[*SplatNode](first) {
		return first
	}
	list := []Node{first}
	for p.accept(tComma) {
		if !p.atPattern() {
			list = append(list, &ImplicitRestNode{Base{Loc: p.prev}})
			break
		}
		list = append(list, p.element())
	}
	return p.arrayOrFind(list)
}

func (p *patternParser) arrayOrFind(list []Node) Node {
	last := len(list) - 1
	b := between(list[0], list[last])
	left, _ := list[0].(*SplatNode)
	right, _ := list[last].(*SplatNode)
	find := left != nil && right != nil && last > 0
	if find {
		if list = list[1:last]; last == 1 {
			p.fail(b.Loc, "find patterns need at least one required inner pattern")
		}
	}
	n := &ArrayPatternNode{Base: b, Requireds: list}
	for i, e := range list {
		if is[*SplatNode](e) || is[*ImplicitRestNode](e) {
			if find || n.Rest != nil {
				p.fail(e.Span(), "unexpected multiple '*' rest patterns in an array pattern")
			}
			n.Requireds, n.Rest, n.Posts = list[:i:i], e, list[i+1:]
		}
	}
	if find {
		return &FindPatternNode{Base: b, Left: left, Requireds: list, Right: right}
	}
	return n
}

// element = "*" [ IDENTIFIER ] | capture
func (p *patternParser) element() Node {
	if !p.is(tSplat) {
		return p.capture()
	}
	n := &SplatNode{OperatorLoc: p.next()}
	if p.is(tIdentifier) {
		n.Expression = p.binding()
	}
	n.Base = p.from(n.OperatorLoc.Start)
	return n
}

// capture = simple { "|" simple } { "=>" IDENTIFIER }
func (p *patternParser) capture() Node {
	height := p.descend()
	n := p.simple()
	for ; p.is(tPipe) && !p.isLabel(n); p.link() {
		op := p.next()
		p.requirePattern("the `|` operator")
		right := p.simple()
		if p.lastBinding.Start >= n.Span().Start {
			p.fail(p.lastBinding, "variable capture in alternative pattern")
		}
		n = &AlternationPatternNode{between(n, right), n, right, op}
	}
	for ; p.is(tArrow); p.link() {
		op := p.next()
		p.require(tIdentifier, "expected an identifier after the `=>` operator")
		target := p.binding()
		n = &CapturePatternNode{between(n, target), n, target, op}
	}
	p.ascend(height)
	return n
}

func (p *patternParser) binding() *LocalVariableTargetNode {
	n := p.bind(p.text(p.tok.Span), p.tok.Span)
	p.nextIn(stEnd | stLabel)
	return n
}

func (p *patternParser) bind(name string, at Span) *LocalVariableTargetNode {
	if name[0] != '_' {
		if p.bound[name] {
			p.fail(at, "duplicated variable name")
		}
		if p.bound == nil {
			p.bound = map[string]bool{}
		}
		p.bound[name], p.lastBinding = true, at
	}
	return &LocalVariableTargetNode{Base{Loc: at}, name, p.assignLocal(name, at)}
}

// simple = IDENTIFIER | constant | pin | value | "[" sequence "]" | "{" pairs "}" | "(" capture ")"
func (p *patternParser) simple() Node {
	switch p.tok.kind {
	case tIdentifier:
		return p.binding()
	case tConstant, tTopScope:
		return p.constant()
	case tCaret:
		return p.pin()
	case tLBracket:
		return p.enclosed(nil, tRBracket)
	case tLBrace:
		return p.braces()
	case tLParen, tSpacedParen:
		open := p.next()
		p.requirePattern("the `(` operator")
		inner := p.capture()
		closing := p.close(tRParen)
		return &ParenthesesNode{p.from(open.Start), inner, open, closing}
	}
	return p.valueOrRange()
}

func (p *patternParser) close(closer kind) Span {
	p.accept(tNewline)
	switch closer {
	case tRParen:
		return p.expect(closer, "expected a `)` to close the pattern expression")
	case tRBracket:
		return p.expect(closer, "expected a `]` to close the pattern expression")
	}
	return p.expect(closer, "expected a `}` to close the pattern expression")
}

// valueOrRange = literal [ ( ".." | "..." ) [ literal ] ] | ( ".." | "..." ) literal
func (p *patternParser) valueOrRange() Node {
	var left, right Node
	if !p.is(tPrefixDot2) && !p.is(tPrefixDot3) {
		if left = p.patternLiteral(); !p.is(tDot2) && !p.is(tDot3) {
			return left
		}
	}
	op := p.next()
	if left == nil || p.atLiteral() {
		right = p.patternLiteral()
	}
	return p.newRange(left, op, right)
}

func (p *patternParser) atLiteral() bool {
	switch k := p.tok.kind; k {
	case tMinusNumber, tLambda, kNil, kTrue, kFalse, kSelf, kFile, kLine, kEncoding:
		return true
	default:
		return tNumber <= k && k <= tHeredocOpen
	}
}

func (p *patternParser) patternLiteral() Node {
	if !p.atLiteral() {
		p.unexpected("unexpected %s; expected a pattern expression")
	}
	if !p.is(tMinusNumber) {
		return p.primary(asArgument)
	}
	sign := p.next()
	n := p.primary(asArgument)
	negate(n, sign.Start)
	return n
}

// constant = [ "::" ] CONSTANT { "::" CONSTANT } [ "(" [ sequence ] ")" | "[" [ sequence ] "]" ]
func (p *patternParser) constant() Node {
	var n Node
	start := p.tok.Start
	if p.is(tConstant) {
		at := p.next()
		n = &ConstantReadNode{Base{Loc: at}, p.text(at)}
	}
	for ; p.is(tScope) || n == nil; p.link() {
		p.next()
		name := p.expect(tConstant, "expected a constant after the `::` operator")
		n = &ConstantPathNode{p.from(start), n, p.text(name), name}
	}
	switch {
	case p.is(tLParen):
		return p.enclosed(n, tRParen)
	case p.is(tIndex):
		return p.enclosed(n, tRBracket)
	}
	return n
}

// enclosed parses a sequence in brackets, which may follow a constant.
func (p *patternParser) enclosed(constant Node, closer kind) Node {
	outer := p.labelEndsLine
	p.labelEndsLine = false
	open := p.next()
	var inner Node
	if !p.is(closer) {
		p.requirePattern("the `" + p.text(open) + "` operator")
		inner = p.sequence()
	}
	p.labelEndsLine = outer
	closing := p.close(closer)
	b := p.from(open.Start)
	if constant != nil {
		b.Loc.Start = constant.Span().Start
	}
	switch n := inner.(type) {
	case nil:
		return &ArrayPatternNode{Base: b, Constant: constant, OpeningLoc: open, ClosingLoc: closing}
	case *ArrayPatternNode:
		if !n.OpeningLoc.Present() {
			n.Base, n.Constant, n.OpeningLoc, n.ClosingLoc = b, constant, open, closing
			return n
		}
	case *FindPatternNode:
		if !n.OpeningLoc.Present() {
			n.Base, n.Constant, n.OpeningLoc, n.ClosingLoc = b, constant, open, closing
			return n
		}
	case *HashPatternNode:
		if !n.OpeningLoc.Present() {
			if constant == nil {
				p.fail(n.Loc, "unexpected implicit hash in pattern; use '{' to delineate")
			}
			n.Base, n.Constant, n.OpeningLoc, n.ClosingLoc = b, constant, open, closing
			return n
		}
	}
	return &ArrayPatternNode{Base: b, Constant: constant, Requireds: []Node{inner}, OpeningLoc: open, ClosingLoc: closing}
}

// braces = "{" [ pairs ] "}"
func (p *patternParser) braces() Node {
	outer := p.labelEndsLine
	p.labelEndsLine = false
	open, n := p.next(), &HashPatternNode{}
	if !p.is(tRBrace) {
		n = p.pairs(nil)
	}
	p.labelEndsLine = outer
	n.OpeningLoc, n.ClosingLoc = open, p.close(tRBrace)
	n.Base = p.from(open.Start)
	return n
}

// pairs = { key [ capture ] "," } [ "**" [ IDENTIFIER | "nil" ] ]
//
// The first key may have been parsed already.
func (p *patternParser) pairs(key Node) *HashPatternNode {
	n, seen := &HashPatternNode{Base: Base{Loc: p.tok.Span}}, map[string]bool{}
	if key != nil {
		n.Loc = key.Span()
	}
	for ; ; key = nil {
		if key == nil && p.is(tDoubleSplat) {
			n.Rest = p.keywordRest()
			n.Loc.End = p.prev.End
			return n
		}
		symbol := p.patternKey(key)
		if seen[symbol.Unescaped] {
			p.fail(symbol.Loc, "duplicated key name")
		}
		seen[symbol.Unescaped] = true
		n.Elements = append(n.Elements, newAssoc(symbol, Span{}, p.keyedValue(symbol)))
		if n.Loc.End = p.prev.End; !p.accept(tComma) || !p.atPattern() {
			return n
		}
	}
}

// patternKey = LABEL | STRING ":"
func (p *patternParser) patternKey(key Node) *SymbolNode {
	if key == nil && p.is(tLabel) {
		return p.labelSymbol()
	}
	if key == nil {
		p.require(tStringOpen, "unexpected %s; expected a key in the hash pattern")
		p.labelStart = p.tok.Start
		key = p.strings()
	}
	if !p.isLabel(key) {
		p.fail(key.Span(), "expected a label as the key in the hash pattern")
	}
	symbol, ok := key.(*SymbolNode)
	if !ok {
		p.fail(key.Span(), "symbol literal with interpolation is not allowed")
	}
	return symbol
}

// keyedValue parses the pattern after a key. Without one, the key names a variable.
func (p *patternParser) keyedValue(key *SymbolNode) Node {
	if p.atPattern() {
		return p.capture()
	}
	if !p.isLocalName(key.Unescaped) {
		p.fail(key.Loc, "key must be valid as local variables")
	}
	at := Span{max(key.Loc.Start, key.OpeningLoc.End), key.ClosingLoc.Start}
	return &ImplicitNode{Base{Loc: at}, p.bind(key.Unescaped, at)}
}

func (p *patternParser) keywordRest() Node {
	op := p.next()
	if p.accept(kNil) {
		return &NoKeywordsParameterNode{p.from(op.Start), op}
	}
	var target Node
	if p.is(tIdentifier) {
		target = p.binding()
	}
	return &AssocSplatNode{p.from(op.Start), target, op}
}

// pin = "^" ( IDENTIFIER | variable | "(" expression ")" )
func (p *patternParser) pin() Node {
	start := p.next().Start
	var pinned Node
	switch p.tok.kind {
	case tIdentifier:
		if pinned = p.readLocal(p.tok.Span); pinned == nil {
			p.fail(p.tok.Span, p.text(p.tok.Span)+": no such local variable")
		}
		p.next()
	case tInstanceVar, tClassVar, tGlobalVar, tBackRef, tNumberedRef:
		pinned = p.variable()
	case tLParen:
		outer, labelEndsLine := p.bracketed(), p.labelEndsLine
		p.labelEndsLine = false
		p.next()
		p.requireExpression("expected a pattern expression after the `^` pin operator")
		pinned = p.value(p.statement())
		p.context, p.labelEndsLine = outer, labelEndsLine
		p.close(tRParen)
		return &PinnedExpressionNode{p.from(start), pinned}
	default:
		p.unexpected("expected a pattern expression after the `^` pin operator")
	}
	return &PinnedVariableNode{p.from(start), pinned}
}
