package kernel

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineObject(c *vm.Methods) {
	c.Define("class", vm.Fixed0(objectClass).Leaf().Intrinsic(intrinsic.ClassOf))
	c.Define("singleton_class", vm.Fixed0(objectSingletonClass))
	c.Define("is_a?", vm.Fixed1(objectIsA).Leaf().Intrinsic(intrinsic.KindOf), "kind_of?")
	c.Define("instance_of?", vm.Fixed1(objectInstanceOf).Leaf().Intrinsic(intrinsic.InstanceOf))
	c.Define("nil?", vm.Fixed0(objectIsNil).Leaf().Intrinsic(intrinsic.IsNil))
	c.Define("===", vm.Fixed1(objectCaseEqual).Leaf())
	c.Define("eql?", vm.Fixed1(identical).Leaf())
	c.Define("<=>", vm.Fixed1(objectCompare))
	c.Define("!~", vm.Fixed1(objectNotMatch))
	c.Define("hash", vm.Fixed0(objectHash).Leaf())
	c.Define("object_id", vm.Fixed0(objectID))
	c.Define("freeze", vm.Fixed0(objectFreeze).Leaf())
	c.Define("frozen?", vm.Fixed0(objectIsFrozen).Leaf().Intrinsic(intrinsic.IsFrozen))
	c.Define("to_s", vm.Fixed0(objectToS))
	c.Define("inspect", vm.Fixed0(objectInspect))
	c.Private("instance_variables_to_inspect", vm.Fixed0(objectInitialize))
	c.Define("itself", vm.Fixed0(itself).Intrinsic(intrinsic.Itself))
	c.Define("tap", vm.Fixed0(objectTap).Twin(twin.WhenHot))
	c.Define("then", vm.Fixed0(objectThen).Twin(twin.WhenHot), "yield_self")
	c.Optimized("send", vm.OptimizedSend)
	c.Define("public_send", vm.Ranged(0, vm.Unlimited, objectPublicSend))
	c.Define("respond_to?", vm.Ranged(1, 2, objectRespondTo).Leaf().Intrinsic(intrinsic.RespondTo))
	c.Private("respond_to_missing?", vm.Fixed2(objectRespondToMissing))
	c.Define("extend", vm.Ranged(1, vm.Unlimited, objectExtend))
	c.Define("instance_variables", vm.Fixed0(objectIvars).Leaf())
	c.Define("instance_variable_get", vm.Fixed1(objectIvarGet).Leaf())
	c.Define("instance_variable_set", vm.Fixed2(objectIvarSet))
	c.Define("instance_variable_defined?", vm.Fixed1(objectIvarDefined).Leaf())
	c.Define("remove_instance_variable", vm.Fixed1(objectIvarRemove))
}

var (
	idInspect        = object.Intern("inspect")
	idIvarsToInspect = object.Intern("instance_variables_to_inspect")
	idMatch          = object.Intern("=~")
)

func objectClass(t *vm.Thread, self Value) (Value, error) { return t.RealClassOf(self).Value(), nil }

func objectSingletonClass(t *vm.Thread, self Value) (Value, error) {
	singleton, err := t.Singleton(self)
	if err != nil {
		return object.Nil, err
	}
	singleton.Expose()
	return singleton.Value(), nil
}

func objectIsA(t *vm.Thread, self, v Value) (Value, error) {
	class, ok := v.AsClass()
	if !ok {
		return object.Nil, t.TypeError("class or module required")
	}
	return object.Bool(t.IsA(self, class)), nil
}

func objectInstanceOf(t *vm.Thread, self, v Value) (Value, error) {
	class, ok := v.AsClass()
	if !ok {
		return object.Nil, t.TypeError("class or module required")
	}
	return object.Bool(t.RealClassOf(self) == class), nil
}

func objectIsNil(_ *vm.Thread, self Value) (Value, error) { return object.Bool(self.IsNil()), nil }

func objectCaseEqual(t *vm.Thread, self, other Value) (Value, error) {
	equal, err := t.Equal(self, other)
	return object.Bool(equal), err
}

func objectCompare(t *vm.Thread, self, other Value) (Value, error) {
	if equal, err := t.Equal(self, other); !equal {
		return object.Nil, err
	}
	return object.Int(0), nil
}

func objectNotMatch(t *vm.Thread, self, other Value) (Value, error) {
	match, err := t.Call(self, idMatch, other)
	return object.Bool(!match.Truthy()), err
}

