package file

import (
	"cmp"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/glob"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineNames defines the methods that work on a path as text.
func defineNames(s *vm.Methods) {
	s.Define("absolute_path", vm.Ranged(1, 2, pathAbsolute))
	s.Define("absolute_path?", vm.Fixed1(pathIsAbsolute))
	s.Define("basename", vm.Ranged(1, 2, pathBasename))
	s.Define("dirname", vm.Ranged(1, 2, pathDirname))
	s.Define("expand_path", vm.Ranged(1, 2, pathExpand))
	s.Define("extname", vm.Fixed1(pathExtname))
	s.Define("fnmatch", vm.Ranged(2, 3, pathFnmatch), "fnmatch?")
	s.Define("join", vm.Ranged(0, vm.Unlimited, pathJoin))
	s.Define("path", vm.Fixed1(pathPath))
	s.Define("realdirpath", vm.Ranged(1, 2, pathRealdirpath))
	s.Define("realpath", vm.Ranged(1, 2, pathRealpath))
	s.Define("split", vm.Fixed1(pathSplit))
}

// rewrite converts v to a path, and returns what edit makes of it in the same encoding.
func rewrite(t *vm.Thread, v Value, edit func(path string) string) (Value, error) {
	path, err := disk.Path(t, v)
	if err != nil {
		return object.Nil, err
	}
	return object.CopyString([]byte(edit(path.View())), path.Encoding()).Value(), nil
}

// Basename returns the last name in path.
func Basename(path string) string {
	trimmed := strings.TrimRight(path, "/")
	if trimmed == "" {
		return path[:min(len(path), 1)]
	}
	return trimmed[strings.LastIndexByte(trimmed, '/')+1:]
}

// Dirname returns path without its last name.
func Dirname(path string) string {
	names := strings.TrimLeft(path, "/")
	root := path[:min(len(path)-len(names), 1)]
	names = strings.TrimRight(names, "/")
	names = strings.TrimRight(names[:strings.LastIndexByte(names, '/')+1], "/")
	return cmp.Or(root+names, ".")
}

// Extname returns the last name in path from its last dot, unless only dots come before that.
func Extname(path string) string {
	name := strings.TrimLeft(Basename(path), ".")
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return name[i:]
	}
	return ""
}

func pathPath(t *vm.Thread, _, v Value) (Value, error)    { return rewrite(t, v, strings.Clone) }
func pathExtname(t *vm.Thread, _, v Value) (Value, error) { return rewrite(t, v, Extname) }

func pathIsAbsolute(t *vm.Thread, _, v Value) (Value, error) {
	path, err := disk.Path(t, v)
	return object.Bool(err == nil && strings.HasPrefix(path.View(), "/")), err
}

func pathBasename(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	suffix := ""
	if len(args) > 1 {
		s, err := t.ToStr(args[1])
		if err == nil {
			s, err = disk.Path(t, s.Value())
		}
		if err != nil {
			return object.Nil, err
		}
		suffix = s.String()
	}
	return rewrite(t, args[0], func(path string) string {
		name := Basename(path)
		if suffix == ".*" {
			suffix = Extname(name)
		}
		return cmp.Or(strings.TrimSuffix(name, suffix), name)
	})
}

