package convert

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// ToRuby converts a Go value.
func (c *Converter) ToRuby(t *vm.Thread, v any) (object.Value, error) {
	if value := reflect.ValueOf(v); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return object.Nil, nil
	}
	if held, ok, err := c.api.Unwrap(v); ok {
		return held, err
	}
	switch v := v.(type) {
	case []byte:
		return object.CopyString(v, charset.Binary).Value(), nil
	case *big.Int:
		return object.BigInt(new(big.Int).Set(v)), nil
	case time.Time:
		_, offset := v.Zone()
		at, err := t.Call(t.Builtin("Time").Value(), c.api.Symbol("at"), object.Int64(v.Unix()), object.Int(v.Nanosecond()), c.api.Symbol("nsec").Value())
		if err != nil {
			return at, err
		} else if v.Location() == time.UTC {
			return t.Call(at, c.api.Symbol("utc"))
		}
		return t.Call(at, c.api.Symbol("localtime"), object.Int(offset))
	case error:
		raised, _ := c.api.ToRaise(t, v).(*vm.Exception)
		if raised != nil {
			return raised.Value(), nil
		}
	}
	return c.reflectToRuby(t, reflect.ValueOf(v))
}

func (c *Converter) reflectToRuby(t *vm.Thread, v reflect.Value) (object.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return object.Bool(v.Bool()), nil
	case v.CanInt():
		return object.Int64(v.Int()), nil
	case v.CanUint():
		return object.Uint64(v.Uint()), nil
	case v.CanFloat():
		return object.Float(v.Float()), nil
	case kind == reflect.String:
		return object.Str(v.String()), nil
	case kind == reflect.Func && v.IsNil():
		return object.Nil, nil
	case kind == reflect.Func:
		return c.procOf(v)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		if err := t.Descend(); err != nil {
			return object.Nil, err
		}
		defer t.Ascend()
		if kind == reflect.Map {
			return c.mapToRuby(t, v)
		}
		array := object.NewArrayBuffer(v.Len())
		for i := range v.Len() {
			element, err := c.memberToRuby(t, v.Index(i))
			if err != nil {
				return object.Nil, err
			}
			array.Push(element)
		}
		return array.Value(), nil
	case kind == reflect.Struct: // it is a copy already, and this one can be assigned to
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		v = pointer
	}
	return c.objectFor(t, v), nil
}

// memberToRuby converts a field or element. One that is a struct is shared where it lies.
func (c *Converter) memberToRuby(t *vm.Thread, v reflect.Value) (object.Value, error) {
	if v.Kind() == reflect.Struct && v.CanAddr() && v.Type() != timeType && v.Type() != c.types.Value {
		v = v.Addr()
	}
	return c.ToRuby(t, v.Interface())
}

// mapToRuby sorts the keys, since a Hash has an order.
func (c *Converter) mapToRuby(t *vm.Thread, v reflect.Value) (object.Value, error) {
	keys, hash := v.MapKeys(), object.NewHash(v.Len())
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return cmp.Or(cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)), cmp.Compare(fmt.Sprintf("%T", a.Interface()), fmt.Sprintf("%T", b.Interface())))
	})
	for _, goKey := range keys {
		key, err := c.memberToRuby(t, goKey)
		if v.Type() == c.types.Keywords {
			key = c.api.Symbol(goKey.String()).Value()
		}
		value, failure := c.memberToRuby(t, v.MapIndex(goKey))
		if err = cmp.Or(err, failure); err == nil {
			err = hash.Set(t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return hash.Value(), nil
}
