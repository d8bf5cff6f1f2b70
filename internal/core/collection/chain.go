package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Enumerator::Chain and Enumerator::Product, which are made of other enumerables.

func defineChain(c *vm.Methods) {
	defineComposite(c)
	c.Private("initialize", vm.Ranged(0, vm.Unlimited, chainInitialize))
	c.Define("each", vm.Ranged(0, vm.Unlimited, chainEach))
	c.Define("rewind", vm.Fixed0(chainRewind))
	c.Define("size", vm.Fixed0(chainSize))
}

func defineProduct(c *vm.Methods) {
	defineComposite(c)
	c.Private("initialize", vm.WithKeywords(0, vm.Unlimited, productInitialize))
	c.Define("each", vm.Fixed0(productEach))
	c.Define("rewind", vm.Fixed0(productRewind))
	c.Define("size", vm.Fixed0(productSize))
}

func defineComposite(c *vm.Methods) {
	c.Private("initialize_copy", vm.Fixed1(compositeInitializeCopy))
	c.Define("inspect", vm.Fixed0(compositeInspect))
	c.Undef("next", "next_values", "peek", "peek_values", "feed")
}

func chainInitialize(t *vm.Thread, self *enumerator, parts []Value) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if err == nil {
		self.method, self.parts, self.reached = idEach, append([]Value{}, parts...), 0
	}
	return self.Value(), err
}

func compositeInitializeCopy(t *vm.Thread, self *enumerator, original Value) (Value, error) {
	if other, ok := enumeratorType.Of(original); ok && other != self && other.method == nil && checkCopy(t, self.Value(), original) == nil {
		if t.IsA(original, classes(t).chain) {
			return object.Nil, t.ArgumentError("uninitialized chain")
		}
		return object.Nil, t.ArgumentError("uninitialized product")
	}
	return enumeratorInitializeCopy(t, self, original)
}

func compositeInspect(t *vm.Thread, self *enumerator) (Value, error) {
	return describeEnumerator(t, self, func(d *description) { d.inspect(object.NewArray(self.parts...).Value()) })
}

func enumChain(t *vm.Thread, self Value, others []Value) (Value, error) {
	parts := append([]Value{self}, others...)
	chain, err := chainInitialize(t, enumeratorType.New(classes(t).chain), parts)
	if slices.ContainsFunc(parts, func(part Value) bool { return t.IsA(part, classes(t).lazy) }) {
		return enumLazy(t, chain)
	}
	return chain, err
}

func enumeratorPlus(t *vm.Thread, self, other Value) (Value, error) {
	return enumChain(t, self, []Value{other})
}

func chainEach(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	if !t.BlockGiven() {
		if len(args) == 0 {
			return t.Enumerator(ownSize)
		}
		return t.Enumerator(nil, args...)
	}
	for i, part := range self.parts {
		self.reached = i + 1
		if _, err := t.CallWith(part, idEach, t.Forward(args)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func chainRewind(t *vm.Thread, self *enumerator) (Value, error) {
	begun := slices.Clone(self.parts[:self.reached])
	slices.Reverse(begun)
	self.reached = 0
	return self.Value(), rewindAll(t, begun)
}

func productRewind(t *vm.Thread, self *enumerator) (Value, error) {
	return self.Value(), rewindAll(t, self.parts)
}

func rewindAll(t *vm.Thread, parts []Value) error {
	for _, part := range parts {
		if _, err := t.CheckCall(part, idRewind); err != nil {
			return err
		}
	}
	return nil
}

func chainSize(t *vm.Thread, self *enumerator) (Value, error) {
	total := object.Int(0)
	for _, part := range self.parts {
		size, err := ownSize(t, part, nil)
		if err != nil || !size.IsInteger() {
			return size, err
		}
		total = numeric.IntAdd(total, size)
	}
	return total, nil
}

func enumeratorProduct(t *vm.Thread, _ Value, parts []Value, keywords *object.Hash) (Value, error) {
	product := enumeratorType.New(classes(t).product)
	if _, err := productInitialize(t, product, parts, keywords); err != nil || !t.BlockGiven() {
		return product.Value(), err
	}
	_, err := productEach(t, product)
	return object.Nil, err
}

func productInitialize(t *vm.Thread, self *enumerator, parts []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords); err != nil {
		return object.Nil, err
	}
	return chainInitialize(t, self, parts)
}

func productEach(t *vm.Thread, self *enumerator) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	return self.Value(), extendRow(t, make([]Value, 0, len(self.parts)), self.parts)
}

// extendRow yields row followed by each choice of one item from every part.
func extendRow(t *vm.Thread, row, parts []Value) error {
	if len(parts) == 0 {
		return yield(t, object.NewArray(row...).Value())
	}
	_, err := t.Iterate(parts[0], idEachEntry, func(t *vm.Thread, args []Value) (Value, error) {
		return object.Nil, extendRow(t, append(row, vm.Arg(args, 0)), parts[1:])
	})
	return err
}

func productSize(t *vm.Thread, self *enumerator) (_ Value, err error) {
	sizes := make([]Value, len(self.parts))
	for i, part := range self.parts {
		if sizes[i], err = ownSize(t, part, nil); err != nil || sizes[i] == object.Int(0) {
			return sizes[i], err
		}
	}
	total := object.Int(1)
	for _, size := range sizes {
		if !size.IsInteger() && size != infinity() {
			return object.Nil, nil
		}
		if total, err = numeric.Mul(t, total, size); err != nil {
			break
		}
	}
	return total, err
}
