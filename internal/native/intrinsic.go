package native

import (
	"math"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An expansion translates the call of a built-in method whose receiver's class has been checked.
type expansion func(c *translator, recv int)

// The methods of Ruby's protocols, which an intrinsic must know to be unchanged.
var (
	idCaseEqual, idEqual            = object.Intern("==="), object.Intern("==")
	idFreeze, idInitialize, idToAry = object.Intern("freeze"), object.Intern("initialize"), object.Intern("to_ary")
	idMax, idMin                    = object.Intern("max"), object.Intern("min")
	idMethodMissing                 = object.Intern("method_missing")
	idRespondTo, idRespondToMissing = object.Intern("respond_to?"), object.Intern("respond_to_missing?")
)

// expansionFor returns what stands in for the Go method in cache, or nil.
func (c *translator) expansionFor(cache *vm.CallCache) expansion {
	id, class, classes := cache.CFunc.DeclaredIntrinsic(), cache.Class, &c.t.Classes
	switch {
	case id == 0 || c.block != passedBlock{}:
		return nil
	case id >= intrinsic.IsInteger:
		return c.primitive(id, class)
	case id < intrinsic.NumberPositive:
		return c.objectMethod(id, class)
	case class == classes.Integer:
		return c.integerMethod(id)
	case class == classes.Float:
		return c.floatMethod(id)
	case class == classes.Array:
		return c.arrayMethod(id)
	case class == classes.Hash:
		return c.hashMethod(id)
	case class == classes.String:
		return c.stringMethod(id)
	}
	return nil
}

// argumentIs reports whether the first argument is of sort s, by what is known or else by the profile.
func (c *translator) argumentIs(s sort) bool {
	if known, ok := c.sortOf(c.argument(0)); ok {
		return known == s
	}
	if c.sending || c.op.Site().Flags&spreads != 0 { // the profile is of another operand
		return false
	}
	var with pairSet
	for left := range numSorts {
		with |= pairOf(left, s)
	}
	return c.note.pairs&^with == 0
}

// constantArgument returns the first argument if that is known, and otherwise Undef.
func (c *translator) constantArgument() Value {
	if v := &c.vars[c.argument(0)]; v.form == formConstant {
		return *v.value
	}
	return object.Undef
}

func (c *translator) integerArgument(i int32) int {
	arg := c.argument(i)
	c.testSort(arg, sortInt, 0)
	return arg
}

func same(c *translator, recv int) { c.define(c.copyOf(recv)) }

func answering(truth bool) expansion { return func(c *translator, _ int) { c.answer(truth) } }

// lacks reports whether asking instances of a core class for a conversion comes to nothing.
func (c *translator) lacks(class *object.Class, conversion *object.Symbol) bool {
	return c.method(class, conversion).Def == nil && c.builtin(class, idRespondTo) && c.builtin(class, idRespondToMissing) && c.builtin(class, idMethodMissing)
}

// declares reports whether the method name of class is the intrinsic id, which the unit then relies on.
func (c *translator) declares(class *object.Class, name *object.Symbol, id vm.Intrinsic) bool {
	method := c.method(class, name)
	if !method.Defined() {
		return false
	}
	fn, ok := method.Def.Body.(*vm.CFunc)
	return ok && fn.DeclaredIntrinsic() == id
}

func (c *translator) objectMethod(id vm.Intrinsic, class *object.Class) expansion {
	if answer := settled(c.t, id, class, c.question(), c.method); !answer.IsUndef() {
		return func(c *translator, _ int) {
			c.define(c.constant(answer))
			c.goTo(c.scope, c.op.Next())
		}
	}
	classes := &c.t.Classes
	switch id {
	case intrinsic.Itself:
		return same
	case intrinsic.PlainSelf:
		if class == classes.Array || class == classes.String {
			return same
		}
	case intrinsic.DoNothing:
		return func(c *translator, _ int) { c.define(c.constant(object.Nil)) }
	case intrinsic.IsFrozen:
		if class == classes.NilClass || class == classes.FalseClass {
			return answering(true)
		}
		return func(c *translator, recv int) {
			c.decide(ir.At(c.loadPointer(recv), object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskFrozen))
		}
	case intrinsic.Identical:
		return func(c *translator, recv int) { c.decideSame(recv, c.argument(0), ir.Equal) }
	case intrinsic.NotEqual:
		if c.declares(class, idEqual, intrinsic.Identical) {
			return func(c *translator, recv int) { c.decideSame(recv, c.argument(0), ir.NotEqual) }
		}
	case intrinsic.BlockGiven:
		return c.blockGiven()
	case intrinsic.ModuleCaseEqual:
		if asked, ok := class.Attached().AsClass(); ok && c.canDecideInstance(asked) {
			return func(c *translator, _ int) { c.decideInstance(c.argument(0), asked) }
		}
	case intrinsic.RangeCover:
		if class == classes.Range && c.argumentIs(sortInt) && !c.t.Redefined(vm.OperatorCompare) {
			return (*translator).rangeCovers
		}
	case intrinsic.MathSqrt:
		return c.squareRoot()
	case intrinsic.ArrayNew, intrinsic.StructNew, intrinsic.DataNew:
		return c.constructor(id, class)
	}
	return nil
}

func (c *translator) blockGiven() expansion {
	switch owner := c.scope.methodScope(); {
	case owner.caller != nil && (owner.block.literal != nil || owner.block.from == nil):
		return answering(owner.block.literal != nil)
	case owner.caller != nil || owner.code.ISeq.Type == iseq.Method:
		return func(c *translator, _ int) { c.decide(ir.At(ir.Frame, vm.EnvBlock), ir.NotEqual, ir.Imm(0)) }
	}
	return nil
}

// guardSmallRange misses unless a Range is one of small Integers, whose end can be made inclusive.
func (c *translator) guardSmallRange(r ir.Reg) {
	c.guard(ir.At(r, object.RangeBegin), ir.Equal, intTag)
	c.guard(ir.At(r, object.RangeEnd), ir.Equal, intTag)
	c.guard(ir.At(r, object.RangeEnd+8), ir.NotEqual, ir.Imm(math.MinInt64))
}

// lastOf returns a register with the last Integer of such a Range.
func (c *translator) lastOf(r ir.Reg) ir.Operand {
	last := c.fresh(ir.At(r, object.RangeEnd+8), false)
	c.emit(ir.Sub, last, ir.At(r, object.RangeExclusive).Narrow(1))
	return last
}

func (c *translator) rangeCovers(recv int) {
	arg := c.integerArgument(0)
	r, n := c.loadPointer(recv), c.loadBits(arg)
	c.guardSmallRange(r)
	last := c.lastOf(r)
	c.alternative(func(outside ir.Label) {
		c.branch(n, ir.Less, ir.At(r, object.RangeBegin+8), outside)
		c.branch(n, ir.Greater, last, outside)
		c.answer(true)
	})
	c.answer(false)
}

// primitive translates those that twins are written over.
func (c *translator) primitive(id vm.Intrinsic, class *object.Class) expansion {
	classes := &c.t.Classes
	switch {
	case id == intrinsic.IsInteger || id == intrinsic.IsFloat:
		return func(c *translator, _ int) { c.decideNumber(c.argument(0), id == intrinsic.IsFloat) }
	case id == intrinsic.AssumeInteger:
		return func(c *translator, _ int) {
			c.integerArgument(0)
			c.answer(true)
		}
	case id == intrinsic.LostInSum:
		return (*translator).lostInSum
	case id == intrinsic.ArraySized:
		return func(c *translator, _ int) { c.define(newObject(c.takeArray(c.integerArgument(0)), classes.Array)) }
	case id == intrinsic.ArrayBuffer && class == classes.Array:
		return func(c *translator, recv int) {
			c.vars[c.spare()] = number(c.fresh(c.lengthOf(recv), false))
			c.define(newObject(c.takeArray(c.spare()), class))
		}
	case id == intrinsic.ArrayBlank && class == classes.Array:
		return func(c *translator, recv int) {
			c.guardWritable(recv)
			c.decide(c.lengthOf(recv), ir.Equal, ir.Imm(0))
		}
	case id == intrinsic.RangeFirst && class == classes.Range:
		return func(c *translator, recv int) {
			r := c.loadPointer(recv)
			c.guardSmallRange(r)
			c.define(number(c.fresh(ir.At(r, object.RangeBegin+8), false)))
		}
	case id == intrinsic.RangeLast && class == classes.Range:
		return func(c *translator, recv int) { c.define(number(c.lastOf(c.loadPointer(recv)))) }
	}
	return nil
}
