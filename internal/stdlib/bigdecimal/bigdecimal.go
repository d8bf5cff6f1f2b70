// Package bigdecimal is BigDecimal's numbers and arithmetic. lib/bigdecimal.rb has the rest.
package bigdecimal

import (
	"math"
	"math/big"
	"strconv"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

type number struct {
	object.Header
	decimal
}

// settings are BigDecimal.mode and BigDecimal.limit, which each fiber has for itself.
type settings struct{ exceptions, rounding, limit int }

var (
	numberType = object.NewType[number]()
	customised = vm.NewState[bool]() // whether any fiber has changed its settings
)

const (
	floatDigits = 16         // the most that a Float gives
	minQuotient = 32         // the fewest digits that a quotient has
	maxDigits   = 50_000_000 // the most digits that may be asked for
)

// Install defines BigDecimal.
func Install(t *vm.Thread) error {
	class := t.DefineClass("BigDecimal", t.Classes.Numeric)
	t.SetKindClass(numberType.Kind(), class)
	class.Allocator = nil
	t.Methods(class, func(c *vm.Methods) {
		c.Singleton().Private("read", vm.Fixed2(read))
		c.Singleton().Private("customise", vm.Fixed0(customise))
		for _, op := range [...]operator{"+", "-", "*", "/"} {
			c.Define(string(op), vm.Fixed1(op.exactly))
			c.Protected("limited"+string(op), vm.Fixed2(op.limited))
		}
		c.Define("<=>", vm.Fixed1(compare))
		c.Define("-@", vm.Fixed0(negate))
		c.Define("sign", vm.Fixed0(sign))
		c.Define("exponent", vm.Fixed0(exponent))
		c.Define("n_significant_digits", vm.Fixed0(significantDigits))
		c.Define("to_i", vm.Fixed0(toInteger), "to_int")
		c.Define("to_s", vm.Ranged(0, 1, toString))
		c.Define("precision", vm.Fixed0(span))
		c.Define("_decimal_shift", vm.Fixed1(shift))
		c.Private("room", vm.Fixed0(room))
		c.Private("operand", vm.Fixed1(convert))
		c.Protected("figures", vm.Fixed0(figures))
		c.Private("rounded", vm.Fixed2(rounded))
	})
	return nil
}

func customise(t *vm.Thread, _ Value) (Value, error) {
	*customised.Of(t.VM) = true
	return object.Nil, nil
}

func settingsOf(t *vm.Thread) (settings, error) {
	if *customised.Of(t.VM) {
		v, err := t.Call(t.Builtin("BigDecimal").Value(), object.Intern("settings"))
		if a, ok := v.AsArray(); ok && a.At(1).IsInt() && a.At(1).Int() >= roundUp && a.At(1).Int() <= roundHalfEven {
			return settings{a.At(0).Int(), a.At(1).Int(), a.At(2).Int()}, err
		}
	}
	return settings{rounding: roundHalfUp}, nil
}

func (d decimal) value() Value {
	n := numberType.New(nil)
	n.decimal = d
	return n.Value().Freeze()
}

// The bits of BigDecimal.mode, each of which makes something an error.
const (
	trapInfinity   = 1
	trapNaN        = 2
	trapUnderflow  = 4
	trapZeroDivide = 16
)

func domainError(t *vm.Thread, message string) error {
	return t.NewError(t.Classes.FloatDomainError, "%s", message)
}

func (d decimal) domainError(t *vm.Thread) error {
	return domainError(t, "Computation results in "+[...]string{"'-Infinity'", "'NaN' (Not a Number)", "'Infinity'"}[d.direction()+1])
}

func (s settings) traps(d decimal) bool {
	return d.isInfinite() && s.exceptions&trapInfinity != 0 || d.isNaN() && s.exceptions&trapNaN != 0
}

func (s settings) result(t *vm.Thread, d decimal) (Value, error) {
	if s.traps(d) {
		return object.Nil, d.domainError(t)
	}
	return d.value(), nil
}

// checkRange raises if the mode forbids d, which came of a product or a shift, and so is zero or infinite only by leaving the range.
func (s settings) checkRange(t *vm.Thread, d decimal) error {
	switch {
	case d.isInfinite() && s.exceptions&trapInfinity != 0:
		return domainError(t, "Exponent overflow")
	case d.isZero() && s.exceptions&trapUnderflow != 0:
		return domainError(t, "Exponent underflow")
	}
	return nil
}

func checkSize(t *vm.Thread, digits int) error {
	if digits > maxDigits || digits < -maxDigits {
		return t.NewError(t.Classes.NoMemoryError, "failed to allocate memory")
	}
	return nil
}

// operand converts a core number to go with d. A Rational gets as many digits as d has room for, and at least precision.
func (d decimal) operand(v Value, precision int) (decimal, bool) {
	if n, ok := numberType.Of(v); ok {
		return n.decimal, true
	}
	if r, ok := numeric.AsRational(v); ok {
		precision = max(precision, minQuotient, d.room())
		return fromInt(r.Num.Big(), 0).divide(fromInt(r.Den.Big(), 0), precision).limit(precision, roundHalfUp), true
	}
	switch {
	case v.IsInteger():
		return fromInt(v.Big(), 0), true
	case !v.IsFloat():
		return decimal{}, false
	case math.IsInf(v.Float(), 0):
		return decimal{sign: int(math.Copysign(3, v.Float()))}, true
	}
	shortest, ok := parse(strconv.FormatFloat(v.Float(), 'e', -1, 64))
	return shortest.limit(floatDigits, roundDown), ok
}

// convert implements the private operand, for a core number.
func convert(t *vm.Thread, n *number, v Value) (Value, error) {
	d, ok := n.operand(v, 0)
	if !ok {
		return object.Nil, t.TypeError("%s can't be coerced into BigDecimal", t.Describe(v))
	}
	return d.value(), nil
}

// read converts a String or a core number, or returns nil. Only loosely may text follow the number.
func read(t *vm.Thread, _ Value, v, loosely Value) (Value, error) {
	d, ok := decimal{}.operand(v, 0)
	if text, isText := v.AsString(); isText {
		d, ok = parse(text.View())
	}
	s, err := settingsOf(t)
	if err != nil || !ok && !loosely.Truthy() {
		return object.Nil, err
	}
	return s.result(t, d)
}

// shift multiplies by a power of ten.
func shift(t *vm.Thread, n *number, places Value) (Value, error) {
	by, err := t.ToInt(places)
	if err != nil {
		return object.Nil, err
	}
	s, err := settingsOf(t)
	d := n.decimal
	if err == nil && d.digits != nil {
		d = newDecimal(d.direction(), new(big.Int).Set(d.digits), d.scale+min(max(by, -2*maxScale), 2*maxScale))
		err = s.checkRange(t, d)
	}
	if err != nil {
		return object.Nil, err
	}
	return s.result(t, d)
}

type operator string

func (op operator) exactly(t *vm.Thread, n *number, v Value) (Value, error) {
	return op.limited(t, n, v, object.Int(0))
}

// limited rounds the result to so many digits; zero stands for BigDecimal.limit, and -1 for no limit.
func (op operator) limited(t *vm.Thread, n *number, v, digits Value) (Value, error) {
	precision, err := t.ToInt(digits)
	if err != nil {
		return object.Nil, err
	}
	if err := checkSize(t, precision); err != nil {
		return object.Nil, err
	}
	other, ok := n.operand(v, precision)
	if !ok {
		return numeric.CoerceBinary(t, n.Value(), object.Intern(string(op)), v)
	}
	s, err := settingsOf(t)
	if err != nil {
		return object.Nil, err
	}
	if precision == 0 {
		precision = op.usualPrecision(n.decimal, other, s.limit)
	}
	d, err := op.apply(t, s, n.decimal, other, max(precision, 0))
	if err != nil {
		return object.Nil, err
	}
	// CRuby words the error in another way when an operand was not finite, or both were zero.
	if s.traps(d) && !n.isNaN() && !other.isNaN() && (n.isInfinite() || other.isInfinite() || d.isNaN()) {
		return object.Nil, domainError(t, "Computation results to "+[...]string{"'-Infinity'", "'NaN'", "'Infinity'"}[d.direction()+1])
	}
	return s.result(t, d.limit(max(precision, 0), s.rounding))
}

// usualPrecision is that of a result for which none was given. Only a quotient needs one.
func (op operator) usualPrecision(a, b decimal, limit int) int {
	if op != "/" {
		return limit
	}
	precision := max(max(a.span(), b.span())+floatDigits, minQuotient)
	if limit > 0 {
		return min(precision, limit)
	}
	return precision
}

func (op operator) apply(t *vm.Thread, s settings, a, b decimal, precision int) (d decimal, err error) {
	ordinary := a.digits != nil && b.digits != nil
	switch {
	case op == "-":
		return operator("+").apply(t, s, a, b.negated(), precision)
	case op == "+":
		if precision > 0 {
			a, b = a.negligibleBeside(b, precision), b.negligibleBeside(a, precision)
		}
		if ordinary {
			if err := checkSize(t, a.scale-b.scale); err != nil {
				return d, err
			}
		}
		return a.add(b), nil
	case op == "*":
		d = a.multiply(b)
	case b.isZero() && a.digits != nil && s.exceptions&trapZeroDivide != 0:
		return d, domainError(t, "Divide by zero")
	case b.isZero():
		d = a.multiply(decimal{sign: 3 * b.sign})
	default:
		if err := checkSize(t, precision); err != nil {
			return d, err
		}
		d = a.divide(b, precision)
	}
	if ordinary {
		err = s.checkRange(t, d)
	}
	return d, err
}

func compare(t *vm.Thread, n *number, v Value) (Value, error) {
	other, ok := n.operand(v, 0)
	if !ok {
		return numeric.CoerceCompare(t, n.Value(), object.Intern("<=>"), v)
	}
	if n.isNaN() || other.isNaN() {
		return object.Nil, nil
	}
	return object.Int(n.compare(other)), nil
}

func span(_ *vm.Thread, n *number) (Value, error)              { return object.Int(n.span()), nil }
func room(_ *vm.Thread, n *number) (Value, error)              { return object.Int(n.room()), nil }
func negate(_ *vm.Thread, n *number) (Value, error)            { return n.negated().value(), nil }
func sign(_ *vm.Thread, n *number) (Value, error)              { return object.Int(n.sign), nil }
func exponent(_ *vm.Thread, n *number) (Value, error)          { return object.Int(n.exponent()), nil }
func significantDigits(_ *vm.Thread, n *number) (Value, error) { return object.Int(n.precision()), nil }

func figures(_ *vm.Thread, n *number) (Value, error) {
	if n.digits == nil {
		return object.ASCIIStr([...]string{"NaN", "0", "", "Infinity"}[n.sign*n.direction()]), nil
	}
	return object.ASCIIStr(n.figures()), nil
}

func toInteger(t *vm.Thread, n *number) (Value, error) {
	if n.isNaN() || n.isInfinite() {
		return object.Nil, n.domainError(t)
	}
	if err := checkSize(t, max(n.scale, 0)); err != nil {
		return object.Nil, err
	}
	return object.BigInt(n.round(0, roundDown).at(0)), nil
}

func rounded(t *vm.Thread, n *number, digits, mode Value) (Value, error) {
	places, err := t.ToInt32(digits)
	if err != nil {
		return object.Nil, err
	}
	if !mode.IsInt() || mode.Int() < roundUp || mode.Int() > roundHalfEven {
		return object.Nil, t.ArgumentError("invalid rounding mode")
	}
	s, err := settingsOf(t)
	if err != nil {
		return object.Nil, err
	}
	return s.result(t, n.round(places, mode.Int()))
}
