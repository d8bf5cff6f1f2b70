package compiler

import (
	"slices"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A large array or hash is built in batches, to keep the stack small. A long
// run of literals in it becomes a single operand.
const (
	batchSize       = 256
	arrayLiteralRun = 64
	hashLiteralRun  = 2048
)

// A runFinder measures runs of literals, looking at each element once.
type runFinder struct{ end int }

// from returns the run of elements that starts at i and satisfies test.
func (r *runFinder) from(elements []syntax.Node, i int, test func(syntax.Node) bool) []syntax.Node {
	for r.end = max(r.end, i); r.end < len(elements) && test(elements[r.end]); {
		r.end++
	}
	return elements[i:r.end]
}

// splatted pushes what follows a *, which may be the method's anonymous rest parameter.
func (s *scope) splatted(n *syntax.SplatNode, at emitter) {
	if n.Expression == nil {
		at.getNamed("*")
		return
	}
	s.value(n.Expression)
}

// array compiles an array literal, or the values of return a, b.
//
//	[1, 2]        duparray [1, 2]
//	[a, b]        a; b; newarray 2
//	[a, *b, c]    a; newarray 1; b; concattoarray; c; pushtoarray 1
func (s *scope) array(n syntax.Node, elements []syntax.Node, at emitter, popped bool) {
	if n.Has(syntax.StaticLiteral) && len(elements) > 0 {
		if !popped {
			at.ref(insns.DupArray, s.literalArray(elements))
		}
		return
	}
	if len(elements) == 0 && popped {
		return
	}
	started, pending := false, 0 // whether the array exists, and how many values lie above it
	flush := func(always bool) {
		switch {
		case started && pending > 0:
			at.num(insns.PushToArray, pending)
		case !started && (pending > 0 || always):
			at.num(insns.NewArray, pending)
			started = true
		}
		pending = 0
	}
	var runs runFinder
	for i := 0; i < len(elements); i++ {
		switch element := elements[i].(type) {
		case *syntax.SplatNode:
			flush(false)
			s.splatted(element, at)
			if started {
				at.op(insns.ConcatToArray)
			} else {
				at.ref(insns.SplatArray, true)
			}
			started = true
		case *syntax.KeywordHashNode:
			flush(true)
			s.buildHash(element.Elements, s.at(element), hashStyle{})
			if slices.ContainsFunc(element.Elements, is[*syntax.AssocNode]) {
				pending++
			} else {
				at.op(insns.PushToArrayKwSplat)
			}
		default:
			run := runs.from(elements, i, isScalar)
			if len(run) < arrayLiteralRun || i+arrayLiteralRun >= len(elements) {
				s.value(element)
				if pending++; pending >= batchSize {
					flush(false)
				}
				continue
			}
			if flush(false); started {
				at.put(s.literalArray(run)).op(insns.ConcatToArray)
			} else {
				at.ref(insns.DupArray, s.literalArray(run))
			}
			started = true
			i += len(run) - 1
		}
	}
	flush(true)
	at.discard(popped)
}

// hash compiles a hash literal.
func (s *scope) hash(n *syntax.HashNode, at emitter, popped bool) {
	switch {
	case !popped:
		s.buildHash(n.Elements, at, hashStyle{})
	case !n.Has(syntax.StaticLiteral):
		s.pairs(n.Elements, true)
	}
}

// jumpHash compiles the value of return a => b. With a ** in it, CRuby's own
// code underflows the stack, so there the listing is that of a Hash literal.
func (s *scope) jumpHash(n *syntax.KeywordHashNode, at emitter, popped bool) {
	if !popped && slices.ContainsFunc(n.Elements, is[*syntax.AssocSplatNode]) {
		s.buildHash(n.Elements, at, hashStyle{})
	} else if s.pairs(n.Elements, popped); !popped {
		at.num(insns.NewHash, 2*len(n.Elements))
	}
}

// pairs compiles keys and values in turn.
func (s *scope) pairs(elements []syntax.Node, popped bool) {
	for _, element := range elements {
		switch n := element.(type) {
		case *syntax.AssocNode:
			s.compile(n.Key, popped)
			s.compile(n.Value, popped)
		case *syntax.AssocSplatNode:
			if n.Value != nil {
				s.compile(n.Value, popped)
			} else if !popped {
				s.at(n).getNamed("**")
			}
		}
	}
}

type hashStyle struct {
	keywords bool      // it is a call's keywords, so a lone **h is passed as it is
	share    shareable // it is the value of a constant that must be shareable
}

func isStatic(n syntax.Node) bool { return is[*syntax.AssocNode](n) && n.Has(syntax.StaticLiteral) }

// buildHash pushes a hash. After the first batch, the rest are merged into it.
//
//	{a: 1}        duphash {a: 1}
//	{a: b}        putobject :a; b; newhash 2
//	{a: b, **c}   ...; putspecialobject 1; swap; c; send :core#hash_merge_kwd
func (s *scope) buildHash(elements []syntax.Node, at emitter, style hashStyle) {
	started, pending := false, 0
	flush := func() {
		if pending > 0 && started {
			at.send("core#hash_merge_ptr", pending+1)
		} else if pending > 0 {
			at.num(insns.NewHash, pending)
			started = true
		}
		pending = 0
	}
	var runs runFinder
	for i := 0; i < len(elements); i++ {
		if splat, ok := elements[i].(*syntax.AssocSplatNode); ok {
			flush()
			s.mergeSplat(splat, at, started, style.keywords && len(elements) == 1)
			started = true
			continue
		}
		run := runs.from(elements, i, isStatic)
		if style.share.mode == 0 && len(run) > 0 && (i == 0 || len(run) >= hashLiteralRun && i+hashLiteralRun < len(elements)) {
			if flush(); started {
				at.putCore().swap().put(s.literalHash(run)).send("core#hash_merge_kwd", 2)
			} else {
				at.ref(insns.DupHash, s.literalHash(run))
			}
			started = true
			i += len(run) - 1
			continue
		}
		if started && pending == 0 {
			at.putCore().swap()
		}
		assoc := elements[i].(*syntax.AssocNode)
		s.shareableValue(assoc.Key, style.share, false)
		s.shareableValue(assoc.Value, style.share, false)
		if pending += 2; pending >= batchSize {
			flush()
		}
	}
	if flush(); !started {
		at.num(insns.NewHash, 0)
	}
}

// mergeSplat adds **h to the hash on the stack, or starts one with it.
func (s *scope) mergeSplat(n *syntax.AssocSplatNode, at emitter, started, alone bool) {
	literal, _ := n.Value.(*syntax.HashNode)
	empty := is[*syntax.NilNode](n.Value) || literal != nil && len(literal.Elements) == 0
	switch {
	case empty && alone:
		at.putNil()
	case empty && !started:
		at.num(insns.NewHash, 0)
	case empty:
	case alone:
		s.pairs([]syntax.Node{n}, false)
	default:
		if at.putCore(); started {
			at.swap()
		} else {
			at.num(insns.NewHash, 0)
		}
		s.pairs([]syntax.Node{n}, false)
		at.send("core#hash_merge_kwd", 2)
	}
}

// A shareable is the setting of the shareable_constant_value comment for one constant.
type shareable struct {
	mode syntax.Flags
	name iseq.Literal // of the constant, for the error message
}

const shareableFlags = syntax.ShareableLiteral | syntax.ShareableEverything | syntax.ShareableCopy

// shareableValue pushes the value of a constant, or a part of it, deeply frozen as share asks.
func (s *scope) shareableValue(node syntax.Node, share shareable, top bool) {
	if share.mode == 0 {
		s.value(node)
		return
	}
	at := s.at(node)
	if isDeepLiteral(node) {
		at.put(s.literal(node))
		return
	}
	array, _ := node.(*syntax.ArrayNode)
	hash, _ := node.(*syntax.HashNode)
	checked := share.mode == syntax.ShareableLiteral && array == nil && hash == nil
	if top || checked {
		at.putCore()
	}
	switch {
	case array != nil && !array.Has(syntax.ContainsSplat):
		for _, element := range array.Elements {
			s.shareableValue(element, share, false)
		}
		at.num(insns.NewArray, len(array.Elements))
	case hash != nil:
		s.buildHash(hash.Elements, at, hashStyle{share: share})
	default:
		if s.value(node); is[*syntax.InterpolatedStringNode](node) {
			at.send("-@", 0)
		}
	}
	switch {
	case checked:
		at.put(share.name).send("ensure_shareable", 2)
	case top && share.mode == syntax.ShareableCopy:
		at.send("make_shareable_copy", 1)
	case top:
		at.send("make_shareable", 1)
	}
}

// isDeepLiteral reports whether n is made of literals alone, mutable ones included.
func isDeepLiteral(node syntax.Node) bool {
	all := func(nodes ...syntax.Node) bool {
		return !slices.ContainsFunc(nodes, func(n syntax.Node) bool { return !isDeepLiteral(n) })
	}
	switch n := node.(type) {
	case *syntax.TrueNode, *syntax.FalseNode, *syntax.NilNode, *syntax.SymbolNode, *syntax.RegularExpressionNode,
		*syntax.IntegerNode, *syntax.FloatNode, *syntax.RationalNode, *syntax.ImaginaryNode, *syntax.StringNode,
		*syntax.SourceLineNode, *syntax.SourceFileNode, *syntax.SourceEncodingNode:
		return true
	case *syntax.ArrayNode:
		return all(n.Elements...)
	case *syntax.HashNode:
		return all(n.Elements...)
	case *syntax.AssocNode:
		return all(n.Key, n.Value)
	}
	return false
}
