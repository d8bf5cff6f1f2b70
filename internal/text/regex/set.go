package regex

import (
	"cmp"
	"slices"
)

// A span is the code points from low to high, both included.
type span struct{ low, high uint32 }

// A set of code points is a list of spans. Once normalized they are ascending
// and apart, which all methods but size and normalize require.
type set []span

const maxCode = ^uint32(0) - 1

var asciiSet = set{{0, 0x7f}}

// normalize reorders s in place.
func (s set) normalize() set {
	slices.SortFunc(s, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	out := s[:0]
	for _, r := range s {
		if last := len(out) - 1; last >= 0 && r.low <= out[last].high+1 {
			out[last].high = max(out[last].high, r.high)
		} else {
			out = append(out, r)
		}
	}
	return out
}

func union(sets ...set) set { return slices.Concat(sets...).normalize() }

func (s set) complement() set {
	out := make(set, 0, len(s)+1)
	next := uint32(0)
	for _, r := range s {
		if r.low > next {
			out = append(out, span{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= maxCode {
		out = append(out, span{next, maxCode})
	}
	return out
}

func (s set) intersect(t set) set {
	var out set
	for len(s) > 0 && len(t) > 0 {
		if r := (span{max(s[0].low, t[0].low), min(s[0].high, t[0].high)}); r.low <= r.high {
			out = append(out, r)
		}
		if s[0].high < t[0].high {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return out
}

func (s set) without(sets ...set) set { return s.intersect(union(sets...).complement()) }

func (s set) has(c uint32) bool {
	low, high := 0, len(s)
	for low < high {
		if mid := int(uint(low+high) >> 1); s[mid].high < c {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low < len(s) && s[low].low <= c
}

// size counts the code points of every span, so twice where two overlap.
func (s set) size() (n int) {
	for _, r := range s {
		n += int(r.high-r.low) + 1
	}
	return n
}

// A byteSet is a set of what can come next in a subject: a byte, or its end.
type byteSet [5]uint64

// atEnd is the member of a byteSet that stands for the end of the subject.
const atEnd = 256

var anything = byteSet{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1}

func (b *byteSet) add(c int) { b[c>>6] |= 1 << (c & 63) }

func (b *byteSet) has(c byte) bool { return b[c>>6]&(1<<(c&63)) != 0 }

// admits reports whether what comes at s[pos] is in the set.
func (b *byteSet) admits(s []byte, pos int) bool {
	if uint(pos) < uint(len(s)) {
		return b.has(s[pos])
	}
	return b[4] != 0
}

func (b byteSet) or(c byteSet) byteSet {
	for i := range b {
		b[i] |= c[i]
	}
	return b
}

func (b byteSet) and(c byteSet) byteSet {
	for i := range b {
		b[i] &= c[i]
	}
	return b
}

func (b byteSet) meets(c byteSet) bool { return b.and(c) != byteSet{} }