func objectHash(_ *vm.Thread, self Value) (Value, error) {
	hash, ok := self.BuiltinHash()
	if !ok {
		hash = self.IdentityHash()
	}
	return object.HashCode(hash), nil
}

func objectFreeze(_ *vm.Thread, self Value) (Value, error) { return self.Freeze(), nil }

func objectIsFrozen(_ *vm.Thread, self Value) (Value, error) { return object.Bool(self.Frozen()), nil }

func objectToS(t *vm.Thread, self Value) (Value, error) { return t.AnyToS(self).Value(), nil }

func objectInspect(t *vm.Thread, self Value) (Value, error) {
	chosen, err := t.CheckCall(self, idIvarsToInspect)
	if err != nil {
		return object.Nil, err
	}
	only, filtered := chosen.AsArray()
	if !filtered && !orNil(chosen).IsNil() {
		return object.Nil, t.TypeError("Expected #instance_variables_to_inspect to return an Array or nil, but it returned %s", t.ClassName(chosen))
	}
	return t.Recursive(idInspect, self, object.Nil, func(recursive bool) (Value, error) {
		text, separator := t.AnyToS(self), " "
		text.Keep(0, text.Len()-1)
		for name, v := range t.Ivars(self) {
			if filtered && !slices.Contains(only.Elems(), name.Value()) {
				continue
			}
			if recursive {
				text.AppendText(" ...")
				break
			}
			shown, err := t.Inspect(v)
			if err != nil {
				return object.Nil, err
			}
			text.AppendText(separator + name.Name() + "=" + shown.View())
			separator = ", "
		}
		text.AppendText(">")
		return text.Value(), nil
	})
}

func objectTap(t *vm.Thread, self Value) (Value, error) {
	_, err := t.Yield(self)
	return self, err
}

func objectThen(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(sizeOne)
	}
	return t.Yield(self)
}

func sizeOne(*vm.Thread, Value, []Value) (Value, error) { return object.Int(1), nil }

func objectPublicSend(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, t.ArgumentError("no method name given")
	}
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	return t.CallPublic(self, name, t.Forward(args[1:]), t.CallerCREF())
}

func objectRespondTo(t *vm.Thread, self Value, args []Value) (Value, error) {
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	all := vm.Arg(args, 1).Truthy()
	method := t.FindMethod(t.ClassOf(self), name)
	if method.Def != nil && method.Def.Type == object.MethodRefined {
		if err := t.NeedFrames(); err != nil {
			return object.Nil, err
		}
		method = t.ResolveRefinements(method, t.CallerCREF())
	}
	if method.Defined() && method.Def.Type != object.MethodNotImplemented && (all || method.Visibility == object.Public) {
		return object.True, nil
	}
	answer, err := t.RespondToMissing(self, name, all)
	return object.Bool(answer.Truthy()), err
}

func objectRespondToMissing(_ *vm.Thread, _, _, _ Value) (Value, error) { return object.False, nil }

func objectExtend(t *vm.Thread, self Value, modules []Value) (Value, error) {
	return self, mixIn(t, self, modules, "extend_object", "extended")
}

func objectIvars(t *vm.Thread, self Value) (Value, error) {
	names := object.NewArray()
	for name := range t.Ivars(self) {
		names.Push(name.Value())
	}
	return names.Value(), nil
}

func ivarName(t *vm.Thread, self, v Value) (*object.Symbol, error) {
	return toName(t, self, v, quote.InstanceVar, "'%s' is not allowed as an instance variable name")
}

func objectIvarGet(t *vm.Thread, self, key Value) (Value, error) {
	name, err := ivarName(t, self, key)
	v, _ := t.Ivar(self, name)
	return v, err
}

func objectIvarSet(t *vm.Thread, self, key, v Value) (Value, error) {
	name, err := ivarName(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	return v, t.SetInstanceVariable(self, name, v)
}

func objectIvarDefined(t *vm.Thread, self, key Value) (Value, error) {
	name, err := ivarName(t, self, key)
	_, set := t.Ivar(self, name)
	return object.Bool(set), err
}

func objectIvarRemove(t *vm.Thread, self, key Value) (Value, error) {
	name, err := ivarName(t, self, key)
	if err == nil {
		err = t.CheckFrozen(self)
	}
	if err != nil {
		return object.Nil, err
	}
	if v, set := t.RemoveIvar(self.Header(), name); set {
		return v, nil
	}
	return object.Nil, t.NameError(self, name.Value(), "instance variable %s not defined", name)
}
