package collection

import (
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineArray(c *vm.Methods) {
	const many = vm.Unlimited
	c.Singleton().Define("[]", vm.Ranged(0, many, arrayLiteral))
	c.Singleton().Define("new", vm.Ranged(0, many, arrayNew).Leaf().Intrinsic(intrinsic.ArrayNew).Twin(twin.WhenHot))
	c.Singleton().Define("try_convert", vm.Fixed1(arrayTryConvert))
	c.Private("initialize", vm.Ranged(0, 2, arrayInitialize).Twin(twin.WhenHot))
	c.Private("initialize_copy", vm.Fixed1(arrayReplace))

	c.Define("&", vm.Fixed1(arrayAnd).Leaf())
	c.Define("*", vm.Fixed1(arrayTimes).Leaf())
	c.Define("+", vm.Fixed1(arrayPlus).Leaf())
	c.Define("-", vm.Fixed1(arrayMinus).Leaf())
	c.Define("<<", vm.Fixed1(arrayAppend).Leaf())
	c.Define("<=>", vm.Fixed1(arrayCompare).Leaf())
	c.Define("==", vm.Fixed1(arrayEqual).Leaf().Intrinsic(intrinsic.ArrayEqual))
	c.Define("[]", vm.Ranged(1, 2, arrayAref).Leaf(), "slice")
	c.Define("[]=", vm.Ranged(2, 3, arrayAset).Leaf())
	c.Define("all?", vm.Ranged(0, 1, arrayAll).Twin(twin.Always))
	c.Define("any?", vm.Ranged(0, 1, arrayAny).Twin(twin.Always))
	c.Define("assoc", vm.Fixed1(arrayAssoc).Leaf())
	c.Define("at", vm.Fixed1(arrayAt).Leaf().Intrinsic(intrinsic.ArrayAt))
	c.Define("bsearch", vm.Fixed0(arrayBsearch))
	c.Define("bsearch_index", vm.Fixed0(arrayBsearchIndex))
	c.Define("clear", vm.Fixed0(arrayClear).Leaf())
	c.Define("combination", vm.Fixed1(arrayCombination))
	c.Define("compact", vm.Fixed0(arrayCompact).Leaf())
	c.Define("compact!", vm.Fixed0(arrayCompactBang).Leaf())
	c.Define("concat", vm.Ranged(0, many, arrayConcat).Leaf())
	c.Define("count", vm.Ranged(0, 1, arrayCount).Leaf().Intrinsic(intrinsic.ArrayCount).Twin(twin.WhenHot))
	c.Define("cycle", vm.Ranged(0, 1, arrayCycle))
	c.Define("deconstruct", vm.Fixed0(returnSelf).Intrinsic(intrinsic.Itself))
	c.Define("delete", vm.Fixed1(arrayDelete))
	c.Define("delete_at", vm.Fixed1(arrayDeleteAt).Leaf())
	c.Define("delete_if", vm.Fixed0(arrayDeleteIf))
	c.Define("difference", vm.Ranged(0, many, arrayDifference).Leaf())
	c.Define("dig", vm.Ranged(1, many, arrayDig).Leaf())
	c.Define("drop", vm.Fixed1(arrayDrop).Leaf())
	c.Define("drop_while", vm.Fixed0(arrayDropWhile))
	c.Define("each", vm.Fixed0(arrayEach).Twin(twin.Always))
	c.Define("each_index", vm.Fixed0(arrayEachIndex).Twin(twin.Always))
	c.Define("empty?", vm.Fixed0(arrayEmpty).Leaf())
	c.Define("eql?", vm.Fixed1(arrayEql).Leaf())
	c.Define("fetch", vm.Ranged(1, 2, arrayFetch).Leaf())
	c.Define("fetch_values", vm.Ranged(0, many, arrayFetchValues))
	c.Define("fill", vm.Ranged(0, many, arrayFill))
	c.Define("find", vm.Ranged(0, 1, arrayFind).Twin(twin.WhenHot), "detect")
	c.Define("first", vm.Ranged(0, 1, arrayFirst).Leaf().Intrinsic(intrinsic.ArrayFirst))
	c.Define("flatten", vm.Ranged(0, 1, arrayFlatten).Leaf())
	c.Define("flatten!", vm.Ranged(0, 1, arrayFlattenBang))
	c.Define("freeze", vm.Fixed0(freeze).Leaf())
	c.Define("hash", vm.Fixed0(arrayHash).Leaf())
	c.Define("include?", vm.Fixed1(arrayInclude).Leaf())
	c.Define("index", vm.Ranged(0, 1, arrayIndex).Leaf().Twin(twin.WhenHot), "find_index")
	c.Define("insert", vm.Ranged(1, many, arrayInsert).Leaf())
	c.Define("inspect", vm.Fixed0(arrayInspect), "to_s")
	c.Define("intersect?", vm.Fixed1(arrayIntersects).Leaf())
	c.Define("intersection", vm.Ranged(0, many, arrayIntersection))
	c.Define("join", vm.Ranged(0, 1, arrayJoin).Leaf())
	c.Define("keep_if", vm.Fixed0(arrayKeepIf))
	c.Define("last", vm.Ranged(0, 1, arrayLast).Leaf().Intrinsic(intrinsic.ArrayLast))
	c.Define("length", vm.Fixed0(arrayLength).Leaf(), "size")
	c.Define("map", vm.Fixed0(arrayMap).Twin(twin.Always), "collect")
	c.Define("map!", vm.Fixed0(arrayMapBang), "collect!")
	c.Define("max", vm.Ranged(0, 1, arrayMax).Leaf())
	c.Define("min", vm.Ranged(0, 1, arrayMin).Leaf())
	c.Define("minmax", vm.Fixed0(arrayMinmax).Leaf())
	c.Define("none?", vm.Ranged(0, 1, arrayNone).Twin(twin.WhenHot))
	c.Define("one?", vm.Ranged(0, 1, arrayOne))
	c.Define("permutation", vm.Ranged(0, 1, arrayPermutation))
	c.Define("pop", vm.Ranged(0, 1, arrayPop).Leaf().Intrinsic(intrinsic.ArrayPop))
	c.Define("product", vm.Ranged(0, many, arrayProduct))
	c.Define("push", vm.Ranged(0, many, arrayPush).Leaf().Intrinsic(intrinsic.ArrayPush), "append")
	c.Define("rassoc", vm.Fixed1(arrayRassoc))
	c.Define("reject", vm.Fixed0(arrayReject).Twin(twin.WhenHot))
	c.Define("reject!", vm.Fixed0(arrayRejectBang))
	c.Define("repeated_combination", vm.Fixed1(arrayRepeatedCombination))
	c.Define("repeated_permutation", vm.Fixed1(arrayRepeatedPermutation))
	c.Define("replace", vm.Fixed1(arrayReplace).Leaf())
	c.Define("reverse", vm.Fixed0(arrayReverse).Leaf())
	c.Define("reverse!", vm.Fixed0(arrayReverseBang).Leaf())
	c.Define("reverse_each", vm.Fixed0(arrayReverseEach).Twin(twin.WhenHot))
	c.Define("rfind", vm.Ranged(0, 1, arrayRfind))
	c.Define("rindex", vm.Ranged(0, 1, arrayRindex))
	c.Define("rotate", vm.Ranged(0, 1, arrayRotate).Leaf())
	c.Define("rotate!", vm.Ranged(0, 1, arrayRotateBang).Leaf())
	c.Define("sample", vm.WithKeywords(0, 1, arraySample))
	c.Define("select", vm.Fixed0(arraySelect).Twin(twin.WhenHot), "filter")
	c.Define("select!", vm.Fixed0(arraySelectBang), "filter!")
	c.Define("shift", vm.Ranged(0, 1, arrayShift).Leaf().Intrinsic(intrinsic.ArrayShift))
	c.Define("shuffle", vm.WithKeywords(0, 0, arrayShuffle))
	c.Define("shuffle!", vm.WithKeywords(0, 0, arrayShuffleBang))
	c.Define("slice!", vm.Ranged(1, 2, arraySliceBang).Leaf())
	c.Define("sort", vm.Fixed0(arraySort).Leaf())
	c.Define("sort!", vm.Fixed0(arraySortBang))
	c.Define("sort_by!", vm.Fixed0(arraySortByBang))
	c.Define("sum", vm.Ranged(0, 1, arraySum).Leaf().Twin(twin.WhenHot))
	c.Define("take", vm.Fixed1(arrayTake).Leaf())
	c.Define("take_while", vm.Fixed0(arrayTakeWhile))
	c.Define("to_a", vm.Fixed0(arrayToA).Intrinsic(intrinsic.PlainSelf))
	c.Define("to_ary", vm.Fixed0(returnSelf).Intrinsic(intrinsic.Itself))
	c.Define("to_h", vm.Fixed0(arrayToH))
	c.Define("transpose", vm.Fixed0(arrayTranspose).Leaf())
	c.Define("union", vm.Ranged(0, many, arrayUnion).Leaf())
	c.Define("uniq", vm.Fixed0(arrayUniq).Leaf())
	c.Define("uniq!", vm.Fixed0(arrayUniqBang))
	c.Define("unshift", vm.Ranged(0, many, arrayUnshift).Leaf(), "prepend")
	c.Define("values_at", vm.Ranged(0, many, arrayValuesAt).Leaf())
	c.Define("zip", vm.Ranged(0, many, arrayZip).Leaf())
	c.Define("|", vm.Fixed1(arrayOr).Leaf())
}

const (
	valueSize = 16
	// longestArray is CRuby's limit. A length past it is a mistake in the
	// program; one below it may merely not fit in memory.
	longestArray = 1<<60 - 1
)

// reserve raises unless an Array could have n elements.
func reserve(t *vm.Thread, n int) error {
	if uint(n) <= 1<<12 { // the usual case, with no division
		return nil
	}
	if n > longestArray {
		return t.ArgumentError("array size too big")
	}
	return t.Reserve(n, valueSize)
}

// reserveIn raises unless a could grow to n elements.
func reserveIn(t *vm.Thread, a *object.Array, n int) error {
	if uint(n) <= uint(a.Cap()) {
		return nil
	}
	return reserve(t, max(n, min(2*a.Len(), vm.MaxAllocation/valueSize)))
}

// nils returns an Array of n nils.
func nils(n int) *object.Array {
	a := object.NewArrayBuffer(n)
	a.Resize(n)
	return a
}

func fill(elems []Value, v Value) {
	const head = 16
	for i := range elems[:min(head, len(elems))] {
		elems[i] = v
	}
	repeat(elems, head, head)
}

// repeat continues elems from done, with copies of its first period. Copying in
// bulk spares a write barrier for each element; Go can preempt between the calls.
func repeat(elems []Value, period, done int) {
	if done < len(elems) {
		const bulk = 1 << 14
		repeat(elems, period, done+copy(elems[done:min(done+bulk, len(elems))], elems[done%period:done]))
	}
}

func freeze(_ *vm.Thread, self Value) (Value, error) { return self.Freeze(), nil }

func arrayLiteral(_ *vm.Thread, class *object.Class, args []Value) (Value, error) {
	a := object.NewArray(args...)
	a.SetClass(class)
	return a.Value(), nil
}

func arrayNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	initialize, size := t.FindMethod(class, idInitialize), vm.Arg(args, 0)
	known := initialize.Builtin && size.IsInt() && uint(size.Int()) < 1<<12
	if known && len(args) <= 2 && !t.BlockGiven() { // this cannot fail, so no backtrace misses the frame of initialize
		a := nils(size.Int())
		if a.SetClass(class); !vm.Arg(args, 1).IsNil() {
			fill(a.Elems(), args[1])
		}
		return a.Value(), nil
	}
	capacity := 0
	if known {
		capacity = size.Int()
	}
	a := object.NewArrayBuffer(capacity)
	a.SetClass(class)
	_, err := t.CallMethod(a.Value(), initialize, t.Forward(args))
	return valueOr(a.Value(), err)
}

