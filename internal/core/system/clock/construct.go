package clock

import (
	"cmp"
	"math/bits"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineConstructors(c *vm.Methods) {
	s := c.Singleton()
	s.Define("at", vm.WithKeywords(1, 3, timeAt))
	s.Define("local", vm.Ranged(1, 10, timeLocal), "mktime")
	s.Define("now", vm.WithKeywords(0, 0, timeNow))
	s.Define("utc", vm.Ranged(1, 10, timeGM), "gm")
	c.Private("initialize", vm.WithKeywords(0, 7, timeInitialize))
	c.Private("initialize_copy", vm.Fixed1(timeInitializeCopy))
}

var (
	idIn        = object.Intern("in")
	idPrecision = object.Intern("precision")
)

func zoneKeyword(keywords *object.Hash) Value {
	if v := keywords.Keyword(idIn); !v.IsUndef() {
		return v
	}
	return object.Nil
}

// setMoment makes tm the moment at, seen from a zone argument.
func (tm *Time) setMoment(t *vm.Thread, at seconds, in Value) error {
	v, err := toView(t, t.RealClassOf(tm.Value()), in, idUTCToLocal)
	if err != nil {
		return err
	}
	tm.at, tm.initialized = at, true
	return tm.look(t, v)
}

func now() seconds {
	at := time.Now()
	return seconds{whole: at.Unix(), nano: int64(at.Nanosecond())}
}

func timeNow(t *vm.Thread, class *object.Class, _ []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idIn); err != nil {
		return object.Nil, err
	}
	tm := timeType.New(class)
	return tm.Value(), tm.setMoment(t, now(), zoneKeyword(keywords))
}

func timeAt(t *vm.Thread, class *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idIn); err != nil {
		return object.Nil, err
	}
	tm, in := timeType.New(class), zoneKeyword(keywords)
	if other, ok := timeType.Of(args[0]); ok && len(args) == 1 {
		if in.IsNil() {
			return other.copyAs(class).Value(), other.check(t)
		}
		return tm.Value(), tm.setMoment(t, other.at, in)
	}
	at, err := toSeconds(t, args[0], 1)
	if err == nil && len(args) > 1 {
		var more seconds
		more, err = toSubseconds(t, args[1], args[2:])
		at = at.add(more)
	}
	if err != nil {
		return object.Nil, err
	}
	return tm.Value(), tm.setMoment(t, at, in)
}

func toSubseconds(t *vm.Thread, count Value, unit []Value) (seconds, error) {
	if len(unit) == 0 {
		return toSeconds(t, count, 1e6)
	}
	if name, ok := unit[0].AsSymbol(); ok {
		switch name.Name() {
		case "millisecond":
			return toSeconds(t, count, 1e3)
		case "usec", "microsecond":
			return toSeconds(t, count, 1e6)
		case "nsec", "nanosecond":
			return toSeconds(t, count, 1e9)
		}
	}
	shown, err := t.ToS(unit[0])
	if err != nil {
		return seconds{}, err
	}
	return seconds{}, t.ArgumentError("unexpected unit: %s", shown)
}

// fromText reads a String as a decimal Integer, and leaves all else as it is.
func fromText(t *vm.Thread, v Value) (Value, error) {
	if v.Is(object.KindString) {
		return numeric.ConvertToInteger(t, v, 10)
	}
	return v, nil
}

// toField converts a part of a date. A number that would not fit CRuby's bit field has a vaguer error.
func toField(t *vm.Thread, v Value, name string, least, most int) (int, error) {
	if v.IsNil() {
		return least, nil
	}
	v, err := fromText(t, v)
	if err != nil {
		return 0, err
	}
	n, err := t.ToInt32(v)
	switch {
	case err != nil:
	case n < 0 || bits.Len(uint(n)) > bits.Len(uint(most)):
		err = t.ArgumentError("argument out of range")
	case n < least || n > most:
		err = t.ArgumentError("%s out of range", name)
	}
	return n, err
}

func toMonth(t *vm.Thread, v Value) (int, error) {
	if v.IsInt() {
		return toField(t, v, "mon", 1, 12)
	}
	s, err := t.CheckString(v)
	if err != nil {
		return 0, err
	}
	if s != nil {
		for month := time.January; month <= time.December; month++ {
			if strings.EqualFold(s.View(), month.String()[:3]) {
				return int(month), nil
			}
		}
		v = s.Value()
	}
	return toField(t, v, "mon", 1, 12)
}

