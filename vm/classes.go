package vm

import (
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
)

// Classes are the built-in classes that the machine itself makes or raises.
// The library defines their methods, and further classes.
type Classes struct {
	BasicObject, Object, Module, Class, Refinement *object.Class
	Kernel, Comparable, Enumerable, Warning        *object.Class

	NilClass, TrueClass, FalseClass, Numeric, Integer, Float *object.Class
	String, Symbol, Array, Hash, Range, Proc, Binding        *object.Class
	Encoding, RubyVM                                         *object.Class

	Exception, Fatal, NoMemoryError, SecurityError, SystemStackError    *object.Class
	SystemExit, SignalException, Interrupt                              *object.Class
	ScriptError, LoadError, NotImplementedError, SyntaxError            *object.Class
	StandardError, ArgumentError, UncaughtThrowError, TypeError         *object.Class
	RuntimeError, FrozenError, NameError, NoMethodError, LocalJumpError *object.Class
	IndexError, KeyError, StopIteration, RangeError, FloatDomainError   *object.Class
	IOError, EOFError, SystemCallError, RegexpError, ZeroDivisionError  *object.Class
	EncodingError, CompatibilityError, ThreadError, FiberError          *object.Class
}

func (m *VM) defineHierarchy() {
	c := &m.Classes
	c.BasicObject, c.Object, c.Module, c.Class = m.Roots()
	c.BasicObject.Allocator, c.Object.Allocator = object.NewObject, object.NewObject
	c.Module.Allocator = func(class *object.Class) Value { return m.NewModule(class).Value() }
	c.Class.Allocator = func(*object.Class) Value { return m.NewBlankClass().Value() }
	m.nameBuiltin("BasicObject", c.BasicObject)
	m.DefineConstant(c.BasicObject, "BasicObject", c.BasicObject.Value())
	m.nameBuiltin("Object", c.Object)
	m.nameBuiltin("Module", c.Module)
	m.nameBuiltin("Class", c.Class)
	c.Refinement = m.DefineClass("Refinement", c.Module)
	c.Kernel = m.DefineModule("Kernel")
	c.Comparable = m.DefineModule("Comparable")
	c.Enumerable = m.DefineModule("Enumerable")
	c.Warning = m.DefineModule("Warning")
	c.Object.Include(c.Kernel)
	c.Numeric = m.DefineClass("Numeric", c.Object)
	c.Numeric.Include(c.Comparable)

	define := func(name string, superclass, mixin *object.Class, kind object.Kind, allocator object.Allocator) *object.Class {
		class := m.DefineClass(name, superclass)
		class.Allocator = allocator
		m.SetKindClass(kind, class)
		if mixin != nil {
			class.Include(mixin)
		}
		return class
	}
	c.NilClass = define("NilClass", c.Object, nil, object.KindNil, nil)
	c.TrueClass = define("TrueClass", c.Object, nil, object.KindTrue, nil)
	c.FalseClass = define("FalseClass", c.Object, nil, object.KindFalse, nil)
	c.Integer = define("Integer", c.Numeric, nil, object.KindInteger, nil)
	m.SetKindClass(object.KindBignum, c.Integer)
	c.Float = define("Float", c.Numeric, nil, object.KindFloat, nil)
	c.Symbol = define("Symbol", c.Object, c.Comparable, object.KindSymbol, nil)
	c.String = define("String", c.Object, c.Comparable, object.KindString, func(class *object.Class) Value {
		return ofClass(&object.NewString(nil, charset.Binary).Header, class)
	})
	c.Array = define("Array", c.Object, c.Enumerable, object.KindArray, func(class *object.Class) Value {
		return ofClass(&object.NewArray().Header, class)
	})
	c.Hash = define("Hash", c.Object, c.Enumerable, object.KindHash, func(class *object.Class) Value {
		return ofClass(&object.NewHash(0).Header, class)
	})
	c.Range = define("Range", c.Object, c.Enumerable, object.KindRange, func(class *object.Class) Value {
		return object.AllocateRange(class).Value()
	})
	c.Proc = define("Proc", c.Object, nil, procType.Kind(), nil)
	c.Binding = define("Binding", c.Object, nil, bindingType.Kind(), nil)
	c.Encoding = m.DefineClass("Encoding", c.Object)
	c.RubyVM = m.DefineClass("RubyVM", c.Object)
	c.Encoding.Allocator, c.RubyVM.Allocator = nil, nil
	// The machine's own records sit in hidden locals, where only a debugger meets them.
	m.SetKindClass(jumpType.Kind(), c.BasicObject)
	m.SetKindClass(forwardedType.Kind(), c.BasicObject)

	m.defineExceptions()
	m.Main = object.NewObject(c.Object)
	m.defineFrozenCore()
}

