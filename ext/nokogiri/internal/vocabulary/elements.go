// Package vocabulary has the names of HTML: its entities, and the elements as libxml2's HTML4 parser sees them.
package vocabulary

import (
	"strings"
	"sync"
)

// An Element describes a tag of HTML4. The zero value stands for an unknown tag.
type Element struct {
	Known, Empty, Inline bool
	Rank                 int             // an end tag cannot close an open element of a higher rank than its own
	ClosedBy             map[string]bool // the start tags that end it
}

// Block reports whether e is known and may stand on a line of its own.
func (e Element) Block() bool { return e.Known && !e.Inline }

// HTML4Element describes the element with a name in lower case.
func HTML4Element(name string) Element { return elements()[name] }

const (
	headings = "h1 h2 h3 h4 h5 h6 "
	empty    = "area base basefont br col frame hr img input isindex link meta param"
	inline   = `a abbr acronym applet b basefont bdo big br button cite code del dfn em embed font i iframe img input ins kbd
		label map object q s samp script select small span strike strong sub sup textarea tt u var`
	block = headings + `address area base blockquote body caption center col colgroup dd dir div dl dt fieldset form frame
		frameset head hr html isindex legend li link menu meta noframes noscript ol optgroup option p param pre style table
		tbody td tfoot th thead title tr ul`
)

// closings pairs open elements with the start tags that end them, as found by trying each pair on libxml2 2.13.
var closings = [...][2]string{
	{"a", "a fieldset table td th"},
	{"address", "dd dl dt form li ul"},
	{"b i", "center p td th"},
	{"big s small strike tt", "p"},
	{"caption", "col colgroup tbody tfoot thead tr"},
	{"colgroup", "colgroup tbody tfoot thead tr"},
	{"dd", "dt"},
	{"dir menu", "dd dl dt form ul"},
	{"dl", "form li"},
	{"dt", "dd dl"},
	{"font", "center td th"},
	{"form ol", "form"},
	{headings, "fieldset form li p table"},
	{"head", headings + `a abbr acronym address b bdo big blockquote body br center cite code dd dfn dir div dl dt em fieldset
		font form frameset hr i iframe img kbd li listing map menu ol p pre q s samp small span strike strong sub sup table tt
		u ul var xmp`},
	{"legend", "fieldset"},
	{"li", "li"},
	{"option", "optgroup option"},
	{"p", headings + `address blockquote body caption center col colgroup dd dir div dl dt fieldset form frameset head hr li
		listing menu ol p pre table tbody td tfoot th title tr ul xmp`},
	{"pre xmp listing", "dd dl dt fieldset form li table ul"},
	{"span", "td th"},
	{"tbody thead", "tbody tfoot"},
	{"td th", "tbody td tfoot th tr"},
	{"tfoot", "tbody"},
	{"title", "body frameset"},
	{"tr", "tbody tfoot tr"},
	{"u", "p td th"},
	{"ul", "address form menu pre"},
}

var elements = sync.OnceValue(func() map[string]Element {
	table := map[string]Element{}
	update := func(names string, change func(*Element)) {
		for name := range strings.FieldsSeq(names) {
			e := table[name]
			change(&e)
			table[name] = e
		}
	}
	update(block, func(e *Element) { e.Known = true })
	update(inline, func(e *Element) { e.Known, e.Inline = true, true })
	update(empty, func(e *Element) { e.Empty = true })
	for i, names := range []string{"div", "td th", "tr", "thead tbody tfoot", "table", "head body", "html"} {
		update(names, func(e *Element) { e.Rank = i + 1 })
	}
	for _, pair := range closings {
		closers := map[string]bool{}
		for name := range strings.FieldsSeq(pair[1]) {
			closers[name] = true
		}
		update(pair[0], func(e *Element) { e.ClosedBy = closers })
	}
	return table
})

// IsBooleanAttribute reports whether an attribute of HTML4 means the same whatever its value.
func IsBooleanAttribute(name string) bool {
	switch Lower(name) {
	case "checked", "compact", "declare", "defer", "disabled", "ismap", "multiple", "nohref", "noresize", "noshade",
		"nowrap", "readonly", "selected":
		return true
	}
	return false
}

// Lower changes the case of ASCII letters alone, as HTML does.
func Lower(s string) string {
	var lower []byte
	for i := range len(s) {
		if 'A' <= s[i] && s[i] <= 'Z' {
			if lower == nil {
				lower = []byte(s)
			}
			lower[i] |= 0x20
		}
	}
	if lower == nil {
		return s
	}
	return string(lower)
}

// HasPrefixFold reports whether s starts with the lower-case prefix, in either case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && Lower(s[:len(prefix)]) == prefix
}

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsHexDigit reports whether c is a hexadecimal digit.
func IsHexDigit(c byte) bool { return IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
