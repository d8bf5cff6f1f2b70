// Package date is Date and DateTime: the calendar, arithmetic, formatting and
// the parsers. lib/date.rb has the rest.
package date

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// A moment is a local day and time. A plain Date has them too, since a fraction of a day can be added to it.
type moment struct {
	jd, seconds int
	nanos       Value // an Integer or a Rational
	offset      int   // in seconds east of Greenwich
	start       calendar
}

type date struct {
	object.Header
	moment
}

var dateType = object.NewType[date]()

// Install defines Date and DateTime.
func Install(t *vm.Thread) error {
	class := t.DefineClass("Date", t.Classes.Object)
	vm.Represent(t.VM, dateType, class)
	class.Allocator = func(class *object.Class) Value { return moment{nanos: object.Int(0), start: italy}.as(class) }
	class.Include(t.Classes.Comparable)
	t.DefineClass("Date::Error", t.Classes.ArgumentError)
	t.Methods(class, func(c *vm.Methods) {
		defineConstruction(c)
		defineParsing(c.Singleton())
		defineReaders(c.Define, map[string]reader{
			"year": year, "mon": month, "mday": monthDay, "yday": yearDay, "wday": weekDay,
			"jd": julianDay, "cwyear": weekYear, "cweek": week, "hash": hash,
		})
		defineReaders(c.Private, map[string]reader{"hour": hour, "min": minute, "sec": second, "offset_seconds": offset})
		c.Private("nanoseconds", vm.Fixed0(nanoseconds))
		c.Private("convert", vm.Fixed2(convert))
		c.Private("new_offset", vm.Ranged(0, 1, newOffset))
		c.Define("new_start", vm.Ranged(0, 1, newStart))
		c.Define("start", vm.Fixed0(start))
		c.Define("ajd", vm.Fixed0(astronomicalDay))
		c.Define("+", vm.Fixed1(plus))
		c.Define("-", vm.Fixed1(minus))
		c.Define(">>", vm.Fixed1(addMonths))
		c.Define("<=>", vm.Fixed1(compare))
		c.Define("eql?", vm.Fixed1(isEql))
		c.Define("inspect", vm.Fixed0(inspect))
		c.Define("marshal_dump", vm.Fixed0(marshalDump))
		c.Private("restore", vm.Fixed1(marshalLoad))
		c.Private("render", vm.Fixed1(render))
	})
	t.DefineClass("DateTime", class)
	return nil
}

func (m moment) as(class *object.Class) Value {
	d := dateType.New(class)
	d.moment = m
	return d.Value()
}

func invalid(t *vm.Thread, what string) error {
	return t.NewError(t.Builtin("Date::Error"), "invalid %s", what)
}

func tooFar(t *vm.Thread) error { return t.RangeError("date too far from the present") }

type reader func(*moment) int

func (read reader) call(_ *vm.Thread, d *date) (Value, error) {
	return object.Int(read(&d.moment)), nil
}

func year(m *moment) int      { n, _, _ := m.start.civil(m.jd); return n }
func month(m *moment) int     { _, n, _ := m.start.civil(m.jd); return n }
func monthDay(m *moment) int  { _, _, n := m.start.civil(m.jd); return n }
func weekYear(m *moment) int  { n, _ := m.start.commercial(m.jd); return n }
func week(m *moment) int      { _, n := m.start.commercial(m.jd); return n }
func yearDay(m *moment) int   { return m.jd - m.start.monthStart(year(m), 1) + 1 }
func weekDay(m *moment) int   { return weekday(m.jd) }
func julianDay(m *moment) int { return m.jd }
func hour(m *moment) int      { return m.seconds / 3600 }
func minute(m *moment) int    { return m.seconds / 60 % 60 }
func second(m *moment) int    { return m.seconds % 60 }
func offset(m *moment) int    { return m.offset }
func hash(m *moment) int      { return int(object.MixHash(0, uint64(m.instant())) >> 2) }

