package syntax

import "math/big"

// NilNode is nil.
type NilNode struct {
	Base
}

// TrueNode is true.
type TrueNode struct {
	Base
}

// FalseNode is false.
type FalseNode struct {
	Base
}

// SelfNode is self.
type SelfNode struct {
	Base
}

// SourceFileNode is __FILE__.
type SourceFileNode struct {
	Base
	Filepath string
}

// SourceLineNode is __LINE__.
type SourceLineNode struct {
	Base
}

// SourceEncodingNode is __ENCODING__.
type SourceEncodingNode struct {
	Base
}

// IntegerNode is 42.
type IntegerNode struct {
	Base
	Value int64
	Big   *big.Int // replaces Value when that is too small
}

// FloatNode is 1.5.
type FloatNode struct {
	Base
	Value float64
}

// RationalNode is 3r.
type RationalNode struct {
	Base
	Numerator   *big.Int
	Denominator *big.Int
}

// ImaginaryNode is 2i.
type ImaginaryNode struct {
	Base
	Numeric Node
}

// StringNode is "text".
type StringNode struct {
	Base
	Unescaped  string
	OpeningLoc Span
	ContentLoc Span
	ClosingLoc Span
}

// InterpolatedStringNode is "a#{b}", or adjacent literals as in "a" "b".
type InterpolatedStringNode struct {
	Base
	Parts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// EmbeddedStatementsNode is the #{b} of "a#{b}".
type EmbeddedStatementsNode struct {
	Base
	Statements *StatementsNode
	OpeningLoc Span
	ClosingLoc Span
}

// EmbeddedVariableNode is the #@b of "a#@b".
type EmbeddedVariableNode struct {
	Base
	Variable    Node
	OperatorLoc Span
}

// XStringNode is `ls`.
type XStringNode struct {
	Base
	Unescaped  string
	OpeningLoc Span
	ContentLoc Span
	ClosingLoc Span
}

// InterpolatedXStringNode is `ls #{dir}`.
type InterpolatedXStringNode struct {
	Base
	Parts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// SymbolNode is :name.
type SymbolNode struct {
	Base
	Unescaped  string
	OpeningLoc Span
	ClosingLoc Span
}

// InterpolatedSymbolNode is :"a#{b}".
type InterpolatedSymbolNode struct {
	Base
	Parts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// RegularExpressionNode is /a+/i.
type RegularExpressionNode struct {
	Base
	Unescaped  string
	OpeningLoc Span
	ContentLoc Span
	ClosingLoc Span
}

// InterpolatedRegularExpressionNode is /a#{b}/.
type InterpolatedRegularExpressionNode struct {
	Base
	Parts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// MatchLastLineNode is the condition of if /a/, which matches $_.
type MatchLastLineNode struct {
	Base
	Unescaped  string
	OpeningLoc Span
	ContentLoc Span
	ClosingLoc Span
}

// InterpolatedMatchLastLineNode is the condition of if /a#{b}/.
type InterpolatedMatchLastLineNode struct {
	Base
	Parts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// ArrayNode is [1, 2], %w[a b], or the right side of x = 1, 2.
type ArrayNode struct {
	Base
	Elements   []Node
	OpeningLoc Span
	ClosingLoc Span
}

// HashNode is {a: 1}.
type HashNode struct {
	Base
	Elements   []Node
	OpeningLoc Span
	ClosingLoc Span
}

// AssocNode is the a: 1 of {a: 1}.
type AssocNode struct {
	Base
	Key         Node
	Value       Node
	OperatorLoc Span
}

// AssocSplatNode is the **h of {**h}.
type AssocSplatNode struct {
	Base
	Value       Node
	OperatorLoc Span
}

// ImplicitNode is the value left out of {a:}.
type ImplicitNode struct {
	Base
	Value Node
}

// RangeNode is 1..2.
type RangeNode struct {
	Base
	Left        Node
	Right       Node
	OperatorLoc Span
}
