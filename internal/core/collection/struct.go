package collection

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installStruct(m *vm.VM) {
	class := m.DefineClass("Struct", m.Classes.Object)
	class.Include(m.Classes.Enumerable)
	class.Allocator = nil
	m.Methods(class, defineStruct)

	data := m.DefineClass("Data", m.Classes.Object)
	data.Allocator = nil
	m.Methods(data, defineData)
}

func defineStruct(c *vm.Methods) {
	const many = vm.Unlimited
	c.Singleton().Define("new", vm.WithKeywords(0, many, structDefine))
	defineRecord(c)
	c.Private("initialize", vm.Ranged(0, many, structInitialize))
	c.Private("initialize_copy", vm.Fixed1(recordInitializeCopy))
	c.Define("[]", vm.Fixed1(structAref).Leaf())
	c.Define("[]=", vm.Fixed2(structAset).Leaf())
	c.Define("deconstruct_keys", vm.Fixed1(structDeconstructKeys))
	c.Define("dig", vm.Ranged(1, many, structDig))
	c.Define("each", vm.Fixed0(structEach))
	c.Define("each_pair", vm.Fixed0(structEachPair))
	c.Define("inspect", vm.Fixed0(structInspect), "to_s")
	c.Define("select", vm.Ranged(0, 0, structSelect), "filter")
	c.Define("size", vm.Fixed0(structLength), "length")
	c.Define("to_a", vm.Fixed0(recordToA).Leaf(), "values", "deconstruct")
	c.Define("values_at", vm.Ranged(0, many, structValuesAt))
}

func (l *layout) defineStructClass(c *vm.Methods) {
	construct := vm.Ranged(0, vm.Unlimited, structNew)
	if !l.keywordInit.Truthy() {
		construct = construct.Intrinsic(intrinsic.StructNew)
	}
	c.Singleton().Define("new", construct, "[]")
	c.Singleton().Define("inspect", vm.Fixed0(structClassInspect))
	c.Singleton().Define("keyword_init?", vm.Fixed0(structClassKeywordInit))
	c.Singleton().Define("members", vm.Fixed0(recordClassMembers))
}

func structDefine(t *vm.Thread, parent *object.Class, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idKeywordInit); err != nil {
		return object.Nil, err
	}
	name := object.Nil
	if len(args) > 0 && !args[0].Is(object.KindSymbol) {
		name, args = args[0], args[1:]
	}
	l, err := newLayout(t, args)
	if err != nil {
		return object.Nil, err
	}
	if given := orNil(keywords.Keyword(idKeywordInit)); !given.IsNil() {
		l.keywordInit = object.Bool(given.Truthy())
	}
	class := t.NewClass(parent)
	if !name.IsNil() {
		if err := nameStruct(t, parent, name, class); err != nil {
			return object.Nil, err
		}
	}
	t.Methods(class, l.defineStructClass)
	return class.Value(), l.complete(t, class, true)
}

// nameStruct makes class a constant of parent.
func nameStruct(t *vm.Thread, parent *object.Class, given Value, class *object.Class) error {
	text, err := t.ToStr(given)
	if err != nil {
		return err
	}
	name := text.Intern()
	if quote.Classify(name.Name(), name.Encoding()) != quote.Constant {
		return t.NameError(parent.Value(), text.Value(), "identifier %s needs to be constant", name)
	}
	if parent.OwnConstant(name) != nil {
		if err := t.Warn("redefining constant %s::%s", t.ModuleName(parent), name); err != nil {
			return err
		}
		parent.SetOwnConstant(name, nil)
	}
	return t.SetConstant(parent, name, class.Value())
}

func structClassKeywordInit(t *vm.Thread, class *object.Class) (Value, error) {
	l, err := layoutOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	return l.keywordInit, nil
}

func structClassInspect(t *vm.Thread, class *object.Class) (Value, error) {
	keywordInit, err := structClassKeywordInit(t, class)
	if keywordInit.Truthy() {
		return object.Str(t.ModuleName(class) + "(keyword_init: true)"), nil
	}
	return object.Str(t.ModuleName(class)), err
}

func structNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	obj, err := t.Allocate(class)
	if err != nil {
		return object.Nil, err
	}
	initialize := t.FindMethod(class, idInitialize)
	if r, ok := AsRecord(obj); ok && initialize.Builtin && len(args) <= len(r.Members()) && !t.KeywordsGiven() && !r.layout.keywordInit.Truthy() {
		for i, arg := range args {
			*r.Slot(uintptr(i)) = arg
		}
		return obj, nil
	}
	_, err = t.CallMethod(obj, initialize, t.Forward(args))
	return obj, err
}

func structInitialize(t *vm.Thread, self *Record, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	keywords, _ := vm.Arg(args, 0).AsHash()
	switch mode := self.layout.keywordInit; {
	case len(args) > 0 && mode.Truthy() && (len(args) > 1 || keywords == nil):
		return object.Nil, t.CheckArity(len(args), 0, 0)
	case len(args) == 1 && (mode.Truthy() || mode.IsNil() && t.KeywordsGiven()):
		clear(self.Values())
		unknown, err := self.assign(t, keywords)
		if err != nil || unknown == nil {
			return object.Nil, err
		}
		list, err := join(t, object.WrapArray(unknown), object.StringIn(", ", charset.USASCII))
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.ArgumentError("unknown keywords: %s", list)
	case len(args) > len(self.Members()):
		return object.Nil, t.ArgumentError("struct size differs")
	}
	clear(self.Values()[copy(self.Values(), args):])
	return object.Nil, nil
}

// slot returns the member with a name or an offset, which must exist.
func (r *Record) slot(t *vm.Thread, key Value) (*Value, error) {
	if !isName(key) {
		offset, err := t.ToInt(key)
		if err != nil {
			return nil, err
		}
		key = object.Int(offset)
	}
	switch i, err := r.position(t, key); {
	case err != nil:
		return nil, err
	case i >= 0:
		return &r.Values()[i], nil
	case isName(key):
		name, _ := t.ToSymbol(key)
		return nil, t.NameError(r.Value(), key, "no member '%s' in struct", name)
	case key.Int() < 0:
		return nil, t.IndexError("offset %d too small for struct(size:%d)", key.Int(), len(r.Members()))
	}
	return nil, t.IndexError("offset %d too large for struct(size:%d)", key.Int(), len(r.Members()))
}

func structAref(t *vm.Thread, self *Record, key Value) (Value, error) {
	slot, err := self.slot(t, key)
	if err != nil {
		return object.Nil, err
	}
	return *slot, nil
}

func structAset(t *vm.Thread, self *Record, key, value Value) (Value, error) {
	slot, err := self.slot(t, key)
	if err == nil {
		if err = t.CheckFrozen(self.Value()); err == nil {
			*slot = value
		}
	}
	return value, err
}

func structDig(t *vm.Thread, self *Record, keys []Value) (Value, error) {
	i, err := self.position(t, keys[0])
	if err != nil || i < 0 {
		return object.Nil, err
	}
	return dig(t, self.Values()[i], keys[1:])
}

func structValuesAt(t *vm.Thread, self *Record, args []Value) (Value, error) {
	return valuesAt(t, self.view(), args, func(index Value) (Value, error) {
		i, err := t.ToInt(index)
		if err != nil {
			return object.Nil, err
		}
		return structAref(t, self, object.Int(i))
	})
}

func structLength(_ *vm.Thread, self *Record) (Value, error) {
	return object.Int(len(self.Members())), nil
}

func structSize(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	r, _ := AsRecord(recv)
	return structLength(t, r)
}

func structEach(t *vm.Thread, self *Record) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(structSize)
	}
	_, err := arrayEach(t, self.view())
	return self.Value(), err
}

func structEachPair(t *vm.Thread, self *Record) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(structSize)
	}
	for i, name := range self.Members() {
		if _, err := yieldEntry(t, takesPair(t.Block()), name.Value(), self.Values()[i]); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func structSelect(t *vm.Thread, self *Record, _ []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(structSize)
	}
	return arraySelect(t, self.view())
}

func structInspect(t *vm.Thread, self *Record) (Value, error) {
	return inspectRecord(t, self, "struct")
}
