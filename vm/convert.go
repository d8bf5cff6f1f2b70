package vm

import (
	"math"
	"math/big"
	"strconv"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
)

// Each conversion may run Ruby code, such as a to_int that changes the receiver
// of the calling built-in. So convert first, and look at the receiver after.

// TypeName names the class of v as conversion errors do: "nil", "true", "false" or a class.
func (t *Thread) TypeName(v Value) string {
	switch v {
	case object.Nil:
		return "nil"
	case object.True:
		return "true"
	case object.False:
		return "false"
	}
	return t.ClassName(v)
}

// Convert returns v if is accepts it, and otherwise the result of its method,
// which is must accept. target names the wanted class in errors.
func (t *Thread) Convert(v Value, target string, method *object.Symbol, is func(Value) bool) (Value, error) {
	return t.convert(v, target, method, is, false)
}

// CheckConvert is Convert that returns nil if v has no such method, or that returns nil.
func (t *Thread) CheckConvert(v Value, target string, method *object.Symbol, is func(Value) bool) (Value, error) {
	return t.convert(v, target, method, is, true)
}

func (t *Thread) convert(v Value, target string, method *object.Symbol, is func(Value) bool, optional bool) (Value, error) {
	if is(v) {
		return v, nil
	}
	result, err := t.CheckCall(v, method)
	switch {
	case err != nil || optional && (result.IsUndef() || result.IsNil()):
		return object.Nil, err
	case result.IsUndef():
		switch method.Name() {
		case "to_int", "to_ary", "to_str", "to_sym", "to_hash", "to_proc", "to_io":
			return object.Nil, t.TypeError("no implicit conversion of %s into %s", t.TypeName(v), target)
		}
		return object.Nil, t.TypeError("can't convert %s into %s", t.TypeName(v), target)
	case !is(result):
		return object.Nil, t.conversionMismatch(v, target, method, result)
	}
	return result, nil
}

func (t *Thread) conversionMismatch(v Value, target string, method *object.Symbol, result Value) error {
	class := t.ClassName(v)
	return t.TypeError("can't convert %s to %s (%s#%s gives %s)", class, target, class, method, t.ClassName(result))
}

func isString(v Value) bool { return v.Is(object.KindString) }
func isArray(v Value) bool  { return v.Is(object.KindArray) }
func isHash(v Value) bool   { return v.Is(object.KindHash) }

// ToStr converts v with to_str.
func (t *Thread) ToStr(v Value) (*object.String, error) {
	if s, ok := v.AsString(); ok {
		return s, nil
	}
	v, err := t.Convert(v, "String", idToStr, isString)
	s, _ := v.AsString()
	return s, err
}

// CheckString converts v with to_str, or returns nil if it has none.
func (t *Thread) CheckString(v Value) (*object.String, error) {
	v, err := t.CheckConvert(v, "String", idToStr, isString)
	s, _ := v.AsString()
	return s, err
}

// ToArray converts v with to_ary.
func (t *Thread) ToArray(v Value) (*object.Array, error) {
	v, err := t.Convert(v, "Array", idToAry, isArray)
	a, _ := v.AsArray()
	return a, err
}

// CheckArray converts v with to_ary, or returns nil if it has none.
func (t *Thread) CheckArray(v Value) (*object.Array, error) {
	if a, ok := v.AsArray(); ok {
		return a, nil
	}
	v, err := t.CheckConvert(v, "Array", idToAry, isArray)
	a, _ := v.AsArray()
	return a, err
}

// splatOf returns the Array that *v spreads, which may be v itself.
func (t *Thread) splatOf(v Value) (*object.Array, error) {
	if v.IsNil() {
		return object.NewArray(), nil
	}
	converted, err := t.CheckConvert(v, "Array", idToA, isArray)
	if a, ok := converted.AsArray(); ok || err != nil {
		return a, err
	}
	return object.NewArray(v), nil
}

// ToHash converts v with to_hash.
func (t *Thread) ToHash(v Value) (*object.Hash, error) {
	v, err := t.Convert(v, "Hash", idToHash, isHash)
	h, _ := v.AsHash()
	return h, err
}

// CheckHash converts v with to_hash, or returns nil if it has none.
func (t *Thread) CheckHash(v Value) (*object.Hash, error) {
	v, err := t.CheckConvert(v, "Hash", idToHash, isHash)
	h, _ := v.AsHash()
	return h, err
}

// ToSymbol converts a Symbol, or a String or what has to_str, that names something.
func (t *Thread) ToSymbol(v Value) (*object.Symbol, error) {
	if name, ok := v.AsSymbol(); ok {
		return name, nil
	}
	s, err := t.CheckString(v)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, t.TypeError("%s is not a symbol nor a string", t.Describe(v))
	}
	return t.Intern(s)
}

