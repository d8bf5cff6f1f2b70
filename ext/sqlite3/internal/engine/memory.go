//go:build linux || darwin

package engine

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/heap"
)

// Pointer is an address in a connection's memory. Zero is NULL.
type Pointer = int32

const (
	pageSize     = 64 << 10 // WebAssembly's
	initialPages = 16
	maxMemory    = 4<<30 - pageSize
)

// memory is an instance's linear memory. It grows in place, since a shared file
// is mapped into it. Its spare capacity is only addresses, which no limit on data counts.
type memory struct {
	bytes []byte
	conn  *Conn
}

// reserveMemory returns nil if the process has no addresses left.
func reserveMemory(c *Conn) *memory {
	for size := maxMemory; size >= 256*pageSize; size /= 2 { // `ulimit -v` may allow less
		if region, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
			return &memory{region[:0], c}
		}
	}
	return nil
}

func (m *memory) Slice() *[]byte { return &m.bytes }

// Grow is WebAssembly's memory.grow: it returns the former number of pages, or -1.
func (m *memory) Grow(pages, _ int64) int64 {
	old, more := len(m.bytes), int(pages)*pageSize
	if more < 0 || more > cap(m.bytes)-old || !m.conn.client.Afford(more) {
		return -1
	}
	if more > 0 && unix.Mprotect(m.bytes[old:old+more], unix.PROT_READ|unix.PROT_WRITE) != nil {
		return -1
	}
	m.bytes = m.bytes[:old+more]
	charge(m.conn, m, more)
	return int64(old / pageSize)
}

func (m *memory) release() {
	m.conn.count(-len(m.bytes))
	_ = unix.Munmap(m.bytes[:cap(m.bytes)]) // it is exactly what was mapped
	m.bytes = nil
}

// charge tells the VM's budget that owner has taken size bytes. That must not unwind SQLite's frames.
func charge[T any](c *Conn, owner *T, size int) {
	heap.Hold(1)
	heap.Count(owner, size)
	heap.Hold(-1)
	c.count(size)
}

func (c *Conn) count(change int) {
	c.size.Add(int64(change))
	c.group.size.Add(int64(change))
}

// Size returns the bytes of memory that the connection has.
func (c *Conn) Size() int { return int(c.size.Load()) }

// Bytes is a view of SQLite's memory, which is good until the next call of SQLite.
func (c *Conn) Bytes(p Pointer, size int32) []byte { return c.memory.bytes[uint32(p):][:size] }

// CString is Bytes for text that ends at a null byte.
func (c *Conn) CString(p Pointer) []byte {
	rest := c.memory.bytes[uint32(p):]
	return rest[:bytes.IndexByte(rest, 0)]
}

// Load reads a pointer or an int.
func (c *Conn) Load(p Pointer) int32 { return int32(binary.LittleEndian.Uint32(c.Bytes(p, 4))) }

func (c *Conn) store(p Pointer, n int32)   { binary.LittleEndian.PutUint32(c.Bytes(p, 4), uint32(n)) }
func (c *Conn) store64(p Pointer, n int64) { binary.LittleEndian.PutUint64(c.Bytes(p, 8), uint64(n)) }

// Copy returns data, with a null byte after it, in memory from sqlite3_malloc. It returns NULL if there is none.
func (c *Conn) Copy(data string) Pointer {
	p := c.Xsqlite3_malloc64(int64(len(data)) + 1)
	if p != 0 {
		room := c.Bytes(p, int32(len(data))+1)
		room[copy(room, data)] = 0
	}
	return p
}

// WithString calls fn with a copy of text.
func (c *Conn) WithString(text string, fn func(Pointer) Code) Code {
	p := c.Copy(text)
	if p == 0 {
		return NoMemory
	}
	code := fn(p)
	c.Xsqlite3_free(p)
	return code
}

// push makes room on C's stack for a call's results. Pass the same size to pop.
func (c *Conn) push(size int32) Pointer {
	*c.stack -= size
	return *c.stack
}

func (c *Conn) pop(size int32) { *c.stack += size }

// StackLeft returns the free bytes of C's stack, which grows down to address zero.
func (c *Conn) StackLeft() int32 { return *c.stack }
