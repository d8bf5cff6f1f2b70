package stream

import (
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/vm"
)

// AttachSocket makes f, which is not open, the owner of the socket fd.
func (f *IO) AttachSocket(fd int) { f.attach(fd, readWrite|Sync|Duplex) }

// AwaitSocket waits until a call on the socket f may succeed. It keeps to IO#timeout.
func (f *IO) AwaitSocket(t *vm.Thread, events posix.Events) error {
	if err := f.checkOpen(t); err != nil {
		return err
	}
	ready, err := f.await(t, events, f.timeout)
	if err != nil || ready != 0 || f.timeout.IsNil() {
		return err
	}
	state := "readable"
	if events == posix.Writable {
		state = "writable"
	}
	return t.NewError(t.Builtin("IO::TimeoutError"), "Timed out waiting for IO to become %s!", state)
}

// HasReadAhead reports whether f holds input that a call on its descriptor would skip.
func (f *IO) HasReadAhead() bool { return f.in.len() > 0 || f.text.len() > 0 }

// CloseHalf stops the socket f from being Readable or Writable, and closes it once it is neither.
func (f *IO) CloseHalf(t *vm.Thread, half Mode) error {
	if f.mode&readWrite&^half == 0 {
		return f.Close(t)
	}
	f.mode &^= half
	return nil
}
