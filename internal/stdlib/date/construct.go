package date

import (
	"maps"
	"math"
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A notation is a way to name a day by numbers.
type notation struct {
	parts []string
	day   func(calendar, []int) (int, bool)
}

func defineConstruction(c *vm.Methods) {
	civil := notation{[]string{"year", "month", "day"}, calendar.fromCivil}
	notations := map[string]notation{
		"civil":      civil,
		"ordinal":    {[]string{"year", "yday"}, calendar.fromOrdinal},
		"commercial": {[]string{"year", "cweek", "cwday"}, calendar.fromCommercial},
		"jd":         {[]string{"jd"}, calendar.fromDay},
	}
	for _, name := range slices.Sorted(maps.Keys(notations)) {
		n := notations[name]
		c.Singleton().Define(name, vm.Ranged(0, vm.Unlimited, n.construct))
		c.Singleton().Define("valid_"+name+"?", vm.Ranged(len(n.parts), len(n.parts)+1, n.isValid))
	}
	c.Private("initialize", vm.Ranged(0, vm.Unlimited, civil.initialize))
	c.Private("initialize_copy", vm.Fixed1(initializeCopy))
}

// toCalendar reads an optional start of the Gregorian calendar.
func toCalendar(t *vm.Thread, args []Value) (calendar, error) {
	if len(args) == 0 {
		return italy, nil
	}
	f, err := t.ToFloat(args[0])
	if err != nil || math.IsInf(f, 0) || 2298874 <= f && f <= 2426355 {
		return calendar(math.Ceil(f)), err
	}
	return italy, t.WarnVerbose("invalid start is ignored")
}

// toOffset reads a zone, or a fraction of a day.
func toOffset(t *vm.Thread, v Value) (seconds int, err error) {
	ok := false
	if s, isText := v.AsString(); isText {
		seconds, ok = zoneOffset(s.String())
	} else if numeric.IsNumeric(t, v) {
		var f float64
		if f, err = t.ToFloat(v); math.Abs(f) <= 1 {
			seconds, ok = int(math.Round(f*daySecs)), true
		}
	}
	if err == nil && (!ok || seconds < -daySecs || seconds > daySecs) {
		return 0, t.WarnVerbose("invalid offset is ignored")
	}
	return seconds, err
}

// split returns the whole part of a number, and the rest, which is nil if there is none.
func split(t *vm.Thread, v Value, name string) (whole int, rest Value, err error) {
	if !v.IsInt() {
		if !numeric.IsNumeric(t, v) {
			return 0, rest, t.TypeError("invalid %s (not numeric)", name)
		}
		if rest, err = numeric.Mod(t, v, object.Int(1)); err == nil {
			v, err = numeric.FloorDiv(t, v, object.Int(1))
		}
		if err != nil {
			return 0, rest, err
		}
		if zero, _ := t.Equal(rest, object.Int(0)); zero {
			rest = object.Nil
		}
	}
	limit := maxYear
	if name == "jd" {
		limit = maxDay
	}
	if !v.IsInt() || v.Int() < -limit || v.Int() > limit {
		return 0, rest, tooFar(t)
	}
	return v.Int(), rest, nil
}

// read makes a moment of the numbers of a day; then, for a DateTime, hour, minute, second and offset; then the calendar.
func (n notation) read(t *vm.Thread, class *object.Class, args []Value) (m moment, err error) {
	size, numbers, settings := len(n.parts), len(n.parts), 1
	if class.HasAncestor(t.Builtin("DateTime")) {
		numbers, settings = size+3, 2
	}
	if err := t.CheckArity(len(args), 0, numbers+settings); err != nil {
		return m, err
	}
	if m.start, err = toCalendar(t, args[min(len(args), numbers+settings-1):]); err == nil && settings == 2 && len(args) > numbers {
		m.offset, err = toOffset(t, args[numbers])
	}
	if err != nil {
		return m, err
	}
	var all [6]int
	if size > 1 {
		copy(all[:size], []int{-4712, 1, 1})
	}
	fraction, unit := object.Nil, 0
	for i, arg := range args[:min(len(args), numbers)] {
		name := [...]string{"", "hour", "minute", "second"}[max(i-size+1, 0)]
		if i < size {
			name = n.parts[i]
		}
		var rest Value
		if all[i], rest, err = split(t, arg, name); err != nil {
			return m, err
		}
		if !rest.IsNil() && i >= size-1 {
			if i+1 < min(len(args), numbers) {
				return m, invalid(t, "fraction")
			}
			fraction, unit = rest, [...]int{daySecs, 3600, 60, 1}[i-size+1]
		}
	}
	jd, ok := n.day(m.start, all[:size])
	for i, base := range [...]int{24, 60, 60} {
		part := all[size+i]
		if part < 0 {
			part += base
		}
		ok = ok && part >= 0 && (part < base || i == 0 && part == 24)
		m.seconds = m.seconds*base + part
	}
	if !ok || m.seconds > daySecs {
		return m, invalid(t, "date")
	}
	m.jd, m.seconds, m.nanos = jd+m.seconds/daySecs, m.seconds%daySecs, object.Int(0)
	if !fraction.IsNil() {
		err = m.advance(t, fraction, unit)
	}
	return m, err
}

func (n notation) construct(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	m, err := n.read(t, class, args)
	return m.as(class), err
}

func (n notation) initialize(t *vm.Thread, d *date, args []Value) (Value, error) {
	m, err := n.read(t, t.ClassOf(d.Value()), args)
	return d.become(t, m, err)
}

func (d *date) become(t *vm.Thread, m moment, err error) (Value, error) {
	if err == nil {
		if err = t.CheckFrozen(d.Value()); err == nil {
			d.moment = m
		}
	}
	return d.Value(), err
}

func (n notation) isValid(t *vm.Thread, _ Value, args []Value) (Value, error) {
	for _, arg := range args[:len(n.parts)] {
		if !numeric.IsNumeric(t, arg) {
			return object.False, nil
		}
	}
	if len(n.parts) == 1 {
		return object.True, nil
	}
	_, err := n.read(t, t.Builtin("Date"), args)
	if t.Rescue(err, t.Builtin("Date::Error")) != nil {
		return object.False, nil
	}
	return object.True, err
}

func initializeCopy(t *vm.Thread, d *date, v Value) (Value, error) {
	other, ok := dateType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	return d.become(t, other.moment, nil)
}

// convert returns the day, with or without its time, as an instance of a Date class.
func convert(t *vm.Thread, d *date, to, withTime Value) (Value, error) {
	class, ok := to.AsClass()
	if !ok || !class.HasAncestor(t.Builtin("Date")) {
		return object.Nil, t.TypeError("expected date")
	}
	if withTime.Truthy() {
		return d.as(class), nil
	}
	return moment{jd: d.jd, nanos: object.Int(0), start: d.start}.as(class), nil
}

func newStart(t *vm.Thread, d *date, args []Value) (_ Value, err error) {
	m := d.moment
	m.start, err = toCalendar(t, args)
	return m.as(t.RealClassOf(d.Value())), err
}

func newOffset(t *vm.Thread, d *date, args []Value) (_ Value, err error) {
	m := d.moment
	if m.offset = 0; len(args) > 0 {
		m.offset, err = toOffset(t, args[0])
	}
	m.setInstant(d.instant())
	return m.as(t.RealClassOf(d.Value())), err
}
