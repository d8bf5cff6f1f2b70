package collection

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// stage is one operation of a Lazy. At the start of each walk it is given the
// visitor that follows it, and returns its own, which holds that walk's state.
// So an item passes through a whole chain with no call of each. A stage that
// wants no item at all returns nil.
type stage func(next visitor) visitor

const eagerPrefix = "_enumerable_"

func defineLazy(c *vm.Methods) {
	const many = vm.Unlimited
	c.Private("initialize", vm.Ranged(1, 2, lazyInitialize))
	c.Define("chunk", vm.Ranged(0, many, lazySuper))
	c.Define("chunk_while", vm.Ranged(0, many, lazySuper))
	c.Define("compact", vm.Fixed0(lazyCompact))
	c.Define("drop", vm.Fixed1(lazyDrop))
	c.Define("drop_while", vm.Fixed0(lazyDropWhile))
	c.Define("eager", vm.Fixed0(lazyEager))
	c.Define("filter_map", vm.Fixed0(lazyFilterMap))
	c.Define("flat_map", vm.Fixed0(lazyFlatMap), "collect_concat")
	c.Define("force", vm.Ranged(0, many, enumToA))
	c.Define("grep", vm.Fixed1(lazyGrep))
	c.Define("grep_v", vm.Fixed1(lazyGrepV))
	c.Define("lazy", vm.Fixed0(returnSelf))
	c.Define("map", vm.Fixed0(lazyMap), "collect")
	c.Define("reject", vm.Fixed0(lazyReject))
	c.Define("select", vm.Fixed0(lazySelect), "filter", "find_all")
	c.Define("slice_after", vm.Ranged(0, many, lazySuper))
	c.Define("slice_before", vm.Ranged(0, many, lazySuper))
	c.Define("slice_when", vm.Ranged(0, many, lazySuper))
	c.Define("take", vm.Fixed1(lazyTake))
	c.Define("take_while", vm.Fixed0(lazyTakeWhile))
	c.Define("to_enum", vm.Ranged(0, many, lazyToEnum), "enum_for")
	c.Define("uniq", vm.Fixed0(lazyUniq))
	c.Define("with_index", vm.Ranged(0, 1, lazyWithIndex))
	c.Define("zip", vm.Ranged(0, many, lazyZip))

	// to_enum needs the methods that these hide, since only those yield.
	for _, name := range []string{"collect", "collect_concat", "drop", "drop_while", "filter", "filter_map", "find_all",
		"flat_map", "grep", "grep_v", "map", "reject", "select", "take", "take_while", "uniq", "with_index", "zip"} {
		c.Private(eagerPrefix+name, vm.Ranged(0, many, lazyEagerly))
	}
}

func lazyEagerly(t *vm.Thread, self Value, args []Value) (Value, error) {
	name := object.Intern(t.Method().Def.OriginalName.Name()[len(eagerPrefix):])
	return t.CallMethod(self, t.FindMethod(classes(t).enumerator, name), t.Forward(args))
}

func enumLazy(t *vm.Thread, self Value) (Value, error) {
	e := enumeratorType.New(classes(t).lazy)
	e.source, e.shown, e.sizeFunc = source{recv: self, method: idEach}, &source{recv: self}, ownSize
	return e.Value(), nil
}

func lazyInitialize(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	block, from := t.BlockProc(), args[0]
	if block == nil {
		return object.Nil, t.ArgumentError("tried to call lazy new without a block")
	}
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	g := newGenerator(t)
	g.body = func(t *vm.Thread, args []Value) (Value, error) {
		y := newYielder(t)
		return t.Iterate(from, idEach, func(t *vm.Thread, values []Value) (Value, error) {
			return t.CallBlock(block.Block(), append([]Value{y}, values...)...)
		}, args...)
	}
	self.source, self.shown = source{recv: g.Value(), method: idEach}, &source{recv: from, method: idEach}
	self.size, self.sizeFunc = vm.Arg(args, 1), nil
	return self.Value(), nil
}

func lazyToEnum(t *vm.Thread, self Value, args []Value) (Value, error) {
	e, err := toEnum(t, self, args)
	if err != nil {
		return object.Nil, err
	}
	e.SetClass(classes(t).lazy)
	shown := e.source
	if eager := object.StringIn(eagerPrefix+e.method.Name(), e.method.Encoding()).Intern(); classes(t).lazy.OwnMethod(eager) != nil {
		e.method, e.shown = eager, &shown
	}
	return e.Value(), nil
}

func lazyEager(_ *vm.Thread, self Value) (Value, error) {
	e := enumeratorType.New(nil)
	e.source, e.sizeFunc = source{recv: self, method: idEach}, ownSize
	return e.Value(), nil
}

func lazySuper(t *vm.Thread, _ Value, args []Value) (Value, error) {
	eager, err := t.CallSuper(t.Forward(args))
	if err != nil {
		return object.Nil, err
	}
	return enumLazy(t, eager)
}

