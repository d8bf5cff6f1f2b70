package kernel

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineModule(c *vm.Methods) {
	c.Singleton().Define("nesting", vm.Fixed0(moduleNesting))
	c.Private("initialize", vm.Fixed0(moduleInitialize))
	c.Define("name", vm.Fixed0(moduleName).Leaf())
	c.Define("set_temporary_name", vm.Fixed1(moduleSetTemporaryName))
	c.Define("to_s", vm.Fixed0(moduleToS), "inspect")
	c.Define("freeze", vm.Fixed0(objectFreeze))
	c.Define("singleton_class?", vm.Fixed0(moduleIsSingleton).Leaf())
	c.Define("==", vm.Fixed1(identical).Leaf())
	c.Define("===", vm.Fixed1(moduleCaseEqual).Leaf().Intrinsic(intrinsic.ModuleCaseEqual))
	c.Define("<=>", vm.Fixed1(moduleCompare))
	c.Define("<", vm.Fixed1(relation{-1, -1}.test).Leaf())
	c.Define("<=", vm.Fixed1(relation{-1, 0}.test).Leaf())
	c.Define(">", vm.Fixed1(relation{1, 1}.test).Leaf())
	c.Define(">=", vm.Fixed1(relation{0, 1}.test).Leaf())
	c.Define("ancestors", vm.Fixed0(moduleAncestors))
	c.Define("included_modules", vm.Fixed0(moduleIncludedModules))
	c.Define("include?", vm.Fixed1(moduleIncludes))
	c.Define("include", vm.Ranged(1, vm.Unlimited, moduleInclude))
	c.Define("prepend", vm.Ranged(1, vm.Unlimited, modulePrepend))
	c.Private("append_features", vm.Fixed1(moduleAppendFeatures))
	c.Private("prepend_features", vm.Fixed1(modulePrependFeatures))
	c.Private("extend_object", vm.Fixed1(moduleExtendObject))
	for _, hook := range []string{"included", "prepended", "extended", "const_added", "method_added", "method_removed", "method_undefined"} {
		c.Private(hook, vm.Fixed1(ignore))
	}
	c.Define("module_eval", vm.Ranged(0, vm.Unlimited, moduleEval), "class_eval")
	c.Define("module_exec", vm.Ranged(0, vm.Unlimited, moduleExec), "class_exec")
}

func moduleNesting(t *vm.Thread, _ Value) (Value, error) {
	return arrayOf(t.Nesting(t.CallerCREF())), nil
}

func moduleInitialize(t *vm.Thread, self *object.Class) (Value, error) {
	if b := t.Block(); b != nil {
		return t.ClassExec(b, self, vm.Args{Values: []Value{self.Value()}})
	}
	return object.Nil, nil
}

func moduleName(_ *vm.Thread, self *object.Class) (Value, error) {
	if self.Name() == nil {
		return object.Nil, nil
	}
	return self.Name().Value(), nil
}

func moduleSetTemporaryName(t *vm.Thread, self *object.Class, v Value) (_ Value, err error) {
	if self.HasPermanentName() {
		return object.Nil, t.RuntimeError("can't change permanent name")
	}
	var name *object.String
	if !v.IsNil() {
		if name, err = t.ToStr(v); err != nil {
			return object.Nil, err
		}
		if name = name.Dup(); name.Len() == 0 {
			return object.Nil, t.ArgumentError("empty class/module name")
		}
		if !slices.ContainsFunc(strings.Split(strings.TrimPrefix(name.View(), "::"), "::"), func(part string) bool {
			return quote.Classify(part, name.Encoding()) != quote.Constant
		}) {
			return object.Nil, t.ArgumentError("the temporary name must not be a constant path to avoid confusion")
		}
	}
	rename(self, name, map[*object.Class]bool{})
	return self.Value(), nil
}

// rename gives a temporary name, or none, to module and to those inside it.
func rename(module *object.Class, name *object.String, seen map[*object.Class]bool) {
	seen[module] = true
	module.SetName(name, false)
	for _, constant := range module.OwnConstantNames() {
		inner, ok := module.OwnConstant(constant).Value.AsClass()
		switch {
		case !ok || seen[inner] || inner.HasPermanentName():
		case name == nil:
			rename(inner, nil, seen)
		default:
			rename(inner, object.StringIn(name.View()+"::"+constant.Name(), name.Encoding()), seen)
		}
	}
}

func moduleToS(t *vm.Thread, self *object.Class) (Value, error) {
	switch {
	case self.Attached().Is(object.KindClass):
		inner, err := t.Inspect(self.Attached())
		if err != nil {
			return object.Nil, err
		}
		return object.Str("#<Class:" + inner.View() + ">"), nil
	case self.Name() != nil && self.Refinement == nil && !self.IsSingleton():
		return self.Name().Dup().Value(), nil
	}
	text := object.StringIn(t.ModuleName(self), charset.UTF8)
	if text.IsASCII() {
		text.SetEncoding(charset.USASCII)
	}
	return text.Value(), nil
}

