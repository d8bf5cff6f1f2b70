// Package system is the family of classes that reach the operating system.
// What each VM may reach is decided by package host.
package system

import (
	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/system/environ"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/file"
	"github.com/garv-vm/garv/internal/core/system/process"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	errno.Install(m)
	stream.Install(m)
	clock.Install(m)
	environ.Install(m)
	file.Install(m)
	process.Install(m)
}

// Flush writes what any IO still has buffered. Call it on every way out of a program.
func Flush(t *vm.Thread) {
	_ = stream.FlushAll(t) // nobody is left to tell
}

// Argv returns ARGV, for the command to fill.
func Argv(m *vm.VM) *object.Array { return stream.Argv(m) }

// Error turns a Go error that has an error number, such as one from package os,
// into its Errno exception, and returns any other as it is. The detail, usually
// a path, may be empty.
func Error(t *vm.Thread, err error, detail string) error { return errno.Error(t, err, detail) }
