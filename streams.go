package garv

import (
	"context"
	"io"
	"os"

	"github.com/garv-vm/garv/internal/heap"
)

// The host's streams are its own code, like its functions: a panic there is an
// error for the script, and what they allocate is not charged to the VM.
// An *os.File stays as it is, since it is used through its descriptor.

type hostReader struct{ io.Reader }

func protectReader(r io.Reader) io.Reader {
	if _, isFile := r.(*os.File); isFile || r == nil {
		return r
	}
	return hostReader{r}
}

func (r hostReader) Read(p []byte) (int, error) { return transfer(r.Reader.Read, p) }

type hostWriter struct{ io.Writer }

func protectWriter(w io.Writer) io.Writer {
	if _, isFile := w.(*os.File); isFile || w == nil {
		return w
	}
	return hostWriter{w}
}

func (w hostWriter) Write(p []byte) (int, error) {
	n, err := transfer(w.Writer.Write, p)
	if n < len(p) && err == nil {
		err = io.ErrShortWrite
	}
	return n, err
}

func transfer(method func([]byte) (int, error), p []byte) (n int, err error) {
	defer heap.Use(context.Background(), nil).Restore()
	defer recoverHost(&err)
	n, err = method(p)
	return min(max(n, 0), len(p)), usable(err)
}
