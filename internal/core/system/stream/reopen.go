package stream

import (
	"cmp"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func ioReopen(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	if len(args) == 1 {
		if other, err := CheckIO(t, args[0]); err != nil {
			return object.Nil, err
		} else if other != nil {
			return f.Value(), f.reopenAs(t, other)
		}
	}
	path, err := disk.Path(t, args[0])
	if err = cmp.Or(err, t.CheckFrozen(f.Value())); err != nil {
		return object.Nil, err
	}
	o := Options{Mode: f.mode, flags: f.mode.flags(), encodings: f.encodings}
	if f.mode&readWrite == Writable && f.mode&appending == 0 {
		o.flags |= posix.Create | posix.Truncate
	}
	if mode := vm.Arg(args, 1); !mode.IsNil() || keywords != nil {
		if o, err = ParseOptions(t, mode, object.Nil, keywords); err == nil {
			err = f.checkNewMode(t, o.Mode)
		}
	}
	if err == nil && f.d != nil {
		err = cmp.Or(f.checkOpen(t), f.flushOut(t))
	}
	if err != nil {
		return object.Nil, err
	}
	fd, err := Sysopen(t, path.Value(), o.flags, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	if f.d == nil {
		f.attach(fd, o.Mode)
	} else {
		err = cmp.Or(f.redirect(t, newDescriptor(fd, unexamined), o.Mode), posix.Close(fd))
	}
	if f == Standard(t.VM, 2) {
		f.mode |= Sync
	}
	f.Path, f.encodings, f.lineno = path.Dup().Value().Freeze(), o.encodings, 0
	return f.Value(), f.Fail(t, err, "rb_io_reopen")
}

// checkNewMode keeps a standard stream fit for its purpose.
func (f *IO) checkNewMode(t *vm.Thread, mode Mode) error {
	needed := Writable
	if f == Standard(t.VM, 0) {
		needed = Readable
	}
	if f.mode&standard != 0 && mode&needed == 0 {
		return t.ArgumentError(`%s can't change access mode from "%s" to "%s"`, f.pathText(), f.mode, mode)
	}
	return nil
}

func (f *IO) pathText() string {
	if path, ok := f.Path.AsString(); ok {
		return path.String()
	}
	return ""
}

// redirect makes the descriptor of f lead where d does, keeping its number if it has a real one.
func (f *IO) redirect(t *vm.Thread, d *descriptor, mode Mode) (err error) {
	f.mode = f.mode&(borrowed|standard) | mode&^(borrowed|standard|terminal)
	f.in, f.text, f.decoder, f.encoder = buffer{}, buffer{}, nil, nil
	switch {
	case d.foreign != nil:
		err = f.d.close(t, f.mode&borrowed == 0)
		f.d = newDescriptor(-1, hosted)
		f.d.foreign = d.foreign
		return err
	case f.d.foreign != nil:
		f.d = newDescriptor(-1, unexamined)
		f.mode &^= borrowed
		f.d.fd, err = posix.Dup(d.fd)
		f.d.own(true)
	case f.d.fd != d.fd:
		err = posix.DupTo(d.fd, f.d.fd)
	}
	for _, w := range f.d.waiters { // they are to wait for the new file
		posix.Wake(w.wake)
	}
	f.d.out.unlist()
	f.d.kind, f.d.byPath = unexamined, d.byPath
	f.noteTerminal()
	return err
}

func (f *IO) reopenAs(t *vm.Thread, other *IO) error {
	if err := cmp.Or(f.checkOpen(t), other.checkOpen(t)); err != nil || f == other {
		return err
	}
	if err := cmp.Or(f.checkNewMode(t, other.mode), f.Flush(t), other.Flush(t)); err != nil {
		return err
	}
	if !other.Path.IsNil() || f.mode&standard == 0 {
		f.Path = other.Path
	}
	f.Pid, f.lineno, f.timeout, f.encodings = other.Pid, other.lineno, other.timeout, other.encodings
	f.SetClass(t.RealClassOf(other.Value()))
	return other.Fail(t, f.redirect(t, other.d, other.mode), "io_reopen")
}
