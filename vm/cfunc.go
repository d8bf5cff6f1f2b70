package vm

import (
	"fmt"
	"unsafe"

	"github.com/garv-vm/garv/object"
)

// CFunc is a method written in Go, with its declared arity. The VM counts the
// arguments, so the function never does.
//
// In the constructors, S is the type of self: [Value], or a pointer to one of
// the representations, such as *object.Array. An args slice belongs to the
// call's frame: copy it to keep it.
type CFunc struct {
	invoke   func(t *Thread, self Value, args []Value) (Value, error)
	min, max int // max is Unlimited for no limit
	arity    int
	receiver object.Kind // zero for any

	// What lets a call do without invoke, or without frames.
	leaf        bool
	anyArgument bool
	intrinsic   Intrinsic
	twin        Twin
}

// Unlimited is the upper bound of a method that takes any number of arguments.
const Unlimited = -1

const maxFixedArity = 15

// Arity implements Method#arity.
func (f *CFunc) Arity() int { return f.arity }

// Takes reports whether f accepts that many arguments.
func (f *CFunc) Takes(argc int) bool { return argc >= f.min && uint(argc) <= uint(f.max) }

// Reporting returns f with another answer to Method#arity. The arguments that it accepts stay the same.
func (f CFunc) Reporting(arity int) CFunc {
	f.arity = arity
	return f
}

// Leaf declares that f, when it is given no block, may be called with no frames.
// It must change nothing until it is sure to succeed, and never the class or
// shape of an object that exists. It must not look at its caller;
// a String or Symbol may set $~ only if it is given a Regexp. See leaf.go.
func (f CFunc) Leaf() CFunc {
	f.leaf = true
	return f
}

// LeafWithRegexp is Leaf for a method of String or Symbol that never sets $~.
func (f CFunc) LeafWithRegexp() CFunc {
	f.leaf, f.anyArgument = true, true
	return f
}

// An Intrinsic names a job that native code can do itself. The zero one is none.
// Package internal/native/intrinsic lists them.
type Intrinsic uint8

// Intrinsic declares that f does just what id stands for. Whoever changes f must see to both.
func (f CFunc) Intrinsic(id Intrinsic) CFunc {
	f.intrinsic = id
	return f
}

// DeclaredIntrinsic returns what was given to Intrinsic.
func (f *CFunc) DeclaredIntrinsic() Intrinsic { return f.intrinsic }

// Twin declares that f has a second form, in Ruby. Whoever changes f must see to both.
func (f CFunc) Twin(twin Twin) CFunc {
	f.twin = twin
	return f
}

// receiverAs gives self the type S. A Value starts with its object's address,
// so this is right for both kinds of S once the VM has checked the kind.
func receiverAs[S any](self Value) S { return *(*S)(unsafe.Pointer(&self)) }

func declare[S any](arity, min, max int, invoke func(*Thread, Value, []Value) (Value, error)) CFunc {
	f := CFunc{invoke: invoke, min: min, max: max, arity: arity}
	if _, any := any((*S)(nil)).(*Value); !any {
		var known bool
		f.receiver, known = object.KindOf[S]()
		if !known {
			panic(fmt.Sprintf("vm: %T cannot be a receiver", *new(S)))
		}
	}
	return f
}

// Fixed0 declares a method with no arguments.
func Fixed0[S any](fn func(t *Thread, self S) (Value, error)) CFunc {
	return declare[S](0, 0, 0, func(t *Thread, self Value, _ []Value) (Value, error) {
		return fn(t, receiverAs[S](self))
	})
}

// Fixed1 declares a method with one argument.
func Fixed1[S any](fn func(t *Thread, self S, a Value) (Value, error)) CFunc {
	return declare[S](1, 1, 1, func(t *Thread, self Value, args []Value) (Value, error) {
		return fn(t, receiverAs[S](self), args[0])
	})
}

// Fixed2 declares a method with two arguments.
func Fixed2[S any](fn func(t *Thread, self S, a, b Value) (Value, error)) CFunc {
	return declare[S](2, 2, 2, func(t *Thread, self Value, args []Value) (Value, error) {
		return fn(t, receiverAs[S](self), args[0], args[1])
	})
}

