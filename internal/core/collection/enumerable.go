package collection

import (
	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineEnumerable(c *vm.Methods) {
	const many = vm.Unlimited
	c.Define("all?", vm.Ranged(0, 1, enumAll).Twin(twin.WhenHot))
	c.Define("any?", vm.Ranged(0, 1, enumAny).Twin(twin.WhenHot))
	c.Define("chain", vm.Ranged(0, many, enumChain))
	c.Define("chunk", vm.Fixed0(enumChunk))
	c.Define("chunk_while", vm.Fixed0(enumChunkWhile))
	c.Define("compact", vm.Fixed0(enumCompact))
	c.Define("count", vm.Ranged(0, 1, enumCount))
	c.Define("cycle", vm.Ranged(0, 1, enumCycle))
	c.Define("drop", vm.Fixed1(enumDrop))
	c.Define("drop_while", vm.Fixed0(enumDropWhile))
	c.Define("each_cons", vm.Fixed1(enumEachCons))
	c.Define("each_entry", vm.Ranged(0, many, enumEachEntry))
	c.Define("each_slice", vm.Fixed1(enumEachSlice))
	c.Define("each_with_index", vm.Ranged(0, many, enumEachWithIndex).Twin(twin.Always))
	c.Define("each_with_object", vm.Fixed1(enumEachWithObject).Twin(twin.WhenHot))
	c.Define("filter_map", vm.Fixed0(enumFilterMap).Twin(twin.WhenHot))
	c.Define("find", vm.Ranged(0, 1, enumFind).Twin(twin.WhenHot), "detect")
	c.Define("find_index", vm.Ranged(0, 1, enumFindIndex))
	c.Define("first", vm.Ranged(0, 1, enumFirst))
	c.Define("flat_map", vm.Fixed0(enumFlatMap).Twin(twin.WhenHot), "collect_concat")
	c.Define("grep", vm.Fixed1(enumGrep))
	c.Define("grep_v", vm.Fixed1(enumGrepV))
	c.Define("group_by", vm.Fixed0(enumGroupBy))
	c.Define("include?", vm.Fixed1(enumInclude), "member?")
	c.Define("inject", vm.Ranged(0, 2, enumInject).Twin(twin.WhenHot), "reduce")
	c.Define("lazy", vm.Fixed0(enumLazy))
	c.Define("map", vm.Fixed0(enumMap).Twin(twin.WhenHot), "collect")
	c.Define("max", vm.Ranged(0, 1, enumMax))
	c.Define("max_by", vm.Ranged(0, 1, enumMaxBy).Twin(twin.WhenHot))
	c.Define("min", vm.Ranged(0, 1, enumMin))
	c.Define("min_by", vm.Ranged(0, 1, enumMinBy).Twin(twin.WhenHot))
	c.Define("minmax", vm.Fixed0(enumMinmax))
	c.Define("minmax_by", vm.Fixed0(enumMinmaxBy))
	c.Define("none?", vm.Ranged(0, 1, enumNone).Twin(twin.WhenHot))
	c.Define("one?", vm.Ranged(0, 1, enumOne))
	c.Define("partition", vm.Fixed0(enumPartition))
	c.Define("reject", vm.Fixed0(enumReject).Twin(twin.WhenHot))
	c.Define("reverse_each", vm.Ranged(0, many, enumReverseEach))
	c.Define("select", vm.Fixed0(enumSelect).Twin(twin.WhenHot), "filter", "find_all")
	c.Define("slice_after", vm.Ranged(0, many, enumSliceAfter))
	c.Define("slice_before", vm.Ranged(0, many, enumSliceBefore))
	c.Define("slice_when", vm.Fixed0(enumSliceWhen))
	c.Define("sort", vm.Fixed0(enumSort))
	c.Define("sort_by", vm.Fixed0(enumSortBy))
	c.Define("sum", vm.Ranged(0, 1, enumSum).Twin(twin.WhenHot))
	c.Define("take", vm.Fixed1(enumTake))
	c.Define("take_while", vm.Fixed0(enumTakeWhile))
	c.Define("tally", vm.Ranged(0, 1, enumTally))
	c.Define("to_a", vm.Ranged(0, many, enumToA), "entries")
	c.Define("to_h", vm.Ranged(0, many, enumToH))
	c.Define("to_set", vm.Ranged(0, many, enumToSet))
	c.Define("uniq", vm.Fixed0(enumUniq))
	c.Define("zip", vm.Ranged(0, many, enumZip))
}

func enumToA(t *vm.Thread, self Value, args []Value) (Value, error) {
	return objectOr(collect(t, self, args...))
}

func enumToH(t *vm.Thread, self Value, args []Value) (Value, error) {
	h := object.NewHash(min(likelySize(self), 1<<16))
	return objectOr(h, each(t, self, func(t *vm.Thread, it item) error {
		v, err := spreadIfBlock(t, &it)
		if err != nil {
			return err
		}
		return storePair(t, h, v)
	}, args...))
}

// spreadIfBlock returns what the block makes of an item, or the item if there is no block.
func spreadIfBlock(t *vm.Thread, it *item) (Value, error) {
	if b := t.Block(); b != nil {
		return it.spread(t, b)
	}
	return it.value(), nil
}

// storePair adds [key, value] to the result of a to_h.
func storePair(t *vm.Thread, h *object.Hash, v Value) error {
	switch entry, err := t.CheckArray(v); {
	case err != nil:
		return err
	case entry == nil:
		return t.TypeError("wrong element type %s (expected array)", t.ClassName(v))
	case entry.Len() != 2:
		return t.ArgumentError("element has wrong array length (expected 2, was %d)", entry.Len())
	default:
		return h.Set(t, entry.At(0), entry.At(1))
	}
}

func enumMap(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	// Unlike its kin, map gives even a lambda the key and the value of a Hash apart.
	results := bufferFor(self)
	_, err := walk(t, self, t.Block().Arity(), func(t *vm.Thread, it item) error {
		v, err := it.spread(t, t.Block())
		if err != nil {
			return err
		}
		return t.Append(results, v)
	})
	return objectOr(results, err)
}

func enumFlatMap(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	results := object.NewArray()
	return objectOr(results, each(t, self, func(t *vm.Thread, it item) error {
		v, err := it.spread(t, t.Block())
		if err != nil {
			return err
		}
		part, err := t.CheckArray(v)
		if part == nil {
			results.Push(v)
			return err
		}
		if err := reserveIn(t, results, results.Len()+part.Len()); err != nil {
			return err
		}
		results.Concat(part.Elems())
		return nil
	}))
}

func enumFilterMap(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	results := object.NewArray()
	return objectOr(results, each(t, self, func(t *vm.Thread, it item) error {
		v, err := it.spread(t, t.Block())
		if err != nil || !v.Truthy() {
			return err
		}
		return t.Append(results, v)
	}))
}

func enumSelect(t *vm.Thread, self Value) (Value, error) { return filterItems(t, self, true) }
func enumReject(t *vm.Thread, self Value) (Value, error) { return filterItems(t, self, false) }

func filterItems(t *vm.Thread, source Value, keep bool) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	kept := object.NewArray()
	return objectOr(kept, each(t, source, func(t *vm.Thread, it item) error {
		verdict, err := it.whole(t, t.Block())
		if err != nil || verdict.Truthy() != keep {
			return err
		}
		return t.Append(kept, it.value())
	}))
}

