// Package vm executes instruction sequences.
//
// Each running method, block or class body has a control frame, and each frame
// an environment: its self, its variables, and a link to the scope around it.
// A frame's caller is not always that scope. While the block in
// def total(xs) = (sum = 0; xs.each { |x| sum += x }; sum) is running:
//
//	control frames            environments
//	block in total  --EP-->   [ x ] --------+    level 0
//	Array#each      --EP-->   [ ... ]       | parent
//	Object#total    --EP-->   [ xs, sum ] <-+    level 1
//
// A return goes down the left column. Finding sum follows the parent link,
// which skips each. Invariant: every block made in one activation sees the same
// environment, even after that activation has returned.
//
// An ISeq is not run as it stands. When it first runs, it is decoded to ops that
// name fixed slots of the frame, and exec is one loop over those. A call of Ruby
// code pushes a frame and stays in that loop; only Go code enters it anew.
//
// A good order to read in:
//
//	frame.go, cref.go                    what a running program consists of
//	decode.go, translate.go, op.go       from instructions to ops
//	exec.go, step.go                     the loop: fast paths, and every instruction in full
//	site.go, send.go, call.go            a call: its cache, its operands, and each type of method
//	arguments.go, block.go               how arguments meet parameters, in methods and in blocks
//	unwind.go                            raise, break and return, through the catch tables
//	constant.go, variable.go, method.go  lookups, and what invalidates their caches
//	thread.go, scheduler.go, fiber.go    taking turns
//	tier.go, observer.go                 the seams for the native tier and the recorder
//
// The package holds no library code. Built-in methods are Go functions declared
// through [VM.Methods]; they get a [Thread], whose methods call back into Ruby.
// Every non-local exit is a Go error that such a function must pass on.
package vm

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Value is any Ruby value.
type Value = object.Value

// VM is one Ruby world. One of its threads runs at a time.
type VM struct {
	object.Space
	Classes Classes
	Library Library
	// Main is the top-level self.
	Main Value

	// OnSample is called for RequestSample, with the number of requests that it answers.
	OnSample func(t *Thread, count int)
	// OnFault, if set, is told of a Go panic in a thread that Spawn has started.
	OnFault func(reason any, report string)

	// Coverage is set while that is being measured.
	Coverage Coverage

	// Verbose is $VERBOSE: nil, false or true.
	Verbose Value
	// Warnings holds the categories that Warning[] reports as on.
	Warnings WarningCategory
	// FrozenStrings applies to source with no frozen_string_literal comment.
	FrozenStrings compiler.FrozenStrings
	origins       origins // nil unless TrackLiterals has been called
	// KeepsSource is RubyVM.keep_script_lines.
	KeepsSource bool
	// DefaultExternal is Encoding.default_external.
	DefaultExternal charset.Encoding
	// DefaultInternal is Encoding.default_internal, if HasDefaultInternal.
	DefaultInternal    charset.Encoding
	HasDefaultInternal bool

	booted      bool
	builtins    map[string]*object.Class
	globals     map[*object.Symbol]*GlobalName
	states      []any
	frozenCore  Value
	blockProxy  Value
	primitives  *object.Class
	topBinding  *Binding
	symbolProcs map[*object.Symbol]*Proc
	fstrings    fstringTable
	lastID      int
	flipFlops   int // how many all evals have had, since each needs a state of its own
	blockUsers  map[*object.Symbol]bool
	released    []*Stowage
	coroutines  coroutines

	codes     object.WeakList[Code]       // all decoded code, to patch when an assumption ends
	redefined [insns.NumOpcodes]coreClass // the classes whose operator no longer has its fast path
	twins     map[*iseq.ISeq]*Code
	tier      Tier
	threshold int32 // the first Countdown of an EntryPoint; with 0, code has none
	meter     meter
	maxFrames int
	tracing
	scheduler
}

