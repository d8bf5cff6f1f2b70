package bigmath

import (
	"math/big"
	"math/bits"
)

// QuoRem returns x / y, rounded toward zero, and the remainder.
func (c Calculator) QuoRem(x, y *big.Int) (quotient, rest *big.Int) {
	if isQuick(len(x.Bits())-len(y.Bits()), len(y.Bits())) {
		return new(big.Int).QuoRem(x, y, new(big.Int))
	}
	quotient, rest = c.quoRem(new(big.Int).Abs(x), new(big.Int).Abs(y))
	if x.Sign() != y.Sign() {
		quotient.Neg(quotient)
	}
	if x.Sign() < 0 {
		rest.Neg(rest)
	}
	return quotient, rest
}

// quoRem finds a long quotient half at a time, and a short one from the top words alone.
func (c Calculator) quoRem(n, d *big.Int) (quotient, rest *big.Int) {
	c.check()
	words := len(n.Bits()) - len(d.Bits()) // of the quotient
	switch spare := len(d.Bits()) - words - 2; {
	case isQuick(words, len(d.Bits())):
		return new(big.Int).QuoRem(n, d, new(big.Int))
	case spare > 0:
		cut := uint(spare * bits.UintSize)
		estimate, _ := c.quoRem(new(big.Int).Rsh(n, cut), new(big.Int).Rsh(d, cut))
		return c.correct(estimate, n, d)
	}
	cut := uint(words / 2 * bits.UintSize)
	high, low := split(n, cut)
	high, rest = c.quoRem(high, d)
	low, rest = c.quoRem(low.Add(low, rest.Lsh(rest, cut)), d)
	return high.Add(high.Lsh(high, cut), low), rest
}

// correct takes an estimate of n / d that is off by so little that one more division is linear.
func (c Calculator) correct(estimate, n, d *big.Int) (quotient, rest *big.Int) {
	rest = c.Mul(new(big.Int), estimate, d)
	correction, rest := new(big.Int).DivMod(rest.Sub(n, rest), d, new(big.Int))
	return estimate.Add(estimate, correction), rest
}

// Sqrt returns the root of n, rounded down, by a step of Newton's method from that of its top half.
func (c Calculator) Sqrt(n *big.Int) *big.Int {
	if len(n.Bits()) < threshold/4 {
		return new(big.Int).Sqrt(n)
	}
	cut := uint(n.BitLen()/4 - 2)
	root := c.Sqrt(new(big.Int).Rsh(n, 2*cut))
	quotient, _ := c.QuoRem(n, root.Lsh(root, cut))
	root.Rsh(root.Add(root, quotient), 1) // exact, or one too large
	if c.Mul(quotient, root, root).Cmp(n) > 0 {
		root.Sub(root, big.NewInt(1))
	}
	return root
}

// PowMod returns base ** exponent modulo m. None is negative, and base is below m.
func (c Calculator) PowMod(base, exponent, m *big.Int) *big.Int {
	if words := len(m.Bits()) + 8; float64(exponent.BitLen())*float64(words)*float64(words) <= 1<<25 {
		return new(big.Int).Exp(base, exponent, m)
	}
	result, product := big.NewInt(1), new(big.Int)
	for bit := exponent.BitLen() - 1; bit >= 0; bit-- {
		c.check()
		if _, result = c.QuoRem(c.Mul(product, result, result), m); exponent.Bit(bit) != 0 {
			_, result = c.QuoRem(c.Mul(product, result, base), m)
		}
	}
	return result
}

// GCD returns the greatest common divisor. It is Lehmer's method: the top bits
// of both numbers decide many of Euclid's steps, which are then taken at once.
func (c Calculator) GCD(x, y *big.Int) *big.Int {
	a, b := new(big.Int).Abs(x), new(big.Int).Abs(y)
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	var next, term big.Int
	for IsLong(a) && b.Sign() != 0 {
		c.check()
		cut := uint(a.BitLen() - 61)
		p, q, r, s := euclidSteps(term.Rsh(a, cut).Int64(), term.Rsh(b, cut).Int64())
		if q == 0 {
			_, rest := c.QuoRem(a, b)
			a, b = b, rest
			continue
		}
		next.Add(next.Mul(a, big.NewInt(p)), term.Mul(b, big.NewInt(q)))
		term.Mul(b, big.NewInt(s))
		b.Add(b.Mul(a, big.NewInt(r)), &term)
		*a, next = next, *a
	}
	return a.GCD(nil, nil, a, b)
}

// euclidSteps takes the steps whose quotients hold for any numbers that start
// with a and b. They lead to p*a + q*b and r*a + s*b.
func euclidSteps(a, b int64) (p, q, r, s int64) {
	for p, s = 1, 1; b+r != 0 && b+s != 0 && (a+p)/(b+r) == (a+q)/(b+s); {
		k := (a + p) / (b + r)
		p, q, r, s, a, b = r, s, p-k*r, q-k*s, b, a-k*b
	}
	return p, q, r, s
}