// instant counts seconds from the midnight in Greenwich that began Julian day 0.
func (m *moment) instant() int { return m.jd*daySecs + m.seconds - m.offset }

func (m *moment) setInstant(n int) {
	m.jd, m.seconds = floorDiv(n+m.offset, daySecs), floorMod(n+m.offset, daySecs)
}

func nanoseconds(_ *vm.Thread, d *date) (Value, error) { return d.nanos, nil }
func start(_ *vm.Thread, d *date) (Value, error)       { return object.Float(float64(d.start)), nil }

// days returns seconds and nanos as a Rational number of days.
func days(seconds int, nanos Value) Value {
	if nanos == object.Int(0) {
		return numeric.NewRational(object.Int(seconds), object.Int(daySecs))
	}
	num, den, _ := numeric.Fraction(nanos)
	perSecond := numeric.IntMul(den, object.Int(1e9))
	return numeric.NewRational(numeric.IntAdd(numeric.IntMul(object.Int(seconds), perSecond), num), numeric.IntMul(perSecond, object.Int(daySecs)))
}

func astronomicalDay(_ *vm.Thread, d *date) (Value, error) {
	return days(d.instant()-daySecs/2, d.nanos), nil
}

// advance adds count units of so many seconds. A Float is rounded to a nanosecond.
func (m *moment) advance(t *vm.Thread, count Value, unit int) (err error) {
	if count.IsInt() && unit == daySecs && count.Int() > -maxDay && count.Int() < maxDay {
		if m.jd += count.Int(); m.jd < -maxDay || m.jd > maxDay {
			return tooFar(t)
		}
		return nil
	}
	if !numeric.IsNumeric(t, count) {
		return t.TypeError("expected numeric")
	}
	exact := count
	if !count.IsInteger() {
		if exact, err = t.Call(count, object.Intern("to_r")); err != nil {
			return err
		}
	}
	num, den, ok := numeric.Fraction(exact)
	if !ok {
		return t.TypeError("expected numeric")
	}
	if num = numeric.IntMul(num, object.Int(unit*1e9)); count.IsFloat() {
		half, _ := numeric.IntDivMod(den, object.Int(2))
		num, _ = numeric.IntDivMod(numeric.IntAdd(num, half), den)
		den = object.Int(1)
	}
	ownNum, ownDen, _ := numeric.Fraction(m.nanos)
	num, den = numeric.IntAdd(numeric.IntMul(num, ownDen), numeric.IntMul(ownNum, den)), numeric.IntMul(den, ownDen)
	whole, rest := numeric.IntDivMod(num, numeric.IntMul(den, object.Int(1e9)))
	whole = numeric.IntAdd(whole, object.Int(m.instant()))
	if numeric.IntCmp(numeric.IntAbs(whole), object.Int(maxDay*daySecs)) > 0 {
		return tooFar(t)
	}
	m.setInstant(whole.Int())
	m.nanos = numeric.Simplify(numeric.NewRational(rest, den))
	return nil
}

func plus(t *vm.Thread, d *date, count Value) (Value, error) {
	m := d.moment
	err := m.advance(t, count, daySecs)
	return m.as(t.RealClassOf(d.Value())), err
}

func minus(t *vm.Thread, d *date, v Value) (Value, error) {
	if other, ok := dateType.Of(v); ok {
		nanos, err := numeric.Sub(t, d.nanos, other.nanos)
		return days(d.instant()-other.instant(), nanos), err
	}
	if !numeric.IsNumeric(t, v) {
		return object.Nil, t.TypeError("expected numeric")
	}
	back, err := numeric.Neg(t, v)
	if err != nil {
		return object.Nil, err
	}
	return plus(t, d, back)
}

