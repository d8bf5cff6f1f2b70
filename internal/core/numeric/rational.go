package numeric

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Rational is a fraction of Integers in lowest terms. Den is positive.
type Rational struct {
	object.Header
	Num, Den Value
}

var rationalType = object.NewType[Rational]()

// AsRational returns the Rational that v is, if it is one.
func AsRational(v Value) (*Rational, bool) { return rationalType.Of(v) }

func isRational(v Value) bool { return v.Is(rationalType.Kind()) }

// NewRational returns num/den, for any Integers but a den of zero.
func NewRational(num, den Value) Value {
	gcd := intGCD(num, den)
	if IntSign(den) < 0 {
		gcd = IntNeg(gcd)
	}
	return rawRational(intDiv(num, gcd), intDiv(den, gcd))
}

func checkedRational(t *vm.Thread, num, den Value) (Value, error) {
	if den == zero {
		return object.Nil, t.ZeroDivisionError()
	}
	return NewRational(num, den), nil
}

// rawRational takes parts that are in lowest terms already.
func rawRational(num, den Value) Value {
	r := rationalType.New(nil)
	r.Num, r.Den = num, den
	return r.Value().Freeze()
}

// Fraction returns the parts of an Integer or a Rational.
func Fraction(v Value) (num, den Value, ok bool) {
	if r, ok := AsRational(v); ok {
		return r.Num, r.Den, true
	}
	return v, one, v.IsInteger()
}

// Simplify turns a whole Rational into an Integer, and leaves all else as it is.
func Simplify(v Value) Value {
	if r, ok := AsRational(v); ok && r.Den == one {
		return r.Num
	}
	return v
}

// Float returns the nearest Float.
func (r *Rational) Float() float64 { return intRatio(r.Num, r.Den) }

func installRational(m *vm.VM) {
	class := m.DefineClass("Rational", m.Classes.Numeric)
	class.Allocator = nil
	m.SetKindClass(rationalType.Kind(), class)
	m.Methods(class, defineRational)
	m.Library.NewRational = func(_ *vm.Thread, num, den Value) Value { return rawRational(num, den) }
}

func defineRational(c *vm.Methods) {
	c.Singleton().Undef("new", "allocate")

	c.Define("*", vm.Fixed1(rationalTimes).Leaf())
	c.Define("**", vm.Fixed1(rationalPower).Leaf())
	c.Define("+", vm.Fixed1(rationalPlus).Leaf())
	c.Define("-", vm.Fixed1(rationalMinus).Leaf())
	c.Define("-@", vm.Fixed0(rationalNegate).Leaf())
	c.Define("/", vm.Fixed1(rationalDivide).Leaf(), "quo")
	c.Define("<=>", vm.Fixed1(rationalCompare).Leaf())
	c.Define("==", vm.Fixed1(rationalEqual).Leaf())
	c.Define("abs", vm.Fixed0(rationalAbs).Leaf(), "magnitude")
	c.Define("coerce", vm.Fixed1(rationalCoerce).Leaf())
	c.Define("denominator", vm.Fixed0(rationalDenominator).Leaf())
	c.Define("fdiv", vm.Fixed1(rationalFdiv).Leaf())
	c.Define("hash", vm.Fixed0(rationalHash).Leaf())
	c.Define("inspect", vm.Fixed0(rationalInspect).Leaf())
	c.Private("marshal_dump", vm.Fixed0(rationalMarshalDump).Leaf())
	c.Define("negative?", vm.Fixed0(rationalNegative).Leaf())
	c.Define("numerator", vm.Fixed0(rationalNumerator).Leaf())
	c.Define("positive?", vm.Fixed0(rationalPositive).Leaf())
	c.Define("rationalize", vm.Ranged(0, 1, rationalRationalize).Leaf())
	c.Define("to_f", vm.Fixed0(rationalToF).Leaf())
	c.Define("to_i", vm.Fixed0(rationalToI).Leaf())
	c.Define("to_r", vm.Fixed0(returnSelf).Leaf())
	c.Define("to_s", vm.Fixed0(rationalToS).Leaf())
	defineRounding(c)
}

