package collection

import (
	"math"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Walking and searching a Range.

// intBounds returns the first and last elements of a Range of small Integers, if it has any.
func intBounds(r *object.Range) (first, last int, ok bool) {
	first, last = r.Begin.Int(), r.End.Int()
	if r.ExcludeEnd {
		return first, last - 1, first < last
	}
	return first, last, first <= last
}

func rangeEnumSize(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	r, _ := recv.AsRange()
	return rangeSize(t, r)
}

func yield(t *vm.Thread, v Value) error {
	_, err := t.Yield(v)
	return err
}

func rangeEach(t *vm.Thread, self *object.Range) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(rangeEnumSize)
	}
	if !self.Begin.IsInt() || !self.End.IsInt() {
		return self.Value(), walkRange(t, self, yield)
	}
	for i, last, more := intBounds(self); more; i, more = i+1, i < last {
		if _, err := t.Yield(object.Int(i)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

// walkRange visits each element in turn.
func walkRange(t *vm.Thread, r *object.Range, visit func(*vm.Thread, Value) error) error {
	if r.Begin.IsInteger() && (r.End.IsNil() || r.End.IsInteger()) {
		return (&progression{r.Begin, r.End, object.Int(1), r.ExcludeEnd}).walk(t, visit)
	}
	if name, ok := r.Begin.AsSymbol(); ok && (r.End.IsNil() || r.End.Is(object.KindSymbol)) {
		end := r.End
		if last, ok := end.AsSymbol(); ok {
			end = last.ToString().Value()
		}
		return walkRange(t, object.NewRange(name.ToString().Value(), end, r.ExcludeEnd), func(t *vm.Thread, v Value) error {
			name, err := t.ToSymbol(v)
			if err != nil {
				return err
			}
			return visit(t, name.Value())
		})
	}
	v := r.Begin
	switch s, err := t.CheckString(v); {
	case err != nil:
		return err
	case s != nil && !r.End.IsNil():
		_, err := t.Iterate(s.Value(), idUpto, func(t *vm.Thread, args []Value) (Value, error) {
			return object.Nil, visit(t, vm.Arg(args, 0))
		}, r.End, object.Bool(r.ExcludeEnd))
		return err
	case s != nil:
		v = s.Dup().Value()
	}
	if err := checkDiscrete(t, v); err != nil {
		return err
	}
	return walkTowards(t, r, v, -1, visit, func(v Value) (Value, error) { return t.Call(v, idSucc) })
}

// walkTowards visits v and what next makes of it, while their order with the end of r is side.
func walkTowards(t *vm.Thread, r *object.Range, v Value, side int, visit func(*vm.Thread, Value) error, next func(Value) (Value, error)) (err error) {
	for err == nil {
		sign := side
		if !r.End.IsNil() {
			sign, err = order(t, v, r.End)
		}
		if err != nil || sign != side && (sign != 0 || r.ExcludeEnd) {
			break
		}
		if err = visit(t, v); err != nil || sign == 0 {
			break
		}
		v, err = next(v)
	}
	return err
}

func rangeReverseEach(t *vm.Thread, self *object.Range) (Value, error) {
	switch {
	case !t.BlockGiven():
		return t.Enumerator(rangeReverseSize)
	case self.End.IsNil():
		return object.Nil, cannotIterate(t, self.End)
	case self.End.IsInteger() && (self.Begin.IsNil() || self.Begin.IsInteger()):
		return self.Value(), (&progression{lastInteger(self), self.Begin, object.Int(-1), false}).walk(t, yield)
	}
	return t.CallSuper(t.Forward(nil))
}

func rangeReverseSize(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	switch r, _ := recv.AsRange(); {
	case r.Begin.IsNil() && r.End.IsInteger():
		return infinity(), nil
	case r.End.IsNil() || r.Begin.IsNil() || r.Begin.IsInteger() && !isNumeric(t, r.End):
		return object.Nil, cannotIterate(t, r.End)
	case r.Begin.IsInteger():
		return rangeSize(t, r)
	default:
		if discrete, err := t.RespondTo(r.Begin, idSucc, false); discrete || err != nil {
			return object.Nil, err
		}
		return object.Nil, cannotIterate(t, r.End)
	}
}

func rangeToA(t *vm.Thread, self *object.Range) (Value, error) {
	if self.End.IsNil() {
		return object.Nil, t.RangeError("cannot convert endless range to an array")
	}
	if !self.Begin.IsInt() || !self.End.IsInt() || !isBuiltin(t, self.Value(), idEach) {
		return objectOr(collect(t, self.Value()))
	}
	size := integerCount(self)
	if !size.IsInt() {
		return object.Nil, t.RangeError("range too big")
	}
	if err := reserve(t, size.Int()); err != nil {
		return object.Nil, err
	}
	all := object.NewArrayBuffer(size.Int())
	for i := range size.Int() {
		all.Push(object.Int(self.Begin.Int() + i))
	}
	return all.Value(), nil
}

func rangeToSet(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	if self.End.IsNil() {
		return object.Nil, t.RangeError("cannot convert endless range to a set")
	}
	return t.CallSuper(t.Forward(args))
}

func rangePercent(t *vm.Thread, self *object.Range, step Value) (Value, error) {
	return rangeStep(t, self, []Value{step})
}

func rangeStep(t *vm.Thread, self *object.Range, args []Value) (Value, error) {
	begin, end, step := self.Begin, self.End, object.Int(1)
	numbers := isNumeric(t, begin) && (end.IsNil() || isNumeric(t, end)) || begin.IsNil() && isNumeric(t, end)
	if len(args) > 0 {
		step = args[0]
	} else if !numbers && !isNumeric(t, begin) && !isName(begin) {
		return object.Nil, t.ArgumentError("step is required for non-numeric ranges")
	}
	numbers = numbers && isNumeric(t, step)
	if numbers && !begin.IsNil() {
		if err := checkStep(t, step); err != nil {
			return object.Nil, err
		}
	}
	p := progression{begin, end, step, self.ExcludeEnd}
	switch {
	case !t.BlockGiven() && numbers:
		return newSequence(t, p, args)
	case !t.BlockGiven() && begin.IsNil():
		return object.Nil, t.ArgumentError("#step for non-numeric beginless ranges is meaningless")
	case !t.BlockGiven():
		return t.Enumerator(nil, args...)
	case begin.IsNil():
		return object.Nil, t.ArgumentError("#step iteration for beginless ranges is meaningless")
	case numbers && (p.hasFloat() || p.isIntegral()):
		return self.Value(), p.walk(t, yield)
	case isName(begin) && step.IsInt():
		skip := 0
		return self.Value(), walkRange(t, self, func(t *vm.Thread, v Value) error {
			if skip != 0 {
				skip--
				return nil
			}
			skip = step.Int() - 1
			return yield(t, v)
		})
	}
	return self.Value(), stepByAdding(t, self, step)
}

// stepByAdding walks any Range whose elements have +, if that leads towards its end.
func stepByAdding(t *vm.Thread, r *object.Range, step Value) error {
	next := func(v Value) (Value, error) { return t.Call(v, idPlus, step) }
	if r.End.IsNil() {
		return walkTowards(t, r, r.Begin, -1, yield, next)
	}
	side, err := order(t, r.Begin, r.End)
	switch {
	case err != nil || side == 0 && r.ExcludeEnd:
		return err
	case side == 0:
		return yield(t, r.Begin)
	}
	second, err := next(r.Begin)
	if err != nil {
		return err
	}
	if heading, err := order(t, r.Begin, second); err != nil || heading != side {
		return err
	}
	return walkTowards(t, r, r.Begin, side, yield, next)
}

func rangeBsearch(t *vm.Thread, self *object.Range) (Value, error) {
	switch begin, end := self.Begin, self.End; {
	case !t.BlockGiven() && (isNumeric(t, begin) || isNumeric(t, end)):
		return t.Enumerator(nil)
	case begin.IsFloat() || end.IsFloat():
		return bsearchFloats(t, self)
	case begin.IsInteger() && end.IsInteger():
		return bisect(t, begin, lastInteger(self), nil)
	case begin.IsInteger() && end.IsNil():
		return bsearchOutwards(t, begin, 1)
	case begin.IsNil() && end.IsInteger():
		return bsearchOutwards(t, lastInteger(self), -1)
	}
	return object.Nil, t.TypeError("can't do binary search for %s", t.ClassName(self.Begin))
}

// bisect searches the Integers from low to high. If meaning is set, it gives what each stands for.
func bisect(t *vm.Thread, low, high Value, meaning func(Value) Value) (Value, error) {
	best, one := object.Nil, object.Int(1)
	for numeric.IntCmp(low, high) <= 0 {
		middle, _ := numeric.IntDivMod(numeric.IntAdd(low, high), object.Int(2))
		v := middle
		if meaning != nil {
			v = meaning(middle)
		}
		direction, satisfied, err := bsearchProbe(t, v)
		switch {
		case err != nil || direction == 0:
			return v, err
		case direction > 0:
			low = numeric.IntAdd(middle, one)
		default:
			if high = numeric.IntSub(middle, one); satisfied {
				best = v
			}
		}
	}
	return best, nil
}

// bsearchOutwards doubles its distance from the one bound until it has passed the answer.
func bsearchOutwards(t *vm.Thread, bound Value, heading int) (Value, error) {
	for distance := object.Int(heading); ; distance = numeric.IntAdd(distance, distance) {
		far := numeric.IntAdd(bound, distance)
		switch direction, _, err := bsearchProbe(t, far); {
		case err != nil || direction == 0:
			return far, err
		case direction == heading:
		case heading > 0:
			return bisect(t, bound, far, nil)
		default:
			return bisect(t, far, bound, nil)
		}
	}
}

// bsearchFloats searches the Floats by their bits, which rise as the numbers do.
func bsearchFloats(t *vm.Thread, r *object.Range) (Value, error) {
	ranks := [2]Value{object.Float(math.Inf(-1)), infinity()}
	for i, bound := range [2]Value{r.Begin, r.End} {
		if bound.IsNil() {
			bound = ranks[i]
		}
		f, err := t.ToFloat(bound)
		if err != nil {
			return object.Nil, err
		}
		if ranks[i] = object.Int64(int64(math.Float64bits(math.Abs(f)))); f < 0 {
			ranks[i] = numeric.IntNeg(ranks[i])
		}
	}
	return bisect(t, ranks[0], lastInteger(object.NewRange(ranks[0], ranks[1], r.ExcludeEnd)), func(rank Value) Value {
		n := rank.Int64()
		return object.Float(math.Copysign(math.Float64frombits(uint64(max(n, -n))), float64(n)))
	})
}
