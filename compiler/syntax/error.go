package syntax

import "fmt"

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
