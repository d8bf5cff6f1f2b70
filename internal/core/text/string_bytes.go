package text

import (
	"math/big"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineByteAccess(c *vm.Methods) {
	c.Define("byteslice", vm.Ranged(1, 2, stringByteslice).Leaf())
	c.Define("bytesplice", anyNumber(stringBytesplice))
	c.Define("getbyte", vm.Fixed1(stringGetbyte).Leaf().Intrinsic(intrinsic.StringGetbyte))
	c.Define("setbyte", vm.Fixed2(stringSetbyte).Leaf().Intrinsic(intrinsic.StringSetbyte))
	c.Define("sum", vm.Ranged(0, 1, stringSum))
}

// fromEnd resolves an index that counts backwards if it is negative.
func fromEnd(index, size int) int {
	if index < 0 {
		return index + size
	}
	return index
}

func lowByte(n Value) byte {
	if n.IsInt() {
		return byte(n.Int())
	}
	return byte(new(big.Int).And(n.Big(), big.NewInt(0xff)).Int64())
}

func stringGetbyte(t *vm.Thread, s *String, v Value) (Value, error) {
	index, err := t.ToInt(v)
	if index = fromEnd(index, s.Len()); err != nil || uint(index) >= uint(s.Len()) {
		return object.Nil, err
	}
	return object.Int(int(s.Bytes()[index])), nil
}

func stringSetbyte(t *vm.Thread, s *String, where, v Value) (Value, error) {
	given, err := t.ToInt(where)
	n := v
	if err == nil && !v.IsInt() {
		n, err = t.ToInteger(v)
	}
	if err != nil {
		return object.Nil, err
	}
	index := fromEnd(given, s.Len())
	if uint(index) >= uint(s.Len()) {
		return object.Nil, t.IndexError("index %d out of string", given)
	}
	if err := t.CheckFrozen(s.Value()); err != nil || index >= s.Len() {
		return object.Nil, err
	}
	cr, old := s.KnownCodeRange(), s.Bytes()[index]
	s.Mutable()[index] = lowByte(n)
	s.SetCodeRange(codeRangeAfterSetbyte(s, index, old, cr))
	return v, nil
}

// codeRangeAfterSetbyte returns what can be told of s without a scan, given
// its code range and the byte at index before that was replaced.
func codeRangeAfterSetbyte(s *String, index int, old byte, before charset.CodeRange) charset.CodeRange {
	b, enc := s.Bytes(), s.Encoding()
	switch c := b[index]; {
	case c == old, c < 0x80 && before == charset.SevenBit:
		return before
	case c >= 0x80 && enc == charset.Binary:
		return charset.Valid
	case c < 0x80 && old < 0x80 && (enc.SingleByte() || enc == charset.UTF8):
		return before // in these, such a byte is always a character by itself
	case before == charset.SevenBit && enc == charset.UTF8:
		return charset.Broken
	}
	return charset.Unknown
}

func stringByteslice(t *vm.Thread, s *String, args []Value) (Value, error) {
	start, size := 0, 1
	var err error
	if len(args) > 1 {
		start, size, err = twoInts(t, args[0], args[1])
	} else if r, ok := args[0].AsRange(); ok {
		if start, size, ok, err = t.RangeSpan(r, s.Len(), true); !ok {
			return object.Nil, err
		}
	} else if start, err = t.ToInt(args[0]); start == s.Len() {
		return object.Nil, err
	}
	if start = fromEnd(start, s.Len()); err != nil || size < 0 || start < 0 || start > s.Len() {
		return object.Nil, err
	}
	return s.Slice(start, start+min(size, s.Len()-start)).Value(), nil
}

// byteSpan reads the index and length, or the one Range, that bytesplice takes.
func byteSpan(t *vm.Thread, s *String, args []Value) (index, size int, err error) {
	if len(args) == 2 {
		return twoInts(t, args[0], args[1])
	}
	r, ok := args[0].AsRange()
	if !ok {
		return 0, 0, t.TypeError("wrong argument type %s (expected Range)", t.TypeName(args[0]))
	}
	return requireSpan(t, r, s.Len())
}

// wholeChars checks that size bytes from index on are whole characters of s.
func wholeChars(t *vm.Thread, s *String, index, size int) (start, end int, err error) {
	if size < 0 {
		return 0, 0, t.IndexError("negative length %d", size)
	}
	if start = fromEnd(index, s.Len()); start < 0 || start > s.Len() {
		return 0, 0, t.IndexError("index %d out of string", index)
	}
	end = start + min(size, s.Len()-start)
	if err = checkBoundary(t, s, start); err == nil {
		err = checkBoundary(t, s, end)
	}
	return start, end, err
}

func stringBytesplice(t *vm.Thread, s *String, args []Value) (Value, error) {
	if n := len(args); n != 2 && n != 3 && n != 5 {
		return object.Nil, t.ArgumentError("wrong number of arguments (given %d, expected 2, 3, or 5)", n)
	}
	source := 2
	if len(args) == 2 || len(args) == 3 && !args[0].IsInteger() {
		source = 1
	}
	index, size, err := byteSpan(t, s, args[:source])
	if err != nil {
		return object.Nil, err
	}
	with, err := t.ToStr(args[source])
	if err != nil {
		return object.Nil, err
	}
	withIndex, withSize := 0, with.Len()
	if rest := args[source+1:]; len(rest) > 0 {
		if withIndex, withSize, err = byteSpan(t, with, rest); err != nil {
			return object.Nil, err
		}
	}
	start, end, err := wholeChars(t, s, index, size)
	if err != nil {
		return object.Nil, err
	}
	from, to, err := wholeChars(t, with, withIndex, withSize)
	if err != nil {
		return object.Nil, err
	}
	enc, err := commonEncoding(t, s, with)
	if err == nil {
		err = spliceString(t, s, start, end, with.Slice(from, to))
	}
	if err == nil {
		s.SetEncoding(enc)
	}
	return s.Value(), err
}

func stringSum(t *vm.Thread, s *String, args []Value) (Value, error) {
	bits := 16
	if len(args) > 0 {
		var err error
		if bits, err = t.ToInt32(args[0]); err != nil {
			return object.Nil, err
		}
	}
	sum := 0
	for _, c := range s.Bytes() {
		sum += int(c)
	}
	if 0 < bits && bits < 63 {
		sum &= 1<<bits - 1
	}
	return object.Int(sum), nil
}