// Fixed3 declares a method with three arguments.
func Fixed3[S any](fn func(t *Thread, self S, a, b, c Value) (Value, error)) CFunc {
	return declare[S](3, 3, 3, func(t *Thread, self Value, args []Value) (Value, error) {
		return fn(t, receiverAs[S](self), args[0], args[1], args[2])
	})
}

// Ranged declares a method of arity -1 that takes min to max arguments. Keywords
// arrive as a last Hash.
func Ranged[S any](min, max int, fn func(t *Thread, self S, args []Value) (Value, error)) CFunc {
	return declare[S](-1, min, max, func(t *Thread, self Value, args []Value) (Value, error) {
		return fn(t, receiverAs[S](self), args)
	})
}

// WithKeywords is Ranged for a method that takes its keywords apart from the
// min to max positional arguments. With none given, keywords is nil.
func WithKeywords[S any](min, max int, fn func(t *Thread, self S, args []Value, keywords *object.Hash) (Value, error)) CFunc {
	return declare[S](-1, 0, Unlimited, func(t *Thread, self Value, args []Value) (Value, error) {
		args, keywords := t.SplitKeywords(args)
		if err := t.CheckArity(len(args), min, max); err != nil {
			return object.Nil, err
		}
		return fn(t, receiverAs[S](self), args, keywords)
	})
}

// WithArity declares a method as CRuby's rb_define_method does. An arity of 0
// to 15 is the exact number of args, -1 allows any number, and -2 passes them
// all as one Ruby Array.
func WithArity[S any](arity int, fn func(t *Thread, self S, args []Value) (Value, error)) (CFunc, error) {
	switch {
	case arity < -2 || arity > maxFixedArity:
		return CFunc{}, fmt.Errorf("arity out of range: %d for -2..%d", arity, maxFixedArity)
	case arity == -2:
		return declare[S](-1, 0, Unlimited, func(t *Thread, self Value, args []Value) (Value, error) {
			return fn(t, receiverAs[S](self), []Value{object.NewArray(args...).Value()})
		}), nil
	}
	f := Ranged(max(arity, 0), arity, fn)
	f.arity = arity
	return f, nil
}

// Methods defines the built-in methods of one class.
type Methods struct {
	vm    *VM
	class *object.Class
}

// Methods has define add methods to class and to its singleton class. While the
// VM starts, that is put off until one of them is first looked for, so define
// must do nothing else.
func (m *VM) Methods(class *object.Class, define func(*Methods)) {
	if m.booted {
		define(&Methods{m, class})
		m.checkOperators(nil)
		return
	}
	done := false
	once := func() {
		if !done {
			done = true
			define(&Methods{nil, class})
		}
	}
	class.DeferMethods(once)
	m.SingletonClass(class.Value()).DeferMethods(once)
}

// Singleton returns the Methods of the singleton class.
func (c *Methods) Singleton() *Methods {
	singleton := object.ExistingSingletonClass(c.class.Value())
	if singleton == nil {
		singleton = c.vm.SingletonClass(c.class.Value())
	}
	return &Methods{c.vm, singleton}
}

func (c *Methods) add(name string, visibility object.Visibility, kind object.MethodType, body any, aliases []string) {
	both := &struct {
		object.MethodEntry
		object.Definition
	}{}
	id := object.Intern(name)
	both.Definition = object.Definition{Type: kind, OriginalName: id, Body: body, Aliased: len(aliases) > 0}
	both.MethodEntry = object.MethodEntry{Name: id, Owner: c.class, Def: &both.Definition, Visibility: visibility, Builtin: true}
	c.store(&both.MethodEntry)
	for _, alias := range aliases {
		entry := both.MethodEntry
		entry.Name = object.Intern(alias)
		c.store(&entry)
	}
}

func (c *Methods) store(entry *object.MethodEntry) {
	if c.vm == nil {
		c.class.AddBuiltin(entry)
	} else {
		c.class.SetMethod(entry.Name, entry)
	}
}

