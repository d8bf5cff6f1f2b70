package file

import (
	"cmp"
	"io"
	"runtime"
	"slices"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// dir is an open directory. Its entries are read all at once, so a position is an index.
type dir struct {
	object.Header
	path     Value
	enc      charset.Encoding
	fd       int
	opened   bool
	closed   bool
	cleanup  runtime.Cleanup
	entries  []posix.Entry // nil until needed
	position int
}

var (
	dirType    = object.NewType[dir]()
	idEncoding = object.Intern("encoding")
)

func defineDir(m *vm.VM) {
	class := m.DefineClass("Dir", m.Classes.Object)
	class.Include(m.Classes.Enumerable)
	vm.Represent(m, dirType, class)
	m.Methods(class, func(c *vm.Methods) {
		s := c.Singleton()
		defineDirectories(s)
		s.Define("children", vm.WithKeywords(1, 1, pathChildren))
		s.Define("each_child", vm.Ranged(0, vm.Unlimited, pathEachChild))
		s.Define("empty?", vm.Fixed1(pathIsEmptyDir))
		s.Define("entries", vm.WithKeywords(1, 1, pathEntries))
		s.Define("for_fd", vm.Fixed1(dirForFD))
		s.Define("foreach", vm.Ranged(0, vm.Unlimited, pathForeach))
		s.Define("open", vm.WithKeywords(1, 1, dirOpen))
		c.Private("initialize", vm.WithKeywords(1, 1, dirInitialize))
		c.Define("chdir", vm.Fixed0(dirChdir))
		c.Define("children", vm.Fixed0(dirChildren))
		c.Define("close", vm.Fixed0(dirClose))
		c.Define("each", vm.Fixed0(dirEach))
		c.Define("each_child", vm.Fixed0(dirEachChild))
		c.Define("fileno", vm.Fixed0(dirFileno))
		c.Define("inspect", vm.Fixed0(dirInspect))
		c.Define("path", vm.Fixed0(dirPath), "to_path")
		c.Define("pos=", vm.Fixed1(dirSetPos))
		c.Define("read", vm.Fixed0(dirRead))
		c.Define("rewind", vm.Fixed0(dirRewind))
		c.Define("seek", vm.Fixed1(dirSeek))
		c.Define("tell", vm.Fixed0(dirTell), "pos")
	})
}

func dirInitialize(t *vm.Thread, d *dir, args []Value, keywords *object.Hash) (Value, error) {
	enc, err := t.DefaultExternal, t.CheckKeywords(keywords, idEncoding)
	if v := keywords.Keyword(idEncoding); err == nil && v.Truthy() {
		enc, err = text.ToEncoding(t, v)
	}
	if err != nil {
		return object.Nil, err
	}
	path, err := disk.Path(t, args[0])
	fs, refused := disk.Of(t)
	if err = cmp.Or(err, refused); err != nil {
		return object.Nil, err
	}
	fd, err := openDirectory(t, fs, path.View())
	if err != nil {
		return object.Nil, errno.At(t, err, "dir_initialize", path.View())
	}
	*d = dir{Header: d.Header, path: path.Dup().Value(), enc: enc, fd: fd, opened: true}
	d.cleanup = runtime.AddCleanup(d, func(fd int) { _ = posix.Close(fd) }, fd)
	return d.Value(), nil
}

func dirForFD(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	fd, err := t.ToInt32(v)
	if err = cmp.Or(err, host.Require(t, host.Files)); err != nil {
		return object.Nil, err
	}
	stat, err := posix.Fstat(fd)
	if err == nil && stat.Type() != posix.TypeDir {
		err = syscall.ENOTDIR
	}
	d := dirType.New(class)
	d.enc, d.fd, d.opened = t.DefaultExternal, fd, true
	return d.Value(), errno.Error(t, err, "fdopendir")
}

func withDir(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash, use func(*vm.Thread, *dir) (Value, error)) (Value, error) {
	d := dirType.New(class)
	if _, err := dirInitialize(t, d, args, keywords); err != nil {
		return object.Nil, err
	}
	result, err := use(t, d)
	_, closing := dirClose(t, d)
	return result, cmp.Or(closing, err)
}

func dirOpen(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		return dirInitialize(t, dirType.New(class), args, keywords)
	}
	return withDir(t, class, args, keywords, func(t *vm.Thread, d *dir) (Value, error) { return t.Yield(d.Value()) })
}

func pathEntries(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	return withDir(t, class, args, keywords, func(t *vm.Thread, d *dir) (Value, error) { return d.names(t, true) })
}

func pathChildren(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	return withDir(t, class, args, keywords, dirChildren)
}

func pathForeach(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	return eachIn(t, class, args, dirEach)
}

func pathEachChild(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	return eachIn(t, class, args, dirEachChild)
}

func eachIn(t *vm.Thread, class *object.Class, args []Value, each func(*vm.Thread, *dir) (Value, error)) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	args, keywords := t.SplitKeywords(args)
	err := t.CheckArity(len(args), 1, 1)
	if err == nil {
		_, err = withDir(t, class, args, keywords, each)
	}
	return object.Nil, err
}

