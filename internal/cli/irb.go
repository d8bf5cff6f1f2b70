package cli

import (
	"slices"

	"github.com/garv-vm/garv/internal/tools/repl"
)

// irbCommand takes ruby's switches, such as -r and -I.
func irbCommand(args []string) int {
	return withVM(slices.Concat([]string{"-e", repl.Start}, args), runScript)
}
