// Package compiler turns Ruby source into the instruction sequences that CRuby
// 4.0 makes of it.
//
// Package syntax parses the text. Each scope of the tree then goes through
// three steps, and an inner scope goes through them all when it is met:
//
//	tree --generate--> list --optimize--> list --assemble--> iseq.ISeq
//
// Generating walks the tree and appends to a linked list of instructions,
// labels and events. Every expression is compiled either for its value, which
// it leaves on the stack, or "popped", for its effects alone. Optimizing
// rewrites the list in place. Assembling works out stack depths, turns labels
// into indexes and hands each event to the instruction that follows it.
//
// The aim is CRuby's listing, byte for byte. Where the code takes a roundabout
// way, such as a putnil that can never run, that is why.
package compiler

import (
	"cmp"
	"slices"

	"github.com/garv-vm/garv/compiler/syntax"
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

	// FlipFlops, if it is not nil, numbers the flip-flops of Eval code. Giving
	// one counter to every eval keeps their states apart.
	FlipFlops *int

	// Inline is set for a program given with -e. The others are the switches -n, -p, -l and -a.
	Inline, Loop, Print, Chomp, Split bool

	Disable Passes

	// CheckOnly stops after parsing, as ruby -c does. The Result then has no ISeq.
	CheckOnly bool

	// CountBranches adds the instructions for branch coverage, and fills in Result.Choices.
	CountBranches bool

	// DeferMethods leaves each method that it can as an [iseq.Deferred]. It does not go with the two options around it.
	DeferMethods bool

	// ListInterned fills in Result.Interned.
	ListInterned bool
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
	DataOffset int           // where the text after __END__ starts, or -1
	Encoding   iseq.Encoding // of the source

	// Interned has the names that CRuby puts in its symbol table for this
	// source, in its order, with repeats. disasm.Dump needs them.
	Interned []string

	Choices []*Choice
}

// A unit is the state that all the scopes of one source text share.
type unit struct {
	opts         *Options
	parsed       *syntax.Result
	encoding     iseq.Encoding
	warnings     []Warning
	elements     arena
	calls        []iseq.CallInfo // a batch to hand out
	nesting      int
	interned     []string
	choices      choices
	compileLater func(int32, int) *iseq.ISeq // nil until a method is deferred
}

// Compile compiles src. Any error is a *syntax.Error, whose text is the message of Ruby's SyntaxError.
func Compile(src []byte, opts Options) (result *Result, err error) {
	if opts.Kind != Eval {
		opts.Parent = nil
	}
	parsed, err := syntax.Parse(src, opts.forParser())
	if err != nil {
		return nil, err
	}
	u := &unit{opts: &opts, parsed: parsed, encoding: iseq.Encoding(parsed.Encoding)}
	for _, w := range parsed.Warnings {
		u.warnings = append(u.warnings, Warning{w.Line, w.Message, w.Verbose})
	}
	if opts.CheckOnly {
		return &Result{Warnings: u.warnings, Encoding: u.encoding, DataOffset: parsed.DataOffset}, nil
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *syntax.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	if opts.ListInterned {
		u.internParsed()
	}
	code := u.program(parsed.Program)
	return &Result{ISeq: code, Warnings: u.warnings, Encoding: u.encoding, DataOffset: parsed.DataOffset, Interned: u.interned, Choices: u.choices.all}, nil
}

func (o *Options) forParser() syntax.Options {
	parse := syntax.Options{
		File: o.Path, LineOffset: o.LineOffset, Encoding: string(o.Encoding),
		Eval: o.Kind == Eval, MainScript: o.Kind == Main,
		GrammarOnly: o.CheckOnly, Inline: o.Inline, Loop: o.Loop, Print: o.Print, Chomp: o.Chomp, Split: o.Split,
	}
	switch o.FrozenStrings {
	case StringsFrozen:
		parse.FrozenStringLiteral = syntax.On
	case StringsMutable:
		parse.FrozenStringLiteral = syntax.Off
	}
	for outer := o.Parent; outer != nil; outer = outer.Parent {
		parse.Scopes = append(parse.Scopes, visibleLocals(outer))
		if !outer.Type.SeesParent() {
			break
		}
	}
	slices.Reverse(parse.Scopes)
	return parse
}

// visibleLocals describes what eval may use of a scope. That leaves out _1 to _9.
func visibleLocals(code *iseq.ISeq) (visible syntax.Scope) {
	for _, name := range code.Locals {
		switch {
		case name == "*":
			visible.Forwarding |= syntax.ForwardRest
		case name == "**":
			visible.Forwarding |= syntax.ForwardKeywords
		case name == "&":
			visible.Forwarding |= syntax.ForwardBlock
		case name == "...":
			visible.Forwarding |= syntax.ForwardAll
		case len(name) == 2 && name[0] == '_' && '1' <= name[1] && name[1] <= '9':
		case iseq.IsVariable(name):
			visible.Locals = append(visible.Locals, name)
		}
	}
	return visible
}

// program compiles a whole source text. BEGIN blocks are moved to its front.
func (u *unit) program(n *syntax.ProgramNode) *iseq.ISeq {
	kind, label := iseq.Main, "<main>"
	switch u.opts.Kind {
	case Top:
		kind, label = iseq.Top, "<top (required)>"
	case Eval:
		kind = iseq.Eval
		if u.opts.Parent != nil {
			label = u.opts.Parent.Label
		}
	}
	firstLine := 0 // what CRuby gives a whole file
	if kind == iseq.Eval || u.opts.Label != "" {
		firstLine = u.opts.LineOffset + 1
	}
	s := u.open(u.enclosing(u.opts.Parent), kind, cmp.Or(u.opts.Label, label), n.Loc, firstLine)
	s.declareAll(n.Locals)
	prologue := s.newList()
	s.prologue = &prologue
	s.valueOrNil(n.Statements, s.at(n))
	s.leave()
	s.body.insert(s.body.head, prologue)
	return s.finish()
}

// enabled reports whether an optimisation is on.
func (u *unit) enabled(pass Passes) bool { return u.opts.Disable&pass == 0 }

// fail abandons the compilation. Compile turns the panic into its error.
func (u *unit) fail(span syntax.Span, message string) {
	panic(u.parsed.ErrorAt(u.opts.Path, span, message))
}

func (u *unit) lineOf(offset int32) int { return u.parsed.Lines.Line(offset) }
