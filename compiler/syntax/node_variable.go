package syntax

// LocalVariableReadNode is x.
type LocalVariableReadNode struct {
	Base
	Name  string
	Depth int
}

// ItLocalVariableReadNode is it.
type ItLocalVariableReadNode struct {
	Base
}

// InstanceVariableReadNode is @x.
type InstanceVariableReadNode struct {
	Base
	Name string
}

// ClassVariableReadNode is @@x.
type ClassVariableReadNode struct {
	Base
	Name string
}

// GlobalVariableReadNode is $x.
type GlobalVariableReadNode struct {
	Base
	Name string
}

// BackReferenceReadNode is $&.
type BackReferenceReadNode struct {
	Base
	Name string
}

// NumberedReferenceReadNode is $1.
type NumberedReferenceReadNode struct {
	Base
	Number int
}

// ConstantReadNode is X.
type ConstantReadNode struct {
	Base
	Name string
}

// ConstantPathNode is A::X, or ::X when Parent is nil.
type ConstantPathNode struct {
	Base
	Parent  Node
	Name    string
	NameLoc Span
}

// LocalVariableWriteNode is x = 1.
type LocalVariableWriteNode struct {
	Base
	Name        string
	Depth       int
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// InstanceVariableWriteNode is @x = 1.
type InstanceVariableWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ClassVariableWriteNode is @@x = 1.
type ClassVariableWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// GlobalVariableWriteNode is $x = 1.
type GlobalVariableWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ConstantWriteNode is X = 1.
type ConstantWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ConstantPathWriteNode is A::X = 1.
type ConstantPathWriteNode struct {
	Base
	Target      *ConstantPathNode
	Value       Node
	OperatorLoc Span
}

// ShareableConstantNode is a constant write under a shareable_constant_value comment.
type ShareableConstantNode struct {
	Base
	Write Node
}

// LocalVariableAndWriteNode is x &&= 1.
type LocalVariableAndWriteNode struct {
	Base
	Value       Node
	Name        string
	Depth       int
	NameLoc     Span
	OperatorLoc Span
}

// LocalVariableOrWriteNode is x ||= 1.
type LocalVariableOrWriteNode struct {
	Base
	Value       Node
	Name        string
	Depth       int
	NameLoc     Span
	OperatorLoc Span
}

// LocalVariableOperatorWriteNode is x += 1.
type LocalVariableOperatorWriteNode struct {
	Base
	Value             Node
	Name              string
	BinaryOperator    string
	Depth             int
	NameLoc           Span
	BinaryOperatorLoc Span
}

// InstanceVariableAndWriteNode is @x &&= 1.
type InstanceVariableAndWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// InstanceVariableOrWriteNode is @x ||= 1.
type InstanceVariableOrWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// InstanceVariableOperatorWriteNode is @x += 1.
type InstanceVariableOperatorWriteNode struct {
	Base
	Name              string
	Value             Node
	BinaryOperator    string
	NameLoc           Span
	BinaryOperatorLoc Span
}

// ClassVariableAndWriteNode is @@x &&= 1.
type ClassVariableAndWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ClassVariableOrWriteNode is @@x ||= 1.
type ClassVariableOrWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ClassVariableOperatorWriteNode is @@x += 1.
type ClassVariableOperatorWriteNode struct {
	Base
	Name              string
	Value             Node
	BinaryOperator    string
	NameLoc           Span
	BinaryOperatorLoc Span
}

// GlobalVariableAndWriteNode is $x &&= 1.
type GlobalVariableAndWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// GlobalVariableOrWriteNode is $x ||= 1.
type GlobalVariableOrWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// GlobalVariableOperatorWriteNode is $x += 1.
type GlobalVariableOperatorWriteNode struct {
	Base
	Name              string
	Value             Node
	BinaryOperator    string
	NameLoc           Span
	BinaryOperatorLoc Span
}

// ConstantAndWriteNode is X &&= 1.
type ConstantAndWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ConstantOrWriteNode is X ||= 1.
type ConstantOrWriteNode struct {
	Base
	Name        string
	Value       Node
	NameLoc     Span
	OperatorLoc Span
}

// ConstantOperatorWriteNode is X += 1.
type ConstantOperatorWriteNode struct {
	Base
	Name              string
	Value             Node
	BinaryOperator    string
	NameLoc           Span
	BinaryOperatorLoc Span
}

// ConstantPathAndWriteNode is A::X &&= 1.
type ConstantPathAndWriteNode struct {
	Base
	Target      *ConstantPathNode
	Value       Node
	OperatorLoc Span
}

// ConstantPathOrWriteNode is A::X ||= 1.
type ConstantPathOrWriteNode struct {
	Base
	Target      *ConstantPathNode
	Value       Node
	OperatorLoc Span
}

// ConstantPathOperatorWriteNode is A::X += 1.
type ConstantPathOperatorWriteNode struct {
	Base
	Target            *ConstantPathNode
	Value             Node
	BinaryOperator    string
	BinaryOperatorLoc Span
}

// CallAndWriteNode is a.x &&= 1.
type CallAndWriteNode struct {
	Base
	Receiver        Node
	ReadName        string
	WriteName       string
	Value           Node
	CallOperatorLoc Span
	MessageLoc      Span
	OperatorLoc     Span
}

// CallOrWriteNode is a.x ||= 1.
type CallOrWriteNode struct {
	Base
	Receiver        Node
	ReadName        string
	WriteName       string
	Value           Node
	CallOperatorLoc Span
	MessageLoc      Span
	OperatorLoc     Span
}

// CallOperatorWriteNode is a.x += 1.
type CallOperatorWriteNode struct {
	Base
	Receiver          Node
	ReadName          string
	WriteName         string
	BinaryOperator    string
	Value             Node
	CallOperatorLoc   Span
	MessageLoc        Span
	BinaryOperatorLoc Span
}

// IndexAndWriteNode is a[i] &&= 1.
type IndexAndWriteNode struct {
	Base
	Receiver    Node
	Arguments   *ArgumentsNode
	Value       Node
	OpeningLoc  Span
	ClosingLoc  Span
	OperatorLoc Span
}

// IndexOrWriteNode is a[i] ||= 1.
type IndexOrWriteNode struct {
	Base
	Receiver    Node
	Arguments   *ArgumentsNode
	Value       Node
	OpeningLoc  Span
	ClosingLoc  Span
	OperatorLoc Span
}

// IndexOperatorWriteNode is a[i] += 1.
type IndexOperatorWriteNode struct {
	Base
	Receiver          Node
	Arguments         *ArgumentsNode
	BinaryOperator    string
	Value             Node
	OpeningLoc        Span
	ClosingLoc        Span
	BinaryOperatorLoc Span
}

// MultiWriteNode is a, *b, c = 1.
type MultiWriteNode struct {
	Base
	Lefts       []Node
	Rest        Node
	Rights      []Node
	Value       Node
	LparenLoc   Span
	RparenLoc   Span
	OperatorLoc Span
}

// MultiTargetNode is the (a, b) of (a, b), c = 1.
type MultiTargetNode struct {
	Base
	Lefts     []Node
	Rest      Node
	Rights    []Node
	LparenLoc Span
	RparenLoc Span
}

// ImplicitRestNode is the last comma of a, = 1.
type ImplicitRestNode struct {
	Base
}

// LocalVariableTargetNode is the x of x, y = 1.
type LocalVariableTargetNode struct {
	Base
	Name  string
	Depth int
}

// InstanceVariableTargetNode is the @x of @x, y = 1.
type InstanceVariableTargetNode struct {
	Base
	Name string
}

// ClassVariableTargetNode is the @@x of @@x, y = 1.
type ClassVariableTargetNode struct {
	Base
	Name string
}

// GlobalVariableTargetNode is the $x of $x, y = 1.
type GlobalVariableTargetNode struct {
	Base
	Name string
}

// ConstantTargetNode is the X of X, y = 1.
type ConstantTargetNode struct {
	Base
	Name string
}

// ConstantPathTargetNode is the A::X of A::X, y = 1.
type ConstantPathTargetNode struct {
	Base
	Parent  Node
	Name    string
	NameLoc Span
}

// CallTargetNode is the a.x of a.x, y = 1.
type CallTargetNode struct {
	Base
	Receiver        Node
	Name            string
	CallOperatorLoc Span
	MessageLoc      Span
}

// IndexTargetNode is the a[i] of a[i], y = 1.
type IndexTargetNode struct {
	Base
	Receiver   Node
	Arguments  *ArgumentsNode
	OpeningLoc Span
	ClosingLoc Span
}

// MatchWriteNode is /(?<x>.)/ =~ s, which assigns x.
type MatchWriteNode struct {
	Base
	Call    *CallNode
	Targets []Node
}
