package posix

import (
	"os"
	"syscall"
	"time"
)

// A browser has no descriptors and no files, so every call here fails. The
// standard streams are Go writers, which never come this way.
const missing = syscall.ENOSYS

// The flags of open(2), which StringIO also takes.
const (
	ReadOnly   = syscall.O_RDONLY
	WriteOnly  = syscall.O_WRONLY
	ReadWrite  = syscall.O_RDWR
	AccessMode = ReadOnly | WriteOnly | ReadWrite
	Append     = syscall.O_APPEND
	Create     = syscall.O_CREAT
	Exclusive  = syscall.O_EXCL
	Truncate   = syscall.O_TRUNC
	NonBlock   = 0o4000
)

// These have Linux's values.
const (
	GetFD, SetFD, GetFL, SetFL = 1, 2, 3, 4
	SeekData, SeekHole         = 3, 4
	CloseOnExec                = 1
	LockNoWait                 = 4
	PipeBuffer                 = 4096
)

func FileConstants() []Constant {
	return []Constant{
		{"RDONLY", ReadOnly}, {"WRONLY", WriteOnly}, {"RDWR", ReadWrite}, {"APPEND", Append},
		{"CREAT", Create}, {"EXCL", Exclusive}, {"NONBLOCK", NonBlock}, {"TRUNC", Truncate},
	}
}

func ErrorNumbers() map[string]syscall.Errno {
	return map[string]syscall.Errno{
		"EACCES": syscall.EACCES, "EAGAIN": syscall.EAGAIN, "EBADF": syscall.EBADF, "EDOM": syscall.EDOM,
		"EEXIST": syscall.EEXIST, "EINPROGRESS": syscall.EINPROGRESS, "EINTR": syscall.EINTR, "EINVAL": syscall.EINVAL,
		"EIO": syscall.EIO, "EISDIR": syscall.EISDIR, "ENOENT": syscall.ENOENT, "ENOSYS": syscall.ENOSYS,
		"ENOTDIR": syscall.ENOTDIR, "EPERM": syscall.EPERM, "EPIPE": syscall.EPIPE, "ERANGE": syscall.ERANGE,
		"ESPIPE": syscall.ESPIPE, "EWOULDBLOCK": syscall.EWOULDBLOCK,
	}
}

type Disk struct{}

type Entry struct {
	Name string
	Type uint32
}

func Read(int, []byte) (int, error)                    { return 0, missing }
func Write(int, []byte) (int, error)                   { return 0, missing }
func Pread(int, []byte, int64) (int, error)            { return 0, missing }
func Pwrite(int, []byte, int64) (int, error)           { return 0, missing }
func Seek(int, int64, int) (int64, error)              { return 0, missing }
func Close(int) error                                  { return missing }
func Dup(int) (int, error)                             { return 0, missing }
func DupTo(int, int) error                             { return missing }
func Fcntl(int, int, int) (int, error)                 { return 0, missing }
func Control(bool, int, int, int, []byte) (int, error) { return 0, missing }
func SetNonblock(int, bool) error                      { return missing }
func IsTerminal(int) bool                              { return false }
func Fsync(int) error                                  { return missing }
func Ftruncate(int, int64) error                       { return missing }
func Fchmod(int, uint32) error                         { return missing }
func Fchown(int, int, int) error                       { return missing }
func Flock(int, int) error                             { return missing }
func Fstat(int) (Stat, error)                          { return Stat{}, missing }
func DeviceNumbers(uint64) (uint32, uint32)            { return 0, 0 }
func Poll([]Watch, time.Duration) error                { return missing }
func Map(int, int64, int, bool, bool) ([]byte, error)  { return nil, missing }
func Unmap([]byte) error                               { return missing }

func (Disk) Open(string, int, uint32) (int, error)   { return 0, missing }
func (Disk) OpenDir(string) (int, error)             { return 0, missing }
func (Disk) Stat(string, bool) (Stat, error)         { return Stat{}, missing }
func (Disk) Access(string, uint32, bool) error       { return missing }
func (Disk) Chmod(string, uint32, bool) error        { return missing }
func (Disk) Chown(string, int, int, bool) error      { return missing }
func (Disk) Utime(string, *[2]time.Time, bool) error { return missing }
func (Disk) Truncate(string, int64) error            { return missing }
func (Disk) Link(string, string) error               { return missing }
func (Disk) Symlink(string, string) error            { return missing }
func (Disk) Rename(string, string) error             { return missing }
func (Disk) Unlink(string) error                     { return missing }
func (Disk) Mkdir(string, uint32) error              { return missing }
func (Disk) Mkfifo(string, uint32) error             { return missing }
func (Disk) Rmdir(string) error                      { return missing }
func (Disk) Chdir(string) error                      { return missing }
func (Disk) Fchdir(int) error                        { return missing }
func (Disk) Chroot(string) error                     { return missing }
func (Disk) Getwd() (string, error)                  { return "", missing }
func (Disk) Umask(int) int                           { return 0 }
func (Disk) Readlink(string) (string, error)         { return "", missing }
func ReadDir(int) ([]Entry, error)                   { return nil, missing }

func Pipe() ([2]int, error)                           { return [2]int{}, missing }
func (Disk) Birthtime(int, string) (time.Time, error) { return time.Time{}, missing }
func IsNameless(int) bool                             { return false }
func WriteNow(int, []byte) (int, error)               { return 0, missing }
func HasWriter(int) (bool, error)                     { return false, missing }
func Advise(int, int64, int64, int) error             { return missing }
func StartNotifier() error                            { return missing }
func Notify([]Watch, chan<- struct{}) error           { return missing }
func StopNotify([]Watch, chan<- struct{})             {}
func ReadTimeout(int) (time.Duration, bool)           { return 0, false }
func Identity(os.FileInfo) (_, _ uint64)              { return 0, 0 }

// ReadPastEnd is never needed here.
func ReadPastEnd(int, []byte) (int, error) { return 0, missing }
