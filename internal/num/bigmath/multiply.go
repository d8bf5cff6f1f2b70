package bigmath

import (
	"math/big"
	"math/bits"
)

// Mul sets z to x * y and returns it.
func (c Calculator) Mul(z, x, y *big.Int) *big.Int {
	if len(x.Bits()) < len(y.Bits()) {
		x, y = y, x
	}
	switch {
	case len(y.Bits()) >= threshold:
		return c.convolve(z, x, y)
	case isQuick(len(x.Bits()), len(y.Bits())):
		return z.Mul(x, y)
	}
	c.check()
	cut := uint(len(x.Bits()) / 2 * bits.UintSize)
	high, low := split(x, cut)
	return z.Add(high.Lsh(c.Mul(high, high, y), cut), c.Mul(low, low, y))
}

// convolve is Schönhage and Strassen's method: cut both into pieces, and
// convolve those by a Fourier transform modulo 2**n + 1, where the roots of
// unity are powers of two and so cost only a shift.
func (c Calculator) convolve(z, x, y *big.Int) *big.Int {
	words := len(x.Bits()) + len(y.Bits())
	levels := bits.Len(uint(words))/2 + 2
	count := 1 << levels
	piece := words/count + 1
	unit := max(1, count/2/bits.UintSize) // 2**n must have a root of order count
	r := ring{Calculator: c, words: (2*piece + unit) / unit * unit}

	a := r.spectrum(x, piece, count)
	b := a
	if x != y {
		b = r.spectrum(y, piece, count)
	}
	for i := range a {
		r.fold(&a[i], r.product.Mul(&a[i], &b[i]))
	}
	r.backward(a)

	n := uint(r.words * bits.UintSize)
	modulus := new(big.Int).SetBit(big.NewInt(1), int(n), 1)
	result := make([]big.Word, count*piece+r.words)
	for i := range a {
		// Dividing by count is multiplying by -(2**(n-levels)).
		r.shift(&r.term, &a[i], n-uint(levels))
		r.term.Mod(r.term.Neg(&r.term), modulus)
		addTo(result[i*piece:], r.term.Bits())
	}
	negative := x.Sign() != y.Sign()
	if z.SetBits(result); negative {
		z.Neg(z)
	}
	return z
}

func addTo(sum, addend []big.Word) {
	for i, carry := 0, uint(0); i < len(addend) || carry != 0; i++ {
		var word uint
		if i < len(addend) {
			word = uint(addend[i])
		}
		word, carry = bits.Add(uint(sum[i]), word, carry)
		sum[i] = big.Word(word)
	}
}

// A ring computes modulo 2**n + 1, where n is a whole number of words. Its
// members may be negative or a few bits too long.
type ring struct {
	Calculator
	words         int
	product, term big.Int // scratch
}

// fold sets z to x, shortened by the rule that 2**n is -1.
func (r *ring) fold(z, x *big.Int) {
	r.check()
	var low, high big.Int
	cut := min(r.words, len(x.Bits()))
	if z.Sub(low.SetBits(x.Bits()[:cut]), high.SetBits(x.Bits()[cut:])); x.Sign() < 0 {
		z.Neg(z)
	}
}

func (r *ring) shift(z, x *big.Int, by uint) { r.fold(z, r.product.Lsh(x, by)) }

func (r *ring) spectrum(x *big.Int, piece, count int) []big.Int {
	parts, rest := make([]big.Int, count), x.Bits()
	for i := range parts {
		cut := min(piece, len(rest))
		parts[i].SetBits(append(make([]big.Word, 0, r.words+3), rest[:cut]...))
		rest = rest[cut:]
	}
	r.forward(parts)
	return parts
}

// forward leaves the transform in bit-reversed order, which is what backward takes.
func (r *ring) forward(a []big.Int) {
	half := len(a) / 2
	for i := range half {
		r.term.Sub(&a[i], &a[half+i])
		a[i].Add(&a[i], &a[half+i])
		r.shift(&a[half+i], &r.term, uint(r.words*bits.UintSize/half*i))
	}
	if half > 1 {
		r.forward(a[:half])
		r.forward(a[half:])
	}
}

func (r *ring) backward(a []big.Int) {
	half := len(a) / 2
	if half > 1 {
		r.backward(a[:half])
		r.backward(a[half:])
	}
	for i := range half {
		r.shift(&r.term, &a[half+i], uint(r.words*bits.UintSize/half*(half-i))) // the inverse root, negated
		a[half+i].Add(&a[i], &r.term)
		a[i].Sub(&a[i], &r.term)
	}
}
