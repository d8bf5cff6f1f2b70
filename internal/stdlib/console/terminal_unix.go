//go:build linux || darwin

package console

import (
	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

type settings struct{ termios unix.Termios }

const (
	lineInput = unix.BRKINT | unix.ICRNL | unix.IXON
	lineEdits = unix.ECHO | unix.ECHOE | unix.ECHOK | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
)

func (s *settings) read(fd int) error {
	termios, err := unix.IoctlGetTermios(fd, getSettings)
	if err == nil {
		s.termios = *termios
	}
	return err
}

func (s *settings) apply(fd int) error { return unix.IoctlSetTermios(fd, setSettings, &s.termios) }

// makeRaw has a read return once it has least bytes, or after tenths of a second.
func (s *settings) makeRaw(least, tenths uint8, signals bool) {
	t := &s.termios
	t.Iflag &^= lineInput | unix.IGNBRK | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR
	t.Lflag &^= lineEdits
	t.Oflag &^= unix.OPOST
	t.Cflag = t.Cflag&^(unix.CSIZE|unix.PARENB) | unix.CS8
	if t.Cc[unix.VMIN], t.Cc[unix.VTIME] = least, tenths; signals {
		t.Iflag, t.Lflag, t.Oflag = t.Iflag|unix.BRKINT, t.Lflag|unix.ISIG, t.Oflag|unix.OPOST
	}
}

func (s *settings) makeCooked() {
	t := &s.termios
	t.Iflag, t.Lflag, t.Oflag = t.Iflag|lineInput, t.Lflag|lineEdits, t.Oflag|unix.OPOST
}

func (s *settings) echoes() bool { return s.termios.Lflag&unix.ECHO != 0 }

func (s *settings) setEcho(on bool) {
	if s.termios.Lflag &^= unix.ECHO | unix.ECHONL; on {
		s.termios.Lflag |= unix.ECHO
	}
}

func windowSize(fd int) (rows, columns int, err error) {
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0, err
	}
	return int(size.Row), int(size.Col), nil
}

func resizeWindow(fd int, size [4]uint16) error {
	return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: size[0], Col: size[1], Xpixel: size[2], Ypixel: size[3]})
}

// openPair returns the descriptors of a new pseudo-terminal, master first, and the slave's path.
func openPair() (pair terminalPair, err error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY
	if pair.master, err = (posix.Disk{}).Open("/dev/ptmx", flags, 0); err != nil {
		return pair, err
	}
	if pair.name, err = unlock(pair.master); err == nil {
		pair.slave, err = (posix.Disk{}).Open(pair.name, flags, 0)
	}
	if err != nil {
		_ = posix.Close(pair.master)
	}
	return pair, err
}
