package backend

import (
	"sync"
	"unsafe"

	"github.com/garv-vm/garv/internal/native/ir"
)

// A Barrier lets machine code run while Go's collector is marking.
//
// The collector keeps all that was reachable when it began, provided that it is
// shown each pointer before that is overwritten. Go's own write barrier also shows
// it the new pointer, but only for the sake of stacks, and machine code has none.
// So the code adds each old pointer to a log, and Enter shows those to Go's barrier.
type Barrier struct {
	Next uintptr // the address of the first free word of Log
	// When Log is full, the code puts its registers in Saved and exits. It is entered again at Resume.
	Resume uintptr
	Saved  [ir.NumRegs]uint64
	Log    [256]unsafe.Pointer

	// The runtime empties every Pool as a collection starts, while the world is stopped.
	// Nothing else tells one collection from the next so surely, or so cheaply.
	sentinel sync.Pool
}

// Arm has the barrier serve until the next collection starts.
func (b *Barrier) Arm() { b.sentinel.Get() }

// Armed reports whether no collection has started since Arm. A Pool begins with the address of its contents.
//
//go:nosplit
//go:norace
func (b *Barrier) Armed() bool { return *(*uintptr)(unsafe.Pointer(&b.sentinel)) != 0 }

// Shade has the collection that is under way keep p.
func (b *Barrier) Shade(p unsafe.Pointer) {
	b.Log[0] = p
	b.forget(1)
}

// Enter runs the code at address until it exits, unless the barrier is not Armed.
//
// Marking must not end before the log has been read. It can end only when this
// goroutine has stopped, which Go never makes it do inside a nosplit function.
//
//go:nosplit
//go:norace
func (b *Barrier) Enter(address uintptr, context unsafe.Pointer) bool {
	if !b.Armed() {
		return false
	}
	for logged := len(b.Log); logged == len(b.Log); address = b.Resume {
		b.Next = uintptr(unsafe.Pointer(&b.Log))
		run(address, context)
		logged = int((b.Next - uintptr(unsafe.Pointer(&b.Log))) / unsafe.Sizeof(b.Log[0]))
		b.forget(logged)
	}
	return true
}

// forget overwrites the first n words of the log, which is how Go's barrier comes to
// see them. It counts down, or the compiler would make the loop a call that can stop.
//
//go:nosplit
//go:norace
//go:noinline
func (b *Barrier) forget(n int) {
	for ; n > 0; n-- {
		b.Log[n-1] = nil
	}
}
