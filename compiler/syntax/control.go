package syntax

// predicate parses the condition of an if or a loop.
func (p *parser) predicate(keyword Span) Node {
	if !p.tok.kind.beginsExpression() {
		p.unexpected("expected a predicate expression for the `" + p.text(keyword) + "` statement")
	}
	return p.condition(p.value(p.expression(asExpression)), inCondition)
}

// then = separator [ "then" ] | "then"
func (p *parser) then(message string) {
	separated := p.accept(tNewline) || p.accept(tSemicolon)
	if !p.accept(kThen) && !separated {
		p.unexpected(message)
	}
}

// requireEnd checks for the end of the construct that keyword opened.
func (p *parser) requireEnd(keyword Span, what string) {
	if !p.is(kEnd) {
		p.unclosed(keyword, "expected an `end` to close the "+what)
	}
	p.warnIndentation(keyword)
}

func (p *parser) end(keyword Span, what string) Span {
	p.requireEnd(keyword, what)
	return p.next()
}

// elseClause = [ "else" statements ]
//
// The clause takes in the keyword after it.
func (p *parser) elseClause() *ElseNode {
	if !p.is(kElse) {
		return nil
	}
	start := p.next().Start
	body := p.statements()
	return &ElseNode{Base{Loc: Span{start, p.tok.End}}, body, p.tok.Span}
}

// branch = KEYWORD expression then statements
func (p *parser) branch() *IfNode {
	if p.newlineAt(p.pos) > 0 && !p.is(kUnless) {
		p.warnVerbose(p.tok.Span, "`"+p.text(p.tok.Span)+"` at the end of line without an expression")
	}
	n := &IfNode{IfKeywordLoc: p.next()}
	for n.Predicate = p.predicate(n.IfKeywordLoc); p.is(kIfMod) || p.is(kUnlessMod); p.link() {
		n.Predicate = p.conditionalModifier(n.Predicate)
	}
	p.then("expected `then` or `;` or '\\n'")
	n.Statements = p.statements()
	return n
}

// conditional = "if" branch { "elsif" branch } elseClause "end" | "unless" branch elseClause "end"
func (p *parser) conditional() Node {
	unless, first := p.is(kUnless), p.branch()
	last := first
	for ; !unless && p.is(kElsif); p.link() {
		p.warnIndentation(first.IfKeywordLoc)
		n := p.branch()
		last.Subsequent, last = n, n
	}
	otherwise := p.elseClause()
	end := p.end(first.IfKeywordLoc, "conditional clause")
	for n := first; n != nil; n, _ = n.Subsequent.(*IfNode) {
		n.Base, n.EndKeywordLoc = Base{Span{n.IfKeywordLoc.Start, end.End}, Newline}, end
	}
	if unless {
		return &UnlessNode{first.Base, first.Predicate, first.Statements, otherwise, end}
	}
	if otherwise != nil {
		last.Subsequent = otherwise
	}
	return first
}

// conditionalModifier = body ( "if" | "unless" ) expression
func (p *parser) conditionalModifier(body Node) Node {
	unless, keyword := p.is(kUnlessMod), p.next()
	predicate := p.predicate(keyword)
	b := Base{between(body, predicate).Loc, Newline}
	if unless {
		return &UnlessNode{Base: b, Predicate: predicate, Statements: alone(body)}
	}
	return &IfNode{Base: b, Predicate: predicate, Statements: alone(body), IfKeywordLoc: keyword}
}

// loop = ( "while" | "until" ) expression ( "do" | separator ) statements "end"
func (p *parser) loop() Node {
	until, keyword, outer := p.is(kUntil), p.next(), p.context
	p.inLoop, p.inLoopHead = true, true
	n := &WhileNode{Predicate: p.predicate(keyword)}
	p.inLoopHead = false
	if !p.accept(kDo) && !p.separators() {
		p.unexpected("expected a predicate expression for the `" + p.text(keyword) + "` statement")
	}
	n.Statements = p.statements()
	p.context = outer
	n.ClosingLoc = p.end(keyword, "`"+p.text(keyword)+"` statement")
	n.Base = p.from(keyword.Start)
	if until {
		return (*UntilNode)(n)
	}
	return n
}

// loopModifier = body ( "while" | "until" ) expression
func (p *parser) loopModifier(body Node) Node {
	until, keyword := p.is(kUntilMod), p.next()
	n := &WhileNode{Predicate: p.predicate(keyword), Statements: alone(body)}
	n.Base = between(body, n.Predicate)
	if p.strayJump.Start >= n.Loc.Start {
		p.strayJump = Span{}
	}
	if is[*BeginNode](body) {
		n.Flags = BeginModifier
	}
	if until {
		return (*UntilNode)(n)
	}
	return n
}

