package libm

import "math"

// Gamma returns the gamma function of x.
func Gamma(x float64) float64 {
	if !(math.Abs(x) > 0x1p-500 && -165 < x && x < 172) || x < 0 && x == math.Trunc(x) {
		return math.Gamma(x)
	}
	// Stirling's series needs a large argument, and gamma(z) is gamma(z+1) / z.
	z, product := wide{hi: x}, wide{hi: 1}
	for z.hi < 20 {
		product, z = product.mul(z), z.add(wide{hi: 1})
		if math.Abs(product.hi) > 0x1p1000 {
			return math.Gamma(x)
		}
	}
	const halfLog2Pi, halfLog2PiHi = 0.91893853320467274178032973640561764, 0x1.d67f1c864beb5p-1
	w := 1 / (z.hi * z.hi)
	tail := w / z.hi * (-1.0/360 + w*(1.0/1260+w*(-1.0/1680+w*(1.0/1188+w*(-691.0/360360+w*(1.0/156))))))
	series := wide{hi: 1}.div(z.scale(12)).add(wide{hi: tail}).add(wide{halfLog2PiHi, halfLog2Pi - halfLog2PiHi})
	logarithm := z.add(wide{hi: -0.5}).mul(logOfSize(z)).add(z.neg()).add(series).add(logOfSize(product).neg())
	return math.Copysign(exp(logarithm), product.hi)
}

// logOfSize returns the logarithm of the magnitude of a.
func logOfSize(a wide) wide { return log(math.Abs(a.hi)).add(wide{hi: a.lo / a.hi}) }
