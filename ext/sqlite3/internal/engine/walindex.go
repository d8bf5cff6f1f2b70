//go:build linux || darwin

package engine

import (
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A walIndex is a database's "-shm" file, which all its connections map and
// lock: https://sqlite.org/walformat.html.
type walIndex struct {
	*os.File
	conn     *Conn
	readOnly bool
	joined   bool
	chunks   map[int64]Pointer // by offset in the file
}

const (
	firstIndexLock = 120
	inUseByte      = 128      // whoever has the index open has a shared lock here
	chunkSize      = 64 << 10 // two of SQLite's regions, and whole pages on every processor
)

func (f *diskFile) openIndex() Code {
	c, path := f.conn, f.Name()+"-shm"
	index := &walIndex{conn: c, chunks: map[int64]Pointer{}}
	var err error
	index.File, err = c.openBeside(f.Name(), path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		index.readOnly = true
		index.File, err = c.openDescriptor(path, os.O_RDONLY, 0)
	}
	if err != nil {
		return cantOpen
	}
	f.index = index
	return OK
}

// join marks the index as in use. The first user empties it, since it may be left from a crash.
func (x *walIndex) join() Code {
	held, code := otherLock(x.File, inUseByte)
	switch {
	case code != OK:
		return code
	case held == unix.F_WRLCK:
		return Busy
	case held == unix.F_UNLCK && x.readOnly:
		return readOnlyCantInit
	case held == unix.F_UNLCK:
		if code := lockRange(x.File, unix.F_WRLCK, inUseByte, 1); code != OK {
			return code
		}
		if x.Truncate(0) != nil {
			return ioShmOpen
		}
	}
	return lockRange(x.File, unix.F_RDLCK, inUseByte, 1)
}

// region returns where a part of the file is in SQLite's memory, or NULL if it is past the end and may not be added.
func (x *walIndex) region(offset, size int64, extend bool) (Pointer, Code) {
	stat, err := x.Stat()
	if err != nil {
		return 0, ioShmSize
	}
	if missing := offset + size - stat.Size(); missing > 0 {
		if !extend {
			return 0, OK
		}
		// With a hole in its place, a full disk would be a SIGBUS.
		if _, err := x.WriteAt(make([]byte, missing), stat.Size()); err != nil {
			return 0, ioShmSize
		}
	}
	start := offset &^ (chunkSize - 1)
	if x.chunks[start] == 0 {
		p := x.conn.Xmemalign(chunkSize, chunkSize)
		if p == 0 {
			return 0, ioNoMemory
		}
		protection := unix.PROT_READ | unix.PROT_WRITE
		if x.readOnly {
			protection = unix.PROT_READ
		}
		if x.conn.remap(p, int(x.Fd()), start, protection, unix.MAP_SHARED) != nil {
			return 0, ioShmMap
		}
		x.chunks[start] = p
	}
	return x.chunks[start] + Pointer(offset-start), OK
}

// remap puts something else in the place of a chunk of SQLite's heap.
func (c *Conn) remap(p Pointer, fd int, offset int64, protection, flags int) error {
	_, err := unix.MmapPtr(fd, offset, unsafe.Pointer(&c.Bytes(p, chunkSize)[0]), chunkSize, protection, flags|unix.MAP_FIXED)
	return err
}

func (x *walIndex) close() {
	for _, p := range x.chunks {
		err := x.conn.remap(p, -1, 0, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err == nil && !x.conn.Broken {
			x.conn.Xsqlite3_free(p)
		}
	}
	lockRange(x.File, unix.F_UNLCK, 0, 0)
	_ = x.Close() // its contents can be rebuilt
}

func (i imports) Xgo_shm_map(handle Pointer, number, size, extend int32, out Pointer) Code {
	f := i.c.files[handle].(*diskFile)
	i.c.store(out, 0)
	if f.index == nil {
		if code := f.openIndex(); code != OK {
			return code
		}
	}
	if !f.index.joined {
		if code := f.index.join(); code != OK {
			return code
		}
		f.index.joined = true
	}
	p, code := f.index.region(int64(number)*int64(size), int64(size), extend != 0)
	i.c.store(out, p)
	if code == OK && f.index.readOnly {
		return ReadOnly
	}
	return code
}

func (i imports) Xgo_shm_lock(handle Pointer, first, count, flags int32) Code {
	const unlock, shared = 1, 4
	index, kind := i.c.files[handle].(*diskFile).index, int16(unix.F_WRLCK)
	switch {
	case index == nil:
		return ioLock
	case flags&unlock != 0:
		kind = unix.F_UNLCK
	case flags&shared != 0:
		kind = unix.F_RDLCK
	}
	return lockRange(index.File, kind, firstIndexLock+int64(first), int64(count))
}

func (i imports) Xgo_shm_barrier(Pointer) {
	var fence atomic.Int32
	fence.Add(1)
}

func (i imports) Xgo_shm_unmap(handle Pointer, remove int32) Code {
	f := i.c.files[handle].(*diskFile)
	if f.index == nil {
		return OK
	}
	if remove != 0 {
		_ = i.c.fs.Unlink(f.index.Name()) // the next user would empty it
	}
	f.index.close()
	f.index = nil
	return OK
}
