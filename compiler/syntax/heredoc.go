package syntax

import (
	"math"
	"strings"
)

// A heredoc's body is scanned as soon as its opener is parsed. The lexer then
// goes back to the rest of the opener's line, and jumps over the body when it
// reaches the end of that line:
//
//	puts(<<A, <<B)    the opener's line
//	first
//	A                 parser.heredocEnd points after this line, where B's body starts,
//	second
//	B                 and then after this one
type heredoc struct {
	terminator string
	at         Span // of the terminator in the opener
	indented   bool // <<- or <<~: the terminator may be indented
	squiggly   bool // <<~: the body loses its common indentation
	indent     int
	lines      []int32 // where the lines start that lose it
	closing    Span
}

// heredocOpener reads what follows the << of a heredoc, if that is what follows.
func (p *parser) heredocOpener() bool {
	i := p.pos
	if p.at(i) == '-' || p.at(i) == '~' {
		i++
	}
	switch c := p.at(i); {
	case c == '"' || c == '\'' || c == '`':
		n := strings.IndexAny(p.src[i+1:], string(c)+"\n")
		if n < 0 || p.src[i+1+n] != c {
			p.fail(Span{p.tok.Start, int32(i + 1)}, "unterminated here document identifier")
		}
		p.pos = i + n + 2
	case isWordByte(c):
		p.pos = i
		p.skipWord()
	default:
		return false
	}
	return true
}

// heredoc = HEREDOC_OPENER, with its body on the following lines
func (p *parser) heredoc() Node {
	opener := p.tok.Span
	h := &heredoc{at: Span{opener.Start + 2, opener.End}, indent: math.MaxInt}
	if c := p.src[h.at.Start]; c == '-' || c == '~' {
		h.indented, h.squiggly = true, c == '~'
		h.at.Start++
	}
	mark := p.src[h.at.Start]
	if !isWordByte(mark) {
		h.at = Span{h.at.Start + 1, h.at.End - 1}
	}
	h.terminator = p.text(h.at)

	if !p.skipHeredocs() {
		p.pos = p.nextLine(p.pos)
	}
	p.escaped = escapedNone
	h.startLine(p, false)
	whole, parts := p.contents(&delimited{opener: opener, interpolates: mark != '\'', heredoc: h})
	if p.recorder != nil {
		p.recorder.heredoc(h)
	}
	p.heredocEnd, p.pos, p.nextCode = int(h.closing.End), int(opener.End), 0
	p.tok.Span = opener
	p.nextIn(stEnd)

	var n Node
	if mark == '`' {
		n = newXString(whole, parts, opener, h.closing)
	} else {
		n = p.newQuotedString(whole, parts, opener, h.closing)
	}
	switch n := n.(type) {
	case *InterpolatedStringNode:
		n.Parts = h.dedent(parts)
	case *InterpolatedXStringNode:
		n.Parts = h.dedent(parts)
	case *StringNode:
		n.Unescaped = h.dedentLine(n.Unescaped)
	case *XStringNode:
		n.Unescaped = h.dedentLine(n.Unescaped)
	}
	n.base().Loc = opener
	return n
}

// startLine looks at the line that starts at p.pos, and reports whether a new
// part starts there. A line continued by a backslash is not the terminator.
func (h *heredoc) startLine(p *parser, continued bool) bool {
	text := p.pos
	if h.indented {
		text = p.skipBlanks(text)
	}
	line := strings.TrimSuffix(p.src[p.pos:p.lineEnd(text)], "\r")
	if rest, ok := strings.CutSuffix(line, h.terminator); ok && !continued && len(rest) <= text-p.pos && p.pos < len(p.src) {
		h.closing = Span{int32(p.pos), int32(p.nextLine(text))}
		return true
	}
	if h.squiggly {
		h.lines = append(h.lines, int32(p.pos))
		if n, width := indentWidth(line, math.MaxInt); n < len(line) {
			h.indent = min(h.indent, width)
		}
	}
	return h.squiggly
}

func (h *heredoc) missing(p *parser) {
	p.failEarly(h.at, `unterminated heredoc; can't find string "`+h.terminator+`" anywhere before EOF`)
}

// indentWidth measures the spaces and tabs that begin s, up to a width of most.
func indentWidth(s string, most int) (n, width int) {
	for ; n < len(s) && (s[n] == ' ' || s[n] == '\t'); n++ {
		next := width + 1
		if s[n] == '\t' {
			next = (width/8 + 1) * 8
		}
		if next > most {
			break
		}
		width = next
	}
	return n, width
}

func (h *heredoc) dedentLine(line string) string {
	if h.indent == math.MaxInt {
		return line
	}
	n, _ := indentWidth(line, h.indent)
	return line[n:]
}

// dedent removes the common indentation, and the parts that held nothing else.
func (h *heredoc) dedent(parts []Node) []Node {
	if h.indent == 0 || h.indent == math.MaxInt {
		return parts
	}
	kept, lines := parts[:0], h.lines
	for _, part := range parts {
		if s, ok := part.(*StringNode); ok {
			for len(lines) > 0 && lines[0] < s.Loc.Start {
				lines = lines[1:]
			}
			if len(lines) > 0 && lines[0] == s.Loc.Start {
				s.Unescaped = h.dedentLine(s.Unescaped)
			}
			if s.Unescaped == "" {
				continue
			}
		}
		kept = append(kept, part)
	}
	return kept
}
