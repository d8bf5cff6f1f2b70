package process

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

const maxGroups = 65536

func ownClocks() []posix.Constant {
	return []posix.Constant{
		{Name: "CLOCK_REALTIME_COARSE", Value: unix.CLOCK_REALTIME_COARSE},
		{Name: "CLOCK_MONOTONIC_COARSE", Value: unix.CLOCK_MONOTONIC_COARSE},
		{Name: "CLOCK_BOOTTIME", Value: unix.CLOCK_BOOTTIME},
		{Name: "CLOCK_REALTIME_ALARM", Value: unix.CLOCK_REALTIME_ALARM},
		{Name: "CLOCK_BOOTTIME_ALARM", Value: unix.CLOCK_BOOTTIME_ALARM},
		{Name: "CLOCK_TAI", Value: unix.CLOCK_TAI},
	}
}

func ownResources() []posix.Constant {
	return []posix.Constant{
		{Name: "RLIMIT_SIGPENDING", Value: unix.RLIMIT_SIGPENDING},
		{Name: "RLIMIT_MSGQUEUE", Value: unix.RLIMIT_MSGQUEUE},
		{Name: "RLIMIT_NICE", Value: unix.RLIMIT_NICE},
		{Name: "RLIMIT_RTPRIO", Value: unix.RLIMIT_RTPRIO},
		{Name: "RLIMIT_RTTIME", Value: unix.RLIMIT_RTTIME},
	}
}

func signalAliases() map[string]syscall.Signal {
	return map[string]syscall.Signal{"IOT": unix.SIGABRT, "CLD": unix.SIGCHLD, "POLL": unix.SIGIO}
}

func clockResolution(id int32, into *unix.Timespec) error { return unix.ClockGetres(id, into) }

func setUserIDs(real, effective, saved int) error  { return syscall.Setresuid(real, effective, saved) }
func setGroupIDs(real, effective, saved int) error { return syscall.Setresgid(real, effective, saved) }

// niceness undoes the shift by which the system call avoids a negative result.
func niceness(priority int) int { return 20 - priority }

// setTitle sets the short name that ps and top show. The command line itself belongs to Go's runtime.
func setTitle(title string) { _ = os.WriteFile("/proc/self/comm", []byte(title), 0) }

// limitChild sets a limit of another process.
func limitChild(pid, resource int, limit *unix.Rlimit) error {
	return unix.Prlimit(pid, resource, limit, nil)
}
