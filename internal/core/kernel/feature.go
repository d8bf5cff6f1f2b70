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
	// Missing, if set, may extend Path when a feature is not found, and reports whether it has.
	Missing func(t *vm.Thread, name string) (bool, error)

	features  *object.Array // $LOADED_FEATURES, which Ruby code may change at will
	indexed   []Value       // the features that index was made from
	index     map[string]bool
	realPaths map[string]string // so that a file is loaded once, whatever links lead to it
	loading   map[string]*loading

	realDirectories map[string]string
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
	return expand(m, filepath.Join(directory, file))
}

func (l *Loader) exists(t *vm.Thread, path string) bool {
	fs := disk.Available(t.VM)
	if _, ok := l.embedded(path); ok || fs == nil {
		return ok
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
// path, or else path. One stands in for a C extension of its name, and for its
// namesake in CRuby's own library, which rests on such extensions.
func (l *Loader) standIn(t *vm.Thread, path, file string) string {
	if isExtension(path) {
		return cmp.Or(l.search(t, []string{EmbeddedRoot}, file), path)
	}
	for _, entry := range l.Path.Elems() {
		if directory, ok := entry.AsString(); ok && strings.HasPrefix(path, directory.View()) {
			builtIn := filepath.Join(EmbeddedRoot, path[directory.Len():])
			if _, ok := l.embedded(builtIn); ok && (l.exists(t, directory.View()+"/bundled_gems.rb") || l.exists(t, directory.View()+"/enc/encdb.so")) {
				return builtIn
			}
		}
	}
	return path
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
			return path, known && l.index[earlier], nil
		}
	}
	return "", l.index[name], nil
}
