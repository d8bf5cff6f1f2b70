package cli

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/vm"
)

// A bundle is what goes into a built executable. In its maps, a name that ends with a slash is a folder.
type bundle struct {
	files    map[string][]byte // the program's own, by absolute path
	gems     map[string][]byte // by name in gemFolder
	loadPath []string
	gemfile  string
	writable []string        // folders that stay outside, by absolute path
	start    string          // the folder that the program must run in, or ""
	read     map[string]bool // the Ruby files that have been followed, and whether each is sure to run
	needs    []need
	manifest manifest
}

func buildCommand(args []string) int {
	flags := flag.NewFlagSet("garv build", flag.ContinueOnError)
	output := flags.String("o", "", "write to `FILE` (default: the program's name, without .rb)")
	b, includes := bundle{files: map[string][]byte{}, gems: map[string][]byte{}, read: map[string]bool{}}, []string{}
	pathsTo := func(list *[]string) func(string) error {
		return func(value string) error {
			absolute, err := filepath.Abs(value)
			*list = append(*list, absolute)
			return err
		}
	}
	flags.Func("I", "look for required files in `DIR`, as in RUBYLIB", pathsTo(&b.loadPath))
	flags.Func("include", "also take in all of `PATH`, but for hidden files", pathsTo(&includes))
	flags.Func("writable", "keep `DIR` outside, in the folder that the executable is started in", pathsTo(&b.writable))
	source, status, ok := parseAround(flags, args)
	if !ok {
		return status
	}
	for _, directory := range filepath.SplitList(os.Getenv("RUBYLIB")) {
		if absolute, err := filepath.Abs(directory); err == nil && directory != "" {
			b.loadPath = append(b.loadPath, absolute)
		}
	}
	executable, err := b.build(source, includes)
	if err == nil {
		err = writeOutput(cmp.Or(*output, strings.TrimSuffix(source, ".rb")), source, executable, 0o755)
	}
	return exitStatus(err)
}

func (b *bundle) build(source string, includes []string) ([]byte, error) {
	main, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	if err := b.addRuby(main, true); err != nil {
		return nil, err
	}
	for _, included := range includes {
		if err := b.include(included); err != nil {
			return nil, err
		}
	}
	if err := b.addGems(main); err != nil {
		return nil, err
	}
	return b.link(main)
}

// walk visits root and all in it. It leaves out hidden files, which hold secrets
// and history, and executables that were built earlier; root itself may be either.
func walk(root string, visit func(file string, contents []byte)) error {
	target, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	return filepath.WalkDir(target, func(file string, entry fs.DirEntry, err error) error {
		name := root + strings.TrimPrefix(file, target)
		hidden := err == nil && file != target && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case hidden || err != nil:
			return err
		case entry.IsDir():
			visit(name+"/", nil)
			return nil
		}
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a folder", name)
		}
		contents, err := os.ReadFile(file)
		if err == nil && (file == target || !bytes.HasSuffix(contents, []byte(builtMark))) {
			visit(name, contents)
		}
		return err
	})
}

func (b *bundle) include(root string) error {
	return walk(root, func(file string, contents []byte) {
		b.files[file] = contents
		if filepath.Ext(file) == ".rb" {
			_ = b.addRuby(file, false) // one that does not compile may be a template, and goes in as it is
		}
	})
}

// findGemfile returns the Gemfile beside main or, as for bin/app, one folder up; or "".
func findGemfile(main string) string {
	places := []string{os.Getenv("BUNDLE_GEMFILE"), filepath.Join(main, "../Gemfile")}
	if folder := filepath.Base(filepath.Dir(main)); folder == "bin" || folder == "exe" {
		places = append(places, filepath.Join(main, "../../Gemfile"))
	}
	for _, gemfile := range places {
		if info, err := os.Stat(gemfile); err == nil && info.Mode().IsRegular() {
			absolute, _ := filepath.Abs(gemfile)
			return absolute
		}
	}
	return ""
}