// toWall converts a year, month, day, hour, minute and second, of which all but the first may be nil or absent.
func toWall(t *vm.Thread, parts []Value) (_ seconds, err error) {
	year, err := fromText(t, parts[0])
	if err == nil {
		year, err = t.ToInteger(year)
	}
	var month, mday, hour, minute int
	if err == nil {
		month, err = toMonth(t, vm.Arg(parts, 1))
	}
	if err == nil {
		mday, err = toField(t, vm.Arg(parts, 2), "mday", 1, 31)
	}
	if err == nil {
		hour, err = toField(t, vm.Arg(parts, 3), "hour", 0, 24)
	}
	if err == nil {
		minute, err = toField(t, vm.Arg(parts, 4), "min", 0, 59)
	}
	var second seconds
	if v := vm.Arg(parts, 5); err == nil && !v.IsNil() {
		if v, err = fromText(t, v); err == nil {
			second, err = toSeconds(t, v, 1)
		}
		if err == nil {
			_, err = toField(t, second.integer(), "sec", 0, 60)
		}
	}
	switch {
	case err != nil:
		return seconds{}, err
	case hour == 24 && minute > 0:
		return seconds{}, t.ArgumentError("min out of range")
	case hour == 24 && second.whole > 0:
		return seconds{}, t.ArgumentError("sec out of range")
	}
	eras, year := numeric.IntDivMod(year, object.Int(400))
	start, err := toSeconds(t, numeric.IntMul(eras, object.Int(era)), 1)
	within := time.Date(year.Int(), time.Month(month), mday, hour, minute, 0, 0, time.UTC).Unix()
	return start.add(seconds{whole: within}).add(second), err
}

// construct implements Time.local and Time.utc, which also take what to_a returns.
func construct(t *vm.Thread, class *object.Class, args []Value, v view) (Value, error) {
	later := true
	switch len(args) {
	case 10:
		later = !args[8].Truthy()
		args = []Value{args[5], args[4], args[3], args[2], args[1], args[0]}
	case 9:
		return object.Nil, t.CheckArity(len(args), 1, 8)
	}
	wall, err := toWall(t, args)
	if err == nil && len(args) == 7 && !args[6].IsNil() {
		var count Value
		var micro seconds
		if count, err = fromText(t, args[6]); err == nil {
			micro, err = toSeconds(t, count, 1e6)
		}
		if wall = wall.floor().add(micro); micro.whole != 0 {
			err = t.ArgumentError("subsecx out of range")
		}
	}
	if err != nil {
		return object.Nil, err
	}
	tm := timeType.New(class)
	return tm.Value(), tm.setWall(t, wall, v, later)
}

func timeLocal(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	return construct(t, class, args, view{kind: inLocal})
}

func timeGM(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	return construct(t, class, args, utcView)
}

func timeInitialize(t *vm.Thread, tm *Time, args []Value, keywords *object.Hash) (_ Value, err error) {
	if err := cmp.Or(t.CheckKeywords(keywords, idIn, idPrecision), t.CheckFrozen(tm.Value())); err != nil {
		return object.Nil, err
	}
	in := zoneKeyword(keywords)
	switch {
	case tm.initialized:
		return object.Nil, t.TypeError("already initialized %s", t.ClassName(tm.Value()))
	case len(args) == 0:
		return tm.Value(), tm.setMoment(t, now(), in)
	case len(args) == 1 && args[0].Is(object.KindString):
		s, _ := args[0].AsString()
		args, err = parseTime(t, s, keywords.Keyword(idPrecision))
	case !in.IsNil() && !vm.Arg(args, 6).IsNil():
		err = t.ArgumentError("timezone argument given as positional and keyword arguments")
	}
	if err != nil {
		return object.Nil, err
	}
	wall, err := toWall(t, args)
	if err != nil {
		return object.Nil, err
	}
	in = cmp.Or(vm.Arg(args, 6), in)
	if name, ok := in.AsSymbol(); ok && (name.Name() == "dst" || name.Name() == "std") {
		return tm.Value(), tm.setWall(t, wall, view{kind: inLocal}, name.Name() == "std")
	}
	v, err := toView(t, t.RealClassOf(tm.Value()), in, idLocalToUTC)
	if err != nil {
		return object.Nil, err
	}
	return tm.Value(), tm.setWall(t, wall, v, true)
}

func timeInitializeCopy(t *vm.Thread, tm *Time, source Value) (Value, error) {
	other, ok := timeType.Of(source)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	err := t.CheckFrozen(tm.Value())
	if err == nil {
		tm.at, tm.initialized, tm.view = other.at, other.initialized, other.view
	}
	return tm.Value(), err
}
