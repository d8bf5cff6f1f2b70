package blocking

import (
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A servant is the fiber of an Enumerator, while a scheduled fiber waits for its
// next item. The scheduler knows only of that master. So to call a hook, the
// servant switches back, has the master make the call, and is given the result.
type servant struct {
	master *vm.Fiber
	fiber  Value // the Fiber that the scheduler knows
	errand func() (Value, error)
}

func runningServant(t *vm.Thread) *servant { return states.Of(t.VM).servants[t.Fiber()] }

// IsServant reports whether the running fiber is an Enumerator's that may wait through the scheduler.
func IsServant(t *vm.Thread) bool { return runningServant(t) != nil }

// Resume switches to the fiber of an Enumerator, and returns once that has an item or has ended.
func Resume(t *vm.Thread, f *vm.Fiber) error {
	if Scheduler(t).IsNil() {
		_, err := t.Switch(f, object.Nil, nil)
		return err
	}
	all, s := states.Of(t.VM), &servant{master: t.Fiber(), fiber: CurrentFiber(t)}
	if all.servants == nil {
		all.servants = map[*vm.Fiber]*servant{}
	}
	all.servants[f] = s
	defer delete(all.servants, f)
	_, err := t.Switch(f, object.Nil, nil)
	for s.errand != nil {
		errand := s.errand
		s.errand = nil
		result, failure := errand()
		_, err = t.Switch(f, result, failure)
	}
	return err
}

// Call calls a hook of scheduler that may suspend the running fiber.
func Call(t *vm.Thread, scheduler Value, hook *object.Symbol, args ...Value) (Value, error) {
	s := runningServant(t)
	if s == nil {
		return t.Call(scheduler, hook, args...)
	}
	kept := slices.Clone(args)
	s.errand = func() (Value, error) { return Call(t, scheduler, hook, kept...) }
	return t.Switch(s.master, object.Nil, nil)
}
