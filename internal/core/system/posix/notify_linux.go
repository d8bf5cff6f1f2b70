package posix

import (
	"os"

	"golang.org/x/sys/unix"
)

// source is an epoll instance. Each registration fires once, so none has to be
// removed, which would race with the closing and reuse of its descriptor.
type source struct{ fd int }

func (s *source) open() (err error) {
	s.fd, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return err
}

func (s *source) arm(fd int, events Events) error {
	event := unix.EpollEvent{Events: uint32(events) | unix.EPOLLONESHOT, Fd: int32(fd)}
	err := unix.EpollCtl(s.fd, unix.EPOLL_CTL_MOD, fd, &event)
	if err == unix.ENOENT {
		err = unix.EpollCtl(s.fd, unix.EPOLL_CTL_ADD, fd, &event)
	}
	if err == unix.EPERM { // a file on a disk, whose readiness never changes
		return nil
	}
	return err
}

// run waits for the epoll instance in Go's own poller, which hands over to a goroutine faster than a system call does.
func (s *source) run() {
	_ = SetNonblock(s.fd, true)
	file, _ := os.NewFile(uintptr(s.fd), "epoll").SyscallConn()
	events := make([]unix.EpollEvent, 128)
	_ = file.Read(func(uintptr) (done bool) {
		for n := len(events); n == len(events); {
			n, _ = retry(func() (int, error) { return unix.EpollWait(s.fd, events, 0) })
			for _, event := range events[:max(n, 0)] {
				announce(int(event.Fd))
			}
		}
		return false
	})
}
