package syntax

import "strconv"

// A position says which forms may begin at some point. Each allows all that
// the one before it does. Only an expression's leftmost operand inherits it.
type position uint8

const (
	asArgument   position = iota // a + b
	asCommand                    // puts a
	asExpression                 // !puts a
	asAssigned                   // x = puts a
	asStatement                  // x = 1, 2, and x, y = list

	// asTarget is where a target is expected, as after for. It allows no more
	// than asArgument, but for a group such as (a, b).
	asTarget position = 0x80
)

func (pos position) allows(least position) bool { return pos&^asTarget >= least }

// A precedence says how tightly a binary operator binds.
type precedence uint8

const (
	precNone precedence = iota
	precTernary
	precRange
	precOrOr
	precAndAnd
	precEquality
	precCompare
	precBitOr
	precBitAnd
	precShift
	precAdd
	precMultiply
	precPower
	precUnary
)

func (k kind) precedence() precedence {
	switch k {
	case tQuestion:
		return precTernary
	case tDot2, tDot3:
		return precRange
	case tOrOr:
		return precOrOr
	case tAndAnd:
		return precAndAnd
	case tEquality, tMatch:
		return precEquality
	case tLess, tCompare:
		return precCompare
	case tPipe, tCaret:
		return precBitOr
	case tAmpersand:
		return precBitAnd
	case tShiftLeft, tShiftRight:
		return precShift
	case tAdd:
		return precAdd
	case tMultiply:
		return precMultiply
	case tPower:
		return precPower
	}
	return precNone
}

// expression = test { ( "and" | "or" ) test }
func (p *parser) expression(pos position) Node {
	n := p.test(pos)
	for ; p.is(kAnd) || p.is(kOr); p.link() {
		if n == p.closed && assignsList(n) {
			break
		}
		and, op := p.is(kAnd), p.next()
		p.requireOperand()
		n = p.logical(and, n, op, p.test(asExpression))
	}
	return n
}

// test = argument [ ( "in" | "=>" ) pattern ]
func (p *parser) test(pos position) Node {
	n := p.binary(precTernary, pos)
	if p.is(tArrow) && n != p.closed || p.is(kIn) && (n != p.closed || mayPrecedeIn(n)) {
		return p.patternTest(n)
	}
	return n
}

// mayPrecedeIn reports whether a command can be tested, as a.b c in d can and b c in d cannot.
func mayPrecedeIn(command Node) bool {
	if call, ok := command.(*CallNode); ok {
		return call.Receiver != nil
	}
	return !assignsList(command)
}

// argument parses an expression whose value is used, and whose operators all
// bind more tightly than a comma.
func (p *parser) argument() Node { return p.value(p.binary(precTernary, asArgument)) }

// requireExpression refuses a token that cannot begin an expression.
func (p *parser) requireExpression(message string) {
	if !p.tok.kind.beginsExpression() {
		p.unexpected(message)
	}
}

func (p *parser) requireOperand() {
	p.requireExpression("unexpected %s; expected an expression after the operator")
}

// binary = unary { OPERATOR unary }
//
// It takes the operators that bind at least as tightly as least.
func (p *parser) binary(least precedence, pos position) Node {
	height := p.descend()
	n := p.unary(pos)
	for prec := p.tok.kind.precedence(); prec >= least && n != p.closed; prec = p.tok.kind.precedence() {
		p.link()
		switch prec {
		case precTernary:
			n = p.ternary(n)
		case precRange:
			n = p.rangeFrom(n)
		default:
			n = p.operation(n, prec)
		}
	}
	p.ascend(height)
	return n
}

// operation = left OPERATOR binary
func (p *parser) operation(left Node, prec precedence) Node {
	k, op := p.take()
	p.requireOperand()
	right := p.binary(min(prec+1, precPower), asArgument) // ** groups to the right
	switch prec {
	case precAndAnd, precOrOr:
		return p.logical(prec == precAndAnd, left, op, right)
	case precEquality:
		if p.tok.kind.precedence() == prec {
			p.unexpected("unexpected %s; '" + p.text(op) + "' is a non-associative operator")
		}
	case precCompare:
		if p.tok.kind.precedence() == prec {
			p.warnVerbose(p.tok.Span, "comparison '"+p.text(p.tok.Span)+"' after comparison")
		}
	}
	call := p.operatorCall(p.value(left), op, p.text(op))
	call.Arguments = &ArgumentsNode{Base{Loc: right.Span()}, []Node{p.value(right)}}
	call.Loc = between(left, right).Loc
	if k == tMatch {
		if captures := p.namedCaptures(left); captures != nil {
			return &MatchWriteNode{Base{Loc: call.Loc}, call, captures}
		}
	}
	return call
}

func (p *parser) logical(and bool, left Node, op Span, right Node) Node {
	if and {
		return &AndNode{between(p.value(left), right), left, right, op}
	}
	return &OrNode{between(p.value(left), right), left, right, op}
}

// operatorCall returns a call that spans a prefix operator and its receiver.
func (p *parser) operatorCall(receiver Node, op Span, name string) *CallNode {
	call := p.newCall(receiver, op, name)
	call.Loc = Span{op.Start, receiver.Span().End}
	return call
}

