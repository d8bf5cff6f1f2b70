package file

import (
	"cmp"
	"os"
	"os/user"
	"strconv"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/environ"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/glob"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineDirectories defines the class methods of Dir that open none.
func defineDirectories(s *vm.Methods) {
	s.Define("[]", vm.WithKeywords(0, vm.Unlimited, dirGlobAll))
	s.Define("chdir", vm.Ranged(0, 1, pathChdir))
	s.Define("chroot", vm.Fixed1(pathChroot))
	s.Define("exist?", testOfPath(hasType(posix.TypeDir), object.False))
	s.Define("fchdir", vm.Fixed1(dirFchdir))
	s.Define("glob", vm.WithKeywords(1, 2, dirGlob))
	s.Define("home", vm.Ranged(0, 1, dirHome))
	s.Define("mkdir", vm.Ranged(1, 2, pathMkdir))
	s.Define("pwd", vm.Fixed0(dirPwd), "getwd")
	s.Define("rmdir", vm.Fixed1(pathRmdir), "delete", "unlink")
}

func pathMkdir(t *vm.Thread, _ Value, args []Value) (Value, error) {
	mode, err := stream.ToPermissions(t, vm.Arg(args, 1), 0o777)
	return applyToOne(t, err, args[0], "dir_s_mkdir", func(fs disk.FS, path string) error { return fs.Mkdir(path, mode) })
}

func pathRmdir(t *vm.Thread, _, v Value) (Value, error) {
	return applyToOne(t, nil, v, "dir_s_rmdir", disk.FS.Rmdir)
}

func pathChroot(t *vm.Thread, _, v Value) (Value, error) {
	return applyToOne(t, host.Require(t, host.Processes), v, "dir_s_chroot", disk.FS.Chroot)
}

func workingDirectory(t *vm.Thread) (*object.String, error) {
	fs, err := disk.Of(t)
	if err != nil {
		return nil, err
	}
	path, err := fs.Getwd()
	s := object.StringIn(path, t.DefaultExternal)
	if s.Encoding() == charset.USASCII && !s.IsASCII() {
		s.SetEncoding(charset.Binary)
	}
	return s, errno.Error(t, err, "getcwd")
}

func dirPwd(t *vm.Thread, _ Value) (Value, error) {
	path, err := workingDirectory(t)
	if err != nil {
		return object.Nil, err
	}
	return path.Value(), nil
}

// homeOf returns the home directory of a user, or of the present one if name is empty.
func homeOf(t *vm.Thread, name string) (*object.String, error) {
	if home, ok := environ.Lookup(t.VM, "HOME"); ok && name == "" {
		return object.StringIn(home, t.DefaultExternal), nil
	}
	if err := host.Require(t, host.Environment); err != nil {
		return nil, err
	}
	account, err := user.Lookup(name)
	if name == "" {
		if account, err = user.LookupId(strconv.Itoa(os.Getuid())); err != nil {
			return nil, t.ArgumentError("couldn't find HOME for uid '%d'", os.Getuid())
		}
	}
	if err != nil {
		return nil, t.ArgumentError("user %s doesn't exist", name)
	}
	return object.StringIn(account.HomeDir, t.DefaultExternal), nil
}

func dirHome(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	name := ""
	if !vm.Arg(args, 0).IsNil() {
		if name, err = disk.CString(t, args[0]); err != nil {
			return object.Nil, err
		}
	}
	home, err := homeOf(t, name)
	if err != nil {
		return object.Nil, err
	}
	return home.Value(), nil
}

// visitors holds the thread that is inside a block of Dir.chdir, if any.
var visitors = vm.NewState[*vm.Thread]()

// changeDirectory calls enter. With a block, it yields args and then comes back.
func changeDirectory(t *vm.Thread, args []Value, enter func(fs disk.FS) error) (Value, error) {
	visitor := visitors.Of(t.VM)
	fs, err := disk.Of(t)
	switch {
	case err != nil || *visitor == nil:
	case *visitor != t:
		err = t.RuntimeError("conflicting chdir during another chdir block")
	case !t.BlockGiven():
		err = t.Warn("conflicting chdir during another chdir block")
	}
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return object.Int(0), enter(fs)
	}
	before, err := workingDirectory(t)
	if err != nil {
		return object.Nil, err
	}
	leave := func() error { return errno.At(t, fs.Chdir(before.View()), "dir_chdir0", before.View()) }
	if args == nil { // what came by a descriptor goes back by one, which outlives the directory's name
		fd, err := openDirectory(t, fs, ".")
		if err != nil {
			return object.Nil, errno.Error(t, err, ".")
		}
		defer posix.Close(fd)
		leave = func() error { return errno.Error(t, fs.Fchdir(fd), "fchdir") }
	}
	if err := enter(fs); err != nil {
		return object.Nil, err
	}
	outer := *visitor
	*visitor = t
	result, err := t.Yield(args...)
	*visitor = outer
	return result, cmp.Or(leave(), err)
}

