package numeric

import (
	"cmp"
	"math"

	"github.com/garv-vm/garv/internal/num/libm"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The parts of a Complex keep their classes where they can: adding an exact 0
// or multiplying by an exact 1 changes nothing, not even the sign of a zero.

func (c *calculation) plus(a, b Value) Value {
	switch {
	case a == zero:
		return b
	case b == zero && (a.IsInteger() || a.IsFloat()):
		return a
	}
	return c.add(a, b)
}

func (c *calculation) times(a, b Value) Value {
	switch {
	case a == one:
		return b
	case b == one && (a.IsInteger() || a.IsFloat()):
		return a
	case a.IsInteger() && b == zero:
		return zero
	}
	return c.mul(a, b)
}

// timesSafely takes an infinity times zero to be zero, not NaN.
func (c *calculation) timesSafely(a, b Value) Value {
	tame := func(v, other Value) Value {
		if v.IsFloat() && math.IsInf(v.Float(), 0) && c.test(isZero, other) {
			return object.Float(math.Copysign(1, v.Float()))
		}
		return v
	}
	return c.times(tame(a, b), tame(b, a))
}

func (c *calculation) product(a, b, x, y Value) (re, im Value) {
	return c.sub(c.timesSafely(a, x), c.timesSafely(b, y)), c.plus(c.timesSafely(a, y), c.timesSafely(b, x))
}

// polar returns the parts of the number with a size and an angle. It is exact on the axes.
func (c *calculation) polar(size, angle Value) (re, im Value) {
	switch none := object.Float(0); {
	case c.test(isZero, size) || c.test(isZero, angle):
		return size, none
	case angle == object.Float(math.Pi):
		return c.unary(Neg, size), none
	case angle == object.Float(math.Pi/2):
		return none, size
	case angle == object.Float(math.Pi/2*3):
		return none, c.unary(Neg, size)
	}
	radians := c.float(angle)
	return c.times(size, object.Float(libm.Cos(radians))), c.times(size, object.Float(libm.Sin(radians)))
}

// polarInHalfTurns is polar for an angle of turns * π.
func polarInHalfTurns(size, turns float64) Value {
	whole, fraction := math.Modf(turns)
	if math.Abs(fraction) == 0.5 {
		if (math.Mod(whole, 2) != 0) == (fraction > 0) {
			size = -size
		}
		return NewComplex(object.Float(0), object.Float(size))
	}
	return NewComplex(object.Float(size*libm.Cos(turns*math.Pi)), object.Float(size*libm.Sin(turns*math.Pi)))
}

// coerced evaluates an operator whose operand is neither a Complex nor real.
func (c *calculation) coerced(z *Complex, operator *object.Symbol, other Value) (Value, error) {
	if c.err != nil {
		return object.Nil, c.err
	}
	return CoerceBinary(c.t, z.Value(), operator, other)
}

func complexPlus(t *vm.Thread, self *Complex, other Value) (Value, error) {
	c := calculation{t: t}
	if z, ok := AsComplex(other); ok {
		return c.result(self.with(c.plus(self.Re, z.Re), c.plus(self.Im, z.Im)))
	}
	if c.test(isReal, other) {
		return c.result(self.with(c.plus(self.Re, other), self.Im))
	}
	return c.coerced(self, idPlus, other)
}

func complexMinus(t *vm.Thread, self *Complex, other Value) (Value, error) {
	c := calculation{t: t}
	if z, ok := AsComplex(other); ok {
		return c.result(self.with(c.sub(self.Re, z.Re), c.sub(self.Im, z.Im)))
	}
	if c.test(isReal, other) {
		return c.result(self.with(c.sub(self.Re, other), self.Im))
	}
	return c.coerced(self, idMinus, other)
}

func complexTimes(t *vm.Thread, self *Complex, other Value) (Value, error) {
	c := calculation{t: t}
	if z, ok := AsComplex(other); ok {
		return c.result(self.with(c.product(self.Re, self.Im, z.Re, z.Im)))
	}
	if c.test(isReal, other) {
		return c.result(self.with(c.times(self.Re, other), c.times(self.Im, other)))
	}
	return c.coerced(self, idTimes, other)
}

func complexDivide(t *vm.Thread, self *Complex, other Value) (Value, error) {
	return self.divide(t, idQuo, other)
}

func complexFdiv(t *vm.Thread, self *Complex, other Value) (Value, error) {
	return self.divide(t, idFdiv, other)
}

// divide follows Smith's method, which scales by the larger part of the divisor so as not to overflow.
func (z *Complex) divide(t *vm.Thread, operator *object.Symbol, other Value) (Value, error) {
	c := calculation{t: t}
	over := func(a, b Value) Value { return c.call(a, operator, b) }
	re, im := z.Re, z.Im
	switch w, ok := AsComplex(other); {
	case ok && c.call(c.call(w.Re, idAbs), idGreater, c.call(w.Im, idAbs)).Truthy():
		ratio := over(w.Im, w.Re)
		other = c.times(w.Re, c.plus(one, c.times(ratio, ratio)))
		re, im = c.plus(re, c.times(im, ratio)), c.sub(im, c.times(re, ratio))
	case ok:
		ratio := over(w.Re, w.Im)
		other = c.times(w.Im, c.plus(one, c.times(ratio, ratio)))
		re, im = c.plus(c.times(re, ratio), im), c.sub(c.times(im, ratio), re)
	case !c.test(isReal, other):
		return c.coerced(z, operator, other)
	}
	return c.result(z.with(Simplify(over(re, other)), Simplify(over(im, other))))
}

func complexNegate(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	return c.result(self.with(c.unary(Neg, self.Re), c.unary(Neg, self.Im)))
}

func complexConjugate(t *vm.Thread, self *Complex) (Value, error) {
	im, err := Neg(t, self.Im)
	return self.with(self.Re, im), err
}

func complexAbs2(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	return c.result(c.plus(c.times(self.Re, self.Re), c.times(self.Im, self.Im)))
}

func complexPower(t *vm.Thread, self *Complex, other Value) (Value, error) {
	c := calculation{t: t}
	if w, ok := AsComplex(other); isExactZero(other) || ok && c.test(isZero, w.Re) && c.test(isZero, w.Im) {
		return self.with(one, zero), nil
	}
	other = withoutZeroPart(Simplify(other))
	switch {
	case other == one:
		return self.with(self.Re, self.Im), nil
	case other.IsInteger():
		if re, im, ok := c.compassPower(self, other); ok {
			return c.result(self.with(re, im))
		}
		if isFixnum(other) {
			return c.result(self.with(c.wholePower(self, other.Int())))
		}
	}
	w, isComplex := AsComplex(other)
	if !isComplex && !c.test(isReal, other) {
		return c.coerced(self, idPower, other)
	}
	size, angle := c.abs(self), c.apply(arcTangent, self.Im, self.Re)
	if !isComplex {
		return c.result(self.with(c.polar(c.apply(Pow, size, other), c.times(angle, other))))
	}
	log := object.Float(libm.Log(c.float(size)))
	size = object.Float(libm.Exp(c.float(c.sub(c.times(w.Re, log), c.times(w.Im, angle)))))
	return c.result(self.with(c.polar(size, c.plus(c.times(angle, w.Re), c.times(w.Im, log)))))
}

// compass lists the signs of the parts at each eighth of a turn.
var compass = [8][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

// compassPower raises a number on an axis or a diagonal, whose powers stay on them.
func (c *calculation) compassPower(z *Complex, n Value) (re, im Value, ok bool) {
	size, point := z.Im, 0
	switch {
	case c.test(isZero, z.Im):
		size = z.Re
	case c.test(isZero, z.Re):
		point = 2
	case c.equal(z.Re, z.Im):
		point = 1
	case c.equal(z.Re, c.unary(Neg, z.Im)):
		point = 3
	default:
		return re, im, false
	}
	if c.test(isNegative, size) {
		size, point = c.unary(Neg, size), point+4
	}
	if point%2 == 0 {
		size = c.apply(Pow, size, n)
	} else if power := c.apply(Pow, c.mul(c.mul(object.Int(2), size), size), intShift(n, -1)); isOdd(n) {
		size = c.mul(power, size)
	} else {
		size = power
	}
	turned := intMod(IntMul(n, object.Int(point)), object.Int(len(compass)))
	signs, parts := compass[turned.Int()], [3]Value{c.unary(Neg, size), zero, size}
	return parts[1+signs[0]], parts[1+signs[1]], true
}

// wholePower squares and multiplies.
func (c *calculation) wholePower(z *Complex, n int) (re, im Value) {
	if n < 0 {
		inverse, ok := AsComplex(c.apply(Quo, one, z.Value()))
		if !ok {
			return re, im
		}
		z, n = inverse, -n
	}
	x, y := z.Re, z.Im
	re, im = x, y
	for n--; n > 0 && c.err == nil; n-- {
		for ; n%2 == 0 && c.err == nil; n /= 2 {
			x, y = c.sub(c.times(x, x), c.times(y, y)), c.times(c.times(object.Int(2), x), y)
			c.err = cmp.Or(c.err, c.t.Poll(), checkGrowth(c.t, x, n/2), checkGrowth(c.t, y, n/2))
		}
		re, im = c.product(re, im, x, y)
	}
	return re, im
}

// checkGrowth refuses to go on with a power if an exact part has begun to grow, and would end too large.
func checkGrowth(t *vm.Thread, part Value, exponent int) error {
	if num, den, exact := Fraction(part); exact && !(num.IsInt() && den.IsInt()) {
		return checkPower(t, max(magnitudeBits(num), magnitudeBits(den)), exponent, maxPowerBits)
	}
	return nil
}
