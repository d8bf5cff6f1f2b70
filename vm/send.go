package vm

import (
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// sendCFunc makes the call that f is at, whose cache has targetCFunc.
func (t *Thread) sendCFunc(f *Frame, cache *CallCache, block *Block) (Value, error) {
	o, callee := f.pc, f.callee
	argc := (*CallSite)(o.Data).Argc
	if callee == nil || len(callee.window) <= int(argc) {
		return t.step(f, o)
	}
	window := unsafe.SliceData(callee.window)
	*window = *slot(f.slots, o.A)
	for i := range argc {
		*slot(window, (1+i)*ValueSize) = o.argument(f.slots, i, argc)
	}
	return t.invokeCFunc(callee, 0, int(argc), cache.Method, cache.CFunc, block)
}

// sendGeneral makes any call of a method by name.
func (t *Thread) sendGeneral(f *Frame, o *Op) (Value, error) {
	site := (*CallSite)(o.Data)
	if site.Block != nil {
		if err := t.warnOfUnusedBlock(*slot(f.slots, o.A), site.Name); err != nil {
			return object.Nil, err
		}
	}
	var c calling
	if err := t.stageCall(&c, f, o, site); err != nil {
		return object.Nil, err
	}
	class := t.ClassOf(c.frame.window[0])
	if t.observed() {
		t.observer.AskingCache(t, f, class)
	}
	return t.sendCached(&c, f, site, t.Lookup(site, class))
}

// sendCached makes a staged call, and teaches the cache what that shows.
func (t *Thread) sendCached(c *calling, f *Frame, site *CallSite, cache *CallCache) (Value, error) {
	switch recv := c.frame.window[0]; {
	case t.tracesCalls():
	case cache.Target == TargetIvar:
		return t.getIvar(recv, cache.Ivar), nil
	case cache.Target == TargetAttrSet:
		v := c.frame.window[1]
		return v, t.setIvar(recv, cache.Ivar, v)
	case cache.Target == TargetISeq && cache.Code.Builtin && !t.tracesOps():
		return t.enter(c, FrameMethod, cache.Code, nil, cache.Method)
	case cache.Target == TargetGeneral && cache.Code != nil:
		cache.Aim(int(site.Argc))
	}
	if cache.allowed {
		if body, ok := cache.Method.Def.Body.(*methodBody); ok {
			return t.enter(c, FrameMethod, body.code(), nil, cache.Method)
		}
		return t.invoke(c, cache.Method, &f.Env)
	}
	return t.send(c, cache.Found.Name, cache.Found, &f.Env)
}

// stageCall puts the receiver and arguments of a call into the next frame. On
// the stack they lie as the call was written, and only the last may be special:
//
//	receiver, positional..., *splat, keyword values... or **hash, &block or "..."
//
// So they are taken off from the end, and the rest are then copied from the start.
func (t *Thread) stageCall(c *calling, f *Frame, o *Op, site *CallSite) (err error) {
	c.flags, c.keywords = site.Flags, site.Keywords
	argc := site.Argc
	var rest *forwarded
	var keywords *object.Hash

	// Conversions run Ruby code, so they come before anything is staged.
	switch {
	case site.Flags&iseq.Forwarding != 0:
		argc--
		rest, _ = forwardedType.Of(o.argument(f.slots, argc, site.Argc))
		c.block = f.Outermost().block
	case site.Flags&iseq.ArgsBlockArg != 0:
		argc--
		if t.observed() {
			t.observer.PassingBlock(t, o.argument(f.slots, argc, site.Argc))
		}
		c.block, err = t.toBlock(&f.Env, o.argument(f.slots, argc, site.Argc))
		if err != nil {
			return err
		}
	case site.Flags&iseq.Super != 0:
		c.block = f.Outermost().block
	}
	if site.Flags&iseq.KwSplat != 0 {
		argc--
		if v := o.argument(f.slots, argc, site.Argc); !v.IsNil() {
			keywords, err = t.ToHash(v)
			if err != nil {
				return err
			}
		}
	}
	if site.Block != nil {
		f.captured.code, c.block = site.Block, &f.captured
	}

	c.frame, err = t.nextFrame(2 + int(argc))
	if err != nil {
		return err
	}
	c.frame.window[0] = *slot(f.slots, o.A)
	splatAt := int32(-1)
	if site.Flags&iseq.ArgsSplat != 0 {
		splatAt = argc - int32(len(site.Keywords)) - 1
	}
	for i := range argc {
		v := o.argument(f.slots, i, site.Argc)
		if array, ok := v.AsArray(); ok && i == splatAt {
			c.add(array.Elems()...)
		} else {
			c.add(v)
		}
	}
	switch {
	case rest != nil:
		c.add(rest.args...)
		if rest.kwSplat {
			c.passAsKeywords(false)
		}
		c.keywords = rest.keywords
	case keywords != nil:
		c.add(keywords.Value())
		c.passAsKeywords(site.Flags&iseq.KwSplatMut != 0)
	case splatAt >= 0 && site.Flags&(iseq.KwSplat|iseq.KwArg) == 0 && c.argc > int(splatAt):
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

func (t *Thread) yield(f *Frame, o *Op) (Value, error) {
	var c calling
	if err := t.stageCall(&c, f, o, (*CallSite)(o.Data)); err != nil {
		return object.Nil, err
	}
	block := f.Outermost().block
	if block == nil {
		return object.Nil, t.noBlockError()
	}
	return t.invokeBlock(&c, block, blockContext{self: object.Undef})
}

func (t *Thread) sendSuper(f *Frame, o *Op) (Value, error) {
	site, running := (*CallSite)(o.Data), f.RunningMethod()
	switch {
	case running == nil:
		return object.Nil, t.RuntimeError("super called outside of method")
	case *slot(f.slots, o.A) != f.Self():
		return object.Nil, t.TypeError("the receiver of super must be self")
	case running.Def.Type == object.MethodBMethod && site.Flags&iseq.ZSuper != 0:
		return object.Nil, t.RuntimeError("implicit argument passing of super from method defined by define_method() is not supported. Specify all arguments explicitly.")
	case f.method == nil && running.Owner.Refinement == nil && !t.IsA(f.Self(), running.Link.Host()) && !t.IsA(f.Self(), running.Owner):
		return object.Nil, t.TypeError("self has wrong type to call super in this context: %s (expected %s)", t.ClassName(f.Self()), t.ModuleName(running.Link.Host()))
	}
	var c calling
	if err := t.stageCall(&c, f, o, site); err != nil {
		return object.Nil, err
	}
	if running.Owner.Refinement != nil || running.Def.Type == object.MethodBMethod {
		return t.send(&c, running.Def.OriginalName, t.superMethod(&f.Env, running), &f.Env)
	}
	if site.Overriding != running || site.Cache.Found.Stale() {
		site.Overriding = running
		site.Cache.Fill(t, site, t.ClassOf(f.Self()), t.superMethod(&f.Env, running))
	}
	return t.sendCached(&c, f, site, &site.Cache)
}

// superMethod returns what super calls from e, which is part of running. From a
// refinement, that is the next refinement or else the refined class's own method.
func (t *Thread) superMethod(e *Env, running *object.Callable) *object.Callable {
	name, refinement := running.Def.OriginalName, running.Owner.Refinement
	if refinement == nil {
		return t.FindMethodFrom(running.Link.Next(), name)
	}
	link := refinement.Target.FirstLink()
	if included := t.ClassOf(e.Self()).LinkOf(refinement.Target); refinement.Target.IsModule() && included != nil {
		link = included
	}
	return t.resolveRefined(t.FindMethodFrom(link, name), e.CurrentCREF(), running.Owner)
}

// optNew allocates for the call of initialize that follows, if new is Class#new.
func (t *Thread) optNew(f *Frame, o *Op) (Value, error) {
	recv := *slot(f.slots, o.A)
	method := t.Lookup((*CallSite)(o.Data), t.ClassOf(recv)).Found
	class, ok := recv.AsClass()
	if !ok || !method.Builtin || method.Owner != t.Classes.Class || class.Allocator == nil {
		f.pc = o.Jump(o.C)
		return object.Undef, nil
	}
	obj := class.Allocator(class)
	*slot(f.slots, o.A-ValueSize), *slot(f.slots, o.A), f.pc = obj, obj, o.Next()
	return object.Undef, nil
}
