package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var (
	anyType     = reflect.TypeFor[any]()
	bigType     = reflect.TypeFor[*big.Int]()
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
	timeType    = reflect.TypeFor[time.Time]()
)

// A reader makes Go values of Ruby's.
type reader struct {
	*Converter
	t    *vm.Thread // nil for a value that belongs to no VM
	call Call       // the host function that the values are for, if any
}

// Into converts v to the type that target points at, and stores it there.
// The thread may be nil if v is nil, a boolean, a Float or an Integer of 64 bits.
func (c *Converter) Into(t *vm.Thread, v object.Value, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.New("garv: the target of a conversion must be a pointer")
	}
	return (&reader{Converter: c, t: t}).set(pointer.Elem(), v)
}

func (r *reader) refuse(class string, format string, args ...any) error {
	err := r.api.NewError(class, fmt.Sprintf(format, args...))
	if r.t == nil {
		return err
	}
	return r.api.ToRaise(r.t, err)
}

func (r *reader) mismatch(to reflect.Value, v object.Value) error {
	what := r.api.Wrap(v)
	if r.t != nil {
		what = r.t.TypeName(v)
	}
	return r.refuse("TypeError", "can't convert %s into Go's %s", what, to.Type())
}

func (r *reader) set(to reflect.Value, v object.Value) error {
	if held, ok := goObjectType.Of(v); ok && to.Type() != r.types.Value {
		if held.value.Kind() == reflect.Pointer && held.value.Type().Elem() == to.Type() {
			to.Set(held.value.Elem())
			return nil
		} else if held.value.Type().AssignableTo(to.Type()) {
			to.Set(held.value)
			return nil
		}
	}
	text, isText := textOf(v)
	switch kind := to.Kind(); {
	case to.Type() == r.types.Value:
		to.Set(reflect.ValueOf(r.api.Wrap(v)))
	case v.IsNil() && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func}, kind):
		to.SetZero()
	case to.Type() == anyType:
		value := reflect.New(r.likeliest(v)).Elem()
		defer func() { to.Set(value) }()
		return r.set(value, v)
	case to.Type() == errorType && r.t != nil && r.t.IsA(v, r.t.Classes.Exception):
		raised, _ := vm.AsException(v)
		to.Set(reflect.ValueOf(r.api.ToError(r.t, raised)))
	case kind == reflect.Bool && v.Kind() <= object.KindTrue:
		to.SetBool(v.Truthy())
	case to.Type() == bigType && v.IsInteger():
		to.Set(reflect.ValueOf(new(big.Int).Set(v.Big())))
	case (to.CanInt() || to.CanUint()) && v.IsInteger():
		return r.setInteger(to, v.Big())
	case to.CanFloat() && v.IsFloat():
		to.SetFloat(v.Float())
	case to.CanFloat() && v.IsInt():
		to.SetFloat(float64(v.Int64()))
	case kind == reflect.String && isText:
		to.SetString(text)
	case kind == reflect.Slice && to.Type().Elem().Kind() == reflect.Uint8 && isText:
		to.SetBytes([]byte(text))
	case kind == reflect.Pointer && to.Type() != bigType:
		to.Set(reflect.New(to.Type().Elem()))
		return r.set(to.Elem(), v)
	case v.Kind() <= object.KindFloat:
		return r.mismatch(to, v)
	default:
		if err := r.t.Descend(); err != nil {
			return err
		}
		defer r.t.Ascend()
		return r.setComposite(to, v)
	}
	return nil
}

func textOf(v object.Value) (string, bool) {
	if name, ok := v.AsSymbol(); ok {
		return name.Name(), true
	}
	if s, ok := v.AsString(); ok {
		return s.String(), true
	}
	return "", false
}

func (r *reader) setInteger(to reflect.Value, n *big.Int) error {
	switch {
	case to.CanInt() && n.IsInt64() && !to.OverflowInt(n.Int64()):
		to.SetInt(n.Int64())
	case to.CanUint() && n.IsUint64() && !to.OverflowUint(n.Uint64()):
		to.SetUint(n.Uint64())
	default:
		return r.refuse("RangeError", "the integer does not fit in Go's %s", to.Type())
	}
	return nil
}