// forLoop = "for" ( target | targets ) "in" expression ( "do" | separator ) statements "end"
func (p *parser) forLoop() Node {
	keyword, outer, n := p.next(), p.context, &ForNode{}
	p.requireExpression("expected an index after `for`")
	height := p.descend()
	if p.is(tSplat) {
		group := p.targets(nil)
		if n.Index = group; group.Rights == nil {
			n.Index = group.Rest
		}
	} else if first := p.postfix(asTarget); p.is(tComma) {
		n.Index = p.targets(first)
	} else {
		n.Index = p.target(first, false)
	}
	p.ascend(height)
	p.expect(kIn, "expected an `in` after the index in a `for` statement")
	p.inLoopHead = true
	p.requireExpression("expected a collection after the `in` in a `for` statement")
	n.Collection = p.value(p.expression(asExpression))
	p.inLoop, p.inLoopHead = true, false
	if !p.accept(kDo) && !p.separators() {
		p.unexpected("unexpected %s; expected a 'do', newline, or ';' after the 'for' loop collection")
	}
	n.Statements = p.statements()
	p.context = outer
	n.EndKeywordLoc = p.end(keyword, "`for` loop")
	n.Base = p.from(keyword.Start)
	return n
}

// caseExpression = "case" [ expression ] ( when { when } | in { in } ) elseClause "end"
func (p *parser) caseExpression() Node {
	keyword := p.next()
	var subject Node
	if p.tok.kind.beginsExpression() {
		subject = p.value(p.expression(asExpression)) // an in on this line is part of it
	}
	p.separators()
	var whens []*WhenNode
	var ins []*InNode
	for p.is(kWhen) {
		whens = append(whens, p.when())
	}
	for whens == nil && p.is(kIn) {
		ins = append(ins, p.inClause())
	}
	switch {
	case whens == nil && ins == nil:
		p.failHere(keyword, "expected a `when` or `in` clause after `case`")
	case ins != nil && subject == nil:
		p.fail(keyword, "expected a predicate for a case matching statement")
	}
	otherwise := p.elseClause()
	end := p.end(keyword, "`case` statement")
	if ins != nil {
		return &CaseMatchNode{p.from(keyword.Start), subject, ins, otherwise, end}
	}
	p.warnDuplicateWhens(whens)
	return &CaseNode{p.from(keyword.Start), subject, whens, otherwise, end}
}

// when = "when" listElement { "," listElement } then statements
func (p *parser) when() *WhenNode {
	start, mark := p.next().Start, len(p.stack)
	for more := true; more; more = p.accept(tComma) {
		p.requireExpression("expected an expression after `when`")
		n := p.listElement()
		if is[*StringNode](n) {
			n.base().Flags |= Frozen | StaticLiteral // it is only compared
		} else if is[*SourceFileNode](n) {
			n.base().Flags |= StaticLiteral
		}
		p.push(n)
	}
	n := &WhenNode{Base: p.from(start), Conditions: p.pop(mark)}
	n.Statements = p.clauseBody(&n.Base, "expected a delimiter after the predicates of a `when` clause")
	return n
}

// clauseBody = then statements
//
// It extends the clause's span over what it finds.
func (p *parser) clauseBody(clause *Base, message string) *StatementsNode {
	p.then(message)
	if p.text(p.prev) == "then" && p.src[clause.Loc.Start] != 'r' { // but for rescue
		clause.Loc.End = p.prev.End
	}
	body := p.statements()
	if body != nil {
		clause.Loc.End = body.Loc.End
	}
	return body
}

// begin = "begin" statements clauses "end"
func (p *parser) begin() Node {
	keyword := p.next()
	n := p.clauses(p.statements(), keyword, keyword)
	n.BeginKeywordLoc = keyword
	p.end(keyword, "`begin` statement")
	return n
}

// bodyWithClauses = statements clauses
//
// It is the body of a def, class or do block, and stops at the end keyword.
func (p *parser) bodyWithClauses(opener, aligned Span) Node {
	body := p.statements()
	if p.is(kRescue) || p.is(kElse) || p.is(kEnsure) {
		return p.clauses(body, opener, aligned)
	}
	return orNil(body)
}

