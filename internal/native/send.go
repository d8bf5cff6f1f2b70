package native

import (
	"slices"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// cachesFor returns what site does for each class that variable recv may have.
func (c *translator) cachesFor(site *vm.CallSite, recv int) (caches []*vm.CallCache) {
	known := c.classOf(recv)
	for cache := &site.Cache; cache != nil && cache.Class != nil; cache = cache.Next {
		if known == nil || known == cache.Class {
			caches = append(caches, c.t.Lookup(site, cache.Class))
		}
	}
	if known != nil && caches == nil {
		caches = []*vm.CallCache{c.t.Lookup(site, known)}
	}
	return caches
}

// A plan is how one call site is to be translated. For x.area, where x has been
// a Circle, a Disc < Circle, and a Hash, it is:
//
//	if x is a Circle or a Disc    the body of Circle#area    a group: classes that share a method
//	otherwise                     Go makes the call          the fallback
//
// Had x never been a Hash, there would be no fallback: the last test would be a
// guard, and a new class would leave for the interpreter and be profiled.
type plan struct {
	groups [][]*vm.CallCache
	// fallback is set if some receiver that has been met is in no group.
	fallback bool
	// megamorphic is set if the site has met more classes than its caches hold.
	// Its Ruby methods are then not tested for one by one, but found in a table.
	megamorphic bool
	// someLeaf is set if the fallback has work that needs no frames, and
	// framed if it has work that does. Only without the latter is it a leaf call.
	someLeaf, framed bool
}

// planSend sorts the methods that the present call has reached.
func (c *translator) planSend(recv int, orGo bool) plan {
	p := plan{
		megamorphic: c.classOf(recv) == nil && c.site.Megamorphic() && c.site.Flags&vm.IrregularArguments == 0,
		someLeaf:    orGo && c.op.Fast >= vm.FirstOperator, // an operator's fast path in Go is a leaf
		framed:      c.note.needsFrames,
	}
	p.fallback = orGo || p.megamorphic
	for _, cache := range c.cachesFor(c.site, recv) {
		// Among very many classes, those in the caches are a chance sample, and a singleton may never come again.
		inRuby := cache.Target == vm.TargetISeq && !cache.Code.Builtin
		if p.megamorphic && (inRuby || cache.Class.IsSingleton() && cache.Target != vm.TargetIvar) {
			p.framed = p.framed || !c.site.IsLeaf(cache)
			continue
		}
		c.t.Hasten(c.site, cache)
		cache = c.permitted(cache)
		if !c.canCall(cache) {
			p.fallback, p.someLeaf = true, true
			p.framed = p.framed || !c.site.IsLeaf(cache)
			continue
		}
		// Only Ruby code can be shared: the other targets depend on the class or its shapes.
		same := slices.IndexFunc(p.groups, func(group []*vm.CallCache) bool { return group[0].Found == cache.Found && group[0].Code == cache.Code })
		if same >= 0 && cache.Target == vm.TargetISeq && cache.Found.Visibility != object.Protected {
			p.groups[same] = append(p.groups[same], cache)
		} else {
			p.groups = append(p.groups, []*vm.CallCache{cache})
		}
	}
	return p
}

// send translates a call by its plan. orGo says that there must be a fallback,
// because the op is an operator that has met operands which only Go can handle.
func (c *translator) send(orGo bool) {
	recv := c.operand(c.op.A)
	p := c.planSend(recv, orGo)
	if p.groups != nil && c.vars[recv].form == formAny {
		c.loadPointer(recv) // once, for all the tests
	}
	try := func(group []*vm.CallCache, otherwise ir.Label) {
		c.testClasses(recv, group, otherwise)
		c.relies = append(c.relies, group[0].Found)
		if group[0].Found.Visibility == object.Protected && c.site.Flags&iseq.FCall == 0 {
			c.testClass(c.operand(0), group[0].Class, 0) // the caller must be one too
		}
		c.call(group[0], recv, nil, len(p.groups) <= inlineTargets)
	}
	for i, group := range p.groups {
		if i == len(p.groups)-1 && (!p.fallback || c.classOf(recv) == group[0].Class) {
			try(group, 0)
			return
		}
		c.alternative(func(otherwise ir.Label) { try(group, otherwise) })
	}
	switch {
	case p.megamorphic && p.framed:
		c.callByTable(recv)
	case p.someLeaf && !p.framed && !p.megamorphic:
		c.define(c.callLeaf())
	default:
		c.callGo() // which still tries each call as a leaf first, if that may do
	}
}

// permitted returns cache, or for a protected method, one for a caller of the same class.
func (c *translator) permitted(cache *vm.CallCache) *vm.CallCache {
	if !cache.Found.Defined() || cache.Found.Visibility != object.Protected || c.site.Flags&iseq.FCall != 0 {
		return cache
	}
	site, own := *c.site, new(vm.CallCache)
	site.Flags |= iseq.FCall
	own.Fill(c.t, &site, cache.Class, cache.Found)
	if own.Target == vm.TargetGeneral {
		return cache
	}
	return own
}

// canCall reports whether native code can make the present call of the method in cache.
func (c *translator) canCall(cache *vm.CallCache) bool {
	if cache.Target == vm.TargetGeneral && cache.Code != nil {
		cache.Aim(int(c.site.Argc))
	}
	switch found := cache.Found; {
	case cache.Target == vm.TargetCFunc:
		return c.expansionFor(cache) != nil
	case cache.Target != vm.TargetGeneral:
		return true
	case !found.Defined() || found.Visibility != object.Public && c.site.Flags&iseq.FCall == 0 || c.site.Flags&vm.IrregularArguments&^iseq.KwArg != 0:
		return false
	}
	if code := vm.CodeOf(cache.Found.Def); code != nil {
		return c.canBind(code)
	}
	switch body := cache.Found.Def.Body.(type) {
	case *vm.Proc:
		code := body.Block().Code()
		return cache.Found.Def.Type == object.MethodBMethod && code != nil && code.Simple && code.Lead == int(c.site.Argc) && c.site.Keywords == nil && c.site.Block == nil
	case vm.Optimized:
		owner := c.scope.methodScope()
		return c.site.Keywords == nil && c.site.Block == nil && c.skipped == 0 &&
			(body == vm.OptimizedSend && c.note.names != nil && len(*c.note.names) > 0 || body == vm.OptimizedBlockCall && owner.caller == nil && owner.code.ISeq.Type == iseq.Method)
	}
	return false
}

func (c *translator) testClasses(recv int, group []*vm.CallCache, otherwise ir.Label) {
	if len(group) == 1 {
		c.testClass(recv, group[0].Class, otherwise)
		return
	}
	matched := c.newLabel()
	for _, cache := range group[1:] {
		next := c.newLabel()
		c.checkClass(recv, cache.Class, next)
		c.jump(matched)
		c.mark(next)
	}
	c.checkClass(recv, group[0].Class, otherwise)
	c.mark(matched)
}

// call translates the call of the method in cache. inherits, if not nil, is the scope whose block super passes on.
func (c *translator) call(cache *vm.CallCache, recv int, inherits *scope, mayInline bool) {
	switch cache.Target {
	case vm.TargetIvar:
		c.getIvar(recv, cache.Ivar)
	case vm.TargetAttrSet:
		c.setIvar(recv, cache.Ivar, c.argument(0))
	case vm.TargetIdentity:
		c.decideSame(recv, c.argument(0), ir.Equal)
	case vm.TargetCFunc:
		c.expansionFor(cache)(c, recv)
	case vm.TargetProc:
		header := c.loadPointer(recv)
		c.guard(ir.At(header, object.HeaderKind).Narrow(1), ir.Equal, ir.Imm(int64(vm.ProcKind())))
		block := c.fresh(ir.In(header), false)
		c.emit(ir.Add, block, ir.Imm(int64(vm.ProcBlock)))
		c.callBlock(func(ir.Reg) ir.Reg { return block.Reg })
	case vm.TargetISeq:
		c.callRuby(&scope{code: cache.Code, method: cache.Method}, cache.Entry, recv, c.arguments(), inherits, mayInline)
	default:
		switch body := cache.Found.Def.Body.(type) {
		case *vm.Proc:
			callee := &scope{code: body.Block().Code(), flags: vm.FrameBlock | vm.FlagLambda, method: cache.Found, parent: body.Block().Env()}
			c.callMethod(callee, callee.code.Start, recv, c.arguments())
		case vm.Optimized:
			if body == vm.OptimizedSend {
				c.sendByName(cache.Class, recv)
			} else {
				c.callOwnBlock()
			}
		default:
			code := vm.CodeOf(cache.Found.Def)
			entry, parameters := c.bind(code)
			c.callRuby(&scope{code: code, method: cache.Found}, entry, recv, parameters, inherits, mayInline)
		}
	}
}

func (c *translator) callRuby(callee *scope, entry *vm.Op, recv int, parameters []parameter, inherits *scope, mayInline bool) {
	if c.site.Block != nil {
		callee.blockFrom, callee.literal = c.scope, c.site.Block
	} else if inherits != nil && inherits.caller == nil {
		callee.blockFrom = inherits
	} else if inherits != nil {
		callee.blockFrom, callee.literal = inherits.blockFrom, inherits.literal
	}
	if mayInline && c.canInline(callee) {
		c.inline(callee, entry, recv, c.passing(parameters))
	} else {
		c.callMethod(callee, entry, recv, parameters)
	}
}

// sendByName translates Kernel#send: a direct call for each name that it has been given.
func (c *translator) sendByName(class *object.Class, recv int) {
	site, name, names := c.site, c.argument(0), *c.note.names
	if v := &c.vars[name]; v.form == formConstant && v.value.Is(object.KindSymbol) {
		only, _ := v.value.AsSymbol()
		names = []*object.Symbol{only}
	} else {
		c.loadPointer(name)
	}
	try := func(symbol *object.Symbol, otherwise ir.Label) {
		c.branch(c.pointerOf(name), ir.NotEqual, keep(c, symbol), otherwise)
		c.site, c.skipped = &vm.CallSite{Name: symbol, Argc: site.Argc - 1, Flags: iseq.FCall}, 1
		if cache := c.t.Lookup(c.site, class); cache.Target != vm.TargetCFunc && c.canCall(cache) {
			c.relies = append(c.relies, cache.Found)
			c.call(cache, recv, nil, len(names) <= inlineTargets || cache.Code != nil && len(cache.Code.Ops) <= inlineSmall/3)
		} else {
			c.site = site
			c.callGo()
		}
		c.site, c.skipped = site, 0
	}
	for _, symbol := range names {
		c.alternative(func(otherwise ir.Label) { try(symbol, otherwise) })
	}
	if c.note.unpredictable {
		c.callGo()
	} else {
		c.leaveFor(exitGuard)
	}
}

func (c *translator) super() {
	s, site := c.scope, c.site
	cache := &site.Cache
	if s.code.ISeq.Type != iseq.Method || site.Overriding == nil || cache.Found.Stale() || cache.Target != vm.TargetISeq || s.caller != nil && s.method != site.Overriding {
		c.callGo()
		return
	}
	if s.caller == nil {
		c.guard(ir.At(ir.Frame, vm.EnvMethod), ir.Equal, keep(c, site.Overriding))
	}
	c.relies = append(c.relies, cache.Found)
	c.call(cache, c.operand(0), s, true)
}

func (c *translator) yield() {
	owner, argc := c.scope.methodScope(), c.site.Argc
	literal := owner.literal
	switch {
	case literal != nil && literal.Start == nil:
		c.leaveFor(exitGuard)
	case literal != nil && literal.Simple && c.canInline(&scope{code: literal, outer: owner.blockFrom}):
		parameters := c.passing(c.arguments()[:min(int(argc), literal.Lead)])
		if argc == 1 && literal.Autosplat {
			parameters = c.spreading(c.argument(0), literal.Lead)
		}
		c.inline(&scope{code: literal, flags: vm.FrameBlock, outer: owner.blockFrom}, literal.Start, owner.blockFrom.base, parameters)
	case literal != nil && literal.DirectYields>>argc&1 == 0, owner.caller != nil && owner.blockFrom == nil:
		c.callGo()
	default:
		c.callOwnBlock()
	}
}

// callOwnBlock calls the block that the present method was given.
func (c *translator) callOwnBlock() {
	owner := c.scope.methodScope()
	c.callBlock(func(top ir.Reg) ir.Reg {
		env := c.fresh(ir.In(top), false)
		for range c.scope.depth - owner.depth {
			c.move(env, ir.At(env.Reg, vm.FrameCaller))
		}
		if owner.code.ISeq.Type != iseq.Method {
			c.toOutermost(env.Reg)
		}
		c.move(env, ir.At(env.Reg, vm.EnvBlock))
		return env.Reg
	})
}

// toOutermost moves a register from an env to that of its method.
func (c *translator) toOutermost(env ir.Reg) {
	again, done := c.newLabel(), c.newLabel()
	c.mark(again)
	c.branch(ir.At(env, vm.EnvParent), ir.Equal, ir.Imm(0), done)
	c.move(ir.In(env), ir.At(env, vm.EnvParent))
	c.jump(again)
	c.mark(done)
}
