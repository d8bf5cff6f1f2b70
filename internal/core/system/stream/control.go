package stream

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineControl(c *vm.Methods) {
	c.Define("advise", vm.Ranged(1, 3, ioAdvise))
	c.Define("autoclose=", vm.Fixed1(ioSetAutoclose))
	c.Define("autoclose?", vm.Fixed0(ioIsAutoclose))
	c.Define("close_on_exec=", vm.Fixed1(ioSetCloseOnExec))
	c.Define("close_on_exec?", vm.Fixed0(ioIsCloseOnExec))
	c.Define("fcntl", vm.Ranged(1, 2, ioFcntl))
	c.Define("fdatasync", vm.Fixed0(ioFsync))
	c.Define("fileno", vm.Fixed0(ioFileno), "to_i")
	c.Define("fsync", vm.Fixed0(ioFsync))
	c.Define("inspect", vm.Fixed0(ioInspect))
	c.Define("ioctl", vm.Ranged(1, 2, ioIoctl))
	c.Define("isatty", vm.Fixed0(ioIsTTY), "tty?")
	c.Define("path", vm.Fixed0(ioPath), "to_path")
	c.Define("pid", vm.Fixed0(ioPid))
	c.Define("pos", vm.Fixed0(ioPos), "tell")
	c.Define("pos=", vm.Fixed1(ioSetPos))
	c.Define("rewind", vm.Fixed0(ioRewind))
	c.Define("seek", vm.Ranged(1, 2, ioSeek))
	c.Define("sync", vm.Fixed0(ioSync))
	c.Define("sync=", vm.Fixed1(ioSetSync))
	c.Define("to_io", vm.Fixed0(ioToIO))
}

func ioToIO(_ *vm.Thread, f Value) (Value, error) { return f, nil }

func ioFileno(t *vm.Thread, f *IO) (Value, error) {
	if f.d == nil || !f.Frozen() {
		if err := f.checkOpen(t); err != nil {
			return object.Nil, err
		}
	}
	return object.Int(f.d.number()), nil
}

func ioPath(_ *vm.Thread, f *IO) (Value, error) {
	if path, ok := f.Path.AsString(); ok {
		return path.Dup().Value(), nil
	}
	return object.Nil, nil
}

func ioPid(t *vm.Thread, f *IO) (Value, error) {
	if err := f.checkOpen(t); err != nil || f.Pid == 0 {
		return object.Nil, err
	}
	return object.Int(f.Pid), nil
}

func ioIsTTY(t *vm.Thread, f *IO) (Value, error) {
	fd, err := f.FD(t)
	return object.Bool(posix.IsTerminal(fd)), err
}

// Set turns a part of the mode on or off.
func (m *Mode) Set(part Mode, on bool) {
	if *m &^= part; on {
		*m |= part
	}
}

func ioSync(t *vm.Thread, f *IO) (Value, error) {
	return object.Bool(f.Writer().mode&Sync != 0), f.Writer().checkOpen(t)
}

func ioSetSync(t *vm.Thread, f *IO, v Value) (Value, error) {
	f = f.Writer()
	f.mode.Set(Sync, v.Truthy())
	return v, f.checkOpen(t)
}

func ioIsAutoclose(t *vm.Thread, f *IO) (Value, error) {
	return object.Bool(f.mode&borrowed == 0), f.checkOpen(t)
}

func ioSetAutoclose(t *vm.Thread, f *IO, v Value) (Value, error) {
	err := f.checkOpen(t)
	if err == nil && f.mode&standard == 0 {
		f.mode.Set(borrowed, !v.Truthy())
		f.d.own(v.Truthy())
	}
	return v, err
}

func ioIsCloseOnExec(t *vm.Thread, f *IO) (Value, error) {
	fd, err := f.FD(t)
	if err != nil {
		return object.Nil, err
	}
	flags, err := posix.Fcntl(fd, posix.GetFD, 0)
	return object.Bool(flags&posix.CloseOnExec != 0), f.Fail(t, err, "rb_io_close_on_exec_p")
}

func ioSetCloseOnExec(t *vm.Thread, f *IO, v Value) (Value, error) {
	flags := 0
	if v.Truthy() {
		flags = posix.CloseOnExec
	}
	for _, end := range [...]*IO{f.Writer(), f} {
		fd, err := end.controlFD(t)
		if err == nil {
			_, err = posix.Fcntl(fd, posix.SetFD, flags)
		}
		if err != nil {
			return object.Nil, end.Fail(t, err, "rb_io_set_close_on_exec")
		}
	}
	return object.Nil, nil
}

// controlFD is FD for a call that goes beyond reading and writing. Being lent a stream does not allow that.
func (f *IO) controlFD(t *vm.Thread) (int, error) {
	fd, err := f.FD(t)
	return fd, cmp.Or(err, host.Require(t, host.Files))
}

func ioFsync(t *vm.Thread, f *IO) (Value, error) {
	f = f.Writer()
	err := cmp.Or(f.Flush(t), f.checkOpen(t))
	if err != nil {
		return object.Nil, err
	}
	fd := f.d.fd
	interrupt := t.Blocking(func() { err = posix.Fsync(fd) }, nil)
	return object.Int(0), cmp.Or(interrupt, f.Fail(t, err, "rb_io_fsync"))
}

