package posix

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// PipeBuffer is how much a pipe that is ready for writing takes without blocking.
const PipeBuffer = 512

const getTermios = unix.TIOCGETA

func ownFileConstants() []Constant { return nil }

func ownErrorNumbers() map[string]syscall.Errno { return map[string]syscall.Errno{"ELAST": unix.ELAST} }

// Pipe returns the ends of a pipe. They do not block, and are closed on exec.
func Pipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(fds[:]); err == nil {
		for _, fd := range fds {
			unix.CloseOnExec(fd)
			_ = unix.SetNonblock(fd, true)
		}
	}
	return fds, err
}

// poll uses select(2) where it can, because this system's poll(2) refuses devices.
func poll(fds []unix.PollFd, timeout time.Duration) error {
	events := [3]int16{unix.POLLIN, unix.POLLOUT, unix.POLLPRI}
	var sets [3]unix.FdSet
	highest := 0
	for _, fd := range fds {
		if highest = max(highest, int(fd.Fd)); highest >= unix.FD_SETSIZE {
			milliseconds := -1
			if timeout >= 0 {
				milliseconds = int(min(timeout, time.Hour).Milliseconds()) + 1
			}
			_, err := unix.Poll(fds, milliseconds)
			return err
		}
		for i, event := range events {
			if fd.Events&event != 0 && fd.Fd >= 0 {
				sets[i].Set(int(fd.Fd))
			}
		}
	}
	var limit *unix.Timeval
	if spec := unix.NsecToTimeval(int64(min(timeout, time.Hour))); timeout >= 0 {
		limit = &spec
	}
	if _, err := unix.Select(highest+1, &sets[0], &sets[1], &sets[2], limit); err != nil {
		return err
	}
	for n, fd := range fds {
		for i, event := range events {
			if fd.Fd >= 0 && sets[i].IsSet(int(fd.Fd)) {
				fds[n].Revents |= event
			}
		}
	}
	return nil
}

// Birthtime returns when the file at path, or if that is empty at fd, was made.
func (Disk) Birthtime(fd int, path string) (_ time.Time, err error) {
	var s unix.Stat_t
	if fd < 0 {
		err = unix.Stat(path, &s)
	} else {
		err = unix.Fstat(fd, &s)
	}
	return time.Unix(s.Btim.Unix()), err
}

// IsNameless reports whether flags open a file that has no path.
func IsNameless(int) bool { return false }

// WriteNow writes what it can at once to a descriptor that blocks, and that is ready.
func WriteNow(fd int, b []byte) (int, error) { return Write(fd, b[:min(len(b), PipeBuffer)]) }

// HasWriter cannot tell here, so it is the first read of a FIFO that waits for the writer.
func HasWriter(int) (bool, error) { return true, nil }

// Advise fails, since this system has no posix_fadvise(2).
func Advise(int, int64, int64, int) error { return unix.ENOSYS }

// isMaster reports whether fd is the far side of a pseudo-terminal, which shows the near side's mode but does not obey it.
func isMaster(fd int) bool {
	_, err := Control(false, fd, unix.TIOCPTYGNAME, 0, make([]byte, 128))
	return err == nil
}

// ReadPastEnd is for a descriptor that has given its end, and is not ready now. A FIFO
// with no writer is ready only until that is first read (fifo_read, in XNU's
// fifo_vnops.c), so only a read that does not block can tell whether it is still at its end.
func ReadPastEnd(fd int, b []byte) (int, error) {
	flags, err := Fcntl(fd, GetFL, 0)
	if stat, _ := Fstat(fd); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO {
		return 0, unix.EAGAIN
	}
	if _, err := Fcntl(fd, SetFL, flags|NonBlock); err != nil {
		return 0, err
	}
	defer Fcntl(fd, SetFL, flags)
	return Read(fd, b)
}
