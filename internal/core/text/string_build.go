package text

import (
	"math"
	"slices"
	"unicode"

	"github.com/garv-vm/garv/internal/core/text/sprintf"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineBuilding(c *vm.Methods) {
	c.Define("%", vm.Fixed1(stringFormat))
	c.Define("*", vm.Fixed1(stringTimes).Leaf())
	c.Define("+", vm.Fixed1(stringPlus).Leaf())
	c.Define("<<", vm.Fixed1(stringAppend).Leaf())
	c.Define("append_as_bytes", anyNumber(stringAppendAsBytes).Leaf())
	c.Define("center", vm.Ranged(1, 2, centered.justify).Leaf())
	c.Define("concat", anyNumber(stringConcat).Leaf())
	c.Define("ljust", vm.Ranged(1, 2, flushLeft.justify).Leaf())
	c.Define("prepend", anyNumber(stringPrepend).Leaf())
	c.Define("reverse", vm.Fixed0(stringReverse).Leaf())
	c.Define("reverse!", vm.Fixed0(stringReverseBang))
	c.Define("rjust", vm.Ranged(1, 2, flushRight.justify).Leaf())
}

func defineKernel(c *vm.Methods) {
	c.ModuleFunction("String", vm.Fixed1(kernelString))
	c.ModuleFunction("sprintf", vm.Ranged(0, vm.Unlimited, kernelSprintf), "format")
}

func kernelString(t *vm.Thread, _ Value, v Value) (Value, error) {
	if s, err := t.CheckString(v); s != nil || err != nil {
		return stringOrNil(s, err)
	}
	return t.Convert(v, "String", object.Intern("to_s"), func(v Value) bool { return v.Is(object.KindString) })
}

func kernelSprintf(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, t.ArgumentError("too few arguments")
	}
	return stringOrNil(Format(t, args[0], args[1:]))
}

// Format implements Kernel#format.
func Format(t *vm.Thread, template Value, args []Value) (*String, error) {
	s, err := t.ToStr(template)
	if err == nil {
		err = checkASCIICompatible(t, s)
	}
	if err != nil {
		return nil, err
	}
	return sprintf.Format(t, s, args)
}

func stringFormat(t *vm.Thread, s *String, v Value) (Value, error) {
	list, err := t.CheckArray(v)
	switch {
	case err != nil:
		return object.Nil, err
	case list != nil:
		return stringOrNil(Format(t, s.Value(), list.Elems()))
	}
	return stringOrNil(Format(t, s.Value(), []Value{v}))
}

func stringPlus(t *vm.Thread, s *String, v Value) (Value, error) {
	other, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	enc, err := commonEncoding(t, s, other)
	if err == nil {
		err = t.Reserve(s.Len()+other.Len(), 1)
	}
	if err != nil {
		return object.Nil, err
	}
	result := object.NewStringBuffer(s.Len()+other.Len(), enc)
	result.SetBytes(append(append(result.Bytes(), s.Bytes()...), other.Bytes()...))
	if cr := s.KnownCodeRange(); cr == other.KnownCodeRange() && cr != charset.Broken && s.Encoding() == other.Encoding() {
		result.SetCodeRange(cr)
	}
	return result.Value(), nil
}

func stringTimes(t *vm.Thread, s *String, v Value) (Value, error) {
	count, err := t.ToInt(v)
	if err == nil && count < 0 {
		err = t.ArgumentError("negative argument")
	}
	if err == nil {
		err = reserve(t, count, s.Len())
	}
	if err != nil {
		return object.Nil, err
	}
	result := object.NewStringBuffer(count*s.Len(), s.Encoding())
	result.SetBytes(appendRepeated(result.Mutable(), s.Bytes(), count))
	if cr := s.CodeRange(); count > 0 && cr != charset.Broken {
		result.SetCodeRange(cr)
	}
	return result.Value(), nil
}

// appendRepeated appends count copies of unit, doubling what it has written.
func appendRepeated(dst, unit []byte, count int) []byte {
	if len(unit) == 1 && count < 32 {
		for range count {
			dst = append(dst, unit[0])
		}
		return dst
	}
	start, end := len(dst), len(dst)+count*len(unit)
	if end > start {
		dst = append(dst, unit...)
	}
	for len(dst) < end {
		dst = append(dst, dst[start:start+min(len(dst)-start, end-len(dst))]...)
	}
	return dst
}

func stringAppend(t *vm.Thread, s *String, v Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	if v.IsInteger() {
		return s.Value(), appendCodePoint(t, s, v)
	}
	other, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), t.AppendString(s, other)
}

