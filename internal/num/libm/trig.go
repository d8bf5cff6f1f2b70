package libm

import (
	"math"
	"math/big"
	"sync"
)

// A quarter turn, in three parts.
const (
	quarter1 = 0x1.921fb54442d18p0
	quarter2 = 0x1.1a62633145c07p-54
	quarter3 = math.Pi/2 - quarter1 - quarter2
)

// sines[j] holds the sine and cosine of j/64.
var sines = sync.OnceValue(func() *[52][2]wide {
	table := new([52][2]wide)
	for j := range table {
		x := float64(j) / 64
		table[j] = [2]wide{taylor(wide{hi: x}, wide{hi: -x * x}, 1, 2), taylor(wide{hi: 1}, wide{hi: -x * x}, 0, 2)}
	}
	return table
})

// reduce splits a finite x into quarter turns and a remainder of at most an eighth.
func reduce(x float64) (quarters int, r wide) {
	if math.Abs(x) > 1<<30 {
		return reduceHuge(x)
	}
	k := nearest(x * (2 / math.Pi))
	if k == 0 {
		return 0, wide{hi: x}
	}
	p := exactProduct(-k, quarter2)
	r = exactSum(math.FMA(-k, quarter1, x), p.hi)
	return int(k), orderedSum(r.hi, r.lo+p.lo-k*quarter3)
}

// hugeBits is enough bits of pi to reduce the largest float.
const hugeBits = 1280

// hugeQuarter is a quarter turn times 2**hugeBits, by Machin's formula.
var hugeQuarter = sync.OnceValue(func() *big.Int {
	arccot := func(x, factor int64) *big.Int {
		total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(factor), hugeBits)
		power.Quo(power, big.NewInt(x))
		for n := int64(1); power.Sign() != 0; n += 2 {
			total.Add(total, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-x*x))
		}
		return total
	}
	return new(big.Int).Sub(arccot(5, 8), arccot(239, 2))
})

func reduceHuge(x float64) (int, wide) {
	quarter := hugeQuarter()
	eighth := new(big.Int).Rsh(quarter, 1)
	n, _ := new(big.Float).SetMantExp(big.NewFloat(x), hugeBits).Int(nil)
	k, rest := new(big.Int).DivMod(n.Add(n, eighth), quarter, new(big.Int))
	r := new(big.Float).SetInt(rest.Sub(rest, eighth))
	hi, _ := r.SetMantExp(r, -hugeBits).Float64()
	lo, _ := r.Sub(r, big.NewFloat(hi)).Float64()
	return int(k.Bit(0) + 2*k.Bit(1)), wide{hi, lo}
}

// sine returns the sine of so many quarter turns plus r.
func sine(quarters int, r wide) wide {
	negative := quarters&2 != 0
	if r.hi < 0 {
		r, negative = r.neg(), negative != (quarters&1 == 0)
	}
	j := int(r.hi*64 + 0.5)
	entry := &sines()[j]
	// The function and its derivative at j/64.
	f, slope := entry[0], entry[1]
	if quarters&1 != 0 {
		f, slope = slope, f.neg()
	}
	h := r.hi - float64(j)/64
	z := h * h
	sinTail := r.lo - h*z*(1.0/6-z*(1.0/120-z*(1.0/5040)))
	cosTail := -h*r.lo - z*(1.0/2-z*(1.0/24-z*(1.0/720)))
	p := exactProduct(slope.hi, h)
	s := orderedSum(f.hi, p.hi)
	y := orderedSum(s.hi, s.lo+p.lo+f.lo+slope.lo*h+slope.hi*sinTail+f.hi*cosTail)
	if negative {
		return y.neg()
	}
	return y
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Sin(x)
	}
	return sine(reduce(x)).hi
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Cos(x)
	}
	quarters, r := reduce(x)
	return sine(quarters+1, r).hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Tan(x)
	}
	quarters, r := reduce(x)
	return sine(quarters, r).div(sine(quarters+1, r)).hi
}

// angle corrects Go's angle of the point (x, y) by a step of Newton's method.
func angle(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if a, b := math.Abs(x.hi), math.Abs(y.hi); !(min(a, b) > 0x1p-400 && max(a, b) < 0x1p400) {
		return guess
	}
	quarters, r := reduce(guess)
	sin, cos := sine(quarters, r), sine(quarters+1, r)
	return guess + y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return angle(wide{hi: y}, wide{hi: x}) }

// Atan returns the arc tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg returns the square root of 1 - x*x.
func otherLeg(x float64) wide {
	if math.Abs(x) == 1 {
		return wide{}
	}
	return exactSum(1, x).mul(exactSum(1, -x)).sqrt()
}

// Asin returns the arc sine of x.
func Asin(x float64) float64 { return angle(wide{hi: x}, otherLeg(x)) }

// Acos returns the arc cosine of x.
func Acos(x float64) float64 { return angle(otherLeg(x), wide{hi: x}) }
