package cli

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/stdlib"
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
	gemFolder = "<gems>" // in the archive
)

// manifest is the archive's comment. Its paths are names in the archive.
type manifest struct {
	Main        string            `json:"main"`
	LoadPath    []string          `json:"load_path"`
	Home        string            `json:"home"` // the working directory of the build
	HasGems     bool              `json:"has_gems"`
	Environment map[string]string `json:"environment"` // for Bundler
	// Writable maps names to what they stand for, as seen from the folder that the executable is started in.
	Writable  map[string]string `json:"writable"`
	Directory string            `json:"directory"` // to enter at the start, or ""
}

// archiveSize reads the trailer of a built executable. It returns where that starts, and 0 for any other file.
func archiveSize(file *os.File) (end, size int64) {
	var trailer [8 + len(builtMark)]byte
	end, _ = file.Seek(-int64(len(trailer)), io.SeekEnd)
	if _, err := file.Read(trailer[:]); err != nil || string(trailer[8:]) != builtMark {
		return 0, 0
	}
	return end, int64(binary.LittleEndian.Uint64(trailer[:]))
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
	if end, size := archiveSize(file); size > 0 {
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
	for _, name := range slices.Sorted(maps.Keys(m.Environment)) {
		if err := os.Setenv(name, m.Environment[name]); err != nil {
			return exitStatus(err)
		}
	}
	return withVM(slices.Concat(switches, []string{"--", path.Join(appRoot, m.Main)}, args), func(t *vm.Thread, o *options) error {
		app := disk.Application{Files: archive, Root: appRoot, Home: m.Home, Outside: map[string]string{}}
		for name, relative := range m.Writable {
			place, err := filepath.Abs(relative)
			if err != nil {
				return err
			}
			_ = os.MkdirAll(place, 0o777) // a program that never writes there still runs, and one that does is told why not
			app.Outside[name] = place
		}
		files := app.Over(disk.Available(t.VM))
		disk.Mount(t.VM, files)
		if m.Directory != "" {
			if err := files.Chdir(path.Join(appRoot, m.Directory)); err != nil {
				return err
			}
		}
		if m.HasGems {
			stdlib.PackedGems(t.VM, path.Join(appRoot, gemFolder))
		}
		return runScript(t, o)
	})
}
