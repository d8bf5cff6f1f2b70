// Package normalize puts UTF-8 text into the normal forms of Unicode 17.
//
// Nearly all text is left to x/text. But that knows only Unicode 15, and breaks
// up a run of more than 30 marks with a joiner. Such text takes the plain way
// of UAX #15: decompose, put the marks in order, and compose.
package normalize

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Bytes returns valid text in a form, as a new slice.
func Bytes(form norm.Form, text []byte) []byte {
	out := form.Append(nil, text...)
	if !bytes.Contains(out, []byte(norm.GraphemeJoiner)) && !bytes.ContainsFunc(text, isRecent) {
		return out
	}
	runes := decompose(text, form == norm.NFKC || form == norm.NFKD)
	orderMarks(runes)
	if form == norm.NFC || form == norm.NFKC {
		runes = compose(runes)
	}
	return []byte(string(runes))
}

func decompose(text []byte, compatibly bool) (runes []rune) {
	form := norm.NFD
	if compatibly {
		form = norm.NFKD
	}
	var add func(r rune)
	add = func(r rune) {
		if i := slices.IndexFunc(recentPairs[:], func(p pair) bool { return p.whole == r }); i >= 0 {
			add(recentPairs[i].first)
			add(recentPairs[i].second)
		} else if plain, ok := recentCompatible(r); ok && compatibly {
			runes = append(runes, plain)
		} else {
			runes = append(runes, []rune(form.String(string(r)))...)
		}
	}
	for _, r := range string(text) {
		add(r)
	}
	return runes
}

// class returns the canonical combining class of r, which is 0 unless it is a mark.
func class(r rune) uint8 {
	for _, marks := range recentMarks {
		if marks.first <= r && r <= marks.last {
			return marks.class
		}
	}
	return norm.NFD.PropertiesString(string(r)).CCC()
}

func orderMarks(runes []rune) {
	for start := 0; start < len(runes); {
		end := start
		for end < len(runes) && class(runes[end]) != 0 {
			end++
		}
		slices.SortStableFunc(runes[start:end], func(a, b rune) int { return cmp.Compare(class(a), class(b)) })
		start = end + 1
	}
}

// compose joins each character to the last starter, unless a mark of its own class or higher is between them.
func compose(runes []rune) []rune {
	out, starter := runes[:0], -1
	for _, r := range runes {
		if last := len(out) - 1; starter >= 0 && (last == starter || class(out[last]) < class(r)) {
			if whole, ok := join(out[starter], r); ok {
				out[starter] = whole
				continue
			}
		}
		if class(r) == 0 {
			starter = len(out)
		}
		out = append(out, r)
	}
	return out
}

func join(first, second rune) (whole rune, ok bool) {
	for _, p := range recentPairs {
		if p.first == first && p.second == second {
			return p.whole, true
		}
	}
	both := []rune(norm.NFC.String(string([]rune{first, second})))
	return both[0], len(both) == 1
}
