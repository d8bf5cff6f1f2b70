package date

import (
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A standard is the forms that a specification allows for a date.
type standard []form

type form struct {
	pattern string
	fields  string // the field for each group
	pivot   int    // for widenYears; zero if years are always in full
}

func standards() map[string]standard {
	const (
		zone     = `(z|[-+]\d{2}(?::?\d{2})?)?`
		extended = `(\d{2}):(\d{2})(?::(\d{2})(?:[,.](\d+))?)?` + zone
		basic    = `(\d{2})(\d{2})(?:(\d{2})(?:[,.](\d+))?)?` + zone
		clock    = `(\d{2}):(\d{2}):(\d{2})`
		xmlZone  = `(z|[-+]\d{2}:\d{2})`
		timed    = " hour min sec sec_fraction zone"
		day      = `(` + dayNames + `)`
		month    = `(` + monthNames + `)`
	)
	iso := standard{
		{`([-+]?\d{2,})-(\d{2})(?:-(\d{2}))?(?:t` + extended + `)?`, "year mon mday" + timed, 69},
		{`--(\d{2})?(?:-(\d{2}))?(?:t` + extended + `)?`, "mon mday" + timed, 0},
		{`([-+]?\d{2,})?-(\d{3})(?:t` + extended + `)?`, "year yday" + timed, 69},
		{`(\d{4}|\d{2})?-w(\d{2})-(\d)(?:t` + extended + `)?`, "cwyear cweek cwday" + timed, 69},
		{`-w-(\d)(?:t` + extended + `)?`, "cwday" + timed, 0},
		{`(?:([-+]?(?:\d{4}|\d{2}))|--)(?:(\d{2})|-)(\d{2})(?:t?` + basic + `)?`, "year mon mday" + timed, 69},
		{`([-+]?(?:\d{4}|\d{2}))(\d{3})(?:t?` + basic + `)?`, "year yday" + timed, 69},
		{`-(\d{3})(?:t?` + basic + `)?`, "yday" + timed, 0},
		{`(?:(\d{4}|\d{2})|-)w(?:(\d{2})|-)(\d)(?:t?` + basic + `)?`, "cwyear cweek cwday" + timed, 69},
		{extended, timed[1:], 0},
		{strings.Replace(basic, ":?", "", 1), timed[1:], 0},
	}
	mail := standard{{`(?:` + day + `\s*,\s+)?(\d{1,2})\s+` + month + `\s+(-?\d{2,})\s+(\d{2}):(\d{2})(?::(\d{2}))?\s*([-+]\d{4}|ut|gmt|[ecmp][sd]t|[a-ik-z])`,
		"wday mday mon year hour min sec zone", 50}}
	return map[string]standard{
		"_iso8601": iso, "_rfc2822": mail, "_rfc822": mail,
		"_jisx0301": append(standard{{`([mtshr])?(\d{2})\.(\d{2})\.(\d{2})(?:t(?:` + extended + `)?)?`, "era year mon mday" + timed, 0}}, iso...),
		"_rfc3339":  {{`(-?\d{4})-(\d{2})-(\d{2})[t\s]` + clock + `(?:\.(\d+))?` + xmlZone, "year mon mday" + timed, 0}},
		"_xmlschema": {
			{`(-?\d{4,})(?:-(\d{2})(?:-(\d{2}))?)?(?:t` + clock + `(?:\.(\d+))?)?` + xmlZone + `?`, "year mon mday" + timed, 0},
			{clock + `(?:\.(\d+))?` + xmlZone + `?`, timed[1:], 0},
			{`--(\d{2})(?:-(\d{2}))?` + xmlZone + `?`, "mon mday zone", 0},
			{`---(\d{2})` + xmlZone + `?`, "mday zone", 0},
		},
		"_httpdate": {
			{day + `\s*,\s+(\d{2})\s+` + month + `\s+(-?\d{4})\s+` + clock + `\s+(gmt)`, "wday mday mon year hour min sec zone", 0},
			{day + `[a-z]*day\s*,\s+(\d{2})\s*-\s*` + month + `\s*-\s*(\d{2})\s+` + clock + `\s+(gmt)`, "wday mday mon year hour min sec zone", 69},
			{day + `\s+` + month + `\s+(\d{1,2})\s+` + clock + `\s+(\d{4})`, "wday mon mday hour min sec year", 0},
		},
	}
}

func (forms standard) parse(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	if args[0].IsNil() {
		return object.NewHash(0).Value(), nil
	}
	r, err := newReading(t, args[0], keywords)
	if err != nil {
		return object.Nil, err
	}
	if charset.ASCIIPrefix([]byte(r.text)) < len(r.text) {
		return r.result(), nil
	}
	for _, f := range forms {
		g := r.take(`\A\s*` + f.pattern + `\s*\z`)
		if g == nil {
			continue
		}
		if fields, ok := strings.CutPrefix(f.fields, "era year "); ok {
			r.setEra(g[1], g[2])
			r.setAll(fields, g[3:])
			break
		}
		r.setAll(f.fields, g[1:])
		if before, _, _ := strings.Cut(f.fields, "year"); f.pivot != 0 && len(g[1+strings.Count(before, " ")]) < 4 {
			r.widenYears(f.pivot)
		}
		break
	}
	return r.result(), nil
}
