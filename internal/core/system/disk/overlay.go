package disk

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
)

var inodeSeed = maphash.MakeSeed()

type overlay struct {
	FS
	files fs.FS
	find  func(path string) (name string, ok bool)
}

// Overlay returns base with files laid over it, to be read only. find gives the
// name in files that a path stands for, if any.
func Overlay(base FS, files fs.FS, find func(path string) (name string, ok bool)) FS {
	return overlay{base, files, find}
}

// ReadOnly returns the file system whose "/" is files.
func ReadOnly(files fs.FS) FS {
	return Overlay(Confine(nil), files, func(path string) (string, bool) { return inside(path), true })
}

// Open gives a descriptor of a copy, since IO works on descriptors.
func (o overlay) Open(path string, flags int, perm uint32) (int, error) {
	name, ok := o.find(path)
	if !ok {
		return o.FS.Open(path, flags, perm)
	}
	if flags&posix.AccessMode != posix.ReadOnly || flags&os.O_CREATE != 0 {
		return 0, syscall.EROFS
	}
	contents, err := fs.ReadFile(o.files, name)
	if err != nil {
		return 0, number(err)
	}
	return descriptorOf(contents)
}

// OpenDir gives a descriptor of a file that holds the names, separated by slashes.
func (o overlay) OpenDir(path string) (int, error) {
	name, ok := o.find(path)
	if !ok {
		return o.FS.OpenDir(path)
	}
	entries, err := fs.ReadDir(o.files, name)
	if err != nil {
		return 0, number(err)
	}
	names := []byte("./..")
	for _, entry := range entries {
		names = append(append(names, '/'), entry.Name()...)
	}
	return descriptorOf(names)
}

func (o overlay) ReadDir(fd int) (entries []posix.Entry, err error) {
	stat, err := posix.Fstat(fd)
	if stat.Type() != posix.TypeRegular {
		return o.FS.ReadDir(fd)
	}
	names := make([]byte, stat.Size)
	if err == nil {
		_, err = posix.Read(fd, names)
	}
	for name := range strings.SplitSeq(string(names), "/") {
		entries = append(entries, posix.Entry{Name: name})
	}
	return entries, err
}

func (o overlay) Stat(path string, follow bool) (posix.Stat, error) {
	name, ok := o.find(path)
	if !ok {
		return o.FS.Stat(path, follow)
	}
	info, err := fs.Stat(o.files, name)
	if err != nil {
		return posix.Stat{}, number(err)
	}
	stat := statOf(info)
	stat.Mode = stat.Mode&^0o222 | 0o444
	if stat.Ino == 0 { // without one, all files would be File.identical?
		stat.Ino = maphash.String(inodeSeed, name)
	}
	return stat, nil
}

func (o overlay) Access(path string, mode uint32, real bool) error {
	if _, ok := o.find(path); !ok {
		return o.FS.Access(path, mode, real)
	}
	stat, err := o.Stat(path, true)
	return cmp.Or(err, permits(stat, mode))
}

func (o overlay) Readlink(path string) (string, error) {
	if _, ok := o.find(path); ok {
		return "", syscall.EINVAL
	}
	return o.FS.Readlink(path)
}

// number turns an error of package fs or os into an error number.
func number(err error) error {
	switch n, ok := errno.Of(err); {
	case err == nil:
		return nil
	case ok:
		return n
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT
	}
	return syscall.EACCES
}

func statOf(info fs.FileInfo) posix.Stat {
	kind := map[fs.FileMode]uint32{0: posix.TypeRegular, fs.ModeDir: posix.TypeDir, fs.ModeSymlink: posix.TypeSymlink, fs.ModeNamedPipe: posix.TypeFIFO}
	changed := info.ModTime()
	device, inode := posix.Identity(info)
	return posix.Stat{Dev: device, Ino: inode, Mode: kind[info.Mode().Type()] | uint32(info.Mode().Perm()), Size: info.Size(), Nlink: 1, Atime: changed, Mtime: changed, Ctime: changed}
}

// permits asks the owner's permission bits.
func permits(stat posix.Stat, mode uint32) error {
	if stat.Mode>>6&mode != mode {
		return syscall.EACCES
	}
	return nil
}

// detach closes file, and returns another descriptor for what it had open.
func detach(file *os.File) (int, error) {
	defer file.Close()
	return posix.Dup(int(file.Fd()))
}

func descriptorOf(contents []byte) (int, error) {
	file, err := unnamedFile()
	if err != nil {
		return 0, number(err)
	}
	if _, err = file.Write(contents); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return 0, number(errors.Join(err, file.Close()))
	}
	return detach(file)
}

// Real returns the absolute path with its links followed, where fs has any, or as it is if that fails.
func Real(fs FS, path string) string {
	if m, ok := fs.(*mounted); ok {
		fs = m.FS
	}
	for {
		o, ok := fs.(overlay)
		if !ok {
			break
		}
		if _, laidOver := o.find(path); laidOver {
			return path
		}
		fs = o.FS
	}
	if fs == (posix.Disk{}) {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
	}
	return path
}
