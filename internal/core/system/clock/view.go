package clock

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/core/system/zone"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineZones(c *vm.Methods) {
	c.Define("getlocal", vm.Ranged(0, 1, timeGetlocal))
	c.Define("getutc", vm.Fixed0(timeGetutc), "getgm")
	c.Define("localtime", vm.Ranged(0, 1, timeLocaltime))
	c.Define("utc", vm.Fixed0(timeUTC), "gmtime")
}

// view is a zone, and how it stands at one moment.
type view struct {
	kind   viewKind
	dst    bool
	offset seconds
	name   string         // the abbreviation, if there is one
	local  *time.Location // of a view inLocal
	object Value          // of a view inObject
}

type viewKind uint8

const (
	inLocal viewKind = iota
	inUTC
	atOffset
	inObject // one that has utc_to_local or local_to_utc, such as TZInfo's
)

var utcView = view{kind: inUTC, name: "UTC"}

type state struct {
	tz       string // what local was loaded for
	local    *time.Location
	argument *object.Class // of the times that zone objects are handed
}

var states = vm.NewState[state]()

// localZone follows TZ. A VM that may not see the environment has the host's zone.
func localZone(m *vm.VM) *time.Location {
	if !host.Of(m).Has(host.Environment) {
		return time.Local
	}
	tz, set := os.LookupEnv("TZ")
	if !set {
		tz = "/etc/localtime"
	}
	s := states.Of(m)
	if s.local == nil || s.tz != tz {
		if s.tz, s.local = tz, zone.Load(tz); !set && zone.At(s.local, 0).Name == "" {
			s.local = time.UTC
		}
	}
	return s.local
}

// forZone returns a Unix time at which a zone's rules are the same as at s.
func (s seconds) forZone() int64 {
	if s.eras != nil {
		return s.whole + int64(s.eras.Sign())*2*era
	}
	return s.whole
}

func localView(m *vm.VM, at seconds) view { return viewIn(localZone(m), at) }

func viewIn(local *time.Location, at seconds) view {
	period := zone.At(local, at.forZone())
	return view{kind: inLocal, local: local, dst: period.DST, offset: seconds{whole: int64(period.Offset)}, name: period.Name}
}

var (
	idLocalToUTC = object.Intern("local_to_utc")
	idUTCToLocal = object.Intern("utc_to_local")
)

// toView converts a zone argument for a Time of class. It is a zone object if it has the method wanted.
func toView(t *vm.Thread, class *object.Class, v Value, wanted *object.Symbol) (view, error) {
	if v.IsNil() {
		return view{kind: inLocal}, nil
	}
	if !v.IsInteger() && !v.Is(object.KindString) {
		if isZone, err := t.RespondTo(v, wanted, true); isZone || err != nil {
			return view{kind: inObject, object: v}, err
		}
	}
	s, err := t.CheckString(v)
	if err != nil {
		return view{}, err
	}
	if s == nil {
		offset, err := toSeconds(t, v, 1)
		return view{kind: atOffset, offset: offset}, cmp.Or(err, checkOffset(t, offset))
	}
	if s.Encoding().ASCIICompatible() {
		if parsed, ok, err := parseOffset(t, s.View()); ok || err != nil {
			return parsed, err
		}
	}
	found, err := t.CheckCall(class.Value(), object.Intern("find_timezone"), v)
	if err == nil && !found.Truthy() {
		err = t.ArgumentError(`"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: %s`, s)
	}
	return view{kind: inObject, object: found}, err
}

func checkOffset(t *vm.Thread, offset seconds) error {
	if offset.compare(seconds{whole: -day}) <= 0 || offset.compare(seconds{whole: day}) >= 0 {
		return t.ArgumentError("utc_offset out of range")
	}
	return nil
}

// parseOffset reads "UTC", a military letter, or a sign and up to three pairs of digits.
func parseOffset(t *vm.Thread, s string) (view, bool, error) {
	if s == "Z" || strings.EqualFold(s, "UTC") {
		return utcView, true, nil
	}
	if len(s) == 1 {
		hours := strings.Index("YXWVUTSRQPONZABCDEFGHIKLM", s)
		return view{kind: atOffset, offset: seconds{whole: int64(hours-12) * 3600}}, hours >= 0, nil
	}
	shape := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, s)
	if s == "" || s[0] != '+' && s[0] != '-' || !slices.Contains([]string{"00", "0000", "000000", "00:00", "00:00:00"}, shape[1:]) {
		return view{}, false, nil
	}
	n, _ := strconv.ParseInt((strings.ReplaceAll(s[1:], ":", "") + "0000")[:6], 10, 64)
	hours, minutes, rest := n/10000, n/100%100, n%100
	if minutes > 59 || rest > 59 {
		return view{}, false, nil
	}
	offset := seconds{whole: hours*3600 + minutes*60 + rest}
	if s[0] == '-' {
		if offset = offset.negate(); n == 0 {
			return utcView, true, nil
		}
	}
	return view{kind: atOffset, offset: offset}, true, checkOffset(t, offset)
}

