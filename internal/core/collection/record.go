package collection

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Record is an instance of a class that Struct.new or Data.define has made. Its
// members are its first instance variables, under hidden names, so the VM's
// caches for attributes serve its readers and writers too.
type Record struct {
	object.Header
	layout *layout
}

// layout is what the instances of one such class have in common.
type layout struct {
	object.Header
	members     []*object.Symbol
	shape       object.ShapeID
	keywordInit Value // nil, true or false
	blank       object.Header
}

var (
	recordType = object.NewType[Record]()
	layoutType = object.NewType[layout]()

	idLayout      = object.Intern("layout") // the hidden variable of the class
	idKeywordInit = object.Intern("keyword_init")
)

// AsRecord returns the Struct or Data that v is, if it is one.
func AsRecord(v Value) (*Record, bool) { return recordType.Of(v) }

// Members returns the names of the members.
func (r *Record) Members() []*object.Symbol { return r.layout.members }

// Values returns the values of the members, for reading and writing.
func (r *Record) Values() []Value { return r.Slots(len(r.layout.members)) }

// view returns the values as an Array that Ruby code must not see.
func (r *Record) view() *object.Array { return object.WrapArray(r.Values()) }

// defineRecord adds what Struct and Data have in common.
func defineRecord(c *vm.Methods) {
	c.Define("==", vm.Fixed1(recordEqual).Leaf())
	c.Define("eql?", vm.Fixed1(recordEql))
	c.Define("hash", vm.Fixed0(recordHash))
	c.Define("members", vm.Fixed0(recordMembers))
	c.Define("to_h", vm.Fixed0(recordToH))
}

func newLayout(t *vm.Thread, names []Value) (*layout, error) {
	l, seen := layoutType.New(t.Classes.BasicObject), map[*object.Symbol]bool{}
	for _, v := range names {
		name, err := t.ToSymbol(v)
		if err != nil {
			return nil, err
		}
		if seen[name] {
			return nil, t.ArgumentError("duplicate member: %s", name)
		}
		seen[name], l.members = true, append(l.members, name)
	}
	l.blank = recordType.New(nil).Header
	return l, nil
}

// complete gives class its accessors, and runs the hook and the block that follow its creation.
func (l *layout) complete(t *vm.Thread, class *object.Class, writable bool) error {
	slots := make([]*object.Symbol, len(l.members))
	for i := range slots {
		slots[i] = object.Intern("member " + strconv.Itoa(i))
	}
	l.shape, class.Allocator = t.ShapeOf(slots), l.allocate
	t.SetIvar(&class.Header, idLayout, l.Value())
	for i, name := range l.members {
		attribute := &vm.Attribute{Ivar: slots[i]}
		err := t.AddMethod(class, name, &object.Definition{Type: object.MethodIvar, OriginalName: name, Body: attribute}, object.Public)
		if writer := object.StringIn(name.Name()+"=", name.Encoding()).Intern(); writable && err == nil {
			err = t.AddMethod(class, writer, &object.Definition{Type: object.MethodAttrSet, OriginalName: writer, Body: attribute}, object.Public)
		}
		if err != nil {
			return err
		}
	}
	_, err := t.Call(class.Superclass().Value(), idInherited, class.Value())
	if err == nil && t.BlockGiven() {
		_, err = t.ClassExec(t.Block(), class, vm.Args{Values: []Value{class.Value()}})
	}
	return err
}

func (l *layout) allocate(class *object.Class) Value {
	var r *Record
	var slots []Value
	switch n := len(l.members); {
	case n <= 2:
		both := new(struct {
			Record
			room [2]Value
		})
		r, slots = &both.Record, both.room[:]
	case n <= 4:
		both := new(struct {
			Record
			room [4]Value
		})
		r, slots = &both.Record, both.room[:]
	default:
		r, slots = new(Record), make([]Value, n)
	}
	r.Header, r.layout = l.blank, l
	r.SetClass(class)
	r.Furnish(l.shape, slots)
	return r.Value()
}

// layoutOf returns the layout of a class that descends from one that has one.
func layoutOf(t *vm.Thread, class *object.Class) (*layout, error) {
	for c := class; c != nil; c = c.Superclass() {
		if v, ok := t.Ivar(c.Value(), idLayout); ok {
			l, _ := layoutType.Of(v)
			return l, nil
		}
	}
	// A copy of such a class has only its allocator.
	blank, err := t.Allocate(class)
	if r, ok := AsRecord(blank); ok {
		return r.layout, nil
	}
	return nil, cmp.Or(err, t.TypeError("uninitialized struct"))
}

func symbolList(names []*object.Symbol) Value {
	list := object.NewArrayBuffer(len(names))
	for _, name := range names {
		list.Push(name.Value())
	}
	return list.Value()
}

