package backend

import (
	"errors"
	"os"
	"runtime"
	"unsafe"
)

// MemoryLimit is how much code a Memory holds.
const MemoryLimit = 32 << 20

// ErrFull is what Install returns when a Memory has no room.
var ErrFull = errors.New("code memory is full")

// Memory holds machine code. A page is writable or executable, never both. It
// is given back when the Memory is collected.
type Memory struct {
	machine Machine
	region  []byte
	used    int
}

// NewMemory reserves address space for code.
func NewMemory(machine Machine) (*Memory, error) {
	region, err := reserve(MemoryLimit)
	if err != nil {
		return nil, err
	}
	m := &Memory{machine: machine, region: region}
	runtime.AddCleanup(m, release, region)
	return m, nil
}

// Install copies code in, and returns its address. None of m may be running.
func (m *Memory) Install(code []byte) (uintptr, error) {
	const alignment = 32
	start := (m.used + alignment - 1) &^ (alignment - 1)
	if start+len(code) > len(m.region) {
		return 0, ErrFull
	}
	pages := m.region[start&^(os.Getpagesize()-1) : start+len(code)]
	if err := protect(pages, false); err != nil {
		return 0, err
	}
	m.used = start + copy(m.region[start:], code)
	if err := protect(pages, true); err != nil {
		return 0, err
	}
	m.machine.FlushCache(m.region[start:m.used])
	return uintptr(unsafe.Pointer(&m.region[start])), nil
}

// Used returns how many bytes are taken.
func (m *Memory) Used() int { return m.used }

// Rewind frees all but the first used bytes for new code.
func (m *Memory) Rewind(used int) { m.used = used }