// look has tm seen from the zone of v.
func (tm *Time) look(t *vm.Thread, v view) error {
	switch v.kind {
	case inLocal:
		v = localView(t.VM, tm.at)
	case inObject:
		utc := zoneArgument(t, tm.at)
		local, err := t.CheckCall(v.object, idUTCToLocal, utc)
		if err != nil {
			return err
		}
		if local.IsUndef() {
			v = localView(t.VM, tm.at)
			break
		}
		wall, err := readWall(t, local)
		if err != nil {
			return err
		}
		if err := v.settle(t, wall.sub(tm.at.floor()), utc); err != nil {
			return err
		}
	}
	tm.view = v
	return nil
}

// setWall makes tm the moment when clocks in the zone of v show wall.
func (tm *Time) setWall(t *vm.Thread, wall seconds, v view, later bool) error {
	switch v.kind {
	case inLocal:
		v.offset = seconds{whole: int64(zone.Offset(localZone(t.VM), wall.forZone(), later))}
		tm.at = wall.sub(v.offset)
		tm.view, tm.initialized = localView(t.VM, tm.at), true
		return nil
	case inObject:
		local := zoneArgument(t, wall)
		utc, err := t.Call(v.object, idLocalToUTC, local)
		if err != nil {
			return err
		}
		if utc, err = t.Call(utc, object.Intern("to_i")); err != nil {
			return err
		}
		at, err := toSeconds(t, utc, 1)
		if err != nil {
			return err
		}
		if err := v.settle(t, wall.floor().sub(at), local); err != nil {
			return err
		}
	}
	tm.at, tm.view, tm.initialized = wall.sub(v.offset), v, true
	return nil
}

// settle records the offset that a zone object gave, and asks it about daylight saving.
func (v *view) settle(t *vm.Thread, offset seconds, argument Value) error {
	if err := checkOffset(t, offset); err != nil {
		return err
	}
	dst, err := t.CheckCall(v.object, object.Intern("dst?"), argument)
	v.offset, v.dst = offset, dst.Truthy()
	return err
}

// zoneArgument returns what the methods of a zone object get: like a Time in UTC, in whole seconds.
func zoneArgument(t *vm.Thread, at seconds) Value {
	s := states.Of(t.VM)
	if s.argument == nil {
		s.argument = t.NewClass(t.Classes.Object)
		s.argument.SetName(object.StringIn("Time::tm", charset.USASCII), true)
		t.Methods(s.argument, func(c *vm.Methods) {
			defineFields(c)
			c.Define("to_time", vm.Fixed0(argumentToTime))
		})
	}
	tm := timeType.New(s.argument)
	tm.at, tm.view, tm.initialized = at.floor(), utcView, true
	return tm.Value()
}

func argumentToTime(t *vm.Thread, tm *Time) (Value, error) {
	return tm.copyAs(t.Builtin("Time")).Value(), nil
}

// readWall reads the clock time from what a zone object returned.
func readWall(t *vm.Thread, v Value) (seconds, error) {
	if tm, ok := timeType.Of(v); ok {
		return tm.at.floor().add(tm.offset), nil
	}
	if v.IsInteger() {
		return toSeconds(t, v, 1)
	}
	var parts [6]Value
	for i, name := range [...]string{"year", "mon", "mday", "hour", "min", "sec"} {
		var err error
		if parts[i], err = t.Call(v, object.Intern(name)); err != nil {
			return seconds{}, err
		}
	}
	return toWall(t, parts[:])
}

func (tm *Time) copyAs(class *object.Class) *Time {
	other := timeType.New(class)
	other.at, other.initialized, other.view = tm.at, tm.initialized, tm.view
	return other
}

func timeUTC(t *vm.Thread, tm *Time) (Value, error) {
	if err := tm.check(t); err != nil || tm.kind == inUTC {
		return tm.Value(), err
	}
	err := t.CheckFrozen(tm.Value())
	if err == nil {
		tm.view = utcView
	}
	return tm.Value(), err
}

func timeGetutc(t *vm.Thread, tm *Time) (Value, error) {
	return timeUTC(t, tm.copyAs(t.RealClassOf(tm.Value())))
}

func timeLocaltime(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	if err := tm.check(t); err != nil || vm.Arg(args, 0).IsNil() && (tm.kind == inLocal || tm.kind == inObject) {
		return tm.Value(), err
	}
	v, err := toView(t, t.RealClassOf(tm.Value()), vm.Arg(args, 0), idUTCToLocal)
	if err = cmp.Or(err, t.CheckFrozen(tm.Value())); err != nil {
		return object.Nil, err
	}
	return tm.Value(), tm.look(t, v)
}

func timeGetlocal(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	other := tm.copyAs(t.RealClassOf(tm.Value()))
	other.view = utcView
	return timeLocaltime(t, other, args)
}
