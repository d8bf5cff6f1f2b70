package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between two collections, a program may allocate twice what it keeps, but at
// least minimumHeadroom; a large one, no more than it keeps plus generousLimit.
// With Go's defaults, a small program would collect all the time.
const minimumHeadroom, generousLimit = 16 << 20, 128 << 20

// tuneCollector sets the collector's pace after each cycle, unless the user has set GOGC.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(0)
	}
}

func setPace(live uint64) {
	const goMinimum = 4 << 20 // Go scales this by the percentage too
	headroom := max(minimumHeadroom, live+min(live, generousLimit))
	debug.SetGCPercent(int(100 * headroom / max(live, goMinimum)))
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setPace(sample[0].Value.Uint64())
	}, struct{}{})
}