func arrayTryConvert(t *vm.Thread, _, v Value) (Value, error) {
	a, err := t.CheckArray(v)
	if a == nil {
		return object.Nil, err
	}
	return a.Value(), nil
}

func arrayInitialize(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		if self.Resize(0); t.BlockGiven() {
			return self.Value(), t.WarnVerbose("given block not used")
		}
		return self.Value(), nil
	}
	if len(args) == 1 && !args[0].IsInt() {
		if other, err := t.CheckArray(args[0]); err != nil {
			return object.Nil, err
		} else if other != nil {
			return arrayReplace(t, self, other.Value())
		}
	}
	size, err := toCount(t, args[0], "negative array size")
	if err != nil {
		return object.Nil, err
	}
	if size > longestArray {
		return object.Nil, t.ArgumentError("array size too big")
	}
	if err := reserve(t, size); err != nil {
		return object.Nil, err
	}
	if t.BlockGiven() {
		return self.Value(), generateElements(t, self, size, len(args) == 2)
	}
	self.Resize(0)
	self.Resize(size)
	if v := vm.Arg(args, 1); !v.IsNil() {
		fill(self.Mutable(), v)
	}
	return self.Value(), nil
}

func generateElements(t *vm.Thread, self *object.Array, size int, hasDefault bool) error {
	if hasDefault {
		if err := t.Warn("block supersedes default value argument"); err != nil {
			return err
		}
	}
	self.Resize(0)
	self.Grow(size)
	for i := range size {
		v, err := t.Yield(object.Int(i))
		if err == nil {
			err = t.CheckFrozen(self.Value())
		}
		if err != nil {
			return err
		}
		if self.Len() != i {
			self.Resize(i)
		}
		self.Push(v)
	}
	return nil
}

