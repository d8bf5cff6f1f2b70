package syntax

import "strings"

// A Token is a piece of a source text: a word, punctuation, a part of a literal, a comment or space.
type Token struct {
	Span
	Kind TokenKind
	// State is that of CRuby's lexer once it has read the token.
	State LexState
	// Separates is set for a semicolon, and for a line ending that ends a statement. A comment includes its line ending.
	Separates bool
	// Indent is set in a <<~ heredoc. For text that starts a line, it is the number of bytes that the line loses.
	// For the terminator, it is the width of the common indentation.
	Indent int32
}

// A TokenKind is the name of one of Ripper's scanner events, or "invalid" for bytes that begin no token.
//
//	words        kw ident const label ivar cvar gvar backref
//	numbers      int float rational imaginary CHAR
//	punctuation  op comma period semicolon lparen rparen lbracket rbracket lbrace rbrace tlambda tlambeg
//	openers      tstring_beg symbeg regexp_beg backtick heredoc_beg qwords_beg words_beg qsymbols_beg symbols_beg
//	within       tstring_content words_sep embexpr_beg embexpr_end embvar
//	closers      tstring_end label_end regexp_end heredoc_end
//	between      sp nl ignored_nl comment embdoc_beg embdoc embdoc_end __end__
type TokenKind string

// A LexState is a set of the EXPR_ bits of CRuby's lexer.
type LexState uint16

// The bits of a LexState.
const (
	ExprBeg LexState = 1 << iota
	ExprEnd
	ExprEndArg
	ExprEndFn
	ExprArg
	ExprCmdArg
	ExprMid
	ExprFname
	ExprDot
	ExprClass
	ExprLabel
	ExprLabeled
	ExprFitem
)

// A Tokenized is a source text cut into tokens.
type Tokenized struct {
	// Result has no Program if there is an error.
	*Result
	// Tokens are in the order of reading, in which a heredoc's body comes straight after its opener.
	// They cover the text, but for a byte order mark and whatever follows __END__.
	Tokens []Token
	// Err is the first error, and TokensBeforeErr the number of tokens that had been read by then.
	Err             *Error
	TokensBeforeErr int
}

// Tokenize is Parse for those who show source. It keeps every token, and reads on after an error.
func Tokenize(src []byte, opts Options) *Tokenized {
	p, err := newParser(src, opts)
	if err != nil {
		return &Tokenized{Result: &Result{Lines: newLines("", opts.LineOffset+1), DataOffset: -1}, Err: err}
	}
	r := &recorder{p: p, Tokenized: &Tokenized{Result: p.result}}
	p.recorder = r
	r.attempt(func() { r.Program = p.program() })
	if r.Err != nil {
		r.Program = nil
	}
	r.Encoding = p.enc.Name()
	return r.Tokenized
}

// attempt runs a part of the parser, and returns the error that stopped it, if any.
func (r *recorder) attempt(parse func()) *Error {
	err := catch(parse)
	if err != nil && r.Err == nil {
		r.Err, r.TokensBeforeErr = err, len(r.Tokens)
	}
	return err
}

// statementsUntil parses the statements of a program or an interpolation.
func (p *parser) statementsUntil(closer kind, message string) (body *StatementsNode) {
	parse := func() {
		body = p.statements()
		p.require(closer, message)
	}
	if p.recorder == nil {
		parse()
	} else {
		p.recorder.persist(closer, parse)
	}
	return body
}

// persist calls parse until it succeeds or the closer is reached. After an error, the token at fault is taken to begin
// a new statement. The parser thus still steers the lexer through the rest, and no token is read twice.
func (r *recorder) persist(closer kind, parse func()) {
	p := r.p
	outer, scopes, depth, stack := p.context, len(p.scopes), p.depth, len(p.stack)
	for {
		start := p.tok.Start
		err := r.attempt(parse)
		if err == nil && (closer == tEOF || r.braces < 0) {
			return
		}
		if len(p.scopes) > scopes {
			p.variables, p.scopes = p.variables[:p.scopes[scopes].first], p.scopes[:scopes]
		}
		p.context, p.depth, p.height, p.stack, p.labelEndsLine = outer, depth, 0, p.stack[:stack], false
		switch {
		case r.inLiteral:
			p.nextIn(stEnd)
		case p.is(tEOF) && closer != tEOF:
			panic(err)
		case p.is(tEOF) || closer == tRBrace && r.braces < 0:
			return
		case p.tok.Start == start:
			p.next()
		}
	}
}

