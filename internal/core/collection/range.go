package collection

import (
	"math"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineRange(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(2, 3, rangeInitialize))
	c.Private("initialize_copy", vm.Fixed1(rangeInitializeCopy))
	c.Define("%", vm.Fixed1(rangePercent))
	c.Define("==", vm.Fixed1(rangeEqual).Leaf())
	c.Define("===", vm.Fixed1(rangeCaseEqual).Leaf().Intrinsic(intrinsic.RangeCover))
	c.Define("begin", vm.Fixed0(rangeBegin).Leaf())
	c.Define("bsearch", vm.Fixed0(rangeBsearch))
	c.Define("count", vm.Ranged(0, vm.Unlimited, rangeCount).Leaf())
	c.Define("cover?", vm.Fixed1(rangeCover).Leaf().Intrinsic(intrinsic.RangeCover))
	c.Define("each", vm.Fixed0(rangeEach).Twin(twin.Always))
	c.Define("end", vm.Fixed0(rangeEnd).Leaf())
	c.Define("eql?", vm.Fixed1(rangeEql).Leaf())
	c.Define("exclude_end?", vm.Fixed0(rangeExcludeEnd).Leaf())
	c.Define("first", vm.Ranged(0, 1, rangeFirst).Leaf())
	c.Define("hash", vm.Fixed0(rangeHash).Leaf())
	c.Define("include?", vm.Fixed1(rangeInclude).Leaf().Intrinsic(intrinsic.RangeCover), "member?")
	c.Define("inspect", vm.Fixed0(rangeInspect).Leaf())
	c.Define("last", vm.Ranged(0, 1, rangeLast).Leaf())
	c.Define("max", vm.Ranged(0, 1, rangeMax).Leaf())
	c.Define("min", vm.Ranged(0, 1, rangeMin).Leaf())
	c.Define("minmax", vm.Fixed0(rangeMinmax).Leaf())
	c.Define("overlap?", vm.Fixed1(rangeOverlap).Leaf())
	c.Define("reverse_each", vm.Fixed0(rangeReverseEach).Twin(twin.WhenHot))
	c.Define("size", vm.Fixed0(rangeSize).Leaf())
	c.Define("step", vm.Ranged(0, 1, rangeStep).Twin(twin.WhenHot))
	c.Define("to_a", vm.Fixed0(rangeToA).Leaf(), "entries")
	c.Define("to_s", vm.Fixed0(rangeToS).Leaf())
	c.Define("to_set", vm.Ranged(0, vm.Unlimited, rangeToSet).Leaf())
}

func checkUninitialized(t *vm.Thread, r *object.Range) error {
	err := t.CheckFrozen(r.Value())
	if err == nil && r.Initialized {
		err = t.NameError(r.Value(), idInitialize.Value(), "'initialize' called twice")
	}
	return err
}

func setBounds(r *object.Range, begin, end Value, excludeEnd bool) {
	r.Begin, r.End, r.ExcludeEnd, r.Initialized = begin, end, excludeEnd, true
}

func rangeInitialize(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	err := checkUninitialized(t, self)
	if err == nil {
		err = t.CheckRangeBounds(args[0], args[1])
	}
	if err == nil {
		setBounds(self, args[0], args[1], vm.Arg(args, 2).Truthy())
		if t.ClassOf(self.Value()) == t.Classes.Range {
			self.Freeze()
		}
	}
	return object.Nil, err
}

func rangeInitializeCopy(t *vm.Thread, self *object.Range, original Value) (Value, error) {
	err := checkUninitialized(t, self)
	if err == nil {
		err = checkCopy(t, self.Value(), original)
	}
	if r, ok := original.AsRange(); ok && err == nil {
		setBounds(self, r.Begin, r.End, r.ExcludeEnd)
	}
	return self.Value(), err
}

func rangeBegin(_ *vm.Thread, self *object.Range) (Value, error) { return self.Begin, nil }
func rangeEnd(_ *vm.Thread, self *object.Range) (Value, error)   { return self.End, nil }

func rangeExcludeEnd(_ *vm.Thread, self *object.Range) (Value, error) {
	return object.Bool(self.ExcludeEnd), nil
}

func boundsOf(r *object.Range) *object.Array {
	return object.NewArray(r.Begin, r.End, object.Bool(r.ExcludeEnd))
}

func rangeEqual(t *vm.Thread, self *object.Range, other Value) (Value, error) {
	return sameRanges(t, byEqual, self, other)
}

