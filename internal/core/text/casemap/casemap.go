// Package casemap changes the case of text, for upcase, downcase, capitalize
// and swapcase. Mapping is full, so ß becomes SS, but takes no account of context.
package casemap

import (
	"sort"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
)

// A Mode is a kind of case mapping.
type Mode uint8

const (
	Upper Mode = iota
	Lower
	Title // the first character in title case and the rest in lower case
	Swap
	Fold
)

// ASCII maps the ASCII letters of b in place, and reports whether any changed.
// No byte of a longer character may look like a letter.
func ASCII(b []byte, mode Mode) (changed bool) {
	if mode == Title && len(b) > 0 {
		first, rest := ASCII(b[:1], Upper), ASCII(b[1:], Lower)
		return first || rest
	}
	from, ignore := byte('A'), byte(0)
	switch mode {
	case Upper:
		from = 'a'
	case Swap:
		from, ignore = 'a', 0x20
	}
	for i, c := range b {
		if (c|ignore)-from < 26 {
			b[i], changed = c^0x20, true
		}
	}
	return changed
}

// Options restrict or adapt a mapping.
type Options struct {
	ASCIIOnly bool
	Turkic    bool // I pairs with dotless ı, and İ with i
}

// Append appends src with its case mapped. It reports false if src is
// malformed, unless only ASCII is to be mapped.
func Append(dst, src []byte, enc charset.Encoding, mode Mode, options Options) ([]byte, bool) {
	var buffer [16]byte
	for len(src) > 0 {
		c, n := enc.Decode(src)
		if n <= 0 && enc != charset.USASCII && (!options.ASCIIOnly || !enc.LikeUTF8()) {
			return dst, false
		}
		switch {
		case n <= 0:
			n = 1
			dst = append(dst, src[0])
		case c < 0x80 && n == 1 && !options.Turkic:
			dst = append(dst, src[0])
			ASCII(dst[len(dst)-1:], mode)
		case c >= 0x80 && options.ASCIIOnly:
			dst = append(dst, src[:n]...)
		case enc.LikeUTF8():
			dst = appendRune(dst, rune(c), mode, options.Turkic)
		case enc.Unicode():
			for _, r := range string(appendRune(buffer[:0], rune(c), mode, options.Turkic)) {
				dst, _ = enc.Append(dst, uint32(r))
			}
		default:
			dst = append(dst, mapLegacy(src[:n], enc, mode, options.Turkic)...)
		}
		if src = src[n:]; mode == Title {
			mode = Lower
		}
	}
	return dst, true
}

// mapLegacy maps a character by way of Unicode, in the single-byte encodings
// whose letters Ruby knows.
func mapLegacy(char []byte, enc charset.Encoding, mode Mode, turkic bool) []byte {
	if char[0] >= 0x80 && (enc < charset.ISO8859_1 || enc > charset.Windows1257 || !enc.SingleByte()) {
		return char
	}
	text, err := transcode.Bytes(char, enc, charset.UTF8)
	if err != nil {
		return char
	}
	r, _ := utf8.DecodeRune(text)
	for _, turkic := range [...]bool{turkic, false} {
		if mapped, err := transcode.Bytes(appendRune(nil, r, mode, turkic), charset.UTF8, enc); err == nil {
			return mapped
		}
	}
	return char
}

func appendRune(dst []byte, r rune, mode Mode, turkic bool) []byte {
	if mode == Swap {
		if unicode.IsTitle(r) { // such as ǅ: swap each of its parts
			for _, part := range titleParts(r) {
				dst = appendRune(dst, part, Swap, false)
			}
			return dst
		}
		if mode = Upper; charset.RecentCases.ToLower(r) != r {
			mode = Lower
		}
	}
	raise := mode == Upper || mode == Title
	switch {
	case turkic && raise && r == 'i':
		return append(dst, "İ"...)
	case turkic && !raise && r == 'I':
		return append(dst, "ı"...)
	case turkic && !raise && r == 'İ':
		return append(dst, 'i')
	case mode == Lower && r == 'İ':
		mode = Fold
	}
	if mode == Lower {
		return utf8.AppendRune(dst, charset.RecentCases.ToLower(r))
	}
	i := sort.Search(len(special), func(i int) bool { return special[i].r >= r })
	if i < len(special) && special[i].r == r {
		return append(dst, [...]string{Upper: special[i].upper, Title: special[i].title, Fold: special[i].fold}[mode]...)
	}
	return utf8.AppendRune(dst, simple(r, mode))
}

// titleParts splits a title-case digraph into its two letters.
func titleParts(r rune) []rune {
	parts := []rune(norm.NFKD.String(string(r)))
	if r < 0x1000 {
		return append(parts[:1], []rune(norm.NFC.String(string(parts[1:])))...)
	}
	last := len(parts) - 1
	return append([]rune(norm.NFC.String(string(parts[:last]))), parts[last])
}

func simple(r rune, mode Mode) rune {
	switch {
	case mode == Upper:
		return charset.RecentCases.ToUpper(r)
	case mode == Title && unicode.Is(unicode.Georgian, r) && r > 0x1c00 && r < 0x1d00:
		return charset.RecentCases.ToLower(r) // Georgian has capitals, but never begins a word with one
	case mode == Title:
		return charset.RecentCases.ToTitle(r)
	case r == 'ı':
		return r
	case r >= 0x13a0 && unicode.Is(unicode.Cherokee, r):
		return charset.RecentCases.ToUpper(r) // its small letters came later, and folding must stay stable
	}
	return charset.RecentCases.ToLower(charset.RecentCases.ToUpper(r))
}
