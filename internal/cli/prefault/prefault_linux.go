package prefault

import (
	"runtime"
	"syscall"
	"unsafe"
)

// frontier is a page of its own, and so lies where the heap will grow next.
var frontier *[8192]byte

func init() {
	const populateWrite, size = 23, 384 << 10 // MADV_POPULATE_WRITE changes no contents, and may fail
	frontier = new([8192]byte)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(frontier)), size, populateWrite)
	growStack()
}

// growStack has Go move the stack now, while few frames are on it. Each frame
// that is moved costs a look at its function's tables, which lie all over the binary.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}
