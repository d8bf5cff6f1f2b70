// Package strscan is StringScanner: a position in a String that patterns move forward.
package strscan

import (
	"bytes"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

type scanner struct {
	object.Header
	str         *object.String
	pos, before int          // before is the position that the last match was tried from
	groups      []int        // offsets in str; empty unless the last attempt matched
	regexp      *text.Regexp // nil after a match of plain text
	fixedAnchor bool
	ready       bool // it has been given a String
	room        [8]int
}

var scannerType = object.NewType[scanner]()

// A style says how a pattern is looked for, and what comes of a match.
type style uint8

const (
	ahead     style = 1 << iota // the match may start past the position
	advance                     // the position moves to its end
	substring                   // the result is the text, not its length
)

// Install defines StringScanner.
func Install(t *vm.Thread) error {
	class := t.DefineClass("StringScanner", t.Classes.Object)
	t.DefineClass("StringScanner::Error", t.Classes.StandardError)
	vm.Represent(t.VM, scannerType, class)
	class.Allocator = func(class *object.Class) Value {
		s := scannerType.New(class)
		s.str = object.NewString(nil, t.DefaultExternal)
		return s.Value()
	}
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Ranged(1, 2, initialize))
		c.Private("initialize_copy", vm.Fixed1(initializeCopy))
		c.Define("match?", vm.Fixed1(style(0).attempt).Leaf())
		c.Define("check", vm.Fixed1(substring.attempt).Leaf())
		c.Define("skip", vm.Fixed1(advance.attempt).Leaf())
		c.Define("scan", vm.Fixed1((advance | substring).attempt).Leaf())
		c.Define("exist?", vm.Fixed1(ahead.attempt).Leaf())
		c.Define("check_until", vm.Fixed1((ahead | substring).attempt).Leaf())
		c.Define("skip_until", vm.Fixed1((ahead | advance).attempt).Leaf())
		c.Define("scan_until", vm.Fixed1((ahead | advance | substring).attempt).Leaf())
		c.Define("scan_full", vm.Fixed3(style(0).attemptFull))
		c.Define("search_full", vm.Fixed3(ahead.attemptFull))
		definePosition(c)
		defineMatch(c)
	})
	return nil
}

func initialize(t *vm.Thread, s *scanner, args []Value) (Value, error) {
	options, _ := vm.Arg(args, 1).AsHash()
	s.fixedAnchor = options.Keyword(object.Intern("fixed_anchor")).Truthy()
	return setString(t, s, args[0])
}

func initializeCopy(t *vm.Thread, s *scanner, v Value) (Value, error) {
	other, ok := scannerType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected StringScanner)", t.TypeName(v))
	}
	s.str, s.pos, s.before, s.regexp, s.fixedAnchor = other.str, other.pos, other.before, other.regexp, other.fixedAnchor
	s.groups, s.ready = append(s.room[:0], other.groups...), other.ready
	return s.Value(), nil
}

func (how style) attemptFull(t *vm.Thread, s *scanner, pattern, move, asText Value) (Value, error) {
	if move.Truthy() {
		how |= advance
	}
	if asText.Truthy() {
		how |= substring
	}
	return how.attempt(t, s, pattern)
}

func (how style) attempt(t *vm.Thread, s *scanner, pattern Value) (_ Value, err error) {
	if !s.ready {
		return object.Nil, notReady(t)
	}
	s.groups = s.groups[:0]
	if re, ok := text.AsRegexp(pattern); ok {
		err = s.findRegexp(t, re, how&ahead != 0)
	} else {
		err = s.findText(t, pattern, how&ahead != 0)
	}
	if len(s.groups) == 0 {
		return object.Nil, err
	}
	end := s.groups[1]
	if s.before = s.pos; how&advance != 0 {
		s.pos = end
	}
	if how&substring != 0 {
		return s.slice(s.before, end), nil
	}
	return object.Int(end - s.before), nil
}

func (s *scanner) findRegexp(t *vm.Thread, re *text.Regexp, search bool) (err error) {
	if s.pos > s.str.Len() {
		return nil
	}
	origin := s.pos
	if s.fixedAnchor {
		origin = 0
	}
	var groups []int
	if search {
		groups, err = re.SearchWithin(t, s.str, origin, s.pos-origin)
	} else {
		groups, err = re.MatchAt(t, s.str, origin, s.pos-origin)
	}
	if s.regexp = re; s.groups == nil {
		s.groups = s.room[:0]
	}
	for _, offset := range groups {
		if offset >= 0 {
			offset += origin
		}
		s.groups = append(s.groups, offset)
	}
	return err
}

func (s *scanner) findText(t *vm.Thread, pattern Value, search bool) error {
	wanted, err := t.ToStr(pattern)
	if err != nil || s.pos > s.str.Len() {
		return err
	}
	if _, ok := s.str.CompatibleEncoding(wanted); !ok {
		return t.IncompatibleEncodings(s.str.Encoding(), wanted.Encoding())
	}
	s.regexp = nil
	at := -1
	if search {
		at = bytes.Index(s.rest(), wanted.Bytes())
	} else if bytes.HasPrefix(s.rest(), wanted.Bytes()) {
		at = 0
	}
	if at >= 0 {
		s.groups = append(s.room[:0], s.pos+at, s.pos+at+wanted.Len())
	}
	return nil
}

func (s *scanner) rest() []byte { return s.str.Bytes()[min(s.pos, s.str.Len()):] }

// slice allows for a string that has shrunk since the offsets were taken.
func (s *scanner) slice(start, end int) Value {
	if start < 0 || start > s.str.Len() {
		return object.Nil
	}
	return s.str.Slice(start, max(start, min(end, s.str.Len()))).Value()
}