func recordClassMembers(t *vm.Thread, class *object.Class) (Value, error) {
	l, err := layoutOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	return symbolList(l.members), nil
}

// assign sets the members that keywords names, and returns the other keys.
func (r *Record) assign(t *vm.Thread, keywords *object.Hash) (unknown []Value, err error) {
	for key, value := range keywords.All() {
		i, err := r.position(t, key)
		switch {
		case err != nil:
			return nil, err
		case i < 0:
			unknown = append(unknown, key)
		default:
			r.Values()[i] = value
		}
	}
	return unknown, nil
}

func isName(v Value) bool { return v.Is(object.KindSymbol) || v.Is(object.KindString) }

// position returns the index of the member with a name or an offset, or -1.
func (r *Record) position(t *vm.Thread, key Value) (int, error) {
	if isName(key) {
		name, err := t.ToSymbol(key)
		return slices.Index(r.Members(), name), err
	}
	i, err := t.ToInt(key)
	if i < 0 {
		i += len(r.Members())
	}
	if i < 0 || i >= len(r.Members()) {
		i = -1
	}
	return i, err
}

func recordInitializeCopy(t *vm.Thread, self *Record, original Value) (Value, error) {
	if original == self.Value() {
		return original, nil
	}
	err := checkCopy(t, self.Value(), original)
	if r, ok := AsRecord(original); ok && err == nil {
		copy(self.Values(), r.Values())
	}
	return self.Value(), err
}

func recordMembers(_ *vm.Thread, self *Record) (Value, error) { return symbolList(self.Members()), nil }

func recordToA(_ *vm.Thread, self *Record) (Value, error) {
	return object.NewArray(self.Values()...).Value(), nil
}

// named returns a Hash of values by the names of the members.
func (l *layout) named(values []Value) *object.Hash {
	h := object.NewHash(len(values))
	for i, v := range values {
		h.SetKeyword(l.members[i], v)
	}
	return h
}

func recordToH(t *vm.Thread, self *Record) (Value, error) {
	h := self.layout.named(self.Values())
	if t.BlockGiven() {
		return mapEntries(t, h)
	}
	return h.Value(), nil
}

func structDeconstructKeys(t *vm.Thread, self *Record, wanted Value) (Value, error) {
	return deconstructKeys(t, self, wanted, returnSelf)
}

// deconstructKeys looks members up by what convert makes of each wanted key.
func deconstructKeys(t *vm.Thread, self *Record, wanted Value, convert func(*vm.Thread, Value) (Value, error)) (Value, error) {
	if wanted.IsNil() {
		return self.layout.named(self.Values()).Value(), nil
	}
	keys, ok := wanted.AsArray()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Array or nil)", t.ClassName(wanted))
	}
	h := object.NewHash(min(keys.Len(), len(self.Members())))
	for k := 0; k < keys.Len() && keys.Len() <= len(self.Members()); k++ {
		key, err := convert(t, keys.At(k))
		if err != nil {
			return object.Nil, err
		}
		i, err := self.position(t, key)
		if err == nil && i >= 0 {
			err = h.Set(t, key, self.Values()[i])
		}
		if err != nil || i < 0 {
			return objectOr(h, err)
		}
	}
	return h.Value(), nil
}

func recordEqual(t *vm.Thread, self *Record, other Value) (Value, error) {
	return sameRecords(t, byEqual, self, other)
}

func recordEql(t *vm.Thread, self *Record, other Value) (Value, error) {
	return sameRecords(t, byEql, self, other)
}

func sameRecords(t *vm.Thread, s sameness, a *Record, other Value) (Value, error) {
	b, ok := AsRecord(other)
	if !ok || t.RealClassOf(a.Value()) != t.RealClassOf(other) {
		return object.False, nil
	}
	if slices.Equal(a.Values(), b.Values()) {
		return object.True, nil
	}
	return sameElements(t, s, a.Value(), other, a.view(), b.view())
}

func recordHash(t *vm.Thread, self *Record) (Value, error) {
	return hashElements(t, self.Value(), t.RealClassOf(self.Value()).Value().IdentityHash(), self.view())
}

func inspectRecord(t *vm.Thread, r *Record, kind string) (Value, error) {
	return describe(t, r.Value(), func(d *description, recursive bool) {
		d.literal("#<" + kind + " ")
		separator := ""
		if class := t.ClassName(r.Value()); recursive {
			d.literal(class + ":...>")
			return
		} else if !strings.HasPrefix(class, "#") {
			d.literal(class)
			separator = " "
		}
		for i, name := range r.Members() {
			d.literal(separator)
			separator = ", "
			if kind := quote.Classify(name.Name(), name.Encoding()); kind == quote.Local || kind == quote.Constant {
				d.add(name.Scratch())
			} else {
				d.inspect(name.Value())
			}
			d.literal("=")
			d.inspect(r.Values()[i])
		}
		d.literal(">")
	})
}
