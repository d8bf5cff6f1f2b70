package errormark

import (
	"github.com/garv-vm/garv/compiler/syntax"
)

// Each function here chooses what to mark of a node. One node may make several
// calls, as a.b += 1 does, so method says which of them failed.

func through(from, to syntax.Span) syntax.Span { return syntax.Span{Start: from.Start, End: to.End} }

// operator is the + of +=.
func operator(assignment syntax.Span) syntax.Span {
	return syntax.Span{Start: assignment.Start, End: assignment.End - 1}
}

// withDot includes the dot before a name, unless that is on the line before.
func withDot(dot, name syntax.Span) syntax.Span {
	if dot.Present() && dot.End == name.Start {
		return through(dot, name)
	}
	return name
}

// constantNamed narrows A::B::C, which one instruction looks up, to the part that ends in name.
func constantNamed(n syntax.Node, name string) syntax.Node {
	for path, ok := n.(*syntax.ConstantPathNode); ok && path.Name != name && path.Parent != nil; path, ok = n.(*syntax.ConstantPathNode) {
		n = path.Parent
	}
	return n
}

// namePart is the name that was not found.
func namePart(n syntax.Node, method string) syntax.Span {
	switch n := n.(type) {
	case *syntax.CallNode:
		span := withDot(n.CallOperatorLoc, n.MessageLoc)
		if n.Has(syntax.AttributeWrite) && n.Arguments != nil && span.Present() { // up to the =
			span.End = max(span.End, n.Arguments.Arguments[len(n.Arguments.Arguments)-1].Span().Start-1)
		}
		return span
	case *syntax.ConstantReadNode:
		return n.Span()
	case *syntax.ConstantPathNode:
		return syntax.Span{Start: n.NameLoc.Start - int32(len("::")), End: n.NameLoc.End}
	case *syntax.CallOperatorWriteNode:
		if method != n.BinaryOperator {
			return withDot(n.CallOperatorLoc, n.MessageLoc)
		}
		return operator(n.BinaryOperatorLoc)
	case *syntax.IndexOperatorWriteNode:
		if method != n.BinaryOperator {
			return through(n.OpeningLoc, n.ClosingLoc)
		}
		return operator(n.BinaryOperatorLoc)
	case *syntax.LocalVariableOperatorWriteNode:
		return operator(n.BinaryOperatorLoc)
	case *syntax.InstanceVariableOperatorWriteNode:
		return operator(n.BinaryOperatorLoc)
	}
	return syntax.Span{}
}

// argumentsPart is the arguments that a method refused.
func argumentsPart(n syntax.Node, method string) syntax.Span {
	switch n := n.(type) {
	case *syntax.CallNode:
		if n.Arguments != nil {
			return n.Arguments.Span()
		}
	case *syntax.CallOperatorWriteNode:
		return n.Value.Span()
	case *syntax.IndexOperatorWriteNode:
		if method != n.BinaryOperator && n.Arguments != nil {
			return n.Arguments.Span()
		}
		return n.Value.Span()
	case *syntax.LocalVariableOperatorWriteNode:
		return n.Value.Span()
	case *syntax.InstanceVariableOperatorWriteNode:
		return n.Value.Span()
	}
	return syntax.Span{}
}

// definitionPart is the name or the opening of n, if it defines a method or a block.
func definitionPart(n syntax.Node) syntax.Span {
	switch n := n.(type) {
	case *syntax.DefNode:
		if n.Receiver != nil {
			return syntax.Span{Start: n.NameLoc.Start - 1, End: n.NameLoc.End}
		}
		return n.NameLoc
	case *syntax.LambdaNode:
		return n.OperatorLoc
	case *syntax.BlockNode:
		return n.OpeningLoc
	}
	return syntax.Span{}
}