func addMonths(t *vm.Thread, d *date, count Value) (_ Value, err error) {
	y, mon, mday := d.start.civil(d.jd)
	total, err := numeric.Add(t, object.Int(y*12+mon-1), count)
	if err == nil {
		total, err = numeric.FloorDiv(t, total, object.Int(1))
	}
	if err != nil {
		return object.Nil, err
	}
	if !total.IsInt() || total.Int() < -12*maxYear || total.Int() > 12*maxYear {
		return object.Nil, tooFar(t)
	}
	for m := d.moment; mday > 0; mday-- {
		var ok bool
		if m.jd, ok = m.start.exact(floorDiv(total.Int(), 12), floorMod(total.Int(), 12)+1, mday); ok {
			return m.as(t.RealClassOf(d.Value())), nil
		}
	}
	return object.Nil, invalid(t, "date")
}

func compare(t *vm.Thread, d *date, v Value) (Value, error) {
	if other, ok := dateType.Of(v); ok {
		if a, b := d.instant(), other.instant(); a != b || d.nanos == other.nanos {
			return object.Int(cmp.Compare(a, b)), nil
		}
		order, err := t.Compare(d.nanos, other.nanos)
		return object.Int(order), err
	}
	spaceship := object.Intern("<=>")
	if numeric.IsNumeric(t, v) {
		return t.Call(days(d.instant()-daySecs/2, d.nanos), spaceship, v)
	}
	return numeric.CoerceCompare(t, d.Value(), spaceship, v)
}

func isEql(t *vm.Thread, d *date, v Value) (Value, error) {
	if !v.Is(dateType.Kind()) {
		return object.False, nil
	}
	order, err := compare(t, d, v)
	return object.Bool(order == object.Int(0)), err
}

func inspect(t *vm.Thread, d *date) (Value, error) {
	text, err := t.ToS(d.Value())
	if err != nil {
		return object.Nil, err
	}
	start := fmt.Sprintf("%.0f", d.start)
	if math.IsInf(float64(d.start), 1) {
		start = "Inf"
	}
	return object.ASCIIStr(fmt.Sprintf("#<%s: %s ((%dj,%ds,%sn),%+ds,%sj)>", t.ClassName(d.Value()), text,
		floorDiv(d.instant(), daySecs), floorMod(d.instant(), daySecs), t.Describe(d.nanos), d.offset, start)), nil
}

// period is the number of days in the unit that Marshal data counts whole cycles of both calendars in.
const period = 213447717

func marshalDump(_ *vm.Thread, d *date) (Value, error) {
	jd := floorDiv(d.instant(), daySecs)
	return object.NewArray(object.Int(floorDiv(jd, period)), object.Int(floorMod(jd, period)), object.Int(floorMod(d.instant(), daySecs)),
		d.nanos, object.Int(d.offset), object.Float(float64(d.start))).Value(), nil
}

func marshalLoad(t *vm.Thread, d *date, v Value) (Value, error) {
	if err := t.CheckFrozen(d.Value()); err != nil {
		return object.Nil, err
	}
	a, ok := v.AsArray()
	if !ok {
		return object.Nil, t.TypeError("expected array")
	}
	if a.Len() != 6 {
		return object.Nil, t.TypeError("invalid size")
	}
	_, _, ok = numeric.Fraction(a.At(3))
	for i, limit := range map[int]int{0: maxDay / period, 1: period, 2: daySecs, 4: daySecs} {
		ok = ok && a.At(i).IsInt() && -limit <= a.At(i).Int() && a.At(i).Int() <= limit
	}
	if !ok {
		return object.Nil, invalid(t, "date")
	}
	start, err := toCalendar(t, a.Elems()[5:])
	d.nanos, d.offset, d.start = a.At(3), a.At(4).Int(), start
	d.setInstant((a.At(0).Int()*period+a.At(1).Int())*daySecs + a.At(2).Int())
	return d.Value(), err
}

func defineReaders(define func(string, vm.CFunc, ...string), readers map[string]reader) {
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		define(name, vm.Fixed0(readers[name].call))
	}
}
