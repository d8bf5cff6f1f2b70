package libm

import (
	"math"
	"sync"
)

// Go's constants are exact, so subtracting the rounded value gives the rest.
const (
	ln2Hi   = 0x1.62e42fefa39efp-1
	log2EHi = 0x1.71547652b82fep0
)

var (
	ln2   = wide{ln2Hi, math.Ln2 - ln2Hi}
	log2E = wide{log2EHi, math.Log2E - log2EHi}
)

// powersOfTwo[j] is 2 ** (j/64).
var powersOfTwo = sync.OnceValue(func() *[64]wide {
	step := taylor(wide{hi: 1}, ln2.scale(1.0/64), 0, 1)
	table := &[64]wide{{hi: 1}}
	for j := 1; j < len(table); j++ {
		table[j] = table[j-1].mul(step)
	}
	return table
})

// nearest rounds a float of moderate size to an integer.
func nearest(x float64) float64 { return float64(x+0x1.8p52) - 0x1.8p52 }

func exp(x wide) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	k := nearest(x.hi * (64 / math.Ln2))
	r := exactSum(math.FMA(-k, ln2Hi/64, x.hi), x.lo-k*(ln2.lo/64))
	h := r.hi
	tail := r.lo + h*h*(1.0/2+h*(1.0/6+h*(1.0/24+h*(1.0/120+h*(1.0/720+h*(1.0/5040))))))
	base := powersOfTwo()[int(k)&63]
	p := exactProduct(base.hi, h)
	s := orderedSum(base.hi, p.hi)
	y := s.hi + (s.lo + p.lo + base.lo + base.lo*h + base.hi*tail)
	if e := int(k) >> 6; -1022 < e && e < 1023 {
		return y * math.Float64frombits(uint64(e+1023)<<52)
	}
	return math.Ldexp(y, int(k)>>6)
}

// Exp returns e ** x.
func Exp(x float64) float64 {
	if x != x {
		return x
	}
	return exp(wide{hi: x})
}

// A logEntry serves the numbers near j/128, for j from 96 to 192.
type logEntry struct {
	inverse float64 // about 128/j
	log     wide    // of 1/inverse
}

var logTable = sync.OnceValue(func() *[97]logEntry {
	table := new([97]logEntry)
	for i := range table {
		inverse := 128 / float64(i+96)
		// One step of Newton's method doubles the bits of Go's logarithm.
		guess := wide{hi: -math.Log(inverse)}
		excess := taylor(wide{hi: 1}, guess, 0, 1).scale(inverse).add(wide{hi: -1})
		table[i] = logEntry{inverse, guess.add(excess.neg())}
	}
	return table
})

// log returns the logarithm of a positive finite x.
func log(x float64) wide {
	e := 0
	if x < 0x1p-1022 {
		x, e = x*0x1p54, -54
	}
	// Split x into 2**e * m, with m from 0.75 up to 1.5.
	bits := math.Float64bits(x)
	shift := int64(bits-math.Float64bits(0.75)) >> 52
	m := math.Float64frombits(bits - uint64(shift)<<52)
	entry := &logTable()[int(m*128+0.5)-96]
	p := exactProduct(m, entry.inverse)
	r := exactSum(p.hi-1, p.lo)
	h := r.hi
	square := exactProduct(h, h)
	tail := square.hi * h * (1.0/3 - h*(1.0/4-h*(1.0/5-h*(1.0/6-h*(1.0/7-h*(1.0/8-h*(1.0/9)))))))
	series := orderedSum(h, -square.hi/2)
	series.lo += r.lo - r.lo*h - square.lo/2 + tail
	return ln2.scale(float64(e + int(shift))).add(entry.log).add(series)
}

func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return log(x).mul(log2E).hi
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	// glibc rounds the shares of the exponent and of the mantissa separately.
	const log2Hi = 0x1.34413509f6p-2
	m, e := math.Frexp(x)
	if e > 0 {
		m, e = 2*m, e-1
	}
	k := float64(e)
	return float64(k*(math.Ln2/math.Ln10-log2Hi)) + float64(math.Log10E*log(m).hi) + k*log2Hi
}

// Pow returns x ** y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case !ordinary(math.Abs(x)) || !(math.Abs(y) < 0x1p64) || y == 0 || y == 1 || y == 0.5:
		return math.Pow(x, y)
	case x > 0:
		return exp(log(x).scale(y))
	case y != math.Trunc(y):
		return math.NaN()
	case y/2 != math.Trunc(y/2):
		return -Pow(-x, y)
	}
	return Pow(-x, y)
}

// The hyperbolic functions are not rounded correctly by C libraries either.
// They use the customary identities, and so make the customary errors.

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	a, half := math.Abs(x), math.Copysign(0.5, x)
	if !(a < 22) {
		return half * 2 * halfExp(a)
	}
	t := math.Expm1(a)
	if a < 1 {
		return half * (2*t - t*t/(t+1))
	}
	return half * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < math.Ln2/2:
		t := math.Expm1(a)
		return 1 + t*t/(2*(1+t))
	case a < 22:
		t := Exp(a)
		return t/2 + 0.5/t
	default:
		return halfExp(a)
	}
}

// halfExp returns e**x / 2, which may be finite where e**x is not.
func halfExp(x float64) float64 {
	if !ordinary(x) {
		return x
	}
	return exp(wide{hi: x}.add(ln2.neg()))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 1:
		t := math.Expm1(-2 * a)
		return math.Copysign(t/(t+2), x)
	case a < 22:
		return math.Copysign(1-2/(math.Expm1(2*a)+2), x)
	}
	return math.Tanh(x)
}
