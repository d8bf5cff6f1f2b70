package syntax

// program = statements EOF
func (p *parser) program() *ProgramNode {
	for i, outer := range p.opts.Scopes {
		p.openScope(scope{open: i > 0, forwarding: outer.Forwarding})
		for _, name := range outer.Locals {
			p.declare(variable{name: name, used: true})
		}
	}
	p.openScope(scope{open: len(p.opts.Scopes) > 0})
	p.inLoop = p.opts.Loop || p.opts.Print
	p.preamble()
	p.nextIn(stBegin)
	body := p.statementsUntil(tEOF, "unexpected %s, ignoring it")
	if !p.opts.Eval { // there the compiler knows what surrounds the text
		p.refuseStrayJump()
		p.warnIfLastUseless(body)
	}
	if body == nil {
		body = &StatementsNode{}
	}
	if p.inLoop {
		body = p.lineLoop(body)
	}
	return &ProgramNode{Base{Loc: body.Loc}, p.closeScope(!p.opts.Eval && !p.opts.Inline), body}
}

// lineLoop wraps a program as the switches -n, -p, -l and -a ask:
//
//	while gets($/, chomp: true); $F = $_.split($;); BODY; print $_; end
func (p *parser) lineLoop(body *StatementsNode) *StatementsNode {
	global := func(name string) Node { return &GlobalVariableReadNode{Name: name} }
	call := func(name string, args ...Node) *CallNode {
		return &CallNode{Base: Base{Flags: IgnoreVisibility}, Name: name, Arguments: &ArgumentsNode{Arguments: args}}
	}
	if p.opts.Print {
		last := call("print", global("$_"))
		last.Flags |= Newline
		body.Body = append(body.Body, last)
	}
	if p.opts.Split {
		split := call("split", global("$;"))
		split.Receiver, split.Flags = global("$_"), 0
		body.Body = append([]Node{&GlobalVariableWriteNode{Base: Base{Flags: Newline}, Name: "$F", Value: split}}, body.Body...)
	}
	gets := call("gets", global("$/"))
	if p.opts.Chomp {
		static := Base{Flags: StaticLiteral}
		key := &SymbolNode{Base: Base{Flags: StaticLiteral | ForcedUSASCIIEncoding}, Unescaped: "chomp"}
		pair := &AssocNode{Base: static, Key: key, Value: &TrueNode{static}}
		gets.Arguments.Arguments = append(gets.Arguments.Arguments, &KeywordHashNode{Base{Flags: SymbolKeys}, []Node{pair}})
		gets.Arguments.Flags = ContainsKeywords
	}
	return alone(&WhileNode{Predicate: gets, Statements: body})
}

// statements = [ statement { separator statement } ]
//
// It returns nil if there are none, and leaves the closing token to its caller.
func (p *parser) statements() *StatementsNode {
	mark, outer := len(p.stack), p.context
	p.inCommand, p.inLambdaHead = false, false
	p.separators()
	for !p.tok.kind.closesStatements() {
		n := p.statement()
		n.base().Flags |= Newline
		if len(p.stack) > mark {
			p.warnIfUseless(p.stack[len(p.stack)-1], n)
		}
		p.push(n)
		if !p.separators() && !p.tok.kind.closesStatements() {
			p.unexpected("unexpected %s, expecting end-of-input")
		}
	}
	p.context = outer
	body := p.pop(mark)
	if body == nil {
		return nil
	}
	return &StatementsNode{between(body[0], body[len(body)-1]), body}
}

// alone makes a sequence of one statement.
func alone(n Node) *StatementsNode {
	n.base().Flags |= Newline
	return &StatementsNode{Base{Loc: n.Span()}, []Node{n}}
}

// orNil keeps a missing sequence from becoming a Node that is not nil.
func orNil(s *StatementsNode) Node {
	if s == nil {
		return nil
	}
	return s
}

// statement = simpleStatement { ( "if" | "unless" | "while" | "until" | "rescue" ) expression }
func (p *parser) statement() Node {
	height := p.descend()
	n := p.simpleStatement()
	for ; ; p.link() {
		switch p.tok.kind {
		case kIfMod, kUnlessMod:
			n = p.conditionalModifier(n)
		case kWhileMod, kUntilMod:
			n = p.loopModifier(n)
		case kRescueMod:
			n = p.rescueModifier(n, func() Node { return p.expression(asExpression) })
		default:
			p.ascend(height)
			return n
		}
	}
}

