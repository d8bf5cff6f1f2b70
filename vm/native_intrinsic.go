package vm

import (
	"math"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// An intrinsic translates the call of a built-in method whose receiver's class has been checked.
type intrinsic func(c *translator, recv int)

// intrinsicFor returns what stands in for the Go method in cache, or nil.
func (c *translator) intrinsicFor(cache *callCache) intrinsic {
	site, method, classes := c.site, cache.method, &c.t.Classes
	if !method.Builtin || site.block != nil {
		return nil
	}
	name := method.Def.OriginalName.Name()
	if method.Owner.IsHidden() {
		return c.primitive(name, cache.class)
	}
	switch owner := method.Owner; {
	case cache.class == classes.Integer && owner != classes.Kernel && owner != classes.BasicObject:
		return c.integerMethod(name)
	case cache.class == classes.Float && owner != classes.Kernel && owner != classes.BasicObject:
		return c.floatMethod(name)
	case owner == classes.Range && cache.class == owner && site.argc == 1 && (name == "===" || name == "cover?" || name == "include?" || name == "member?"):
		return c.rangeCovers()
	case name == "new" && owner.IsSingleton():
		return c.constructor(cache)
	case owner == classes.Array && cache.class == owner:
		return c.arrayMethod(name, site.argc)
	case owner == classes.String && cache.class == owner:
		return c.stringMethod(name)
	case name == "sqrt" && c.t.builtins["Math"] != nil && (owner == c.t.builtins["Math"] || owner.Attached() == c.t.builtins["Math"].Value()):
		return c.squareRoot()
	case owner == classes.Kernel || owner == classes.BasicObject || owner == classes.Module || owner == classes.Symbol:
		return c.objectMethod(method.Name.Name(), cache)
	}
	return nil
}

// argumentIs reports whether the first argument is of sort s, by what is known or else by the profile.
func (c *translator) argumentIs(s sort) bool {
	if known, ok := c.sortOf(c.argument(0)); ok {
		return known == s
	}
	var with pairSet
	for left := range numSorts {
		with |= pairOf(left, s)
	}
	return c.note.pairs&^with == 0
}

func (c *translator) integerArgument(i int32) int {
	arg := c.argument(i)
	c.testSort(arg, sortInt, 0)
	return arg
}

func same(c *translator, recv int) { c.define(c.copyOf(recv)) }

// unequalToNil translates a comparison with nil that would only ask whether nil can be converted.
func (c *translator) unequalToNil(conversion *object.Symbol) intrinsic {
	if v := &c.vars[c.argument(0)]; v.form != formConstant || !v.value.IsNil() {
		return nil
	}
	if !c.lacks(c.t.Classes.NilClass, conversion) {
		return nil
	}
	return func(c *translator, _ int) { c.answer(false) }
}

// lacks reports whether asking instances of a core class for a conversion comes to nothing.
func (c *translator) lacks(class *object.Class, conversion *object.Symbol) bool {
	return c.method(class, conversion).Def == nil && c.builtin(class, idRespondTo) && c.builtin(class, idRespondToMissing) && c.builtin(class, idMethodMissing)
}

func (c *translator) rangeCovers() intrinsic {
	if !c.argumentIs(sortInt) || c.t.redefined[operatorCompare] != 0 {
		return nil
	}
	return func(c *translator, recv int) {
		arg := c.integerArgument(0)
		r, n := c.loadPointer(recv), c.loadBits(arg)
		c.guard(jit.At(r, rangeBegin), jit.Equal, intTag)
		c.guard(jit.At(r, rangeEnd), jit.Equal, intTag)
		c.guard(jit.At(r, rangeEnd+8), jit.NotEqual, jit.Imm(math.MinInt64))
		last := c.fresh(jit.At(r, rangeEnd+8), false)
		c.emit(jit.Sub, last, jit.At(r, rangeExclusive).Narrow(1))
		c.alternative(func(outside jit.Label) {
			c.branch(n, jit.Less, jit.At(r, rangeBegin+8), outside)
			c.branch(n, jit.Greater, last, outside)
			c.answer(true)
		})
		c.answer(false)
	}
}

func (c *translator) objectMethod(name string, cache *callCache) intrinsic {
	answer := func(truth bool) intrinsic { return func(c *translator, _ int) { c.answer(truth) } }
	switch {
	case name == "equal?", name == "===" && cache.method.Owner == c.t.Classes.Symbol:
		return func(c *translator, recv int) { c.decideSame(recv, c.argument(0), jit.Equal) }
	case name == "===" && cache.method.Owner == c.t.Classes.Module:
		if class, ok := cache.class.Attached().AsClass(); ok && c.canDecideInstance(class) {
			return func(c *translator, _ int) { c.decideInstance(c.argument(0), class) }
		}
	case name == "respond_to?" && c.site.argc == 1 && c.vars[c.argument(0)].form == formConstant:
		if name, ok := c.vars[c.argument(0)].value.AsSymbol(); ok {
			switch method := c.method(cache.class, name); {
			case method.Def == nil && c.method(cache.class, idRespondToMissing).Builtin && c.method(cache.class, idRespondToMissing).Owner == c.t.Classes.Kernel:
				return answer(false)
			case method.Defined() && method.Visibility == object.Public && (method.Def.Type == object.MethodISeq || method.Def.Type == object.MethodCFunc || method.Def.Type == object.MethodIvar):
				return answer(true)
			}
		}
	case name == "instance_of?" && c.vars[c.argument(0)].form == formConstant && c.vars[c.argument(0)].value.Is(object.KindClass):
		return answer(cache.class.Real().Value() == *c.vars[c.argument(0)].value)
	case name == "itself":
		return same
	case name == "!=":
		if equal := c.t.FindMethod(cache.class, idEqual); equal.Builtin && equal.Owner == c.t.Classes.BasicObject {
			c.relies = append(c.relies, equal)
			return func(c *translator, recv int) { c.decideSame(recv, c.argument(0), jit.NotEqual) }
		}
	case name == "initialize" && cache.method.Owner == c.t.Classes.BasicObject:
		return func(c *translator, _ int) { c.define(c.constant(object.Nil)) }
	case name == "class":
		return func(c *translator, _ int) { c.define(c.constant(cache.class.Real().Value())) }
	case name == "nil?":
		return answer(cache.class == c.t.Classes.NilClass)
	case (name == "is_a?" || name == "kind_of?") && c.vars[c.argument(0)].form == formConstant:
		// A class's superclasses never change, and nor does it lose a module.
		if class, ok := c.vars[c.argument(0)].value.AsClass(); ok && (!class.IsModule() || cache.class.HasAncestor(class)) {
			return answer(cache.class.HasAncestor(class))
		}
	case name == "block_given?":
		switch owner := c.scope.methodScope(); {
		case owner.caller != nil && (owner.literal != nil || owner.blockFrom == nil):
			return answer(owner.literal != nil)
		case owner.caller != nil || owner.code.iseq.Type == iseq.Method:
			return func(c *translator, _ int) { c.decide(jit.At(jit.Frame, envBlock), jit.NotEqual, jit.Imm(0)) }
		}
	}
	return nil
}

// primitive translates those of prelude.go.
func (c *translator) primitive(name string, class *object.Class) intrinsic {
	const begin, end, exclusive = rangeBegin, rangeEnd, rangeExclusive
	switch {
	case name == "__integer" || name == "__float":
		return func(c *translator, _ int) { c.decideNumber(c.argument(0), name == "__float") }
	case name == "__lost":
		return (*translator).lostInSum
	case name == "__bytesize":
		return c.stringMethod("bytesize")
	case name == "__byte":
		return c.stringMethod("getbyte")
	case name == "__buffer" && class == c.t.Classes.Array:
		return func(c *translator, recv int) {
			c.vars[c.spare()] = number(c.fresh(c.lengthOf(recv), false))
			c.define(newObject(c.takeArray(c.spare()), class))
		}
	case name == "__sized":
		return func(c *translator, _ int) { c.define(newObject(c.takeArray(c.integerArgument(0)), c.t.Classes.Array)) }
	case name == "__blank" && class == c.t.Classes.Array:
		return func(c *translator, recv int) {
			c.guardWritable(recv)
			c.decide(c.lengthOf(recv), jit.Equal, jit.Imm(0))
		}
	case name == "__small":
		return func(c *translator, _ int) {
			c.integerArgument(0)
			c.answer(true)
		}
	case name == "__first" && class == c.t.Classes.Range:
		return func(c *translator, recv int) {
			r := c.loadPointer(recv)
			c.guard(jit.At(r, begin), jit.Equal, intTag)
			c.guard(jit.At(r, end), jit.Equal, intTag)
			c.guard(jit.At(r, end+8), jit.NotEqual, jit.Imm(math.MinInt64))
			c.define(number(c.fresh(jit.At(r, begin+8), false)))
		}
	case name == "__last" && class == c.t.Classes.Range:
		return func(c *translator, recv int) {
			r := c.loadPointer(recv)
			last := c.fresh(jit.At(r, end+8), false)
			c.emit(jit.Sub, last, jit.At(r, exclusive).Narrow(1))
			c.define(number(last))
		}
	}
	return nil
}
