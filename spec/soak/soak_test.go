// Package soak keeps one VM busy with threads, fibers, eval and new classes,
// and checks that its memory levels off.
package soak

import (
	_ "embed"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/garv-vm/garv"
)

var (
	seed   = flag.Int("seed", 1, "the seed of the work")
	length = flag.Duration("length", 0, "how long to go on for, at least")
)

//go:embed soak.rb
var library string

const (
	periods         = 10
	roundsPerPeriod = 50 // so that the first three fill the caches, which are bounded
	slack           = 1 << 20
)

// liveBytes collects twice, since what a cleanup holds goes only after it has run.
func liveBytes() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestMemoryLevelsOff(t *testing.T) {
	vm, err := garv.New()
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	eval := func(source string) {
		if _, err := vm.Eval(t.Context(), source); err != nil {
			t.Fatal(err)
		}
	}
	eval(library)
	eval(fmt.Sprintf("random = Random.new(%d)", *seed))
	var live []uint64
	rounds := 0
	for period := range periods {
		end := time.Now().Add(*length / periods)
		for ; rounds < (period+1)*roundsPerPeriod || time.Now().Before(end); rounds++ {
			eval("Soak.round(random)")
		}
		eval("3.times { GC.start; Soak.fibers }") // a new fiber clears away the abandoned ones
		live = append(live, liveBytes())
		t.Logf("after %d rounds: %d KiB live, %d goroutines", rounds, live[period]>>10, runtime.NumGoroutine())
	}
	if early, late := slices.Max(live[:3]), slices.Min(live[periods-3:]); late > early+early/4+slack {
		t.Errorf("live memory has grown from %d KiB to %d KiB", early>>10, late>>10)
	}
}
