package syntax

import "unicode/utf8"

// punctuation reads a token that does not begin with a letter.
func (p *parser) punctuation() kind {
	c := p.peek()
	switch {
	case isDigit(c):
		return p.number()
	case c == '@' || c == '$':
		k := p.sigilVariable()
		if p.in(stName) {
			return p.enter(stEndName, k)
		}
		return p.enter(stEnd, k)
	}
	p.pos++
	switch c {
	case ',':
		return p.enter(stBegin|stLabel, tComma)
	case ';':
		return p.enter(stBegin, tSemicolon)
	case '(':
		if p.spaced && (p.in(stArg) || p.state == stEnd|stLabel) {
			return p.enter(stBegin|stLabel, tSpacedParen)
		}
		return p.enter(stBegin|stLabel, tLParen)
	case ')':
		return p.enter(stEndName, tRParen)
	case '[':
		return p.bracket()
	case ']':
		return p.enter(stEnd, tRBracket)
	case '{':
		return p.enter(stBegin|stLabel, tLBrace)
	case '}':
		return p.enter(stEnd, tRBrace)
	case '"', '\'':
		p.tok.mayLabel = p.labelAllowed()
		return tStringOpen
	case '`':
		if p.in(stName | stDot) {
			return p.operator(tOperatorName)
		}
		return tXStringOpen
	case '.':
		return p.dot()
	case ':':
		return p.colon()
	case '?':
		return p.question()
	case '=':
		switch {
		case p.skip('>'):
			return p.operator(tArrow)
		case p.skip('~'):
			return p.operator(tMatch)
		case p.skip('='):
			p.skip('=')
			return p.operator(tEquality)
		}
		return p.operator(tAssign)
	case '!':
		if !(p.in(stName|stDot) && p.skip('@')) && (p.skip('=') || p.skip('~')) {
			return p.operator(tEquality)
		}
		return p.operator(tBang)
	case '~':
		if p.in(stName | stDot) {
			p.skip('@')
		}
		return p.operator(tTilde)
	case '<':
		return p.less()
	case '>':
		if p.skip('>') {
			return p.assignable(tShiftRight)
		}
		p.skip('=')
		return p.operator(tCompare)
	case '^':
		return p.assignable(tCaret)
	case '|':
		return p.pipe()
	case '&':
		switch {
		case p.skip('&'):
			return p.assignable(tAndAnd)
		case p.skip('.'):
			return p.enter(stDot, tSafeDot)
		}
		return p.prefixOrInfix(tBlockPass, tAmpersand)
	case '*':
		if p.skip('*') {
			return p.prefixOrInfix(tDoubleSplat, tPower)
		}
		return p.prefixOrInfix(tSplat, tMultiply)
	case '+', '-':
		return p.sign(c)
	case '/':
		if p.atBegin() {
			return tRegexpOpen
		}
		if p.peek() != '=' && p.atSpacedArgument() {
			p.warnVerbose(p.scanned(), "ambiguous `/`; wrap regexp in parentheses or add a space after `/` operator")
			return tRegexpOpen
		}
		return p.infix(tMultiply, "regexp literal")
	case '%':
		if p.atBegin() || p.peek() != '=' && p.atSpacedArgument() || p.in(stItem) && p.peek() == 's' {
			return p.percent()
		}
		return p.infix(tMultiply, "string literal")
	}
	p.failf(p.scanned(), "Invalid char '\\x%02X' in expression", c)
	return 0
}

// enter ends a token of kind k, after which the state is s.
func (p *parser) enter(s state, k kind) kind {
	p.state = s
	return k
}

// operator ends an operator, which after def or a dot is a method's name.
func (p *parser) operator(k kind) kind {
	if p.in(stName | stDot) {
		return p.enter(stArg, k)
	}
	return p.enter(stBegin, k)
}

// assignable ends an operator that has a form with =.
func (p *parser) assignable(k kind) kind {
	if p.skip('=') {
		return p.enter(stBegin, tOpAssign)
	}
	return p.operator(k)
}

// infix ends a binary operator whose spelling could also have begun an operand.
func (p *parser) infix(k kind, seems string) kind {
	if c := p.peek(); p.spaced && !isSpace(c) && c != '=' && !p.in(stClass|stDot|stName|stEndName) {
		p.warnVerbose(p.scanned(), "'"+p.text(p.scanned())+
			"' after local variable or literal is interpreted as binary operator even though it seems like "+seems)
	}
	return p.assignable(k)
}

// prefixOrInfix ends *, ** or &.
func (p *parser) prefixOrInfix(prefix, infix kind) kind {
	switch {
	case p.peek() == '=':
	case p.atBegin():
		return p.operator(prefix)
	case p.atSpacedArgument():
		if prefix != tBlockPass || p.peek() != ':' {
			p.warnVerbose(p.scanned(), "ambiguous `"+p.text(p.scanned())+"` has been interpreted as an argument prefix")
		}
		return p.operator(prefix)
	}
	return p.infix(infix, "argument prefix")
}

