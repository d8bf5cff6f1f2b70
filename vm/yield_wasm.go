package vm

import (
	"runtime"
	"sync/atomic"
	"time"
)

// In WebAssembly a thread must yield to Go's scheduler now and then, for two reasons:
//
//   - Nothing preempts it, so no timer would fire and no collection would end.
//   - Each Go call also takes room on the browser's own stack, which is small. A
//     yield empties that one: Go then enters each caller anew as it is returned to.
type interruptFlags struct {
	atomic.Uint32
	effort int // since the last yield
}

const pollsPerYield, levelsPerYield = 1024, 32

// Load is the poll that every loop makes.
func (f *interruptFlags) Load() uint32 {
	f.spend(1)
	return f.Uint32.Load()
}

// goDeeper is called in each kind of recursion through Go.
func (t *Thread) goDeeper() { t.interrupts.spend(pollsPerYield / levelsPerYield) }

func (f *interruptFlags) spend(effort int) {
	f.effort += effort
	if f.effort >= pollsPerYield {
		f.effort = 0
		runtime.Gosched()
	}
}

// BusyTime is RunTime for all threads together. It stands in for the process's CPU time, which a browser does not tell.
func (t *Thread) BusyTime() time.Duration {
	t.RunTime()
	return t.busyTime
}