func pathDirname(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	levels := 1
	if len(args) > 1 {
		if levels, err = t.ToInt32(args[1]); levels < 0 {
			err = t.ArgumentError("negative level: %d", levels)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return rewrite(t, args[0], func(path string) string {
		for range min(levels, len(path)+1) {
			path = Dirname(path)
		}
		return path
	})
}

func pathSplit(t *vm.Thread, _, v Value) (Value, error) {
	path, err := disk.Path(t, v)
	if err != nil {
		return object.Nil, err
	}
	whole, enc := path.String(), path.Encoding()
	return object.NewArray(object.StringIn(Dirname(whole), enc).Value(), object.StringIn(Basename(whole), enc).Value()).Value(), nil
}

var idJoin = object.Intern("join")

func pathJoin(t *vm.Thread, _ Value, parts []Value) (Value, error) {
	joined := object.NewString(nil, charset.USASCII)
	for i, part := range parts {
		s, err := joinPart(t, part)
		if err != nil {
			return object.Nil, err
		}
		switch {
		case i == 0:
			joined.SetEncoding(s.Encoding())
		case strings.HasPrefix(s.View(), "/"):
			joined.Keep(0, len(strings.TrimRight(joined.View(), "/")))
		case !strings.HasSuffix(joined.View(), "/"):
			joined.AppendText("/")
		}
		if err := t.AppendString(joined, s); err != nil {
			return object.Nil, err
		}
	}
	return joined.Value(), nil
}

func joinPart(t *vm.Thread, v Value) (*object.String, error) {
	if list, ok := v.AsArray(); ok {
		joined, err := t.Recursive(idJoin, v, object.Nil, func(recursive bool) (Value, error) {
			if recursive {
				return object.Nil, t.ArgumentError("recursive array")
			}
			return pathJoin(t, object.Nil, list.Dup().Elems())
		})
		s, _ := joined.AsString()
		return s, err
	}
	if s, ok := v.AsString(); ok && s.Encoding().ASCIICompatible() && strings.Contains(s.View(), "\x00") {
		return nil, t.ArgumentError("string contains null byte")
	}
	return disk.Path(t, v)
}

func pathFnmatch(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	flags := 0
	if len(args) > 2 {
		if flags, err = t.ToInt32(args[2]); err != nil {
			return object.Nil, err
		}
	}
	pattern, err := t.ToStr(args[0])
	if err == nil {
		_, err = disk.CString(t, pattern.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	path, err := disk.Path(t, args[1])
	if err != nil {
		return object.Nil, err
	}
	enc, ok := pattern.CompatibleEncoding(path)
	if ok {
		ok, err = glob.Matcher{Flags: glob.Flags(flags), Encoding: enc, Poll: t.Poll}.Match(string(pattern.Bytes()), string(path.Bytes()))
	}
	return object.Bool(ok), err
}

func pathExpand(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return resolve(t, args, func(path, base *object.String) (*object.String, error) { return Expand(t, path, base, true) })
}

func pathAbsolute(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return resolve(t, args, func(path, base *object.String) (*object.String, error) { return Expand(t, path, base, false) })
}

// resolve converts a path and an optional base directory for use.
func resolve(t *vm.Thread, args []Value, use func(path, base *object.String) (*object.String, error)) (Value, error) {
	var base *object.String
	path, err := disk.Path(t, args[0])
	if err == nil && !vm.Arg(args, 1).IsNil() {
		base, err = disk.Path(t, args[1])
	}
	if err == nil {
		path, err = use(path, base)
	}
	if err != nil {
		return object.Nil, err
	}
	return path.Value(), nil
}

// Expand implements File.expand_path, or without tilde, File.absolute_path. The base may be nil.
func Expand(t *vm.Thread, path, base *object.String, tilde bool) (_ *object.String, err error) {
	rest, enc := path.String(), path.Encoding()
	switch {
	case strings.HasPrefix(rest, "/"):
		return object.StringIn(clean(rest), enc), nil
	case tilde && strings.HasPrefix(rest, "~"):
		var name string
		name, rest, _ = strings.Cut(rest[1:], "/")
		if base, err = homeOf(t, name); err == nil && !strings.HasPrefix(base.View(), "/") {
			err = t.ArgumentError("non-absolute home")
		}
	case base != nil:
		base, err = Expand(t, base, nil, tilde)
	default:
		base, err = workingDirectory(t)
	}
	if err != nil {
		return nil, err
	}
	if !base.IsASCII() {
		if enc = base.Encoding(); !enc.ASCIICompatible() || !path.IsASCII() && enc != path.Encoding() {
			return nil, t.IncompatibleEncodings(enc, path.Encoding())
		}
	}
	return object.StringIn(clean(strings.TrimSuffix(base.View(), "/")+"/"+rest), enc), nil
}

// clean resolves the dots in an absolute path. Ruby keeps all of its leading slashes.
func clean(path string) string {
	names := strings.TrimLeft(path, "/")
	return path[1:len(path)-len(names)] + filepath.Clean("/"+names)
}

func pathRealpath(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return resolve(t, args, func(path, base *object.String) (*object.String, error) { return realpath(t, path, base, true) })
}

func pathRealdirpath(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return resolve(t, args, func(path, base *object.String) (*object.String, error) { return realpath(t, path, base, false) })
}

// realpath follows every symbolic link. Unless strict, the last name need not exist.
func realpath(t *vm.Thread, path, base *object.String, strict bool) (*object.String, error) {
	const maxLinks = 40
	fs, err := disk.Of(t)
	if err != nil {
		return nil, err
	}
	given := path.String()
	if base != nil && !strings.HasPrefix(given, "/") {
		given = base.View() + "/" + given
	}
	resolved, rest := "/", given
	if !strings.HasPrefix(given, "/") {
		resolved, err = fs.Getwd()
	}
	for links := 0; rest != "" && err == nil; {
		name, after, _ := strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		var stat posix.Stat
		switch stat, err = fs.Stat(next, false); {
		case err == syscall.ENOENT && !strict && strings.Trim(after, "/") == "":
			resolved, rest, err = next, "", nil
		case err != nil && !strict:
			return nil, errno.At(t, err, "realpath_rec", next)
		case stat.Type() != posix.TypeSymlink:
			resolved, rest = next, after
		case links == maxLinks:
			err = syscall.ELOOP
		default:
			var target string
			if target, err = fs.Readlink(next); strings.HasPrefix(target, "/") {
				resolved = "/"
			}
			rest, links = target+rest[len(name):], links+1
		}
	}
	if strict { // it never converts
		base = nil
	}
	return relabel(t, resolved, path, base), errno.At(t, err, "rb_check_realpath_internal", given)
}

// relabel gives a resolved path the encoding of what it came from.
func relabel(t *vm.Thread, resolved string, path, base *object.String) *object.String {
	result := object.StringIn(resolved, path.Encoding())
	if base != nil && !base.IsASCII() && path.IsASCII() {
		if b, err := transcode.Bytes(result.Bytes(), base.Encoding(), path.Encoding()); err == nil {
			return object.NewString(b, path.Encoding())
		}
		result.SetEncoding(base.Encoding())
	}
	for _, enc := range [...]charset.Encoding{t.DefaultExternal, charset.Binary} {
		if result.CodeRange() == charset.Broken {
			result.SetEncoding(enc)
		}
	}
	return result
}
