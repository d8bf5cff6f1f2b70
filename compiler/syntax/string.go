package syntax

import "github.com/garv-vm/garv/internal/text/charset"

// stringFlags returns the flags that frozen_string_literal gives a string.
func (p *parser) stringFlags() Flags {
	switch p.result.FrozenStringLiteral {
	case On:
		return Frozen | StaticLiteral
	case Off:
		return Mutable
	}
	return 0
}

func (p *parser) newString(at Span, value string) *StringNode {
	return &StringNode{Base: Base{at, p.stringFlags() | p.encodingFlags()}, Unescaped: value, ContentLoc: at}
}

// strings = ( string | CHARACTER | heredoc ) { string }
//
// Where a key may stand, a string followed by a colon is a symbol, and becomes p.label.
func (p *parser) strings() Node {
	var first Node
	switch p.tok.kind {
	case tCharacter:
		first = p.literal
		p.next()
	case tHeredocOpen:
		first = p.heredoc()
	default:
		first = p.string()
	}
	if !p.is(tStringOpen) || first == p.label {
		return first
	}
	parts := []Node{first}
	for p.is(tStringOpen) {
		parts = append(parts, p.string())
	}
	for _, part := range parts {
		if !is[*StringNode](part) && !is[*InterpolatedStringNode](part) {
			p.fail(part.Span(), "expected a string for concatenation")
		}
	}
	return p.newInterpolatedString(p.from(first.Span().Start).Loc, parts)
}

// string = STRING_OPENER { text | interpolation } CLOSER [ ":" ]
func (p *parser) string() Node {
	mayLabel, isKey := p.tok.mayLabel, p.tok.Start == p.labelStart
	q := p.openQuote("unterminated string meets end of file")
	whole, parts := p.contents(&q)
	closing := p.closeQuote()
	if !mayLabel || p.peek() != ':' || p.at(p.pos+1) == ':' {
		n := p.newQuotedString(whole, parts, q.opener, closing)
		p.resume(closing.End, stEnd)
		return n
	}
	p.pos++
	closing.End++
	n := p.newQuotedSymbol(whole, parts, q.opener, closing)
	if !isKey {
		p.fail(n.Span(), "unexpected label")
	}
	p.label, p.closed = n, n // no operator may follow a key
	p.resume(closing.End, stArg|stLabeled)
	return n
}

func (p *parser) newQuotedString(whole *StringNode, parts []Node, open, closing Span) Node {
	at := Span{open.Start, closing.End}
	if whole != nil {
		whole.Loc, whole.OpeningLoc, whole.ClosingLoc = at, open, closing
		return whole
	}
	n := p.newInterpolatedString(at, parts)
	n.OpeningLoc, n.ClosingLoc = open, closing
	return n
}

// newInterpolatedString joins parts. The result is static if its parts are
// all frozen text, and is itself frozen unless one of those was interpolated.
func (p *parser) newInterpolatedString(at Span, parts []Node) *InterpolatedStringNode {
	n := &InterpolatedStringNode{Base: Base{at, p.stringFlags() | StaticLiteral}, Parts: parts}
	for _, part := range parts {
		var text *StringNode
		static := false
		switch part := part.(type) {
		case *StringNode:
			if text, static = part, true; !text.Has(Frozen) {
				n.Flags &^= StaticLiteral | Frozen
			}
		case *InterpolatedStringNode:
			static = part.Has(StaticLiteral)
		default:
			if text, static = embeddedText(part); n.Has(StaticLiteral) {
				n.Flags = StaticLiteral | Mutable
			}
		}
		if text != nil {
			text.Flags = text.Flags&^Mutable | Frozen | StaticLiteral
		}
		if !static {
			n.Flags = 0
		}
	}
	return n
}

// embeddedText reports whether an interpolation holds nothing but a static
// string, as #{"a"} does, and returns that string if it is a plain one.
func embeddedText(part Node) (text *StringNode, static bool) {
	embedded, ok := part.(*EmbeddedStatementsNode)
	if !ok || embedded.Statements == nil || len(embedded.Statements.Body) != 1 {
		return nil, false
	}
	switch n := embedded.Statements.Body[0].(type) {
	case *StringNode:
		return n, true
	case *InterpolatedStringNode:
		return nil, n.Has(StaticLiteral)
	}
	return nil, false
}