func rangeEql(t *vm.Thread, self *object.Range, other Value) (Value, error) {
	return sameRanges(t, byEql, self, other)
}

func sameRanges(t *vm.Thread, s sameness, a *object.Range, other Value) (Value, error) {
	if b, ok := other.AsRange(); ok {
		return sameElements(t, s, a.Value(), other, boundsOf(a), boundsOf(b))
	}
	return object.False, nil
}

func rangeHash(t *vm.Thread, self *object.Range) (Value, error) {
	return hashElements(t, self.Value(), seedRange, boundsOf(self))
}

func dots(r *object.Range) string {
	if r.ExcludeEnd {
		return "..."
	}
	return ".."
}

func rangeToS(t *vm.Thread, self *object.Range) (Value, error) {
	begin, err := t.ToS(self.Begin)
	if err != nil {
		return object.Nil, err
	}
	end, err := t.ToS(self.End)
	if err != nil {
		return object.Nil, err
	}
	text := begin.Dup()
	text.AppendText(dots(self))
	return text.Value(), t.AppendString(text, end)
}

func rangeInspect(t *vm.Thread, self *object.Range) (Value, error) {
	return describe(t, self.Value(), func(d *description, recursive bool) {
		if recursive {
			d.literal("(... " + dots(self) + " ...)")
			return
		}
		if !self.Begin.IsNil() || self.End.IsNil() {
			d.inspect(self.Begin)
		}
		d.literal(dots(self))
		if !self.End.IsNil() || self.Begin.IsNil() {
			d.inspect(self.End)
		}
	})
}

// unordered is the order of values that do not compare. It counts as greater.
const unordered = math.MaxInt

// order returns the sign of a <=> b, or unordered.
func order(t *vm.Thread, a, b Value) (int, error) {
	result, err := spaceship(t, a, b)
	if err != nil || result.IsNil() {
		return unordered, err
	}
	return t.Sign(result, a, b)
}

// precedes reports whether a comes before b, or equals it unless strictly.
func precedes(t *vm.Thread, a, b Value, strictly bool) (bool, error) {
	sign, err := order(t, a, b)
	return err == nil && (sign < 0 || sign == 0 && !strictly), err
}

func covers(t *vm.Thread, r *object.Range, v Value) (bool, error) {
	if !r.Begin.IsNil() {
		if ok, err := precedes(t, r.Begin, v, false); !ok {
			return false, err
		}
	}
	if r.End.IsNil() {
		return true, nil
	}
	return precedes(t, v, r.End, r.ExcludeEnd)
}

func rangeCaseEqual(t *vm.Thread, self *object.Range, v Value) (Value, error) {
	return boolOr(covers(t, self, v))
}

func rangeCover(t *vm.Thread, self *object.Range, v Value) (Value, error) {
	if inner, ok := v.AsRange(); ok {
		return boolOr(coversRange(t, self, inner))
	}
	return boolOr(covers(t, self, v))
}

// reaches reports whether a Range from begin to the end of r would have anything in it.
func reaches(t *vm.Thread, begin Value, r *object.Range) (bool, error) {
	if begin.IsNil() || r.End.IsNil() {
		return true, nil
	}
	return precedes(t, begin, r.End, r.ExcludeEnd)
}

var (
	idMax = object.Intern("max")
	idMin = object.Intern("min")
)

func coversRange(t *vm.Thread, outer, inner *object.Range) (bool, error) {
	if inner.End.IsNil() && !outer.End.IsNil() || inner.Begin.IsNil() && !outer.Begin.IsNil() {
		return false, nil
	}
	ok, err := reaches(t, inner.Begin, inner)
	if ok && !inner.Begin.IsNil() {
		ok, err = covers(t, outer, inner.Begin)
	}
	if !ok {
		return false, err
	}
	sign, err := order(t, outer.End, inner.End)
	switch {
	case err != nil || sign == unordered && !outer.End.IsNil():
		return false, err
	case outer.ExcludeEnd && !inner.ExcludeEnd:
		return sign > 0, nil
	case sign >= 0 || outer.ExcludeEnd == inner.ExcludeEnd:
		return sign >= 0, nil
	}
	// The inner end is too great but is left out, so its last element decides.
	last, err := t.Call(inner.Value(), idMax)
	if t.Rescue(err, t.Classes.TypeError) != nil {
		return false, nil
	} else if err != nil || last.IsNil() {
		return false, err
	}
	sign, err = order(t, outer.End, last)
	return sign >= 0, err
}

