package stream

import (
	"cmp"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineOpening(c *vm.Methods) {
	s := c.Singleton()
	s.Define("for_fd", vm.WithKeywords(1, 2, ioForFD))
	s.Define("new", vm.Ranged(0, vm.Unlimited, ioNew))
	s.Define("open", vm.Ranged(0, vm.Unlimited, ioOpen))
	s.Define("pipe", vm.WithKeywords(0, 2, ioPipe))
	s.Define("sysopen", vm.Ranged(1, 3, ioSysopen))
	s.Define("try_convert", vm.Fixed1(ioTryConvert))
	c.Private("initialize", vm.WithKeywords(1, 2, ioInitialize))
	c.Private("initialize_copy", vm.Fixed1(ioInitializeCopy))
	c.Define("close", vm.Fixed0(ioClose))
	c.Define("close_read", vm.Fixed0(ioCloseRead))
	c.Define("close_write", vm.Fixed0(ioCloseWrite))
	c.Define("closed?", vm.Fixed0(ioIsClosed))
	c.Define("reopen", vm.WithKeywords(1, 2, ioReopen))
}

var (
	idClose    = object.Intern("close")
	idIsClosed = object.Intern("closed?")
)

func (f *IO) attach(fd int, mode Mode) {
	*f = IO{Header: f.Header, d: newDescriptor(fd, unexamined), opened: true, mode: mode}
	f.d.own(mode&borrowed == 0)
}

func ioNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	if t.BlockGiven() {
		name := t.ModuleName(class)
		if err := t.Warn("%s::new() does not take block; use %s::open() instead", name, name); err != nil {
			return object.Nil, err
		}
	}
	return t.New(class, withoutBlock(t, args))
}

func withoutBlock(t *vm.Thread, args []Value) vm.Args {
	forwarded := t.Forward(args)
	forwarded.Block = nil
	return forwarded
}

func ioOpen(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	io, err := t.New(class, withoutBlock(t, args))
	if err != nil {
		return object.Nil, err
	}
	return YieldAndClose(t, io)
}

// YieldAndClose returns io, or with a block, lends it to that and then closes it.
func YieldAndClose(t *vm.Thread, io Value) (Value, error) {
	if !t.BlockGiven() {
		return io, nil
	}
	result, err := t.Yield(io)
	return result, cmp.Or(closeIfOpen(t, io), err)
}

func closeIfOpen(t *vm.Thread, io Value) error {
	closed, err := t.CheckCall(io, idIsClosed)
	if err != nil || closed.Truthy() {
		return err
	}
	_, err = t.CheckCall(io, idClose)
	if e := t.Rescue(err, t.Classes.IOError); e != nil {
		if message, ok := e.Message.AsString(); ok && message.View() == "closed stream" {
			return nil
		}
	}
	return err
}

func ioTryConvert(t *vm.Thread, _, v Value) (Value, error) {
	return t.CheckConvert(v, "IO", idToIO, isIO)
}

func ioForFD(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	return ioInitialize(t, ioType.New(class), args, keywords)
}

func ioInitialize(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	fd, err := t.ToInt32(args[0])
	if err != nil {
		return object.Nil, err
	}
	o, err := ParseOptions(t, vm.Arg(args, 1), object.Nil, keywords)
	if err = cmp.Or(err, host.Require(t, host.Files)); err != nil {
		return object.Nil, err
	}
	flags, err := posix.Fcntl(fd, posix.GetFL, 0)
	if err != nil {
		return object.Nil, errno.Error(t, err, "")
	}
	if actual := modeOfFlags(flags); !o.given {
		o.Mode = o.Mode&(binary|textual|detectsBOM) | actual
	} else if o.Mode&readWrite&^actual != 0 {
		return object.Nil, errno.Error(t, syscall.EINVAL, "")
	}
	if option(keywords, "autoclose") == object.False {
		o.Mode |= borrowed
	}
	path := option(keywords, "path")
	if !path.IsNil() {
		s, err := t.ToStr(path)
		if err != nil {
			return object.Nil, err
		}
		path = s.Dup().Value().Freeze()
	}
	if fd == 2 {
		o.Mode |= Sync
	}
	f.attach(fd, o.Mode)
	f.Path = path
	return f.Value(), f.finishOpening(t, &o)
}