// clauses = { rescue } elseClause [ "ensure" statements ]
//
// The clauses should be indented like the aligned keyword, if there is one.
func (p *parser) clauses(body *StatementsNode, opener, aligned Span) *BeginNode {
	n, outer := &BeginNode{Statements: body}, p.retry
	end := int32(0)
	for next := &n.RescueClause; p.is(kRescue); next = &(*next).Subsequent {
		p.link()
		p.warnIndentation(aligned)
		p.retry = retryAllowed
		*next = p.rescue()
		end = (*next).Loc.End
	}
	for clause := n.RescueClause; clause != nil; clause = clause.Subsequent {
		clause.Loc.End = end
	}
	if p.is(kElse) {
		if n.RescueClause == nil && p.text(opener) != "begin" {
			p.unexpected("unexpected %s, ignoring it")
		} else if n.RescueClause == nil {
			p.unexpected("unexpected `else` in `begin` block; else without rescue is useless")
		}
		p.warnIndentation(aligned)
		p.retry = outer.within(retryAfterElse)
		n.ElseClause = p.elseClause()
	}
	if p.is(kEnsure) {
		p.warnIndentation(aligned)
		p.retry = outer.within(retryAfterEnsure)
		start := p.next().Start
		body := p.statements()
		if aligned.Present() {
			p.warnIfLastUseless(body)
		}
		n.EnsureClause = &EnsureNode{Base{Loc: Span{start, p.tok.End}}, body, p.tok.Span}
	}
	p.retry = outer
	n.Loc, n.EndKeywordLoc = Span{opener.Start, p.tok.End}, p.tok.Span
	return n
}

// within returns what retry means in a clause, given what it means around the clause.
func (outer retryKind) within(clause retryKind) retryKind {
	if outer == retryAllowed {
		return outer
	}
	return clause
}

// rescue = "rescue" [ listElement { "," listElement } ] [ "=>" target ] then statements
func (p *parser) rescue() *RescueNode {
	start, mark, n := p.next().Start, len(p.stack), &RescueNode{}
	for more := p.tok.kind.beginsExpression(); more; more = p.accept(tComma) {
		p.requireExpression("expected a rescued expression")
		p.push(p.listElement())
	}
	n.Exceptions = p.pop(mark)
	if p.is(tArrow) {
		n.OperatorLoc = p.next()
		p.requireExpression("expected an exception variable after `=>` in a rescue statement")
		n.Reference = p.nextTarget(asArgument, false)
	}
	n.Base = p.from(start)
	n.Statements = p.clauseBody(&n.Base, "expected a closing delimiter for the `rescue` clause")
	return n
}

// jump = ( "return" | "break" | "next" ) [ arguments ] | "redo" | "retry"
func (p *parser) jump(pos position) Node {
	k, keyword := p.take()
	var args *ArgumentsNode
	if k != kRedo && k != kRetry && p.tok.kind.beginsExpression() {
		if !pos.allows(asCommand) {
			p.unexpected("unexpected %s, expecting end-of-input")
		}
		var block Node
		if args, block = p.arguments(tEOF); block != nil {
			p.fail(block.Span(), "block argument should not be given")
		}
	}
	if k == kRetry || k != kReturn && (p.inDefined || p.body != methodBody) {
		p.doubts++
	}
	b := p.from(keyword.Start)
	var n Node
	switch k {
	case kReturn:
		if !p.inBlock && !p.inDefined && (p.body == classBody || p.body == singletonBody && !p.inMethod) {
			p.fail(b.Loc, "Invalid return in class/module body")
		}
		n = &ReturnNode{b, args}
	case kRetry:
		p.checkRetry(keyword)
		return &RetryNode{b}
	case kBreak:
		n = &BreakNode{b, args}
	case kNext:
		n = &NextNode{b, args}
	default:
		n = &RedoNode{b}
	}
	if k != kReturn && !p.inLoop && !p.inDefined && !p.strayJump.Present() {
		p.strayJump = keyword
	}
	if args != nil {
		p.closed = n
	}
	return n
}

func (p *parser) checkRetry(at Span) {
	switch {
	case p.inDefined:
	case p.retry == retryWithoutRescue:
		p.fail(at, "Invalid retry without rescue")
	case p.retry == retryAfterElse:
		p.fail(at, "Invalid retry after else")
	case p.retry == retryAfterEnsure:
		p.fail(at, "Invalid retry after ensure")
	}
}

func (p *parser) refuseStrayJump() {
	if p.strayJump.Present() {
		p.fail(p.strayJump, "Invalid "+p.text(p.strayJump))
	}
}
