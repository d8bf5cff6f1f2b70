package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// generator is Enumerator::Generator: something whose each is a block that is
// given a Yielder, or a Go function that yields.
type generator struct {
	object.Header
	block *vm.Proc
	body  func(t *vm.Thread, args []Value) (Value, error)
	// For a Lazy, body passes the items of root through stages.
	root   Value
	stages []stage
}

// yielder is Enumerator::Yielder.
type yielder struct {
	object.Header
	block *vm.Proc
}

// producer is Enumerator::Producer.
type producer struct {
	object.Header
	initial Value // Undef for none
	block   *vm.Proc
}

var (
	generatorType = object.NewType[generator]()
	yielderType   = object.NewType[yielder]()
	producerType  = object.NewType[producer]()
)

func defineGenerator(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(0, 1, generatorInitialize))
	c.Private("initialize_copy", vm.Fixed1(generatorInitializeCopy))
	c.Define("each", vm.Ranged(0, vm.Unlimited, generatorEach))
}

func defineYielder(c *vm.Methods) {
	c.Private("initialize", vm.Fixed0(yielderInitialize))
	c.Define("<<", vm.Fixed1(yielderPush))
	c.Define("to_proc", vm.Fixed0(yielderToProc))
	c.Define("yield", vm.Ranged(0, vm.Unlimited, yielderYield))
}

func defineProducer(c *vm.Methods) {
	c.Define("each", vm.Fixed0(producerEach))
}

func newGenerator(t *vm.Thread) *generator {
	classes(t) // the kind has no class until then
	return generatorType.New(nil)
}

// generated returns an Enumerator of what body yields.
func generated(t *vm.Thread, body func(t *vm.Thread) (Value, error)) Value {
	g, e := newGenerator(t), enumeratorType.New(nil)
	g.body = func(t *vm.Thread, _ []Value) (Value, error) { return body(t) }
	e.source = source{recv: g.Value(), method: idEach}
	return e.Value()
}

func noBlockError(t *vm.Thread) error {
	return t.NewError(t.Classes.LocalJumpError, "no block given")
}

func generatorInitialize(t *vm.Thread, self *generator, args []Value) (Value, error) {
	block := t.BlockProc()
	if len(args) > 0 {
		if block, _ = vm.AsProc(args[0]); block == nil {
			return object.Nil, t.TypeError("wrong argument type %s (expected Proc)", t.ClassName(args[0]))
		}
	} else if block == nil {
		return object.Nil, noBlockError(t)
	}
	err := t.CheckFrozen(self.Value())
	if err == nil {
		self.block = block
	}
	return self.Value(), err
}

func generatorInitializeCopy(t *vm.Thread, self *generator, original Value) (Value, error) {
	err := checkCopy(t, self.Value(), original)
	if other, ok := generatorType.Of(original); ok && err == nil {
		self.block, self.body = other.block, other.body
	}
	return self.Value(), err
}

func generatorEach(t *vm.Thread, self *generator, args []Value) (Value, error) {
	switch {
	case self.body != nil:
		return self.body(t, args)
	case self.block == nil:
		return object.Nil, t.ArgumentError("uninitialized generator")
	}
	return t.CallBlockWith(self.block.Block(), vm.Args{Values: append([]Value{newYielder(t)}, args...), Keywords: t.KeywordsGiven()})
}

// newYielder returns a Yielder to the block of the running method.
func newYielder(t *vm.Thread) Value {
	y := yielderType.New(nil)
	y.block = t.BlockProc()
	return y.Value()
}

func yielderInitialize(t *vm.Thread, self *yielder) (Value, error) {
	if self.block = t.BlockProc(); self.block == nil {
		return object.Nil, noBlockError(t)
	}
	return self.Value(), nil
}

func yielderYield(t *vm.Thread, self *yielder, args []Value) (Value, error) {
	switch {
	case self.block == nil:
		return object.Nil, t.ArgumentError("uninitialized yielder")
	case t.KeywordsGiven():
		return t.CallBlockWith(self.block.Block(), vm.Args{Values: args, Keywords: true})
	}
	return t.CallBlock(self.block.Block(), args...)
}

func yielderPush(t *vm.Thread, self *yielder, v Value) (Value, error) {
	if self.block == nil {
		return yielderYield(t, self, nil)
	}
	_, err := t.CallBlock(self.block.Block(), v)
	return self.Value(), err
}

func yielderToProc(_ *vm.Thread, self *yielder) (Value, error) {
	return vm.NewProc(true, 0, vm.Unlimited, func(t *vm.Thread, args []Value) (Value, error) {
		return yielderYield(t, self, args)
	}).Value(), nil
}

func enumeratorProduce(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	classes(t)
	p, e := producerType.New(nil), enumeratorType.New(nil)
	if p.block, p.initial = t.BlockProc(), object.Undef; p.block == nil {
		return object.Nil, t.ArgumentError("no block given")
	}
	if len(args) > 0 {
		p.initial = args[0]
	}
	e.source, e.size = source{recv: p.Value(), method: idEach}, infinity()
	err := t.CheckKeywords(keywords, idSize)
	if size := keywords.Keyword(idSize); err == nil && !size.IsUndef() {
		e.size, err = toSize(t, size)
	}
	return e.Value(), err
}

func producerEach(t *vm.Thread, self *producer) (_ Value, err error) {
	if self.block == nil {
		return object.Nil, t.ArgumentError("uninitialized producer")
	}
	v := self.initial
	if v.IsUndef() {
		v, err = t.CallBlock(self.block.Block(), object.Nil)
	}
	for err == nil {
		if _, err = t.Yield(v); err == nil {
			v, err = t.CallBlock(self.block.Block(), v)
		}
	}
	if stop := t.Rescue(err, t.Classes.StopIteration); stop != nil {
		return orNil(stop.Field("result")), nil
	}
	return object.Nil, err
}