func moduleIsSingleton(_ *vm.Thread, self *object.Class) (Value, error) {
	return object.Bool(self.IsSingleton()), nil
}

func moduleCaseEqual(t *vm.Thread, self *object.Class, v Value) (Value, error) {
	return object.Bool(t.IsA(v, self)), nil
}

func moduleCompare(_ *vm.Thread, self *object.Class, v Value) (Value, error) {
	switch other, ok := v.AsClass(); {
	case !ok:
	case self == other:
		return object.Int(0), nil
	case self.HasAncestor(other):
		return object.Int(-1), nil
	case other.HasAncestor(self):
		return object.Int(1), nil
	}
	return object.Nil, nil
}

// A relation is the results of <=> for which an operator holds.
type relation struct{ least, most int }

func (r relation) test(t *vm.Thread, self *object.Class, other Value) (Value, error) {
	if !other.Is(object.KindClass) {
		return object.Nil, t.TypeError("compared with non class/module")
	}
	order, err := moduleCompare(t, self, other)
	if order.IsNil() {
		return object.Nil, err
	}
	return object.Bool(r.least <= order.Int() && order.Int() <= r.most), nil
}

func moduleAncestors(_ *vm.Thread, self *object.Class) (Value, error) {
	return arrayOf(slices.Collect(self.Ancestors())), nil
}

func moduleIncludedModules(_ *vm.Thread, self *object.Class) (Value, error) {
	return arrayOf(slices.DeleteFunc(slices.Collect(self.Ancestors()), func(c *object.Class) bool { return c == self || !c.IsModule() })), nil
}

func moduleIncludes(t *vm.Thread, self *object.Class, v Value) (Value, error) {
	module, err := toModule(t, v)
	return object.Bool(err == nil && module != self && self.HasAncestor(module)), err
}

func moduleInclude(t *vm.Thread, self *object.Class, modules []Value) (Value, error) {
	if self.Refinement != nil {
		return object.Nil, t.TypeError("Refinement#include has been removed")
	}
	return self.Value(), mixIn(t, self.Value(), modules, "append_features", "included")
}

func modulePrepend(t *vm.Thread, self *object.Class, modules []Value) (Value, error) {
	if self.Refinement != nil {
		return object.Nil, t.TypeError("Refinement#prepend has been removed")
	}
	return self.Value(), mixIn(t, self.Value(), modules, "prepend_features", "prepended")
}

// mixIn asks each module, from the last, to add itself to target, and then tells it that it has.
func mixIn(t *vm.Thread, target Value, modules []Value, action, hook string) error {
	for _, v := range modules {
		module, err := toModule(t, v)
		if err != nil {
			return err
		}
		if module.Refinement != nil {
			return t.TypeError("Cannot %s refinement", map[string]string{"included": "include", "prepended": "prepend", "extended": "extend object with"}[hook])
		}
	}
	for _, module := range slices.Backward(modules) {
		for _, name := range [...]string{action, hook} {
			if _, err := t.Call(module, object.Intern(name), target); err != nil {
				return err
			}
		}
	}
	return nil
}

func moduleAppendFeatures(t *vm.Thread, self, target Value) (Value, error) {
	return self, addFeatures(t, self, target, false)
}

func modulePrependFeatures(t *vm.Thread, self, target Value) (Value, error) {
	return self, addFeatures(t, self, target, true)
}

func addFeatures(t *vm.Thread, self, target Value, prepend bool) error {
	class, ok := target.AsClass()
	if !ok {
		return t.TypeError("wrong argument type %s (expected Class)", t.TypeName(target))
	}
	module, err := toModule(t, self)
	if err != nil {
		return err
	}
	return t.Mix(class, module, prepend)
}

func moduleExtendObject(t *vm.Thread, self, target Value) (Value, error) {
	singleton, err := t.Singleton(target)
	if err != nil {
		return object.Nil, err
	}
	return target, addFeatures(t, self, singleton.Value(), false)
}

func moduleEval(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if b := t.Block(); b != nil {
		if err := t.CheckArity(len(args), 0, 0); err != nil {
			return object.Nil, err
		}
		return t.ClassExec(b, self, vm.Args{Values: []Value{self.Value()}})
	}
	source, options, err := evalArguments(t, args)
	if err != nil {
		return object.Nil, err
	}
	return t.ClassEval(source, self, options)
}

func moduleExec(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	b, err := needBlock(t)
	if err != nil {
		return object.Nil, err
	}
	return t.ClassExec(b, self, vm.Args{Values: args, Keywords: t.KeywordsGiven()})
}
