package backend

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"slices"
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
	free    []extent // in order, and never adjacent
}

type extent struct{ start, size int }

const alignment = 32

func aligned(size int) int { return (size + alignment - 1) &^ (alignment - 1) }

// NewMemory reserves address space for size bytes of code.
func NewMemory(machine Machine, size int) (*Memory, error) {
	region, err := reserve(size)
	if err != nil {
		return nil, err
	}
	m := &Memory{machine: machine, region: region, free: []extent{{0, size}}}
	runtime.AddCleanup(m, release, region)
	return m, nil
}

func (m *Memory) base() uintptr { return uintptr(unsafe.Pointer(&m.region[0])) }

// Install copies code into the lowest gap that fits, and returns its address. None of m may be running.
func (m *Memory) Install(code []byte) (uintptr, error) {
	size := aligned(len(code))
	i := slices.IndexFunc(m.free, func(gap extent) bool { return gap.size >= size })
	if i < 0 {
		return 0, ErrFull
	}
	start := m.free[i].start
	pages := m.region[start&^(os.Getpagesize()-1) : start+size]
	if err := protect(pages, false); err != nil {
		return 0, err
	}
	copy(m.region[start:], code)
	if err := protect(pages, true); err != nil {
		return 0, err
	}
	m.machine.FlushCache(m.region[start : start+size])
	m.free[i] = extent{start + size, m.free[i].size - size}
	if m.free[i].size == 0 {
		m.free = slices.Delete(m.free, i, i+1)
	}
	return m.base() + uintptr(start), nil
}

// Free lets other code take the place of the size bytes that were installed at address.
func (m *Memory) Free(address uintptr, size int) {
	gap := extent{int(address - m.base()), aligned(size)}
	i, _ := slices.BinarySearchFunc(m.free, gap, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	from, to := i, i
	if i > 0 && m.free[i-1].start+m.free[i-1].size == gap.start {
		from, gap = i-1, extent{m.free[i-1].start, m.free[i-1].size + gap.size}
	}
	if i < len(m.free) && gap.start+gap.size == m.free[i].start {
		to, gap.size = i+1, gap.size+m.free[i].size
	}
	m.free = slices.Replace(m.free, from, to, gap)
}