// Library is what the machine needs from the built-in classes.
type Library struct {
	// NewRegexp joins the parts of a regexp literal and compiles them.
	NewRegexp func(t *Thread, parts []*object.String, options int) (Value, error)
	// MatchPart reads a MatchData for $1 (group 1), or for $&, $`, $' or $+
	// (group 0, and that character as which).
	MatchPart func(t *Thread, match Value, group int, which byte) Value
	// Encoding returns the Encoding object for enc.
	Encoding func(t *Thread, enc charset.Encoding) Value
	// NewRational returns num/den, which are Integers in lowest terms.
	NewRational func(t *Thread, num, den Value) Value
	// NewComplex returns a Complex with the given parts.
	NewComplex func(t *Thread, re, im Value) Value
	// NewEnumerator returns recv.to_enum(method, *args); size may be nil.
	NewEnumerator func(t *Thread, recv Value, method *object.Symbol, args []Value, keywords bool, size SizeFunc) (Value, error)
	// Kept returns about how many bytes the objects take that Ruby code could still get at.
	Kept func(t *Thread) int
	// FeatureState tells an autoload whether its file is loaded, or being loaded by t.
	FeatureState func(t *Thread, feature *object.String) (loaded, loading bool)
}

// New returns a VM with the class hierarchy but no methods, and its main
// thread, which belongs to the calling goroutine. Each of install then adds a
// part of the library.
func New(install ...func(*VM)) *Thread {
	m := &VM{
		Verbose:         object.False,
		Warnings:        WarnExperimental,
		DefaultExternal: charset.UTF8,
		builtins:        make(map[string]*object.Class, 128),
		globals:         make(map[*object.Symbol]*GlobalName, 64),
		states:          make([]any, stateCount.Load()),
	}
	m.Space.Init()
	m.abandoned, m.maxFrames = new(abandonedFibers), MaxFrames
	m.defineHierarchy()
	t := m.startMainThread()
	for _, part := range install {
		part(m)
	}
	m.booted = true
	return t
}

// DefineClass makes a built-in class. The path may be nested, as in "File::Stat".
func (m *VM) DefineClass(path string, superclass *object.Class) *object.Class {
	return m.nameBuiltin(path, m.NewClass(superclass))
}

// DefineModule makes a built-in module.
func (m *VM) DefineModule(path string) *object.Class {
	return m.nameBuiltin(path, m.NewModule(m.Classes.Module))
}

func (m *VM) nameBuiltin(path string, class *object.Class) *object.Class {
	outer, name := m.Classes.Object, path
	if i := strings.LastIndex(path, "::"); i >= 0 {
		outer, name = m.Builtin(path[:i]), path[i+2:]
	}
	class.SetName(object.StringIn(path, charset.USASCII), true)
	m.builtins[path] = class
	m.DefineConstant(outer, name, class.Value())
	return class
}

// DefineConstant sets a built-in constant, with no hook or warning.
func (m *VM) DefineConstant(class *object.Class, name string, value Value) *object.Constant {
	constant := &object.Constant{Value: value}
	class.SetOwnConstant(object.Intern(name), constant)
	return constant
}

// Builtin returns the class or module that DefineClass or DefineModule made for
// path, whatever the constant holds now.
func (m *VM) Builtin(path string) *object.Class {
	if class := m.builtins[path]; class != nil {
		return class
	}
	if i := strings.LastIndex(path, "::"); i >= 0 {
		m.Builtin(path[:i]).OwnConstant(object.Intern(path[i+2:])) // it may have been deferred
	}
	class := m.builtins[path]
	if class == nil {
		panic(fmt.Sprintf("vm: no built-in class %s", path))
	}
	return class
}

// Represent makes class the usual class of ty, and has it and its subclasses
// allocate zero objects of that type.
func Represent[T any, P interface {
	*T
	Value() Value
}](m *VM, ty object.Type[T], class *object.Class) {
	m.SetKindClass(ty.Kind(), class)
	class.Allocator = func(class *object.Class) Value { return P(ty.New(class)).Value() }
}

// State gives each VM a T of its own, for a package that may keep nothing global.
type State[T any] struct{ index int }

var stateCount atomic.Int32

// NewState declares a State. Call it to initialise a package-level variable.
func NewState[T any]() State[T] { return State[T]{int(stateCount.Add(1)) - 1} }

// Of returns the T of m, which starts as the zero value.
func (s State[T]) Of(m *VM) *T {
	if m.states[s.index] == nil {
		m.states[s.index] = new(T)
	}
	return m.states[s.index].(*T)
}