// plus adds num/den. Taking out the common factor first keeps the numbers small.
func (r *Rational) plus(num, den Value) Value {
	common := intGCD(r.Den, den)
	own := intDiv(r.Den, common)
	sum := IntAdd(IntMul(r.Num, intDiv(den, common)), IntMul(num, own))
	common = intGCD(sum, common)
	return rawRational(intDiv(sum, common), IntMul(own, intDiv(den, common)))
}

func (r *Rational) times(num, den Value) Value {
	a, b := intGCD(r.Num, den), intGCD(num, r.Den)
	return rawRational(IntMul(intDiv(r.Num, a), intDiv(num, b)), IntMul(intDiv(r.Den, b), intDiv(den, a)))
}

// reciprocal turns over a fraction that is not zero.
func reciprocal(num, den Value) (Value, Value) {
	if IntSign(num) < 0 {
		return IntNeg(den), IntNeg(num)
	}
	return den, num
}

// inexact evaluates an operator whose operand is neither an Integer nor a Rational.
func (r *Rational) inexact(t *vm.Thread, operator *object.Symbol, onFloats func(*vm.Thread, Value, Value) (Value, error), other Value) (Value, error) {
	if other.IsFloat() {
		return onFloats(t, object.Float(r.Float()), other)
	}
	return CoerceBinary(t, r.Value(), operator, other)
}

func rationalPlus(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return self.plus(num, den), nil
	}
	return self.inexact(t, idPlus, floatPlus, other)
}

func rationalMinus(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return self.plus(IntNeg(num), den), nil
	}
	return self.inexact(t, idMinus, floatMinus, other)
}

func rationalTimes(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return self.times(num, den), nil
	}
	return self.inexact(t, idTimes, floatTimes, other)
}

func rationalDivide(t *vm.Thread, self *Rational, other Value) (Value, error) {
	num, den, ok := Fraction(other)
	switch {
	case !ok:
		return self.inexact(t, idDivide, floatDivide, other)
	case num == zero:
		return object.Nil, t.ZeroDivisionError()
	}
	return self.times(reciprocal(num, den)), nil
}

func rationalFdiv(t *vm.Thread, self *Rational, other Value) (Value, error) {
	c := calculation{t: t}
	if c.test(isZero, other) {
		other = object.Float(0)
	}
	if c.err != nil {
		return object.Nil, c.err
	}
	quotient, err := rationalDivide(t, self, other)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(quotient, idToF)
}

func rationalPower(t *vm.Thread, self *Rational, other Value) (Value, error) {
	exponent, root, exact := Fraction(other)
	num, den := self.Num, self.Den
	switch {
	case !exact:
		return self.inexact(t, idPower, floatPower, other)
	case num == zero && IntSign(exponent) < 0:
		return object.Nil, t.ZeroDivisionError()
	case root != one && den == one && (num == zero || num == one):
		return self.Value(), nil
	case root != one:
		return floatPow(self.Float(), intRatio(exponent, root)), nil
	case IntSign(exponent) < 0:
		num, den = reciprocal(num, den)
	}
	c := calculation{t: t}
	exponent = IntAbs(exponent)
	return c.result(rawRational(c.apply(intPow, num, exponent), c.apply(intPow, den, exponent)))
}

func rationalCompare(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return object.Int(IntCmp(IntMul(self.Num, den), IntMul(num, self.Den))), nil
	}
	if other.IsFloat() {
		return builtinCompare(t, object.Float(self.Float()), other)
	}
	return CoerceCompare(t, self.Value(), idCompare, other)
}

func rationalEqual(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return object.Bool(IntCmp(self.Num, num) == 0 && IntCmp(self.Den, den) == 0), nil
	}
	if other.IsFloat() {
		return object.Bool(self.Float() == other.Float()), nil
	}
	return boolean(t.Equal(other, self.Value()))
}

func rationalCoerce(t *vm.Thread, self *Rational, other Value) (Value, error) {
	if num, den, ok := Fraction(other); ok {
		return pair(rawRational(num, den), self.Value()), nil
	}
	if other.IsFloat() {
		return pair(other, object.Float(self.Float())), nil
	}
	z, ok := AsComplex(other)
	switch {
	case !ok:
		return object.Nil, t.TypeError("%s can't be coerced into Rational", t.ClassName(other))
	case !isExactZero(z.Im):
		return pair(other, NewComplex(self.Value(), zero)), nil
	}
	re, err := t.Convert(z.Re, "Rational", idToR, isRational)
	return pair(re, self.Value()), err
}

