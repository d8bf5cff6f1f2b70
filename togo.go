package garv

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
	yarv "github.com/garv-vm/garv/vm"
)

var (
	anyType     = reflect.TypeFor[any]()
	bigType     = reflect.TypeFor[*big.Int]()
	callType    = reflect.TypeFor[*Call]()
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
	timeType    = reflect.TypeFor[time.Time]()
	valueType   = reflect.TypeFor[Value]()
)

// A converter makes Go values of Ruby's. For those that belong to no VM, its fields are nil.
type converter struct {
	vm   *VM
	t    *yarv.Thread
	call *Call // the host function that the values are for, if any
}

func (vm *VM) toGo(t *yarv.Thread, v object.Value, target any) error {
	return (&converter{vm: vm, t: t}).into(v, target)
}

func (c *converter) into(v object.Value, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.New("garv: the target of a conversion must be a pointer")
	}
	return c.set(pointer.Elem(), v)
}

func (c *converter) refuse(class string, format string, args ...any) error {
	err := &Error{Class: class, Message: fmt.Sprintf(format, args...)}
	if c.t == nil {
		return err
	}
	return c.vm.toRaise(c.t, err)
}

func (c *converter) mismatch(to reflect.Value, v object.Value) error {
	what := Value{v: v}.String
	if c.t != nil {
		what = func() string { return c.t.TypeName(v) }
	}
	return c.refuse("TypeError", "can't convert %s into Go's %s", what(), to.Type())
}

func (c *converter) set(to reflect.Value, v object.Value) error {
	if held, ok := goObjectType.Of(v); ok && to.Type() != valueType {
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
	case to.Type() == valueType:
		to.Set(reflect.ValueOf(c.vm.wrap(v)))
	case v.IsNil() && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func}, kind):
		to.SetZero()
	case to.Type() == anyType:
		value := reflect.New(c.likeliest(v)).Elem()
		defer func() { to.Set(value) }()
		return c.set(value, v)
	case to.Type() == errorType && c.t != nil && c.t.IsA(v, c.t.Classes.Exception):
		raised, _ := yarv.AsException(v)
		to.Set(reflect.ValueOf(c.vm.toError(c.t, raised)))
	case kind == reflect.Bool && v.Kind() <= object.KindTrue:
		to.SetBool(v.Truthy())
	case to.Type() == bigType && v.IsInteger():
		to.Set(reflect.ValueOf(new(big.Int).Set(v.Big())))
	case (to.CanInt() || to.CanUint()) && v.IsInteger():
		return c.setInteger(to, v.Big())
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
		return c.set(to.Elem(), v)
	case v.Kind() <= object.KindFloat:
		return c.mismatch(to, v)
	default:
		if err := c.t.Descend(); err != nil {
			return err
		}
		defer c.t.Ascend()
		return c.setComposite(to, v)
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

func (c *converter) setInteger(to reflect.Value, n *big.Int) error {
	switch {
	case to.CanInt() && n.IsInt64() && !to.OverflowInt(n.Int64()):
		to.SetInt(n.Int64())
	case to.CanUint() && n.IsUint64() && !to.OverflowUint(n.Uint64()):
		to.SetUint(n.Uint64())
	default:
		return c.refuse("RangeError", "the integer does not fit in Go's %s", to.Type())
	}
	return nil
}

// likeliest returns the type that v gets when any will do.
func (c *converter) likeliest(v object.Value) reflect.Type {
	var sample any = Value{}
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
		sample = Symbol("")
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
		if c.t.IsA(v, c.t.Builtin("Time")) {
			return timeType
		}
	}
	return reflect.TypeOf(sample)
}

func (c *converter) setComposite(to reflect.Value, v object.Value) (err error) {
	array, isArray := v.AsArray()
	hash, isHash := v.AsHash()
	switch kind := to.Kind(); {
	case to.CanFloat() && c.t.IsA(v, c.t.Classes.Numeric):
		f, err := c.t.ToFloat(v)
		to.SetFloat(f)
		return err
	case to.Type() == timeType && c.t.IsA(v, c.t.Builtin("Time")):
		var parts struct{ ToI, Nsec, UtcOffset int64 }
		err = c.setFields(reflect.ValueOf(&parts).Elem(), v)
		to.Set(reflect.ValueOf(time.Unix(parts.ToI, parts.Nsec).In(time.FixedZone("", int(parts.UtcOffset)))))
	case isArray && (kind == reflect.Slice || kind == reflect.Array && to.Len() == array.Len()):
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(to.Type(), array.Len(), array.Len()))
		}
		for i := 0; i < to.Len() && err == nil; i++ {
			err = c.set(to.Index(i), array.At(i))
		}
	case isHash && kind == reflect.Map:
		to.Set(reflect.MakeMap(to.Type()))
		for rubyKey, rubyValue := range hash.All() {
			key, value := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
			if err := cmp.Or(c.set(key, rubyKey), c.set(value, rubyValue)); err != nil {
				return err
			} else if !key.Comparable() {
				return c.mismatch(key, rubyKey)
			}
			to.SetMapIndex(key, value)
		}
	case kind == reflect.Struct && to.Type() != timeType && !isArray && !v.Is(object.KindString):
		return c.setFields(to, v)
	case kind == reflect.Func && c.t.HasMethod(c.t.ClassOf(v), c.vm.symbol("call"), false):
		to.Set(c.functionFor(to.Type(), v))
	default:
		return c.mismatch(to, v)
	}
	return err
}

func (c *converter) setFields(to reflect.Value, v object.Value) error {
	fields := fieldsOf(to.Type())
	if hash, ok := v.AsHash(); ok {
		for key, value := range hash.All() {
			name, _ := textOf(key)
			i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
			if i < 0 {
				return c.refuse("ArgumentError", "unknown keyword: %s", c.t.Describe(key))
			}
			if err := c.set(to.FieldByIndex(fields[i].index), value); err != nil {
				return err
			}
		}
		return nil
	}
	for _, f := range fields {
		value, err := c.t.CallPublic(v, c.vm.symbol(f.name), yarv.Args{}, nil)
		if err == nil {
			err = c.set(to.FieldByIndex(f.index), value)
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
