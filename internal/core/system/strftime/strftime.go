// Package strftime formats a date and time by Ruby's directives.
package strftime

import (
	"cmp"
	"errors"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Moment is a time as a clock and calendar show it.
type Moment struct {
	// Wall has the date and the time of day, as if they were in UTC.
	Wall time.Time
	// Years, if set, is added to the year of Wall. It is a multiple of 400.
	Years *big.Int
	// Fine, if set, is a further fraction of a nanosecond.
	Fine   *big.Rat
	Offset int // in seconds east of Greenwich
	UTC    bool
	Zone   string
}

// MaxWidth is the widest that a directive may be.
const MaxWidth = 8192 << 10

// ErrTooWide is the error for a directive wider than [MaxWidth].
var ErrTooWide = errors.New("strftime: directive too wide")

// directive is the flags and width between % and the letter.
type directive struct {
	width                   int
	pad                     byte
	left, upper, changeCase bool
	colons                  int
}

// Append appends m as format says.
func Append(dst []byte, format string, m *Moment) ([]byte, error) {
	for {
		plain, _, found := strings.Cut(format, "%")
		dst, format = append(dst, plain...), format[len(plain):]
		if !found {
			return dst, nil
		}
		d, size := parse(format)
		if d.width > MaxWidth {
			return dst, ErrTooWide
		}
		if size < len(format) {
			if out, known := d.append(dst, format[size], m); known {
				dst, format = out, format[size+1:]
				continue
			}
		}
		dst, format = append(dst, format[:size]...), format[size:]
	}
}

// parse reads a directive from the % up to its letter.
func parse(format string) (d directive, size int) {
	for size = 1; size < len(format); size++ {
		switch c, rest := format[size], format[size+1:]; {
		case c == '-':
			d.left, d.pad = true, 0
		case c == '^':
			d.upper = true
		case c == '#':
			d.changeCase = true
		case c == '_':
			d.pad = ' '
		case '0' <= c && c <= '9':
			if c == '0' {
				d.pad = '0'
			}
			for d.width = 0; size < len(format) && '0' <= format[size] && format[size] <= '9'; size++ {
				d.width = min(d.width*10+int(format[size]-'0'), MaxWidth+1)
			}
			size--
		case c == ':':
			colons := len(rest) - len(strings.TrimLeft(rest, ":")) + 1
			if colons <= 3 && strings.HasPrefix(format[size+colons:], "z") {
				d.colons, size = colons, size+colons
			}
			return d, size
		case c == 'E' && rest != "" && strings.Contains("cCxXyY", rest[:1]):
		case c == 'O' && rest != "" && strings.Contains("deHkIlmMSuUVwWy", rest[:1]):
		default:
			return d, size
		}
	}
	return d, size
}

// shorthand returns the format that a letter stands for, if it is that kind.
func shorthand(letter byte) string {
	switch letter {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'r':
		return "%I:%M:%S %p"
	case 'R':
		return "%H:%M"
	case 'T', 'X':
		return "%H:%M:%S"
	case 'v':
		return "%e-%^b-%4Y"
	}
	return ""
}

func (d directive) append(dst []byte, letter byte, m *Moment) ([]byte, bool) {
	if n, width, pad := counter(letter, m.Wall); width > 0 {
		return d.number(dst, n, nil, width, pad), true
	}
	switch w := m.Wall; letter {
	case 'Y':
		return d.year(dst, w.Year(), m.Years), true
	case 'G':
		year, _ := w.ISOWeek()
		return d.year(dst, year, m.Years), true
	case 'C':
		return d.number(dst, (w.Year()-floorMod(w.Year(), 100))/100, scale(m.Years, 1, 100), 2, '0'), true
	case 's':
		return d.number(dst, int(w.Unix())-m.Offset, scale(m.Years, 146097*86400, 400), 1, '0'), true
	case 'L':
		return appendFraction(dst, m, cmp.Or(d.width, 3)), true
	case 'N':
		return appendFraction(dst, m, cmp.Or(d.width, 9)), true
	case 'z':
		return d.offset(dst, m), true
	}
	if format := shorthand(letter); format != "" {
		inner, _ := Append(make([]byte, 0, 32), format, m)
		d.left = false
		return d.text(dst, string(inner)), true
	}
	word, known := d.word(letter, m)
	if word == "" {
		return dst, known
	}
	return d.text(dst, word), true
}

// counter returns the number that a letter stands for, if it is a small one, with its usual width and padding.
func counter(letter byte, w time.Time) (n, width int, pad byte) {
	switch letter {
	case 'd':
		return w.Day(), 2, '0'
	case 'e':
		return w.Day(), 2, ' '
	case 'g':
		year, _ := w.ISOWeek()
		return floorMod(year, 100), 2, '0'
	case 'H':
		return w.Hour(), 2, '0'
	case 'I':
		return (w.Hour()+11)%12 + 1, 2, '0'
	case 'j':
		return w.YearDay(), 3, '0'
	case 'k':
		return w.Hour(), 2, ' '
	case 'l':
		return (w.Hour()+11)%12 + 1, 2, ' '
	case 'M':
		return w.Minute(), 2, '0'
	case 'm':
		return int(w.Month()), 2, '0'
	case 'S':
		return w.Second(), 2, '0'
	case 'U':
		return (w.YearDay() + 6 - int(w.Weekday())) / 7, 2, '0'
	case 'u':
		return (int(w.Weekday())+6)%7 + 1, 1, '0'
	case 'V':
		_, week := w.ISOWeek()
		return week, 2, '0'
	case 'W':
		return (w.YearDay() + 6 - (int(w.Weekday())+6)%7) / 7, 2, '0'
	case 'w':
		return int(w.Weekday()), 1, '0'
	case 'y':
		return floorMod(w.Year(), 100), 2, '0'
	}
	return 0, 0, 0
}

// word returns the text that a letter stands for. The flag # gives it the case that it does not usually have.
func (d *directive) word(letter byte, m *Moment) (word string, known bool) {
	switch letter {
	case 'A':
		word = m.Wall.Weekday().String()
	case 'a':
		word = m.Wall.Weekday().String()[:3]
	case 'B':
		word = m.Wall.Month().String()
	case 'b', 'h':
		word = m.Wall.Month().String()[:3]
	case 'P':
		word = [...]string{"am", "pm"}[m.Wall.Hour()/12]
	case 'p', 'Z':
		if word = m.Zone; letter == 'p' {
			word = [...]string{"AM", "PM"}[m.Wall.Hour()/12]
		}
		if d.changeCase {
			d.upper = false
			return strings.ToLower(word), true
		}
	case 'n':
		word = "\n"
	case 't':
		word = "\t"
	case '%':
		word = "%"
	default:
		return "", false
	}
	d.upper = d.upper || d.changeCase
	return word, true
}

func floorMod(n, by int) int { return (n%by + by) % by }

// scale returns n*times/per, or nil for nil.
func scale(n *big.Int, times, per int64) *big.Int {
	if n == nil {
		return nil
	}
	scaled := new(big.Int).Mul(n, big.NewInt(times))
	return scaled.Quo(scaled, big.NewInt(per))
}

func appendPadding(dst []byte, pad byte, count int) []byte {
	for range count {
		dst = append(dst, pad)
	}
	return dst
}

func (d directive) text(dst []byte, s string) []byte {
	if !d.left {
		dst = appendPadding(dst, cmp.Or(d.pad, ' '), d.width-len(s))
	}
	if d.upper {
		s = strings.ToUpper(s)
	}
	return append(dst, s...)
}

// number appends n plus more, which may be nil.
func (d directive) number(dst []byte, n int, more *big.Int, width int, pad byte) []byte {
	var room [24]byte
	digits := strconv.AppendInt(room[:0], int64(n), 10)
	if more != nil {
		digits = []byte(new(big.Int).Add(more, big.NewInt(int64(n))).String())
	}
	if d.left {
		return append(dst, digits...)
	}
	pad, missing := cmp.Or(d.pad, pad), cmp.Or(d.width, width)-len(digits)
	if pad == '0' && digits[0] == '-' {
		dst, digits = append(dst, '-'), digits[1:]
	}
	return append(appendPadding(dst, pad, missing), digits...)
}

func (d directive) year(dst []byte, year int, more *big.Int) []byte {
	if year < 0 {
		return d.number(dst, year, more, 5, '0')
	}
	return d.number(dst, year, more, 4, '0')
}

func appendFraction(dst []byte, m *Moment, digits int) []byte {
	start := len(dst)
	dst = directive{}.number(dst, m.Wall.Nanosecond(), nil, 9, '0')
	if digits <= 9 {
		return dst[:start+digits]
	}
	if m.Fine == nil {
		return appendPadding(dst, '0', digits-9)
	}
	n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits-9)), nil)
	n.Quo(n.Mul(n, m.Fine.Num()), m.Fine.Denom())
	return directive{}.number(dst, 0, n, digits-9, '0')
}

func (d directive) offset(dst []byte, m *Moment) []byte {
	sign, seconds := "+", m.Offset
	if seconds < 0 || m.UTC && d.left { // RFC 3339's -00:00
		sign, seconds = "-", -seconds
	}
	two := func(n int) string { return strconv.Itoa(100 + n)[1:] }
	var tail string
	switch {
	case d.colons == 0:
		tail = two(seconds / 60 % 60)
	case d.colons == 2 || d.colons == 3 && seconds%60 != 0:
		tail = ":" + two(seconds/60%60) + ":" + two(seconds%60)
	case d.colons == 1 || seconds%3600 != 0:
		tail = ":" + two(seconds/60%60)
	}
	hours := strconv.Itoa(seconds / 3600)
	missing := max(d.width-len(tail)-1, 2) - len(hours)
	if d.pad == ' ' {
		dst = append(appendPadding(dst, ' ', missing), sign...)
	} else {
		dst = appendPadding(append(dst, sign...), '0', missing)
	}
	return append(append(dst, hours...), tail...)
}
