package console

import (
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/process"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type terminalPair struct {
	master, slave int
	name          string
}

// InstallPTY defines the methods that lib/pty.rb builds on.
func InstallPTY(t *vm.Thread) error {
	t.Methods(t.DefineModule("PTY"), func(c *vm.Methods) {
		c.Singleton().Private("open_pair", vm.Fixed0(ptyOpenPair))
		c.Singleton().Private("start_session", vm.Ranged(2, vm.Unlimited, ptyStartSession))
	})
	return nil
}

// ptyOpenPair returns the master's descriptor, the slave's, and the slave's path.
func ptyOpenPair(t *vm.Thread, _ vm.Value) (vm.Value, error) {
	if err := host.Require(t, host.Files); err != nil {
		return object.Nil, err
	}
	pair, err := stream.Acquire(t, openPair)
	result := object.NewArray(object.Int(pair.master), object.Int(pair.slave), object.Str(pair.name))
	return result.Value(), errno.Error(t, err, "/dev/ptmx")
}

// ptyStartSession takes a terminal, and then the arguments of spawn.
func ptyStartSession(t *vm.Thread, _ vm.Value, args []vm.Value) (vm.Value, error) {
	return process.SpawnOnTerminal(t, args[0], args[1:])
}
