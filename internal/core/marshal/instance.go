package marshal

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/object"
)

// instance reads a value that starts with the name of its class.
func (l *loader) instance(h *header) (Value, error) {
	path, err := l.symbol()
	if err != nil {
		return object.Nil, err
	}
	if h.kind == typeUserDefined {
		return l.userDefined(h, path)
	}
	class, err := l.resolve(path, typeClass)
	if err != nil {
		return object.Nil, err
	}
	if h.kind == typeUserMarshal && (class == l.t.Builtin("Rational") || class == l.t.Builtin("Complex")) {
		return l.numberPair(h, class)
	}
	if h.kind == typeObject && class == l.t.Builtin("Rational") {
		return l.oldRational(h)
	}
	v, err := l.t.Allocate(class)
	if err == nil {
		v, err = l.enter(h, v)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case h.kind == typeObject:
		return v, l.objectFields(h, v)
	case h.kind == typeStruct:
		return v, l.members(h, v)
	case h.kind == typeData && v.Is(object.KindObject):
		return object.Nil, l.t.ArgumentError("dump format error")
	case h.kind == typeData:
		return v, l.restore(v, idLoadData, "class %s needs to have instance method '%s'")
	}
	return v, l.restore(v, idMarshalLoad, "instance of %s needs to have method '%s'")
}

// restore passes the next value to a method of v.
func (l *loader) restore(v Value, method *object.Symbol, complaint string) error {
	if responds, err := l.t.RespondTo(v, method, true); err != nil {
		return err
	} else if !responds {
		return l.t.TypeError(complaint, l.t.ClassName(v), method)
	}
	data, err := l.value()
	if err == nil {
		_, err = l.t.Call(v, method, data)
	}
	return err
}

func (l *loader) userDefined(h *header, path *object.Symbol) (Value, error) {
	b, err := l.bytes()
	if err != nil {
		return object.Nil, err
	}
	data, err := l.payload(h, b)
	if err != nil {
		return object.Nil, err
	}
	if path.Name() == "NameError::message" { // how CRuby wraps the message of a NameError
		return l.enter(h, data.Value())
	}
	class, err := l.resolve(path, typeClass)
	if err != nil {
		return object.Nil, err
	}
	if responds, err := l.t.RespondTo(class.Value(), idLoad, true); err != nil {
		return object.Nil, err
	} else if !responds {
		return object.Nil, l.t.TypeError("class %s needs to have method '_load'", path)
	}
	v, err := l.t.Call(class.Value(), idLoad, data.Value())
	if name, isName := v.AsString(); isName && class == l.t.Classes.Encoding {
		enc, err := l.encodingNamed(name)
		if err != nil {
			return object.Nil, err
		}
		v = text.EncodingValue(l.t, enc)
	}
	if err != nil {
		return object.Nil, err
	}
	return l.enter(h, v)
}

func (l *loader) members(h *header, v Value) error {
	record, ok := collection.AsRecord(v)
	if !ok {
		return l.t.TypeError("class %s not a struct", l.t.ClassName(v))
	}
	h.seal = l.t.IsA(v, l.t.Builtin("Data"))
	if n, err := l.long(); err != nil {
		return err
	} else if n != len(record.Members()) {
		return l.t.TypeError("struct %s not compatible (struct size differs)", l.t.ClassName(v))
	}
	for i, member := range record.Members() {
		f, err := l.field()
		if err != nil {
			return err
		}
		if f.name != member {
			return l.t.TypeError("struct %s not compatible (:%s for :%s)", l.t.ClassName(v), f.name, member)
		}
		record.Values()[i] = f.value
	}
	return nil
}

func (l *loader) field() (f field, err error) {
	if f.name, err = l.symbol(); err == nil {
		f.value, err = l.value()
	}
	return f, err
}

// eachField reads a count and that many fields.
func (l *loader) eachField(visit func(field) error) error {
	n, err := l.count()
	for ; n > 0 && err == nil; n-- {
		var f field
		if f, err = l.field(); err == nil {
			err = visit(f)
		}
	}
	return err
}

func (l *loader) ivars(v Value) error {
	return l.eachField(func(f field) error { return l.setIvar(v, f) })
}

func (l *loader) setIvar(v Value, f field) (err error) {
	if module, ok := v.AsClass(); ok {
		return l.t.TypeError("can't override instance variable of %s '%s'", moduleKind(module), l.t.ModuleName(module))
	}
	if err := l.t.CheckFrozen(v); err != nil {
		return err
	}
	s, isString := v.AsString()
	hash, isHash := v.AsHash()
	switch isEncoding := f.name == idShortEncoding || f.name == idEncoding; {
	case isEncoding && !isString:
		return l.t.ArgumentError("%s is not enc_capable", l.t.AnyToS(v))
	case isEncoding:
		enc, err := l.encoding(f)
		s.SetEncoding(enc)
		return err
	case f.name == idRuby2Keywords && !isHash:
		return l.t.ArgumentError("ruby2_keywords flag is given but %s is not a Hash", l.t.AnyToS(v))
	case f.name == idRuby2Keywords:
		hash.MarkRuby2Keywords()
	case strings.HasPrefix(f.name.Name(), "@"), isString && slices.Contains(timeFields[:], f.name.Name()):
		l.t.SetIvar(v.Header(), f.name, f.value) // any other hidden name could be one of the VM's own
	}
	return nil
}

func moduleKind(module *object.Class) string {
	if module.IsModule() {
		return "module"
	}
	return "class"
}
