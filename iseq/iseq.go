// Package iseq holds compiled Ruby as plain data.
//
// An instruction sequence is the code of one scope: a file, a class body, a
// method, a block, or a rescue or ensure clause. The scopes inside it are its
// children, which appear as operands and in its catch table:
//
//	def total(xs)              <main>               definemethod :total, *
//	  sum = 0                   `- total            locals [xs, sum]; send each, *
//	  xs.each { |x| sum += x }      `- block in total   locals [x]
//	end
//
// A variable is a position in a local table, and a level that says how many
// Parent links away the table is: in the block, sum is position 1, level 1.
//
// Jump targets, catch ranges and entry points are indexes into [ISeq.Insns].
// CRuby counts words instead, and [Insn.PC] keeps that count for listings.
//
// Nothing here changes once it is compiled, and nothing refers to a VM, so one
// program may run in many VMs at once. Each VM keeps its own inline caches.
package iseq

import (
	"iter"
	"slices"
)

// A Type is the kind of scope that a sequence is the code of.
type Type uint8

// The kinds of scope, in CRuby's order.
const (
	Top    Type = iota // a required or loaded file
	Method             // a def
	Block              // a block, a lambda or the body of a for loop
	Class              // the body of a class, a module or a singleton class
	Rescue             // the rescue clauses of one begin; its only local is $!
	Ensure             // an ensure clause, as it runs when unwinding; its only local is $!
	Eval               // a string given to eval
	Main               // the program's first file
	Plain              // the body of a once instruction, which runs like a block
)

func (t Type) String() string {
	return [...]string{"top", "method", "block", "class", "rescue", "ensure", "eval", "main", "plain"}[t]
}

// SeesParent reports whether code of this type can use its parent's variables.
func (t Type) SeesParent() bool { return t != Top && t != Method && t != Class }

// An ISeq is the compiled code of one scope.
type ISeq struct {
	Type      Type
	Label     string // "block in total"
	BaseLabel string // "total"
	Path      string // as __FILE__ gives it
	RealPath  string // absolute, or "" if the code is not from a file
	FirstLine int
	Range     CodeRange
	Encoding  Encoding // of the source, and so of every name that is not ASCII
	Parent    *ISeq    // the enclosing scope, or nil

	// Source is the text of a file or an eval, in its outermost ISeq, if RubyVM.keep_script_lines was on. It is not stored.
	Source string

	// Locals names the variables, parameters first. Some cannot be written in
	// Ruby: see [Hidden] and [IsVariable].
	Locals []string
	Params Params

	Insns    []Insn
	Catch    []CatchEntry // inner entries come first
	StackMax int          // the most values that the code keeps on the stack
	Caches   Caches
}

// Caches counts the inline caches of each kind. Cache operands number them in this order.
type Caches struct{ Ivars, Cvars, Onces, Constants int }

// A CodeRange locates a scope in its source. Columns count bytes from 0.
type CodeRange struct{ StartLine, StartColumn, EndLine, EndColumn int }

// Hidden is the name of a local that the compiler made for itself.
const Hidden = ""

// IsVariable reports whether a name from a local table is a Ruby variable, and
// not [Hidden], "$!" or an anonymous parameter: "*", "**", "&", "..." or "<it>".
func IsVariable(name string) bool {
	return name != Hidden && (name[0] == '_' || name[0] >= 0x80 || 'a' <= name[0] && name[0] <= 'z')
}

// Params says how arguments become the first locals. The fields that end in
// Start or Index are positions in the local table. For
//
//	def m(a, b = 1, c = 2, *d, e, f:, g: 3, h: x, **i, &j)
//
// the table is [a b c d e f g h (bits) i j], Lead is 1, OptEntries has three
// elements, RestIndex is 3, PostStart is 4 and Size is 11.
type Params struct {
	Flags ParamFlags
	Size  int // how many locals are parameters
	Lead  int // required parameters before any others

	// OptEntries[n] is the instruction to start at when n optional arguments
	// are given. It is nil, or one longer than the number of optional parameters.
	OptEntries []int

	RestIndex  int // if HasRest
	PostStart  int
	Post       int       // required parameters after the optional and rest ones
	Keywords   *Keywords // if HasKw or HasKwRest
	BlockIndex int       // if HasBlock
}

