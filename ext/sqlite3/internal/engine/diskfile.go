//go:build linux || darwin

package engine

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

// A diskFile is a file of the VM's file system.
type diskFile struct {
	*os.File
	conn     *Conn
	level    int32
	unlisted bool      // its directory has yet to be synced
	index    *walIndex // once the database uses a write-ahead log
}

func (c *Conn) openDescriptor(path string, flags int, permissions uint32) (*os.File, error) {
	fd, err := c.client.WithRoom(func() (int, error) { return c.fs.Open(path, flags|unix.O_NOFOLLOW, permissions) })
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// openBeside opens a journal, log or index. It holds the database's contents, so it gets the same owner and permissions.
func (c *Conn) openBeside(database, path string, flags int) (*os.File, error) {
	model := c.statDatabase(database)
	f, err := c.openDescriptor(path, flags, model.Mode&0o777)
	if err != nil {
		return nil, err
	}
	if stat, err := posix.Fstat(int(f.Fd())); err == nil && stat.Size == 0 { // each may be refused, which does no harm
		_ = f.Chmod(os.FileMode(model.Mode & 0o777))
		if os.Geteuid() == 0 {
			_ = f.Chown(int(model.UID), int(model.GID))
		}
	}
	return f, nil
}

// statDatabase describes a file that the connection has open, or else a private one.
func (c *Conn) statDatabase(path string) posix.Stat {
	for _, f := range c.files {
		if f, ok := f.(*diskFile); ok && f.Name() == path {
			if stat, err := posix.Fstat(int(f.Fd())); err == nil {
				return stat
			}
		}
	}
	return posix.Stat{Mode: 0o600}
}

// openOnDisk returns the flags that hold, since a file that cannot be written is opened for reading.
func (c *Conn) openOnDisk(path string, flags int32) (file, int32, Code) {
	if c.fs == nil {
		return nil, flags, cantOpen
	}
	mode := os.O_RDONLY
	if flags&OpenReadWrite != 0 {
		mode = os.O_RDWR
	}
	if flags&OpenCreate != 0 {
		mode |= os.O_CREATE
	}
	if flags&openExclusive != 0 {
		mode |= os.O_EXCL
	}
	open := func(mode int) (*os.File, error) {
		if flags&(openMainJournal|openWAL) != 0 {
			return c.openBeside(path[:max(0, strings.LastIndexByte(path, '-'))], path, mode)
		}
		return c.openDescriptor(path, mode, 0o644)
	}
	newJournal := flags&OpenCreate != 0 && flags&(openMainJournal|openSuperJournal|openWAL) != 0
	f, err := open(mode)
	if errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EROFS) {
		flags = flags&^(OpenReadWrite|OpenCreate) | OpenReadOnly
		f, err = open(os.O_RDONLY)
		if newJournal && errors.Is(err, syscall.ENOENT) {
			return nil, flags, readOnlyDirectory
		}
	}
	if err != nil {
		return nil, flags, cantOpen
	}
	return &diskFile{File: f, conn: c, unlisted: newJournal}, flags, OK
}

// temporaryFile returns a file with no name. It is in memory if the VM has no folder for it.
func (c *Conn) temporaryFile() file {
	if c.fs != nil {
		path := filepath.Join(os.TempDir(), "garv-sqlite-"+rand.Text())
		if f, err := c.openDescriptor(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = c.fs.Unlink(path) // it has just been made there
			return &diskFile{File: f, conn: c}
		}
	}
	return c.openInMemory("")
}

// syncDirectoryOf makes a new or deleted name durable, where the file system can.
func (c *Conn) syncDirectoryOf(path string) {
	if fd, err := c.fs.OpenDir(filepath.Dir(path)); err == nil {
		_ = unix.Fsync(fd)
		_ = unix.Close(fd)
	}
}

func (f *diskFile) write(data []byte, offset int64) Code {
	_, err := f.WriteAt(data, offset)
	if errors.Is(err, syscall.ENOSPC) {
		return full
	}
	return either(err, ioWrite)
}

func (f *diskFile) truncate(size int64) Code { return either(f.Truncate(size), ioTruncate) }

func (f *diskFile) sync() Code {
	if f.Sync() != nil {
		return ioSync
	}
	if f.unlisted {
		f.unlisted = false
		f.conn.syncDirectoryOf(f.Name())
	}
	return OK
}

func (f *diskFile) size() (int64, Code) {
	stat, err := posix.Fstat(int(f.Fd()))
	return stat.Size, either(err, ioStat)
}

// hasMoved reports whether the path now leads to another file, or to none. SQLite then refuses to write.
func (f *diskFile) hasMoved() bool {
	opened, err := posix.Fstat(int(f.Fd()))
	named, missing := f.conn.fs.Stat(f.Name(), true)
	return err != nil || missing != nil || opened.Ino != named.Ino
}

func (f *diskFile) close() {
	if f.index != nil {
		f.index.close()
	}
	f.unlock(lockNone) // a child that is being spawned would keep the locks for a moment
	_ = f.Close()      // whatever mattered has been synced
}

// The bytes that SQLite locks on Unix, in every process. They hold no data.
const (
	pendingByte  = 0x4000_0000
	reservedByte = pendingByte + 1
	sharedBytes  = pendingByte + 2
	sharedSize   = 510
)

func (f *diskFile) lock(level int32) Code {
	if f.level >= level {
		return OK
	}
	var code Code
	switch level {
	case lockShared: // a writer that is waiting keeps new readers out
		var held int16
		held, code = otherLock(f.File, pendingByte)
		if held == unix.F_WRLCK {
			return Busy
		}
		if code == OK {
			code = lockRange(f.File, unix.F_RDLCK, sharedBytes, sharedSize)
		}
	case lockReserved:
		code = lockRange(f.File, unix.F_WRLCK, reservedByte, 1)
	default:
		if f.level == lockReserved {
			if code := lockRange(f.File, unix.F_WRLCK, pendingByte, 1); code != OK {
				return code
			}
			f.level = lockPending
		}
		code = lockRange(f.File, unix.F_WRLCK, sharedBytes, sharedSize)
	}
	if code == OK {
		f.level = level
	}
	return code
}

func (f *diskFile) unlock(level int32) Code {
	if f.level <= level {
		return OK
	}
	f.level = level
	if level == lockNone {
		return lockRange(f.File, unix.F_UNLCK, 0, 0)
	}
	if code := lockRange(f.File, unix.F_RDLCK, sharedBytes, sharedSize); code != OK {
		return code
	}
	return lockRange(f.File, unix.F_UNLCK, pendingByte, 2)
}

func (f *diskFile) reserved() (bool, Code) {
	if f.level >= lockReserved {
		return true, OK
	}
	held, code := otherLock(f.File, reservedByte)
	return held != unix.F_UNLCK, code
}

// lockRange takes or gives up a lock of an open file description. It conflicts with
// the POSIX locks of SQLite for C, and also with other connections of this process.
// Unlike a POSIX lock, it is not lost when a script closes the same file.
func lockRange(f *os.File, kind int16, start, size int64) Code {
	switch unix.FcntlFlock(f.Fd(), setLock, &unix.Flock_t{Type: kind, Start: start, Len: size}) {
	case nil:
		return OK
	case unix.EAGAIN, unix.EACCES, unix.EINTR:
		return Busy
	}
	return ioLock
}

// otherLock returns the kind of lock that someone else has on a byte.
func otherLock(f *os.File, at int64) (int16, Code) {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: at, Len: 1}
	if unix.FcntlFlock(f.Fd(), getLock, &lock) != nil {
		return unix.F_UNLCK, ioLock
	}
	return lock.Type, OK
}
