package bigmath

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
)

// Both conversions halve the digits again and again, down to parts that package big does well.

// halvings returns the length of the parts, at most limit, and the powers of
// base at which to split: base**part, its square, and so on.
func (c Calculator) halvings(digits, base, limit int) (part int, powers []*big.Int) {
	levels := bits.Len(uint((digits - 1) / limit))
	part = (digits-1)>>levels + 1
	for i := range levels {
		if i == 0 {
			powers = append(powers, new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(part)), nil))
		} else {
			powers = append(powers, c.Mul(new(big.Int), powers[i-1], powers[i-1]))
		}
	}
	return part, powers
}

// Parse returns the number that digits, which are valid and not empty, stand for.
func (c Calculator) Parse(digits string, base int) *big.Int {
	const limit = 2000
	c.check()
	if len(digits) <= limit {
		z, _ := new(big.Int).SetString(digits, base)
		return z
	}
	if base&(base-1) == 0 {
		half := len(digits) / 2
		z := c.Parse(digits[:len(digits)-half], base)
		z.Lsh(z, uint(half*bits.TrailingZeros(uint(base))))
		return z.Add(z, c.Parse(digits[len(digits)-half:], base))
	}
	part, powers := c.halvings(len(digits), base, limit)
	return c.join(digits, base, part, powers)
}

func (c Calculator) join(digits string, base, part int, powers []*big.Int) *big.Int {
	level := len(powers) - 1
	if level < 0 {
		return c.Parse(digits, base)
	}
	cut := max(0, len(digits)-part<<level)
	z := c.join(digits[cut:], base, part, powers[:level])
	if cut > 0 {
		z.Add(z, c.Mul(new(big.Int), c.join(digits[:cut], base, part, powers[:level]), powers[level]))
	}
	return z
}

// Append appends the digits of x, with its sign.
func (c Calculator) Append(dst []byte, x *big.Int, base int) []byte {
	const limit = 100_000
	digits := int(float64(x.BitLen())/math.Log2(float64(base))) + 2
	if digits <= 2*limit || base&(base-1) == 0 {
		return x.Append(dst, base)
	}
	if x.Sign() < 0 {
		dst = append(dst, '-')
	}
	part, powers := c.halvings(digits, base, limit)
	parts := []*big.Int{new(big.Int).Abs(x)}
	for _, power := range slices.Backward(powers) {
		inverse, halves := c.reciprocal(power), make([]*big.Int, 0, 2*len(parts))
		for _, n := range parts {
			high, low := c.divide(n, power, inverse)
			halves = append(halves, high, low)
		}
		parts = halves
	}
	var text strings.Builder
	for _, n := range parts {
		c.check()
		short := n.Text(base)
		text.WriteString(strings.Repeat("0", part-len(short)))
		text.WriteString(short)
	}
	return append(dst, strings.TrimLeft(text.String(), "0")...)
}

// reciprocal returns about 4**d.BitLen() / d, by a step of Newton's method from that of the top half of d.
func (c Calculator) reciprocal(d *big.Int) *big.Int {
	size := uint(d.BitLen())
	if len(d.Bits()) < threshold {
		z := new(big.Int).Lsh(big.NewInt(1), 2*size)
		return z.Quo(z, d)
	}
	top := size/2 + 32
	z := c.reciprocal(new(big.Int).Rsh(d, size-top))
	excess := c.Mul(new(big.Int), d, c.Mul(new(big.Int), z, z))
	return z.Sub(z.Lsh(z, size-top+1), excess.Rsh(excess, 2*top))
}

// divide takes an n below d squared.
func (c Calculator) divide(n, d, inverse *big.Int) (quotient, rest *big.Int) {
	size := uint(d.BitLen())
	quotient = c.Mul(new(big.Int), new(big.Int).Rsh(n, size), inverse)
	quotient.Rsh(quotient, size)
	return c.correct(quotient, n, d)
}
