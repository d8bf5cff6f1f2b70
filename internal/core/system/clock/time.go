// Package clock is the class Time.
package clock

import (
	"cmp"
	"math/big"
	"time"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Time is a moment, and the zone that it is seen from.
type Time struct {
	object.Header
	at          seconds // since 1970 began in UTC
	initialized bool
	view
}

var timeType = object.NewType[Time]()

// Install defines Time.
func Install(m *vm.VM) {
	class := m.DefineClass("Time", m.Classes.Object)
	class.Include(m.Classes.Comparable)
	vm.Represent(m, timeType, class)
	m.Methods(class, func(c *vm.Methods) {
		defineConstructors(c)
		defineFields(c)
		defineZones(c)
		defineFormats(c)
		defineMarshal(c)
		c.Define("<=>", vm.Fixed1(timeCompare).Leaf())
		c.Define("ceil", vm.Ranged(0, 1, timeCeil))
		c.Define("deconstruct_keys", vm.Fixed1(timeDeconstructKeys))
		c.Define("eql?", vm.Fixed1(timeEql))
		c.Define("floor", vm.Ranged(0, 1, timeFloor))
		c.Define("hash", vm.Fixed0(timeHash))
		c.Define("round", vm.Ranged(0, 1, timeRound))
		c.Define("sunday?", onWeekday(time.Sunday))
		c.Define("monday?", onWeekday(time.Monday))
		c.Define("tuesday?", onWeekday(time.Tuesday))
		c.Define("wednesday?", onWeekday(time.Wednesday))
		c.Define("thursday?", onWeekday(time.Thursday))
		c.Define("friday?", onWeekday(time.Friday))
		c.Define("saturday?", onWeekday(time.Saturday))
	})
}

// defineFields defines what Time shares with the class that time zone objects are handed.
func defineFields(c *vm.Methods) {
	c.Define("+", vm.Fixed1(timePlus).Leaf())
	c.Define("-", vm.Fixed1(timeMinus).Leaf())
	c.Define("gmtoff", reader((*Time).utcOffset).Leaf(), "gmt_offset", "utc_offset")
	c.Define("hour", reader((*Time).hour).Leaf())
	c.Define("inspect", vm.Fixed0(timeInspect))
	c.Define("isdst", reader((*Time).isDST), "dst?")
	c.Define("mday", reader((*Time).day).Leaf(), "day")
	c.Define("min", reader((*Time).minute).Leaf())
	c.Define("mon", reader((*Time).month).Leaf(), "month")
	c.Define("nsec", reader((*Time).nsec).Leaf(), "tv_nsec")
	c.Define("sec", reader((*Time).second).Leaf())
	c.Define("subsec", reader((*Time).subsec))
	c.Define("to_a", reader((*Time).toA))
	c.Define("to_f", reader((*Time).toF).Leaf())
	c.Define("to_i", reader((*Time).toI).Leaf(), "tv_sec")
	c.Define("to_r", reader((*Time).toR))
	c.Define("to_s", vm.Fixed0(timeToS))
	c.Define("usec", reader((*Time).usec).Leaf(), "tv_usec")
	c.Define("utc?", reader((*Time).isUTC).Leaf(), "gmt?")
	c.Define("wday", reader((*Time).wday).Leaf())
	c.Define("yday", reader((*Time).yday))
	c.Define("year", reader((*Time).year).Leaf())
	c.Define("zone", reader((*Time).zone))
}

// New returns a Time in the local zone.
func New(m *vm.VM, at time.Time) Value {
	tm := timeType.New(m.Builtin("Time"))
	tm.at, tm.initialized = wholeSeconds(at.Unix()).add(seconds{nano: int64(at.Nanosecond())}), true
	tm.view = localView(m, tm.at)
	return tm.Value()
}

// ToGo converts a Time or a number of seconds.
func ToGo(t *vm.Thread, v Value) (_ time.Time, err error) {
	var at seconds
	if tm, ok := timeType.Of(v); ok {
		at = tm.at
	} else if !numeric.IsNumeric(t, v) {
		err = t.TypeError("can't convert %s into time", t.ClassName(v))
	} else {
		at, err = toSeconds(t, v, 1)
	}
	if at.eras != nil {
		err = t.ArgumentError("time out of system range")
	}
	return time.Unix(at.whole, at.nano), err
}

func (tm *Time) check(t *vm.Thread) error {
	if !tm.initialized {
		return t.TypeError("uninitialized %s", t.ClassName(tm.Value()))
	}
	return nil
}

// reader declares a method that only looks at a Time.
func reader(read func(*Time) Value) vm.CFunc {
	return vm.Fixed0(func(t *vm.Thread, tm *Time) (Value, error) { return read(tm), tm.check(t) })
}

func onWeekday(weekday time.Weekday) vm.CFunc {
	return reader(func(tm *Time) Value { return object.Bool(tm.wall().Weekday() == weekday) })
}

// wall returns what a clock in the zone shows, give or take whole eras.
func (tm *Time) wall() time.Time {
	shown := tm.at.add(tm.offset)
	return time.Unix(shown.whole, shown.nano).UTC()
}

// extraYears returns the years that wall leaves out, or nil.
func (tm *Time) extraYears() *big.Int {
	if eras := tm.at.add(tm.offset).eras; eras != nil {
		return new(big.Int).Mul(eras, big.NewInt(400))
	}
	return nil
}

func (tm *Time) year() Value {
	year := object.Int(tm.wall().Year())
	if more := tm.extraYears(); more != nil {
		return numeric.IntAdd(year, object.BigInt(more))
	}
	return year
}

func (tm *Time) month() Value     { return object.Int(int(tm.wall().Month())) }
func (tm *Time) day() Value       { return object.Int(tm.wall().Day()) }
func (tm *Time) hour() Value      { return object.Int(tm.wall().Hour()) }
func (tm *Time) minute() Value    { return object.Int(tm.wall().Minute()) }
func (tm *Time) second() Value    { return object.Int(tm.wall().Second()) }
func (tm *Time) wday() Value      { return object.Int(int(tm.wall().Weekday())) }
func (tm *Time) yday() Value      { return object.Int(tm.wall().YearDay()) }
func (tm *Time) usec() Value      { return object.Int64(tm.at.nano / 1000) }
func (tm *Time) nsec() Value      { return object.Int64(tm.at.nano) }
func (tm *Time) subsec() Value    { return tm.at.fraction().number() }
func (tm *Time) toI() Value       { return tm.at.integer() }
func (tm *Time) toF() Value       { return object.Float(tm.at.float()) }
func (tm *Time) toR() Value       { return tm.at.rational() }
func (tm *Time) isDST() Value     { return object.Bool(tm.dst) }
func (tm *Time) isUTC() Value     { return object.Bool(tm.kind == inUTC) }
func (tm *Time) utcOffset() Value { return tm.offset.number() }

func (tm *Time) zone() Value {
	if tm.name != "" || tm.kind == inLocal {
		return object.ASCIIStr(tm.name)
	}
	return tm.object
}

func (tm *Time) toA() Value {
	return object.NewArray(tm.second(), tm.minute(), tm.hour(), tm.day(), tm.month(), tm.year(),
		tm.wday(), tm.yday(), tm.isDST(), tm.zone()).Value()
}

var patternKeys = [...]struct {
	name string
	read func(*Time) Value
}{
	{"year", (*Time).year}, {"month", (*Time).month}, {"day", (*Time).day}, {"yday", (*Time).yday},
	{"wday", (*Time).wday}, {"hour", (*Time).hour}, {"min", (*Time).minute}, {"sec", (*Time).second},
	{"subsec", (*Time).subsec}, {"dst", (*Time).isDST}, {"zone", (*Time).zone},
}

func timeDeconstructKeys(t *vm.Thread, tm *Time, keys Value) (Value, error) {
	fields := object.NewHash(0)
	if keys.IsNil() {
		for _, key := range patternKeys {
			fields.SetKeyword(object.Intern(key.name), key.read(tm))
		}
		return fields.Value(), tm.check(t)
	}
	list, ok := keys.AsArray()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Array or nil)", t.ClassName(keys))
	}
	for _, wanted := range list.Elems() {
		name, ok := wanted.AsSymbol()
		if !ok {
			break
		}
		for _, key := range patternKeys {
			if key.name == name.Name() {
				fields.SetKeyword(name, key.read(tm))
			}
		}
	}
	return fields.Value(), tm.check(t)
}

