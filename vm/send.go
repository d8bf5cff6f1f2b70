package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// sendCFunc makes the call that f is at, whose cache has targetCFunc.
func (t *Thread) sendCFunc(f *frame, cache *callCache, block *Block) (Value, error) {
	o, callee := f.pc, f.callee
	argc := (*callSite)(o.data).argc
	if callee == nil || len(callee.window) <= int(argc) {
		return t.step(f, o)
	}
	window := unsafe.SliceData(callee.window)
	*window = *slot(f.slots, o.a)
	for i := range argc {
		*slot(window, (1+i)*valueSize) = o.argument(f.slots, i, argc)
	}
	return t.invokeCFunc(callee, 0, int(argc), cache.method, cache.cfunc, block)
}

// sendGeneral makes any call of a method by name.
func (t *Thread) sendGeneral(f *frame, o *op) (Value, error) {
	site := (*callSite)(o.data)
	if site.block != nil {
		if err := t.warnOfUnusedBlock(*slot(f.slots, o.a), site.name); err != nil {
			return object.Nil, err
		}
	}
	var c calling
	if err := t.stageCall(&c, f, o, site); err != nil {
		return object.Nil, err
	}
	class := t.ClassOf(c.frame.window[0])
	if t.noting() {
		t.noteCallCache(f, o, class)
	}
	return t.sendCached(&c, f, site, t.lookup(site, class))
}

// sendCached makes a staged call, and teaches the cache what that shows.
func (t *Thread) sendCached(c *calling, f *frame, site *callSite, cache *callCache) (Value, error) {
	switch recv := c.frame.window[0]; {
	case cache.target == targetIvar:
		return t.getIvar(recv, cache.ivar), nil
	case cache.target == targetAttrSet:
		v := c.frame.window[1]
		return v, t.setIvar(recv, cache.ivar, v)
	case cache.target == targetISeq && cache.code.builtin && !t.tracesOps():
		return t.enter(c, frameMethod, cache.code, nil, cache.method)
	case cache.target == targetGeneral && cache.code != nil:
		cache.aim(int(site.argc))
	}
	if cache.allowed {
		if body, ok := cache.method.Def.Body.(*methodBody); ok {
			return t.enter(c, frameMethod, body.code, nil, cache.method)
		}
		return t.invoke(c, cache.method, &f.env)
	}
	return t.send(c, cache.found.Name, cache.found, &f.env)
}

// stageCall puts the receiver and arguments of a call into the next frame.
func (t *Thread) stageCall(c *calling, f *frame, o *op, site *callSite) (err error) {
	c.flags, c.keywords = site.flags, site.keywords
	argc := site.argc
	var rest *forwarded
	var keywords *object.Hash

	// Conversions run Ruby code, so they come before anything is staged.
	switch {
	case site.flags&iseq.Forwarding != 0:
		argc--
		rest, _ = forwardedType.Of(o.argument(f.slots, argc, site.argc))
		c.block = f.outermost().block
	case site.flags&iseq.ArgsBlockArg != 0:
		argc--
		if t.noting() {
			t.noteBlockArgument(o.argument(f.slots, argc, site.argc))
		}
		if c.block, err = t.toBlock(&f.env, o.argument(f.slots, argc, site.argc)); err != nil {
			return err
		}
	case site.flags&iseq.Super != 0:
		c.block = f.outermost().block
	}
	if site.flags&iseq.KwSplat != 0 {
		argc--
		if v := o.argument(f.slots, argc, site.argc); !v.IsNil() {
			if keywords, err = t.ToHash(v); err != nil {
				return err
			}
		}
	}
	if site.block != nil {
		f.captured.code, c.block = site.block, &f.captured
	}

	if c.frame, err = t.nextFrame(2 + int(argc)); err != nil {
		return err
	}
	c.frame.window[0] = *slot(f.slots, o.a)
	splatAt := int32(-1)
	if site.flags&iseq.ArgsSplat != 0 {
		splatAt = argc - int32(len(site.keywords)) - 1
	}
	for i := range argc {
		v := o.argument(f.slots, i, site.argc)
		if array, ok := v.AsArray(); ok && i == splatAt {
			c.add(array.Elems()...)
		} else {
			c.add(v)
		}
	}
	switch {
	case rest != nil:
		if c.add(rest.args...); rest.kwSplat {
			c.passAsKeywords(false)
		}
		c.keywords = rest.keywords
	case keywords != nil:
		c.add(keywords.Value())
		c.passAsKeywords(site.flags&iseq.KwSplatMut != 0)
	case splatAt >= 0 && site.flags&(iseq.KwSplat|iseq.KwArg) == 0 && c.argc > int(splatAt):
		if last, ok := c.frame.window[c.argc].AsHash(); ok && last.IsRuby2Keywords() {
			c.passAsKeywords(false)
		}
	}
	return t.checkWidth(c.argc)
}

