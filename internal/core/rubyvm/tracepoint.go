package rubyvm

import (
	"fmt"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var eventNames = map[vm.Events]string{
	vm.EventLine: "line", vm.EventClass: "class", vm.EventEnd: "end", vm.EventCall: "call", vm.EventReturn: "return",
	vm.EventCCall: "c_call", vm.EventCReturn: "c_return", vm.EventBCall: "b_call", vm.EventBReturn: "b_return",
	vm.EventRaise: "raise", vm.EventRescue: "rescue", vm.EventThreadBegin: "thread_begin", vm.EventThreadEnd: "thread_end",
	vm.EventFiberSwitch: "fiber_switch", vm.EventScriptCompiled: "script_compiled",
	anyCall: "a_call", anyReturn: "a_return",
}

// insnEvents are those that instructions carry, in the order in which CRuby lists them.
var insnEvents = [...]vm.Events{vm.EventLine, vm.EventClass, vm.EventEnd, vm.EventCall, vm.EventReturn, vm.EventBCall, vm.EventBReturn, vm.EventRescue}

const (
	anyCall   = vm.EventCall | vm.EventBCall | vm.EventCCall
	anyReturn = vm.EventReturn | vm.EventBReturn | vm.EventCReturn
	allEvents = vm.EventBranch - 1
)

type tracePoint struct {
	object.Header
	hook    vm.Hook
	body    *vm.Proc
	enabled bool

	// What enable has narrowed it to.
	thread Value
	target map[*iseq.ISeq]bool
	line   int
}

var tracePointType = object.NewType[tracePoint]()

// running holds the event that each fiber's hook is looking at.
var running = vm.NewState[map[*vm.Fiber]*vm.Event]()

func installTracePoint(m *vm.VM) {
	class := m.DefineClass("TracePoint", m.Classes.Object)
	m.SetKindClass(tracePointType.Kind(), class)
	class.Allocator = nil
	m.Methods(class, defineTracePoint)
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) { c.ModuleFunction("set_trace_func", vm.Fixed1(setTraceFunc)) })
}

func defineTracePoint(c *vm.Methods) {
	c.Singleton().Define("new", vm.Ranged(0, vm.Unlimited, tracePointNew))
	c.Singleton().Define("trace", vm.Ranged(0, vm.Unlimited, tracePointTrace))
	c.Singleton().Define("allow_reentry", vm.Fixed0(tracePointAllowReentry))
	c.Define("enable", vm.WithKeywords(0, 0, tracePointEnable))
	c.Define("disable", vm.Fixed0(tracePointDisable))
	c.Define("enabled?", vm.Fixed0(tracePointEnabled))
	c.Define("inspect", vm.Fixed0(tracePointInspect))
	for _, a := range []attribute{
		{"event", allEvents, eventName},
		{"lineno", allEvents, eventLine},
		{"path", allEvents, eventPath},
		{"self", allEvents, eventSelf},
		{"binding", allEvents, eventBinding},
		{"method_id", allEvents, eventMethodName},
		{"callee_id", allEvents, eventCalledName},
		{"defined_class", allEvents, eventOwner},
		{"parameters", anyCall | anyReturn, eventParameters},
		{"return_value", anyReturn, eventValue},
		{"raised_exception", vm.EventRaise | vm.EventRescue, eventValue},
		{"eval_script", vm.EventScriptCompiled, eventValue},
		{"instruction_sequence", vm.EventScriptCompiled, eventSequence},
	} {
		c.Define(a.name, vm.Fixed0(a.read))
	}
}

func tracePointNew(t *vm.Thread, class *object.Class, names []Value) (Value, error) {
	tp := tracePointType.New(class)
	if tp.hook.Func = tp.fire; len(names) == 0 {
		tp.hook.Events = allEvents
	}
	for _, v := range names {
		name, err := t.Convert(v, "Symbol", object.Intern("to_sym"), func(v Value) bool { return v.Is(object.KindSymbol) })
		if err != nil {
			return object.Nil, err
		}
		known := false
		for events, text := range eventNames {
			if name == symbol(text) {
				tp.hook.Events, known = tp.hook.Events|events, true
			}
		}
		if !known {
			return object.Nil, t.ArgumentError("unknown event: %s", t.Describe(name)[1:])
		}
	}
	if tp.body = t.BlockProc(); tp.body == nil {
		return object.Nil, t.ArgumentError("must be called with a block")
	}
	return tp.Value(), nil
}

func tracePointTrace(t *vm.Thread, class *object.Class, names []Value) (Value, error) {
	v, err := tracePointNew(t, class, names)
	if tp, ok := tracePointType.Of(v); ok {
		tp.turn(t, true)
	}
	return v, err
}

func (tp *tracePoint) turn(t *vm.Thread, on bool) {
	if t.RemoveHook(&tp.hook); on {
		tp.hook.Late = tp.target != nil
		t.AddHook(&tp.hook)
	} else {
		tp.thread, tp.target, tp.line = object.Nil, nil, 0
	}
	tp.enabled = on
}

