package kernel

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineBasicObject(c *vm.Methods) {
	c.Private("initialize", vm.Fixed0(objectInitialize).Intrinsic(intrinsic.DoNothing))
	c.Private("method_missing", vm.Ranged(0, vm.Unlimited, objectMethodMissing))
	for _, hook := range []string{"singleton_method_added", "singleton_method_removed", "singleton_method_undefined"} {
		c.Private(hook, vm.Fixed1(ignore))
	}
	c.Define("==", vm.Fixed1(identical).Intrinsic(intrinsic.Identical), "equal?")
	c.Define("!", vm.Fixed0(objectNot).Leaf().Intrinsic(intrinsic.Not))
	c.Define("!=", vm.Fixed1(objectNotEqual).Intrinsic(intrinsic.NotEqual))
	c.Define("__id__", vm.Fixed0(objectID))
	c.Optimized("__send__", vm.OptimizedSend)
	c.Define("instance_eval", vm.Ranged(0, vm.Unlimited, objectInstanceEval))
	c.Define("instance_exec", vm.Ranged(0, vm.Unlimited, objectInstanceExec))
}

var idEqual = object.Intern("==")

func objectInitialize(*vm.Thread, Value) (Value, error) { return object.Nil, nil }

func objectMethodMissing(t *vm.Thread, self Value, args []Value) (Value, error) {
	name, ok := vm.Arg(args, 0).AsSymbol()
	if !ok {
		return object.Nil, t.ArgumentError("no method name given")
	}
	return object.Nil, t.MissingMethodError(self, name, args[1:])
}

func objectNot(_ *vm.Thread, self Value) (Value, error) { return object.Bool(!self.Truthy()), nil }

func objectNotEqual(t *vm.Thread, self, other Value) (Value, error) {
	if equal := t.FindMethod(t.ClassOf(self), idEqual); equal.Builtin && equal.Owner == t.Classes.BasicObject {
		return object.Bool(self != other), nil
	}
	equal, err := t.Call(self, idEqual, other)
	return object.Bool(!equal.Truthy()), err
}

func objectID(t *vm.Thread, self Value) (Value, error) { return t.ObjectID(self), nil }

func objectInstanceEval(t *vm.Thread, self Value, args []Value) (Value, error) {
	if b := t.Block(); b != nil {
		if err := t.CheckArity(len(args), 0, 0); err != nil {
			return object.Nil, err
		}
		return t.InstanceExec(b, self, vm.Args{Values: []Value{self}})
	}
	source, options, err := evalArguments(t, args)
	if err != nil {
		return object.Nil, err
	}
	return t.InstanceEval(source, self, options)
}

func objectInstanceExec(t *vm.Thread, self Value, args []Value) (Value, error) {
	b, err := needBlock(t)
	if err != nil {
		return object.Nil, err
	}
	return t.InstanceExec(b, self, vm.Args{Values: args, Keywords: t.KeywordsGiven()})
}

// evalArguments converts the source, file and line that every kind of eval takes.
func evalArguments(t *vm.Thread, args []Value) (source *object.String, options vm.EvalOptions, err error) {
	if err = t.CheckArity(len(args), 1, 3); err == nil {
		source, err = t.ToStr(args[0])
	}
	if err == nil && !vm.Arg(args, 1).IsNil() {
		options.Path, err = t.ToStr(args[1])
	}
	if err == nil && len(args) > 2 {
		options.Line = new(int)
		*options.Line, err = t.ToInt32(args[2])
	}
	return source, options, err
}
