package syntax

// An owner is the kind of construct that has a parameter list.
type owner uint8

const (
	methodParameters owner = iota
	lambdaParameters
	pipedParameters
)

func (p *parser) atParameter() bool {
	switch p.tok.kind {
	case tIdentifier, tLabel, tLParen, tSpacedParen, tSplat, tMultiply, tDoubleSplat, tPower, tBlockPass, tAmpersand,
		tDot3, tPrefixDot3, tConstant, tInstanceVar, tClassVar, tGlobalVar, tMethodName:
		return !p.is(tMultiply) || p.text(p.tok.Span) == "*"
	}
	return false
}

// blockParameters = ( "|" | "(" ) [ parameters ] [ ";" IDENTIFIER { "," IDENTIFIER } ] ( "|" | ")" )
func (p *parser) blockParameters(closer kind) *BlockParametersNode {
	of, message := pipedParameters, "expected the block parameters to end with `|`"
	if closer == tRParen {
		of, message = lambdaParameters, "expected a matching `)`"
	}
	n := &BlockParametersNode{OpeningLoc: p.nextIn(stBegin | stLabel)}
	if p.atParameter() {
		n.Parameters = p.parameters(of)
	}
	p.accept(tNewline)
	for more := p.accept(tSemicolon); more; more = p.accept(tComma) {
		p.refuseFormal()
		p.require(tIdentifier, "expected a local variable name in the block parameters")
		b, name := p.parameterName()
		n.Locals = append(n.Locals, &BlockLocalVariableNode{b, name})
	}
	p.accept(tNewline)
	p.require(closer, message)
	if closer == tPipe {
		n.ClosingLoc = p.nextIn(stBegin)
	} else {
		n.ClosingLoc = p.next()
	}
	n.Base = p.from(n.OpeningLoc.Start)
	return n
}

// parameters = { required } { optional } [ rest ] { required } { keyword } [ keywordRest ] [ block ]
//
// Commas separate them, and ... may stand for all from the rest on.
func (p *parser) parameters(of owner) *ParametersNode {
	n := &ParametersNode{Base: Base{Loc: p.tok.Span}}
	for {
		p.parameter(n, of)
		n.Loc.End = p.prev.End
		if !p.accept(tComma) {
			return n
		}
		if p.atParameter() {
			continue
		}
		if of != pipedParameters || n.Optionals != nil || n.Rest != nil || n.pastPositionals() {
			p.failHere(p.prev, "unexpected `,` in parameters")
		}
		n.Rest, n.Loc.End = &ImplicitRestNode{Base{Loc: p.prev}}, p.prev.End
		return n
	}
}

func (n *ParametersNode) pastPositionals() bool {
	return n.Keywords != nil || n.KeywordRest != nil || n.Block != nil
}

// parameter parses one parameter and adds it to the list.
func (p *parser) parameter(list *ParametersNode, of owner) {
	p.refuseFormal()
	if !p.atParameter() {
		p.unexpected("unexpected %s; expected a `)` to close the parameters")
	}
	at := p.tok.Span
	inOrder := !list.pastPositionals()
	switch p.tok.kind {
	case tIdentifier, tLParen, tSpacedParen:
		n := p.positionalParameter(of)
		switch {
		case is[*OptionalParameterNode](n):
			inOrder = inOrder && list.Rest == nil && list.Posts == nil
			list.Optionals = append(list.Optionals, n)
		case list.Optionals == nil && list.Rest == nil:
			list.Requireds = append(list.Requireds, n)
		default:
			list.Posts = append(list.Posts, n)
		}
	case tSplat, tMultiply:
		if list.Rest != nil {
			p.fail(at, "unexpected multiple `*` splat parameters")
		}
		inOrder = inOrder && list.Posts == nil
		list.Rest = p.prefixedParameter(p.next(), ForwardRest)
	case tLabel:
		inOrder = list.KeywordRest == nil && list.Block == nil
		list.Keywords = append(list.Keywords, p.keywordParameter(of))
	case tDoubleSplat, tPower:
		if list.KeywordRest != nil {
			p.fail(at, "unexpected multiple `**` splat parameters")
		}
		inOrder = list.Block == nil
		if p.next(); !p.accept(kNil) {
			list.KeywordRest = (*KeywordRestParameterNode)(p.prefixedParameter(at, ForwardKeywords))
		} else if list.KeywordRest = (&NoKeywordsParameterNode{p.from(at.Start), at}); list.Keywords != nil {
			p.fail(list.KeywordRest.Span(), "unexpected **nil; no keywords marker disallowed after keywords")
		}
	case tBlockPass, tAmpersand:
		if list.Block != nil {
			p.fail(at, "multiple block parameters; only one block is allowed")
		}
		inOrder = !is[*ForwardingParameterNode](list.KeywordRest)
		list.Block = (*BlockParameterNode)(p.prefixedParameter(p.next(), ForwardBlock))
	default:
		switch {
		case of == lambdaParameters:
			p.fail(at, "unexpected ... in lambda argument")
		case of == pipedParameters:
			p.fail(at, "unexpected ... in block argument")
		case list.Rest != nil:
			p.fail(at, "... after rest argument")
		}
		inOrder = inOrder && list.Posts == nil
		p.scope().forwarding |= ForwardAll
		list.KeywordRest = &ForwardingParameterNode{Base{Loc: p.nextIn(stEnd)}}
	}
	if !inOrder {
		p.fail(at, "unexpected parameter order")
	}
}

