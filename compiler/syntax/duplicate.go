package syntax

import (
	"fmt"
	"strconv"

	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/quote"
)

// A literalKey is equal for two literals that have equal values.
type literalKey struct {
	class byte   // ':' for a symbol, '"' for a string, and 0 for others
	text  string // for those others, what inspect shows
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
	case *FloatNode:
		return literalKey{text: floatfmt.String(n.Value)}, true
	case *RationalNode:
		return literalKey{text: fmt.Sprintf("(%v/%v)", n.Numerator, n.Denominator)}, true
	case *ImaginaryNode, *RegularExpressionNode, *NilNode, *TrueNode, *FalseNode, *SourceEncodingNode:
		return literalKey{text: p.text(n.Span())}, true
	}
	return literalKey{}, false
}

func (p *parser) inspect(k literalKey) string {
	switch k.class {
	case ':':
		return quote.Symbol(k.text, p.enc)
	case '"':
		return quote.String(k.text, p.enc)
	}
	return k.text
}

func (p *parser) warnDuplicateKeys(pairs []Node) {
	if len(pairs) > 1 {
		seen := make(map[literalKey]Span, len(pairs))
		for _, pair := range pairs {
			p.compareKey(pair, pair.Span().Start, seen, 0)
		}
	}
}

// compareKey compares the key of a pair, or the keys within **{...}, with
// those that came before the offset start. Later ones were compared with each
// other when their own hash ended.
func (p *parser) compareKey(pair Node, start int32, seen map[literalKey]Span, depth int) {
	const maxSplats = 8 // deeper ones would be visited once for each level
	switch pair := pair.(type) {
	case *AssocSplatNode:
		if hash, ok := pair.Value.(*HashNode); ok && depth < maxSplats {
			for _, inner := range hash.Elements {
				p.compareKey(inner, start, seen, depth+1)
			}
		}
	case *AssocNode:
		if key, ok := p.keyOf(pair.Key); ok {
			if first, ok := seen[key]; ok && first.Start < start {
				p.warn(first, fmt.Sprintf("key %s is duplicated and overwritten on line %d", p.inspect(key), p.line(pair.Loc)))
			}
			seen[key] = pair.Key.Span()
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