func (f *IO) finishOpening(t *vm.Thread, o *Options) (err error) {
	f.encodings = o.encodings
	f.noteTerminal()
	if o.Mode&detectsBOM != 0 {
		_, err = f.chooseByBOM(t)
	}
	return err
}

// InitializeFile implements File#initialize.
func InitializeFile(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	if f.opened {
		return object.Nil, t.RuntimeError("reinitializing File")
	}
	if len(args) < 3 && !args[0].Is(object.KindString) {
		if fd, err := t.CheckCall(args[0], object.Intern("to_int")); err != nil {
			return object.Nil, err
		} else if fd.IsInteger() {
			return ioInitialize(t, f, []Value{fd, vm.Arg(args, 1)}, keywords)
		}
	}
	return f.Value(), f.openPath(t, args[0], vm.Arg(args, 1), vm.Arg(args, 2), keywords)
}

// OpenFile is File.new, with no call to initialize. The mode and perm may be nil.
func OpenFile(t *vm.Thread, path, mode, perm Value, keywords *object.Hash) (*IO, error) {
	f := ioType.New(t.Builtin("File"))
	return f, f.openPath(t, path, mode, perm, keywords)
}

func (f *IO) openPath(t *vm.Thread, name, mode, perm Value, keywords *object.Hash) error {
	path, err := disk.Path(t, name)
	if err != nil {
		return err
	}
	path = path.Dup()
	o, err := ParseOptions(t, mode, perm, keywords)
	if err != nil {
		return err
	}
	fd, kind, err := sysopen(t, path.Value(), o.flags, o.perm)
	if err != nil {
		return err
	}
	f.attach(fd, o.Mode)
	f.d.kind, f.d.byPath = kind, true
	if !posix.IsNameless(o.flags) {
		f.Path = path.Value().Freeze()
	}
	return f.finishOpening(t, &o)
}

// Sysopen opens a path and returns the descriptor. The permissions may be nil.
func Sysopen(t *vm.Thread, path Value, flags int, perm Value) (int, error) {
	fd, _, err := sysopen(t, path, flags, perm)
	return fd, err
}

func sysopen(t *vm.Thread, name Value, flags int, perm Value) (fd int, kind descriptorKind, err error) {
	bits, err := ToPermissions(t, perm, 0o666)
	if err != nil {
		return 0, 0, err
	}
	fs, path, err := disk.Locate(t, name)
	if err != nil {
		return 0, 0, err
	}
	stat, err := fs.Stat(path, true)
	if err == nil {
		kind = kindOf(&stat)
	}
	if stat.Type() == posix.TypeFIFO && flags&posix.NonBlock == 0 {
		fd, err = openFIFO(t, fs, path, flags, bits)
	} else {
		fd, err = Acquire(t, func() (int, error) { return fs.Open(path, flags, bits) })
	}
	return fd, kind, errno.At(t, err, "rb_sysopen", path)
}

func ioSysopen(t *vm.Thread, _ Value, args []Value) (Value, error) {
	flags, err := OpenFlags(t, vm.Arg(args, 1))
	if err != nil {
		return object.Nil, err
	}
	fd, err := Sysopen(t, args[0], flags, vm.Arg(args, 2))
	return object.Int(fd), err
}

// Pipe returns the descriptors of a new pipe.
func Pipe(t *vm.Thread) ([2]int, error) {
	fds, err := Acquire(t, posix.Pipe)
	return fds, errno.Error(t, err, "")
}

func ioPipe(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	if err := host.Require(t, host.Files); err != nil {
		return object.Nil, err
	}
	fds, err := Pipe(t)
	if err != nil {
		return object.Nil, err
	}
	var ends [2]*IO
	for i, flags := range [2]int{posix.ReadOnly, posix.WriteOnly} {
		ends[i] = ioType.New(class)
		if err == nil {
			_, err = t.Call(ends[i].Value(), object.Intern("initialize"), object.Int(fds[i]), object.Int(flags))
		}
		if !ends[i].opened {
			_ = posix.Close(fds[i])
		}
	}
	r, w := ends[0], ends[1]
	var o Options
	if err == nil {
		err = r.setEncoding(t, vm.Arg(args, 0), vm.Arg(args, 1), keywords)
	}
	if err == nil && keywords != nil {
		err = o.setKeywords(t, keywords)
	}
	if err != nil {
		_, _ = r.close(t), w.close(t)
		return object.Nil, err
	}
	if o.Mode&binary != 0 && vm.Arg(args, 0).IsNil() {
		r.setBinary()
		w.setBinary()
	}
	r.mode |= o.Mode
	w.mode |= o.Mode | Sync
	pair := object.NewArray(r.Value(), w.Value()).Value()
	if !t.BlockGiven() {
		return pair, nil
	}
	result, err := t.Yield(pair)
	return result, cmp.Or(closeIfOpen(t, r.Value()), closeIfOpen(t, w.Value()), err)
}

