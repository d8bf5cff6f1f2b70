package text

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// record makes a search's result $~, and returns it; with no groups it clears $~.
//
// Most matches are only ever read through $1 and its kin. Until Ruby code gets
// hold of the MatchData itself, the next match in that scope overwrites it, so
// a loop of matches allocates nothing.
func record(t *vm.Thread, re *Regexp, s *String, groups []int) *MatchData {
	if len(groups) == 0 {
		t.SetBackref(object.Nil)
		return nil
	}
	match, ok := matchDataType.Of(t.Backref())
	if !ok || match.escaped {
		match = matchDataType.New(nil)
		match.groups = match.fewGroups[:0]
		t.SetBackref(match.Value())
	}
	match.regexp, match.subject = re, s.Snapshot(&match.room)
	match.groups = append(match.groups[:0], groups...)
	return match
}

// LastMatch returns $~ for keeping: unlike t.Backref(), no later match overwrites it.
func LastMatch(t *vm.Thread) Value {
	if match, ok := matchDataType.Of(t.Backref()); ok {
		match.escaped = true
		return match.Value()
	}
	return object.Nil
}

func defineMatchGlobals(m *vm.VM) {
	m.Library.MatchPart = matchPart
	m.DefineGlobal(&vm.Global{Get: getLastMatch, Set: setLastMatch}, "$~")
	for _, name := range [...]string{"$&", "$`", "$'", "$+"} {
		m.DefineGlobal(&vm.Global{Get: backReference(name[1]).get, Set: vm.ReadOnly}, name)
	}
	m.DefineGlobal(&vm.Global{Get: getIgnoreCase, Set: setIgnoreCase}, "$=")
}

func getLastMatch(t *vm.Thread) (Value, error) { return LastMatch(t), nil }

func setLastMatch(t *vm.Thread, _ *object.Symbol, v Value) error {
	if !v.IsNil() && !v.Is(matchDataType.Kind()) {
		return t.TypeError("wrong argument type %s (expected MatchData)", t.TypeName(v))
	}
	t.SetBackref(v)
	return nil
}

// A backReference is the character after the $ of a variable that shows a part of $~.
type backReference byte

func (which backReference) get(t *vm.Thread) (Value, error) {
	return matchPart(t, t.Backref(), 0, byte(which)), nil
}

func matchPart(_ *vm.Thread, v Value, group int, which byte) Value {
	match, ok := matchDataType.Of(v)
	if !ok {
		return object.Nil
	}
	switch which {
	case '`':
		return match.subject.Slice(0, match.groups[0]).Value()
	case '\'':
		return match.subject.Slice(match.groups[1], match.subject.Len()).Value()
	case '+':
		group = lastGroup(match.groups)
	}
	return match.group(group)
}

// lastGroup returns the highest capture group that took part in a match, or -1.
func lastGroup(groups []int) int {
	for i := len(groups)/2 - 1; i > 0; i-- {
		if groups[2*i] >= 0 {
			return i
		}
	}
	return -1
}

func getIgnoreCase(t *vm.Thread) (Value, error) {
	return object.False, t.WarnIn(vm.WarnDeprecated, "variable $= is no longer effective")
}

func setIgnoreCase(t *vm.Thread, _ *object.Symbol, _ Value) error {
	return t.WarnIn(vm.WarnDeprecated, "variable $= is no longer effective; ignored")
}
