package numeric

import (
	"strings"

	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineConversions(c *vm.Methods) {
	c.ModuleFunction("Complex", vm.WithKeywords(1, 2, kernelComplex))
	c.ModuleFunction("Float", vm.WithKeywords(1, 1, kernelFloat))
	c.ModuleFunction("Integer", vm.WithKeywords(1, 2, kernelInteger))
	c.ModuleFunction("Rational", vm.WithKeywords(1, 2, kernelRational))
}

func defineNilConversions(c *vm.Methods) {
	c.Define("rationalize", vm.Ranged(0, 1, nilRationalize).Leaf())
	c.Define("to_c", vm.Fixed0(nilToC).Leaf())
	c.Define("to_r", vm.Fixed0(nilToR).Leaf())
}

func nilRationalize(t *vm.Thread, self Value, _ []Value) (Value, error) { return nilToR(t, self) }

func nilToC(*vm.Thread, Value) (Value, error) { return NewComplex(zero, zero), nil }
func nilToR(*vm.Thread, Value) (Value, error) { return rawRational(zero, one), nil }

var idException = object.Intern("exception")

// raising reads the exception: keyword.
func raising(t *vm.Thread, keywords *object.Hash) (bool, error) {
	if err := t.CheckKeywords(keywords, idException); err != nil || keywords == nil {
		return true, err
	}
	switch v := keywords.Keyword(idException); v {
	case object.True, object.Undef, object.False:
		return v != object.False, nil
	default:
		return true, t.ArgumentError("expected true or false as exception: %s", t.Describe(v))
	}
}

// unlessRaising turns a failed conversion into nil, for exception: false.
// Text in an encoding that cannot be read is an error either way.
func unlessRaising(t *vm.Thread, raise bool, v Value, err error) (Value, error) {
	if !raise && t.Rescue(err, t.Classes.Exception) != nil && t.Rescue(err, t.Classes.CompatibilityError) == nil {
		return object.Nil, nil
	}
	return v, err
}

// checkToInt converts v with to_int, or gives nil if that is missing or gives no Integer.
func checkToInt(t *vm.Thread, v Value) (Value, error) {
	if v.IsInteger() {
		return v, nil
	}
	n, err := t.CheckCall(v, idToInt)
	if !n.IsInteger() {
		n = object.Nil
	}
	return n, err
}

func asciiText(t *vm.Thread, s *object.String) (string, error) {
	if !s.Encoding().ASCIICompatible() {
		return "", t.NewError(t.Classes.CompatibilityError, "ASCII incompatible encoding: %s", s.Encoding().Name())
	}
	return s.View(), nil
}

func kernelInteger(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	raise, err := raising(t, keywords)
	base := 0
	if err == nil && len(args) > 1 {
		base, err = t.ToInt32(args[1])
	}
	if err != nil {
		return object.Nil, err
	}
	n, err := ConvertToInteger(t, args[0], base)
	return unlessRaising(t, raise, n, err)
}

// ConvertToInteger implements Kernel#Integer; a base of 0 is none.
func ConvertToInteger(t *vm.Thread, v Value, base int) (Value, error) {
	switch {
	case base != 0 || v.Is(object.KindString):
	case v.IsFloat():
		return floatToI(t, v)
	case v.IsNil():
		return object.Nil, t.TypeError("can't convert nil into Integer")
	default:
		if n, err := checkToInt(t, v); !n.IsNil() || err != nil && t.Rescue(err, t.Classes.Exception) == nil {
			return n, err
		}
	}
	s, err := t.CheckString(v)
	switch {
	case err != nil:
		return object.Nil, err
	case s != nil:
		return parseInteger(t, s, base)
	case base != 0:
		return object.Nil, t.ArgumentError("base specified for non string value")
	}
	return t.Convert(v, "Integer", idToI, Value.IsInteger)
}

func parseInteger(t *vm.Thread, s *object.String, base int) (Value, error) {
	text, err := asciiText(t, s)
	if err != nil {
		return object.Nil, err
	}
	if base == 1 || base > 36 || base < -36 {
		return object.Nil, t.ArgumentError("invalid radix %d", max(base, -base))
	}
	if n, ok := numparse.Integer(text, base, true); ok {
		return n, nil
	}
	return object.Nil, t.ArgumentError("invalid value for Integer(): %s", t.Describe(s.Value()))
}

func kernelFloat(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	raise, err := raising(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	f, err := ConvertToFloat(t, args[0])
	return unlessRaising(t, raise, f, err)
}

// ConvertToFloat implements Kernel#Float.
func ConvertToFloat(t *vm.Thread, v Value) (Value, error) {
	if f, ok := builtinFloat(v); ok {
		return object.Float(f), nil
	}
	if v.IsNil() {
		return object.Nil, t.TypeError("can't convert nil into Float")
	}
	s, err := t.CheckString(v)
	switch {
	case err != nil:
		return object.Nil, err
	case s == nil:
		return t.Convert(v, "Float", idToF, Value.IsFloat)
	}
	text, err := asciiText(t, s)
	f, ok := numparse.Float(text, true)
	switch {
	case err != nil:
	case !ok && strings.Contains(text, "\x00"):
		err = t.ArgumentError("string for Float contains null byte")
	case !ok:
		err = t.ArgumentError("invalid value for Float(): %s", t.Describe(s.Value()))
	case !isFinite(f):
		err = t.WarnVerbose("Float %s out of range", text)
	}
	return object.Float(f), err
}

// convertPair runs Kernel#Rational or Kernel#Complex. A second argument that is left out is Undef.
func convertPair(t *vm.Thread, args []Value, keywords *object.Hash, target string, convert func(*vm.Thread, Value, Value) (Value, error)) (Value, error) {
	raise, err := raising(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	a, b := args[0], object.Undef
	if len(args) > 1 {
		b = args[1]
	}
	if a.IsNil() || b.IsNil() {
		return unlessRaising(t, raise, object.Nil, t.TypeError("can't convert nil into %s", target))
	}
	v, err := convert(t, a, b)
	// exception: false covers the conversion of the arguments, not what is done with them.
	if !b.IsUndef() && IsNumeric(t, b) && (IsNumeric(t, a) || target == "Complex" && !a.Is(object.KindString)) {
		return v, err
	}
	return unlessRaising(t, raise, v, err)
}

func kernelRational(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	if keywords == nil && len(args) == 2 && args[0].IsInteger() && args[1].IsInteger() {
		return checkedRational(t, args[0], args[1])
	}
	return convertPair(t, args, keywords, "Rational", convertToRational)
}

func kernelComplex(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	return convertPair(t, args, keywords, "Complex", convertToComplex)
}

// withoutZeroPart turns a Complex that is exactly real into its real part.
func withoutZeroPart(v Value) Value {
	if z, ok := AsComplex(v); ok && isExactZero(z.Im) {
		return z.Re
	}
	return v
}

// rationalOperand makes an argument of Kernel#Rational exact, if it plainly can be.
func rationalOperand(t *vm.Thread, v Value) (Value, error) {
	switch v = withoutZeroPart(v); {
	case v.IsFloat():
		return floatToR(t, v)
	case v.IsUndef() || IsNumeric(t, v):
		return v, nil
	case !v.Is(object.KindString):
		if n, err := checkToInt(t, v); !n.IsNil() || err != nil && t.Rescue(err, t.Classes.Exception) == nil {
			return n, err
		}
	}
	s, err := t.CheckString(v)
	if s == nil {
		return v, err
	}
	return parseRational(t, s, true)
}

func toRational(t *vm.Thread, v Value) (Value, error) {
	return t.Convert(v, "Rational", idToR, isRational)
}

func convertToRational(t *vm.Thread, a, b Value) (Value, error) {
	c := calculation{t: t}
	a, b = c.unary(rationalOperand, a), c.unary(rationalOperand, b)
	switch {
	case c.err != nil:
		return object.Nil, c.err
	case b.IsUndef():
		return toRational(t, a)
	case !IsNumeric(t, a):
		a = c.unary(toRational, a)
	default:
		if exact, err := toRational(t, a); t.Rescue(err, t.Classes.Exception) == nil {
			a, c.err = exact, err
		}
	}
	if !IsNumeric(t, b) {
		b = c.unary(toRational, b)
	}
	return c.result(c.apply(Div, a, b))
}

func complexOperand(t *vm.Thread, v Value) (_ Value, err error) {
	if s, ok := v.AsString(); ok {
		v, err = parseComplex(t, s, true)
	}
	return withoutZeroPart(v), err
}

func convertToComplex(t *vm.Thread, a, b Value) (Value, error) {
	isComplex := func(v Value) bool { return v.Is(complexType.Kind()) }
	if isComplex(a) && b.IsUndef() {
		return a, nil
	}
	c := calculation{t: t}
	a, b = c.unary(complexOperand, a), c.unary(complexOperand, b)
	switch {
	case c.err != nil:
		return object.Nil, c.err
	case b.IsUndef() && !IsNumeric(t, a):
		return t.Convert(a, "Complex", object.Intern("to_c"), isComplex)
	case b.IsUndef() && !c.test(isReal, a), isComplex(a) && isExactZero(b):
		return c.result(a)
	case b.IsUndef():
		b = zero
	case isComplex(a) && c.test(isZero, c.call(a, object.Intern("imaginary"))) && c.test(isReal, b),
		isComplex(b) && c.test(isZero, c.call(b, object.Intern("imaginary"))) && c.test(isReal, a):
	case IsNumeric(t, a) && IsNumeric(t, b) && (!c.test(isReal, a) || !c.test(isReal, b)):
		return c.result(c.add(a, c.mul(b, NewComplex(zero, one))))
	}
	return c.result(NewComplex(c.unary(realPart, a), c.unary(realPart, b)))
}
