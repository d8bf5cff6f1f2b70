package kernel

import (
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// location is a Thread::Backtrace::Location.
type location struct {
	object.Header
	vm.Location
}

var locationType = object.NewType[location]()

// AsLocation returns the line of a backtrace that v stands for.
func AsLocation(v Value) (vm.Location, bool) {
	if l, ok := locationType.Of(v); ok {
		return l.Location, true
	}
	return vm.Location{}, false
}

// InstallBacktrace defines Thread::Backtrace, once there is a class Thread.
func InstallBacktrace(m *vm.VM) {
	backtrace := m.DefineClass("Thread::Backtrace", m.Classes.Object)
	m.Methods(backtrace, func(c *vm.Methods) { c.Singleton().Define("limit", vm.Fixed0(backtraceLimit)) })
	m.Methods(m.Builtin("Thread"), func(c *vm.Methods) {
		c.Singleton().Define("each_caller_location", vm.Ranged(0, 2, eachCallerLocation))
	})
	class := m.DefineClass("Thread::Backtrace::Location", m.Classes.Object)
	m.SetKindClass(locationType.Kind(), class)
	backtrace.Allocator, class.Allocator = nil, nil
	m.Methods(class, defineLocation)
}

func defineLocation(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Define("path", vm.Fixed0(locationPath))
	c.Define("absolute_path", vm.Fixed0(locationAbsolutePath))
	c.Define("lineno", vm.Fixed0(locationLine))
	c.Define("label", vm.Fixed0(locationLabel))
	c.Define("base_label", vm.Fixed0(locationBaseLabel))
	c.Define("to_s", vm.Fixed0(locationToS))
	c.Define("inspect", vm.Fixed0(locationInspect))
}

func backtraceLimit(t *vm.Thread, _ Value) (Value, error) {
	if limit := *BacktraceLimit.Of(t.VM); limit != nil {
		return object.Int(*limit), nil
	}
	return object.Int(-1), nil
}

func locationPath(_ *vm.Thread, self *location) (Value, error) { return object.Str(self.Path()), nil }

func locationAbsolutePath(_ *vm.Thread, self *location) (Value, error) {
	if code := self.ISeq(); code != nil && code.RealPath != "" {
		return object.Str(code.RealPath), nil
	}
	return object.Nil, nil
}

func locationLine(_ *vm.Thread, self *location) (Value, error) { return object.Int(self.Line()), nil }

func locationLabel(_ *vm.Thread, self *location) (Value, error) { return object.Str(self.Label()), nil }

func locationBaseLabel(_ *vm.Thread, self *location) (Value, error) {
	return object.Str(self.BaseLabel()), nil
}

func locationToS(_ *vm.Thread, self *location) (Value, error) { return object.Str(self.String()), nil }

func locationInspect(t *vm.Thread, self *location) (Value, error) {
	return object.Str(quote.String(self.String(), t.ResultEncoding())), nil
}

// BacktraceLines returns an Array of Strings, or nil for no backtrace.
func BacktraceLines(locations []vm.Location) Value {
	return collect(locations, func(l vm.Location) Value { return object.Str(l.String()) })
}

// BacktraceLocations returns an Array of Location objects, or nil for no backtrace.
func BacktraceLocations(_ *vm.Thread, locations []vm.Location) Value {
	return collect(locations, wrapLocation)
}

func wrapLocation(l vm.Location) Value {
	obj := locationType.New(nil)
	obj.Location = l
	return obj.Value()
}

func collect(locations []vm.Location, wrap func(vm.Location) Value) Value {
	if locations == nil {
		return object.Nil
	}
	array := object.NewArrayBuffer(len(locations))
	for _, l := range locations {
		array.Push(wrap(l))
	}
	return array.Value()
}

// SelectBacktrace applies the start and length, or the Range, that caller and
// its kin take. backtrace is Thread.Backtrace or the like; skip is the default start.
func SelectBacktrace(t *vm.Thread, args []Value, skip int, backtrace func(skip, limit int) []vm.Location) (_ []vm.Location, err error) {
	if r, ok := vm.Arg(args, 0).AsRange(); ok && len(args) == 1 {
		all := backtrace(0, vm.Unlimited)
		start, length, ok, err := t.RangeSpan(r, len(all), true)
		if !ok {
			return nil, err
		}
		return all[start : start+length], nil
	}
	limit := vm.Unlimited
	if len(args) > 0 {
		if skip, err = t.ToInt(args[0]); err == nil && skip < 0 {
			err = t.ArgumentError("negative level (%d)", skip)
		}
	}
	if err == nil && !vm.Arg(args, 1).IsNil() {
		if limit, err = t.ToInt(args[1]); err == nil && limit < 0 {
			err = t.ArgumentError("negative size (%d)", limit)
		}
	}
	if err != nil {
		return nil, err
	}
	return backtrace(skip, limit), nil
}

func callers(t *vm.Thread, args []Value) ([]vm.Location, error) {
	return SelectBacktrace(t, args, 1, func(skip, limit int) []vm.Location {
		return t.Backtrace(min(skip, vm.MaxFrames*2)+1, limit) // without the running method itself
	})
}

func kernelCaller(t *vm.Thread, _ Value, args []Value) (Value, error) {
	locations, err := callers(t, args)
	return BacktraceLines(locations), err
}

func kernelCallerLocations(t *vm.Thread, _ Value, args []Value) (Value, error) {
	locations, err := callers(t, args)
	return BacktraceLocations(t, locations), err
}

func eachCallerLocation(t *vm.Thread, _ Value, args []Value) (Value, error) {
	locations, err := callers(t, args)
	for i := 0; i < len(locations) && err == nil; i++ {
		_, err = t.Yield(wrapLocation(locations[i]))
	}
	return object.Nil, err
}
