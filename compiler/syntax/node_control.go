package syntax

// ProgramNode is a whole source text.
type ProgramNode struct {
	Base
	Locals     []string
	Statements *StatementsNode
}

// StatementsNode is a sequence of statements.
type StatementsNode struct {
	Base
	Body []Node
}

// ParenthesesNode is (a; b).
type ParenthesesNode struct {
	Base
	Body       Node
	OpeningLoc Span
	ClosingLoc Span
}

// AndNode is a && b.
type AndNode struct {
	Base
	Left        Node
	Right       Node
	OperatorLoc Span
}

// OrNode is a || b.
type OrNode struct {
	Base
	Left        Node
	Right       Node
	OperatorLoc Span
}

// DefinedNode is defined?(a).
type DefinedNode struct {
	Base
	Value Node
}

// IfNode is if a then b end, b if a, a ? b : c, or an elsif clause.
type IfNode struct {
	Base
	Predicate     Node
	Statements    *StatementsNode
	Subsequent    Node
	IfKeywordLoc  Span
	EndKeywordLoc Span
}

// UnlessNode is unless a then b end.
type UnlessNode struct {
	Base
	Predicate     Node
	Statements    *StatementsNode
	ElseClause    *ElseNode
	EndKeywordLoc Span
}

// ElseNode is an else clause.
type ElseNode struct {
	Base
	Statements    *StatementsNode
	EndKeywordLoc Span
}

// FlipFlopNode is the condition of if a..b.
type FlipFlopNode struct {
	Base
	Left        Node
	Right       Node
	OperatorLoc Span
}

// WhileNode is while a do b end.
type WhileNode struct {
	Base
	Predicate  Node
	Statements *StatementsNode
	ClosingLoc Span
}

// UntilNode is until a do b end.
type UntilNode struct {
	Base
	Predicate  Node
	Statements *StatementsNode
	ClosingLoc Span
}

// ForNode is for a in b do c end.
type ForNode struct {
	Base
	Index         Node
	Collection    Node
	Statements    *StatementsNode
	EndKeywordLoc Span
}

// CaseNode is case a when b then c end.
type CaseNode struct {
	Base
	Predicate     Node
	Conditions    []*WhenNode
	ElseClause    *ElseNode
	EndKeywordLoc Span
}

// WhenNode is a when clause.
type WhenNode struct {
	Base
	Conditions []Node
	Statements *StatementsNode
}

// BeginNode is begin a end, or a body that has rescue or ensure clauses.
type BeginNode struct {
	Base
	Statements      *StatementsNode
	RescueClause    *RescueNode
	ElseClause      *ElseNode
	EnsureClause    *EnsureNode
	BeginKeywordLoc Span
	EndKeywordLoc   Span
}

// RescueNode is a rescue clause.
type RescueNode struct {
	Base
	Exceptions  []Node
	Reference   Node
	Statements  *StatementsNode
	Subsequent  *RescueNode
	OperatorLoc Span
}

// EnsureNode is an ensure clause.
type EnsureNode struct {
	Base
	Statements    *StatementsNode
	EndKeywordLoc Span
}

// RescueModifierNode is a rescue b.
type RescueModifierNode struct {
	Base
	Expression       Node
	RescueExpression Node
}

// BreakNode is break a.
type BreakNode struct {
	Base
	Arguments *ArgumentsNode
}

// NextNode is next a.
type NextNode struct {
	Base
	Arguments *ArgumentsNode
}

// RedoNode is redo.
type RedoNode struct {
	Base
}

// RetryNode is retry.
type RetryNode struct {
	Base
}

// ReturnNode is return a.
type ReturnNode struct {
	Base
	Arguments *ArgumentsNode
}

// PreExecutionNode is BEGIN { a }.
type PreExecutionNode struct {
	Base
	Statements *StatementsNode
	OpeningLoc Span
	ClosingLoc Span
}

// PostExecutionNode is END { a }.
type PostExecutionNode struct {
	Base
	Statements *StatementsNode
	OpeningLoc Span
	ClosingLoc Span
}

// CaseMatchNode is case a in b then c end.
type CaseMatchNode struct {
	Base
	Predicate     Node
	Conditions    []*InNode
	ElseClause    *ElseNode
	EndKeywordLoc Span
}

// InNode is an in clause; a guard wraps Pattern in an IfNode or UnlessNode.
type InNode struct {
	Base
	Pattern    Node
	Statements *StatementsNode
}

// MatchPredicateNode is a in b.
type MatchPredicateNode struct {
	Base
	Value       Node
	Pattern     Node
	OperatorLoc Span
}

// MatchRequiredNode is a => b.
type MatchRequiredNode struct {
	Base
	Value       Node
	Pattern     Node
	OperatorLoc Span
}

// AlternationPatternNode is the pattern a | b.
type AlternationPatternNode struct {
	Base
	Left        Node
	Right       Node
	OperatorLoc Span
}

// CapturePatternNode is the pattern a => b.
type CapturePatternNode struct {
	Base
	Value       Node
	Target      *LocalVariableTargetNode
	OperatorLoc Span
}

// ArrayPatternNode is the pattern [a, *b].
type ArrayPatternNode struct {
	Base
	Constant   Node
	Requireds  []Node
	Rest       Node
	Posts      []Node
	OpeningLoc Span
	ClosingLoc Span
}

// FindPatternNode is the pattern [*, a, *].
type FindPatternNode struct {
	Base
	Constant   Node
	Left       *SplatNode
	Requireds  []Node
	Right      *SplatNode
	OpeningLoc Span
	ClosingLoc Span
}

// HashPatternNode is the pattern {a: 1, **b}.
type HashPatternNode struct {
	Base
	Constant   Node
	Elements   []Node
	Rest       Node
	OpeningLoc Span
	ClosingLoc Span
}

// PinnedVariableNode is the pattern ^a.
type PinnedVariableNode struct {
	Base
	Variable Node
}

// PinnedExpressionNode is the pattern ^(a).
type PinnedExpressionNode struct {
	Base
	Expression Node
}
