//go:build linux || darwin

package sqlite3

import (
	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type value = object.Value

func init() {
	stdlib.Register(stdlib.Extension{Gem: "sqlite3", Feature: "sqlite3/sqlite3_native", Install: install})
}

// library is what one VM has of SQLite.
type library struct {
	module, blob *object.Class
	group        *engine.Group
	collectAt    int // the group's size at which dropped databases are looked for
	highWater    int
}

var libraries = vm.NewState[library]()

func install(t *vm.Thread) error {
	var err error
	// Some of the gem's Ruby half may have loaded first, so each of these may exist.
	open := func(outer *object.Class, name string, superclass *object.Class) *object.Class {
		if err != nil {
			return nil
		}
		parent := object.Undef
		if superclass != nil {
			parent = superclass.Value()
		}
		var class *object.Class
		class, err = t.OpenModule(outer.Value(), object.Intern(name), superclass == nil, parent)
		return class
	}
	module := open(t.Classes.Object, "SQLite3", nil)
	blob := open(module, "Blob", t.Classes.String)
	flags := open(open(module, "Constants", nil), "Open", nil)
	databases := open(module, "Database", t.Classes.Object)
	statements := open(module, "Statement", t.Classes.Object)
	backups := open(module, "Backup", t.Classes.Object)
	if err != nil {
		return err
	}
	group := &engine.Group{}
	*libraries.Of(t.VM) = library{module: module, blob: blob, group: group}
	host.AtClose(t.VM, group.Close) // the last connection moves its write-ahead log into the database

	vm.Represent(t.VM, databaseType, databases)
	vm.Represent(t.VM, statementType, statements)
	vm.Represent(t.VM, backupType, backups)
	t.Methods(databases, defineDatabase)
	t.Methods(statements, defineStatement)
	t.Methods(backups, defineBackup)
	defineOpenFlags(t, flags)
	return defineVersion(t, module)
}

func defineOpenFlags(t *vm.Thread, flags *object.Class) {
	// From https://sqlite.org/c3ref/c_open_autoproxy.html, in the order of their bits.
	names := []string{
		"READONLY", "READWRITE", "CREATE", "DELETEONCLOSE", "EXCLUSIVE", "AUTOPROXY", "URI", "MEMORY",
		"MAIN_DB", "TEMP_DB", "TRANSIENT_DB", "MAIN_JOURNAL", "TEMP_JOURNAL", "SUBJOURNAL", "SUPER_JOURNAL",
		"NOMUTEX", "FULLMUTEX", "SHAREDCACHE", "PRIVATECACHE", "WAL",
	}
	for bit, name := range names {
		t.DefineConstant(flags, name, object.Int(1<<bit))
		if name == "SUPER_JOURNAL" {
			t.DefineConstant(flags, "MASTER_JOURNAL", object.Int(1<<bit))
		}
	}
}

func defineVersion(t *vm.Thread, module *object.Class) error {
	probe := &database{}
	if err := probe.start(t); err != nil {
		return err
	}
	c := probe.conn
	c.Enter(probe.client())
	text, number := binaryAt(c, c.Xsqlite3_libversion()), object.Int(int(c.Xsqlite3_libversion_number()))
	c.Leave()
	c.Close()

	t.DefineConstant(module, "SQLITE_VERSION", text)
	t.DefineConstant(module, "SQLITE_LOADED_VERSION", text)
	t.DefineConstant(module, "SQLITE_VERSION_NUMBER", number)
	t.DefineConstant(module, "SQLITE_PACKAGED_LIBRARIES", object.True)
	t.DefineConstant(module, "SQLITE_PRECOMPILED_LIBRARIES", object.True)
	answer := func(v value) vm.CFunc { return vm.Fixed0(func(*vm.Thread, value) (value, error) { return v, nil }) }
	t.Methods(module, func(c *vm.Methods) {
		c.Singleton().Define("libversion", answer(number))
		c.Singleton().Define("sqlcipher?", answer(object.False))
		c.Singleton().Define("threadsafe", answer(object.Int(1))) // "serialized": threads take turns at a connection
		c.Singleton().Define("status", vm.Ranged(1, 2, status))
	})
	return nil
}

// status reports the memory of the VM's connections. The build of SQLite exports no other counter.
func status(t *vm.Thread, _ value, args []value) (value, error) {
	const memoryUsed = 0
	counter, err := t.ToInt32(args[0])
	if err != nil {
		return object.Nil, err
	}
	if counter != memoryUsed {
		return object.Nil, t.NotImplementedError("SQLite3.status has only MEMORY_USED")
	}
	l := libraries.Of(t.VM)
	size := l.group.Size()
	result := object.NewHash(2)
	result.SetKeyword(object.Intern("current"), object.Int(size))
	result.SetKeyword(object.Intern("highwater"), object.Int(max(size, l.highWater)))
	if vm.Arg(args, 1).Truthy() {
		l.highWater = size
	}
	return result.Value(), nil
}

// collectIfLarge closes the databases that have been dropped. Go's collector
// does not see their memory, so it might not run until much had piled up.
func (l *library) collectIfLarge(t *vm.Thread) {
	const slack = 128 << 20
	if l.group.Size() > l.collectAt+slack {
		disk.Collect(t)
		l.collectAt = 2 * l.group.Size()
	}
}
