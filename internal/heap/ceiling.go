package heap

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// Go ends the process when the system refuses it memory, and a cgroup ends it
// with no word at all. So a command stops short of its room, by a margin:
//
//	in use, garbage and all   past room - margin      collect
//	in use, after that        past room - 1.5 margin  ask the program to stop
//	                          past room - margin/4    refuse
//
// That needs the count of every object, and so waits until the heap may grow to a third of the room.
type processCeiling struct {
	limited     bool // set only by the one VM's running thread
	wary, short func()

	unchecked atomic.Int64 // bytes taken since the last check
	near      atomic.Bool

	mutex         sync.Mutex // guards the rest
	limits        limits
	room          int // the most that Go may have
	quietUntil    int // what must be in use before the next collection is forced
	records       int // as they were when there was last room to map more
	outOfMappings bool

	// The last large size that fitted. It holds until much else is
	// allocated, so that appending to a large object need not ask each time.
	fitted, fittedUntil int
}

var ceiling = processCeiling{room: math.MaxInt}

const checkEvery = 256 << 10

// Limit keeps the process within its rlimits and its cgroup, and reports whether
// it has any. The goroutine that is allocating then calls wary once a [Refusal]
// is in sight, and short when the program must stop growing.
func Limit(wary, short func()) bool {
	c := &ceiling
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.limits, c.room, c.fitted = readLimits(), math.MaxInt, 0
	c.limited, c.wary, c.short = c.limits != limits{}, wary, short
	if c.limited {
		c.room = c.limits.room(c.room, readUsage().total)
	}
	return c.limited
}

// Watched reports whether Limit has been called. Call that again when the limits change.
func Watched() bool { return ceiling.short != nil }

// Room returns the most bytes that the heap should come to hold.
func Room() int {
	c := &ceiling
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.limited {
		return c.room
	}
	c.room = c.limits.room(c.room, readUsage().total)
	return c.room - c.margin()
}

// Approach says that the heap may come to hold size bytes before the next call.
func Approach(size int) {
	ceiling.mutex.Lock()
	defer ceiling.mutex.Unlock()
	ceiling.approach(size)
}

func (c *processCeiling) approach(size int) {
	if c.limited && size > c.room/3 && !c.near.Swap(true) {
		listeners.Add(1)
	}
}

func (c *processCeiling) margin() int { return min(max(c.room/8, 16<<20), c.room/3) }

func (c *processCeiling) took(size int) {
	if c.near.Load() && c.unchecked.Add(int64(size)) > checkEvery {
		c.unchecked.Store(0)
		c.check()
	}
}

func (c *processCeiling) check() {
	c.wary()
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // nothing else would let the collector run beside a built-in that allocates much
	}
	if !c.needsCollection() {
		return
	}
	runtime.GC()
	now := readUsage()
	c.mutex.Lock()
	margin := c.margin()
	c.quietUntil = now.used + margin/8 // a program that rescues the error needs a little to go on with
	refuse, short := now.used > c.room-margin/4, c.isShort(now)
	c.mutex.Unlock()
	if refuse {
		panic(Refusal{})
	}
	if short {
		c.short()
	}
}

func (c *processCeiling) needsCollection() bool {
	now := readUsage()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Go's own records, such as those of weak pointers, cannot use the idle pages of the heap.
	if !c.limits.holdMappings() || now.total < c.room-c.margin()/2 {
		c.records = now.records
	} else if now.records > c.records+2*Large {
		c.records, c.outOfMappings = now.records, true
		return true
	}
	// Go's own collections may keep the heap just below the mark for a long time.
	c.quietUntil = min(c.quietUntil, now.used+c.margin()/8)
	return now.used > c.quietUntil && (now.used > c.room-c.margin() || now.used-now.fresh > c.room-c.margin()*3/2)
}

func (c *processCeiling) isShort(now usage) bool {
	return c.outOfMappings || now.used > c.room-c.margin()*3/2
}

// Short collects, and reports whether the program must still stop growing.
func Short() bool {
	runtime.GC()
	c := &ceiling
	c.mutex.Lock()
	defer c.mutex.Unlock()
	short := c.isShort(readUsage())
	c.outOfMappings = false
	return short
}

// Fits reports whether the process has room for a block of size bytes. It may collect.
func Fits(size int) bool {
	c := &ceiling
	if size < Large || !c.limited && size < 32*Large {
		return true
	}
	if c.fits(size, false) {
		return true
	}
	runtime.GC()
	return c.fits(size, true)
}

func (c *processCeiling) fits(size int, collected bool) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := readUsage()
	if size <= c.fitted && now.allocated < c.fittedUntil {
		return true
	}
	c.approach(2 * (now.used + size))
	if c.limited && size > c.room/128 { // a String's chars take that many times its size
		c.wary()
	}
	if now.used+size > c.room-c.margin() {
		return false
	}
	// A very large block should take the place of garbage, and leave what is unmapped for another time.
	if !collected && c.limits.holdMappings() && size > c.margin()/2 && now.used+size > c.room/3 {
		return false
	}
	// What Go has mapped it never gives up, and what is idle there may well be in pieces.
	if !canMap(size+8*Large) && (!collected || now.total-now.used < 2*size) {
		return false
	}
	c.fitted, c.fittedUntil = size+Large, now.allocated+Large
	return true
}

// usage is Go's memory, in bytes.
type usage struct {
	total     int // mapped
	used      int // not idle
	records   int // mapped outside the heap
	fresh     int // used by objects that the last collection has not found live
	allocated int // since the start
}

func readUsage() usage {
	samples := [...]metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples[:])
	read := func(i int) int { return int(samples[i].Value.Uint64()) }
	total, free, released, objects, unused, stacks, live := read(0), read(1), read(2), read(3), read(4), read(5), read(6)
	used := total - free - released
	return usage{total: total, used: used, records: used - objects - unused - stacks, fresh: objects - live, allocated: read(7)}
}
