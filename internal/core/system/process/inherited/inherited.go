// Package inherited tells which signals the parent process has left ignored.
//
// Go's runtime installs its own handlers before any code of ours runs, and
// os/signal reports what they replaced only for SIGHUP and SIGINT. The runtime
// does keep the old handlers, to forward signals to them, and this reads that table.
package inherited

import (
	"os/signal"
	"syscall"
)

// Ignored reports whether sig was ignored when the process started, or has been since.
func Ignored(sig syscall.Signal) bool {
	const sigIgn = 1
	return signal.Ignored(sig) || uint(sig) < uint(len(handlers)) && handlers[sig] == sigIgn
}
