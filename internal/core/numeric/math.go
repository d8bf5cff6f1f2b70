package numeric

import (
	"cmp"
	"math"
	"math/big"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/num/libm"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installMath(m *vm.VM) {
	module := m.DefineModule("Math")
	module.DeferConstants(func() {
		m.DefineClass("Math::DomainError", m.Classes.ArgumentError)
		m.DefineConstant(module, "PI", object.Float(math.Pi))
		m.DefineConstant(module, "E", object.Float(math.E))
	})
	m.Methods(module, defineMath)
}

// realFunction is a function of one Float, and the interval where it is defined.
type realFunction struct {
	name      string
	fn        func(float64) float64
	low, high float64
}

func defineMath(c *vm.Methods) {
	inf := math.Inf(1)
	for _, f := range []*realFunction{
		{"acos", libm.Acos, -1, 1},
		{"acosh", acosh, 1, inf},
		{"asin", libm.Asin, -1, 1},
		{"asinh", asinh, -inf, inf},
		{"atan", libm.Atan, -inf, inf},
		{"atanh", math.Atanh, -1, 1},
		{"cbrt", libm.Cbrt, -inf, inf},
		{"cos", libm.Cos, -inf, inf},
		{"cosh", libm.Cosh, -inf, inf},
		{"erf", math.Erf, -inf, inf},
		{"erfc", math.Erfc, -inf, inf},
		{"exp", libm.Exp, -inf, inf},
		{"expm1", math.Expm1, -inf, inf},
		{"sin", libm.Sin, -inf, inf},
		{"sinh", libm.Sinh, -inf, inf},
		{"tan", libm.Tan, -inf, inf},
		{"tanh", libm.Tanh, -inf, inf},
	} {
		c.ModuleFunction(f.name, vm.Fixed1(f.call).Leaf())
	}
	c.ModuleFunction("atan2", vm.Fixed2(mathAtan2).Leaf())
	c.ModuleFunction("frexp", vm.Fixed1(mathFrexp).Leaf())
	c.ModuleFunction("gamma", vm.Fixed1(mathGamma).Leaf())
	c.ModuleFunction("hypot", vm.Fixed2(mathHypot).Leaf())
	c.ModuleFunction("ldexp", vm.Fixed2(mathLdexp).Leaf())
	c.ModuleFunction("lgamma", vm.Fixed1(mathLgamma).Leaf())
	c.ModuleFunction("log", vm.Ranged(1, 2, mathLog).Leaf())
	c.ModuleFunction("log10", vm.Fixed1(mathLog10).Leaf())
	c.ModuleFunction("log1p", vm.Fixed1(mathLog1p).Leaf())
	c.ModuleFunction("log2", vm.Fixed1(mathLog2).Leaf())
	c.ModuleFunction("sqrt", vm.Fixed1(mathSqrt).Leaf().Intrinsic(intrinsic.MathSqrt))
}

// NumericToFloat converts a kind of Numeric with to_f, and refuses all else.
func NumericToFloat(t *vm.Thread, v Value) (float64, error) {
	if f, ok := builtinFloat(v); ok {
		return f, nil
	}
	if !IsNumeric(t, v) {
		return 0, t.TypeError("can't convert %s into Float", t.TypeName(v))
	}
	return t.ToFloat(v)
}

func twoFloats(t *vm.Thread, a, b Value) (x, y float64, err error) {
	if x, err = NumericToFloat(t, a); err == nil {
		y, err = NumericToFloat(t, b)
	}
	return x, y, err
}

func domainError(t *vm.Thread, function string) error {
	return t.NewError(t.Builtin("Math::DomainError"), "Numerical argument is out of domain - %s", function)
}

func (f *realFunction) call(t *vm.Thread, _, v Value) (Value, error) {
	x, err := NumericToFloat(t, v)
	if x < f.low || x > f.high {
		return object.Nil, cmp.Or(err, domainError(t, f.name))
	}
	return object.Float(f.fn(x)), err
}

func mathSqrt(t *vm.Thread, _, v Value) (Value, error) {
	if z, ok := AsComplex(v); ok {
		re, im, err := twoFloats(t, z.Re, z.Im)
		size := libm.Hypot(re, im)
		return NewComplex(object.Float(math.Sqrt((size+re)/2)), object.Float(math.Copysign(math.Sqrt((size-re)/2), im))), err
	}
	x, err := NumericToFloat(t, v)
	if x < 0 {
		err = domainError(t, "sqrt")
	}
	return object.Float(math.Sqrt(x + 0)), err // adding zero turns -0.0 into 0.0
}

