// Package native is the tier that compiles hot Ruby code to machine code.
//
// It has three layers, and each knows less than the one before:
//
//	native           knows Ruby: it translates ops, and handles exits
//	native/ir        a small two-address machine, which knows neither Ruby nor any processor
//	native/backend   one assembler for each processor, and executable memory
//
// The interpreter knows it only as a [vm.Tier]; vm/tier.go states that seam.
//
// A unit is the code for one entry point, with all that is inlined there. It is
// made by running the ops on descriptions of values instead of values. What a
// description settles costs nothing; what the profile promises is checked by a
// guard; and what is left is done by Go, through an exit:
//
//	def twice(x) = x + x          if    [slots+16] != Integer goto L3   ; guard
//	                              move  r0, [slots+24]
//	                              add   r0, r0 overflow L3
//	                              ...
//	                          L3: exit                                  ; exec does the + again
//
// Invariant: at every exit, each live variable is in its slot, so the
// interpreter can go on at that op as if it had run all along.
//
// A good order to read in:
//
//	native.go, run.go              entering and leaving native code
//	profile.go                     what is known of each op beforehand
//	compile.go, variable.go        the translator, and its descriptions
//	op.go, operator.go, block.go   single ops, and where paths meet
//	send.go, inline.go, frame.go   calls: which method, and then inlined or with a frame
//	irregular.go, table.go         calls with splats, and of many classes
//	leaf.go, intrinsic.go          calls of Go that cost less, or nothing
//	barrier.go                     running while Go's collector marks
//	registry.go                    how a unit ends when an assumption does
package native

import (
	"cmp"
	"math"
	"runtime"
	"time"

	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// DefaultThreshold is how often code is entered, or a loop goes round, before it
// is compiled. Interpreting it that often costs about as much as compiling it.
const DefaultThreshold = 2000

// A program that has outlived its youth is likely a server or a long job. Its time goes to
// thousands of methods that are each only warm, and it should not wait for them all to get hot.
const youth, matureThreshold = time.Second, DefaultThreshold / 20

// Trusted says whether to compile unless told not to. Nobody has run native code on macOS, so there it must be asked for.
const Trusted = runtime.GOOS == "linux"

// Options say how one VM compiles.
type Options struct {
	// Threshold is how hot code must be. With 0, nothing is compiled.
	Threshold int
	// Matures stands in for a Threshold: it is the default at first, and lower once the VM has run for a while.
	Matures bool
	// Patience is how long to wait for a collection to end, if there is one processor. A host's are not ours to wait for.
	Patience time.Duration
	// CodeLimit is the most bytes of machine code, if not the default.
	CodeLimit int
	// Report, if not nil, records what the tier does.
	Report *Report
	// Observer, if not nil, is told of each unit.
	Observer Observer
}

// A tier is one VM's native code, and all that it refers to.
type tier struct {
	Options
	vm        *vm.VM
	born      time.Time
	machine   backend.Machine
	memory    *backend.Memory // nil until something is compiled
	failed    bool            // native code cannot run after all
	stubs     stubs
	barrier   *backend.Barrier
	epochs    vm.Epochs
	refuelled int // a clock that ticks as native code runs
	registry
	tables
	leaves   map[vm.Leaf]*vm.Leaf
	pools    map[poolKey]*pool
	verdicts map[*object.Class]*verdicts
}

// Install gives m a native tier, if there is a back end for this platform. Call it before any code runs.
func Install(m *vm.VM, options Options) {
	options.Threshold = min(options.Threshold, math.MaxInt32)
	if options.Matures {
		options.Threshold = matureThreshold
	}
	if machine := backend.Host(); machine != nil && options.Threshold > 0 {
		m.SetTier(&tier{Options: options, vm: m, born: time.Now(), machine: machine}, int32(options.Threshold))
	}
}

// start sets the tier up on first use, and reports whether it can run.
func (n *tier) start() bool {
	if n.memory != nil || n.failed {
		return !n.failed
	}
	n.failed = true
	if !backend.Works() {
		return false
	}
	memory, err := backend.NewMemory(n.machine, cmp.Or(n.CodeLimit, backend.MemoryLimit))
	if err != nil {
		return false
	}
	n.memory, n.barrier = memory, new(backend.Barrier)
	n.assembleStubs()
	n.tables = tables{map[question]*methodTable{}, map[ivarQuestion]*shapeTable{}, map[*methodTable]bool{}, map[*object.Callable]bool{}}
	n.leaves = map[vm.Leaf]*vm.Leaf{}
	n.pools, n.verdicts = map[poolKey]*pool{}, map[*object.Class]*verdicts{}
	n.vm.Watch(n.assumptionBroken)
	n.failed = n.stubs.enter == 0
	return !n.failed
}

// Enter implements vm.Tier.
func (n *tier) Enter(t *vm.Thread, f *vm.Frame, o *vm.Op) (Value, error) {
	entry := (*vm.EntryPoint)(o.Data)
	switch {
	case entry.Address != 0:
	case entry.Unit != nil: // it is not cold after all
		entry.Unit.(*unit).link()
	case n.Matures && int(entry.Rounds+1)*n.Threshold < DefaultThreshold && time.Since(n.born) < youth:
		entry.Countdown, entry.Rounds = int32(n.Threshold), entry.Rounds+1
	case hastenAll(t, f.Code()):
		entry.Countdown = int32(min(n.Threshold, 16)) // the new twins need a profile first
	case !n.hasRoom() || !n.compile(t, f.Code(), o):
		entry.Countdown = vm.Never
		if n.reprieve > 0 { // there may be room later
			entry.Countdown = int32(min(n.Threshold, DefaultThreshold)) * 8
		}
	}
	t.MoveTo(o.Next())
	if entry.Address == 0 || !n.mayEnter(t) {
		return object.Undef, nil
	}
	v, _, err := n.run(t, n.stay(t, entry.Address, object.Undef), nil)
	return v, err
}

// hastenAll gives the calls in code their hot twins, and reports whether there were any.
func hastenAll(t *vm.Thread, code *vm.Code) (hastened bool) {
	for i := range code.Ops {
		site := code.Ops[i].Site()
		if site == nil || site.Flags&iseq.Super != 0 {
			continue
		}
		for cache := &site.Cache; cache != nil; cache = cache.Next {
			hastened = t.Hasten(site, cache) || hastened
		}
	}
	return hastened
}
