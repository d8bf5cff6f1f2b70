package kernel

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// EmbeddedRoot is the folder that the libraries inside the binary seem to lie
// in. It is searched after $LOAD_PATH, so a program can supply its own version of one.
const EmbeddedRoot = "/<garv>"

// A Library is a feature inside the binary. Install runs before Source; either may be missing.
type Library struct {
	Install func(t *vm.Thread) error
	Source  []byte
}

// A Loader is what one VM knows of the features that it has loaded and can load.
type Loader struct {
	// Path is $LOAD_PATH.
	Path *object.Array
	// Embedded, if set, finds a library by a name such as "json" or "net/http".
	Embedded func(name string) (Library, bool)
	// Gems, if set, has its say in each require.
	Gems Gems

	features  *object.Array // $LOADED_FEATURES, which Ruby code may change at will
	indexed   []Value       // the features that index was made from
	index     map[string]bool
	realPaths map[string]string // so that a file is loaded once, whatever links lead to it
	loading   map[string]*loading

	realDirectories map[string]string
}

// Gems is the part of require that knows of installed gems.
type Gems interface {
	// Redirect is told that the feature name is about to be loaded from path, which
	// is "" if it was not found. It reports whether it has changed the load path.
	Redirect(t *vm.Thread, name, path string) (again bool, err error)
	// IsWhole reports whether a built-in feature also stands in for the Ruby half of its namesake.
	IsWhole(feature string) bool
	// Loaded is told of each file that has been required.
	Loaded(t *vm.Thread, path string) error
}

type loading struct {
	thread  *vm.Thread
	waiters []*vm.Thread
}

var loaders = vm.NewState[Loader]()

// LoaderOf returns the Loader of m.
func LoaderOf(m *vm.VM) *Loader { return loaders.Of(m) }

func (l *Loader) embedded(path string) (Library, bool) {
	name, inside := strings.CutPrefix(path, EmbeddedRoot+"/")
	if name, isRuby := strings.CutSuffix(name, ".rb"); inside && isRuby && l.Embedded != nil {
		return l.Embedded(name)
	}
	return Library{}, false
}

func (l *Loader) refreshIndex() {
	now := l.features.Elems()
	if l.index == nil || len(now) < len(l.indexed) || !slices.Equal(now[:len(l.indexed)], l.indexed) {
		l.index, l.indexed = map[string]bool{}, nil
	}
	for _, feature := range now[len(l.indexed):] {
		if path, ok := feature.AsString(); ok {
			l.index[path.String()] = true
		}
		l.indexed = append(l.indexed, feature)
	}
}

func isExtension(path string) bool {
	return strings.HasSuffix(path, ".so") || strings.HasSuffix(path, ".bundle")
}

// spellings lists the files that a feature's name can mean.
func spellings(name string) []string {
	if strings.HasSuffix(name, ".rb") || isExtension(name) {
		return []string{name}
	}
	return []string{name + ".rb", name + ".so"}
}

func expand(m *vm.VM, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil && host.Of(m).Has(host.Environment) {
			path = home + path[1:]
		}
	}
	return disk.Absolute(m, path)
}

// RealPath returns path made absolute with every link followed, as far as that can be done.
func RealPath(m *vm.VM, path string) string {
	if path = disk.Absolute(m, path); strings.HasPrefix(path, EmbeddedRoot) {
		return path
	}
	return disk.Real(disk.Available(m), path)
}

// directories lists where name is looked for. A name that says where it is gets just "".
func (l *Loader) directories(t *vm.Thread, name string) ([]string, error) {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "~/") {
		return []string{""}, nil
	}
	var directories []string
	for _, entry := range l.Path.Dup().Elems() {
		directory, err := toPath(t, entry)
		if err != nil {
			return nil, err
		}
		directories = append(directories, l.realDirectory(t.VM, directory))
	}
	return append(directories, EmbeddedRoot), nil
}