// freezeParts freezes the text in a symbol, regexp or command, and returns
// StaticLiteral if there is nothing else.
func freezeParts(parts []Node) Flags {
	flags := StaticLiteral
	for _, part := range parts {
		text, static := part.(*StringNode)
		if !static {
			text, static = embeddedText(part)
		}
		if text != nil {
			text.Flags |= Frozen | StaticLiteral
		}
		if !static {
			flags = 0
		}
	}
	return flags
}

// xstring = "`" { text | interpolation } "`"
func (p *parser) xstring() Node {
	q := p.openQuote("expected a closing delimiter for the `%x` or backtick string")
	whole, parts := p.contents(&q)
	closing := p.closeQuote()
	p.resume(closing.End, stEnd)
	return newXString(whole, parts, q.opener, closing)
}

func newXString(whole *StringNode, parts []Node, open, closing Span) Node {
	b := Base{Loc: Span{open.Start, closing.End}}
	if whole != nil {
		b.Flags = whole.Flags & (ForcedUTF8Encoding | ForcedBinaryEncoding)
		return &XStringNode{b, whole.Unescaped, open, whole.ContentLoc, closing}
	}
	freezeParts(parts)
	return &InterpolatedXStringNode{b, parts, open, closing}
}

// symbolLiteral = SYMBOL | SYMBOL_OPENER { text | interpolation } CLOSER
func (p *parser) symbolLiteral(after state) Node {
	if p.is(tSymbol) {
		at := p.nextIn(after)
		n := p.plainSymbol(at, methodName(p.src[at.Start+1:at.End]))
		n.OpeningLoc = Span{at.Start, at.Start + 1}
		return n
	}
	q := p.openQuote("unterminated quoted string; expected a closing delimiter for the dynamic symbol")
	whole, parts := p.contents(&q)
	closing := p.closeQuote()
	n := p.newQuotedSymbol(whole, parts, q.opener, closing)
	p.resume(closing.End, after)
	return n
}

// plainSymbol returns a symbol that was written without escapes.
func (p *parser) plainSymbol(at Span, name string) *SymbolNode {
	n := &SymbolNode{Base: Base{at, StaticLiteral}, Unescaped: name}
	if isASCII(name) {
		n.Flags |= ForcedUSASCIIEncoding
	}
	return n
}

func (p *parser) newQuotedSymbol(whole *StringNode, parts []Node, open, closing Span) Node {
	at := Span{open.Start, closing.End}
	if whole == nil {
		return &InterpolatedSymbolNode{Base{at, freezeParts(parts)}, parts, open, closing}
	}
	n := p.plainSymbol(at, whole.Unescaped)
	n.OpeningLoc, n.ClosingLoc = open, closing
	if !n.Has(ForcedUSASCIIEncoding) {
		n.Flags |= whole.Flags & (ForcedUTF8Encoding | ForcedBinaryEncoding)
		enc := p.enc
		if n.Has(ForcedUTF8Encoding) {
			enc = charset.UTF8
		}
		if !n.Has(ForcedBinaryEncoding) && enc.Scan([]byte(n.Unescaped)) == charset.Broken {
			p.fail(whole.ContentLoc, "invalid symbol")
		}
	}
	return n
}

// words = ( "%w" | "%W" | "%i" | "%I" ) OPENER { word } CLOSER
func (p *parser) words() Node {
	prefix := p.src[p.tok.Start : p.tok.Start+2]
	q := p.openQuote("unterminated list; expected a closing delimiter for the `" + prefix + "`")
	q.words = true
	mark := len(p.stack)
	for {
		for isSpace(p.peek()) && p.peek() != q.close {
			if p.recorder != nil {
				p.recorder.wordSpace(int32(p.pos))
			}
			p.pos++
			if p.src[p.pos-1] == '\n' {
				p.skipHeredocs()
			}
		}
		if p.pos < len(p.src) && p.peek() == q.close && q.nesting == 0 {
			break
		}
		start := p.pos
		p.escaped = escapedNone
		whole, parts := p.contents(&q)
		switch at := p.since(start); {
		case prefix[1]|0x20 == 'i':
			n := p.newQuotedSymbol(whole, parts, Span{}, Span{})
			n.base().Loc = at
			p.push(n)
		case whole != nil:
			p.push(whole)
		default:
			p.push(p.newInterpolatedString(at, parts))
		}
	}
	closing := p.closeQuote()
	p.resume(closing.End, stEnd)
	return newArray(Span{q.opener.Start, closing.End}, p.pop(mark), q.opener, closing)
}
