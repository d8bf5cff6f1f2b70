package host

import "github.com/garv-vm/garv/vm"

var closers = vm.NewState[[]func()]()

// AtClose has release called when the program ends or its VM is closed. It must run no Ruby code.
func AtClose(m *vm.VM, release func()) { *closers.Of(m) = append(*closers.Of(m), release) }

// Close calls what was given to AtClose.
func Close(m *vm.VM) {
	for _, release := range *closers.Of(m) {
		release()
	}
}
