package regex

import "unicode/utf8"

// A summary is what the compiler knows of a node without running it. It may
// overstate what the node matches, but never understates it.
type summary struct {
	first    byteSet // what it can begin with, where it consumes something
	empty    byteSet // what can come next, where it consumes nothing
	sure     bool    // it cannot fail
	min, max int     // length in bytes
	size     int     // instructions, roughly
}

// A sequel describes all that follows a point of the pattern.
type sequel struct {
	first byteSet // what it can succeed before
	sure  bool    // it cannot fail
}

// success is the sequel of the pattern's end, or of an atomic group's: nothing
// after it backtracks into what came before.
var success = sequel{anything, true}

// unknown is the sequel of a subroutine, which has many callers.
var unknown = sequel{anything, false}

// before returns the sequel made of the summarised node and then next.
func (s *summary) before(next sequel) sequel {
	return sequel{s.first.or(s.empty.and(next.first)), s.sure && next.sure}
}

func (s *summary) nullable() bool { return s.empty != byteSet{} }

// leadBytes returns the bytes that the members of s can begin with.
func (t *tree) leadBytes(s set) (b byteSet) {
	single := uint32(singleBytes(t.enc))
	for _, r := range s {
		for c := r.low; c <= r.high && c < single; c++ {
			b.add(int(c))
		}
		if r.high < single {
			continue
		}
		low, high := single, uint32(0xff)
		if t.enc.LikeUTF8() && r.high <= utf8.MaxRune {
			low, high = utf8Lead(max(r.low, single)), utf8Lead(r.high)
		}
		for c := low; c <= high; c++ {
			b.add(int(c))
		}
	}
	return b
}

func utf8Lead(c uint32) uint32 {
	switch {
	case c < 0x800:
		return 0xc0 | c>>6
	case c < 0x10000:
		return 0xe0 | c>>12
	}
	return 0xf0 | c>>18
}

func (t *tree) summarize(n *node) *summary {
	if n.summary != nil {
		return n.summary
	}
	s := &summary{size: 1}
	n.summary = s
	switch n.kind {
	case kEmpty, kKeep:
		s.empty, s.sure = anything, true
	case kText:
		t.summarizeText(n, s)
	case kSet:
		s.first, s.min, s.max = t.leadBytes(n.set), t.enc.MinLen(), t.enc.MaxLen()
	case kConcat:
		s.empty, s.sure = anything, true
		for _, sub := range n.subs {
			u := t.summarize(sub)
			s.first, s.empty = s.first.or(s.empty.and(u.first)), s.empty.and(u.empty)
			s.sure = s.sure && u.sure
			s.min, s.max, s.size = sum(s.min, u.min), sum(s.max, u.max), sum(s.size, u.size)
		}
	case kAlternation, kCondition:
		s.min = unbounded
		for _, sub := range n.subs {
			u := t.summarize(sub)
			s.first, s.empty = s.first.or(u.first), s.empty.or(u.empty)
			s.sure = s.sure || u.sure && n.kind == kAlternation
			s.min, s.max, s.size = min(s.min, u.min), max(s.max, u.max), sum(s.size, u.size+2)
		}
	case kRepeat:
		body := t.summarize(n.subs[0])
		*s = *body
		s.min, s.max = product(body.min, n.min), product(body.max, n.max)
		s.size = product(body.size+1, copies(n))
		if n.min == 0 {
			s.empty, s.sure = anything, true
		}
	case kCapture, kOptions, kAtomic:
		*s = *t.summarize(n.subs[0])
		s.size = sum(s.size, 2)
	case kAhead, kBehind:
		body := t.summarize(n.subs[0])
		s.empty, s.size = anything, sum(body.size, 3)
		if n.kind == kAhead && !n.negated {
			s.empty = body.before(success).first
		}
	case kAnchor:
		s.empty = anything
		if t.enc.MinLen() == 1 && (n.anchor == lineEnd || n.anchor == textEnd || n.anchor == lastLineEnd) {
			s.empty = byteSet{}
			s.empty.add(atEnd)
			if n.anchor != textEnd {
				s.empty.add('\n')
			}
		}
	case kGrapheme:
		s.first, s.min, s.max = anything, 1, unbounded
	default:
		s.first, s.empty, s.max = anything, anything, unbounded
		for _, sub := range n.subs {
			s.size = sum(s.size, t.summarize(sub).size)
		}
	}
	return s
}

// copies returns how many copies of its body a repeat needs to do without a counter.
func copies(n *node) int {
	if n.max == unbounded {
		return max(n.min, 1)
	}
	return n.max
}

func (t *tree) summarizeText(n *node, s *summary) {
	if !n.fold {
		bytes := encode(t.enc, n.chars)
		s.first.add(int(bytes[0]))
		s.min, s.max = len(bytes), len(bytes)
		return
	}
	s.min, s.max, s.size = 1, product(len(n.chars), 3*t.enc.MaxLen()), len(n.chars)
	starts := casesOf(t.enc, n.chars[0])
	if t.enc.Unicode() {
		head := appendFolded(nil, n.chars[0])[0]
		starts = append(starts, casesOf(t.enc, head)...)
		for _, f := range longFolds() {
			if f.folded[0] == head {
				starts = append(starts, span{f.char, f.char})
			}
		}
	}
	s.first = t.leadBytes(starts)
}
