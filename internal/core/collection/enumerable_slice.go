package collection

import (
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The methods of Enumerable that cut it into runs. Each returns an Enumerator,
// and does its work only when that is walked.

// slicer gathers a run of items, and yields it when it ends.
type slicer struct{ run *object.Array }

func (s *slicer) add(v Value) {
	if s.run == nil {
		s.run = object.NewArrayBuffer(4)
	}
	s.run.Push(v)
}

func (s *slicer) cut(t *vm.Thread) (err error) {
	if run := s.run; run != nil {
		s.run = nil
		_, err = t.Yield(run.Value())
	}
	return err
}

// sliced returns an Enumerator of the runs that step makes, as it sees each item of source.
func sliced(t *vm.Thread, source Value, step func(t *vm.Thread, s *slicer, v Value) error) Value {
	return generated(t, func(t *vm.Thread) (Value, error) {
		var s slicer
		if err := each(t, source, func(t *vm.Thread, it item) error { return step(t, &s, it.value()) }); err != nil {
			return object.Nil, err
		}
		return object.Nil, s.cut(t)
	})
}

// boundaryTest returns the test that a pattern argument or the block stands for.
func boundaryTest(t *vm.Thread, args []Value) (func(*vm.Thread, Value) (bool, error), error) {
	if block := t.BlockProc(); block != nil {
		return func(t *vm.Thread, v Value) (bool, error) { return truth(t.CallBlock(block.Block(), v)) }, nil
	}
	pattern := vm.Arg(args, 0)
	return func(t *vm.Thread, v Value) (bool, error) { return t.CaseEqual(pattern, v) }, t.CheckArity(len(args), 1, 1)
}

func enumSliceBefore(t *vm.Thread, self Value, args []Value) (Value, error) {
	if t.BlockGiven() && len(args) > 0 {
		return object.Nil, t.CheckArity(len(args), 0, 0)
	}
	test, err := boundaryTest(t, args)
	return sliced(t, self, func(t *vm.Thread, s *slicer, v Value) error {
		starts, err := test(t, v)
		if starts {
			err = s.cut(t)
		}
		s.add(v)
		return err
	}), err
}

func enumSliceAfter(t *vm.Thread, self Value, args []Value) (Value, error) {
	if t.BlockGiven() && len(args) > 0 {
		return object.Nil, t.ArgumentError("both pattern and block are given")
	}
	test, err := boundaryTest(t, args)
	return sliced(t, self, func(t *vm.Thread, s *slicer, v Value) error {
		s.add(v)
		if ends, err := test(t, v); !ends {
			return err
		}
		return s.cut(t)
	}), err
}

func enumSliceWhen(t *vm.Thread, self Value) (Value, error)  { return sliceBetween(t, self, true) }
func enumChunkWhile(t *vm.Thread, self Value) (Value, error) { return sliceBetween(t, self, false) }

// sliceBetween cuts between neighbours for which the truth of the block is cuts.
func sliceBetween(t *vm.Thread, source Value, cuts bool) (Value, error) {
	block := t.BlockProc()
	if block == nil {
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	}
	return sliced(t, source, func(t *vm.Thread, s *slicer, v Value) (err error) {
		if s.run != nil {
			var verdict Value
			if verdict, err = t.CallBlock(block.Block(), s.run.At(-1), v); err == nil && verdict.Truthy() == cuts {
				err = s.cut(t)
			}
		}
		s.add(v)
		return err
	}), nil
}

// chunker gathers a run of items that have the same key.
type chunker struct {
	slicer
	key Value
}

func (c *chunker) cut(t *vm.Thread) (err error) {
	if run := c.run; run != nil {
		c.run = nil
		_, err = t.Yield(pair(c.key, run.Value()))
	}
	return err
}

func (c *chunker) add(t *vm.Thread, key, v Value) (err error) {
	same := false
	switch name, ok := key.AsSymbol(); {
	case key.IsNil() || ok && name.Name() == "_separator":
		return c.cut(t)
	case ok && name.Name() == "_alone":
	case ok && strings.HasPrefix(name.Name(), "_"):
		return t.RuntimeError("symbols beginning with an underscore are reserved")
	case c.run != nil:
		same, err = t.Equal(c.key, key)
	}
	if !same && err == nil {
		err = c.cut(t)
		c.key = key
	}
	c.slicer.add(v)
	return err
}

func enumChunk(t *vm.Thread, self Value) (Value, error) {
	block := t.BlockProc()
	if block == nil {
		return t.Enumerator(ownSize)
	}
	return generated(t, func(t *vm.Thread) (Value, error) {
		var c chunker
		err := each(t, self, func(t *vm.Thread, it item) error {
			key, err := t.CallBlock(block.Block(), it.value())
			if err != nil {
				return err
			}
			return c.add(t, key, it.value())
		})
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, c.cut(t)
	}), nil
}
