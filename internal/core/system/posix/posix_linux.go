package posix

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// PipeBuffer is how much a pipe that is ready for writing takes without blocking.
const PipeBuffer = 4096

func ownFileConstants() []Constant {
	return []Constant{{"RSYNC", unix.O_RSYNC}, {"DIRECT", unix.O_DIRECT}, {"TMPFILE", unix.O_TMPFILE}, {"NOATIME", unix.O_NOATIME}}
}

func ownErrorNumbers() map[string]syscall.Errno {
	return map[string]syscall.Errno{"EDEADLOCK": unix.EDEADLOCK, "EUCLEAN": unix.EUCLEAN, "EBADMSG": unix.EBADMSG, "EFTYPE": 0}
}

// Pipe returns the ends of a pipe. They do not block, and are closed on exec.
func Pipe() (fds [2]int, err error) {
	err = unix.Pipe2(fds[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return fds, err
}

func poll(fds []unix.PollFd, timeout time.Duration) (err error) {
	var limit *unix.Timespec
	if spec := unix.NsecToTimespec(int64(timeout)); timeout >= 0 {
		limit = &spec
	}
	_, err = unix.Ppoll(fds, limit, nil)
	return err
}

// Birthtime returns when the file at path, or if that is empty at fd, was made.
// It fails with ENOSYS where the file system does not record that.
func (Disk) Birthtime(fd int, path string) (time.Time, error) {
	flags := unix.AT_EMPTY_PATH
	if fd < 0 {
		fd, flags = unix.AT_FDCWD, 0
	}
	var s unix.Statx_t
	err := unix.Statx(fd, path, flags, unix.STATX_BTIME, &s)
	if err == nil && s.Mask&unix.STATX_BTIME == 0 {
		err = unix.ENOSYS
	}
	return time.Unix(s.Btime.Sec, int64(s.Btime.Nsec)), err
}

// IsNameless reports whether flags open a file that has no path.
func IsNameless(flags int) bool { return flags&unix.O_TMPFILE == unix.O_TMPFILE }
