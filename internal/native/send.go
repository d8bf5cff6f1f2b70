package native

import (
	"slices"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// classesFor returns those that variable recv may have, by what is known or else by the op's caches.
func (c *translator) classesFor(recv int) (classes []*object.Class) {
	if known := c.classOf(recv); known != nil {
		return []*object.Class{known}
	}
	for cache := &c.op.Site().Cache; cache != nil && cache.Class != nil; cache = cache.Next {
		classes = append(classes, cache.Class)
	}
	return classes
}

// lookUp returns what the present call does for a receiver of class. A protected
// method is treated as if the caller were one too, which send then checks.
func (c *translator) lookUp(class *object.Class) *vm.CallCache {
	cache := *c.t.Lookup(c.site, class)
	if cache.Found.Defined() && cache.Found.Visibility == object.Protected {
		site := *c.site
		site.Flags |= iseq.FCall
		cache.Fill(c.t, &site, class, cache.Found)
	}
	if c.block.literal != nil || c.block == (passedBlock{}) {
		c.t.Hasten(c.site, &cache)
	}
	return &cache
}

// A group is the classes for which a call does one thing. For x.area, where x has
// been a Circle, a Disc < Circle, and a Square, the code is:
//
//	if x is a Circle or a Disc    the body of Circle#area
//	unless x is a Square, exit    a guard: the interpreter adds a new class to the profile
//	the body of Square#area
//
// If some receiver that has been met is in no group, every test is a plain branch, and the last leads to Go.
type group struct {
	cache   *vm.CallCache
	classes []*object.Class
	call    way
}

// A way translates a call whose method is settled.
type way func(recv int, mayInline bool)

// send translates a call by name. orGo says that some of the op's operands need Go,
// though no cache shows them: it is an operator, and quickOperator has dealt with those.
func (c *translator) send(orGo bool) {
	recv := c.operand(c.op.A)
	// Among very many classes, those in the caches are a chance sample, and a table serves better.
	megamorphic := c.classOf(recv) == nil && c.op.Site().Megamorphic()
	var groups []group
	for _, class := range c.classesFor(recv) {
		cache := c.lookUp(class)
		if megamorphic && (class.IsSingleton() || cache.Target != vm.TargetIvar && cache.Target != vm.TargetIdentity && !c.expandsByClass(cache)) {
			continue
		}
		same := slices.IndexFunc(groups, func(g group) bool { return g.cache.Found == cache.Found && g.cache.Code == cache.Code })
		if call := c.wayOf(cache); call == nil {
			orGo = true
		} else if same >= 0 && c.sharable(cache) && c.sharable(groups[same].cache) {
			groups[same].classes = append(groups[same].classes, class)
		} else {
			groups = append(groups, group{cache, []*object.Class{class}, call})
		}
	}
	if groups != nil && c.vars[recv].form == formAny {
		c.loadPointer(recv) // once, for all the tests
	}
	try := func(g group, otherwise ir.Label) {
		c.testClasses(recv, g.classes, otherwise)
		c.relies = append(c.relies, g.cache.Found)
		if g.cache.Found.Defined() && g.cache.Found.Visibility == object.Protected && c.site.Flags&iseq.FCall == 0 {
			c.testClass(c.operand(0), g.cache.Class, 0)
		}
		g.call(recv, len(groups) <= inlineTargets)
	}
	for i, g := range groups {
		if i == len(groups)-1 && (!orGo && !megamorphic || c.classOf(recv) != nil) {
			try(g, 0)
			return
		}
		c.alternative(func(otherwise ir.Label) { try(g, otherwise) })
	}
	if megamorphic {
		c.callByTable(recv)
	} else {
		c.callOut()
	}
}

// sharable reports whether the code for a call serves any class that has the method.
func (c *translator) sharable(cache *vm.CallCache) bool {
	found := cache.Found
	return found.Defined() && found.Visibility != object.Protected && (found.Def.Type == object.MethodISeq ||
		found.Def.Type == object.MethodCFunc && cache.Target != vm.TargetIdentity && (cache.Target != vm.TargetCFunc || c.expansionFor(cache) == nil))
}

// expandsByClass reports whether the call is an intrinsic that no table can stand in for.
func (c *translator) expandsByClass(cache *vm.CallCache) bool {
	return cache.Target == vm.TargetCFunc && cache.CFunc.DeclaredIntrinsic() >= intrinsic.NumberPositive && c.expansionFor(cache) != nil
}

func (c *translator) testClasses(recv int, classes []*object.Class, otherwise ir.Label) {
	if len(classes) == 1 {
		c.testClass(recv, classes[0], otherwise)
		return
	}
	matched := c.newLabel()
	for _, class := range classes[1:] {
		next := c.newLabel()
		c.checkClass(recv, class, next)
		c.jump(matched)
		c.mark(next)
	}
	c.checkClass(recv, classes[0], otherwise)
	c.mark(matched)
}

// callable reports whether a site may call found, whatever the refinements are.
func callable(site *vm.CallSite, found *object.Callable) bool {
	return found.Defined() && found.Def.Type != object.MethodRefined && (found.Visibility == object.Public || site.Flags&iseq.FCall != 0)
}

// wayOf returns the quickest way to make the call in cache, or nil if that is for the interpreter's handler.
func (c *translator) wayOf(cache *vm.CallCache) way {
	found, bare := cache.Found, c.block == passedBlock{}
	switch {
	case found.Def == nil:
		return c.wayOfMissing(cache.Class)
	case !callable(c.site, found) && (!found.Defined() || found.Def.Type == object.MethodRefined || found.Visibility != object.Protected):
		return nil
	case cache.Target == vm.TargetIvar:
		return func(recv int, _ bool) { c.getIvar(recv, cache.Ivar) }
	case cache.Target == vm.TargetAttrSet:
		return func(recv int, _ bool) { c.setIvar(recv, cache.Ivar, c.argument(0)) }
	case cache.Target == vm.TargetIdentity:
		return func(recv int, _ bool) { c.decideSame(recv, c.argument(0), ir.Equal) }
	case cache.Target == vm.TargetProc && bare:
		return func(recv int, _ bool) { c.callProc(recv) }
	case cache.Target == vm.TargetISeq: // a twin, perhaps
		return func(recv int, mayInline bool) {
			c.callRuby(&scope{code: cache.Code, method: cache.Method}, cache.Entry, recv, c.arguments(), mayInline)
		}
	case cache.Target == vm.TargetCFunc && c.expansionFor(cache) != nil:
		return func(recv int, _ bool) { c.expansionFor(cache)(c, recv) }
	case isSend(found) && c.note.met().names != nil && c.site.Argc > int32(len(c.site.Keywords)) && !c.sending:
		return func(recv int, _ bool) { c.sendByName(cache.Class, recv) }
	case found.Def.Body == vm.OptimizedBlockCall && bare && c.site.Keywords == nil:
		return func(int, bool) { c.yield() }
	case found.Def.Type == object.MethodAlias:
		return c.wayOfMethod(c.t.AliasTarget(found, cache.Class))
	}
	return c.wayOfMethod(found)
}

// wayOfMethod is wayOf for a method that may be called, with nothing known of the receiver.
func (c *translator) wayOfMethod(method *object.Callable) way {
	callee := scope{code: vm.CodeOf(method.Def), method: method}
	switch body := method.Def.Body.(type) {
	case *vm.CFunc:
		cache := &vm.CallCache{Target: vm.TargetCFunc, CFunc: body}
		if c.block == (passedBlock{}) && c.site.Keywords == nil && body.Takes(int(c.site.Argc)) {
			if body.DeclaredIntrinsic() == intrinsic.DoNothing {
				return func(int, bool) { c.define(c.constant(object.Nil)) }
			} else if c.site.IsLeaf(cache) && !c.note.needsFrames {
				return func(recv int, _ bool) { c.callLeaf(vm.Leaf{Method: method, CFunc: body}, recv, c.operandsOfCall()) }
			}
		}
	case *vm.Proc: // of define_method
		code := body.Block().Code()
		if method.Def.Type == object.MethodBMethod && code != nil && (c.block == passedBlock{} || !code.ISeq.Params.Has(iseq.HasBlock)) {
			callee.code, callee.flags, callee.parent = code, vm.FrameBlock|vm.FlagLambda, body.Block().Env()
		}
	}
	if callee.code == nil || !c.canBind(callee.code) {
		return func(recv int, _ bool) { c.callStaged(method, recv) }
	}
	return func(recv int, mayInline bool) {
		callee := callee
		entry, parameters := c.bind(callee.code)
		c.callRuby(&callee, entry, recv, parameters, mayInline && callee.parent == nil)
	}
}

// wayOfMissing calls a method_missing that is written in Ruby.
func (c *translator) wayOfMissing(class *object.Class) way {
	handler := c.method(class, idMethodMissing)
	if !handler.Defined() || handler.Def.Type != object.MethodISeq || c.site.Name == idMethodMissing {
		return nil
	}
	return func(recv int, mayInline bool) {
		// These are for a super that reaches the default one.
		c.move(ir.At(ir.Context, vm.ThreadMissing).Narrow(1), ir.Imm(int64(vm.MissingReasonOf(c.site.Flags))))
		c.move(ir.At(ir.Context, vm.ThreadImplicit).Narrow(1), ir.Imm(min(int64(c.site.Flags&iseq.FCall), 1)))
		args := c.operandsOfCall()
		c.restate(idMethodMissing, c.site.Flags, append([]int{c.temporary(c.constant(c.site.Name.Value()))}, args...))
		c.wayOfMethod(handler)(recv, mayInline)
	}
}

func (c *translator) callRuby(callee *scope, entry *vm.Op, recv int, parameters []parameter, mayInline bool) {
	callee.block = c.block
	if mayInline && c.canInline(callee) {
		c.inline(callee, entry, recv, c.passing(parameters))
	} else {
		c.callMethod(callee, entry, recv, parameters)
	}
}

func (c *translator) callProc(recv int) {
	header := c.loadPointer(recv)
	c.guard(ir.At(header, object.HeaderKind).Narrow(1), ir.Equal, ir.Imm(int64(vm.ProcKind())))
	block := c.fresh(ir.In(header), false)
	c.emit(ir.Add, block, ir.Imm(int64(vm.ProcBlock)))
	c.callBlock(func(ir.Reg) ir.Reg { return block.Reg })
}

// sendByName translates Kernel#send: a direct call for each name that it has been given.
func (c *translator) sendByName(class *object.Class, recv int) {
	args, names := c.operandsOfCall(), c.note.met().names
	if v := &c.vars[args[0]]; v.form == formConstant && v.value.Is(object.KindSymbol) {
		only, _ := v.value.AsSymbol()
		names = []*object.Symbol{only}
	} else {
		c.loadPointer(args[0])
	}
	for _, name := range names {
		c.alternative(func(otherwise ir.Label) {
			c.branch(c.pointerOf(args[0]), ir.NotEqual, keep(c, name), otherwise)
			c.restate(name, c.site.Flags&iseq.KwArg|iseq.FCall, args[1:])
			c.sending = true
			cache := c.lookUp(class)
			c.relies = append(c.relies, cache.Found)
			if call := c.wayOf(cache); call != nil {
				call(recv, len(names) <= inlineTargets || cache.Code != nil && len(cache.Code.Ops) <= inlineSmall/3)
			} else {
				c.callGo()
			}
		})
	}
	if c.note.unpredictable {
		c.callGo()
	} else {
		c.leaveFor(exitGuard)
	}
}

// super depends on the entry of the running method. That of a module differs with each class that includes it.
func (c *translator) super() {
	owner := c.scope.methodScope()
	running := c.note.met().methods
	if owner.caller != nil {
		running = []*object.Callable{owner.method}
	}
	try := func(method *object.Callable) {
		var call way
		if method.Owner.Refinement == nil && method.Def.Type == object.MethodISeq {
			if next := c.t.FindMethodFrom(method.Link.Next(), method.Def.OriginalName); next.Defined() && next.Def.Type != object.MethodRefined {
				c.relies, call = append(c.relies, next), c.wayOfMethod(next)
			}
		}
		if call == nil {
			c.callGo()
		} else {
			call(c.operand(0), len(running) == 1)
		}
	}
	switch {
	case owner.code.ISeq.Type != iseq.Method || len(running) == 0:
		c.callGo()
	case owner.caller != nil:
		try(owner.method)
	default:
		for _, method := range running[1:] {
			c.alternative(func(otherwise ir.Label) {
				c.branch(ir.At(ir.Frame, vm.EnvMethod), ir.NotEqual, keep(c, method), otherwise)
				try(method)
			})
		}
		c.guard(ir.At(ir.Frame, vm.EnvMethod), ir.Equal, keep(c, running[0]))
		try(running[0])
	}
}

func (c *translator) yield() {
	owner, argc := c.scope.methodScope(), c.site.Argc
	literal := owner.block.literal
	switch {
	case c.site.Keywords != nil:
		c.callGo()
	case literal != nil && literal.Start == nil:
		c.leaveFor(exitGuard)
	case literal != nil && literal.Simple && c.canInline(&scope{code: literal, outer: owner.block.from}):
		parameters := c.passing(c.arguments()[:min(int(argc), literal.Lead)])
		if argc == 1 && literal.Autosplat {
			parameters = c.spreading(c.argument(0), literal.Lead)
		}
		c.inline(&scope{code: literal, flags: vm.FrameBlock, outer: owner.block.from}, literal.Start, owner.block.from.base, parameters)
	case literal != nil && literal.Simple && literal.Autosplat && argc == 1 && literal.Lead > 1 && literal.Lead <= vm.MaxDirectYield && !c.note.unpredictable:
		list := c.argument(0)
		c.testSort(list, sortArray, 0)
		c.guard(c.lengthOf(list), ir.GreaterOrEqual, ir.Imm(int64(literal.Lead)))
		c.restate(c.site.Name, c.site.Flags, c.spread(list, object.ArrayData, literal.Lead))
		c.callOwnBlock()
	case literal != nil && literal.DirectYields>>argc&1 == 0, owner.caller != nil && owner.block.from == nil:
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
