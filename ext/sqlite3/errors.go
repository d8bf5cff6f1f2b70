//go:build linux || darwin

package sqlite3

import (
	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// errorKinds begin the names of the gem's exception classes, by primary result code.
var errorKinds = [...]string{
	1: "SQL", 2: "Internal", 3: "Permission", 4: "Abort", 5: "Busy", 6: "Locked", 7: "Memory", 8: "ReadOnly",
	9: "Interrupt", 10: "IO", 11: "Corrupt", 12: "NotFound", 13: "Full", 14: "CantOpen", 15: "Protocol",
	16: "Empty", 17: "SchemaChanged", 18: "TooBig", 19: "Constraint", 20: "Mismatch", 21: "Misuse",
	22: "Unsupported", 23: "Authorization", 24: "Format", 25: "Range", 26: "NotADatabase",
}

// newError makes the exception for a result code, or a plain SQLite3::Exception for OK.
func newError(t *vm.Thread, code engine.Code, message string) error {
	kind := ""
	if primary := engine.Primary(code); int(primary) < len(errorKinds) {
		kind = errorKinds[primary]
	}
	found, err := t.GetConstant(libraries.Of(t.VM).module, object.Intern(kind+"Exception"), 0)
	if err != nil {
		return err
	}
	made, err := t.Call(found, object.Intern("new"), binary([]byte(message)))
	if err != nil {
		return err
	}
	e, ok := vm.AsException(made)
	if !ok {
		return t.TypeError("exception object expected")
	}
	if code != engine.OK {
		t.SetIvar(&e.Header, object.Intern("@code"), object.Int(int(code)))
	}
	return t.Raise(e)
}

func usageError(t *vm.Thread, message string) error { return newError(t, engine.OK, message) }

// check turns the result of the latest call into an error, or nil for OK.
func (db *database) check(t *vm.Thread, code engine.Code) error {
	if code == engine.OK || db.pending != nil {
		return db.pending
	}
	c := db.conn
	if c.Xsqlite3_errcode(c.DB) != engine.Primary(code) { // the connection has not heard of it
		return newError(t, code, string(c.CString(c.Xsqlite3_errstr(code))))
	}
	return newError(t, db.errorCode(), string(c.CString(c.Xsqlite3_errmsg(c.DB))))
}

func (db *database) errorCode() engine.Code {
	if db.extendedCodes {
		return db.conn.Xsqlite3_extended_errcode(db.conn.DB)
	}
	return db.conn.Xsqlite3_errcode(db.conn.DB)
}

// checkSQL is check for compiling sql, which the exception quotes.
func (db *database) checkSQL(t *vm.Thread, code engine.Code, sql *object.String) error {
	err := db.check(t, code)
	if e, raised := err.(*vm.Exception); raised && db.pending == nil {
		t.SetIvar(&e.Header, object.Intern("@sql"), binary(sql.Bytes()))
		t.SetIvar(&e.Header, object.Intern("@sql_offset"), object.Int(int(db.conn.Xsqlite3_error_offset(db.conn.DB))))
	}
	return err
}