func ofClass(h *object.Header, class *object.Class) Value {
	h.SetClass(class)
	return h.Value()
}

func (m *VM) defineExceptions() {
	c := &m.Classes
	c.Exception = m.DefineClass("Exception", c.Object)
	Represent(m, exceptionType, c.Exception)
	c.Fatal = m.NewClass(c.Exception)
	c.Fatal.SetName(object.StringIn("fatal", charset.USASCII), true)
	c.NoMemoryError = m.DefineClass("NoMemoryError", c.Exception)
	c.SecurityError = m.DefineClass("SecurityError", c.Exception)
	c.SystemStackError = m.DefineClass("SystemStackError", c.Exception)
	c.SystemExit = m.DefineClass("SystemExit", c.Exception)
	c.SignalException = m.DefineClass("SignalException", c.Exception)
	c.Interrupt = m.DefineClass("Interrupt", c.SignalException)
	c.ScriptError = m.DefineClass("ScriptError", c.Exception)
	c.LoadError = m.DefineClass("LoadError", c.ScriptError)
	c.NotImplementedError = m.DefineClass("NotImplementedError", c.ScriptError)
	c.SyntaxError = m.DefineClass("SyntaxError", c.ScriptError)
	c.StandardError = m.DefineClass("StandardError", c.Exception)
	c.ArgumentError = m.DefineClass("ArgumentError", c.StandardError)
	c.UncaughtThrowError = m.DefineClass("UncaughtThrowError", c.ArgumentError)
	c.TypeError = m.DefineClass("TypeError", c.StandardError)
	c.RuntimeError = m.DefineClass("RuntimeError", c.StandardError)
	c.FrozenError = m.DefineClass("FrozenError", c.RuntimeError)
	c.NameError = m.DefineClass("NameError", c.StandardError)
	c.NoMethodError = m.DefineClass("NoMethodError", c.NameError)
	c.LocalJumpError = m.DefineClass("LocalJumpError", c.StandardError)
	c.IndexError = m.DefineClass("IndexError", c.StandardError)
	c.KeyError = m.DefineClass("KeyError", c.IndexError)
	c.StopIteration = m.DefineClass("StopIteration", c.IndexError)
	c.RangeError = m.DefineClass("RangeError", c.StandardError)
	c.FloatDomainError = m.DefineClass("FloatDomainError", c.RangeError)
	c.IOError = m.DefineClass("IOError", c.StandardError)
	c.EOFError = m.DefineClass("EOFError", c.IOError)
	c.SystemCallError = m.DefineClass("SystemCallError", c.StandardError)
	c.RegexpError = m.DefineClass("RegexpError", c.StandardError)
	c.ZeroDivisionError = m.DefineClass("ZeroDivisionError", c.StandardError)
	c.EncodingError = m.DefineClass("EncodingError", c.StandardError)
	c.CompatibilityError = m.DefineClass("Encoding::CompatibilityError", c.EncodingError)
	c.ThreadError = m.DefineClass("ThreadError", c.StandardError)
	c.FiberError = m.DefineClass("FiberError", c.StandardError)
	m.DefineClass("NoMatchingPatternKeyError", m.DefineClass("NoMatchingPatternError", c.StandardError))
}

// The names that the machine calls or looks for.
var (
	idCall             = object.Intern("call")
	idCaseEqual        = object.Intern("===")
	idCompare          = object.Intern("<=>")
	idEql              = object.Intern("eql?")
	idEqual            = object.Intern("==")
	idGreater          = object.Intern(">")
	idHash             = object.Intern("hash")
	idInitialize       = object.Intern("initialize")
	idInspect          = object.Intern("inspect")
	idLess             = object.Intern("<")
	idMethodMissing    = object.Intern("method_missing")
	idRespondTo        = object.Intern("respond_to?")
	idRespondToMissing = object.Intern("respond_to_missing?")
	idToA              = object.Intern("to_a")
	idToAry            = object.Intern("to_ary")
	idToF              = object.Intern("to_f")
	idToHash           = object.Intern("to_hash")
	idToInt            = object.Intern("to_int")
	idToProc           = object.Intern("to_proc")
	idToS              = object.Intern("to_s")
	idToStr            = object.Intern("to_str")
)
