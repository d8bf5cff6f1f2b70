package regex

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// nextCase steps round the cycle of characters that differ from c only in case:
// K, k, the Kelvin sign, and K again.
func nextCase(enc charset.Encoding, c uint32) uint32 {
	switch {
	case enc.Unicode():
		return uint32(simpleFold(rune(c)))
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return c ^ 0x20
	case c < utf8.RuneSelf:
		return c
	}
	if letters := alphabet(enc); letters != nil {
		r := letters.DecodeByte(byte(c))
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if b, ok := letters.EncodeRune(other); ok {
				return uint32(b)
			}
		}
	} else if j := japaneseScripts(enc); j != nil {
		return j.otherCase(c)
	}
	return c
}

func simpleFold(r rune) rune {
	if other := unicode.SimpleFold(r); other != r || r < rune(charset.RecentCases[0].Lo) {
		return other
	}
	if other := charset.RecentCases.ToLower(r); other != r {
		return other
	}
	return charset.RecentCases.ToUpper(r)
}

// casesOf returns c and its other cases.
func casesOf(enc charset.Encoding, c uint32) set {
	s := set{{c, c}}
	for other := nextCase(enc, c); other != c; other = nextCase(enc, other) {
		s = append(s, span{other, other})
	}
	return s.normalize()
}

// fold returns the least of c's cases, which stands for all of them.
func fold(enc charset.Encoding, c uint32) uint32 {
	if c < utf8.RuneSelf {
		if 'a' <= c && c <= 'z' {
			return c - 0x20
		}
		return c
	}
	least := c
	for other := nextCase(enc, c); other != c; other = nextCase(enc, other) {
		least = min(least, other)
	}
	return least
}

// casedChars holds every Unicode character that has another case.
var casedChars = sync.OnceValue(func() set {
	s := set{{'ß', 'ß'}}
	for _, r := range slices.Concat(unicode.CaseRanges, charset.RecentCases) {
		s = append(s, span{r.Lo, r.Hi})
	}
	return s.normalize()
})

// withOtherCases closes s under case. A case on the other side of the edge of
// ASCII is added only for the members of crossing.
func withOtherCases(enc charset.Encoding, s, crossing set) set {
	cased := set{{'A', 0xff}}
	if enc.Unicode() {
		cased = casedChars()
	} else if japaneseScripts(enc) != nil {
		cased = append(cased, span{0x8260, 0x8491}, span{0xa3c1, 0xa7f1})
	}
	out := slices.Clone(s)
	for _, r := range s.intersect(cased) {
		for c := r.low; c <= r.high; c++ {
			for other := nextCase(enc, c); other != c; other = nextCase(enc, other) {
				if !s.has(other) && ((c < utf8.RuneSelf) == (other < utf8.RuneSelf) || crossing.has(c)) {
					out = append(out, span{other, other})
				}
			}
		}
	}
	return out.normalize()
}

// A longFold is a character that folds to several, as ß does to "ss".
type longFold struct {
	char   uint32
	folded []uint32
}

// longFolds lists the foldings of status F in Unicode's CaseFolding.txt.
var longFolds = sync.OnceValue(func() (folds []longFold) {
	for entry := range strings.FieldsSeq(longFoldData) {
		var chars []uint32
		for _, r := range entry {
			chars = append(chars, uint32(r))
		}
		for i := 1; i < len(chars); i++ {
			chars[i] = fold(charset.UTF8, chars[i])
		}
		folds = append(folds, longFold{chars[0], chars[1:]})
	}
	return folds
})

// appendFolded appends what a Unicode character folds to.
func appendFolded(dst []uint32, c uint32) []uint32 {
	if c >= 'ß' && c <= 'ﬗ' {
		folds := longFolds()
		if i, ok := slices.BinarySearchFunc(folds, c, func(f longFold, c uint32) int { return int(f.char) - int(c) }); ok {
			return append(dst, folds[i].folded...)
		}
	}
	return append(dst, fold(charset.UTF8, c))
}

// matchFolded matches folded Unicode text at s[pos:], and returns where the
// match ends, or -1.
func matchFolded(enc charset.Encoding, folded []uint32, s []byte, pos int) int {
	var buf [3]uint32
	for len(folded) > 0 {
		if pos >= len(s) {
			return -1
		}
		if c := uint32(s[pos]); c < utf8.RuneSelf && (enc == charset.USASCII || enc == charset.UTF8) {
			if c-'a' < 26 {
				c -= 0x20
			}
			if c != folded[0] {
				return -1
			}
			pos, folded = pos+1, folded[1:]
			continue
		}
		c, n := decode(enc, s[pos:])
		got := appendFolded(buf[:0], c)
		if len(got) > len(folded) || !slices.Equal(got, folded[:len(got)]) {
			return -1
		}
		pos, folded = pos+n, folded[len(got):]
	}
	return pos
}

