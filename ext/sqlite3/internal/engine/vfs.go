//go:build linux || darwin

package engine

import (
	"errors"
	"io"
	"path/filepath"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
)

// This file is SQLite's interface to files: https://sqlite.org/c3ref/vfs.html.

// The names that a VFS may be asked for by.
const (
	defaultVFS = "os"
	unixVFS    = "unix"  // the same, by its name in SQLite for C
	MemoryVFS  = "memdb" // a database whose name begins with a slash is shared by the group
	lentVFS    = "lent"
)

// A file is an sqlite3_file.
type file interface {
	io.ReaderAt
	write(data []byte, offset int64) Code
	truncate(size int64) Code
	sync() Code
	size() (int64, Code)
	lock(level int32) Code
	unlock(level int32) Code
	// reserved reports whether any connection has a lock for writing.
	reserved() (bool, Code)
	close()
}

// The levels of a lock on a database: https://sqlite.org/lockingv3.html.
const (
	lockNone = iota
	lockShared
	lockReserved
	lockPending
	lockExclusive
)

func (i imports) Xgo_vfs_find(name Pointer) int32 {
	text := string(i.c.CString(name))
	return flag(text == unixVFS || text == MemoryVFS || text == lentVFS && i.c.lent != nil)
}

func (c *Conn) vfsName(vfs Pointer) string {
	const nameOffset = 16
	return string(c.CString(c.Load(vfs + nameOffset)))
}

func (c *Conn) onDisk(vfs Pointer) bool {
	name := c.vfsName(vfs)
	return name == defaultVFS || name == unixVFS
}

// Xgo_full_pathname comes before any other use of a path.
func (i imports) Xgo_full_pathname(vfs, name Pointer, room int32, out Pointer) Code {
	path, code := string(i.c.CString(name)), OK
	if i.c.onDisk(vfs) {
		path, code = i.c.resolve(path)
	}
	if code != OK || len(path) >= int(room) {
		return cantOpen
	}
	copy(i.c.Bytes(out, room), path+"\x00")
	return OK
}

// resolve follows links, so that all who open a database agree on where its journal is.
func (c *Conn) resolve(path string) (string, Code) {
	const maxLinks = 100
	if c.fs == nil {
		c.client.Refused()
		return "", cantOpen
	}
	if !filepath.IsAbs(path) {
		here, err := c.fs.Getwd()
		if err != nil {
			return "", cantOpen
		}
		path = here + "/" + path // Join would drop a ".." that follows a link
	}
	for range maxLinks {
		directory, name := filepath.Split(path)
		directory = disk.Real(c.fs, directory)
		path = filepath.Join(directory, name)
		target, err := c.fs.Readlink(path)
		if err != nil {
			return path, OK
		}
		path = target
		if !filepath.IsAbs(target) {
			path = directory + "/" + target
		}
	}
	return "", cantOpen
}

func (i imports) Xgo_access(vfs, name Pointer, question int32, out Pointer) Code {
	const exists, readAndWrite = 0, 6
	path, answer := string(i.c.CString(name)), false
	switch {
	case !i.c.onDisk(vfs) || i.c.fs == nil:
	case question == exists: // an empty journal is none
		stat, err := i.c.fs.Stat(path, true)
		answer = err == nil && (stat.Size > 0 || stat.Type() != posix.TypeRegular)
	default:
		answer = i.c.fs.Access(path, readAndWrite, true) == nil
	}
	i.c.store(out, flag(answer))
	return OK
}

func (i imports) Xgo_delete(vfs, name Pointer, syncDirectory int32) Code {
	if !i.c.onDisk(vfs) || i.c.fs == nil {
		return OK
	}
	path := string(i.c.CString(name))
	err := i.c.fs.Unlink(path)
	if errors.Is(err, syscall.ENOENT) {
		return ioDeleteMissing
	}
	if err == nil && syncDirectory != 0 {
		i.c.syncDirectoryOf(path)
	}
	return either(err, ioDelete)
}

// Xgo_open says in methods whether the file can have a write-ahead log.
func (i imports) Xgo_open(vfs, name, handle Pointer, flags int32, outFlags, methods Pointer) Code {
	c, code := i.c, OK
	var opened file
	switch {
	case name == 0:
		opened = c.temporaryFile()
	case c.onDisk(vfs):
		opened, flags, code = c.openOnDisk(string(c.CString(name)), flags)
		c.store(methods, flag(flags&openMainDB != 0))
	case flags&openMainDB == 0:
		opened = c.openInMemory("")
	case c.vfsName(vfs) == MemoryVFS:
		opened = c.openInMemory(string(c.CString(name)))
	case c.lent != nil:
		opened = borrowed{c.lent}
	default:
		code = cantOpen
	}
	if code != OK {
		return code
	}
	if outFlags != 0 {
		c.store(outFlags, flags)
	}
	c.files[handle] = opened
	return OK
}

func (i imports) Xgo_close(handle Pointer) Code {
	i.c.files[handle].close()
	delete(i.c.files, handle)
	return OK
}

func (i imports) Xgo_read(handle, buffer Pointer, size int32, offset int64) Code {
	room := i.c.Bytes(buffer, size)
	n, err := i.c.files[handle].ReadAt(room, offset)
	if err == io.EOF {
		clear(room[n:])
		return ioShortRead
	}
	return either(err, ioRead)
}

func (i imports) Xgo_write(handle, buffer Pointer, size int32, offset int64) Code {
	return i.c.files[handle].write(i.c.Bytes(buffer, size), offset)
}

func (i imports) Xgo_file_size(handle, out Pointer) Code {
	size, code := i.c.files[handle].size()
	i.c.store64(out, size)
	return code
}

func (i imports) Xgo_check_reserved_lock(handle, out Pointer) Code {
	reserved, code := i.c.files[handle].reserved()
	i.c.store(out, flag(reserved))
	return code
}

func (i imports) Xgo_truncate(handle Pointer, size int64) Code {
	return i.c.files[handle].truncate(size)
}
func (i imports) Xgo_sync(handle Pointer, _ int32) Code       { return i.c.files[handle].sync() }
func (i imports) Xgo_lock(handle Pointer, level int32) Code   { return i.c.files[handle].lock(level) }
func (i imports) Xgo_unlock(handle Pointer, level int32) Code { return i.c.files[handle].unlock(level) }
func (i imports) Xgo_sector_size(Pointer) int32               { return 4096 }

func (i imports) Xgo_device_characteristics(Pointer) int32 {
	const powersafeOverwrite, subpageRead = 0x1000, 0x8000
	return powersafeOverwrite | subpageRead
}

func (i imports) Xgo_file_control(handle Pointer, operation int32, argument Pointer) Code {
	const mmapSize, hasMoved = 18, 20
	f, onDisk := i.c.files[handle].(*diskFile)
	switch {
	case onDisk && operation == mmapSize:
		i.c.store64(argument, 0) // pages are always read
	case onDisk && operation == hasMoved:
		i.c.store(argument, flag(f.hasMoved()))
	default:
		return notFound
	}
	return OK
}
