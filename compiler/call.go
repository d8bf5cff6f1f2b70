package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// atMessage returns an emitter for the line of the method's name, which is the one that backtraces show.
func (s *scope) atMessage(n *syntax.CallNode) emitter {
	start := n.Loc.Start
	if n.MessageLoc.Present() {
		start = n.MessageLoc.Start
	}
	return emitter{s, int32(s.lineOf(start)), n.Loc}
}

// methodCall compiles a call, which every operator is too.
//
//	a.m(b)     a; b; send :m
//	m { }      putself; send :m, block
//	a.m = b    putnil; a; b; setn 2; send :m=; pop
func (s *scope) methodCall(n *syntax.CallNode, popped bool) {
	at := s.atMessage(n)
	if s.frozenString(n, at) {
		at.discard(popped)
		return
	}
	var start *label
	if n.Block != nil {
		start = s.here()
	}
	if n.Has(syntax.AttributeWrite) {
		at.result(popped)
	}
	if n.Receiver == nil {
		at.putSelf()
	} else if v, ok := s.calledBlockParam(n); ok {
		at.getProxy(v)
	} else {
		s.value(n.Receiver)
	}
	s.sendTo(n, start, at, popped)
}

// frozenString compiles "text".freeze and -"text", which need no copy.
func (s *scope) frozenString(n *syntax.CallNode, at emitter) bool {
	if !is[*syntax.StringNode](n.Receiver) || n.Arguments != nil || n.Block != nil ||
		n.Has(syntax.SafeNavigation) || !s.enabled(SpecializedInstructions) {
		return false
	}
	op := insns.OptStrFreeze
	if n.Name == "-@" {
		op = insns.OptStrUMinus
	} else if n.Name != "freeze" {
		return false
	}
	at.full(op, 0, s.literal(n.Receiver), s.callInfo(n.Name, site{}, false))
	return true
}

// calledBlockParam recognises block.call, where block is the method's &block.
func (s *scope) calledBlockParam(n *syntax.CallNode) (local, bool) {
	read, ok := n.Receiver.(*syntax.LocalVariableReadNode)
	if !ok || n.Name != "call" {
		return local{}, false
	}
	v := s.lookup(read.Name, read.Depth)
	return v, v.blockParam
}

// sendTo compiles the rest of a call whose receiver is on the stack. start is
// where the call's code began, if it has a block.
func (s *scope) sendTo(n *syntax.CallNode, start *label, at emitter, popped bool) {
	var wasNil *label
	var ways *chooser
	if n.Has(syntax.SafeNavigation) {
		wasNil = s.newLabel()
		at.dup().ifNil(wasNil)
		ways = s.choose(n, "&.")
		ways.count("then", nil, n.Span(), at)
	}
	receiver := s.out.last
	args := s.arguments(n.Arguments, n.Block, at)
	var block *iseq.ISeq
	if literal, ok := n.Block.(*syntax.BlockNode); ok {
		block = s.blockLiteral(literal, s.lineOf(literal.Loc.Start))
	}
	if n.Has(syntax.VariableCall) {
		args.flags |= iseq.VCall
	}
	if n.Has(syntax.IgnoreVisibility) {
		args.flags |= iseq.FCall
	}
	givesValue := n.Has(syntax.AttributeWrite) && !popped
	if givesValue && args.has(iseq.ArgsSplat) {
		at.dup().putInt(-1).send("[]", 1).setn(args.argc + 2).pop()
	} else if givesValue {
		at.setn(args.argc + 1)
	}
	at.convertKeywords(args)

	if n.Name == "new" && block == nil && !args.has(iseq.ArgsBlockArg) && s.enabled(SpecializedInstructions) {
		s.out.insert(receiver, s.aside(func() { at.putNil().swap() }))
		s.inlineNew(args, at)
	} else {
		at.call(n.Name, args, block)
	}
	if block != nil && len(block.Catch) > 0 { // only then can it break
		s.catchBreak(start, block)
	}
	if wasNil != nil {
		done := s.newLabel()
		at.jump(done)
		s.place(wasNil)
		ways.count("else", nil, n.Span(), at)
		s.place(done)
	}
	at.discard(givesValue)
	at.discard(popped)
}

