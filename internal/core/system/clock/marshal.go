package clock

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Marshal's form of a Time is two little-endian words, with the fields in UTC:
//
//	1 | utc:1 | year-1900:16 | month-1:4 | day:5 | hour:5
//	minute:6 | second:6 | microsecond:20
//
// A year outside that range adds its distance from it. What else there is to
// say goes in instance variables of the String whose names have no @.
func defineMarshal(c *vm.Methods) {
	c.Private("_dump", vm.Ranged(0, 1, timeDump))
	c.Singleton().Private("_load", vm.Fixed1(timeLoad))
}

const firstYear, lastYear = 1900, 1900 + 0xffff

func timeDump(t *vm.Thread, tm *Time, _ []Value) (_ Value, err error) {
	utc := Time{at: tm.at}
	wall, year, beyond := utc.wall(), utc.year(), object.Nil
	if first := object.Int(firstYear); numeric.IntCmp(year, first) < 0 {
		year, beyond = first, numeric.IntSub(first, year)
	} else if last := object.Int(lastYear); numeric.IntCmp(year, last) > 0 {
		year, beyond = last, numeric.IntSub(year, last)
	}
	date := 1<<31 | (year.Int()-firstYear)<<14 | int(wall.Month()-1)<<10 | wall.Day()<<5 | wall.Hour()
	if tm.kind == inUTC {
		date |= 1 << 30
	}
	b := binary.LittleEndian.AppendUint32(nil, uint32(date))
	b = binary.LittleEndian.AppendUint32(b, uint32(wall.Minute()<<26|wall.Second()<<20|wall.Nanosecond()/1000))
	if !beyond.IsNil() {
		digits := beyond.Big().Bytes()
		if slices.Reverse(digits); len(digits) > 122 {
			return object.Nil, t.ArgumentError("year too big to marshal")
		}
		b = append(append(b, byte(len(digits)+5)), digits...) // 5 more is Marshal's form of a small number
	}
	s := object.NewString(b, charset.Binary)
	t.CopyIvars(&s.Header, tm.Value())
	set := func(name string, v Value) { t.SetIvar(&s.Header, object.Intern(name), v) }
	zone := tm.zone()
	if tm.kind == inObject {
		zone, err = t.Call(zone, object.Intern("name"))
	}
	if nano := tm.at.nano % 1000; nano != 0 || tm.at.fine != nil {
		exact := big.NewRat(nano, 1)
		if tm.at.fine != nil {
			exact.Add(exact, tm.at.fine)
		}
		set("nano_num", object.BigInt(exact.Num()))
		set("nano_den", object.BigInt(exact.Denom()))
		if nano != 0 { // the same in packed decimal, for Ruby 1.9.1
			packed := bytes.TrimSuffix([]byte{byte(nano/100<<4 | nano/10%10), byte(nano % 10 << 4)}, []byte{0})
			set("submicro", object.NewString(packed, charset.Binary).Value())
		}
	}
	if tm.kind != inUTC {
		set("offset", tm.utcOffset())
	}
	set("zone", zone)
	return s.Value(), cmp.Or(err, tm.check(t))
}

func timeLoad(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	b := s.Bytes()
	if len(b) < 8 {
		return object.Nil, t.TypeError("marshaled time format differ")
	}
	get := func(name string) Value {
		field, _ := t.Ivar(v, object.Intern(name))
		return field
	}
	tm := timeType.New(class)
	t.CopyIvars(&tm.Header, v)
	date, clock := int(binary.LittleEndian.Uint32(b)), int(binary.LittleEndian.Uint32(b[4:]))
	if date>>31 == 0 { // before Ruby 1.8: seconds and microseconds
		return tm.Value(), tm.setMoment(t, seconds{whole: int64(date + clock/1e6), nano: int64(clock % 1e6 * 1000)}, object.Nil)
	}
	year := cmp.Or(get("year"), object.Int(date>>14&0xffff+firstYear))
	if len(b) > 9 {
		digits := slices.Clone(b[9:])
		slices.Reverse(digits)
		if beyond := object.BigInt(new(big.Int).SetBytes(digits)); year == object.Int(firstYear) {
			year = numeric.IntSub(year, beyond)
		} else if year.IsInteger() {
			year = numeric.IntAdd(year, beyond)
		}
	}
	at, err := toWall(t, []Value{year, object.Int(date>>10&0xf + 1), object.Int(date >> 5 & 0x1f),
		object.Int(date & 0x1f), object.Int(clock >> 26), object.Int(clock >> 20 & 0x3f)})
	if err != nil {
		return object.Nil, err
	}
	at = at.add(seconds{nano: int64(clock & 0xfffff * 1000)})
	if num, den := get("nano_num"), get("nano_den"); num.IsInteger() && den.IsInteger() && numeric.IntSign(den) != 0 {
		nano, _ := toSeconds(t, numeric.NewRational(num, den), billion)
		at = at.add(nano)
	} else if packed, ok := get("submicro").AsString(); ok {
		nano, _ := strconv.ParseInt((fmt.Sprintf("%x", packed.Bytes()) + "000")[:3], 10, 64)
		at = at.add(seconds{nano: nano})
	}
	tm.at, tm.initialized = at, true
	if date>>30&1 != 0 {
		return tm.Value(), tm.look(t, utcView)
	}
	return tm.Value(), tm.look(t, loadedView(t, class, get("offset"), get("zone")))
}

// loadedView passes over an offset or a zone that is not valid, as CRuby does.
func loadedView(t *vm.Thread, class *object.Class, offset, zone Value) view {
	v, err := toView(t, class, offset, idUTCToLocal)
	if err != nil {
		v = view{kind: inLocal}
	}
	if name, ok := zone.AsString(); ok {
		if found, err := t.CheckCall(class.Value(), object.Intern("find_timezone"), zone); err == nil && found.Truthy() {
			return view{kind: inObject, object: found}
		}
		v.name = name.String()
	}
	return v
}
