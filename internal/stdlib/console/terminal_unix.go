//go:build linux || darwin

package console

import "golang.org/x/sys/unix"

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

func discardInput(fd int) error {
	var s settings
	if s.read(fd) != nil { // only a terminal has typed-ahead input
		return nil
	}
	return unix.IoctlSetTermios(fd, flushAndSet, &s.termios)
}

func windowSize(fd int) (rows, columns int, err error) {
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0, err
	}
	return int(size.Row), int(size.Col), nil
}

func resizeWindow(fd, rows, columns int) error {
	return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: uint16(rows), Col: uint16(columns)})
}
