package vm

import (
	"errors"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// The causes of a Halt for a budget that has run out.
var (
	ErrSteps  = errors.New("the budget of steps is spent")
	ErrBytes  = errors.New("the budget of allocated bytes is spent")
	ErrMemory = errors.New("the VM keeps more memory than it may")
)

// Budget limits what Ruby code may use. A zero field is no limit.
type Budget struct {
	Steps  int64 // entries into methods and blocks, and turns of loops
	Bytes  int64 // of the objects that are made or grown
	Memory int64 // bytes of the objects that are kept, which no call starts afresh
	Depth  int   // control frames in one fiber
}

type meter struct {
	budget, used Budget
	on           bool
	guarded      bool          // a heap.Refusal may end a built-in
	account      *heap.Account // only with a limit on bytes or memory

	// What is kept can grow only by what is taken, so it need not be measured until that could pass the limit.
	untilMeasured int64
	keepsTooMuch  bool
	samples       heap.Samples
}

// Limit sets the budget, before any code runs. With a limit on anything but depth, the VM only interprets.
func (m *VM) Limit(budget Budget) {
	counts := budget.Bytes > 0 || budget.Memory > 0
	m.meter = meter{budget: budget, on: counts || budget.Steps > 0, guarded: counts}
	if m.meter.on {
		m.threshold = 1 // steps are counted by the ops that would lead to native code
	}
	if counts {
		m.meter.account = &heap.Account{Took: m.took, Wants: m.wants, Held: m.held}
		m.meter.account.Open()
	}
	if budget.Depth > 0 {
		m.maxFrames = min(budget.Depth, MaxFrames)
	}
}

// Account returns what a goroutine must [heap.Use] while it runs the VM. It may be nil.
func (m *VM) Account() *heap.Account { return m.meter.account }

// RenewBudget forgets what has been used.
func (m *VM) RenewBudget() {
	if m.meter.on {
		m.meter.used, m.meter.keepsTooMuch, m.meter.samples = Budget{}, false, heap.Samples{}
	}
}

// Overspent returns a Halt if the budget has run out.
func (m *VM) Overspent() error {
	switch budget, used := &m.meter.budget, &m.meter.used; {
	case budget.Steps > 0 && used.Steps > budget.Steps:
		return &Halt{ErrSteps}
	case budget.Bytes > 0 && used.Bytes > budget.Bytes:
		return &Halt{ErrBytes}
	case m.meter.keepsTooMuch:
		return &Halt{ErrMemory}
	}
	return nil
}

// tick counts one step.
func (t *Thread) tick() error {
	t.meter.used.Steps++
	return t.Overspent()
}

func (t *Thread) pollMetered() error {
	if t.meter.on {
		if err := t.tick(); err != nil {
			return err
		}
	}
	return t.checkInterrupts()
}

// took is told of each allocation of the running thread.
func (m *VM) took(p unsafe.Pointer, size int) {
	meter, t := &m.meter, m.running
	meter.used.Bytes += int64(size)
	if meter.budget.Memory > 0 && !meter.keepsTooMuch {
		meter.samples.Add(p, int64(size), meter.budget.Memory)
		meter.untilMeasured -= int64(size)
		if meter.untilMeasured < 0 {
			t.measure(int64(size)) // it is not yet part of anything
		}
	}
	if meter.keepsTooMuch || meter.budget.Bytes > 0 && meter.used.Bytes > meter.budget.Bytes {
		t.fiber.guard.overrun(size)
	}
}

// wants comes before a large allocation of the running thread.
func (m *VM) wants(size int) {
	if t := m.running; !t.affords(size) {
		t.fiber.guard.overrun(size + grace)
	}
}

func (m *VM) held(change int) { m.running.fiber.guard.holds += change }

// affords reports whether size more bytes are within the budget. If not, that has run out.
func (t *Thread) affords(size int) bool {
	meter := &t.meter
	if meter.budget.Bytes > 0 && meter.used.Bytes+int64(size) > meter.budget.Bytes {
		meter.used.Bytes += int64(size)
		return false
	}
	if meter.budget.Memory > 0 && !meter.keepsTooMuch && int64(size) > meter.untilMeasured {
		t.measure(int64(size))
	}
	return !meter.keepsTooMuch
}

// addCode notes that source is being compiled. Code is not charged as it is made, but it is kept.
func (m *meter) addCode(source int) { m.untilMeasured -= int64(2048 + 64*source) }

// measure finds out whether the VM could keep wanted more bytes, and sets when to do so again.
func (t *Thread) measure(wanted int64) {
	const toLetGo = 64 << 10 // what a VM that is past its limit may take, so that a call can free something
	meter, limit := &t.meter, t.meter.budget.Memory
	kept := int64(t.Library.Kept(t))
	meter.keepsTooMuch = kept+wanted > limit || meter.samples.Exceed(limit)
	meter.untilMeasured = max(limit-kept, limit/16)
	if kept > limit {
		meter.untilMeasured = min(toLetGo, 2*limit-kept)
	}
}
