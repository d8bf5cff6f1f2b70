package stdlib

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A program sees one of two RubyGems. The small one, lib/rubygems.rb, only finds
// and activates what is installed, and loads in a millisecond. The real one is
// loaded, unchanged, as soon as Bundler or any more of RubyGems is wanted;
// lib/garv/gems.rb makes the change. This file decides when either is needed, so
// that a require which needs neither runs no Ruby code of theirs.

// gems is one VM's part in that.
type gems struct {
	real      bool     // the real RubyGems has taken over
	installed []string // the folders of all installed gems, by name
	listed    string   // the path that installed was read from
	packed    string   // the folder of gems inside a built executable
}

var gemStates = vm.NewState[gems]()

// DefaultGemHome returns the user's own folder for gems.
func DefaultGemHome() string {
	home, _ := os.UserHomeDir() // with none, the folder is one that does not exist
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join("/", home, ".local", "share")), "gem", "garv", "4.0.0")
}

// GemPath returns the folders that gems are looked for in, by the rules of RubyGems.
func GemPath() []string {
	path := []string{cmp.Or(os.Getenv("GEM_HOME"), DefaultGemHome())}
	others := os.Getenv("GEM_PATH")
	path = append(path, filepath.SplitList(others)...)
	if others == "" || strings.HasSuffix(others, ":") {
		path = append(path, DefaultGemHome())
	}
	var distinct []string
	for _, directory := range path {
		if directory != "" && !slices.Contains(distinct, directory) {
			distinct = append(distinct, directory)
		}
	}
	return distinct
}

// PackedGems has m look for gems in one read-only folder alone, whatever its environment says.
func PackedGems(m *vm.VM, folder string) { gemStates.Of(m).packed = folder }

func (g *gems) path(m *vm.VM) []string {
	if g.packed != "" {
		return []string{g.packed}
	} else if host.Of(m).Has(host.Files | host.Environment) {
		return GemPath()
	}
	return nil
}

// has reports whether the folder of some installed gem starts with prefix.
func (g *gems) has(m *vm.VM, prefix string) bool {
	if path := g.path(m); strings.Join(path, ":") != g.listed {
		g.installed, g.listed = nil, strings.Join(path, ":")
		for _, home := range path {
			g.installed = append(g.installed, namesIn(disk.Available(m), filepath.Join(home, "gems"))...)
		}
	}
	return slices.ContainsFunc(g.installed, func(folder string) bool { return strings.HasPrefix(folder, prefix) })
}

// namesIn lists a folder, which need not exist.
func namesIn(fs disk.FS, path string) (names []string) {
	fd, err := fs.OpenDir(path)
	if err != nil {
		return nil
	}
	defer posix.Close(fd)
	entries, _ := fs.ReadDir(fd)
	for _, entry := range entries {
		if entry.Name != "." && entry.Name != ".." {
			names = append(names, entry.Name)
		}
	}
	return names
}

// extensionsOfCRuby are the libraries that CRuby has in C and garv lacks.
const extensionsOfCRuby = " continuation fiddle nkf prism/prism racc/cparse rbs_extension syslog_ext "

const prismAdvice = "the gem needs its C extension, and garv runs only Ruby code; irb before 1.17 and rdoc before 8 do without it"

// Redirect implements kernel.Gems.
func (g *gems) Redirect(t *vm.Thread, name, path string) (again bool, err error) {
	feature := strings.TrimSuffix(strings.TrimSuffix(name, ".rb"), ".so")
	small := !g.real && !states.Of(t.VM).noGems && !filepath.IsAbs(name) && !strings.HasPrefix(name, ".")
	answer := object.False
	switch builtIn := strings.HasPrefix(path, kernel.EmbeddedRoot); {
	case strings.HasSuffix(path, "/prism.rb") && kernel.Exists(t.VM, strings.TrimSuffix(path, ".rb")+"/ffi.rb"):
		// Left to fail by itself, it would define Prism first, which its users take to mean that it works.
		return false, t.NewError(t.Classes.LoadError, "cannot load such file -- %s (%s)", name, prismAdvice).With("path", object.Str(name))
	case g.real:
	case path != "" && !builtIn:
		if home := packagerAt(t.VM, path); home != "" {
			answer, err = callGems(t, "load_real", object.Str(home))
		}
	case path == "" && (isPartOf(feature, "bundler") || isPartOf(feature, "rubygems")) && len(g.path(t.VM)) > 0:
		answer, err = callGems(t, "load_real_for", object.Str(name))
	case path == "" && small:
		g.listed = "" // a gem may have been installed since
		if g.has(t.VM, "") {
			answer, err = callLibrary(t, embeddedPath("rubygems"), "Gem", "try_activate", object.Str(name))
		}
	case small:
		if gem, ok := defaultGemOf(feature); ok && !gem.whole && g.has(t.VM, gem.name+"-") {
			answer, err = callLibrary(t, embeddedPath("rubygems"), "Gem", "activate_if_newer", object.Str(gem.name))
		}
	}
	if path == "" && err == nil && !answer.Truthy() && strings.Contains(extensionsOfCRuby, " "+feature+" ") {
		err = kernel.ExtensionError(t, name, name)
	}
	return answer.Truthy(), err
}

