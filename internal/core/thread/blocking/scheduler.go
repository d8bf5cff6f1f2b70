// Package blocking is how any built-in waits: a thread sleeps, but a
// non-blocking fiber calls its thread's scheduler. It stands below both
// Thread and IO, which use it.
package blocking

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Fibers is what package thread knows of the running fiber.
type Fibers struct {
	Current   func(t *vm.Thread) Value // Fiber.current
	Scheduler func(t *vm.Thread) Value // Fiber.current_scheduler
}

type state struct {
	Fibers
	servants map[*vm.Fiber]*servant
}

var states = vm.NewState[state]()

// Install tells this package how to find the running fiber of a thread of m.
func Install(m *vm.VM, f Fibers) { states.Of(m).Fibers = f }

// CurrentFiber returns the Fiber that the scheduler takes to be running.
func CurrentFiber(t *vm.Thread) Value {
	if s := runningServant(t); s != nil {
		return s.fiber
	}
	return states.Of(t.VM).Current(t)
}

// Scheduler returns the scheduler that the running fiber waits through, or nil.
func Scheduler(t *vm.Thread) Value { return states.Of(t.VM).Scheduler(t) }

// SchedulerHas reports whether the running fiber has a scheduler with an optional hook.
func SchedulerHas(t *vm.Thread, hook *object.Symbol) bool {
	scheduler := Scheduler(t)
	if scheduler.IsNil() {
		return false
	}
	responds, _ := t.RespondTo(scheduler, hook, false)
	return responds
}

// AskScheduler calls an optional hook, such as process_wait or address_resolve.
// It returns Undef if the running fiber has no scheduler with that hook.
func AskScheduler(t *vm.Thread, hook *object.Symbol, args ...Value) (Value, error) {
	if !SchedulerHas(t, hook) {
		return object.Undef, nil
	}
	return Call(t, Scheduler(t), hook, args...)
}
