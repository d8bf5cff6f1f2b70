package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Block is YARV's block handler: Ruby code with its environment, a Symbol, or
// a Go function. A literal block costs nothing to pass, because it lives in the
// frame that passes it. So a *Block is good only during the call that it came
// with; to keep one, make it a [Proc].
type Block struct {
	code   *Code
	env    *Env
	lambda bool
	proc   *Proc // the Proc that the block is part of, if any
	symbol *object.Symbol
	fn     *goBlock
}

// BlockFunc is a block written in Go. While it runs, [Thread.Yield] still
// reaches the block of the method that made it.
type BlockFunc func(t *Thread, args []Value) (Value, error)

type goBlock struct {
	call     BlockFunc
	min, max int
	running  bool // the call that it was passed to has not returned, so break has a target
}

// Proc is a block that has become an object. Its environment is on the heap.
type Proc struct {
	object.Header
	block Block
	// Method is the Method that the Proc was made from, or nil.
	Method Value
}

var procType = object.NewType[Proc]()

// AsProc returns the Proc that v is, if it is one.
func AsProc(v Value) (*Proc, bool) { return procType.Of(v) }

// NewProc returns a Proc that runs fn. It reports an arity for min to max
// arguments, but does not check it. In fn, the block is that of the Proc's call.
func NewProc(lambda bool, min, max int, fn BlockFunc) *Proc {
	return (&Block{lambda: lambda, fn: &goBlock{call: fn, min: min, max: max}}).toProc()
}

// Block returns the Proc as a block to pass on. A nil Proc gives no block.
func (p *Proc) Block() *Block {
	if p == nil {
		return nil
	}
	return &p.block
}

// Copy returns a Proc of class with the same block, as a lambda or not.
func (p *Proc) Copy(class *object.Class, lambda bool) *Proc {
	dup := procType.New(class)
	dup.block, dup.Method = p.block, p.Method
	dup.block.proc, dup.block.lambda = dup, lambda
	return dup
}

// Proc returns the block as a Proc, which is a new one unless the block is part of one.
func (b *Block) Proc() *Proc { return b.toProc() }

func (b *Block) toProc() *Proc {
	if b.proc != nil {
		return b.proc
	}
	p := procType.New(nil)
	p.block = *b
	p.block.env, p.block.proc = b.env.capture(), p
	return p
}

// SymbolProc implements Symbol#to_proc.
func (m *VM) SymbolProc(name *object.Symbol) *Proc {
	p := m.symbolProcs[name]
	if p == nil {
		if m.symbolProcs == nil || len(m.symbolProcs) > 1024 {
			m.symbolProcs = map[*object.Symbol]*Proc{}
		}
		p = (&Block{symbol: name, lambda: true}).toProc()
		m.symbolProcs[name] = p
	}
	return p
}

// IsLambda reports whether the block checks its arguments and is ended by return.
func (b *Block) IsLambda() bool { return b.lambda }

// IsLiteral reports whether the block was written at the call, and is no Proc yet.
func (b *Block) IsLiteral() bool { return b.proc == nil }

// ISeq returns the code of a block written in Ruby, or nil.
func (b *Block) ISeq() *iseq.ISeq {
	if b.code == nil {
		return nil
	}
	return b.code.ISeq
}

// Symbol returns the name that a block made from a Symbol calls, or nil.
func (b *Block) Symbol() *object.Symbol { return b.symbol }

// Same reports whether both blocks run the same code in the same environment.
func (b *Block) Same(other *Block) bool {
	return b.code == other.code && b.env == other.env && b.symbol == other.symbol && b.fn == other.fn && b.lambda == other.lambda
}

// Identity returns a hash that agrees with Same.
func (b *Block) Identity() uint64 {
	return object.MixHash(address(b.code)^address(b.symbol)^address(b.fn), address(b.env))
}

// Range returns the fewest and most arguments that the block has parameters for.
func (b *Block) Range() (min, max int) {
	switch {
	case b.code != nil:
		return ParameterRange(&b.code.ISeq.Params)
	case b.fn != nil:
		return b.fn.min, b.fn.max
	}
	return 1, Unlimited
}

// Arity implements Proc#arity.
func (b *Block) Arity() int {
	min, max := b.Range()
	if b.lambda && min != max || max == Unlimited {
		return -min - 1
	}
	return min
}

