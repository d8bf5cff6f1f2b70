package garv

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// work is what a call does once it has a thread.
type work func(t *yarv.Thread) (object.Value, error)

// callContext is the context of a host function. A call into the VM with it
// goes on in the same Ruby thread, for as long as that function has not returned.
type callContext struct {
	context.Context
	vm     *VM
	busy   sync.Mutex   // held by a call that is using thread
	thread *yarv.Thread // nil once the function has returned

	abandoned atomic.Pointer[abandonment]
}

// A host function that yields may be suspended with its fiber, as by
// Enumerator#next. If nothing can resume that, a panic unwinds its goroutine. The
// host's code sees an error instead, and the panic goes on once that has returned.
type abandonment struct {
	reason any
	lender *yarv.Thread // which is freeing the fiber, and lends the lock meanwhile
}

var errAbandoned = errors.New("garv: the fiber that made this call has been dropped")

// blockContext is that of a Go function that stands for a block.
type blockContext struct{ context.Context }

// isItsOwn reports whether ctx is a host function's context with nothing added by the host.
func isItsOwn(ctx context.Context) bool {
	switch ctx.(type) {
	case *callContext, blockContext:
		return true
	}
	return false
}

type callKey struct{}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// claim locks busy, if the function has not returned and no other call is using its thread.
func (c *callContext) claim() bool {
	if !c.busy.TryLock() {
		return false
	}
	if c.thread == nil {
		c.busy.Unlock()
		return false
	}
	return true
}

func (c *callContext) abandon(reason any) {
	lender := c.thread.Running()
	c.abandoned.Store(&abandonment{reason, lender})
	c.thread = nil
	lender.Lend()
	c.busy.Unlock()
}

// needsWatching reports whether ctx can be cancelled apart from a call that is already under way.
func needsWatching(ctx context.Context) bool {
	if c, ok := ctx.(*callContext); ok && c.claim() {
		c.busy.Unlock()
		return false
	}
	return ctx.Done() != nil
}

// run does the work, unless ctx ends first. A built-in method in the middle of
// one long computation cannot be interrupted, so the work has a goroutine of
// its own, and the caller need not wait for that.
func (vm *VM) run(ctx context.Context, do work) (Value, error) {
	if !needsWatching(ctx) {
		return vm.runHere(ctx, nil, do)
	}
	if ctx.Err() != nil {
		return Value{}, stopped(ctx)
	}
	job := new(yarv.Job)
	job.Done = context.AfterFunc(ctx, func() { job.Stop(stopped(ctx)) })
	defer job.Leave()
	var v Value
	err, done := ErrClosed, make(chan struct{})
	go func() {
		defer close(done)
		v, err = vm.runHere(ctx, job, do)
	}()
	select {
	case <-done:
		return v, err
	case <-ctx.Done():
		job.Stop(stopped(ctx))
		return Value{}, stopped(ctx)
	}
}

func stopped(ctx context.Context) error { return &stopError{ctx.Err(), context.Cause(ctx)} }

// runHere does the work in this goroutine.
func (vm *VM) runHere(ctx context.Context, job *yarv.Job, do work) (_ Value, err error) {
	s := stay{vm: vm}
	defer s.end(&err)
	var v object.Value
	if err = s.begin(ctx, job); err == nil {
		v, err = do(s.thread)
	}
	return s.result(v, err)
}

// A stay is a goroutine's time inside the VM: as the thread of the host
// function that its context comes from, as the main thread, or else as a new one.
type stay struct {
	vm       *VM
	thread   *yarv.Thread // nil if it was refused
	within   *callContext
	outer    context.Context // what the thread worked for before
	replaced bool            // outer is to be put back
	labels   heap.Labels
	finished bool
}

func (s *stay) begin(ctx context.Context, job *yarv.Job) error {
	vm := s.vm
	if fault := vm.fault.Load(); fault != nil {
		return fault
	}
	c, _ := ctx.Value(callKey{}).(*callContext)
	if c != nil && c.vm == vm && c.abandoned.Load() != nil && isItsOwn(ctx) {
		return errAbandoned
	}
	if c != nil && job == nil && c.vm == vm && c.claim() {
		s.thread, s.within = c.thread, c
		s.thread.Reclaim()
	} else if !vm.inMain.TryLock() {
		s.thread = vm.main.Visit(job)
	} else if vm.closed.Load() {
		vm.inMain.Unlock()
		return ErrClosed
	} else if s.thread = vm.main; !s.thread.Enter(job) {
		s.thread.RenewBudget()
	}
	s.labels = heap.Use(ctx, s.thread.Account())
	// A block goes on under the context of whichever call is running it, which in a fiber may be a later one.
	if s.within == nil || !isItsOwn(ctx) {
		s.outer, s.thread.Context, s.replaced = s.thread.Context, ctx, true
	}
	return s.thread.Poll()
}

// result converts what the work has given, and writes what it has left buffered.
func (s *stay) result(v object.Value, err error) (Value, error) {
	t := s.thread
	if t == nil {
		return Value{}, err
	}
	if err == nil {
		err = t.Overspent()
	}
	if err != nil {
		v, err = object.Nil, s.vm.toError(t, err)
	}
	if s.within == nil && !s.vm.closed.Load() {
		t.EndJob()
		if failure := stream.FlushAll(t); failure != nil && err == nil {
			v, err = object.Nil, s.vm.toError(t, failure)
		}
	}
	s.finished = true
	return s.vm.wrap(v), err
}

// end must be deferred. A panic that reaches it is a fault in garv.
func (s *stay) end(err *error) {
	t := s.thread
	if t == nil {
		return
	}
	s.labels.Restore()
	if !s.finished {
		switch reason := recover(); {
		case yarv.Abandoning(reason):
			*err = errAbandoned
			s.within.abandon(reason)
			return
		case reason != nil:
			*err = s.vm.fail(reason, t.DescribeFault(reason))
		}
	}
	if s.replaced {
		t.Context = s.outer
	}
	switch {
	case s.within != nil:
		t.Lend()
		s.within.busy.Unlock()
	case t == s.vm.main:
		t.Leave()
		s.vm.inMain.Unlock()
	default:
		t.End()
	}
}

// do runs work that belongs to no call of the host's, such as a conversion.
func (vm *VM) do(fn work) (Value, error) { return vm.runHere(context.Background(), nil, fn) }
