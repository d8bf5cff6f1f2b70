//go:build unix

package process

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineLimits(c *vm.Methods) {
	c.ModuleFunction("getpriority", withInts(2, getpriority))
	c.ModuleFunction("getrlimit", vm.Fixed1(processGetrlimit))
	c.ModuleFunction("setpriority", withInts(3, setpriority))
	c.ModuleFunction("setrlimit", vm.Ranged(2, 3, processSetrlimit))
}

var unlimitedNames = [...]string{"INFINITY", "SAVED_MAX", "SAVED_CUR"}

func resources() []posix.Constant {
	return append([]posix.Constant{
		{Name: "RLIMIT_AS", Value: unix.RLIMIT_AS}, {Name: "RLIMIT_CORE", Value: unix.RLIMIT_CORE},
		{Name: "RLIMIT_CPU", Value: unix.RLIMIT_CPU}, {Name: "RLIMIT_DATA", Value: unix.RLIMIT_DATA},
		{Name: "RLIMIT_FSIZE", Value: unix.RLIMIT_FSIZE}, {Name: "RLIMIT_MEMLOCK", Value: unix.RLIMIT_MEMLOCK},
		{Name: "RLIMIT_NOFILE", Value: unix.RLIMIT_NOFILE}, {Name: "RLIMIT_NPROC", Value: unix.RLIMIT_NPROC},
		{Name: "RLIMIT_RSS", Value: unix.RLIMIT_RSS}, {Name: "RLIMIT_STACK", Value: unix.RLIMIT_STACK},
	}, ownResources()...)
}

func findConstant(constants []posix.Constant, name string) (int, bool) {
	for _, c := range constants {
		if c.Name == name {
			return c.Value, true
		}
	}
	return 0, false
}

func getpriority(args []int) (int, error) {
	priority, err := unix.Getpriority(args[0], args[1])
	return niceness(priority), err
}

func setpriority(args []int) (int, error) { return 0, setPriority(args[0], args[1], args[2]) }

// nameOrInteger converts what may be a Symbol, a String or a number. For a name, number is nil.
func nameOrInteger(t *vm.Thread, v Value) (name string, number Value, err error) {
	if symbol, ok := v.AsSymbol(); ok {
		return symbol.Name(), object.Nil, nil
	}
	if s, err := t.CheckString(v); err != nil {
		return "", object.Nil, err
	} else if s != nil {
		return s.String(), object.Nil, nil
	}
	number, err = t.ToInteger(v)
	return "", number, err
}

func toResource(t *vm.Thread, v Value) (int, error) {
	name, number, err := nameOrInteger(t, v)
	if err = cmp.Or(err, host.Require(t, host.Processes)); err != nil {
		return 0, err
	}
	if !number.IsNil() {
		return t.ToInt32(number)
	}
	if resource, ok := findConstant(resources(), "RLIMIT_"+name); ok {
		return resource, nil
	}
	return 0, t.ArgumentError("invalid resource name: %s", name)
}

func toLimit(t *vm.Thread, v Value) (uint64, error) {
	switch name, number, err := nameOrInteger(t, v); {
	case err != nil:
		return 0, err
	case number.IsInt():
		return uint64(number.Int()), nil
	case number.IsInteger() && number.Big().IsUint64():
		return number.Big().Uint64(), nil
	case number.IsInteger():
		return 0, t.RangeError("bignum too big to convert into 'unsigned long'")
	case !slices.Contains(unlimitedNames[:], name):
		return 0, t.ArgumentError("invalid resource value: %s", name)
	}
	return unix.RLIM_INFINITY, nil
}

// toLimits converts a soft limit, and a hard one that is the same if it is left out.
func toLimits(t *vm.Thread, args []Value) (limit unix.Rlimit, err error) {
	limit.Cur, err = toLimit(t, args[0])
	if limit.Max = limit.Cur; err == nil && !vm.Arg(args, 1).IsNil() {
		limit.Max, err = toLimit(t, args[1])
	}
	return limit, err
}

func processGetrlimit(t *vm.Thread, _, v Value) (Value, error) {
	resource, err := toResource(t, v)
	if err != nil {
		return object.Nil, err
	}
	var limit unix.Rlimit
	err = unix.Getrlimit(resource, &limit)
	return object.NewArray(object.Uint64(limit.Cur), object.Uint64(limit.Max)).Value(), errno.Error(t, err, "getrlimit")
}

func processSetrlimit(t *vm.Thread, _ Value, args []Value) (Value, error) {
	limit, err := toLimits(t, args[1:])
	if err != nil {
		return object.Nil, err
	}
	resource, err := toResource(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	err = unix.Setrlimit(resource, &limit)
	if heap.Watched() && t.LimitToProcess() {
		heap.Approach(heap.Room()) // the collector has been paced for the old limits
	}
	return object.Nil, errno.Error(t, err, "setrlimit")
}
