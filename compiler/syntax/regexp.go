package syntax

import (
	"strings"

	"github.com/garv-vm/garv/internal/charset"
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
		literal := &RegularExpressionNode{Base{at, flags | StaticLiteral}, whole.Unescaped, q.opener, whole.ContentLoc, closing}
		p.checkRegexp(literal)
		n = literal
	} else {
		if first, ok := parts[0].(*StringNode); ok {
			if first.Flags &^= ForcedUTF8Encoding; p.enc == charset.USASCII {
				first.Flags |= ForcedBinaryEncoding
			}
		}
		n = &InterpolatedRegularExpressionNode{Base{at, flags | freezeParts(parts)}, parts, q.opener, closing}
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

func (p *parser) checkRegexp(n *RegularExpressionNode) {}

// namedCaptures declares the variables that literal =~ text assigns, and returns their targets.
func (p *parser) namedCaptures(literal Node) (targets []Node) {
	var source string
	switch n := literal.(type) {
	case *RegularExpressionNode:
		source = n.Unescaped
	case *InterpolatedRegularExpressionNode:
		for _, part := range n.Parts {
			text, ok := part.(*StringNode)
			if !ok {
				return nil
			}
			source += text.Unescaped
		}
	default:
		return nil
	}
	seen := map[string]bool{}
	for _, group := range p.groupNames(source, literal.Has(Extended)) {
		name := source[group.Start:group.End]
		if seen[name] || !p.isLocalName(name) {
			continue
		}
		if k, _, _ := keyword(name); k != tEOF && !p.isLocal(name) {
			continue
		}
		seen[name] = true
		at := literal.Span()
		if n, ok := literal.(*RegularExpressionNode); ok && !strings.ContainsAny(p.text(n.ContentLoc), "\\\r") {
			at = Span{n.ContentLoc.Start + group.Start, n.ContentLoc.Start + group.End}
		}
		targets = append(targets, &LocalVariableTargetNode{Base{Loc: at}, name, p.assignLocal(name, at)})
	}
	return targets
}

// groupNames finds the names in (?<name>...) and (?'name'...), outside character classes and comments.
func (p *parser) groupNames(source string, extended bool) (names []Span) {
	bytes, classes := []byte(source), 0
	upTo := func(i int, c byte) int {
		if n := strings.IndexByte(source[i:], c); n >= 0 {
			return i + n
		}
		return len(source)
	}
	for i := 0; i < len(source); i += max(1, p.enc.CharLen(bytes[min(i, len(bytes)):])) {
		switch rest := source[i:]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '[':
			classes++
		case classes > 0:
			if rest[0] == ']' {
				classes--
			}
		case rest[0] == '#' && extended:
			i = upTo(i, '\n')
		case strings.HasPrefix(rest, "(?#"):
			i = upTo(i, ')')
		case strings.HasPrefix(rest, "(?<="), strings.HasPrefix(rest, "(?<!"):
		case strings.HasPrefix(rest, "(?<"), strings.HasPrefix(rest, "(?'"):
			start, closer := i+3, byte('>')
			if rest[2] == '\'' {
				closer = '\''
			}
			i = upTo(start, closer)
			names = append(names, Span{int32(start), int32(i)})
		}
	}
	return names
}
