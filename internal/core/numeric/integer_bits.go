package numeric

import (
	"math/big"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineIntegerBits adds the methods that see an Integer as an endless row of bits in two's complement.
func defineIntegerBits(c *vm.Methods) {
	c.Define("&", vm.Fixed1(integerAnd).Leaf())
	c.Define("<<", vm.Fixed1(integerShiftLeft).Leaf())
	c.Define(">>", vm.Fixed1(integerShiftRight).Leaf().Intrinsic(intrinsic.IntegerShiftRight))
	c.Define("[]", vm.Ranged(1, 2, integerAref).Leaf().Intrinsic(intrinsic.IntegerBit))
	c.Define("^", vm.Fixed1(integerXor).Leaf().Intrinsic(intrinsic.IntegerXor))
	c.Define("allbits?", vm.Fixed1(integerAllBits).Leaf())
	c.Define("anybits?", vm.Fixed1(integerAnyBits).Leaf())
	c.Define("bit_length", vm.Fixed0(integerBitLength).Leaf())
	c.Define("nobits?", vm.Fixed1(integerNoBits).Leaf())
	c.Define("size", vm.Fixed0(integerSize).Leaf())
	c.Define("|", vm.Fixed1(integerOr).Leaf())
	c.Define("~", vm.Fixed0(integerComplement).Leaf().Intrinsic(intrinsic.IntegerComplement))
}

func integerAnd(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case self.IsInt() && other.IsInt():
		return object.Int(self.Int() & other.Int()), nil
	case other.IsInt() && other.Int() >= 0 && IntSign(self) > 0:
		return object.Int(int(self.Big().Bits()[0]) & other.Int()), nil
	case other.IsInteger():
		return object.BigResult((*big.Int).And, self, other), nil
	}
	return coerceBits(t, self, idAnd, other)
}

func integerOr(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case self.IsInt() && other.IsInt():
		return object.Int(self.Int() | other.Int()), nil
	case other.IsInteger():
		return object.BigResult((*big.Int).Or, self, other), nil
	}
	return coerceBits(t, self, idOr, other)
}

func integerXor(t *vm.Thread, self, other Value) (Value, error) {
	switch {
	case self.IsInt() && other.IsInt():
		return object.Int(self.Int() ^ other.Int()), nil
	case other.IsInteger():
		return object.BigResult((*big.Int).Xor, self, other), nil
	}
	return coerceBits(t, self, idXor, other)
}

func integerComplement(_ *vm.Thread, self Value) (Value, error) {
	return IntSub(object.Int(-1), self), nil
}

// maxShift is the first width that << refuses; its result would take 512 MB.
const maxShift = 1 << 32

func integerShiftLeft(t *vm.Thread, self, count Value) (v Value, err error) {
	if !count.IsInt() {
		if count, err = t.ToInteger(count); err != nil {
			return object.Nil, err
		}
	}
	switch {
	case self == zero:
		return zero, nil
	case count.IsInt() && count.Int() < maxShift:
		return intShift(self, count.Int()), nil
	case IntSign(count) < 0:
		return object.Int(IntSign(self) >> 1), nil
	}
	return object.Nil, t.RangeError("shift width too big")
}

func integerShiftRight(t *vm.Thread, self, count Value) (Value, error) {
	if self.IsInt() && count.IsInt() && count.Int() >= 0 {
		return object.Int(self.Int() >> count.Int()), nil
	}
	count, err := t.ToInteger(count)
	if err != nil {
		return object.Nil, err
	}
	return integerShiftLeft(t, self, IntNeg(count))
}

func integerAref(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) == 2 {
		return bitField(t, self, args[0], args[1])
	}
	if r, ok := args[0].AsRange(); ok {
		return bitRange(t, self, r)
	}
	index, err := t.ToInteger(args[0])
	switch {
	case err != nil || IntSign(index) < 0:
		return zero, err
	case !index.IsInt():
		return object.Int(IntSign(self) >> 1 & 1), nil
	case self.IsInt():
		return object.Int(self.Int() >> index.Int() & 1), nil
	}
	return object.Int(int(self.Big().Bit(index.Int()))), nil
}

// bitField returns length bits from start on. A negative length means all of them.
func bitField(t *vm.Thread, n, start, length Value) (Value, error) {
	c := calculation{t: t}
	n = c.apply(integerShiftRight, n, start)
	if c.test(isNegative, length) || c.err == nil && IntSign(n) >= 0 && length.IsInteger() && IntCmp(length, object.Int(magnitudeBits(n))) >= 0 {
		return n, nil
	}
	return c.result(c.apply(integerAnd, n, c.sub(c.apply(integerShiftLeft, one, length), one)))
}

func bitRange(t *vm.Thread, n Value, r *object.Range) (Value, error) {
	c := calculation{t: t}
	end := r.End
	if !r.ExcludeEnd && !end.IsNil() {
		end = c.add(end, one)
	}
	if r.Begin.IsNil() {
		if c.test(isNegative, r.End) {
			return zero, nil
		}
		if c.err == nil {
			n, c.err = bitField(t, n, zero, end)
		}
		if c.err == nil && n != zero {
			c.err = t.ArgumentError("The beginless range for Integer#[] results in infinity")
		}
		return c.result(zero)
	}
	length := object.Int(-1)
	if !end.IsNil() && !c.call(r.Begin, idGreater, r.End).Truthy() {
		length = c.sub(end, r.Begin)
	}
	if c.err != nil {
		return object.Nil, c.err
	}
	return bitField(t, n, r.Begin, length)
}

func maskBits(t *vm.Thread, n, v Value) (masked, mask Value, err error) {
	if mask, err = t.ToInteger(v); err != nil {
		return zero, zero, err
	}
	masked, err = integerAnd(t, n, mask)
	return masked, mask, err
}

func integerAllBits(t *vm.Thread, self, v Value) (Value, error) {
	masked, mask, err := maskBits(t, self, v)
	return object.Bool(IntCmp(masked, mask) == 0), err
}

func integerAnyBits(t *vm.Thread, self, v Value) (Value, error) {
	masked, _, err := maskBits(t, self, v)
	return object.Bool(masked != zero), err
}

func integerNoBits(t *vm.Thread, self, v Value) (Value, error) {
	masked, _, err := maskBits(t, self, v)
	return object.Bool(masked == zero), err
}

func integerBitLength(_ *vm.Thread, self Value) (Value, error) {
	if IntSign(self) < 0 {
		self = IntAdd(self, one)
	}
	return object.Int(magnitudeBits(self)), nil
}

func integerSize(_ *vm.Thread, self Value) (Value, error) {
	return object.Int(max(8, (magnitudeBits(self)+7)/8)), nil
}
