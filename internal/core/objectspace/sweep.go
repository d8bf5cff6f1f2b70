package objectspace

import (
	"runtime"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An entry of a weak map dies only in a collection. So each map is swept once
// after each, when it or another is next used, for less than the collection has cost.
type sweeper struct {
	maps    object.WeakList[weakMap]
	keyMaps object.WeakList[weakKeyMap]
	cycle   int // of the last sweep
	unswept int // additions since cycle was last compared
}

var sweepers = vm.NewState[sweeper]()

// noteAddition sweeps now and then, which is cheaper than asking each time whether that is due.
func noteAddition(m *vm.VM) {
	s := sweepers.Of(m)
	s.unswept++
	if s.unswept >= 64 {
		sweepWeakMaps(m)
	}
}

func sweepWeakMaps(m *vm.VM) {
	const entrySize = 256 // with a small value
	s, cycle := sweepers.Of(m), metric(cycles)
	s.unswept = 0
	if cycle == s.cycle {
		return
	}
	s.cycle = cycle
	dropped := 0
	for _, w := range s.maps.Living() {
		dropped += w.sweep()
	}
	for _, w := range s.keyMaps.Living() {
		dropped += w.sweep()
	}
	// The collector has taken those entries for live, and would let a heap of them grow with each cycle.
	if dropped*entrySize > max(metric(liveBytes)/4, 4<<20) && mayCollect(m) {
		runtime.GC()
	}
}
