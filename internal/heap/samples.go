package heap

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"unsafe"
	"weak"
)

// Samples are a few of the allocations of one call, each standing for those
// since the one before. They show what a walk over the objects cannot: that
// which a built-in is collecting in Go's variables, as in (1..).map(&:to_s).
type Samples struct {
	list    []sample
	pending int64 // bytes since the last
}

type sample struct {
	memory weak.Pointer[byte]
	size   int64
	cycle  uint64 // how many collections there had been
}

// Add notes an allocation. The samples are as many as it takes to tell whether limit is passed.
func (s *Samples) Add(p unsafe.Pointer, size, limit int64) {
	s.pending += size
	if s.pending >= max(limit/256, 4<<10) {
		s.list, s.pending = append(s.list, sample{weak.Make((*byte)(p)), s.pending, collections()}), 0
	}
}

// Exceed reports whether more than limit is alive. The collector is the host's,
// so one is forced only to be sure of what the host's own have shown.
func (s *Samples) Exceed(limit int64) bool {
	if s.survivors(collections()) <= limit {
		return false
	}
	runtime.GC()
	return s.survivors(collections()+1) > limit
}

// survivors returns the bytes that have outlived a whole collection.
func (s *Samples) survivors(cycle uint64) (bytes int64) {
	s.list = slices.DeleteFunc(s.list, func(one sample) bool { return one.cycle+1 < cycle && one.memory.Value() == nil })
	for _, one := range s.list {
		if one.cycle+1 < cycle {
			bytes += one.size
		}
	}
	return bytes
}

func collections() uint64 {
	cycles := [1]metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(cycles[:])
	return cycles[0].Value.Uint64()
}
