package stream

import (
	"cmp"
	"math"
	"time"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineWaiting(c *vm.Methods) {
	c.Singleton().Define("select", vm.Ranged(1, 4, ioSelect))
	c.Define("timeout", vm.Fixed0(ioTimeout))
	c.Define("timeout=", vm.Fixed1(ioSetTimeout))
	c.Define("wait", vm.Ranged(0, vm.Unlimited, ioWait))
	c.Define("wait_priority", vm.Ranged(0, 1, ioWaitPriority))
	c.Define("wait_readable", vm.Ranged(0, 1, ioWaitReadable))
	c.Define("wait_writable", vm.Ranged(0, 1, ioWaitWritable))
}

// toTimeout converts a number of seconds; nil means to wait for ever.
func toTimeout(t *vm.Thread, v Value) (time.Duration, error) {
	if v.IsNil() {
		return vm.Forever, nil
	}
	if !t.IsA(v, t.Classes.Numeric) {
		return 0, t.TypeError("can't convert %s into time interval", t.ClassName(v))
	}
	seconds, err := t.ToFloat(v)
	switch {
	case seconds < 0:
		return 0, t.ArgumentError("time interval must not be negative")
	case math.IsNaN(seconds):
		return 0, t.NewError(t.Classes.FloatDomainError, "NaN out of Time range")
	case seconds > 1e9:
		return vm.Forever, err
	}
	return time.Duration(seconds * float64(time.Second)), err
}

func ioTimeout(t *vm.Thread, f *IO) (Value, error) { return f.timeout, f.checkInitialized(t) }

func ioSetTimeout(t *vm.Thread, f *IO, v Value) (Value, error) {
	_, err := toTimeout(t, v)
	if err = cmp.Or(err, f.checkInitialized(t)); err == nil {
		f.timeout = v
	}
	return f.Value(), err
}

// waitFor returns those of events that come in time.
func (f *IO) waitFor(t *vm.Thread, events posix.Events, limit Value) (posix.Events, error) {
	if err := f.checkOpen(t); err != nil {
		return 0, err
	}
	ready, err := f.await(t, events, limit)
	return ready, errno.Error(t, err, "")
}

// selfIfReady is waitFor with the result that most of the wait methods have.
func (f *IO) selfIfReady(t *vm.Thread, events posix.Events, limit Value) (Value, error) {
	if events&posix.Readable != 0 && f.in.len()+f.text.len() > 0 {
		return object.True, nil
	}
	if ready, err := f.waitFor(t, events, limit); ready == 0 {
		return object.Nil, err
	}
	return f.Value(), nil
}

func ioWaitReadable(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if err := f.checkReadable(t); err != nil {
		return object.Nil, err
	}
	return f.selfIfReady(t, posix.Readable, vm.Arg(args, 0))
}

func ioWaitPriority(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if err := f.checkByteReadable(t); err != nil || f.in.len() > 0 {
		return object.True, err
	}
	return f.selfIfReady(t, posix.Priority, vm.Arg(args, 0))
}

func ioWaitWritable(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if err := f.Writer().CheckWritable(t); err != nil {
		return object.Nil, err
	}
	return f.Writer().selfIfReady(t, posix.Writable, vm.Arg(args, 0))
}

// ioWait takes either events and a timeout, or in any order a timeout and the names of modes.
func ioWait(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if len(args) == 2 && !args[0].Is(object.KindSymbol) && !args[1].Is(object.KindSymbol) {
		return f.waitForEvents(t, args[0], args[1])
	}
	events, limit := posix.Events(0), object.Undef
	for _, arg := range args {
		name, ok := arg.AsSymbol()
		if !ok {
			if !limit.IsUndef() {
				return object.Nil, t.ArgumentError("timeout given more than once")
			}
			limit = arg
			continue
		}
		switch name.Name() {
		case "r", "read", "readable":
			events |= posix.Readable
		case "w", "write", "writable":
			events |= posix.Writable
		case "rw", "read_write", "readable_writable":
			events |= posix.Readable | posix.Writable
		default:
			return object.Nil, t.ArgumentError("unsupported mode: %s", name)
		}
	}
	if limit.IsUndef() {
		limit = object.Nil
	}
	return f.selfIfReady(t, cmp.Or(events, posix.Readable), limit)
}

func (f *IO) waitForEvents(t *vm.Thread, mask, limit Value) (Value, error) {
	events, err := t.ToInt32(mask)
	switch {
	case err != nil:
		return object.Nil, err
	case events <= 0:
		return object.Nil, t.ArgumentError("Events must be positive integer!")
	case posix.Events(events)&posix.Readable != 0 && f.in.len()+f.text.len() > 0:
		return object.Int(int(posix.Readable)), nil
	}
	ready, err := f.waitFor(t, posix.Events(events), limit)
	if ready == 0 {
		return object.Nil, err
	}
	return object.Int(int(ready)), nil
}

func ioSelect(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if result, err := blocking.AskScheduler(t, idIOSelect, args...); err != nil || !result.IsUndef() {
		return result, err
	}
	timeout, err := toTimeout(t, vm.Arg(args, 3))
	if err != nil {
		return object.Nil, err
	}
	type member struct {
		given Value
		set   int
		ready bool // with no need to ask the system
	}
	var members []member
	var descriptors []*descriptor
	var watches []posix.Watch
	for set, events := range [...]posix.Events{posix.Readable, posix.Writable, posix.Priority} {
		if vm.Arg(args, set).IsNil() {
			continue
		}
		list, ok := args[set].AsArray()
		if !ok {
			return object.Nil, t.TypeError("wrong argument type %s (expected Array)", t.TypeName(args[set]))
		}
		for _, given := range list.Dup().Elems() {
			f, err := ToIO(t, given)
			if err != nil {
				return object.Nil, err
			}
			if events == posix.Writable {
				f = f.Writer()
			}
			if err := f.checkOpen(t); err != nil {
				return object.Nil, err
			}
			ready := events == posix.Readable && f.in.len()+f.text.len() > 0 || events != posix.Priority && f.d.foreign != nil
			if ready {
				timeout = 0
			}
			members, descriptors = append(members, member{given, set, ready}), append(descriptors, f.d)
			watches = append(watches, posix.Watch{FD: f.d.fd, Wanted: events})
		}
	}
	if err := poll(t, descriptors, watches, timeout); err != nil {
		return object.Nil, errno.Error(t, err, "")
	}
	sets, result := [...]*object.Array{object.NewArray(), object.NewArray(), object.NewArray()}, object.Nil
	for i, m := range members {
		if m.ready || watches[i].Ready != 0 {
			sets[m.set].Push(m.given)
		}
	}
	if sets[0].Len()+sets[1].Len()+sets[2].Len() > 0 {
		result = object.NewArray(sets[0].Value(), sets[1].Value(), sets[2].Value()).Value()
	}
	return result, nil
}
