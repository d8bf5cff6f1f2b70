//go:build linux || darwin

package sqlite3

import (
	"cmp"
	"runtime"

	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// backup is SQLite3::Backup.
type backup struct {
	object.Header
	child
	cleanup             runtime.Cleanup
	source, destination *database
	schema              string // in the destination
	stage               *engine.Stage
	staged, restored    bool
	running             bool
}

var backupType = object.NewType[backup]()

func defineBackup(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(4, 4, startBackup).Reporting(4))
	c.Define("step", vm.Fixed1(stepBackup))
	c.Define("finish", vm.Fixed0(finishBackup))
	c.Define("remaining", vm.Fixed0(remainingPages))
	c.Define("pagecount", vm.Fixed0(pageCount))
}

func startBackup(t *vm.Thread, b *backup, args []value) (value, error) {
	destination, badDestination := toDatabase(t, args[0])
	source, badSource := toDatabase(t, args[2])
	if err := cmp.Or(badDestination, badSource); err != nil {
		return object.Nil, err
	}
	schema, err := disk.CString(t, args[1])
	if err != nil {
		return object.Nil, err
	}
	sourceSchema, err := disk.CString(t, args[3])
	switch {
	case err != nil:
		return object.Nil, err
	case b.handle != 0:
		return object.Nil, usageError(t, "cannot start a backup that is already open")
	case !source.open:
		return object.Nil, t.ArgumentError("cannot backup from a closed database")
	case !destination.open:
		return object.Nil, t.ArgumentError("cannot backup to a closed database")
	case source == destination:
		return object.Nil, newError(t, engine.Error, "source and destination must be distinct")
	}
	_, err = destination.use(t, func(c *engine.Conn) (value, error) {
		if code, message := c.Restore(schema, nil); code != engine.OK {
			return object.Nil, newError(t, code, message)
		}
		return object.Nil, nil
	})
	if err != nil {
		return object.Nil, err
	}
	return source.use(t, func(c *engine.Conn) (value, error) {
		stage, code, message := c.NewStage(sourceSchema)
		if code != engine.OK {
			return object.Nil, newError(t, code, message)
		}
		*b = backup{Header: b.Header, child: child{c, stage.Backup}, source: source, destination: destination, schema: schema, stage: stage}
		b.cleanup = runtime.AddCleanup(b, child.drop, b.child)
		return b.Value(), nil
	})
}

// use runs fn in a turn at the source.
func (b *backup) use(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (value, error) {
	const closed = "cannot use a closed backup"
	if b.handle == 0 {
		return object.Nil, usageError(t, closed)
	}
	return b.source.use(t, func(c *engine.Conn) (value, error) {
		switch {
		case b.handle == 0 || c != b.conn:
			return object.Nil, usageError(t, closed)
		case b.running:
			return object.Nil, newError(t, engine.Misuse, "cannot use a backup while it is running")
		}
		b.running = true
		defer func() { b.running = false }()
		return fn(c)
	})
}

// stepBackup returns a result code, and raises none.
func stepBackup(t *vm.Thread, b *backup, v value) (value, error) {
	pages, err := t.ToInt32(v)
	if err != nil {
		return object.Nil, err
	}
	return b.use(t, func(c *engine.Conn) (value, error) {
		code := c.Xsqlite3_backup_step(b.handle, int32(pages))
		b.staged = code == engine.Done
		if !b.staged || b.restored {
			return object.Int(int(code)), nil
		}
		return b.destination.use(t, func(c *engine.Conn) (value, error) {
			code, _ := c.Restore(b.schema, b.stage)
			b.restored = code == engine.Done
			return object.Int(int(code)), nil
		})
	})
}

func finishBackup(t *vm.Thread, b *backup) (value, error) {
	return b.use(t, func(c *engine.Conn) (value, error) {
		b.cleanup.Stop()
		c.Finish(b.handle)
		b.handle, b.stage = 0, nil
		return object.Nil, nil
	})
}

func remainingPages(t *vm.Thread, b *backup) (value, error) {
	if b.staged && !b.restored { // the destination was busy, and has none of them
		return pageCount(t, b)
	}
	return b.use(t, func(c *engine.Conn) (value, error) {
		return object.Int(int(c.Xsqlite3_backup_remaining(b.handle))), nil
	})
}

func pageCount(t *vm.Thread, b *backup) (value, error) {
	return b.use(t, func(c *engine.Conn) (value, error) {
		return object.Int(int(c.Xsqlite3_backup_pagecount(b.handle))), nil
	})
}
