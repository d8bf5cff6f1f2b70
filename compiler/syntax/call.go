package syntax

// newCall returns a call that spans its receiver, if any, and its message.
func (p *parser) newCall(receiver Node, message Span, name string) *CallNode {
	call := &CallNode{Base: Base{Loc: message}, Receiver: receiver, Name: name, MessageLoc: message}
	if receiver == nil || is[*SelfNode](receiver) {
		call.Flags = IgnoreVisibility
	}
	if receiver != nil {
		call.Loc.Start = receiver.Span().Start
	}
	return call
}

// nameOrCall = ( IDENTIFIER | METHOD_NAME | CONSTANT ) callTail
//
// Even a variable's name calls a method when arguments or a block follow it.
func (p *parser) nameOrCall(pos position) Node {
	k, at := p.take()
	if k == tMethodName || p.is(tLParen) || p.atCommandArguments(pos) || p.atBlock() {
		return p.callTail(p.newCall(nil, at, p.text(at)), pos)
	}
	if k == tConstant {
		return &ConstantReadNode{Base{Loc: at}, p.text(at)}
	}
	if p.is(tAssign) || p.is(tComma) && pos == asStatement {
		// A target is no use of the variable. It is resolved when it is assigned.
		return p.variableCall(at)
	}
	return p.identifier(at)
}

// identifier returns the variable named at a span, or else a call.
func (p *parser) identifier(at Span) Node {
	if n := p.readLocal(at); n != nil {
		return n
	}
	return p.variableCall(at)
}

func (p *parser) variableCall(at Span) Node {
	call := p.newCall(nil, at, p.text(at))
	call.Flags |= VariableCall
	return call
}

func (p *parser) atCommandArguments(pos position) bool {
	return pos.allows(asCommand) && (p.tok.kind.beginsExpression() && !p.is(tLBrace) || p.is(tBlockPass))
}

func (p *parser) atBlock() bool {
	return p.is(tLBrace) && !p.inLambdaHead || p.is(kDo) && !p.inCommand && !p.inLoopHead && !p.inLambdaHead
}

// postfix = primary suffixes
func (p *parser) postfix(pos position) Node { return p.suffixes(p.primary(pos), pos) }

// suffixes = { ( "." | "&." | "::" ) message | "[" arguments "]" [ block ] }
func (p *parser) suffixes(n Node, pos position) Node {
	for ; n != p.closed; p.link() {
		switch p.tok.kind {
		case tDot, tSafeDot, tScope:
			n = p.message(p.value(n), pos)
		case tIndex:
			n = p.index(p.value(n))
		default:
			return n
		}
	}
	return n
}

// message = ( "." | "&." | "::" ) ( methodName callTail | "(" arguments ")" [ block ] ) | "::" CONSTANT
func (p *parser) message(receiver Node, pos position) Node {
	k, op := p.take()
	var call *CallNode
	if p.is(tLParen) {
		call = p.newCall(receiver, Span{}, "call")
	} else {
		if !p.atMethodName() && k == tScope {
			p.unexpected("expected a constant after the `::` operator")
		} else if !p.atMethodName() {
			p.unexpected("unexpected %s; expecting a message to send to the receiver")
		}
		constant, name := p.is(tConstant), p.next()
		if k == tScope && constant && !p.is(tLParen) && !p.atCommandArguments(pos) &&
			!(pos.allows(asCommand) && p.is(tLBrace)) {
			return &ConstantPathNode{p.from(receiver.Span().Start), receiver, p.text(name), name}
		}
		call = p.newCall(receiver, name, methodName(p.text(name)))
	}
	call.CallOperatorLoc = op
	if k == tSafeDot {
		call.Flags |= SafeNavigation
	}
	return p.callTail(call, pos)
}

// index = "[" arguments "]" [ block ]
func (p *parser) index(receiver Node) Node {
	call := p.newCall(receiver, Span{}, "[]")
	p.enclosedArguments(call, tRBracket, "expected a matching `]`")
	call.MessageLoc = Span{call.OpeningLoc.Start, call.ClosingLoc.End}
	if p.atBlock() {
		p.attachBlock(call)
	}
	call.Loc.End = p.prev.End
	return call
}

// callTail = [ "(" arguments ")" | arguments ] [ block ]
func (p *parser) callTail(call *CallNode, pos position) *CallNode {
	command := p.callArguments(call, pos)
	if p.atBlock() {
		if command && p.is(tLBrace) && !isOneParenthesized(call.Arguments) {
			p.fail(p.tok.Span, "unexpected '{' after a method call without parenthesis")
		}
		p.attachBlock(call)
	} else if command {
		p.closed = call
	}
	call.Loc.End = p.prev.End
	return call
}

