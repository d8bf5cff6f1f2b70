package thread

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// These let a recorder look at threads, fibers and queues without running Ruby code.

// CoroutineOf returns what runs a Fiber, or the root fiber of a Thread. It is nil for any other value.
func CoroutineOf(v Value) *vm.Fiber {
	if th, ok := threadType.Of(v); ok && th.runner != nil {
		return th.runner.RootFiber()
	}
	if h, ok := fiberType.Of(v); ok && h.state != nil {
		return h.state.coroutine
	}
	return nil
}

// NameOf returns what Thread#name does.
func NameOf(t *vm.Thread) Value {
	if th, ok := threadType.Of(t.Object); ok {
		return th.name
	}
	return object.Nil
}

// IsForeign reports whether Fiber.new did not make f: it is a thread's root, or an Enumerator's.
func IsForeign(f *vm.Fiber) bool {
	state, ok := f.Data.(*fiberState)
	return !ok || state.foreign
}

// QueueItems returns what a Queue holds. It is nil for any other value.
func QueueItems(v Value) *object.Array {
	if q, ok := queueType.Of(v); ok {
		return q.items
	}
	return nil
}
