// Package stringio is StringIO: a String that is read and written as an IO is.
package stringio

import (
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// A cursor is what the copies of a StringIO share.
type cursor struct {
	str         *object.String // nil for a StringIO that discards what it is given
	pos, lineno int
	mode        stream.Mode
	appending   bool
	enc         charset.Encoding
	hasEnc      bool // or else the encoding is that of str
}

type stringIO struct {
	object.Header
	*cursor
	open stream.Mode

	// These save a lookup for each line.
	recordSeparator *vm.Global
	write           *object.Callable
	writeOf         *object.Class
}

var ioType = object.NewType[stringIO]()

// Install defines StringIO.
func Install(t *vm.Thread) error {
	class := t.DefineClass("StringIO", t.Classes.Object)
	vm.Represent(t.VM, ioType, class)
	class.Allocator = func(class *object.Class) Value {
		f := ioType.New(class)
		f.cursor = &cursor{}
		return f.Value()
	}
	class.Include(t.Classes.Enumerable)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.WithKeywords(0, 2, initialize))
		c.Private("initialize_copy", vm.Fixed1(initializeCopy))
		c.Define("reopen", vm.WithKeywords(0, 2, reopen))
		c.Define("string", vm.Fixed0(getString))
		c.Define("string=", vm.Fixed1(setString))
		c.Define("size", vm.Fixed0(size), "length")
		c.Define("lineno", vm.Fixed0(lineno))
		c.Define("lineno=", vm.Fixed1(setLineno))
		c.Define("pos", vm.Fixed0(position), "tell")
		c.Define("pos=", vm.Fixed1(setPosition))
		c.Define("rewind", vm.Fixed0(rewind))
		c.Define("seek", vm.Ranged(1, 2, seek))
		c.Define("close", vm.Fixed0(closeBoth))
		c.Define("close_read", vm.Fixed0(closeRead))
		c.Define("close_write", vm.Fixed0(closeWrite))
		c.Define("closed?", vm.Fixed0(isClosed))
		c.Define("closed_read?", vm.Fixed0(isClosedRead))
		c.Define("closed_write?", vm.Fixed0(isClosedWrite))
		c.Define("binmode", vm.Fixed0(binmode))
		c.Define("external_encoding", vm.Fixed0(externalEncoding))
		c.Define("set_encoding", vm.Ranged(1, 3, setEncoding))
		c.Define("set_encoding_by_bom", vm.Fixed0(setEncodingByBOM))
		defineReading(c)
		defineWriting(c)
	})
	return nil
}

func ioError(t *vm.Thread, message string) error {
	return t.NewError(t.Classes.IOError, "%s", message)
}

func (c *cursor) encoding() charset.Encoding {
	if c.hasEnc || c.str == nil {
		return c.enc
	}
	return c.str.Encoding()
}

func (c *cursor) bytes() []byte {
	if c.str == nil {
		return nil
	}
	return c.str.Bytes()
}

