package kernel

import (
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineMethodTable(c *vm.Methods) {
	c.Define("define_method", vm.Ranged(1, 2, moduleDefineMethod))
	c.Define("alias_method", vm.Fixed2(moduleAliasMethod))
	c.Define("remove_method", vm.Ranged(0, vm.Unlimited, moduleRemoveMethod))
	c.Define("undef_method", vm.Ranged(0, vm.Unlimited, moduleUndefMethod))
	c.Define("attr", vm.Ranged(0, vm.Unlimited, moduleAttr))
	c.Define("attr_reader", vm.Ranged(0, vm.Unlimited, accessors{reader: true}.define))
	c.Define("attr_writer", vm.Ranged(0, vm.Unlimited, accessors{writer: true}.define))
	c.Define("attr_accessor", vm.Ranged(0, vm.Unlimited, accessors{reader: true, writer: true}.define))
	for _, v := range []object.Visibility{object.Public, object.Private, object.Protected} {
		c.Private(v.String(), vm.Ranged(0, vm.Unlimited, visibility(v).set))
	}
	c.Define("public_class_method", vm.Ranged(0, vm.Unlimited, visibility(object.Public).setOnSingleton))
	c.Define("private_class_method", vm.Ranged(0, vm.Unlimited, visibility(object.Private).setOnSingleton))
	c.Private("module_function", vm.Ranged(0, vm.Unlimited, moduleModuleFunction))
	c.Private("ruby2_keywords", vm.Ranged(0, vm.Unlimited, moduleRuby2Keywords))
}

// bodyOf returns the calling scope if it is the body of class, so that its default visibility applies.
func bodyOf(t *vm.Thread, class *object.Class) *vm.CREF {
	if scope := t.CallerScope(); scope != nil && scope.Class() == class && t.CallerSelf() == class.Value() {
		return scope
	}
	return &vm.CREF{}
}

func moduleDefineMethod(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	return defineMethod(t, self, args, bodyOf(t, self))
}

func objectDefineSingletonMethod(t *vm.Thread, self Value, args []Value) (Value, error) {
	singleton, err := t.Singleton(self)
	if err != nil {
		return object.Nil, err
	}
	return defineMethod(t, singleton, args, &vm.CREF{})
}

func defineMethod(t *vm.Thread, class *object.Class, args []Value, scope *vm.CREF) (Value, error) {
	if err := t.CheckArity(len(args), 1, 2); err != nil {
		return object.Nil, err
	}
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	body := vm.Arg(args, 1)
	if len(args) == 1 {
		if body, err = kernelProc(t, object.Nil); err != nil {
			return object.Nil, err
		}
	}
	def, err := definitionOf(t, class, name, body)
	if err == nil {
		err = t.AddMethod(class, name, def, scope.Visibility)
	}
	if err == nil && scope.ModuleFunction {
		err = t.AddMethod(t.SingletonClass(class.Value()), name, def, object.Public)
	}
	return name.Value(), err
}

func definitionOf(t *vm.Thread, class *object.Class, name *object.Symbol, body Value) (*object.Definition, error) {
	if p, ok := vm.AsProc(body); ok {
		return &object.Definition{Type: object.MethodBMethod, OriginalName: name, Body: p.Copy(nil, true)}, nil
	}
	m, ok := methodType.Of(body)
	if !ok {
		return nil, t.TypeError("wrong argument type %s (expected Proc/Method/UnboundMethod)", t.ClassName(body))
	}
	switch owner := m.entry.Owner; {
	case owner.IsModule() || class.HasAncestor(owner):
		def := vm.NamedDefinition(m.body)
		def.Aliased = true
		return def, nil
	case owner.IsSingleton():
		return nil, t.TypeError("can't bind singleton method to a different class")
	default:
		return nil, t.TypeError("bind argument must be a subclass of %s", t.ModuleName(owner))
	}
}

func moduleAliasMethod(t *vm.Thread, self *object.Class, to, from Value) (Value, error) {
	name, err := t.ToSymbol(to)
	if err != nil {
		return object.Nil, err
	}
	return name.Value(), eachName(t, []Value{from}, func(original *object.Symbol) error { return t.AliasMethod(self, name, original) })
}

func moduleRemoveMethod(t *vm.Thread, self *object.Class, names []Value) (Value, error) {
	return self.Value(), eachName(t, names, func(name *object.Symbol) error { return t.RemoveMethod(self, name) })
}

func moduleUndefMethod(t *vm.Thread, self *object.Class, names []Value) (Value, error) {
	return self.Value(), eachName(t, names, func(name *object.Symbol) error { return t.UndefMethod(self, name) })
}

type accessors struct{ reader, writer bool }

func (a accessors) define(t *vm.Thread, self *object.Class, names []Value) (Value, error) {
	defined, scope := object.NewArray(), bodyOf(t, self)
	add := func(name *object.Symbol, kind object.MethodType, body *vm.Attribute) error {
		defined.Push(name.Value())
		return t.AddMethod(self, name, &object.Definition{Type: kind, OriginalName: name, Body: body}, scope.Visibility)
	}
	return defined.Value(), eachName(t, names, func(name *object.Symbol) (err error) {
		if kind := quote.Classify(name.Name(), name.Encoding()); kind != quote.Local && kind != quote.Constant {
			return t.NameError(self.Value(), name.Value(), "invalid attribute name '%s'", name)
		}
		body := &vm.Attribute{Ivar: object.InternIn("@"+name.Name(), name.Encoding())}
		if here, ok := t.CallerLocation(); ok {
			body.Path, body.Line = here.Path(), here.Line()
		}
		if a.reader {
			err = add(name, object.MethodIvar, body)
		}
		if a.writer && err == nil {
			err = add(object.InternIn(name.Name()+"=", name.Encoding()), object.MethodAttrSet, body)
		}
		return err
	})
}

func moduleAttr(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if len(args) != 2 || args[1] != object.True && args[1] != object.False {
		return accessors{reader: true}.define(t, self, args)
	}
	if err := t.WarnIn(vm.WarnDeprecated, "optional boolean argument is obsoleted"); err != nil {
		return object.Nil, err
	}
	return accessors{reader: true, writer: args[1].Truthy()}.define(t, self, args[:1])
}

type visibility object.Visibility

// asGiven returns the result of private and its kin: nil, the one argument, or an Array of them.
func asGiven(args []Value) Value {
	if len(args) > 1 {
		return object.NewArray(args...).Value()
	}
	return vm.Arg(args, 0)
}

func (v visibility) set(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, setDefault(t, object.Visibility(v), false)
	}
	names := args
	if list, ok := args[0].AsArray(); ok && len(args) == 1 {
		names = list.Dup().Elems()
	}
	return asGiven(args), eachName(t, names, func(name *object.Symbol) error { return t.SetVisibility(self, name, object.Visibility(v)) })
}