// refuseFormal refuses a name that a parameter cannot have.
func (p *parser) refuseFormal() {
	var what string
	switch p.tok.kind {
	case tConstant:
		what = "a constant"
	case tInstanceVar:
		what = "an instance variable"
	case tClassVar:
		what = "a class variable"
	case tGlobalVar:
		what = "a global variable"
	case tMethodName:
		p.unexpected("unexpected name for a parameter")
	default:
		return
	}
	p.unexpected("invalid formal argument; formal argument cannot be " + what)
}

// parameterName declares the current identifier and consumes it.
func (p *parser) parameterName() (Base, string) {
	b := Base{p.tok.Span, p.declareParameter(p.tok.Span)}
	return b, p.text(p.nextIn(stEnd))
}

// positionalParameter = IDENTIFIER [ "=" default ] | destructured
func (p *parser) positionalParameter(of owner) Node {
	if !p.is(tIdentifier) {
		return p.destructured()
	}
	b, name := p.parameterName()
	if !p.is(tAssign) {
		return &RequiredParameterNode{b, name}
	}
	op := p.next()
	p.requireExpression("expected a default value for the parameter")
	value := p.defaultValue(of)
	return &OptionalParameterNode{Base{Span{b.Loc.Start, value.Span().End}, b.Flags}, name, value, b.Loc, op}
}

// defaultValue parses an argument. Between pipes it takes no operator, since | is one.
func (p *parser) defaultValue(of owner) Node {
	labelEndsLine := p.labelEndsLine
	p.labelEndsLine = false
	least := precTernary
	if of == pipedParameters {
		least = precUnary
	}
	value := p.value(p.binary(least, asArgument))
	p.labelEndsLine = labelEndsLine
	return value
}

// keywordParameter = LABEL [ default ]
func (p *parser) keywordParameter(of owner) Node {
	label := p.tok.Span
	at := Span{label.Start, label.End - 1}
	name := p.text(at)
	if p.isConstantName(name) {
		p.fail(at, "invalid formal argument; formal argument cannot be a constant")
	} else if !p.isLocalName(name) {
		p.failf(at, "identifier %s is not valid to set", name)
	}
	flags := p.declareParameter(at)
	if p.next(); !p.tok.kind.beginsExpression() || p.inLambdaHead && p.is(tLBrace) {
		return &RequiredKeywordParameterNode{Base{label, flags}, name, label}
	}
	value := p.defaultValue(of)
	return &OptionalKeywordParameterNode{Base{Span{label.Start, value.Span().End}, flags}, name, value, label}
}

// prefixedParameter = ( "*" | "**" | "&" ) [ IDENTIFIER ]
//
// The three kinds of node have the same fields.
func (p *parser) prefixedParameter(op Span, anonymous Forwarding) *RestParameterNode {
	if p.refuseFormal(); !p.is(tIdentifier) {
		p.scope().forwarding |= anonymous
		return &RestParameterNode{Base: Base{Loc: op}, OperatorLoc: op}
	}
	b, name := p.parameterName()
	return &RestParameterNode{Base{Span{op.Start, b.Loc.End}, b.Flags}, name, b.Loc, op}
}

// destructured = "(" part { "," part } ")"
// part         = IDENTIFIER | "*" [ IDENTIFIER ] | destructured
func (p *parser) destructured() Node {
	height := p.descend()
	n := &MultiTargetNode{LparenLoc: p.next()}
	required := func() Node {
		p.require(tIdentifier, "expected an identifier for the required parameter")
		b, name := p.parameterName()
		return &RequiredParameterNode{b, name}
	}
	for more := true; more; more = p.accept(tComma) {
		switch p.tok.kind {
		case tLParen:
			p.addTarget(n, p.destructured())
		case tSplat:
			splat := &SplatNode{OperatorLoc: p.next()}
			if p.is(tIdentifier) {
				splat.Expression = required()
			}
			splat.Base = p.from(splat.OperatorLoc.Start)
			p.addTarget(n, splat)
		default:
			p.addTarget(n, required())
		}
	}
	p.accept(tNewline)
	n.RparenLoc = p.expect(tRParen, "expected a `)` to end a required parameter")
	n.Base = p.from(n.LparenLoc.Start)
	p.ascend(height)
	return n
}