// Define adds a public method, and any aliases of it.
func (c *Methods) Define(name string, fn CFunc, aliases ...string) {
	c.add(name, object.Public, object.MethodCFunc, &fn, aliases)
}

// Private adds a private method, such as initialize.
func (c *Methods) Private(name string, fn CFunc, aliases ...string) {
	c.add(name, object.Private, object.MethodCFunc, &fn, aliases)
}

// Protected adds a protected method.
func (c *Methods) Protected(name string, fn CFunc, aliases ...string) {
	c.add(name, object.Protected, object.MethodCFunc, &fn, aliases)
}

// ModuleFunction adds a private method, and a public one to the singleton class.
func (c *Methods) ModuleFunction(name string, fn CFunc, aliases ...string) {
	c.Private(name, fn, aliases...)
	c.Singleton().Define(name, fn, aliases...)
}

// Undef stops the lookup of inherited methods.
func (c *Methods) Undef(name string, more ...string) {
	c.add(name, object.Public, object.MethodUndef, nil, more)
}

// NotImplemented adds a method that raises NotImplementedError, and that respond_to? denies.
func (c *Methods) NotImplemented(name string, visibility object.Visibility) {
	c.add(name, visibility, object.MethodNotImplemented, nil, nil)
}

// Optimized adds a public method that the VM carries out with no frame of its own.
func (c *Methods) Optimized(name string, method Optimized, aliases ...string) {
	c.add(name, object.Public, object.MethodOptimized, method, aliases)
}

// Optimized is the body of an OPTIMIZED method.
type Optimized uint8

// The methods that the VM carries out itself.
const (
	OptimizedSend      Optimized = iota // Kernel#send
	OptimizedCall                       // Proc#call
	OptimizedBlockCall                  // call on a block parameter that is still no Proc
)

// Arg returns args[i], or nil if there are too few.
func Arg(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return object.Nil
}

// CheckArity raises ArgumentError unless given lies from min to max.
func (t *Thread) CheckArity(given, min, max int) error {
	if given < min || max != Unlimited && given > max {
		return t.ArgumentError("%s)", arityMessage(given, min, max))
	}
	return nil
}

func arityMessage(given, min, max int) string {
	expected := fmt.Sprint(min)
	if max == Unlimited {
		expected += "+"
	} else if max != min {
		expected += fmt.Sprint("..", max)
	}
	return fmt.Sprintf("wrong number of arguments (given %d, expected %s", given, expected)
}

// KeywordsGiven reports whether the last argument of the running Go function was written as keywords.
func (t *Thread) KeywordsGiven() bool { return t.cf.flags&flagKeywords != 0 }

// SplitKeywords separates the keywords, if any, from the arguments of the running Go function.
func (t *Thread) SplitKeywords(args []Value) ([]Value, *object.Hash) {
	if len(args) > 0 && t.KeywordsGiven() {
		if keywords, ok := args[len(args)-1].AsHash(); ok {
			return args[:len(args)-1], keywords
		}
	}
	return args, nil
}

// CheckKeywords raises ArgumentError if keywords, which may be nil, has a key that is not allowed.
func (t *Thread) CheckKeywords(keywords *object.Hash, allowed ...*object.Symbol) error {
	if keywords == nil {
		return nil
	}
	var unknown []Value
	for key := range keywords.All() {
		if keywordIndex(allowed, key) < 0 {
			unknown = append(unknown, key)
		}
	}
	return t.KeywordError("unknown", unknown)
}

// KeywordError returns the error for "unknown" or "missing" keywords, or nil if there are no keys.
func (t *Thread) KeywordError(problem string, keys []Value) error {
	if len(keys) == 0 {
		return nil
	}
	message := problem + " keyword"
	if len(keys) > 1 {
		message += "s"
	}
	separator := ": "
	for _, key := range keys {
		text, err := t.Inspect(key)
		if err != nil {
			return err
		}
		message, separator = message+separator+text.View(), ", "
	}
	return t.ArgumentError("%s", message)
}
