// Package text holds String, Symbol, Regexp, MatchData and Encoding.
//
// A String is bytes with an encoding. Ruby counts in characters and the code
// here in bytes, so most methods first turn indexes into byte offsets (see
// chars.go), which costs nothing when the cached code range says ASCII.
package text

import (
	"time"

	"github.com/garv-vm/garv/internal/core/text/pack"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type (
	// Value is any Ruby value.
	Value = object.Value
	// String is a Ruby String.
	String = object.String
)

// state is what the package keeps for each VM.
type state struct {
	encodings      [charset.Count]*encoding
	locale         string // as it was when the VM started
	fieldSeparator Value  // $;
	lineSeparator  *vm.Global
	chars          object.CharBatch
	translation    translation

	compiled map[patternKey]*regex.Regexp
	timeout  time.Duration // Regexp.timeout, or zero
	matcher  regex.Matcher
	search   runningSearch
}

var states = vm.NewState[state]()

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	m.Methods(m.Classes.Kernel, defineKernel)
	m.Methods(m.Classes.String, defineString)
	m.Methods(m.Classes.Symbol, defineSymbol)
	m.DefineGlobal(&vm.Global{Get: getFieldSeparator, Set: setFieldSeparator}, "$;", "$-F")
	installEncoding(m)
	installRegexp(m)
	pack.Install(m)
}

// method is the shape of a String method that takes a list of arguments.
type method = func(t *vm.Thread, s *String, args []Value) (Value, error)

// exactly declares a method that takes n arguments as a list.
func exactly(n int, fn method) vm.CFunc {
	return vm.Ranged(n, n, fn).Reporting(n)
}

func anyNumber(fn method) vm.CFunc { return vm.Ranged(0, vm.Unlimited, fn) }

// An edit is the work shared by a pair of methods such as squeeze and squeeze!.
// It returns a new String, or nil if there is nothing to change.
type edit func(t *vm.Thread, s *String, args []Value) (*String, error)

func (e edit) copy(t *vm.Thread, s *String, args []Value) (Value, error) {
	edited, err := e(t, s, args)
	if edited == nil && err == nil {
		edited = s.Dup()
	}
	return stringOrNil(edited, err)
}

func (e edit) inPlace(t *vm.Thread, s *String, args []Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	edited, err := e(t, s, args)
	if edited == nil || err != nil {
		return object.Nil, err
	}
	if s.Frozen() { // by a block or a conversion
		return object.Nil, t.FrozenError(s.Value())
	}
	s.Adopt(edited)
	return s.Value(), nil
}

// A trim is an edit that only shortens. It returns the bytes to keep.
type trim func(t *vm.Thread, s *String, args []Value) (start, end int, err error)

func (f trim) copy(t *vm.Thread, s *String, args []Value) (Value, error) {
	start, end, err := f(t, s, args)
	if err != nil {
		return object.Nil, err
	}
	return s.Slice(start, end).Value(), nil
}

func (f trim) inPlace(t *vm.Thread, s *String, args []Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	start, end, err := f(t, s, args)
	if err != nil || end-start == s.Len() {
		return object.Nil, err
	}
	s.Keep(start, end)
	return s.Value(), nil
}

func stringOrNil(s *String, err error) (Value, error) {
	if s == nil || err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// offsetOrNil is for the results of searches, where -1 means none.
func offsetOrNil(i int, err error) (Value, error) {
	if i < 0 || err != nil {
		return object.Nil, err
	}
	return object.Int(i), nil
}

func symbol(name string) Value { return object.Intern(name).Value() }
