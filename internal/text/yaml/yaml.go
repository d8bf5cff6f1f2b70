// Package yaml turns YAML text into events, and events into text. It knows
// nothing of Ruby objects.
//
// Ruby programs depend on the dialect of libyaml, which is neither YAML 1.1
// nor 1.2, and on its positions, messages and layout. So this package follows
// that library's behaviour wherever it and the specification disagree.
//
//	Input    checks the characters, and hands them on a document at a time
//	lexer    cuts them into tokens
//	parser   descends recursively, and finds block structure by columns
//	Emitter  gathers a document's events, then lays them out
package yaml

import "fmt"

// A Mark is a place in the text. All three fields count characters or lines from 0.
type Mark struct{ Index, Line, Column int }

// Kind says what an Event announces.
type Kind uint8

// The kinds of event. Each start is later matched by its end.
const (
	StreamStart Kind = iota
	StreamEnd
	DocumentStart
	DocumentEnd
	SequenceStart
	SequenceEnd
	MappingStart
	MappingEnd
	Scalar
	Alias
)

// Style is how a node is written. The numbers are Psych's.
type Style uint8

// The styles of scalars, and then those of collections.
const (
	Any Style = iota
	Plain
	SingleQuoted
	DoubleQuoted
	Literal
	Folded

	Block Style = 1
	Flow  Style = 2
)

// An Event is one step of a walk through a stream.
type Event struct {
	Kind  Kind
	Style Style
	// Implicit says that a document has no marker here, or that the tag of a
	// collection or a plain scalar may be left out. Quoted says the last of any other scalar.
	Implicit, Quoted bool
	Start, End       Mark
	Value            string
	Anchor, Tag      string
	Directives       *Directives // of a DocumentStart; nil when it has none
}

// Directives are the lines that start with "%" before a document.
type Directives struct {
	Version []int // empty, or major and minor
	Tags    []TagDirective
}

// A TagDirective lets Handle stand for Prefix in tags.
type TagDirective struct{ Handle, Prefix string }

var standardTags = []TagDirective{{"!", "!"}, {"!!", "tag:yaml.org,2002:"}}

// MaxDepth is how deep collections may nest.
const MaxDepth = 10_000

// A SyntaxError is a fault in the text.
type SyntaxError struct {
	Problem string
	Context string // what was being read, if that is known
	At      Mark   // where that began
	Offset  int    // of a byte that is not allowed
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s %s at line %d column %d", e.Problem, e.Context, e.At.Line+1, e.At.Column+1)
}
