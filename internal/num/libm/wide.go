// Package libm has the elementary functions of a C library, to the last bit.
//
// Go's math package is allowed an error of an ulp or more, so that a Ruby
// program would print 10.0 ** -5 or Math.sin(1) with other final digits than it
// does under CRuby. The functions here work with about 68 bits and round once.
// Their results are nearly always the correctly rounded ones, as glibc's are.
//
// Each reduces its argument to a small remainder from an entry in a table, and
// sums a short Taylor series for the remainder. The tables are made on first
// use, by summing the series in full.
package libm

import "math"

// A wide is the unevaluated sum of two floats, lo being less than an ulp of hi.
// It has about 106 bits.
type wide struct{ hi, lo float64 }

// exactSum returns a + b.
func exactSum(a, b float64) wide {
	s := a + b
	v := s - a
	return wide{s, (a - (s - v)) + (b - v)}
}

// orderedSum returns a + b, where a is zero or the larger in magnitude.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// exactProduct returns a * b. The conversion stops the compiler from fusing the
// product into a later sum.
func exactProduct(a, b float64) wide {
	p := float64(a * b)
	return wide{p, math.FMA(a, b, -p)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := exactSum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) mul(b wide) wide {
	p := exactProduct(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) scale(b float64) wide {
	p := exactProduct(a.hi, b)
	return orderedSum(p.hi, p.lo+a.lo*b)
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return orderedSum(q, a.add(b.scale(-q)).hi/b.hi)
}

func (a wide) sqrt() wide {
	r := math.Sqrt(a.hi)
	return orderedSum(r, (math.FMA(-r, r, a.hi)+a.lo)/(2*r))
}

// taylor sums term + term*x/(n+1) + ..., taking every step-th term of the
// exponential series; x is already raised to the power step.
func taylor(term, x wide, n, step int) wide {
	total := term
	for math.Abs(term.hi) > 0x1p-100 {
		divisor := 1
		for range step {
			n++
			divisor *= n
		}
		term = term.mul(x).div(wide{hi: float64(divisor)})
		total = total.add(term)
	}
	return total
}

// Hypot returns the square root of x*x + y*y.
func Hypot(x, y float64) float64 {
	larger := max(math.Abs(x), math.Abs(y))
	if !(larger > 0x1p-400 && larger < 0x1p400) {
		return math.Hypot(x, y)
	}
	return exactProduct(x, x).add(exactProduct(y, y)).sqrt().hi
}

// Cbrt returns the cube root of x, after the step of Newton's method that CRuby
// adds to glibc's.
func Cbrt(x float64) float64 {
	r := math.Cbrt(x)
	if !ordinary(math.Abs(r)) {
		return r
	}
	return (2*r + x/r/r) / 3
}
