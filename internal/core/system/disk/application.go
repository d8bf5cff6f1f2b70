package disk

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

// An Application is the files inside a built executable.
type Application struct {
	Files fs.FS
	Root  string // the absolute path at which they appear
	// Home is the name in Files of the folder that the build ran in. A relative
	// path that the disk lacks means what it meant there.
	Home string
	// Outside maps some names in Files to the absolute paths on disk that they stand for.
	Outside map[string]string
}

// mounted is a file system with an Application in it. The system cannot enter
// a folder of that, so such a working directory is only remembered here.
type mounted struct {
	FS      // the overlay
	app     Application
	entered atomic.Pointer[string]
}

// Over returns base with a added to it.
func (a Application) Over(base FS) FS {
	return &mounted{app: a, FS: Overlay(base, a.Files, func(file string) (string, bool) {
		if filepath.IsAbs(file) {
			return a.name(file)
		}
		name := path.Join(a.Home, file)
		if _, err := base.Stat(file, false); err == nil {
			return name, false
		}
		_, err := fs.Stat(a.Files, name)
		return name, err == nil
	})}
}

// name returns the name in a.Files of an absolute path, if that lies under a.Root.
func (a Application) name(file string) (string, bool) {
	name, inside := strings.CutPrefix(filepath.Clean(file)+"/", a.Root+"/")
	return path.Clean(name), inside
}

// place returns file as the overlay must be asked for it.
func (m *mounted) place(file string) string {
	if directory := m.entered.Load(); directory != nil && file != "" && !filepath.IsAbs(file) {
		file = filepath.Join(*directory, file)
	}
	if name, inside := m.app.name(file); inside {
		for folder := name; folder != "."; folder = path.Dir(folder) {
			if real, ok := m.app.Outside[folder]; ok {
				return real + name[len(folder):]
			}
		}
	}
	return file
}

// change calls fn with the place of file, unless that is inside the executable.
func (m *mounted) change(file string, fn func(place string) error) error {
	place := m.place(file)
	if _, inside := m.app.name(place); inside {
		return syscall.EROFS
	}
	return fn(place)
}

func (m *mounted) Getwd() (string, error) {
	if directory := m.entered.Load(); directory != nil {
		return *directory, nil
	}
	return m.FS.Getwd()
}

func (m *mounted) Chdir(file string) error {
	place := m.place(file)
	if _, inside := m.app.name(place); !inside {
		return m.left(m.FS.Chdir(place))
	}
	if stat, err := m.FS.Stat(place, true); err != nil || stat.Type() != posix.TypeDir {
		return cmp.Or(err, error(syscall.ENOTDIR))
	}
	m.entered.Store(new(filepath.Clean(place)))
	return nil
}

func (m *mounted) Fchdir(fd int) error { return m.left(m.FS.Fchdir(fd)) }

func (m *mounted) left(err error) error {
	if err == nil {
		m.entered.Store(nil)
	}
	return err
}

func (m *mounted) Open(file string, flags int, perm uint32) (int, error) {
	return m.FS.Open(m.place(file), flags, perm)
}

func (m *mounted) Stat(file string, follow bool) (posix.Stat, error) {
	return m.FS.Stat(m.place(file), follow)
}

func (m *mounted) Birthtime(fd int, file string) (time.Time, error) {
	return m.FS.Birthtime(fd, m.place(file))
}

func (m *mounted) Access(file string, mode uint32, real bool) error {
	return m.FS.Access(m.place(file), mode, real)
}

func (m *mounted) Chmod(file string, mode uint32, follow bool) error {
	return m.change(file, func(place string) error { return m.FS.Chmod(place, mode, follow) })
}

func (m *mounted) Chown(file string, uid, gid int, follow bool) error {
	return m.change(file, func(place string) error { return m.FS.Chown(place, uid, gid, follow) })
}

func (m *mounted) Utime(file string, times *[2]time.Time, follow bool) error {
	return m.change(file, func(place string) error { return m.FS.Utime(place, times, follow) })
}

func (m *mounted) Truncate(file string, size int64) error {
	return m.change(file, func(place string) error { return m.FS.Truncate(place, size) })
}

func (m *mounted) Link(from, to string) error {
	return m.change(to, func(place string) error { return m.FS.Link(m.place(from), place) })
}

func (m *mounted) Symlink(from, to string) error {
	return m.change(to, func(place string) error { return m.FS.Symlink(from, place) })
}

func (m *mounted) Rename(from, to string) error {
	return m.change(from, func(from string) error {
		return m.change(to, func(to string) error { return m.FS.Rename(from, to) })
	})
}

func (m *mounted) Mkdir(file string, mode uint32) error {
	return m.change(file, func(place string) error { return m.FS.Mkdir(place, mode) })
}

func (m *mounted) Mkfifo(file string, mode uint32) error {
	return m.change(file, func(place string) error { return m.FS.Mkfifo(place, mode) })
}

func (m *mounted) OpenDir(file string) (int, error)     { return m.FS.OpenDir(m.place(file)) }
func (m *mounted) Readlink(file string) (string, error) { return m.FS.Readlink(m.place(file)) }
func (m *mounted) Unlink(file string) error             { return m.change(file, m.FS.Unlink) }
func (m *mounted) Rmdir(file string) error              { return m.change(file, m.FS.Rmdir) }
func (m *mounted) Chroot(file string) error             { return m.change(file, m.FS.Chroot) }
