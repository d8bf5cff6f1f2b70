//go:build unix

package backend

import "golang.org/x/sys/unix"

// On macOS too, pages are plain ones that change their protection, as wazero's are.
// MAP_JIT would need a call of the C library on each thread.
func reserve(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func protect(pages []byte, executable bool) error {
	if executable {
		return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC)
	}
	return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE)
}

func release(region []byte) { _ = unix.Munmap(region) } // it fails only for a region that is none