// simpleStatement = alias | undef | ( "BEGIN" | "END" ) "{" statements "}" | multipleAssignment | expression
func (p *parser) simpleStatement() Node {
	switch p.tok.kind {
	case kAlias:
		return p.alias()
	case kUndef:
		return p.undef()
	case kPreExe:
		if p.depth > p.topDepth+1 {
			p.fail(p.tok.Span, "BEGIN is permitted only at toplevel")
		}
		start := p.next().Start
		p.topDepth++
		open, body := p.hookBody("BEGIN")
		p.topDepth--
		return &PreExecutionNode{p.from(start), body, open, p.prev}
	case kPostExe:
		if p.body == methodBody {
			p.warn(p.tok.Span, "END in method; use at_exit")
		}
		start, outer := p.next().Start, p.context
		p.inLoop, p.inBlock = true, true
		open, body := p.hookBody("END")
		p.context = outer
		return &PostExecutionNode{p.from(start), body, open, p.prev}
	case tSplat:
		return p.multipleAssignment(nil)
	}
	return p.expression(asStatement)
}

func (p *parser) hookBody(keyword string) (open Span, body *StatementsNode) {
	p.require(tLBrace, "expected a `{` after `"+keyword+"`")
	open = p.nextIn(stBegin)
	body = p.statements()
	p.expect(tRBrace, "expected a `}` to close the `"+keyword+"` statement")
	return open, body
}

// rescueModifier = body "rescue" fallback
func (p *parser) rescueModifier(body Node, fallback func() Node) Node {
	p.next()
	outer := p.retry
	p.retry = retryAllowed
	p.requireExpression("expected a value after the `rescue` modifier")
	n := &RescueModifierNode{Expression: body, RescueExpression: fallback()}
	p.retry = outer
	n.Base = between(body, n.RescueExpression)
	return n
}

// alias = "alias" ( methodItem methodItem | GLOBAL GLOBAL )
func (p *parser) alias() Node {
	const message = "invalid argument being passed to `alias`; expected a bare word, symbol, constant, or global variable"
	start := p.next().Start
	if k := p.tok.kind; k != tGlobalVar && k != tBackRef && k != tNumberedRef {
		newName := p.methodItem(stName|stItem, message)
		oldName := p.methodItem(stEnd, message)
		return &AliasMethodNode{p.from(start), newName, oldName}
	}
	if p.is(tNumberedRef) {
		p.tok.kind = tGlobalVar
	}
	newName := p.variable()
	if p.is(tNumberedRef) {
		p.fail(p.tok.Span, "invalid argument being passed to `alias`; can't make alias for the number variables")
	}
	if !p.is(tBackRef) {
		p.require(tGlobalVar, message)
	}
	oldName := p.variable()
	return &AliasGlobalVariableNode{p.from(start), newName, oldName}
}

// undef = "undef" methodItem { "," methodItem }
func (p *parser) undef() Node {
	start, mark := p.next().Start, len(p.stack)
	for {
		p.push(p.methodItem(stEnd, "invalid argument being passed to `undef`; expected a bare word, constant, or symbol argument"))
		if !p.is(tComma) {
			return &UndefNode{p.from(start), p.pop(mark)}
		}
		p.nextIn(stName | stItem)
	}
}

// methodItem = methodName | symbol
func (p *parser) methodItem(after state, message string) Node {
	if p.is(tSymbol) || p.is(tSymbolOpen) {
		return p.symbolLiteral(after)
	}
	if !p.atMethodName() {
		p.unexpected(message)
	}
	at := p.nextIn(after)
	return p.plainSymbol(at, methodName(p.text(at)))
}

func (p *parser) atMethodName() bool {
	k := p.tok.kind
	return k == tIdentifier || k == tConstant || k == tMethodName || k.namesOperator() || p.tok.keyword
}

// parentheses = "(" statements ")"
//
// It may also turn out to be a group of targets, as in (a, b), c = list.
func (p *parser) parentheses(pos position) Node {
	outer := p.bracketed()
	open := p.nextIn(stBegin | stLabel)
	var flags Flags
	if p.is(tSemicolon) {
		flags = MultipleStatements
	}
	outerGroup := p.groupStart
	p.groupStart = p.tok.Start
	body := p.statements()
	p.groupStart = outerGroup
	p.context = outer
	if body != nil && (len(body.Body) > 1 || p.src[p.prev.Start] == ';') {
		flags = MultipleStatements
	}
	closing := p.expect(tRParen, "expected a matching `)`")
	if body != nil {
		if group, ok := body.Body[0].(*MultiTargetNode); ok {
			return p.targetGroup(group, open, closing, pos)
		}
	}
	return &ParenthesesNode{Base{Span{open.Start, closing.End}, flags}, orNil(body), open, closing}
}
