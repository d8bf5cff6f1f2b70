package errormark

import (
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
)

// A marker chooses what to mark of a node.
type marker struct {
	lines *syntax.Lines
	// name is the method or constant that failed. One node may need several, as a.b += 1 and A::B do.
	name string
	// arguments is set to mark what a method refused, and not its name.
	arguments bool
}

func (m marker) part(n syntax.Node) syntax.Span {
	if m.arguments {
		return argumentsPart(n)
	}
	return m.namePart(constantNamed(n, m.name))
}

func through(from, to syntax.Span) syntax.Span { return syntax.Span{Start: from.Start, End: to.End} }

// operator is the + of +=.
func operator(assignment syntax.Span) syntax.Span {
	return syntax.Span{Start: assignment.Start, End: assignment.End - 1}
}

// withDot includes the dot before a name, unless that is on the line before.
func (m marker) withDot(dot, name syntax.Span) syntax.Span {
	if dot.Present() && name.Present() && m.lines.Line(dot.Start) == m.lines.Line(name.Start) {
		return through(dot, name)
	}
	return name
}

// asSetter extends a span through the next = on its line, if a setter failed.
func (m marker) asSetter(span syntax.Span, method string) syntax.Span {
	if span.Present() && strings.HasSuffix(method, "=") {
		rest, _, _ := strings.Cut(m.lines.Source()[span.End:], "\n")
		span.End += int32(strings.IndexByte(rest, '=') + 1)
	}
	return span
}

// constantNamed narrows A::B::C, which one instruction looks up, to the part that ends in name.
func constantNamed(n syntax.Node, name string) syntax.Node {
	for part := n; ; {
		switch constant := part.(type) {
		case *syntax.ConstantPathNode:
			if constant.Name == name {
				return part
			}
			part = constant.Parent
		case *syntax.ConstantReadNode:
			if constant.Name == name {
				return part
			}
			return n
		default:
			return n
		}
	}
}

// namePart is the name that was not found.
func (m marker) namePart(n syntax.Node) syntax.Span {
	switch n := n.(type) {
	case *syntax.CallNode:
		if n.Has(syntax.AttributeWrite) {
			return m.asSetter(m.withDot(n.CallOperatorLoc, n.MessageLoc), n.Name)
		}
		return m.withDot(n.CallOperatorLoc, n.MessageLoc)
	case *syntax.ConstantReadNode:
		return n.Span()
	case *syntax.ConstantPathNode:
		if strings.HasSuffix(m.lines.Source()[:n.NameLoc.Start], "::") {
			return syntax.Span{Start: n.NameLoc.Start - int32(len("::")), End: n.NameLoc.End}
		}
		return n.NameLoc
	case *syntax.ConstantPathOperatorWriteNode:
		if m.name == n.Target.Name {
			return m.namePart(n.Target)
		}
		return operator(n.BinaryOperatorLoc)
	case *syntax.CallOperatorWriteNode:
		if m.name != n.BinaryOperator {
			return m.asSetter(m.withDot(n.CallOperatorLoc, n.MessageLoc), m.name)
		}
		return operator(n.BinaryOperatorLoc)
	case *syntax.IndexOperatorWriteNode:
		if m.name != n.BinaryOperator {
			return m.asSetter(through(n.OpeningLoc, n.ClosingLoc), m.name)
		}
		return operator(n.BinaryOperatorLoc)
	case *syntax.LocalVariableOperatorWriteNode:
		return operator(n.BinaryOperatorLoc)
	}
	return syntax.Span{}
}

// argumentsPart is the arguments that a method refused.
func argumentsPart(n syntax.Node) syntax.Span {
	switch n := n.(type) {
	case *syntax.CallNode:
		if n.Arguments != nil {
			return n.Arguments.Span()
		}
	case *syntax.CallOperatorWriteNode:
		return n.Value.Span()
	case *syntax.IndexOperatorWriteNode:
		return syntax.Span{Start: n.OpeningLoc.End, End: n.Value.Span().End}
	case *syntax.LocalVariableOperatorWriteNode:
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
