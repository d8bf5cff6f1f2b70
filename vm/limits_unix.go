//go:build unix

package vm

import "syscall"

// canMap reports whether the system would grant this much more memory.
func canMap(bytes int) bool {
	memory, err := syscall.Mmap(-1, 0, bytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(memory) == nil
}
