package syntax

import (
	"math"
	"slices"
)

// A recorder keeps the tokens for Tokenize. The parser has none when it compiles.
//
// It also works out the states of CRuby's lexer, by which tools tell the if of a statement from a modifier, or a
// method's name from a variable. They are the parser's own, but for a few distinctions that only CRuby's grammar needs.
type recorder struct {
	*Tokenized
	p     *parser
	state LexState
	// commandStart says that a statement may begin here, so that a name is ExprCmdArg and not ExprArg.
	commandStart bool
	// beforeNewline is the state before the line ending just read. CRuby is still in it while it looks past comment
	// lines for a leading dot.
	beforeNewline LexState
	afterDefName  bool   // the token being read follows the name in a def
	afterDot      bool   // the current token follows . or ::
	parens        []kind // those that are open
	braces        int    // how many are open in this interpolation; its own closer makes this -1
	opener        kind   // of the literal being read
	inLiteral     bool   // the parser has read past its current token
	faultyToken   bool   // the first error is in the token being read
}

func lexState(s state) (bits LexState) {
	// In the order of the state's bits.
	for i, bit := range [...]LexState{ExprBeg, ExprMid, ExprEnd, ExprEndFn, ExprArg, ExprFname, ExprDot, ExprClass, ExprLabel, ExprLabeled, ExprFitem} {
		if s&(1<<i) != 0 {
			bits |= bit
		}
	}
	return bits
}

func (r *recorder) add(at Span, k TokenKind) {
	if at.Start < at.End {
		r.Tokens = append(r.Tokens, Token{Span: at, Kind: k, State: r.state})
	}
}

func (r *recorder) last() *Token { return &r.Tokens[len(r.Tokens)-1] }

// next reads a token into p.tok, and records it after the space and comments before it.
func (r *recorder) next() {
	p := r.p
	from, heredocEnd, ended := p.pos, p.heredocEnd, p.result.DataOffset >= 0
	r.inLiteral, r.afterDot = false, p.text(p.prev) == "." || p.text(p.prev) == "::"
	p.tok.kind = r.scan()
	if p.tok.End == 0 {
		p.tok.End = int32(p.pos)
	}
	switch p.tok.kind {
	case tEOF:
		r.between(from, p.pos, heredocEnd)
		if !ended && p.result.DataOffset >= 0 {
			r.add(Span{int32(p.pos), int32(p.result.DataOffset)}, "__end__")
		}
	case tNewline:
		r.between(from, int(p.tok.End), heredocEnd)
		r.beforeNewline, r.state, r.commandStart = r.state, ExprBeg, true
		r.last().Separates = true
		if r.last().Kind == "ignored_nl" {
			r.last().Kind, r.last().State = "nl", ExprBeg
		}
	default:
		r.between(from, int(p.tok.Start), heredocEnd)
		r.token()
	}
	r.afterDefName = false
	if r.faultyToken {
		r.TokensBeforeErr, r.faultyToken = len(r.Tokens), false
	}
}

// between records the space and comments from i to end. The first line ending leads to heredocEnd, if that is set.
func (r *recorder) between(i, end, heredocEnd int) {
	p, inDocument := r.p, false
	for i < end {
		var k TokenKind
		var next int
		switch c := p.src[i]; {
		case inDocument:
			k, next = "embdoc", p.nextLine(i)
			if p.directiveAt(i, "=end") {
				k, inDocument = "embdoc_end", false
			}
		case p.newlineAt(i) > 0:
			k, next = "ignored_nl", i+p.newlineAt(i)
		case isSpace(c):
			k, next = "sp", p.skipBlanks(i)
			if p.newlineAt(next-1) > 0 {
				next--
			}
		case c == '#':
			k, next = "comment", p.nextLine(i)
		case c == '\\' && p.newlineAt(i+1) > 0:
			k, next = "sp", i+1+p.newlineAt(i+1)
		case p.atLineStart(i) && p.directiveAt(i, "=begin"):
			k, next, inDocument = "embdoc_beg", p.nextLine(i), true
		default:
			k, next = "invalid", min(i+p.enc.CharLen(p.bytes[i:]), end)
		}
		r.add(Span{int32(i), int32(min(next, end))}, k)
		if r.beforeNewline != 0 && (k == "comment" || k == "sp" && p.at(next) == '#') {
			r.last().State = r.beforeNewline
		} else {
			r.beforeNewline = 0
		}
		i = next
		if heredocEnd != 0 && p.src[i-1] == '\n' {
			i, heredocEnd = heredocEnd, 0
		}
	}
	r.beforeNewline = 0
}

