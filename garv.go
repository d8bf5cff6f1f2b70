// Package garv runs Ruby 4.0 inside a Go program.
//
//	vm, err := garv.New(garv.Stdout(os.Stdout))
//	defer vm.Close()
//	v, err := vm.Eval(ctx, "(1..10).sum")
//
// A new VM can compute, and require the standard library, but reaches nothing
// outside itself until an [Option] lets it. VMs share nothing, and run in parallel.
//
// A VM's methods may be called from any goroutine. Each call that is under way
// is one Ruby thread, and as in CRuby they take turns.
package garv

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/convert"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/system/process"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// VM is one Ruby world.
type VM struct {
	main   *yarv.Thread
	inMain sync.Mutex // held by the call that has the main thread
	closed atomic.Bool
	fault  atomic.Pointer[Fault]

	// The rest is guarded by the VM's own lock.
	names    map[string]*object.Symbol
	lastName *object.Symbol
	goError  *object.Class
	passing  *Error // the one that a host function has last passed on, so that deep nests convert it once
	convert  *convert.Converter
	spare    []*Call
}

// New returns a VM. Call [VM.Close] when it is no longer needed.
func New(options ...Option) (*VM, error) {
	defer heap.Use(context.Background(), nil).Restore() // another VM may have led here
	vm := &VM{names: map[string]*object.Symbol{}}
	vm.convert = convert.New(api{vm}, ownTypes)
	vm.main = yarv.New(core.Install, stdlib.Install)
	m := vm.main.VM
	vm.goError = m.DefineClass("GoError", m.Classes.StandardError)
	m.OnFault = func(reason any, report string) { vm.fail(reason, report) }
	var s settings
	for _, option := range options {
		option(&s)
	}
	if err := s.apply(m); err != nil {
		return nil, err
	}
	vm.main.Leave()
	return vm, nil
}

// Close stops all that is running, as a cancelled context would, writes what
// Ruby's files still have buffered, and waits until no goroutine of the VM is
// left. It runs no at_exit block or finaliser. A host function must not call it.
//
// A writer that blocks is waited for only half a second, and its Write is then
// left to return by itself. The error says whether output has been lost.
func (vm *VM) Close() error {
	const patience = 500 * time.Millisecond
	if vm.closed.Swap(true) {
		return nil
	}
	m := vm.main.VM
	m.HaltMain(ErrClosed)
	if vm.fault.Load() != nil { // its lock may never be free again
		return nil
	}
	vm.inMain.Lock()
	defer vm.inMain.Unlock()
	var err error
	m.Close(ErrClosed, patience, func(t *yarv.Thread) {
		_ = stream.FinishEditing(t, true) // nobody is left to tell
		if failure := stream.FlushAll(t); failure != nil {
			err = errors.New("garv: output that was buffered could not be written")
		}
		stream.AwaitWriters(t)
		process.StopSignals(m)
		objectspace.DropFinalizers(m)
		host.Close(m)
	})
	return err
}

// Eval runs source at the top level. Local variables, like all definitions, last from one Eval to the next.
func (vm *VM) Eval(ctx context.Context, source string) (Value, error) {
	return vm.run(ctx, func(t *yarv.Thread) (object.Value, error) {
		text, _ := object.Str(source).AsString()
		path, _ := object.Str("(eval)").AsString()
		return t.Eval(text, yarv.EvalOptions{Binding: t.TopBinding(), Path: path})
	})
}

// Load runs a file, and returns its last value. It is the host that reads the
// file, so the VM needs no grant.
func (vm *VM) Load(ctx context.Context, path string) (Value, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return Value{}, err
	}
	return vm.run(ctx, func(t *yarv.Thread) (object.Value, error) {
		program, err := t.Compile(source, compiler.Options{Kind: compiler.Top, Path: path, RealPath: kernel.RealPath(t.VM, path)})
		if err != nil {
			return object.Nil, err
		}
		return t.Run(program.ISeq, nil)
	})
}

// A Program is compiled Ruby. Any number of VMs may run one at once.
type Program struct{ code *iseq.ISeq }

// Compile compiles source, which backtraces will call name. A failure is an [*Error] of class SyntaxError.
func Compile(name, source string) (*Program, error) {
	result, err := compiler.Compile([]byte(source), compiler.Options{Kind: compiler.Top, Path: name})
	if err != nil {
		return nil, &Error{Class: "SyntaxError", Message: err.Error(), cause: err}
	}
	return &Program{result.ISeq}, nil
}

// Run runs a program, and returns its last value.
func (vm *VM) Run(ctx context.Context, program *Program) (Value, error) {
	return vm.run(ctx, func(t *yarv.Thread) (object.Value, error) { return t.Run(program.code, nil) })
}

// Call calls a method, private or not. The receiver and arguments are converted
// as by [VM.ValueOf]; a nil receiver stands for the top level. The last
// arguments may be [Keywords] and then a [Block].
func (vm *VM) Call(ctx context.Context, receiver any, name string, args ...any) (Value, error) {
	return vm.run(ctx, func(t *yarv.Thread) (object.Value, error) {
		self, err := vm.convert.ToRuby(t, receiver)
		if receiver == nil {
			self = t.Main
		}
		call, failure := api{vm}.Arguments(t, args)
		if err = cmp.Or(err, failure); err != nil {
			return object.Nil, err
		}
		return t.CallWith(self, vm.symbol(name), call)
	})
}

// Send is Call for values that need no conversion. With a context that cannot
// be cancelled, or from a host function, it allocates nothing.
func (vm *VM) Send(ctx context.Context, receiver Value, name string, args ...Value) (_ Value, err error) {
	var buffer [4]object.Value
	values, foreign := buffer[:], vm.isForeign(receiver)
	if len(args) > len(buffer) {
		var longer [15]object.Value
		values = slices.Grow(longer[:0], len(args))
	}
	values = values[:len(args)]
	for i := range args {
		values[i], foreign = args[i].v, foreign || vm.isForeign(args[i])
	}
	if foreign {
		return Value{}, errForeign
	}
	if needsWatching(ctx) {
		return vm.sendWatched(ctx, receiver.v, name, append([]object.Value(nil), values...))
	}
	s := stay{vm: vm} // runHere, less a closure and two calls
	defer s.end(&err)
	var v object.Value
	if err = s.begin(ctx, nil); err == nil {
		v, err = s.thread.Call(receiver.v, vm.symbol(name), values...)
	}
	return s.result(v, err)
}

func (vm *VM) sendWatched(ctx context.Context, self object.Value, name string, args []object.Value) (Value, error) {
	return vm.run(ctx, func(t *yarv.Thread) (object.Value, error) { return t.Call(self, vm.symbol(name), args...) })
}

var errForeign = errors.New("garv: the value belongs to another VM")

func (vm *VM) isForeign(v Value) bool { return v.vm != nil && v.vm != vm }

// Main returns the top-level self.
func (vm *VM) Main() Value { return vm.wrap(vm.main.Main) }

// symbol is quicker than the process's table, which has a lock.
func (vm *VM) symbol(name string) *object.Symbol {
	if vm.lastName != nil && vm.lastName.Name() == name {
		return vm.lastName
	}
	symbol := vm.names[name]
	if symbol == nil {
		if len(vm.names) > 4096 {
			clear(vm.names)
		}
		text, _ := object.Str(name).AsString()
		symbol = text.Intern()
		vm.names[symbol.Name()] = symbol
	}
	vm.lastName = symbol
	return symbol
}
