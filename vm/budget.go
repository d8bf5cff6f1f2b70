package vm

import (
	"errors"

	"github.com/garv-vm/garv/object"
)

// The causes of a Halt for a budget that has run out.
var (
	ErrSteps = errors.New("the budget of steps is spent")
	ErrBytes = errors.New("the budget of allocated bytes is spent")
)

// Budget limits what Ruby code may use. A zero field is no limit.
type Budget struct {
	Steps int64 // entries into methods and blocks, and turns of loops
	Bytes int64 // of the objects that ops and built-in methods return or grow
	Depth int   // control frames in one fiber
}

type meter struct {
	budget, used Budget
	on           bool
}

// Limit sets the budget, before any code runs. With a limit on steps or bytes, the VM only interprets.
func (m *VM) Limit(budget Budget) {
	m.meter = meter{budget: budget, on: budget.Steps > 0 || budget.Bytes > 0}
	if m.meter.on {
		m.threshold = 1 // steps are counted by the ops that would lead to native code
	}
	if budget.Depth > 0 {
		m.maxFrames = min(budget.Depth, MaxFrames)
	}
}

// RenewBudget forgets what has been used.
func (m *VM) RenewBudget() { m.meter.used = Budget{} }

// Overspent returns a Halt if the budget has run out.
func (m *VM) Overspent() error {
	switch budget, used := &m.meter.budget, &m.meter.used; {
	case budget.Steps > 0 && used.Steps > budget.Steps:
		return &Halt{ErrSteps}
	case budget.Bytes > 0 && used.Bytes > budget.Bytes:
		return &Halt{ErrBytes}
	}
	return nil
}

// tick counts one step.
func (t *Thread) tick() error {
	t.meter.used.Steps++
	return t.Overspent()
}

// stepMetered runs an op that may allocate. Go cannot tell what one goroutine
// has allocated, so the objects themselves are weighed: the result, if it has not
// been seen before, and the receiver, for how much it has grown.
func (t *Thread) stepMetered(f *Frame, o *Op) (Value, error) {
	subject := *slot(f.slots, o.A)
	before := subject.Weight()
	v, err := t.step(f, o)
	t.meter.used.Bytes += int64(max(subject.Weight()-before, 0) + object.WeighNew(v) + object.WeighNew(*slot(f.slots, o.A)))
	if err == nil {
		err = t.Overspent()
	}
	return v, err
}
