//go:build unix

package process

import (
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Clocks need no grant, any more than Time.now does.
func defineClocks(c *vm.Methods) {
	c.ModuleFunction("clock_getres", vm.Ranged(1, 2, processClockGetres))
	c.ModuleFunction("clock_gettime", vm.Ranged(1, 2, processClockGettime))
	c.ModuleFunction("times", vm.Fixed0(processTimes))
}

func clocks() []posix.Constant {
	return append([]posix.Constant{
		{Name: "CLOCK_REALTIME", Value: unix.CLOCK_REALTIME},
		{Name: "CLOCK_MONOTONIC", Value: unix.CLOCK_MONOTONIC},
		{Name: "CLOCK_MONOTONIC_RAW", Value: unix.CLOCK_MONOTONIC_RAW},
		{Name: "CLOCK_PROCESS_CPUTIME_ID", Value: unix.CLOCK_PROCESS_CPUTIME_ID},
		{Name: "CLOCK_THREAD_CPUTIME_ID", Value: unix.CLOCK_THREAD_CPUTIME_ID},
	}, ownClocks()...)
}

// toClock converts the number or the name of a clock. A name such as
// :TIME_BASED_CLOCK_REALTIME asks for a coarser tick than the clock's own.
func toClock(t *vm.Thread, v Value) (id int, tick time.Duration, err error) {
	symbol, ok := v.AsSymbol()
	if !ok {
		id, err = t.ToInt32(v)
		return id, 0, err
	}
	name := symbol.Name()
	if basis, clock, ok := strings.Cut(name, "_BASED_"); ok {
		ticks := map[string]time.Duration{
			"GETTIMEOFDAY": time.Microsecond, "GETRUSAGE": time.Microsecond, "CLOCK": time.Microsecond,
			"TIMES": 10 * time.Millisecond, "TIME": time.Second,
		}
		if tick = ticks[basis]; tick != 0 {
			name = clock
		}
	}
	if id, ok = findConstant(clocks(), name); !ok {
		err = syscall.EINVAL
	}
	return id, tick, err
}

func clockError(t *vm.Thread, err error, function string, clock Value) error {
	return errno.Error(t, err, function+"("+t.Describe(clock)+")")
}

// monotonicStart lets Go's own clock, which needs no system call, stand in for the system's.
var monotonicStart = sync.OnceValues(func() (time.Time, time.Duration) {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return time.Now(), time.Duration(now.Nano())
})

func processClockGettime(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if goClockIsMonotonic && args[0] == object.Int(unix.CLOCK_MONOTONIC) {
		start, reading := monotonicStart()
		return inUnit(t, reading+time.Since(start), vm.Arg(args, 1))
	}
	var now unix.Timespec
	id, tick, err := toClock(t, args[0])
	if err == nil && id == unix.CLOCK_THREAD_CPUTIME_ID { // a goroutine moves between the system's threads
		return inUnit(t, t.RunTime(), vm.Arg(args, 1))
	}
	if err == nil {
		err = unix.ClockGettime(int32(id), &now)
	}
	if err != nil {
		return object.Nil, clockError(t, err, "clock_gettime", args[0])
	}
	return inUnit(t, time.Duration(now.Nano()).Truncate(tick), vm.Arg(args, 1))
}

func processClockGetres(t *vm.Thread, _ Value, args []Value) (Value, error) {
	id, tick, err := toClock(t, args[0])
	if err == nil && tick == 0 {
		var resolution unix.Timespec
		err = clockResolution(int32(id), &resolution)
		tick = time.Duration(resolution.Nano())
	}
	if err != nil {
		return object.Nil, clockError(t, err, "clock_getres", args[0])
	}
	if vm.Arg(args, 1) == object.Intern("hertz").Value() {
		return object.Float(1e9 / float64(tick)), nil
	}
	return inUnit(t, tick, vm.Arg(args, 1))
}

func processTimes(t *vm.Thread, _ Value) (Value, error) {
	var times []Value
	for _, who := range [...]int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		_ = unix.Getrusage(who, &usage) // it fails only for a bad argument
		times = append(times, object.Float(float64(usage.Utime.Nano())/1e9), object.Float(float64(usage.Stime.Nano())/1e9))
	}
	return t.New(t.Builtin("Process::Tms"), vm.Args{Values: times})
}
