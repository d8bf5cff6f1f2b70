package disk

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/vm"
)

// FS is every call that takes a path. [posix.Disk] is the real file system;
// [Confine] and [Overlay] make others. Their errors are error numbers.
type FS interface {
	Open(path string, flags int, perm uint32) (fd int, err error)
	OpenDir(path string) (fd int, err error)
	ReadDir(fd int) ([]posix.Entry, error)
	Stat(path string, follow bool) (posix.Stat, error)
	Birthtime(fd int, path string) (time.Time, error)
	Access(path string, mode uint32, real bool) error
	Readlink(path string) (string, error)
	Getwd() (string, error)

	Chmod(path string, mode uint32, follow bool) error
	Chown(path string, uid, gid int, follow bool) error
	Utime(path string, times *[2]time.Time, follow bool) error
	Truncate(path string, size int64) error
	Link(from, to string) error
	Symlink(from, to string) error
	Rename(from, to string) error
	Unlink(path string) error
	Mkdir(path string, mode uint32) error
	Mkfifo(path string, mode uint32) error
	Rmdir(path string) error
	Chdir(path string) error
	Fchdir(fd int) error
	Chroot(path string) error
	Umask(mask int) int
}

var mounts = vm.NewState[FS]()

// Mount gives m a file system in place of the real one. It needs no grant.
func Mount(m *vm.VM, fs FS) { *mounts.Of(m) = fs }

// Available returns the file system of m, or nil if it has none.
func Available(m *vm.VM) FS {
	if fs := *mounts.Of(m); fs != nil || !host.Of(m).Has(host.Files) {
		return fs
	}
	return posix.Disk{}
}

// Of returns the file system of t's VM, or raises SecurityError.
func Of(t *vm.Thread) (FS, error) {
	if fs := Available(t.VM); fs != nil {
		return fs, nil
	}
	return Confine(nil), host.Require(t, host.Files)
}

// ReadFile returns the contents of a file.
func ReadFile(fs FS, path string) ([]byte, error) {
	fd, err := fs.Open(path, posix.ReadOnly, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), path)
	defer file.Close()
	return io.ReadAll(file)
}

// Absolute returns path as seen from the working directory of m.
func Absolute(m *vm.VM, path string) string {
	directory := ""
	if fs := Available(m); fs != nil && !filepath.IsAbs(path) {
		directory, _ = fs.Getwd() // without one, the path is not found
	}
	return filepath.Join(cmp.Or(directory, "/"), path)
}

// confined is a file system whose "/" is an os.Root, or that is empty and read-only if root is nil.
type confined struct{ root *os.Root }

// Confine returns the file system inside root. Its working directory is always "/".
func Confine(root *os.Root) FS { return confined{root} }

// at applies fn to path as os.Root names it. The root itself refuses any link that leads out.
func (c confined) at(path string, fn func(name string) error) error {
	if c.root == nil {
		return syscall.EROFS
	}
	return number(fn(inside(path)))
}

func inside(path string) string { return cmp.Or(filepath.Clean("/" + path)[1:], ".") }

func (c confined) Open(path string, flags int, perm uint32) (fd int, err error) {
	err = c.at(path, func(name string) error {
		file, err := c.root.OpenFile(name, flags, os.FileMode(perm)&os.ModePerm)
		if err == nil {
			fd, err = detach(file)
		}
		return err
	})
	return fd, err
}

func (c confined) OpenDir(path string) (int, error) {
	if stat, err := c.Stat(path, true); err != nil || stat.Type() != posix.TypeDir {
		return 0, cmp.Or(err, error(syscall.ENOTDIR))
	}
	return c.Open(path, posix.ReadOnly, 0)
}

func (confined) ReadDir(fd int) ([]posix.Entry, error) { return posix.ReadDir(fd) }

func (c confined) Stat(path string, follow bool) (stat posix.Stat, err error) {
	err = c.at(path, func(name string) error {
		info, err := c.root.Lstat(name)
		if follow {
			info, err = c.root.Stat(name)
		}
		if err == nil {
			stat = statOf(info)
		}
		return err
	})
	return stat, err
}

func (c confined) Access(path string, mode uint32, _ bool) error {
	stat, err := c.Stat(path, true)
	return cmp.Or(err, permits(stat, mode))
}

func (c confined) Readlink(path string) (target string, err error) {
	err = c.at(path, func(name string) (err error) {
		target, err = c.root.Readlink(name)
		return err
	})
	return target, err
}

func (c confined) Chmod(path string, mode uint32, _ bool) error {
	return c.at(path, func(name string) error { return c.root.Chmod(name, os.FileMode(mode)&os.ModePerm) })
}

func (c confined) Utime(path string, times *[2]time.Time, _ bool) error {
	times = cmp.Or(times, &[2]time.Time{time.Now(), time.Now()})
	return c.at(path, func(name string) error { return c.root.Chtimes(name, times[0], times[1]) })
}

func (c confined) Truncate(path string, size int64) error {
	return c.at(path, func(name string) error {
		file, err := c.root.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(file.Truncate(size), file.Close())
	})
}

func (c confined) Link(from, to string) error {
	return c.at(from, func(name string) error { return c.root.Link(name, inside(to)) })
}

func (c confined) Rename(from, to string) error {
	return c.at(from, func(name string) error { return c.root.Rename(name, inside(to)) })
}

func (c confined) remove(path string, directory bool, otherwise syscall.Errno) error {
	if stat, err := c.Stat(path, false); err != nil || (stat.Type() == posix.TypeDir) != directory {
		return cmp.Or(err, error(otherwise))
	}
	return c.at(path, c.root.Remove)
}

func (c confined) Unlink(path string) error { return c.remove(path, false, syscall.EISDIR) }
func (c confined) Rmdir(path string) error  { return c.remove(path, true, syscall.ENOTDIR) }

func (c confined) Mkdir(path string, mode uint32) error {
	return c.at(path, func(name string) error { return c.root.Mkdir(name, os.FileMode(mode)&os.ModePerm) })
}

func (confined) Getwd() (string, error) { return "/", nil }
func (confined) Umask(int) int          { return 0o022 }

// These would reach past the root: the host might follow a link, or block on a FIFO.
func (confined) Symlink(_, _ string) error                { return syscall.EPERM }
func (confined) Chown(string, int, int, bool) error       { return syscall.EPERM }
func (confined) Mkfifo(string, uint32) error              { return syscall.EPERM }
func (confined) Chdir(string) error                       { return syscall.EPERM }
func (confined) Fchdir(int) error                         { return syscall.EPERM }
func (confined) Chroot(string) error                      { return syscall.EPERM }
func (confined) Birthtime(int, string) (time.Time, error) { return time.Time{}, syscall.ENOSYS }