func openDirectory(t *vm.Thread, fs disk.FS, path string) (int, error) {
	return stream.Acquire(t, func() (int, error) { return fs.OpenDir(path) })
}

func listDirectory(t *vm.Thread, fs disk.FS, path string) ([]posix.Entry, error) {
	fd, err := openDirectory(t, fs, path)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(fd)
	return entries, cmp.Or(err, posix.Close(fd))
}

func isDots(entry posix.Entry) bool { return entry.Name == "." || entry.Name == ".." }

func pathIsEmptyDir(t *vm.Thread, _, v Value) (Value, error) {
	fs, path, err := disk.Locate(t, v)
	if err != nil {
		return object.Nil, err
	}
	entries, err := listDirectory(t, fs, path)
	if err == syscall.ENOTDIR {
		return object.False, nil
	}
	return object.Bool(len(slices.DeleteFunc(entries, isDots)) == 0), errno.At(t, err, "rb_dir_s_empty_p", path)
}

func (d *dir) check(t *vm.Thread) error {
	switch {
	case !d.opened:
		return t.NewError(t.Classes.IOError, "uninitialized Dir")
	case d.closed:
		return t.NewError(t.Classes.IOError, "closed directory")
	}
	return nil
}

// next returns the next name, or nil. Without dots, it passes over "." and "..".
func (d *dir) next(t *vm.Thread, dots bool) (Value, error) {
	err := d.check(t)
	if err == nil && d.entries == nil {
		if _, err = posix.Seek(d.fd, 0, io.SeekStart); err == nil {
			d.entries, err = disk.Available(t.VM).ReadDir(d.fd)
		}
	}
	for err == nil && d.position < len(d.entries) {
		entry := d.entries[d.position]
		if d.position++; dots || !isDots(entry) {
			return disk.External(t.VM, entry.Name, d.enc).Value(), nil
		}
	}
	return object.Nil, errno.Error(t, err, "readdir")
}

func (d *dir) visit(t *vm.Thread, dots bool, use func(name Value) error) error {
	for d.entries, d.position = nil, 0; ; {
		name, err := d.next(t, dots)
		if err != nil || name.IsNil() {
			return err
		}
		if err := use(name); err != nil {
			return err
		}
	}
}

func (d *dir) names(t *vm.Thread, dots bool) (Value, error) {
	names := object.NewArray()
	return names.Value(), d.visit(t, dots, func(name Value) error {
		names.Push(name)
		return nil
	})
}

func (d *dir) each(t *vm.Thread, dots bool) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	return d.Value(), d.visit(t, dots, func(name Value) error {
		_, err := t.Yield(name)
		return err
	})
}

func dirEach(t *vm.Thread, d *dir) (Value, error)      { return d.each(t, true) }
func dirEachChild(t *vm.Thread, d *dir) (Value, error) { return d.each(t, false) }
func dirChildren(t *vm.Thread, d *dir) (Value, error)  { return d.names(t, false) }
func dirRead(t *vm.Thread, d *dir) (Value, error)      { return d.next(t, true) }
func dirFileno(t *vm.Thread, d *dir) (Value, error)    { return object.Int(d.fd), d.check(t) }
func dirTell(t *vm.Thread, d *dir) (Value, error)      { return object.Int(d.position), d.check(t) }

func dirRewind(t *vm.Thread, d *dir) (Value, error) {
	d.entries, d.position = nil, 0
	return d.Value(), d.check(t)
}

func dirSeek(t *vm.Thread, d *dir, v Value) (Value, error) {
	position, err := t.ToInt(v)
	if err = cmp.Or(err, d.check(t)); err == nil {
		d.position = max(position, 0)
	}
	return d.Value(), err
}

func dirSetPos(t *vm.Thread, d *dir, v Value) (Value, error) {
	_, err := dirSeek(t, d, v)
	return v, err
}

func dirPath(t *vm.Thread, d *dir) (Value, error) {
	if path, ok := d.path.AsString(); ok {
		return path.Dup().Value(), nil
	}
	if !d.opened {
		return object.Nil, d.check(t)
	}
	return object.Nil, nil
}

func dirInspect(t *vm.Thread, d *dir) (Value, error) {
	if path, ok := d.path.AsString(); ok {
		return object.StringIn("#<"+t.ClassName(d.Value())+":"+path.View()+">", path.Encoding()).Value(), nil
	}
	return t.AnyToS(d.Value()).Value(), nil
}

func dirClose(t *vm.Thread, d *dir) (Value, error) {
	if d.closed {
		return object.Nil, nil
	}
	if err := d.check(t); err != nil {
		return object.Nil, err
	}
	d.closed = true
	d.cleanup.Stop()
	return object.Nil, errno.Error(t, posix.Close(d.fd), "closedir")
}

func dirChdir(t *vm.Thread, d *dir) (Value, error) {
	if err := d.check(t); err != nil {
		return object.Nil, err
	}
	return dirFchdir(t, object.Nil, object.Int(d.fd))
}
