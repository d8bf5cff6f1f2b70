// Package compiler turns Ruby source into the instruction sequences that CRuby 4.0 makes of it.
package compiler

import (
	"errors"

	"github.com/garv-vm/garv/iseq"
)

// A Kind says how the source came to be run.
type Kind uint8

// The kinds of source.
const (
	Main Kind = iota // the program's first file, or -e
	Top              // a file given to require or load
	Eval             // a string given to eval
)

// FrozenStrings is the setting for source that has no frozen_string_literal comment.
type FrozenStrings uint8

// The settings of frozen_string_literal.
const (
	StringsChilled FrozenStrings = iota // not set
	StringsFrozen
	StringsMutable
)

// Passes is a set of optimisations.
type Passes uint8

// The optimisations, named after CRuby's compile options.
const (
	InlineConstCache Passes = 1 << iota
	Peephole
	SpecializedInstructions
	OperandUnification

	AllPasses = InlineConstCache | Peephole | SpecializedInstructions | OperandUnification
)

// Options say how to compile. The zero value compiles a main program with every optimisation.
type Options struct {
	Kind     Kind
	Label    string // by default "<main>", "<top (required)>", or for Eval the label of Parent
	Path     string
	RealPath string

	// LineOffset is added to every line number, so it is the first line's number minus 1.
	LineOffset int

	Encoding      iseq.Encoding // of source with no magic comment; by default UTF-8
	FrozenStrings FrozenStrings

	// Parent is the scope that Eval code runs in. The code can use the
	// variables of Parent, and of each scope that Parent sees.
	Parent *iseq.ISeq

	Disable Passes
}

// A Warning is a remark on source that is legal but suspect.
type Warning struct {
	Line    int
	Message string
	Verbose bool // given only under -w
}

// A Result is a compiled program.
type Result struct {
	ISeq       *iseq.ISeq
	Warnings   []Warning
	DataOffset int // where the text after __END__ starts, or -1
}

// Compile compiles src. Any error is a syntax error, and its text is the message of Ruby's SyntaxError.
func Compile(src []byte, opts Options) (*Result, error) {
	return nil, errors.New("the compiler is not implemented")
}
