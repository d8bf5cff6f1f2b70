// Package file is File, File::Stat, FileTest and Dir. Reading and writing are in package stream.
package file

import (
	"cmp"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the classes to a VM that already has IO.
func Install(m *vm.VM) {
	class := m.Builtin("File")
	slash := object.ASCIIStr("/").Freeze()
	m.DefineConstant(class, "Separator", slash)
	m.DefineConstant(class, "SEPARATOR", slash)
	m.DefineConstant(class, "ALT_SEPARATOR", object.Nil)
	m.DefineConstant(class, "PATH_SEPARATOR", object.ASCIIStr(":").Freeze())
	m.Methods(class, func(c *vm.Methods) {
		defineOpenFile(c)
		defineNames(c.Singleton())
		defineChanges(c.Singleton())
		defineQueries(c.Singleton())
		defineTests(c.Singleton().Define)
	})
	m.Methods(m.DefineModule("FileTest"), func(c *vm.Methods) { defineTests(c.ModuleFunction) })
	m.Methods(m.Builtin("IO"), func(c *vm.Methods) { c.Define("stat", vm.Fixed0(ioStat)) })
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) { c.ModuleFunction("test", vm.Ranged(2, 3, kernelTest)) })
	defineStat(m)
	defineDir(m)
}

func defineOpenFile(c *vm.Methods) {
	c.Private("initialize", vm.WithKeywords(1, 3, stream.InitializeFile))
	c.Define("atime", ofOpenFile(statAtime))
	c.Define("birthtime", vm.Fixed0(fileBirthtime))
	c.Define("chmod", vm.Fixed1(fileChmod))
	c.Define("chown", vm.Fixed2(fileChown))
	c.Define("ctime", ofOpenFile(statCtime))
	c.Define("flock", vm.Fixed1(fileFlock))
	c.Define("lstat", vm.Fixed0(fileLstat))
	c.Define("mtime", ofOpenFile(statMtime))
	c.Define("size", vm.Fixed0(fileSize))
	c.Define("truncate", vm.Fixed1(fileTruncate))
}

// descriptorOf returns the descriptor of f, for a call that goes beyond reading and writing.
// Being lent a stream does not allow that.
func descriptorOf(t *vm.Thread, f *stream.IO) (int, error) {
	fd, err := f.FD(t)
	if f.OpenedByPath() {
		return fd, err
	}
	return fd, cmp.Or(err, host.Require(t, host.Files))
}

func fstat(t *vm.Thread, f *stream.IO) (posix.Stat, error) {
	fd, err := descriptorOf(t, f)
	if err != nil {
		return posix.Stat{}, err
	}
	return posix.Fstat(fd)
}

func ofOpenFile(read statReader) vm.CFunc {
	return vm.Fixed0(func(t *vm.Thread, f *stream.IO) (Value, error) {
		stat, err := fstat(t, f)
		return read(t, &stat), f.Fail(t, err, "rb_io_stat")
	})
}

func ioStat(t *vm.Thread, f *stream.IO) (Value, error) {
	stat, err := fstat(t, f)
	return newStat(t, &stat, f.Path), f.Fail(t, err, "rb_io_stat")
}

func fileLstat(t *vm.Thread, f *stream.IO) (Value, error) {
	if _, err := f.FD(t); err != nil || f.Path.IsNil() {
		return object.Nil, err
	}
	return pathLstat(t, object.Nil, f.Path)
}

func fileSize(t *vm.Thread, f *stream.IO) (Value, error) {
	if err := f.Flush(t); err != nil {
		return object.Nil, err
	}
	stat, err := fstat(t, f)
	return object.Int64(stat.Size), f.Fail(t, err, "rb_file_size")
}

func fileBirthtime(t *vm.Thread, f *stream.IO) (Value, error) {
	fd, err := descriptorOf(t, f)
	if err != nil {
		return object.Nil, err
	}
	return birthtime(t, fd, "")
}

// change makes a call on the descriptor of f, unless an argument has failed to convert.
func change(t *vm.Thread, f *stream.IO, failed error, function string, call func(fd int) error) (Value, error) {
	fd, err := descriptorOf(t, f)
	if err = cmp.Or(failed, err); err != nil {
		return object.Nil, err
	}
	return object.Int(0), f.Fail(t, call(fd), function)
}

func fileChmod(t *vm.Thread, f *stream.IO, v Value) (Value, error) {
	mode, err := stream.ToUint32(t, v)
	if !host.Of(t.VM).Has(host.Files) {
		mode &= 0o777 // a set-id bit would reach past a root
	}
	return change(t, f, err, "rb_file_chmod", func(fd int) error { return posix.Fchmod(fd, mode) })
}

func fileChown(t *vm.Thread, f *stream.IO, owner, group Value) (Value, error) {
	uid, gid, err := toOwner(t, owner, group)
	return change(t, f, cmp.Or(err, host.Require(t, host.Files)), "rb_file_chown", func(fd int) error { return posix.Fchown(fd, uid, gid) })
}

func fileTruncate(t *vm.Thread, f *stream.IO, v Value) (Value, error) {
	size, err := t.ToInt(v)
	if err == nil {
		err = f.CheckWritable(t)
	}
	if err == nil {
		err = f.Flush(t)
	}
	return change(t, f, err, "rb_file_truncate", func(fd int) error { return posix.Ftruncate(fd, int64(size)) })
}

// fileFlock tries again and again, since a flock(2) that waits cannot be interrupted.
func fileFlock(t *vm.Thread, f *stream.IO, v Value) (Value, error) {
	how, err := t.ToInt32(v)
	if err == nil {
		err = f.Flush(t)
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		fd, closed := descriptorOf(t, f)
		if err = cmp.Or(err, closed); err != nil {
			return object.Nil, err
		}
		if err = posix.Flock(fd, how|posix.LockNoWait); err != syscall.EWOULDBLOCK {
			return object.Int(0), f.Fail(t, err, "rb_file_flock")
		}
		if how&posix.LockNoWait != 0 {
			return object.False, nil
		}
		_, err = t.Park(pause, false)
	}
}