// then returns the Lazy that the running method makes, which is e followed by s.
// resize, unless nil, gives its size from that of e.
func (e *enumerator) then(t *vm.Thread, s stage, resize func(*vm.Thread, Value) (Value, error), args ...Value) (Value, error) {
	g := newGenerator(t)
	g.root, g.stages, g.body = e.Value(), []stage{s}, g.runStages
	if e.method == idEach && len(e.args) == 0 && isBuiltin(t, e.Value(), idEach) {
		if g.root = e.recv; g.root.Is(generatorType.Kind()) {
			if earlier, _ := generatorType.Of(e.recv); earlier.stages != nil {
				g.root, g.stages = earlier.root, append(slices.Clip(earlier.stages), s)
			}
		}
	}
	next := enumeratorType.New(classes(t).lazy)
	next.source = source{recv: g.Value(), method: idEach}
	next.shown = &source{recv: e.Value(), method: t.Method().Name, args: slices.Clone(args)}
	if resize != nil {
		next.sizeFunc = func(t *vm.Thread, _ Value, _ []Value) (Value, error) {
			size, err := ownSize(t, e.Value(), nil)
			if err != nil || size.IsNil() {
				return size, err
			}
			return resize(t, size)
		}
	}
	return next.Value(), nil
}

func (g *generator) runStages(t *vm.Thread, args []Value) (Value, error) {
	if len(g.stages) > vm.MaxDescent {
		return object.Nil, t.NewError(t.Classes.SystemStackError, "stack level too deep")
	}
	visit := func(t *vm.Thread, it item) error { return yield(t, it.value()) }
	for _, s := range slices.Backward(g.stages) {
		if visit = s(visit); visit == nil {
			return object.Nil, nil
		}
	}
	result, err := walk(t, g.root, anyArity, func(t *vm.Thread, it item) error {
		if it.many != nil && len(it.many) == 0 { // a stage takes a yield of nothing for one of nil
			it = item{}
		}
		return visit(t, it)
	}, args...)
	if err == errEnough {
		return object.Nil, nil
	}
	return result, err
}

// withBlock is then for an operation that needs a block and keeps no state.
func (e *enumerator) withBlock(t *vm.Thread, name string, resize func(*vm.Thread, Value) (Value, error), step func(t *vm.Thread, block *vm.Block, it item, next visitor) error) (Value, error) {
	block, err := lazyBlock(t, name)
	if err != nil {
		return object.Nil, err
	}
	return e.then(t, func(next visitor) visitor {
		return func(t *vm.Thread, it item) error { return step(t, block, it, next) }
	}, resize)
}

func lazyBlock(t *vm.Thread, name string) (*vm.Block, error) {
	if !t.BlockGiven() {
		return nil, t.ArgumentError("tried to call lazy %s without a block", name)
	}
	return t.BlockProc().Block(), nil
}

func lazyMap(t *vm.Thread, self *enumerator) (Value, error) {
	return self.withBlock(t, "map", returnSelf, func(t *vm.Thread, block *vm.Block, it item, next visitor) error {
		v, err := it.spread(t, block)
		if err != nil {
			return err
		}
		return next(t, item{one: v})
	})
}

func lazyFilterMap(t *vm.Thread, self *enumerator) (Value, error) {
	return self.withBlock(t, "filter_map", nil, func(t *vm.Thread, block *vm.Block, it item, next visitor) error {
		v, err := it.spread(t, block)
		if err != nil || !v.Truthy() {
			return err
		}
		return next(t, item{one: v})
	})
}

var idForce = object.Intern("force")

func lazyFlatMap(t *vm.Thread, self *enumerator) (Value, error) {
	return self.withBlock(t, "flat_map", nil, func(t *vm.Thread, block *vm.Block, it item, next visitor) error {
		v, err := it.spread(t, block)
		if err == nil && !isArray(v) {
			v, err = flattenable(t, v)
		}
		if err == nil {
			_, err = walk(t, v, anyArity, next)
		}
		return err
	})
}

// flattenable returns something whose each gives what v adds to a flat_map.
func flattenable(t *vm.Thread, v Value) (Value, error) {
	lazy, err := t.RespondTo(v, idForce, false)
	if lazy {
		lazy, err = t.RespondTo(v, idEach, false)
	}
	if lazy || err != nil {
		return v, err
	}
	a, err := t.CheckArray(v)
	if a == nil {
		a = object.NewArray(v)
	}
	return a.Value(), err
}

func lazySelect(t *vm.Thread, self *enumerator) (Value, error) { return self.filter(t, "select", true) }
func lazyReject(t *vm.Thread, self *enumerator) (Value, error) {
	return self.filter(t, "reject", false)
}

func (e *enumerator) filter(t *vm.Thread, name string, keep bool) (Value, error) {
	return e.withBlock(t, name, nil, func(t *vm.Thread, block *vm.Block, it item, next visitor) error {
		if verdict, err := t.CallBlock(block, it.value()); err != nil || verdict.Truthy() != keep {
			return err
		}
		return next(t, it)
	})
}

