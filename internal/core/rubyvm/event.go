package rubyvm

import (
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An attribute is something that a TracePoint tells of some kinds of event.
type attribute struct {
	name   string
	events vm.Events
	get    func(*vm.Thread, *vm.Event) Value
}

func (a attribute) read(t *vm.Thread, _ Value) (Value, error) {
	switch event := (*running.Of(t.VM))[t.Fiber()]; {
	case event == nil:
		return object.Nil, t.RuntimeError("access from outside")
	case event.Kind&a.events == 0:
		return object.Nil, t.RuntimeError("not supported by this event")
	default:
		return a.get(t, event), nil
	}
}

func eventName(_ *vm.Thread, e *vm.Event) Value     { return symbol(eventNames[e.Kind]) }
func eventLine(_ *vm.Thread, e *vm.Event) Value     { return object.Int(e.Line) }
func eventPath(_ *vm.Thread, e *vm.Event) Value     { return object.Str(e.Path) }
func eventValue(_ *vm.Thread, e *vm.Event) Value    { return e.Value }
func eventSequence(t *vm.Thread, e *vm.Event) Value { return wrap(t, e.ISeq) }

func eventSelf(t *vm.Thread, e *vm.Event) Value {
	if e.Kind&(vm.EventThreadBegin|vm.EventThreadEnd) != 0 {
		return t.Object
	}
	return e.Self()
}

func eventBinding(_ *vm.Thread, e *vm.Event) Value {
	if b := e.Binding(); b != nil {
		return b.Value()
	}
	return object.Nil
}

func eventMethodName(_ *vm.Thread, e *vm.Event) Value {
	if e.Method() == nil {
		return object.Nil
	}
	if e.Method().Builtin { // each name of a built-in is a method of its own
		return e.Method().Name.Value()
	}
	return e.Method().Def.OriginalName.Value()
}

func eventCalledName(_ *vm.Thread, e *vm.Event) Value {
	if e.Method() == nil {
		return object.Nil
	}
	return e.Method().Name.Value()
}

func eventOwner(_ *vm.Thread, e *vm.Event) Value {
	if e.Method() == nil {
		return object.Nil
	}
	return e.Method().Owner.Value()
}

func eventParameters(_ *vm.Thread, e *vm.Event) Value {
	if e.ISeq != nil {
		return kernel.Parameters(e.ISeq, 0, e.Kind&(vm.EventCall|vm.EventReturn) != 0 || e.InLambda())
	}
	arity := -1
	if fn, ok := e.Method().Def.Body.(*vm.CFunc); ok {
		arity = fn.Arity()
	}
	return kernel.Parameters(nil, arity, true)
}

// traceFunc holds the hook of set_trace_func, TracePoint's forerunner.
var traceFunc = vm.NewState[vm.Hook]()

func setTraceFunc(t *vm.Thread, _, v Value) (Value, error) {
	hook := traceFunc.Of(t.VM)
	t.RemoveHook(hook)
	body, ok := vm.AsProc(v)
	if !ok {
		if v.IsNil() {
			return v, nil
		}
		return object.Nil, t.TypeError("trace_func needs to be Proc")
	}
	hook.Events = vm.EventBCall - 1 // the kinds that are older than b_call
	hook.Func = func(t *vm.Thread, e *vm.Event) error {
		_, err := t.CallBlock(body.Block(), object.Str(strings.ReplaceAll(eventNames[e.Kind], "_", "-")),
			eventPath(t, e), eventLine(t, e), eventMethodName(t, e), eventBinding(t, e), eventOwner(t, e))
		return err
	}
	t.AddHook(hook)
	return v, nil
}