func pathChdir(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) == 0 {
		home, ok := environ.Lookup(t.VM, "HOME")
		if !ok {
			home, ok = environ.Lookup(t.VM, "LOGDIR")
		}
		if !ok {
			return object.Nil, t.ArgumentError("HOME/LOGDIR not set")
		}
		args = []Value{object.Str(home)}
	}
	path, err := disk.Path(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	function := "chdir_path"
	if t.BlockGiven() {
		function = "dir_chdir0"
	}
	return changeDirectory(t, []Value{path.Value()}, func(fs disk.FS) error {
		return errno.At(t, fs.Chdir(path.View()), function, path.View())
	})
}

func dirFchdir(t *vm.Thread, _, v Value) (Value, error) {
	fd, err := t.ToInt32(v)
	if err != nil {
		return object.Nil, err
	}
	return changeDirectory(t, nil, func(fs disk.FS) error { return errno.Error(t, fs.Fchdir(fd), "fchdir") })
}

var (
	idBase  = object.Intern("base")
	idFlags = object.Intern("flags")
	idSort  = object.Intern("sort")
)

func dirGlobAll(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idBase, idSort); err != nil {
		return object.Nil, err
	}
	patterns := object.NewArray(args...).Value()
	if len(args) == 1 {
		patterns = args[0]
	}
	found := object.NewArray()
	return found.Value(), search(t, found, patterns, 0, keywords)
}

func dirGlob(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	flags, err := 0, t.CheckKeywords(keywords, idFlags, idBase, idSort)
	if v := keywords.Keyword(idFlags); err == nil && !v.IsUndef() {
		flags, err = t.ToInt32(v)
	} else if err == nil && len(args) > 1 {
		flags, err = t.ToInt32(args[1])
	}
	found := object.NewArray()
	if err == nil {
		err = search(t, found, args[0], glob.Flags(flags), keywords)
	}
	if !t.BlockGiven() {
		return found.Value(), err
	}
	for i := 0; i < found.Len() && err == nil; i++ {
		_, err = t.Yield(found.At(i))
	}
	return object.Nil, err
}

// search adds to found the matches of one pattern or of an Array of them.
func search(t *vm.Thread, found *object.Array, patterns Value, flags glob.Flags, keywords *object.Hash) error {
	w, err := newWalker(t, keywords)
	if err != nil {
		return err
	}
	list, err := t.CheckArray(patterns)
	if s, ok := patterns.AsString(); ok && s.Encoding().ASCIICompatible() && strings.Contains(s.View(), "\x00") {
		return t.ArgumentError("nul-separated glob pattern is deprecated")
	}
	if list == nil {
		list = object.NewArray(patterns)
	}
	w.Found = func(path string) { found.Push(object.StringIn(path, w.Encoding).Value()) }
	for i := 0; i < list.Len() && err == nil; i++ {
		var pattern *object.String
		if pattern, err = disk.Path(t, list.At(i)); err == nil {
			if w.Flags, w.Encoding = flags, pattern.Encoding(); w.Encoding == charset.USASCII {
				w.Encoding = t.DefaultExternal
			}
			err = w.Walk(pattern.String())
		}
	}
	return err
}

func newWalker(t *vm.Thread, keywords *object.Hash) (*glob.Walker, error) {
	fs, err := disk.Of(t)
	if err != nil {
		return nil, err
	}
	sorted := keywords.Keyword(idSort)
	if !sorted.IsUndef() && sorted != object.True && sorted != object.False {
		return nil, t.ArgumentError("expected true or false as sort: %s", t.Describe(sorted))
	}
	w := &glob.Walker{Matcher: glob.Matcher{Poll: t.Poll}, Sorted: sorted != object.False}
	w.List = func(path string) ([]posix.Entry, error) {
		entries, err := listDirectory(t, fs, path)
		if disk.Exhausted(err) || err == syscall.ENOMEM || err == syscall.EIO { // these say nothing of what is there
			return nil, errno.At(t, err, "glob_opendir", path)
		}
		return entries, nil
	}
	w.Type = func(path string, follow bool) uint32 {
		stat, _ := fs.Stat(path, follow)
		return stat.Type()
	}
	if base := keywords.Keyword(idBase); base.Truthy() {
		_, w.Base, err = disk.Locate(t, base)
	}
	return w, err
}