func appendCodePoint(t *vm.Thread, s *String, v Value) error {
	if !v.IsInt() || v.Int64()<<1>>1 != v.Int64() { // CRuby's small integers have 63 bits
		return t.RangeError("bignum out of char range")
	}
	code, enc := v.Int(), s.Encoding()
	var room [8]byte
	switch {
	case uint(code) < 0x80 && enc.ASCIICompatible():
		s.Append(append(room[:0], byte(code)), charset.SevenBit)
	case code < 0 || code > math.MaxUint32 || code > 0xff && enc.SingleByte() || code > unicode.MaxRune && enc.LikeUTF8():
		return t.RangeError("%d out of char range", code)
	case enc == charset.Binary || enc == charset.USASCII:
		s.SetEncoding(charset.Binary)
		s.Append(append(room[:0], byte(code)), charset.Valid)
	default:
		char, ok := enc.Append(room[:0], uint32(code))
		if !ok {
			return t.RangeError("invalid codepoint 0x%X in %s", code, enc)
		}
		s.Append(char, charset.Valid)
	}
	return nil
}

// joinArguments gathers what concat or prepend adds, since s may be among it.
func joinArguments(t *vm.Thread, s *String, args []Value, codePoints bool) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	if len(args) == 1 {
		return args[0], nil
	}
	joined := emptyLike(s)
	for _, v := range args {
		var err error
		if !codePoints {
			v, err = stringOrNil(t.ToStr(v))
		}
		if err == nil {
			_, err = stringAppend(t, joined, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return joined.Value(), nil
}

func stringConcat(t *vm.Thread, s *String, args []Value) (Value, error) {
	joined, err := joinArguments(t, s, args, true)
	if err != nil {
		return object.Nil, err
	}
	return stringAppend(t, s, joined)
}

func stringPrepend(t *vm.Thread, s *String, args []Value) (Value, error) {
	joined, err := joinArguments(t, s, args, false)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), replaceChars(t, s, 0, 0, joined)
}

func stringAppendAsBytes(t *vm.Thread, s *String, args []Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	added := make([]byte, 0, 64)
	for _, v := range args {
		if other, ok := v.AsString(); ok {
			added = append(added, other.Bytes()...)
		} else if v.IsInteger() {
			added = append(added, lowByte(v))
		} else {
			return object.Nil, t.TypeError("wrong argument type %s (expected String or Integer)", t.ClassName(v))
		}
	}
	s.Append(added, s.Encoding().Scan(added))
	return s.Value(), nil
}

// An alignment is how many halves of the padding go on the left.
type alignment int

const (
	flushLeft alignment = iota
	centered
	flushRight
)

func (a alignment) justify(t *vm.Thread, s *String, args []Value) (Value, error) {
	width, err := t.ToInt(args[0])
	if err != nil {
		return object.Nil, err
	}
	enc := s.Encoding()
	pad, padChars := []byte{' '}, 1 // one byte even in UTF-16, as in CRuby
	if len(args) > 1 {
		given, err := t.ToStr(args[1])
		if err == nil {
			enc, err = commonEncoding(t, s, given)
		}
		if err == nil && given.Len() == 0 {
			err = t.ArgumentError("zero width padding")
		}
		if err != nil {
			return object.Nil, err
		}
		pad, padChars = given.Bytes(), Length(given)
	}
	length := Length(s)
	if width <= length {
		return s.Dup().Value(), nil
	}
	missing := width - length
	if missing/padChars > (math.MaxInt-1-s.Len())/len(pad) {
		return object.Nil, t.ArgumentError("argument too big")
	}
	if err := reserve(t, missing, len(pad)); err != nil {
		return object.Nil, err
	}
	fill := func(dst []byte, count int) []byte {
		if padChars == 1 {
			return appendRepeated(dst, pad, count)
		}
		rest, _ := enc.Skip(pad, count%padChars, charset.Unknown)
		return append(appendRepeated(dst, pad, count/padChars), pad[:rest]...)
	}
	left := missing * int(a) / 2
	result := object.NewStringBuffer(s.Len()+missing, enc)
	result.SetBytes(fill(append(fill(result.Mutable(), left), s.Bytes()...), missing-left))
	if s.KnownCodeRange() == charset.SevenBit && len(pad) == 1 && pad[0] < 0x80 {
		result.SetCodeRange(charset.SevenBit)
	}
	return result.Value(), nil
}

func reversed(s *String) *String {
	result := object.CopyString(s.Bytes(), s.Encoding())
	out := result.Mutable()
	if bytewise(s) {
		slices.Reverse(out)
	} else {
		for rest := s.Bytes(); len(rest) > 0; {
			size := s.Encoding().CharLen(rest)
			copy(out[len(rest)-size:], rest[:size])
			rest = rest[size:]
		}
	}
	if cr := s.KnownCodeRange(); cr != charset.Broken {
		result.SetCodeRange(cr)
	}
	return result
}

func stringReverse(_ *vm.Thread, s *String) (Value, error) { return reversed(s).Value(), nil }

func stringReverseBang(t *vm.Thread, s *String) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	s.Adopt(reversed(s))
	return s.Value(), nil
}
