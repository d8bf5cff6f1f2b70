package syntax

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
)

const regexpEncodings = EUCJP | ASCII8Bit | Windows31J | UTF8

// regexp = REGEXP_OPENER { text | interpolation } CLOSER { LETTER }
func (p *parser) regexp() Node {
	q := p.openQuote("unterminated regexp meets end of file; expected a closing delimiter")
	q.regexp = true
	whole, parts := p.contents(&q)
	closing := p.closeQuote()
	flags := p.regexpOptions(&closing)
	at := Span{q.opener.Start, closing.End}
	var n Node
	if whole != nil {
		if flags&regexpEncodings == 0 {
			flags |= p.encodingFlags()
		}
		if !q.nonASCII && flags&(EUCJP|Windows31J|UTF8) == 0 || whole.Unescaped == "" {
			flags |= ForcedUSASCIIEncoding
		}
		n = &RegularExpressionNode{Base{at, flags | StaticLiteral}, whole.Unescaped, q.opener, whole.ContentLoc, closing}
	} else {
		if first, ok := parts[0].(*StringNode); ok {
			if first.Flags &^= ForcedUTF8Encoding; p.enc == charset.USASCII {
				first.Flags |= ForcedBinaryEncoding
			}
		}
		p.doubts++
		n = &InterpolatedRegularExpressionNode{Base{at, flags | freezeParts(parts)}, parts, q.opener, closing}
	}
	if source, ok := regexpSource(n); ok {
		p.checkRegexp(n, source, false)
	}
	for _, part := range parts {
		if text, ok := part.(*StringNode); ok && q.nonASCII {
			p.checkRegexp(n, text.Unescaped, true)
		}
	}
	p.resume(closing.End, stEnd)
	return n
}

// regexpOptions reads the letters after a regexp, and extends closing over them.
func (p *parser) regexpOptions(closing *Span) (flags Flags) {
	if p.pos != int(closing.End) {
		return 0
	}
	unknown := ""
	for ; isLetter(p.peek()); p.pos++ {
		i := strings.IndexByte("ixmoensu", p.peek()) // in the order of the flags
		if i < 0 {
			unknown += string(p.peek())
			continue
		}
		option := IgnoreCase << i
		if option&regexpEncodings != 0 {
			flags &^= regexpEncodings // the last one wins
		}
		flags |= option
	}
	closing.End = int32(p.pos)
	if len(unknown) == 1 {
		p.fail(*closing, "unknown regexp option - "+unknown)
	} else if unknown != "" {
		p.fail(*closing, "unknown regexp options - "+unknown)
	}
	return flags
}

// regexpSettings returns what a literal's flags mean to the regexp engine.
func (p *parser) regexpSettings(n Node) (enc charset.Encoding, options regex.Options) {
	for i, option := range [...]regex.Options{regex.IgnoreCase, regex.Extended, regex.Multiline} {
		if n.Has(IgnoreCase << i) {
			options |= option
		}
	}
	switch {
	case n.Has(ASCII8Bit):
		return charset.Binary, options | regex.NoEncoding
	case n.Has(EUCJP):
		return charset.EUCJP, options | regex.FixedEncoding
	case n.Has(Windows31J):
		return charset.Windows31J, options | regex.FixedEncoding
	case n.Has(UTF8):
		return charset.UTF8, options | regex.FixedEncoding
	case p.enc == charset.USASCII:
		return charset.Binary, options
	}
	return p.enc, options
}

// checkRegexp refuses a literal whose source is not a valid pattern. Of a
// fragment, which is the text between interpolations, only the escapes count.
func (p *parser) checkRegexp(n Node, source string, fragment bool) {
	enc, options := p.regexpSettings(n)
	letters := func(of string, first Flags) (s string) {
		for i := range of {
			if n.Has(first << i) {
				s += of[i : i+1]
			}
		}
		return s
	}
	if enc != p.enc && n.Has(regexpEncodings) && !isASCII(source) {
		p.failf(n.Span(), "regexp encoding option '%s' differs from source encoding '%s'", letters("ensu", EUCJP), p.enc)
	}
	_, warnings, err := regex.Check(source, enc, options)
	if err != nil && (!fragment || strings.Contains(err.Error(), "multibyte") || strings.Contains(err.Error(), "Unicode")) {
		p.failBriefly(n.Span(), err.Error()+": /"+source+"/"+letters("m", MultiLine)+letters("ix", IgnoreCase))
	}
	if !fragment {
		for _, w := range warnings {
			p.warnIf(w.Verbose, n.Span(), w.Message)
		}
	}
}

// regexpSource returns the pattern of a regexp literal, if it is known before it runs.
func regexpSource(n Node) (source string, ok bool) {
	if n, ok := n.(*RegularExpressionNode); ok {
		return n.Unescaped, true
	}
	literal, ok := n.(*InterpolatedRegularExpressionNode)
	if !ok || !n.Has(StaticLiteral) {
		return "", false
	}
	var text strings.Builder
	var gather func(Node)
	gather = func(n Node) {
		if s, ok := n.(*StringNode); ok {
			text.WriteString(s.Unescaped)
		}
		EachChild(n, gather)
	}
	gather(literal)
	return text.String(), true
}

// namedCaptures declares the variables that literal =~ text assigns, and returns their targets.
func (p *parser) namedCaptures(literal Node) (targets []Node) {
	source, _ := regexpSource(literal)
	if !strings.Contains(source, "(?<") && !strings.Contains(source, "(?'") {
		return nil
	}
	if n, ok := literal.(*InterpolatedRegularExpressionNode); ok && slices.ContainsFunc(n.Parts, is[*EmbeddedStatementsNode]) {
		return nil
	}
	enc, options := p.regexpSettings(literal)
	groups, _, _ := regex.Check(source, enc, options)
	// A target spans its name, unless escapes or quotes make that hard to find.
	plain, _ := literal.(*RegularExpressionNode)
	if plain != nil && strings.ContainsAny(p.text(plain.ContentLoc), "\\\r") {
		plain = nil
	}
	searched := 0
	for _, group := range groups {
		name, at := group.Name, literal.Span()
		if k, _, _ := keyword(name); !p.isLocalName(name) || k != tEOF && !p.isLocal(name) {
			continue
		}
		if plain != nil {
			if i := strings.Index(source[searched:], "(?<"+name+">"); i >= 0 {
				searched += i + len("(?<")
				at.Start = plain.ContentLoc.Start + int32(searched)
				at.End = at.Start + int32(len(name))
			} else {
				plain = nil
			}
		}
		targets = append(targets, &LocalVariableTargetNode{Base{Loc: at}, name, p.assignLocal(name, at)})
	}
	return targets
}
