package clock

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/strftime"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineFormats(c *vm.Methods) {
	c.Define("ctime", vm.Fixed0(timeCtime), "asctime")
	c.Define("strftime", vm.Fixed1(timeStrftime))
	c.Define("xmlschema", vm.Ranged(0, 1, timeXMLSchema), "iso8601")
}

func (tm *Time) moment() strftime.Moment {
	offset := tm.offset.add(seconds{nano: billion / 2}).whole
	return strftime.Moment{
		Wall: tm.wall(), Years: tm.extraYears(), Fine: tm.at.fine,
		Offset: int(offset), UTC: tm.kind == inUTC, Zone: tm.name,
	}
}

func (tm *Time) format(t *vm.Thread, format string, m *strftime.Moment, enc charset.Encoding) (Value, error) {
	b, err := strftime.Append(make([]byte, 0, len(format)+24), format, m)
	if err != nil {
		return object.Nil, errno.Error(t, syscall.ERANGE, format)
	}
	return object.NewString(b, enc).Value(), tm.check(t)
}

func (tm *Time) formatASCII(t *vm.Thread, format string) (Value, error) {
	m := tm.moment()
	return tm.format(t, format, &m, charset.USASCII)
}

// choose returns one format for UTC and another for other zones.
func (tm *Time) choose(utc, other string) string {
	if tm.kind == inUTC {
		return utc
	}
	return other
}

func timeStrftime(t *vm.Thread, tm *Time, v Value) (Value, error) {
	format, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	if !format.Encoding().ASCIICompatible() {
		return object.Nil, t.ArgumentError("format should have ASCII compatible encoding")
	}
	m := tm.moment()
	if tm.kind == inObject && strings.Contains(format.View(), "Z") {
		if m.Zone, err = tm.abbreviation(t); err != nil {
			return object.Nil, err
		}
	}
	return tm.format(t, format.View(), &m, format.Encoding())
}

// abbreviation asks a zone object for its short name.
func (tm *Time) abbreviation(t *vm.Thread) (string, error) {
	at := zoneArgument(t, tm.at)
	name, err := t.CheckCall(tm.object, object.Intern("abbr"), at)
	if err == nil && name.IsUndef() {
		name, err = t.CheckCall(tm.object, object.Intern("strftime"), object.Str("%Z"), at)
	}
	if err == nil && name.IsUndef() {
		name, err = t.CheckCall(tm.object, object.Intern("name"))
	}
	if err != nil || name.IsUndef() {
		return "", err
	}
	s, err := t.ToS(name)
	if err != nil {
		return "", err
	}
	return s.String(), nil
}

func timeCtime(t *vm.Thread, tm *Time) (Value, error) { return tm.formatASCII(t, "%c") }

func timeToS(t *vm.Thread, tm *Time) (Value, error) {
	return tm.formatASCII(t, tm.choose("%Y-%m-%d %H:%M:%S UTC", "%Y-%m-%d %H:%M:%S %z"))
}

// Inspect returns what Time#inspect does for v, if that is an initialised Time. It runs no Ruby code.
func Inspect(t *vm.Thread, v Value) (string, bool) {
	if tm, ok := timeType.Of(v); ok && tm.initialized {
		text, _ := timeInspect(t, tm)
		if s, ok := text.AsString(); ok {
			return s.View(), true
		}
	}
	return "", false
}

func timeInspect(t *vm.Thread, tm *Time) (Value, error) {
	fraction, zone := "", tm.choose(" UTC", " %z")
	if tm.at.fine != nil {
		fraction = " " + tm.at.fraction().rat().String()
	} else if tm.at.nano != 0 {
		fraction = strings.TrimRight(fmt.Sprintf(".%09d", tm.at.nano), "0")
	}
	if rest := tm.moment().Offset % 60; rest != 0 {
		zone += fmt.Sprintf("%02d", max(rest, -rest))
	}
	return tm.formatASCII(t, "%Y-%m-%d %H:%M:%S"+fraction+zone)
}

func timeXMLSchema(t *vm.Thread, tm *Time, args []Value) (Value, error) {
	fraction := ""
	if len(args) > 0 {
		digits, err := t.ToInt32(args[0])
		if err != nil {
			return object.Nil, err
		}
		if digits > 0 {
			fraction = ".%" + strconv.Itoa(digits) + "N"
		}
	}
	m := tm.moment()
	return tm.format(t, "%Y-%m-%dT%H:%M:%S"+fraction+tm.choose("Z", "%:z"), &m, charset.UTF8)
}
