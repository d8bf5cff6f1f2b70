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
	units    []weak.Pointer[unit]
	watchers map[uintptr][]weak.Pointer[unit] // by the address of an assumption, which they keep alive
	sweepAt  int
}

// sweepInterval is the least number of units between two sweeps of the registry.
const sweepInterval = 256

func watchKey(assumption any) uintptr { return reflect.ValueOf(assumption).Pointer() }

// adopt puts a new unit, whose code is at address, into use.
func (n *tier) adopt(u *unit, address uintptr) {
	if len(n.units) >= n.sweepAt {
		n.sweep()
	}
	if len(n.units)%sweepInterval == sweepInterval-1 { // units share these only to save room, and they hold classes
		clear(n.pools)
		clear(n.verdicts)
	}
	u.entry.Address, u.entry.Unit = address, u
	n.register(u)
}

func (r *registry) register(u *unit) {
	known := weak.Make(u)
	r.units = append(r.units, known)
	for _, assumption := range u.relies {
		key := watchKey(assumption)
		if list := r.watchers[key]; len(list) == 0 || list[len(list)-1] != known {
			r.watchers[key] = append(list, known)
		}
	}
}

// sweep forgets the units that are gone.
func (r *registry) sweep() {
	all := r.units
	r.units, r.watchers = nil, map[uintptr][]weak.Pointer[unit]{}
	for _, known := range all {
		if u := known.Value(); u != nil && !u.invalid {
			r.register(u)
		}
	}
	r.sweepAt = 2*len(r.units) + sweepInterval
}

// Discard ends the use of u. Frames that wait in it go on in the interpreter.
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

// assumptionBroken is told when a method entry goes stale, or a constant changes.
func (n *tier) assumptionBroken(assumption any) {
	key := watchKey(assumption)
	for _, watcher := range n.watchers[key] {
		if u := watcher.Value(); u != nil && !u.invalid { // the same may well happen again
			u.Discard()
			u.entry.Countdown = int32(min(n.Threshold, DefaultThreshold)) << u.entry.Compiles
		}
	}
	delete(n.watchers, key)
}

// DiscardAll implements vm.Tier.
func (n *tier) DiscardAll() {
	for _, known := range n.units {
		if u := known.Value(); u != nil {
			u.Discard()
		}
	}
	n.registry = registry{}
	clear(n.pools)
	clear(n.verdicts)
}

// install puts machine code into memory, and returns its address or 0.
func (n *tier) install(code ir.Code) uintptr {
	address, err := n.memory.Install(code.Bytes)
	if errors.Is(err, backend.ErrFull) {
		n.DiscardAll()
		n.memory.Rewind(n.stubs.size)
	}
	if err != nil {
		return 0
	}
	return address
}
