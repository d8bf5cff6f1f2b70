package garv

import (
	"cmp"
	"context"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// A Func is a Ruby method written in Go. It must return any error that a call
// back into Ruby gives it and that is no [*Error]: that is a break, a throw or a stop.
type Func func(c *Call) (Value, error)

// A Call is what a [Func] was called with. It is good only until that returns.
type Call struct {
	Self Value
	Args []Value // keywords come as a last Hash

	vm       *VM
	thread   *yarv.Thread
	keywords bool
	block    *yarv.Block
	outer    context.Context
	context  *callContext
}

// VM returns the VM that has made the call.
func (c *Call) VM() *VM { return c.vm }

// Context returns the context of the host's call that has led here. Pass it to
// calls back into the VM, so that they run in the same Ruby thread.
func (c *Call) Context() context.Context {
	if c.context == nil {
		c.context = &callContext{Context: cmp.Or(c.outer, context.Background()), vm: c.vm, thread: c.thread}
		if nested, ok := c.outer.(*callContext); ok {
			c.context.Context = nested.Context
		}
	}
	return c.context
}

// HasKeywords reports whether the last argument was written as keywords.
func (c *Call) HasKeywords() bool { return c.keywords }

// HasBlock reports whether the call has a block.
func (c *Call) HasBlock() bool { return c.block != nil }

// Yield calls the block, with arguments converted as by [VM.ValueOf].
func (c *Call) Yield(args ...any) (Value, error) {
	return c.vm.runHere(c.Context(), nil, func(t *yarv.Thread) (object.Value, error) {
		call, err := api{c.vm}.Arguments(t, args)
		if err == nil && c.block == nil {
			err = t.NewError(t.Classes.LocalJumpError, "no block given (yield)")
		}
		if err != nil {
			return object.Nil, err
		}
		return t.CallBlockWith(c.block, call)
	})
}

// Block returns the block as a Proc, which may be kept, or nil.
func (c *Call) Block() Value {
	v, _ := c.vm.runHere(c.Context(), nil, func(*yarv.Thread) (object.Value, error) { return c.proc(), nil }) // a stop shows at the next call
	return v
}

func (c *Call) proc() object.Value {
	if c.block == nil {
		return object.Nil
	}
	p := c.block.Proc()
	c.block = p.Block()
	return p.Value()
}

func (vm *VM) newCall(t *yarv.Thread, self object.Value, args []object.Value, block *yarv.Block) *Call {
	var c *Call
	if last := len(vm.spare) - 1; last >= 0 {
		c, vm.spare = vm.spare[last], vm.spare[:last]
	} else {
		c = &Call{vm: vm}
	}
	c.Self, c.Args, c.thread, c.keywords, c.block, c.outer = vm.wrap(self), c.Args[:0], t, t.KeywordsGiven(), block, t.Context
	for _, arg := range args {
		c.Args = append(c.Args, vm.wrap(arg))
	}
	return c
}

// invoke runs the host's code, which may do anything but use the VM's insides.
func (c *Call) invoke(fn Func) (_ object.Value, err error) {
	t, vm := c.thread, c.vm
	t.Lend()
	v, err := c.protect(fn)
	if c.context != nil {
		c.context.busy.Lock() // another goroutine may still be using the thread
		c.context.thread = nil
		c.context.busy.Unlock()
		if gone := c.context.abandoned.Load(); gone != nil {
			gone.lender.Reclaim()
			panic(gone.reason)
		}
	}
	t.Reclaim()
	c.context, vm.spare = nil, append(vm.spare, c)
	if err == nil && vm.isForeign(v) {
		err = errForeign
	}
	if err != nil {
		return object.Nil, vm.toRaise(t, err)
	}
	return v.v, nil
}

func (c *Call) protect(fn Func) (v Value, err error) {
	defer heap.Use(cmp.Or(c.outer, context.Background()), nil).Restore()
	defer recoverHost(&err)
	return fn(c)
}
