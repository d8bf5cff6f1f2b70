package syntax

import (
	"fmt"
	"strings"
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
}

// Error shows the message under the line at fault, as CRuby does.
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: syntax error found\n> %d | %s\n    | ^ %s\n", e.File, e.Line, e.Line, e.lines.Text(e.Line), e.Message)
}

// ErrorAt makes an error for a fault that is found after parsing.
func (r *Result) ErrorAt(file string, at Span, message string) *Error {
	return &Error{File: file, Line: r.Lines.Line(at.Start), Span: at, Message: message, lines: r.Lines}
}

func (p *parser) newError(at Span, message string) *Error {
	return &Error{File: p.opts.File, Line: p.line(at), Span: at, Message: message, lines: p.result.Lines}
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
	if p.is(tEOF) {
		p.failEarly(opener, message)
	}
	p.unexpected("unexpected %s; " + message)
}
