package garv

import (
	"cmp"
	"context"
	"sync"

	"github.com/garv-vm/garv/internal/core/system"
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
}

type callKey struct{}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// needsWatching reports whether ctx can be cancelled apart from a call that is already under way.
func needsWatching(ctx context.Context) bool {
	if c, ok := ctx.(*callContext); ok && c.busy.TryLock() {
		defer c.busy.Unlock()
		return c.thread == nil && ctx.Done() != nil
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
	forget := context.AfterFunc(ctx, func() { job.Stop(stopped(ctx)) })
	var v Value
	err, done := ErrClosed, make(chan struct{})
	go func() {
		defer close(done)
		v, err = vm.runHere(ctx, job, do)
	}()
	select {
	case <-done:
		if !job.HasSpawned() {
			forget()
		}
		return v, err
	case <-ctx.Done():
		job.Stop(stopped(ctx))
		return Value{}, stopped(ctx)
	}
}

func stopped(ctx context.Context) error { return &stopError{ctx.Err(), context.Cause(ctx)} }

// runHere does the work in this goroutine, as the thread of the host function
// that ctx comes from, as the main thread, or else as a new one.
func (vm *VM) runHere(ctx context.Context, job *yarv.Job, do work) (_ Value, err error) {
	if fault := vm.fault.Load(); fault != nil {
		return Value{}, fault
	}
	if outer, ok := ctx.Value(callKey{}).(*callContext); ok && outer.vm == vm && outer.busy.TryLock() {
		defer outer.busy.Unlock()
		if t := outer.thread; t != nil && job == nil {
			t.Reclaim()
			defer t.Lend()
			return vm.perform(ctx, t, do)
		}
	}
	t := vm.main
	if vm.inMain.TryLock() {
		defer vm.inMain.Unlock()
		if vm.closed.Load() {
			return Value{}, ErrClosed
		}
		if nested := t.Enter(job); !nested {
			t.RenewBudget()
		}
		defer t.Leave()
	} else {
		t = t.Visit(job)
		defer t.End()
	}
	v, err := vm.perform(ctx, t, do)
	if t.EndJob(); !vm.closed.Load() {
		system.Flush(t)
	}
	return v, err
}

func (vm *VM) perform(ctx context.Context, t *yarv.Thread, do work) (result Value, err error) {
	outer := t.Context
	t.Context = ctx
	defer func() {
		if t.Context = outer; result.v.IsUndef() {
			reason := recover()
			if result = (Value{}); reason != nil {
				err = vm.fail(reason, t.DescribeFault(reason))
			}
		}
	}()
	result.v, err = object.Undef, t.Poll()
	var v object.Value
	if err == nil {
		v, err = do(t)
	}
	if err = cmp.Or(err, t.Overspent()); err != nil {
		return Value{}, vm.toError(t, err)
	}
	return vm.wrap(v), nil
}

// do runs work that belongs to no call of the host's, such as a conversion.
func (vm *VM) do(fn work) (Value, error) { return vm.runHere(context.Background(), nil, fn) }
