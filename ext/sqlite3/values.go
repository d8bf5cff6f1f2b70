//go:build linux || darwin

package sqlite3

import (
	"github.com/garv-vm/garv/ext/sqlite3/internal/engine"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func binary(b []byte) value { return object.CopyString(b, charset.Binary).Value() }

// stringAt copies a C string, and gives nil for NULL.
func stringAt(c *engine.Conn, p engine.Pointer, enc charset.Encoding) value {
	if p == 0 {
		return object.Nil
	}
	return object.CopyString(c.CString(p), enc).Value()
}

// binaryAt is for the messages and names to which the gem gives no encoding.
func binaryAt(c *engine.Conn, p engine.Pointer) value { return stringAt(c, p, charset.Binary) }

// internalText returns UTF-8 text in the default internal encoding, if there is one and the text has a form there.
func internalText(t *vm.Thread, b []byte) value {
	if t.HasDefaultInternal && t.DefaultInternal != charset.UTF8 && t.DefaultInternal != charset.Binary {
		if converted, err := transcode.Bytes(b, charset.UTF8, t.DefaultInternal); err == nil {
			return object.CopyString(converted, t.DefaultInternal).Value()
		}
	}
	return object.CopyString(b, charset.UTF8).Value()
}

func column(t *vm.Thread, c *engine.Conn, statement engine.Pointer, i int32) value {
	switch c.Xsqlite3_column_type(statement, i) {
	case engine.Integer:
		return object.Int64(c.Xsqlite3_column_int64(statement, i))
	case engine.Float:
		return object.Float(c.Xsqlite3_column_double(statement, i))
	case engine.Text:
		return internalText(t, c.Bytes(c.Xsqlite3_column_text(statement, i), c.Xsqlite3_column_bytes(statement, i))).Freeze()
	case engine.Blob:
		return binary(c.Bytes(c.Xsqlite3_column_blob(statement, i), c.Xsqlite3_column_bytes(statement, i))).Freeze()
	}
	return object.Nil
}

// arguments converts those of an SQL function.
func arguments(c *engine.Conn, argc int32, argv engine.Pointer) []value {
	args := make([]value, argc)
	for i := range argc {
		switch v := c.Load(argv + 4*i); c.Xsqlite3_value_type(v) {
		case engine.Integer:
			args[i] = object.Int64(c.Xsqlite3_value_int64(v))
		case engine.Float:
			args[i] = object.Float(c.Xsqlite3_value_double(v))
		case engine.Text:
			args[i] = object.CopyString(c.Bytes(c.Xsqlite3_value_text(v), c.Xsqlite3_value_bytes(v)), charset.UTF8).Value().Freeze()
		case engine.Blob:
			args[i] = binary(c.Bytes(c.Xsqlite3_value_blob(v), c.Xsqlite3_value_bytes(v))).Freeze()
		}
	}
	return args
}

// A datum is a Ruby value as one of SQLite's five types.
type datum struct {
	kind    int
	integer int64
	float   float64
	bytes   string // a view of a String
}

// toDatum says in its error that the value is one that SQLite can't do something with.
func toDatum(t *vm.Thread, v value, something string) (datum, error) {
	s, isString := v.AsString()
	switch {
	case v.IsNil():
		return datum{kind: engine.Null}, nil
	case v.IsInt():
		return datum{kind: engine.Integer, integer: v.Int64()}, nil
	case v.IsFloat() || v.IsInteger():
		f, err := t.ToFloat(v)
		return datum{kind: engine.Float, float: f}, err
	case !isString:
		return datum{}, t.RuntimeError("can't %s %s", something, t.ClassName(v))
	case s.Encoding() == charset.Binary || t.ClassOf(v) == libraries.Of(t.VM).blob:
		return datum{kind: engine.Blob, bytes: s.View()}, nil
	case s.Encoding() != charset.UTF8:
		var err error
		s, err = text.Transcode(t, s, s.Encoding(), charset.UTF8, text.ConvertOptions{})
		if err != nil {
			return datum{}, err
		}
	}
	return datum{kind: engine.Text, bytes: s.View()}, nil
}

func bind(c *engine.Conn, statement engine.Pointer, i int32, d datum) engine.Code {
	switch d.kind {
	case engine.Null:
		return c.Xsqlite3_bind_null(statement, i)
	case engine.Integer:
		return c.Xsqlite3_bind_int64(statement, i, d.integer)
	case engine.Float:
		return c.Xsqlite3_bind_double(statement, i, d.float)
	}
	switch given := c.Copy(d.bytes); { // SQLite frees it
	case given == 0:
		return engine.NoMemory
	case d.kind == engine.Text:
		return c.Xsqlite3_bind_text_go(statement, i, given, int64(len(d.bytes)))
	default:
		return c.Xsqlite3_bind_blob_go(statement, i, given, int64(len(d.bytes)))
	}
}

func setResult(t *vm.Thread, c *engine.Conn, context engine.Pointer, v value) error {
	d, err := toDatum(t, v, "return")
	switch d.kind {
	case engine.Null:
		c.Xsqlite3_result_null(context)
	case engine.Integer:
		c.Xsqlite3_result_int64(context, d.integer)
	case engine.Float:
		c.Xsqlite3_result_double(context, d.float)
	case engine.Text, engine.Blob:
		switch given := c.Copy(d.bytes); {
		case given == 0:
			c.Xsqlite3_result_error_nomem(context)
		case d.kind == engine.Text:
			c.Xsqlite3_result_text_go(context, given, int64(len(d.bytes)))
		default:
			c.Xsqlite3_result_blob_go(context, given, int64(len(d.bytes)))
		}
	}
	return err
}
