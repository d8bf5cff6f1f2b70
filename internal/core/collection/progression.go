package collection

import (
	"math"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// progression is the numbers that Numeric#step and Range#step yield. A nil bound is open.
type progression struct {
	begin, end, step Value
	excludeEnd       bool
}

func (p *progression) hasFloat() bool {
	return p.begin.IsFloat() || p.end.IsFloat() || p.step.IsFloat()
}

func (p *progression) isIntegral() bool {
	return p.begin.IsInteger() && p.step.IsInteger() && (p.end.IsNil() || p.end.IsInteger())
}

// descends reports whether the step is not positive.
func (p *progression) descends(t *vm.Thread) (bool, error) {
	if p.step.IsInteger() {
		return numeric.IntSign(p.step) < 0, nil
	}
	positive, err := t.CheckCall(p.step, idGreater, object.Int(0))
	if err == nil && positive.IsUndef() {
		err = t.TypeError("0 can't be coerced into %s", t.ClassName(p.step))
	}
	return !positive.Truthy(), err
}

func (p *progression) walk(t *vm.Thread, visit func(*vm.Thread, Value) error) error {
	if p.begin.IsInt() && p.end.IsInt() && p.step.IsInt() && p.step.Int() != 0 {
		i, step := p.begin.Int(), p.step.Int()
		for left, more := p.intSteps(); more; i, left, more = i+step, left-1, left > 0 {
			if err := visit(t, object.Int(i)); err != nil {
				return err
			}
		}
		return nil
	}
	descends, err := p.descends(t)
	if p.hasFloat() && err == nil {
		f, err := p.floats(t)
		for i, n := 0.0, f.count(); i < n && err == nil; i++ {
			err = visit(t, object.Float(f.at(i)))
		}
		return err
	}
	for v := p.begin; err == nil; {
		var past bool
		if past, err = p.passed(t, v, descends); past || err != nil {
			break
		}
		if err = visit(t, v); err == nil {
			v, err = numeric.Add(t, v, p.step)
		}
	}
	return err
}

// intSteps returns how many steps lead from the first small Integer to the last, if there are any.
func (p *progression) intSteps() (steps uint64, ok bool) {
	low, high, stride := p.begin.Int(), p.end.Int(), uint64(p.step.Int())
	if p.step.Int() < 0 {
		low, high, stride = high, low, -stride
	}
	span := uint64(high - low)
	if p.excludeEnd {
		return (span - 1) / stride, low < high
	}
	return span / stride, low <= high
}

func (p *progression) passed(t *vm.Thread, v Value, descends bool) (past bool, err error) {
	switch {
	case p.end.IsNil():
		return false, nil
	case descends:
		past, err = numeric.Less(t, v, p.end)
	default:
		past, err = numeric.Greater(t, v, p.end)
	}
	if p.excludeEnd && !past && err == nil {
		return t.Equal(v, p.end)
	}
	return past, err
}

func (p *progression) size(t *vm.Thread) (Value, error) {
	if p.hasFloat() {
		f, err := p.floats(t)
		if n := f.count(); err == nil && !math.IsInf(n, 0) {
			return numeric.FloatToInteger(t, n)
		}
		return infinity(), err
	}
	if p.end.IsNil() {
		return infinity(), nil
	}
	return p.exactSize(t)
}

func (p *progression) exactSize(t *vm.Thread) (Value, error) {
	span, err := numeric.Sub(t, p.end, p.begin)
	if err != nil {
		return object.Nil, err
	}
	steps, err := numeric.FloorDiv(t, span, p.step)
	if err != nil || !steps.IsInteger() || numeric.IntSign(steps) < 0 {
		return object.Int(0), err
	}
	if p.excludeEnd {
		last, err := p.at(t, steps)
		if err != nil {
			return object.Nil, err
		}
		if reached, err := t.Equal(last, p.end); reached || err != nil {
			return steps, err
		}
	}
	return numeric.IntAdd(steps, object.Int(1)), nil
}

// at returns the number that is an Integer of steps from the beginning.
func (p *progression) at(t *vm.Thread, steps Value) (Value, error) {
	offset, err := numeric.Mul(t, p.step, steps)
	if err != nil {
		return object.Nil, err
	}
	return numeric.Add(t, p.begin, offset)
}

// floatProgression works out each number afresh, so that errors do not add up.
type floatProgression struct {
	begin, end, step float64
	excludeEnd       bool
}

func (p *progression) floats(t *vm.Thread) (f floatProgression, err error) {
	if f.step, err = t.ToFloat(p.step); err == nil {
		f.begin, err = t.ToFloat(p.begin)
	}
	f.end, f.excludeEnd = math.Copysign(math.Inf(1), f.step), p.excludeEnd
	if err == nil && !p.end.IsNil() {
		f.end, err = t.ToFloat(p.end)
	}
	return f, err
}

func (f floatProgression) at(i float64) float64 {
	if math.IsInf(f.step, 0) {
		return f.begin
	}
	x := float64(i*f.step) + f.begin // the conversion forbids a fused multiply-add
	if !f.excludeEnd && (f.step >= 0 && x > f.end || f.step < 0 && x < f.end) {
		return f.end
	}
	return x
}

// count allows for the rounding error in the bounds, so that 0.1.step(0.3, 0.1) ends at 0.3.
func (f floatProgression) count() float64 {
	const epsilon = 0x1p-52
	if math.IsInf(f.step, 0) {
		if f.step > 0 && f.begin <= f.end || f.step < 0 && f.begin >= f.end {
			return 1
		}
		return 0
	}
	steps := (f.end - f.begin) / f.step
	slack := min(0.5, (math.Abs(f.begin)+math.Abs(f.end)+math.Abs(f.end-f.begin))/math.Abs(f.step)*epsilon)
	switch {
	case steps < 0 || steps == 0 && f.excludeEnd:
		return 0
	case f.excludeEnd:
		steps = max(0, math.Floor(steps-slack))
	default:
		steps = math.Floor(steps + slack)
	}
	next := float64((steps+1)*f.step) + f.begin
	if f.begin < f.end && next < f.end || f.begin > f.end && next > f.end || next == f.end && f.begin != f.end && !f.excludeEnd {
		steps++
	}
	return steps + 1
}

func defineNumeric(c *vm.Methods) {
	c.Define("step", vm.Ranged(0, vm.Unlimited, numericStep).Twin(twin.Always))
}

var (
	idBy = object.Intern("by")
	idTo = object.Intern("to")
)

func checkStep(t *vm.Thread, step Value) error {
	zero, err := t.Equal(step, object.Int(0))
	if zero {
		return t.ArgumentError("step can't be 0")
	}
	return err
}

func numericStep(t *vm.Thread, self Value, given []Value) (Value, error) {
	args, keywords := t.SplitKeywords(given)
	err := t.CheckArity(len(args), 0, 2)
	if err == nil {
		err = t.CheckKeywords(keywords, idBy, idTo)
	}
	p := progression{begin: self, end: vm.Arg(args, 0), step: vm.Arg(args, 1)}
	to, by := keywords.Keyword(idTo), keywords.Keyword(idBy)
	switch {
	case err != nil:
		return object.Nil, err
	case !to.IsUndef() && len(args) > 0:
		return object.Nil, t.ArgumentError("to is given twice")
	case !by.IsUndef() && len(args) > 1:
		return object.Nil, t.ArgumentError("step is given twice")
	case len(args) > 1 && p.step.IsNil() && t.BlockGiven():
		return object.Nil, t.TypeError("step must be numeric")
	}
	if !to.IsUndef() {
		p.end = to
	}
	if !by.IsUndef() {
		p.step = by
	}
	if p.step.IsNil() {
		p.step = object.Int(1)
	}
	switch err := checkStep(t, p.step); {
	case err != nil:
		return object.Nil, err
	case t.BlockGiven():
		if p.countsForever() {
			p.end = object.Nil
		}
		return self, p.walk(t, yield)
	case isNumeric(t, p.step) && (p.end.IsNil() || isNumeric(t, p.end)):
		return newSequence(t, p, given)
	}
	return t.Enumerator(p.checkedSize, given...)
}

// countsForever reports whether small Integers lead towards an infinite end. Only
// Numeric#step with a block then yields Integers; all other forms yield Floats.
func (p *progression) countsForever() bool {
	return p.begin.IsInt() && p.step.IsInt() && p.end.IsFloat() && math.IsInf(p.end.Float(), p.step.Int())
}

// checkedSize is the size of an Enumerator whose arguments may be no numbers.
func (p progression) checkedSize(t *vm.Thread, _ Value, _ []Value) (Value, error) {
	if _, err := p.descends(t); err != nil {
		return object.Nil, err
	}
	return p.size(t)
}
