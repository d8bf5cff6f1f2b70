// Package platform gives the etc and fcntl libraries the facts that only the operating system has.
package platform

import (
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// InstallEtc defines the part of Etc that lib/etc.rb cannot.
func InstallEtc(t *vm.Thread) error {
	module := t.DefineModule("Etc")
	t.DefineConstant(module, "PAGE_SIZE", object.Int(os.Getpagesize())).Private = true
	t.Methods(module, func(c *vm.Methods) {
		c.ModuleFunction("nprocessors", vm.Fixed0(etcProcessors))
		c.ModuleFunction("uname", vm.Fixed0(etcUname))
	})
	return nil
}

// InstallFcntl defines Fcntl, the numbers for IO#fcntl.
func InstallFcntl(t *vm.Thread) error {
	module := t.DefineModule("Fcntl")
	t.DefineConstant(module, "VERSION", object.Str("1.3.0").Freeze())
	numbers := fcntlNumbers()
	if runtime.GOOS == "linux" {
		numbers["F_SETPIPE_SZ"], numbers["F_GETPIPE_SZ"] = 1031, 1032
	}
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		t.DefineConstant(module, name, object.Int(numbers[name]))
	}
	return nil
}

func etcProcessors(*vm.Thread, vm.Value) (vm.Value, error) { return object.Int(runtime.NumCPU()), nil }

func etcUname(t *vm.Thread, _ vm.Value) (vm.Value, error) {
	if err := host.Require(t, host.Environment); err != nil {
		return object.Nil, err
	}
	result, values := object.NewHash(5), uname()
	for i, key := range [...]string{"sysname", "nodename", "release", "version", "machine"} {
		result.SetKeyword(object.Intern(key), object.Str(values[i]))
	}
	return result.Value(), nil
}
