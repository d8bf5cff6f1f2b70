package posix

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// PipeBuffer is how much a pipe that is ready for writing takes without blocking.
const PipeBuffer = 4096

const getTermios = unix.TCGETS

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

// WriteNow writes what it can at once to a descriptor that blocks, and that is ready.
func WriteNow(fd int, b []byte) (int, error) {
	n, err := unix.Pwritev2(fd, [][]byte{b}, -1, unix.RWF_NOWAIT)
	if err == unix.EOPNOTSUPP || err == unix.ENOSYS { // a terminal, or an older kernel
		return Write(fd, b[:min(len(b), PipeBuffer)])
	}
	return n, err
}

// HasWriter reports whether the FIFO fd, which does not block, is open at its other end.
// tee(2) answers as a read would, and consumes nothing.
func HasWriter(fd int) (bool, error) {
	scratch, err := Pipe()
	if err != nil {
		return false, err
	}
	defer Close(scratch[0])
	defer Close(scratch[1])
	n, err := unix.Tee(fd, scratch[1], 1, unix.SPLICE_F_NONBLOCK)
	if err == unix.EAGAIN {
		return true, nil
	}
	return n > 0, err
}

// Advise is posix_fadvise(2), with advice as an index into [Advice].
func Advise(fd int, offset, length int64, advice int) error {
	numbers := [...]int{unix.FADV_NORMAL, unix.FADV_SEQUENTIAL, unix.FADV_RANDOM, unix.FADV_WILLNEED, unix.FADV_DONTNEED, unix.FADV_NOREUSE}
	return unix.Fadvise(fd, offset, length, numbers[advice])
}

// isMaster reports whether fd is the far side of a pseudo-terminal, which shows the near side's mode but does not obey it.
func isMaster(fd int) bool {
	_, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	return err == nil
}

// ReadPastEnd is for a descriptor that has given its end, and is not ready now. Here that means that it must wait.
func ReadPastEnd(int, []byte) (int, error) { return 0, unix.EAGAIN }
