package stream

import (
	"cmp"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineUnbuffered(c *vm.Methods) {
	c.Define("pread", vm.Ranged(2, 3, ioPread))
	c.Define("pwrite", vm.Fixed2(ioPwrite))
	c.Define("read_nonblock", vm.WithKeywords(1, 2, ioReadNonblock))
	c.Define("sysread", vm.Ranged(1, 2, ioSysread))
	c.Define("sysseek", vm.Ranged(1, 2, ioSysseek))
	c.Define("syswrite", vm.Fixed1(ioSyswrite))
	c.Define("write_nonblock", vm.WithKeywords(1, 1, ioWriteNonblock))
}

var idException = object.Intern("exception")

// raises reads the exception: keyword.
func raises(t *vm.Thread, keywords *object.Hash) (bool, error) {
	v := keywords.Keyword(idException)
	if !v.IsUndef() && v != object.True && v != object.False {
		return false, t.ArgumentError("expected true or false as exception: %s", t.Describe(v))
	}
	return v != object.False, t.CheckKeywords(keywords, idException)
}

func ioReadNonblock(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	raise, err := raises(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	v, err := f.readNonblock(t, args, raise)
	if raise {
		return orEOF(t, v, err)
	}
	return v, err
}

// readNonblock returns nil at the end of the file.
func (f *IO) readNonblock(t *vm.Thread, args []Value, raise bool) (Value, error) {
	n, outbuf, err := lengthAndOutbuf(t, args)
	if err == nil {
		err = f.checkByteReadable(t)
	}
	if err != nil {
		return object.Nil, err
	}
	if n == 0 {
		return deliver(nil, outbuf), nil
	}
	if f.in.len() == 0 {
		_ = posix.SetNonblock(f.d.fd, true) // not needed here, but programs can see that CRuby does it
	}
	b, err := f.readOnce(t, n)
	switch {
	case err == syscall.EAGAIN && raise:
		return object.Nil, errno.New(t, t.Builtin("IO::EAGAINWaitReadable"), syscall.EAGAIN, " - read would block")
	case err == syscall.EAGAIN:
		return object.Intern("wait_readable").Value(), nil
	}
	if result := deliver(b, outbuf); len(b) > 0 {
		return result, nil
	}
	return object.Nil, f.Fail(t, err, "io_read_nonblock")
}

// toWrite converts v for a write that goes past the buffer.
func (f *IO) toWrite(t *vm.Thread, v Value) (*object.String, error) {
	s, err := t.ToS(v)
	if err != nil {
		return nil, err
	}
	return s, f.CheckWritable(t)
}

func ioWriteNonblock(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	f = f.Writer()
	raise, err := raises(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	s, err := f.toWrite(t, args[0])
	if err = cmp.Or(err, f.flushOut(t)); err != nil {
		return object.Nil, err
	}
	_ = posix.SetNonblock(f.d.fd, true)
	n, err := f.d.write(t, s.Bytes())
	f.tell(s.Bytes()[:max(n, 0)])
	switch {
	case err == syscall.EAGAIN && raise:
		return object.Nil, errno.New(t, t.Builtin("IO::EAGAINWaitWritable"), syscall.EAGAIN, " - write would block")
	case err == syscall.EAGAIN:
		return object.Intern("wait_writable").Value(), nil
	}
	return object.Int(n), f.Fail(t, err, "io_write_nonblock")
}

// unreadGuess gives back what read(n) has read ahead, since a program may count on it not to.
func (f *IO) unreadGuess() {
	if f.guessed {
		f.unread()
	}
}

func ioSysread(t *vm.Thread, f *IO, args []Value) (Value, error) {
	n, err := t.ToInt(args[0])
	if err == nil && n < 0 {
		err = t.ArgumentError("negative length")
	}
	if err != nil {
		return object.Nil, err
	}
	outbuf, err := toOutbuf(t, vm.Arg(args, 1))
	switch {
	case err != nil:
		return object.Nil, err
	case n == 0 && outbuf != nil:
		return outbuf.Value(), nil
	case n == 0:
		return deliver(nil, nil), nil
	}
	if err := f.checkByteReadable(t); err != nil {
		return object.Nil, err
	}
	if f.unreadGuess(); f.in.len() > 0 {
		return object.Nil, ioError(t, "sysread for buffered IO")
	}
	b, err := f.readSome(t, n, "rb_io_sysread")
	if err == nil && len(b) == 0 {
		err = eofError(t)
	}
	return deliver(b, outbuf), err
}

func ioSyswrite(t *vm.Thread, f *IO, v Value) (Value, error) {
	f = f.Writer()
	s, err := f.toWrite(t, v)
	if err != nil {
		return object.Nil, err
	}
	p := s.Dup().Bytes()
	if f.unwritten() > 0 {
		err = t.Warn("syswrite for buffered IO")
	}
	if err != nil {
		return object.Nil, err
	}
	f.tell(p)
	n, err := f.persist(t, posix.Writable, func() (int, error) { return f.send(t, p) })
	if err == nil && n < len(p) && f.d != nil && f.d.blocks() { // write(2) would have waited until it had taken the rest
		n, err = len(p), f.drain(t, p[n:])
	}
	return object.Int(n), f.Fail(t, err, "rb_io_syswrite")
}

func ioSysseek(t *vm.Thread, f *IO, args []Value) (Value, error) {
	offset, whence, err := seekArguments(t, args)
	if err = cmp.Or(err, f.checkOpen(t)); err != nil {
		return object.Nil, err
	}
	if f.unreadGuess(); f.in.len()+f.text.len() > 0 {
		return object.Nil, ioError(t, "sysseek for buffered IO")
	}
	if f.unwritten() > 0 {
		if err := cmp.Or(t.Warn("sysseek for buffered IO"), f.checkOpen(t)); err != nil {
			return object.Nil, err
		}
	}
	at, err := posix.Seek(f.d.fd, offset, whence)
	return object.Int64(at), f.Fail(t, err, "rb_io_sysseek")
}

func ioPread(t *vm.Thread, f *IO, args []Value) (Value, error) {
	n, err := t.ToInt(args[0])
	if err != nil {
		return object.Nil, err
	}
	offset, err := t.ToInt(args[1])
	if err == nil && n < 0 {
		err = t.ArgumentError("negative string size (or size too big)")
	}
	if err != nil {
		return object.Nil, err
	}
	outbuf, err := toOutbuf(t, vm.Arg(args, 2))
	switch {
	case err != nil:
		return object.Nil, err
	case n == 0 && outbuf != nil:
		return outbuf.Value(), nil
	case n == 0:
		return deliver(nil, nil), nil
	}
	if err := cmp.Or(f.checkByteReadable(t), t.Reserve(n, 1)); err != nil {
		return object.Nil, err
	}
	b := make([]byte, n)
	if f.delegates(t, idIOPread) {
		n, err = f.delegate(t, idIOPread, b, object.Int(offset))
	} else {
		n, err = posix.Pread(f.d.fd, b, int64(offset))
	}
	if err != nil {
		return object.Nil, f.Fail(t, err, "rb_io_pread")
	}
	if n == 0 {
		err = eofError(t)
	}
	return deliver(b[:n], outbuf), err
}

func ioPwrite(t *vm.Thread, f *IO, v, position Value) (Value, error) {
	s, err := t.ToS(v)
	if err != nil {
		return object.Nil, err
	}
	offset, err := t.ToInt(position)
	if f = f.Writer(); err == nil {
		err = f.CheckWritable(t)
	}
	if err != nil {
		return object.Nil, err
	}
	var n int
	if f.delegates(t, idIOPwrite) {
		n, err = f.delegate(t, idIOPwrite, s.Bytes(), object.Int(offset))
	} else {
		n, err = posix.Pwrite(f.d.fd, s.Bytes(), int64(offset))
	}
	return object.Int(n), f.Fail(t, err, "rb_io_pwrite")
}

// Transfer is one read(2) or write(2) past the buffers, for IO::Buffer. It waits
// only if the descriptor blocks, and so asks for the bytes at the last moment.
func (f *IO) Transfer(t *vm.Thread, events posix.Events, data func() ([]byte, error)) (int, error) {
	for {
		p, err := data()
		if err = cmp.Or(f.checkOpen(t), err); err != nil {
			return 0, err
		}
		var n int
		if events == posix.Readable {
			f.unreadGuess()
			n, err = f.d.read(p)
		} else {
			n, err = f.d.write(t, p)
			f.tell(p[:n])
		}
		if err != syscall.EAGAIN || f.d.foreign == nil && !f.d.blocks() {
			return n, err
		}
		if err := f.awaitInTime(t, events); err != nil {
			return 0, err
		}
	}
}
