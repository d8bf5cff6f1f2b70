package stream

import (
	"cmp"
	"io"
	"runtime"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// descriptor is an open file. Its read and write never block: they fail with EAGAIN instead.
type descriptor struct {
	fd      int
	kind    descriptorKind
	closed  bool
	ended   bool // the last read met the end
	byPath  bool // the VM opened it in its own file system
	foreign *foreign
	waiters []*waiter
	out     *outbox
	cleanup runtime.Cleanup // closes fd if the program drops it
}

func newDescriptor(fd int, kind descriptorKind) *descriptor {
	return &descriptor{fd: fd, kind: kind, out: new(outbox)}
}

type descriptorKind uint8

const (
	unexamined      descriptorKind = iota
	instant                        // a file on a disk, which is always ready
	slow                           // a pipe, socket or device
	hosted                         // a Go reader or writer
	unboundStandard                // a standard stream that has not been used yet
)

func kindOf(stat *posix.Stat) descriptorKind {
	switch stat.Type() {
	case posix.TypeRegular, posix.TypeDir, posix.TypeBlock:
		return instant
	}
	return slow
}

func (d *descriptor) examine() descriptorKind {
	if d.kind == unexamined {
		stat, _ := posix.Fstat(d.fd)
		d.kind = kindOf(&stat)
	}
	return d.kind
}

// number is what fileno shows.
func (d *descriptor) number() int {
	if d.foreign != nil {
		return d.foreign.number
	}
	return d.fd
}

// own says whether the collector is to close the descriptor.
func (d *descriptor) own(owned bool) {
	d.cleanup.Stop()
	if owned && d.fd > 2 {
		d.out.fd = d.fd
		d.cleanup = runtime.AddCleanup(d, (*outbox).abandon, d.out)
	}
}

// close ends every wait for d and, if release is set, closes it for good.
func (d *descriptor) close(t *vm.Thread, release bool) error {
	d.closed = true
	d.own(false)
	d.out.unlist()
	interrupted := d.interruptWaiters(t)
	if !release || d.fd <= 2 {
		return interrupted
	}
	done, err := blocking.AskScheduler(t, idIOClose, object.Int(d.fd))
	if done.IsUndef() || !done.Truthy() {
		err = cmp.Or(err, posix.Close(d.fd))
	}
	return cmp.Or(err, interrupted)
}

// blocks reports whether d lacks O_NONBLOCK, as one that we inherited may. That is not ours to change.
func (d *descriptor) blocks() bool {
	flags, _ := posix.Fcntl(d.fd, posix.GetFL, 0)
	return flags&posix.NonBlock == 0
}

func (d *descriptor) ready(events posix.Events) bool {
	if d.examine() != slow {
		return true
	}
	watch := [1]posix.Watch{{FD: d.fd, Wanted: events}}
	return posix.Poll(watch[:], 0) != nil || watch[0].Ready != 0
}

func (d *descriptor) read(p []byte) (int, error) {
	if d.foreign != nil {
		return d.foreign.read(p)
	}
	var n int
	var err error
	switch {
	case d.ready(posix.Readable):
		n, err = posix.Read(d.fd, p)
	case d.ended:
		n, err = posix.ReadPastEnd(d.fd, p)
	default:
		return 0, d.notReady(posix.WriteOnly)
	}
	d.ended = n == 0 && err == nil && len(p) > 0
	return max(n, 0), err
}

func (d *descriptor) write(t *vm.Thread, p []byte) (int, error) {
	if d.foreign != nil {
		return d.foreign.write(t, p)
	}
	if !d.ready(posix.Writable) {
		return 0, d.notReady(posix.ReadOnly)
	}
	write := posix.Write
	if d.kind == slow && len(p) > posix.PipeBuffer && d.blocks() {
		write = posix.WriteNow
	}
	n, err := write(d.fd, p)
	return max(n, 0), err
}

// notReady is EAGAIN, unless d has the wrong access mode and so never will be ready.
func (d *descriptor) notReady(wrongMode int) error {
	if flags, _ := posix.Fcntl(d.fd, posix.GetFL, 0); flags&posix.AccessMode == wrongMode {
		return syscall.EBADF
	}
	return syscall.EAGAIN
}

// foreign is a standard stream that the host gave as a Go value, or not at all.
type foreign struct {
	number  int
	reader  io.Reader
	writer  io.Writer
	written chan struct{} // closed when the last write has returned

	arrived chan struct{} // closed when the read under way has set data and err
	data    []byte
	err     error
}

func newForeign(given any, number int) *foreign {
	f := &foreign{number: number}
	if number == 0 {
		f.reader, _ = given.(io.Reader)
	} else {
		f.writer, _ = given.(io.Writer)
	}
	return f
}

// read leaves the reading to a goroutine, since a Go reader cannot be interrupted.
func (f *foreign) read(p []byte) (int, error) {
	if f.reader == nil {
		return 0, nil
	}
	if f.arrived == nil {
		f.arrived = make(chan struct{})
		go func(arrived chan struct{}) {
			data := make([]byte, bufferSize)
			n, err := io.ReadAtLeast(f.reader, data, 1)
			f.data, f.err = data[:n], err
			close(arrived)
		}(f.arrived)
	}
	select {
	case <-f.arrived:
	default:
		return 0, syscall.EAGAIN
	}
	n, err := copy(p, f.data), f.err
	if f.data = f.data[n:]; len(f.data) == 0 {
		f.arrived = nil
	}
	if err == io.EOF {
		err = nil
	}
	return n, err
}

// Acquire calls open, which makes descriptors. Before it reports that there are
// none left, the program's dropped files, pipes, sockets and directories are closed.
func Acquire[T any](t *vm.Thread, open func() (T, error)) (T, error) {
	_ = posix.StartNotifier() // the first wait tries again
	return disk.WithRoom(t, open)
}
