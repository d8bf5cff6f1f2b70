package garv

import (
	"context"
	"reflect"

	"github.com/garv-vm/garv/internal/convert"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// What internal/convert needs to know of this package's types.

var ownTypes = &convert.Types{
	Value: reflect.TypeFor[Value](), Symbol: reflect.TypeFor[Symbol](), Keywords: reflect.TypeFor[Keywords](), Call: reflect.TypeFor[*Call](),
}

// api is a convert.API. Its VM is nil for the values that belong to none.
type api struct{ vm *VM }

func (a api) Wrap(v object.Value) any                 { return a.vm.wrap(v) }
func (a api) Symbol(name string) *object.Symbol       { return a.vm.symbol(name) }
func (a api) NewError(class, message string) error    { return &Error{Class: class, Message: message} }
func (a api) ToRaise(t *yarv.Thread, err error) error { return a.vm.toRaise(t, err) }
func (a api) ToError(t *yarv.Thread, err error) error { return a.vm.toError(t, err) }

func (a api) Unwrap(v any) (object.Value, bool, error) {
	switch v := v.(type) {
	case Value:
		if a.vm.isForeign(v) {
			return object.Nil, true, errForeign
		}
		return v.v, true, nil
	case *Module:
		return a.Unwrap(v.Value())
	case Symbol:
		return a.Symbol(string(v)).Value(), true, nil
	}
	return object.Nil, false, nil
}

func (a api) Arguments(t *yarv.Thread, args []any) (call yarv.Args, err error) {
	for i, arg := range args {
		block, isBlock := arg.(Block)
		if isBlock && i == len(args)-1 {
			arg = block.Func
		}
		v, err := a.vm.convert.ToRuby(t, arg)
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

func (a api) Run(ctx context.Context, work func(*yarv.Thread) error) error {
	_, err := a.vm.run(ctx, func(t *yarv.Thread) (object.Value, error) { return object.Nil, work(t) })
	return err
}

func (a api) NewCall(t *yarv.Thread, self object.Value, args []object.Value, block *yarv.Block) convert.Call {
	return hostCall{a.vm.newCall(t, self, args, block)}
}

// A hostCall is a convert.Call.
type hostCall struct{ *Call }

func (c hostCall) Public() any        { return c.Call }
func (c hostCall) Proc() object.Value { return c.proc() }
func (c hostCall) BlockContext() context.Context {
	return blockContext{context.WithoutCancel(c.Context())}
}

func (c hostCall) Invoke(fn func() error) error {
	_, err := c.invoke(func(*Call) (Value, error) { return Value{}, fn() })
	return err
}
