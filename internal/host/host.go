// Package host is what the Go program around a VM lends to it: the standard
// streams, and the right to reach each part of the operating system.
package host

import (
	"io"
	"os"

	"github.com/garv-vm/garv/vm"
)

// Grant is a set of things that Ruby code may do outside its VM.
type Grant uint8

// The grants.
const (
	Files       Grant = 1 << iota // paths, the working directory, and descriptors by number
	Processes                     // other processes, and the ids, limits and collector of this one
	Network                       // sockets
	Environment                   // ENV
	Signals                       // trapping and sending signals
	Exit                          // ending the process

	All = Files | Processes | Network | Environment | Signals | Exit
)

// String names a single grant.
func (g Grant) String() string {
	switch g {
	case Files:
		return "files"
	case Processes:
		return "processes"
	case Network:
		return "the network"
	case Environment:
		return "the environment"
	case Signals:
		return "signals"
	}
	return "exit"
}

// Host is one VM's link to the outside. The zero value grants nothing, has no
// input, and discards output.
type Host struct {
	// The standard streams. An *os.File is used through its descriptor, so
	// terminals and child processes work. Set them before Ruby code runs.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Grants Grant
}

var state = vm.NewState[Host]()

// Of returns the Host of m.
func Of(m *vm.VM) *Host { return state.Of(m) }

// GrantAll gives the VM the whole process, with its standard streams.
func (h *Host) GrantAll() {
	*h = Host{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Grants: All}
}

// Has reports whether all of grants have been given.
func (h *Host) Has(grants Grant) bool { return h.Grants&grants == grants }

// Require is the gate that every built-in passes before it reaches the
// operating system. It raises SecurityError unless grant has been given.
func Require(t *vm.Thread, grant Grant) error {
	if Of(t.VM).Has(grant) {
		return nil
	}
	return t.NewError(t.Classes.SecurityError, "access to %s has not been granted", grant)
}
