//go:build !unix

package tls

import "github.com/garv-vm/garv/vm"

// Install fails, since this platform has no sockets.
func Install(t *vm.Thread) error { return t.NotImplementedError("this platform has no sockets") }