// ParameterRange returns the fewest and most arguments that params take, with
// all keywords counted as one.
func ParameterRange(params *iseq.Params) (min, max int) {
	min = params.Lead + params.Post
	max = min + params.Opt()
	if params.Has(iseq.HasKw | iseq.HasKwRest) {
		max++
	}
	if params.Has(iseq.HasKw) && params.Keywords.Required > 0 {
		min++
	}
	if params.Has(iseq.HasRest | iseq.Forwardable) {
		max = Unlimited
	}
	return min, max
}

// Block returns the block of the running Go method, or nil. Pass it on at once:
// never keep it, not even in a [BlockFunc].
func (t *Thread) Block() *Block { return t.cf.Outermost().block }

// BlockGiven reports whether the running Go method has a block.
func (t *Thread) BlockGiven() bool { return t.Block() != nil }

// BlockProc returns the block of the running Go method as a Proc, or nil.
func (t *Thread) BlockProc() *Proc { return t.cf.Outermost().blockProc() }

// blockProc makes the env's block a Proc once, so that it is the same one each time.
func (e *Env) blockProc() *Proc {
	if e.block == nil {
		return nil
	}
	p := e.block.toProc()
	e.block = &p.block
	return p
}

// PassedBlock returns the block that was passed to the running [BlockFunc] itself, or nil.
func (t *Thread) PassedBlock() *Block { return t.cf.block }

// Yield calls the block of the running Go method.
func (t *Thread) Yield(args ...Value) (Value, error) {
	b := t.Block()
	if b == nil {
		return object.Nil, t.noBlockError()
	}
	return t.CallBlock(b, args...)
}

// CallBlock runs a block or a Proc's block.
func (t *Thread) CallBlock(b *Block, args ...Value) (Value, error) {
	code, f := b.code, t.cf.callee
	if code == nil || b.lambda || f == nil || code.DirectYields>>len(args)&1 == 0 || len(f.window) < code.FrameSize {
		return t.callOtherBlock(b, args)
	}
	return t.runSimple(code, FrameBlock, b.env.Self(), args, b.env, nil)
}

// callOtherBlock has short cuts for the blocks that iterators meet most often
// after the plainest: |a, b| given an Array, &:name, and a Go function.
func (t *Thread) callOtherBlock(b *Block, args []Value) (Value, error) {
	f := t.cf.callee
	switch {
	case f == nil || len(f.window) <= len(args):
	case b.fn != nil:
		for i, arg := range args {
			f.window[1+i] = arg
		}
		return t.invokeGoBlock(&calling{frame: f, argc: len(args)}, b, blockContext{})
	case len(args) != 1:
	case b.symbol != nil:
		if method := t.FindMethod(t.ClassOf(args[0]), b.symbol); method.Defined() && method.Visibility == object.Public && method.Def.Type != object.MethodRefined && !t.observed() {
			f.window[0] = args[0]
			v, err := t.finish(t.invoke(&calling{frame: f}, method, nil))
			if err == nil {
				err = t.Poll()
			}
			return v, err
		}
	case b.code.Simple && b.code.Autosplat && !b.lambda:
		if a, ok := args[0].AsArray(); ok && b.code.Lead > 1 && a.Len() >= b.code.Lead {
			return t.CallBlock(b, a.Elems()[:b.code.Lead]...)
		}
	}
	return t.CallBlockWith(b, Args{Values: args})
}

// CallBlockWith is CallBlock with keywords or a block of its own.
func (t *Thread) CallBlockWith(b *Block, args Args) (Value, error) {
	return t.runBlock(b, args, blockContext{self: object.Undef})
}

// InstanceExec runs a block with self as its receiver. A def inside goes to the
// singleton class of self, which is made only then.
func (t *Thread) InstanceExec(b *Block, self Value, args Args) (Value, error) {
	return t.runBlock(b, args, blockContext{self: self, cref: b.cref().pushSingleton(self, true)})
}

// ClassExec runs a block with class as its receiver and as the target of def.
func (t *Thread) ClassExec(b *Block, class *object.Class, args Args) (Value, error) {
	return t.runBlock(b, args, blockContext{self: class.Value(), cref: b.cref().push(class, true)})
}

func (b *Block) cref() *CREF {
	if b.code == nil {
		return nil
	}
	return b.env.CurrentCREF()
}

func (t *Thread) runBlock(b *Block, args Args, context blockContext) (Value, error) {
	var c calling
	if err := t.stageArgs(&c, object.Nil, args); err != nil {
		return object.Nil, err
	}
	return t.finish(t.invokeBlock(&c, b, context))
}

// blockContext is what a call changes about the way a block runs. The EP chain
// is never among it.
type blockContext struct {
	self   Value            // Undef for the block's own
	cref   *CREF            // from instance_eval and class_eval
	method *object.Callable // from define_method, which also makes the block a lambda
}