// packagerAt returns the folder on the load path, if path is a file of the real RubyGems or Bundler.
func packagerAt(m *vm.VM, path string) string {
	for _, sign := range []string{"rubygems/gem_runner.rb", "bundler/rubygems_ext.rb"} {
		library := "/" + filepath.Dir(sign)
		for _, home := range []string{before(path, library+".rb"), before(path, library+"/")} {
			if home != "" && kernel.Exists(m, filepath.Join(home, sign)) {
				return home
			}
		}
	}
	return ""
}

// before returns what precedes the last part in path, or "".
func before(path, part string) string { return path[:max(strings.LastIndex(path, part), 0)] }

// IsWhole implements kernel.Gems.
func (*gems) IsWhole(feature string) bool { return isWhole(feature) }

// adapters names, for a file of a gem that goes wrong on an engine which it does not know, what to run after it.
var adapters = [...]struct{ file, adapter string }{
	{"/concurrent/utility/engine.rb", "concurrent_ruby"},
	{"/rubygems/ext/builder.rb", "rubygems/builder"},
	{"/rubygems/resolver.rb", "rubygems/resolver"},
	{"/rubygems/installer.rb", "rubygems/installer"},
	{"/rubygems/commands/update_command.rb", "rubygems/update"},
	{"/bundler/gem_version_promoter.rb", "bundler/resolver"},
	{"/bundler/cli/exec.rb", "bundler/exec"},
	{"/bundler/stub_specification.rb", "bundler/stub"},
	{"/puma/launcher.rb", "puma"},
	{"/active_support/testing/parallelize_executor.rb", "active_support_testing"},
	{"/lib/skiptrace.rb", "bindex"},
}

// Loaded implements kernel.Gems.
func (*gems) Loaded(t *vm.Thread, path string) (err error) {
	for _, row := range adapters {
		if strings.HasSuffix(path, row.file) {
			_, err = kernel.Require(t, embeddedPath("adapters/"+row.adapter))
		}
	}
	return err
}

func callGems(t *vm.Thread, method string, args ...vm.Value) (vm.Value, error) {
	if _, err := kernel.Require(t, embeddedPath("garv/gems")); err != nil {
		return object.Nil, err
	}
	return t.Call(t.Builtin("Garv::Gems").Value(), object.Intern(method), args...)
}

// RunPackager runs the real "gem" or "bundle" command on ARGV, and installs those first if need be.
func RunPackager(t *vm.Thread, command string) error {
	_, err := callGems(t, "run", object.Str(command))
	return err
}

// A GemPlan is the gems that a built executable needs. lib/garv/packing.rb describes its fields.
type GemPlan struct {
	Copies, Texts, Rewritten, Environment map[string]string
	Files, Writable, Missing              []string
	Directory                             string
	LoadPath                              []string `json:"load_path"`
}

// PlanGems finds the gems of gemfile, or if that is "", those that have features. It uses t's VM up.
func PlanGems(t *vm.Thread, gemfile string, features []string) (plan GemPlan, err error) {
	args := []vm.Value{object.Str(gemfile)}
	for _, feature := range features {
		args = append(args, object.Str(feature))
	}
	v, err := callGems(t, "packing_plan", args...)
	if text, ok := v.AsString(); ok && err == nil {
		err = json.Unmarshal(text.Bytes(), &plan)
	}
	return plan, err
}

// installGems gives lib/garv/gems.rb what only Go knows.
func installGems(t *vm.Thread) error {
	t.DefineModule("Garv")
	module := t.DefineModule("Garv::Gems")
	rows, supplied := object.NewArray(), object.NewArray()
	for _, gem := range defaultGems {
		rows.Push(object.NewArray(object.Str(gem.name), object.Str(gem.version), object.Str(gem.feature()), object.Bool(gem.whole)).Value())
	}
	for _, e := range gemExtensions {
		supplied.Push(object.Str(e.Gem))
	}
	t.DefineConstant(module, "BUILT_IN", rows.Value().Freeze())
	t.DefineConstant(module, "EXTENSIONS", supplied.Value().Freeze())
	t.DefineConstant(module, "PACKED", object.Bool(gemStates.Of(t.VM).packed != ""))
	t.Methods(module, func(c *vm.Methods) {
		c.Singleton().Define("default_home", vm.Fixed0(gemsDefaultHome))
		c.Singleton().Define("path", vm.Fixed0(gemsPath))
		c.Singleton().Define("unpack", vm.Fixed2(gemsUnpack))
		c.Singleton().Private("take_over", vm.Fixed0(gemsTakeOver))
	})
	return nil
}

func gemsDefaultHome(t *vm.Thread, _ vm.Value) (vm.Value, error) {
	if packed := gemStates.Of(t.VM).packed; packed != "" {
		return object.Str(packed), nil
	}
	return object.Str(DefaultGemHome()), host.Require(t, host.Environment)
}

func gemsPath(t *vm.Thread, _ vm.Value) (vm.Value, error) {
	path := object.NewArray()
	for _, directory := range gemStates.Of(t.VM).path(t.VM) {
		path.Push(object.Str(directory))
	}
	return path.Value(), nil
}

// gemsTakeOver notes that the real RubyGems is being loaded, and reports whether that is news.
func gemsTakeOver(t *vm.Thread, _ vm.Value) (vm.Value, error) {
	g := gemStates.Of(t.VM)
	first := !g.real
	g.real = true
	return object.Bool(first), nil
}
