package numeric

import (
	"crypto/rand"
	"encoding/binary"
	"math/big"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// random is an instance of Random.
type random struct {
	object.Header
	seed    Value // nil until it is first needed
	twister twister
}

var randomType = object.NewType[random]()

// generators holds the class Random and the generator behind Kernel#rand.
var generators = vm.NewState[struct {
	class    *object.Class
	standard *random
}]()

func installRandom(m *vm.VM) {
	base := m.NewClass(m.Classes.Object)
	class := m.DefineClass("Random", base)
	base.Allocator = nil
	vm.Represent(m, randomType, class)
	generators.Of(m).class = class
	base.SetName(object.StringIn("Random::Base", charset.USASCII), true)
	m.DefineConstant(class, "Base", base.Value()).Private = true
	formatter := m.DefineModule("Random::Formatter")
	base.Include(formatter)
	m.SingletonClass(base.Value()).Include(formatter)

	m.Methods(base, defineRandomBase)
	m.Methods(class, defineRandom)
	m.Methods(formatter, defineFormatter)
	m.Methods(m.Classes.Kernel, defineKernelRandom)
}

func defineRandomBase(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(0, 1, randomInitialize))
	c.Define("bytes", vm.Fixed1(randomBytes))
	c.Define("rand", vm.Ranged(0, 1, randomRand))
	c.Define("seed", vm.Fixed0(randomSeed))
}

func defineRandom(c *vm.Methods) {
	s := c.Singleton()
	s.Define("bytes", vm.Fixed1(defaultBytes))
	s.Define("new_seed", vm.Fixed0(randomNewSeed))
	s.Define("rand", vm.Ranged(0, 1, defaultRand))
	s.Define("seed", vm.Fixed0(defaultSeed))
	s.Define("srand", vm.Ranged(0, 1, kernelSrand))
	s.Define("urandom", vm.Fixed1(randomUrandom))

	c.Define("==", vm.Fixed1(randomEqual))
	c.Private("initialize_copy", vm.Fixed1(randomInitializeCopy))
	c.Private("left", vm.Fixed0(randomLeft))
	c.Private("marshal_dump", vm.Fixed0(randomMarshalDump))
	c.Private("marshal_load", vm.Fixed1(randomMarshalLoad))
	c.Private("state", vm.Fixed0(randomState))
}

func defineFormatter(c *vm.Methods) {
	c.Define("rand", vm.Ranged(0, 1, formatterRand))
	c.Define("random_number", vm.Ranged(0, 1, formatterRandomNumber))
}

func defineKernelRandom(c *vm.Methods) {
	c.ModuleFunction("rand", vm.Ranged(0, 1, kernelRand))
	c.ModuleFunction("srand", vm.Ranged(0, 1, kernelSrand))
}

func defaultRandom(t *vm.Thread) *random {
	state := generators.Of(t.VM)
	if state.standard == nil {
		state.standard = randomType.New(nil)
	}
	return state.standard
}

func systemBytes(size int) []byte {
	bytes := make([]byte, size)
	rand.Read(bytes)
	return bytes
}

func newSeed() Value { return object.BigInt(new(big.Int).SetBytes(systemBytes(16))) }

func (r *random) reseed(seed Value) {
	r.seed = seed
	r.twister.seed(toWords(seed))
}

func (r *random) started() *twister {
	if r.seed.IsNil() {
		r.reseed(newSeed())
	}
	return &r.twister
}

func randomInitialize(t *vm.Thread, self *random, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		self.reseed(newSeed())
		return self.Value(), nil
	}
	seed, err := t.ToInteger(args[0])
	if err == nil {
		self.reseed(seed)
	}
	return self.Value(), err
}

func randomInitializeCopy(t *vm.Thread, self *random, v Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	other, ok := randomType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	self.twister = *other.started()
	self.seed = other.seed
	return self.Value(), nil
}

func randomEqual(t *vm.Thread, self *random, v Value) (Value, error) {
	other, ok := randomType.Of(v)
	return object.Bool(ok && t.RealClassOf(self.Value()) == t.RealClassOf(v) &&
		*self.started() == *other.started() && IntCmp(self.seed, other.seed) == 0), nil
}

func randomSeed(_ *vm.Thread, self *random) (Value, error) {
	self.started()
	return self.seed, nil
}

func randomState(_ *vm.Thread, self *random) (Value, error) {
	return fromWords(self.started().state[:]), nil
}

func randomLeft(_ *vm.Thread, self *random) (Value, error) {
	return object.Int(twisterSize + 1 - self.started().next), nil
}

func randomMarshalDump(t *vm.Thread, self *random) (Value, error) {
	state, _ := randomState(t, self)
	left, _ := randomLeft(t, self)
	dump := object.NewArray(state, left, self.seed)
	t.CopyIvars(&dump.Header, self.Value())
	return dump.Value(), nil
}

