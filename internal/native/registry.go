package native

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"weak"

	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// registry finds the units to discard. It holds nothing strongly, or code that
// eval made, and every object that it refers to, would stay for good.
type registry struct {
	units    []installed                      // in the order of their addresses
	gates    []uintptr                        // a batch to hand out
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
	born    int // the count of discards when it was compiled
}

// sweepInterval is the least number of units between two sweeps of the registry.
const sweepInterval = 256

func watchKey(assumption any) uintptr { return reflect.ValueOf(assumption).Pointer() }

// adopt puts a new unit, whose code is at address, into use.
func (n *tier) adopt(u *unit, address uintptr, size int) {
	if len(n.units) >= n.sweepAt {
		n.sweep()
	}
	u.address, u.entry.Unit = address, u
	u.link()
	n.register(installed{weak.Make(u), address, size, n.epochs.Discards}, u)
}

// age is told of each collection. Tables must not keep classes for long, since a singleton class keeps its object.
func (n *tier) age() {
	const collections = 8
	if n.epochs.Collections%collections == 0 {
		n.emptyTables()
		n.forgetShared()
	}
}

// forgetShared drops what units share only to save room, since it holds classes.
func (n *tier) forgetShared() {
	clear(n.pools)
	clear(n.verdicts)
	clear(n.leaves)
	if len(n.methods) > sweepInterval {
		clear(n.methods)
	}
}

// gateOf returns a word that always has the address to call for an entry point.
// Gates lie close together, so a call seldom waits for memory as it would for the entry point itself.
func (n *tier) gateOf(code *vm.Code, o *vm.Op) *uintptr {
	entry := (*vm.EntryPoint)(o.Data)
	if entry.Gate == nil {
		if len(n.gates) == 0 {
			n.gates = make([]uintptr, 128)
		}
		entry.Gate, n.gates = &n.gates[0], n.gates[1:]
		*entry.Gate = cmp.Or(entry.Address, n.wayOut(code, o))
	}
	return entry.Gate
}

// wayOut returns where a call goes while its entry point has no code.
func (n *tier) wayOut(code *vm.Code, o *vm.Op) uintptr {
	if o == code.Start {
		return n.stubs.started
	}
	return n.stubs.called
}

// link has calls reach u.
func (u *unit) link() {
	u.entry.Address = u.address
	if u.entry.Gate != nil {
		*u.entry.Gate = u.address
	}
}

func (u *unit) unlink() {
	u.entry.Address = 0
	if u.entry.Gate != nil {
		*u.entry.Gate = u.tier.wayOut(u.scope.code, u.op)
	}
}

// find returns the position in units of the first that ends after address.
func (r *registry) find(address uintptr) int {
	i, _ := slices.BinarySearchFunc(r.units, address+1, func(code installed, end uintptr) int { return cmp.Compare(code.address+uintptr(code.size), end) })
	return i
}

// release has the frames of t that wait in discarded code go on in the interpreter.
// Code that is newer than their last check may have taken that code's place.
func (n *tier) release(t *vm.Thread) {
	for f := t.Frame(); f != nil; f = f.Caller() {
		address := f.Waiting()
		if address == 0 {
			continue
		}
		i := n.find(address)
		if i == len(n.units) || n.units[i].address > address || n.units[i].born > t.Mailbox.Seen.Discards {
			f.ResumeAt(0)
		} else if u := n.units[i].unit.Value(); u == nil || u.invalid {
			f.ResumeAt(0)
		}
	}
	t.Mailbox.Seen.Discards = n.epochs.Discards
}

func (r *registry) register(code installed, u *unit) {
	r.units = slices.Insert(r.units, r.find(code.address), code)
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

// discard ends the use of u. Frames that wait in it are released before native code next runs.
func (u *unit) discard(why any) {
	if u.invalid {
		return
	}
	if u.tier.Observer != nil {
		u.tier.Observer.Discarded(Unit{u}, why)
	}
	u.unlink()
	u.tier.epochs.Discards++
	u.invalid, u.entry.Unit = true, nil
	u.entry.Compiles = min(u.entry.Compiles+1, maxRecompiles)
	u.entry.Countdown = int32(min(u.tier.Threshold, matureThreshold)) << u.entry.Compiles
}

// discardForLong is discard for a unit that must prove hot all over again.
func (u *unit) discardForLong(why any) {
	if u != nil && !u.invalid {
		u.discard(why)
		u.entry.Countdown = int32(min(u.tier.Threshold, DefaultThreshold)) << u.entry.Compiles
	}
}

// assumptionBroken is told when a method entry goes stale, or a constant changes. The same may well happen again.
func (n *tier) assumptionBroken(assumption any) {
	if method, ok := assumption.(*object.Callable); ok && n.tabled[method] {
		n.emptyTables()
	}
	key := watchKey(assumption)
	for _, watcher := range n.watchers[key] {
		watcher.Value().discardForLong(assumption)
	}
	delete(n.watchers, key)
}

// DiscardAll implements vm.Tier.
func (n *tier) DiscardAll() {
	for _, code := range n.units {
		if u := code.unit.Value(); u != nil {
			u.discard(OpsRewritten)
		}
	}
	n.sweep()
	n.forgetShared()
}

// evictCold discards the units that have not been entered since it was last called.
// It unlinks the others, so that it hears of their next entry at no cost to native code.
//
// If a program's hot code is more than fits, nothing is cold, and the rest stays
// interpreted. Swapping hot units for each other would spend all the time compiling.
func (n *tier) evictCold() {
	for _, code := range n.units {
		if u := code.unit.Value(); u != nil && !u.invalid && u.entry.Address != 0 {
			u.unlink()
			u.entry.Countdown = 0
		} else {
			u.discardForLong(Cold)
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
