package console

import (
	"cmp"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const getSettings, setSettings = unix.TCGETS, unix.TCSETS

func discard(fd int, input, output bool) error {
	queue := unix.TCIOFLUSH
	if !output {
		queue = unix.TCIFLUSH
	} else if !input {
		queue = unix.TCOFLUSH
	}
	return unix.IoctlSetInt(fd, unix.TCFLSH, queue)
}

func terminalName(fd int) (string, error) { return os.Readlink("/proc/self/fd/" + strconv.Itoa(fd)) }

// unlock lets the slave of a pseudo-terminal be opened, and returns its path.
func unlock(master int) (string, error) {
	number, err := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	return "/dev/pts/" + strconv.Itoa(int(number)), cmp.Or(err, unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0))
}
