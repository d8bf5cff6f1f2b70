package syntax

import "strings"

// surroundings are what a method or class body hides until it ends.
type surroundings struct {
	context
	strayJump     Span
	labelEndsLine bool
}

// openBody starts a scope that sees no outer variable.
func (p *parser) openBody(body bodyKind) surroundings {
	outer := surroundings{p.context, p.strayJump, p.labelEndsLine}
	p.context = context{body: body, inMethod: body == methodBody || body == singletonBody && p.inMethod}
	p.labelEndsLine = false
	if body == methodBody {
		p.strayJump = Span{}
	} else {
		p.inLoop = outer.inLoop
	}
	p.openScope(scope{})
	return outer
}

func (p *parser) closeBody(outer surroundings) (locals []string) {
	if p.body == methodBody {
		p.refuseStrayJump()
		p.strayJump = outer.strayJump
	}
	p.context, p.labelEndsLine = outer.context, outer.labelEndsLine
	return p.closeScope(true)
}

// def = "def" defName [ "(" parameters ")" | parameters ] ( body "end" | "=" endlessBody )
func (p *parser) def(pos position) Node {
	before, withinHeredocs := p.tally, p.heredocEnd != 0
	keyword, n := p.next(), &DefNode{}
	p.defName(n)
	outer := p.openBody(methodBody)
	parenthesized := p.is(tLParen)
	switch {
	case parenthesized:
		if p.next(); !p.is(tRParen) {
			n.Parameters = p.parameters(methodParameters)
		}
		p.accept(tNewline)
		p.require(tRParen, "unexpected %s; expected a `)` to close the parameters")
		p.nextIn(stBegin)
	case p.atParameter():
		p.labelEndsLine = true
		n.Parameters = p.parameters(methodParameters)
		p.labelEndsLine = false
	}
	if p.is(tAssign) && (parenthesized || n.Parameters == nil) {
		p.inCommand, p.inLoopHead = outer.inCommand, outer.inLoopHead
		p.endlessBody(n, pos)
		n.Locals = p.closeBody(outer)
		n.Standalone = pos == asStatement && !outer.inCommand && !outer.inLoopHead && p.heredocEnd == 0
	} else {
		if !parenthesized && !p.separators() {
			p.unexpected("expected a delimiter to close the parameters")
		}
		n.Body = p.bodyWithClauses(keyword, keyword)
		p.requireEnd(keyword, "`def` statement")
		n.Locals = p.closeBody(outer)
		n.Standalone, n.EndKeywordLoc = true, p.next()
	}
	n.Standalone = n.Standalone && p.doubts == before.doubts && !withinHeredocs && !is[*ParenthesesNode](n.Receiver)
	n.Base, n.MayUseBlock = p.from(keyword.Start), p.blockUses > before.blockUses || takesBlock(n.Parameters)
	return n
}

// defName = [ ( variable | CONSTANT | "(" expression ")" ) ( "." | "::" ) ] methodName
func (p *parser) defName(n *DefNode) {
	const noName = "unexpected %s; expected a method name"
	switch first := p.tok; first.kind {
	case tLParen:
		outer, open := p.bracketed(), p.nextIn(stBegin)
		p.requireExpression("expected a receiver for the method definition")
		inner := p.value(p.expression(asExpression))
		p.accept(tNewline)
		p.context = outer
		p.expect(tRParen, "expected a matching `)`")
		p.refuseLiteralReceiver(inner)
		n.Receiver = &ParenthesesNode{p.from(open.Start), inner, open, p.prev}
	case tInstanceVar, tClassVar, tGlobalVar:
		if c := p.at(p.skipBlanks(p.pos)); c != '.' && c != ':' {
			p.unexpected(noName)
		}
		n.Receiver = p.variable()
	case kSelf, kNil, kTrue, kFalse, kFile, kLine, kEncoding:
		if n.Receiver = p.primary(asArgument); !p.atDot() {
			n.Receiver = nil
		}
		p.refuseLiteralReceiver(n.Receiver)
	default:
		if !p.atMethodName() {
			p.unexpected(noName)
		}
		p.nextIn(stEndName)
		if first.kind == tIdentifier && p.atDot() {
			n.Receiver = p.identifier(first.Span)
		} else if first.kind == tConstant && p.atDot() {
			n.Receiver = &ConstantReadNode{Base{Loc: first.Span}, p.text(first.Span)}
		}
	}
	if n.Receiver != nil {
		if !p.atDot() {
			p.unexpected("expected a `.` or `::` after the receiver in a method definition")
		}
		if p.nextIn(stName); !p.atMethodName() {
			p.unexpected(noName)
		}
		p.nextIn(stEndName)
	}
	n.NameLoc, n.Name = p.prev, methodName(p.text(p.prev))
	p.refuseNumbered(n.Name, n.NameLoc)
}

