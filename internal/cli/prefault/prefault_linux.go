//go:build amd64 || arm64

package prefault

import (
	"runtime"
	"unsafe"
)

// Importing syscall would put this package's turn after a dozen others.
//
//go:linkname rawSyscall syscall.RawSyscall
func rawSyscall(trap, a1, a2, a3 uintptr) (r1, r2, errno uintptr)

// No advice changes what memory holds, and the kernel may refuse any.
const madvHugePage, madvCollapse = 14, 25

const hugePage = 2 << 20

// The linker defines these at the edges of the executable's read-only segments.
var (
	//go:linkname text runtime.text
	text byte
	//go:linkname etext runtime.etext
	etext byte
	//go:linkname rodata runtime.rodata
	rodata byte
	//go:linkname epclntab runtime.epclntab
	epclntab byte
)

func init() {
	runtime.MemProfileRate = 0 // garv offers no heap profile, and the first sample is slow
	collapse(address(&text)&^(hugePage-1), address(&etext))
	collapse(address(&rodata)+hugePage-1, address(&epclntab))
	startHeapOnHugePage()
	growStack()
}

func address(p *byte) uintptr { return uintptr(unsafe.Pointer(p)) }

func advise(start, size, advice uintptr) {
	madvise := uintptr(28)
	if runtime.GOARCH == "arm64" {
		madvise = 233
	}
	rawSyscall(madvise, start, size, advice)
}

// collapse has the page cache keep a part of the executable in huge pages.
// That takes a few milliseconds once; later runs then map each in one fault.
func collapse(start, end uintptr) {
	if start, end = start&^(hugePage-1), end&^(hugePage-1); start < end {
		advise(start, end-start, madvCollapse)
	}
}

// skipped is the last thing allocated, and so lies where the heap will grow next.
var skipped []byte

// startHeapOnHugePage passes over the rest of the huge page that the runtime
// has begun in small ones. It is never touched, and the first collection frees it.
func startHeapOnHugePage() {
	const page, cached = 8 << 10, 512 << 10 // Go's own page, and how much of them each processor has put by
	allocate := func(size uintptr) uintptr {
		skipped = make([]byte, size)
		return address(&skipped[0])
	}
	at := allocate(page)
	goal := (at + hugePage) &^ (hugePage - 1)
	if beyondCache := goal - (at+cached)&^(cached-1); beyondCache > 0 {
		allocate(beyondCache)
	}
	for i := 0; i < 2*cached/page && at < goal; i++ {
		at = allocate(page)
	}
	skipped = nil
	advise(goal, hugePage, madvHugePage)
}

// growStack has Go move the stack now, while few frames are on it. Each frame
// that is moved costs a look at its function's tables, which lie all over the binary.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}
