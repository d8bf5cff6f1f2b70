package numeric

import (
	"math"
	"strconv"
	"unicode"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineIntegerDigits(c *vm.Methods) {
	c.Define("chr", vm.Ranged(0, 1, integerChr).Leaf().Intrinsic(intrinsic.IntegerChr))
	c.Define("digits", vm.Ranged(0, 1, integerDigits).Leaf())
	c.Define("to_s", vm.Ranged(0, 1, integerToS).Leaf(), "inspect")
}

// AppendInteger appends the digits of the Integer n, in a base from 2 to 36.
func AppendInteger(dst []byte, n Value, base int) []byte {
	if n.IsInt() {
		return strconv.AppendInt(dst, n.Int64(), base)
	}
	return bigmath.Calculator{}.Append(dst, n.Big(), base)
}

func asciiString(text []byte) Value {
	s := object.CopyString(text, charset.USASCII)
	s.SetCodeRange(charset.SevenBit)
	return s.Value()
}

func integerToS(t *vm.Thread, self Value, args []Value) (v Value, err error) {
	base := 10
	if len(args) > 0 {
		if base, err = t.ToInt32(args[0]); err != nil {
			return object.Nil, err
		}
		if base < 2 || base > 36 {
			return object.Nil, t.ArgumentError("invalid radix %d", base)
		}
	}
	if isLong(self) {
		var digits []byte
		err = bigmath.Run(t.Poll, func(c bigmath.Calculator) { digits = c.Append(nil, self.Big(), base) })
		return asciiString(digits), err
	}
	if self.IsInt() {
		s := object.CopyString(strconv.AppendInt(make([]byte, 0, 65), self.Int64(), base), charset.USASCII)
		s.SetCodeRange(charset.SevenBit)
		return s.Value(), nil
	}
	return asciiString(AppendInteger(nil, self, base)), nil
}

func integerDigits(t *vm.Thread, self Value, args []Value) (v Value, err error) {
	base := object.Int(10)
	if len(args) > 0 {
		if base, err = t.ToInteger(args[0]); err != nil {
			return object.Nil, err
		}
	}
	switch {
	case IntSign(base) < 0:
		return object.Nil, t.ArgumentError("negative radix")
	case base == zero || base == one:
		return object.Nil, t.ArgumentError("invalid radix %d", base.Int())
	case IntSign(self) < 0:
		return object.Nil, t.NewError(t.Builtin("Math::DomainError"), "out of domain")
	}
	// Dividing by base, base**2, base**4... halves the number at each step.
	powers := []Value{base}
	for last := base; !self.IsInt() && 2*magnitudeBits(last) <= magnitudeBits(self); {
		last = IntMul(last, last)
		powers = append(powers, last)
	}
	return object.WrapArray(appendDigits(make([]Value, 0, 4), self, powers)).Value(), nil
}

// appendDigits appends the digits of n in base powers[0], the lowest first.
func appendDigits(digits []Value, n Value, powers []Value) []Value {
	level := len(powers) - 1
	if n.IsInt() {
		level = 0
	}
	for {
		var low Value
		n, low = IntDivMod(n, powers[level])
		end := len(digits) + 1<<level
		if level == 0 {
			digits = append(digits, low)
		} else {
			digits = appendDigits(digits, low, powers[:level])
		}
		if n == zero {
			return digits
		}
		for len(digits) < end {
			digits = append(digits, zero)
		}
	}
}

func integerChr(t *vm.Thread, self Value, args []Value) (v Value, err error) {
	if !isFixnum(self) {
		return object.Nil, t.RangeError("bignum out of char range")
	}
	code, enc := self.Int(), t.DefaultInternal
	switch {
	case code < 0 || code > math.MaxUint32 || len(args) == 0 && code > 0xff && !t.HasDefaultInternal:
		return object.Nil, t.RangeError("%d out of char range", code)
	case len(args) > 0:
		if enc, err = toEncoding(t, args[0]); err != nil {
			return object.Nil, err
		}
	case code < 0x80:
		enc = charset.USASCII
	case code <= 0xff:
		enc = charset.Binary
	}
	char, ok := enc.Append(nil, uint32(code))
	switch {
	case ok:
		return object.NewString(char, enc).Value(), nil
	case code>>(8*enc.MaxLen()) != 0 || enc.LikeUTF8() && code > unicode.MaxRune:
		return object.Nil, t.RangeError("%d out of char range", code)
	}
	return object.Nil, t.RangeError("invalid codepoint 0x%X in %s", code, enc.InspectName())
}

// toEncoding goes through Ruby because Encoding belongs to a later family.
func toEncoding(t *vm.Thread, v Value) (charset.Encoding, error) {
	c := calculation{t: t}
	if !t.IsA(v, t.Classes.Encoding) {
		v = c.call(t.Classes.Encoding.Value(), object.Intern("find"), v)
	}
	if name, ok := c.call(v, object.Intern("to_s")).AsString(); ok {
		if enc, ok := charset.Find(name.View()); ok {
			return enc, nil
		}
	}
	return charset.Binary, c.err
}
