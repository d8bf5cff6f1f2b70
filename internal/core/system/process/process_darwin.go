package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

const maxGroups = 16

func ownClocks() []posix.Constant {
	return []posix.Constant{{Name: "CLOCK_UPTIME_RAW", Value: unix.CLOCK_UPTIME_RAW}}
}

func ownResources() []posix.Constant { return nil }

func signalAliases() map[string]syscall.Signal { return map[string]syscall.Signal{"IOT": unix.SIGABRT} }

// clockResolution gives the microsecond that this system's portable clocks tick in.
func clockResolution(id int32, into *unix.Timespec) error {
	err := unix.ClockGettime(id, into)
	*into = unix.Timespec{Nsec: 1000}
	return err
}

func setUserIDs(real, effective, _ int) error  { return syscall.Setreuid(real, effective) }
func setGroupIDs(real, effective, _ int) error { return syscall.Setregid(real, effective) }

func niceness(priority int) int { return priority }

// setTitle does nothing: this system has no call for it.
func setTitle(string) {}

func setPriority(which, who, priority int) error { return unix.Setpriority(which, who, priority) }

func useSystemAction(syscall.Signal) bool { return false }

var fatalSignals = []syscall.Signal{unix.SIGABRT, unix.SIGXCPU, unix.SIGXFSZ}

// startLimited fails: this system cannot set the limits of another process.
func startLimited(map[int]unix.Rlimit, *syscall.ProcAttr, func() (int, error)) (int, error) {
	return 0, unix.ENOSYS
}
