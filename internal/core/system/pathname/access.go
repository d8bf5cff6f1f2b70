package pathname

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// facade is a method that passes the path to a class method of File, FileTest or Dir.
type facade struct {
	class, method string
	last          bool // the path goes after the other arguments, not before
	wraps         bool // the result is a path, or an Array of them
}

const tests = `blockdev? chardev? directory? executable? executable_real? exist? file? grpowned? owned? pipe?
readable? readable_real? setgid? setuid? size size? socket? sticky? symlink? world_readable? world_writable?
writable? writable_real? zero?`

func defineFileAccess(c *vm.Methods) {
	define := func(f facade, arity int, names string) {
		for name := range strings.FieldsSeq(names) {
			name, f.method, _ = strings.Cut(name, "=")
			f.method = cmp.Or(f.method, name)
			fn, _ := vm.WithArity(arity, f.call)
			c.Define(name, fn)
		}
	}
	define(facade{class: "FileTest"}, 0, tests)
	define(facade{class: "File"}, 0, "atime birthtime ctime extname ftype lstat mtime stat")
	define(facade{class: "File"}, 1, "rename truncate")
	define(facade{class: "File"}, -1, "binread binwrite each_line=foreach open read readlines sysopen write")
	define(facade{class: "File", last: true}, 1, "chmod lchmod make_link=link make_symlink=symlink")
	define(facade{class: "File", last: true}, 2, "chown lchown lutime utime")
	define(facade{class: "File", wraps: true}, 0, "dirname readlink split")
	define(facade{class: "File", wraps: true}, -1, "basename expand_path realdirpath realpath")
	define(facade{class: "Dir"}, 0, "opendir=open rmdir")
	define(facade{class: "Dir"}, -1, "mkdir")
	define(facade{class: "Dir", wraps: true}, 0, "entries")
	c.Define("children", vm.Ranged(0, 1, pathChildren))
	c.Define("each_child", vm.Ranged(0, 1, pathEachChild))
	c.Define("each_entry", vm.Fixed0(pathEachEntry))
	c.Define("empty?", vm.Fixed0(pathIsEmpty))
	c.Define("fnmatch", vm.Ranged(1, 2, pathFnmatch), "fnmatch?")
	c.Define("glob", vm.Ranged(1, 2, pathGlob))
	c.Define("mkpath", vm.WithKeywords(0, 0, pathMkpath))
	c.Define("mountpoint?", vm.Fixed0(pathIsMountpoint))
	c.Define("unlink", vm.Fixed0(pathUnlink), "delete")
	c.Singleton().Define("glob", vm.Ranged(1, 3, classGlob))
	c.Singleton().Define("pwd", vm.Fixed0(classPwd), "getwd")
}

func call(t *vm.Thread, class, method string, args ...Value) (Value, error) {
	return t.Call(t.Builtin(class).Value(), object.Intern(method), args...)
}

func (f facade) call(t *vm.Thread, self Value, args []Value) (Value, error) {
	at, forwarded := 0, t.Forward(args)
	if f.last {
		at, forwarded.Keywords = len(args), false
	}
	forwarded.Values = slices.Insert(slices.Clone(args), at, textOf(t, self).Value())
	result, err := t.CallWith(t.Builtin(f.class).Value(), object.Intern(f.method), forwarded)
	if err != nil || !f.wraps {
		return result, err
	}
	return wrap(t, t.RealClassOf(self), result)
}

// wrap turns a String, or each in an Array, into a Pathname of class.
func wrap(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	if v.Is(object.KindArray) {
		return mapList(v, nil, func(path Value) (Value, error) { return create(t, class, path) })
	}
	return create(t, class, v)
}

// mapList converts each element of the Array v, unless getting it has failed.
func mapList(v Value, err error, convert func(Value) (Value, error)) (Value, error) {
	mapped := object.NewArray()
	if list, ok := v.AsArray(); ok {
		for i := 0; i < list.Len() && err == nil; i++ {
			v, err = convert(list.At(i))
			mapped.Push(v)
		}
	}
	return mapped.Value(), err
}

