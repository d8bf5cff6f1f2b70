// Package zlib is the compressor and the expander under lib/zlib.rb, and the checksums.
//
// Go's compress/flate does not serve. Scripts compare sizes and checksums of
// compressed data, so the compressor has to make zlib's choices under each of
// its options. And Ruby pushes input at an expander, while flate pulls it.
package zlib

import (
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines Zlib and its private classes.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("Zlib"), func(c *vm.Methods) {
		c.Singleton().Private("update_crc32", vm.Fixed2(checksum(crc).call))
		c.Singleton().Private("update_adler32", vm.Fixed2(checksum(adler).call))
	})
	base := t.DefineClass("Zlib::Error", t.Classes.StandardError)
	t.DefineClass("Zlib::DataError", base)
	t.DefineClass("Zlib::StreamError", base)
	defineCompressor(t)
	defineExpander(t)
	defineGzip(t)
	return nil
}

func streamError(t *vm.Thread) error {
	return t.NewError(t.Builtin("Zlib::StreamError"), "stream error")
}

func dataError(t *vm.Thread, message string) error {
	return t.NewError(t.Builtin("Zlib::DataError"), "%s", message)
}

// A format is what surrounds the deflate stream of RFC 1951.
type format uint8

const (
	rawFormat    format = iota
	zlibFormat          // RFC 1950
	gzipFormat          // RFC 1952
	eitherFormat        // one of those two, as the header says
)

// splitBits reads zlib's windowBits, which also chooses the format.
func splitBits(bits int) (format, int) {
	if bits < 0 {
		return rawFormat, -bits
	}
	return zlibFormat + format(min(bits/16, 3)), bits % 16
}

// A tally is the checksum and the size of the plain text.
type tally struct {
	format format
	sum    uint32
	size   int
}

func (c *tally) add(text []byte) {
	c.size += len(text)
	switch c.format {
	case zlibFormat:
		c.sum = adler(c.sum, text)
	case gzipFormat:
		c.sum = crc(c.sum, text)
	}
}

func (c *tally) trailer() []byte {
	switch c.format {
	case zlibFormat:
		return binary.BigEndian.AppendUint32(nil, c.sum)
	case gzipFormat:
		return binary.LittleEndian.AppendUint64(nil, uint64(c.size)<<32|uint64(c.sum))
	}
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

// adler goes on from a given sum, which hash/adler32 cannot, by combining it with the sum of b alone.
func adler(sum uint32, b []byte) uint32 {
	const modulus = 65521
	own := uint64(adler32.Checksum(b))
	start := uint64(sum&0xffff) + modulus - 1
	low := (start + own&0xffff) % modulus
	high := (uint64(sum>>16) + own>>16 + start*uint64(len(b))) % modulus
	return uint32(high<<16 | low)
}