func isOneParenthesized(args *ArgumentsNode) bool {
	return args != nil && len(args.Arguments) == 1 && is[*ParenthesesNode](args.Arguments[0])
}

// callArguments parses a call's arguments, and reports whether they had no parentheses.
func (p *parser) callArguments(call *CallNode, pos position) (command bool) {
	switch {
	case p.is(tLParen):
		p.enclosedArguments(call, tRParen, "unexpected %s; expected a `)` to close the arguments")
	case p.atCommandArguments(pos):
		outer := p.inCommand
		p.inCommand = true
		call.Arguments, call.Block = p.arguments(tEOF)
		p.inCommand = outer
		return true
	}
	return false
}

func (p *parser) enclosedArguments(call *CallNode, closer kind, message string) {
	outer := p.bracketed()
	call.OpeningLoc = p.next()
	if !p.tok.kind.closesStatements() && !p.is(closer) {
		call.Arguments, call.Block = p.arguments(closer)
	}
	p.accept(tNewline)
	p.context = outer
	call.ClosingLoc = p.expect(closer, message)
}

func (p *parser) attachBlock(call *CallNode) {
	block := p.block()
	if call.Block != nil || call.Arguments != nil && call.Arguments.Has(ContainsForwarding) {
		p.fail(block.Loc, "both block arg and actual block given; only one block is allowed")
	}
	call.Block = block
}

// arguments = { ( argument | "*" [ argument ] ) "," } [ pairs "," ] [ "&" [ argument ] | "..." ]
//
// The closer is tEOF for a command, whose arguments may not end with a comma.
func (p *parser) arguments(closer kind) (args *ArgumentsNode, block Node) {
	mark := len(p.stack)
	var flags Flags
	for {
		more := false // the comma has been read already
		switch {
		case p.is(tBlockPass):
			block = p.blockArgument()
			if p.is(tComma) {
				p.next()
				p.unexpected("unexpected argument after a block argument")
			}
		case p.is(tPrefixDot3) && closer == tRParen && p.atForwarding():
			p.forward(ForwardAll, p.tok.Span)
			p.push(&ForwardingArgumentsNode{Base{Loc: p.next()}})
			flags |= ContainsForwarding
		case flags&ContainsKeywords != 0:
			p.unexpected("unexpected %s; expected a `)` to close the arguments")
		case p.is(tSplat):
			if flags&ContainsSplat != 0 {
				flags |= ContainsMultipleSplats
			}
			flags |= ContainsSplat
			p.push(p.splat())
		default:
			p.requireExpression("unexpected %s; expected an argument")
			pos := asArgument
			if len(p.stack) == mark {
				pos = asCommand
			}
			var n Node
			n, more = p.elementOrPairs(pos)
			if hash, ok := n.(*KeywordHashNode); ok {
				flags |= keywordFlags(hash)
			}
			p.push(n)
			if n == p.closed && p.is(tComma) {
				p.unexpected("unexpected %s; expected a `)` to close the arguments")
			}
		}
		if !more && !p.accept(tComma) || closer != tEOF && (p.is(closer) || p.is(tEOF)) {
			break
		}
	}
	if list := p.pop(mark); list != nil {
		args = &ArgumentsNode{Base{between(list[0], list[len(list)-1]).Loc, flags}, list}
	}
	return args, block
}

// atForwarding tells the ... of f(...) from that of a range such as f(...5).
func (p *parser) atForwarding() bool {
	for i := p.pos; ; i++ {
		if p.at(i) == '#' {
			i = p.lineEnd(i)
		}
		if !isSpace(p.at(i)) {
			return p.at(i) == ')'
		}
	}
}

func keywordFlags(hash *KeywordHashNode) Flags {
	for _, e := range hash.Elements {
		if is[*AssocSplatNode](e) {
			return ContainsKeywords | ContainsKeywordSplat
		}
	}
	return ContainsKeywords
}

// passed parses the operand of *, ** or &. Without one it passes on the
// method's anonymous parameter, and the result is nil.
func (p *parser) passed(what Forwarding) (op Span, operand Node) {
	op = p.next()
	if p.tok.kind.beginsExpression() {
		return op, p.argument()
	}
	p.forward(what, op)
	return op, nil
}

// splat = "*" [ argument ]
func (p *parser) splat() Node {
	op, operand := p.passed(ForwardRest)
	return &SplatNode{p.from(op.Start), operand, op}
}

