//go:build unix

package posix

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// The flags of open(2) that IO itself looks at.
const (
	ReadOnly   = unix.O_RDONLY
	WriteOnly  = unix.O_WRONLY
	ReadWrite  = unix.O_RDWR
	AccessMode = unix.O_ACCMODE
	Append     = unix.O_APPEND
	Create     = unix.O_CREAT
	Exclusive  = unix.O_EXCL
	Truncate   = unix.O_TRUNC
	NonBlock   = unix.O_NONBLOCK
)

// The commands of fcntl(2) that IO itself uses.
const (
	GetFD       = unix.F_GETFD
	SetFD       = unix.F_SETFD
	GetFL       = unix.F_GETFL
	SetFL       = unix.F_SETFL
	CloseOnExec = unix.FD_CLOEXEC
	SeekData    = unix.SEEK_DATA
	SeekHole    = unix.SEEK_HOLE
)

// LockNoWait is LOCK_NB.
const LockNoWait = unix.LOCK_NB

// FileConstants returns the numbers in File::Constants that are the system's.
func FileConstants() []Constant {
	return append([]Constant{
		{"RDONLY", ReadOnly}, {"WRONLY", WriteOnly}, {"RDWR", ReadWrite}, {"APPEND", Append},
		{"CREAT", Create}, {"EXCL", Exclusive}, {"NONBLOCK", NonBlock}, {"TRUNC", Truncate},
		{"NOCTTY", unix.O_NOCTTY}, {"SYNC", unix.O_SYNC}, {"DSYNC", unix.O_DSYNC}, {"NOFOLLOW", unix.O_NOFOLLOW},
		{"LOCK_SH", unix.LOCK_SH}, {"LOCK_EX", unix.LOCK_EX}, {"LOCK_UN", unix.LOCK_UN}, {"LOCK_NB", unix.LOCK_NB},
	}, ownFileConstants()...)
}

// ErrorNumbers returns the number of each error that the system has, by name.
func ErrorNumbers() map[string]syscall.Errno {
	numbers := ownErrorNumbers()
	numbers["EWOULDBLOCK"], numbers["ENOTSUP"], numbers["EOPNOTSUPP"] = unix.EWOULDBLOCK, unix.ENOTSUP, unix.EOPNOTSUPP
	for n := syscall.Errno(1); n < 150; n++ {
		if _, settled := numbers[unix.ErrnoName(n)]; !settled {
			numbers[unix.ErrnoName(n)] = n
		}
	}
	return numbers
}

// mostAtOnce cuts b to what one call can transfer. macOS refuses 2 GB with EINVAL, where Linux does a part.
func mostAtOnce(b []byte) []byte { return b[:min(len(b), 1<<30)] }

// Read is read(2).
func Read(fd int, b []byte) (int, error) {
	return retry(func() (int, error) { return unix.Read(fd, mostAtOnce(b)) })
}

// Write is write(2).
func Write(fd int, b []byte) (int, error) {
	return retry(func() (int, error) { return unix.Write(fd, mostAtOnce(b)) })
}

// Pread is pread(2).
func Pread(fd int, b []byte, offset int64) (int, error) {
	return unix.Pread(fd, mostAtOnce(b), offset)
}

// Pwrite is pwrite(2).
func Pwrite(fd int, b []byte, offset int64) (int, error) {
	return unix.Pwrite(fd, mostAtOnce(b), offset)
}

// Seek is lseek(2).
func Seek(fd int, offset int64, whence int) (int64, error) { return unix.Seek(fd, offset, whence) }

// Close is close(2).
func Close(fd int) error { return unix.Close(fd) }

// Dup returns a copy of fd that is closed on exec, and is none of the standard three.
func Dup(fd int) (int, error) { return Fcntl(fd, unix.F_DUPFD_CLOEXEC, 3) }

// DupTo makes to a copy of from. It is closed on exec unless it is one of the standard three.
func DupTo(from, to int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := unix.Dup2(from, to)
	if err == nil && to > 2 {
		unix.CloseOnExec(to)
	}
	return err
}

// Fcntl is fcntl(2) with a number.
func Fcntl(fd, command, arg int) (int, error) { return unix.FcntlInt(uintptr(fd), command, arg) }