func arrayReplace(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	source, err := t.ToArray(other)
	if err == nil && source != self {
		self.Replace(source)
	}
	return self.Value(), err
}

func arrayLength(_ *vm.Thread, self *object.Array) (Value, error) {
	return object.Int(self.Len()), nil
}

func arrayEmpty(_ *vm.Thread, self *object.Array) (Value, error) {
	return object.Bool(self.Len() == 0), nil
}

func arraySize(_ *vm.Thread, recv Value, _ []Value) (Value, error) {
	a, _ := recv.AsArray()
	return object.Int(a.Len()), nil
}

func arrayToA(t *vm.Thread, self *object.Array) (Value, error) {
	if t.RealClassOf(self.Value()) != t.Classes.Array {
		return self.Dup().Value(), nil
	}
	return self.Value(), nil
}

func arrayToH(t *vm.Thread, self *object.Array) (Value, error) {
	h := object.NewHash(self.Len())
	for i := 0; i < self.Len(); i++ {
		v, err := self.At(i), error(nil)
		if t.BlockGiven() {
			if v, err = yieldSpreading(t, v); err != nil {
				return object.Nil, err
			}
		}
		entry, err := t.CheckArray(v)
		switch {
		case err != nil:
		case entry == nil:
			err = t.TypeError("wrong element type %s at %d (expected array)", t.ClassName(v), i)
		case entry.Len() != 2:
			err = t.ArgumentError("wrong array length at %d (expected 2, was %d)", i, entry.Len())
		default:
			err = h.Set(t, entry.At(0), entry.At(1))
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return h.Value(), nil
}

func arrayPlus(t *vm.Thread, self *object.Array, other Value) (Value, error) {
	tail, err := t.ToArray(other)
	if err == nil {
		err = reserve(t, self.Len()+tail.Len())
	}
	if err != nil {
		return object.Nil, err
	}
	sum := object.NewArrayBuffer(self.Len() + tail.Len())
	sum.Concat(self.Elems())
	sum.Concat(tail.Elems())
	return sum.Value(), nil
}

func arrayTimes(t *vm.Thread, self *object.Array, arg Value) (Value, error) {
	if !arg.IsInt() {
		if separator, err := t.CheckString(arg); err != nil {
			return object.Nil, err
		} else if separator != nil {
			return objectOr(join(t, self, separator))
		}
	}
	count, err := toCount(t, arg, "negative argument")
	switch {
	case err != nil:
		return object.Nil, err
	case count > 0 && self.Len() > longestArray/count:
		return object.Nil, t.ArgumentError("argument too big")
	}
	if err := reserve(t, count*self.Len()); err != nil {
		return object.Nil, err
	}
	repeated := object.NewArrayBuffer(count * self.Len())
	if count > 0 {
		repeated.Concat(self.Elems())
		repeated.Resize(count * self.Len())
		repeat(repeated.Mutable(), self.Len(), self.Len())
	}
	return repeated.Value(), nil
}
