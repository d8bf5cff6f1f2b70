package zlib

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An expander is an inflater with the header and the trailer of its format.
// It makes no more output than it is asked for, however much the input holds.
type expander struct {
	object.Header
	inflater
	tally
	windowBits int // zero to believe the header
	stage      stage
	failure    error // errStarved lasts only until more input comes
	dropped    int   // how much input came before in
	given      int   // how much of out has been returned, or is a dictionary
	unchecked  bool  // a part was skipped, so the trailer cannot match
}

type stage uint8

const (
	atHeader stage = iota
	atDictionary
	atBody
	atTrailer
	atEnd
)

var expanderType = object.NewType[expander]()

func defineExpander(t *vm.Thread) {
	class := t.DefineClass("Zlib::Expander", t.Classes.Object)
	vm.Represent(t.VM, expanderType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Fixed1(expanderInitialize))
		c.Define("<<", vm.Fixed1(expanderFeed))
		c.Define("finished?", vm.Fixed0(expanderIsFinished))
		c.Define("prime", vm.Fixed1(expanderPrime))
		c.Define("read", vm.Fixed1(expanderRead))
		c.Define("skip_to_flush", vm.Fixed0(expanderSkipToFlush))
		c.Define("sum", vm.Fixed0(expanderSum))
		c.Define("sync_point?", vm.Fixed0(expanderIsAtSyncPoint))
		c.Define("take_unread", vm.Fixed0(expanderTakeUnread))
		c.Define("total_in", vm.Fixed0(expanderTotalIn))
		c.Define("unread_size", vm.Fixed0(expanderUnreadSize))
		c.Define("wants_dictionary?", vm.Fixed0(expanderWantsDictionary))
	})
}

func expanderInitialize(t *vm.Thread, e *expander, v Value) (Value, error) {
	given, err := setting(t, v, 15, -15, 47)
	format, bits := splitBits(given)
	if err == nil && bits != 0 && bits < 8 {
		err = streamError(t)
	}
	*e = expander{Header: e.Header, tally: tally{format: format}, windowBits: bits}
	if format == zlibFormat || format == eitherFormat {
		e.sum = 1
	}
	if format == rawFormat {
		e.stage = atBody
	}
	return object.Nil, err
}

func expanderFeed(t *vm.Thread, e *expander, v Value) (Value, error) {
	s, err := t.ToStr(v)
	if err != nil || s.Len() == 0 {
		return e.Value(), err
	}
	spent := e.at / 8
	if spent > len(e.in)/2 {
		e.in, e.at, e.dropped = e.in[:copy(e.in, e.in[spent:])], e.at%8, e.dropped+spent
	}
	e.in = append(e.in, s.Bytes()...)
	if e.failure == errStarved {
		e.failure = nil
	}
	return e.Value(), t.Reserve(len(e.in), 1)
}

// expanderRead returns up to limit bytes, or nil if it can give none for now.
// A fault is raised once the output before it has been read.
func expanderRead(t *vm.Thread, e *expander, v Value) (Value, error) {
	limit, err := t.ToInt32(v)
	if err != nil || limit <= 0 {
		return object.Nil, err
	}
	limit = min(limit, 1<<20) // so that a small input cannot ask for much memory in one step
	const history = 32 << 10
	if spent := e.given - history; spent > history {
		e.out, e.given = e.out[:copy(e.out, e.out[spent:])], history
	}
	if e.failure == nil && e.stage == atHeader {
		e.failure = e.readHeader()
	}
	if e.failure == nil && e.stage == atBody {
		e.failure = e.readBody(e.given + limit)
	}
	text := e.out[e.given:min(e.given+limit, len(e.out))]
	e.add(text)
	e.given += len(text)
	if e.failure == nil && e.stage == atTrailer && e.given == len(e.out) {
		e.failure = e.readTrailer()
	}
	switch {
	case len(text) > 0:
		return object.CopyString(text, charset.Binary).Value(), nil
	case e.failure != nil && e.failure != errStarved:
		return object.Nil, dataError(t, e.failure.Error())
	}
	return object.Nil, nil
}

func (e *expander) readHeader() error {
	in := e.in[e.at/8:]
	if len(in) < 2 {
		return errStarved
	}
	word := int(binary.BigEndian.Uint16(in))
	switch {
	case word == 0x1f8b && e.format >= gzipFormat:
		return e.readGzipHeader(in)
	case word%31 != 0 || e.format == gzipFormat:
		return fault("incorrect header check")
	case in[0]&15 != 8:
		return fault("unknown compression method")
	case word>>12+8 > cmp.Or(e.windowBits, 15):
		return fault("invalid window size")
	case word&hasDictionary == 0:
		e.format, e.stage, e.at = zlibFormat, atBody, e.at+2*8
	case len(in) < 6:
		return errStarved
	default:
		e.format, e.stage, e.at, e.sum = zlibFormat, atDictionary, e.at+6*8, binary.BigEndian.Uint32(in[2:])
	}
	return nil
}

