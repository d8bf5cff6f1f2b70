package stream

import (
	"cmp"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/vm"
)

// openFIFO waits for the other end of a FIFO. An open(2) that waits cannot be
// interrupted, and one left behind would take the next peer's data. So this
// opens without waiting, and looks for the peer at growing intervals.
func openFIFO(t *vm.Thread, fs disk.FS, path string, flags int, perm uint32) (int, error) {
	open := func() (int, error) { return fs.Open(path, flags|posix.NonBlock, perm) }
	fd, err := Acquire(t, open)
	for pause := time.Millisecond; err == syscall.ENXIO; pause = longer(pause) { // there is no reader yet
		if _, err = t.Park(pause, false); err == nil {
			fd, err = Acquire(t, open)
		}
	}
	if err != nil {
		return 0, err
	}
	if flags&posix.AccessMode == posix.ReadOnly {
		err = awaitWriter(t, fd)
	}
	if err = cmp.Or(err, posix.SetNonblock(fd, false)); err != nil {
		_ = posix.Close(fd)
	}
	return fd, err
}

func longer(pause time.Duration) time.Duration { return min(2*pause, 50*time.Millisecond) }

// awaitWriter returns once a FIFO has data, has a writer, or has had one.
func awaitWriter(t *vm.Thread, fd int) error {
	for pause := time.Millisecond; ; pause = longer(pause) {
		if found, err := Acquire(t, func() (bool, error) { return posix.HasWriter(fd) }); found || err != nil {
			return err
		}
		watches := []posix.Watch{{FD: fd, Wanted: posix.Readable}}
		if err := poll(t, nil, watches, pause); err != nil || anyReady(watches) {
			return err
		}
	}
}