func (p *parser) atDot() bool { return p.is(tDot) || p.is(tScope) }

func (p *parser) refuseLiteralReceiver(n Node) {
	switch n := unwrap(n).(type) {
	case *StringNode, *InterpolatedStringNode, *XStringNode, *InterpolatedXStringNode, *RegularExpressionNode,
		*InterpolatedRegularExpressionNode, *SymbolNode, *InterpolatedSymbolNode, *SourceFileNode, *SourceLineNode,
		*SourceEncodingNode, *IntegerNode, *FloatNode, *RationalNode, *ImaginaryNode, *ArrayNode, *LambdaNode:
		p.fail(n.Span(), "cannot define singleton method for literals")
	}
}

// unwrap returns the expression that gives parentheses their value.
func unwrap(n Node) Node {
	for {
		parens, ok := n.(*ParenthesesNode)
		if !ok {
			return n
		}
		body, ok := parens.Body.(*StatementsNode)
		if !ok {
			return n
		}
		n = body.Body[len(body.Body)-1]
	}
}

// endlessBody = "=" ( command | argument ) [ "rescue" argument ]
func (p *parser) endlessBody(n *DefNode, pos position) {
	if strings.HasSuffix(n.Name, "=") && (isWordStart(n.Name[0]) || n.Name == "[]=") {
		p.fail(n.NameLoc, "invalid method name; a setter method cannot be defined in an endless method definition")
	}
	p.next()
	p.requireExpression("could not parse the endless method body")
	body := p.binary(precTernary, min(pos&^asTarget, asCommand))
	if body == p.closed {
		p.closed = n
	}
	if p.is(kRescueMod) {
		body = p.rescueModifier(body, func() Node { return p.binary(precTernary, asArgument) })
	}
	n.Body = &StatementsNode{Base{Loc: body.Span()}, []Node{body}}
}

// class = "class" constantPath [ "<" expression separator ] body "end"
func (p *parser) class() Node {
	keyword := p.next()
	if p.is(tShiftLeft) {
		return p.singletonClass(keyword)
	}
	n := &ClassNode{}
	n.ConstantPath, n.Name = p.className(keyword)
	if p.is(tLess) {
		p.nextIn(stBegin)
		p.requireExpression("expected a superclass after `<`")
		n.Superclass = p.value(p.expression(asExpression))
		if !p.tok.kind.separates() {
			p.unexpected("unexpected %s, expecting ';' or '\\n'")
		}
	}
	n.Body, n.Locals = p.classBody(keyword, classBody)
	n.Base, n.EndKeywordLoc = p.from(keyword.Start), p.prev
	return n
}

// singletonClass = "class" "<<" expression separator body "end"
func (p *parser) singletonClass(keyword Span) Node {
	n := &SingletonClassNode{OperatorLoc: p.next()}
	p.requireExpression("expected an expression after `<<`")
	n.Expression = p.value(p.expression(asExpression))
	if !p.tok.kind.separates() {
		p.unexpected("unexpected %s; expected a newline or a ';' after the singleton class")
	}
	n.Body, n.Locals = p.classBody(keyword, singletonBody)
	n.Base, n.EndKeywordLoc = p.from(keyword.Start), p.prev
	return n
}

// module = "module" constantPath body "end"
func (p *parser) module() Node {
	keyword, n := p.next(), &ModuleNode{}
	n.ConstantPath, n.Name = p.className(keyword)
	n.Body, n.Locals = p.classBody(keyword, classBody)
	n.Base, n.EndKeywordLoc = p.from(keyword.Start), p.prev
	return n
}

// className = [ [ postfix ] "::" ] CONSTANT
func (p *parser) className(keyword Span) (path Node, name string) {
	if p.body == methodBody {
		p.fail(keyword, "unexpected "+p.text(keyword)+" definition in method body")
	}
	at := p.tok.Span
	if p.tok.kind.beginsExpression() {
		height := p.descend()
		path = p.postfix(asArgument)
		p.ascend(height)
		at = path.Span()
	}
	switch path := path.(type) {
	case *ConstantReadNode:
		return path, path.Name
	case *ConstantPathNode:
		return path, path.Name
	}
	p.failHere(at, "unexpected constant path after `"+p.text(keyword)+"`; class/module name must be CONSTANT")
	return nil, ""
}

func (p *parser) classBody(keyword Span, k bodyKind) (body Node, locals []string) {
	outer := p.openBody(k)
	body = p.bodyWithClauses(keyword, keyword)
	p.requireEnd(keyword, "`"+p.text(keyword)+"` statement")
	locals = p.closeBody(outer)
	p.next()
	return body, locals
}
