package stringio

import (
	"math"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var idWrite = object.Intern("write")

func defineWriting(c *vm.Methods) {
	c.Define("write", vm.Ranged(0, vm.Unlimited, write))
	c.Define("<<", vm.Fixed1(shovel))
	c.Define("puts", vm.Ranged(0, vm.Unlimited, stream.Puts))
	c.Define("print", vm.Ranged(0, vm.Unlimited, stream.Print))
	c.Define("printf", vm.Ranged(0, vm.Unlimited, stream.Printf))
	c.Define("putc", vm.Fixed1(putc))
	c.Define("truncate", vm.Fixed1(truncate))
	c.Define("ungetc", vm.Fixed1(ungetc))
	c.Define("ungetbyte", vm.Fixed1(ungetbyte))
}

func (f *stringIO) checkModifiable(t *vm.Thread) error {
	if f.str == nil || f.str.Writable() {
		return nil
	}
	if f.str.Frozen() {
		return ioError(t, "not modifiable string")
	}
	return t.CheckFrozen(f.str.Value())
}

func (f *stringIO) checkWritable(t *vm.Thread) error {
	if f.Frozen() {
		return t.FrozenError(f.Value())
	}
	if !f.can(stream.Writable) {
		return ioError(t, "not opened for writing")
	}
	return f.checkModifiable(t)
}

// extend pads the string with zeros up to size bytes.
func (c *cursor) extend(t *vm.Thread, size int) error {
	if size <= c.str.Len() {
		return nil
	}
	if err := t.ReserveIn(c.str, size); err != nil {
		return err
	}
	c.str.Append(make([]byte, size-c.str.Len()), charset.Unknown)
	return nil
}

func untyped(enc charset.Encoding) bool { return enc == charset.Binary || enc == charset.USASCII }

func (f *stringIO) put(t *vm.Thread, s *object.String) (int, error) {
	if err := f.checkWritable(t); err != nil || f.str == nil {
		return 0, err
	}
	if enc := f.encoding(); enc != s.Encoding() && !untyped(enc) && s.Encoding() != charset.Binary && !(s.IsASCII() && enc.ASCIICompatible()) {
		if converted, err := transcode.Bytes(s.Bytes(), s.Encoding(), enc); err == nil {
			s = object.NewString(converted, enc)
		} else if s.Encoding() != charset.USASCII {
			return 0, t.IncompatibleEncodings(enc, s.Encoding())
		}
	}
	b := s.Bytes()
	if len(b) == 0 {
		return 0, nil
	}
	if f.appending {
		f.pos = f.str.Len()
	}
	if f.pos > math.MaxInt-len(b) {
		return 0, t.ArgumentError("string size too big")
	}
	if err := t.ReserveIn(f.str, f.pos+len(b)); err != nil {
		return 0, err
	}
	switch own := f.str.Encoding(); {
	case f.pos == f.str.Len() && own == s.Encoding():
		f.str.Append(b, s.KnownCodeRange())
	case f.pos == f.str.Len() && (own == charset.Binary || s.Encoding() == charset.Binary || f.encoding() == charset.Binary):
		f.str.Append(b, charset.Unknown)
	case f.pos == f.str.Len(): // the String may take on the text's encoding
		if err := t.AppendString(f.str, s); err != nil {
			return 0, err
		}
	default:
		if err := f.extend(t, f.pos+len(b)); err != nil {
			return 0, err
		}
		copy(f.str.Mutable()[f.pos:], b)
	}
	f.pos += len(b)
	return len(b), nil
}

func write(t *vm.Thread, f *stringIO, args []Value) (Value, error) {
	total := 0
	for _, arg := range args {
		s, err := t.ToS(arg)
		if err != nil {
			return object.Nil, err
		}
		n, err := f.put(t, s)
		if err != nil {
			return object.Nil, err
		}
		total += n
	}
	return object.Int(total), f.checkWritable(t)
}

func shovel(t *vm.Thread, f *stringIO, v Value) (_ Value, err error) {
	if class := t.ClassOf(f.Value()); class != f.writeOf || f.write.Stale() {
		f.write, f.writeOf = t.FindMethod(class, idWrite), class
	}
	if s, ok := v.AsString(); ok && f.write.Defined() && f.write.Builtin {
		_, err = f.put(t, s)
	} else {
		_, err = t.Call(f.Value(), idWrite, v)
	}
	return f.Value(), err
}

func putc(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	s, ok := v.AsString()
	if ok {
		s = s.Slice(0, s.Encoding().CharLen(s.Bytes()))
	} else {
		n, err := t.ToInt(v)
		if err != nil {
			return object.Nil, err
		}
		s = object.NewString([]byte{byte(n)}, charset.Binary)
	}
	_, err := f.put(t, s)
	return v, err
}

func truncate(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	n, err := t.ToInt(v)
	if err == nil {
		err = f.checkWritable(t)
	}
	switch {
	case err != nil:
	case n < 0:
		err = errno.Error(t, syscall.EINVAL, "negative length")
	case n < len(f.bytes()):
		f.str.Keep(0, n)
	case f.str != nil:
		err = f.extend(t, n)
	}
	return object.Int(0), err
}

func ungetc(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	if v.IsInteger() {
		var err error
		if v, err = t.Call(v, object.Intern("chr"), text.EncodingValue(t, f.encoding())); err != nil {
			return object.Nil, err
		}
	} else if s, ok := v.AsString(); ok && f.encoding() != charset.Binary && s.Encoding() != f.encoding() {
		if b, err := transcode.Bytes(s.Bytes(), s.Encoding(), f.encoding()); err == nil {
			v = object.NewString(b, f.encoding()).Value()
		}
	}
	return ungetbyte(t, f, v)
}

// ungetbyte writes before the position, and grows the string at the front if there is too little room.
func ungetbyte(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	if err := f.checkReadable(t); err != nil {
		return object.Nil, err
	}
	var b []byte
	if v.IsInteger() {
		low, err := t.Call(v, object.Intern("&"), object.Int(255))
		if err != nil {
			return object.Nil, err
		}
		b = []byte{byte(low.Int())}
	} else if !v.IsNil() {
		s, err := t.ToStr(v)
		if err != nil {
			return object.Nil, err
		}
		b = []byte(s.View())
	}
	if err := f.checkModifiable(t); err != nil || len(b) == 0 || f.str == nil {
		return object.Nil, err
	}
	if err := f.extend(t, f.pos); err != nil {
		return object.Nil, err
	}
	if len(b) > f.pos {
		f.str.SetBytes(append(b, f.bytes()[f.pos:]...))
		f.pos = 0
	} else {
		f.pos -= len(b)
		copy(f.str.Mutable()[f.pos:], b)
	}
	return object.Nil, nil
}