func (e *expander) readGzipHeader(in []byte) error {
	const hasCRC, hasExtra, hasName, hasComment = 2, 4, 8, 16
	switch {
	case len(in) < 4:
		return errStarved
	case in[2] != 8:
		return fault("unknown compression method")
	case in[3] >= 32:
		return fault("unknown header flags set")
	}
	flags, size := in[3], 10
	if flags&hasExtra != 0 {
		size += 2 + int(uint16(e.peek(e.at+8*size)))
	}
	for range bits.OnesCount8(flags & (hasName | hasComment)) {
		end := bytes.IndexByte(in[min(size, len(in)):], 0)
		if end < 0 {
			return errStarved
		}
		size += end + 1
	}
	whole := size + int(flags&hasCRC)
	if whole > len(in) {
		return errStarved
	}
	if whole > size && binary.LittleEndian.Uint16(in[size:]) != uint16(crc(0, in[:size])) {
		return fault("header crc mismatch")
	}
	e.format, e.stage, e.at, e.sum = gzipFormat, atBody, e.at+8*whole, 0
	return nil
}

func (e *expander) readBody(size int) error {
	ended, err := e.inflate(size)
	if ended {
		e.align()
		e.stage = atTrailer
	}
	return err
}

func (e *expander) readTrailer() error {
	want, in := e.trailer(), e.in[e.at/8:]
	switch {
	case len(in) < len(want):
		return errStarved
	case e.unchecked || bytes.HasPrefix(in, want):
		e.stage, e.at = atEnd, e.at+8*len(want)
		return nil
	case bytes.HasPrefix(in, want[:4]):
		return fault("incorrect length check")
	}
	return fault("incorrect data check")
}

func expanderPrime(t *vm.Thread, e *expander, v Value) (Value, error) {
	s, err := t.ToStr(v)
	switch {
	case err != nil:
		return object.Nil, err
	case e.format == rawFormat && e.given == len(e.out):
	case e.stage != atDictionary:
		return object.Nil, streamError(t)
	case adler(1, s.Bytes()) != e.sum:
		return object.Nil, dataError(t, "data error")
	default:
		e.stage, e.sum = atBody, 1
	}
	e.out = append(e.out, s.Bytes()...)
	e.given = len(e.out)
	return object.Nil, nil
}

// expanderSkipToFlush drops the input up to the mark that a full flush leaves, and reports whether there is one.
func expanderSkipToFlush(_ *vm.Thread, e *expander) (Value, error) {
	const mark = "\x00\x00\xff\xff"
	e.align()
	i := bytes.Index(e.in[e.at/8:], []byte(mark))
	if i < 0 {
		e.at = max(e.at, 8*(len(e.in)-len(mark)+1))
		return object.False, nil
	}
	if e.stage == atHeader {
		e.format = rawFormat
	}
	e.inflater = inflater{in: e.in, at: e.at + 8*(i+len(mark))}
	e.stage, e.failure, e.given, e.unchecked = atBody, nil, 0, true
	return object.True, nil
}

// expanderIsAtSyncPoint reports whether the input stops just before the mark of a flush.
func expanderIsAtSyncPoint(_ *vm.Thread, e *expander) (Value, error) {
	atStored := e.stage == atBody && !e.inBlock && e.peek(e.at)&0b110 == 0
	return object.Bool(atStored && (e.at+3+7)/8 == len(e.in)), nil
}

// unread is the input that has not been looked at.
func (e *expander) unread() []byte {
	if e.failure == errStarved {
		return nil
	}
	return e.in[(e.at+7)/8:]
}

func expanderTakeUnread(_ *vm.Thread, e *expander) (Value, error) {
	unread := object.CopyString(e.unread(), charset.Binary)
	e.in = e.in[:len(e.in)-unread.Len()]
	return unread.Value(), nil
}

func expanderTotalIn(_ *vm.Thread, e *expander) (Value, error) {
	return object.Int(e.dropped + len(e.in) - len(e.unread())), nil
}

func expanderUnreadSize(_ *vm.Thread, e *expander) (Value, error) {
	return object.Int(len(e.unread())), nil
}
func expanderSum(_ *vm.Thread, e *expander) (Value, error) { return object.Int64(int64(e.sum)), nil }

func expanderIsFinished(_ *vm.Thread, e *expander) (Value, error) {
	return object.Bool(e.stage == atEnd), nil
}

func expanderWantsDictionary(_ *vm.Thread, e *expander) (Value, error) {
	return object.Bool(e.stage == atDictionary), nil
}
