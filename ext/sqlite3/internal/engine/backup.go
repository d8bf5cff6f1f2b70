//go:build linux || darwin

package engine

// SQLite copies only between connections of one instance. So a backup goes to a
// temporary file a step at a time, and from there to its destination in one transaction.

// A Stage is the source's half of a backup. It is a child of that connection.
type Stage struct {
	Backup Pointer // the sqlite3_backup*
	file   file
}

// A borrowed file is closed by its Stage.
type borrowed struct{ file }

func (borrowed) close() {}

func (c *Conn) openLent(f file, name string, flags int32) (Pointer, Code) {
	c.lent = f
	defer func() { c.lent = nil }()
	return c.open(name, flags, lentVFS)
}

// startBackup is sqlite3_backup_init. What it has to say of a failure is in the returned message.
func (c *Conn) startBackup(to Pointer, toSchema string, from Pointer, fromSchema string) (backup Pointer, code Code, message string) {
	code = c.WithString(toSchema, func(toSchema Pointer) Code {
		return c.WithString(fromSchema, func(fromSchema Pointer) Code {
			backup = c.Xsqlite3_backup_init(to, toSchema, from, fromSchema)
			if backup == 0 {
				return c.Xsqlite3_errcode(to)
			}
			return OK
		})
	})
	return backup, code, string(c.CString(c.Xsqlite3_errmsg(to)))
}

// NewStage begins a backup of one of the connection's databases.
func (c *Conn) NewStage(schema string) (stage *Stage, code Code, message string) {
	stage = &Stage{file: c.temporaryFile()}
	db, code := c.openLent(stage.file, "stage", OpenReadWrite|OpenCreate)
	finish := func() {
		c.Xsqlite3_backup_finish(stage.Backup)
		c.Xsqlite3_close_v2(db)
		stage.file.close()
	}
	if code == OK {
		code = c.exec(db, "PRAGMA journal_mode = off; PRAGMA synchronous = off")
	}
	if code == OK {
		stage.Backup, code, message = c.startBackup(db, "main", c.DB, schema)
	}
	if code != OK {
		finish()
		return nil, code, message
	}
	c.children[stage.Backup] = finish
	return stage, OK, ""
}

// Restore replaces one of the connection's databases with a finished stage, and
// returns Done. With no stage, it only finds out whether a backup could begin.
func (c *Conn) Restore(schema string, stage *Stage) (code Code, message string) {
	var db Pointer
	if stage == nil {
		db, code = c.open(":memory:", OpenReadWrite, "")
	} else {
		db, code = c.openLent(stage.file, "file:stage?immutable=1", OpenReadOnly)
	}
	var backup Pointer
	if code == OK {
		backup, code, message = c.startBackup(c.DB, schema, db, "main")
	}
	if code == OK && stage != nil {
		code = c.Xsqlite3_backup_step(backup, -1)
	}
	c.Xsqlite3_backup_finish(backup)
	c.Xsqlite3_close_v2(db)
	return code, message
}