// invokeBlock starts a staged call of b. Like invoke, it returns Undef if it
// has pushed a frame that is still to run.
func (t *Thread) invokeBlock(c *calling, b *Block, context blockContext) (Value, error) {
	f := c.frame
	switch {
	case b.symbol != nil:
		if c.positional() == 0 {
			return object.Nil, t.ArgumentError("no receiver given")
		}
		c.shift()
		c.flags = 0
		v, err := t.send(c, b.symbol, t.FindMethod(t.ClassOf(f.window[0]), b.symbol), nil)
		if err == nil && !v.IsUndef() { // no Ruby code has run, which would have polled
			err = t.Poll()
		}
		return v, err
	case b.fn != nil:
		return t.invokeGoBlock(c, b, context)
	}
	f.window[0] = context.self
	if context.self.IsUndef() {
		f.window[0] = b.env.Self()
	}
	flags := FrameBlock
	if b.lambda || context.method != nil {
		flags |= FlagLambda
	}
	v, err := t.enter(c, flags, b.code, b.env, context.method)
	if err == nil && context.cref != nil {
		f.setCREF(context.cref)
	}
	return v, err
}

func (t *Thread) invokeGoBlock(c *calling, b *Block, context blockContext) (Value, error) {
	f := c.frame
	flags := FrameIFunc | c.keywordsAsHash()
	f.window[0] = object.Nil
	t.push(f, flags, nil, b.env, context.method, c.block)
	f.argc = c.argc
	f.captured.fn = b.fn // tells Break which call to end
	v, err := b.fn.call(t, f.window[1:1+c.argc:1+c.argc])
	f.captured.fn = nil
	if err == nil {
		err = t.Poll() // a loop may consist of Go functions alone
	}
	t.pop(f)
	return v, err
}

// Iterate calls a method of recv with fn as its block, and returns the result
// of that call or the value given to [Thread.Break].
func (t *Thread) Iterate(recv Value, name *object.Symbol, fn BlockFunc, args ...Value) (Value, error) {
	return t.WithBlock(0, Unlimited, fn, func(b *Block) (Value, error) {
		return t.CallWith(recv, name, Args{Values: args, Block: b})
	})
}

// WithBlock is the general form of Iterate: it gives call a block that runs fn
// and reports an arity for min to max arguments. It is never inlined, so that
// the block is on the heap, as stageArgs assumes.
//
//go:noinline
func (t *Thread) WithBlock(min, max int, fn BlockFunc, call func(*Block) (Value, error)) (Value, error) {
	both := &struct {
		Block
		goBlock
	}{goBlock: goBlock{call: fn, min: min, max: max, running: true}}
	both.env, both.fn = &t.cf.Env, &both.goBlock
	v, err := call(&both.Block)
	both.running = false
	if j, ok := err.(*jump); ok && j.goBlock == both.fn {
		return j.value, nil
	}
	return v, err
}

// Break, returned from a [BlockFunc], ends the call that it was passed to.
func (t *Thread) Break(value Value) (Value, error) {
	fn := t.cf.captured.fn
	if fn == nil || !fn.running {
		return object.Nil, t.localJumpError("break from proc-closure", "break", value)
	}
	j := newJump(jumpGoBreak, value)
	j.goBlock = fn
	return object.Nil, j
}

// toBlock turns the operand of &obj into a block; from is the calling code.
func (t *Thread) toBlock(from *Env, v Value) (*Block, error) {
	if v.IsNil() {
		return nil, nil
	}
	if v == t.blockProxy {
		return from.Outermost().block, nil
	}
	if p, ok := AsProc(v); ok {
		return &p.block, nil
	}
	cref := from.CurrentCREF()
	method := t.ResolveRefinements(t.FindMethod(t.ClassOf(v), idToProc), cref)
	if name, ok := v.AsSymbol(); ok && method.Builtin {
		if cref.refinements != nil {
			return &t.refinedSymbolProc(name, cref).block, nil
		}
		return &t.SymbolProc(name).block, nil
	}
	var converted Value
	var err error
	if method.Defined() {
		converted, err = t.CallMethod(v, method, Args{})
	} else {
		converted, err = t.CheckCall(v, idToProc)
	}
	if p, ok := AsProc(converted); ok || err != nil {
		return p.Block(), err
	}
	if converted.IsUndef() {
		return nil, t.TypeError("no implicit conversion of %s into Proc", t.ClassName(v))
	}
	return nil, t.conversionMismatch(v, "Proc", idToProc, converted)
}