// Intern implements String#to_sym.
func (t *Thread) Intern(s *object.String) (*object.Symbol, error) {
	if s.CodeRange() == charset.Broken {
		return nil, t.NewError(t.Classes.EncodingError, "invalid symbol in encoding %s :%s", s.Encoding().Name(), quote.String(s.View(), s.Encoding()))
	}
	return s.Intern(), nil
}

// ToInteger converts v with to_int, to an Integer of any size.
func (t *Thread) ToInteger(v Value) (Value, error) {
	return t.Convert(v, "Integer", idToInt, Value.IsInteger)
}

// ToInt converts v to a Go int, like CRuby's NUM2LONG.
func (t *Thread) ToInt(v Value) (int, error) {
	if v.IsInt() {
		return v.Int(), nil
	}
	return t.convertToInt(v)
}

func (t *Thread) convertToInt(v Value) (int, error) {
	switch {
	case v.IsNil():
		return 0, t.TypeError("no implicit conversion from nil to integer")
	case v.IsFloat():
		f := v.Float()
		if f >= math.MinInt64 && f < math.MaxInt64 {
			return int(f), nil
		}
		shown := strconv.FormatFloat(f, 'g', 10, 64)
		if math.IsInf(f, 1) {
			shown = "Inf"
		}
		return 0, t.RangeError("float %s out of range of integer", shown)
	}
	n, err := t.ToInteger(v)
	if err == nil && !n.IsInt() {
		err = t.RangeError("bignum too big to convert into 'long'")
	}
	return n.Int(), err
}

// ToInt32 is ToInt for what must fit a C int, like CRuby's NUM2INT.
func (t *Thread) ToInt32(v Value) (int, error) {
	n, err := t.ToInt(v)
	switch {
	case n > math.MaxInt32:
		err = t.RangeError("integer %d too big to convert to 'int'", n)
	case n < math.MinInt32:
		err = t.RangeError("integer %d too small to convert to 'int'", n)
	}
	return n, err
}

// ToFloat converts v to a Go float with to_f, but not from a String or nil,
// like CRuby's NUM2DBL.
func (t *Thread) ToFloat(v Value) (float64, error) {
	switch v.Kind() {
	case object.KindFloat:
		return v.Float(), nil
	case object.KindInteger:
		return float64(v.Int()), nil
	case object.KindBignum:
		f, _ := new(big.Float).SetInt(v.Big()).Float64()
		return f, nil
	case object.KindNil, object.KindTrue, object.KindFalse:
		return 0, t.TypeError("no implicit conversion to float from %s", t.TypeName(v))
	case object.KindString:
		return 0, t.TypeError("no implicit conversion to float from string")
	}
	f, err := t.Convert(v, "Float", idToF, Value.IsFloat)
	return f.Float(), err
}

// newRange returns begin..end, if the two can be compared.
func (t *Thread) newRange(begin, end Value, excludeEnd bool) (Value, error) {
	if err := t.CheckRangeBounds(begin, end); err != nil {
		return object.Nil, err
	}
	return object.NewRange(begin, end, excludeEnd).Value(), nil
}

// CheckRangeBounds raises ArgumentError unless begin and end can bound a Range.
func (t *Thread) CheckRangeBounds(begin, end Value) error {
	if begin.IsInt() && end.IsInt() || begin.IsNil() || end.IsNil() {
		return nil
	}
	order, err := t.Call(begin, idCompare, end)
	if err == nil && order.IsNil() {
		err = t.ArgumentError("bad value for range")
	}
	return err
}

// RangeSpan resolves r against a sequence of size items, like CRuby's
// rb_range_beg_len. With clamp, the span is cut to the sequence, and ok is
// false if it starts outside. Without, only a start before the first item is not ok.
func (t *Thread) RangeSpan(r *object.Range, size int, clamp bool) (start, length int, ok bool, err error) {
	end, exclude := -1, r.ExcludeEnd && !r.End.IsNil()
	if !r.Begin.IsNil() {
		start, err = t.ToInt(r.Begin)
	}
	if !r.End.IsNil() && err == nil {
		end, err = t.ToInt(r.End)
	}
	if start < 0 {
		start += size
	}
	if err != nil || start < 0 || clamp && start > size {
		return 0, 0, false, err
	}
	if end < 0 {
		end += size
	}
	if !exclude && end < math.MaxInt {
		end++
	}
	if clamp {
		end = min(end, size)
	}
	return start, max(end, start) - start, true, nil
}
