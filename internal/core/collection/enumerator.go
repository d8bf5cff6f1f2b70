package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// source is a call that awaits its block.
type source struct {
	recv     Value
	method   *object.Symbol // nil until the Enumerator is initialized
	args     []Value
	keywords bool
}

func (s source) run(t *vm.Thread, block *vm.Block) (Value, error) {
	if s.method == nil {
		return object.Nil, t.ArgumentError("uninitialized enumerator")
	}
	return t.CallWith(s.recv, s.method, vm.Args{Values: s.args, Keywords: s.keywords, Block: block})
}

// iterate runs the call with fn as its block.
func (s source) iterate(t *vm.Thread, fn vm.BlockFunc) (Value, error) {
	return t.WithBlock(0, vm.Unlimited, fn, func(b *vm.Block) (Value, error) { return s.run(t, b) })
}

// enumerator represents Enumerator and all its subclasses.
type enumerator struct {
	object.Header
	source
	size     Value // a number, something to call, or nil
	sizeFunc vm.SizeFunc
	cursor   *cursor
	stowage  vm.Stowage

	shown    *source      // what a Lazy inspects as, if not its source
	sequence *progression // for an ArithmeticSequence
	parts    []Value      // for a Chain or a Product
	reached  int          // how many parts a Chain has begun
}

var enumeratorType = object.NewType[enumerator]()

// familyClasses are the classes that this package makes instances of.
type familyClasses struct {
	enumerator, lazy, chain, product, sequence, set *object.Class
}

var classState = vm.NewState[familyClasses]()

// classes returns the classes, after defining those inside Enumerator, which wait until they are needed.
func classes(t *vm.Thread) *familyClasses {
	c := classState.Of(t.VM)
	if c.lazy == nil {
		t.Builtin("Enumerator::Lazy")
	}
	return c
}

func installEnumerator(m *vm.VM) {
	c := classState.Of(m)
	c.enumerator = m.DefineClass("Enumerator", m.Classes.Object)
	c.enumerator.Include(m.Classes.Enumerable)
	vm.Represent(m, enumeratorType, c.enumerator)
	m.Methods(c.enumerator, defineEnumerator)
	m.Library.NewEnumerator = newEnumerator

	c.enumerator.DeferConstants(func() {
		define := func(name string, superclass *object.Class, methods func(*vm.Methods)) *object.Class {
			class := m.DefineClass("Enumerator::"+name, superclass)
			m.Methods(class, methods)
			return class
		}
		c.lazy = define("Lazy", c.enumerator, defineLazy)
		c.chain = define("Chain", c.enumerator, defineChain)
		c.product = define("Product", c.enumerator, defineProduct)
		c.sequence = define("ArithmeticSequence", c.enumerator, defineSequence)
		c.sequence.Allocator = nil
		generators := define("Generator", m.Classes.Object, defineGenerator)
		generators.Include(m.Classes.Enumerable)
		vm.Represent(m, generatorType, generators)
		vm.Represent(m, yielderType, define("Yielder", m.Classes.Object, defineYielder))
		vm.Represent(m, producerType, define("Producer", m.Classes.Object, defineProducer))
	})
}

func defineEnumerator(c *vm.Methods) {
	c.Singleton().Define("produce", vm.WithKeywords(0, 1, enumeratorProduce))
	c.Singleton().Define("product", vm.WithKeywords(0, vm.Unlimited, enumeratorProduct))
	c.Private("initialize", vm.Ranged(0, 1, enumeratorInitialize))
	c.Private("initialize_copy", vm.Fixed1(enumeratorInitializeCopy))
	c.Define("+", vm.Fixed1(enumeratorPlus))
	c.Define("each", vm.Ranged(0, vm.Unlimited, enumeratorEach))
	c.Define("each_with_index", vm.Fixed0(enumeratorEachWithIndex))
	c.Define("feed", vm.Fixed1(enumeratorFeed))
	c.Define("inspect", vm.Fixed0(enumeratorInspect))
	c.Define("next", vm.Fixed0(enumeratorNext))
	c.Define("next_values", vm.Fixed0(enumeratorNextValues))
	c.Define("peek", vm.Fixed0(enumeratorPeek))
	c.Define("peek_values", vm.Fixed0(enumeratorPeekValues))
	c.Define("rewind", vm.Fixed0(enumeratorRewind))
	c.Define("size", vm.Fixed0(enumeratorSize))
	c.Define("with_index", vm.Ranged(0, 1, enumeratorWithIndex))
	c.Define("with_object", vm.Fixed1(enumeratorWithObject), "each_with_object")
}

// newEnumerator implements [vm.Library.NewEnumerator]. What comes of a Lazy stays lazy.
func newEnumerator(t *vm.Thread, recv Value, method *object.Symbol, args []Value, keywords bool, size vm.SizeFunc) (Value, error) {
	e := enumeratorType.New(nil)
	e.source, e.sizeFunc = source{recv, method, args, keywords}, size
	if recv.Is(enumeratorType.Kind()) && t.IsA(recv, classes(t).lazy) {
		e.SetClass(classes(t).lazy)
	}
	return e.Value(), nil
}

