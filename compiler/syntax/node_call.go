package syntax

// CallNode is a.b(c), a + b, a[i], a.b = c, !a and every other method call.
type CallNode struct {
	Base
	Receiver        Node
	Name            string
	Arguments       *ArgumentsNode
	Block           Node
	CallOperatorLoc Span
	MessageLoc      Span
	OpeningLoc      Span
	ClosingLoc      Span
}

// ArgumentsNode is the arguments of a call, without its block.
type ArgumentsNode struct {
	Base
	Arguments []Node
}

// KeywordHashNode is the k: 1 of f(k: 1).
type KeywordHashNode struct {
	Base
	Elements []Node
}

// SplatNode is the *a of f(*a), or the * of a target or pattern.
type SplatNode struct {
	Base
	Expression  Node
	OperatorLoc Span
}

// BlockArgumentNode is the &b of f(&b).
type BlockArgumentNode struct {
	Base
	Expression  Node
	OperatorLoc Span
}

// ForwardingArgumentsNode is the ... of f(...).
type ForwardingArgumentsNode struct {
	Base
}

// SuperNode is super(a).
type SuperNode struct {
	Base
	Arguments *ArgumentsNode
	Block     Node
	LparenLoc Span
	RparenLoc Span
}

// ForwardingSuperNode is super with no arguments.
type ForwardingSuperNode struct {
	Base
	Block *BlockNode
}

// YieldNode is yield a.
type YieldNode struct {
	Base
	Arguments *ArgumentsNode
	LparenLoc Span
	RparenLoc Span
}

// BlockNode is the { |x| x } of f { |x| x }.
type BlockNode struct {
	Base
	Locals     []string
	Parameters Node
	Body       Node
	OpeningLoc Span
	ClosingLoc Span
}

// LambdaNode is ->(x) { x }.
type LambdaNode struct {
	Base
	Locals      []string
	Parameters  Node
	Body        Node
	OperatorLoc Span
	OpeningLoc  Span
	ClosingLoc  Span
}

// BlockParametersNode is |a; b|.
type BlockParametersNode struct {
	Base
	Parameters *ParametersNode
	Locals     []Node
	OpeningLoc Span
	ClosingLoc Span
}

// BlockLocalVariableNode is the b of |a; b|.
type BlockLocalVariableNode struct {
	Base
	Name string
}

// NumberedParametersNode is the parameters of { _1 + _2 }.
type NumberedParametersNode struct {
	Base
	Maximum int
}

// ItParametersNode is the parameters of { it }.
type ItParametersNode struct {
	Base
}

// ParametersNode is a parameter list.
type ParametersNode struct {
	Base
	Requireds   []Node
	Optionals   []Node
	Rest        Node
	Posts       []Node
	Keywords    []Node
	KeywordRest Node
	Block       *BlockParameterNode
}

// RequiredParameterNode is the a of def f(a).
type RequiredParameterNode struct {
	Base
	Name string
}

// OptionalParameterNode is the a = 1 of def f(a = 1).
type OptionalParameterNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// RestParameterNode is the *a of def f(*a).
type RestParameterNode struct {
	Base
	Name        string
	NameLoc     Span
	OperatorLoc Span
}

// RequiredKeywordParameterNode is the a: of def f(a:).
type RequiredKeywordParameterNode struct {
	Base
	Name    string
	NameLoc Span
}

// OptionalKeywordParameterNode is the a: 1 of def f(a: 1).
type OptionalKeywordParameterNode struct {
	Base
	Name    string
	Value   Node
	NameLoc Span
}

// KeywordRestParameterNode is the **a of def f(**a).
type KeywordRestParameterNode struct {
	Base
	Name        string
	NameLoc     Span
	OperatorLoc Span
}

// NoKeywordsParameterNode is the **nil of def f(**nil).
type NoKeywordsParameterNode struct {
	Base
	OperatorLoc Span
}

// ForwardingParameterNode is the ... of def f(...).
type ForwardingParameterNode struct {
	Base
}

// BlockParameterNode is the &b of def f(&b).
type BlockParameterNode struct {
	Base
	Name        string
	NameLoc     Span
	OperatorLoc Span
}

// DefNode is def f(a) = a.
type DefNode struct {
	Base
	Name          string
	Receiver      Node
	Parameters    *ParametersNode
	Body          Node
	Locals        []string
	NameLoc       Span
	EndKeywordLoc Span
	// Standalone says that [Result.ParseDef] can make this node again, and that it is sure to compile.
	Standalone bool
	// MayUseBlock is false if nothing inside yields, calls super or has a block parameter.
	MayUseBlock bool
}

// ClassNode is class A < B; end.
type ClassNode struct {
	Base
	Locals        []string
	ConstantPath  Node
	Superclass    Node
	Body          Node
	Name          string
	EndKeywordLoc Span
}

// SingletonClassNode is class << a; end.
type SingletonClassNode struct {
	Base
	Locals        []string
	Expression    Node
	Body          Node
	OperatorLoc   Span
	EndKeywordLoc Span
}

// ModuleNode is module A; end.
type ModuleNode struct {
	Base
	Locals        []string
	ConstantPath  Node
	Body          Node
	Name          string
	EndKeywordLoc Span
}

// AliasMethodNode is alias a b.
type AliasMethodNode struct {
	Base
	NewName Node
	OldName Node
}

// AliasGlobalVariableNode is alias $a $b.
type AliasGlobalVariableNode struct {
	Base
	NewName Node
	OldName Node
}

// UndefNode is undef a, b.
type UndefNode struct {
	Base
	Names []Node
}
