package stream

import (
	"io"
	"slices"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/vm"
)

// write leaves the writing to a goroutine, since a Go writer cannot be
// interrupted. What it has been handed counts as written, even if the wait for it ends early.
func (f *foreign) write(t *vm.Thread, p []byte) (int, error) {
	if f.writer == nil {
		return len(p), nil
	}
	if err := f.awaitWrite(t); err != nil {
		return 0, err
	}
	data, written := slices.Clone(p), make(chan struct{})
	n, err := 0, io.ErrShortWrite
	f.written = written
	go func() {
		defer close(written)
		n, err = f.writer.Write(data)
	}()
	if interrupt := Await(t, written); interrupt != nil {
		return len(data), interrupt
	}
	if _, known := errno.Of(err); err != nil && !known {
		e := t.NewError(t.Classes.IOError, "%s", err)
		e.Wrapped = err
		return len(data), e // kept, it would fail each later call as well
	}
	return n, err
}

// awaitWrite waits until no write is under way.
func (f *foreign) awaitWrite(t *vm.Thread) error {
	for f.written != nil {
		written := f.written
		select {
		case <-written:
			return nil
		default:
		}
		if err := Await(t, written); err != nil {
			return err
		}
	}
	return nil
}

// AwaitWriters waits, until an interrupt, for the host's writers to return from what they have been handed.
func AwaitWriters(t *vm.Thread) {
	for _, f := range states.Of(t.VM).standard {
		if f.d != nil && f.d.foreign != nil {
			_ = f.d.foreign.awaitWrite(t) // then the caller has given up
		}
	}
}
