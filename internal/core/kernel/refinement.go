package kernel

import (
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installRefinements(m *vm.VM) {
	m.Methods(m.Classes.Module, defineRefining)
	m.Methods(m.Classes.Refinement, defineRefinement)
}

func defineRefining(c *vm.Methods) {
	c.Singleton().Define("used_modules", vm.Fixed0(usedModules))
	c.Singleton().Define("used_refinements", vm.Fixed0(usedRefinements))
	c.Private("refine", vm.Fixed1(moduleRefine))
	c.Private("using", vm.Fixed1(moduleUsing))
	c.Define("refinements", vm.Fixed0(moduleRefinements))
}

func defineRefinement(c *vm.Methods) {
	c.Define("target", vm.Fixed0(refinementTarget))
	c.Private("import_methods", vm.Ranged(0, vm.Unlimited, refinementImportMethods))
	c.Undef("append_features", "prepend_features", "extend_object")
}

func usedRefinements(t *vm.Thread, _ Value) (Value, error) {
	return arrayOf(t.CallerCREF().Refinements()), nil
}

func usedModules(t *vm.Thread, _ Value) (Value, error) {
	var modules []*object.Class
	for _, refinement := range t.CallerCREF().Refinements() {
		if module := refinement.Refinement.DefinedIn; !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	return arrayOf(modules), nil
}

func moduleRefine(t *vm.Thread, self *object.Class, v Value) (Value, error) {
	target, ok := v.AsClass()
	switch b := t.Block(); {
	case b == nil:
		return object.Nil, t.ArgumentError("no block given")
	case !b.IsLiteral():
		return object.Nil, t.ArgumentError("can't pass a Proc as a block to Module#refine")
	case !ok:
		return object.Nil, t.TypeError("wrong argument type %s (expected Class or Module)", t.TypeName(v))
	default:
		refinement, err := t.Refine(self, target, b)
		return refinement.Value(), err
	}
}

func moduleUsing(t *vm.Thread, self, v Value) (Value, error) {
	switch {
	case t.CallerScope() == nil:
		return object.Nil, t.RuntimeError("Module#using is not permitted in methods")
	case t.CallerSelf() != self:
		return object.Nil, t.RuntimeError("Module#using is not called on self")
	}
	return self, activate(t, v)
}

func mainUsing(t *vm.Thread, self, v Value) (Value, error) {
	if scope := t.CallerScope(); scope == nil || self == t.Main && scope.Class() != t.Classes.Object || len(t.Nesting(scope)) > 1 {
		return object.Nil, t.RuntimeError("main.using is permitted only at toplevel")
	}
	return self, activate(t, v)
}

func activate(t *vm.Thread, v Value) error {
	module, err := toModule(t, v)
	switch {
	case err != nil:
		return err
	case module.Refinement != nil:
		return t.ArgumentError("refinement module is not allowed")
	}
	t.Using(module)
	return nil
}

func moduleRefinements(t *vm.Thread, self *object.Class) (Value, error) {
	return arrayOf(t.Refinements(self)), nil
}

func refinementTarget(_ *vm.Thread, self *object.Class) (Value, error) {
	if self.Refinement == nil {
		return object.Nil, nil
	}
	return self.Refinement.Target.Value(), nil
}

func refinementImportMethods(t *vm.Thread, self *object.Class, args []Value) (_ Value, err error) {
	modules := make([]*object.Class, len(args))
	for i, v := range args {
		if modules[i], err = toModule(t, v); err != nil {
			return object.Nil, err
		}
		if modules[i].FirstLink().Next() != nil {
			if err := t.Warn("%s has ancestors, but Refinement#import_methods doesn't import their methods", t.ModuleName(modules[i])); err != nil {
				return object.Nil, err
			}
		}
	}
	for _, module := range modules {
		for _, name := range module.OwnMethodNames() {
			imported, err := t.ImportMethod(self, module.OwnMethod(name))
			if !imported {
				err = t.ArgumentError("Can't import method which is not defined with Ruby code: %s#%s", t.ModuleName(module), name)
			}
			if err != nil {
				return object.Nil, err
			}
		}
	}
	return self.Value(), nil
}
