package vm

import (
	"math"
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// An intrinsic translates the call of a built-in method whose receiver's class has been checked.
type intrinsic func(c *translator, recv int)

// intrinsicFor returns what stands in for the Go method in cache, or nil.
func (c *translator) intrinsicFor(cache *callCache) intrinsic {
	site, method, classes := c.op.site(), cache.method, &c.t.Classes
	if !method.Builtin || site.block != nil {
		return nil
	}
	name := method.Def.OriginalName.Name()
	if method.Owner.IsHidden() {
		return c.primitive(name, cache.class)
	}
	switch owner := method.Owner; {
	case owner == classes.Integer && site.argc == 0:
		return unaryIntegerMethod(name)
	case owner == classes.Integer && site.argc == 1 && c.argumentIs(sortInt):
		return binaryIntegerMethod(name)
	case owner == classes.Float && site.argc == 0:
		return floatMethod(name)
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

func unaryIntegerMethod(name string) intrinsic {
	compare := func(cond jit.Cond, n int64) intrinsic {
		return func(c *translator, recv int) { c.decide(c.loadBits(recv), cond, jit.Imm(n)) }
	}
	apply := func(op jit.Op, n int64) intrinsic {
		return func(c *translator, recv int) {
			result := c.fresh(c.loadBits(recv), false)
			if op == jit.Xor {
				c.emit(op, result, jit.Imm(n))
			} else {
				c.add(jit.Instr{Op: op, A: result, B: jit.Imm(n), Label: c.miss()})
			}
			c.define(number(result))
		}
	}
	switch name {
	case "to_i", "to_int", "floor", "ceil", "round", "ord":
		return same
	case "to_f":
		return func(c *translator, recv int) { c.define(number(c.float(recv, false))) }
	case "zero?":
		return compare(jit.Equal, 0)
	case "even?":
		return compare(jit.NoBits, 1)
	case "odd?":
		return compare(jit.AnyBits, 1)
	case "succ", "next":
		return apply(jit.Add, 1)
	case "pred":
		return apply(jit.Sub, 1)
	case "-@":
		return apply(jit.Mul, -1)
	case "~":
		return apply(jit.Xor, -1)
	case "abs", "magnitude":
		return func(c *translator, recv int) {
			result := c.fresh(c.loadBits(recv), false)
			sign := c.fresh(result, false)
			c.emit(jit.ShiftRight, sign, jit.Imm(63))
			c.emit(jit.Xor, result, sign)
			c.add(jit.Instr{Op: jit.Sub, A: result, B: sign, Label: c.miss()})
			c.define(number(result))
		}
	}
	return nil
}

func binaryIntegerMethod(name string) intrinsic {
	switch name {
	case "^":
		return func(c *translator, recv int) { c.integerOp(jit.Xor, recv, c.integerArgument(0)) }
	case ">>":
		return func(c *translator, recv int) { c.integerOp(jit.ShiftRight, recv, c.integerArgument(0)) }
	case "[]":
		return func(c *translator, recv int) {
			c.integerOp(jit.ShiftRight, recv, c.integerArgument(0))
			c.emit(jit.And, c.bitsOf(c.operand(c.op.dst)), jit.Imm(1))
		}
	case "==", "===":
		return func(c *translator, recv int) {
			other := c.integerArgument(0)
			c.decide(c.loadBits(recv), jit.Equal, c.loadBits(other))
		}
	case "<=>":
		return func(c *translator, recv int) {
			other := c.integerArgument(0)
			a, b := c.loadBits(recv), c.loadBits(other)
			result, done := c.fresh(jit.Imm(-1), false), c.newLabel()
			c.branch(a, jit.Less, b, done)
			c.move(result, jit.Imm(0))
			c.branch(a, jit.Equal, b, done)
			c.move(result, jit.Imm(1))
			c.mark(done)
			c.define(number(result))
		}
	}
	return nil
}

func floatMethod(name string) intrinsic {
	mask := func(op jit.Op, bits int64) intrinsic {
		return func(c *translator, recv int) {
			c.move(jit.In(jit.Temp), c.loadBits(recv))
			c.emit(op, jit.In(jit.Temp), jit.Imm(bits))
			c.define(number(c.fresh(jit.In(jit.Temp), true)))
		}
	}
	switch name {
	case "to_f":
		return same
	case "-@":
		return mask(jit.Xor, math.MinInt64)
	case "abs", "magnitude":
		return mask(jit.And, math.MaxInt64)
	case "to_i", "to_int", "truncate", "floor":
		return func(c *translator, recv int) {
			f := c.float(recv, false)
			result := jit.In(c.allocate(false))
			c.emit(jit.FloatToInt, result, f)
			c.guard(result, jit.NotEqual, jit.Imm(math.MinInt64))
			if name == "floor" {
				done := c.newLabel()
				c.emit(jit.IntToFloat, jit.In(jit.FloatTemp), result)
				c.branch(f, jit.GreaterOrEqual, jit.In(jit.FloatTemp), done)
				c.emit(jit.Sub, result, jit.Imm(1))
				c.mark(done)
			}
			c.define(number(result))
		}
	}
	return nil
}

func (c *translator) squareRoot() intrinsic {
	is := sortFloat
	if c.argumentIs(sortInt) {
		is = sortInt
	} else if !c.argumentIs(sortFloat) {
		return nil
	}
	return func(c *translator, _ int) {
		arg := c.argument(0)
		c.testSort(arg, is, 0)
		result := c.fresh(c.float(arg, true), true)
		c.move(jit.In(jit.Temp), result)
		c.guard(jit.In(jit.Temp), jit.GreaterOrEqual, jit.Imm(0)) // by its sign bit
		c.emit(jit.FloatSqrt, result, result)
		c.define(number(result))
	}
}

func (c *translator) arrayMethod(name string, argc int32) intrinsic {
	switch {
	case (name == "first" || name == "last") && argc == 0:
		return func(c *translator, recv int) {
			spare := len(c.vars) - 1
			if c.vars[spare] = c.constant(object.Int(0)); name == "last" {
				c.vars[spare] = c.constant(object.Int(-1))
			}
			c.arrayAt(recv, spare)
		}
	case name == "push" && argc == 1:
		return func(c *translator, recv int) { c.arrayPush(recv, c.argument(0)) }
	case name == "pop" && argc == 0:
		return func(c *translator, recv int) {
			c.guardWritable(recv)
			last := c.fresh(c.lengthOf(recv), false)
			c.emit(jit.Sub, last, jit.Imm(1))
			c.guard(last, jit.GreaterOrEqual, jit.Imm(0))
			c.move(c.lengthOf(recv), last)
			element := c.element(c.loadPointer(recv), last)
			c.define(c.loaded(element))
			c.move(element, jit.Imm(0))
			c.move(element.Plus(8), jit.Imm(0))
		}
	case name == "==":
		return c.unequalToNil(idToAry)
	}
	return nil
}

// unequalToNil translates a comparison with nil that would only ask whether nil can be converted.
func (c *translator) unequalToNil(conversion *object.Symbol) intrinsic {
	if v := &c.vars[c.argument(0)]; v.form != formConstant || !v.value.IsNil() {
		return nil
	}
	for _, name := range [...]*object.Symbol{conversion, idRespondTo, idRespondToMissing} {
		method := c.t.FindMethod(c.t.Classes.NilClass, name)
		if c.relies = append(c.relies, method); method.Def != nil && !method.Builtin {
			return nil
		}
	}
	return func(c *translator, _ int) { c.answer(false) }
}

func (c *translator) stringMethod(name string) intrinsic {
	bytes := layout().bytes
	switch {
	case name == "bytesize":
		return func(c *translator, recv int) {
			c.define(number(c.fresh(jit.At(c.loadPointer(recv), bytes+sliceLen), false)))
		}
	case name == "getbyte" && c.argumentIs(sortInt):
		return func(c *translator, recv int) {
			index := c.integerArgument(0)
			s := c.loadPointer(recv)
			at := c.fresh(c.loadBits(index), false)
			c.guard(at, jit.Below, jit.At(s, bytes+sliceLen))
			c.emit(jit.Add, at, jit.At(s, bytes))
			c.move(at, jit.At(at.Reg, 0).Narrow(1))
			c.define(number(at))
		}
	}
	return nil
}

func (c *translator) objectMethod(name string, cache *callCache) intrinsic {
	answer := func(truth bool) intrinsic { return func(c *translator, _ int) { c.answer(truth) } }
	switch {
	case name == "equal?", name == "===" && cache.method.Owner == c.t.Classes.Symbol:
		return func(c *translator, recv int) { c.decideSame(recv, c.argument(0), jit.Equal) }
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
	const begin, end, exclusive = unsafe.Offsetof(object.Range{}.Begin), unsafe.Offsetof(object.Range{}.End), unsafe.Offsetof(object.Range{}.ExcludeEnd)
	switch {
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
