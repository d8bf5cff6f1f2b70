//go:build unix

package process

import (
	"cmp"
	"os/user"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// idKind is what users and groups each have their own of.
type idKind struct {
	noun            string
	real, effective func() int
	set             func(id int) error
	setEach         func(real, effective, saved int) error // -1 leaves one as it is
	setBoth         func(real, effective int) error
	lookup          func(name string) (id string, err error)
}

var (
	userIDs  = idKind{"user", unix.Getuid, unix.Geteuid, syscall.Setuid, setUserIDs, syscall.Setreuid, lookupUser}
	groupIDs = idKind{"group", unix.Getgid, unix.Getegid, syscall.Setgid, setGroupIDs, syscall.Setregid, lookupGroup}
)

func defineIdentity(c *vm.Methods) {
	c.ModuleFunction("getpgid", withInts(1, getpgid))
	c.ModuleFunction("getpgrp", reader(unix.Getpgrp))
	c.ModuleFunction("getsid", vm.Ranged(0, 1, processGetsid))
	c.ModuleFunction("groups", vm.Fixed0(processGroups))
	c.ModuleFunction("groups=", vm.Fixed1(processSetGroups))
	c.ModuleFunction("initgroups", vm.Fixed2(processInitgroups))
	c.ModuleFunction("maxgroups", vm.Fixed0(processMaxGroups))
	c.ModuleFunction("maxgroups=", vm.Fixed1(processSetMaxGroups))
	c.ModuleFunction("pid", vm.Fixed0(processPid))
	c.ModuleFunction("ppid", reader(unix.Getppid))
	c.ModuleFunction("setpgid", withInts(2, setpgid))
	c.ModuleFunction("setpgrp", withInts(0, setpgrp))
	c.ModuleFunction("setsid", withInts(0, setsid))
	for _, k := range []*idKind{&userIDs, &groupIDs} {
		id := k.noun[:1] + "id"
		c.ModuleFunction(id, reader(k.real))
		c.ModuleFunction(id+"=", k.writer(1, k.setReal))
		c.ModuleFunction("e"+id, reader(k.effective))
		c.ModuleFunction("e"+id+"=", k.writer(1, k.setEffective))
	}
}

func defineIdentityModules(m *vm.VM) {
	sys := m.DefineModule("Process::Sys")
	for _, k := range []*idKind{&userIDs, &groupIDs} {
		id := k.noun[:1] + "id"
		m.Methods(m.DefineModule("Process::"+strings.ToUpper(id)), func(c *vm.Methods) {
			c.ModuleFunction("change_privilege", k.writer(1, k.setAll))
			c.ModuleFunction("eid", reader(k.effective))
			c.ModuleFunction("from_name", vm.Fixed1(k.fromName))
			c.ModuleFunction("grant_privilege", k.writer(1, k.setEffective), "eid=")
			c.ModuleFunction("re_exchange", withInts(0, k.exchange))
			c.ModuleFunction("re_exchangeable?", vm.Fixed0(always))
			c.ModuleFunction("rid", reader(k.real))
			c.ModuleFunction("sid_available?", vm.Fixed0(always))
			c.ModuleFunction("switch", vm.Fixed0(k.switchIDs))
		})
		m.Methods(sys, func(c *vm.Methods) {
			c.ModuleFunction("get"+id, reader(k.real))
			c.ModuleFunction("gete"+id, reader(k.effective))
			c.ModuleFunction("set"+id, k.writer(1, k.setOne))
			c.ModuleFunction("sete"+id, k.writer(1, k.setEffective))
			c.ModuleFunction("setre"+id, k.writer(2, k.setTwo))
			if hasSavedIDs {
				c.ModuleFunction("setres"+id, k.writer(3, k.setThree))
			} else {
				c.NotImplemented("setres"+id, object.Private)
				c.Singleton().NotImplemented("setres"+id, object.Public)
			}
		})
	}
}

func always(*vm.Thread, Value) (Value, error) { return object.True, nil }

func reader(get func() int) vm.CFunc {
	return withInts(0, func([]int) (int, error) { return get(), nil })
}

func ownPid(t *vm.Thread) (Value, error) {
	return object.Int(unix.Getpid()), host.Require(t, host.Processes)
}

func processPid(t *vm.Thread, _ Value) (Value, error) { return ownPid(t) }

func getpgid(args []int) (int, error) { return unix.Getpgid(args[0]) }
func getsid(args []int) (int, error)  { return unix.Getsid(args[0]) }
func setpgid(args []int) (int, error) { return 0, unix.Setpgid(args[0], args[1]) }
func setpgrp([]int) (int, error)      { return 0, unix.Setpgid(0, 0) }
func setsid([]int) (int, error)       { return unix.Setsid() }

func processGetsid(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return callWithInts(t, []Value{cmp.Or(vm.Arg(args, 0), object.Int(0))}, getsid)
}

func lookupUser(name string) (string, error) {
	account, err := user.Lookup(name)
	if err != nil {
		return "", err
	}
	return account.Uid, nil
}

func lookupGroup(name string) (string, error) {
	group, err := user.LookupGroup(name)
	if err != nil {
		return "", err
	}
	return group.Gid, nil
}

// toID converts a number or a name.
func (k *idKind) toID(t *vm.Thread, v Value) (int, error) {
	name, err := t.CheckString(v)
	if err = cmp.Or(err, host.Require(t, host.Processes)); err != nil {
		return 0, err
	}
	if name == nil {
		id, err := stream.ToUint32(t, v)
		return int(int32(id)), err
	}
	id, err := k.lookup(name.View())
	if err != nil {
		return 0, t.ArgumentError("can't find %s for %s", k.noun, name)
	}
	n, _ := strconv.Atoi(id)
	return n, nil
}

func (k *idKind) toIDs(t *vm.Thread, values []Value) (ids []int, err error) {
	ids = make([]int, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		ids[i], err = k.toID(t, values[i])
	}
	return ids, err
}

func (k *idKind) fromName(t *vm.Thread, _, v Value) (Value, error) {
	id, err := k.toID(t, v)
	return object.Int(id), err
}

// writer declares a method that passes n ids to set.
func (k *idKind) writer(n int, set func(ids []int) error) vm.CFunc {
	fn, _ := vm.WithArity(n, func(t *vm.Thread, _ Value, args []Value) (Value, error) {
		ids, err := k.toIDs(t, args)
		if err != nil {
			return object.Nil, err
		}
		return args[0], errno.Error(t, set(ids), "")
	})
	return fn
}

func (k *idKind) setOne(ids []int) error       { return k.set(ids[0]) }
func (k *idKind) setTwo(ids []int) error       { return k.setBoth(ids[0], ids[1]) }
func (k *idKind) setThree(ids []int) error     { return k.setEach(ids[0], ids[1], ids[2]) }
func (k *idKind) setReal(ids []int) error      { return k.setEach(ids[0], -1, -1) }
func (k *idKind) setEffective(ids []int) error { return k.setEach(-1, ids[0], -1) }
func (k *idKind) setAll(ids []int) error       { return k.setEach(ids[0], ids[0], ids[0]) }

func (k *idKind) exchange([]int) (int, error) {
	real := k.real()
	return real, k.setBoth(k.effective(), real)
}

func (k *idKind) switchIDs(t *vm.Thread, _ Value) (Value, error) {
	real, effective, err := k.real(), k.effective(), host.Require(t, host.Processes)
	if err == nil && real == effective {
		err = syscall.EPERM
	} else if err == nil {
		err = k.setEach(-1, real, -1)
	}
	if err != nil || !t.BlockGiven() {
		return object.Int(effective), errno.Error(t, err, "")
	}
	result, err := t.Yield()
	return result, cmp.Or(errno.Error(t, k.setEach(-1, effective, -1), ""), err)
}

func processGroups(t *vm.Thread, _ Value) (Value, error) {
	if err := host.Require(t, host.Processes); err != nil {
		return object.Nil, err
	}
	ids, err := unix.Getgroups()
	groups := object.NewArrayBuffer(len(ids))
	for _, id := range ids {
		groups.Push(object.Int(id))
	}
	return groups.Value(), errno.Error(t, err, "")
}

func processSetGroups(t *vm.Thread, self, v Value) (Value, error) {
	list, ok := v.AsArray()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Array)", t.TypeName(v))
	}
	if most, _ := processMaxGroups(t, self); list.Len() > most.Int() {
		return object.Nil, t.ArgumentError("too many groups, %d max", most.Int())
	}
	ids, err := groupIDs.toIDs(t, list.Dup().Elems())
	if err = cmp.Or(err, host.Require(t, host.Processes)); err == nil {
		err = errno.Error(t, syscall.Setgroups(ids), "")
	}
	if err != nil {
		return object.Nil, err
	}
	return processGroups(t, self)
}

func processInitgroups(t *vm.Thread, self, name, group Value) (Value, error) {
	login, err := disk.CString(t, name)
	if err = cmp.Or(err, host.Require(t, host.Processes)); err != nil {
		return object.Nil, err
	}
	groups := object.NewArray(group)
	if account, err := user.Lookup(login); err == nil {
		ids, _ := account.GroupIds()
		for _, id := range ids {
			if n, _ := strconv.Atoi(id); id != account.Gid && object.Int(n) != group {
				groups.Push(object.Int(n))
			}
		}
	}
	return processSetGroups(t, self, groups.Value())
}

func processMaxGroups(t *vm.Thread, _ Value) (Value, error) {
	return object.Int(cmp.Or(states.Of(t.VM).maxGroups, maxGroups)), nil
}

func processSetMaxGroups(t *vm.Thread, self, v Value) (Value, error) {
	n, err := t.ToInt32(v)
	if err == nil && n <= 0 {
		err = t.ArgumentError("maxgroups %d should be positive", n)
	}
	if err != nil {
		return object.Nil, err
	}
	states.Of(t.VM).maxGroups = min(n, maxGroups)
	return processMaxGroups(t, self)
}