// Opt returns the number of optional parameters.
func (p *Params) Opt() int { return max(len(p.OptEntries)-1, 0) }

// Has reports whether any of the flags is set.
func (p *Params) Has(flags ParamFlags) bool { return p.Flags&flags != 0 }

// ParamFlags tell which kinds of parameter there are, and how they behave.
type ParamFlags uint16

// The flags, with CRuby's names.
const (
	HasLead ParamFlags = 1 << iota
	HasOpt
	HasRest
	HasPost
	HasKw
	HasKwRest
	HasBlock
	AmbiguousParam0 // { |a| }: a lone parameter, which takes an array whole
	AcceptsNoKwarg  // **nil
	AnonRest        // a bare *
	AnonKwRest      // a bare **
	UseBlock        // the method yields, calls super or has a block parameter
	Forwardable     // def m(...): the one local "..." stands for the caller's arguments
)

// Keywords describes keyword parameters. They fill the locals just before BitsIndex.
type Keywords struct {
	Names    []string // required ones first
	Required int

	// Defaults has an element for each optional keyword: a literal, or
	// [Computed] if the sequence's own code works the default out.
	Defaults []Literal

	// BitsIndex is a hidden local that tells checkkeyword which optional
	// keywords with computed defaults were left out.
	BitsIndex int
	RestIndex int // if HasKwRest
}

// Computed stands in [Keywords.Defaults] for a default that is not a literal.
type Computed struct{}

// A CatchType is the kind of exit that a catch entry handles.
type CatchType uint8

// The kinds of catch entry.
const (
	CatchRescue CatchType = iota
	CatchEnsure
	CatchRetry
	CatchBreak
	CatchRedo
	CatchNext
)

func (t CatchType) String() string {
	return [...]string{"rescue", "ensure", "retry", "break", "redo", "next"}[t]
}

// A CatchEntry says what happens when an exit passes through the instructions
// from Start up to, but not including, End.
//
// The stack is first cut back to SP values. Break and next then push their
// value, and rescue pushes the result of running ISeq; redo and retry push
// nothing. The frame goes on at Cont. An ensure entry runs ISeq, which ends by
// throwing again, so it never comes to Cont.
type CatchEntry struct {
	Type             CatchType
	ISeq             *ISeq // the clause to run; for break, the block that breaks, or nil for a loop
	Start, End, Cont int
	SP               int
}

// Up returns the sequence that owns the local table level scopes out.
func (s *ISeq) Up(level int) *ISeq {
	for ; level > 0 && s != nil; level-- {
		s = s.Parent
	}
	return s
}

// EPOffset returns the number that CRuby uses for a local: how far it lies below
// the environment pointer, under which come two words of bookkeeping.
func (s *ISeq) EPOffset(slot int) int { return len(s.Locals) - slot + 2 }

// PC returns the address in YARV words of the instruction at index i, which may be len(s.Insns).
func (s *ISeq) PC(i int) int {
	if i < len(s.Insns) {
		return int(s.Insns[i].PC)
	}
	if i == 0 {
		return 0
	}
	last := &s.Insns[i-1]
	return int(last.PC) + last.Op.Len()
}

// Children yields each sequence directly inside s once: those in the catch
// table, then those that are operands.
func (s *ISeq) Children() iter.Seq[*ISeq] {
	var children []*ISeq
	seen := map[*ISeq]bool{nil: true}
	add := func(child *ISeq) {
		if !seen[child] {
			seen[child] = true
			children = append(children, child)
		}
	}
	for i := range s.Catch {
		add(s.Catch[i].ISeq)
	}
	for i := range s.Insns {
		add(s.Insns[i].Child())
	}
	return slices.Values(children)
}
