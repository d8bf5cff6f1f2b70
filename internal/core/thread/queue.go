package thread

import (
	"cmp"

	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// queue is an instance of Queue or SizedQueue.
type queue struct {
	object.Header
	items            *object.Array // nil before initialize
	max              int           // zero for no limit
	closed           bool
	poppers, pushers blocking.List
	waiting          int // also counts those who are woken, but have not run yet
}

var (
	queueType = object.NewType[queue]()
	idTimeout = object.Intern("timeout")
)

func defineQueue(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(0, 1, queueInitialize))
	c.Undef("initialize_copy")
	c.Define("clear", vm.Fixed0(queueClear))
	c.Define("close", vm.Fixed0(queueClose))
	c.Define("closed?", vm.Fixed0(queueClosed))
	c.Define("empty?", vm.Fixed0(queueEmpty))
	c.Define("freeze", vm.Fixed0(queueFreeze))
	c.Define("length", vm.Fixed0(queueLength), "size")
	c.Define("marshal_dump", vm.Fixed0(refuseDump))
	c.Define("num_waiting", vm.Fixed0(queueWaiting))
	c.Define("pop", vm.WithKeywords(0, 1, queuePop), "deq", "shift")
	c.Define("push", vm.Fixed1(queuePush), "<<", "enq")
}

func defineSizedQueue(c *vm.Methods) {
	c.Private("initialize", vm.Fixed1(sizedInitialize))
	c.Define("max", vm.Fixed0(sizedMax))
	c.Define("max=", vm.Fixed1(sizedSetMax))
	c.Define("push", vm.WithKeywords(1, 2, sizedPush), "<<", "enq")
}

func queueInitialize(t *vm.Thread, self *queue, args []Value) (Value, error) {
	self.items = object.NewArray()
	if len(args) == 0 {
		return self.Value(), nil
	}
	v, err := t.Convert(args[0], "Array", object.Intern("to_a"), func(v Value) bool { return v.Is(object.KindArray) })
	if initial, ok := v.AsArray(); ok {
		self.items.Concat(initial.Elems())
	}
	return self.Value(), err
}

func sizedInitialize(t *vm.Thread, self *queue, size Value) (Value, error) {
	self.items = object.NewArray()
	return sizedSetMax(t, self, size)
}

func (q *queue) check(t *vm.Thread) error {
	if q.items == nil {
		return t.TypeError("%s not initialized", t.Describe(q.Value()))
	}
	return nil
}

// waitOptions reads the non_block argument and the timeout: keyword.
func (q *queue) waitOptions(t *vm.Thread, nonBlock Value, keywords *object.Hash) (deadline, error) {
	if err := cmp.Or(t.CheckKeywords(keywords, idTimeout), q.check(t)); err != nil {
		return deadline{}, err
	}
	timeout := keyword(keywords, idTimeout)
	if nonBlock.Truthy() && timeout.Truthy() {
		return deadline{}, t.ArgumentError("can't set a timeout if non_block is enabled")
	}
	return toDeadline(t, timeout)
}

func (q *queue) wait(t *vm.Thread, list *blocking.List, limit deadline) error {
	q.waiting++
	err := list.Wait(t, q.Value(), limit.remaining())
	q.waiting--
	return err
}

func queuePop(t *vm.Thread, self *queue, args []Value, keywords *object.Hash) (Value, error) {
	nonBlock := vm.Arg(args, 0)
	limit, err := self.waitOptions(t, nonBlock, keywords)
	for ; err == nil; err = self.wait(t, &self.poppers, limit) {
		switch {
		case self.items.Len() > 0:
			v := self.items.At(0)
			self.items.Drop(1)
			return v, self.pushers.WakeOne(t)
		case nonBlock.Truthy():
			return object.Nil, threadError(t, "queue empty")
		case self.closed || limit.passed():
			return object.Nil, nil
		}
	}
	return object.Nil, err
}

func queuePush(t *vm.Thread, self *queue, v Value) (Value, error) {
	if err := self.check(t); err != nil {
		return object.Nil, err
	}
	if self.closed {
		return object.Nil, t.NewError(t.Builtin("ClosedQueueError"), "queue closed")
	}
	self.items.Push(v)
	return self.Value(), self.poppers.WakeOne(t)
}

func sizedPush(t *vm.Thread, self *queue, args []Value, keywords *object.Hash) (Value, error) {
	nonBlock := vm.Arg(args, 1)
	limit, err := self.waitOptions(t, nonBlock, keywords)
	for ; err == nil; err = self.wait(t, &self.pushers, limit) {
		switch {
		case self.closed || self.items.Len() < self.max:
			return queuePush(t, self, args[0])
		case nonBlock.Truthy():
			return object.Nil, threadError(t, "queue full")
		case limit.passed():
			return object.Nil, nil
		}
	}
	return object.Nil, err
}

func sizedSetMax(t *vm.Thread, self *queue, v Value) (Value, error) {
	size, err := t.ToInt(v)
	if err != nil {
		return object.Nil, err
	}
	if size <= 0 {
		return object.Nil, t.ArgumentError("queue size must be positive")
	}
	self.max = size
	return v, self.pushers.WakeAll(t)
}

func queueClear(t *vm.Thread, self *queue) (Value, error) {
	if err := self.check(t); err != nil {
		return object.Nil, err
	}
	self.items = object.NewArray()
	return self.Value(), self.pushers.WakeAll(t)
}

func queueClose(t *vm.Thread, self *queue) (Value, error) {
	self.closed = true
	return self.Value(), cmp.Or(self.poppers.WakeAll(t), self.pushers.WakeAll(t))
}

func queueLength(t *vm.Thread, self *queue) (Value, error) {
	if err := self.check(t); err != nil {
		return object.Nil, err
	}
	return object.Int(self.items.Len()), nil
}

func queueEmpty(t *vm.Thread, self *queue) (Value, error) {
	length, err := queueLength(t, self)
	return object.Bool(length == object.Int(0)), err
}

func queueFreeze(t *vm.Thread, self Value) (Value, error) {
	return object.Nil, t.TypeError("cannot freeze %s", t.Describe(self))
}

func queueClosed(_ *vm.Thread, self *queue) (Value, error)  { return object.Bool(self.closed), nil }
func queueWaiting(_ *vm.Thread, self *queue) (Value, error) { return object.Int(self.waiting), nil }
func sizedMax(_ *vm.Thread, self *queue) (Value, error)     { return object.Int(self.max), nil }
