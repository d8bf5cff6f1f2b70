package vm

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/object"
)

// Exception is a Ruby exception. As a Go error, it is one that is being raised.
type Exception struct {
	object.Header
	Message   Value
	Cause     Value
	HasCause  bool       // Cause is settled for this raise, if only as nil
	Locations []Location // where it was first raised
	// Backtrace is the Array of strings, once Ruby code has asked for it or set it.
	Backtrace Value
	// Wrapped is the Go error that the exception stands for, if any.
	Wrapped error
	fields  []exceptionField
}

type exceptionField struct {
	name  string
	value Value
}

var exceptionType = object.NewType[Exception]()

// AsException returns the Exception that v is, if it is one.
func AsException(v Value) (*Exception, bool) { return exceptionType.Of(v) }

// Error returns the message and class, without running Ruby code.
func (e *Exception) Error() string {
	class := "Exception"
	if own := e.OwnClass(); own != nil && own.Real().Name() != nil {
		class = own.Real().Name().String()
	}
	if message, ok := e.Message.AsString(); ok {
		return fmt.Sprintf("%s (%s)", message, class)
	}
	return class
}

// Unwrap returns the Go error that the exception stands for, if any.
func (e *Exception) Unwrap() error { return e.Wrapped }

// Field returns a detail that a subclass keeps, such as the "key" of a KeyError, or Undef.
func (e *Exception) Field(name string) Value {
	for _, field := range e.fields {
		if field.name == name {
			return field.value
		}
	}
	return object.Undef
}

// With sets a field and returns e.
func (e *Exception) With(name string, value Value) *Exception {
	others := slices.DeleteFunc(slices.Clone(e.fields), func(f exceptionField) bool { return f.name == name })
	e.fields = append(others, exceptionField{name, value})
	return e
}

// CopyFrom gives e all that other holds, apart from instance variables.
func (e *Exception) CopyFrom(other *Exception) {
	header := e.Header
	*e = *other
	e.Header = header
}

// NewError returns an exception that is raised from here. It does not run initialize.
func (t *Thread) NewError(class *object.Class, format string, args ...any) *Exception {
	e := exceptionType.New(class)
	e.Message = object.Str(fmt.Sprintf(format, args...))
	t.stamp(e)
	return e
}

// Raise returns the error that raises e from here.
func (t *Thread) Raise(e *Exception) error {
	// A class that overrides backtrace may supply its own.
	if method := t.FindMethod(t.ClassOf(e.Value()), object.Intern("backtrace")); method.Defined() && !method.Builtin && e.Locations == nil {
		own, err := t.CallMethod(e.Value(), method, Args{})
		if err != nil {
			return err
		}
		if own.Truthy() && e.Backtrace.IsNil() {
			e.Backtrace = own
		}
	}
	t.stamp(e)
	return e
}

var idSetBacktrace = object.Intern("set_backtrace")

// RaiseFromCaller is Raise for Kernel#raise, which leaves itself out of the backtrace.
func (t *Thread) RaiseFromCaller(e *Exception) error {
	fresh := e.Locations == nil || e.Backtrace.IsNil() && e.Field("backtrace") == object.False
	err := t.Raise(e)
	if fresh && len(e.Locations) > 0 && e.Locations[0].cfunc {
		e.Locations = e.Locations[1:]
	}
	// A class that overrides set_backtrace is told of the new one.
	if method := t.FindMethod(t.ClassOf(e.Value()), idSetBacktrace); fresh && err == error(e) && e.Locations != nil && method.Defined() && !method.Builtin {
		lines := object.NewArray()
		for _, location := range e.Locations {
			lines.Push(object.Str(location.String()))
		}
		if _, failure := t.CallMethod(e.Value(), method, Args{Values: []Value{lines.Value()}}); failure != nil {
			return failure
		}
	}
	return err
}

// stamp records the cause and backtrace of an exception that has none yet.
func (t *Thread) stamp(e *Exception) {
	if !e.Frozen() {
		if !e.HasCause && e.Cause.IsNil() {
			if cause := t.ErrInfo(); !causedBy(cause, e) {
				e.Cause = cause
			}
		}
		e.HasCause = true
		if e.Backtrace.IsNil() && e.Field("backtrace") == object.False { // set_backtrace(nil) asks for a new one
			e.With("backtrace", object.Undef).With("locations", object.Undef).Locations = nil
		}
		if e.Locations == nil && e.Backtrace.IsNil() {
			e.Locations = t.Backtrace(0, e.locationLimit())
		}
	}
	t.fiber.unannounced = e
}

// maxWholeCauses is how many exceptions in a chain of causes have a whole
// backtrace; later ones have so many lines. A runaway recursion that raises at
// each level would otherwise keep a number of lines that is the square of its depth.
const maxWholeCauses = 256

func (e *Exception) locationLimit() int {
	for range maxWholeCauses {
		var ok bool
		e, ok = AsException(e.Cause)
		if !ok {
			return Unlimited
		}
	}
	return maxWholeCauses
}

