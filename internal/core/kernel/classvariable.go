package kernel

import (
	"slices"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineClassVariables(c *vm.Methods) {
	c.Define("class_variables", vm.Ranged(0, 1, moduleCvars))
	c.Define("class_variable_get", vm.Fixed1(moduleCvarGet))
	c.Define("class_variable_set", vm.Fixed2(moduleCvarSet))
	c.Define("class_variable_defined?", vm.Fixed1(moduleCvarDefined))
	c.Define("remove_class_variable", vm.Fixed1(moduleCvarRemove))
}

func cvarName(t *vm.Thread, self *object.Class, v Value) (*object.Symbol, error) {
	return toName(t, self.Value(), v, quote.ClassVar, "'%s' is not allowed as a class variable name")
}

func moduleCvars(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	names := self.OwnClassVariableNames()
	for scope := range t.ClassVariableScopes(self) {
		for _, name := range scope.OwnClassVariableNames() {
			if flagAt(args, 0) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return arrayOf(names), nil
}

func moduleCvarGet(t *vm.Thread, self *object.Class, key Value) (Value, error) {
	name, err := cvarName(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	return t.GetClassVariable(self, name)
}

func moduleCvarSet(t *vm.Thread, self *object.Class, key, v Value) (Value, error) {
	name, err := cvarName(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	return v, t.SetClassVariable(self, name, v)
}

func moduleCvarDefined(t *vm.Thread, self *object.Class, key Value) (Value, error) {
	name, err := cvarName(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	cell, _, _ := t.FindClassVariable(self, name) // being overtaken does not undefine it
	return object.Bool(cell != nil), nil
}

func moduleCvarRemove(t *vm.Thread, self *object.Class, key Value) (Value, error) {
	name, err := toName(t, self.Value(), key, quote.ClassVar, "wrong class variable name %s")
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	if cell := self.OwnClassVariable(name); cell != nil {
		self.SetOwnClassVariable(name, nil)
		return *cell, nil
	}
	if inherited, _, _ := t.FindClassVariable(self, name); inherited != nil {
		return object.Nil, t.NameError(self.Value(), name.Value(), "cannot remove %s for %s", name, t.ModuleName(self))
	}
	return object.Nil, t.NameError(self.Value(), name.Value(), "class variable %s not defined for %s", name, t.ModuleName(self))
}
