package process

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

const (
	maxGroups   = 65536
	signalCount = 65 // NSIG

	goClockIsMonotonic = true // it is CLOCK_MONOTONIC
	hasSavedIDs        = true
	limitsChildren     = true
)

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

// setPriority is setpriority(2). Linux applies that to one thread, and Ruby code runs on any of Go's.
func setPriority(which, who, priority int) error {
	err := unix.Setpriority(which, who, priority)
	if err != nil || which != unix.PRIO_PROCESS || who != 0 && who != os.Getpid() {
		return err
	}
	for known := 0; ; { // until no thread has started meanwhile
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil || len(threads) == known {
			return err
		}
		known = len(threads)
		for _, entry := range threads {
			id, _ := strconv.Atoi(entry.Name())
			_ = unix.Setpriority(which, id, priority) // it may have ended
		}
	}
}

// setTitle writes over the command line that ps shows, and if need be the
// environment after it, of which Go keeps a copy. proc_pid_stat(5) gives their bounds.
func setTitle(title string) {
	stat, _ := os.ReadFile("/proc/self/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer memory.Close()
	var bounds [4]int64 // the start and end of the arguments, and of the environment
	for i := 0; i < len(bounds) && 45+i < len(fields); i++ {
		bounds[i], _ = strconv.ParseInt(fields[45+i], 10, 64)
	}
	if bounds[0] == 0 || bounds[1] != bounds[2] {
		return
	}
	for i, arg := range os.Args { // Go does not copy these
		os.Args[i] = strings.Clone(arg)
	}
	title = title[:min(len(title), int(bounds[3]-bounds[0])-1)]
	text := make([]byte, max(len(title)+1, int(bounds[1]-bounds[0])))
	copy(text, title)
	_, _ = memory.WriteAt(text, bounds[0])
}

// useSystemAction takes Go's handler off sig, and reports whether it could.
func useSystemAction(sig syscall.Signal) bool {
	var action [4]uint64 // all zero: SIG_DFL
	_, _, failure := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
	return failure == 0
}

// fatalSignals end a process by default, whereas Go ignores them or prints its goroutines.
var fatalSignals = []syscall.Signal{unix.SIGABRT, unix.SIGXCPU, unix.SIGXFSZ, unix.SIGIO, unix.SIGPWR}

// harmlessSignals do nothing by default.
var harmlessSignals = []syscall.Signal{unix.SIGURG, unix.SIGWINCH, unix.SIGCONT}

// stopSignal is WSTOPSIG, if WIFSTOPPED.
func stopSignal(bits unix.WaitStatus) (syscall.Signal, bool) {
	return bits.StopSignal(), bits.Stopped()
}

// startLimited starts a child with limits of its own. Go runs no code of ours
// between fork and exec, so the child is traced: that stops it before its first instruction.
func startLimited(limits map[int]unix.Rlimit, attr *syscall.ProcAttr, start func() (int, error)) (int, error) {
	runtime.LockOSThread() // only the thread that forks may release it
	defer runtime.UnlockOSThread()
	attr.Sys.Ptrace = true
	pid, err := start()
	if err != nil {
		return 0, err
	}
	_, err = unix.Wait4(pid, nil, 0, nil)
	for _, resource := range slices.Sorted(maps.Keys(limits)) {
		limit := limits[resource]
		err = cmp.Or(err, unix.Prlimit(pid, resource, &limit, nil))
	}
	if err != nil {
		_ = unix.Kill(pid, unix.SIGKILL)
		_, _ = unix.Wait4(pid, nil, 0, nil)
		return pid, err
	}
	return pid, unix.PtraceDetach(pid)
}
