package compiler

import (
	"slices"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A site describes the arguments that have been pushed for a call.
type site struct {
	argc     int
	flags    iseq.CallFlags
	keywords []string
}

func (c *site) has(flags iseq.CallFlags) bool { return c.flags&flags != 0 }

// arguments pushes the arguments of a call, and its block if that is a &block.
// From the first splat on, positional arguments are gathered in one array.
//
//	m(a, k: b)     a; b                                     argc 2, KWARG
//	m(*a, b)       a; splatarray true; b; pushtoarray 1     argc 1, ARGS_SPLAT
//	m(**a, &b)     a; b                                     argc 1, KW_SPLAT, ARGS_BLOCKARG
func (s *scope) arguments(n *syntax.ArgumentsNode, block syntax.Node, at emitter) (args site) {
	pass, _ := block.(*syntax.BlockArgumentNode)
	if pass == nil {
		if n != nil {
			args = s.positional(n, false, false, at)
		}
		return args
	}
	// How much code the block argument is decides whether a splat is copied, so it is compiled first.
	code := s.aside(func() {
		if pass.Expression == nil {
			s.at(pass).getProxy(s.lookup("&", 0))
		} else {
			s.value(pass.Expression)
		}
	})
	only := code.only()
	if only.is(insns.GetBlockParam) {
		only.Op = insns.GetBlockParamProxy
	}
	if n != nil {
		args = s.positional(n, !only.isInsn(), mayMutate(pass.Expression), at)
	}
	s.out.concat(code)
	args.flags |= iseq.ArgsBlockArg
	return args
}

// positional pushes all but the block argument. Code that runs after a splat
// could change the splatted object, so then the call gets a copy. longBlock says
// that the block argument is such code, and riskyBlock that it may have effects.
func (s *scope) positional(n *syntax.ArgumentsNode, longBlock, riskyBlock bool, at emitter) (args site) {
	loose := 0 // values above the splatted array, yet to join it
	gather := func(last bool) {
		if loose > 0 && last {
			at.num(insns.PushToArray, loose)
		} else if loose > 0 {
			at.num(insns.NewArray, loose).op(insns.ConcatArray)
		}
		loose = 0
	}
	splat := func(copied bool) {
		if args.has(iseq.ArgsSplat) {
			at.op(insns.ConcatToArray)
			return
		}
		at.ref(insns.SplatArray, copied)
		args.argc++
		if args.flags |= iseq.ArgsSplat; copied {
			args.flags |= iseq.ArgsSplatMut
		}
	}
	for i, node := range n.Arguments {
		switch argument := node.(type) {
		case *syntax.SplatNode:
			gather(false)
			s.splatted(argument, at)
			followed := i < len(n.Arguments)-1 || longBlock
			splat(followed && (riskyBlock || !endsInHarmlessKeywords(n)))
		case *syntax.KeywordHashNode:
			gather(false)
			s.keywords(argument, &args, riskyBlock, at)
		case *syntax.ForwardingArgumentsNode:
			gather(true)
			s.usesBlock()
			if home, _ := s.home(); home.code.Params.Has(iseq.Forwardable) {
				at.getNamed("...")
				args.flags |= iseq.Forwarding
				break
			}
			at.getNamed("*")
			splat(false)
			at.getNamed("**").getProxy(s.lookup("&", 0))
			args.argc++
			args.flags |= iseq.KwSplat | iseq.ArgsBlockArg
		default:
			if s.value(node); args.has(iseq.ArgsSplat) {
				loose++
			} else {
				args.argc++
			}
		}
	}
	gather(true)
	return args
}

// keywords pushes keyword arguments: as bare values if their names are all
// known, and otherwise as a hash.
func (s *scope) keywords(n *syntax.KeywordHashNode, args *site, riskyBlock bool, at emitter) {
	splats := slices.ContainsFunc(n.Elements, is[*syntax.AssocSplatNode])
	if !splats && !args.has(iseq.ArgsSplat) && n.Has(syntax.SymbolKeys) {
		s.namedKeywords(n.Elements, args)
		return
	}
	fresh := true
	switch {
	case !splats && !args.has(iseq.ArgsSplat):
		s.pairs(n.Elements, false)
		at.num(insns.NewHash, 2*len(n.Elements))
		fresh = len(n.Elements) > 1
	case splats && len(n.Elements) == 1 && riskyBlock:
		at.putCore().num(insns.NewHash, 0)
		s.buildHash(n.Elements, s.at(n), hashStyle{keywords: true})
		at.send("core#hash_merge_kwd", 2)
	default:
		s.buildHash(n.Elements, s.at(n), hashStyle{keywords: true})
		fresh = !splats || len(n.Elements) > 1
	}
	args.argc++
	if args.flags |= iseq.KwSplat; fresh {
		args.flags |= iseq.KwSplatMut
	}
}

// namedKeywords pushes the values of a: 1, b: 2. Of a repeated name, only the last is passed.
func (s *scope) namedKeywords(elements []syntax.Node, args *site) {
	names := make([]string, len(elements))
	last := make(map[string]int)
	for i, element := range elements {
		names[i] = s.literal(element.(*syntax.AssocNode).Key).(iseq.Symbol).Name
		last[names[i]] = i
	}
	args.keywords = names[:0]
	for i, element := range elements {
		passed := last[names[i]] == i
		if s.compile(element.(*syntax.AssocNode).Value, !passed); passed {
			args.keywords = append(args.keywords, names[i])
		}
	}
	args.argc += len(args.keywords)
	args.flags |= iseq.KwArg
}

// endsInHarmlessKeywords reports whether a call has one splat, and ends in keywords that run no code.
func endsInHarmlessKeywords(n *syntax.ArgumentsNode) bool {
	keywords, ok := n.Arguments[len(n.Arguments)-1].(*syntax.KeywordHashNode)
	return ok && !n.Has(syntax.ContainsMultipleSplats) && !slices.ContainsFunc(keywords.Elements, mayMutate)
}

// mayMutate reports whether evaluating n might change another argument.
func mayMutate(node syntax.Node) bool {
	switch n := node.(type) {
	case nil, *syntax.NilNode, *syntax.TrueNode, *syntax.FalseNode, *syntax.SelfNode, *syntax.IntegerNode,
		*syntax.FloatNode, *syntax.RationalNode, *syntax.ImaginaryNode, *syntax.StringNode, *syntax.SymbolNode,
		*syntax.RegularExpressionNode, *syntax.LambdaNode, *syntax.LocalVariableReadNode,
		*syntax.InstanceVariableReadNode, *syntax.ClassVariableReadNode, *syntax.GlobalVariableReadNode,
		*syntax.BackReferenceReadNode, *syntax.NumberedReferenceReadNode, *syntax.ConstantReadNode:
		return false
	case *syntax.ConstantPathNode:
		_, root := pathNames(n)
		return mayMutate(root)
	case *syntax.ImplicitNode:
		return mayMutate(n.Value)
	case *syntax.AssocNode:
		return mayMutate(n.Key) || mayMutate(n.Value)
	case *syntax.AssocSplatNode:
		return mayMutate(n.Value)
	case *syntax.ArrayNode:
		return slices.ContainsFunc(n.Elements, mayMutate)
	}
	return true
}

// convertKeywords makes to_hash run before the block argument's to_proc.
func (at emitter) convertKeywords(args site) {
	if args.has(iseq.KwSplat) && args.has(iseq.ArgsBlockArg) && !args.has(iseq.KwSplatMut) {
		at.op(insns.SplatKw)
	}
}