func ioAdvise(t *vm.Thread, f *IO, args []Value) (Value, error) {
	name, ok := args[0].AsSymbol()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Symbol)", t.TypeName(args[0]))
	}
	advice := slices.Index(strings.Fields(posix.Advice), name.Name())
	if advice < 0 {
		return object.Nil, t.NotImplementedError("Unsupported advice: %s", t.Describe(args[0]))
	}
	var span [2]int
	for i, arg := range args[1:] {
		var err error
		if span[i], err = t.ToInt(cmp.Or(arg, object.Int(0))); err != nil {
			return object.Nil, err
		}
	}
	fd, err := f.Writer().FD(t)
	if err != nil || fd < 0 {
		return object.Nil, err
	}
	err = posix.Advise(fd, int64(span[0]), int64(span[1]), advice)
	if err == syscall.ENOSYS { // advice is only a hint
		return object.Nil, nil
	}
	return object.Nil, f.Fail(t, err, "rb_io_advise")
}

func ioFcntl(t *vm.Thread, f *IO, args []Value) (Value, error) { return f.control(t, args, true) }
func ioIoctl(t *vm.Thread, f *IO, args []Value) (Value, error) { return f.control(t, args, false) }

func (f *IO) control(t *vm.Thread, args []Value, fcntl bool) (Value, error) {
	command, err := t.ToInt(args[0])
	if err != nil {
		return object.Nil, err
	}
	var number int
	var record *object.String
	switch arg := vm.Arg(args, 1); {
	case !arg.Truthy():
	case arg == object.True:
		number = 1
	default:
		if record, err = t.CheckString(arg); record != nil {
			err = t.CheckFrozen(record.Value())
		} else if err == nil {
			number, err = t.ToInt(arg)
		}
	}
	fd, closed := f.controlFD(t)
	if err = cmp.Or(err, closed); err != nil {
		return object.Nil, err
	}
	var room []byte
	if record != nil { // the system writes as much as the command says, whatever the String's size
		room = append(make([]byte, 0, record.Len()+1<<14), record.Bytes()...)
		room = room[:max(len(room), 256)]
	}
	result, err := posix.Control(fcntl, fd, command, number, room)
	if record != nil {
		record.SetBytes(slices.Clone(room))
	}
	if fcntl {
		return object.Int(result), f.Fail(t, err, "rb_fcntl")
	}
	return object.Int(result), f.Fail(t, err, "rb_ioctl")
}

func seekArguments(t *vm.Thread, args []Value) (offset int64, whence int, err error) {
	if len(args) > 1 {
		if whence, err = toWhence(t, args[1]); err != nil {
			return 0, 0, err
		}
	}
	n, err := t.ToInt(args[0])
	return int64(n), whence, err
}

func toWhence(t *vm.Thread, v Value) (int, error) {
	if name, ok := v.AsSymbol(); ok {
		switch name.Name() {
		case "SET":
			return io.SeekStart, nil
		case "CUR":
			return io.SeekCurrent, nil
		case "END":
			return io.SeekEnd, nil
		case "DATA":
			return posix.SeekData, nil
		case "HOLE":
			return posix.SeekHole, nil
		}
	}
	return t.ToInt32(v)
}

func (f *IO) seek(t *vm.Thread, offset int64, whence int, function string) (int64, error) {
	if err := cmp.Or(f.flushOut(t), f.checkOpen(t)); err != nil {
		return 0, err
	}
	if whence == io.SeekCurrent {
		offset -= int64(f.in.len())
	}
	at, err := posix.Seek(f.d.fd, offset, whence)
	if err == nil {
		f.in.clear()
		f.text.clear()
		f.decoder = nil
	}
	return at, f.Fail(t, err, function)
}

func ioSeek(t *vm.Thread, f *IO, args []Value) (Value, error) {
	offset, whence, err := seekArguments(t, args)
	if err == nil {
		_, err = f.seek(t, offset, whence, "rb_io_seek")
	}
	return object.Int(0), err
}

func ioPos(t *vm.Thread, f *IO) (Value, error) {
	if err := cmp.Or(f.flushOut(t), f.checkOpen(t)); err != nil {
		return object.Nil, err
	}
	at, err := posix.Seek(f.d.fd, 0, io.SeekCurrent)
	return object.Int(int(at) - f.in.len()), f.Fail(t, err, "rb_io_tell")
}

func ioSetPos(t *vm.Thread, f *IO, v Value) (Value, error) {
	offset, err := t.ToInt(v)
	if err != nil {
		return object.Nil, err
	}
	at, err := f.seek(t, int64(offset), io.SeekStart, "rb_io_set_pos")
	return object.Int64(at), err
}

func ioRewind(t *vm.Thread, f *IO) (Value, error) {
	if _, err := f.seek(t, 0, io.SeekStart, "rb_io_rewind"); err != nil {
		return object.Nil, err
	}
	if a := states.Of(t.VM).argf; a.current == f.Value() {
		a.lineno -= f.lineno
	}
	f.lineno = 0
	return object.Int(0), nil
}
