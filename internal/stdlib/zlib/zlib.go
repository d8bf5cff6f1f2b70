// Package zlib is raw deflate streams and their checksums. lib/zlib.rb adds the zlib and gzip formats.
package zlib

import (
	"compress/flate"
	"hash/crc32"
	"io"
	"iter"
	"runtime"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// A codec is one direction of a raw stream.
type codec struct {
	object.Header
	deflater *deflater
	inflater *inflater
}

var codecType = object.NewType[codec]()

// Install defines Zlib and the private class Zlib::Codec.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("Zlib"), func(c *vm.Methods) {
		c.Singleton().Private("update_crc32", vm.Fixed2(checksum(crc).call))
		c.Singleton().Private("update_adler32", vm.Fixed2(checksum(adler).call))
	})
	t.DefineClass("Zlib::DataError", t.DefineClass("Zlib::Error", t.Classes.StandardError))
	class := t.DefineClass("Zlib::Codec", t.Classes.Object)
	vm.Represent(t.VM, codecType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Fixed2(initialize))
		c.Define("deflate", vm.Fixed2(deflate))
		c.Define("inflate", vm.Fixed1(inflate))
	})
	return nil
}

type checksum func(sum uint32, b []byte) uint32

func (update checksum) call(t *vm.Thread, _ Value, text, initial Value) (Value, error) {
	sum, err := t.ToInt(initial)
	if err != nil {
		return object.Nil, err
	}
	s, err := t.ToStr(text)
	if err != nil {
		return object.Nil, err
	}
	return object.Int64(int64(update(uint32(sum), s.Bytes()))), nil
}

func crc(sum uint32, b []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, b) }

// adler goes on from a given sum, which hash/adler32 cannot.
func adler(sum uint32, b []byte) uint32 {
	low, high := sum&0xffff%65521, sum>>16%65521
	for _, c := range b {
		low = (low + uint32(c)) % 65521
		high = (high + low) % 65521
	}
	return high<<16 | low
}

// initialize takes a level, or nil to inflate, and a preset dictionary.
func initialize(t *vm.Thread, c *codec, level, dictionary Value) (Value, error) {
	s, err := t.ToStr(dictionary)
	if err != nil {
		return object.Nil, err
	}
	if level.IsInt() {
		c.deflater = &deflater{level: min(max(level.Int(), 0), 9), window: []byte(s.View()), pos: s.Len(), start: s.Len()}
	} else {
		c.inflater = newInflater([]byte(s.View()))
		runtime.AddCleanup(c, func(stop func()) { stop() }, c.inflater.stop)
	}
	return object.Nil, nil
}

// deflate returns the output that is ready. flush is one of Zlib's constants.
func deflate(t *vm.Thread, c *codec, input, flush Value) (Value, error) {
	s, err := t.ToStr(input)
	d := c.deflater
	if err != nil || d == nil {
		return object.Nil, err
	}
	if d.write(s.Bytes(), flush != object.Int(0), flush == object.Int(4)); flush == object.Int(3) {
		clear(d.head[:]) // after a full flush, nothing refers back
		d.hashed = d.pos
	}
	out := object.NewString(d.out, charset.Binary)
	d.out = nil
	return out.Value(), nil
}

// An inflater runs compress/flate, which pulls its input, in a coroutine that pauses when there is none.
type inflater struct {
	input, out []byte
	err        error
	pause      func(struct{}) bool
	resume     func() (struct{}, bool)
	stop       func()
}

func newInflater(dictionary []byte) *inflater {
	f := &inflater{}
	f.resume, f.stop = iter.Pull(func(pause func(struct{}) bool) {
		f.pause = pause
		reader, buffer := flate.NewReaderDict(f, dictionary), make([]byte, 32<<10)
		for f.err == nil && len(f.out) < vm.MaxAllocation/2-1 {
			var n int
			n, f.err = reader.Read(buffer)
			f.out = append(f.out, buffer[:n]...)
		}
	})
	return f
}

func (f *inflater) Read(b []byte) (int, error) {
	for len(f.input) == 0 {
		if !f.pause(struct{}{}) {
			return 0, io.ErrUnexpectedEOF
		}
	}
	n := copy(b, f.input)
	f.input = f.input[n:]
	return n, nil
}

func (f *inflater) ReadByte() (byte, error) {
	var b [1]byte
	_, err := f.Read(b[:])
	return b[0], err
}

// inflate returns the output that is ready, and the input that is left over once the stream has ended.
func inflate(t *vm.Thread, c *codec, input Value) (Value, error) {
	s, err := t.ToStr(input)
	f := c.inflater
	if err != nil || f == nil {
		return object.Nil, err
	}
	f.input = s.Bytes()
	rest := object.Nil
	switch _, paused := f.resume(); {
	case paused:
	case f.err == io.EOF:
		rest = object.CopyString(f.input, charset.Binary).Value()
	case f.err == nil:
		return object.Nil, t.NewError(t.Classes.NoMemoryError, "failed to allocate memory")
	default:
		return object.Nil, t.NewError(t.Builtin("Zlib::DataError"), "invalid compressed data")
	}
	out := object.NewString(f.out, charset.Binary)
	f.input, f.out = nil, nil
	return object.NewArray(out.Value(), rest).Value(), nil
}