// Each entry is a character followed by its folding.
const longFoldData = "" +
	"\u00dfss \u0130i\u0307 \u0149\u02bcn \u01f0j\u030c \u0390\u03b9\u0308\u0301 " +
	"\u03b0\u03c5\u0308\u0301 \u0587\u0565\u0582 \u1e96h\u0331 \u1e97t\u0308 \u1e98w\u030a " +
	"\u1e99y\u030a \u1e9aa\u02be \u1e9ess \u1f50\u03c5\u0313 \u1f52\u03c5\u0313\u0300 " +
	"\u1f54\u03c5\u0313\u0301 \u1f56\u03c5\u0313\u0342 \u1f80\u1f00\u03b9 \u1f81\u1f01\u03b9 \u1f82\u1f02\u03b9 " +
	"\u1f83\u1f03\u03b9 \u1f84\u1f04\u03b9 \u1f85\u1f05\u03b9 \u1f86\u1f06\u03b9 \u1f87\u1f07\u03b9 " +
	"\u1f88\u1f00\u03b9 \u1f89\u1f01\u03b9 \u1f8a\u1f02\u03b9 \u1f8b\u1f03\u03b9 \u1f8c\u1f04\u03b9 " +
	"\u1f8d\u1f05\u03b9 \u1f8e\u1f06\u03b9 \u1f8f\u1f07\u03b9 \u1f90\u1f20\u03b9 \u1f91\u1f21\u03b9 " +
	"\u1f92\u1f22\u03b9 \u1f93\u1f23\u03b9 \u1f94\u1f24\u03b9 \u1f95\u1f25\u03b9 \u1f96\u1f26\u03b9 " +
	"\u1f97\u1f27\u03b9 \u1f98\u1f20\u03b9 \u1f99\u1f21\u03b9 \u1f9a\u1f22\u03b9 \u1f9b\u1f23\u03b9 " +
	"\u1f9c\u1f24\u03b9 \u1f9d\u1f25\u03b9 \u1f9e\u1f26\u03b9 \u1f9f\u1f27\u03b9 \u1fa0\u1f60\u03b9 " +
	"\u1fa1\u1f61\u03b9 \u1fa2\u1f62\u03b9 \u1fa3\u1f63\u03b9 \u1fa4\u1f64\u03b9 \u1fa5\u1f65\u03b9 " +
	"\u1fa6\u1f66\u03b9 \u1fa7\u1f67\u03b9 \u1fa8\u1f60\u03b9 \u1fa9\u1f61\u03b9 \u1faa\u1f62\u03b9 " +
	"\u1fab\u1f63\u03b9 \u1fac\u1f64\u03b9 \u1fad\u1f65\u03b9 \u1fae\u1f66\u03b9 \u1faf\u1f67\u03b9 " +
	"\u1fb2\u1f70\u03b9 \u1fb3\u03b1\u03b9 \u1fb4\u03ac\u03b9 \u1fb6\u03b1\u0342 \u1fb7\u03b1\u0342\u03b9 " +
	"\u1fbc\u03b1\u03b9 \u1fc2\u1f74\u03b9 \u1fc3\u03b7\u03b9 \u1fc4\u03ae\u03b9 \u1fc6\u03b7\u0342 " +
	"\u1fc7\u03b7\u0342\u03b9 \u1fcc\u03b7\u03b9 \u1fd2\u03b9\u0308\u0300 \u1fd3\u03b9\u0308\u0301 \u1fd6\u03b9\u0342 " +
	"\u1fd7\u03b9\u0308\u0342 \u1fe2\u03c5\u0308\u0300 \u1fe3\u03c5\u0308\u0301 \u1fe4\u03c1\u0313 \u1fe6\u03c5\u0342 " +
	"\u1fe7\u03c5\u0308\u0342 \u1ff2\u1f7c\u03b9 \u1ff3\u03c9\u03b9 \u1ff4\u03ce\u03b9 \u1ff6\u03c9\u0342 " +
	"\u1ff7\u03c9\u0342\u03b9 \u1ffc\u03c9\u03b9 \ufb00ff \ufb01fi \ufb02fl " +
	"\ufb03ffi \ufb04ffl \ufb05st \ufb06st \ufb13\u0574\u0576 " +
	"\ufb14\u0574\u0565 \ufb15\u0574\u056b \ufb16\u057e\u0576 \ufb17\u0574\u056d "