// isExactZero reports whether v is 0 or 0r.
func isExactZero(v Value) bool { return Simplify(v) == zero }

func rationalNegate(_ *vm.Thread, self *Rational) (Value, error) {
	return rawRational(IntNeg(self.Num), self.Den), nil
}

func rationalAbs(_ *vm.Thread, self *Rational) (Value, error) {
	return rawRational(IntAbs(self.Num), self.Den), nil
}

func rationalNegative(_ *vm.Thread, self *Rational) (Value, error) {
	return object.Bool(IntSign(self.Num) < 0), nil
}

func rationalPositive(_ *vm.Thread, self *Rational) (Value, error) {
	return object.Bool(IntSign(self.Num) > 0), nil
}

func rationalNumerator(_ *vm.Thread, self *Rational) (Value, error)   { return self.Num, nil }
func rationalDenominator(_ *vm.Thread, self *Rational) (Value, error) { return self.Den, nil }

func rationalToF(_ *vm.Thread, self *Rational) (Value, error) {
	return object.Float(self.Float()), nil
}

func rationalToI(_ *vm.Thread, self *Rational) (Value, error) {
	return roundQuotient(self.Num, self.Den, toZero), nil
}

func rationalHash(_ *vm.Thread, self *Rational) (Value, error) {
	num, _ := self.Num.BuiltinHash()
	den, _ := self.Den.BuiltinHash()
	return hashValue(object.MixHash(object.MixHash('/', num), den)), nil
}

func (r *Rational) appendText(dst []byte) []byte {
	return AppendInteger(append(AppendInteger(dst, r.Num, 10), '/'), r.Den, 10)
}

func rationalToS(_ *vm.Thread, self *Rational) (Value, error) {
	return asciiString(self.appendText(nil)), nil
}

func rationalInspect(_ *vm.Thread, self *Rational) (Value, error) {
	return asciiString(append(self.appendText([]byte{'('}), ')')), nil
}

func rationalMarshalDump(_ *vm.Thread, self *Rational) (Value, error) {
	return pair(self.Num, self.Den), nil
}

func rationalRationalize(t *vm.Thread, self *Rational, args []Value) (Value, error) {
	if len(args) == 0 {
		return self.Value(), nil
	}
	return rationalizeWithin(t, rawRational(IntAbs(self.Num), self.Den), IntSign(self.Num) < 0, args[0])
}

// rationalizeWithin returns the simplest fraction no further than tolerance from size, negated or not.
func rationalizeWithin(t *vm.Thread, size Value, negative bool, tolerance Value) (Value, error) {
	c := calculation{t: t}
	tolerance = c.call(tolerance, idAbs)
	low, high := c.sub(size, tolerance), c.add(size, tolerance)
	if c.equal(low, high) {
		size = c.call(size, idToR)
	} else {
		size = c.simplestBetween(low, high)
	}
	if negative {
		size = c.unary(Neg, size)
	}
	return c.result(size)
}

// simplestBetween returns the simplest fraction from low up to high. It follows
// the continued fractions of the bounds for as long as they agree; p/q is the
// convergent so far, and p0/q0 the one before.
func (c *calculation) simplestBetween(low, high Value) Value {
	p0, q0, p, q := zero, one, one, zero
	for {
		term := c.unary((*vm.Thread).ToInteger, c.call(low, object.Intern("ceil")))
		last := c.call(term, idLess, high).Truthy()
		if c.err != nil {
			return object.Nil
		}
		if !last {
			term = IntSub(term, one)
		}
		p0, q0, p, q = p, q, IntAdd(IntMul(term, p), p0), IntAdd(IntMul(term, q), q0)
		if last {
			return c.apply(checkedRational, p, q)
		}
		low, high = c.apply(Quo, one, c.sub(high, term)), c.apply(Quo, one, c.sub(low, term))
	}
}