func (tp *tracePoint) fire(t *vm.Thread, event *vm.Event) error {
	if tp.thread.Truthy() && tp.thread != t.Object || tp.target != nil && !tp.target[event.ISeq] ||
		tp.line != 0 && event.Kind == vm.EventLine && event.Line != tp.line {
		return nil
	}
	if method := event.Method(); method != nil && method.Builtin && method.Owner == t.KindClass(tracePointType.Kind()) {
		return nil
	}
	events, fiber := running.Of(t.VM), t.Fiber()
	if *events == nil {
		*events = map[*vm.Fiber]*vm.Event{}
	}
	outer := (*events)[fiber]
	(*events)[fiber] = event
	_, err := t.CallBlock(tp.body.Block(), tp.Value())
	if (*events)[fiber] = outer; outer == nil {
		delete(*events, fiber)
	}
	return err
}

var idTarget, idTargetLine, idTargetThread = object.Intern("target"), object.Intern("target_line"), object.Intern("target_thread")

func tracePointEnable(t *vm.Thread, self *tracePoint, _ []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idTarget, idTargetLine, idTargetThread); err != nil {
		return object.Nil, err
	}
	target, line, thread := keywords.Keyword(idTarget), keywords.Keyword(idTargetLine), keywords.Keyword(idTargetThread)
	was := self.enabled
	var err error
	switch {
	case self.target != nil || was && target.Truthy():
		err = t.ArgumentError("can't nest-enable a targeting TracePoint")
	case target.Truthy():
		err = self.aim(t, target, line)
	case line.Truthy():
		err = t.ArgumentError("only target_line is specified")
	case thread.IsUndef() && t.BlockGiven():
		thread, err = t.Call(t.Builtin("Thread").Value(), object.Intern("current"))
	}
	if err != nil {
		return object.Nil, err
	}
	self.thread = thread
	self.turn(t, true)
	return self.during(t, was)
}

// during runs the block of enable or disable, if there is one, and then restores the state that was.
func (tp *tracePoint) during(t *vm.Thread, was bool) (Value, error) {
	if !t.BlockGiven() {
		return object.Bool(was), nil
	}
	defer tp.turn(t, was)
	return t.Yield()
}

func (tp *tracePoint) aim(t *vm.Thread, target, lineValue Value) (err error) {
	code := kernel.MethodCode(target)
	if s, ok := sequenceType.Of(target); ok {
		code = s.ISeq
	}
	if code == nil {
		return t.ArgumentError("specified target is not supported")
	}
	line := 0
	if lineValue.Truthy() {
		if tp.hook.Events&vm.EventLine == 0 {
			return t.ArgumentError("target_line is specified, but line event is not specified")
		}
		if line, err = t.ToInt32(lineValue); err != nil {
			return err
		}
	}
	// A block that define_method was given has these too.
	found := code.Type == iseq.Block && tp.hook.Events&(vm.EventCall|vm.EventReturn) != 0 && !target.Is(sequenceType.Kind()) && !t.IsA(target, t.Classes.Proc)
	all := map[*iseq.ISeq]bool{}
	for pending := []*iseq.ISeq{code}; len(pending) > 0; pending = pending[1:] {
		all[pending[0]] = true
		for _, in := range pending[0].Insns {
			events := vm.Events(in.Events) &^ (vm.EventCCall | vm.EventCReturn)
			if lineValue.Truthy() && int(in.Line) != line {
				events &^= vm.EventLine
			}
			found = found || events&tp.hook.Events != 0
		}
		for child := range pending[0].Children() {
			pending = append(pending, child)
		}
	}
	if !found {
		return t.ArgumentError("can not enable any hooks")
	}
	tp.target, tp.line = all, line
	return nil
}

func tracePointDisable(t *vm.Thread, self *tracePoint) (Value, error) {
	if self.target != nil && t.BlockGiven() {
		return object.Nil, t.ArgumentError("can't disable a targeting TracePoint in a block")
	}
	was := self.enabled
	self.turn(t, false)
	return self.during(t, was)
}

func tracePointEnabled(_ *vm.Thread, self *tracePoint) (Value, error) {
	return object.Bool(self.enabled), nil
}

func tracePointAllowReentry(t *vm.Thread, _ Value) (Value, error) {
	switch {
	case !t.BlockGiven():
		return object.Nil, t.ArgumentError("no block given")
	case !t.InHook():
		return object.Nil, t.RuntimeError("no need to allow reentry")
	}
	return t.AllowReentry(func() (Value, error) { return t.Yield() })
}

func tracePointInspect(t *vm.Thread, self *tracePoint) (Value, error) {
	text := "disabled"
	switch e := (*running.Of(t.VM))[t.Fiber()]; {
	case e == nil && self.enabled:
		text = "enabled"
	case e == nil:
	case e.Kind&(vm.EventThreadBegin|vm.EventThreadEnd) != 0:
		text = eventNames[e.Kind] + " " + t.Describe(t.Object)
	case e.Method() != nil && e.Kind == vm.EventLine:
		text = fmt.Sprintf("line %s:%d in '%s'", e.Path, e.Line, e.Method().Def.OriginalName)
	case e.Method() != nil && e.Kind&(anyCall|anyReturn)&^(vm.EventBCall|vm.EventBReturn) != 0:
		text = fmt.Sprintf("%s '%s' %s:%d", eventNames[e.Kind], e.Method().Def.OriginalName, e.Path, e.Line)
	default:
		text = fmt.Sprintf("%s %s:%d", eventNames[e.Kind], e.Path, e.Line)
	}
	return object.Str("#<TracePoint:" + text + ">"), nil
}
