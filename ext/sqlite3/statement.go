//go:build linux || darwin

package sqlite3

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A child is a statement or a backup, which is finished when its Ruby object is collected.
type child struct {
	conn   *engine.Conn
	handle engine.Pointer // NULL once closed
}

func (c child) drop() { c.conn.Drop(c.handle) }

// statement is SQLite3::Statement.
type statement struct {
	object.Header
	child
	db       *database
	cleanup  runtime.Cleanup
	done     bool
	running  bool      // one of its methods is inside SQLite, which may call Ruby
	deadline time.Time // of the present run
}

var statementType = object.NewType[statement]()

func defineStatement(c *vm.Methods) {
	c.Private("prepare", vm.Fixed2(prepare))
	c.Private("stats_as_hash", vm.Fixed0(allCounters))
	c.Private("stat_for", vm.Fixed1(oneCounter))
	c.Define("close", vm.Fixed0(closeStatement))
	c.Define("closed?", vm.Fixed0(func(_ *vm.Thread, s *statement) (value, error) { return object.Bool(s.handle == 0), nil }).Leaf())
	c.Define("done?", vm.Fixed0(func(_ *vm.Thread, s *statement) (value, error) { return object.Bool(s.done), nil }).Leaf())
	c.Define("bind_param", vm.Fixed2(bindParameter))
	c.Define("step", vm.Fixed0(step))
	c.Define("reset!", rewinder((*engine.Conn).Xsqlite3_reset))
	c.Define("clear_bindings!", rewinder((*engine.Conn).Xsqlite3_clear_bindings))
	c.Define("named_params", vm.Fixed0(namedParameters))

	reader := func(name string, read func(c *engine.Conn, s engine.Pointer) value) {
		c.Define(name, vm.Fixed0(func(t *vm.Thread, s *statement) (value, error) {
			return s.read(t, func(c *engine.Conn) (value, error) { return read(c, s.handle), nil })
		}))
	}
	reader("column_count", func(c *engine.Conn, s engine.Pointer) value { return object.Int(int(c.Xsqlite3_column_count(s))) })
	reader("bind_parameter_count", func(c *engine.Conn, s engine.Pointer) value {
		return object.Int(int(c.Xsqlite3_bind_parameter_count(s)))
	})
	reader("memused", func(c *engine.Conn, s engine.Pointer) value { return counter(c, s, memoryCounter) })
	reader("sql", func(c *engine.Conn, s engine.Pointer) value {
		return stringAt(c, c.Xsqlite3_sql(s), charset.UTF8).Freeze()
	})
	reader("expanded_sql", func(c *engine.Conn, s engine.Pointer) value {
		expanded := c.Xsqlite3_expanded_sql(s)
		defer c.Xsqlite3_free(expanded)
		return stringAt(c, expanded, charset.UTF8).Freeze()
	})

	columnReader := func(name string, read func(t *vm.Thread, c *engine.Conn, s engine.Pointer, i int32) value) {
		c.Define(name, vm.Fixed1(func(t *vm.Thread, s *statement, index value) (value, error) {
			i, err := t.ToInt32(index)
			if err != nil {
				return object.Nil, err
			}
			return s.read(t, func(c *engine.Conn) (value, error) { return read(t, c, s.handle, int32(i)), nil })
		}))
	}
	columnReader("column_name", func(t *vm.Thread, c *engine.Conn, s engine.Pointer, i int32) value {
		return sharedName(t, c, c.Xsqlite3_column_name(s, i))
	})
	columnReader("column_decltype", func(_ *vm.Thread, c *engine.Conn, s engine.Pointer, i int32) value {
		return binaryAt(c, c.Xsqlite3_column_decltype(s, i))
	})
	columnReader("database_name", func(_ *vm.Thread, c *engine.Conn, s engine.Pointer, i int32) value {
		return stringAt(c, c.Xsqlite3_column_database_name(s, i), charset.UTF8)
	})
}

func sharedName(t *vm.Thread, c *engine.Conn, p engine.Pointer) value {
	if p == 0 {
		return object.Nil
	}
	return t.FrozenString(string(c.CString(p)), charset.UTF8).Value()
}

