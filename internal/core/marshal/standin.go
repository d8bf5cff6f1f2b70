package marshal

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A Range, a Set, a Process::Status and an exception are stored as plain objects whose variables
// stand in for their contents. A Rational or Complex is stored as a pair.

var (
	idBacktrace = object.Intern("bt")
	idBegin     = object.Intern("begin")
	idCause     = object.Intern("cause")
	idEnd       = object.Intern("end")
	idExclude   = object.Intern("excl")
	idMessage   = object.Intern("mesg")
	idSetTable  = object.Intern("@hash")
)

// exceptionFields are the details of exceptions that are stored, under their own names.
var exceptionFields = [...]string{"errno", "status", "signo", "name", "args", "private_call?", "receiver", "key", "matchee", "result", "tag", "value"}

// A processStatus is a Process::Status, on the systems that have one.
type processStatus interface {
	Outcome() (bits, pid int)
	SetOutcome(bits, pid int)
}

func asProcessStatus(v Value) (status processStatus, ok bool) {
	if !v.IsImmediate() && !v.Is(object.KindObject) {
		status, ok = v.Header().Representation().(processStatus)
	}
	return status, ok
}

func (l *loader) statusFields(status processStatus) error {
	numbers := map[string]int{}
	err := l.eachField(func(f field) (err error) {
		numbers[f.name.Name()], err = l.t.ToInt(f.value)
		return err
	})
	status.SetOutcome(numbers["status"], numbers["pid"])
	return err
}

func (d *dumper) hiddenFields(fields []field, v Value) []field {
	if status, ok := asProcessStatus(v); ok {
		bits, pid := status.Outcome()
		return append(fields, field{object.Intern("status"), object.Int(bits)}, field{object.Intern("pid"), object.Int(pid)})
	}
	if r, ok := v.AsRange(); ok {
		return append(fields, field{idExclude, object.Bool(r.ExcludeEnd)}, field{idBegin, r.Begin}, field{idEnd, r.End})
	}
	if set, ok := collection.AsSet(v); ok {
		table := set.Table().Dup()
		table.Default = object.False
		for at := range table.Positions() {
			table.SetAt(at, object.True)
		}
		return append(fields, field{idSetTable, table.Value()})
	}
	e, ok := vm.AsException(v)
	if !ok {
		return fields
	}
	fields = append(fields, field{idMessage, e.Message}, field{idBacktrace, kernel.BacktraceOf(e)})
	for _, name := range exceptionFields {
		switch value := e.Field(name); {
		case value.IsUndef(), name == "receiver" && !d.t.IsA(v, d.t.Classes.KeyError):
		case name == "private_call?":
			fields = append(fields, field{object.Intern(name), object.Bool(value.Truthy())})
		default:
			fields = append(fields, field{object.Intern(name), value})
		}
	}
	if !e.Cause.IsNil() {
		fields = append(fields, field{idCause, e.Cause})
	}
	return fields
}

// objectFields reads the variables of a plain object, or of what one stands in for.
func (l *loader) objectFields(h *header, v Value) error {
	if r, ok := v.AsRange(); ok {
		h.seal = r.IsPlain(object.KindRange)
		return l.rangeFields(r)
	}
	if set, ok := collection.AsSet(v); ok {
		return l.setFields(set)
	}
	if e, ok := vm.AsException(v); ok {
		return l.eachField(func(f field) error { return l.exceptionField(e, f) })
	}
	if v.Is(object.KindObject) {
		return l.ivars(v)
	}
	if status, ok := asProcessStatus(v); ok {
		return l.statusFields(status)
	}
	if l.t.ClassName(v) != "JSON::Fragment" {
		return l.t.ArgumentError("dump format error")
	}
	// It is a Struct, but release 0adea4a dumped it as an object with one variable.
	return l.eachField(func(f field) error {
		_, err := l.t.Call(v, object.Intern("json="), f.value)
		return err
	})
}

func (l *loader) rangeFields(r *object.Range) error {
	var begin, end, exclude Value
	err := l.eachField(func(f field) error {
		switch f.name {
		case idBegin:
			begin = f.value
		case idEnd:
			end = f.value
		case idExclude:
			exclude = f.value
		default:
			return l.setIvar(r.Value(), f)
		}
		return nil
	})
	if err == nil {
		err = l.t.CheckRangeBounds(begin, end)
	}
	if err == nil {
		r.Begin, r.End, r.ExcludeEnd, r.Initialized = begin, end, exclude.Truthy(), true
	}
	return err
}

func (l *loader) setFields(set *collection.Set) error {
	return l.eachField(func(f field) error {
		if f.name != idSetTable {
			return l.setIvar(set.Value(), f)
		}
		table, err := l.t.ToHash(f.value)
		if err == nil && set.Table().Iterating() {
			err = l.t.AddedDuringIteration()
		}
		if err == nil {
			set.Table().Replace(table)
		}
		return err
	})
}

func (l *loader) exceptionField(e *vm.Exception, f field) error {
	switch name := f.name.Name(); {
	case f.name == idMessage:
		e.Message = f.value
	case f.name == idBacktrace:
		e.Backtrace = f.value
	case f.name == idCause:
		return kernel.SetCause(l.t, e, f.value)
	case slices.Contains(exceptionFields[:], name):
		e.With(name, f.value)
	case strings.HasPrefix(name, "@"):
		return l.setIvar(e.Value(), f)
	}
	return nil
}

func (l *loader) numberPair(h *header, class *object.Class) (Value, error) {
	l.reserve(h)
	data, err := l.value()
	if err != nil {
		return object.Nil, err
	}
	parts, err := l.t.ToArray(data)
	if err != nil {
		return object.Nil, err
	}
	switch a, b := parts.At(0), parts.At(1); {
	case parts.Len() != 2:
		return object.Nil, l.t.ArgumentError("marshaled %s must have an array whose length is 2 but %d", strings.ToLower(class.Name().View()), parts.Len())
	case class == l.t.Builtin("Complex"):
		if !numeric.IsNumeric(l.t, a) || !numeric.IsNumeric(l.t, b) {
			return object.Nil, l.t.TypeError("not a real")
		}
		return l.enter(h, numeric.NewComplex(a, b))
	case !a.IsInteger() || !b.IsInteger():
		return object.Nil, l.t.TypeError("not an integer")
	case numeric.IntSign(b) == 0:
		return object.Nil, l.t.ZeroDivisionError()
	default:
		return l.enter(h, numeric.NewRational(a, b))
	}
}

// regexpOptions keeps the bits that Regexp#options can have.
func regexpOptions(stored byte) regex.Options { return regex.Options(stored & 0x37) }

// oldRational reads a Rational of Ruby 1.8, which was a plain object. Its Dates hold them.
func (l *loader) oldRational(h *header) (Value, error) {
	l.reserve(h)
	parts := map[string]Value{}
	err := l.eachField(func(f field) error {
		parts[f.name.Name()] = f.value
		return nil
	})
	if err != nil {
		return object.Nil, err
	}
	num, den := parts["@numerator"], parts["@denominator"]
	if !num.IsInteger() || !den.IsInteger() || den == object.Int(0) {
		return object.Nil, l.t.ArgumentError("dump format error")
	}
	return l.enter(h, numeric.NewRational(num, den))
}