// movedTo returns another moment in the zone of tm.
func (tm *Time) movedTo(t *vm.Thread, at seconds) (Value, error) {
	moved := timeType.New(t.Builtin("Time"))
	moved.at, moved.initialized = at, true
	return moved.Value(), cmp.Or(tm.check(t), moved.look(t, tm.view))
}

func timePlus(t *vm.Thread, tm *Time, v Value) (Value, error) {
	if v.Is(timeType.Kind()) {
		return object.Nil, t.TypeError("time + time?")
	}
	span, err := toSeconds(t, v, 1)
	if err != nil {
		return object.Nil, err
	}
	return tm.movedTo(t, tm.at.add(span))
}

func timeMinus(t *vm.Thread, tm *Time, v Value) (Value, error) {
	if other, ok := timeType.Of(v); ok {
		return object.Float(tm.at.sub(other.at).float()), cmp.Or(tm.check(t), other.check(t))
	}
	span, err := toSeconds(t, v, 1)
	if err != nil {
		return object.Nil, err
	}
	return tm.movedTo(t, tm.at.sub(span))
}

var idCompare = object.Intern("<=>")

func timeCompare(t *vm.Thread, tm *Time, v Value) (Value, error) {
	if other, ok := timeType.Of(v); ok {
		return object.Int(tm.at.compare(other.at)), cmp.Or(tm.check(t), other.check(t))
	}
	return t.Recursive(idCompare, tm.Value(), v, func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, nil
		}
		order, err := t.CheckCall(v, idCompare, tm.Value())
		if err != nil || order.IsNil() || order.IsUndef() {
			return object.Nil, err
		}
		sign, err := t.Sign(order, tm.Value(), v)
		return object.Int(-sign), err
	})
}