func (p *parser) not(op Span, operand Node) *CallNode {
	return p.operatorCall(p.condition(p.value(operand), inNegation), op, "!")
}

// ternary = condition "?" argument ":" argument
func (p *parser) ternary(condition Node) Node {
	p.next()
	p.requireExpression("expected an expression after `?` in the ternary operator")
	yes := p.binary(precTernary, asArgument)
	p.accept(tNewline)
	colon := p.expect(tColon, "expected a `:` after the true expression of a ternary operator")
	p.requireExpression("expected an expression after `:` in the ternary operator")
	no := p.binary(precTernary, asArgument)
	return &IfNode{
		Base:       Base{between(condition, no).Loc, Newline},
		Predicate:  p.condition(p.value(condition), inCondition),
		Statements: alone(yes),
		Subsequent: &ElseNode{Base: Base{Loc: Span{colon.Start, no.Span().End}}, Statements: alone(no)},
	}
}

// rangeFrom = [ left ] ( ".." | "..." ) [ binary ]
func (p *parser) rangeFrom(left Node) Node {
	if left != nil && p.is(tDot3) && p.newlineAt(p.pos) > 0 && !p.inBrackets {
		p.warn(p.tok.Span, "... at EOL, should be parenthesized?")
	}
	op := p.next()
	var right Node
	if left == nil || p.tok.kind.beginsExpression() {
		p.requireOperand()
		right = p.binary(precRange+1, asArgument)
	}
	if p.tok.kind.precedence() == precRange || right == nil && p.is(tDot) {
		p.unexpected("unexpected %s; " + p.text(op) + " is a non-associative operator")
	}
	return p.newRange(left, op, right)
}

func (p *parser) newRange(left Node, op Span, right Node) *RangeNode {
	n := &RangeNode{Base{op, StaticLiteral}, left, right, op}
	if op.End-op.Start == 3 {
		n.Flags |= ExcludeEnd
	}
	for _, end := range [...]Node{left, right} {
		if end == nil {
			continue
		}
		at := p.value(end).Span()
		n.Loc = Span{min(n.Loc.Start, at.Start), max(n.Loc.End, at.End)}
		if !is[*IntegerNode](end) && !is[*NilNode](end) {
			n.Flags &^= StaticLiteral
		}
	}
	return n
}

// unary = ( "!" | "~" | "+" | "-" | "defined?" | ".." ) operand | postfix [ assignment ]
func (p *parser) unary(pos position) Node {
	switch p.tok.kind {
	case tBang:
		inner := asArgument
		if pos == asExpression || pos == asStatement {
			inner = asCommand
		}
		op, operand := p.prefixed(precUnary, inner)
		n := p.not(op, operand)
		if operand == p.closed {
			p.closed = n
		}
		return n
	case tTilde:
		op, operand := p.prefixed(precUnary, asArgument)
		return p.operatorCall(p.value(operand), op, "~")
	case tPlus:
		op, operand := p.prefixed(precUnary, asArgument)
		return p.operatorCall(p.value(operand), op, "+@")
	case tMinus:
		op, operand := p.prefixed(precPower, asArgument)
		return p.operatorCall(p.value(operand), op, "-@")
	case tMinusNumber:
		op := p.next()
		n := p.literal
		if p.next(); p.is(tPower) { // -2 ** 2 is -(2 ** 2)
			return p.operatorCall(p.operation(n, precPower), op, "-@")
		}
		negate(n, op.Start)
		return p.assignmentTo(p.suffixes(n, pos), pos)
	case tPrefixDot2, tPrefixDot3:
		return p.rangeFrom(nil)
	}
	return p.assignmentTo(p.postfix(pos), pos)
}

// assignmentTo parses the assignment that follows n, if any. An assignment
// takes the operand to its left whatever precedes that: a + b = c is a + (b = c).
func (p *parser) assignmentTo(n Node, pos position) Node {
	switch {
	case n == p.closed:
	case p.is(tAssign):
		return p.assignment(n, pos)
	case p.is(tOpAssign):
		return p.operatorAssignment(n, pos)
	case p.is(tComma) && pos == asStatement && isTarget(n):
		return p.multipleAssignment(n)
	}
	return n
}

func (p *parser) prefixed(least precedence, pos position) (op Span, operand Node) {
	op = p.next()
	if !p.tok.kind.beginsExpression() {
		p.unexpected("unexpected %s, expected a receiver for unary `" + p.text(op) + "`")
	}
	return op, p.binary(least, pos)
}

// defined = "defined?" ( "(" expression ")" | argument )
func (p *parser) defined() Node {
	start, outer := p.next().Start, p.context
	p.inDefined = true
	onNextLine := p.accept(tNewline)
	var operand Node
	if p.is(tLParen) {
		var open Span
		operand, open = p.parenthesizedOperand("expected an expression after `defined?`")
		if !open.Present() && !onNextLine { // there, () is itself the operand
			p.fail(p.prev, "expected an expression after `defined?`")
		}
	} else {
		p.requireExpression("expected an expression after `defined?`")
		operand = p.binary(precTernary, asArgument)
	}
	p.context = outer
	return &DefinedNode{p.from(start), operand}
}

