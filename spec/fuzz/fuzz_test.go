// Package fuzz feeds arbitrary bytes to the parsers of the core library, in a
// VM that has no access to the system. A call may raise, or run out of its
// budget. It may not fault or hang.
package fuzz

import (
	_ "embed"
	"errors"
	"testing"

	"github.com/garv-vm/garv"
)

//go:embed fuzz.rb
var library string

// callsPerVM bounds what one input can leave behind for the next.
const callsPerVM = 5000

// A subject is a VM that has loaded fuzz.rb.
type subject struct {
	vm    *garv.VM
	calls int
}

func (s *subject) call(t testing.TB, name string, args ...any) garv.Value {
	if s.calls++; s.calls%callsPerVM == 1 {
		s.renew(t)
	}
	v, err := s.vm.Call(t.Context(), s.vm.Main(), name, args...)
	if err != nil && !errors.Is(err, garv.ErrBytes) {
		if fault, ok := errors.AsType[*garv.Fault](err); ok {
			t.Fatal(fault.Report)
		}
		t.Fatal(err)
	}
	return v
}

func (s *subject) renew(t testing.TB) {
	if s.vm != nil {
		s.vm.Close()
	}
	var err error
	if s.vm, err = garv.New(garv.MaxBytes(4 << 20)); err == nil {
		_, err = s.vm.Eval(t.Context(), library)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// start adds the seeds that a method of fuzz.rb gives, each a list of arguments.
func start(f *testing.F, seeds string) *subject {
	s := &subject{}
	var all [][]any
	if err := s.call(f, seeds).As(&all); err != nil || len(all) == 0 {
		f.Fatalf("no seeds: %v", err)
	}
	for _, args := range all {
		f.Add(args...)
	}
	return s
}

func FuzzMarshal(f *testing.F) {
	s := start(f, "marshal_seeds")
	f.Fuzz(func(t *testing.T, data string) { s.call(t, "try_marshal", data) })
}

// FuzzTemplates covers pack, unpack, format and strftime.
func FuzzTemplates(f *testing.F) {
	s := start(f, "template_seeds")
	f.Fuzz(func(t *testing.T, template, data string, n int) { s.call(t, "try_template", template, data, n) })
}
