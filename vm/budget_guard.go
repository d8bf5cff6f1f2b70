package vm

import (
	"errors"

	"github.com/garv-vm/garv/internal/heap"
)

// A guard stands round each op and each built-in of a VM whose memory is limited.
// Most of them end soon after the budget does, by themselves or at a Poll. One
// that goes on allocating is ended by a heap.Refusal, which its guard recovers.
type guard struct {
	on     bool
	holds  int // see heap.Hold
	excess int // bytes taken since the budget ran out
}

// grace is enough for whatever must not be cut short, such as defining a class's methods on first use.
const grace = 1 << 20

func (g *guard) overrun(size int) {
	g.excess += size
	if g.on && g.holds == 0 && g.excess > grace {
		panic(heap.Refusal{})
	}
}

// guarded is what a guard restores.
type guarded struct {
	fiber                      *Fiber
	frame                      *Frame
	outer                      guard
	descent, visits, catchTags int
}

func (t *Thread) beginGuard(f *Frame) guarded {
	fiber := t.fiber
	g := guarded{fiber, f, fiber.guard, fiber.descent, len(fiber.visits.recent), len(fiber.catchTags)}
	fiber.guard = guard{on: true}
	return g
}

// endGuard must be deferred.
func (t *Thread) endGuard(g *guarded, err *error) {
	g.fiber.guard = g.outer
	if *err != errCutShort || t.fiber != g.fiber || t.meter.account == nil && !t.onlyGoAbove(g.frame) {
		return
	}
	switch reason := recover(); reason.(type) {
	case nil: // the goroutine is exiting
		return
	case heap.Refusal:
	default:
		panic(reason)
	}
	for t.cf != g.frame {
		t.pop(t.cf)
	}
	f := g.fiber
	f.descent, f.visits, f.catchTags = g.descent, visits{recent: f.visits.recent[:g.visits]}, f.catchTags[:g.catchTags]
	*err = t.Overspent()
	if *err == nil {
		*err = t.noMemory()
	}
}

// onlyGoAbove reports whether no Ruby code lies between the current frame and f.
// An exception must not skip its rescue and ensure clauses, as a Halt does.
func (t *Thread) onlyGoAbove(f *Frame) bool {
	above := t.cf
	for above != nil && above != f && above.code == nil {
		above = above.caller
	}
	return above == f
}

// errCutShort is the result of a guarded function until it returns.
var errCutShort = errors.New("cut short")

// guardCFunc runs fn, whose frame is f, under a guard.
func (t *Thread) guardCFunc(f *Frame, fn *CFunc, argc int) (_ Value, err error) {
	g := t.beginGuard(f)
	defer t.endGuard(&g, &err)
	err = errCutShort
	return fn.invoke(t, f.window[0], f.window[1:1+argc:1+argc])
}

// stepMetered runs an op that may allocate under a guard.
func (t *Thread) stepMetered(f *Frame, o *Op) (_ Value, err error) {
	g := t.beginGuard(f)
	defer t.endGuard(&g, &err)
	err = errCutShort
	v, failure := t.step(f, o)
	if failure == nil && t.cf == f {
		failure = t.Overspent()
	}
	return v, failure
}