// toEnum makes the Enumerator that the arguments and block of to_enum describe.
func toEnum(t *vm.Thread, recv Value, args []Value) (e *enumerator, err error) {
	e = enumeratorType.New(nil)
	e.source = source{recv: recv, method: idEach}
	if len(args) > 0 {
		e.method, err = t.ToSymbol(args[0])
		e.args, e.keywords = slices.Clone(args[1:]), t.KeywordsGiven()
	}
	if block := t.BlockProc(); block != nil {
		e.size = block.Value()
	}
	return e, err
}

func kernelToEnum(t *vm.Thread, self Value, args []Value) (Value, error) {
	return objectOr(toEnum(t, self, args))
}

func enumeratorInitialize(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	block := t.BlockProc()
	if block == nil {
		return object.Nil, t.ArgumentError("no block given")
	}
	size, err := toSize(t, vm.Arg(args, 0))
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err == nil {
		g := newGenerator(t)
		g.block = block
		self.source, self.size, self.sizeFunc = source{recv: g.Value(), method: idEach}, size, nil
	}
	return self.Value(), err
}

// toSize converts the size that an Enumerator is told to have.
func toSize(t *vm.Thread, size Value) (Value, error) {
	if size.IsNil() || size == infinity() {
		return size, nil
	}
	if callable, err := t.RespondTo(size, idCall, false); callable || err != nil {
		return size, err
	}
	return t.ToInteger(size)
}

func enumeratorInitializeCopy(t *vm.Thread, self *enumerator, original Value) (Value, error) {
	if original == self.Value() {
		return original, nil
	}
	if err := checkCopy(t, self.Value(), original); err != nil {
		return object.Nil, err
	}
	other, _ := enumeratorType.Of(original)
	switch {
	case other.method == nil:
		return object.Nil, t.ArgumentError("uninitialized enumerator")
	case other.cursor != nil && (other.cursor.fiber != nil || other.cursor.counting):
		return object.Nil, t.TypeError("can't copy execution context")
	}
	self.source, self.size, self.sizeFunc = other.source, other.size, other.sizeFunc
	self.shown, self.parts, self.reached = other.shown, other.parts, other.reached
	self.dropCursor()
	return self.Value(), nil
}

func enumeratorEach(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	if len(args) > 0 {
		longer := enumeratorType.New(t.RealClassOf(self.Value()))
		longer.source = source{self.recv, self.method, slices.Concat(self.args, args), t.KeywordsGiven()}
		self = longer
	}
	if !t.BlockGiven() {
		return self.Value(), nil
	}
	return self.run(t, t.Block())
}

func enumeratorSize(t *vm.Thread, self *enumerator) (Value, error) {
	switch {
	case self.method == nil:
		return self.run(t, nil)
	case self.sizeFunc != nil:
		return self.sizeFunc(t, self.recv, self.args)
	}
	if callable, err := t.RespondTo(self.size, idCall, true); !callable {
		return self.size, err
	}
	return t.CallWith(self.size, idCall, vm.Args{Values: self.args, Keywords: self.keywords})
}

func enumeratorEachWithIndex(t *vm.Thread, self *enumerator) (Value, error) {
	return enumeratorWithIndex(t, self, nil)
}

func toOffset(t *vm.Thread, offset Value) (Value, error) {
	if offset.IsNil() {
		return object.Int(0), nil
	}
	return t.ToInteger(offset)
}

func enumeratorWithIndex(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, args...)
	}
	next, err := toOffset(t, vm.Arg(args, 0))
	if err != nil {
		return object.Nil, err
	}
	return self.walker().iterate(t, func(t *vm.Thread, args []Value) (Value, error) {
		index := next
		next = numeric.IntAdd(next, object.Int(1))
		return t.Yield(pack(args), index)
	})
}

func enumeratorWithObject(t *vm.Thread, self *enumerator, memo Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize, memo)
	}
	_, err := self.walker().iterate(t, func(t *vm.Thread, args []Value) (Value, error) { return t.Yield(pack(args), memo) })
	return memo, err
}

// walker returns the call that yields the items.
func (e *enumerator) walker() source {
	if e.parts != nil {
		return source{recv: e.Value(), method: idEach}
	}
	return e.source
}

func enumeratorInspect(t *vm.Thread, self *enumerator) (Value, error) {
	return describeEnumerator(t, self, func(d *description) {
		shown := self.source
		if self.shown != nil {
			shown = *self.shown
		}
		if d.inspect(shown.recv); shown.method != nil {
			d.literal(":")
			d.call(shown)
		}
	})
}

func describeEnumerator(t *vm.Thread, e *enumerator, contents func(*description)) (Value, error) {
	return describe(t, e.Value(), func(d *description, recursive bool) {
		switch d.literal("#<" + t.ClassName(e.Value()) + ": "); {
		case e.method == nil:
			d.literal("uninitialized")
		case recursive:
			d.literal("...")
		default:
			contents(d)
		}
		d.literal(">")
	})
}

// call adds the name and arguments of s.
func (d *description) call(s source) {
	d.add(s.method.ToString())
	if len(s.args) == 0 {
		return
	}
	args := object.NewArray(s.args...)
	keywords, _ := args.At(-1).AsHash()
	d.literal("(")
	if keywords.Len() > 0 && !slices.ContainsFunc(keyList(keywords).Elems(), func(key Value) bool { return !key.Is(object.KindSymbol) }) {
		args.Pop()
		if d.list(args); args.Len() > 0 {
			d.literal(", ")
		}
		d.entries(keywords)
	} else {
		d.list(args)
	}
	d.literal(")")
}
