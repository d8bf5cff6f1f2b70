//go:build unix

package heap

import "syscall"

// arena is the unit in which Go reserves address space.
const arena = 64 << 20

// canMap reports whether the system would let Go's heap grow by size bytes.
func canMap(size int) bool {
	return probe(size, syscall.PROT_READ|syscall.PROT_WRITE) && probe(size+arena, syscall.PROT_NONE)
}

func probe(size, protection int) bool {
	memory, err := syscall.Mmap(-1, 0, size, protection, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(memory) == nil
}
