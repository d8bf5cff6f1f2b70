package convert

import (
	"context"
	"errors"
	"reflect"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A Function is an ordinary Go function, as Ruby calls it.
type Function struct {
	*Converter
	value    reflect.Value
	first    int          // the first parameter that takes an argument
	end      int          // and one past the last
	block    reflect.Type // of the last parameter, if that takes the block
	least    int
	most     int
	hasError bool
}

// NewFunction examines fn, whose first skip parameters the caller supplies.
func (c *Converter) NewFunction(fn reflect.Value, skip int) (*Function, error) {
	if fn.Kind() != reflect.Func || fn.IsNil() {
		return nil, errors.New("garv: a function is needed")
	}
	signature := fn.Type()
	f := &Function{Converter: c, value: fn, first: skip, end: signature.NumIn()}
	if f.first < f.end && (signature.In(f.first) == contextType || signature.In(f.first) == c.types.Call) {
		f.first++
	}
	if f.first < f.end && signature.In(f.end-1).Kind() == reflect.Func {
		f.end, f.block = f.end-1, signature.In(f.end-1)
	}
	f.least, f.most = f.end-f.first, f.end-f.first
	switch {
	case signature.IsVariadic():
		f.least, f.most = f.least-1, vm.Unlimited
	case f.least > 0 && c.takesKeywords(signature.In(f.end-1)):
		f.least--
	}
	f.hasError = signature.NumOut() > 0 && signature.Out(signature.NumOut()-1) == errorType
	return f, nil
}

func (c *Converter) takesKeywords(parameter reflect.Type) bool {
	return parameter == c.types.Keywords || parameter.Kind() == reflect.Struct && parameter != c.types.Value && parameter != timeType
}

func (f *Function) call(t *vm.Thread, self object.Value, args []object.Value, block *vm.Block, in ...reflect.Value) (object.Value, error) {
	if err := t.CheckArity(len(args), f.least, f.most); err != nil {
		return object.Nil, err
	}
	call, signature := f.api.NewCall(t, self, args, block), f.value.Type()
	if len(in) < f.first && signature.In(len(in)) == f.types.Call {
		in = append(in, reflect.ValueOf(call.Public()))
	} else if len(in) < f.first {
		in = append(in, reflect.ValueOf(call.Context()))
	}
	r := reader{f.Converter, t, call}
	add := func(parameter reflect.Type, v object.Value) error {
		in = append(in, reflect.New(parameter).Elem())
		return r.set(in[len(in)-1], v)
	}
	for _, arg := range args {
		parameter := signature.In(min(len(in), f.end-1))
		if signature.IsVariadic() && len(in) >= f.end-1 {
			parameter = parameter.Elem()
		}
		if err := add(parameter, arg); err != nil {
			return object.Nil, err
		}
	}
	if len(in) < f.end && !signature.IsVariadic() { // no keywords were given
		in = append(in, reflect.Zero(signature.In(len(in))))
	}
	if f.block != nil {
		if err := add(f.block, call.Proc()); err != nil {
			return object.Nil, err
		}
	}
	var out []reflect.Value
	if err := call.Invoke(func() (err error) {
		out = f.value.Call(in)
		if f.hasError {
			err, _ = out[len(out)-1].Interface().(error)
			out = out[:len(out)-1]
		}
		return err
	}); err != nil || len(out) == 0 {
		return object.Nil, err
	}
	results := make([]any, len(out))
	for i := range out {
		results[i] = out[i].Interface()
	}
	if len(results) == 1 {
		return f.ToRuby(t, results[0])
	}
	return f.ToRuby(t, results)
}

// Method returns f as the body of a method.
func (f *Function) Method() vm.CFunc {
	return f.declare(func(t *vm.Thread, self object.Value, args []object.Value) (object.Value, error) {
		return f.call(t, self, args, t.Block())
	})
}

// declare gives call the arity of f.
func (f *Function) declare(call func(t *vm.Thread, self object.Value, args []object.Value) (object.Value, error)) vm.CFunc {
	if exact, err := vm.WithArity(f.least, call); f.least == f.most && err == nil {
		return exact
	}
	return vm.Ranged(f.least, f.most, call)
}

// procOf returns a Proc that, like any, drops the arguments that it has no room for.
func (c *Converter) procOf(fn reflect.Value) (object.Value, error) {
	f, err := c.NewFunction(fn, 0)
	if err != nil {
		return object.Nil, err
	}
	return vm.NewProc(false, f.least, f.most, func(t *vm.Thread, args []object.Value) (object.Value, error) {
		if array, ok := vm.Arg(args, 0).AsArray(); ok && len(args) == 1 && f.least > 1 {
			args = array.Dup().Elems()
		}
		if f.most != vm.Unlimited {
			args = args[:min(len(args), f.most)]
		}
		return f.call(t, object.Nil, args, t.PassedBlock())
	}).Value(), nil
}

// functionFor returns a Go function that calls callee. If that fails and the
// function has no error among its results, it panics.
func (r *reader) functionFor(signature reflect.Type, callee object.Value) reflect.Value {
	c, usual := r.Converter, context.Background()
	if r.call != nil {
		usual = r.call.BlockContext()
	}
	return reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		ctx, args, out := usual, []any{}, make([]reflect.Value, signature.NumOut())
		for i, arg := range in {
			switch {
			case i == 0 && signature.In(0) == contextType:
				ctx = arg.Interface().(context.Context)
			case signature.IsVariadic() && i == len(in)-1:
				for _, more := range arg.Seq2() {
					args = append(args, more.Interface())
				}
			default:
				args = append(args, arg.Interface())
			}
		}
		results := make([]reflect.Value, len(out))
		for i := range out {
			out[i], results[i] = reflect.Zero(signature.Out(i)), reflect.New(signature.Out(i)).Elem()
		}
		hasError := len(out) > 0 && signature.Out(len(out)-1) == errorType
		if hasError {
			results = results[:len(out)-1]
		}
		err := c.api.Run(ctx, func(t *vm.Thread) error { return c.callInto(t, callee, args, results) })
		switch {
		case err == nil:
			copy(out, results)
		case hasError:
			out[len(out)-1] = reflect.ValueOf(&err).Elem()
		default:
			panic(FailedCall{err})
		}
		return out
	})
}

// callInto calls a Proc, and spreads what that returns over results.
func (c *Converter) callInto(t *vm.Thread, callee object.Value, args []any, results []reflect.Value) error {
	call, err := c.api.Arguments(t, args)
	if err != nil {
		return err
	}
	v, err := t.CallWith(callee, c.api.Symbol("call"), call)
	for i := 0; i < len(results) && err == nil; i++ {
		part := v
		if array, ok := v.AsArray(); ok && len(results) > 1 {
			part = array.At(i)
		} else if results[i].Kind() == reflect.Bool {
			part = object.Bool(v.Truthy())
		}
		err = (&reader{Converter: c, t: t}).set(results[i], part)
	}
	return err
}