// scan is the lexer's scan, but makes what it can of a faulty token.
func (r *recorder) scan() (k kind) {
	p := r.p
	for {
		err := r.attempt(func() { k = p.scan() })
		if err == nil {
			return k
		}
		p.pos = min(max(p.pos, int(err.Span.End), int(p.tok.Start)+1), len(p.src))
		switch c := p.src[p.tok.Start]; {
		case c == '@':
			k = tInstanceVar
		case c == '$':
			k = tGlobalVar
		case c == ':':
			k = tSymbol
		case isDigit(c):
			k, p.literal = tNumber, &IntegerNode{Base: Base{Loc: p.scanned()}}
		default:
			continue
		}
		if r.TokensBeforeErr == len(r.Tokens) && r.Err == err {
			r.faultyToken = true
		}
		return p.enter(stEnd, k)
	}
}

// run is the parser's run, but passes over a faulty escape or character, and keeps the text of an unterminated literal.
func (r *recorder) run(q *delimited) (at Span, value string, why stop) {
	p, start := r.p, r.p.pos
	r.inLiteral = true
	for {
		from := p.pos
		err := r.attempt(func() { at, value, why = p.run(q) })
		switch {
		case err == nil:
			at.Start = int32(start)
			r.add(at, "tstring_content")
			return at, value, why
		case p.pos < len(p.src):
			if p.pos == from || int(err.Span.Start) == p.pos {
				p.pos++
			}
			p.escaped = escapedNone
			continue
		}
		p.pos = len(p.src)
		r.add(p.since(start), "tstring_content")
		if r.Err == err {
			r.TokensBeforeErr = len(r.Tokens)
		}
		if q.heredoc == nil {
			panic(err)
		}
		q.heredoc.closing = p.since(p.pos) // the rest of the opener's line is still to be read
		return p.since(start), "", stopClose
	}
}

// classify returns the kind of the current token.
func (p *parser) classify() TokenKind {
	text := p.text(p.tok.Span)
	if p.tok.keyword {
		return "kw"
	}
	switch k := p.tok.kind; k {
	case tNumber:
		return numberKind(p.literal)
	case tWordsOpen:
		return wordListKinds[text[1]]
	case tOperatorName:
		if text == "`" {
			return "backtick"
		}
	default:
		if named := tokenKinds[k]; named != "" {
			return named
		}
	}
	return "op"
}

var tokenKinds = [256]TokenKind{
	tSemicolon: "semicolon", tComma: "comma", tDot: "period", tLambda: "tlambda",
	tLParen: "lparen", tSpacedParen: "lparen", tRParen: "rparen", tLBrace: "lbrace", tRBrace: "rbrace",
	tLBracket: "lbracket", tIndex: "lbracket", tRBracket: "rbracket",
	tIdentifier: "ident", tMethodName: "ident", tConstant: "const", tLabel: "label", tCharacter: "CHAR",
	tInstanceVar: "ivar", tClassVar: "cvar", tGlobalVar: "gvar", tBackRef: "backref", tNumberedRef: "backref",
	tStringOpen: "tstring_beg", tSymbolOpen: "symbeg", tXStringOpen: "backtick", tRegexpOpen: "regexp_beg", tHeredocOpen: "heredoc_beg",
}

var wordListKinds = ['w' + 1]TokenKind{'w': "qwords_beg", 'W': "words_beg", 'i': "qsymbols_beg", 'I': "symbols_beg"}

func numberKind(n Node) TokenKind {
	switch n.(type) {
	case *FloatNode:
		return "float"
	case *RationalNode:
		return "rational"
	case *ImaginaryNode:
		return "imaginary"
	}
	return "int"
}

// classifySymbol returns the kind of the name in :name, and the state after it.
func (p *parser) classifySymbol(name string) (TokenKind, LexState) {
	switch plain, _, _ := keyword(name); {
	case plain != tEOF:
		return "kw", ExprEndFn
	case strings.HasPrefix(name, "@@"):
		return "cvar", ExprEndFn
	case name[0] == '@':
		return "ivar", ExprEndFn
	case name[0] == '$':
		return "gvar", ExprEnd
	case name == "`":
		return "backtick", ExprEndFn
	case !isWordStart(name[0]):
		return "op", ExprArg
	case p.isConstantName(name) && isWordByte(name[len(name)-1]):
		return "const", ExprEndFn
	}
	return "ident", ExprEndFn
}