func initialize(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (_ Value, err error) {
	if t.BlockGiven() {
		name := t.ClassName(f.Value())
		if err := t.Warn("%s::new() does not take block; use %s::open() instead", name, name); err != nil {
			return object.Nil, err
		}
	}
	c := cursor{mode: stream.Readable | stream.Writable}
	mode, flags, bom := vm.Arg(args, 1), 0, false
	if mode, err = plainMode(t, mode); err != nil {
		return object.Nil, err
	}
	if !mode.IsNil() || keywords.Len() > 0 {
		if _, err := stream.ParseOptions(t, mode, object.Nil, keywords); err != nil {
			return object.Nil, err
		}
		if mode.IsNil() {
			if mode, err = plainMode(t, option(keywords, "mode")); err != nil {
				return object.Nil, err
			}
		}
		if bom, err = c.chooseEncoding(t, mode, keywords); err != nil {
			return object.Nil, err
		}
	}
	if len(args) == 0 {
		c.str = object.NewStringBuffer(0, t.DefaultExternal)
	} else if !args[0].IsNil() {
		if c.str, err = t.ToStr(args[0]); err != nil {
			return object.Nil, err
		}
	}
	frozen := c.str != nil && c.str.Frozen()
	if !mode.IsNil() {
		if flags, err = stream.OpenFlags(t, mode); err != nil {
			return object.Nil, err
		}
		c.mode.Set(stream.Readable, flags&syscall.O_WRONLY == 0)
		c.mode.Set(stream.Writable, flags&(syscall.O_WRONLY|syscall.O_RDWR) != 0)
		c.appending = flags&syscall.O_APPEND != 0
		if frozen && c.mode&stream.Writable != 0 {
			return object.Nil, errno.Error(t, syscall.EACCES, "")
		}
	} else if frozen {
		c.mode = stream.Readable
	}
	if flags&syscall.O_TRUNC != 0 && c.str != nil {
		if err := t.CheckFrozen(c.str.Value()); err != nil {
			return object.Nil, err
		}
		c.str.SetBytes(nil)
	}
	if bom {
		c.skipBOM()
	}
	*f.cursor, f.open = c, c.mode
	return f.Value(), nil
}

func option(keywords *object.Hash, name string) Value {
	if v := keywords.Keyword(object.Intern(name)); !v.IsUndef() {
		return v
	}
	return object.Nil
}

// plainMode converts a mode to an Integer or a String, so that it is asked only once.
func plainMode(t *vm.Thread, mode Value) (Value, error) {
	if mode.IsNil() || mode.Is(object.KindString) {
		return mode, nil
	}
	if n, err := t.CheckConvert(mode, "Integer", object.Intern("to_int"), Value.IsInteger); err != nil || !n.IsNil() {
		return n, err
	}
	s, err := t.ToStr(mode)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// chooseEncoding reads the encoding from a mode and options, and reports whether they ask to look for a BOM.
func (c *cursor) chooseEncoding(t *vm.Thread, mode Value, keywords *object.Hash) (bom bool, err error) {
	binary, chosen := option(keywords, "binmode").Truthy(), option(keywords, "external_encoding")
	if chosen.IsNil() {
		chosen = option(keywords, "encoding")
	}
	if s, ok := mode.AsString(); ok {
		letters, name, named := strings.Cut(s.String(), ":")
		if binary = binary || strings.Contains(letters, "b"); named {
			chosen = object.Str(name)
		}
	}
	if s, ok := chosen.AsString(); ok {
		name, internal, _ := strings.Cut(strings.ToLower(s.String()), ":")
		name, bom = strings.CutPrefix(name, "bom|")
		if internal != "" && internal != "-" { // as in CRuby, nothing is converted
			name = internal
		}
		c.enc, c.hasEnc = text.FindEncoding(t.VM, name)
	} else if c.hasEnc = binary || !chosen.IsNil(); !chosen.IsNil() {
		c.enc, err = text.ToEncoding(t, chosen)
	}
	return bom, err
}

func (c *cursor) skipBOM() bool {
	for _, mark := range [...][2]string{
		{"\xef\xbb\xbf", "UTF-8"}, {"\xff\xfe\x00\x00", "UTF-32LE"}, {"\xff\xfe", "UTF-16LE"},
		{"\xfe\xff", "UTF-16BE"}, {"\x00\x00\xfe\xff", "UTF-32BE"},
	} {
		if c.str != nil && c.pos == 0 && strings.HasPrefix(c.str.View(), mark[0]) {
			c.enc, c.hasEnc = charset.Find(mark[1])
			c.pos = len(mark[0])
			return true
		}
	}
	return false
}

func initializeCopy(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	v, err := t.Convert(v, "StringIO", object.Intern("to_strio"), func(v Value) bool { return v.Is(ioType.Kind()) })
	if err != nil {
		return object.Nil, err
	}
	other, _ := ioType.Of(v)
	f.cursor, f.open = other.cursor, other.open
	return f.Value(), nil
}

func reopen(t *vm.Thread, f *stringIO, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckFrozen(f.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 1 && !args[0].Is(object.KindString) {
		return initializeCopy(t, f, args[0])
	}
	if len(args) > 0 {
		return initialize(t, f, args, keywords)
	}
	f.mode |= stream.Readable | stream.Writable
	f.pos, f.lineno, f.open = 0, 0, f.mode
	return f.Value(), nil
}

func getString(_ *vm.Thread, f *stringIO) (Value, error) {
	if f.str == nil {
		return object.Nil, nil
	}
	return f.str.Value(), nil
}

func setString(t *vm.Thread, f *stringIO, v Value) (_ Value, err error) {
	var s *object.String
	if err = t.CheckFrozen(f.Value()); err == nil && !v.IsNil() {
		s, err = t.ToStr(v)
	}
	if err != nil {
		return object.Nil, err
	}
	f.str, f.pos, f.lineno, f.mode, f.appending = s, 0, 0, stream.Readable, false
	f.mode.Set(stream.Writable, s == nil || !s.Frozen())
	return v, nil
}

func size(_ *vm.Thread, f *stringIO) (Value, error)     { return object.Int(len(f.bytes())), nil }
func lineno(_ *vm.Thread, f *stringIO) (Value, error)   { return object.Int(f.lineno), nil }
func position(_ *vm.Thread, f *stringIO) (Value, error) { return object.Int(f.pos), nil }

func setLineno(t *vm.Thread, f *stringIO, v Value) (Value, error) {
	n, err := t.ToInt(v)
	if err == nil {
		f.lineno = n
	}
	return v, err
}

func (c *cursor) move(t *vm.Thread, from int, by Value) error {
	n, err := t.ToInt(by)
	if err != nil {
		return err
	}
	if from+n < 0 {
		return errno.Error(t, syscall.EINVAL, "")
	}
	c.pos = from + n
	return nil
}

func setPosition(t *vm.Thread, f *stringIO, v Value) (Value, error) { return v, f.move(t, 0, v) }

func rewind(_ *vm.Thread, f *stringIO) (Value, error) {
	f.pos, f.lineno = 0, 0
	return object.Int(0), nil
}

func seek(t *vm.Thread, f *stringIO, args []Value) (_ Value, err error) {
	if f.open&f.mode == 0 {
		return object.Nil, ioError(t, "closed stream")
	}
	whence := 0
	if v := vm.Arg(args, 1); !v.IsNil() {
		if whence, err = t.ToInt(v); err != nil {
			return object.Nil, err
		}
	}
	if whence < 0 || whence > 2 {
		return object.Nil, errno.Error(t, syscall.EINVAL, "Invalid whence")
	}
	return object.Int(0), f.move(t, [...]int{0, f.pos, len(f.bytes())}[whence], args[0])
}

func closeBoth(_ *vm.Thread, f *stringIO) (Value, error) {
	f.open = 0
	return object.Nil, nil
}

func (f *stringIO) closeHalf(t *vm.Thread, half stream.Mode, purpose string) (Value, error) {
	if f.mode&half == 0 {
		return object.Nil, ioError(t, "closing non-duplex IO for "+purpose)
	}
	f.open &^= half
	return object.Nil, nil
}

func closeRead(t *vm.Thread, f *stringIO) (Value, error) {
	return f.closeHalf(t, stream.Readable, "reading")
}

func closeWrite(t *vm.Thread, f *stringIO) (Value, error) {
	return f.closeHalf(t, stream.Writable, "writing")
}

func (f *stringIO) can(what stream.Mode) bool { return f.open&f.mode&what != 0 }

func isClosed(_ *vm.Thread, f *stringIO) (Value, error) { return object.Bool(f.open&f.mode == 0), nil }

func isClosedRead(_ *vm.Thread, f *stringIO) (Value, error) {
	return object.Bool(!f.can(stream.Readable)), nil
}

func isClosedWrite(_ *vm.Thread, f *stringIO) (Value, error) {
	return object.Bool(!f.can(stream.Writable)), nil
}

func (f *stringIO) useEncoding(enc charset.Encoding) (Value, error) {
	f.enc, f.hasEnc = enc, true
	if f.str != nil && f.can(stream.Writable) && !f.str.Frozen() && !f.str.Chilled() {
		f.str.SetEncoding(enc)
	}
	return f.Value(), nil
}

func binmode(_ *vm.Thread, f *stringIO) (Value, error) { return f.useEncoding(charset.Binary) }

func externalEncoding(t *vm.Thread, f *stringIO) (Value, error) {
	if f.str == nil && !f.hasEnc {
		return object.Nil, nil
	}
	return text.EncodingValue(t, f.encoding()), nil
}

func setEncoding(t *vm.Thread, f *stringIO, args []Value) (Value, error) {
	name := args[0]
	if name.IsNil() {
		return f.useEncoding(t.DefaultExternal)
	}
	if s, ok := name.AsString(); ok {
		external, _, _ := strings.Cut(s.String(), ":")
		name = object.Str(external)
	}
	enc, err := text.ToEncoding(t, name)
	if err != nil {
		return object.Nil, err
	}
	return f.useEncoding(enc)
}

func setEncodingByBOM(t *vm.Thread, f *stringIO) (Value, error) {
	if err := t.CheckFrozen(f.Value()); err != nil || !f.can(stream.Readable) || !f.skipBOM() {
		return object.Nil, err
	}
	return text.EncodingValue(t, f.enc), nil
}
