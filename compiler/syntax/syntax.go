// Package syntax turns Ruby source into a tree.
//
// Ruby cannot be cut into tokens before it is parsed. Whether the slash in
// a /b/ 1 divides or opens a regexp depends on whether a is a local variable,
// and only the parser knows that. So the parser pulls one token at a time from
// a lexer whose state says what may come next, and corrects that state where
// the grammar knows better.
//
// The parser is recursive descent, with precedence climbing for operators. It
// resolves local variables as it goes, so each scope's node lists its locals
// and each use says how many blocks out its variable lives. It stops at the
// first error. Tokenize runs the same parser to list the tokens, and reads on.
package syntax

import (
	"math"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A Switch is a setting that may be left unset.
type Switch int8

// The values of a Switch.
const (
	Unset Switch = iota
	On
	Off
)

// Forwarding is the set of anonymous parameters that a method has.
type Forwarding uint8

// The anonymous parameters.
const (
	ForwardRest     Forwarding = 1 << iota // *
	ForwardKeywords                        // **
	ForwardBlock                           // &
	ForwardAll                             // ...
)

// A Scope describes a scope that encloses the text given to eval.
type Scope struct {
	Locals     []string
	Forwarding Forwarding
}

// Options say where a source text comes from.
type Options struct {
	File string
	// LineOffset is the number of the first line, minus one. It may be negative.
	LineOffset int
	// Encoding names the encoding of a source that declares none. The default is UTF-8.
	Encoding string
	// FrozenStringLiteral applies unless a magic comment overrides it.
	FrozenStringLiteral Switch

	// Eval allows what only an enclosing method or block could make valid.
	// The text's own variables have depth 0, and those of the last of Scopes depth 1.
	Eval bool
	// Scopes are the scopes around an eval, outermost first.
	Scopes []Scope
	// MainScript is set for the program named on the command line.
	MainScript bool
	// Inline is set for a program given with -e.
	Inline bool
	// GrammarOnly lets pass what CRuby finds only when it compiles: a broken regexp, a stray yield.
	GrammarOnly bool

	// The switches -n, -p, -l and -a. The first two wrap the program in a loop over gets.
	Loop, Print, Chomp, Split bool
}

// A Result is a parsed source text.
type Result struct {
	Program *ProgramNode
	Lines   *Lines
	// Encoding is the canonical name of the source encoding.
	Encoding string
	// FrozenStringLiteral and WarnIndent are the magic comments. The first
	// falls back on Options. shareable_constant_value may change within a
	// file, so it is found in the tree, as ShareableConstantNode.
	FrozenStringLiteral, WarnIndent Switch
	// DataOffset is the offset of the line after __END__, or -1.
	DataOffset int
	Warnings   []Warning
}

// A Warning is a remark on source that is valid but suspect.
type Warning struct {
	Line    int
	Span    Span
	Message string
	Verbose bool // shown only under -w
}

// Parse parses src. Any error is an *Error.
//
// It refuses a text of 2 GiB or more, nesting deeper than 10,000 levels, and
// a chain of more than 50,000 operators or calls.
func Parse(src []byte, opts Options) (*Result, error) {
	p, err := newParser(src, opts)
	if err == nil {
		err = catch(func() { p.result.Program = p.program() })
	}
	if err != nil {
		return nil, err
	}
	p.result.Encoding = p.enc.Name()
	return p.result, nil
}

func newParser(src []byte, opts Options) (*parser, *Error) {
	if len(src) >= math.MaxInt32 {
		return nil, &Error{File: opts.File, Line: 1, Message: "source is too large"}
	}
	p := &parser{src: string(src), bytes: src, opts: opts, enc: charset.UTF8}
	p.result = &Result{
		Lines:               newLines(p.src, opts.LineOffset+1),
		FrozenStringLiteral: opts.FrozenStringLiteral,
		DataOffset:          -1,
	}
	return p, nil
}

// catch runs a part of the parser, and returns the error with which it failed, if any.
func catch(parse func()) (err *Error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	parse()
	return nil
}