func lazyTakeWhile(t *vm.Thread, self *enumerator) (Value, error) {
	return self.withBlock(t, "take_while", nil, func(t *vm.Thread, block *vm.Block, it item, next visitor) error {
		if more, err := truth(it.spread(t, block)); !more {
			return enoughIf(true, err)
		}
		return next(t, it)
	})
}

func lazyDropWhile(t *vm.Thread, self *enumerator) (Value, error) {
	block, err := lazyBlock(t, "drop_while")
	if err != nil {
		return object.Nil, err
	}
	return self.then(t, func(next visitor) visitor {
		dropping := true
		return func(t *vm.Thread, it item) (err error) {
			if dropping {
				if dropping, err = truth(it.spread(t, block)); dropping || err != nil {
					return err
				}
			}
			return next(t, it)
		}
	}, nil)
}

func lazyGrep(t *vm.Thread, self *enumerator, pattern Value) (Value, error) {
	return self.grep(t, pattern, true)
}

func lazyGrepV(t *vm.Thread, self *enumerator, pattern Value) (Value, error) {
	return self.grep(t, pattern, false)
}

func (e *enumerator) grep(t *vm.Thread, pattern Value, keep bool) (Value, error) {
	block := t.BlockProc().Block()
	return e.then(t, func(next visitor) visitor {
		return func(t *vm.Thread, it item) error {
			if matches, err := t.CaseEqual(pattern, it.value()); err != nil || matches != keep {
				return err
			}
			if block != nil {
				t.ShareBackref(block)
				v, err := t.CallBlock(block, it.value())
				if it = (item{one: v}); err != nil {
					return err
				}
			}
			return next(t, it)
		}
	}, nil, pattern)
}

func lazyCompact(t *vm.Thread, self *enumerator) (Value, error) {
	return self.then(t, func(next visitor) visitor {
		return func(t *vm.Thread, it item) error {
			if it.value().IsNil() {
				return nil
			}
			return next(t, it)
		}
	}, nil)
}

func lazyUniq(t *vm.Thread, self *enumerator) (Value, error) {
	block := t.BlockProc().Block()
	return self.then(t, func(next visitor) visitor {
		seen := object.NewHash(0)
		return func(t *vm.Thread, it item) (err error) {
			key := it.value()
			if block != nil {
				if key, err = t.CallBlock(block, key); err != nil {
					return err
				}
			}
			if _, added, err := seen.Place(t, key); !added {
				return err
			}
			return next(t, it)
		}
	}, nil)
}

func lazyTake(t *vm.Thread, self *enumerator, count Value) (Value, error) {
	n, err := toCount(t, count, "attempt to take negative size")
	if err != nil {
		return object.Nil, err
	}
	return self.then(t, func(next visitor) visitor {
		if n == 0 {
			return nil
		}
		left := n
		return func(t *vm.Thread, it item) error {
			left--
			return enoughIf(left <= 0, next(t, it))
		}
	}, func(_ *vm.Thread, size Value) (Value, error) {
		if size.IsInt() && size.Int() < n {
			return size, nil
		}
		return object.Int(n), nil
	}, count)
}

func lazyDrop(t *vm.Thread, self *enumerator, count Value) (Value, error) {
	n, err := toCount(t, count, "attempt to drop negative size")
	if err != nil {
		return object.Nil, err
	}
	return self.then(t, func(next visitor) visitor {
		left := n
		return func(t *vm.Thread, it item) error {
			if left > 0 {
				left--
				return nil
			}
			return next(t, it)
		}
	}, func(t *vm.Thread, size Value) (Value, error) { return reduceSize(t, size, n) }, count)
}

func lazyZip(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	if t.BlockGiven() {
		return t.CallSuper(t.Forward(args))
	}
	sources, err := zipSources(t, args)
	if err != nil {
		return object.Nil, err
	}
	return self.then(t, func(next visitor) visitor {
		z := zipper{sources: slices.Clone(sources)}
		return func(t *vm.Thread, it item) error {
			row, err := z.row(t, it.value())
			if err != nil {
				return err
			}
			return next(t, item{one: row})
		}
	}, returnSelf, args...)
}

func lazyWithIndex(t *vm.Thread, self *enumerator, args []Value) (Value, error) {
	offset, err := toOffset(t, vm.Arg(args, 0))
	if err != nil {
		return object.Nil, err
	}
	block := t.BlockProc().Block()
	return self.then(t, func(next visitor) visitor {
		following := offset
		return func(t *vm.Thread, it item) error {
			index := following
			following = numeric.IntAdd(index, object.Int(1))
			if block == nil {
				return next(t, item{one: pair(it.value(), index)})
			}
			if _, err := t.CallBlock(block, it.value(), index); err != nil {
				return err
			}
			return next(t, it)
		}
	}, returnSelf, offset)
}
