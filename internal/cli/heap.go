package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minimumHeadroom is how much a program may allocate between two collections,
// however little it keeps. With Go's default of 4 MB, a small program would
// collect all the time.
const minimumHeadroom = 16 << 20

// tuneCollector sets the collector's pace after each cycle, unless the user has set GOGC.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(0)
	}
}

func setPace(live uint64) {
	const goMinimum = 4 << 20 // Go scales this by the percentage too
	debug.SetGCPercent(int(max(100, 100*minimumHeadroom/max(live, goMinimum))))
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setPace(sample[0].Value.Uint64())
	}, struct{}{})
}
