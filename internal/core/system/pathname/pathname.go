// Package pathname is Pathname. As in CRuby, one is a plain object with its text in @path.
package pathname

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/file"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines Pathname.
func Install(m *vm.VM) {
	class := m.DefineClass("Pathname", m.Classes.Object)
	m.DefineConstant(class, "VERSION", object.Str("0.4.0").Freeze())
	m.Methods(class, func(c *vm.Methods) {
		defineFileAccess(c)
		c.Private("initialize", vm.Fixed1(pathInitialize))
		c.Protected("path", vm.Fixed0(pathToS))
		c.Define("+", vm.Fixed1(pathPlus), "/")
		c.Define("<=>", vm.Fixed1(pathCompare))
		c.Define("==", vm.Fixed1(pathEqual), "===", "eql?")
		c.Define("absolute?", vm.Fixed0(pathIsAbsolute))
		c.Define("ascend", vm.Fixed0(pathAscend))
		c.Define("cleanpath", vm.Ranged(0, 1, pathCleanpath))
		c.Define("descend", vm.Fixed0(pathDescend))
		c.Define("each_filename", vm.Fixed0(pathEachFilename))
		c.Define("freeze", vm.Fixed0(pathFreeze))
		c.Define("hash", vm.Fixed0(pathHash))
		c.Define("inspect", vm.Fixed0(pathInspect))
		c.Define("join", vm.Ranged(0, vm.Unlimited, pathJoin))
		c.Define("parent", vm.Fixed0(pathParent))
		c.Define("relative?", vm.Fixed0(pathIsRelative))
		c.Define("relative_path_from", vm.Fixed1(pathRelativeFrom))
		c.Define("root?", vm.Fixed0(pathIsRoot))
		c.Define("sub", vm.Ranged(0, vm.Unlimited, pathSub))
		c.Define("sub_ext", vm.Fixed1(pathSubExt))
		c.Define("to_s", vm.Fixed0(pathToS), "to_path")
	})
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) { c.ModuleFunction("Pathname", vm.Fixed1(kernelPathname)) })
}

var idPath = object.Intern("@path")

// textOf returns the path of a Pathname, which is empty before initialize.
func textOf(t *vm.Thread, v Value) *object.String {
	path, _ := t.Ivar(v, idPath)
	if s, ok := path.AsString(); ok {
		return s
	}
	return object.StringIn("", charset.UTF8)
}

func isPathname(t *vm.Thread, v Value) bool { return t.IsA(v, t.Builtin("Pathname")) }

func create(t *vm.Thread, class *object.Class, path Value) (Value, error) {
	return t.New(class, vm.Args{Values: []Value{path}})
}

// derive returns a Pathname of the class and encoding of self.
func derive(t *vm.Thread, self Value, path string) (Value, error) {
	return create(t, t.RealClassOf(self), object.StringIn(path, textOf(t, self).Encoding()).Value())
}

func kernelPathname(t *vm.Thread, _, v Value) (Value, error) {
	if isPathname(t, v) {
		return v, nil
	}
	return create(t, t.Builtin("Pathname"), v)
}

func pathInitialize(t *vm.Thread, self, v Value) (Value, error) {
	if converted, err := t.CheckCall(v, object.Intern("to_path")); err != nil {
		return object.Nil, err
	} else if !converted.IsUndef() {
		v = converted
	}
	s, err := t.CheckString(v)
	if s == nil {
		return object.Nil, cmp.Or(err, t.TypeError("Pathname.new requires a String, #to_path or #to_str"))
	}
	if strings.Contains(s.View(), "\x00") {
		return object.Nil, t.ArgumentError("pathname contains null byte")
	}
	return self, t.SetInstanceVariable(self, idPath, s.Dup().Value())
}

func pathToS(t *vm.Thread, self Value) (Value, error) { return textOf(t, self).Dup().Value(), nil }

func pathHash(t *vm.Thread, self Value) (Value, error) {
	return t.Call(textOf(t, self).Value(), object.Intern("hash"))
}

func pathFreeze(t *vm.Thread, self Value) (Value, error) {
	textOf(t, self).Freeze()
	return self.Freeze(), nil
}

func pathInspect(t *vm.Thread, self Value) (Value, error) {
	s := textOf(t, self)
	return object.StringIn("#<Pathname:"+s.View()+">", s.Encoding()).Value(), nil
}

func pathEqual(t *vm.Thread, self, other Value) (Value, error) {
	return object.Bool(isPathname(t, other) && textOf(t, self).Equal(textOf(t, other))), nil
}

// pathCompare sorts a slash before all else, so that a directory's contents follow it.
func pathCompare(t *vm.Thread, self, other Value) (Value, error) {
	if !isPathname(t, other) {
		return object.Nil, nil
	}
	key := func(v Value) string { return strings.ReplaceAll(textOf(t, v).View(), "/", "\x00") }
	return object.Int(strings.Compare(key(self), key(other))), nil
}

