package stream

import (
	"cmp"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineReading(c *vm.Methods) {
	c.Define("each_byte", vm.Fixed0(ioEachByte))
	c.Define("each_char", vm.Fixed0(ioEachChar))
	c.Define("each_codepoint", vm.Fixed0(ioEachCodepoint))
	c.Define("eof?", vm.Fixed0(ioIsEOF), "eof")
	c.Define("getbyte", vm.Fixed0(ioGetbyte))
	c.Define("getc", vm.Fixed0(ioGetc))
	c.Define("read", vm.Ranged(0, 2, ioRead))
	c.Define("readbyte", vm.Fixed0(ioReadbyte))
	c.Define("readchar", vm.Fixed0(ioReadchar))
	c.Define("readpartial", vm.Ranged(1, 2, ioReadpartial))
	c.Define("ungetbyte", vm.Fixed1(ioUngetbyte))
	c.Define("ungetc", vm.Fixed1(ioUngetc))
}

const (
	bufferSize = 8 << 10
	chunkSize  = 64 << 10 // for long reads
)

func (f *IO) checkReadable(t *vm.Thread) error {
	if err := f.checkOpen(t); err != nil {
		return err
	}
	if f.mode&Readable == 0 {
		return ioError(t, "not opened for reading")
	}
	return f.Writer().flushOut(t)
}

func (f *IO) checkByteReadable(t *vm.Thread) error {
	if f.text.len() > 0 {
		return ioError(t, "byte oriented read for character buffered IO")
	}
	return f.checkReadable(t)
}

// fill adds to f.in, and reports false at the end of the file.
func (f *IO) fill(t *vm.Thread) (bool, error) {
	before, size := f.in.len(), bufferSize
	f.guessed = false
	if f.in.start >= bufferSize && f.d != nil && f.d.kind == instant { // a long file is being read through
		size = chunkSize
	}
	n, err := f.persist(t, posix.Readable, func() (int, error) {
		if f.in.len() > before { // another thread has read meanwhile
			return 1, nil
		}
		return f.receiveAhead(t, size)
	})
	if _, failed := errno.Of(err); failed {
		return false, errno.At(t, err, "io_fillbuf", "fd:"+strconv.Itoa(f.d.number())+" "+f.pathText())
	}
	return n > 0, err
}

// chars returns the buffer that characters come from.
func (f *IO) chars() *buffer {
	if f.decodes() {
		return &f.text
	}
	return &f.in
}

// fillChars adds to f.chars, and reports false at the end of the file.
func (f *IO) fillChars(t *vm.Thread, want extent) (bool, error) {
	if f.decodes() {
		return f.decode(t, want)
	}
	return f.fill(t)
}

// readBytes appends to b until it has limit bytes or the file ends.
func (f *IO) readBytes(t *vm.Thread, b []byte, limit int) ([]byte, error) {
	for len(b) < limit {
		// From a pipe, or a stream that other processes share, take no more than was asked for.
		if f.in.len() == 0 && limit-len(b) < bufferSize && f.d != nil && f.d.examine() == instant && f.mode&standard == 0 {
			if more, err := f.fill(t); !more {
				return b, err
			}
			f.guessed = true
		}
		if f.in.len() > 0 {
			b = append(b, f.in.take(limit-len(b))...)
			continue
		}
		if len(b) == cap(b) {
			room := min(limit-len(b), max(len(b), f.remaining()))
			if err := cmp.Or(t.Reserve(len(b)+room, 1), t.Poll()); err != nil {
				return b, err
			}
			b = slices.Grow(b, room)
		}
		n, err := f.persist(t, posix.Readable, func() (int, error) { return f.receive(t, b[len(b):min(cap(b), limit)]) })
		if n == 0 {
			return b, f.Fail(t, err, "io_fread")
		}
		b = b[:len(b)+n]
	}
	return b, nil
}

// remaining guesses how much room it takes to read to the end, and to see that it is the end.
func (f *IO) remaining() int {
	if f.d != nil && f.d.examine() == instant {
		stat, _ := posix.Fstat(f.d.fd)
		if at, err := posix.Seek(f.d.fd, 0, io.SeekCurrent); err == nil && stat.Type() == posix.TypeRegular && stat.Size > at {
			return int(stat.Size-at) + 1
		}
	}
	return 1024
}

// ReadAll reads to the end of the file, as IO#read does with no arguments.
func (f *IO) ReadAll(t *vm.Thread) (*object.String, error) {
	if err := f.checkReadable(t); err != nil {
		return nil, err
	}
	if !f.decodes() {
		b, err := f.readBytes(t, nil, math.MaxInt)
		return object.NewString(b, f.readEncoding(t.VM)), err
	}
	for {
		if more, err := f.decode(t, everything); !more {
			b := f.text.bytes()
			f.text = buffer{}
			return object.NewString(b, f.readEncoding(t.VM)), err
		}
	}
}

// toLength converts the number of bytes to read.
func toLength(t *vm.Thread, v Value) (int, error) {
	n, err := t.ToInt(v)
	if n < 0 {
		return 0, t.ArgumentError("negative length %d given", n)
	}
	return n, err
}

// toOutbuf converts the String that a read is to fill; it returns nil for nil.
func toOutbuf(t *vm.Thread, v Value) (*object.String, error) {
	if v.IsNil() {
		return nil, nil
	}
	s, err := t.ToStr(v)
	if err != nil {
		return nil, err
	}
	return s, t.CheckFrozen(s.Value())
}

// lengthAndOutbuf converts the arguments of read and its kin.
func lengthAndOutbuf(t *vm.Thread, args []Value) (int, *object.String, error) {
	n, err := toLength(t, args[0])
	if err != nil {
		return 0, nil, err
	}
	outbuf, err := toOutbuf(t, vm.Arg(args, 1))
	return n, outbuf, err
}

// deliver returns b as the contents of outbuf, or if that is nil as a binary String.
func deliver(b []byte, outbuf *object.String) Value {
	if outbuf == nil {
		return object.NewString(b, charset.Binary).Value()
	}
	outbuf.SetBytes(b)
	return outbuf.Value()
}

func ioRead(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if vm.Arg(args, 0).IsNil() {
		outbuf, err := toOutbuf(t, vm.Arg(args, 1))
		if err != nil {
			return object.Nil, err
		}
		s, err := f.ReadAll(t)
		if err != nil {
			return object.Nil, err
		}
		if outbuf != nil {
			outbuf.Replace(s)
			s = outbuf
		}
		return s.Value(), nil
	}
	n, outbuf, err := lengthAndOutbuf(t, args)
	if err == nil {
		err = f.checkByteReadable(t)
	}
	if err != nil {
		return object.Nil, err
	}
	b, err := f.readBytes(t, nil, n)
	if result := deliver(b, outbuf); len(b) > 0 || n == 0 {
		return result, err
	}
	return object.Nil, err
}

// readOnce returns up to n bytes from the buffer or from one read(2), which may fail with EAGAIN.
func (f *IO) readOnce(t *vm.Thread, n int) ([]byte, error) {
	if f.in.len() == 0 {
		room := min(n, chunkSize)
		if n > room {
			room = min(n, max(room, f.remaining()))
		}
		if _, err := f.receiveAhead(t, room); err != nil {
			return nil, err
		}
	}
	return slices.Clone(f.in.take(n)), nil
}

// readSome is readOnce that waits. It returns nothing at the end of the file.
func (f *IO) readSome(t *vm.Thread, n int, function string) (b []byte, err error) {
	_, err = f.persist(t, posix.Readable, func() (_ int, err error) {
		b, err = f.readOnce(t, n)
		return 0, err
	})
	return b, f.Fail(t, err, function)
}

// readPartial is readpartial, but for returning nil at the end of the file.
func (f *IO) readPartial(t *vm.Thread, args []Value) (Value, error) {
	n, outbuf, err := lengthAndOutbuf(t, args)
	if err == nil {
		err = f.checkByteReadable(t)
	}
	if err != nil {
		return object.Nil, err
	}
	if n == 0 {
		return deliver(nil, outbuf), nil
	}
	b, err := f.readSome(t, n, "io_getpartial")
	if result := deliver(b, outbuf); len(b) > 0 {
		return result, nil
	}
	return object.Nil, err
}

// orEOF turns the nil that stands for the end of the file into EOFError.
func orEOF(t *vm.Thread, v Value, err error) (Value, error) {
	if err == nil && v.IsNil() {
		err = eofError(t)
	}
	return v, err
}

func ioReadpartial(t *vm.Thread, f *IO, args []Value) (Value, error) {
	v, err := f.readPartial(t, args)
	return orEOF(t, v, err)
}

func ioIsEOF(t *vm.Thread, f *IO) (Value, error) {
	if err := f.checkReadable(t); err != nil || f.in.len()+f.text.len() > 0 {
		return object.False, err
	}
	more, err := f.fill(t)
	return object.Bool(!more), err
}

func ioGetbyte(t *vm.Thread, f *IO) (Value, error) {
	if err := f.checkByteReadable(t); err != nil {
		return object.Nil, err
	}
	if f.in.len() == 0 {
		if more, err := f.fill(t); !more {
			return object.Nil, err
		}
	}
	return object.Int(int(f.in.take(1)[0])), nil
}

func ioReadbyte(t *vm.Thread, f *IO) (Value, error) {
	v, err := ioGetbyte(t, f)
	return orEOF(t, v, err)
}

// nextChar consumes one character, or what there is of a broken one. It returns nothing at the end of the file.
func (f *IO) nextChar(t *vm.Thread) ([]byte, charset.Encoding, error) {
	if err := f.checkReadable(t); err != nil {
		return nil, 0, err
	}
	for enc, chars := f.readEncoding(t.VM), f.chars(); ; {
		if chars.len() > 0 {
			if size := enc.PreciseLen(chars.bytes()); size >= 0 {
				return chars.take(max(size, 1)), enc, nil
			}
		}
		if more, err := f.fillChars(t, oneChar); err != nil {
			return nil, 0, err
		} else if !more {
			return chars.take(chars.len()), enc, nil
		}
	}
}

func ioGetc(t *vm.Thread, f *IO) (Value, error) {
	char, enc, err := f.nextChar(t)
	if len(char) == 0 {
		return object.Nil, err
	}
	return object.CopyString(char, enc).Value(), nil
}

func ioReadchar(t *vm.Thread, f *IO) (Value, error) {
	v, err := ioGetc(t, f)
	return orEOF(t, v, err)
}

func nextCodepoint(t *vm.Thread, f *IO) (Value, error) {
	char, enc, err := f.nextChar(t)
	if len(char) == 0 {
		return object.Nil, err
	}
	c, size := enc.Decode(char)
	if size <= 0 {
		return object.Nil, t.ArgumentError("invalid byte sequence in %s", enc.Name())
	}
	return object.Int(int(c)), nil
}

// each yields what next returns until that is nil.
func each(t *vm.Thread, f *IO, next func(*vm.Thread, *IO) (Value, error)) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil)
	}
	for {
		v, err := next(t, f)
		if err != nil || v.IsNil() {
			return f.Value(), err
		}
		if _, err := t.Yield(v); err != nil {
			return object.Nil, err
		}
	}
}

