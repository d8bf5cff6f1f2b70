package stdlib

import (
	"os"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// installRbConfig gives lib/rbconfig.rb the one fact that Ruby code cannot find out.
func installRbConfig(t *vm.Thread) error {
	path := "garv"
	if executable, err := os.Executable(); err == nil && host.Of(t.VM).Has(host.Files) {
		path = executable
	}
	t.DefineConstant(t.DefineModule("RbConfig"), "EXECUTABLE", object.Str(path).Freeze()).Private = true
	return nil
}
