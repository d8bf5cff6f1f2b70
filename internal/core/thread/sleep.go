package thread

import (
	"math"
	"time"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSleep(c *vm.Methods) {
	c.ModuleFunction("sleep", vm.Ranged(0, 1, kernelSleep))
}

func kernelSleep(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	start := time.Now()
	if scheduler := activeScheduler(t); !scheduler.IsNil() {
		_, err = blocking.Call(t, scheduler, idKernelSleep, args...)
		return secondsSince(start), err
	}
	limit, err := intervalDeadline(t, vm.Arg(args, 0))
	if err == nil {
		_, err = sleep(t, limit, false)
	}
	return secondsSince(start), err
}

func secondsSince(start time.Time) Value {
	return object.Int(int(math.Round(time.Since(start).Seconds())))
}

// sleep waits for the deadline, or until another thread wakes t.
func sleep(t *vm.Thread, limit deadline, needsOthers bool) (woken bool, err error) {
	for {
		if woken, err = t.Park(limit.remaining(), needsOthers); woken || err != nil || limit.passed() {
			return woken, err
		}
	}
}

// intervalDeadline reads a time interval: nil, a number, or anything with divmod.
func intervalDeadline(t *vm.Thread, v Value) (deadline, error) {
	if v.IsNil() {
		return deadline{}, nil
	}
	seconds, err := intervalSeconds(t, v)
	switch {
	case err != nil:
	case seconds < 0:
		err = t.ArgumentError("time interval must not be negative")
	case math.IsNaN(seconds):
		err = t.NewError(t.Classes.FloatDomainError, "NaN")
	case math.IsInf(seconds, 0):
		err = t.RangeError("Inf out of Time range")
	case seconds >= math.MaxInt64:
		err = t.RangeError("%f out of Time range", seconds)
	}
	return deadlineInSeconds(seconds), err
}

func intervalSeconds(t *vm.Thread, v Value) (float64, error) {
	if v.IsFloat() {
		return v.Float(), nil
	}
	result, err := t.CheckCall(v, object.Intern("divmod"), object.Int(1))
	parts, ok := result.AsArray()
	if err != nil {
		return 0, err
	} else if !ok {
		return 0, t.TypeError("can't convert %s into time interval", t.ClassName(v))
	}
	whole, err := t.ToInt(parts.At(0))
	if err != nil {
		return 0, err
	}
	scaled, err := numeric.Mul(t, parts.At(1), object.Int(1e9))
	if err != nil {
		return 0, err
	}
	nanoseconds, err := t.ToInt(scaled)
	return float64(whole) + float64(nanoseconds)/1e9, err
}
