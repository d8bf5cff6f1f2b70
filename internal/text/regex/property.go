package regex

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/garv-vm/garv/internal/text/charset"
)

// posixClasses gives the ASCII members of each POSIX bracket.
var posixClasses = [...]struct {
	name  string
	ascii set
}{
	{"word", set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}},
	{"digit", set{{'0', '9'}}},
	{"space", set{{'\t', '\r'}, {' ', ' '}}},
	{"xdigit", set{{'0', '9'}, {'A', 'F'}, {'a', 'f'}}},
	{"alnum", set{{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}},
	{"alpha", set{{'A', 'Z'}, {'a', 'z'}}},
	{"ascii", set{{0, 0x7f}}},
	{"blank", set{{'\t', '\t'}, {' ', ' '}}},
	{"cntrl", set{{0, 0x1f}, {0x7f, 0x7f}}},
	{"graph", set{{'!', '~'}}},
	{"lower", set{{'a', 'z'}}},
	{"print", set{{' ', '~'}}},
	{"punct", set{{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}}},
	{"upper", set{{'A', 'Z'}}},
}

// posixSet returns the members of [[:name:]] in an encoding.
func posixSet(enc charset.Encoding, name string, asciiOnly bool) (set, bool) {
	for _, class := range posixClasses {
		if class.name != name {
			continue
		}
		letters := alphabet(enc)
		if asciiOnly || enc.SingleByte() && letters == nil {
			return class.ascii, true
		}
		if !enc.Unicode() && letters == nil {
			// All that Ruby knows of these characters is that they are text.
			if name == "word" || name == "graph" || name == "print" {
				return union(class.ascii, asciiSet.complement()), true
			}
			return class.ascii, true
		}
		if name == "punct" {
			name = "xposixpunct"
		}
		s := unicodeProperty(name)
		if letters == nil {
			return s, true
		}
		var upperHalf set
		for b := uint32(0x80); b <= 0xff; b++ {
			if r := letters.DecodeByte(byte(b)); r != unicode.ReplacementChar && s.has(uint32(r)) {
				upperHalf = append(upperHalf, span{b, b})
			}
		}
		return union(class.ascii, upperHalf), true
	}
	return nil, false
}

// lookUpProperty returns the members of \p{name}.
func lookUpProperty(enc charset.Encoding, chars []uint32) (set, bool) {
	var b strings.Builder
	for _, c := range chars {
		if c > unicode.MaxASCII {
			return nil, false
		}
		b.WriteByte(byte(c))
	}
	if enc.Unicode() {
		s := unicodeProperty(looseName(b.String()))
		return s, s != nil
	}
	name := strings.ToLower(b.String())
	if j := japaneseScripts(enc); j != nil {
		if s, ok := j.script(name); ok {
			return s, true
		}
	}
	return posixSet(enc, name, false)
}

// looseName drops what Unicode says to ignore in a property's name.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// propertyCache maps loose names to the sets built so far, which never change.
var propertyCache sync.Map

// unicodeProperty returns the set with the given loose name, or nil.
func unicodeProperty(name string) set {
	if s, ok := propertyCache.Load(name); ok {
		return s.(set)
	}
	s := derivedProperty(name)
	if s == nil {
		s = tabledProperty(name)
	}
	if s == nil {
		s = listedProperty(propertyList, name)
	}
	if s != nil {
		propertyCache.Store(name, s)
	}
	return s
}

func fromTable(table *unicode.RangeTable) set {
	var s set
	add := func(low, high, stride uint32) {
		if stride == 1 {
			s = append(s, span{low, high})
			return
		}
		for c := low; c <= high; c += stride {
			s = append(s, span{c, c})
		}
	}
	for _, r := range table.R16 {
		add(uint32(r.Lo), uint32(r.Hi), uint32(r.Stride))
	}
	for _, r := range table.R32 {
		add(r.Lo, r.Hi, r.Stride)
	}
	return s.normalize()
}

// derivedProperty builds the properties that are defined in terms of others.
func derivedProperty(name string) set {
	switch name {
	case "any":
		return set{{0, unicode.MaxRune}}
	case "ascii":
		return asciiSet
	case "assigned":
		return unicodeProperty("any").without(anyOf("cn"))
	case "alpha", "alphabetic":
		return anyOf("l", "nl", "otheralphabetic", "otherlowercase", "otheruppercase")
	case "alnum":
		return union(unicodeProperty("alpha"), anyOf("nd"))
	case "word":
		return union(unicodeProperty("alnum"), anyOf("m", "pc", "joincontrol"))
	case "blank":
		return union(anyOf("zs"), set{{'\t', '\t'}})
	case "graph":
		return unicodeProperty("assigned").without(anyOf("whitespace", "cc", "cs"))
	case "print":
		return union(unicodeProperty("graph"), anyOf("zs"))
	case "lower", "lowercase":
		return anyOf("ll", "otherlowercase")
	case "upper", "uppercase":
		return anyOf("lu", "otheruppercase")
	case "cased":
		return union(unicodeProperty("lower"), unicodeProperty("upper"), anyOf("lt"))
	case "space":
		return anyOf("whitespace")
	case "xdigit":
		return anyOf("asciihexdigit")
	case "xposixpunct":
		return union(anyOf("p"), anyOf("s").intersect(asciiSet))
	case "math":
		return anyOf("sm", "othermath")
	}
	return nil
}

func anyOf(names ...string) (s set) {
	for _, name := range names {
		s = append(s, unicodeProperty(name)...)
	}
	return s.normalize()
}

// tabledProperty looks among Go's categories, scripts and properties.
func tabledProperty(name string) set {
	for alias, category := range unicode.CategoryAliases {
		if looseName(alias) == name {
			return unicodeProperty(looseName(category))
		}
	}
	for _, tables := range [...]map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for key, table := range tables {
			if looseName(key) == name {
				return union(fromTable(table), listedProperty(recentList, name)).without(listedProperty(recentList, "not"+name))
			}
		}
	}
	return nil
}

// propertyList holds the properties of the Unicode Character Database that Go
// lacks; its first lines give the format.
//
//go:embed properties.txt
var propertyList string

//go:embed recent.txt
var recentList string

func listedProperty(list, name string) set {
	_, rest, ok := strings.Cut(list, "\n"+name+" ")
	if !ok || name == "#" {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	var s set
	for field := range strings.FieldsSeq(line) {
		if other, ok := strings.CutPrefix(field, "+"); ok {
			s = append(s, unicodeProperty(other)...)
			continue
		}
		first, last, isRange := strings.Cut(field, "-")
		if !isRange {
			last = first
		}
		low, _ := strconv.ParseUint(first, 16, 32)
		high, _ := strconv.ParseUint(last, 16, 32)
		s = append(s, span{uint32(low), uint32(high)})
	}
	return s.normalize()
}