// likeliest returns the type that v gets when any will do.
func (r *reader) likeliest(v object.Value) reflect.Type {
	var sample any
	switch v.Kind() {
	case object.KindTrue, object.KindFalse:
		sample = false
	case object.KindInteger:
		sample = 0
	case object.KindBignum:
		return bigType
	case object.KindFloat:
		sample = 0.0
	case object.KindString:
		sample = ""
	case object.KindSymbol:
		return r.types.Symbol
	case object.KindArray:
		sample = []any{}
	case object.KindHash:
		sample = map[string]any{}
		hash, _ := v.AsHash()
		for key := range hash.All() {
			if !key.Is(object.KindString) && !key.Is(object.KindSymbol) {
				sample = map[any]any{}
			}
		}
	default:
		if r.t.IsA(v, r.t.Builtin("Time")) {
			return timeType
		}
		return r.types.Value
	}
	return reflect.TypeOf(sample)
}

func (r *reader) setComposite(to reflect.Value, v object.Value) (err error) {
	array, isArray := v.AsArray()
	hash, isHash := v.AsHash()
	switch kind := to.Kind(); {
	case to.CanFloat() && r.t.IsA(v, r.t.Classes.Numeric):
		f, err := r.t.ToFloat(v)
		to.SetFloat(f)
		return err
	case to.Type() == timeType && r.t.IsA(v, r.t.Builtin("Time")):
		var parts struct{ ToI, Nsec, UtcOffset int64 }
		err = r.setFields(reflect.ValueOf(&parts).Elem(), v)
		to.Set(reflect.ValueOf(time.Unix(parts.ToI, parts.Nsec).In(time.FixedZone("", int(parts.UtcOffset)))))
	case isArray && (kind == reflect.Slice || kind == reflect.Array && to.Len() == array.Len()):
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(to.Type(), array.Len(), array.Len()))
		}
		for i := 0; i < to.Len() && err == nil; i++ {
			err = r.set(to.Index(i), array.At(i))
		}
	case isHash && kind == reflect.Map:
		to.Set(reflect.MakeMap(to.Type()))
		for rubyKey, rubyValue := range hash.All() {
			key, value := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
			if err := cmp.Or(r.set(key, rubyKey), r.set(value, rubyValue)); err != nil {
				return err
			} else if !key.Comparable() {
				return r.mismatch(key, rubyKey)
			}
			to.SetMapIndex(key, value)
		}
	case kind == reflect.Struct && to.Type() != timeType && !isArray && !v.Is(object.KindString):
		return r.setFields(to, v)
	case kind == reflect.Func && r.t.HasMethod(r.t.ClassOf(v), r.api.Symbol("call"), false):
		to.Set(r.functionFor(to.Type(), v))
	default:
		return r.mismatch(to, v)
	}
	return err
}

func (r *reader) setFields(to reflect.Value, v object.Value) error {
	fields := fieldsOf(to.Type())
	if hash, ok := v.AsHash(); ok {
		for key, value := range hash.All() {
			name, _ := textOf(key)
			i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
			if i < 0 {
				return r.refuse("ArgumentError", "unknown keyword: %s", r.t.Describe(key))
			}
			if err := r.set(to.FieldByIndex(fields[i].index), value); err != nil {
				return err
			}
		}
		return nil
	}
	for _, f := range fields {
		value, err := r.t.CallPublic(v, r.api.Symbol(f.name), vm.Args{}, nil)
		if err == nil {
			err = r.set(to.FieldByIndex(f.index), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type field struct {
	name  string
	index []int
}

func fieldsOf(structure reflect.Type) (fields []field) {
	zero := reflect.Zero(structure)
	for _, f := range reflect.VisibleFields(structure) {
		_, behindPointer := zero.FieldByIndexErr(f.Index)
		if name := cmp.Or(f.Tag.Get("ruby"), snakeCase(f.Name)); f.IsExported() && !f.Anonymous && name != "-" && behindPointer == nil {
			fields = append(fields, field{name, f.Index})
		}
	}
	return fields
}

// snakeCase turns "ServeHTTPRequest" into "serve_http_request".
func snakeCase(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
