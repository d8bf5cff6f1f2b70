package transcode

import (
	"bytes"
	"embed"
	"maps"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/garv-vm/garv/internal/text/charset"
)

// The tables of x/text are the web's, and CRuby's are the vendors' own. So each
// file in this folder says how one encoding, as CRuby 4.0.6 converts it, differs from another table:
//
//	base web:Big5            start from this table of x/text, or from another file
//	> c6a1 f6b1-f6b4 ? 30fe  the codes from c6a1 on stand for these characters; ? is none
//	< 2550 a2a4              the characters from 2550 on have these codes
//
// Unless a line says otherwise, a character has the lowest code that stands for it.
// A code is its bytes as one number, or its code point in a variant of UTF-8;
// there, one that has no line stays as it is. ?*5 is five gaps, and 23+20e3 is two characters.
//
//go:embed tables
var tableFiles embed.FS

// A table converts between two encodings. It never changes once it has been loaded.
type table struct{ forward, backward mapping }

type mapping map[uint32]codes

// codes are what one character becomes: two, one followed by 0, or none at all.
type codes [2]uint32

// tables holds a function for each name that has been asked for, which loads that table once.
var tables sync.Map

// mappingFor returns the mapping from one encoding to the next, if a file has it.
func mappingFor(from, to charset.Encoding) (mapping, bool) {
	parent, _ := Neighbor(to)
	backwards := parent == from && to != charset.UTF8 || isCarrierPair(from, to) && from.Name() > to.Name()
	if backwards {
		from, to = to, from
	}
	name := from.Name()
	if isCarrierPair(from, to) {
		name += "." + to.Name()
	}
	switch {
	case !hasTable(name):
		return nil, false
	case backwards:
		return tableNamed(name).backward, true
	}
	return tableNamed(name).forward, true
}

func hasTable(name string) bool {
	_, err := tableFiles.Open("tables/" + name + ".txt")
	return err == nil
}

func tableNamed(name string) *table {
	load, known := tables.Load(name)
	if !known {
		load, _ = tables.LoadOrStore(name, sync.OnceValue(func() *table { return loadTable(name) }))
	}
	return load.(func() *table)()
}

func loadTable(name string) *table {
	text, _ := tableFiles.ReadFile("tables/" + name + ".txt") // hasTable has found it
	source, _, _ := strings.Cut(name, ".")
	enc, _ := charset.Find(source)
	t, overrides := &table{forward: mapping{}}, mapping{}
	for line := range strings.Lines(string(text)) {
		switch fields := strings.Fields(line); fields[0] {
		case "base":
			t.forward = baseMapping(fields[1], enc)
		case ">":
			t.forward.set(fields[1:])
		case "<":
			overrides.set(fields[1:])
		}
	}
	t.backward = overrides
	if !enc.LikeUTF8() {
		t.backward = t.forward.inverse()
		maps.Copy(t.backward, overrides)
	}
	return t
}

// set reads the fields of one line.
func (m mapping) set(fields []string) {
	number := func(text string, base int) uint32 {
		n, _ := strconv.ParseUint(text, base, 32) // ? gives 0
		return uint32(n)
	}
	key := number(fields[0], 16)
	for _, field := range fields[1:] {
		field, times, repeated := strings.Cut(field, "*")
		field, last, isRange := strings.Cut(field, "-")
		field, second, _ := strings.Cut(field, "+")
		value, count := codes{number(field, 16), number(second, 16)}, uint32(1)
		if repeated {
			count = number(times, 10)
		} else if isRange {
			count = number(last, 16) - value[0] + 1
		}
		for range count {
			m[key] = value
			key++
			if isRange {
				value[0]++
			}
		}
	}
}

func (m mapping) inverse() mapping {
	inverse := make(mapping, len(m))
	for code, chars := range m {
		known, found := inverse[chars[0]]
		if chars[0] >= utf8.RuneSelf && chars[1] == 0 && (!found || code < known[0]) {
			inverse[chars[0]] = codes{code}
		}
	}
	return inverse
}

