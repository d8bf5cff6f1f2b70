package garv

import (
	"context"
	"fmt"

	"github.com/garv-vm/garv/internal/convert"
	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// A Value is a Ruby object. The zero Value is nil. Go's == on two of them is
// Ruby's equal?. Nil, booleans, Floats and Integers of 64 bits belong to no VM.
type Value struct {
	v  object.Value
	vm *VM
}

func (vm *VM) wrap(v object.Value) Value {
	if v.Kind() <= object.KindFloat {
		return Value{v: v}
	}
	return Value{v, vm}
}

// Int returns an Integer.
func Int(n int64) Value { return Value{v: object.Int64(n)} }

// Float returns a Float.
func Float(f float64) Value { return Value{v: object.Float(f)} }

// Bool returns true or false.
func Bool(b bool) Value { return Value{v: object.Bool(b)} }

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.v.IsNil() }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.v.Truthy() }

// Int returns the number in v, if that is an Integer of 64 bits.
func (v Value) Int() (n int64, ok bool) {
	if !v.v.IsInt() {
		return 0, false
	}
	return v.v.Int64(), true
}

// Float returns the number in v, if that is a Float.
func (v Value) Float() (f float64, ok bool) {
	if !v.v.IsFloat() {
		return 0, false
	}
	return v.v.Float(), true
}

// String returns what inspect does. That may run Ruby code, with no deadline;
// call inspect with [VM.Call] to give it one.
func (v Value) String() string {
	switch {
	case v.v.IsFloat():
		return floatfmt.String(v.v.Float())
	case v.v.IsInt():
		return fmt.Sprint(v.v.Int64())
	case v.IsNil():
		return "nil"
	case v.vm == nil:
		return fmt.Sprint(v.Truthy())
	}
	var text string
	if _, err := v.vm.do(func(t *yarv.Thread) (object.Value, error) {
		text = t.Describe(v.v)
		return object.Nil, nil
	}); err != nil {
		return "#<" + err.Error() + ">"
	}
	return text
}

// As converts v to the type that target points at, and stores it there.
//
//	Go type                    from
//	bool                       true, false or nil
//	integers, *big.Int         an Integer that fits
//	floats                     any number
//	string, []byte, Symbol     a String or Symbol
//	time.Time                  a Time
//	slices and arrays          an Array
//	maps                       a Hash
//	structs                    a Hash, or an object with a reader for each field
//	pointers                   nil, or what the pointer's target takes
//	functions                  anything with a call method
//	Value                      anything
//	any                        the likeliest of the above; a Value if none is
//
// A Go object that has crossed into Ruby comes back as itself. A field is known
// by its name in snake_case, or by its tag `ruby:"name"`; "-" leaves it out.
func (v Value) As(target any) error {
	if v.vm == nil {
		return convert.New(api{}, ownTypes).Into(nil, v.v, target)
	}
	_, err := v.vm.do(func(t *yarv.Thread) (object.Value, error) { return object.Nil, v.vm.convert.Into(t, v.v, target) })
	return err
}

// A Symbol is a Go string that stands for a Ruby Symbol.
type Symbol string

// Keywords, as the last argument of [VM.Call] before any Block, are passed as keywords.
type Keywords map[string]any

// A Block, as the last argument of [VM.Call], is passed as the block. Func is a Go function or a Proc.
type Block struct{ Func any }

// ValueOf converts a Go value.
//
// Booleans, numbers, strings, [Symbol], time.Time, slices and maps become the
// Ruby data of their kind, which is a copy. A function becomes a Proc, and an
// error a GoError. Anything else crosses by reference: Ruby code calls its
// exported methods, and reads and writes its fields, by their names in
// snake_case. The same pointer always gives the same Ruby object.
func (vm *VM) ValueOf(v any) (Value, error) {
	return vm.do(func(t *yarv.Thread) (object.Value, error) { return vm.convert.ToRuby(t, v) })
}

// SetGlobal assigns a global variable, such as "$config".
func (vm *VM) SetGlobal(name string, v any) error {
	_, err := vm.runHere(context.Background(), nil, func(t *yarv.Thread) (object.Value, error) {
		value, err := vm.convert.ToRuby(t, v)
		if err == nil {
			err = t.SetGlobal(name, value)
		}
		return object.Nil, err
	})
	return err
}