func pathIsAbsolute(t *vm.Thread, self Value) (Value, error) {
	return object.Bool(isAbsolute(textOf(t, self).View())), nil
}

func pathIsRelative(t *vm.Thread, self Value) (Value, error) {
	return object.Bool(!isAbsolute(textOf(t, self).View())), nil
}

func pathIsRoot(t *vm.Thread, self Value) (Value, error) {
	return object.Bool(file.Basename(textOf(t, self).View()) == "/"), nil
}

func pathPlus(t *vm.Thread, self, v Value) (Value, error) {
	other, err := kernelPathname(t, self, v)
	if err != nil {
		return object.Nil, err
	}
	left, right := textOf(t, self), textOf(t, other)
	enc, ok := left.CompatibleEncoding(right)
	if !ok {
		return object.Nil, t.IncompatibleEncodings(left.Encoding(), right.Encoding())
	}
	return create(t, t.Builtin("Pathname"), object.StringIn(plus(left.String(), right.String()), enc).Value())
}

func pathParent(t *vm.Thread, self Value) (Value, error) { return pathPlus(t, self, object.Str("..")) }

func pathJoin(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return self, nil
	}
	result, err := kernelPathname(t, self, args[len(args)-1])
	for i := len(args) - 2; i >= 0 && err == nil && !isAbsolute(textOf(t, result).View()); i-- {
		var left Value
		if left, err = kernelPathname(t, self, args[i]); err == nil {
			result, err = pathPlus(t, left, result)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return pathPlus(t, self, result)
}

func pathCleanpath(t *vm.Thread, self Value, args []Value) (Value, error) {
	if vm.Arg(args, 0).Truthy() {
		return derive(t, self, cleanKeepingLinks(textOf(t, self).String()))
	}
	return derive(t, self, filepath.Clean(textOf(t, self).String()))
}

// cleanBase converts the argument of relative_path_from, which may be any object that claims to be a Pathname.
func cleanBase(t *vm.Thread, v Value) (Value, error) {
	claims, err := t.Call(v, object.Intern("is_a?"), t.Builtin("Pathname").Value())
	if err == nil && claims.Truthy() {
		v, err = t.Call(v, object.Intern("cleanpath"))
	}
	if err != nil {
		return object.Nil, err
	}
	return kernelPathname(t, object.Nil, v)
}

func pathRelativeFrom(t *vm.Thread, self, v Value) (Value, error) {
	other, err := cleanBase(t, v)
	if err != nil {
		return object.Nil, err
	}
	to, from := filepath.Clean(textOf(t, self).String()), filepath.Clean(textOf(t, other).String())
	if isAbsolute(to) != isAbsolute(from) {
		prefix := `""`
		if isAbsolute(to) {
			prefix = `"/"`
		}
		return object.Nil, t.ArgumentError("different prefix: %s and %s", prefix, t.Describe(object.Str(from)))
	}
	down, up := withoutDots(names(to)), withoutDots(names(from))
	for len(down) > 0 && len(up) > 0 && down[0] == up[0] {
		down, up = down[1:], up[1:]
	}
	if slices.Contains(up, "..") {
		return object.Nil, t.ArgumentError("base_directory has ..: %s", t.Describe(object.Str(from)))
	}
	route := cmp.Or(strings.Join(append(slices.Repeat([]string{".."}, len(up)), down...), "/"), ".")
	return create(t, t.Builtin("Pathname"), object.StringIn(route, textOf(t, self).Encoding()).Value())
}

func pathEachFilename(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	s := textOf(t, self)
	for _, name := range names(s.String()) {
		if _, err := t.Yield(object.StringIn(name, s.Encoding()).Value()); err != nil {
			return object.Nil, err
		}
	}
	return object.Nil, nil
}

func yieldEach(t *vm.Thread, self Value, paths []string) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	for _, path := range paths {
		v, err := derive(t, self, path)
		if err == nil {
			_, err = t.Yield(v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.Nil, nil
}

func pathAscend(t *vm.Thread, self Value) (Value, error) {
	return yieldEach(t, self, ancestry(textOf(t, self).String()))
}

func pathDescend(t *vm.Thread, self Value) (Value, error) {
	paths := ancestry(textOf(t, self).String())
	slices.Reverse(paths)
	return yieldEach(t, self, paths)
}

func pathSub(t *vm.Thread, self Value, args []Value) (Value, error) {
	changed, err := t.CallWith(textOf(t, self).Value(), object.Intern("sub"), t.Forward(args))
	if err != nil {
		return object.Nil, err
	}
	return create(t, t.RealClassOf(self), changed)
}

func pathSubExt(t *vm.Thread, self, v Value) (Value, error) {
	extension, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	path := textOf(t, self).View()
	if old := file.Extname(path); old != "" {
		path = path[:strings.LastIndex(path, old)]
	}
	return derive(t, self, path+extension.String())
}
