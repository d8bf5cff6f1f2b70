package zlib

import (
	"cmp"
	"encoding/binary"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A compressor is a deflater with the header and the trailer of its format.
type compressor struct {
	object.Header
	deflater
	tally
	started, finished bool
	dictionary        []byte // its checksum, for the header
}

var compressorType = object.NewType[compressor]()

func defineCompressor(t *vm.Thread) {
	class := t.DefineClass("Zlib::Compressor", t.Classes.Object)
	vm.Represent(t.VM, compressorType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Ranged(4, 4, compressorInitialize))
		c.Private("initialize_copy", vm.Fixed1(compressorInitializeCopy))
		c.Define("data_type", vm.Fixed0(compressorDataType))
		c.Define("finished?", vm.Fixed0(compressorIsFinished))
		c.Define("prime", vm.Fixed1(compressorPrime))
		c.Define("sum", vm.Fixed0(compressorSum))
		c.Define("total_in", vm.Fixed0(compressorTotalIn))
		c.Define("tune", vm.Fixed2(compressorTune))
		c.Define("write", vm.Fixed2(compressorWrite))
	})
}

// setting converts a number that must lie between least and most. Nil stands for otherwise.
func setting(t *vm.Thread, v Value, otherwise, least, most int) (int, error) {
	if v.IsNil() {
		return otherwise, nil
	}
	n, err := t.ToInt32(v)
	if err == nil && (n < least || n > most) {
		err = streamError(t)
	}
	return n, err
}

func toMethod(t *vm.Thread, givenLevel, givenStrategy Value) (method, error) {
	level, badLevel := setting(t, givenLevel, -1, -1, 9)
	strategy, badStrategy := setting(t, givenStrategy, 0, 0, fixedCodes)
	if level == -1 {
		level = 6
	}
	return method{level, strategy}, cmp.Or(badLevel, badStrategy)
}

// compressorInitialize takes the arguments of Zlib::Deflate.new.
func compressorInitialize(t *vm.Thread, c *compressor, args []Value) (Value, error) {
	m, badMethod := toMethod(t, args[0], args[3])
	given, badBits := setting(t, args[1], 15, -15, 31)
	memory, badMemory := setting(t, args[2], 8, 1, 9)
	if err := cmp.Or(badMethod, badBits, badMemory); err != nil {
		return object.Nil, err
	}
	format, bits := splitBits(given)
	if bits < 8 || bits == 8 && format != zlibFormat {
		return object.Nil, streamError(t)
	}
	*c = compressor{Header: c.Header, deflater: newDeflater(m, max(bits, 9), memory), tally: tally{format: format}}
	if format != gzipFormat {
		c.sum = 1
	}
	return object.Nil, nil
}

func compressorInitializeCopy(t *vm.Thread, c *compressor, v Value) (Value, error) {
	original, ok := compressorType.Of(v)
	if !ok {
		return object.Nil, streamError(t)
	}
	header := c.Header
	*c = *original
	c.Header, c.deflater = header, original.clone()
	return object.Nil, nil
}

func (c *compressor) appendHeader(out []byte) []byte {
	effort := 3
	switch {
	case c.strategy >= huffmanOnly || c.level < 2:
		effort = 0
	case c.level <= 6:
		effort = 1 + c.level/6
	}
	switch c.format {
	case gzipFormat:
		speed := byte(0)
		if c.level == 9 {
			speed = 2
		} else if effort == 0 {
			speed = 4
		}
		return append(out, 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, speed, 3)
	case zlibFormat:
		word := (c.windowBits-8)<<12 | 8<<8 | effort<<6
		if c.dictionary != nil {
			word |= hasDictionary
		}
		return append(binary.BigEndian.AppendUint16(out, uint16(word+31-word%31)), c.dictionary...)
	}
	return out
}

const hasDictionary = 0x20

// compressorWrite returns the output that is ready.
func compressorWrite(t *vm.Thread, c *compressor, input, mode Value) (Value, error) {
	flush, badFlush := setting(t, mode, noFlush, noFlush, blockFlush)
	s, err := t.ToStr(input)
	if err = cmp.Or(err, badFlush); err != nil {
		return object.Nil, err
	}
	if c.finished && s.Len() == 0 && (flush == noFlush || flush == finish) {
		return c.takeOutput(), nil
	}
	if c.finished || c.windowBits == 0 {
		return object.Nil, streamError(t)
	}
	if !c.started {
		c.started, c.out = true, c.appendHeader(c.out)
	}
	const slice = 256 << 10 // between polls
	text := s.Bytes()
	if len(text) > slice {
		text = s.Dup().Bytes()
	}
	for ; len(text) > slice; text = text[slice:] {
		c.add(text[:slice])
		c.write(text[:slice], noFlush)
		if err := cmp.Or(t.Poll(), t.Reserve(len(c.out), 1)); err != nil {
			return object.Nil, err
		}
	}
	c.add(text)
	c.write(text, flush)
	if flush == finish {
		c.finished, c.out = true, append(c.out, c.trailer()...)
	}
	return c.takeOutput(), nil
}

func (c *compressor) takeOutput() Value {
	out := object.NewString(c.out, charset.Binary)
	c.out = nil
	return out.Value()
}

// compressorPrime sets a dictionary. Only a raw stream takes one once it has begun, after a flush.
func compressorPrime(t *vm.Thread, c *compressor, v Value) (Value, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	if c.format == gzipFormat || c.format == zlibFormat && c.started || c.finished || c.start < c.end() {
		return object.Nil, streamError(t)
	}
	if s.Len() > 0 {
		c.dictionary = binary.BigEndian.AppendUint32(nil, adler(1, s.Bytes()))
	}
	c.prime(s.Bytes())
	return object.Nil, nil
}

// compressorTune changes the level and the strategy, and returns the output that this brings.
func compressorTune(t *vm.Thread, c *compressor, level, strategy Value) (Value, error) {
	m, err := toMethod(t, level, strategy)
	if err == nil && !c.finished {
		c.tune(m)
	}
	return c.takeOutput(), err
}

func compressorDataType(_ *vm.Thread, c *compressor) (Value, error) {
	return object.Int(c.dataType), nil
}
func compressorTotalIn(_ *vm.Thread, c *compressor) (Value, error) { return object.Int(c.size), nil }
func compressorSum(_ *vm.Thread, c *compressor) (Value, error) {
	return object.Int64(int64(c.sum)), nil
}

func compressorIsFinished(_ *vm.Thread, c *compressor) (Value, error) {
	return object.Bool(c.finished), nil
}
