package cli

import (
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/vm"
)

// packagerCommand returns "garv gem" or "garv bundle". Every argument is that command's own.
func packagerCommand(name string) func(args []string) int {
	return func(args []string) int {
		return withVM(append([]string{"-e", "", "--"}, args...), func(t *vm.Thread, o *options) error {
			if _, err := o.load(t); err != nil { // which sets ARGV, and follows RUBYOPT
				return err
			}
			return stdlib.RunPackager(t, name)
		})
	}
}
