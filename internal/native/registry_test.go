package native

import (
	"fmt"
	"testing"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/vm"
)

// phases runs sets of methods, one set after another, in room for about 200 of them.
func phases(t *testing.T, sets, methods, rounds int) *Report {
	if backend.Host() == nil {
		t.Skip("no native tier on this platform")
	}
	program, err := compiler.Compile(fmt.Appendf(nil, `
		(0...%d).sum do |set|
		  names = Array.new(%d) { |i| eval("def m#{set}_#{i}(x) = x * 3 + x / 2 - x * 2 - x / 2 - x + 1") }.map { method(it) }
		  (0...%d).sum { |x| names.sum { it.call(x) } }
		end`, sets, methods, rounds), compiler.Options{Path: "phases.rb"})
	if err != nil {
		t.Fatal(err)
	}
	thread, report := vm.New(core.Install), &Report{}
	Install(thread.VM, Options{Threshold: 5, CodeLimit: 1 << 16, Report: report})
	sum, err := thread.Run(program.ISeq, nil)
	if err != nil || sum.Int() != sets*methods*rounds {
		t.Fatalf("got %d, %v", sum.Int(), err)
	}
	return report
}

func TestColdCodeMakesRoom(t *testing.T) {
	if compiled := len(phases(t, 10, 50, 600).units); compiled < 450 {
		t.Errorf("only %d of 500 methods were ever compiled", compiled)
	}
}

func TestHotCodeThatDoesNotFitIsNotCompiledOverAndOver(t *testing.T) {
	if compiled := len(phases(t, 1, 500, 600).units); compiled > 4*500 { // with no limit, it would be once in every few rounds
		t.Errorf("%d units were compiled for 500 methods", compiled)
	}
}
