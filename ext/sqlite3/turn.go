//go:build linux || darwin

package sqlite3

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// SQLite runs under the VM's lock, so a short query costs no switch of threads. A
// long one gives way from its progress callback, as Ruby code would at a jump.
// Its C stack is then in use, and other threads must wait for their turn.

// A turn is one method's use of a connection. A callback may begin another inside it.
type turn struct {
	thread *vm.Thread // nil if nobody is inside
	fiber  *vm.Fiber
	// pending is what a callback has raised or thrown. It waits here while SQLite returns.
	pending error
	// unsound says that SQLite has gone on with a made-up answer, so that what it has written must not be kept.
	unsound bool

	stepping  bool
	began     time.Time // of the first progress callback
	deadline  time.Time // from statement_timeout
	busySince time.Time
}

// errBroken is a panic that unwinds SQLite's frames, once a turn inside them has found it unfit to go on.
var errBroken = errors.New("an inner call has failed")

// use runs fn in a turn.
func (db *database) use(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (result value, err error) {
	if db.thread != nil && db.fiber != t.Fiber() {
		if err := db.awaitTurn(t); err != nil {
			return object.Nil, err
		}
	}
	c := db.conn
	if c == nil || !c.Enter(db.client()) {
		return object.Nil, closedError(t)
	}
	outer, stack, frame, returned := db.turn, c.StackLeft(), t.Frame(), false
	db.turn = turn{thread: t, fiber: t.Fiber()}
	defer func() {
		var reason any
		if !returned {
			reason = recover()
			c.Broken = c.Broken || c.StackLeft() != stack || isTrap(reason)
			db.open = db.open && !c.Broken
		}
		db.turn = outer
		c.Leave()
		if outer.thread == nil {
			for _, waiter := range db.waiting {
				waiter.Unpark()
			}
		}
		if isTrap(reason) && t.Frame() == frame {
			err = newError(t, engine.Internal, fmt.Sprintf("SQLite has failed, and the database is closed: %v", reason))
		} else if reason != nil {
			panic(reason)
		}
	}()
	const leastStack = 128 << 10
	if stack < leastStack {
		err = t.NewError(t.Classes.SystemStackError, "stack level too deep")
	} else {
		result, err = fn(c)
	}
	if db.pending != nil {
		err = db.pending
	}
	returned = true
	return result, err
}

// isTrap reports whether a panic is how SQLite crashes, as when it runs out of C stack.
func isTrap(reason any) bool {
	_, fault := reason.(runtime.Error)
	return fault || reason == errBroken
}

func (db *database) awaitTurn(t *vm.Thread) error {
	if db.thread == t { // the other fiber cannot go on while this one waits
		return newError(t, engine.Busy, "the database is in use by another fiber")
	}
	db.waiting = append(db.waiting, t)
	defer func() {
		at := slices.Index(db.waiting, t)
		db.waiting = slices.Delete(db.waiting, at, at+1)
	}()
	for db.thread != nil {
		if _, err := t.Park(vm.Forever, true); err != nil {
			return err
		}
	}
	return nil
}

// useOpen is use for a method of the database itself. Its statements outlive its closing.
func (db *database) useOpen(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (value, error) {
	if !db.open {
		return object.Nil, closedError(t)
	}
	return db.use(t, fn)
}

func closedError(t *vm.Thread) error { return usageError(t, "cannot use a closed database") }

// step is sqlite3_step, which resets a statement that fails.
func (db *database) step(t *vm.Thread, statement engine.Pointer) (hasRow bool, err error) {
	c := db.conn
	db.stepping = true
	code := c.Xsqlite3_step(statement)
	db.stepping = false
	if db.pending == nil && (code == engine.Row || code == engine.Done) {
		return code == engine.Row, nil
	}
	c.Xsqlite3_reset(statement)
	if db.unsound && c.Xsqlite3_stmt_readonly(statement) == 0 && c.Xsqlite3_get_autocommit(c.DB) == 0 {
		c.Exec("ROLLBACK")
	}
	return false, db.check(t, code)
}