// negation = "not" ( "(" [ expression ] ")" | test )
func (p *parser) negation(pos position) Node {
	op := p.next()
	if !p.is(tLParen) {
		if !pos.allows(asCommand) && p.is(tSpacedParen) {
			p.unexpected("expected a `(` immediately after `not`")
		} else if !pos.allows(asCommand) {
			p.unexpected("expected a `(` after `not`")
		}
		p.accept(tNewline)
		p.requireExpression("expected an expression after `not`")
		return p.not(op, p.test(asExpression))
	}
	operand, open := p.parenthesizedOperand("expected an expression after `not`")
	n := p.not(op, operand)
	if n.Loc.End = p.prev.End; open.Present() {
		n.OpeningLoc, n.ClosingLoc = open, p.prev
	}
	return n
}

// parenthesizedOperand = "(" [ expression ] ")"
//
// Empty parentheses are themselves the operand, and then open is absent.
func (p *parser) parenthesizedOperand(message string) (operand Node, open Span) {
	outer := p.bracketed()
	open = p.next()
	if p.accept(tRParen) {
		p.context = outer
		return &ParenthesesNode{p.from(open.Start), nil, open, p.prev}, Span{}
	}
	p.requireExpression(message)
	operand = p.expression(asExpression)
	p.context = outer
	p.accept(tNewline)
	p.expect(tRParen, "expected a matching `)`")
	return operand, open
}

// primary parses an expression that holds no operator outside its own delimiters.
func (p *parser) primary(pos position) Node {
	static := Base{p.tok.Span, StaticLiteral}
	var n Node
	switch p.tok.kind {
	case tIdentifier, tMethodName, tConstant:
		return p.nameOrCall(pos)
	case tInstanceVar, tClassVar, tGlobalVar, tBackRef, tNumberedRef:
		return p.variable()
	case tTopScope:
		start := p.next().Start
		name := p.expect(tConstant, "expected a constant after the `::` operator")
		return &ConstantPathNode{p.from(start), nil, p.text(name), name}
	case tStringOpen, tCharacter, tHeredocOpen:
		return p.strings()
	case tSymbol, tSymbolOpen:
		return p.symbolLiteral(stEnd)
	case tXStringOpen:
		return p.xstring()
	case tRegexpOpen:
		return p.regexp()
	case tWordsOpen:
		return p.words()
	case tLParen, tSpacedParen:
		return p.parentheses(pos)
	case tLBracket:
		return p.array()
	case tLBrace:
		return p.hash()
	case tLambda:
		return p.lambda()
	case kIf, kUnless:
		return p.conditional()
	case kWhile, kUntil:
		return p.loop()
	case kFor:
		return p.forLoop()
	case kCase:
		return p.caseExpression()
	case kBegin:
		return p.begin()
	case kDef:
		return p.def(pos)
	case kClass:
		return p.class()
	case kModule:
		return p.module()
	case kDefined:
		return p.defined()
	case kNot:
		return p.negation(pos)
	case kSuper:
		return p.super(pos)
	case kYield:
		return p.yield(pos)
	case kReturn, kBreak, kNext, kRedo, kRetry:
		return p.jump(pos)
	case tNumber:
		n = p.literal
	case kNil:
		n = &NilNode{static}
	case kTrue:
		n = &TrueNode{static}
	case kFalse:
		n = &FalseNode{static}
	case kSelf:
		n = &SelfNode{Base{Loc: p.tok.Span}}
	case kLine:
		n = &SourceLineNode{static}
	case kEncoding:
		n = &SourceEncodingNode{static}
	case kFile:
		n = &SourceFileNode{Base{p.tok.Span, p.stringFlags()}, p.opts.File}
	case kAlias, kUndef, kPostExe:
		p.unexpected("unexpected an `" + p.text(p.tok.Span) + "` at a non-statement position")
	case kPreExe:
		p.unexpected("unexpected a `BEGIN` at a non-statement position")
	case tLabel:
		p.unexpected("unexpected label")
	default:
		p.unexpected("unexpected %s, ignoring it")
	}
	p.next()
	return n
}

// variable = INSTANCE_VAR | CLASS_VAR | GLOBAL_VAR | BACK_REF | NUMBERED_REF
func (p *parser) variable() Node {
	n := p.variableAt(p.tok.kind, p.tok.Span)
	p.next()
	return n
}

func (p *parser) variableAt(k kind, at Span) Node {
	b, name := Base{Loc: at}, p.text(at)
	switch k {
	case tInstanceVar:
		return &InstanceVariableReadNode{b, name}
	case tClassVar:
		return &ClassVariableReadNode{b, name}
	case tGlobalVar:
		return &GlobalVariableReadNode{b, name}
	case tBackRef:
		return &BackReferenceReadNode{b, name}
	}
	number, err := strconv.ParseInt(name[1:], 10, 31)
	if err != nil {
		p.warn(at, "'"+name+"' is too big for a number variable, always nil")
		number = 0
	}
	return &NumberedReferenceReadNode{b, int(number)}
}