func (p *parser) sign(c byte) kind {
	switch {
	case p.in(stName | stDot):
		if p.skip('@') {
			return p.operator(tOperatorName)
		}
		return p.operator(tAdd)
	case c == '-' && p.skip('>'):
		return p.enter(stEndName, tLambda)
	case p.peek() == '=' || !p.atBegin() && !p.atSpacedArgument():
		return p.infix(tAdd, "unary operator")
	case !p.atBegin():
		p.warnVerbose(p.scanned(), "ambiguous first argument; put parentheses or a space even after `"+string(c)+"` operator")
	}
	switch digit := isDigit(p.peek()); {
	case c == '+' && digit:
		return p.number()
	case c == '+':
		return p.enter(stBegin, tPlus)
	case digit:
		return p.enter(stBegin, tMinusNumber)
	}
	return p.enter(stBegin, tMinus)
}

func (p *parser) bracket() kind {
	switch {
	case p.in(stName|stDot) && p.skip(']'):
		p.skip('=')
		return p.operator(tOperatorName)
	case p.atBegin() || p.in(stArg) && p.spaced:
		return p.enter(stBegin|stLabel, tLBracket)
	}
	return p.enter(stBegin|stLabel, tIndex)
}

func (p *parser) pipe() kind {
	if p.peek() == '|' {
		if p.atBegin() && p.at(p.pos+1) != '=' {
			return tPipe // the first half of an empty parameter list
		}
		p.pos++
		return p.assignable(tOrOr)
	}
	k := p.assignable(tPipe)
	if k == tPipe && p.state == stBegin {
		p.state |= stLabel
	}
	return k
}

func (p *parser) less() kind {
	switch {
	case p.skip('<'):
		if !p.in(stDot|stClass|stEnd|stEndName) && (!p.in(stArg) || p.in(stLabeled) || p.spaced) && p.heredocOpener() {
			return tHeredocOpen
		}
		return p.infix(tShiftLeft, "here document")
	case p.skip('='):
		if p.skip('>') {
			return p.operator(tEquality)
		}
		return p.operator(tCompare)
	}
	return p.operator(tLess)
}

func (p *parser) dot() kind {
	switch {
	case !p.skip('.'):
		if isDigit(p.peek()) {
			p.fail(p.scanned(), "unexpected '.', ignoring it")
		}
		return p.enter(stDot, tDot)
	case p.skip('.'):
		if p.atBegin() {
			return p.enter(stBegin, tPrefixDot3)
		}
		return p.enter(stBegin, tDot3)
	case p.atBegin():
		return p.enter(stBegin, tPrefixDot2)
	}
	return p.enter(stBegin, tDot2)
}

func (p *parser) colon() kind {
	switch c := p.peek(); {
	case c == ':':
		if p.pos++; p.atBegin() || p.in(stArg) && p.spaced {
			return p.enter(stBegin, tTopScope)
		}
		return p.enter(stDot, tScope)
	case p.in(stEnd|stEndName) || isSpace(c) || c == '#':
		return p.enter(stBegin, tColon)
	case c == '"' || c == '\'':
		p.pos++
		return tSymbolOpen
	}
	return p.symbol()
}

// question reads the ? of a conditional, or a character literal such as ?a.
func (p *parser) question() kind {
	c, start := p.peek(), p.pos
	switch {
	case p.in(stEnd|stEndName) || isSpace(c):
		return p.enter(stBegin, tQuestion)
	case p.pos == len(p.src):
		p.failEarly(p.scanned(), "incomplete expression at `?`")
	}
	p.escaped = escapedNone
	var value string
	if p.skip('\\') {
		value = string(p.escape(nil, true))
	} else {
		n := 1
		if c >= utf8.RuneSelf {
			n = p.charLen(start)
		}
		if isWordByte(c) && isWordByte(p.at(start+n)) {
			return p.enter(stBegin, tQuestion)
		}
		p.pos += n
		value = p.src[start:p.pos]
	}
	s := p.newString(Span{int32(start), int32(p.pos)}, value)
	s.Loc, s.OpeningLoc = p.scanned(), Span{p.tok.Start, int32(start)}
	p.literal = s
	return p.enter(stEnd, tCharacter)
}

// percent reads the opener of %(a), %w[a] and their like.
func (p *parser) percent() kind {
	k := tStringOpen
	if c := p.peek(); isLetter(c) || isDigit(c) {
		p.pos++
		switch c {
		case 'q', 'Q':
		case 'w', 'W', 'i', 'I':
			k = tWordsOpen
		case 'r':
			k = tRegexpOpen
		case 's':
			k = tSymbolOpen
		case 'x':
			k = tXStringOpen
		default:
			p.fail(p.scanned(), "unknown type of %string")
		}
	}
	if p.pos == len(p.src) {
		p.failEarly(p.scanned(), "unterminated quoted string meets end of file")
	}
	if c := p.peek(); c != '_' && isWordByte(c) {
		p.fail(p.scanned(), "unknown type of %string")
	}
	p.pos += max(1, p.newlineAt(p.pos))
	return k
}
