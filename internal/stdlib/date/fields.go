package date

import (
	"maps"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

const (
	monthNames = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	dayNames   = "sun|mon|tue|wed|thu|fri|sat"
)

// patterns holds the parsers' regexps, each compiled when it is first tried.
type patterns struct {
	compiled map[patternKey]*regex.Regexp
	matcher  regex.Matcher
}

type patternKey struct {
	source string
	enc    charset.Encoding
}

var patternsState = vm.NewState[patterns]()

// A reading is a text being parsed into the Hash of fields that Date._parse returns.
type reading struct {
	t      *vm.Thread
	text   string
	enc    charset.Encoding
	fields *object.Hash
}

func defineParsing(c *vm.Methods) {
	c.Define("_parse", vm.WithKeywords(1, 2, parseLoosely))
	c.Private("read_format", vm.Fixed2(parseByFormat))
	forms := standards()
	for _, name := range slices.Sorted(maps.Keys(forms)) {
		c.Define(name, vm.WithKeywords(1, 1, forms[name].parse))
	}
}

func newReading(t *vm.Thread, v Value, keywords *object.Hash) (*reading, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return nil, err
	}
	if !s.Encoding().ASCIICompatible() {
		return nil, t.ArgumentError("invalid string (not ASCII compatible)")
	}
	limit := keywords.Keyword(object.Intern("limit"))
	if limit.IsUndef() {
		limit = object.Int(128)
	}
	if limit.IsInt() && s.Len() > limit.Int() {
		return nil, t.ArgumentError("string length (%d) exceeds the limit %d", s.Len(), limit.Int())
	}
	return &reading{t, s.String(), s.Encoding(), object.NewHash(8)}, nil
}

// take finds a pattern, puts a space in its place, and returns its groups, or nil. An unused group is empty.
func (r *reading) take(pattern string) []string {
	p := patternsState.Of(r.t.VM)
	subject := regex.Subject{Bytes: []byte(r.text), Encoding: charset.USASCII, ASCII: true}
	if charset.ASCIIPrefix(subject.Bytes) < len(r.text) {
		subject.Encoding, subject.ASCII = charset.UTF8, false
	}
	key := patternKey{pattern, subject.Encoding}
	re := p.compiled[key]
	if re == nil {
		var err error
		if re, err = regex.Compile(pattern, subject.Encoding, regex.IgnoreCase); err != nil {
			panic(err) // the patterns are constants
		}
		if p.compiled == nil {
			p.compiled = map[patternKey]*regex.Regexp{}
		}
		p.compiled[key] = re
	}
	offsets, _ := p.matcher.Search(re, subject, 0)
	if offsets == nil {
		return nil
	}
	groups := make([]string, len(offsets)/2)
	for i := range groups {
		if offsets[2*i] >= 0 {
			groups[i] = r.text[offsets[2*i]:offsets[2*i+1]]
		}
	}
	r.text = r.text[:offsets[0]] + " " + r.text[offsets[1]:]
	return groups
}

func (r *reading) get(name string) Value     { return r.fields.Keyword(object.Intern(name)) }
func (r *reading) has(name string) bool      { return !r.get(name).IsUndef() }
func (r *reading) put(name string, v Value)  { r.fields.SetKeyword(object.Intern(name), v) }
func (r *reading) putInt(name string, n int) { r.put(name, object.Int(n)) }

// small returns a field that is set and fits an int.
func (r *reading) small(name string) (int, bool) {
	if v := r.get(name); v.IsInt() {
		return v.Int(), true
	}
	return 0, false
}

func integer(text string) Value {
	n, _ := numparse.Integer(text, 10, false)
	return n
}

func nameIndex(names, text string) int { return strings.Index(names, strings.ToLower(text[:3])) / 4 }

// set reads text, unless it is empty, as the field of that name.
func (r *reading) set(name, text string) {
	switch {
	case text == "":
	case name == "zone":
		r.put(name, object.StringIn(text, r.enc).Value())
	case name == "sec_fraction":
		r.put(name, numeric.NewRational(integer(text), integer("1"+strings.Repeat("0", len(text)))))
	case name == "mon" && text[0] > '9':
		r.putInt(name, nameIndex(monthNames, text)+1)
	case name == "wday" && text[0] > '9':
		r.putInt(name, nameIndex(dayNames, text))
	default:
		r.put(name, integer(strings.TrimLeft(text, "'")))
	}
}

// setAll sets a field for each of the names, which spaces separate.
func (r *reading) setAll(names string, texts []string) {
	for _, text := range texts {
		var name string
		name, names, _ = strings.Cut(names, " ")
		r.set(name, text)
	}
}

// widenYears gives short years a century: those from pivot on count from 1900.
func (r *reading) widenYears(pivot int) {
	for _, name := range [...]string{"year", "cwyear"} {
		if n, ok := r.small(name); ok && n >= pivot {
			r.putInt(name, 1900+n)
		} else if ok {
			r.putInt(name, 2000+n)
		}
	}
}

// setEra reads a year of a Japanese era, which is named by its initial.
func (r *reading) setEra(initial, year string) {
	before := [...]int{1988, 1867, 1911, 1925, 1988, 2018}[strings.Index(" mtshr", strings.ToLower(initial))]
	r.put("year", numeric.IntAdd(integer(year), object.Int(before)))
}

func (r *reading) result() Value {
	if zone, ok := r.get("zone").AsString(); ok && !r.has("offset") {
		r.put("offset", object.Nil)
		if seconds, ok := zoneOffset(zone.View()); ok {
			r.putInt("offset", seconds)
		}
	}
	return r.fields.Value()
}
