package compiler

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// literal returns the value of a node that needs no code to work it out.
func (s *scope) literal(node syntax.Node) iseq.Literal {
	switch n := node.(type) {
	case nil, *syntax.NilNode:
		return nil
	case *syntax.TrueNode:
		return true
	case *syntax.FalseNode:
		return false
	case *syntax.IntegerNode:
		if n.Big != nil {
			return n.Big
		}
		return n.Value
	case *syntax.FloatNode:
		return n.Value
	case *syntax.RationalNode:
		reduced := new(big.Rat).SetFrac(n.Numerator, n.Denominator)
		return iseq.Rational{Num: reduced.Num(), Den: reduced.Denom()}
	case *syntax.ImaginaryNode:
		return iseq.Complex{Imag: s.literal(n.Numeric)}
	case *syntax.SourceLineNode:
		return int64(s.lineOf(n.Loc.Start))
	case *syntax.SourceEncodingNode:
		return s.encoding
	case *syntax.SourceFileNode:
		return iseq.String{Bytes: cmp.Or(n.Filepath, "<compiled>"), Encoding: iseq.UTF8}
	case *syntax.StringNode:
		return s.text(n, n.Unescaped)
	case *syntax.InterpolatedStringNode:
		return s.joinParts(n.Parts)
	case *syntax.SymbolNode:
		return s.symbol(n.Unescaped, s.text(n, "").Encoding)
	case *syntax.InterpolatedSymbolNode:
		text := s.joinParts(n.Parts)
		return s.symbol(text.Bytes, text.Encoding)
	case *syntax.RegularExpressionNode:
		return s.staticRegexp(n, n.Unescaped)
	case *syntax.MatchLastLineNode:
		return s.staticRegexp(n, n.Unescaped)
	case *syntax.InterpolatedRegularExpressionNode:
		return s.staticRegexp(n, s.joinParts(n.Parts).Bytes)
	case *syntax.InterpolatedMatchLastLineNode:
		return s.staticRegexp(n, s.joinParts(n.Parts).Bytes)
	case *syntax.RangeNode:
		return iseq.Range{Begin: s.literal(n.Left), End: s.literal(n.Right), Exclusive: n.Has(syntax.ExcludeEnd)}
	case *syntax.ArrayNode:
		return s.literalArray(n.Elements)
	case *syntax.HashNode:
		return s.literalHash(n.Elements)
	}
	s.unexpected(node)
	return nil
}

func (s *scope) literalArray(elements []syntax.Node) iseq.Array {
	array := make(iseq.Array, len(elements))
	for i, element := range elements {
		array[i] = s.literal(element)
	}
	return array
}

// literalHash builds a hash. A repeated key keeps its first place and its last value.
func (s *scope) literalHash(elements []syntax.Node) iseq.Hash {
	hash := make(iseq.Hash, 0, len(elements))
	places := make(map[any]int, len(elements))
	for _, element := range elements {
		assoc := element.(*syntax.AssocNode)
		key, value := s.literal(assoc.Key), s.literal(assoc.Value)
		if place, repeated := places[identity(key)]; repeated {
			hash[place].Value = value
			continue
		}
		places[identity(key)] = len(hash)
		hash = append(hash, iseq.Pair{Key: key, Value: value})
	}
	return hash
}

// identity returns a Go map key that two literals share if they are eql?.
func identity(literal iseq.Literal) any {
	switch v := literal.(type) {
	case float64:
		return math.Float64bits(v)
	case iseq.String:
		if isASCII(v.Bytes) {
			return plainText(v.Bytes)
		}
	case iseq.Complex:
		return [1]any{identity(v.Imag)}
	case iseq.Array, iseq.Hash:
		return fmt.Sprintf("%#v", v)
	case *big.Int, iseq.Rational, iseq.Range:
		return fmt.Sprintf("%T %v", v, v)
	}
	return literal
}

// isScalar reports whether n is a literal that can be shared, since using it makes no new object.
func isScalar(n syntax.Node) bool {
	switch n.(type) {
	case *syntax.ArrayNode, *syntax.HashNode, *syntax.RangeNode:
		return false
	}
	return n.Has(syntax.StaticLiteral)
}

// rangeLiteral compiles a range.
//
//	1..2    putobject 1..2
//	a..b    a; b; newrange 0
func (s *scope) rangeLiteral(n *syntax.RangeNode, at emitter, popped bool) {
	if isFixedBound(n.Left) && isFixedBound(n.Right) {
		if !popped {
			at.put(s.literal(n))
		}
		return
	}
	s.optional(n.Left, at, popped)
	s.optional(n.Right, at, popped)
	if !popped {
		at.num(insns.NewRange, bit(n.Has(syntax.ExcludeEnd)))
	}
}

func isFixedBound(n syntax.Node) bool {
	switch n.(type) {
	case nil, *syntax.IntegerNode, *syntax.NilNode:
		return true
	}
	return false
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// is reports whether n is a node of type T.
func is[T syntax.Node](n syntax.Node) bool {
	_, ok := n.(T)
	return ok
}
