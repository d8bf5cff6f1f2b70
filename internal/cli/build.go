package cli

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

// A built executable is garv's own, followed by a zip archive and a trailer:
//
//	| garv | archive | size of the archive, 8 bytes | builtMark |
//
// When it runs, the archive appears as the read-only folder appRoot.
const (
	builtMark = "garvApp1"
	appRoot   = "/<app>"
)

// manifest is the archive's comment. Its paths are names in the archive.
type manifest struct {
	Main     string   `json:"main"`
	LoadPath []string `json:"load_path"`
	Home     string   `json:"home"` // the working directory of the build
}

// ownArchive returns the archive of the running executable, or nil if it is plain garv.
func ownArchive() *zip.Reader {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	file, err := os.Open(self)
	if err != nil {
		return nil
	}
	var trailer [8 + len(builtMark)]byte
	end, _ := file.Seek(-int64(len(trailer)), io.SeekEnd)
	if _, err := file.Read(trailer[:]); err == nil && string(trailer[8:]) == builtMark {
		size := int64(binary.LittleEndian.Uint64(trailer[:]))
		if archive, err := zip.NewReader(io.NewSectionReader(file, end-size, size), size); err == nil {
			return archive
		}
	}
	file.Close()
	return nil
}

// runBuilt runs the program in archive. Every argument is the program's own.
func runBuilt(archive *zip.Reader, args []string) int {
	var m manifest
	if err := json.Unmarshal([]byte(archive.Comment), &m); err != nil {
		return exitStatus(err)
	}
	var switches []string
	for _, directory := range m.LoadPath {
		switches = append(switches, "-I", path.Join(appRoot, directory))
	}
	return withVM(slices.Concat(switches, []string{"--", path.Join(appRoot, m.Main)}, args), func(t *vm.Thread, o *options) error {
		disk.Mount(t.VM, disk.Overlay(disk.Available(t.VM), archive, func(file string) (string, bool) {
			if filepath.IsAbs(file) {
				name, inside := strings.CutPrefix(filepath.Clean(file)+"/", appRoot+"/")
				return path.Clean(name), inside
			}
			// A relative path that the disk lacks means what it meant during the build.
			name := path.Join(m.Home, file)
			_, onDisk := os.Lstat(file)
			_, inArchive := fs.Stat(archive, name)
			return name, onDisk != nil && inArchive == nil
		}))
		return runScript(t, o)
	})
}

// A bundle is the files that a program needs, by absolute path.
type bundle struct {
	files    map[string][]byte
	loadPath []string
}

func buildCommand(args []string) int {
	flags := flag.NewFlagSet("garv build", flag.ContinueOnError)
	output := flags.String("o", "", "write to `FILE` (default: the program's name, without .rb)")
	b, includes := bundle{files: map[string][]byte{}}, []string{}
	for name, option := range map[string]struct {
		list *[]string
		help string
	}{"I": {&b.loadPath, "look for required files in `DIR`, as in RUBYLIB"}, "include": {&includes, "also take in all of `PATH`"}} {
		flags.Func(name, option.help, func(value string) error {
			absolute, err := filepath.Abs(value)
			*option.list = append(*option.list, absolute)
			return err
		})
	}
	source, status, ok := parseAround(flags, args)
	if !ok {
		return status
	}
	for _, directory := range filepath.SplitList(os.Getenv("RUBYLIB")) {
		if absolute, err := filepath.Abs(directory); err == nil && directory != "" {
			b.loadPath = append(b.loadPath, absolute)
		}
	}
	main, err := filepath.Abs(source)
	if err == nil {
		err = b.addRuby(main)
	}
	for _, included := range includes {
		err = cmp.Or(err, b.addAll(included))
	}
	var executable []byte
	if err == nil {
		executable, err = b.link(main)
	}
	if err == nil {
		err = writeOutput(cmp.Or(*output, strings.TrimSuffix(source, ".rb")), source, executable, 0o755)
	}
	return exitStatus(err)
}

// addRuby adds a file, and those that it requires or loads by a literal name.
func (b *bundle) addRuby(file string) (err error) {
	if _, known := b.files[file]; known {
		return nil
	}
	if b.files[file], err = os.ReadFile(file); err != nil {
		return err
	}
	program, err := compiler.Compile(b.files[file], compiler.Options{Kind: compiler.Top, Path: file})
	if err != nil {
		return err
	}
	for pending := []*iseq.ISeq{program.ISeq}; len(pending) > 0 && err == nil; pending = pending[1:] {
		for i := 1; i < len(pending[0].Insns) && err == nil; i++ {
			err = b.follow(file, &pending[0].Insns[i-1], &pending[0].Insns[i])
		}
		pending = slices.AppendSeq(pending, pending[0].Children())
	}
	return err
}

func (b *bundle) follow(file string, argument, call *iseq.Insn) error {
	name, isLiteral := argument.Ref.(iseq.String)
	if call.Op != insns.OptSendWithoutBlock || !isLiteral {
		return nil
	}
	// A program often puts its own folder, or lib beside it, on the load path as it runs.
	here := filepath.Dir(file)
	directories := slices.Concat(b.loadPath, []string{here, filepath.Join(here, "lib"), filepath.Join(here, "..", "lib"), filepath.Join(here, "..")})
	switch call.Call().Name {
	case "require_relative":
		directories = []string{here}
	case "require", "load", "autoload":
	default:
		return nil
	}
	for _, directory := range directories {
		found := filepath.Join(directory, strings.TrimSuffix(name.Bytes, ".rb")+".rb")
		if info, err := os.Stat(found); err == nil && info.Mode().IsRegular() {
			return b.addRuby(found)
		}
	}
	return nil // it is in the standard library, or optional
}

func (b *bundle) addAll(root string) error {
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a folder", file)
		}
		if filepath.Ext(file) == ".rb" && b.addRuby(file) == nil {
			return nil
		}
		b.files[file], err = os.ReadFile(file)
		return err
	})
}

// link returns the executable. Names in its archive start at the deepest folder that holds every file.
func (b *bundle) link(main string) ([]byte, error) {
	root := filepath.Dir(main)
	nameOf := func(file string) string {
		name, _ := filepath.Rel(root, file) // both are absolute
		return name
	}
	for file := range b.files {
		for !filepath.IsLocal(nameOf(file)) {
			root = filepath.Dir(root)
		}
	}
	home, err := os.Getwd()
	m := manifest{Main: nameOf(main), Home: nameOf(home)}
	for _, directory := range b.loadPath {
		if filepath.IsLocal(nameOf(directory)) {
			m.LoadPath = append(m.LoadPath, nameOf(directory))
		}
	}
	if err == nil {
		b.files[main], err = encodeProgram(b.files[main], path.Join(appRoot, m.Main), path.Join(appRoot, m.Main))
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range slices.Sorted(maps.Keys(b.files)) {
		entry, failure := writer.Create(nameOf(file))
		if err = cmp.Or(err, failure); err == nil {
			_, err = entry.Write(b.files[file])
		}
	}
	comment, _ := json.Marshal(m) // it is only strings
	self, failure := os.Executable()
	if err = cmp.Or(err, failure, writer.SetComment(string(comment)), writer.Close()); err != nil {
		return nil, err
	}
	garv, err := os.ReadFile(self)
	return slices.Concat(garv, archive.Bytes(), binary.LittleEndian.AppendUint64(nil, uint64(archive.Len())), []byte(builtMark)), err
}
