package garv

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/garv-vm/garv/internal/convert"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// What a call may end with, besides an [*Error] and its context's error. Test for them with errors.Is.
var (
	ErrClosed = errors.New("garv: the VM is closed")
	ErrSteps  = yarv.ErrSteps
	ErrBytes  = yarv.ErrBytes
	ErrMemory = yarv.ErrMemory
)

// An Error is a Ruby exception. A host function may make one, to raise an
// exception of a given class. Any other Go error is raised as a GoError, and is
// then what Unwrap returns.
type Error struct {
	Class     string // such as "ArgumentError" or "Errno::ENOENT"
	Message   string
	Backtrace []string
	Value     Value // the exception itself, if Ruby has raised it

	cause error
}

func (e *Error) Error() string {
	if len(e.Backtrace) == 0 {
		return fmt.Sprintf("%s (%s)", e.Message, e.Class)
	}
	return fmt.Sprintf("%s: %s (%s)", e.Backtrace[0], e.Message, e.Class)
}

// Unwrap returns the Go error that the exception, or one of its causes, stands for.
func (e *Error) Unwrap() error { return e.cause }

// A Panic is the error that a panic in a host function becomes.
type Panic struct {
	Reason any
	Stack  []byte
}

func (p *Panic) Error() string { return fmt.Sprint("panic: ", p.Reason) }

// recoverHost, deferred round the host's code, turns a panic there into an error.
func recoverHost(err *error) {
	switch reason := recover().(type) {
	case nil:
	case convert.FailedCall:
		*err = reason.Err
	default:
		*err = &Panic{reason, debug.Stack()}
	}
}

// usable returns an error of the host's, or a *Panic if that cannot even be
// examined, as when it is a nil pointer inside an interface.
func usable(err error) (checked error) {
	if err == nil {
		return nil
	}
	defer recoverHost(&checked)
	_ = err.Error()
	_ = errors.Is(err, errForeign) // this goes down the whole chain
	return err
}

// A Fault is a bug in garv itself. Every later call of that VM returns it too.
type Fault struct {
	Reason any
	Report string
}

func (f *Fault) Error() string { return f.Report }

func (vm *VM) fail(reason any, report string) error {
	vm.fault.CompareAndSwap(nil, &Fault{reason, report})
	vm.main.HaltMain(vm.fault.Load())
	return vm.fault.Load()
}

type stopError struct{ err, cause error }

func (e *stopError) Error() string   { return "garv: stopped: " + e.cause.Error() }
func (e *stopError) Unwrap() []error { return []error{e.err, e.cause} }

// toError turns what the machine has returned into what the host sees. A
// non-local exit stays as it is, for a host function to pass on.
func (vm *VM) toError(t *yarv.Thread, err error) error {
	raised, ok := err.(*yarv.Exception)
	if !ok {
		return err
	}
	if last := vm.passing; last != nil && last.Value.v == raised.Value() {
		vm.passing = nil
		return last
	}
	e := &Error{Class: t.ClassName(raised.Value()), Value: vm.wrap(raised.Value())}
	for link, ok := raised, true; ok && e.cause == nil; link, ok = yarv.AsException(link.Cause) {
		e.cause = link.Wrapped
	}
	targets := []any{&e.Message, &e.Backtrace}
	for i, name := range []string{"message", "backtrace"} {
		v, err := t.Call(raised.Value(), vm.symbol(name))
		if _, halted := err.(*yarv.Halt); halted {
			return err
		}
		_ = vm.convert.Into(t, v, targets[i]) // a broken override must not hide the exception
	}
	return e
}

// toRaise is the reverse, for the error of a host function.
func (vm *VM) toRaise(t *yarv.Thread, err error) error {
	err = usable(err)
	if halt, ok := errors.AsType[*yarv.Halt](err); ok {
		if t.Overspent() != nil || t.Poll() != nil { // and not only a call with a shorter deadline
			return halt
		}
	} else if yarv.IsJump(err) {
		return err
	}
	class, message := vm.goError, err.Error()
	if e, ok := errors.AsType[*Error](err); ok {
		if raised, ok := yarv.AsException(e.Value.v); ok && e.Value.vm == vm && e == err {
			vm.passing = e
			return t.Raise(raised)
		}
		named, failure := t.Call(t.Classes.Object.Value(), vm.symbol("const_get"), object.Str(e.Class))
		if found, ok := named.AsClass(); ok && failure == nil && found.HasAncestor(t.Classes.Exception) {
			if class = found; e == err {
				message = e.Message
			}
		}
	}
	raised := t.NewError(class, "%s", message)
	raised.Wrapped = err
	return raised
}
