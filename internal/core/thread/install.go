// Package thread is Ruby's concurrency: Thread, Fiber, and the classes that
// threads wait on. Package vm has the mechanisms; here are Ruby's rules.
//
// One thread runs at a time, and gives way only at a poll or a wait. So nothing
// here needs a Go lock: a Mutex or a Queue is plain data and a [blocking.List].
package thread

import (
	"fmt"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// world is what the threads of one VM share.
type world struct {
	abortOnException, reportOnException bool
	defaultGroup                        *group
	lastID                              int
}

var worlds = vm.NewState[world]()

// Install adds the concurrency classes to a VM that is starting.
func Install(m *vm.VM) {
	class := m.DefineClass("Thread", m.Classes.Object)
	class.Allocator = nil
	m.SetKindClass(threadType.Kind(), class)
	m.Methods(class, defineThread)
	m.Methods(class, defineInterrupts)
	m.Methods(class, defineLocals)
	m.Methods(m.Classes.Kernel, defineSleep)
	kernel.InstallBacktrace(m)

	groups := defineClass(m, "ThreadGroup", groupType, defineGroup)
	defineClass(m, "Thread::Mutex", mutexType, defineMutex)
	defineClass(m, "Thread::ConditionVariable", conditionType, defineCondition)
	queues := defineClass(m, "Thread::Queue", queueType, defineQueue)
	m.Methods(m.DefineClass("Thread::SizedQueue", queues), defineSizedQueue)
	for _, name := range []string{"Mutex", "ConditionVariable", "Queue", "SizedQueue"} {
		m.DefineConstant(m.Classes.Object, name, m.Builtin("Thread::"+name).Value())
	}
	m.DefineClass("ClosedQueueError", m.Classes.StopIteration)
	fibers := defineClass(m, "Fiber", fiberType, defineFiber)
	m.Methods(fibers, defineStorage)
	m.Methods(fibers, defineScheduler)

	blocking.Install(m, blocking.Fibers{Current: currentFiber, Scheduler: activeScheduler})

	w := worlds.Of(m)
	w.reportOnException, w.defaultGroup = true, groupType.New(nil)
	m.DefineConstant(groups, "Default", w.defaultGroup.Value())
	of(m.MainThread())
}

func defineClass[T any, P interface {
	*T
	Value() Value
}](m *vm.VM, path string, ty object.Type[T], define func(*vm.Methods)) *object.Class {
	class := m.DefineClass(path, m.Classes.Object)
	vm.Represent[T, P](m, ty, class)
	m.Methods(class, define)
	return class
}

func threadError(t *vm.Thread, format string, args ...any) error {
	return t.NewError(t.Classes.ThreadError, format, args...)
}

func fiberError(t *vm.Thread, message string) error {
	return t.NewError(t.Classes.FiberError, "%s", message)
}

func refuseDump(t *vm.Thread, self Value) (Value, error) {
	return object.Nil, t.TypeError("can't dump %s", t.ClassName(self))
}

// keyword returns the value of a keyword argument, or nil.
func keyword(keywords *object.Hash, name *object.Symbol) Value {
	if keywords == nil || keywords.Keyword(name).IsUndef() {
		return object.Nil
	}
	return keywords.Keyword(name)
}

// origin returns " file:line" for a block's code, which may be nil.
func origin(code *iseq.ISeq) string {
	if code == nil {
		return ""
	}
	return fmt.Sprintf(" %s:%d", code.Path, code.FirstLine)
}
