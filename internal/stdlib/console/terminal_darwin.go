package console

import "golang.org/x/sys/unix"

const getSettings, setSettings, flushAndSet = unix.TIOCGETA, unix.TIOCSETA, unix.TIOCSETAF
