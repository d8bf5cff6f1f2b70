package console

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

const getSettings, setSettings = unix.TIOCGETA, unix.TIOCSETA

func discard(fd int, input, output bool) error {
	const fread, fwrite = 1, 2
	queues := fread | fwrite
	if !output {
		queues = fread
	} else if !input {
		queues = fwrite
	}
	return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, queues)
}

// askPath makes an fcntl(2) or an ioctl(2) that answers with a path.
func askPath(fcntl bool, fd, command int) (string, error) {
	path := make([]byte, unix.PathMax)
	_, err := posix.Control(fcntl, fd, command, 0, path)
	return unix.ByteSliceToString(path), err
}

func terminalName(fd int) (string, error) { return askPath(true, fd, unix.F_GETPATH) }

// unlock lets the slave of a pseudo-terminal be opened, and returns its path.
func unlock(master int) (string, error) {
	if err := cmp.Or(unix.IoctlSetInt(master, unix.TIOCPTYGRANT, 0), unix.IoctlSetInt(master, unix.TIOCPTYUNLK, 0)); err != nil {
		return "", err
	}
	return askPath(false, master, unix.TIOCPTYGNAME)
}
