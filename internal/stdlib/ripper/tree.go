package ripper

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A converter turns a node into a Hash of its fields, and a Span into [start, end].
type converter struct {
	t     *vm.Thread
	names map[string]*object.Symbol
}

// name turns "CallOperatorLoc" into :call_operator_loc.
func (c converter) name(goName string) *object.Symbol {
	if c.names[goName] == nil {
		var name strings.Builder
		for i, r := range goName {
			if unicode.IsUpper(r) && i > 0 {
				name.WriteByte('_')
			}
			name.WriteRune(unicode.ToLower(r))
		}
		c.names[goName] = object.Intern(name.String())
	}
	return c.names[goName]
}

func (c converter) convert(v reflect.Value) (vm.Value, error) {
	if err := c.t.Descend(); err != nil {
		return object.Nil, err
	}
	defer c.t.Ascend()
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return c.convert(v.Elem())
	case reflect.Bool:
		return object.Bool(v.Bool()), nil
	case reflect.String:
		return object.Str(v.String()), nil
	case reflect.Slice:
		list := object.NewArrayBuffer(v.Len())
		for i := range v.Len() {
			item, err := c.convert(v.Index(i))
			if err != nil {
				return object.Nil, err
			}
			list.Push(item)
		}
		return list.Value(), nil
	case reflect.Struct:
		if span, ok := reflect.TypeAssert[syntax.Span](v); ok {
			return spanValue(span), nil
		}
		return c.record(v)
	}
	return object.Nil, nil // numbers are read from the source instead
}

func spanValue(span syntax.Span) vm.Value {
	if !span.Present() {
		return object.Nil
	}
	return object.NewArray(object.Int(int(span.Start)), object.Int(int(span.End))).Value()
}

func (c converter) record(v reflect.Value) (vm.Value, error) {
	record := object.NewHash(v.NumField() + 1)
	record.SetKeyword(c.name("Type"), c.name(strings.TrimSuffix(v.Type().Name(), "Node")).Value())
	for i := range v.NumField() {
		if !v.Field(i).CanInterface() {
			continue
		}
		if base, ok := reflect.TypeAssert[syntax.Base](v.Field(i)); ok {
			record.SetKeyword(c.name("Loc"), spanValue(base.Loc))
			record.SetKeyword(c.name("Assigns"), object.Bool(base.Has(syntax.AttributeWrite)))
			continue
		}
		field, err := c.convert(v.Field(i))
		if err != nil {
			return object.Nil, err
		}
		record.SetKeyword(c.name(v.Type().Field(i).Name), field)
	}
	return record.Value(), nil
}
