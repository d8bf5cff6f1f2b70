// Package bigdecimal is BigDecimal's numbers and arithmetic. lib/bigdecimal.rb has the rest.
package bigdecimal

import (
	"math"
	"strconv"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/num/bigmath"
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

func (d decimal) domainError(t *vm.Thread) error {
	name := [...]string{"'-Infinity'", "'NaN' (Not a Number)", "'Infinity'"}[d.direction()+1]
	return t.NewError(t.Classes.FloatDomainError, "Computation results in %s", name)
}

func (s settings) result(t *vm.Thread, d decimal) (Value, error) {
	if d.isInfinite() && s.exceptions&1 != 0 || d.isNaN() && s.exceptions&2 != 0 {
		return object.Nil, d.domainError(t)
	}
	return d.value(), nil
}

func checkSize(t *vm.Thread, digits int) error {
	if digits > maxDigits || digits < -maxDigits {
		return t.NewError(t.Classes.NoMemoryError, "failed to allocate memory")
	}
	return nil
}

// operand converts a core number. A Rational gets so many digits.
func operand(v Value, precision int) (decimal, bool) {
	if n, ok := numberType.Of(v); ok {
		return n.decimal, true
	}
	if r, ok := numeric.AsRational(v); ok {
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
	return parse(strconv.FormatFloat(v.Float(), 'e', -1, 64))
}

// read converts a String or a core number, or returns nil. Only loosely may text follow the number.
func read(t *vm.Thread, _ Value, v, loosely Value) (Value, error) {
	d, ok := operand(v, minQuotient)
	if text, isText := v.AsString(); isText {
		d, ok = parse(text.View())
	}
	s, err := settingsOf(t)
	if err != nil || !ok && !loosely.Truthy() {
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
	if err == nil {
		err = checkSize(t, precision)
	}
	if err != nil {
		return object.Nil, err
	}
	other, ok := operand(v, max(minQuotient, precision))
	if !ok {
		return numeric.CoerceBinary(t, n.Value(), object.Intern(string(op)), v)
	}
	s, err := settingsOf(t)
	if precision == 0 {
		precision = s.limit
	}
	if err == nil && (op == "+" || op == "-") && n.digits != nil && other.digits != nil {
		err = checkSize(t, n.scale-other.scale)
	}
	if err != nil {
		return object.Nil, err
	}
	var d decimal
	switch {
	case op == "+":
		d = n.add(other)
	case op == "-":
		d = n.add(other.negated())
	case op == "*":
		d = n.multiply(other)
	case other.isZero() && n.digits != nil && s.exceptions&16 != 0:
		return object.Nil, t.ZeroDivisionError()
	case other.isZero():
		d = n.multiply(decimal{sign: 3 * other.sign})
	default:
		if precision <= 0 {
			precision = max(2*n.precision(), 2*other.precision(), minQuotient)
		}
		d = n.divide(other, precision)
	}
	return s.result(t, d.limit(max(precision, 0), s.rounding))
}

func compare(t *vm.Thread, n *number, v Value) (Value, error) {
	other, ok := operand(v, max(minQuotient, n.precision()))
	if !ok {
		return numeric.CoerceCompare(t, n.Value(), object.Intern("<=>"), v)
	}
	if n.isNaN() || other.isNaN() {
		return object.Nil, nil
	}
	return object.Int(n.compare(other)), nil
}

func negate(_ *vm.Thread, n *number) (Value, error)            { return n.negated().value(), nil }
func sign(_ *vm.Thread, n *number) (Value, error)              { return object.Int(n.sign), nil }
func exponent(_ *vm.Thread, n *number) (Value, error)          { return object.Int(n.exponent()), nil }
func significantDigits(_ *vm.Thread, n *number) (Value, error) { return object.Int(n.precision()), nil }

func figures(_ *vm.Thread, n *number) (Value, error) {
	if n.digits == nil {
		return object.ASCIIStr([...]string{"NaN", "0", "", "Infinity"}[n.sign*n.direction()]), nil
	}
	return object.ASCIIStr(string(bigmath.Calculator{}.Append(nil, n.digits, 10))), nil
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
	return n.round(places, mode.Int()).value(), nil
}
