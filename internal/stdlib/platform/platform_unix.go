//go:build unix

package platform

import "golang.org/x/sys/unix"

func uname() (values [5]string) {
	var u unix.Utsname
	_ = unix.Uname(&u) // it fails only for a bad pointer
	for i, field := range [...][]byte{u.Sysname[:], u.Nodename[:], u.Release[:], u.Version[:], u.Machine[:]} {
		values[i] = unix.ByteSliceToString(field)
	}
	return values
}

func fcntlNumbers() map[string]int {
	return map[string]int{
		"FD_CLOEXEC": unix.FD_CLOEXEC, "F_DUPFD": unix.F_DUPFD, "F_DUPFD_CLOEXEC": unix.F_DUPFD_CLOEXEC,
		"F_GETFD": unix.F_GETFD, "F_SETFD": unix.F_SETFD, "F_GETFL": unix.F_GETFL, "F_SETFL": unix.F_SETFL,
		"F_GETLK": unix.F_GETLK, "F_SETLK": unix.F_SETLK, "F_SETLKW": unix.F_SETLKW,
		"F_RDLCK": unix.F_RDLCK, "F_WRLCK": unix.F_WRLCK, "F_UNLCK": unix.F_UNLCK,
		"O_ACCMODE": unix.O_ACCMODE, "O_APPEND": unix.O_APPEND, "O_CREAT": unix.O_CREAT, "O_EXCL": unix.O_EXCL,
		"O_NDELAY": unix.O_NDELAY, "O_NOCTTY": unix.O_NOCTTY, "O_NONBLOCK": unix.O_NONBLOCK,
		"O_RDONLY": unix.O_RDONLY, "O_RDWR": unix.O_RDWR, "O_TRUNC": unix.O_TRUNC, "O_WRONLY": unix.O_WRONLY,
	}
}
