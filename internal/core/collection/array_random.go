package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// shuffle and sample draw the same numbers as CRuby, and use them in the same
// way, so that a seed gives the same result.

var idRandom = object.Intern("random")

// drawer draws indexes from a generator. After an error it draws only zeros.
type drawer struct {
	t         *vm.Thread
	generator Value
	err       error
}

func newDrawer(t *vm.Thread, keywords *object.Hash) drawer {
	generator := keywords.Keyword(idRandom)
	if generator.IsUndef() {
		generator = numeric.DefaultGenerator(t)
	}
	return drawer{t, generator, t.CheckKeywords(keywords, idRandom)}
}

func (d *drawer) below(size int) (i int) {
	if d.err == nil && size > 1 {
		if i, d.err = numeric.RandomIndex(d.t, d.generator, size); d.err != nil {
			return 0
		}
	}
	return i
}

func arrayShuffle(t *vm.Thread, self *object.Array, _ []Value, keywords *object.Hash) (Value, error) {
	return arrayShuffleBang(t, self.Dup(), nil, keywords)
}

func arrayShuffleBang(t *vm.Thread, self *object.Array, _ []Value, keywords *object.Hash) (Value, error) {
	d, size := newDrawer(t, keywords), self.Len()
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	for i := size; i > 1 && d.err == nil; i-- {
		j := d.below(i)
		if self.Len() != size || self.Frozen() {
			return object.Nil, t.RuntimeError("modified during shuffle")
		}
		if elems := self.Mutable(); d.err == nil {
			elems[i-1], elems[j] = elems[j], elems[i-1]
		}
	}
	return self.Value(), d.err
}

func arraySample(t *vm.Thread, self *object.Array, args []Value, keywords *object.Hash) (Value, error) {
	d := newDrawer(t, keywords)
	if len(args) == 0 {
		return self.At(d.below(self.Len())), d.err
	}
	n, err := countUpTo(t, self, args[0], "negative sample number")
	if err != nil {
		return object.Nil, err
	}
	size, picked := self.Len(), object.NewArrayBuffer(n)
	if n <= 10 {
		// Each draw counts only the elements that are not yet taken.
		taken := make([]int, 0, 10)
		for i := range n {
			index, at := d.below(size-i), 0
			for ; at < len(taken) && index >= taken[at]; at++ {
				index++
			}
			taken = slices.Insert(taken, at, index)
			picked.Push(self.At(index))
		}
		return objectOr(picked, d.err)
	}
	// The first n steps of a shuffle, noting only the elements that it moves.
	moved := make(map[int]int, n)
	source := func(i int) int {
		if from, ok := moved[i]; ok {
			return from
		}
		return i
	}
	for i := range n {
		j := i + d.below(size-i)
		picked.Push(self.At(source(j)))
		moved[j] = source(i)
	}
	return objectOr(picked, d.err)
}
