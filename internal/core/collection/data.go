package collection

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineData(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Singleton().Define("define", vm.Ranged(0, vm.Unlimited, dataDefine))
	defineRecord(c)
	c.Private("initialize", vm.Ranged(0, vm.Unlimited, dataInitialize))
	c.Private("initialize_copy", vm.Fixed1(dataInitializeCopy))
	c.Define("deconstruct", vm.Fixed0(recordToA))
	c.Define("deconstruct_keys", vm.Fixed1(dataDeconstructKeys))
	c.Define("inspect", vm.Fixed0(dataInspect), "to_s")
	c.Define("with", vm.WithKeywords(0, 0, dataWith))
}

func defineDataClass(c *vm.Methods) {
	c.Singleton().Undef("define")
	c.Singleton().Define("new", vm.Ranged(0, vm.Unlimited, dataNew).Intrinsic(intrinsic.DataNew), "[]")
	c.Singleton().Define("inspect", vm.Fixed0(structClassInspect))
	c.Singleton().Define("members", vm.Fixed0(recordClassMembers))
}

func dataDefine(t *vm.Thread, parent *object.Class, args []Value) (Value, error) {
	l, err := newLayout(t, args)
	if err != nil {
		return object.Nil, err
	}
	for _, name := range l.members {
		if strings.HasSuffix(name.Name(), "=") {
			return object.Nil, t.ArgumentError("invalid data member: %s", name)
		}
	}
	class := t.NewClass(parent)
	t.Methods(class, defineDataClass)
	return class.Value(), l.complete(t, class, false)
}

// dataNew hands positional arguments on to initialize as keywords.
func dataNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	obj, err := t.Allocate(class)
	r, ok := AsRecord(obj)
	if !ok {
		return object.Nil, err
	}
	initialize, call := t.FindMethod(class, idInitialize), t.Forward(args)
	switch n := len(r.Members()); {
	case call.Keywords:
		if len(args) > 1 {
			err = t.CheckArity(len(args), 0, 0)
		}
	case len(args) == n && initialize.Builtin:
		copy(r.Values(), args)
		return obj.Freeze(), nil
	case len(args) > n:
		err = t.CheckArity(len(args), 0, n)
	default:
		call.Values, call.Keywords = []Value{r.layout.named(args).Value()}, true
	}
	if err == nil {
		_, err = t.CallMethod(obj, initialize, call)
	}
	return obj, err
}

func dataInitialize(t *vm.Thread, self *Record, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	keywords, _ := vm.Arg(args, 0).AsHash()
	if len(args) > 1 || len(args) == 1 && keywords == nil {
		return object.Nil, t.CheckArity(len(args), 0, 0)
	}
	if keywords == nil {
		keywords = object.NewHash(0)
	}
	given := slices.Grow(make([]bool, 0, 16), len(self.Members()))[:len(self.Members())]
	var missing, unknown []Value
	for key, value := range keywords.All() {
		key, err := toMemberName(t, key)
		if err != nil {
			return object.Nil, err
		}
		if i, err := self.position(t, key); err != nil {
			return object.Nil, err
		} else if i < 0 {
			unknown = append(unknown, key)
		} else {
			self.Values()[i], given[i] = value, true
		}
	}
	self.Freeze()
	for i, name := range self.Members() {
		if !given[i] {
			missing = append(missing, name.Value())
		}
	}
	if missing != nil && (unknown == nil || keywords.Len() < len(given)) {
		return object.Nil, t.KeywordError("missing", missing)
	}
	return object.Nil, t.KeywordError("unknown", unknown)
}

// toMemberName returns key as a Symbol or a String.
func toMemberName(t *vm.Thread, key Value) (Value, error) {
	if isName(key) {
		return key, nil
	}
	name, err := t.CheckString(key)
	if name == nil && err == nil {
		err = t.TypeError("%s is not a symbol nor a string", t.Describe(key))
	}
	return objectOr(name, err)
}

func dataDeconstructKeys(t *vm.Thread, self *Record, wanted Value) (Value, error) {
	return deconstructKeys(t, self, wanted, toMemberName)
}

func dataInitializeCopy(t *vm.Thread, self *Record, original Value) (Value, error) {
	_, err := recordInitializeCopy(t, self, original)
	return self.Value().Freeze(), err
}

func dataWith(t *vm.Thread, self *Record, _ []Value, changes *object.Hash) (Value, error) {
	if changes == nil {
		return self.Value(), nil
	}
	keywords := self.layout.named(self.Values())
	if err := mergeInto(t, keywords, changes, false); err != nil {
		return object.Nil, err
	}
	return t.New(t.RealClassOf(self.Value()), vm.Args{Values: []Value{keywords.Value()}, Keywords: true})
}

func dataInspect(t *vm.Thread, self *Record) (Value, error) { return inspectRecord(t, self, "data") }
