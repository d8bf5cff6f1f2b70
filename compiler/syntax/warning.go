package syntax

import (
	"fmt"
	"math"
)

func (p *parser) line(at Span) int { return p.result.Lines.Line(at.Start) }

func (p *parser) warn(at Span, message string) { p.warnIf(false, at, message) }

func (p *parser) warnVerbose(at Span, message string) { p.warnIf(true, at, message) }

func (p *parser) warnIf(verbose bool, at Span, message string) {
	p.result.Warnings = append(p.result.Warnings, Warning{p.line(at), at, message, verbose})
}

// warnOfTest warns of a test whose outcome is plain from its text.
func (p *parser) warnOfTest(n Node, t test) {
	what, verbose := "", true
	switch n.(type) {
	case *StringNode, *InterpolatedStringNode, *SourceFileNode:
		what, verbose = "string ", false
	case *RegularExpressionNode, *InterpolatedRegularExpressionNode:
		if p.opts.Inline {
			return
		}
		what, verbose = "regex ", is[*InterpolatedRegularExpressionNode](n)
	case *SymbolNode, *InterpolatedSymbolNode:
		what = "symbol "
	case *IntegerNode:
		if t == inFlipFlop {
			if !p.opts.Inline {
				p.warn(n.Span(), "integer literal in flip-flop")
			}
			return
		}
	case *FloatNode, *RationalNode, *ImaginaryNode, *SourceLineNode, *SourceEncodingNode:
	default:
		if value := writtenValue(n); value != nil && isPlainLiteral(value) {
			p.warn(value.Span(), "found '= literal' in conditional, should be ==")
		}
		return
	}
	switch t {
	case inCondition:
		p.warnIf(verbose, n.Span(), what+"literal in condition")
	case inFlipFlop:
		p.warnIf(verbose, n.Span(), what+"literal in flip-flop")
	}
}

// writtenValue returns the value of a plain assignment, or nil.
func writtenValue(n Node) Node {
	switch n := n.(type) {
	case *LocalVariableWriteNode:
		return n.Value
	case *InstanceVariableWriteNode:
		return n.Value
	case *ClassVariableWriteNode:
		return n.Value
	case *GlobalVariableWriteNode:
		return n.Value
	case *ConstantWriteNode:
		return n.Value
	case *MultiWriteNode:
		return n.Value
	}
	return nil
}

func isPlainLiteral(n Node) bool {
	switch n.(type) {
	case *ArrayNode, *HashNode, *AssocNode:
		plain := true
		EachChild(n, func(child Node) { plain = plain && isPlainLiteral(child) })
		return plain
	case *StringNode, *SourceFileNode:
		return true
	case *RangeNode:
		return false
	}
	return n.Has(StaticLiteral)
}

// warnIfUseless looks at a statement whose value is dropped, and at the one after it, if any.
func (p *parser) warnIfUseless(n, next Node) {
	var what string
	switch n := n.(type) {
	case *ReturnNode, *BreakNode, *NextNode, *RedoNode, *RetryNode:
		if next != nil {
			p.warnVerbose(next.Span(), "statement not reached")
		}
		return
	case *CallNode:
		if n.Receiver == nil || n.CallOperatorLoc.Present() {
			return
		}
		switch n.Name {
		case "+", "-", "*", "/", "%", "**", "|", "^", "&", "<=>", "<", "<=", ">", ">=", "==", "!=", "+@", "-@":
			what = n.Name
		default:
			return
		}
	case *LocalVariableReadNode, *InstanceVariableReadNode, *ClassVariableReadNode, *GlobalVariableReadNode,
		*BackReferenceReadNode, *NumberedReferenceReadNode:
		what = "a variable"
	case *ConstantReadNode:
		what = "a constant"
	case *ConstantPathNode:
		what = "::"
	case *DefinedNode:
		what = "defined?"
	case *RangeNode:
		what = p.text(n.OperatorLoc)
	case *SelfNode, *NilNode, *TrueNode, *FalseNode:
		what = p.text(n.Span())
	case *IntegerNode, *FloatNode, *RationalNode, *ImaginaryNode, *StringNode, *InterpolatedStringNode, *SymbolNode,
		*RegularExpressionNode, *InterpolatedRegularExpressionNode, *SourceFileNode, *SourceLineNode, *SourceEncodingNode:
		what = "a literal"
	default:
		return
	}
	p.warnVerbose(n.Span(), "possibly useless use of "+what+" in void context")
}

func (p *parser) warnIfLastUseless(body *StatementsNode) {
	if body != nil {
		p.warnIfUseless(body.Body[len(body.Body)-1], nil)
	}
}

// indentation returns the column of offset, and whether only space precedes it on its line.
func (p *parser) indentation(offset int32) (width int, first bool) {
	i := int(offset)
	for i > p.start && (p.src[i-1] == ' ' || p.src[i-1] == '\t') {
		i--
	}
	_, width = indentWidth(p.src[i:offset], math.MaxInt)
	return width, p.atLineStart(i)
}

// warnIndentation warns if the current keyword is not indented like the one that it continues.
func (p *parser) warnIndentation(opener Span) {
	if !opener.Present() || p.result.WarnIndent == Off {
		return
	}
	want, first := p.indentation(opener.Start)
	if !first {
		return
	}
	if got, first := p.indentation(p.tok.Start); first && got != want {
		p.warnIf(p.result.WarnIndent != On, p.tok.Span,
			fmt.Sprintf("mismatched indentations at '%s' with '%s' at %d", p.text(p.tok.Span), p.text(opener), p.line(opener)))
	}
}
