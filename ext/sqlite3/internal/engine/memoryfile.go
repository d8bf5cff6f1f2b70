//go:build linux || darwin

package engine

import (
	"bytes"
	"strings"
	"sync"
)

// A store is the contents of a file in memory, and the locks on it.
type store struct {
	mutex   sync.Mutex
	name    string // empty unless the group shares it
	users   int    // guarded by the group's mutex
	data    []byte
	readers int
	writer  *memoryFile
}

// A memoryFile is one connection's use of a store.
type memoryFile struct {
	*store
	conn    *Conn
	level   int32
	charged int // the bytes that conn has added
}

func (c *Conn) openInMemory(name string) file {
	if !strings.HasPrefix(name, "/") {
		return &memoryFile{store: &store{}, conn: c}
	}
	c.group.mutex.Lock()
	defer c.group.mutex.Unlock()
	if c.group.stores[name] == nil {
		c.group.stores[name] = &store{name: name}
	}
	c.group.stores[name].users++
	return &memoryFile{store: c.group.stores[name], conn: c}
}

func (f *memoryFile) close() {
	f.unlock(lockNone)
	f.conn.count(-f.charged)
	group := f.conn.group
	group.mutex.Lock()
	defer group.mutex.Unlock()
	f.users--
	if f.users == 0 {
		delete(group.stores, f.name)
	}
}

// The contents need no mutex, since SQLite's locks keep readers from a writer.

func (f *memoryFile) ReadAt(room []byte, offset int64) (int, error) {
	return bytes.NewReader(f.data).ReadAt(room, offset)
}

func (f *memoryFile) write(data []byte, offset int64) Code {
	if end := offset + int64(len(data)); end > int64(len(f.data)) {
		if code := f.truncate(end); code != OK {
			return code
		}
	}
	copy(f.data[offset:], data)
	return OK
}

func (f *memoryFile) truncate(size int64) Code {
	if int(size) > cap(f.data) {
		room := int(size + size/2)
		if !f.conn.client.Afford(room) {
			return ioNoMemory
		}
		more := room - cap(f.data)
		f.data = append(make([]byte, 0, room), f.data...)
		f.charged += more
		charge(f.conn, f.store, more)
	}
	if int(size) < len(f.data) {
		clear(f.data[size:])
	}
	f.data = f.data[:size]
	return OK
}

func (f *memoryFile) size() (int64, Code) { return int64(len(f.data)), OK }
func (f *memoryFile) sync() Code          { return OK }

func (f *memoryFile) lock(level int32) Code {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch {
	case f.level >= level:
		return OK
	case level == lockShared && f.writer != nil && f.writer.level >= lockPending:
		return Busy
	case level == lockShared:
		f.readers++
	case f.writer != nil && f.writer != f:
		return Busy
	case level == lockExclusive && f.readers > 1:
		f.writer, f.level = f, lockPending
		return Busy
	default:
		f.writer = f
	}
	f.level = level
	return OK
}

func (f *memoryFile) unlock(level int32) Code {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.level <= level {
		return OK
	}
	if f.writer == f {
		f.writer = nil
	}
	if level == lockNone {
		f.readers--
	}
	f.level = level
	return OK
}

func (f *memoryFile) reserved() (bool, Code) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.writer != nil, OK
}