// realDirectory follows the links in an entry of the load path, once if it is absolute.
func (l *Loader) realDirectory(m *vm.VM, directory string) string {
	real, known := l.realDirectories[directory]
	if !known {
		if real = RealPath(m, directory); filepath.IsAbs(directory) {
			if l.realDirectories == nil {
				l.realDirectories = map[string]string{}
			}
			l.realDirectories[directory] = real
		}
	}
	return real
}

func locate(m *vm.VM, directory, file string) string {
	if directory == EmbeddedRoot && isExtension(file) { // what CRuby has in C is built in
		file = strings.TrimSuffix(file, filepath.Ext(file)) + ".rb"
	}
	if filepath.IsAbs(directory) && directory != "/" && filepath.IsLocal(file) && filepath.Clean(file) == file { // the usual case, tried for each folder
		return directory + "/" + file
	}
	return expand(m, filepath.Join(directory, file))
}

func (l *Loader) exists(t *vm.Thread, path string) bool {
	_, embedded := l.embedded(path)
	return embedded || Exists(t.VM, path)
}

// Exists reports whether m can see a file at path.
func Exists(m *vm.VM, path string) bool {
	fs := disk.Available(m)
	if fs == nil {
		return false
	}
	stat, err := fs.Stat(path, true)
	return err == nil && stat.Type() != posix.TypeDir
}

func (l *Loader) search(t *vm.Thread, directories []string, file string) string {
	for _, directory := range directories {
		if path := locate(t.VM, directory, file); l.exists(t, path) {
			return path
		}
	}
	return ""
}

// standIn returns the built-in library to load in place of the file found at
// path, or else path. One stands in for a C extension of its name, and for the
// Ruby half of a library that garv has whole.
func (l *Loader) standIn(t *vm.Thread, path, file string) string {
	if isExtension(path) {
		return cmp.Or(l.search(t, []string{EmbeddedRoot}, file), path)
	}
	directory, relative := strings.CutSuffix(path, "/"+file)
	builtIn := filepath.Join(EmbeddedRoot, file)
	if !relative || path == builtIn || l.Gems == nil || !l.Gems.IsWhole(strings.TrimSuffix(file, ".rb")) || !l.exists(t, builtIn) || !hasCHalf(t.VM, directory) {
		return path
	}
	return builtIn
}

// hasCHalf tells CRuby's library, and the lib of a gem with an extension, from a program's own folder.
func hasCHalf(m *vm.VM, directory string) bool {
	if _, err := disk.Available(m).Stat(filepath.Join(directory, "..", "ext"), true); err == nil && filepath.Base(directory) == "lib" {
		return true
	}
	return Exists(m, directory+"/bundled_gems.rb") || Exists(m, directory+"/enc/encdb.so") || gemOf(directory) != ""
}

// gemOf returns the name and version of the installed gem that path lies in, or "".
func gemOf(path string) string {
	parts := strings.Split(path, "/")
	for i := len(parts) - 1; i > 0; i-- {
		_, version, _ := strings.Cut(strings.TrimLeft(parts[i], "-"), "-")
		if (parts[i-1] == "gems" || i > 2 && parts[i-3] == "extensions") && strings.ContainsAny(version, "0123456789") {
			return parts[i]
		}
	}
	return ""
}

// resolve reports whether a feature is loaded, and if not, returns its file or "".
func (l *Loader) resolve(t *vm.Thread, name string) (path string, loaded bool, err error) {
	directories, err := l.directories(t, name)
	if err != nil {
		return "", false, err
	}
	l.refreshIndex()
	for _, file := range spellings(name) {
		if l.index[file] || slices.ContainsFunc(directories, func(directory string) bool { return l.index[locate(t.VM, directory, file)] }) {
			return "", true, nil
		}
		if path = l.search(t, directories, file); path != "" {
			path = l.standIn(t, path, file)
			earlier, known := l.realPaths[RealPath(t.VM, path)]
			return path, l.index[path] || known && l.index[earlier], nil
		}
	}
	return "", l.index[name], nil
}
