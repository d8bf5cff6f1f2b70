package numeric

import (
	"math/big"
	"math/bits"

	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Operations on Integers so long that one may take seconds. These poll, so that
// a timeout, a signal or a host's deadline ends them.

func isLong(n Value) bool { return !n.IsInt() && bigmath.IsLong(n.Big()) }

func computeLong(t *vm.Thread, compute func(bigmath.Calculator) *big.Int) (Value, error) {
	var result *big.Int
	if err := bigmath.Run(t.Poll, func(c bigmath.Calculator) { result = compute(c) }); err != nil {
		return object.Nil, err
	}
	return object.BigInt(result), nil
}

func pollingMul(t *vm.Thread, a, b Value) (Value, error) {
	if !isLong(a) && !isLong(b) {
		return IntMul(a, b), nil
	}
	return computeLong(t, func(c bigmath.Calculator) *big.Int { return c.Mul(new(big.Int), a.Big(), b.Big()) })
}

// longDivision reports whether a / b needs longDivMod.
func longDivision(a, b Value) bool { return isLong(a) && !b.IsInt() && b.IsInteger() }

func longDivMod(t *vm.Thread, a, b Value) (quotient, modulus Value, err error) {
	err = bigmath.Run(t.Poll, func(c bigmath.Calculator) { quotient, modulus = bigDivMod(c, a, b) })
	return quotient, modulus, err
}

func pollingGCD(t *vm.Thread, a, b Value) (Value, error) {
	if !isLong(a) && !isLong(b) {
		return intGCD(a, b), nil
	}
	return computeLong(t, func(c bigmath.Calculator) *big.Int { return c.GCD(a.Big(), b.Big()) })
}

func longPow(t *vm.Thread, base Value, exponent int) (Value, error) {
	return computeLong(t, func(c bigmath.Calculator) *big.Int {
		result := big.NewInt(1)
		for bit := bits.Len(uint(exponent)) - 1; bit >= 0; bit-- {
			if result = c.Mul(new(big.Int), result, result); exponent>>bit&1 != 0 {
				result = c.Mul(new(big.Int), result, base.Big())
			}
		}
		return result
	})
}
