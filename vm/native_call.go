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
	inlineDepth    = 8
)

// classOf returns the class of variable i, or nil if that is not known.
func (c *translator) classOf(i int) *object.Class {
	switch v := &c.vars[i]; {
	case v.form == formInt:
		return c.t.Classes.Integer
	case v.form == formFloat:
		return c.t.Classes.Float
	case v.form == formConstant && (v.value.IsImmediate() && !v.value.Is(object.KindBignum) || object.ExistingSingletonClass(*v.value) != nil):
		return c.t.ClassOf(*v.value) // any other object may yet get a singleton class
	default:
		return v.class
	}
}

// checkClass jumps to fail, or with no label misses, unless variable i is an instance of just class.
func (c *translator) checkClass(i int, class *object.Class, fail jit.Label) {
	if c.classOf(i) == class {
		return
	}
	l, pointer, classes := layout(), c.pointerOf(i), &c.t.Classes
	fail = c.orMiss(fail)
	for _, v := range [...]Value{object.Nil, object.False, object.True, object.Int(0), object.Float(0)} {
		if c.t.ClassOf(v) == class {
			if c.branch(pointer, jit.NotEqual, addressOf(v.Header()), fail); !v.Truthy() {
				c.move(jit.In(jit.Temp), c.bitsOf(i))
				c.branch(jit.In(jit.Temp), jit.NotEqual, jit.Imm(v.Int64()), fail)
			}
			return
		}
	}
	if !pointer.IsReg() {
		c.move(jit.In(jit.Temp), pointer)
		pointer = jit.In(jit.Temp)
	}
	if truthy, known := c.vars[i].truth(); !known || !truthy {
		c.branch(pointer, jit.Equal, jit.Imm(0), fail)
	}
	for kind := object.KindSymbol; kind != 0 && class != classes.BasicObject; kind++ {
		if c.t.KindClass(kind) == class {
			c.branch(jit.At(pointer.Reg, l.kind).Narrow(1), jit.NotEqual, jit.Imm(int64(kind)), fail)
			c.branch(jit.At(pointer.Reg, l.class), jit.NotEqual, jit.Imm(0), fail)
			return
		}
	}
	c.branch(jit.At(pointer.Reg, l.class), jit.NotEqual, keep(c, class), fail)
}

func (c *translator) assumeClass(i int, class *object.Class) {
	switch classes := &c.t.Classes; class {
	case classes.Integer:
		c.assume(i, formInt)
	case classes.Float:
		c.assume(i, formFloat)
	case classes.NilClass, classes.FalseClass:
	default:
		c.assume(i, formObject)
		c.learnOfObject(i, func(v *variable) { v.class = class })
	}
}

func (c *translator) testClass(i int, class *object.Class, fail jit.Label) {
	c.checkClass(i, class, fail)
	c.assumeClass(i, class)
}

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
	for _, cache := range c.cachesFor(c.op.site(), recv) {
		if cache.target == targetGeneral && cache.code != nil {
			cache.aim(int(c.op.site().argc))
		}
		same := slices.IndexFunc(groups, func(group []*callCache) bool { return group[0].found == cache.found && group[0].code == cache.code })
		switch {
		case cache.target == targetGeneral || cache.target == targetCFunc && c.intrinsicFor(cache) == nil:
			orGo = true
		case same >= 0 && cache.target == targetISeq:
			groups[same] = append(groups[same], cache)
		default:
			groups = append(groups, []*callCache{cache})
		}
	}
	if groups == nil {
		c.callGo()
		return
	}
	if c.vars[recv].form == formAny {
		c.loadPointer(recv)
	}
	try := func(group []*callCache, otherwise jit.Label) {
		c.testClasses(recv, group, otherwise)
		c.relies = append(c.relies, group[0].found)
		c.call(group[0], recv, nil, len(groups) <= 3)
	}
	for i, group := range groups {
		if i == len(groups)-1 && (!orGo || c.classOf(recv) == group[0].class) {
			try(group, 0)
			return
		}
		c.alternative(func(otherwise jit.Label) { try(group, otherwise) })
	}
	c.callGo()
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
	switch site := c.op.site(); cache.target {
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
	default:
		callee := &scope{code: cache.code, flags: frameMethod, method: cache.method}
		if site.block != nil {
			callee.blockFrom, callee.literal = c.scope, site.block
		} else if inherits != nil && inherits.caller == nil {
			callee.blockFrom = inherits
		} else if inherits != nil {
			callee.blockFrom, callee.literal = inherits.blockFrom, inherits.literal
		}
		if mayInline && c.canInline(callee) {
			c.inline(callee, cache.entry, recv, site.argc)
		} else {
			c.callMethod(callee, cache.entry, recv)
		}
	}
}

func (c *translator) super() {
	s, site := c.scope, c.op.site()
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
	owner, argc := c.scope.methodScope(), c.op.site().argc
	switch {
	case owner.literal != nil && owner.literal.start == nil:
		c.leaveFor(exitGuard)
	case owner.literal != nil && owner.literal.directYields>>argc&1 == 0, owner.caller != nil && owner.blockFrom == nil:
		c.callGo()
	case owner.literal != nil && c.canInline(&scope{code: owner.literal, outer: owner.blockFrom}):
		block := &scope{code: owner.literal, flags: frameBlock, outer: owner.blockFrom}
		c.inline(block, owner.literal.start, owner.blockFrom.base, int32(owner.literal.lead))
	default:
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
	for s := c.scope; s != nil; s = s.caller {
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

// inline goes on at entry in a new scope, which gets self and argc arguments.
func (c *translator) inline(callee *scope, entry *op, self int, argc int32) {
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
	for i := range int32(callee.code.locals) {
		if c.pinned = 0; i < argc {
			c.vars[callee.base+1+int(i)] = c.copyOf(c.argument(i))
		} else {
			c.vars[callee.base+1+int(i)] = c.constant(object.Nil)
		}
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
	c.branch(jit.At(jit.Frame, envFlags).Narrow(1), jit.AnyBits, jit.Imm(int64(flagFinish|flagDirty)), c.sideExit(exitPause))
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
