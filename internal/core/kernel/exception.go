package kernel

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installExceptions(m *vm.VM) {
	m.Methods(m.Classes.Exception, defineException)
	installExceptionDetails(m)
}

func defineException(c *vm.Methods) {
	c.Singleton().Define("exception", vm.Ranged(0, vm.Unlimited, classNew))
	c.Singleton().Define("to_tty?", vm.Fixed0(exceptionToTTY))
	c.Private("initialize", vm.Ranged(0, vm.Unlimited, exceptionInitialize))
	c.Define("exception", vm.Ranged(0, 1, exceptionException))
	c.Define("to_s", vm.Fixed0(exceptionToS))
	c.Define("message", vm.Fixed0(exceptionMessage))
	c.Define("detailed_message", vm.WithKeywords(0, 0, exceptionDetailedMessage))
	c.Define("full_message", vm.WithKeywords(0, 0, exceptionFullMessage))
	c.Define("inspect", vm.Fixed0(exceptionInspect))
	c.Define("==", vm.Fixed1(exceptionEqual))
	c.Define("cause", vm.Fixed0(exceptionCause))
	c.Define("backtrace", vm.Fixed0(exceptionBacktrace))
	c.Define("backtrace_locations", vm.Fixed0(exceptionBacktraceLocations))
	c.Define("set_backtrace", vm.Fixed1(exceptionSetBacktrace))
}

var (
	idBacktrace = object.Intern("backtrace")
	idMessage   = object.Intern("message")
	idToS       = object.Intern("to_s")
)

func exceptionInitialize(t *vm.Thread, self *vm.Exception, args []Value) (Value, error) {
	if err := t.CheckArity(len(args), 0, 1); err != nil {
		return object.Nil, err
	}
	self.Message = vm.Arg(args, 0)
	return self.Value(), nil
}

func exceptionException(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) == 0 || args[0] == self {
		return self, nil
	}
	clone, err := objectClone(t, self, nil, nil)
	if e, ok := vm.AsException(clone); ok {
		e.Message = args[0]
	}
	return clone, err
}

func exceptionToS(t *vm.Thread, self *vm.Exception) (Value, error) {
	if self.Message.IsNil() {
		return object.Str(t.ClassName(self.Value())), nil
	}
	if text, err := t.CheckString(self.Message); err != nil {
		return object.Nil, err
	} else if text != nil {
		return text.Value(), nil
	}
	return t.Convert(self.Message, "String", idToS, func(v Value) bool { return v.Is(object.KindString) })
}

func exceptionMessage(t *vm.Thread, self Value) (Value, error) {
	return t.Call(self, idToS)
}

func exceptionInspect(t *vm.Thread, self Value) (Value, error) {
	text, err := t.ToS(self)
	switch class := t.ClassName(self); {
	case err != nil:
		return object.Nil, err
	case text.Len() == 0:
		return object.Str(class), nil
	case strings.Contains(text.View(), "\n"):
		return object.Str("#<" + class + ":" + quote.String(text.View(), text.Encoding()) + ">"), nil
	default:
		return joinText("#<"+class+": ", text, ">"), nil
	}
}

// joinText puts UTF-8 text around s. The result has the encoding of s if that matters.
func joinText(before string, s *object.String, after string) Value {
	if s.IsASCII() || !s.Encoding().ASCIICompatible() {
		return object.Str(before + s.View() + after)
	}
	return object.StringIn(before+s.View()+after, s.Encoding()).Value()
}

func exceptionEqual(t *vm.Thread, self, other Value) (Value, error) {
	if t.RealClassOf(self) != t.RealClassOf(other) { // it may stand for an exception, as a Delegator does
		meant, err := t.CheckCall(other, object.Intern("exception"))
		if err != nil || meant.IsUndef() || t.RealClassOf(self) != t.RealClassOf(meant) {
			return object.False, err
		}
	}
	for _, name := range [...]*object.Symbol{idMessage, idBacktrace} {
		ours, err := t.Call(self, name)
		if err != nil {
			return object.Nil, err
		}
		theirs, err := t.Call(other, name)
		if err != nil {
			return object.Nil, err
		}
		if equal, err := t.Equal(ours, theirs); !equal {
			return object.False, err
		}
	}
	return object.True, nil
}

func exceptionCause(_ *vm.Thread, self *vm.Exception) (Value, error) { return self.Cause, nil }

func exceptionBacktrace(_ *vm.Thread, self *vm.Exception) (Value, error) {
	return BacktraceOf(self), nil
}

// BacktraceOf implements Exception#backtrace.
func BacktraceOf(e *vm.Exception) Value {
	if e.Backtrace.IsNil() && e.Field("backtrace") != object.False {
		e.Backtrace = BacktraceLines(e.Locations)
	}
	return e.Backtrace
}

func exceptionBacktraceLocations(t *vm.Thread, self *vm.Exception) (Value, error) {
	if self.Locations != nil && self.Field("locations").IsUndef() {
		self.With("locations", BacktraceLocations(t, self.Locations))
	}
	return orNil(self.Field("locations")), nil
}

func exceptionSetBacktrace(t *vm.Thread, self *vm.Exception, v Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	if v.Is(object.KindString) {
		v = object.NewArray(v).Value()
	}
	lines, isArray := v.AsArray()
	switch {
	case v.IsNil():
		self.With("backtrace", object.False) // the locations stay, but no longer stand in
		self.Backtrace = v
	case isArray && !slices.ContainsFunc(lines.Elems(), func(line Value) bool { return !line.Is(object.KindString) }):
		self.Backtrace = v
	case isArray && !slices.ContainsFunc(lines.Elems(), func(line Value) bool { return !line.Is(locationType.Kind()) }):
		self.Locations = nil
		for _, line := range lines.Elems() {
			l, _ := locationType.Of(line)
			self.Locations = append(self.Locations, l.Location)
		}
		self.With("locations", v).Backtrace = BacktraceLines(self.Locations)
	default:
		return object.Nil, t.TypeError("backtrace must be an Array of String or an Array of Thread::Backtrace::Location")
	}
	return v, nil
}
