package process

import (
	"slices"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The clocks have Linux's numbers. A browser tells no CPU time, so that is the time for which Ruby threads have run.
const realtime, monotonic, processTime, threadTime = 0, 1, 2, 3

var clocks = []posix.Constant{
	{Name: "CLOCK_REALTIME", Value: realtime},
	{Name: "CLOCK_MONOTONIC", Value: monotonic},
	{Name: "CLOCK_PROCESS_CPUTIME_ID", Value: processTime},
	{Name: "CLOCK_THREAD_CPUTIME_ID", Value: threadTime},
}

var started = time.Now()

func processClockGettime(t *vm.Thread, _ object.Value, args []object.Value) (_ object.Value, err error) {
	var id int
	if name, ok := args[0].AsSymbol(); ok {
		id = slices.IndexFunc(clocks, func(clock posix.Constant) bool { return clock.Name == name.Name() })
	} else {
		id, err = t.ToInt32(args[0])
	}
	var reading time.Duration
	switch {
	case err != nil:
		return object.Nil, err
	case id == realtime:
		reading = time.Duration(time.Now().UnixNano())
	case id == monotonic:
		reading = time.Since(started)
	case id == processTime:
		reading = t.BusyTime()
	case id == threadTime:
		reading = t.RunTime()
	default:
		return object.Nil, errno.Error(t, syscall.EINVAL, "clock_gettime("+t.Describe(args[0])+")")
	}
	return inUnit(t, reading, vm.Arg(args, 1))
}

func processTimes(t *vm.Thread, _ object.Value) (object.Value, error) {
	none := object.Float(0)
	return t.New(t.Builtin("Process::Tms"), vm.Args{Values: []object.Value{object.Float(t.BusyTime().Seconds()), none, none, none}})
}
