package file

import (
	"slices"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineQueries(s *vm.Methods) {
	s.Define("atime", ofPath(statAtime, "rb_file_s_atime"))
	s.Define("birthtime", vm.Fixed1(pathBirthtime))
	s.Define("ctime", ofPath(statCtime, "rb_file_s_ctime"))
	s.Define("ftype", vm.Fixed1(pathFtype))
	s.Define("lstat", vm.Fixed1(pathLstat))
	s.Define("mtime", ofPath(statMtime, "rb_file_s_mtime"))
	s.Define("readlink", vm.Fixed1(pathReadlink))
	s.Define("stat", vm.Fixed1(pathStat))
}

// defineTests defines the functions of FileTest, which File has too.
func defineTests(define func(name string, fn vm.CFunc, aliases ...string)) {
	define("zero?", testOfPath(statIsZero, object.False), "empty?")
	define("exist?", testOfPath(statExists, object.False))
	define("identical?", vm.Fixed2(pathIsIdentical))
	define("size", ofPath(statSize, "rb_file_s_size"))
	define("symlink?", vm.Fixed1(pathIsSymlink))
	for _, test := range statTests {
		define(test.name, testOfPath(test.read, test.missing))
	}
	for _, test := range accessTests {
		define(test.name+"?", accessOfPath(test.bit, false))
		define(test.name+"_real?", accessOfPath(test.bit, true))
	}
}

// statOf returns the status of a path or an IO. An error of the system is not yet an exception.
func statOf(t *vm.Thread, v Value) (stat posix.Stat, path string, err error) {
	if !v.Is(object.KindString) {
		if f, err := stream.CheckIO(t, v); err != nil {
			return stat, "", err
		} else if f != nil {
			stat, err = fstat(t, f)
			return stat, "", err
		}
	}
	fs, path, err := disk.Locate(t, v)
	if err == nil {
		stat, err = fs.Stat(path, true)
	}
	return stat, path, err
}

func statPath(t *vm.Thread, v Value, follow bool, function string) (*posix.Stat, string, error) {
	fs, path, err := disk.Locate(t, v)
	if err != nil {
		return nil, "", err
	}
	stat, err := fs.Stat(path, follow)
	return &stat, path, errno.At(t, err, function, path)
}

// unlessSystem drops an error of the system, which for a test is just a no.
func unlessSystem(err error) error {
	if _, ok := errno.Of(err); ok {
		return nil
	}
	return err
}

func ofPath(read statReader, function string) vm.CFunc {
	return vm.Fixed1(func(t *vm.Thread, _, v Value) (Value, error) {
		stat, path, err := statOf(t, v)
		return read(t, &stat), errno.At(t, err, function, path)
	})
}

func testOfPath(read statReader, missing Value) vm.CFunc {
	return vm.Fixed1(func(t *vm.Thread, _, v Value) (Value, error) {
		stat, _, err := statOf(t, v)
		if err != nil {
			return missing, unlessSystem(err)
		}
		return read(t, &stat), nil
	})
}

func accessOfPath(bit uint32, real bool) vm.CFunc {
	return vm.Fixed1(func(t *vm.Thread, _, v Value) (Value, error) {
		fs, path, err := disk.Locate(t, v)
		return object.Bool(err == nil && fs.Access(path, bit, real) == nil), err
	})
}

func pathStat(t *vm.Thread, _, v Value) (Value, error) {
	stat, path, err := statPath(t, v, true, "rb_file_s_stat")
	return newStat(t, stat, object.Str(path)), err
}

func pathLstat(t *vm.Thread, _, v Value) (Value, error) {
	stat, path, err := statPath(t, v, false, "rb_file_s_lstat")
	return newStat(t, stat, object.Str(path)), err
}

func pathFtype(t *vm.Thread, _, v Value) (Value, error) {
	stat, _, err := statPath(t, v, false, "rb_file_s_ftype")
	if err != nil {
		return object.Nil, err
	}
	return statFtype(t, stat), nil
}

func pathIsSymlink(t *vm.Thread, _, v Value) (Value, error) {
	fs, path, err := disk.Locate(t, v)
	if err != nil {
		return object.Nil, err
	}
	stat, _ := fs.Stat(path, false)
	return object.Bool(stat.Type() == posix.TypeSymlink), nil
}

func pathIsIdentical(t *vm.Thread, _, a, b Value) (Value, error) {
	first, _, err := statOf(t, a)
	if unlessSystem(err) != nil {
		return object.Nil, err
	}
	second, _, err2 := statOf(t, b)
	return object.Bool(err == nil && err2 == nil && first.Dev == second.Dev && first.Ino == second.Ino), unlessSystem(err2)
}

func pathReadlink(t *vm.Thread, _, v Value) (Value, error) {
	fs, path, err := disk.Locate(t, v)
	if err != nil {
		return object.Nil, err
	}
	target, err := fs.Readlink(path)
	return object.StringIn(target, t.DefaultExternal).Value(), errno.At(t, err, "rb_readlink", path)
}

func pathBirthtime(t *vm.Thread, _, v Value) (Value, error) {
	_, path, err := disk.Locate(t, v)
	if err != nil {
		return object.Nil, err
	}
	return birthtime(t, -1, path)
}

func birthtime(t *vm.Thread, fd int, path string) (Value, error) {
	fs, err := disk.Of(t)
	if err != nil {
		return object.Nil, err
	}
	born, err := fs.Birthtime(fd, path)
	if err == syscall.ENOSYS {
		return object.Nil, noBirthtime(t)
	}
	return clock.New(t.VM, born), errno.At(t, err, "rb_file_s_birthtime", path)
}

func noBirthtime(t *vm.Thread) error {
	return t.NotImplementedError("birthtime is unimplemented on this filesystem")
}

// testMethods has the letter of Kernel#test before the method of File that it stands for.
const testMethods = `b blockdev? c chardev? d directory? e exist? f file? g setgid? G grpowned? k sticky?
l symlink? o owned? O owned? p pipe? r readable? R readable_real? s size? S socket? u setuid? w writable?
W writable_real? x executable? X executable_real? z zero? A atime M mtime C ctime - identical?`

func kernelTest(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	var code int
	if s, ok := args[0].AsString(); ok && s.Len() > 0 {
		code = int(s.Bytes()[0])
	} else if code, err = t.ToInt32(args[0]); err != nil {
		return object.Nil, err
	}
	letter, words := string(rune(byte(code))), strings.Fields(testMethods)
	if i := slices.Index(words, letter); i >= 0 {
		return t.Call(t.Builtin("File").Value(), object.Intern(words[i+1]), args[1:]...)
	}
	order := strings.Index("<=>", letter) - 1
	if order < -1 {
		return object.Nil, t.ArgumentError("unknown command '%s'", letter)
	}
	if err := t.CheckArity(len(args), 3, 3); err != nil {
		return object.Nil, err
	}
	first, _, err := statOf(t, args[1])
	if err != nil {
		return object.False, unlessSystem(err)
	}
	second, _, err := statOf(t, args[2])
	return object.Bool(err == nil && first.Mtime.Compare(second.Mtime) == order), unlessSystem(err)
}
