package kernel

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installLoader(m *vm.VM) {
	l := LoaderOf(m)
	l.Path, l.features = object.NewArray(), object.NewArray()
	for _, builtIn := range []string{"enumerator.so", "thread.rb", "fiber.so", "rational.so", "complex.so", "pathname.so", "ruby2_keywords.rb", "set.rb"} {
		l.features.Push(object.Str(builtIn).Freeze())
	}
	m.DefineGlobal(&vm.Global{Value: l.Path.Value(), Set: vm.ReadOnly}, "$LOAD_PATH", "$:", "$-I")
	m.DefineGlobal(&vm.Global{Value: l.features.Value(), Set: vm.ReadOnly}, "$LOADED_FEATURES", `$"`)
	m.Library.FeatureState = featureState
	m.Methods(m.SingletonClass(l.Path.Value()), func(c *vm.Methods) { c.Define("resolve_feature_path", vm.Fixed1(resolveFeaturePath)) })
	m.Methods(m.Classes.Kernel, defineLoading)
	m.Methods(m.Classes.Module, func(c *vm.Methods) {
		c.Define("autoload", vm.Fixed2(moduleAutoload))
		c.Define("autoload?", vm.Ranged(1, 2, moduleAutoloadPath))
	})
}

func defineLoading(c *vm.Methods) {
	c.ModuleFunction("require", vm.Fixed1(kernelRequire))
	c.ModuleFunction("require_relative", vm.Fixed1(kernelRequireRelative))
	c.ModuleFunction("load", vm.Ranged(1, 2, kernelLoad))
	c.ModuleFunction("autoload", vm.Fixed2(kernelAutoload))
	c.ModuleFunction("autoload?", vm.Ranged(1, 2, kernelAutoloadPath))
	c.ModuleFunction("__dir__", vm.Fixed0(kernelDir))
	c.Private("pp", vm.Ranged(0, vm.Unlimited, kernelPP))
}

// kernelPP loads the library that replaces it.
func kernelPP(t *vm.Thread, self Value, args []Value) (Value, error) {
	if _, err := Require(t, "pp"); err != nil {
		return object.Nil, err
	}
	method := t.FindMethod(t.Classes.Kernel, object.Intern("pp"))
	if method.Builtin && method.Def == t.Method().Def {
		return object.Nil, t.NewError(t.Classes.LoadError, "the library pp did not define Kernel#pp")
	}
	return t.CallMethod(self, method, t.Forward(args))
}

func toPath(t *vm.Thread, v Value) (string, error) {
	if !v.Is(object.KindString) {
		converted, err := t.CheckCall(v, object.Intern("to_path"))
		if err != nil {
			return "", err
		} else if !converted.IsUndef() {
			v = converted
		}
	}
	path, err := t.ToStr(v)
	if err != nil {
		return "", err
	}
	if strings.Contains(path.View(), "\x00") {
		return "", t.ArgumentError("path name contains null byte")
	}
	return path.String(), nil
}

func loadError(t *vm.Thread, name string) error {
	return t.NewError(t.Classes.LoadError, "cannot load such file -- %s", name).With("path", object.Str(name))
}

// ExtensionError returns the LoadError for the feature name, whose file at path is written in C.
func ExtensionError(t *vm.Thread, name, path string) error {
	what, missing := "a C extension", object.Str(name) // a gem may look at the path before it falls back on Ruby
	if gem := gemOf(path); gem != "" {
		what = "the C extension of " + gem
	} else if filepath.IsAbs(path) {
		missing = object.Nil // as in CRuby, for a file that is there and fails to load
	}
	return t.NewError(t.Classes.LoadError, "cannot load such file -- %s (it is %s, and garv runs only Ruby code)", name, what).With("path", missing)
}

func kernelRequire(t *vm.Thread, _, v Value) (Value, error) {
	name, err := toPath(t, v)
	if err != nil {
		return object.Nil, err
	}
	return Require(t, name)
}

func kernelRequireRelative(t *vm.Thread, _, v Value) (Value, error) {
	base := callerFile(t)
	if base == "" {
		return object.Nil, t.NewError(t.Classes.LoadError, "cannot infer basepath")
	}
	name, err := toPath(t, v)
	if err != nil {
		return object.Nil, err
	}
	if !filepath.IsAbs(name) {
		name = expand(t.VM, filepath.Join(filepath.Dir(base), name))
	}
	return Require(t, name)
}

// callerFile returns the real path of the calling code, the path that its eval was given, or "".
func callerFile(t *vm.Thread) string {
	here, ok := t.CallerLocation()
	switch {
	case !ok:
		return ""
	case here.ISeq().RealPath != "":
		return here.ISeq().RealPath
	case strings.HasPrefix(here.Path(), "(eval") || here.Path() == "-e" || here.Path() == "-":
		return ""
	}
	return here.Path()
}

func kernelDir(t *vm.Thread, _ Value) (Value, error) {
	if here, ok := t.CallerLocation(); ok && (here.Path() == "-e" || here.Path() == "-") {
		return object.Str("."), nil
	}
	if file := callerFile(t); file != "" {
		return object.Str(filepath.Dir(file)), nil
	}
	return object.Nil, nil
}

