package console

import "golang.org/x/sys/unix"

const getSettings, setSettings, flushAndSet = unix.TCGETS, unix.TCSETS, unix.TCSETSF