// blockArgument = "&" [ argument ]
func (p *parser) blockArgument() Node {
	op, operand := p.passed(ForwardBlock)
	return &BlockArgumentNode{p.from(op.Start), operand, op}
}

// super = "super" callTail
func (p *parser) super(pos position) Node {
	p.blockUses++
	call := p.callTail(&CallNode{Base: Base{Loc: p.next()}}, pos)
	if call.Arguments == nil && !call.OpeningLoc.Present() && !is[*BlockArgumentNode](call.Block) {
		block, _ := call.Block.(*BlockNode)
		return &ForwardingSuperNode{call.Base, block}
	}
	n := &SuperNode{call.Base, call.Arguments, call.Block, call.OpeningLoc, call.ClosingLoc}
	if p.closed == call {
		p.closed = n
	}
	return n
}

// yield = "yield" [ "(" arguments ")" | arguments ]
func (p *parser) yield(pos position) Node {
	var call CallNode
	p.blockUses++
	start := p.next().Start
	command := p.callArguments(&call, pos)
	n := &YieldNode{p.from(start), call.Arguments, call.OpeningLoc, call.ClosingLoc}
	switch {
	case call.Block != nil:
		p.fail(call.Block.Span(), "block argument should not be given")
	case call.Arguments != nil && call.Arguments.Has(ContainsForwarding):
		p.fail(call.Arguments.Loc, "unexpected ... when the parent method is not forwarding")
	case p.body != methodBody && !p.inDefined && !(p.body == topBody && p.opts.Eval):
		p.failBriefly(n.Loc, "Invalid yield")
	}
	if command {
		p.closed = n
	}
	return n
}

// openBlock starts the scope and context of a block or lambda.
func (p *parser) openBlock() context {
	outer := p.bracketed()
	p.inLoop, p.inBlock = true, true
	p.openScope(scope{open: true, block: true})
	return outer
}

// block = "{" [ blockParameters ] statements "}" | "do" [ blockParameters ] body "end"
func (p *parser) block() *BlockNode {
	outer, labelEndsLine := p.openBlock(), p.labelEndsLine
	p.labelEndsLine = false
	braces := p.is(tLBrace)
	n := &BlockNode{OpeningLoc: p.nextIn(stBegin)}
	var params *BlockParametersNode
	if p.is(tPipe) {
		params = p.blockParameters(tPipe)
	}
	n.Body = p.blockBody(braces, n.OpeningLoc, "block")
	n.Loc = Span{n.OpeningLoc.Start, p.tok.End}
	n.Parameters = p.implicitParameters(params, n.Loc)
	n.Locals = p.closeScope(true)
	p.context, p.labelEndsLine = outer, labelEndsLine
	n.ClosingLoc = p.next()
	return n
}

// blockBody stops at the closing token, so that its caller can close the
// scope before the lexer classifies a name that follows.
func (p *parser) blockBody(braces bool, open Span, what string) Node {
	if braces {
		body := p.statements()
		if !p.is(tRBrace) {
			p.unclosed(open, "expected a "+what+" beginning with `{` to end with `}`")
		}
		return orNil(body)
	}
	body := p.bodyWithClauses(open, Span{})
	if !p.is(kEnd) {
		p.unclosed(open, "expected a "+what+" beginning with `do` to end with `end`")
	}
	return body
}

// lambda = "->" [ "(" blockParameters ")" | parameters ] ( "{" statements "}" | "do" body "end" )
func (p *parser) lambda() Node {
	outer := p.openBlock()
	n := &LambdaNode{OperatorLoc: p.next()}
	var params *BlockParametersNode
	switch {
	case p.is(tLParen):
		params = p.blockParameters(tRParen)
	case p.atParameter():
		p.inLambdaHead = true
		list := p.parameters(lambdaParameters)
		p.inLambdaHead = false
		params = &BlockParametersNode{Base: Base{Loc: list.Loc}, Parameters: list}
	}
	braces := p.is(tLBrace)
	if !braces {
		p.require(kDo, "expected a `do` keyword or a `{` to open the lambda block")
	} else if p.recorder != nil {
		p.recorder.last().Kind = "tlambeg"
	}
	n.OpeningLoc = p.nextIn(stBegin)
	n.Body = p.blockBody(braces, n.OpeningLoc, "lambda block")
	p.warnIndentation(n.OperatorLoc)
	n.Loc = Span{n.OperatorLoc.Start, p.tok.End}
	n.Parameters = p.implicitParameters(params, n.Loc)
	n.Locals = p.closeScope(true)
	p.context = outer
	n.ClosingLoc = p.next()
	return n
}