// listOrYield returns list, or with a block, yields its elements and returns nil.
func listOrYield(t *vm.Thread, list Value, err error) (Value, error) {
	if !t.BlockGiven() {
		return list, err
	}
	_, err = mapList(list, err, func(v Value) (Value, error) { return t.Yield(v) })
	return object.Nil, err
}

func pathChildren(t *vm.Thread, self Value, args []Value) (Value, error) {
	path := textOf(t, self)
	bare := path.View() == "." || len(args) > 0 && !args[0].Truthy()
	list, err := call(t, "Dir", "children", path.Value())
	return mapList(list, err, func(name Value) (_ Value, err error) {
		if !bare {
			if name, err = call(t, "File", "join", path.Value(), name); err != nil {
				return object.Nil, err
			}
		}
		return create(t, t.RealClassOf(self), name)
	})
}

func pathEachChild(t *vm.Thread, self Value, args []Value) (Value, error) {
	children, err := pathChildren(t, self, args)
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(children, object.Intern("each"), t.Forward(nil))
}

func pathEachEntry(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	entries, err := t.Call(self, object.Intern("entries"))
	return listOrYield(t, entries, err)
}

func pathIsEmpty(t *vm.Thread, self Value) (Value, error) {
	if isDir, _ := call(t, "FileTest", "directory?", self); isDir.Truthy() {
		return call(t, "Dir", "empty?", self)
	}
	return call(t, "FileTest", "empty?", self)
}

func pathFnmatch(t *vm.Thread, self Value, args []Value) (Value, error) {
	return call(t, "File", "fnmatch", slices.Insert(slices.Clone(args), 1, self)...)
}

func pathGlob(t *vm.Thread, self Value, args []Value) (Value, error) {
	base := object.NewHash(1)
	base.SetKeyword(object.Intern("base"), self)
	found, err := t.CallWith(t.Builtin("Dir").Value(), object.Intern("glob"), vm.Args{Values: append(slices.Clone(args), base.Value()), Keywords: true})
	found, err = mapList(found, err, func(path Value) (Value, error) { return pathPlus(t, self, path) })
	return listOrYield(t, found, err)
}

func classGlob(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	found, err := t.CallWith(t.Builtin("Dir").Value(), object.Intern("glob"), vm.Args{Values: args, Keywords: t.KeywordsGiven()})
	if err == nil {
		found, err = wrap(t, class, found)
	}
	return listOrYield(t, found, err)
}

func classPwd(t *vm.Thread, class *object.Class) (Value, error) {
	path, err := call(t, "Dir", "pwd")
	if err != nil {
		return object.Nil, err
	}
	return create(t, class, path)
}

func pathMkpath(t *vm.Thread, self Value, _ []Value, keywords *object.Hash) (Value, error) {
	idMode := object.Intern("mode")
	mode, err := keywords.Keyword(idMode), t.CheckKeywords(keywords, idMode)
	for _, path := range slices.Backward(ancestry(textOf(t, self).String())) {
		if isDir, _ := call(t, "FileTest", "directory?", object.Str(path)); isDir.Truthy() || err != nil {
			continue
		}
		if _, err = call(t, "Dir", "mkdir", object.Str(path)); err == nil && mode.Truthy() {
			_, err = call(t, "File", "chmod", mode, object.Str(path))
		}
	}
	return self, err
}

func pathIsMountpoint(t *vm.Thread, self Value) (Value, error) {
	fs, path, err := disk.Locate(t, self)
	if err != nil {
		return object.Nil, err
	}
	own, err := fs.Stat(path, false)
	parent, _ := fs.Stat(plus(path, ".."), false)
	return object.Bool(err == nil && (own.Dev != parent.Dev || own.Ino == parent.Ino)), nil
}

func pathUnlink(t *vm.Thread, self Value) (Value, error) {
	result, err := call(t, "Dir", "unlink", self)
	if errors.Is(err, syscall.ENOTDIR) {
		return call(t, "File", "unlink", self)
	}
	return result, err
}
