package convert

import (
	"maps"
	"reflect"
	"weak"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A goObject is a Go value that Ruby code holds by reference.
type goObject struct {
	object.Header
	value reflect.Value
}

var goObjectType = object.NewType[goObject]()

// goObjects gives each Go type one class, and each pointer one Ruby object.
type goObjects struct {
	classes map[reflect.Type]*object.Class
	known   map[any]knownObject
	sweepAt int
}

// A knownObject is held strongly while it is new, and for good once Ruby code has
// given it state of its own. Any other is forgotten when Ruby code drops it.
type knownObject struct {
	strong *goObject
	weak   weak.Pointer[goObject]
}

func (c *Converter) objectFor(t *vm.Thread, v reflect.Value) object.Value {
	o := &c.objects
	if o.classes[v.Type()] == nil {
		class := t.NewClass(t.Classes.Object)
		class.SetName(object.StringIn("Go("+v.Type().String()+")", charset.UTF8), false)
		c.Bind(t, class, v.Type())
	}
	if !v.Comparable() {
		return o.wrap(v).Value()
	}
	held := o.known[v.Interface()].weak.Value()
	if held == nil {
		held = o.wrap(v)
		if len(o.known) >= o.sweepAt {
			o.sweep()
		}
	}
	o.known[v.Interface()] = knownObject{held, weak.Make(held)}
	return held.Value()
}

func (o *goObjects) wrap(v reflect.Value) *goObject {
	held := goObjectType.New(o.classes[v.Type()])
	held.value = v
	return held
}

func (o *goObjects) sweep() {
	maps.DeleteFunc(o.known, func(_ any, known knownObject) bool { return known.weak.Value() == nil })
	for key, known := range o.known {
		if known.strong = known.weak.Value(); known.strong != nil && known.strong.Shape() == 0 && !known.strong.Frozen() && object.ExistingSingletonClass(known.strong.Value()) == nil {
			known.strong = nil
		}
		o.known[key] = known
	}
	o.sweepAt = len(o.known) + len(o.known)/2 + 1024
}

// Bind gives class the methods and fields of a Go type.
func (c *Converter) Bind(t *vm.Thread, class *object.Class, of reflect.Type) {
	if c.objects.classes == nil {
		c.objects.classes, c.objects.known = map[reflect.Type]*object.Class{}, map[any]knownObject{}
	}
	c.objects.classes[of] = class
	isStruct := of.Kind() == reflect.Pointer && of.Elem().Kind() == reflect.Struct
	if class.Allocator = nil; isStruct && class.HasPermanentName() {
		class.Allocator = func(class *object.Class) object.Value {
			v := c.objectFor(t, reflect.New(of.Elem()))
			v.Header().SetClass(class)
			return v
		}
	}
	receiver := func(t *vm.Thread, self object.Value) (reflect.Value, error) {
		if held, ok := goObjectType.Of(self); ok && held.value.Type() == of {
			return held.value, nil
		}
		return reflect.Value{}, t.TypeError("wrong argument type %s (expected Go's %s)", t.ClassName(self), of)
	}
	t.Methods(class, func(methods *vm.Methods) {
		if isStruct {
			for _, f := range fieldsOf(of.Elem()) {
				c.defineField(methods, f, receiver)
			}
		}
		for method := range of.Methods() {
			f, _ := c.NewFunction(method.Func, 1) // it is a function
			declared := f.declare(func(t *vm.Thread, self object.Value, args []object.Value) (object.Value, error) {
				held, err := receiver(t, self)
				if err != nil {
					return object.Nil, err
				}
				return f.call(t, self, args, t.Block(), held)
			})
			methods.Define(snakeCase(method.Name), declared, otherNames(method)...)
		}
	})
}

// otherNames are those that Ruby code would expect a method to have as well.
func otherNames(method reflect.Method) []string {
	switch signature := method.Type; {
	case method.Name == "String" && signature.NumIn() == 1:
		return []string{"to_s"}
	case signature.NumOut() > 0 && signature.Out(0).Kind() == reflect.Bool:
		return []string{snakeCase(method.Name) + "?"}
	}
	return nil
}

func (c *Converter) defineField(methods *vm.Methods, f field, receiver func(*vm.Thread, object.Value) (reflect.Value, error)) {
	methods.Define(f.name, vm.Fixed0(func(t *vm.Thread, self object.Value) (object.Value, error) {
		held, err := receiver(t, self)
		if err != nil {
			return object.Nil, err
		}
		return c.memberToRuby(t, held.Elem().FieldByIndex(f.index))
	}))
	methods.Define(f.name+"=", vm.Fixed1(func(t *vm.Thread, self, v object.Value) (object.Value, error) {
		held, err := receiver(t, self)
		if err == nil {
			err = t.CheckFrozen(self)
		}
		if err != nil {
			return object.Nil, err
		}
		target := held.Elem().FieldByIndex(f.index)
		value := reflect.New(target.Type()).Elem() // so that a failure leaves the field whole
		if err = (&reader{Converter: c, t: t}).set(value, v); err == nil {
			target.Set(value)
		}
		return v, err
	}))
}
