package vm

import (
	"cmp"
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Every call that misses the fast paths of exec takes the same five steps,
// whether Ruby or Go makes it:
//
//	stage    put the receiver and arguments in the next frame    stageCall, stage
//	look up  find the method entry, by the cache if there is one Lookup, FindMethod
//	check    refinements, then visibility, else method_missing   send
//	invoke   act on the entry's type                             invoke
//	bind     for Ruby code, move the arguments to parameters     enter, bind
//
// Two rules hold throughout. The staged frame is not yet pushed, so any Ruby code
// that ran now would overwrite it: conversions come before staging, or after the
// push. And a result of Undef means "I have pushed a frame, run it": exec just
// goes on, while a caller in Go passes it to finish.

// calling is a call on its way. Its receiver and arguments are staged in the
// frame that the callee will have:
//
//	window:  | receiver | positional ... | keyword values, or one Hash |
type calling struct {
	frame    *Frame
	argc     int              // all that follows the receiver
	keywords []*object.Symbol // the names of the last arguments
	kwSplat  bool             // the last argument is a Hash of keywords, not empty and the callee's to keep
	flags    iseq.CallFlags   // FCall, VCall and Super
	block    *Block
}

// Args is everything that a call from Go passes.
type Args struct {
	Values   []Value
	Keywords bool // the last value is a Hash to pass as keywords
	Block    *Block
}

// Forward returns what passes args on as the running Go function got them, with its block.
func (t *Thread) Forward(args []Value) Args {
	return Args{Values: args, Keywords: t.KeywordsGiven() && len(args) > 0, Block: t.cf.block}
}

func (t *Thread) stage(c *calling, recv Value, args []Value) (err error) {
	c.frame, err = t.nextFrame(1 + len(args))
	if err != nil {
		return err
	}
	window := c.frame.window
	window[0] = recv
	for i, arg := range args {
		window[1+i] = arg
	}
	c.argc = len(args)
	return t.checkWidth(c.argc)
}

func (t *Thread) stageArgs(c *calling, recv Value, args Args) error {
	if err := t.stage(c, recv, args.Values); err != nil {
		return err
	}
	// Go's escape analysis does not tell fields apart: if it saw the block being
	// kept, every caller's Values would go to the heap. Blocks are there already.
	hidden := uintptr(unsafe.Pointer(args.Block))
	c.block = *(**Block)(unsafe.Pointer(&hidden))
	if args.Keywords {
		c.passAsKeywords(false)
	}
	return nil
}

// passAsKeywords marks the last argument as keywords. An empty Hash passes nothing.
func (c *calling) passAsKeywords(fresh bool) {
	last := &c.frame.window[c.argc]
	switch hash, ok := last.AsHash(); {
	case !ok || c.argc == 0:
	case hash.Len() == 0:
		c.argc--
	case fresh:
		c.kwSplat = true
	default:
		*last, c.kwSplat = hash.Dup().Value(), true
	}
}

func (c *calling) args() []Value { return c.frame.window[1 : 1+c.argc : 1+c.argc] }

func (c *calling) positional() int { return c.argc - len(c.keywords) }

// shift makes the first argument the receiver.
func (c *calling) shift() {
	copy(c.frame.window, c.args())
	c.argc--
	c.kwSplat = c.kwSplat && c.argc > 0
}

// unshift inserts a first argument.
func (c *calling) unshift(v Value) {
	c.frame.reserve(c.argc + 2)
	copy(c.frame.window[2:], c.args())
	c.frame.window[1] = v
	c.argc++
}

// keywordsAsHash collects any keywords into one last argument, for a callee
// that has no keyword parameters, and returns flagKeywords if there are some.
func (c *calling) keywordsAsHash() FrameFlags {
	if c.keywords != nil {
		first := c.positional()
		hash := object.NewHash(len(c.keywords))
		for i, name := range c.keywords {
			hash.SetKeyword(name, c.frame.window[1+first+i])
		}
		c.frame.window[1+first] = hash.Value()
		c.argc, c.keywords, c.kwSplat = first+1, nil, true
	}
	if c.kwSplat {
		return flagKeywords
	}
	return 0
}

// Call calls a method whatever its visibility, like CRuby's rb_funcall.
func (t *Thread) Call(recv Value, name *object.Symbol, args ...Value) (Value, error) {
	method := t.FindMethod(t.ClassOf(recv), name)
	if code := t.takesAsTheyAre(method, len(args)); code != nil {
		return t.runSimple(code, FrameMethod, recv, args, nil, method)
	}
	c := calling{flags: iseq.FCall}
	if err := t.stage(&c, recv, args); err != nil {
		return object.Nil, err
	}
	return t.finish(t.send(&c, name, method, nil))
}

// takesAsTheyAre returns the code of method, if that can start on argc arguments in the next frame, with no more ado.
func (t *Thread) takesAsTheyAre(method *object.Callable, argc int) *Code {
	if method.Def == nil || method.Def.Type != object.MethodISeq || t.cf.callee == nil || t.observed() {
		return nil
	}
	if code := method.Def.Body.(*methodBody).code(); code.Simple && code.Lead == argc && code.FrameSize <= len(t.cf.callee.window) {
		t.goDeeper()
		return code
	}
	return nil
}

// runSimple runs code in the next frame, which has room, for a caller in Go. Its parameters are the first of args.
func (t *Thread) runSimple(code *Code, flags FrameFlags, self Value, args []Value, parent *Env, method *object.Callable) (Value, error) {
	f := t.cf.callee
	f.window[0] = self
	for i := range code.Lead {
		f.window[1+i] = args[i]
	}
	setNil(f.window[1+code.Lead : 1+code.Locals])
	t.push(f, flags|FlagFinish, code, parent, method, nil)
	f.pc = code.Start
	if code.Entry.Address != 0 {
		return t.execNative()
	}
	return t.exec()
}

// CallWith is Call with keywords or a block.
func (t *Thread) CallWith(recv Value, name *object.Symbol, args Args) (Value, error) {
	return t.callFromGo(recv, name, t.FindMethod(t.ClassOf(recv), name), args, iseq.FCall, nil)
}

// CallPublic calls only a public method, under the refinements of cref, which may be nil.
func (t *Thread) CallPublic(recv Value, name *object.Symbol, args Args, cref *CREF) (Value, error) {
	return t.callFromGo(recv, name, t.FindMethod(t.ClassOf(recv), name), args, 0, cref)
}

// CallMethod calls a method that has been looked up already.
func (t *Thread) CallMethod(recv Value, method *object.Callable, args Args) (Value, error) {
	return t.callFromGo(recv, method.Name, method, args, iseq.FCall, nil)
}

// CallSuper calls the method that the running Go method overrides.
func (t *Thread) CallSuper(args Args) (Value, error) {
	method := t.Method()
	name := method.Def.OriginalName
	return t.callFromGo(t.Self(), name, t.FindMethodFrom(method.Link.Next(), name), args, iseq.FCall|iseq.Super, nil)
}

func (t *Thread) callFromGo(recv Value, name *object.Symbol, method *object.Callable, args Args, flags iseq.CallFlags, cref *CREF) (Value, error) {
	if code := t.takesAsTheyAre(method, len(args.Values)); code != nil && !args.Keywords && args.Block == nil && method.Visibility == object.Public {
		return t.runSimple(code, FrameMethod, recv, args.Values, nil, method)
	}
	c := calling{flags: flags}
	if err := t.stageArgs(&c, recv, args); err != nil {
		return object.Nil, err
	}
	return t.finish(t.send(&c, name, t.ResolveRefinements(method, cref), nil))
}

// finish runs the frame that a call has pushed, if it did push one.
func (t *Thread) finish(v Value, err error) (Value, error) {
	if err != nil || !v.IsUndef() {
		return v, err
	}
	t.cf.flags |= FlagFinish
	if t.cf.code.Entry.Address != 0 {
		return t.execNative()
	}
	return t.exec()
}

// Allocate returns a blank instance of class.
func (t *Thread) Allocate(class *object.Class) (Value, error) {
	switch {
	case class.Allocator != nil:
		return class.Allocator(class), nil
	case class.IsBlank():
		return object.Nil, t.TypeError("can't instantiate uninitialized class")
	case class.IsSingleton():
		return object.Nil, t.TypeError("can't create instance of singleton class")
	}
	return object.Nil, t.TypeError("allocator undefined for %s", t.ModuleName(class))
}

// New does what Class#new does, without looking for an override of it.
func (t *Thread) New(class *object.Class, args Args) (Value, error) {
	obj, err := t.Allocate(class)
	if err == nil {
		_, err = t.CallWith(obj, idInitialize, args)
	}
	return obj, err
}

// send checks that a staged call may use the method that lookup found, and
// invokes it or method_missing. from is the calling Ruby code, or nil.
func (t *Thread) send(c *calling, name *object.Symbol, method *object.Callable, from *Env) (Value, error) {
	entry := method
	if method.Def != nil && method.Def.Type == object.MethodRefined { // the caller's CREF decides what it stands for
		method = t.ResolveRefinements(method, from.CurrentCREF())
	}
	if t.observed() {
		t.observer.Found(t, Lookup{c.frame.window[0], name, c.flags, entry, method, from})
	}
	switch {
	case !method.Defined():
		return t.methodMissing(c, name, MissingReasonOf(c.flags))
	case method.Visibility == object.Public || c.flags&iseq.FCall != 0: // with no receiver written, anything may be called
	case method.Visibility == object.Private:
		return t.methodMissing(c, name, missingPrivate)
	case from == nil || !t.IsA(from.Self(), protectedScope(method)):
		return t.methodMissing(c, name, missingProtected)
	}
	return t.invoke(c, method, from)
}

// protectedScope returns the class whose instances may call a protected method.
func protectedScope(method *object.Callable) *object.Class {
	if refinement := method.Owner.Refinement; refinement != nil {
		return refinement.Target
	}
	return method.Owner
}

// invoke starts a staged call of method. For Ruby code it only pushes a frame
// and returns Undef, so that a call from Ruby to Ruby stays in one exec loop.
func (t *Thread) invoke(c *calling, method *object.Callable, from *Env) (Value, error) {
	recv := c.frame.window[0]
	switch def := method.Def; def.Type {
	case object.MethodISeq:
		return t.enter(c, FrameMethod, def.Body.(*methodBody).code(), nil, method)
	case object.MethodCFunc:
		return t.invokeCFunc(c.frame, c.keywordsAsHash(), c.argc, method, def.Body.(*CFunc), c.block)
	case object.MethodIvar, object.MethodAttrSet:
		c.keywordsAsHash()
		if t.tracesCalls() { // hooks see a call of Go, and so need its frame
			traced := Ranged(0, Unlimited, func(t *Thread, recv Value, args []Value) (Value, error) { return t.invokeAttribute(def, recv, args) })
			return t.invokeCFunc(c.frame, flagUnseen, c.argc, method, &traced, nil)
		}
		return t.invokeAttribute(def, recv, c.args())
	case object.MethodBMethod: // define_method: a block that runs as a lambda, with another self
		return t.invokeBlock(c, &def.Body.(*Proc).block, blockContext{self: recv, method: method})
	case object.MethodAlias:
		return t.invoke(c, t.AliasTarget(method, t.ClassOf(recv)), from)
	case object.MethodZSuper: // private :inherited_name leaves an entry that only changes the visibility
		c.flags |= iseq.FCall // this entry's visibility has been checked, and is the one that counts
		return t.send(c, method.Name, t.FindMethodFrom(method.Link.Next(), def.OriginalName), nil)
	case object.MethodOptimized:
		return t.invokeOptimized(c, def.Body.(Optimized), from)
	case object.MethodMissing:
		return t.methodMissing(c, def.OriginalName, missingMethod)
	case object.MethodNotImplemented:
		return object.Nil, t.NotImplementedError("%s() function is unimplemented on this machine", def.OriginalName)
	}
	return t.methodMissing(c, method.Name, missingMethod)
}

func (t *Thread) invokeAttribute(def *object.Definition, recv Value, args []Value) (Value, error) {
	name := def.Body.(*Attribute).Ivar
	if def.Type == object.MethodIvar {
		v, _ := t.Ivar(recv, name)
		return v, t.CheckArity(len(args), 0, 0)
	}
	if err := t.CheckArity(len(args), 1, 1); err != nil {
		return object.Nil, err
	}
	v := args[0]
	return v, t.SetInstanceVariable(recv, name, v)
}

// invokeCFunc runs a Go method in f, where its receiver and argc arguments are staged.
func (t *Thread) invokeCFunc(f *Frame, flags FrameFlags, argc int, method *object.Callable, fn *CFunc, block *Block) (v Value, err error) {
	t.push(f, FrameCFunc|flags, nil, nil, method, block)
	f.argc = argc
	self := f.window[0]
	switch {
	case !fn.Takes(argc):
		err = t.CheckArity(argc, fn.min, fn.max)
	case fn.receiver != 0 && !self.Is(fn.receiver):
		err = t.TypeError("wrong argument type %s (expected %s)", t.ClassName(self), t.ModuleName(method.Owner))
	case t.tracesCalls():
		v, err = t.traceCFunc(fn, self, f.window[1:1+argc:1+argc])
	case t.meter.guarded:
		v, err = t.guardCFunc(f, fn, argc)
	default:
		v, err = fn.invoke(t, self, f.window[1:1+argc:1+argc])
	}
	t.pop(f)
	return v, err
}

func (t *Thread) invokeOptimized(c *calling, method Optimized, from *Env) (Value, error) {
	recv := c.frame.window[0]
	switch method {
	case OptimizedCall:
		p, ok := AsProc(recv)
		if !ok {
			return object.Nil, t.TypeError("wrong argument type %s (expected Proc)", t.ClassName(recv))
		}
		return t.invokeBlock(c, &p.block, blockContext{self: object.Undef})
	case OptimizedBlockCall:
		if from == nil || from.Outermost().block == nil { // bytecode has let the stand-in out of its method
			return object.Nil, t.noBlockError()
		}
		return t.invokeBlock(c, from.Outermost().block, blockContext{self: object.Undef})
	}
	if c.positional() == 0 {
		return object.Nil, t.ArgumentError("no method name given")
	}
	name, ok := c.frame.window[1].AsSymbol()
	if text, isText := c.frame.window[1].AsString(); isText && text.IsASCII() {
		name = text.Intern()
	} else if !ok {
		// Converting may run Ruby code, which would overwrite the staged frame.
		args := object.NewArray(c.args()...).Elems()
		var err error
		name, err = t.ToSymbol(args[0])
		if err == nil {
			err = t.stage(c, recv, args)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	c.shift()
	c.frame.window[0], c.flags = recv, iseq.FCall
	if err := t.Descend(); err != nil { // send(:send, :send, ...) pushes no frame
		return object.Nil, err
	}
	v, err := t.send(c, name, t.FindMethod(t.ClassOf(recv), name), from)
	t.Ascend()
	return v, err
}

// AliasTarget returns the method behind an ALIAS entry. It keeps the new name,
// but super goes on from where the original stands.
func (t *Thread) AliasTarget(alias *object.Callable, class *object.Class) *object.Callable {
	if alias.Behind != nil {
		return alias.Behind
	}
	target := &object.Callable{MethodEntry: *alias.Def.Original}
	target.Name, target.Visibility = alias.Name, alias.Visibility
	target.Link = alias.Link.Host().LinkOf(target.Owner)
	if target.Link != nil {
		alias.Behind = target
	} else {
		target.Link = cmp.Or(class.LinkOf(target.Owner), alias.Link)
	}
	return target
}

// Resolve follows ALIAS, ZSUPER and REFINED entries to the method that a call
// on an instance of class would run, with no refinement active.
func (t *Thread) Resolve(method *object.Callable, class *object.Class) *object.Callable {
	for method.Def != nil {
		switch method.Def.Type {
		case object.MethodAlias:
			method = t.AliasTarget(method, class)
		case object.MethodZSuper: // private :inherited_name leaves an entry that only changes the visibility
			method = t.FindMethodFrom(method.Link.Next(), method.Def.OriginalName)
		case object.MethodRefined:
			method = t.ResolveRefinements(method, nil)
		default:
			return method
		}
	}
	return method
}
