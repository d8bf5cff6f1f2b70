package native

import (
	"errors"
	"reflect"
	"weak"

	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/internal/native/ir"
)

// registry finds the units to discard. It holds nothing strongly, or code that
// eval made, and every object that it refers to, would stay for good.
type registry struct {
	units    []installed
	watchers map[uintptr][]weak.Pointer[unit] // by the address of an assumption, which they keep alive
	sweepAt  int
	// reprieve is how many more units are turned away before cold ones are looked for again.
	reprieve int
}

// installed is a unit with the memory that it takes, which outlasts it until the next sweep.
type installed struct {
	unit    weak.Pointer[unit]
	address uintptr
	size    int
}

// sweepInterval is the least number of units between two sweeps of the registry.
const sweepInterval = 256

func watchKey(assumption any) uintptr { return reflect.ValueOf(assumption).Pointer() }

// adopt puts a new unit, whose code is at address, into use.
func (n *tier) adopt(u *unit, address uintptr, size int) {
	if len(n.units) >= n.sweepAt {
		n.sweep()
	}
	if len(n.units)%sweepInterval == sweepInterval-1 { // units share these only to save room, and they hold classes
		clear(n.pools)
		clear(n.verdicts)
	}
	u.entry.Address, u.entry.Unit, u.used = address, u, true
	n.register(installed{weak.Make(u), address, size}, u)
}

func (r *registry) register(code installed, u *unit) {
	r.units = append(r.units, code)
	for _, assumption := range u.relies {
		key := watchKey(assumption)
		if list := r.watchers[key]; len(list) == 0 || list[len(list)-1] != code.unit {
			r.watchers[key] = append(list, code.unit)
		}
	}
}

// sweep forgets the units that are gone or discarded, and frees their memory.
func (n *tier) sweep() {
	all := n.units
	n.units, n.watchers = nil, map[uintptr][]weak.Pointer[unit]{}
	for _, code := range all {
		if u := code.unit.Value(); u != nil && !u.invalid {
			n.register(code, u)
		} else {
			n.memory.Free(code.address, code.size)
		}
	}
	n.sweepAt = 2*len(n.units) + sweepInterval
}

// Discard ends the use of u. Frames that wait in it go on in the interpreter, so nothing leads to its code any more.
func (u *unit) Discard() {
	if u.invalid {
		return
	}
	u.invalid, u.entry.Address, u.entry.Unit = true, 0, nil
	u.entry.Compiles = min(u.entry.Compiles+1, maxRecompiles)
	u.entry.Countdown = int32(min(u.tier.Threshold, DefaultThreshold/16)) << u.entry.Compiles
	for _, e := range u.exits {
		e.Address = u.tier.stubs.returned
	}
}

// discardForLong is Discard for a unit that must prove hot all over again.
func (u *unit) discardForLong() {
	if u != nil && !u.invalid {
		u.Discard()
		u.entry.Countdown = int32(min(u.tier.Threshold, DefaultThreshold)) << u.entry.Compiles
	}
}

// assumptionBroken is told when a method entry goes stale, or a constant changes. The same may well happen again.
func (n *tier) assumptionBroken(assumption any) {
	key := watchKey(assumption)
	for _, watcher := range n.watchers[key] {
		watcher.Value().discardForLong()
	}
	delete(n.watchers, key)
}

// DiscardAll implements vm.Tier.
func (n *tier) DiscardAll() {
	for _, code := range n.units {
		if u := code.unit.Value(); u != nil {
			u.Discard()
		}
	}
	n.sweep()
	clear(n.pools)
	clear(n.verdicts)
}

// evictCold discards the units that have not been entered since it was last called.
//
// If a program's hot code is more than fits, nothing is cold, and the rest stays
// interpreted. Swapping hot units for each other would spend all the time compiling.
func (n *tier) evictCold() {
	for _, code := range n.units {
		if u := code.unit.Value(); u != nil && u.used {
			u.used = false
		} else {
			u.discardForLong()
		}
	}
	n.sweep()
}

// hasRoom reports whether to compile at all, while memory is known to be full.
func (n *tier) hasRoom() bool {
	n.reprieve = max(n.reprieve-1, 0)
	return n.reprieve == 0
}

// install puts machine code into memory, and returns its address or 0.
func (n *tier) install(code ir.Code) uintptr {
	address, err := n.memory.Install(code.Bytes)
	if errors.Is(err, backend.ErrFull) {
		n.evictCold()
		address, err = n.memory.Install(code.Bytes)
	}
	if err != nil {
		n.reprieve = len(n.units) // time enough for each hot one to be entered
		return 0
	}
	return address
}
