// Package charspec reads the character lists, such as "a-z" and "^aeiou", that
// count, delete, squeeze, strip and tr take.
package charspec

import (
	"errors"
	"fmt"

	"github.com/garv-vm/garv/internal/text/charset"
)

type span struct{ first, last uint32 }

// A List is a sequence of code points, or the complement of one.
type List struct {
	spans   []span
	negated bool
}

// Parse reads a list. With negatable, a leading ^ takes the complement.
func Parse(spec []byte, enc charset.Encoding, negatable bool) (List, error) {
	var list List
	if c, n := enc.Decode(spec); negatable && c == '^' && n < len(spec) {
		list.negated, spec = true, spec[n:]
	}
	list.spans = make([]span, 0, min(len(spec), 32))
	for len(spec) > 0 {
		first, n := enc.Decode(spec)
		if n <= 0 {
			return list, fmt.Errorf("invalid byte sequence in %s", enc)
		}
		spec = spec[n:]
		if c, n := enc.Decode(spec); first == '\\' && n > 0 {
			first, spec = c, spec[n:]
		}
		last := first
		if c, n := enc.Decode(spec); c == '-' && n < len(spec) {
			spec = spec[n:]
			if last, n = enc.Decode(spec); n <= 0 {
				continue // reported at the top of the loop
			}
			spec = spec[n:]
		}
		switch {
		case first <= last:
			list.spans = append(list.spans, span{first, last})
		case first < 0x80:
			return list, fmt.Errorf(`invalid range "%c-%c" in string transliteration`, first, last)
		default:
			return list, errors.New("invalid range in string transliteration")
		}
	}
	return list, nil
}

// lastIndex returns the position of the last c in the sequence, or -1.
func (l List) lastIndex(c uint32) int {
	found, at := -1, 0
	for _, s := range l.spans {
		if s.first <= c && c <= s.last {
			found = at + int(c-s.first)
		}
		at += int(s.last-s.first) + 1
	}
	return found
}

// at returns the ith code point. The last one repeats for ever.
func (l List) at(i int) uint32 {
	for _, s := range l.spans {
		if i <= int(s.last-s.first) {
			return s.first + uint32(i)
		}
		i -= int(s.last-s.first) + 1
	}
	return l.spans[len(l.spans)-1].last
}

// A Set is the intersection of lists. The zero Set holds everything.
type Set struct {
	absent [256 / 64]uint64
	lists  []List
}

// Intersect narrows the set to the members of list.
func (s *Set) Intersect(list List) {
	var present [len(s.absent)]uint64
	for _, span := range list.spans {
		for c := span.first; c <= min(span.last, 255); c++ {
			present[c/64] |= 1 << (c % 64)
		}
	}
	for i, word := range present {
		if !list.negated {
			word = ^word
		}
		s.absent[i] |= word
	}
	s.lists = append(s.lists, list)
}

// HasByte is Has for a code point below 256.
func (s *Set) HasByte(c byte) bool { return s.absent[c/64]>>(c%64)&1 == 0 }

// Has reports whether c is in the set.
func (s *Set) Has(c uint32) bool {
	if c < 256 {
		return s.HasByte(byte(c))
	}
	for _, list := range s.lists {
		if list.lastIndex(c) >= 0 == list.negated {
			return false
		}
	}
	return true
}

// A Translation maps each member of one list to its counterpart in another.
type Translation struct {
	from, to List
	small    [256]uint32 // the counterpart plus one; 0 for none
}

// Init prepares the translation. The second list must not be empty.
func (t *Translation) Init(from, to List) {
	t.from, t.to = from, to
	if from.negated {
		last := to.spans[len(to.spans)-1].last
		for c := range t.small {
			t.small[c] = last + 1
		}
	}
	at := 0
	for _, s := range from.spans {
		for c := s.first; c <= min(s.last, 255); c++ {
			if t.small[c] = 0; !from.negated {
				t.small[c] = to.at(at+int(c-s.first)) + 1
			}
		}
		at += int(s.last-s.first) + 1
	}
}

// Map returns the counterpart of c, if it has one.
func (t *Translation) Map(c uint32) (uint32, bool) {
	if c < 256 {
		return t.small[c] - 1, t.small[c] != 0
	}
	return t.mapLarge(c)
}

// MapBytes maps b in place, and reports whether any byte had a counterpart. Each must fit a byte.
func (t *Translation) MapBytes(b []byte) (found bool) {
	var seen uint32
	for i, c := range b {
		mapped := t.small[c]
		if seen |= mapped; mapped != 0 {
			c = byte(mapped - 1)
		}
		b[i] = c
	}
	return seen != 0
}

func (t *Translation) mapLarge(c uint32) (uint32, bool) {
	i := t.from.lastIndex(c)
	if t.from.negated {
		return t.to.spans[len(t.to.spans)-1].last, i < 0
	}
	return t.to.at(max(i, 0)), i >= 0
}
