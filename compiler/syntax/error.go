package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Error is the first thing wrong with a source text.
type Error struct {
	File    string
	Line    int
	Span    Span
	Message string
	// Incomplete is set when more input could make the text valid.
	Incomplete bool
	// Argument is set when CRuby raises ArgumentError and not SyntaxError,
	// as for an unknown encoding in a magic comment.
	Argument bool

	lines *Lines
	brief bool // CRuby finds it only when compiling, and then shows no source
}

// Error shows the message under the line at fault, as CRuby does:
//
//	sum.rb:2: syntax error found
//	  1 | a = 1
//	> 2 | a + )
//	    |     ^ unexpected ')'; expected an expression after the operator
func (e *Error) Error() string {
	where := fmt.Sprintf("%s:%d: ", e.File, e.Line)
	title, label := "syntax error found", " "+e.Message
	if e.Argument {
		title, label = e.Message, ""
	}
	switch {
	case e.brief || e.lines == nil:
		return where + e.Message
	case !utf8.ValidString(e.lines.Text(e.Line)):
		return where + title + "\n" + where + e.Message
	}
	var b strings.Builder
	b.WriteString(where + title + "\n")
	first, last := max(e.Line-2, e.lines.first), min(e.Line+2, e.lines.last())
	width := max(len(strconv.Itoa(e.Line)), len(strconv.Itoa(e.lines.first)))
	for line := first; line <= max(last, e.Line); line++ {
		text := e.lines.Text(line)
		if line != e.Line {
			fmt.Fprintf(&b, "  %*d | %s\n", width, line, strings.ToValidUTF8(text, "?"))
			continue
		}
		_, column := e.lines.Position(e.Span.Start)
		text, marker := excerpt(text, column, column+int(e.Span.End-e.Span.Start))
		fmt.Fprintf(&b, "> %*d | %s\n  %*s | %s%s\n", width, line, text, width, "", marker, label)
	}
	// Programs that read code a line at a time look for these words.
	if e.Incomplete && !strings.Contains(e.Message, "end-of-input") {
		fmt.Fprintf(&b, "  %*s | unexpected end-of-input\n", width, "")
	}
	return b.String()
}

// excerpt cuts a long line down to the surroundings of line[start:end], and
// returns it with the marker that goes under it.
func excerpt(line string, start, end int) (text, marker string) {
	const margin = 32
	start, end = min(start, len(line)), min(end, len(line))
	before, fault, after := line[:start], line[start:end], line[end:]
	if len(before) >= margin {
		before = "... "
	}
	if len(after) >= margin {
		after = strings.ToValidUTF8(after[:margin], "") + " ..."
	}
	marker = strings.Repeat(" ", utf8.RuneCountInString(before)) + "^" +
		strings.Repeat("~", max(0, utf8.RuneCountInString(fault)-1))
	return before + fault + after, marker
}

func (p *parser) newError(at Span, message string) *Error {
	return &Error{File: p.opts.File, Line: p.line(at), Span: at, Message: message, lines: p.result.Lines}
}

// fail abandons the parse. Parse recovers the panic.
func (p *parser) fail(at Span, message string) { panic(p.newError(at, message)) }

func (p *parser) failf(at Span, format string, args ...any) {
	p.fail(at, fmt.Sprintf(format, args...))
}

// failBriefly is fail for an error that is shown without its source line.
func (p *parser) failBriefly(at Span, message string) {
	if p.opts.GrammarOnly {
		return
	}
	err := p.newError(at, message)
	err.brief = true
	panic(err)
}

// failEarly is fail for a text that ends too soon.
func (p *parser) failEarly(at Span, message string) {
	err := p.newError(at, message)
	err.Incomplete = true
	panic(err)
}

// failHere is fail for a fault that the current token reveals. If that token
// is the end of the input, more input might mend it.
func (p *parser) failHere(at Span, message string) {
	if p.is(tEOF) {
		p.failEarly(at, message)
	}
	p.fail(at, message)
}

// unexpected refuses the current token, which the message may name with %s.
func (p *parser) unexpected(message string) {
	p.failHere(p.tok.Span, strings.Replace(message, "%s", p.describe(), 1))
}

// unclosed refuses a construct whose closing token is not the current one.
func (p *parser) unclosed(opener Span, message string) {
	if p.is(tEOF) || p.is(kEnd) {
		p.failHere(opener, message)
	}
	p.unexpected("unexpected %s, ignoring it")
}

// ErrorAt makes an error for a fault that is found after parsing.
func (r *Result) ErrorAt(file string, at Span, message string) *Error {
	return &Error{File: file, Line: r.Lines.Line(at.Start), Span: at, Message: message, lines: r.Lines, brief: true}
}
