package kernel

import (
	"slices"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineBinding(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Define("eval", vm.Ranged(1, 3, bindingEval))
	c.Define("receiver", vm.Fixed0(bindingReceiver))
	c.Define("source_location", vm.Fixed0(bindingSourceLocation))
	c.Define("local_variables", vm.Fixed0(bindingVariables))
	c.Define("local_variable_get", vm.Fixed1(bindingGet))
	c.Define("local_variable_set", vm.Fixed2(bindingSet))
	c.Define("local_variable_defined?", vm.Fixed1(bindingDefined))
	c.Define("implicit_parameters", vm.Fixed0(bindingImplicits))
	c.Define("implicit_parameter_get", vm.Fixed1(bindingImplicitGet))
	c.Define("implicit_parameter_defined?", vm.Fixed1(bindingImplicitDefined))
}

func kernelBinding(t *vm.Thread, _ Value) (Value, error) { return t.CallerBinding().Value(), nil }

func kernelEval(t *vm.Thread, self Value, args []Value) (Value, error) {
	binding, ok := vm.AsBinding(vm.Arg(args, 1))
	if !ok && !vm.Arg(args, 1).IsNil() {
		return object.Nil, t.TypeError("wrong argument type %s (expected binding)", t.ClassName(args[1]))
	}
	if args = slices.Concat(args[:1], args[min(2, len(args)):]); ok {
		return bindingEval(t, binding, args)
	}
	source, options, err := evalArguments(t, args)
	if err != nil {
		return object.Nil, err
	}
	return t.EvalAs(source, self, options)
}

func bindingEval(t *vm.Thread, self *vm.Binding, args []Value) (Value, error) {
	source, options, err := evalArguments(t, args)
	if err != nil {
		return object.Nil, err
	}
	options.Binding = self
	return t.Eval(source, options)
}

func bindingReceiver(_ *vm.Thread, self *vm.Binding) (Value, error) { return self.Receiver(), nil }

func bindingSourceLocation(_ *vm.Thread, self *vm.Binding) (Value, error) {
	return pair(object.Str(self.Path), object.Int(self.Line)), nil
}

func bindingVariables(_ *vm.Thread, self *vm.Binding) (Value, error) {
	return arrayOf(self.Names()), nil
}

func isNumbered(name string) bool {
	return len(name) == 2 && name[0] == '_' && '1' <= name[1] && name[1] <= '9'
}

// variable returns the name that key stands for, and the variable if it exists.
func variable(t *vm.Thread, b *vm.Binding, key Value) (*object.Symbol, *Value, error) {
	name, err := t.ToSymbol(key)
	switch {
	case err != nil:
		return nil, nil, err
	case quote.Classify(name.Name(), name.Encoding()) != quote.Local:
		return nil, nil, t.NameError(b.Value(), name.Value(), "wrong local variable name '%s' for %s", name, t.Describe(b.Value()))
	case isNumbered(name.Name()):
		return nil, nil, t.NameError(b.Value(), name.Value(), "numbered parameter '%s' is not a local variable", name)
	}
	return name, b.Variable(name.Name()), nil
}

func bindingGet(t *vm.Thread, self *vm.Binding, key Value) (Value, error) {
	name, cell, err := variable(t, self, key)
	if cell != nil {
		return *cell, nil
	}
	if err == nil {
		err = t.NameError(self.Value(), name.Value(), "local variable '%s' is not defined for %s", name, t.Describe(self.Value()))
	}
	return object.Nil, err
}

func bindingSet(t *vm.Thread, self *vm.Binding, key, v Value) (Value, error) {
	name, cell, err := variable(t, self, key)
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	if cell == nil {
		cell = self.AddVariable(name.Name())
	}
	*cell = v
	return v, nil
}

func bindingDefined(t *vm.Thread, self *vm.Binding, key Value) (Value, error) {
	_, cell, err := variable(t, self, key)
	return object.Bool(cell != nil), err
}

func bindingImplicits(_ *vm.Thread, self *vm.Binding) (Value, error) {
	names := object.NewArray()
	for _, local := range self.Scope().Locals {
		if local == "<it>" {
			names.Push(symbol("it"))
		} else if isNumbered(local) {
			names.Push(symbol(local))
		}
	}
	return names.Value(), nil
}

// implicitParameter is variable for it and _1 to _9, which only their own block can see.
func implicitParameter(t *vm.Thread, b *vm.Binding, key Value) (*object.Symbol, *Value, error) {
	name, err := t.ToSymbol(key)
	if err != nil {
		return nil, nil, err
	}
	local := name.Name()
	if local == "it" {
		local = "<it>"
	} else if !isNumbered(local) {
		return nil, nil, t.NameError(b.Value(), name.Value(), "'%s' is not an implicit parameter", name)
	}
	if !slices.Contains(b.Scope().Locals, local) {
		return name, nil, nil
	}
	return name, b.Variable(local), nil
}

func bindingImplicitGet(t *vm.Thread, self *vm.Binding, key Value) (Value, error) {
	name, cell, err := implicitParameter(t, self, key)
	if cell != nil {
		return *cell, nil
	}
	if err == nil {
		err = t.NameError(self.Value(), name.Value(), "implicit parameter '%s' is not defined for %s", name, t.Describe(self.Value()))
	}
	return object.Nil, err
}

func bindingImplicitDefined(t *vm.Thread, self *vm.Binding, key Value) (Value, error) {
	_, cell, err := implicitParameter(t, self, key)
	return object.Bool(cell != nil), err
}
