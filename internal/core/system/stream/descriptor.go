package stream

import (
	"cmp"
	"io"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/vm"
)

// descriptor is an open file. Its read and write never block: they fail with EAGAIN instead.
type descriptor struct {
	fd      int
	kind    descriptorKind
	closed  bool
	foreign *foreign
	waiters []*waker
	cleanup runtime.Cleanup // closes fd if the program drops it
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
		d.cleanup = runtime.AddCleanup(d, func(fd int) { _ = posix.Close(fd) }, d.fd)
	}
}

// close wakes whoever waits for d and, if release is set, closes it for good.
func (d *descriptor) close(release bool) error {
	d.closed = true
	d.own(false)
	for _, w := range d.waiters {
		w.wake()
	}
	if !release || d.fd <= 2 {
		return nil
	}
	return posix.Close(d.fd)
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
	if !d.ready(posix.Readable) {
		return 0, d.notReady(posix.WriteOnly)
	}
	n, err := posix.Read(d.fd, p)
	return max(n, 0), err
}

func (d *descriptor) write(t *vm.Thread, p []byte) (int, error) {
	if d.foreign != nil {
		return d.foreign.write(t, p)
	}
	if !d.ready(posix.Writable) {
		return 0, d.notReady(posix.ReadOnly)
	}
	// A descriptor that we inherited may block, and is not ours to change.
	if d.kind == slow && len(p) > posix.PipeBuffer {
		if flags, _ := posix.Fcntl(d.fd, posix.GetFL, 0); flags&posix.NonBlock == 0 {
			p = p[:posix.PipeBuffer]
		}
	}
	n, err := posix.Write(d.fd, p)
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
	number int
	reader io.Reader
	writer io.Writer
	mutex  sync.Mutex // held while writing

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

func (f *foreign) write(t *vm.Thread, p []byte) (n int, err error) {
	if f.writer == nil {
		return len(p), nil
	}
	p = slices.Clone(p)
	if interrupt := t.Blocking(func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		n, err = f.writer.Write(p)
	}, nil); interrupt != nil {
		return 0, interrupt
	}
	if _, known := errno.Of(err); err != nil && !known {
		e := t.NewError(t.Classes.IOError, "%s", err)
		e.Wrapped = err
		return n, e
	}
	return n, err
}

// waker is a pipe that a thread polls beside what it waits for, so that others can end the wait.
type waker struct{ fds [2]int }

func (w *waker) wake() { _, _ = posix.Write(w.fds[1], []byte{0}) }

func (s *state) borrowWaker() (*waker, error) {
	if n := len(s.wakers) - 1; n >= 0 {
		w := s.wakers[n]
		s.wakers = s.wakers[:n]
		return w, nil
	}
	fds, err := posix.Pipe()
	if err != nil {
		return nil, err
	}
	w := &waker{fds}
	runtime.AddCleanup(w, func(fds [2]int) { _, _ = posix.Close(fds[0]), posix.Close(fds[1]) }, fds)
	return w, nil
}

// poll waits until one of watches, which are for descriptors, is ready, and
// reports false if the timeout came first.
func poll(t *vm.Thread, descriptors []*descriptor, watches []posix.Watch, timeout time.Duration) (bool, error) {
	s := states.Of(t.VM)
	w, err := s.borrowWaker()
	if err != nil {
		return false, err
	}
	for _, d := range descriptors {
		d.waiters = append(d.waiters, w)
	}
	defer func() {
		for _, d := range descriptors {
			d.waiters = slices.DeleteFunc(d.waiters, func(other *waker) bool { return other == w })
		}
		s.wakers = append(s.wakers, w)
	}()
	all := append(slices.Clone(watches), posix.Watch{FD: w.fds[0], Wanted: posix.Readable})
	for start, left := time.Now(), timeout; ; {
		if interrupt := t.Blocking(func() { err = posix.Poll(all, left) }, w.wake); interrupt != nil || err != nil {
			return false, cmp.Or(interrupt, err)
		}
		if all[len(watches)].Ready != 0 {
			_, _ = posix.Read(w.fds[0], make([]byte, 64))
		}
		if err := t.PollBlocking(); err != nil {
			return false, err
		}
		if slices.ContainsFunc(descriptors, func(d *descriptor) bool { return d.closed }) {
			return false, ioError(t, "stream closed in another thread")
		}
		copy(watches, all)
		if slices.ContainsFunc(watches, func(w posix.Watch) bool { return w.Ready != 0 }) {
			return true, nil
		}
		if timeout >= 0 {
			if left = timeout - time.Since(start); left <= 0 {
				return false, nil
			}
		}
	}
}

// Await waits outside the lock until done is closed or sent to, or an interrupt raises.
func Await[T any](t *vm.Thread, done <-chan T) error {
	for {
		finished, cancelled := false, make(chan struct{})
		err := t.Blocking(func() {
			select {
			case <-done:
				finished = true
			case <-cancelled:
			}
		}, func() { close(cancelled) })
		if err != nil || finished {
			return err
		}
	}
}

// await waits for events on f, and returns those that came before the timeout.
func (f *IO) await(t *vm.Thread, events posix.Events, timeout time.Duration) (posix.Events, error) {
	if f.d.foreign != nil {
		if arrived := f.d.foreign.arrived; arrived != nil {
			if err := Await(t, arrived); err != nil {
				return 0, err
			}
		}
		return events, f.checkOpen(t)
	}
	watches := []posix.Watch{{FD: f.d.fd, Wanted: events}}
	_, err := poll(t, []*descriptor{f.d}, watches, timeout)
	return watches[0].Ready, err
}

// persist calls try until it no longer fails with EAGAIN, waiting for events in between.
func (f *IO) persist(t *vm.Thread, events posix.Events, try func() (int, error)) (int, error) {
	for {
		if err := f.checkOpen(t); err != nil {
			return 0, err
		}
		n, err := try()
		if err != syscall.EAGAIN {
			return n, err
		}
		timeout, err := toTimeout(t, f.timeout)
		if err != nil {
			return 0, err
		}
		if ready, err := f.await(t, events, timeout); err != nil {
			return 0, err
		} else if ready == 0 {
			return 0, t.NewError(t.Builtin("IO::TimeoutError"), "Blocking operation timed out!")
		}
	}
}

// Go opens the descriptors of its poller at the first timer, and ends the
// process if it cannot. So a timer comes before a script can use them all up.
var startPoller sync.Once

// Acquire calls open, which makes descriptors. If there are none left, it has
// the collector close those that the program has dropped, and tries again.
func Acquire[T any](t *vm.Thread, open func() (T, error)) (T, error) {
	startPoller.Do(func() { time.AfterFunc(time.Hour, nil).Stop() })
	v, err := open()
	for pause := time.Millisecond; (err == syscall.EMFILE || err == syscall.ENFILE) && pause < 20*time.Millisecond; pause *= 4 {
		_ = FlushAll(t) // what cannot be written now is reported when its IO is next used
		t.ForgetDeadFrames()
		runtime.GC()
		time.Sleep(pause) // cleanups run in the background
		v, err = open()
	}
	return v, err
}