// inlineNew calls initialize directly when new is Class#new. A nil under the
// class holds a place for the object.
//
//	C.new(a)         C; putnil; swap; a; opt_new other; send :initialize; jump done
//	        other:   send :new; swap
//	        done:    pop
func (s *scope) inlineNew(args site, at emitter) {
	other, done := s.newLabel(), s.newLabel()
	counted, private := args, args
	counted.argc += bit(args.has(iseq.Forwarding))
	private.flags |= iseq.FCall
	at.branch(insns.OptNew, other)
	s.out.last.Ref = s.callInfo("new", counted, false)
	at.call("initialize", private, nil).jump(done)
	s.place(other)
	at.call("new", args, nil).swap()
	s.place(done)
	at.pop()
}

// catchBreak makes a break from block land just after the call that was last emitted.
func (s *scope) catchBreak(start *label, block *iseq.ISeq) {
	end := s.here()
	s.catch(iseq.CatchBreak, block, start, end, end)
}

// yield compiles a call of the method's block.
//
//	yield a    a; invokeblock
func (s *scope) yield(n *syntax.YieldNode, at emitter, popped bool) {
	if home, _ := s.home(); home.code.Type != iseq.Method {
		s.fail(n.Loc, "Invalid yield")
	}
	s.usesBlock()
	at.invoke(insns.InvokeBlock, "", s.arguments(n.Arguments, nil, at), nil).discard(popped)
}

// super compiles super with arguments of its own.
//
//	super(a)    putself; a; invokesuper
func (s *scope) super(n *syntax.SuperNode, at emitter, popped bool) {
	start := s.here()
	at.putSelf()
	args := s.arguments(n.Arguments, n.Block, at)
	var block *iseq.ISeq
	if literal, ok := n.Block.(*syntax.BlockNode); ok {
		block = s.blockLiteral(literal, int(at.line))
	} else if n.Block == nil {
		s.usesBlock()
	}
	at.convertKeywords(args)
	at.invokeSuper(args, block)
	s.catchBreak(start, block)
	at.discard(popped)
}

func (at emitter) invokeSuper(args site, block *iseq.ISeq) {
	op := insns.InvokeSuper
	if args.has(iseq.Forwarding) {
		op = insns.InvokeSuperForward
	}
	args.flags |= iseq.Super | iseq.FCall
	at.invoke(op, "", args, block)
}

// implicitSuper compiles a bare super.
//
//	def m(a, *b) = super    putself; getlocal a; getlocal b; splatarray false; invokesuper
func (s *scope) implicitSuper(n *syntax.ForwardingSuperNode, at emitter, popped bool) {
	var start *label
	var block *iseq.ISeq
	if n.Block != nil {
		start, block = s.here(), s.blockLiteral(n.Block, int(at.line))
	} else {
		s.usesBlock()
	}
	at.putSelf()
	args := s.ownArguments(at)
	args.flags |= iseq.ZSuper
	if at.invokeSuper(args, block); block != nil {
		s.catchBreak(start, block)
	}
	at.discard(popped)
}

// ownArguments pushes the present values of the enclosing method's parameters.
func (s *scope) ownArguments(at emitter) (args site) {
	method, level := s.home()
	params := &method.code.Params
	push := func(first, count int) {
		for slot := first; slot < first+count; slot++ {
			at.getLocal(local{slot: slot, level: level})
		}
	}
	if params.Has(iseq.Forwardable) {
		at.getNamed("...")
		return site{flags: iseq.Forwarding}
	}
	args.argc = params.Lead + params.Opt()
	push(0, args.argc)
	if params.Has(iseq.HasRest) {
		push(params.RestIndex, 1)
		at.ref(insns.SplatArray, false)
		if push(params.PostStart, params.Post); params.Post > 0 {
			at.num(insns.NewArray, params.Post).op(insns.ConcatArray)
		}
		args.argc++
		args.flags |= iseq.ArgsSplat
	} else {
		push(params.PostStart, params.Post)
		args.argc += params.Post
	}
	keywords := params.Keywords
	if keywords == nil {
		return args
	}
	args.argc++
	args.flags |= iseq.KwSplat
	if !params.Has(iseq.HasKw) {
		push(keywords.RestIndex, 1)
		return args
	}
	if at.putCore(); params.Has(iseq.HasKwRest) {
		push(keywords.RestIndex, 1)
		at.send("dup", 0)
	} else {
		at.num(insns.NewHash, 0)
	}
	for _, name := range keywords.Names {
		at.putSymbol(name)
		push(method.slotOf(name), 1)
	}
	at.send("core#hash_merge_ptr", 2*len(keywords.Names)+1)
	args.flags |= iseq.KwSplatMut
	return args
}
