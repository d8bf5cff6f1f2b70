package spec

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Go's maps give another order in each process.
func TestEveryRunHasTheSameOrder(t *testing.T) {
	const program = `
		%w[date fcntl socket io/console zlib stringio strscan etc json digest].each { require it }
		p Signal.list, global_variables, Encoding.name_list
		[Object, *Object.constants.reject { Object.autoload?(it) }.map { Object.const_get(it) }.grep(Module), IO::Buffer].each do |scope|
		  p [scope, scope.constants(false), scope.instance_methods(false), scope.private_instance_methods(false), scope.singleton_methods]
		end
		Array.new(12) { $stdout.dup }.each_with_index { |copy, i| copy.sync = false; copy.print i }.then { $kept = it }`
	first := garv(t, ".", "", "-e", program)
	if first.Status != 0 {
		t.Fatal(first.Stderr)
	}
	for range 3 {
		if diff := cmp.Diff(first.Stdout, garv(t, ".", "", "-e", program).Stdout); diff != "" {
			t.Fatal(diff)
		}
	}
}
