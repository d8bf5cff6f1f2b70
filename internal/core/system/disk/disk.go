// Package disk is the one way from Ruby to a file by its path. It converts
// path arguments, and hands out the file system only to a VM that may use it.
package disk

import (
	"bytes"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Locate is Path and Of together, for a call that is about to use the path.
func Locate(t *vm.Thread, v object.Value) (FS, string, error) {
	path, err := Path(t, v)
	if err != nil {
		return nil, "", err
	}
	fs, err := Of(t)
	return fs, path.String(), err
}

var idToPath = object.Intern("to_path")

// Path converts v with to_path and to_str, like CRuby's rb_get_path. The result may be v itself.
func Path(t *vm.Thread, v object.Value) (*object.String, error) {
	if !v.Is(object.KindString) {
		converted, err := t.CheckCall(v, idToPath)
		if err != nil {
			return nil, err
		}
		if !converted.IsUndef() {
			v = converted
		}
	}
	s, err := t.ToStr(v)
	if err != nil {
		return nil, err
	}
	enc := s.Encoding()
	if t.HasDefaultInternal && enc != t.DefaultExternal && enc != charset.Binary && enc != charset.USASCII && !s.IsASCII() {
		if b, err := transcode.Bytes(s.Bytes(), enc, t.DefaultExternal); err == nil && enc.ASCIICompatible() {
			s = object.NewString(b, t.DefaultExternal)
		}
	}
	if !enc.ASCIICompatible() {
		return nil, t.NewError(t.Classes.CompatibilityError, "incompatible character encoding: %s", enc.Name())
	}
	if bytes.IndexByte(s.Bytes(), 0) >= 0 {
		return nil, t.ArgumentError("path name contains null byte")
	}
	return s, nil
}

// CString converts v with to_str, for a system call that would end it at a null byte.
func CString(t *vm.Thread, v object.Value) (string, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(s.Bytes(), 0) >= 0 {
		return "", t.ArgumentError("string contains null byte")
	}
	return s.String(), nil
}

// External returns text from the operating system, which is in enc, as a String
// in the default internal encoding if there is one and the text has a form there.
func External(m *vm.VM, text string, enc charset.Encoding) *object.String {
	s := object.StringIn(text, enc)
	switch {
	case enc == charset.USASCII && !s.IsASCII():
		s.SetEncoding(charset.Binary)
	case !m.HasDefaultInternal || enc == m.DefaultInternal || enc == charset.Binary:
	case s.IsASCII() && m.DefaultInternal.ASCIICompatible():
		s.SetEncoding(m.DefaultInternal)
	default:
		if b, err := transcode.Bytes(s.Bytes(), enc, m.DefaultInternal); err == nil {
			return object.NewString(b, m.DefaultInternal)
		}
	}
	return s
}
