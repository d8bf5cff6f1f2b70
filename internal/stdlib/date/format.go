package date

import (
	"fmt"
	"math/big"
	"strings"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/strftime"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// render implements strftime.
func render(t *vm.Thread, d *date, v Value) (Value, error) {
	format, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	if !format.Encoding().ASCIICompatible() {
		return object.Nil, t.ArgumentError("invalid format (should have ASCII compatible encoding)")
	}
	at := strftime.Moment{Offset: d.offset, Zone: "+00:00"}
	if size := max(d.offset, -d.offset); d.offset != 0 {
		at.Zone = fmt.Sprintf("%c%02d:%02d", "-+"[(d.offset+size)/2/size], size/3600, size/60%60)
	}
	num, den, _ := numeric.Fraction(d.nanos)
	nanos, fine := numeric.IntDivMod(num, den)
	if fine != object.Int(0) {
		at.Fine = new(big.Rat).SetFrac(fine.Big(), den.Big())
	}
	at.Wall = time.Unix(int64((d.jd-unixEpoch)*daySecs+d.seconds), nanos.Int64()).UTC()
	out := make([]byte, 0, 32)
	if calendar(d.jd-372) >= d.start && !differsFromTime(format.View()) {
		out, err = strftime.Append(out, format.View(), &at)
	} else {
		out, err = d.appendEach(out, format.View(), at)
	}
	if len(out) > maxGrowth*format.Len() {
		err = syscall.ERANGE
	}
	if err != nil {
		return object.Nil, errno.Error(t, syscall.ERANGE, format.String())
	}
	return object.NewString(out, format.Encoding()).Value(), nil
}

// maxGrowth is how many times longer than its format a result may be.
const maxGrowth = 8192

// differsFromTime reports whether format may have a directive that a Time lacks, or shows in another way.
func differsFromTime(format string) bool {
	return strings.ContainsAny(format, "Q+") || strings.Contains(format, "%-") && strings.ContainsAny(format, "zcDxFvrRTX")
}

// appendOffset is %z with the flag "-", which leaves the hours unpadded.
func (m *moment) appendOffset(out []byte, colons int) []byte {
	size, sign := m.offset, '+'
	if size < 0 {
		size, sign = -size, '-'
	}
	out = fmt.Appendf(out, "%c%d", sign, size/3600)
	switch {
	case colons == 0:
		return fmt.Appendf(out, "%02d", size/60%60)
	case colons == 2 || colons == 3 && size%60 != 0:
		return fmt.Appendf(out, ":%02d:%02d", size/60%60, size%60)
	case colons == 3 && size%3600 == 0:
		return out
	}
	return fmt.Appendf(out, ":%02d", size/60%60)
}

// expansion returns the directives that a letter is short for, if any.
func expansion(letter byte) string {
	if i := strings.IndexByte("cDxFrRTXv+", letter); i >= 0 {
		return [...]string{"%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%m/%d/%y", "%Y-%m-%d", "%I:%M:%S %p", "%H:%M", "%H:%M:%S", "%H:%M:%S",
			"%e-%b-%Y", "%a %b %e %H:%M:%S %Z %Y"}[i]
	}
	return ""
}

// appendEach formats one directive at a time. Package strftime knows neither the Julian
// calendar nor %Q, so for those it gets a stand-in time that shows the same number.
func (m *moment) appendEach(out []byte, format string, at strftime.Moment) (_ []byte, err error) {
	on := func(year, month, day, second int) time.Time {
		return time.Date(year, time.Month(month), day, 0, 0, second, 0, time.UTC)
	}
	for err == nil {
		plain, rest, _ := strings.Cut(format, "%")
		tail := strings.TrimLeft(rest, "-_^#:0123456789EO")
		if tail == "" {
			return append(out, format...), nil
		}
		flags, letter, shown := "%"+rest[:len(rest)-len(tail)], tail[0], at
		out, format = append(out, plain...), tail[1:]
		colons, last := strings.Count(flags, ":"), flags[len(flags)-1]
		if colons > 0 && letter != 'z' || (last == 'E' || last == 'O') && !allowsModifier(last, letter) && !(last == 'O' && strings.IndexByte("kl", letter) >= 0) {
			out = append(append(out, flags...), letter)
			continue
		}
		if strings.Contains(flags, "-") && letter == 'z' && colons <= 3 {
			out = m.appendOffset(out, colons)
			continue
		}
		if strings.Contains(flags, "-") && expansion(letter) != "" {
			flags = strings.TrimRight(flags, "0123456789E")
		}
		switch letter {
		case 'Y', 'y', 'C':
			shown.Wall = on(year(m), 7, 1, 0)
		case 'G', 'g':
			shown.Wall = on(weekYear(m), 7, 1, 0)
		case 'm', 'd', 'e', 'B', 'b', 'h':
			shown.Wall = on(2000, month(m), monthDay(m), 0)
		case 'j':
			shown.Wall = on(2000, 1, yearDay(m), 0)
		case 'U':
			shown.Wall, letter = on(2000, 1, 1, (yearDay(m)+6-weekday(m.jd))/7), 'S'
		case 'W':
			shown.Wall, letter = on(2000, 1, 1, (yearDay(m)+6-weekday(m.jd-1))/7), 'S'
		case 'V':
			shown.Wall, letter = on(2000, 1, 1, week(m)), 'S'
		case 'Q':
			shown.Wall, shown.Offset, letter = time.Unix(at.Wall.UnixMilli()-int64(m.offset)*1000, 0), 0, 's'
		case 'c', 'D', 'x', 'F', 'v', '+':
			inner, _ := m.appendEach(nil, expansion(letter), at)
			if shown.Zone = string(inner); letter == 'v' {
				shown.Zone = strings.ToUpper(shown.Zone)
			}
			flags, letter = strings.TrimRight(flags, "E"), 'Z'
		}
		out, err = strftime.Append(out, flags+string([]byte{letter}), &shown)
	}
	return out, err
}