// baseMapping returns those codes of another table that are well formed in enc.
func baseMapping(name string, enc charset.Encoding) mapping {
	var m mapping
	if web, ok := strings.CutPrefix(name, "web:"); ok {
		m = webMapping(web)
	} else {
		m = tableNamed(name).forward
	}
	kept := make(mapping, len(m))
	for code, chars := range m {
		if enc == charset.StatelessISO2022JPKDDI { // it is EUC-JP after a prefix
			code += kanjiPrefix << 16
		}
		var room [4]byte
		if char := appendCode(room[:0], enc, code); charLen(enc, char) == len(char) {
			kept[code] = chars
		}
	}
	return kept
}

// webMapping lists what x/text makes of each code of up to three bytes.
func webMapping(name string) mapping {
	decoder := map[string]encoding.Encoding{
		"Big5": traditionalchinese.Big5, "EUC-JP": japanese.EUCJP, "EUC-KR": korean.EUCKR, "GBK": simplifiedchinese.GBK,
		"Shift_JIS": japanese.ShiftJIS, "Windows-1255": charmap.Windows1255,
	}[name].NewDecoder()
	m := make(mapping, 24_000)
	var in, out [4 * utf8.UTFMax]byte
	try := func(first, last uint32) {
		for code := first; code <= last; code++ {
			n, _, err := decoder.Transform(out[:], appendCode(in[:0], charset.Binary, code), true)
			if r, size := utf8.DecodeRune(out[:n]); err == nil && size == n && r != utf8.RuneError {
				m[code] = codes{uint32(r)}
			}
		}
	}
	try(0x80, 0xff)
	try(0x8140, 0xfefe)
	if name == "EUC-JP" {
		try(0x8fa1a1, 0x8ffefe)
	}
	return m
}

func appendCode(dst []byte, enc charset.Encoding, code uint32) []byte {
	if enc.LikeUTF8() {
		return utf8.AppendRune(dst, rune(code))
	}
	char := [4]byte{byte(code >> 24), byte(code >> 16), byte(code >> 8), byte(code)}
	return append(dst, bytes.TrimLeft(char[:], "\x00")...)
}

func codeOf(enc charset.Encoding, char []byte) (code uint32) {
	if enc.LikeUTF8() {
		r, _ := utf8.DecodeRune(char)
		return uint32(r)
	}
	for _, b := range char {
		code = code<<8 | uint32(b)
	}
	return code
}

// convert is a stage that looks each character up.
func (m mapping) convert(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	found, listed := m[codeOf(s.From, src[:n])]
	switch {
	case src[0] < utf8.RuneSelf, !listed && s.From.LikeUTF8() && s.To.LikeUTF8():
		return append(dst, src[:n]...), n, Finished
	case !listed && (s.From == charset.GB18030 && n == 4 || s.To == charset.GB18030):
		return convertLongGB18030(s, dst, src[:n])
	case found[0] == 0:
		return dst, n, Undefined
	}
	dst = appendCode(dst, s.To, found[0])
	if found[1] != 0 {
		dst = appendCode(dst, s.To, found[1])
	}
	return dst, n, Finished
}

// convertLongGB18030 converts a code of four bytes. Those cover the rest of Unicode, mostly by arithmetic.
func convertLongGB18030(s *stage, dst, char []byte) ([]byte, int, Result) {
	convert := simplifiedchinese.GB18030.NewEncoder().Transformer
	if s.From == charset.GB18030 {
		convert = simplifiedchinese.GB18030.NewDecoder().Transformer
	}
	var out [4 * utf8.UTFMax]byte
	n, _, err := convert.Transform(out[:], char, true)
	if err != nil || s.From.PreciseLen(char) != len(char) {
		return dst, len(char), Undefined
	}
	return append(dst, out[:n]...), len(char), Finished
}
