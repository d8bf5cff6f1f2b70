// Package convert carries values between Go and Ruby by reflection, for package garv,
// whose Value.As and VM.ValueOf give the rules.
//
// Data is copied: see toruby.go and togo.go. Functions are wrapped, in gofunc.go,
// and all else crosses by reference, in goobject.go.
package convert

import (
	"context"
	"reflect"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A Converter serves one VM, under that VM's lock.
type Converter struct {
	api     API
	types   *Types
	objects goObjects
}

// New returns a Converter.
func New(api API, types *Types) *Converter { return &Converter{api: api, types: types} }

// Types are those of package garv that convert by rules of their own.
type Types struct{ Value, Symbol, Keywords, Call reflect.Type }

// API is what a Converter needs of package garv.
type API interface {
	// Wrap returns v as a garv.Value.
	Wrap(v object.Value) any
	// Unwrap returns what v stands for, if it is of a type that stands for a Ruby object.
	Unwrap(v any) (_ object.Value, ok bool, _ error)
	Symbol(name string) *object.Symbol
	// Arguments converts those of a call from Go.
	Arguments(t *vm.Thread, args []any) (vm.Args, error)

	// NewError returns a *garv.Error. ToRaise turns the host's error into the machine's, and ToError does the reverse.
	NewError(class, message string) error
	ToRaise(t *vm.Thread, err error) error
	ToError(t *vm.Thread, err error) error

	// Run enters the VM from the host's code, and NewCall prepares to leave it for that.
	Run(ctx context.Context, work func(*vm.Thread) error) error
	NewCall(t *vm.Thread, self object.Value, args []object.Value, block *vm.Block) Call
}

// A Call is one call of a host function.
type Call interface {
	// Public returns the *garv.Call.
	Public() any
	Context() context.Context
	// BlockContext is for a Go function that stands for a Proc, and may outlast the call.
	BlockContext() context.Context
	// Proc returns the block, or nil.
	Proc() object.Value
	// Invoke runs the host's code, and returns what to raise.
	Invoke(fn func() error) error
}

// A FailedCall is the panic of a Go function that stands for a Proc, and has no result for an error.
type FailedCall struct{ Err error }

func (f FailedCall) Error() string { return f.Err.Error() }
