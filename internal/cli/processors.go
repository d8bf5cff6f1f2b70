package cli

import (
	"os"
	"runtime"
	"sync"
)

// Ruby code runs on one processor at a time, so a second serves only Go's collector. For a
// modest heap, that does harm: each collection moves the heap out of this core's cache, and the
// program takes no less time and up to half as much CPU again. So the command keeps to one
// processor, until its heap is large or its threads have work outside the VM's lock.

// hugeHeap is how many bytes a collection must scan for more processors to pay.
const hugeHeap = 512 << 20

type processors struct {
	mutex          sync.Mutex
	narrow, wanted bool // it has been limited to one; more have been asked for
}

// suit is told of each collection. Before the first, there is nothing to gain.
func (p *processors) suit(found census) {
	if found.scanned > hugeHeap {
		p.widen()
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.narrow && !p.wanted && found.live > 0 && os.Getenv("GOMAXPROCS") == "" {
		p.narrow = true
		runtime.GOMAXPROCS(1)
	}
}

// widen gives all the processors back, for good.
func (p *processors) widen() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.narrow {
		runtime.SetDefaultGOMAXPROCS()
	}
	p.narrow, p.wanted = false, true
}
