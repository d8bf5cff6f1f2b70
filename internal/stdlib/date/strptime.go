package date

import (
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

const spaces = " \t\n\v\f\r"

// A formatted is a reading by strftime's directives.
type formatted struct {
	reading
	century Value // nil until it is given or implied
	half    int   // the hour that am or pm begins at, or -1
}

func parseByFormat(t *vm.Thread, _ Value, source, format Value) (Value, error) {
	var texts [2]string
	var enc charset.Encoding
	for i, v := range [...]Value{source, format} {
		s, err := t.ToStr(v)
		if err != nil {
			return object.Nil, err
		}
		texts[i] = s.String()
		if i == 0 {
			enc = s.Encoding()
		}
		if !s.Encoding().ASCIICompatible() {
			return object.Nil, t.ArgumentError("invalid string (not ASCII compatible)")
		}
	}
	f := formatted{reading: reading{t, texts[0], enc, object.NewHash(8)}, half: -1}
	if !f.follow(texts[1]) {
		return object.Nil, nil
	}
	if f.text != "" {
		f.put("leftover", object.StringIn(f.text, enc).Value())
	}
	for _, name := range [...]string{"year", "cwyear"} {
		if f.has(name) && !f.century.IsNil() {
			f.put(name, numeric.IntAdd(f.get(name), numeric.IntMul(f.century, object.Int(100))))
		}
	}
	if hour, ok := f.small("hour"); ok && f.half >= 0 {
		f.putInt("hour", hour%12+f.half)
	}
	return f.result(), nil
}

func (f *formatted) follow(format string) (ok bool) {
	for ok = true; ok && format != ""; {
		rest := withoutModifier(format[1:])
		switch {
		case strings.IndexByte(spaces, format[0]) >= 0:
			f.text, format = strings.TrimLeft(f.text, spaces), format[1:]
		case format[0] != '%' || rest == "":
			f.text, ok = strings.CutPrefix(f.text, format[:1])
			format = format[1:]
		default:
			format = rest[1:]
			ok = f.directive(rest[0], startsWithNumber(format))
		}
	}
	return ok
}

// withoutModifier drops the E, O or colons before a letter that allows them. Unlike strftime's, these directives take no flags.
func withoutModifier(directive string) string {
	if rest := strings.TrimLeft(directive, ":"); strings.HasPrefix(rest, "z") && len(directive)-len(rest) <= 3 {
		return rest
	}
	if len(directive) > 1 && allowsModifier(directive[0], directive[1]) {
		return directive[1:]
	}
	return directive
}

func allowsModifier(modifier, letter byte) bool {
	return modifier == 'E' && strings.IndexByte("cCxXyY", letter) >= 0 || modifier == 'O' && strings.IndexByte("deHImMSuUVwWy", letter) >= 0
}

func startsWithNumber(format string) bool {
	if rest, ok := strings.CutPrefix(format, "%"); ok {
		rest = strings.TrimLeft(rest, "EO")
		return rest != "" && strings.IndexByte("CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy", rest[0]) >= 0
	}
	return format != "" && isDigit(rune(format[0]))
}

// number takes up to width digits, or with a width of zero any number of them.
func (f *formatted) number(width int, signed bool) (text string) {
	start := 0
	if signed && f.text != "" && (f.text[0] == '+' || f.text[0] == '-') {
		start = 1
	}
	end := start
	for end < len(f.text) && isDigit(rune(f.text[end])) && (width == 0 || end-start < width) {
		end++
	}
	if end > start {
		text, f.text = f.text[:end], f.text[end:]
	}
	return text
}

func (f *formatted) bounded(name string, width, low, high int) bool {
	if width == 2 && strings.HasPrefix(f.text, " ") && (name == "mday" || name == "hour") {
		f.text, width = f.text[1:], 1
	}
	text := f.number(width, false)
	f.set(name, text)
	n, _ := f.small(name)
	return text != "" && low <= n && n <= high
}

func (f *formatted) word(word string) bool {
	found := len(f.text) >= len(word) && strings.EqualFold(f.text[:len(word)], word)
	if found {
		f.text = f.text[len(word):]
	}
	return found
}

func (f *formatted) named(field string, low, high int, name func(int) string) bool {
	for i := low; i <= high; i++ {
		if f.word(name(i)) || f.word(name(i)[:3]) {
			f.putInt(field, i)
			return true
		}
	}
	return false
}

// directive reads one. It is crowded if a number follows at once, which limits its own digits.
func (f *formatted) directive(letter byte, crowded bool) bool {
	open := func(name string, width int, signed bool) bool {
		if !crowded {
			width = 0
		}
		text := f.number(width, signed)
		if name == "" {
			f.century = integer(text)
		} else {
			f.set(name, text)
		}
		return text != ""
	}
	switch letter {
	case 'A', 'a':
		return f.named("wday", 0, 6, func(i int) string { return time.Weekday(i).String() })
	case 'B', 'b', 'h':
		return f.named("mon", 1, 12, func(i int) string { return time.Month(i).String() })
	case 'C':
		return open("", 2, true)
	case 'Y', 'G':
		f.century = object.Nil
		return open(map[byte]string{'Y': "year", 'G': "cwyear"}[letter], 4, true)
	case 'y', 'g':
		name := map[byte]string{'y': "year", 'g': "cwyear"}[letter]
		ok := f.bounded(name, 2, 0, 99)
		if n, _ := f.small(name); f.century.IsNil() {
			f.century = object.Int(20 - n/69)
		}
		return ok
	case 'L':
		return open("sec_fraction", 3, false)
	case 'N':
		return open("sec_fraction", 9, false)
	case 's':
		return open("seconds", 0, strings.HasPrefix(f.text, "-"))
	case 'Q':
		text := f.number(0, strings.HasPrefix(f.text, "-"))
		f.put("seconds", numeric.NewRational(integer(text), object.Int(1000)))
		return text != ""
	case 'P', 'p':
		for i, word := range [...]string{"am", "a.m.", "pm", "p.m."} {
			if f.word(word) {
				f.half = i / 2 * 12
				return true
			}
		}
		return false
	case 'Z', 'z':
		return f.zone()
	case 'n', 't':
		return f.follow(" ")
	case '%':
		return f.word("%")
	}
	for _, d := range [...]struct {
		letters, field   string
		width, low, high int
	}{
		{"de", "mday", 2, 1, 31}, {"m", "mon", 2, 1, 12}, {"Hk", "hour", 2, 0, 24}, {"M", "min", 2, 0, 59}, {"S", "sec", 2, 0, 60},
		{"Il", "hour", 2, 1, 12}, {"j", "yday", 3, 1, 366}, {"U", "wnum0", 2, 0, 53}, {"W", "wnum1", 2, 0, 53}, {"V", "cweek", 2, 1, 53},
		{"u", "cwday", 1, 1, 7}, {"w", "wday", 1, 0, 6},
	} {
		if strings.IndexByte(d.letters, letter) >= 0 {
			return f.bounded(d.field, d.width, d.low, d.high)
		}
	}
	if format := expansion(letter); format != "" {
		return f.follow(format)
	}
	return f.word("%" + string([]byte{letter}))
}

func (f *formatted) zone() bool {
	ascii := f.reading
	if end := strings.IndexFunc(f.text, func(c rune) bool { return c > '~' }); end >= 0 {
		ascii.text = f.text[:end]
	}
	m := ascii.take(`\A(?:(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[a-z.\s]+(?:standard|daylight)\s+time\b|[a-z]+(?:\s+dst)?\b)`)
	if m != nil {
		f.set("zone", m[0])
		f.text = f.text[len(m[0]):]
	}
	return m != nil
}
