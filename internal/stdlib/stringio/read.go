package stringio

import (
	"bytes"

	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var idChomp = object.Intern("chomp")

func defineReading(c *vm.Methods) {
	c.Define("eof?", vm.Fixed0(isEOF), "eof")
	c.Define("read", vm.Ranged(0, 2, read))
	c.Define("getc", vm.Fixed0(getc))
	c.Define("getbyte", vm.Fixed0(getbyte))
	c.Define("gets", vm.WithKeywords(0, 2, gets))
	c.Define("readline", vm.WithKeywords(0, 2, readline))
	c.Define("each_line", vm.WithKeywords(0, 2, eachLine), "each")
	c.Define("readlines", vm.WithKeywords(0, 2, readlines))
}

func (f *stringIO) checkReadable(t *vm.Thread) error {
	if !f.can(stream.Readable) {
		return ioError(t, "not opened for reading")
	}
	return nil
}

func (c *cursor) rest() []byte {
	b := c.bytes()
	return b[min(c.pos, len(b)):]
}

// take returns the next n bytes, and moves on by advance.
func (c *cursor) take(n, advance int, enc charset.Encoding) *object.String {
	if n == 0 {
		c.pos += advance
		return object.NewStringBuffer(0, enc)
	}
	s := c.str.Slice(c.pos, c.pos+n)
	s.SetEncoding(enc)
	c.pos += advance
	return s
}

func isEOF(t *vm.Thread, f *stringIO) (Value, error) {
	return object.Bool(len(f.rest()) == 0), f.checkReadable(t)
}

func read(t *vm.Thread, f *stringIO, args []Value) (_ Value, err error) {
	if err := f.checkReadable(t); err != nil {
		return object.Nil, err
	}
	var buffer *object.String
	if v := vm.Arg(args, 1); !v.IsNil() {
		if buffer, err = t.ToStr(v); err == nil {
			err = t.CheckFrozen(buffer.Value())
		}
		if err != nil {
			return object.Nil, err
		}
	}
	n, enc, ended := len(f.rest()), f.encoding(), false
	if v := vm.Arg(args, 0); !v.IsNil() {
		if n, err = t.ToInt(v); err != nil {
			return object.Nil, err
		}
		if n < 0 {
			return object.Nil, t.ArgumentError("negative length %d given", n)
		}
		n, enc, ended = min(n, len(f.rest())), charset.Binary, n > 0 && len(f.rest()) == 0
		if buffer != nil {
			enc = buffer.Encoding()
		}
	}
	s := f.take(n, n, enc)
	if buffer != nil {
		buffer.Adopt(s)
		s = buffer
	}
	if ended {
		return object.Nil, nil
	}
	return s.Value(), nil
}

func getc(t *vm.Thread, f *stringIO) (Value, error) {
	if err := f.checkReadable(t); err != nil || len(f.rest()) == 0 {
		return object.Nil, err
	}
	n := f.encoding().CharLen(f.rest())
	return f.take(n, n, f.encoding()).Value(), nil
}

func getbyte(t *vm.Thread, f *stringIO) (Value, error) {
	rest := f.rest()
	if err := f.checkReadable(t); err != nil || len(rest) == 0 {
		return object.Nil, err
	}
	f.pos++
	return object.Int(int(rest[0])), nil
}

// A lineRule says where a line ends.
type lineRule struct {
	separator *object.String // nil for none, and empty for paragraphs
	limit     int            // negative for none
	chomp     bool
}

func (f *stringIO) lineRule(t *vm.Thread, args []Value, keywords *object.Hash) (r lineRule, err error) {
	if err := f.checkReadable(t); err != nil {
		return r, err
	}
	if err := t.CheckKeywords(keywords, idChomp); err != nil {
		return r, err
	}
	chomp := keywords.Keyword(idChomp)
	r.limit, r.chomp = -1, chomp.Truthy()
	limit, byDefault := vm.Arg(args, 1), len(args) == 0
	if first := vm.Arg(args, 0); len(args) == 2 && !first.IsNil() {
		r.separator, err = t.ToStr(first)
	} else if !first.IsNil() {
		if r.separator, err = t.CheckString(first); r.separator == nil {
			limit, byDefault = first, true
		}
	}
	if err == nil && !limit.IsNil() {
		r.limit, err = t.ToInt(limit)
	}
	if err == nil && byDefault {
		if f.recordSeparator == nil {
			f.recordSeparator = t.Global("$/")
		}
		r.separator, _ = f.recordSeparator.Value.AsString()
	}
	if enc := f.encoding(); r.separator != nil && !enc.ASCIICompatible() && r.separator.Encoding() != enc {
		if b, err := transcode.Bytes(r.separator.Bytes(), r.separator.Encoding(), enc); err == nil {
			r.separator = object.NewString(b, enc)
		}
	}
	return r, err
}

func (c *cursor) line(r lineRule) Value {
	rest, enc := c.rest(), c.encoding()
	if r.limit == 0 && c.str != nil {
		return c.take(0, 0, enc).Value()
	}
	paragraphs := r.separator != nil && r.separator.Len() == 0
	if paragraphs {
		c.pos += len(rest) - len(bytes.TrimLeft(rest, "\n"))
		rest = c.rest()
	}
	if len(rest) == 0 {
		return object.Nil
	}
	if r.limit > 0 && r.limit < len(rest) {
		start := enc.CharStart(rest, r.limit-1)
		rest = rest[:max(r.limit, start+enc.CharLen(rest[start:]))]
	}
	text, end := len(rest), len(rest)
	if paragraphs {
		text, end = paragraphEnd(rest)
	} else if r.separator != nil {
		if i := bytes.Index(rest, r.separator.Bytes()); i >= 0 {
			text, end = i, i+r.separator.Len()
			if i > 0 && rest[i-1] == '\r' && r.separator.View() == "\n" {
				text--
			}
		}
	}
	if !r.chomp {
		text = end
	}
	c.lineno++
	return c.take(text, end, enc).Value()
}

// paragraphEnd finds the first run of two or more line ends.
func paragraphEnd(b []byte) (start, end int) {
	count := 0
	for end < len(b) {
		switch {
		case b[end] == '\n':
			count++
		case b[end] == '\r' && end+1 < len(b) && b[end+1] == '\n':
		case count >= 2:
			return start, end
		default:
			start, count = end+1, 0
		}
		end++
	}
	if count < 2 {
		start = end
	}
	return start, end
}

func gets(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (Value, error) {
	rule, err := f.lineRule(t, args, keywords)
	if err != nil {
		return object.Nil, err
	}
	line := f.line(rule)
	t.SetLastLine(line)
	return line, nil
}

func readline(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (Value, error) {
	line, err := gets(t, f, args, keywords)
	if err == nil && line.IsNil() {
		err = t.NewError(t.Classes.EOFError, "end of file reached")
	}
	return line, err
}

func (f *stringIO) lines(t *vm.Thread, method string, args []Value, keywords *object.Hash, visit func(Value) error) error {
	rule, err := f.lineRule(t, args, keywords)
	if err == nil && rule.limit == 0 {
		return t.ArgumentError("invalid limit: 0 for %s", method)
	}
	for err == nil {
		line := f.line(rule)
		if line.IsNil() {
			break
		}
		err = visit(line)
	}
	return err
}

func eachLine(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		if keywords != nil {
			args = append(args[:len(args):len(args)], keywords.Value())
		}
		return t.Enumerator(nil, args...)
	}
	return f.Value(), f.lines(t, "each_line", args, keywords, func(line Value) error {
		_, err := t.Yield(line)
		return err
	})
}

func readlines(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (Value, error) {
	all := object.NewArray()
	return all.Value(), f.lines(t, "readlines", args, keywords, func(line Value) error {
		all.Push(line)
		return nil
	})
}
