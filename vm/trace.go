package vm

import (
	"slices"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Hooks cost nothing while there are none. Adding one rewrites the ops that it
// cares about to OpTraced, as CRuby rewrites its instructions to trace_ ones.

// Events is a set of kinds of event.
type Events uint32

// The kinds of event. Those that TracePoint has keep CRuby's values.
const (
	EventLine                  = Events(iseq.EventLine)
	EventClass                 = Events(iseq.EventClass)
	EventEnd                   = Events(iseq.EventEnd)
	EventCall                  = Events(iseq.EventCall)
	EventReturn                = Events(iseq.EventReturn)
	EventCCall          Events = 0x20
	EventCReturn        Events = 0x40
	EventRaise          Events = 0x80
	EventBCall                 = Events(iseq.EventBCall)
	EventBReturn               = Events(iseq.EventBReturn)
	EventThreadBegin    Events = 0x400
	EventThreadEnd      Events = 0x800
	EventFiberSwitch    Events = 0x1000
	EventScriptCompiled Events = 0x2000
	EventRescue                = Events(iseq.EventRescue)
	EventBranch                = Events(iseq.EventBranch)
	// EventInsn comes before each instruction, if [VM.Observe] has been called.
	EventInsn Events = 0x10000
)

// Event is one moment of a run. It is good only until the hook returns.
type Event struct {
	Kind Events
	// Value is what is being returned, raised or rescued, or the text given to eval.
	Value Value
	// ISeq is the running code, or for EventScriptCompiled the new code.
	ISeq *iseq.ISeq
	// Index is the position of the instruction in ISeq.
	Index int
	// Path and Line locate the nearest Ruby code.
	Path string
	Line int

	frame *Frame
}

// Frame returns the frame of the event.
func (e *Event) Frame() *Frame { return e.frame }

// Self returns self in the frame of the event.
func (e *Event) Self() Value { return e.frame.Self() }

// Method returns the method that the event happens in, or nil.
func (e *Event) Method() *object.Callable { return e.frame.RunningMethod() }

// InLambda reports whether the frame of the event is that of a lambda.
func (e *Event) InLambda() bool { return e.frame.flags&FlagLambda != 0 }

// Depth returns how many control frames lie below that of the event.
func (e *Event) Depth() int { return e.frame.depth }

// Binding returns the variables of the event's frame, or nil for a Go method.
func (e *Event) Binding() *Binding {
	if e.frame.code == nil {
		return nil
	}
	return newBinding(&e.frame.Env, e.Line)
}

// Stack returns the frame's value stack before the instruction of an EventInsn.
func (e *Event) Stack() []Value {
	code := e.frame.code
	return e.frame.values(LocalOffset(code.Locals), code.Depths[e.Index])
}

// Hook watches for events. While it runs, none are reported in its fiber.
type Hook struct {
	Events Events
	Func   func(t *Thread, event *Event) error
	// Late puts it after the hooks that are not. Otherwise the newest runs first.
	Late bool
}

type tracing struct {
	hooks     []*Hook
	events    Events // all that some hook wants
	recording bool   // code is decoded with one op for each instruction, so that EventInsn shows every step
	observer  Observer
	lastEnv   int32 // see EnvID
}

// AddHook starts reporting events to hook.
func (m *VM) AddHook(hook *Hook) {
	at := 0
	for hook.Late && at < len(m.hooks) && !m.hooks[at].Late {
		at++
	}
	m.setHooks(slices.Insert(slices.Clone(m.hooks), at, hook))
}

// RemoveHook undoes AddHook.
func (m *VM) RemoveHook(hook *Hook) {
	m.setHooks(slices.DeleteFunc(slices.Clone(m.hooks), func(h *Hook) bool { return h == hook }))
}

func (m *VM) setHooks(hooks []*Hook) {
	was := m.events & opEvents
	m.hooks, m.events = hooks, 0
	for _, hook := range hooks {
		m.events |= hook.Events
	}
	if was != m.events&opEvents {
		m.repatch()
	}
}

// opEvents are those that only a traced op can report.
const opEvents = ^(EventRaise | EventThreadBegin | EventThreadEnd | EventFiberSwitch | EventScriptCompiled)

func (m *VM) tracesOps() bool { return m.events&opEvents != 0 }

// traces reports whether a hook wants to hear of o. Any fast path may hide a call of Go.
func (m *VM) traces(code *Code, o *Op) bool {
	if code.Builtin || !m.tracesOps() {
		return false
	}
	wanted := m.events
	if wanted&(EventCall|EventReturn) != 0 { // the block of define_method has these in their place
		wanted |= EventBCall | EventBReturn
	}
	from, to := code.Covered(o)
	return wanted&(EventInsn|EventCCall|EventCReturn) != 0 || slices.ContainsFunc(code.ISeq.Insns[from:to], func(in iseq.Insn) bool { return Events(in.Events)&wanted != 0 })
}

func (m *VM) tracesCalls() bool { return m.events&(EventCCall|EventCReturn) != 0 }

// InHook reports whether a hook is running.
func (t *Thread) InHook() bool { return t.fiber.inHook }

// AllowReentry runs fn inside a hook with events reported again.
func (t *Thread) AllowReentry(fn func() (Value, error)) (Value, error) {
	fiber := t.fiber
	fiber.inHook = false
	defer func() { fiber.inHook = true }()
	return fn()
}

// Announce reports an event in the current frame to the hooks that want it.
func (t *Thread) Announce(event Event) error {
	fiber := t.fiber
	if t.events&event.Kind == 0 || fiber.inHook {
		return nil
	}
	event.frame = t.cf
	if here, ok := t.CallerLocation(); ok && event.Path == "" {
		event.Path, event.Line = here.Path(), here.Line()
	}
	fiber.inHook = true
	defer func() { fiber.inHook = false }()
	for _, hook := range t.hooks {
		if hook.Events&event.Kind != 0 && slices.Contains(t.hooks, hook) {
			if err := hook.Func(t, &event); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Thread) traceCFunc(fn *CFunc, self Value, args []Value) (Value, error) {
	if t.cf.method.Owner.IsHidden() {
		return fn.invoke(t, self, args)
	}
	if err := t.announceFromCaller(Event{Kind: EventCCall}); err != nil {
		return object.Nil, err
	}
	v, err := fn.invoke(t, self, args)
	if failure := t.announceFromCaller(Event{Kind: EventCReturn, Value: v}); failure != nil {
		return object.Nil, failure
	}
	return v, err
}

// announceFromCaller is Announce for a Go method that has yet to start, or has
// ended. Its frame tells the hook which method that is, but is in no backtrace.
func (t *Thread) announceFromCaller(event Event) error {
	f := t.cf
	unseen := f.flags & flagUnseen
	f.flags |= flagUnseen
	err := t.Announce(event)
	f.flags = f.flags&^flagUnseen | unseen
	return err
}

// traceOp reports the events of the instructions that o stands for.
func (t *Thread) traceOp(f *Frame, o *Op) error {
	code := f.code
	if code.Builtin {
		return nil
	}
	for at, end := code.Covered(o); at < end; at++ {
		if code.Depths[at] < 0 {
			continue
		}
		kinds := Events(code.ISeq.Insns[at].Events)
		if t.recording {
			kinds |= EventInsn
		}
		if f.method != nil && f.Kind() == FrameBlock { // a block given to define_method is a method too
			if kinds&EventBCall != 0 {
				kinds |= EventCall
			}
			if kinds&EventBReturn != 0 {
				kinds |= EventReturn
			}
		}
		for _, kind := range [...]Events{EventBranch, EventClass, EventCall, EventBCall, EventRescue, EventLine, EventInsn, EventBReturn, EventReturn, EventEnd} {
			if kinds&t.events&kind == 0 {
				continue
			}
			event := Event{Kind: kind, ISeq: code.ISeq, Index: int(at), Path: code.ISeq.Path, Line: int(code.ISeq.Insns[at].Line)}
			switch kind {
			case EventClass, EventCall, EventBCall:
				event.Line = code.ISeq.FirstLine
			case EventRescue:
				event.Value = *f.local(0)
			case EventReturn, EventBReturn:
				event.Value = *slot(f.slots, o.A)
			}
			if err := t.Announce(event); err != nil {
				return err
			}
		}
	}
	return nil
}

// traceExit reports the end of a frame that is being unwound.
func (t *Thread) traceExit(f *Frame, v Value) error {
	var kinds []Events
	switch {
	case f.code.Builtin:
	case f.Kind() == FrameMethod:
		kinds = []Events{EventReturn}
	case f.Kind() == FrameClass:
		kinds = []Events{EventEnd}
	case f.Kind() == FrameBlock && f.method != nil:
		kinds = []Events{EventBReturn, EventReturn}
	case f.Kind() == FrameBlock:
		kinds = []Events{EventBReturn}
	}
	for _, kind := range kinds {
		if err := t.Announce(Event{Kind: kind, ISeq: f.code.ISeq, Value: v}); err != nil {
			return err
		}
	}
	return nil
}

// Coverage is told of the code that could run. It counts what does with a Hook.
type Coverage interface {
	CountsBranches() bool
	Compiled(source []byte, options compiler.Options, result *compiler.Result)
	// Defined is told of each method whose body is Ruby code.
	Defined(owner *object.Class, name *object.Symbol, def *object.Definition, code *iseq.ISeq)
}

func (m *VM) coverMethod(owner *object.Class, name *object.Symbol, def *object.Definition) {
	if m.Coverage != nil && codeOf(def) != nil {
		m.Coverage.Defined(owner, name, def, codeOf(def).ISeq)
	}
}
