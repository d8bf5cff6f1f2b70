//go:build !go1.27

package jit

import (
	"syscall"
	"unsafe"
)

// Supported reports whether this build can run native code. That depends on Go's
// runtime, so it is limited to the release that it is tested with.
const Supported = true

// Enter runs the code at address until it exits. The code stores pointers with
// no write barrier, so while Go's collector is marking, Enter runs nothing and
// returns false. The collector can start only when every goroutine has stopped,
// and this one cannot stop between that check and the exit.
func Enter(address uintptr, context unsafe.Pointer) bool

func reserve(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
}

func protect(pages []byte, executable bool) error {
	if executable {
		return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_EXEC)
	}
	return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_WRITE)
}

func release(region []byte) { _ = syscall.Munmap(region) } // it fails only for a region that is none
