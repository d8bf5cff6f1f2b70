package numeric

import (
	"cmp"
	"math"

	"github.com/garv-vm/garv/internal/num/libm"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Complex is a pair of real numbers, of any classes.
type Complex struct {
	object.Header
	Re, Im Value
}

var complexType = object.NewType[Complex]()

// AsComplex returns the Complex that v is, if it is one.
func AsComplex(v Value) (*Complex, bool) { return complexType.Of(v) }

// NewComplex returns re + im*i, for real numbers re and im.
func NewComplex(re, im Value) Value { return newComplex(nil, re, im) }

func newComplex(class *object.Class, re, im Value) Value {
	z := complexType.New(class)
	z.Re, z.Im = re, im
	return z.Value().Freeze()
}

func installComplex(m *vm.VM) {
	class := m.DefineClass("Complex", m.Classes.Numeric)
	class.Allocator = nil
	m.SetKindClass(complexType.Kind(), class)
	m.DefineConstant(class, "I", NewComplex(zero, one))
	m.Methods(class, defineComplex)
	m.Library.NewComplex = func(_ *vm.Thread, re, im Value) Value { return NewComplex(re, im) }
}

func defineComplex(c *vm.Methods) {
	s := c.Singleton()
	s.Undef("new", "allocate")
	s.Define("polar", vm.Ranged(1, 2, complexFromPolar))
	s.Define("rectangular", vm.Ranged(1, 2, complexFromParts), "rect")

	c.Undef("%", "<", "<=", ">", ">=", "between?", "ceil", "clamp", "div", "divmod", "floor", "i",
		"modulo", "negative?", "positive?", "remainder", "round", "step", "truncate")
	c.Define("*", vm.Fixed1(complexTimes).Leaf())
	c.Define("**", vm.Fixed1(complexPower).Leaf())
	c.Define("+", vm.Fixed1(complexPlus).Leaf())
	c.Define("-", vm.Fixed1(complexMinus).Leaf())
	c.Define("-@", vm.Fixed0(complexNegate).Leaf())
	c.Define("/", vm.Fixed1(complexDivide).Leaf(), "quo")
	c.Define("<=>", vm.Fixed1(complexCompare).Leaf())
	c.Define("==", vm.Fixed1(complexEqual).Leaf())
	c.Define("abs", vm.Fixed0(complexAbs).Leaf(), "magnitude")
	c.Define("abs2", vm.Fixed0(complexAbs2).Leaf())
	c.Define("arg", vm.Fixed0(complexArg).Leaf(), "angle", "phase")
	c.Define("coerce", vm.Fixed1(complexCoerce).Leaf())
	c.Define("conjugate", vm.Fixed0(complexConjugate).Leaf(), "conj")
	c.Define("denominator", vm.Fixed0(complexDenominator).Leaf())
	c.Define("eql?", vm.Fixed1(complexEql).Leaf())
	c.Define("fdiv", vm.Fixed1(complexFdiv).Leaf())
	c.Define("finite?", vm.Fixed0(complexFinite).Leaf())
	c.Define("hash", vm.Fixed0(complexHash).Leaf())
	c.Define("imaginary", vm.Fixed0(complexImaginary).Leaf(), "imag")
	c.Define("infinite?", vm.Fixed0(complexInfinite).Leaf())
	c.Define("inspect", vm.Fixed0(complexInspect).Leaf())
	c.Private("marshal_dump", vm.Fixed0(complexRectangular).Leaf())
	c.Define("numerator", vm.Fixed0(complexNumerator).Leaf())
	c.Define("polar", vm.Fixed0(complexPolar).Leaf())
	c.Define("rationalize", vm.Ranged(0, 1, complexRationalize).Leaf())
	c.Define("real", vm.Fixed0(complexReal).Leaf())
	c.Define("real?", vm.Fixed0(returnFalse).Leaf())
	c.Define("rectangular", vm.Fixed0(complexRectangular).Leaf(), "rect")
	c.Define("to_c", vm.Fixed0(returnSelf).Leaf())
	c.Define("to_f", vm.Fixed0(complexToF).Leaf())
	c.Define("to_i", vm.Fixed0(complexToI).Leaf())
	c.Define("to_r", vm.Fixed0(complexToR).Leaf())
	c.Define("to_s", vm.Fixed0(complexToS).Leaf())
}

// with returns a Complex of the same class as z.
func (z *Complex) with(re, im Value) Value { return newComplex(z.OwnClass(), re, im) }

// isReal reports whether v is a Numeric that says it is real.
func isReal(t *vm.Thread, v Value) (bool, error) {
	if v.IsInteger() || v.IsFloat() || isRational(v) {
		return true, nil
	}
	if !IsNumeric(t, v) {
		return false, nil
	}
	return truth(t.Call(v, object.Intern("real?")))
}

// realPart checks an argument that is to be a part of a Complex.
func realPart(t *vm.Thread, v Value) (Value, error) {
	c := calculation{t: t}
	if z, ok := AsComplex(v); ok && c.test(isZero, z.Im) {
		return z.Re, nil
	}
	if !c.test(isReal, v) && c.err == nil {
		c.err = t.TypeError("not a real")
	}
	return c.result(v)
}

func complexFromParts(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	c := calculation{t: t}
	re, im := c.unary(realPart, args[0]), zero
	if len(args) > 1 {
		im = c.unary(realPart, args[1])
	}
	return c.result(newComplex(class, re, im))
}

func complexFromPolar(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	c := calculation{t: t}
	size, angle := c.unary(realPart, args[0]), zero
	if len(args) > 1 {
		angle = c.unary(realPart, args[1])
	}
	re, im := c.polar(size, angle)
	return c.result(newComplex(class, re, im))
}

func complexReal(_ *vm.Thread, self *Complex) (Value, error)      { return self.Re, nil }
func complexImaginary(_ *vm.Thread, self *Complex) (Value, error) { return self.Im, nil }

func complexRectangular(_ *vm.Thread, self *Complex) (Value, error) {
	return pair(self.Re, self.Im), nil
}

// abs is exact on an axis, if both parts are.
func (c *calculation) abs(z *Complex) Value {
	switch {
	case z.Re.IsFloat() || z.Im.IsFloat():
	case c.test(isZero, z.Re):
		return c.call(z.Im, idAbs)
	case c.test(isZero, z.Im):
		return c.call(z.Re, idAbs)
	}
	return object.Float(libm.Hypot(c.float(z.Re), c.float(z.Im)))
}

func complexAbs(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	return c.result(c.abs(self))
}

func arcTangent(t *vm.Thread, y, x Value) (Value, error) { return mathAtan2(t, object.Nil, y, x) }

func complexArg(t *vm.Thread, self *Complex) (Value, error) {
	return arcTangent(t, self.Im, self.Re)
}

func complexPolar(t *vm.Thread, self *Complex) (Value, error) {
	size, err := complexAbs(t, self)
	if err != nil {
		return object.Nil, err
	}
	angle, err := complexArg(t, self)
	return pair(size, angle), err
}

func complexEqual(t *vm.Thread, self *Complex, other Value) (Value, error) {
	c := calculation{t: t}
	if z, ok := AsComplex(other); ok {
		return c.result(object.Bool(c.equal(self.Re, z.Re) && c.equal(self.Im, z.Im)))
	}
	if c.test(isReal, other) {
		return c.result(object.Bool(c.equal(self.Re, other) && c.test(isZero, self.Im)))
	}
	return c.result(object.Bool(c.equal(other, self.Value())))
}

func complexEql(t *vm.Thread, self *Complex, other Value) (Value, error) {
	z, ok := AsComplex(other)
	if !ok || t.RealClassOf(self.Re) != t.RealClassOf(z.Re) || t.RealClassOf(self.Im) != t.RealClassOf(z.Im) {
		return object.False, nil
	}
	return complexEqual(t, self, other)
}

func complexCompare(t *vm.Thread, self *Complex, other Value) (Value, error) {
	if !IsNumeric(t, other) {
		return CoerceCompare(t, self.Value(), idCompare, other)
	}
	c := calculation{t: t}
	if !c.test(isZero, self.Im) {
		return object.Nil, c.err
	}
	if z, ok := AsComplex(other); ok {
		if other = z.Re; !c.test(isZero, z.Im) {
			return object.Nil, c.err
		}
	} else if !c.test(isReal, other) {
		return object.Nil, c.err
	}
	return t.Call(self.Re, idCompare, other)
}

func complexHash(t *vm.Thread, self *Complex) (Value, error) {
	re, err := t.HashOf(self.Re)
	if err != nil {
		return object.Nil, err
	}
	im, err := t.HashOf(self.Im)
	return hashValue(object.MixHash(object.MixHash('i', re), im)), err
}

func complexCoerce(t *vm.Thread, self *Complex, other Value) (Value, error) {
	if z, ok := AsComplex(other); ok {
		return pair(z.Value(), self.Value()), nil
	}
	if ok, err := isReal(t, other); ok || err != nil {
		return pair(self.with(other, zero), self.Value()), err
	}
	return object.Nil, t.TypeError("%s can't be coerced into %s", t.ClassName(other), t.ClassName(self.Value()))
}

func complexFinite(t *vm.Thread, self *Complex) (Value, error) {
	c, name := calculation{t: t}, object.Intern("finite?")
	return c.result(object.Bool(c.call(self.Re, name).Truthy() && c.call(self.Im, name).Truthy()))
}

func complexInfinite(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	if c.call(self.Re, idInfinite).Truthy() || c.call(self.Im, idInfinite).Truthy() {
		return one, c.err
	}
	return object.Nil, c.err
}

func complexDenominator(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	return c.result(c.call(c.call(self.Re, idDenominator), object.Intern("lcm"), c.call(self.Im, idDenominator)))
}

func complexNumerator(t *vm.Thread, self *Complex) (Value, error) {
	common, err := complexDenominator(t, self)
	c := calculation{t, err}
	scale := func(part Value) Value {
		return c.mul(c.call(part, idNumerator), c.apply(Div, common, c.call(part, idDenominator)))
	}
	return c.result(self.with(scale(self.Re), scale(self.Im)))
}

// convert calls a method of the real part, if there is exactly no imaginary part.
func (z *Complex) convert(t *vm.Thread, target string, method *object.Symbol, args ...Value) (Value, error) {
	c := calculation{t: t}
	if !c.test(isZero, z.Im) || z.Im.IsFloat() && method != idToR {
		return object.Nil, cmp.Or(c.err, t.RangeError("can't convert %s into %s", c.text(z, idToS).View(), target))
	}
	return t.Call(z.Re, method, args...)
}

func complexToF(t *vm.Thread, self *Complex) (Value, error) { return self.convert(t, "Float", idToF) }
func complexToI(t *vm.Thread, self *Complex) (Value, error) { return self.convert(t, "Integer", idToI) }

func complexToR(t *vm.Thread, self *Complex) (Value, error) {
	return self.convert(t, "Rational", idToR)
}

func complexRationalize(t *vm.Thread, self *Complex, args []Value) (Value, error) {
	return self.convert(t, "Rational", object.Intern("rationalize"), args...)
}

var idToS = object.Intern("to_s")

// text writes z with its parts as show, which is to_s or inspect, gives them.
func (c *calculation) text(z *Complex, show *object.Symbol) *object.String {
	text := object.NewString(nil, charset.USASCII)
	write := func(part Value) {
		if shown, ok := c.call(part, show).AsString(); ok && c.err == nil {
			c.err = c.t.AppendString(text, shown)
		}
	}
	write(z.Re)
	negative := z.Im.IsFloat() && math.Signbit(z.Im.Float()) && !math.IsNaN(z.Im.Float())
	if !z.Im.IsFloat() {
		negative = c.call(z.Im, idLess, zero).Truthy()
	}
	if negative {
		text.AppendText("-")
	} else {
		text.AppendText("+")
	}
	write(c.call(z.Im, idAbs))
	if last := text.Bytes()[text.Len()-1]; last < '0' || last > '9' {
		text.AppendText("*")
	}
	text.AppendText("i")
	return text
}

func complexToS(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	return c.result(c.text(self, idToS).Value())
}

func complexInspect(t *vm.Thread, self *Complex) (Value, error) {
	c := calculation{t: t}
	text := c.text(self, object.Intern("inspect"))
	return c.result(object.StringIn("("+text.View()+")", text.Encoding()).Value())
}