func enumCompact(t *vm.Thread, self Value) (Value, error) {
	all, err := collect(t, self)
	if err != nil {
		return object.Nil, err
	}
	return arrayCompact(t, all)
}

func enumGrep(t *vm.Thread, self, pattern Value) (Value, error) {
	return grep(t, self, pattern, true)
}

func enumGrepV(t *vm.Thread, self, pattern Value) (Value, error) {
	return grep(t, self, pattern, false)
}

var idMatchP = object.Intern("match?")

func grep(t *vm.Thread, source, pattern Value, keep bool) (Value, error) {
	// With no block to see it, a Regexp leaves $~ alone.
	_, quiet := text.AsRegexp(pattern)
	quiet = quiet && !t.BlockGiven() && isBuiltin(t, pattern, idCaseEqual)
	kept := object.NewArray()
	return objectOr(kept, each(t, source, func(t *vm.Thread, it item) error {
		v := it.value()
		matches, err := grepTest(t, pattern, v, quiet)
		if err != nil || matches != keep {
			return err
		}
		if b := t.Block(); b != nil {
			v, err = it.whole(t, b)
		}
		kept.Push(v)
		return err
	}))
}

func grepTest(t *vm.Thread, pattern, v Value, quiet bool) (bool, error) {
	if !quiet {
		return t.CaseEqual(pattern, v)
	}
	if !v.Is(object.KindSymbol) {
		s, err := t.CheckString(v)
		if s == nil {
			return false, err
		}
		v = s.Value()
	}
	return truth(t.Call(pattern, idMatchP, v))
}

func enumPartition(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	accepted, rejected := object.NewArray(), object.NewArray()
	return valueOr(pair(accepted.Value(), rejected.Value()), each(t, self, func(t *vm.Thread, it item) error {
		verdict, err := it.whole(t, t.Block())
		if verdict.Truthy() {
			accepted.Push(it.value())
		} else {
			rejected.Push(it.value())
		}
		return err
	}))
}

func enumGroupBy(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	groups := object.NewHash(0)
	return objectOr(groups, each(t, self, func(t *vm.Thread, it item) error {
		key, err := it.whole(t, t.Block())
		if err != nil {
			return err
		}
		at, _, err := groups.Insert(t, key)
		if err != nil {
			return err
		}
		_, v := groups.At(at)
		if group, ok := v.AsArray(); ok {
			group.Push(it.value())
		} else {
			groups.SetAt(at, object.NewArray(it.value()).Value())
		}
		return nil
	}))
}

func enumTally(t *vm.Thread, self Value, args []Value) (_ Value, err error) {
	counts := object.NewHash(0)
	if len(args) > 0 {
		if counts, err = t.ToHash(args[0]); err == nil {
			err = t.CheckFrozen(counts.Value())
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return objectOr(counts, each(t, self, func(t *vm.Thread, it item) error {
		at, added, err := counts.Insert(t, it.value())
		if err != nil {
			return err
		}
		switch _, count := counts.At(at); {
		case added:
			counts.SetAt(at, object.Int(1))
		case count.IsInteger():
			counts.SetAt(at, numeric.IntAdd(count, object.Int(1)))
		default:
			return t.TypeError("wrong argument type %s (expected Integer)", t.TypeName(count))
		}
		return nil
	}))
}

func enumUniq(t *vm.Thread, self Value) (Value, error) {
	seen, unique := object.NewHash(0), object.NewArray()
	return objectOr(unique, each(t, self, func(t *vm.Thread, it item) error {
		key, err := spreadIfBlock(t, &it)
		if err != nil {
			return err
		}
		_, added, err := seen.Place(t, key)
		if added {
			unique.Push(it.value())
		}
		return err
	}))
}