func (f *IO) setBinary() {
	f.mode = f.mode&^textual | binary
	f.encodings = encodings{result: some(charset.Binary)}
	f.decoder, f.encoder = nil, nil
}

func ioInitializeCopy(t *vm.Thread, f *IO, source Value) (Value, error) {
	if f.Value() == source {
		return source, nil
	}
	original, err := ToIO(t, source)
	if err != nil {
		return object.Nil, err
	}
	if err := original.Flush(t); err != nil {
		return object.Nil, err
	}
	mode := original.mode &^ (borrowed | standard)
	if foreign := original.d.foreign; foreign != nil {
		f.attach(-1, mode)
		f.d.kind, f.d.foreign = hosted, foreign
	} else {
		fd, err := Acquire(t, func() (int, error) { return posix.Dup(original.d.fd) })
		if err != nil {
			return object.Nil, errno.Error(t, err, "")
		}
		f.attach(fd, mode)
		f.d.byPath = original.d.byPath
	}
	f.Path, f.Pid, f.AfterClose = original.Path, original.Pid, original.AfterClose
	f.lineno, f.timeout, f.encodings = original.lineno, original.timeout, original.encodings
	if original.writer != nil {
		writer, err := t.Call(original.writer.Value(), object.Intern("dup"))
		f.writer, _ = Of(writer)
		return f.Value(), err
	}
	return f.Value(), nil
}

// Close flushes and closes f, unless it is closed already.
func (f *IO) Close(t *vm.Thread) error {
	var err error
	if f.writer != nil {
		err = f.writer.close(t)
	}
	return cmp.Or(err, f.close(t))
}

func (f *IO) close(t *vm.Thread) error {
	if f.d == nil {
		return nil
	}
	err := cmp.Or(f.finishEncoder(t), f.flushOut(t))
	d, after := f.d, f.AfterClose
	if d == nil { // by another thread, while this one flushed
		return nil
	}
	f.d, f.Pid, f.AfterClose = nil, 0, nil
	f.mode &^= readWrite
	f.in, f.text, f.decoder, f.encoder = buffer{}, buffer{}, nil, nil
	f.unlist(t)
	err = cmp.Or(err, f.Fail(t, d.close(t, f.mode&borrowed == 0), "fptr_finalize_flush"))
	if after != nil {
		err = cmp.Or(err, after(t))
	}
	return err
}

func ioClose(t *vm.Thread, f *IO) (Value, error) {
	if err := f.checkInitialized(t); err != nil {
		return object.Nil, err
	}
	return object.Nil, f.Close(t)
}

func ioIsClosed(t *vm.Thread, f *IO) (Value, error) {
	return object.Bool(f.d == nil && f.Writer().d == nil), f.checkInitialized(t)
}

func ioCloseRead(t *vm.Thread, f *IO) (Value, error) {
	if err := f.checkInitialized(t); err != nil || f.d == nil {
		return object.Nil, err
	}
	if w := f.writer; w != nil { // f goes on as the writing half
		if err := w.flushOut(t); err != nil {
			return object.Nil, err
		}
		reading := f.d
		f.d, f.mode, f.writer, f.in, f.text = w.d, w.mode, nil, buffer{}, buffer{}
		return object.Nil, f.Fail(t, reading.close(t, true), "fptr_finalize_flush")
	}
	if f.mode&(Duplex|Writable) == Writable {
		return object.Nil, ioError(t, "closing non-duplex IO for reading")
	}
	return object.Nil, f.Close(t)
}

func ioCloseWrite(t *vm.Thread, f *IO) (Value, error) {
	w := f.Writer()
	if err := w.checkInitialized(t); err != nil || w.d == nil {
		return object.Nil, err
	}
	if w.mode&(Duplex|Readable) == Readable {
		return object.Nil, ioError(t, "closing non-duplex IO for writing")
	}
	f.writer = nil
	return object.Nil, w.close(t)
}
