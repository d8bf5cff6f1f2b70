package date

import (
	"strings"
	"unicode"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A guess reads a date in no stated format. It takes out the weekday, then the
// time, and then the first spelling of a date that fits what is left.
type guess struct {
	*reading
	widen, beforeChrist bool
}

func parseLoosely(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	r, err := newReading(t, args[0], keywords)
	if err != nil {
		return object.Nil, err
	}
	g := guess{reading: r, widen: len(args) < 2 || args[1].Truthy()}
	r.text = strings.Join(strings.FieldsFunc(r.text, isNoise), " ")
	if m := g.takeWord(`\b(` + dayNames + `)[^-/\d\s]*`); m != nil {
		g.set("wday", m[1])
	}
	g.clock()
	_ = g.namedMonth() || g.numbers() || g.partial() || g.digitRun()
	if g.takeWord(`\b(?:bce?\b|b\.c\.)`) != nil {
		g.beforeChrist = true
	}
	g.loneNumber()
	if g.beforeChrist {
		for _, name := range [...]string{"year", "cwyear"} {
			if g.has(name) {
				g.put(name, numeric.IntSub(object.Int(1), g.get(name)))
			}
		}
	} else if g.widen && g.hasShortYear() {
		g.widenYears(69)
	}
	return g.result(), nil
}

func (g *guess) hasShortYear() bool {
	n, ok := g.small("year")
	if !ok {
		n, ok = g.small("cwyear")
	}
	return ok && 0 <= n && n <= 99
}

func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNoise(c rune) bool {
	return !isDigit(c) && !unicode.IsLetter(c) && !strings.ContainsRune("-+',./:@[]", c)
}

// takeWord is take for a pattern that needs a word, which most dates lack.
func (g *guess) takeWord(pattern string) []string {
	for i := 1; i < len(g.text); i++ {
		if isLetter(rune(g.text[i])) && (isLetter(rune(g.text[i-1])) || g.text[i-1] == '.') {
			return g.take(pattern)
		}
	}
	return nil
}

func (g *guess) clock() {
	const (
		half    = `([ap])(?:m\b|\.m\.)`
		colons  = `\s*:\s*(\d+)(?:\s*:\s*(\d+)(?:[,.](\d*))?(?:s\b)?)?`
		letters = `\s*h(?:\s*(\d+)m(?:\s*(\d+)s)?)?\b`
		zone    = `(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[[:alpha:].\s]+(?:standard|daylight)\stime\b|[[:alpha:]]+(?:\sdst)?\b`
	)
	if !strings.ContainsAny(g.text, ":hHmM") {
		return
	}
	m := g.take(`(?<!\d)(\d+)(?:(?:` + colons + `|` + letters + `)(?:\s*` + half + `)?|\s*` + half + `)(?:\s*(` + zone + `))?`)
	if m == nil {
		return
	}
	g.setAll("zone hour min sec sec_fraction", []string{m[9], m[1], m[2] + m[5], m[3] + m[6], m[4]})
	if hour, ok := g.small("hour"); ok && m[7]+m[8] != "" {
		g.putInt("hour", hour%12+12*strings.Index("ap", strings.ToLower(m[7]+m[8])))
	}
}

func (g *guess) namedMonth() bool {
	const (
		month   = `(` + monthNames + `)[^-\d\s']*`
		era     = `(?:(c(?:e|\.e\.)|b(?:ce?|\.c\.(?:e\.)?)|a(?:d|\.d\.))(?![a-z]))?`
		day     = `('?(?<!\d)\d+)[^-\d\s]*`
		signed  = `('?-?\d+)`
		ordinal = `('?-?\d+(?:(?:st|nd|rd|th)\b)?)`
	)
	if m := g.takeWord(day + `\s*` + month + `(?:\s*` + era + `\s*` + ordinal + `)?`); m != nil {
		g.beforeChrist = strings.HasPrefix(strings.ToLower(m[3]), "b")
		return g.arrange(m[4], m[2], m[1])
	}
	if m := g.takeWord(`\b` + month + `\s*('?\d+)[^-\d\s']*(?:\s*,?\s*` + era + `\s*` + signed + `)?`); m != nil {
		g.beforeChrist = strings.HasPrefix(strings.ToLower(m[3]), "b")
		return g.arrange(m[4], m[1], m[2])
	}
	return false
}

func (g *guess) numbers() bool {
	const first, signed = `('?-?(?<!\d)\d+)`, `('?-?\d+)`
	if m := g.take(`('?[-+]?(?<!\d)\d+)-(\d+)-` + signed); m != nil {
		return g.arrange(m[1], m[2], m[3])
	}
	if m := g.take(`\b([mtshr])(\d+)\.(\d+)\.(\d+)`); m != nil {
		g.setEra(m[1], m[2])
		g.setAll("mon mday", m[3:])
		return true
	}
	if m := g.takeWord(first + `-(` + monthNames + `)[^-.]*-` + signed); m != nil {
		return g.arrange(m[3], m[2], m[1])
	}
	if m := g.takeWord(`\b(` + monthNames + `)[^-.]*-` + signed + `(?:-` + signed + `)?`); m != nil {
		return g.arrange(m[3], m[1], m[2])
	}
	m := g.take(first + `/\s*('?\d+)(?:\D\s*` + signed + `)?`)
	if m == nil {
		m = g.take(first + `\.\s*('?\d+)\.\s*` + signed)
	}
	return m != nil && g.arrange(m[1], m[2], m[3])
}

// arrange sorts three parts that are in the order of year, month and day unless one is plainly the year.
func (g *guess) arrange(year, month, day string) bool {
	digits := func(s string) int { return len(strings.TrimFunc(s, func(c rune) bool { return !isDigit(c) })) }
	isYear := func(s string) bool { return strings.HasPrefix(s, "'") || digits(s) > 2 }
	if year != "" && day == "" {
		year, month, day = "", year, month
	}
	if year == "" && isYear(day) {
		year, day = day, ""
	}
	if year != "" && !isDigit(rune(year[len(year)-1])) {
		year, day = day, year
	}
	if isYear(month) {
		year, month, day = month, day, year
	}
	if isYear(day) {
		year, day = day, year
	}
	if strings.ContainsAny(year, "+-") || digits(year) > 2 {
		g.widen = false
	}
	g.setAll("year mon mday", []string{year, strings.TrimLeft(month, "'+-"), strings.TrimLeft(day, "'+-")})
	return true
}

// partial reads week dates, ordinal dates, and dates with parts left out.
func (g *guess) partial() bool {
	for _, f := range [...][2]string{
		{`\b(\d{2}|\d{4})?-?w(\d{2})(?:-?(\d))?\b`, "cwyear cweek cwday"},
		{`-w-(\d)\b`, "cwday"},
		{`--(\d{2})?-(\d{2})\b`, "mon mday"},
		{`--(\d{2})(\d{2})?\b`, "mon mday"},
		{`(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b`, "year yday"},
		{`\B-(\d{3})\b`, "yday"},
		{`'(\d+)\b`, "year"},
		{`\b(` + monthNames + `)\S*`, "mon"},
		{`(?<!\d)(\d+)(?:st|nd|rd|th)\b`, "mday"},
	} {
		if m := g.take(f[0]); m != nil {
			g.setAll(f[1], m[1:])
			return true
		}
	}
	return false
}

// digitRun reads digits with no separators, by how many there are.
func (g *guess) digitRun() bool {
	m := g.take(`('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?([,.]\d*)?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d+[^\]]*\]))?`)
	if m == nil {
		return false
	}
	sign, run, clock, fraction := strings.TrimLeft(m[1], "'"), m[2], m[3], m[4]
	spread := func(digits string, names ...string) {
		for _, name := range names {
			size := min(len(digits), 2+map[string]int{"YEAR": 2, "yday": 1}[name]) // YEAR has its century
			text := digits[:size]
			if name == "YEAR" || name == "year" {
				g.widen = g.widen && name == "year"
				name, text = "year", sign+text
			}
			g.set(name, text)
			digits = digits[size:]
		}
	}
	// Before a fraction come the seconds, so then the digits are read from the right.
	backward := func(digits string) {
		for _, name := range [...]string{"sec", "min", "hour", "mday", "mon"} {
			cut := max(len(digits)-2, 0)
			g.set(name, digits[cut:])
			digits = digits[:cut]
		}
		if g.widen = g.widen && len(digits) < 4; digits != "" {
			g.set("year", sign+digits)
		}
	}
	switch size := len(run); {
	case fraction != "" && clock == "":
		backward(run)
	case size == 2:
		spread(run, "mday")
	case size == 3:
		spread(run, "yday")
	case size == 4 && m[1] == "'":
		spread(run, "year", "mon")
	case size == 4:
		spread(run, "mon", "mday")
	case size == 5:
		spread(run, "year", "yday")
	case size == 7:
		spread(run, "YEAR", "yday")
	case size == 6:
		spread(run, "year", "mon", "mday")
	case size%2 == 0:
		spread(run, "YEAR", "mon", "mday", "hour", "min", "sec")
	}
	if fraction != "" && len(clock)%2 == 0 {
		backward(clock)
	} else if len(clock)%2 == 0 {
		spread(clock, "hour", "min", "sec")
	}
	g.set("sec_fraction", strings.TrimLeft(fraction, ",."))
	g.set("zone", m[5])
	if inner, ok := strings.CutPrefix(m[5], "["); ok {
		hours, name, named := strings.Cut(strings.TrimSuffix(inner, "]"), ":")
		if g.set("zone", hours); named {
			g.set("zone", name)
		}
		if isDigit(rune(hours[0])) {
			hours = "+" + hours
		}
		seconds, _ := zoneOffset(hours)
		g.putInt("offset", seconds)
	}
	return true
}

// loneNumber takes one last number as the day or the hour, whichever is missing.
func (g *guess) loneNumber() {
	rest := strings.TrimSpace(g.text)
	if rest == "" || len(rest) > 2 || strings.TrimFunc(rest, isDigit) != "" {
		return
	}
	switch n := integer(rest).Int(); {
	case g.has("hour") && !g.has("mday") && 1 <= n && n <= 31:
		g.putInt("mday", n)
	case g.has("mday") && !g.has("hour") && n <= 24:
		g.putInt("hour", n)
	}
}
