//go:build linux || darwin

package sqlite3

import (
	"bytes"
	"time"

	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// callbacks is a database as an [engine.Client].
type callbacks struct{ *database }

func (db *database) client() engine.Client { return callbacks{db} }

var (
	idCall     = object.Intern("call")
	idCompare  = object.Intern("compare")
	idStep     = object.Intern("step")
	idFinalize = object.Intern("finalize")
)

// attempt runs fn, which may run Ruby code, unless an error is already on its way out. It reports success.
func (db callbacks) attempt(fn func(t *vm.Thread) error) bool {
	if db.pending != nil {
		return false
	}
	err := fn(db.thread)
	if db.conn != nil && db.conn.Broken {
		panic(errBroken)
	}
	db.pending = err
	return err == nil
}

func (db callbacks) Afford(size int) bool {
	l := libraries.Of(db.thread.VM)
	if err := db.thread.Reserve(size, 1); err != nil {
		db.attempt(func(*vm.Thread) error { return err })
		return false
	}
	l.highWater = max(l.highWater, l.group.Size()+size)
	return true
}

func (db callbacks) Refused() {
	db.attempt(func(t *vm.Thread) error { return host.Require(t, host.Files) })
}

func (db callbacks) WithRoom(open func() (int, error)) (int, error) {
	return disk.WithRoom(db.thread, open)
}

func (db callbacks) Sleep(d time.Duration) bool {
	return db.attempt(func(t *vm.Thread) error {
		_, err := t.Park(d, false)
		return err
	})
}

// undisturbed is how long a statement runs before it heeds other threads and interrupts.
// Stopping a write rolls back its whole transaction, which a short one need never cause.
const undisturbed = 20 * time.Millisecond

func (db callbacks) Progress() bool {
	if !db.stepping {
		return true
	}
	now := time.Now()
	if db.began.IsZero() {
		db.began = now
	}
	if !db.deadline.IsZero() && now.After(db.deadline) {
		return false
	}
	if now.Sub(db.began) < undisturbed {
		return db.pending == nil
	}
	return db.attempt((*vm.Thread).Poll)
}

func (db callbacks) MayCommit() bool { return !db.unsound }

func (db callbacks) Retry(count int) bool {
	answer := object.False
	return db.attempt(func(t *vm.Thread) (err error) {
		answer, err = t.Call(db.busyHandler, idCall, object.Int(count))
		return err
	}) && answer != object.False
}

func (db callbacks) RetryWithin(timeout time.Duration, count int) bool {
	if count == 0 {
		db.busySince = time.Now()
	}
	left := timeout - time.Since(db.busySince)
	return left > 0 && db.Sleep(min(left, time.Millisecond<<min(count, 4)))
}

func (db callbacks) Trace(statement, text engine.Pointer) {
	db.attempt(func(t *vm.Thread) error {
		c := db.conn
		sql := binaryAt(c, text)
		if bytes.Equal(c.CString(text), c.CString(c.Xsqlite3_sql(statement))) { // otherwise it is a comment on a trigger
			expanded := c.Xsqlite3_expanded_sql(statement)
			sql = binaryAt(c, expanded)
			c.Xsqlite3_free(expanded)
		}
		_, err := t.Call(db.tracer, idCall, sql)
		return err
	})
}

func (db callbacks) Authorize(action int32, details [4]engine.Pointer) int32 {
	const allow, deny, ignore = 0, 1, 2
	if db.unsound {
		return allow // the ROLLBACK of step
	}
	verdict := deny
	db.attempt(func(t *vm.Thread) error {
		args := []value{object.Int(int(action))}
		for _, detail := range details {
			args = append(args, binaryAt(db.conn, detail))
		}
		answer, err := t.Call(db.authorizer, idCall, args...)
		switch {
		case err != nil || answer == object.False:
		case answer == object.True:
			verdict = allow
		case answer.IsInt():
			verdict = min(max(answer.Int(), -1), ignore+1) // SQLite refuses one that is out of range
		default:
			verdict = ignore
		}
		return err
	})
	return int32(verdict)
}

// Compare has no way to tell SQLite of an error, and a wrong order would corrupt an index.
func (db callbacks) Compare(collation engine.Handle, a, b []byte) int32 {
	order := 0
	db.unsound = !db.attempt(func(t *vm.Thread) error {
		answer, err := t.Call(db.handles[collation], idCompare, internalText(t, a), internalText(t, b))
		if err == nil {
			order, err = t.ToInt32(answer)
		}
		return err
	})
	return int32(order)
}

// compute is attempt for an SQL function, whose failure ends the statement.
func (db callbacks) compute(context engine.Pointer, fn func(t *vm.Thread) error) {
	if !db.attempt(fn) {
		db.conn.Xsqlite3_result_error_code(context, engine.Error)
	}
}

func (db callbacks) Call(context engine.Pointer, function engine.Handle, argc int32, argv engine.Pointer) {
	db.compute(context, func(t *vm.Thread) error {
		result, err := t.Call(db.handles[function], idCall, arguments(db.conn, argc, argv)...)
		if err != nil || db.conn.Broken {
			return err
		}
		return setResult(t, db.conn, context, result)
	})
}

func (db callbacks) Begin(context engine.Pointer, aggregate engine.Handle) (state engine.Handle) {
	db.compute(context, func(t *vm.Thread) error {
		instance, err := t.Call(db.handles[aggregate], object.Intern("new"))
		if err == nil {
			state = db.remember(instance)
		}
		return err
	})
	return state
}

func (db callbacks) Accumulate(context engine.Pointer, state engine.Handle, argc int32, argv engine.Pointer) {
	db.compute(context, func(t *vm.Thread) error {
		_, err := t.Call(db.handles[state], idStep, arguments(db.conn, argc, argv)...)
		return err
	})
}

func (db callbacks) End(context engine.Pointer, state engine.Handle) {
	db.compute(context, func(t *vm.Thread) error {
		result, err := t.Call(db.handles[state], idFinalize)
		if err != nil || db.conn.Broken {
			return err
		}
		return setResult(t, db.conn, context, result)
	})
	db.Forget(state)
}

func (db callbacks) Forget(handle engine.Handle) { delete(db.handles, handle) }

// remember gives SQLite a name for a Ruby object, and keeps the object until Forget.
func (db *database) remember(v value) engine.Handle {
	for {
		db.lastHandle++ // it wraps round in a long-lived server
		if _, taken := db.handles[db.lastHandle]; !taken && db.lastHandle != 0 {
			db.handles[db.lastHandle] = v
			return db.lastHandle
		}
	}
}

// defineCallbacks adds the methods that register Ruby code with SQLite.
func defineCallbacks(c *vm.Methods) {
	c.Define("trace", vm.Ranged(0, 1, setTracer))
	c.Define("busy_handler", vm.Ranged(0, 1, setBusyHandler))
	c.Define("authorizer=", vm.Fixed1(setAuthorizer))
	c.Define("collation", vm.Fixed2(defineCollation))
	c.Define("define_function", vm.Fixed1(func(t *vm.Thread, db *database, name value) (value, error) {
		return defineFunction(t, db, name, object.Int(0))
	}))
	c.Define("define_function_with_flags", vm.Fixed2(defineFunction))
	c.Private("define_aggregator2", vm.Fixed2(defineAggregate))
}

func argumentOrBlock(t *vm.Thread, args []value) value {
	if vm.Arg(args, 0).IsNil() && t.BlockGiven() {
		return t.BlockProc().Value()
	}
	return vm.Arg(args, 0)
}

// setHook stores callable in slot, and has SQLite's hook turned on or off to match.
func (db *database) setHook(t *vm.Thread, slot *value, callable value, enable func(c *engine.Conn, db engine.Pointer, on int32) engine.Code) (value, error) {
	return db.useOpen(t, func(c *engine.Conn) (value, error) {
		*slot = callable
		on := int32(1) // also the mask for tracing statements
		if callable.IsNil() {
			on = 0
		}
		return db.Value(), db.check(t, enable(c, c.DB, on))
	})
}

func setTracer(t *vm.Thread, db *database, args []value) (value, error) {
	return db.setHook(t, &db.tracer, argumentOrBlock(t, args), (*engine.Conn).Xsqlite3_trace_go)
}

func setBusyHandler(t *vm.Thread, db *database, args []value) (value, error) {
	return db.setHook(t, &db.busyHandler, argumentOrBlock(t, args), (*engine.Conn).Xsqlite3_busy_handler_go)
}

func setAuthorizer(t *vm.Thread, db *database, callable value) (value, error) {
	return db.setHook(t, &db.authorizer, callable, (*engine.Conn).Xsqlite3_set_authorizer_go)
}

// register calls one of SQLite's functions that take a name.
func (db *database) register(t *vm.Thread, name value, fn func(c *engine.Conn, name engine.Pointer) engine.Code) (value, error) {
	text, err := disk.CString(t, name)
	if err != nil {
		return object.Nil, err
	}
	return db.useOpen(t, func(c *engine.Conn) (value, error) {
		return db.Value(), db.check(t, c.WithString(text, func(name engine.Pointer) engine.Code { return fn(c, name) }))
	})
}

func defineCollation(t *vm.Thread, db *database, name, comparator value) (value, error) {
	result, err := db.register(t, name, func(c *engine.Conn, name engine.Pointer) engine.Code {
		if comparator.IsNil() {
			return c.Xsqlite3_create_collation_go(c.DB, name, 0)
		}
		return c.Xsqlite3_create_collation_go(c.DB, name, db.remember(comparator))
	})
	if listed, has := t.Ivar(db.Value(), object.Intern("@collations")); has && err == nil {
		_, err = t.Call(listed, object.Intern("[]="), name, comparator)
	}
	return result, err
}

func defineFunction(t *vm.Thread, db *database, name, flagsValue value) (value, error) {
	const encodings = 7 // whichever is preferred, Ruby gets UTF-8
	flags, err := t.ToInt32(flagsValue)
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	}
	body := t.BlockProc()
	return db.register(t, name, func(c *engine.Conn, name engine.Pointer) engine.Code {
		return c.Xsqlite3_create_function_go(c.DB, name, int32(body.Block().Arity()), int32(flags&^encodings), db.remember(body.Value()))
	})
}

func defineAggregate(t *vm.Thread, db *database, factory, name value) (value, error) {
	arity := -1
	declared, err := t.CheckCall(factory, object.Intern("arity"))
	if err == nil && !declared.IsUndef() {
		arity, err = t.ToInt32(declared)
	}
	if err != nil {
		return object.Nil, err
	}
	if arity < -1 || arity > 127 {
		return object.Nil, t.ArgumentError("%s arity=%d out of range -1..127", t.AnyToS(db.Value()), arity)
	}
	return db.register(t, name, func(c *engine.Conn, name engine.Pointer) engine.Code {
		return c.Xsqlite3_create_aggregate_function_go(c.DB, name, int32(arity), 0, db.remember(factory))
	})
}