// acosh and asinh differ from package math's in using the exact logarithm.
func acosh(x float64) float64 {
	switch {
	case x >= 1<<28:
		return libm.Log(x) + math.Ln2
	case x > 2:
		return libm.Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	return math.Acosh(x)
}

func asinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size > 1<<28:
		return math.Copysign(libm.Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(libm.Log(2*size+1/(size+math.Sqrt(float64(x*x)+1))), x)
	}
	return math.Asinh(x)
}

// logArgument converts v to x * 2**twos, so that an Integer too large for a Float has a logarithm.
func logArgument(t *vm.Thread, v Value, function string) (x, twos float64, err error) {
	if v.Is(object.KindBignum) && IntSign(v) > 0 && magnitudeBits(v) >= 1023 {
		excess := magnitudeBits(v) - 53
		v, twos = intShift(v, -excess), float64(excess)
	}
	if x, err = NumericToFloat(t, v); x < 0 {
		err = domainError(t, function)
	}
	return x, twos, err
}

func mathLog(t *vm.Thread, _ Value, args []Value) (Value, error) {
	x, twos, err := logArgument(t, args[0], "log")
	if err != nil || len(args) == 1 {
		return object.Float(libm.Log(x) + float64(twos*math.Ln2)), err
	}
	base, baseTwos, err := logArgument(t, args[1], "log")
	switch {
	case x == 0 && base != 0:
		return object.Float(math.Inf(-1)), err
	case x != 0 && base == 0:
		return object.Float(math.Copysign(0, -1)), err
	}
	divisor := libm.Log2(base) + baseTwos
	return object.Float(libm.Log2(x)/divisor + twos/divisor), err
}

func mathLog1p(t *vm.Thread, _, v Value) (Value, error) {
	x, err := NumericToFloat(t, v)
	switch {
	case x < -1:
		err = domainError(t, "log1p")
	case v.IsInteger() && !isFinite(x):
		return mathLog(t, object.Nil, []Value{v})
	}
	return object.Float(math.Log1p(x)), err
}

func mathLog2(t *vm.Thread, _, v Value) (Value, error) {
	x, twos, err := logArgument(t, v, "log2")
	return object.Float(libm.Log2(x) + twos), err
}

func mathLog10(t *vm.Thread, _, v Value) (Value, error) {
	x, twos, err := logArgument(t, v, "log10")
	return object.Float(libm.Log10(x) + float64(twos*(math.Ln2/math.Ln10))), err
}

func mathAtan2(t *vm.Thread, _, a, b Value) (Value, error) {
	x, y, err := twoFloats(t, b, a)
	return object.Float(libm.Atan2(y, x)), err
}

func mathHypot(t *vm.Thread, _, a, b Value) (Value, error) {
	x, y, err := twoFloats(t, a, b)
	return object.Float(libm.Hypot(x, y)), err
}

func mathFrexp(t *vm.Thread, _, v Value) (Value, error) {
	x, err := NumericToFloat(t, v)
	fraction, exponent := math.Frexp(x)
	return pair(object.Float(fraction), object.Int(exponent)), err
}

func mathLdexp(t *vm.Thread, _, fraction, exponent Value) (Value, error) {
	x, err := NumericToFloat(t, fraction)
	if err != nil {
		return object.Nil, err
	}
	n, err := t.ToInt32(exponent)
	return object.Float(math.Ldexp(x, n)), err
}

func mathGamma(t *vm.Thread, _, v Value) (Value, error) {
	x, err := NumericToFloat(t, v)
	switch whole := x == math.Floor(x); {
	case whole && x < 0:
		err = domainError(t, "gamma")
	case whole && 1 <= x && x <= 171:
		return object.Float(IntToFloat(object.BigInt(new(big.Int).MulRange(1, int64(x)-1)))), err
	}
	return object.Float(libm.Gamma(x)), err
}

func mathLgamma(t *vm.Thread, _, v Value) (Value, error) {
	x, err := NumericToFloat(t, v)
	result, sign := math.Lgamma(x)
	switch {
	case math.IsInf(x, -1):
		err = domainError(t, "lgamma")
	case x == 0 && math.Signbit(x):
		sign = -1
	}
	return pair(object.Float(result), object.Int(sign)), err
}
