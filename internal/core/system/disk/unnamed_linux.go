package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

func unnamedFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("garv", unix.MFD_CLOEXEC)
	return os.NewFile(uintptr(fd), "garv"), err
}