// add stages further arguments.
func (c *calling) add(args ...Value) {
	c.frame.reserve(1 + c.argc + len(args))
	for _, arg := range args {
		c.argc++
		c.frame.window[c.argc] = arg
	}
}

func (t *Thread) yield(f *frame, o *op) (Value, error) {
	var c calling
	if err := t.stageCall(&c, f, o, (*callSite)(o.data)); err != nil {
		return object.Nil, err
	}
	block := f.outermost().block
	if block == nil {
		return object.Nil, t.noBlockError()
	}
	return t.invokeBlock(&c, block, blockContext{self: object.Undef})
}

func (t *Thread) sendSuper(f *frame, o *op) (Value, error) {
	site, running := (*callSite)(o.data), f.runningMethod()
	switch {
	case running == nil:
		return object.Nil, t.RuntimeError("super called outside of method")
	case running.Def.Type == object.MethodBMethod && site.flags&iseq.ZSuper != 0:
		return object.Nil, t.RuntimeError("implicit argument passing of super from method defined by define_method() is not supported. Specify all arguments explicitly.")
	case f.method == nil && running.Owner.Refinement == nil && !t.IsA(f.self(), running.Link.Host()) && !t.IsA(f.self(), running.Owner):
		return object.Nil, t.TypeError("self has wrong type to call super in this context: %s (expected %s)", t.ClassName(f.self()), t.ModuleName(running.Link.Host()))
	}
	var c calling
	if err := t.stageCall(&c, f, o, site); err != nil {
		return object.Nil, err
	}
	if running.Owner.Refinement != nil || running.Def.Type == object.MethodBMethod {
		return t.send(&c, running.Def.OriginalName, t.superMethod(&f.env, running), &f.env)
	}
	if site.overriding != running || site.cache.found.Stale() {
		site.overriding = running
		site.cache.fill(t, site, t.ClassOf(f.self()), t.superMethod(&f.env, running))
	}
	return t.sendCached(&c, f, site, &site.cache)
}

// superMethod returns what super calls from e, which is part of running. From a
// refinement, that is the next refinement or else the refined class's own method.
func (t *Thread) superMethod(e *env, running *object.Callable) *object.Callable {
	name, refinement := running.Def.OriginalName, running.Owner.Refinement
	if refinement == nil {
		return t.FindMethodFrom(running.Link.Next(), name)
	}
	link := refinement.Target.FirstLink()
	if included := t.ClassOf(e.self()).LinkOf(refinement.Target); refinement.Target.IsModule() && included != nil {
		link = included
	}
	return t.resolveRefined(t.FindMethodFrom(link, name), e.currentCREF(), running.Owner)
}

// optNew allocates for the call of initialize that follows, if new is Class#new.
func (t *Thread) optNew(f *frame, o *op) (Value, error) {
	recv := *slot(f.slots, o.a)
	method := t.lookup((*callSite)(o.data), t.ClassOf(recv)).found
	class, ok := recv.AsClass()
	if !ok || !method.Builtin || method.Owner != t.Classes.Class || class.Allocator == nil {
		f.pc = o.jump(o.c)
		return object.Undef, nil
	}
	obj := class.Allocator(class)
	*slot(f.slots, o.a-valueSize), *slot(f.slots, o.a), f.pc = obj, obj, o.next()
	return object.Undef, nil
}
