package disk

import (
	"runtime"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/vm"
)

// Exhausted reports whether err says that there are no descriptors left.
func Exhausted(err error) bool {
	n, _ := errno.Of(err)
	return n == syscall.EMFILE || n == syscall.ENFILE
}

// WithRoom calls open. If that finds no descriptor left, it has the collector
// close those that the program has dropped, and tries again.
func WithRoom[T any](t *vm.Thread, open func() (T, error)) (T, error) {
	v, err := open()
	// The first collection finds a dropped Enumerator, and the second what its fiber had open.
	for round := 0; round < 2 && Exhausted(err); round++ {
		Collect(t)
		v, err = open()
	}
	return v, err
}

// Collect has the collector release what the program has dropped.
func Collect(t *vm.Thread) {
	t.ForgetDeadFrames()
	t.ReapFibers()
	runtime.GC()
	awaitCleanups()
}

// awaitCleanups waits for the cleanups that a collection has queued, but not for long: the host has its own.
func awaitCleanups() {
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	for pause := 100 * time.Microsecond; pause < 200*time.Millisecond; pause *= 2 {
		time.Sleep(pause)
		metrics.Read(counts)
		if counts[1].Value.Uint64() >= counts[0].Value.Uint64() {
			return
		}
	}
}