// Require implements Kernel#require.
func Require(t *vm.Thread, name string) (Value, error) {
	l := LoaderOf(t.VM)
	for {
		path, loaded, err := l.resolve(t, name)
		if !loaded && err == nil && l.Gems != nil {
			if again, err := l.Gems.Redirect(t, name, path); err != nil {
				return object.Nil, err
			} else if again {
				continue
			}
		}
		switch load := l.loading[path]; {
		case err != nil || loaded:
			return object.False, err
		case path == "":
			return object.Nil, loadError(t, name)
		case isExtension(path):
			return object.Nil, ExtensionError(t, name, path)
		case load == nil:
			return object.True, l.require(t, path)
		case load.thread == t:
			return object.False, t.WarnVerbose("loading in progress, circular require considered harmful - %s", path)
		default: // if the other thread fails, this one tries again
			load.waiters = append(load.waiters, t)
			if _, err := t.Park(vm.Forever, true); err != nil {
				return object.Nil, err
			}
		}
	}
}

func (l *Loader) require(t *vm.Thread, path string) error {
	if l.loading == nil {
		l.loading, l.realPaths = map[string]*loading{}, map[string]string{}
	}
	load := &loading{thread: t}
	l.loading[path] = load
	err := l.run(t, path, nil)
	delete(l.loading, path)
	for _, waiter := range load.waiters {
		waiter.Unpark()
	}
	if err == nil {
		err = t.CheckFrozen(l.features.Value())
	}
	if err == nil {
		l.features.Push(object.Str(path).Freeze())
		l.realPaths[RealPath(t.VM, path)] = path
	}
	if err == nil && l.Gems != nil {
		err = l.Gems.Loaded(t, path)
	}
	return err
}

// run compiles and runs the file at path, which may lie inside the binary.
func (l *Loader) run(t *vm.Thread, path string, wrap *object.Class) (err error) {
	library, embedded := l.embedded(path)
	switch {
	case library.Install != nil:
		err = library.Install(t)
	case embedded:
	case isExtension(path):
		return ExtensionError(t, path, path)
	default:
		fs, err := disk.Of(t)
		if err != nil {
			return err
		}
		library.Source, err = disk.WithRoom(t, func() ([]byte, error) { return disk.ReadFile(fs, path) })
		if disk.Exhausted(err) {
			return errno.Error(t, err, path)
		}
		if err != nil {
			return loadError(t, path)
		}
	}
	if err != nil || len(library.Source) == 0 {
		return err
	}
	program, err := t.Compile(library.Source, compiler.Options{Kind: compiler.Top, Path: path, RealPath: RealPath(t.VM, path)})
	if err == nil {
		_, err = t.Run(program.ISeq, wrap)
	}
	return err
}

func kernelLoad(t *vm.Thread, _ Value, args []Value) (Value, error) {
	name, err := toPath(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	l := LoaderOf(t.VM)
	directories, err := l.directories(t, name)
	if err != nil {
		return object.Nil, err
	}
	path := l.search(t, directories, name)
	if strings.HasPrefix(name, ".") && path != "" || path == "" && l.exists(t, name) {
		path = name
	}
	if path == "" {
		return object.Nil, loadError(t, name)
	}
	wrap, _ := vm.Arg(args, 1).AsClass()
	if vm.Arg(args, 1).Truthy() && (wrap == nil || !wrap.IsModule()) {
		wrap = t.NewModule(t.Classes.Module)
	}
	return object.True, l.run(t, path, wrap)
}

func resolveFeaturePath(t *vm.Thread, _, v Value) (Value, error) {
	name, err := toPath(t, v)
	if err != nil {
		return object.Nil, err
	}
	l := LoaderOf(t.VM)
	directories, err := l.directories(t, name)
	for _, file := range spellings(name) {
		if path := l.search(t, directories, file); path != "" {
			return pair(symbol(strings.TrimPrefix(filepath.Ext(path), ".")), object.Str(path)), nil
		}
	}
	return object.Nil, err
}

func featureState(t *vm.Thread, feature *object.String) (loaded, loading bool) {
	l := LoaderOf(t.VM)
	path, loaded, _ := l.resolve(t, feature.View()) // a broken load path shows when the file is required
	return loaded, l.loading[path] != nil && l.loading[path].thread == t
}

func moduleAutoload(t *vm.Thread, self *object.Class, key, file Value) (Value, error) {
	name, err := toName(t, self.Value(), key, quote.Constant, "autoload must be constant name: %s")
	if err != nil {
		return object.Nil, err
	}
	path, err := toPath(t, file)
	if err == nil && path == "" {
		err = t.ArgumentError("empty file name")
	}
	if err != nil {
		return object.Nil, err
	}
	feature, _ := object.Str(path).AsString()
	return object.Nil, t.RegisterAutoload(self, name, feature)
}

func kernelAutoload(t *vm.Thread, _, key, file Value) (Value, error) {
	return moduleAutoload(t, t.CallerCREF().Enclosing().Real(), key, file)
}

func moduleAutoloadPath(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	scopes := []*object.Class{self}
	if flagAt(args, 1) {
		scopes = slices.AppendSeq(scopes, self.Ancestors())
	}
	for _, scope := range scopes {
		if row := scope.OwnConstant(name); row != nil {
			if feature := t.AutoloadFeature(row); feature != nil {
				return feature.Value(), nil
			}
			break
		}
	}
	return object.Nil, nil
}

func kernelAutoloadPath(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return moduleAutoloadPath(t, t.CallerCREF().Enclosing(), args)
}
