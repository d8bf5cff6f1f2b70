package vm

import (
	"slices"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// The limits of inlining, in ops.
const (
	inlineSmall    = 40  // a method
	inlineIterator = 120 // a block, or a method that is given one
	inlineBudget   = 900 // all that one unit inlines
	inlineDepth    = 14
)

// cachesFor returns what site does for each class that variable recv may have.
func (c *translator) cachesFor(site *callSite, recv int) (caches []*callCache) {
	known := c.classOf(recv)
	for cache := &site.cache; cache != nil && cache.class != nil; cache = cache.next {
		if known == nil || known == cache.class {
			caches = append(caches, c.t.lookup(site, cache.class))
		}
	}
	if known != nil && caches == nil {
		caches = []*callCache{c.t.lookup(site, known)}
	}
	return caches
}

// send translates a call: a path for each method that the site has reached and
// native code can run. With orGo, or for the other methods, Go takes what is left.
func (c *translator) send(orGo bool) {
	recv := c.operand(c.op.a)
	var groups [][]*callCache // by method
	leaves := c.op.fast >= firstOperator && orGo
	framed := c.note.needsFrames
	byTable := c.classOf(recv) == nil && c.site.megamorphic() && c.site.flags&irregularArguments == 0
	for _, cache := range c.cachesFor(c.site, recv) {
		if byTable && (cache.target == targetISeq && !cache.code.builtin || cache.class.IsSingleton() && cache.target != targetIvar) {
			framed = framed || !c.t.isLeaf(c.site, cache)
			continue
		}
		c.t.hasten(c.site, cache)
		cache = c.permitted(cache)
		same := slices.IndexFunc(groups, func(group []*callCache) bool { return group[0].found == cache.found && group[0].code == cache.code })
		switch {
		case !c.canCall(cache):
			orGo, leaves, framed = true, true, framed || !c.t.isLeaf(c.site, cache)
		case same >= 0 && cache.target == targetISeq && cache.found.Visibility != object.Protected:
			groups[same] = append(groups[same], cache)
		default:
			groups = append(groups, []*callCache{cache})
		}
	}
	orGo = orGo || byTable
	if groups != nil && c.vars[recv].form == formAny {
		c.loadPointer(recv)
	}
	try := func(group []*callCache, otherwise jit.Label) {
		c.testClasses(recv, group, otherwise)
		c.relies = append(c.relies, group[0].found)
		if group[0].found.Visibility == object.Protected && c.site.flags&iseq.FCall == 0 {
			c.testClass(c.operand(0), group[0].class, 0)
		}
		c.call(group[0], recv, nil, len(groups) <= 3)
	}
	for i, group := range groups {
		if i == len(groups)-1 && (!orGo || c.classOf(recv) == group[0].class) {
			try(group, 0)
			return
		}
		c.alternative(func(otherwise jit.Label) { try(group, otherwise) })
	}
	switch {
	case leaves && !framed && !byTable:
		c.define(c.callLeaf())
	case byTable && framed:
		c.callByTable(recv)
	default:
		c.callGo()
	}
}

// permitted returns cache, or for a protected method, one for a caller of the same class.
func (c *translator) permitted(cache *callCache) *callCache {
	if !cache.found.Defined() || cache.found.Visibility != object.Protected || c.site.flags&iseq.FCall != 0 {
		return cache
	}
	site, own := *c.site, new(callCache)
	site.flags |= iseq.FCall
	if own.fill(c.t, &site, cache.class, cache.found); own.target == targetGeneral {
		return cache
	}
	return own
}

// canCall reports whether native code can make the present call of the method in cache.
func (c *translator) canCall(cache *callCache) bool {
	if cache.target == targetGeneral && cache.code != nil {
		cache.aim(int(c.site.argc))
	}
	switch found := cache.found; {
	case cache.target == targetCFunc:
		return c.intrinsicFor(cache) != nil
	case cache.target != targetGeneral:
		return true
	case !found.Defined() || found.Visibility != object.Public && c.site.flags&iseq.FCall == 0 || c.site.flags&irregularArguments&^iseq.KwArg != 0:
		return false
	}
	switch body := cache.found.Def.Body.(type) {
	case *methodBody:
		return cache.found.Def.Type == object.MethodISeq && c.canBind(body.code)
	case *Proc:
		code := body.block.code
		return cache.found.Def.Type == object.MethodBMethod && code != nil && code.simple && code.lead == int(c.site.argc) && c.site.keywords == nil && c.site.block == nil
	case Optimized:
		owner := c.scope.methodScope()
		return c.site.keywords == nil && c.site.block == nil && c.skipped == 0 &&
			(body == OptimizedSend && c.note.names != nil && len(*c.note.names) > 0 || body == optimizedBlockCall && owner.caller == nil && owner.code.iseq.Type == iseq.Method)
	}
	return false
}

func (c *translator) testClasses(recv int, group []*callCache, otherwise jit.Label) {
	if len(group) == 1 {
		c.testClass(recv, group[0].class, otherwise)
		return
	}
	matched := c.newLabel()
	for _, cache := range group[1:] {
		next := c.newLabel()
		c.checkClass(recv, cache.class, next)
		c.jump(matched)
		c.mark(next)
	}
	c.checkClass(recv, group[0].class, otherwise)
	c.mark(matched)
}

// call translates the call of the method in cache. inherits, if not nil, is the scope whose block super passes on.
func (c *translator) call(cache *callCache, recv int, inherits *scope, mayInline bool) {
	switch cache.target {
	case targetIvar:
		c.getIvar(recv, cache.ivar)
	case targetAttrSet:
		c.setIvar(recv, cache.ivar, c.argument(0))
	case targetIdentity:
		c.decideSame(recv, c.argument(0), jit.Equal)
	case targetCFunc:
		c.intrinsicFor(cache)(c, recv)
	case targetProc:
		header := c.loadPointer(recv)
		c.guard(jit.At(header, layout().kind).Narrow(1), jit.Equal, jit.Imm(int64(procType.Kind())))
		block := c.fresh(jit.In(header), false)
		c.emit(jit.Add, block, jit.Imm(int64(procBlock)))
		c.callBlock(func(jit.Reg) jit.Reg { return block.Reg })
	case targetISeq:
		c.callRuby(&scope{code: cache.code, method: cache.method}, cache.entry, recv, c.arguments(), inherits, mayInline)
	default:
		switch body := cache.found.Def.Body.(type) {
		case *methodBody:
			entry, parameters := c.bind(body.code)
			c.callRuby(&scope{code: body.code, method: cache.found}, entry, recv, parameters, inherits, mayInline)
		case *Proc:
			callee := &scope{code: body.block.code, flags: frameBlock | flagLambda, method: cache.found, parent: body.block.env}
			c.callMethod(callee, callee.code.start, recv, c.arguments())
		case Optimized:
			if body == OptimizedSend {
				c.sendByName(cache.class, recv)
			} else {
				c.callOwnBlock()
			}
		}
	}
}

func (c *translator) callRuby(callee *scope, entry *op, recv int, parameters []parameter, inherits *scope, mayInline bool) {
	if c.site.block != nil {
		callee.blockFrom, callee.literal = c.scope, c.site.block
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
	try := func(symbol *object.Symbol, otherwise jit.Label) {
		c.branch(c.pointerOf(name), jit.NotEqual, keep(c, symbol), otherwise)
		c.site, c.skipped = &callSite{name: symbol, argc: site.argc - 1, flags: iseq.FCall}, 1
		if cache := c.t.lookup(c.site, class); cache.target != targetCFunc && c.canCall(cache) {
			c.relies = append(c.relies, cache.found)
			c.call(cache, recv, nil, len(names) <= 3 || cache.code != nil && len(cache.code.ops) <= inlineSmall/3)
		} else {
			c.site = site
			c.callGo()
		}
		c.site, c.skipped = site, 0
	}
	for _, symbol := range names {
		c.alternative(func(otherwise jit.Label) { try(symbol, otherwise) })
	}
	if c.note.unpredictable {
		c.callGo()
	} else {
		c.leaveFor(exitGuard)
	}
}

func (c *translator) super() {
	s, site := c.scope, c.site
	cache := &site.cache
	if s.code.iseq.Type != iseq.Method || site.overriding == nil || cache.found.Stale() || cache.target != targetISeq || s.caller != nil && s.method != site.overriding {
		c.callGo()
		return
	}
	if s.caller == nil {
		c.guard(jit.At(jit.Frame, envMethod), jit.Equal, keep(c, site.overriding))
	}
	c.relies = append(c.relies, cache.found)
	c.call(cache, c.operand(0), s, true)
}

// methodScope returns the outermost scope of the unit that s is written in.
func (s *scope) methodScope() *scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

func (c *translator) yield() {
	owner, argc := c.scope.methodScope(), c.site.argc
	literal := owner.literal
	switch {
	case literal != nil && literal.start == nil:
		c.leaveFor(exitGuard)
	case literal != nil && literal.simple && c.canInline(&scope{code: literal, outer: owner.blockFrom}):
		parameters := c.passing(c.arguments()[:min(int(argc), literal.lead)])
		if argc == 1 && literal.autosplat {
			parameters = c.spreading(c.argument(0), literal.lead)
		}
		c.inline(&scope{code: literal, flags: frameBlock, outer: owner.blockFrom}, literal.start, owner.blockFrom.base, parameters)
	case literal != nil && literal.directYields>>argc&1 == 0, owner.caller != nil && owner.blockFrom == nil:
		c.callGo()
	default:
		c.callOwnBlock()
	}
}

// callOwnBlock calls the block that the present method was given.
func (c *translator) callOwnBlock() {
	owner := c.scope.methodScope()
	c.callBlock(func(top jit.Reg) jit.Reg {
		env := c.fresh(jit.In(top), false)
		for range c.scope.depth - owner.depth {
			c.move(env, jit.At(env.Reg, frameCaller))
		}
		if owner.code.iseq.Type != iseq.Method {
			c.toOutermost(env.Reg)
		}
		c.move(env, jit.At(env.Reg, envBlock))
		return env.Reg
	})
}

// toOutermost moves a register from an env to that of its method.
func (c *translator) toOutermost(env jit.Reg) {
	again, done := c.newLabel(), c.newLabel()
	c.mark(again)
	c.branch(jit.At(env, envParent), jit.Equal, jit.Imm(0), done)
	c.move(jit.In(env), jit.At(env, envParent))
	c.jump(again)
	c.mark(done)
}

func (c *translator) canInline(callee *scope) bool {
	code, limit := callee.code, inlineSmall
	if callee.literal != nil || callee.outer != nil {
		limit = inlineIterator
	}
	if code.escapes || code.iseq.Params.Has(iseq.HasBlock) || len(code.ops) > limit || c.scope.depth >= inlineDepth {
		return false
	}
	if c.scopes[inlineKey{c.scope, c.op, code, callee.method}] != nil {
		return true
	}
	for s := c.scope; s != nil && !code.builtin; s = s.caller {
		if s.code == code && (s.literal == callee.literal || s.caller == nil && callee.literal == nil) { // recursion
			return false
		}
	}
	return c.inlinedOps+len(code.ops) <= inlineBudget
}

type inlineKey struct {
	caller *scope
	call   *op
	code   *code
	method *object.Callable
}

// inline goes on at entry in a new scope, which gets self, and from local each of its variables.
func (c *translator) inline(callee *scope, entry *op, self int, local func(i int) variable) {
	key, root := inlineKey{c.scope, c.op, callee.code, callee.method}, c.unit.scope
	if known := c.scopes[key]; known != nil {
		callee = known
	} else {
		callee.caller, callee.call, callee.depth, callee.base = c.scope, c.op, c.scope.depth+1, len(c.vars)
		callee.offset, callee.flags = callee.base-root.code.frameSize, callee.flags|flagInlined
		callee.trail = slices.Clip(slices.Clone(c.scope.path(c.op)))
		root.room = max(root.room, callee.offset+callee.code.frameSize)
		c.scopes[key], c.inlinedOps = callee, c.inlinedOps+len(callee.code.ops)
	}
	c.vars = append(c.vars, make([]variable, callee.code.frameSize)...)
	c.vars[callee.base] = c.copyOf(self)
	for i := range callee.code.locals {
		c.pinned = 0
		c.vars[callee.base+1+i] = local(i)
	}
	clear(c.operands())
	c.goTo(callee, entry)
}

// operands returns the variables that only the present call needs.
func (c *translator) operands() []variable {
	_, pushes := c.scope.code.iseq.Insns[c.op.at].Effect()
	stack := c.scope.base + 1 + c.scope.code.locals
	return c.vars[stack+int(c.scope.code.depths[c.op.at+1])-pushes : c.scope.base+c.scope.code.frameSize]
}

// leave returns variable i from s, which is the present scope or, for a return from a block, one around it.
func (c *translator) leave(s *scope, i int) {
	if s.caller != nil {
		c.deliver(s.caller, s.call, i)
		return
	}
	careful := exitPause
	if s == c.scope && c.op.fast == opLeave {
		careful = exitLeave
	}
	c.branch(jit.At(jit.Frame, envFlags).Narrow(1), jit.AnyBits, jit.Imm(int64(flagFinish|flagDirty)), c.sideExit(careful))
	temp, interpreted := jit.In(jit.Temp), c.newLabel()
	c.move(temp, c.bitsOf(i))
	c.move(jit.In(resultPointer), c.pointerOf(i))
	c.move(jit.In(resultBits), temp)
	c.move(jit.In(jit.Frame), jit.At(jit.Frame, frameCaller))
	c.move(temp, jit.At(jit.Frame, frameResume))
	c.branch(temp, jit.Equal, jit.Imm(0), interpreted)
	c.emit(jit.JumpTo, jit.At(jit.Temp, 0), jit.Operand{})
	c.mark(interpreted)
	c.emit(jit.JumpTo, jit.Imm(int64(c.t.native.stubs.returned)), jit.Operand{})
	c.endPath()
}

// deliver makes variable i the result of call, and goes on after that in s.
func (c *translator) deliver(s *scope, call *op, i int) {
	c.vars[s.variable(call.dst)] = c.copyOf(i)
	c.goTo(s, call.next())
}

// throw makes a plain jump of a break or return that stays in the unit and passes no ensure.
func (c *translator) throw(state int32, value int) {
	target := c.scope.outer
	if state == iseq.ThrowReturn {
		target = c.scope.methodScope()
	}
	if c.scope.outer == nil || state != iseq.ThrowBreak && (state != iseq.ThrowReturn || target.code.iseq.Type != iseq.Method) {
		c.leaveFor(exitPause)
		return
	}
	for s, o := c.scope, c.op; ; s, o = s.caller, s.call {
		if s == target && state == iseq.ThrowBreak {
			c.deliver(s, o, value)
			return
		}
		if slices.ContainsFunc(s.code.catchers, func(c catcher) bool { return c.Type == iseq.CatchEnsure && c.Start <= int(o.at) && int(o.at) < c.End }) {
			c.leaveFor(exitPause)
			return
		}
		if s == target {
			c.leave(s, value)
			return
		}
	}
}