// token records the current token.
func (r *recorder) token() {
	p := r.p
	k, before, startsCommand := p.tok.kind, r.state, r.commandStart
	r.state, r.commandStart = lexState(p.state), false
	switch {
	case k == tSymbol:
		r.symbol()
		return
	case k == tSymbolOpen:
		r.opener, r.state = k, ExprFname
		if p.src[p.tok.Start] == '%' {
			r.state |= ExprFitem
		}
	case tStringOpen <= k && k <= tHeredocOpen:
		r.opener, r.state = k, before
	case p.tok.keyword && before&ExprFname != 0:
	case kIfMod <= k && k <= kRescueMod:
		r.state, r.commandStart = ExprBeg|ExprLabel, k != kRescueMod
	case p.tok.keyword, k == tSemicolon:
		r.commandStart = r.state == ExprBeg
	case k == tIdentifier, k == tMethodName, k == tConstant:
		if r.state == ExprArg && startsCommand {
			r.state = ExprCmdArg
		}
	case k == tGlobalVar, k == tBackRef, k == tNumberedRef:
		r.state = ExprEnd
	case k == tOperatorName && p.src[p.tok.Start] == '`':
		if before&ExprFname != 0 {
			r.state = ExprEndFn
		}
	case k == tShiftLeft:
		r.commandStart = before == ExprClass
	case k == tLBrace:
		r.braces++
	case k == tRBrace:
		r.braces--
	case k == tLParen, k == tSpacedParen:
		r.parens = append(r.parens, k)
	}
	r.add(p.tok.Span, p.classify())
	r.last().Separates = k == tSemicolon
	if r.afterDefName && k == tIdentifier {
		r.state |= ExprLabel
	}
	if k == tRBrace && r.braces < 0 {
		r.last().State = before
	}
	if n := len(r.parens); k == tRParen && n > 0 {
		if r.parens[n-1] == tSpacedParen {
			r.state = ExprEndArg
		}
		r.parens = r.parens[:n-1]
	}
}

// symbol records :name as two tokens.
func (r *recorder) symbol() {
	at := r.p.tok.Span
	r.state = ExprFname
	r.add(Span{at.Start, at.Start + 1}, "symbeg")
	at.Start++
	if at.Start < at.End {
		var k TokenKind
		k, r.state = r.p.classifySymbol(r.p.text(at))
		r.add(at, k)
	}
}

// redirect is told that the parser has chosen the state after the current token.
func (r *recorder) redirect(s state) {
	switch k := r.p.tok.kind; {
	case k == tIdentifier && s&stEnd != 0: // a parameter has been declared
	case s == stEndName: // the name in a def
		r.state, r.afterDefName = ExprEndFn, true
		if r.afterDot {
			r.state |= ExprLabel
		}
	case k == tPipe:
		r.commandStart = s == stBegin
	case k == tLBrace: // it opens a block
		r.state, r.last().State, r.commandStart = ExprBeg, ExprBeg, true
	case k == tDot3 || k == tPrefixDot3:
		r.state, r.last().State = ExprEndArg, ExprEndArg
	default:
		r.state, r.commandStart = lexState(s), s == stBegin
	}
}

// interpolation records the opener of #{a} or #@a. Its caller calls the result when that ends.
func (r *recorder) interpolation(open Span) (end func()) {
	state, opener, braces := r.state, r.opener, r.braces
	braced := open.End-open.Start == 2
	if braced {
		r.add(open, "embexpr_beg")
	} else {
		r.add(open, "embvar")
	}
	r.braces = 0
	return func() {
		if braced {
			r.last().Kind = "embexpr_end"
		} else {
			state, r.state = ExprEnd, ExprEnd
			r.add(r.p.scanned(), tokenKinds[r.p.tok.kind])
		}
		r.state, r.opener, r.braces, r.inLiteral = state, opener, braces, true
	}
}

// wordSpace records one byte of the space in a list of words.
func (r *recorder) wordSpace(at int32) {
	if last := r.last(); last.Kind == "words_sep" && r.p.src[last.End-1] != '\n' {
		last.End++
	} else {
		r.add(Span{at, at + 1}, "words_sep")
	}
}

// closer records the delimiter that ends a literal.
func (r *recorder) closer(at Span) {
	r.inLiteral = true
	if r.opener == tRegexpOpen {
		r.add(at, "regexp_end")
		return
	}
	r.state = ExprEnd
	r.add(at, "tstring_end")
}

// extendCloser takes in a regexp's options, or the colon of a key.
func (r *recorder) extendCloser(end int32, s state) {
	last := r.last()
	last.End = end
	if s&stLabeled != 0 {
		last.Kind, last.State = "label_end", lexState(s)
	}
}

// heredoc records the terminator of h, and what its lines lose.
func (r *recorder) heredoc(h *heredoc) {
	r.add(h.closing, "heredoc_end")
	if h.indent == math.MaxInt || h.closing.Start == h.closing.End {
		return
	}
	r.last().Indent = int32(h.indent)
	for i := len(r.Tokens) - 1; r.Tokens[i].Start > h.at.Start; i-- {
		token := &r.Tokens[i]
		if _, startsLine := slices.BinarySearch(h.lines, token.Start); startsLine && token.Kind == "tstring_content" {
			n, _ := indentWidth(r.p.text(token.Span), h.indent)
			token.Indent = int32(n)
		}
	}
}
