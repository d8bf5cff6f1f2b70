package collection

import (
	"math"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// adder sums exactly while it can, then floats with Kahan and Babuška's
// compensation, and anything else with +.
type adder struct {
	total      Value
	mode       adderMode
	sum, error float64 // while the mode is addingFloats
}

type adderMode uint8

const (
	addingExactly adderMode = iota
	addingFloats
	addingAnything
)

func newAdder(args []Value) adder {
	if len(args) == 0 {
		return adder{total: object.Int(0)}
	}
	if _, _, exact := numeric.Fraction(args[0]); exact {
		return adder{total: args[0]}
	}
	if args[0].IsFloat() {
		return adder{mode: addingFloats, sum: args[0].Float()}
	}
	return adder{total: args[0], mode: addingAnything}
}

func (a *adder) add(t *vm.Thread, v Value) (err error) {
	if a.mode == addingExactly && v.IsInt() && a.total.IsInt() {
		x, y := a.total.Int(), v.Int()
		if sum := x + y; (sum > x) == (y > 0) {
			a.total = object.Int(sum)
			return nil
		}
	}
	if v.IsFloat() && a.mode != addingAnything {
		if a.mode == addingExactly {
			a.mode, a.sum = addingFloats, exactToFloat(a.total)
		}
		a.addFloat(v.Float())
		return nil
	}
	switch _, _, exact := numeric.Fraction(v); {
	case exact && a.mode == addingFloats:
		a.addFloat(exactToFloat(v))
		return nil
	case exact && a.mode == addingExactly && v.IsInteger() && a.total.IsInteger():
		a.total = numeric.IntAdd(a.total, v)
		return nil
	case a.mode == addingFloats:
		a.total, a.mode = object.Float(a.sum), addingAnything
	case !exact:
		a.mode = addingAnything
	}
	a.total, err = t.Call(a.total, idPlus, v)
	return err
}

// addRun adds the leading values that need no change of mode, and counts them.
func (a *adder) addRun(values []Value) (n int) {
	if a.mode == addingExactly && a.total.IsInt() {
		total := a.total.Int()
		for ; n < len(values) && values[n].IsInt(); n++ {
			x := values[n].Int()
			if total+x > total != (x > 0) {
				break
			}
			total += x
		}
		a.total = object.Int(total)
	}
	for ; a.mode == addingFloats && n < len(values) && values[n].IsFloat(); n++ {
		a.addFloat(values[n].Float())
	}
	return n
}

func exactToFloat(v Value) float64 {
	if r, ok := numeric.AsRational(v); ok {
		return r.Float()
	}
	return numeric.IntToFloat(v)
}

func (a *adder) addFloat(x float64) {
	next := a.sum + x
	switch {
	case x-x != 0 || a.sum-a.sum != 0: // an infinity or a NaN has no error to track
	case math.Abs(a.sum) >= math.Abs(x):
		a.error += (a.sum - next) + x
	default:
		a.error += (x - next) + a.sum
	}
	a.sum = next
}

func (a *adder) result() Value {
	if a.mode == addingFloats {
		return object.Float(a.sum + a.error)
	}
	return a.total
}

func arraySum(t *vm.Thread, self *object.Array, args []Value) (_ Value, err error) {
	sum, hasBlock := newAdder(args), t.BlockGiven()
	for i := 0; i < self.Len() && err == nil; i++ {
		if !hasBlock {
			if i += sum.addRun(self.Elems()[i:]); i == self.Len() {
				break
			}
		}
		v := *self.Slot(i)
		if hasBlock {
			if v, err = t.Yield(v); err != nil {
				break
			}
		}
		err = sum.add(t, v)
	}
	return sum.result(), err
}

func enumSum(t *vm.Thread, self Value, args []Value) (Value, error) {
	sum := newAdder(args)
	if r, ok := self.AsRange(); ok && !t.BlockGiven() && r.Begin.IsInteger() && r.End.IsInteger() && sum.total.IsInteger() {
		count := integerCount(r)
		ends := numeric.IntAdd(numeric.IntAdd(r.Begin, r.Begin), numeric.IntSub(count, object.Int(1)))
		total, _ := numeric.IntDivMod(numeric.IntMul(count, ends), object.Int(2))
		return numeric.IntAdd(sum.total, total), nil
	}
	err := each(t, self, func(t *vm.Thread, it item) (err error) {
		var v Value
		if b := t.Block(); takesPair(b) {
			v, err = it.spread(t, b)
		} else {
			v, err = yieldIfBlock(t, it.value())
		}
		if err != nil {
			return err
		}
		return sum.add(t, v)
	})
	return sum.result(), err
}

func enumInject(t *vm.Thread, self Value, args []Value) (_ Value, err error) {
	var operator *object.Symbol
	switch {
	case len(args) == 0 && !t.BlockGiven():
		err = t.CheckArity(0, 1, 2)
	case len(args) == 2 && t.BlockGiven():
		if err = t.WarnVerbose("given block not used"); err != nil {
			break
		}
		fallthrough
	case !t.BlockGiven():
		operator, err = t.ToSymbol(args[len(args)-1])
		args = args[:len(args)-1]
	}
	if err != nil {
		return object.Nil, err
	}
	memo := object.Undef
	if len(args) > 0 {
		memo = args[0]
	}
	addsIntegers := operator == idPlus && isBuiltin(t, object.Int(0), idPlus)
	if a, ok := self.AsArray(); ok && addsIntegers && memo.IsUndef() && a.Len() > 0 && isBuiltin(t, self, idEach) {
		if sum := newAdder(nil); sum.addRun(a.Elems()) == a.Len() {
			return sum.total, nil
		}
	}
	err = each(t, self, func(t *vm.Thread, it item) (err error) {
		switch v := it.value(); {
		case memo.IsUndef():
			memo = v
		case operator == nil:
			memo, err = t.Yield(memo, v)
		case addsIntegers && memo.IsInt() && v.IsInt():
			memo = numeric.IntAdd(memo, v)
		default:
			memo, err = t.CallPublic(memo, operator, vm.Args{Values: []Value{v}}, nil)
		}
		return err
	})
	return orNil(memo), err
}
