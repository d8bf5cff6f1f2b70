package syntax

import (
	"fmt"
	"strconv"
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

// A literalKey is equal for two literals that have equal values.
type literalKey struct {
	class byte
	text  string
}

func (p *parser) keyOf(n Node) (key literalKey, ok bool) {
	switch n := n.(type) {
	case *SymbolNode:
		return literalKey{':', n.Unescaped}, true
	case *StringNode:
		return literalKey{'"', n.Unescaped}, true
	case *SourceFileNode:
		return literalKey{'"', n.Filepath}, true
	case *SourceLineNode:
		return literalKey{text: strconv.Itoa(p.line(n.Loc))}, true
	case *IntegerNode:
		if n.Big != nil {
			return literalKey{text: n.Big.String()}, true
		}
		return literalKey{text: strconv.FormatInt(n.Value, 10)}, true
	case *FloatNode, *RationalNode, *ImaginaryNode, *RegularExpressionNode, *NilNode, *TrueNode, *FalseNode, *SourceEncodingNode:
		return literalKey{text: p.text(n.Span())}, true
	}
	return literalKey{}, false
}

func (k literalKey) inspect() string {
	switch k.class {
	case ':':
		return ":" + k.text
	case '"':
		return strconv.Quote(k.text)
	}
	return k.text
}

func (p *parser) warnDuplicateKeys(pairs []Node) {
	if len(pairs) < 2 {
		return
	}
	seen := map[literalKey]Span{}
	// A key within **{...} can repeat one outside it. Those within have been compared already.
	add := func(pairs []Node, after int32) {
		for _, e := range pairs {
			if pair, ok := e.(*AssocNode); ok {
				if key, ok := p.keyOf(pair.Key); ok {
					if first, ok := seen[key]; ok && first.Start < after {
						p.warn(first, fmt.Sprintf("key %s is duplicated and overwritten on line %d", key.inspect(), p.line(pair.Loc)))
					}
					seen[key] = pair.Key.Span()
				}
			}
		}
	}
	for i, e := range pairs {
		if splat, ok := e.(*AssocSplatNode); !ok {
			add(pairs[i:i+1], e.Span().Start)
		} else if hash, ok := splat.Value.(*HashNode); ok {
			add(hash.Elements, e.Span().Start)
		}
	}
}

func (p *parser) warnDuplicateWhens(whens []*WhenNode) {
	seen := map[literalKey]Span{}
	for _, when := range whens {
		for _, n := range when.Conditions {
			key, ok := p.keyOf(n)
			if first, repeated := seen[key]; ok && repeated {
				p.warnVerbose(n.Span(), fmt.Sprintf("'when' clause on line %d duplicates 'when' clause on line %d and is ignored",
					p.line(n.Span()), p.line(first)))
			} else if ok {
				seen[key] = n.Span()
			}
		}
	}
}

// indentation returns the column of offset, and whether only space precedes it on its line.
func (p *parser) indentation(offset int32) (width int, first bool) {
	i := int(offset)
	for i > p.start && (p.src[i-1] == ' ' || p.src[i-1] == '\t') {
		i--
	}
	_, width = indentWidth(p.src[i:offset], len(p.src)*8)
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