// causedBy reports whether e is v or among its causes.
func causedBy(v Value, e *Exception) bool {
	for link, ok := AsException(v); ok; link, ok = AsException(link.Cause) {
		if link == e {
			return true
		}
	}
	return false
}

// Rescue returns the exception that err raises if it is a kind of class, or else nil.
func (t *Thread) Rescue(err error, class *object.Class) *Exception {
	if e, ok := err.(*Exception); ok && t.IsA(e.Value(), class) {
		return e
	}
	return nil
}

// ErrInfo returns $!. As in YARV, it is a local of the nearest rescue or ensure
// frame, so leaving that frame restores the one before.
func (t *Thread) ErrInfo() Value {
	for f := t.cf; f != nil; f = f.caller {
		if f.Kind() == FrameRescue {
			if _, ok := AsException(*f.local(0)); ok {
				return *f.local(0)
			}
		}
	}
	return t.fiber.errInfo
}

// SetErrInfo sets what $! is outside any rescue clause, as at_exit needs.
func (t *Thread) SetErrInfo(v Value) { t.fiber.errInfo = v }

// ArgumentError returns an ArgumentError.
func (t *Thread) ArgumentError(format string, args ...any) error {
	return t.NewError(t.Classes.ArgumentError, format, args...)
}

// TypeError returns a TypeError.
func (t *Thread) TypeError(format string, args ...any) error {
	return t.NewError(t.Classes.TypeError, format, args...)
}

// RangeError returns a RangeError.
func (t *Thread) RangeError(format string, args ...any) error {
	return t.NewError(t.Classes.RangeError, format, args...)
}

// IndexError returns an IndexError.
func (t *Thread) IndexError(format string, args ...any) error {
	return t.NewError(t.Classes.IndexError, format, args...)
}

// RuntimeError returns a RuntimeError.
func (t *Thread) RuntimeError(format string, args ...any) error {
	return t.NewError(t.Classes.RuntimeError, format, args...)
}

// NotImplementedError returns a NotImplementedError.
func (t *Thread) NotImplementedError(format string, args ...any) error {
	return t.NewError(t.Classes.NotImplementedError, format, args...)
}

// NameError returns a NameError about name in recv.
func (t *Thread) NameError(recv, name Value, format string, args ...any) error {
	return t.NewError(t.Classes.NameError, format, args...).With("name", name).With("receiver", recv)
}

// KeyError returns a KeyError about key in recv.
func (t *Thread) KeyError(recv, key Value, format string, args ...any) error {
	return t.NewError(t.Classes.KeyError, format, args...).With("key", key).With("receiver", recv)
}

// ZeroDivisionError returns a ZeroDivisionError.
func (t *Thread) ZeroDivisionError() error {
	return t.NewError(t.Classes.ZeroDivisionError, "divided by 0")
}

// FrozenError returns the error for an attempt to modify v.
func (t *Thread) FrozenError(v Value) error {
	shown, err := t.Recursive(idFrozen, v, object.Nil, func(recursive bool) (Value, error) {
		if recursive {
			return object.Str(" ..."), nil
		}
		text, err := t.Inspect(v)
		if err != nil {
			return object.Nil, err
		}
		return text.Value(), nil
	})
	if text, ok := shown.AsString(); ok {
		origin := ""
		if s, ok := v.AsString(); ok && t.origins.of(s) != "" {
			origin = ", created at " + t.origins.of(s)
		}
		return t.NewError(t.Classes.FrozenError, "can't modify frozen %s: %s%s", t.ClassName(v), text, origin).With("receiver", v)
	}
	return err
}

var idFrozen = object.Intern("frozen?")

// CheckFrozen raises FrozenError unless v may be modified. Every built-in that
// modifies an object calls it first; for a chilled String it gives the warning.
func (t *Thread) CheckFrozen(v Value) error {
	if h := v.Header(); h != nil && h.Writable() {
		return nil
	}
	return t.checkUnwritable(v)
}

func (t *Thread) checkUnwritable(v Value) error {
	if v.Frozen() {
		return t.FrozenError(v)
	}
	if s, ok := v.AsString(); ok && s.Chilled() {
		if s.Unchill() {
			return t.WarnIn(WarnDeprecated, "string returned by :%s.to_s will be frozen in the future", s)
		}
		if origin := t.origins.of(s); origin != "" {
			return t.WarnIn(WarnDeprecated, "literal string will be frozen in the future\n%s: info: the string was created here", origin)
		}
		return t.WarnIn(WarnDeprecated, "literal string will be frozen in the future (run with --debug-frozen-string-literal for more information)")
	}
	return nil
}

func (t *Thread) localJumpError(message, reason string, value Value) error {
	return t.NewError(t.Classes.LocalJumpError, "%s", message).With("reason", object.Intern(reason).Value()).With("exit_value", value)
}

func (t *Thread) noBlockError() error {
	return t.localJumpError("no block given (yield)", "noreason", object.Nil)
}
