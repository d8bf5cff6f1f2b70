// Package posix holds the system calls behind IO, File and Dir, so that the
// rest of the family is the same on every system. It knows nothing of the VM,
// and its errors are bare [syscall.Errno] values.
package posix

import (
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Stat is what stat(2) tells of a file.
type Stat struct {
	Dev, Ino, Rdev, Nlink uint64
	Mode, UID, GID        uint32
	Size, Blksize, Blocks int64
	Atime, Mtime, Ctime   time.Time
}

// The types of file, as Stat.Type gives them. Every Unix has these values.
const (
	TypeFIFO    = 0o010000
	TypeChar    = 0o020000
	TypeDir     = 0o040000
	TypeBlock   = 0o060000
	TypeRegular = 0o100000
	TypeSymlink = 0o120000
	TypeSocket  = 0o140000
)

// Type returns the part of the mode that tells the type of file.
func (s *Stat) Type() uint32 { return s.Mode & 0o170000 }

// Constant is a number of the system under its Ruby name.
type Constant struct {
	Name  string
	Value int
}

// Events is a set of the conditions that poll(2) waits for.
type Events int16

// The conditions. Ruby's IO::READABLE and its kin have the same values.
const (
	Readable Events = 1
	Priority Events = 2
	Writable Events = 4
)

// Watch is a descriptor to wait for.
type Watch struct {
	FD            int
	Wanted, Ready Events
}

// ErrorText is strerror(3).
func ErrorText(n int) string {
	text := syscall.Errno(n).Error()
	switch {
	case runtime.GOOS == "darwin" && n == 0:
		return "Undefined error: 0"
	case runtime.GOOS == "darwin" && (n < 0 || strings.HasPrefix(text, "errno ")):
		return "Unknown error: " + strconv.Itoa(n)
	case n == 0:
		return "Success"
	case n == 133 && text == "errno 133":
		return "Memory page has hardware error"
	case n < 0 || strings.HasPrefix(text, "errno "):
		return "Unknown error " + strconv.Itoa(n)
	case syscall.Errno(n) == syscall.ESTALE && runtime.GOOS != "darwin":
		return "Stale file handle"
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// retry repeats a call that a signal cut short. Go's runtime sends itself signals all the time.
func retry[T any](call func() (T, error)) (T, error) {
	for {
		if v, err := call(); err != syscall.EINTR {
			return v, err
		}
	}
}

// ReadDir is the function of that name.
func (Disk) ReadDir(fd int) ([]Entry, error) { return ReadDir(fd) }

// Wake sends to a channel with a buffer, unless a wake-up is pending there.
func Wake(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// Advice names the ways in which a file may be about to be used.
const Advice = "normal sequential random willneed dontneed noreuse"
