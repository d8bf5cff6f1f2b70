package vm

import (
	"maps"
	"weak"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
)

// fstringTable holds one frozen String for each text that some code still uses.
type fstringTable struct {
	strings map[fstringKey]weak.Pointer[object.String]
	sweepAt int
}

type fstringKey struct {
	text     string
	encoding charset.Encoding
}

// FrozenString returns the one frozen String with the given contents, as String#-@ does.
func (m *VM) FrozenString(text string, enc charset.Encoding) *object.String {
	if s := m.fstrings.strings[fstringKey{text, enc}].Value(); s != nil {
		return s
	}
	return m.Deduplicate(object.CopyString([]byte(text), enc))
}

// Deduplicate is FrozenString for the contents of s, a plain String that is
// frozen and becomes the shared one if there is none yet.
func (m *VM) Deduplicate(s *object.String) *object.String {
	table := &m.fstrings
	if known := m.Deduplicated(s); known != nil {
		return known
	}
	if table.strings == nil {
		table.strings = map[fstringKey]weak.Pointer[object.String]{}
	}
	if len(table.strings) > table.sweepAt {
		maps.DeleteFunc(table.strings, func(_ fstringKey, p weak.Pointer[object.String]) bool { return p.Value() == nil })
		table.sweepAt = 2*len(table.strings) + 4096
	}
	s.Freeze()
	table.strings[fstringKey{s.String(), s.Encoding()}] = weak.Make(s)
	return s
}

// Deduplicated returns what Deduplicate would, if that is there already, and otherwise nil.
func (m *VM) Deduplicated(s *object.String) *object.String {
	return m.fstrings.strings[fstringKey{s.View(), s.Encoding()}].Value()
}