func randomMarshalLoad(t *vm.Thread, self *random, v Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	dump, ok := v.AsArray()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Array)", t.TypeName(v))
	}
	parts := []Value{zero, one, zero}
	if dump.Len() < 1 || dump.Len() > len(parts) {
		return object.Nil, t.ArgumentError("wrong dump data")
	}
	copy(parts, dump.Elems())
	c := calculation{t: t}
	for i := range parts {
		parts[i] = c.unary((*vm.Thread).ToInteger, parts[i])
	}
	left := parts[1]
	if c.err == nil && (!left.IsInt() || left.Int() < 1 || left.Int() > twisterSize) {
		c.err = t.ArgumentError("wrong value")
	}
	if c.err == nil {
		self.seed, self.twister = parts[2], twister{next: twisterSize + 1 - left.Int()}
		copy(self.twister.state[:], toWords(parts[0]))
		t.CopyIvars(&self.Header, v)
	}
	return c.result(self.Value())
}

func byteCount(t *vm.Thread, v Value) (int, error) {
	size, err := t.ToInt(v)
	switch {
	case err != nil:
		return 0, err
	case size < 0:
		return 0, t.ArgumentError("negative string size (or size too big)")
	}
	return size, t.Reserve(size, 1)
}

func randomBytes(t *vm.Thread, self *random, count Value) (Value, error) {
	size, err := byteCount(t, count)
	if err != nil {
		return object.Nil, err
	}
	bytes, words := make([]byte, 0, size+3), self.started()
	for len(bytes) < size {
		bytes = binary.LittleEndian.AppendUint32(bytes, words.word())
	}
	return object.NewString(bytes[:size], charset.Binary).Value(), nil
}

func randomUrandom(t *vm.Thread, _, count Value) (Value, error) {
	size, err := byteCount(t, count)
	if err != nil {
		return object.Nil, err
	}
	return object.NewString(systemBytes(size), charset.Binary).Value(), nil
}

func randomNewSeed(*vm.Thread, Value) (Value, error) { return newSeed(), nil }

func invalidLimit(t *vm.Thread, limit Value) error {
	shown, err := t.ToS(limit)
	if err != nil {
		return err
	}
	return t.ArgumentError("invalid argument - %s", shown)
}

// formatterRand serves Random#rand too, since a source takes any generator.
func formatterRand(t *vm.Thread, self Value, args []Value) (Value, error) {
	s := sourceOf(t, self)
	if len(args) == 0 {
		return s.result(object.Float(s.fraction(true)))
	}
	drawn := s.below(args[0])
	if s.err != nil || drawn.Truthy() {
		return s.result(drawn)
	}
	if drawn == object.False && !args[0].IsNil() {
		if _, err := t.ToInt(args[0]); err != nil {
			return object.Nil, err
		}
	}
	return object.Nil, invalidLimit(t, args[0])
}

func formatterRandomNumber(t *vm.Thread, self Value, args []Value) (Value, error) {
	s, drawn := sourceOf(t, self), vm.Arg(args, 0)
	if !drawn.IsNil() {
		drawn = s.below(drawn)
	}
	switch {
	case drawn.IsNil():
		drawn = object.Float(s.fraction(true))
	case drawn == object.False && s.err == nil:
		return object.Nil, invalidLimit(t, args[0])
	}
	return s.result(drawn)
}

func randomRand(t *vm.Thread, self *random, args []Value) (Value, error) {
	return formatterRand(t, self.Value(), args)
}

func defaultRand(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return randomRand(t, defaultRandom(t), args)
}

func defaultBytes(t *vm.Thread, _, count Value) (Value, error) {
	return randomBytes(t, defaultRandom(t), count)
}

func defaultSeed(t *vm.Thread, _ Value) (Value, error) { return randomSeed(t, defaultRandom(t)) }

func kernelRand(t *vm.Thread, _ Value, args []Value) (Value, error) {
	s, limit := sourceOf(t, defaultRandom(t).Value()), vm.Arg(args, 0)
	if r, ok := limit.AsRange(); ok {
		if drawn := s.within(r); s.err != nil || drawn != object.False {
			return s.result(drawn)
		}
	}
	if limit.Truthy() {
		if limit = s.unary((*vm.Thread).ToInteger, limit); s.err == nil && limit != zero {
			return s.integerUpTo(IntSub(IntAbs(limit), one)), nil
		}
	}
	return s.result(object.Float(s.fraction(true)))
}

func kernelSrand(t *vm.Thread, _ Value, args []Value) (Value, error) {
	previous, _ := defaultSeed(t, object.Nil)
	_, err := randomInitialize(t, defaultRandom(t), args)
	return previous, err
}
