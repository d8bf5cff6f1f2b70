// Package floatfmt writes a Float as Float#to_s does: with the fewest digits
// that read back as the same number, and always with a decimal point.
package floatfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// Append appends the text of f to dst.
func Append(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	format := byte('e')
	if size := math.Abs(f); size == 0 || 1e-4 <= size && (size < 1e15 || size != math.Trunc(size)) {
		format = 'f'
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, format, -1, 64)
	if bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	if format == 'f' {
		return append(dst, ".0"...)
	}
	return slices.Insert(dst, bytes.LastIndexByte(dst, 'e'), '.', '0')
}

// String returns the text of f.
func String(f float64) string { return string(Append(make([]byte, 0, 24), f)) }