func timeEql(t *vm.Thread, tm *Time, v Value) (Value, error) {
	other, ok := timeType.Of(v)
	return object.Bool(ok && tm.at.compare(other.at) == 0), tm.check(t)
}

func timeHash(t *vm.Thread, tm *Time) (Value, error) {
	return object.Int64(int64(object.MixHash(object.MixHash(0, uint64(tm.at.whole)), uint64(tm.at.nano))) >> 2), tm.check(t)
}

// rounded cuts the fraction to as many digits as args say. It goes up if up
// accepts what was cut off, which it gets as a part of the last digit.
func (tm *Time) rounded(t *vm.Thread, args []Value, up func(rest, unit *big.Int) bool) (_ Value, err error) {
	digits := 0
	if !vm.Arg(args, 0).IsNil() {
		if digits, err = t.ToInt32(args[0]); digits < 0 {
			err = t.ArgumentError("negative ndigits given")
		}
	}
	if err = cmp.Or(err, t.Reserve(max(digits, 0), 1024)); err != nil {
		return object.Nil, err
	}
	fraction, scale := tm.at.fraction().rat(), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	kept, rest := new(big.Int).DivMod(new(big.Int).Mul(fraction.Num(), scale), fraction.Denom(), new(big.Int))
	if up(rest, fraction.Denom()) {
		kept.Add(kept, big.NewInt(1))
	}
	result, err := tm.movedTo(t, tm.at.floor().add(exactSeconds(new(big.Rat).SetFrac(kept, scale))))
	if moved, _ := timeType.Of(result); tm.local != nil { // even if TZ has changed
		moved.view = viewIn(tm.local, moved.at)
	}
	return result, err
}

func timeFloor(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	return tm.rounded(t, args, func(_, _ *big.Int) bool { return false })
}

func timeCeil(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	return tm.rounded(t, args, func(rest, _ *big.Int) bool { return rest.Sign() > 0 })
}

func timeRound(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	return tm.rounded(t, args, func(rest, unit *big.Int) bool { return rest.Lsh(rest, 1).Cmp(unit) >= 0 })
}
