package numeric

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Arithmetic on Integers of any size. Each function tries 64 bits first.

// IntAdd returns a + b.
func IntAdd(a, b Value) Value {
	if a.IsInt() && b.IsInt() {
		if sum := a.Int() + b.Int(); (sum > a.Int()) == (b.Int() > 0) {
			return object.Int(sum)
		}
	}
	return object.BigResult((*big.Int).Add, a, b)
}

// IntSub returns a - b.
func IntSub(a, b Value) Value {
	if a.IsInt() && b.IsInt() {
		if difference := a.Int() - b.Int(); (difference < a.Int()) == (b.Int() > 0) {
			return object.Int(difference)
		}
	}
	return object.BigResult((*big.Int).Sub, a, b)
}

// IntMul returns a * b.
func IntMul(a, b Value) Value {
	if a.IsInt() && b.IsInt() {
		if high, low := bits.Mul64(magnitude(a), magnitude(b)); high == 0 && low <= math.MaxInt64 {
			return object.Int(a.Int() * b.Int())
		}
	}
	return object.BigResult(bigmath.Calculator{}.Mul, a, b)
}

// IntDivMod returns the quotient, rounded down, and the modulus. b must not be zero.
func IntDivMod(a, b Value) (quotient, modulus Value) {
	if a.IsInt() && b.IsInt() && a.Int() != math.MinInt {
		q, r := a.Int()/b.Int(), a.Int()%b.Int()
		if r != 0 && r^b.Int() < 0 {
			q, r = q-1, r+b.Int()
		}
		return object.Int(q), object.Int(r)
	}
	return bigDivMod(bigmath.Calculator{}, a, b)
}

func bigDivMod(c bigmath.Calculator, a, b Value) (quotient, modulus Value) {
	divisor := b.Big()
	q, r := c.QuoRem(a.Big(), divisor)
	if r.Sign() == -divisor.Sign() {
		q.Sub(q, big.NewInt(1))
		r.Add(r, divisor)
	}
	return object.BigInt(q), object.BigInt(r)
}

// intMod is the modulus of IntDivMod.
func intMod(a, b Value) Value {
	switch {
	case a.IsInt() || IntSign(b) < 0:
		_, modulus := IntDivMod(a, b)
		return modulus
	case IntSign(a) > 0 && isPowerOfTwo(b):
		return object.BigResult(lowBits, a, b)
	}
	return object.BigResult((*big.Int).Mod, a, b)
}

func isPowerOfTwo(n Value) bool {
	return IntSign(n) > 0 && n.Big().TrailingZeroBits() == uint(magnitudeBits(n)-1)
}

// lowBits sets z to x modulo a power of two.
func lowBits(z, x, power *big.Int) *big.Int { return z.And(x, z.Sub(power, bigOne)) }

var bigOne = big.NewInt(1)

func intDiv(a, b Value) Value {
	switch {
	case b == one:
		return a
	case !a.IsInt() && IntSign(a) > 0 && IntSign(b) > 0:
		return object.BigResult((*big.Int).Quo, a, b)
	}
	quotient, _ := IntDivMod(a, b)
	return quotient
}

// IntNeg returns -n.
func IntNeg(n Value) Value { return IntSub(zero, n) }

// IntAbs returns the magnitude of n.
func IntAbs(n Value) Value {
	if IntSign(n) < 0 {
		return IntNeg(n)
	}
	return n
}

// IntSign returns -1, 0 or 1.
func IntSign(n Value) int {
	if n.IsInt() {
		return cmp.Compare(n.Int(), 0)
	}
	return n.Big().Sign()
}

// IntCmp returns a <=> b.
func IntCmp(a, b Value) int {
	switch {
	case a.IsInt() && b.IsInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.IsInt():
		return -IntSign(b)
	case b.IsInt():
		return IntSign(a)
	}
	return a.Big().Cmp(b.Big())
}

// IntToFloat returns the nearest Float, which may be infinite.
func IntToFloat(n Value) float64 {
	if n.IsInt() {
		return float64(n.Int())
	}
	f, _ := n.Big().Float64()
	return f
}

