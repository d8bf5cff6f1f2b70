package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/vm"
)

// A census is what a collection has found, in bytes.
type census struct {
	live      int
	scanned   int // the part of that which has pointers
	allocated int // since the program began
}

// need returns the least that a program should be able to allocate before the next collection. With Go's
// defaults, a small one would collect all the time.
//
// What a collection costs depends on what it must scan, so text counts for little. More room saves
// time only over many collections, so a program earns it by allocating: a script stays small.
func (c census) need() int {
	const mb, gb = 1 << 20, 1 << 30
	scanned, earned := float64(c.scanned), min(float64(c.allocated)/gb, 1)
	// Past 96 MB, marking misses every cache, and each byte costs more.
	large := min(4*max(scanned-96*mb, 0), 0.6*scanned, 256*mb)
	return max(int(6*mb+9*mb*earned), c.live/4, int(0.8*scanned+(0.6*scanned+large)*earned))
}

// goal returns the size at which the heap is next to be collected, if it was last collected at previous.
//
// What is live rises and falls as a program goes about a job, and the highest point sets how much memory the
// process takes. At the low points, that memory is there to be used. So the goal comes down slowly, unless most of the heap has died.
func (c census) goal(previous int) int {
	return c.live + min(max(previous-previous/32-c.live, c.need()), 4*c.need())
}

// A pacer sets when Go's collector is next to run.
type pacer struct {
	processors       processors
	mutex            sync.Mutex
	goal             int
	chosen           int   // the percentage, if the user has set GOGC
	limit            int64 // from GOMEMLIMIT
	disabled, stress bool  // as Ruby's GC has been told
}

// tuneCollector keeps m within the memory that the process may have, and sets the collector's pace after each cycle.
// A profiler needs a processor of its own, to take its samples on time.
func tuneCollector(m *vm.VM, profiled bool) {
	m.LimitToProcess()
	p := &pacer{limit: debug.SetMemoryLimit(-1)}
	p.processors.wanted, m.OnOverlap = profiled, p.processors.widen
	if os.Getenv("GOGC") != "" {
		p.chosen = cmp.Or(debug.SetGCPercent(100), 1)
	}
	objectspace.OwnCollector(m, func(disabled, stress bool) {
		p.mutex.Lock()
		p.disabled, p.stress = disabled, stress
		p.mutex.Unlock()
		p.setPace(takeCensus())
	})
	p.follow(census{})
}

func (p *pacer) follow(found census) {
	p.setPace(found)
	p.processors.suit(found)
	// A cleanup would run only when all has been swept, by which time the next collection is due.
	runtime.SetFinalizer(new(*int), func(**int) { p.follow(takeCensus()) })
}

func takeCensus() census {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	size := func(i int) int { return int(samples[i].Value.Uint64()) }
	return census{size(0), min(size(0), size(1)), size(2)} // the second counts what has been allocated since, too
}

func (p *pacer) setPace(found census) {
	const goMinimum = 4 << 20 // Go scales this by the percentage too
	p.mutex.Lock()
	defer p.mutex.Unlock()
	room, live := heap.Room(), found.live
	p.goal = found.goal(p.goal)
	// Half of what is left stays unmapped, for a large block that the gaps in the heap could not hold.
	headroom := min(p.goal-live, (room-live)/2)
	percent := max(100*headroom/max(live, goMinimum), 5)
	switch {
	case p.disabled:
		percent, headroom = -1, room-live
	case p.stress:
		percent = 1
	case p.chosen != 0:
		percent, headroom = p.chosen, room-live
	}
	heap.Approach(live + headroom)
	debug.SetGCPercent(percent)
	if room < math.MaxInt {
		// This has Go hand idle pages back, which a cgroup would count. It lies within the margin that Room leaves.
		debug.SetMemoryLimit(min(int64(room+room/16), p.limit))
	}
}

// dieOfRefusal ends a program that has been refused memory where no exception could be raised.
func dieOfRefusal(t *vm.Thread, refusal heap.Refusal) {
	system.Flush(t)
	fmt.Fprintf(os.Stderr, "garv: %s (NoMemoryError)\n", refusal)
	os.Exit(1)
}
