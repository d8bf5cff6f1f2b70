package marshal

import (
	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A dumper is one call of Marshal.dump.
type dumper struct {
	t         *vm.Thread
	out       []byte
	limit     int // how much deeper values may nest; negative for no limit
	symbols   map[*object.Symbol]int
	objects   map[Value]int
	paths     map[*object.Class]*object.Symbol // the names that have been checked
	count     int                              // of the objects written, including those that are never linked to
	encodings map[charset.Encoding]Value       // each name is one String, so that it is written once
}

func (d *dumper) long(kind byte, n int) { d.out = appendLong(append(d.out, kind), n) }

func (d *dumper) bytes(b string) { d.out = append(appendLong(d.out, len(b)), b...) }

func (d *dumper) remember(v Value) {
	d.objects[v] = d.count
	d.count++
}

func (d *dumper) value(v Value) error {
	if d.limit == 0 {
		return d.t.ArgumentError("exceed depth limit")
	}
	switch name, isSymbol := v.AsSymbol(); {
	case v.IsNil():
		d.out = append(d.out, typeNil)
	case v == object.True:
		d.out = append(d.out, typeTrue)
	case v == object.False:
		d.out = append(d.out, typeFalse)
	case isSymbol:
		d.symbol(name)
	case v.IsInt() && -1<<30 <= v.Int() && v.Int() < 1<<30:
		d.long(typeFixnum, v.Int())
	case v.IsInt() && -1<<62 <= v.Int64() && v.Int64() < 1<<62: // it has no identity in CRuby
		d.out = appendBignum(append(d.out, typeBignum), v.Big())
		d.count++
	default:
		if index, seen := d.objects[v]; seen {
			d.long(typeLink, index)
			return nil
		}
		if err := d.t.Descend(); err != nil {
			return err
		}
		d.limit--
		err := d.object(v)
		d.limit++
		d.t.Ascend()
		if err == nil {
			err = d.t.ReserveMore(d.out, cap(d.out)/8)
		}
		return err
	}
	return nil
}

func (d *dumper) symbol(name *object.Symbol) {
	if index, seen := d.symbols[name]; seen {
		d.long(typeSymlink, index)
		return
	}
	d.symbols[name] = len(d.symbols)
	d.name(typeSymbol, name.Name(), name.Encoding())
}

// name writes a Symbol or the path of a module, which has an encoding only if it is not ASCII.
func (d *dumper) name(kind byte, name string, enc charset.Encoding) {
	if enc == charset.USASCII || enc == charset.Binary {
		d.out = append(d.out, kind)
		d.bytes(name)
		return
	}
	d.out = append(d.out, typeIvar, kind)
	d.bytes(name)
	f := d.withEncoding(nil, enc)[0]
	d.out = appendLong(d.out, 1)
	d.symbol(f.name)
	if index, seen := d.objects[f.value]; seen {
		d.long(typeLink, index)
	} else if f.name == idShortEncoding {
		d.out = append(d.out, typeTrue)
	} else {
		d.remember(f.value)
		d.out = append(d.out, typeString)
		d.bytes(enc.Name())
	}
}

func (d *dumper) withEncoding(fields []field, enc charset.Encoding) []field {
	switch enc {
	case charset.Binary:
		return fields
	case charset.UTF8, charset.USASCII:
		return append(fields, field{idShortEncoding, object.Bool(enc == charset.UTF8)})
	}
	if d.encodings == nil {
		d.encodings = map[charset.Encoding]Value{}
	}
	if _, known := d.encodings[enc]; !known {
		d.encodings[enc] = object.StringIn(enc.Name(), charset.Binary).Value()
	}
	return append(fields, field{idEncoding, d.encodings[enc]})
}

func (d *dumper) withIvars(fields []field, v Value) []field {
	if v.Header().Shape() != 0 {
		for name, value := range d.t.Ivars(v) {
			fields = append(fields, field{name, value})
		}
	}
	return fields
}

func (d *dumper) fields(fields []field) error {
	d.out = appendLong(d.out, len(fields))
	for _, f := range fields {
		d.symbol(f.name)
		limit := d.limit
		if f.name == idShortEncoding || f.name == idEncoding { // part of its String, so no deeper
			d.limit = -1
		}
		err := d.value(f.value)
		if d.limit = limit; err != nil {
			return err
		}
	}
	return nil
}

// object writes a value that has an identity, for the first time.
func (d *dumper) object(v Value) error {
	switch {
	case v.IsFloat():
		d.remember(v)
		d.out = append(d.out, typeFloat)
		d.bytes(formatFloat(v.Float()))
		return nil
	case v.IsInteger():
		d.remember(v)
		d.out = appendBignum(append(d.out, typeBignum), v.Big())
		return nil
	}
	if responds, err := d.t.RespondTo(v, idMarshalDump, true); err != nil {
		return err
	} else if responds {
		return d.userMarshal(v)
	}
	if responds, err := d.t.RespondTo(v, idDump, true); err != nil {
		return err
	} else if responds {
		return d.userDefined(v)
	}
	d.remember(v)
	if module, ok := v.AsClass(); ok {
		return d.module(module)
	}
	var buffer [4]field
	if _, isException := vm.AsException(v); isException || v.Is(object.KindObject) {
		return d.named(typeObject, v, d.withIvars(d.hiddenFields(buffer[:0], v), v))
	}
	fields := buffer[:0]
	if s, ok := v.AsString(); ok {
		fields = d.withEncoding(fields, s.Encoding())
	} else if re, ok := text.AsRegexp(v); ok && re.Regexp != nil {
		fields = d.withEncoding(fields, re.Encoding())
	} else if hash, ok := v.AsHash(); ok && hash.IsRuby2Keywords() {
		fields = append(fields, field{idRuby2Keywords, object.True})
	}
	if fields = d.withIvars(fields, v); len(fields) == 0 {
		return d.builtin(v)
	}
	d.out = append(d.out, typeIvar)
	if err := d.builtin(v); err != nil {
		return err
	}
	return d.fields(fields)
}

func (d *dumper) userMarshal(v Value) error {
	d.remember(v)
	data, err := d.t.Call(v, idMarshalDump)
	if err == nil {
		err = d.className(typeUserMarshal, d.t.RealClassOf(v))
	}
	if err != nil {
		return err
	}
	return d.value(data)
}

func (d *dumper) userDefined(v Value) error {
	data, err := d.t.Call(v, idDump, object.Int(max(d.limit, -1)))
	if err != nil {
		return err
	}
	s, ok := data.AsString()
	if !ok {
		return d.t.TypeError("_dump() must return string")
	}
	fields := d.withIvars(d.withEncoding(nil, s.Encoding()), data)
	for _, name := range timeFields {
		if value, set := d.t.Ivar(data, object.Intern(name)); set {
			fields = append(fields, field{object.Intern(name), value})
		}
	}
	if fields != nil {
		d.out = append(d.out, typeIvar)
	}
	err = d.className(typeUserDefined, d.t.RealClassOf(v))
	if d.bytes(s.View()); err == nil && fields != nil {
		err = d.fields(fields)
	}
	d.remember(v)
	return err
}

// builtin writes the contents of a value that is more than its instance variables.
func (d *dumper) builtin(v Value) error {
	classes := &d.t.Classes
	if s, ok := v.AsString(); ok {
		err := d.userClass(v, classes.String)
		d.out = append(d.out, typeString)
		d.bytes(s.View())
		return err
	}
	if array, ok := v.AsArray(); ok {
		return d.array(array)
	}
	if hash, ok := v.AsHash(); ok {
		return d.hash(hash)
	}
	if re, ok := text.AsRegexp(v); ok {
		return d.regexp(re)
	}
	if record, ok := collection.AsRecord(v); ok {
		fields := make([]field, len(record.Members()))
		for i, name := range record.Members() {
			fields[i] = field{name, record.Values()[i]}
		}
		return d.named(typeStruct, v, fields)
	}
	if fields := d.hiddenFields(nil, v); fields != nil {
		return d.named(typeObject, v, fields)
	}
	return d.opaque(v)
}

func (d *dumper) opaque(v Value) error {
	switch {
	case d.t.IsA(v, d.t.Builtin("IO")):
		return d.t.TypeError("can't dump IO")
	case d.t.IsA(v, d.t.Builtin("MatchData")):
		return d.t.TypeError("can't dump MatchData")
	case !d.t.HasMethod(d.t.ClassOf(v), idDumpData, true):
		return d.t.TypeError("no _dump_data is defined for class %s", d.t.ClassName(v))
	}
	data, err := d.t.Call(v, idDumpData)
	if err == nil {
		err = d.class(typeData, v)
	}
	if err != nil {
		return err
	}
	return d.value(data)
}

func (d *dumper) array(array *object.Array) error {
	err := d.userClass(array.Value(), d.t.Classes.Array)
	size := array.Len()
	d.long(typeArray, size)
	for i := 0; i < size && err == nil; i++ {
		if err = d.value(array.At(i)); err == nil && array.Len() != size {
			err = d.t.RuntimeError("array modified during dump")
		}
	}
	return err
}

func (d *dumper) hash(hash *object.Hash) error {
	if err := d.userClass(hash.Value(), d.t.Classes.Hash); err != nil {
		return err
	}
	if hash.HasDefaultProc {
		return d.t.TypeError("can't dump hash with default proc")
	}
	if hash.ByIdentity() {
		d.out = append(d.out, typeUserClass)
		d.symbol(object.Intern("Hash"))
	}
	kind, fallback, left := byte(typeHash), hash.Default, hash.Len()
	if !fallback.IsNil() {
		kind = typeHashDefault
	}
	d.long(kind, left)
	for key, value := range hash.All() {
		err := d.value(key)
		if left--; err == nil {
			err = d.value(value)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case left != 0:
		return d.t.RuntimeError("hash modified during dump")
	case kind == typeHashDefault:
		return d.value(fallback)
	}
	return nil
}

func (d *dumper) regexp(re *text.Regexp) error {
	if err := re.Check(d.t); err != nil {
		return err
	}
	err := d.userClass(re.Value(), d.t.Builtin("Regexp"))
	d.out = append(d.out, typeRegexp)
	d.bytes(re.Source())
	d.out = append(d.out, byte(re.Options()))
	return err
}

// named writes the class of v, and then fields.
func (d *dumper) named(kind byte, v Value, fields []field) error {
	if err := d.class(kind, v); err != nil {
		return err
	}
	return d.fields(fields)
}

func (d *dumper) class(kind byte, v Value) error {
	if err := d.extensions(v); err != nil {
		return err
	}
	return d.className(kind, d.t.RealClassOf(v))
}

// userClass is class for a type whose usual class goes without saying.
func (d *dumper) userClass(v Value, usual *object.Class) error {
	if d.t.RealClassOf(v) == usual {
		return d.extensions(v)
	}
	return d.class(typeUserClass, v)
}

func (d *dumper) extensions(v Value) error {
	singleton := object.ExistingSingletonClass(v)
	if singleton == nil {
		return nil
	}
	if len(singleton.OwnMethodNames()) > 0 || d.withIvars(nil, singleton.Value()) != nil {
		return d.t.TypeError("singleton can't be dumped")
	}
	for link := singleton.FirstLink(); link.Host() == singleton; link = link.Next() {
		if link.Module() != singleton {
			if err := d.className(typeExtended, link.Module()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *dumper) className(kind byte, class *object.Class) error {
	path, err := d.path(class)
	if err == nil {
		d.out = append(d.out, kind)
		d.symbol(path)
	}
	return err
}

func (d *dumper) module(module *object.Class) error {
	if module.IsSingleton() {
		return d.t.TypeError("singleton class can't be dumped")
	}
	kind := byte(typeClass)
	if module.IsModule() {
		kind = typeModule
	}
	if kind == typeModule && !module.HasPermanentName() {
		return d.t.TypeError("can't dump anonymous module %s", d.t.ModuleName(module))
	}
	path, err := d.path(module)
	if err == nil {
		d.name(kind, path.Name(), path.Encoding())
	}
	return err
}

// path returns the name of class, if loading it would lead back there.
func (d *dumper) path(class *object.Class) (*object.Symbol, error) {
	if path := d.paths[class]; path != nil {
		return path, nil
	}
	if !class.HasPermanentName() {
		return nil, d.t.TypeError("can't dump anonymous class %s", d.t.ModuleName(class))
	}
	path := class.Name().Intern()
	found, err := findModule(d.t, path)
	if err == nil && found != class {
		err = d.t.TypeError("%s can't be referred to", path)
	}
	d.paths[class] = path
	return path, err
}