func rangeOverlap(t *vm.Thread, self *object.Range, v Value) (Value, error) {
	other, ok := v.AsRange()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Range)", t.ClassName(v))
	}
	for _, both := range [...][2]*object.Range{{self, other}, {other, self}, {self, self}, {other, other}} {
		if ok, err := reaches(t, both[0].Begin, both[1]); !ok {
			return object.False, err
		}
	}
	sign, err := 0, error(nil)
	if !self.Begin.IsNil() && !other.Begin.IsNil() {
		sign, err = order(t, self.Begin, other.Begin)
	} else if self.Begin.IsNil() && other.Begin.IsNil() && !self.End.IsNil() && !other.End.IsNil() {
		sign, err = order(t, self.End, other.End)
	}
	return object.Bool(sign != unordered), err
}

var idToInt = object.Intern("to_int")

// isLinear reports whether v lies on a line, where being between the bounds is being in the Range.
func isLinear(t *vm.Thread, v Value) bool {
	return isNumeric(t, v) || !v.IsNil() && t.IsA(v, t.Builtin("Time"))
}

func rangeInclude(t *vm.Thread, self *object.Range, v Value) (Value, error) {
	if isLinear(t, self.Begin) || isLinear(t, self.End) || self.Begin.IsNil() && self.End.IsNil() && isLinear(t, v) {
		return boolOr(covers(t, self, v))
	}
	for _, bound := range [...]Value{self.Begin, self.End} {
		if n, err := t.CheckCall(bound, idToInt); err != nil {
			return object.Nil, err
		} else if n.IsInteger() {
			return boolOr(covers(t, self, v))
		}
	}
	if self.Begin.IsNil() || self.End.IsNil() {
		return object.Nil, t.TypeError("cannot determine inclusion in beginless/endless ranges")
	}
	begin, _ := self.Begin.AsString()
	end, _ := self.End.AsString()
	if begin == nil || end == nil {
		return t.CallSuper(vm.Args{Values: []Value{v}})
	}
	s, err := t.CheckString(v)
	switch {
	case s == nil:
		return object.False, err
	case begin.Len() != 1 || end.Len() != 1 || !begin.IsASCII() || !end.IsASCII():
		return enumInclude(t, self.Value(), s.Value())
	case s.Len() != 1:
		return object.False, nil
	}
	return boolOr(covers(t, self, s.Value()))
}

// integerCount returns how many elements a Range of Integers has.
func integerCount(r *object.Range) Value {
	count := numeric.IntSub(r.End, r.Begin)
	if !r.ExcludeEnd {
		count = numeric.IntAdd(count, object.Int(1))
	}
	if numeric.IntSign(count) < 0 {
		return object.Int(0)
	}
	return count
}

func cannotIterate(t *vm.Thread, from Value) error {
	return t.TypeError("can't iterate from %s", t.ClassName(from))
}

func checkDiscrete(t *vm.Thread, v Value) error {
	ok, err := t.RespondTo(v, idSucc, false)
	if !ok && err == nil {
		err = cannotIterate(t, v)
	}
	return err
}

func rangeSize(t *vm.Thread, self *object.Range) (Value, error) {
	if self.Begin.IsInteger() && (self.End.IsNil() || isNumeric(t, self.End)) {
		return (&progression{self.Begin, self.End, object.Int(1), self.ExcludeEnd}).size(t)
	}
	return object.Nil, checkDiscrete(t, self.Begin)
}

func rangeCount(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	switch {
	case len(args) > 0 || t.BlockGiven():
	case self.Begin.IsNil() || self.End.IsNil():
		return infinity(), nil
	case self.Begin.IsInteger() && self.End.IsInteger():
		return integerCount(self), nil
	}
	return t.CallSuper(t.Forward(args))
}

func rangeFirst(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	switch {
	case self.Begin.IsNil():
		return object.Nil, t.RangeError("cannot get the first element of beginless range")
	case len(args) == 0:
		return self.Begin, nil
	}
	n, err := toCount(t, args[0], "negative array size (or size too big)")
	if err == nil && self.End.IsNil() {
		err = reserve(t, n)
	}
	if err != nil {
		return object.Nil, err
	}
	first, err := take(t, self.Value(), max(n, 1)) // even none needs a Range that can be walked
	first.Resize(min(n, first.Len()))
	return objectOr(first, err)
}

