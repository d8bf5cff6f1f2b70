package garv

import (
	"context"
	"errors"
	"reflect"

	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// A function is an ordinary Go function, as Ruby calls it.
type function struct {
	vm       *VM
	value    reflect.Value
	first    int          // the first parameter that takes an argument
	end      int          // and one past the last
	block    reflect.Type // of the last parameter, if that takes the block
	least    int
	most     int
	hasError bool
}

// newFunction examines fn, whose first skip parameters the caller supplies.
func (vm *VM) newFunction(fn reflect.Value, skip int) (*function, error) {
	if fn.Kind() != reflect.Func || fn.IsNil() {
		return nil, errors.New("garv: a function is needed")
	}
	signature := fn.Type()
	f := &function{vm: vm, value: fn, first: skip, end: signature.NumIn()}
	if f.first < f.end && (signature.In(f.first) == contextType || signature.In(f.first) == callType) {
		f.first++
	}
	if f.first < f.end && signature.In(f.end-1).Kind() == reflect.Func {
		f.end, f.block = f.end-1, signature.In(f.end-1)
	}
	f.least, f.most = f.end-f.first, f.end-f.first
	switch {
	case signature.IsVariadic():
		f.least, f.most = f.least-1, yarv.Unlimited
	case f.least > 0 && takesKeywords(signature.In(f.end-1)):
		f.least--
	}
	f.hasError = signature.NumOut() > 0 && signature.Out(signature.NumOut()-1) == errorType
	return f, nil
}

func takesKeywords(parameter reflect.Type) bool {
	return parameter == reflect.TypeFor[Keywords]() || parameter.Kind() == reflect.Struct && parameter != valueType && parameter != timeType
}

func (f *function) call(t *yarv.Thread, self object.Value, args []object.Value, block *yarv.Block, in ...reflect.Value) (object.Value, error) {
	if err := t.CheckArity(len(args), f.least, f.most); err != nil {
		return object.Nil, err
	}
	c, signature := f.vm.newCall(t, self, args, block), f.value.Type()
	if len(in) < f.first && signature.In(len(in)) == callType {
		in = append(in, reflect.ValueOf(c))
	} else if len(in) < f.first {
		in = append(in, reflect.ValueOf(c.Context()))
	}
	convert := converter{f.vm, t, c}
	add := func(parameter reflect.Type, v object.Value) error {
		in = append(in, reflect.New(parameter).Elem())
		return convert.set(in[len(in)-1], v)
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
		if err := add(f.block, c.proc()); err != nil {
			return object.Nil, err
		}
	}
	var out []reflect.Value
	if _, err := c.invoke(func(*Call) (v Value, err error) {
		if out = f.value.Call(in); f.hasError {
			err, _ = out[len(out)-1].Interface().(error)
			out = out[:len(out)-1]
		}
		return v, err
	}); err != nil || len(out) == 0 {
		return object.Nil, err
	}
	results := make([]any, len(out))
	for i := range out {
		results[i] = out[i].Interface()
	}
	if len(results) == 1 {
		return f.vm.toRuby(t, results[0])
	}
	return f.vm.toRuby(t, results)
}

// method declares f, with the arity that it has.
func (f *function) method(call func(t *yarv.Thread, self object.Value, args []object.Value) (object.Value, error)) yarv.CFunc {
	if exact, err := yarv.WithArity(f.least, call); f.least == f.most && err == nil {
		return exact
	}
	return yarv.Ranged(f.least, f.most, call)
}

// procOf returns a Proc that, like any, drops the arguments that it has no room for.
func (vm *VM) procOf(fn reflect.Value) (object.Value, error) {
	f, err := vm.newFunction(fn, 0)
	if err != nil {
		return object.Nil, err
	}
	return yarv.NewProc(false, f.least, f.most, func(t *yarv.Thread, args []object.Value) (object.Value, error) {
		if array, ok := yarv.Arg(args, 0).AsArray(); ok && len(args) == 1 && f.least > 1 {
			args = array.Dup().Elems()
		}
		if f.most != yarv.Unlimited {
			args = args[:min(len(args), f.most)]
		}
		return f.call(t, object.Nil, args, t.PassedBlock())
	}).Value(), nil
}

// functionFor returns a Go function that calls callee. If that fails and the
// function has no error among its results, it panics.
func (c *converter) functionFor(signature reflect.Type, callee object.Value) reflect.Value {
	vm, usual := c.vm, context.Background()
	if c.call != nil {
		usual = blockContext{context.WithoutCancel(c.call.Context())} // it may be kept for longer than this call lasts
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
		_, err := vm.run(ctx, func(t *yarv.Thread) (object.Value, error) { return object.Nil, vm.callInto(t, callee, args, results) })
		switch {
		case err == nil:
			copy(out, results)
		case hasError:
			out[len(out)-1] = reflect.ValueOf(&err).Elem()
		default:
			panic(failedCall{err})
		}
		return out
	})
}

// callInto calls a Proc, and spreads what that returns over results.
func (vm *VM) callInto(t *yarv.Thread, callee object.Value, args []any, results []reflect.Value) error {
	call, err := vm.arguments(t, args)
	if err != nil {
		return err
	}
	v, err := t.CallWith(callee, vm.symbol("call"), call)
	for i := 0; i < len(results) && err == nil; i++ {
		part := v
		if array, ok := v.AsArray(); ok && len(results) > 1 {
			part = array.At(i)
		} else if results[i].Kind() == reflect.Bool {
			part = object.Bool(v.Truthy())
		}
		err = (&converter{vm: vm, t: t}).set(results[i], part)
	}
	return err
}
