package syntax

// value returns n, whose value is needed. It refuses an n that always jumps away.
func (p *parser) value(n Node) Node {
	if jump := voidPart(n); jump != nil {
		p.fail(jump.Span(), "unexpected void value expression")
	}
	if write, ok := unwrap(n).(*LocalVariableWriteNode); ok {
		if v, _ := p.lookup(write.Name); v != nil {
			v.used = true // as in if x = gets
		}
	}
	return n
}

// voidPart returns the jump that keeps n from ever having a value, or nil.
func voidPart(n Node) Node {
	switch n := n.(type) {
	case *ReturnNode, *BreakNode, *NextNode, *RedoNode, *RetryNode, *MatchRequiredNode:
		return n
	case *ParenthesesNode:
		return voidPart(n.Body)
	case *StatementsNode:
		if n != nil {
			return voidPart(n.Body[len(n.Body)-1])
		}
	case *ElseNode:
		if n != nil {
			return voidPart(n.Statements)
		}
	case *IfNode:
		return voidBranches(n.Statements, n.Subsequent)
	case *UnlessNode:
		return voidBranches(n.Statements, n.ElseClause)
	case *BeginNode:
		return voidBegin(n)
	}
	return nil
}

func voidBranches(first, second Node) Node {
	if jump := voidPart(first); jump != nil && voidPart(second) != nil {
		return jump
	}
	return nil
}

func voidBegin(n *BeginNode) Node {
	if n.EnsureClause != nil {
		if jump := voidPart(n.EnsureClause.Statements); jump != nil {
			return jump
		}
	}
	for clause := n.RescueClause; clause != nil; clause = clause.Subsequent {
		if voidPart(clause.Statements) == nil {
			return nil
		}
	}
	if n.ElseClause != nil {
		return voidPart(n.ElseClause)
	}
	return voidPart(n.Statements)
}

// A test is a place where a value counts only as true or false.
type test uint8

const (
	inCondition test = iota
	inFlipFlop
	inNegation
)

// condition gives n the meaning that it has as a test: a range is a
// flip-flop, and a regexp matches the last line read.
func (p *parser) condition(n Node, t test) Node {
	switch n := n.(type) {
	case *AndNode:
		n.Left, n.Right = p.condition(n.Left, inCondition), p.condition(n.Right, inCondition)
	case *OrNode:
		n.Left, n.Right = p.condition(n.Left, inCondition), p.condition(n.Right, inCondition)
	case *ParenthesesNode:
		if body, ok := n.Body.(*StatementsNode); ok && len(body.Body) == 1 {
			body.Body[0] = p.condition(body.Body[0], t)
		}
	case *BeginNode:
		if body := n.Statements; body != nil && len(body.Body) == 1 {
			body.Body[0] = p.condition(body.Body[0], t)
		}
	case *RangeNode:
		n.Left, n.Right = p.condition(n.Left, inFlipFlop), p.condition(n.Right, inFlipFlop)
		return (*FlipFlopNode)(n)
	case *RegularExpressionNode:
		p.warnOfTest(n, t)
		return (*MatchLastLineNode)(n)
	case *InterpolatedRegularExpressionNode:
		p.warnOfTest(n, t)
		return (*InterpolatedMatchLastLineNode)(n)
	default:
		p.warnOfTest(n, t)
	}
	return n
}
