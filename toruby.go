package garv

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

func (vm *VM) toRuby(t *yarv.Thread, v any) (object.Value, error) {
	if value := reflect.ValueOf(v); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return object.Nil, nil
	}
	switch v := v.(type) {
	case Value:
		if vm.isForeign(v) {
			return object.Nil, errForeign
		}
		return v.v, nil
	case *Module:
		return vm.toRuby(t, v.Value())
	case Symbol:
		return vm.symbol(string(v)).Value(), nil
	case []byte:
		return object.CopyString(v, charset.Binary).Value(), nil
	case *big.Int:
		return object.BigInt(new(big.Int).Set(v)), nil
	case time.Time:
		_, offset := v.Zone()
		at, err := t.Call(t.Builtin("Time").Value(), vm.symbol("at"), object.Int64(v.Unix()), object.Int(v.Nanosecond()), vm.symbol("nsec").Value())
		if err != nil {
			return at, err
		} else if v.Location() == time.UTC {
			return t.Call(at, vm.symbol("utc"))
		}
		return t.Call(at, vm.symbol("localtime"), object.Int(offset))
	case error:
		raised, _ := vm.toRaise(t, v).(*yarv.Exception)
		if raised != nil {
			return raised.Value(), nil
		}
	}
	return vm.reflectToRuby(t, reflect.ValueOf(v))
}

func (vm *VM) reflectToRuby(t *yarv.Thread, v reflect.Value) (object.Value, error) {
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
		return vm.procOf(v)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		if err := t.Descend(); err != nil {
			return object.Nil, err
		}
		defer t.Ascend()
		if kind == reflect.Map {
			return vm.mapToRuby(t, v)
		}
		array := object.NewArrayBuffer(v.Len())
		for i := range v.Len() {
			element, err := vm.memberToRuby(t, v.Index(i))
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
	return vm.objectFor(t, v), nil
}

// memberToRuby converts a field or element. One that is a struct is shared where it lies.
func (vm *VM) memberToRuby(t *yarv.Thread, v reflect.Value) (object.Value, error) {
	if v.Kind() == reflect.Struct && v.CanAddr() && v.Type() != timeType && v.Type() != valueType {
		v = v.Addr()
	}
	return vm.toRuby(t, v.Interface())
}

// mapToRuby sorts the keys, since a Hash has an order.
func (vm *VM) mapToRuby(t *yarv.Thread, v reflect.Value) (object.Value, error) {
	keys, hash := v.MapKeys(), object.NewHash(v.Len())
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
	for _, goKey := range keys {
		key, err := vm.memberToRuby(t, goKey)
		if v.Type() == reflect.TypeFor[Keywords]() {
			key = vm.symbol(goKey.String()).Value()
		}
		value, failure := vm.memberToRuby(t, v.MapIndex(goKey))
		if err = cmp.Or(err, failure); err == nil {
			err = hash.Set(t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return hash.Value(), nil
}

func (vm *VM) arguments(t *yarv.Thread, args []any) (call yarv.Args, err error) {
	for i, arg := range args {
		block, isBlock := arg.(Block)
		if isBlock && i == len(args)-1 {
			arg = block.Func
		}
		v, err := vm.toRuby(t, arg)
		if err != nil {
			return call, err
		}
		if !isBlock {
			_, call.Keywords = arg.(Keywords)
			call.Values = append(call.Values, v)
		} else if p, ok := yarv.AsProc(v); ok {
			call.Block = p.Block()
		} else {
			return call, t.TypeError("a Block comes last, and holds a function or a Proc")
		}
	}
	return call, nil
}