func ioEachByte(t *vm.Thread, f *IO) (Value, error)      { return each(t, f, ioGetbyte) }
func ioEachChar(t *vm.Thread, f *IO) (Value, error)      { return each(t, f, ioGetc) }
func ioEachCodepoint(t *vm.Thread, f *IO) (Value, error) { return each(t, f, nextCodepoint) }

func ioUngetbyte(t *vm.Thread, f *IO, v Value) (Value, error) {
	if err := f.checkByteReadable(t); err != nil || v.IsNil() {
		return object.Nil, err
	}
	if v.IsInteger() {
		f.in.unget([]byte{lowByte(v)})
		return object.Nil, nil
	}
	s, err := t.ToStr(v)
	if err == nil {
		f.in.unget(s.Bytes())
	}
	return object.Nil, err
}

func lowByte(n Value) byte {
	if n.IsInt() {
		return byte(n.Int())
	}
	return byte(new(big.Int).And(n.Big(), big.NewInt(0xff)).Int64())
}

func ioUngetc(t *vm.Thread, f *IO, v Value) (Value, error) {
	err := f.checkReadable(t)
	if err == nil && v.IsInteger() {
		v, err = t.Call(v, object.Intern("chr"), t.Library.Encoding(t, f.readEncoding(t.VM)))
	}
	if err != nil {
		return object.Nil, err
	}
	s, err := t.ToStr(v)
	if err == nil {
		f.chars().unget(s.Bytes())
	}
	return object.Nil, err
}
