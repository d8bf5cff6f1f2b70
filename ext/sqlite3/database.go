//go:build linux || darwin

package sqlite3

import (
	"net/url"
	"runtime"
	"strings"
	"time"

	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// database is SQLite3::Database.
type database struct {
	object.Header
	conn    *engine.Conn
	cleanup runtime.Cleanup
	turn
	waiting []*vm.Thread

	open, discarded   bool
	extendedCodes     bool
	mayLoadExtensions bool
	statementTimeout  time.Duration

	tracer, busyHandler, authorizer value
	handles                         map[engine.Handle]value
	lastHandle                      engine.Handle
}

var databaseType = object.NewType[database]()

// Unseen tells a limit on memory of SQLite's.
func (db *database) Unseen() int {
	if db.conn == nil {
		return 0
	}
	return db.conn.Size()
}

func toDatabase(t *vm.Thread, v value) (*database, error) {
	db, ok := databaseType.Of(v)
	if !ok {
		return nil, t.TypeError("wrong argument type %s (expected SQLite3::Database)", t.TypeName(v))
	}
	return db, nil
}

func defineDatabase(c *vm.Methods) {
	c.Private("open_v2", vm.Fixed3(openDatabase))
	c.Private("open16", vm.Fixed1(openUTF16))
	c.Private("discard", vm.Fixed0(discard))
	c.Private("disable_quirk_mode", vm.Fixed0(makeStrict))
	c.Private("exec_batch", vm.Fixed2(executeBatch))
	c.Private("db_filename", vm.Fixed1(filename))
	c.Private("load_extension_internal", vm.Fixed1(loadExtension))
	c.Define("enable_load_extension", vm.Fixed1(enableExtensions))
	c.Define("close", vm.Fixed0(closeDatabase))
	c.Define("closed?", vm.Fixed0(func(_ *vm.Thread, db *database) (value, error) { return object.Bool(!db.open), nil }))
	c.Define("interrupt", vm.Fixed0(interrupt))
	c.Define("complete?", vm.Fixed1(complete))
	c.Define("busy_timeout=", vm.Fixed1(setBusyTimeout))
	c.Define("statement_timeout=", vm.Fixed1(setStatementTimeout))
	c.Define("extended_result_codes=", vm.Fixed1(setExtendedCodes))

	reader := func(name string, read func(db *database, c *engine.Conn) value) {
		c.Define(name, vm.Fixed0(func(t *vm.Thread, db *database) (value, error) {
			return db.useOpen(t, func(c *engine.Conn) (value, error) { return read(db, c), nil })
		}))
	}
	reader("changes", func(_ *database, c *engine.Conn) value { return object.Int64(c.Xsqlite3_changes64(c.DB)) })
	reader("total_changes", func(_ *database, c *engine.Conn) value { return object.Int64(c.Xsqlite3_total_changes64(c.DB)) })
	reader("last_insert_row_id", func(_ *database, c *engine.Conn) value { return object.Int64(c.Xsqlite3_last_insert_rowid(c.DB)) })
	reader("transaction_active?", func(_ *database, c *engine.Conn) value { return object.Bool(c.Xsqlite3_get_autocommit(c.DB) == 0) })
	reader("errmsg", func(_ *database, c *engine.Conn) value { return binaryAt(c, c.Xsqlite3_errmsg(c.DB)) })
	reader("errcode", func(db *database, _ *engine.Conn) value { return object.Int(int(db.errorCode())) })
	defineCallbacks(c)
}

// start gives db an instance of SQLite.
func (db *database) start(t *vm.Thread) error {
	l := libraries.Of(t.VM)
	l.collectIfLarge(t)
	db.turn = turn{thread: t}
	db.conn, db.handles = l.group.New(disk.Available(t.VM), db.client()), map[engine.Handle]value{}
	err := db.pending
	db.turn = turn{}
	if err == nil && db.conn == nil {
		return t.NewError(t.Classes.NoMemoryError, "failed to allocate memory")
	}
	return err
}

func openDatabase(t *vm.Thread, db *database, file, flagsValue, vfsValue value) (value, error) {
	flags, err := t.ToInt32(flagsValue)
	if err != nil {
		return object.Nil, err
	}
	name, err := disk.CString(t, file)
	vfs := ""
	if err == nil && !vfsValue.IsNil() {
		vfs, err = disk.CString(t, vfsValue)
	}
	if err != nil {
		return object.Nil, err
	}
	if db.open || db.thread != nil {
		return object.Nil, usageError(t, "cannot open a database that is already open")
	}
	if err := db.start(t); err != nil {
		return object.Nil, err
	}
	_, err = db.use(t, func(c *engine.Conn) (value, error) {
		return object.Nil, db.check(t, c.Open(withoutSharedCache(name, flags), int32(flags), vfs))
	})
	if err != nil {
		db.conn.Close()
		return object.Nil, err
	}
	db.open, db.discarded = true, false
	db.cleanup = runtime.AddCleanup(db, (*engine.Conn).Close, db.conn)
	return db.Value(), nil
}

// withoutSharedCache has connections share a database in memory as they would
// a file, since each has a cache of its own.
func withoutSharedCache(name string, flags int) string {
	uri, isURI := strings.CutPrefix(name, "file:")
	path, query, _ := strings.Cut(uri, "?")
	options, _ := url.ParseQuery(query) // SQLite is the judge of a bad one
	shared := options.Get("cache") == "shared" || flags&engine.OpenSharedCache != 0 && !options.Has("cache")
	if isURI && shared && (path == ":memory:" || options.Get("mode") == "memory") {
		return "file:/shared/" + path + "?vfs=" + engine.MemoryVFS
	}
	return name
}

// openUTF16 takes a name in UTF-16, which is also how a new database then stores its text.
func openUTF16(t *vm.Thread, db *database, file value) (value, error) {
	name, err := t.ToStr(file)
	if err != nil {
		return object.Nil, err
	}
	from := charset.UTF16LE
	if name.Encoding() == charset.UTF16BE {
		from = charset.UTF16BE
	}
	name, err = text.Transcode(t, name, from, charset.UTF8, text.ConvertOptions{})
	if err == nil {
		_, err = openDatabase(t, db, name.Value(), object.Int(engine.OpenReadWrite|engine.OpenCreate), object.Nil)
	}
	if err != nil {
		return object.Nil, err
	}
	return db.use(t, func(c *engine.Conn) (value, error) {
		return object.Int(0), db.check(t, c.Exec("PRAGMA encoding = 'UTF-16'"))
	})
}

func closeDatabase(_ *vm.Thread, db *database) (value, error) {
	if db.open {
		db.open = false
		db.cleanup.Stop()
		db.conn.Close()
	}
	return db.Value(), nil
}

// discard is close, but ends the use of the statements too.
func discard(t *vm.Thread, db *database) (value, error) {
	db.discarded = true
	return closeDatabase(t, db)
}

// interrupt does not wait for a turn, since it is meant for the thread that has one.
func interrupt(t *vm.Thread, db *database) (value, error) {
	if !db.open {
		return object.Nil, closedError(t)
	}
	db.conn.Interrupt()
	return db.Value(), nil
}

func makeStrict(t *vm.Thread, db *database) (value, error) {
	return db.useOpen(t, func(c *engine.Conn) (value, error) {
		c.AllowDoubleQuotedStrings(false)
		return object.True, nil
	})
}

func filename(t *vm.Thread, db *database, schema value) (value, error) {
	path := object.Nil
	_, err := db.register(t, schema, func(c *engine.Conn, schema engine.Pointer) engine.Code {
		path = stringAt(c, c.Xsqlite3_db_filename(c.DB, schema), charset.UTF8)
		return engine.OK
	})
	return path, err
}

func setBusyTimeout(t *vm.Thread, db *database, v value) (value, error) {
	milliseconds, err := t.ToInt32(v)
	if err != nil {
		return object.Nil, err
	}
	return db.useOpen(t, func(c *engine.Conn) (value, error) {
		return db.Value(), db.check(t, c.Xsqlite3_busy_timeout(c.DB, int32(milliseconds)))
	})
}

func setStatementTimeout(t *vm.Thread, db *database, v value) (value, error) {
	milliseconds, err := t.ToInt32(v)
	if err == nil {
		db.statementTimeout = time.Duration(milliseconds) * time.Millisecond
	}
	return db.Value(), err
}

// newDeadline returns when a statement that begins now must end, or zero for never.
func (db *database) newDeadline() time.Time {
	if db.statementTimeout <= 0 {
		return time.Time{}
	}
	return time.Now().Add(db.statementTimeout)
}

func setExtendedCodes(t *vm.Thread, db *database, on value) (value, error) {
	if !db.open {
		return object.Nil, closedError(t)
	}
	db.extendedCodes = on.Truthy()
	return db.Value(), nil
}

func enableExtensions(t *vm.Thread, db *database, on value) (value, error) {
	if !db.open {
		return object.Nil, closedError(t)
	}
	db.mayLoadExtensions = on.Truthy() && on != object.Int(0)
	return db.Value(), nil
}

func loadExtension(t *vm.Thread, db *database, path value) (value, error) {
	if !db.mayLoadExtensions {
		return object.Nil, newError(t, engine.Error, "not authorized")
	}
	return object.Nil, t.NotImplementedError("garv cannot load %s: an extension of SQLite is machine code", t.Describe(path))
}

// executeBatch runs several statements, and returns all their rows with each value as text.
func executeBatch(t *vm.Thread, db *database, source, asHashes value) (value, error) {
	sql, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	return db.useOpen(t, func(c *engine.Conn) (_ value, err error) {
		rows := object.NewArray()
		code := c.WithString(sql.View(), func(rest engine.Pointer) (code engine.Code) {
			for code == engine.OK && err == nil && c.Bytes(rest, 1)[0] != 0 {
				var statement engine.Pointer
				statement, rest, code = c.Prepare(rest)
				if statement != 0 {
					err = db.collectRows(t, statement, rows, asHashes == object.True)
					c.Finish(statement)
				}
			}
			return code
		})
		if err == nil {
			err = db.check(t, code)
		}
		return rows.Value(), err
	})
}

func (db *database) collectRows(t *vm.Thread, statement engine.Pointer, rows *object.Array, asHashes bool) error {
	c := db.conn
	db.deadline = db.newDeadline()
	for {
		if hasRow, err := db.step(t, statement); !hasRow {
			return err
		}
		cells := make([]value, c.Xsqlite3_column_count(statement))
		for i := range cells {
			cells[i] = binaryAt(c, c.Xsqlite3_column_text(statement, int32(i)))
		}
		row := object.WrapArray(cells).Value()
		if asHashes {
			named := object.NewHash(len(cells))
			for i, cell := range cells {
				if err := named.Set(t, binaryAt(c, c.Xsqlite3_column_name(statement, int32(i))).Freeze(), cell); err != nil {
					return err
				}
			}
			row = named.Value()
		}
		if err := t.Append(rows, row); err != nil {
			return err
		}
	}
}
