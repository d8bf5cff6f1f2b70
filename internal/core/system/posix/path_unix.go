//go:build unix

package posix

import (
	"encoding/binary"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Disk is the operating system's own file system.
type Disk struct{}

// Open is open(2), for a descriptor that is closed on exec.
func (Disk) Open(path string, flags int, perm uint32) (int, error) {
	return retry(func() (int, error) { return unix.Open(path, flags|unix.O_CLOEXEC, perm) })
}

// OpenDir opens a directory for [ReadDir].
func (d Disk) OpenDir(path string) (int, error) {
	return d.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
}

// Stat is stat(2), or lstat(2) unless follow.
func (Disk) Stat(path string, follow bool) (Stat, error) {
	var s unix.Stat_t
	err := unix.Fstatat(unix.AT_FDCWD, path, &s, followFlag(follow))
	return convertStat(&s), err
}

func followFlag(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

// Access is access(2), for the real or the effective user.
func (Disk) Access(path string, mode uint32, real bool) error {
	if real || unix.Getuid() == unix.Geteuid() && unix.Getgid() == unix.Getegid() {
		return unix.Access(path, mode)
	}
	return unix.Faccessat(unix.AT_FDCWD, path, mode, unix.AT_EACCESS)
}

// Chmod is chmod(2).
func (Disk) Chmod(path string, mode uint32, follow bool) error {
	return unix.Fchmodat(unix.AT_FDCWD, path, mode, followFlag(follow))
}

// Chown is chown(2).
func (Disk) Chown(path string, uid, gid int, follow bool) error {
	return unix.Fchownat(unix.AT_FDCWD, path, uid, gid, followFlag(follow))
}

// Utime sets the times of last access and modification, to now if times is nil.
func (Disk) Utime(path string, times *[2]time.Time, follow bool) error {
	var specs []unix.Timespec
	if times != nil {
		for _, at := range times {
			specs = append(specs, unix.Timespec{Sec: at.Unix(), Nsec: int64(at.Nanosecond())})
		}
	}
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, specs, followFlag(follow))
}

// Truncate is truncate(2).
func (Disk) Truncate(path string, size int64) error { return unix.Truncate(path, size) }

// Link is link(2).
func (Disk) Link(from, to string) error { return unix.Link(from, to) }

// Symlink is symlink(2).
func (Disk) Symlink(from, to string) error { return unix.Symlink(from, to) }

// Rename is rename(2).
func (Disk) Rename(from, to string) error { return unix.Rename(from, to) }

// Unlink is unlink(2).
func (Disk) Unlink(path string) error { return unix.Unlink(path) }

// Mkdir is mkdir(2).
func (Disk) Mkdir(path string, mode uint32) error { return unix.Mkdir(path, mode) }

// Mkfifo is mkfifo(3).
func (Disk) Mkfifo(path string, mode uint32) error { return unix.Mkfifo(path, mode) }

// Rmdir is rmdir(2).
func (Disk) Rmdir(path string) error { return unix.Rmdir(path) }

// Chdir is chdir(2).
func (Disk) Chdir(path string) error { return unix.Chdir(path) }

// Fchdir is fchdir(2).
func (Disk) Fchdir(fd int) error { return unix.Fchdir(fd) }

// Chroot is chroot(2).
func (Disk) Chroot(path string) error { return unix.Chroot(path) }

// Getwd is getcwd(3).
func (Disk) Getwd() (string, error) { return unix.Getwd() }

// Umask is umask(2).
func (Disk) Umask(mask int) int { return unix.Umask(mask) }

// Readlink is readlink(2).
func (Disk) Readlink(path string) (string, error) {
	for size := 256; ; size *= 2 {
		b := make([]byte, size)
		if n, err := unix.Readlink(path, b); err != nil || n < size {
			return string(b[:max(n, 0)]), err
		}
	}
}

// Entry is a name in a directory. Its Type is zero if the file system does not tell.
type Entry struct {
	Name string
	Type uint32
}

// ReadDir returns the rest of an open directory, with "." and "..".
func ReadDir(fd int) ([]Entry, error) {
	var entries []Entry
	buffer := make([]byte, 8192)
	for {
		n, err := retry(func() (int, error) { return unix.ReadDirent(fd, buffer) })
		if err != nil || n == 0 {
			return entries, err
		}
		entries = appendEntries(entries, buffer[:n])
		if n > len(buffer)/2 { // on macOS, package unix reads from the first entry each time
			buffer = make([]byte, 2*len(buffer))
		}
	}
}

func appendEntries(entries []Entry, records []byte) []Entry {
	var layout unix.Dirent
	for len(records) > 0 {
		size := binary.NativeEndian.Uint16(records[unsafe.Offsetof(layout.Reclen):])
		name := unix.ByteSliceToString(records[unsafe.Offsetof(layout.Name):size])
		entries = append(entries, Entry{name, uint32(records[unsafe.Offsetof(layout.Type)]) << 12})
		records = records[size:]
	}
	return entries
}