func setDefault(t *vm.Thread, v object.Visibility, moduleFunction bool) error {
	scope := t.CallerScope()
	if scope == nil {
		return t.Warn("calling %s without arguments inside a method may not have the intended effect", t.Method().Name)
	}
	scope.Visibility, scope.ModuleFunction = v, moduleFunction
	return nil
}

func (v visibility) setOnSingleton(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if len(args) == 0 {
		return self.Value(), t.WarnVerbose("%s with no argument is just ignored", t.Method().Name)
	}
	_, err := v.set(t, t.SingletonClass(self.Value()), args)
	return self.Value(), err
}

func moduleModuleFunction(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if !self.IsModule() {
		return object.Nil, t.TypeError("module_function must be called for modules")
	}
	if len(args) == 0 {
		return object.Nil, setDefault(t, object.Private, true)
	}
	return asGiven(args), eachName(t, args, func(name *object.Symbol) error {
		if err := t.SetVisibility(self, name, object.Private); err != nil {
			return err
		}
		method := t.Resolve(t.FindMethodFrom(self.Origin(), name), self)
		if !method.Defined() {
			method = t.Resolve(t.FindMethod(t.Classes.Object, name), self)
		}
		if !method.Defined() {
			return t.UndefinedMethodError(self, name)
		}
		return t.AddMethod(t.SingletonClass(self.Value()), name, method.Def, object.Public)
	})
}

func moduleRuby2Keywords(t *vm.Thread, self *object.Class, names []Value) (Value, error) {
	const skipping = "Skipping set of ruby2_keywords flag for %s (%s)"
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return object.Nil, eachName(t, names, func(name *object.Symbol) error {
		method := t.ResolveRefinements(t.FindMethodFrom(self.Origin(), name), nil)
		switch {
		case !method.Defined():
			return t.UndefinedMethodError(self, name)
		case method.Owner != self:
			return t.Warn(skipping, name, "can only set in method defining module")
		case t.MethodISeq(method, self) == nil:
			return t.Warn(skipping, name, "method not defined in Ruby")
		case !vm.MarkRuby2Keywords(t.Resolve(method, self).Def.Body):
			return t.Warn(skipping, name, "method accepts keywords or post arguments or method does not accept argument splat")
		}
		return nil
	})
}