// read runs fn in a turn, if the statement can be used.
func (s *statement) read(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (value, error) {
	if s.db != nil && s.db.discarded {
		return object.Nil, usageError(t, "cannot use a statement associated with a discarded database")
	}
	return s.use(t, fn)
}

func (s *statement) use(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (value, error) {
	const closed = "cannot use a closed statement"
	if s.handle == 0 {
		return object.Nil, usageError(t, closed)
	}
	return s.db.use(t, func(c *engine.Conn) (value, error) {
		if s.handle == 0 || c != s.conn { // another thread may have had a turn first
			return object.Nil, usageError(t, closed)
		}
		return fn(c)
	})
}

// change is read for what a statement's own callbacks must not do to it.
func (s *statement) change(t *vm.Thread, fn func(c *engine.Conn) (value, error)) (value, error) {
	return s.read(t, func(c *engine.Conn) (value, error) {
		if s.running {
			return object.Nil, runningError(t)
		}
		s.running = true
		defer func() { s.running = false }()
		return fn(c)
	})
}

func runningError(t *vm.Thread) error {
	return newError(t, engine.Misuse, "cannot change a statement while it is running")
}

// prepare returns the text that follows the first statement.
func prepare(t *vm.Thread, s *statement, connection, source value) (value, error) {
	db, err := toDatabase(t, connection)
	if err != nil {
		return object.Nil, err
	}
	sql, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	if s.handle != 0 {
		return object.Nil, usageError(t, "cannot prepare a statement that is already open")
	}
	return db.useOpen(t, func(c *engine.Conn) (value, error) {
		remainder := object.Nil
		code := c.WithString(sql.View(), func(text engine.Pointer) engine.Code {
			handle, rest, code := c.Prepare(text)
			if handle != 0 {
				s.child = child{c, handle}
				s.cleanup = runtime.AddCleanup(s, child.drop, s.child)
			}
			s.db, remainder = db, stringAt(c, rest, charset.UTF8)
			return code
		})
		return remainder, db.checkSQL(t, code, sql)
	})
}

func closeStatement(t *vm.Thread, s *statement) (value, error) {
	if s.handle != 0 && s.conn.Broken { // there is nothing left to finalise
		s.handle = 0
		return s.Value(), nil
	}
	return s.use(t, func(c *engine.Conn) (value, error) {
		if s.running {
			return object.Nil, runningError(t)
		}
		handle := s.handle
		s.handle = 0
		s.cleanup.Stop()
		c.Finish(handle)
		return s.Value(), nil
	})
}

// step returns the next row, or nil at the end.
func step(t *vm.Thread, s *statement) (value, error) {
	return s.change(t, func(c *engine.Conn) (value, error) {
		if s.done {
			return object.Nil, nil
		}
		if s.db.statementTimeout > 0 {
			if c.Xsqlite3_stmt_busy(s.handle) == 0 {
				s.deadline = s.db.newDeadline()
			}
			s.db.deadline = s.deadline
		}
		hasRow, err := s.db.step(t, s.handle)
		if !hasRow {
			s.done = err == nil
			return object.Nil, err
		}
		count := c.Xsqlite3_column_count(s.handle)
		row := object.NewArrayBuffer(int(count))
		for i := range count {
			row.Push(column(t, c, s.handle, i))
		}
		return row.Value().Freeze(), nil
	})
}

// rewinder makes a method that lets the statement run again. What SQLite returns is the error of the run before.
func rewinder(rewind func(*engine.Conn, engine.Pointer) engine.Code) vm.CFunc {
	return vm.Fixed0(func(t *vm.Thread, s *statement) (value, error) {
		return s.change(t, func(c *engine.Conn) (value, error) {
			rewind(c, s.handle)
			s.done = false
			return s.Value(), nil
		})
	})
}

func bindParameter(t *vm.Thread, s *statement, key, v value) (value, error) {
	return s.change(t, func(c *engine.Conn) (value, error) {
		i, err := s.parameterIndex(t, key)
		if err != nil {
			return object.Nil, err
		}
		if i == 0 {
			return object.Nil, usageError(t, "no such bind parameter")
		}
		d, err := toDatum(t, v, "prepare")
		if err != nil {
			return object.Nil, err
		}
		return s.Value(), s.db.check(t, bind(c, s.handle, int32(i), d))
	})
}

// parameterIndex takes a position, or a name with or without its colon. It returns zero for an unknown name.
func (s *statement) parameterIndex(t *vm.Thread, key value) (index int, err error) {
	if !key.Is(object.KindString) && !key.Is(object.KindSymbol) {
		return t.ToInt32(key)
	}
	name, err := t.ToS(key)
	if err != nil {
		return 0, err
	}
	code := s.conn.WithString(":"+strings.TrimPrefix(name.View(), ":"), func(name engine.Pointer) engine.Code {
		index = int(s.conn.Xsqlite3_bind_parameter_index(s.handle, name))
		return engine.OK
	})
	return index, s.db.check(t, code)
}

func namedParameters(t *vm.Thread, s *statement) (value, error) {
	return s.read(t, func(c *engine.Conn) (value, error) {
		names := object.NewArray()
		for i := range c.Xsqlite3_bind_parameter_count(s.handle) {
			if name := c.Xsqlite3_bind_parameter_name(s.handle, i+1); name != 0 && c.CString(name)[0] != '?' {
				names.Push(sharedName(t, c, name+1))
			}
		}
		return names.Value().Freeze(), nil
	})
}

// counterNames are in the order of SQLite's numbers, from 1: https://sqlite.org/c3ref/c_stmtstatus_counter.html.
var counterNames = [...]string{"fullscan_steps", "sorts", "autoindexes", "vm_steps", "reprepares", "runs", "filter_misses", "filter_hits"}

const memoryCounter = 99

func counter(c *engine.Conn, statement engine.Pointer, number int) value {
	return object.Int(int(c.Xsqlite3_stmt_status(statement, int32(number), 0)))
}

func allCounters(t *vm.Thread, s *statement) (value, error) {
	return s.read(t, func(c *engine.Conn) (value, error) {
		counters := object.NewHash(len(counterNames))
		for i, name := range counterNames {
			counters.SetKeyword(object.Intern(name), counter(c, s.handle, i+1))
		}
		return counters.Value(), nil
	})
}

func oneCounter(t *vm.Thread, s *statement, key value) (value, error) {
	return s.read(t, func(c *engine.Conn) (value, error) {
		name, ok := key.AsSymbol()
		if !ok {
			return object.Nil, t.TypeError("non-symbol given")
		}
		i := slices.Index(counterNames[:], name.String())
		if i < 0 {
			return object.Nil, t.ArgumentError("unknown key: %s", name)
		}
		return counter(c, s.handle, i+1), nil
	})
}