func rangeLast(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	switch {
	case self.End.IsNil():
		return object.Nil, t.RangeError("cannot get the last element of endless range")
	case len(args) == 0:
		return self.End, nil
	case self.Begin.IsInteger() && self.End.IsInteger() && isBuiltin(t, self.Value(), idEach):
		if integerCount(self) == object.Int(0) {
			return object.NewArray().Value(), nil
		}
		n, err := toCount(t, args[0], "negative array size")
		if err != nil {
			return object.Nil, err
		}
		return objectOr(lastIntegers(t, self, n))
	}
	all, err := collect(t, self.Value())
	if err != nil {
		return object.Nil, err
	}
	return arrayLast(t, all, args)
}

// lastIntegers returns the end of a Range whose end is an Integer, and whose beginning is one or is open.
func lastIntegers(t *vm.Thread, r *object.Range, n int) (*object.Array, error) {
	if !r.Begin.IsNil() {
		if size := integerCount(r); size.IsInt() {
			n = min(n, size.Int())
		}
	}
	if err := reserve(t, n); err != nil {
		return nil, err
	}
	last, end := object.NewArrayBuffer(n), lastInteger(r)
	for back := n - 1; back >= 0; back-- {
		last.Push(numeric.IntSub(end, object.Int(back)))
	}
	return last, nil
}

func lastInteger(r *object.Range) Value {
	if r.ExcludeEnd {
		return numeric.IntSub(r.End, object.Int(1))
	}
	return r.End
}

func rangeMin(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	switch {
	case self.Begin.IsNil():
		return object.Nil, t.RangeError("cannot get the minimum of beginless range")
	case t.BlockGiven() && self.End.IsNil():
		return object.Nil, t.RangeError("cannot get the minimum of endless range with custom comparison method")
	case t.BlockGiven():
		return t.CallSuper(t.Forward(args))
	case len(args) > 0:
		return rangeFirst(t, self, args)
	case self.End.IsNil():
		return self.Begin, nil
	}
	if sign, err := t.Compare(self.Begin, self.End); err != nil || sign > 0 || sign == 0 && self.ExcludeEnd {
		return object.Nil, err
	}
	return self.Begin, nil
}

func rangeMax(t *vm.Thread, self *object.Range, args []Value) (_ Value, err error) {
	switch {
	case self.End.IsNil():
		return object.Nil, t.RangeError("cannot get the maximum of endless range")
	case !t.BlockGiven() && len(args) > 0:
		return greatestElements(t, self, args[0])
	case t.BlockGiven() || self.ExcludeEnd && !isNumeric(t, self.End):
		if self.Begin.IsNil() {
			return object.Nil, t.RangeError("cannot get the maximum of beginless range with custom comparison method")
		}
		return t.CallSuper(t.Forward(args))
	}
	sign := -1
	if !self.Begin.IsNil() {
		sign, err = t.Compare(self.Begin, self.End)
	}
	switch {
	case err != nil || sign > 0:
		return object.Nil, err
	case !self.ExcludeEnd:
		return self.End, nil
	case !self.End.IsInteger():
		return object.Nil, t.TypeError("cannot exclude non Integer end value")
	case sign == 0:
		return object.Nil, nil
	case !self.Begin.IsInteger() && !self.Begin.IsNil():
		return object.Nil, t.TypeError("cannot exclude end value with non Integer begin value")
	}
	return lastInteger(self), nil
}

func greatestElements(t *vm.Thread, r *object.Range, count Value) (Value, error) {
	n, err := toCount(t, count, "negative array size (or size too big)")
	var last *object.Array
	switch {
	case err != nil:
	case r.End.IsInteger() && (r.Begin.IsNil() || r.Begin.IsInteger()):
		last, err = lastIntegers(t, r, n)
	default:
		last, err = collect(t, r.Value())
		last.Drop(max(last.Len()-n, 0))
	}
	if err != nil {
		return object.Nil, err
	}
	return arrayReverseBang(t, last)
}

func rangeMinmax(t *vm.Thread, self *object.Range) (Value, error) {
	if t.BlockGiven() {
		return t.CallSuper(t.Forward(nil))
	}
	low, err := t.Call(self.Value(), idMin)
	if err != nil {
		return object.Nil, err
	}
	high, err := t.Call(self.Value(), idMax)
	return pair(low, high), err
}
