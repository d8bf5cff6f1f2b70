// Package bigmath computes with integers of millions of digits. It has two
// things that package big lacks: multiplication in nearly linear time, on which
// the other operations are built, and a way to stop. Each operation is cut
// into steps of a few milliseconds, and the caller is polled between them.
package bigmath

import "math/big"

// A Calculator does the operations. The zero value never stops.
type Calculator struct{ poll func() error }

// abandoned unwinds the recursions up to Run.
type abandoned struct{ err error }

// Run gives compute a Calculator that calls poll now and then. If poll fails, compute ends there.
func Run(poll func() error, compute func(Calculator)) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case abandoned:
			err = reason.err
		default:
			panic(reason)
		}
	}()
	compute(Calculator{poll})
	return nil
}

func (c Calculator) check() {
	if c.poll != nil {
		if err := c.poll(); err != nil {
			panic(abandoned{err})
		}
	}
}

// threshold is the length in words from which the transform is faster than package big's Karatsuba.
const threshold = 2000

// IsLong reports whether an operation on x may take long enough to need polling.
func IsLong(x *big.Int) bool { return len(x.Bits()) >= threshold }

// isQuick reports whether package big multiplies or divides words of these lengths in one step.
func isQuick(a, b int) bool { return min(a, b) <= 16 || int64(a)*int64(b) <= 1<<24 }

// split returns the parts of x above and below a bit.
func split(x *big.Int, cut uint) (high, low *big.Int) {
	high = new(big.Int).Rsh(x, cut)
	low = new(big.Int).Lsh(high, cut)
	return high, low.Sub(x, low)
}
