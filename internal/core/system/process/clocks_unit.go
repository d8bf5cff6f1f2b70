package process

import (
	"time"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// inUnit gives a clock's reading in the unit that a Symbol names.
func inUnit(t *vm.Thread, d time.Duration, unit object.Value) (object.Value, error) {
	name := "float_second"
	if symbol, ok := unit.AsSymbol(); ok {
		name = symbol.Name()
	} else if !unit.IsNil() {
		name = t.Describe(unit)
	}
	switch name {
	case "float_second":
		return object.Float(float64(d) / 1e9), nil
	case "float_millisecond":
		return object.Float(float64(d) / 1e6), nil
	case "float_microsecond":
		return object.Float(float64(d) / 1e3), nil
	case "second":
		return object.Int64(int64(d / time.Second)), nil
	case "millisecond":
		return object.Int64(d.Milliseconds()), nil
	case "microsecond":
		return object.Int64(d.Microseconds()), nil
	case "nanosecond":
		return object.Int64(d.Nanoseconds()), nil
	}
	return object.Nil, t.ArgumentError("unexpected unit: %s", name)
}
