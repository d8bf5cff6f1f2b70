package text

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A pattern is what sub, scan and split look for: a Regexp, or else plain text.
type pattern struct {
	regexp *Regexp
	text   *String
}

func toPattern(t *vm.Thread, v Value) (pattern, error) {
	if re, ok := regexpType.Of(v); ok {
		return pattern{regexp: re}, nil
	}
	text, err := t.CheckString(v)
	if text == nil && err == nil {
		err = t.TypeError("wrong argument type %s (expected Regexp)", t.TypeName(v))
	}
	return pattern{text: text}, err
}

// toScannedPattern is toPattern for sub and scan, which refuse broken text as a regexp would.
func toScannedPattern(t *vm.Thread, v Value) (pattern, error) {
	p, err := toPattern(t, v)
	if p.text != nil && broken(p.text) {
		_, err = NewRegexp(t, p.text, 0)
	}
	return p, err
}

// A scanner finds the successive matches of a pattern. It makes no MatchData
// until publish is called, so a loop with no block makes just the last.
type scanner struct {
	pattern
	subject *String
	from    int
	count   int
	// The latest match is copied here, since a block may run other searches.
	size int
	few  [8]int
	many []int
}

func (sc *scanner) groups() []int {
	if sc.size > len(sc.few) {
		return sc.many
	}
	return sc.few[:sc.size]
}

// next moves to the next match, and reports whether there is one.
func (sc *scanner) next(t *vm.Thread) (bool, error) {
	s := sc.subject
	if sc.from > s.Len() {
		return false, nil
	}
	if sc.count++; sc.count%1024 == 0 {
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
	var start, end int
	if sc.regexp == nil {
		if _, err := commonEncoding(t, s, sc.text); err != nil {
			return false, err
		}
		if start = find(s, sc.text, sc.from); start < 0 {
			return false, nil
		}
		end = start + sc.text.Len()
		sc.size, sc.few[0], sc.few[1] = 2, start, end
	} else {
		groups, err := sc.regexp.Search(t, s, sc.from)
		if groups == nil {
			return false, err
		}
		start, end = groups[0], groups[1]
		if sc.size = len(groups); sc.size > len(sc.few) {
			sc.many = append(sc.many[:0], groups...)
		} else {
			copy(sc.few[:], groups)
		}
	}
	if sc.from = end; start == end {
		sc.from += max(s.Encoding().CharLen(s.Bytes()[end:]), 1)
	}
	return true, nil
}

// group returns the text of a group of the latest match, or nil.
func (sc *scanner) group(i int) Value {
	if groups := sc.groups(); groups[2*i] >= 0 {
		return sc.subject.Slice(groups[2*i], groups[2*i+1]).Value()
	}
	return object.Nil
}

// publish makes the latest match $~, or clears $~ if there was none.
func (sc *scanner) publish(t *vm.Thread) { record(t, sc.regexp, sc.subject, sc.groups()) }

// checkUnchanged raises if a block has changed the length of s, whose snapshot is being scanned.
func checkUnchanged(t *vm.Thread, s, before *String) error {
	if s.Len() != before.Len() {
		return t.RuntimeError("string modified")
	}
	return nil
}