// magnitude returns the absolute value of an Integer that fits in 64 bits.
func magnitude(n Value) uint64 {
	if n.Int() < 0 {
		return -uint64(n.Int())
	}
	return uint64(n.Int())
}

// magnitudeBits returns the number of bits in the absolute value of n.
func magnitudeBits(n Value) int {
	if n.IsInt() {
		return bits.Len64(magnitude(n))
	}
	return n.Big().BitLen()
}

// isFixnum reports whether CRuby holds n in one word, where that shows in a result.
func isFixnum(n Value) bool { return n.IsInt() && n.Int()<<1>>1 == n.Int() }

func isOdd(n Value) bool {
	if n.IsInt() {
		return n.Int()&1 != 0
	}
	return n.Big().Bit(0) != 0
}

func intGCD(a, b Value) Value {
	if !a.IsInt() || !b.IsInt() {
		return object.BigInt(new(big.Int).GCD(nil, nil, a.Big(), b.Big()))
	}
	x, y := magnitude(a), magnitude(b)
	for y != 0 {
		x, y = y, x%y
	}
	return object.Uint64(x)
}

// intShift returns n * 2**count, rounded down.
func intShift(n Value, count int) Value {
	switch {
	case n.IsInt() && count <= 0:
		return object.Int(n.Int() >> uint(-count))
	case n.IsInt() && n.Int()<<count>>count == n.Int():
		return object.Int(n.Int() << count)
	case count < 0:
		return object.BigInt(new(big.Int).Rsh(n.Big(), uint(-count)))
	}
	return object.BigInt(new(big.Int).Lsh(n.Big(), uint(count)))
}

const (
	// maxPowerOfTwoBits is CRuby's limit on the size of any power.
	maxPowerOfTwoBits = 1 << 34
	// maxPowerBits limits a power that takes multiplying. One of this size takes about a minute.
	maxPowerBits = 1 << 29
)

// checkPower refuses to raise a number of so many bits to an exponent that would pass limit.
func checkPower(t *vm.Thread, size, exponent, limit int) error {
	if exponent > limit/size {
		return t.ArgumentError("exponent is too large")
	}
	return t.Reserve(size*exponent/8, 1)
}

// intPow returns base ** exponent, where exponent is not negative.
func intPow(t *vm.Thread, base, exponent Value) (Value, error) {
	size := magnitudeBits(base)
	switch {
	case exponent == zero:
		return one, nil
	case size <= 1 && isOdd(exponent):
		return base, nil
	case size <= 1:
		return IntAbs(base), nil
	case !exponent.IsInt():
		return object.Nil, t.ArgumentError("exponent is too large")
	case base.IsInt() && base.Int() > 0 && base.Int()&(base.Int()-1) == 0:
		if err := checkPower(t, size, exponent.Int(), maxPowerOfTwoBits); err != nil {
			return object.Nil, err
		}
		return intShift(one, (size-1)*exponent.Int()), nil
	}
	if err := checkPower(t, size, exponent.Int(), maxPowerBits); err != nil {
		return object.Nil, err
	}
	if exponent.Int() > 1<<16/magnitudeBits(base) {
		return longPow(t, base, exponent.Int())
	}
	result := one
	for bit := bits.Len(uint(exponent.Int())) - 1; bit >= 0; bit-- {
		if result = IntMul(result, result); exponent.Int()>>bit&1 != 0 {
			result = IntMul(result, base)
		}
	}
	return result, nil
}

// PowerOfTen returns 10 ** exponent, or refuses one that is too large.
func PowerOfTen(t *vm.Thread, exponent int) (Value, error) {
	return intPow(t, object.Int(10), object.Int(exponent))
}

// intRatio returns a / b as a Float, even where a or b is too large to be one.
func intRatio(a, b Value) float64 {
	if x := IntToFloat(a); b == zero || isFixnum(b) && isFinite(x) {
		return x / IntToFloat(b)
	}
	x, y := new(big.Float).SetInt(a.Big()), new(big.Float).SetInt(b.Big())
	f, _ := new(big.Float).SetPrec(128).Quo(x, y).Float64()
	return f
}
