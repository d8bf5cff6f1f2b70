package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

const (
	maxGroups   = 16
	signalCount = 32 // NSIG

	// Go's clock stops while the machine sleeps, and this system's CLOCK_MONOTONIC does not.
	goClockIsMonotonic = false
	hasSavedIDs        = false // that a call can set
	limitsChildren     = false
)

func ownClocks() []posix.Constant {
	return []posix.Constant{
		{Name: "CLOCK_MONOTONIC_RAW_APPROX", Value: unix.CLOCK_MONOTONIC_RAW_APPROX},
		{Name: "CLOCK_UPTIME_RAW", Value: unix.CLOCK_UPTIME_RAW},
		{Name: "CLOCK_UPTIME_RAW_APPROX", Value: unix.CLOCK_UPTIME_RAW_APPROX},
	}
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

// niceness restores the sign, which package unix does not extend from the C int.
func niceness(priority int) int { return int(int32(priority)) }

// setTitle does nothing: this system has no call for it.
func setTitle(string) {}

func setPriority(which, who, priority int) error { return unix.Setpriority(which, who, priority) }

func useSystemAction(syscall.Signal) bool { return false }

var fatalSignals = []syscall.Signal{unix.SIGABRT, unix.SIGXCPU, unix.SIGXFSZ}

// harmlessSignals do nothing by default.
var harmlessSignals = []syscall.Signal{unix.SIGURG, unix.SIGWINCH, unix.SIGCONT, unix.SIGIO, unix.SIGINFO}

// stopSignal is WSTOPSIG, if WIFSTOPPED. Package unix follows other BSDs, where 17 and not 19 marks a child that has continued.
func stopSignal(bits unix.WaitStatus) (syscall.Signal, bool) {
	sig := syscall.Signal(bits >> 8 & 0xff)
	return sig, bits&0x7f == 0x7f && sig != unix.SIGCONT
}

// startLimited fails: this system cannot set the limits of another process.
func startLimited(map[int]unix.Rlimit, *syscall.ProcAttr, func() (int, error)) (int, error) {
	return 0, unix.ENOSYS
}