// Control is fcntl(2), or else ioctl(2), with a buffer if there is one and otherwise with arg.
func Control(fcntl bool, fd, command, arg int, buffer []byte) (int, error) {
	trap := uintptr(unix.SYS_IOCTL)
	if fcntl {
		trap = unix.SYS_FCNTL
	}
	var n uintptr
	var failure syscall.Errno
	if buffer != nil {
		n, _, failure = syscall.Syscall(trap, uintptr(fd), uintptr(command), uintptr(unsafe.Pointer(&buffer[0])))
	} else {
		n, _, failure = syscall.Syscall(trap, uintptr(fd), uintptr(command), uintptr(arg))
	}
	if failure != 0 {
		return 0, failure
	}
	return int(n), nil
}

// SetNonblock sets or clears O_NONBLOCK.
func SetNonblock(fd int, on bool) error { return unix.SetNonblock(fd, on) }

// IsTerminal is isatty(3).
func IsTerminal(fd int) bool { return term.IsTerminal(fd) }

// Fsync is fsync(2).
func Fsync(fd int) error { return unix.Fsync(fd) }

// Ftruncate is ftruncate(2).
func Ftruncate(fd int, size int64) error { return unix.Ftruncate(fd, size) }

// Fchmod is fchmod(2).
func Fchmod(fd int, mode uint32) error { return unix.Fchmod(fd, mode) }

// Fchown is fchown(2).
func Fchown(fd, uid, gid int) error { return unix.Fchown(fd, uid, gid) }

// Flock is flock(2).
func Flock(fd, how int) error { return unix.Flock(fd, how) }

// Fstat is fstat(2).
func Fstat(fd int) (Stat, error) {
	var s unix.Stat_t
	err := unix.Fstat(fd, &s)
	return convertStat(&s), err
}

func convertStat(s *unix.Stat_t) Stat {
	return Stat{
		Dev: uint64(s.Dev), Ino: s.Ino, Rdev: uint64(s.Rdev), Nlink: uint64(s.Nlink),
		Mode: uint32(s.Mode), UID: s.Uid, GID: s.Gid, Size: s.Size, Blksize: int64(s.Blksize), Blocks: s.Blocks,
		Atime: time.Unix(s.Atim.Unix()), Mtime: time.Unix(s.Mtim.Unix()), Ctime: time.Unix(s.Ctim.Unix()),
	}
}

// Identity returns the device and the inode of a file, or zeros if info does not come from the system.
func Identity(info os.FileInfo) (device, inode uint64) {
	if s, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(s.Dev), s.Ino
	}
	return 0, 0
}

// DeviceNumbers splits a device into its major and minor number.
func DeviceNumbers(dev uint64) (major, minor uint32) { return unix.Major(dev), unix.Minor(dev) }

// Poll waits until some watch is ready, a signal comes, or the timeout, if not
// negative, has passed. An error or a hang-up counts as ready, since the next
// call will not block.
func Poll(watches []Watch, timeout time.Duration) error {
	fds := make([]unix.PollFd, 0, 4)
	for _, w := range watches {
		fds = append(fds, unix.PollFd{Fd: int32(w.FD), Events: int16(w.Wanted)})
	}
	err := poll(fds, timeout)
	if err == unix.EINTR {
		err = nil
	}
	for i, fd := range fds {
		ready := Events(fd.Revents)
		if fd.Revents&(unix.POLLERR|unix.POLLHUP|unix.POLLNVAL) != 0 {
			ready |= Readable | Writable
		}
		watches[i].Ready = ready & watches[i].Wanted
	}
	return err
}

// Map is mmap(2) of a file.
func Map(fd int, offset int64, size int, writable, private bool) ([]byte, error) {
	protection, flags := unix.PROT_READ, unix.MAP_SHARED
	if writable {
		protection |= unix.PROT_WRITE
	}
	if private {
		flags = unix.MAP_PRIVATE
	}
	return unix.Mmap(fd, offset, size, protection, flags)
}

// Unmap undoes [Map].
func Unmap(b []byte) error { return unix.Munmap(b) }

// ReadTimeout returns how long a read of the terminal fd waits before it gives nothing, if its mode sets a limit.
func ReadTimeout(fd int) (time.Duration, bool) {
	mode, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil || mode.Lflag&unix.ICANON != 0 || mode.Cc[unix.VMIN] != 0 || isMaster(fd) {
		return 0, false
	}
	return time.Duration(mode.Cc[unix.VTIME]) * time.Second / 10, true
}
