package syntax

//go:generate go run ./internal/genwalk

// A Span is the bytes src[Start:End]. The zero Span marks a part that was not
// written, such as the parentheses of puts 1.
type Span struct{ Start, End int32 }

// Present reports whether the part was written.
func (s Span) Present() bool { return s.End != 0 }

// A Node is a pointer to one of this package's XxxNode structs. Their names,
// fields, flags and spans are those of Prism, CRuby's parser. A child that is
// absent is nil.
type Node interface {
	// Span returns the source text of the node. That of a heredoc is its opener.
	Span() Span
	// Has reports whether any of the flags is set.
	Has(Flags) bool
	base() *Base
}

// Base is what every node has.
type Base struct {
	Loc   Span
	Flags Flags
}

// Span implements Node.
func (b *Base) Span() Span { return b.Loc }

// Has implements Node.
func (b *Base) Has(f Flags) bool { return b.Flags&f != 0 }

func (b *Base) base() *Base { return b }

// Flags are facts about a node that the parser already knows.
type Flags uint32

// The flags, grouped by the nodes that may have them.
const (
	// Any node.
	Newline       Flags = 1 << iota // starts a statement, so it fires a line event
	StaticLiteral                   // its value is known at compile time

	// Calls, and writes to attributes and indexes.
	SafeNavigation   // a&.b
	VariableCall     // a bare name that could have been a variable
	AttributeWrite   // a.b = c, whose value is c
	IgnoreVisibility // the receiver is self or absent

	// Arguments. Arrays may have ContainsSplat too.
	ContainsForwarding
	ContainsKeywords
	ContainsKeywordSplat
	ContainsSplat
	ContainsMultipleSplats

	// Strings, symbols and regexps that do not take the source's encoding.
	ForcedUTF8Encoding
	ForcedBinaryEncoding
	ForcedUSASCIIEncoding

	// Strings. With neither, frozen_string_literal is unset.
	Frozen
	Mutable

	// Regexps: the options i x m o e n s u.
	IgnoreCase
	Extended
	MultiLine
	Once
	EUCJP
	ASCII8Bit
	Windows31J
	UTF8

	// ShareableConstantNode: the value of the magic comment.
	ShareableLiteral
	ShareableEverything
	ShareableCopy

	SymbolKeys         // KeywordHashNode: every key is a literal symbol
	ExcludeEnd         // RangeNode and FlipFlopNode: three dots
	BeginModifier      // WhileNode and UntilNode: begin ... end while a
	RepeatedParameter  // parameters: a second _ in one list
	MultipleStatements // ParenthesesNode: (a; b) or (;a)
)