// addGems takes in the program's bundle, or without a Gemfile, the gems that it requires.
func (b *bundle) addGems(main string) error {
	var features []string
	for _, n := range b.needs {
		if n.method != "require_relative" {
			features = append(features, n.name)
		}
	}
	b.gemfile = findGemfile(main)
	t := vm.New(func(m *vm.VM) { host.Of(m).GrantAll() }, core.Install, stdlib.Install)
	defer func() { _, _ = kernel.RunExitHandlers(t, nil) }()
	plan, err := stdlib.PlanGems(t, b.gemfile, features)
	if err != nil {
		return err
	}
	for name, text := range plan.Texts {
		b.gems[name] = []byte(text)
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Copies)) {
		source := plan.Copies[name]
		err = cmp.Or(err, walk(source, func(file string, contents []byte) { b.gems[name+strings.TrimPrefix(file, source)] = contents }))
	}
	for _, source := range plan.Files {
		err = cmp.Or(err, walk(source, func(file string, contents []byte) { b.files[file] = contents }))
	}
	for file, text := range plan.Rewritten {
		b.files[file] = []byte(text)
	}
	b.writable, b.start = append(b.writable, plan.Writable...), plan.Directory
	b.loadPath, b.manifest.Environment = append(b.loadPath, plan.LoadPath...), plan.Environment
	return cmp.Or(err, b.checkNeeds(plan.Missing))
}

// link returns the executable. Names in its archive start at the deepest folder that holds every file.
func (b *bundle) link(main string) ([]byte, error) {
	root := filepath.Dir(main)
	nameOf := func(file string) string {
		name, _ := filepath.Rel(root, file) // both are absolute
		return name
	}
	for _, folder := range b.writable {
		maps.DeleteFunc(b.files, func(file string, _ []byte) bool { return strings.HasPrefix(file+"/", folder+"/") })
	}
	for _, file := range slices.AppendSeq(slices.Clone(b.writable), maps.Keys(b.files)) {
		for !filepath.IsLocal(nameOf(file)) {
			root = filepath.Dir(root)
		}
	}
	home, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	m := &b.manifest
	m.Main, m.Home, m.HasGems = nameOf(main), nameOf(home), len(b.gems) > 0
	if b.start != "" {
		m.Directory = nameOf(b.start)
	}
	m.Writable = map[string]string{}
	for _, folder := range b.writable {
		relative, _ := filepath.Rel(cmp.Or(b.start, home), folder) // both are absolute
		if !filepath.IsLocal(relative) || strings.HasPrefix(main, folder+"/") {
			return nil, fmt.Errorf("--writable %s must be below the working directory, and not hold the program", relative)
		}
		m.Writable[nameOf(folder)] = relative
	}
	if b.gemfile != "" {
		m.Environment["BUNDLE_GEMFILE"] = path.Join(appRoot, nameOf(b.gemfile))
	}
	for _, directory := range b.loadPath {
		if filepath.IsLocal(nameOf(directory)) {
			m.LoadPath = append(m.LoadPath, nameOf(directory))
		}
	}
	b.files[main], err = encodeProgram(b.files[main], path.Join(appRoot, m.Main), path.Join(appRoot, m.Main))
	if err != nil {
		return nil, err
	}
	entries := map[string][]byte{}
	for file, contents := range b.files {
		if name := nameOf(file); !strings.HasSuffix(file, "/") {
			entries[name] = contents
		} else if name != "." {
			entries[name+"/"] = nil
		}
	}
	for name, contents := range b.gems {
		entries[gemFolder+"/"+name] = contents
	}
	archive, err := pack(entries, m)
	self, failure := os.Executable()
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	garv, err := os.ReadFile(self)
	return slices.Concat(garv, archive, binary.LittleEndian.AppendUint64(nil, uint64(len(archive))), []byte(builtMark)), err
}

func pack(entries map[string][]byte, m *manifest) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := writer.Create(name)
		if err == nil {
			_, err = entry.Write(entries[name])
		}
		if err != nil {
			return nil, err
		}
	}
	comment, _ := json.Marshal(m) // it is only strings
	err := cmp.Or(writer.SetComment(string(comment)), writer.Close())
	return archive.Bytes(), err
}
