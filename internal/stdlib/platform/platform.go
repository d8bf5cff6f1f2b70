// Package platform gives the etc and fcntl libraries the facts that only the operating system has.
package platform

import (
	"maps"
	"os"
	"os/user"
	"runtime"
	"slices"
	"strconv"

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
		c.Singleton().Private("ask_system", vm.Fixed2(etcAskSystem))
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

// etcAskSystem looks a user or group up by name or number, and returns the fields that
// its line in /etc would have, or nil. macOS keeps only its own accounts in those files.
func etcAskSystem(t *vm.Thread, _, database, key vm.Value) (vm.Value, error) {
	findUser, findGroup, text := user.Lookup, user.LookupGroup, ""
	if name, ok := key.AsString(); ok {
		text = name.String()
	} else {
		findUser, findGroup, text = user.LookupId, user.LookupGroupId, strconv.Itoa(key.Int())
	}
	if err := host.Require(t, host.Environment); err != nil {
		return object.Nil, err
	}
	var fields []string
	if database == object.Intern("group").Value() {
		if g, err := findGroup(text); err == nil {
			fields = []string{g.Name, "*", g.Gid}
		}
	} else if u, err := findUser(text); err == nil {
		fields = []string{u.Username, "*", u.Uid, u.Gid, u.Name, u.HomeDir, ""}
	}
	if fields == nil {
		return object.Nil, nil
	}
	row := object.NewArrayBuffer(len(fields))
	for _, field := range fields {
		row.Push(object.Str(field))
	}
	return row.Value(), nil
}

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
