package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSequence(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Define("==", vm.Fixed1(sequenceEqual), "===", "eql?")
	c.Define("begin", vm.Fixed0(sequenceBegin))
	c.Define("each", vm.Fixed0(sequenceEach))
	c.Define("end", vm.Fixed0(sequenceEnd))
	c.Define("exclude_end?", vm.Fixed0(sequenceExcludeEnd))
	c.Define("first", vm.Ranged(0, 1, sequenceFirst))
	c.Define("hash", vm.Fixed0(sequenceHash))
	c.Define("inspect", vm.Fixed0(sequenceInspect))
	c.Define("last", vm.Ranged(0, 1, sequenceLast))
	c.Define("size", vm.Fixed0(sequenceSize))
	c.Define("step", vm.Fixed0(sequenceStep))
}

// newSequence returns the Enumerator::ArithmeticSequence for the running method.
func newSequence(t *vm.Thread, p progression, args []Value) (Value, error) {
	e := enumeratorType.New(classes(t).sequence)
	e.source = source{t.Self(), t.Method().Name, slices.Clone(args), t.KeywordsGiven()}
	e.sequence = &p
	return e.Value(), nil
}

func asSequence(v Value) (*progression, bool) {
	if e, ok := enumeratorType.Of(v); ok && e.sequence != nil {
		return e.sequence, true
	}
	return nil, false
}

func sequenceBegin(_ *vm.Thread, self *enumerator) (Value, error) { return self.sequence.begin, nil }
func sequenceEnd(_ *vm.Thread, self *enumerator) (Value, error)   { return self.sequence.end, nil }
func sequenceStep(_ *vm.Thread, self *enumerator) (Value, error)  { return self.sequence.step, nil }
func sequenceSize(t *vm.Thread, self *enumerator) (Value, error)  { return self.sequence.size(t) }

func sequenceExcludeEnd(_ *vm.Thread, self *enumerator) (Value, error) {
	return object.Bool(self.sequence.excludeEnd), nil
}

func (p *progression) parts() *object.Array {
	return object.NewArray(p.begin, p.end, p.step, object.Bool(p.excludeEnd))
}

func sequenceEqual(t *vm.Thread, self *enumerator, other Value) (Value, error) {
	if p, ok := asSequence(other); ok {
		return sameElements(t, byEqual, self.Value(), other, self.sequence.parts(), p.parts())
	}
	return object.False, nil
}

func sequenceHash(t *vm.Thread, self *enumerator) (Value, error) {
	return hashElements(t, self.Value(), seedSequence, self.sequence.parts())
}

func sequenceEach(t *vm.Thread, self *enumerator) (Value, error) {
	switch {
	case !t.BlockGiven():
		return self.Value(), nil
	case self.sequence.begin.IsNil():
		return object.Nil, cannotIterate(t, object.Nil)
	}
	return self.Value(), self.sequence.walk(t, yield)
}

func sequenceFirst(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	p := self.sequence
	if len(args) > 0 {
		return enumTake(t, self.Value(), args[0])
	}
	descends, err := p.descends(t)
	if err != nil || p.begin.IsNil() {
		return object.Nil, err
	}
	inclusive := progression{p.begin, p.end, p.step, false}
	if past, err := inclusive.passed(t, p.begin, descends); past || err != nil {
		return object.Nil, err
	}
	return p.begin, nil
}

func sequenceLast(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	p := self.sequence
	if p.end.IsNil() {
		return object.Nil, t.RangeError("cannot get the last element of endless arithmetic sequence")
	}
	// Unlike each, this makes no allowance for the rounding of Floats.
	size, err := p.exactSize(t)
	if err != nil || len(args) == 0 && size == object.Int(0) {
		return object.Nil, err
	}
	v, err := p.at(t, numeric.IntSub(size, object.Int(1)))
	if err != nil || len(args) == 0 {
		return v, err
	}
	n, err := toCount(t, args[0], "negative array size")
	if size.IsInt() {
		n = min(n, size.Int())
	}
	if err == nil {
		err = reserve(t, n)
	}
	if err == nil {
		v, err = (&progression{begin: v, step: p.step}).at(t, object.Int(-n))
	}
	last := object.NewArray()
	for last.Len() < n && err == nil {
		v, err = numeric.Add(t, v, p.step)
		last.Push(v)
	}
	return last.Value(), err
}

func sequenceInspect(t *vm.Thread, self *enumerator) (Value, error) {
	return describe(t, self.Value(), func(d *description, _ bool) {
		if self.recv.Is(object.KindRange) {
			d.literal("((")
			d.inspect(self.recv)
			d.literal(").")
		} else {
			d.literal("(")
			d.inspect(self.recv)
			d.literal(".")
		}
		d.call(self.source)
		d.literal(")")
	})
}
