package collection

import (
	"runtime"
	"slices"

	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// cursor is the state of an external enumeration: a fiber that runs each, and
// switches back to whoever called next at every yield.
//
// A suspended fiber is a goroutine, which Go never collects. So nothing here
// leads back to the Enumerator, whose collection is what ends the fiber.
type cursor struct {
	fiber   *vm.Fiber
	caller  *vm.Fiber // set while fiber runs
	cleanup runtime.Cleanup
	dropped bool // by rewind
	// An Array or a Range of small Integers needs only a count, and no fiber.
	counting bool
	taken    int

	ahead    item // yielded, and not yet taken by next
	hasAhead bool
	feed     Value // the result of the pending yield, or Undef
	result   Value // of each, once it has returned; Undef until then
}

// open returns the cursor, for a method that is about to change it.
func (e *enumerator) open(t *vm.Thread) (*cursor, error) {
	if e.cursor == nil {
		e.cursor = &cursor{feed: object.Undef, result: object.Undef}
	}
	return e.cursor, t.CheckFrozen(e.Value())
}

// peek returns the cursor once it has an item ahead.
func (e *enumerator) peek(t *vm.Thread) (*cursor, error) {
	c, err := e.open(t)
	if err == nil && !c.hasAhead && c.result.IsUndef() {
		if c.fiber == nil && !c.counting {
			e.start(t, c)
		}
		if c.counting {
			c.count(e.recv)
		} else {
			err = c.advance(t, &e.stowage)
		}
	}
	if err == nil && !c.hasAhead {
		err = t.NewError(t.Classes.StopIteration, "iteration reached an end").With("result", c.result)
	}
	return c, err
}

func (e *enumerator) start(t *vm.Thread, c *cursor) {
	walker := e.walker()
	if !isBuiltin(t, e.Value(), idEach) {
		walker = source{recv: e.Value(), method: idEach}
	}
	if c.counting = walker.isCountable(t); c.counting {
		return
	}
	c.fiber = t.NewFiber(nil, func(t *vm.Thread, _ Value, _ error) (*vm.Fiber, Value, error) {
		call := walker
		walker = source{} // the fiber keeps this function, and the receiver may lead to e
		result, err := call.iterate(t, c.suspend)
		if err == nil {
			c.result, c.feed = result, object.Undef
		}
		c.cleanup.Stop()
		c.fiber = nil // after an error, the next call starts again
		return c.caller, object.Nil, err
	})
	c.cleanup = runtime.AddCleanup(e, (*vm.Fiber).Abandon, c.fiber)
}

func (s source) isCountable(t *vm.Thread) bool {
	if s.method != idEach || len(s.args) > 0 || s.recv.Is(object.KindHash) {
		return false
	}
	method := t.FindMethod(t.ClassOf(s.recv), idEach)
	return method.Builtin && canWalkDirectly(t, s.recv, method.Owner)
}

// count does what advance would, for a countable source.
func (c *cursor) count(recv Value) {
	if c.taken > 0 {
		c.feed = object.Undef
	}
	if a, ok := recv.AsArray(); ok {
		c.ahead.one, c.hasAhead = a.At(c.taken), c.taken < a.Len()
	} else if r, ok := recv.AsRange(); ok {
		first, last, some := intBounds(r)
		c.ahead.one, c.hasAhead = object.Int(first+c.taken), some && uint(c.taken) <= uint(last-first)
	}
	if c.taken++; !c.hasAhead {
		c.result = recv
	}
}

func (c *cursor) advance(t *vm.Thread, stowage *vm.Stowage) error {
	switch {
	case c.fiber.Thread() != t:
		return t.NewError(t.Classes.FiberError, "fiber called across threads")
	case c.fiber == t.Fiber():
		return t.NewError(t.Classes.FiberError, "attempt to resume the current fiber")
	case c.caller != nil:
		return t.NewError(t.Classes.FiberError, "attempt to resume a resuming fiber")
	}
	if err := t.Nest(c.fiber); err != nil {
		return err
	}
	c.caller = t.Fiber()
	stowage.Claim()
	err := blocking.Resume(t, c.fiber)
	if c.caller = nil; c.hasAhead && !c.dropped {
		t.Release(stowage, c.fiber)
	}
	return err
}

// suspend is the block that the fiber passes to each.
func (c *cursor) suspend(t *vm.Thread, args []Value) (Value, error) {
	if t.Fiber() != c.fiber {
		return object.Nil, t.NewError(t.Classes.FiberError, "attempt to yield on a not resumed fiber")
	}
	c.ahead, c.hasAhead = itemOf(args), true
	if len(args) > 1 {
		c.ahead.many = slices.Clone(args)
	}
	if _, err := t.Switch(c.caller, object.Nil, nil); err != nil {
		return object.Nil, err
	}
	feed := c.feed
	c.feed = object.Undef
	return orNil(feed), nil
}

func enumeratorPeek(t *vm.Thread, self *enumerator) (Value, error) {
	c, err := self.peek(t)
	if err != nil {
		return object.Nil, err
	}
	it := c.ahead // a copy, so that each call packs an Array of its own
	return it.value(), nil
}

func enumeratorPeekValues(t *vm.Thread, self *enumerator) (Value, error) {
	c, err := self.peek(t)
	switch {
	case err != nil:
		return object.Nil, err
	case c.ahead.many != nil:
		return object.NewArray(c.ahead.many...).Value(), nil
	}
	return object.NewArray(c.ahead.one).Value(), nil
}

func enumeratorNext(t *vm.Thread, self *enumerator) (Value, error) {
	return self.consume(enumeratorPeek(t, self))
}

func enumeratorNextValues(t *vm.Thread, self *enumerator) (Value, error) {
	return self.consume(enumeratorPeekValues(t, self))
}

func (e *enumerator) consume(v Value, err error) (Value, error) {
	if err == nil && e.cursor != nil {
		e.cursor.ahead, e.cursor.hasAhead = item{}, false
	}
	return v, err
}

func enumeratorFeed(t *vm.Thread, self *enumerator, v Value) (Value, error) {
	c, err := self.open(t)
	switch {
	case err != nil:
	case !c.feed.IsUndef():
		err = t.TypeError("feed value already set")
	default:
		c.feed = v
	}
	return object.Nil, err
}

func enumeratorRewind(t *vm.Thread, self *enumerator) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if err == nil {
		_, err = t.CheckCall(self.recv, idRewind)
	}
	if err == nil {
		self.dropCursor()
	}
	return self.Value(), err
}

func (e *enumerator) dropCursor() {
	if c := e.cursor; c != nil {
		e.stowage.Claim()
		if c.dropped = true; c.fiber != nil && c.caller == nil {
			c.cleanup.Stop()
			c.fiber.Abandon()
		}
	}
	e.cursor = nil
}
