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

// headroomFor returns how much a program may allocate between two collections. What each
// costs depends on the part of the live heap that has pointers, so text counts for little.
// With Go's defaults, a small program would collect all the time.
func headroomFor(live, scanned int) int {
	const least, mostExtra = 13 << 20, 256 << 20
	return max(least, live/4, scanned+min(scanned/2, mostExtra))
}

// A pacer sets when Go's collector is next to run.
type pacer struct {
	mutex            sync.Mutex
	chosen           int   // the percentage, if the user has set GOGC
	limit            int64 // from GOMEMLIMIT
	disabled, stress bool  // as Ruby's GC has been told
}

// tuneCollector keeps m within the memory that the process may have, and sets the collector's pace after each cycle.
func tuneCollector(m *vm.VM) {
	m.LimitToProcess()
	p := &pacer{limit: debug.SetMemoryLimit(-1)}
	if os.Getenv("GOGC") != "" {
		p.chosen = cmp.Or(debug.SetGCPercent(100), 1)
	}
	objectspace.OwnCollector(m, func(disabled, stress bool) {
		p.mutex.Lock()
		p.disabled, p.stress = disabled, stress
		p.mutex.Unlock()
		p.setPace(heapSizes())
	})
	p.follow(0, 0)
}

func (p *pacer) follow(live, scanned int) {
	p.setPace(live, scanned)
	runtime.AddCleanup(new(*int), func(p *pacer) { p.follow(heapSizes()) }, p)
}

func heapSizes() (live, scanned int) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live = int(samples[0].Value.Uint64())
	return live, min(live, int(samples[1].Value.Uint64())) // that counts what has been allocated since, too
}

func (p *pacer) setPace(live, scanned int) {
	const goMinimum = 4 << 20 // Go scales this by the percentage too
	p.mutex.Lock()
	defer p.mutex.Unlock()
	room := heap.Room()
	// Half of what is left stays unmapped, for a large block that the gaps in the heap could not hold.
	headroom := min(headroomFor(live, scanned), (room-live)/2)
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
