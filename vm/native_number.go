package vm

import (
	"math"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// The methods of Integer and Float that native code carries out itself.

func (c *translator) integerMethod(name string) intrinsic {
	switch argc := c.site.argc; {
	case name == "positive?" || name == "negative?":
		if c.t.redefined[insns.OptGt]|c.t.redefined[insns.OptLt] != 0 {
			return nil
		}
		return func(c *translator, recv int) { c.decide(c.loadBits(recv), signTest(name), jit.Imm(0)) }
	case name == "chr" && argc == 0:
		return (*translator).integerChr
	case argc == 0:
		return unaryIntegerMethod(name)
	case !c.argumentIs(sortInt):
	case name == "**":
		return c.power(sortInt)
	case name == "divmod":
		return (*translator).divmod
	case argc == 1:
		return binaryIntegerMethod(name)
	case argc == 2:
		return c.bounded(name, sortInt)
	}
	return nil
}

func (c *translator) floatMethod(name string) intrinsic {
	switch argc := c.site.argc; {
	case argc == 0:
		return unaryFloatMethod(name)
	case name == "**":
		return c.power(sortFloat)
	case !c.argumentIs(sortFloat):
	case name == "<=>":
		return func(c *translator, recv int) {
			other := c.argument(0)
			c.testSort(other, sortFloat, 0)
			c.order(c.ordered(recv), c.ordered(other))
		}
	case argc == 2:
		return c.bounded(name, sortFloat)
	}
	return nil
}

func signTest(name string) jit.Cond {
	if name == "positive?" {
		return jit.Greater
	}
	return jit.Less
}

// ordered returns a float register with the number in variable i, which is no NaN.
func (c *translator) ordered(i int) jit.Operand {
	f := c.float(i, true)
	c.branch(f, jit.NotEqual, f, c.miss())
	return f
}

// order gives the op the result of a <=> b.
func (c *translator) order(a, b jit.Operand) {
	result, done := c.fresh(jit.Imm(-1), false), c.newLabel()
	c.branch(a, jit.Less, b, done)
	c.move(result, jit.Imm(0))
	c.branch(a, jit.Equal, b, done)
	c.move(result, jit.Imm(1))
	c.mark(done)
	c.define(number(result))
}

// power translates squares, and powers such as 2**32 that are known already.
func (c *translator) power(base sort) intrinsic {
	v, exponent := c.vars[c.operand(c.op.a)], c.vars[c.argument(0)]
	if exponent.form != formConstant || !exponent.value.IsInt() {
		return nil
	}
	switch n := exponent.value.Int64(); {
	case n == 2 && base == sortInt:
		return func(c *translator, recv int) { c.integerOp(jit.Mul, recv, recv) }
	case n == 2:
		return func(c *translator, recv int) {
			result := c.fresh(c.float(recv, false), true)
			c.emit(jit.FloatMul, result, result)
			c.define(number(result))
		}
	case v.form == formConstant && v.value.IsInt() && n >= 0 && n < 64:
		result := object.Int(1)
		for ; n > 0 && result.IsInt(); n-- {
			result = integerOperator(insns.OptMult, result.Int64(), v.value.Int64())
		}
		if result.IsInt() {
			return func(c *translator, _ int) { c.define(c.constant(result)) }
		}
	}
	return nil
}

// divmod makes no Array if the next op would only take that apart.
func (c *translator) divmod(recv int) {
	divisor, next := c.integerArgument(0), c.following(c.op)
	taken := next.insn == insns.ExpandArray && next.fast == opGeneral && next.a == c.op.dst && next.dst == c.op.dst
	if in := &c.scope.code.iseq.Insns[next.at]; !taken || in.A != 2 || in.B != 0 {
		c.callOut()
		return
	}
	a, b := c.loadBits(recv), c.loadBits(divisor)
	quotient, remainder, product := c.fresh(a, false), c.fresh(a, false), jit.In(jit.Temp)
	c.guard(b, jit.Greater, jit.Imm(0))
	c.emit(jit.Div, quotient, b)
	c.move(product, quotient)
	c.emit(jit.Mul, product, b)
	c.emit(jit.Sub, remainder, product)
	first := c.operand(next.dst)
	c.vars[first], c.vars[first+1] = number(remainder), number(quotient)
	c.goTo(c.scope, next.next())
}

// bounded translates between? and clamp for three numbers of one sort.
func (c *translator) bounded(name string, is sort) intrinsic {
	if name != "between?" && name != "clamp" || c.t.redefined[operatorCompare] != 0 {
		return nil
	}
	return func(c *translator, recv int) {
		c.testSort(c.argument(0), is, 0)
		c.testSort(c.argument(1), is, 0)
		load := c.loadBits
		if is == sortFloat {
			load = c.ordered
		}
		n, low, high := load(recv), load(c.argument(0)), load(c.argument(1))
		if name == "between?" {
			c.alternative(func(outside jit.Label) {
				c.branch(n, jit.Less, low, outside)
				c.branch(n, jit.Greater, high, outside)
				c.answer(true)
			})
			c.answer(false)
			return
		}
		result := c.fresh(n, is == sortFloat)
		c.branch(low, jit.Greater, high, c.miss())
		c.keepUnless(result, jit.GreaterOrEqual, low)
		c.keepUnless(result, jit.LessOrEqual, high)
		c.define(number(result))
	}
}

// keepUnless sets result to other unless the condition holds between them.
func (c *translator) keepUnless(result jit.Operand, cond jit.Cond, other jit.Operand) {
	done := c.newLabel()
	c.branch(result, cond, other, done)
	c.move(result, other)
	c.mark(done)
}

// extreme translates [a, b].max and its kin for n numbers from variable first on, and reports whether it could.
func (c *translator) extreme(first, n int, greatest bool) bool {
	name, keeps := idMin, jit.LessOrEqual
	if greatest {
		name, keeps = idMax, jit.GreaterOrEqual
	}
	var numeric pairSet
	for i := range sort(4) {
		numeric |= pairOf(i/2, i%2)
	}
	integers := c.note.pairs == pairOf(sortInt, sortInt)
	if n < 2 || n > 2 && !integers || c.note.pairs&^numeric != 0 || c.t.redefined[operatorCompare] != 0 || !c.builtin(c.t.Classes.Array, name) {
		return false
	}
	if integers {
		for i := range n {
			c.testSort(first+i, sortInt, 0)
			c.pinned = 0
		}
		result := c.fresh(c.bitsOf(first), false)
		for i := 1; i < n; i++ {
			c.keepUnless(result, keeps, c.bitsOf(first+i))
		}
		c.define(number(result))
		return true
	}
	for i := range sort(4) {
		if left, right := i/2, i%2; c.note.pairs&pairOf(left, right) != 0 {
			c.alternative(func(otherwise jit.Label) {
				c.checkSort(first, left, otherwise)
				c.checkSort(first+1, right, otherwise)
				c.assumeSort(first, left)
				c.assumeSort(first+1, right)
				a, b := c.ordered(first), c.ordered(first+1)
				c.alternative(func(kept jit.Label) {
					c.branch(a, keeps, b, kept)
					c.define(c.copyOf(first + 1))
				})
				c.define(c.copyOf(first))
			})
		}
	}
	c.jump(c.miss())
	c.endPath()
	return true
}

// decideNumber answers whether variable i is a Float, or else a small Integer.
func (c *translator) decideNumber(i int, float bool) {
	tag, is := intTag, formInt
	if float {
		tag, is = floatTag, formFloat
	}
	if v := &c.vars[i]; v.form != formAny {
		c.answer(v.numeric() == is)
		return
	}
	c.alternative(func(otherwise jit.Label) {
		c.branch(c.pointerOf(i), jit.NotEqual, tag, otherwise)
		c.assume(i, is)
		c.answer(true)
	})
	c.answer(false)
}

// lostInSum is primitiveLost for a finite sum.
func (c *translator) lostInSum(int) {
	c.testSort(c.argument(0), sortFloat, 0)
	c.testSort(c.argument(1), sortFloat, 0)
	a, b := c.float(c.argument(0), false), c.float(c.argument(1), false)
	sum, part, lost, other := c.fresh(a, true), jit.In(c.allocate(true)), c.fresh(a, true), c.fresh(b, true)
	c.emit(jit.FloatAdd, sum, b)
	c.move(part, sum) // Knuth's two-sum, which needs no comparison
	c.emit(jit.FloatSub, part, a)
	c.emit(jit.FloatSub, other, part)
	c.emit(jit.FloatSub, sum, part)
	c.emit(jit.FloatSub, lost, sum)
	c.emit(jit.FloatAdd, lost, other)
	c.branch(lost, jit.NotEqual, lost, c.miss())
	c.define(number(lost))
}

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
			c.order(c.loadBits(recv), c.loadBits(other))
		}
	}
	return nil
}

func unaryFloatMethod(name string) intrinsic {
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
	case "positive?", "negative?":
		return func(c *translator, recv int) { c.decide(c.float(recv, false), signTest(name), jit.Imm(0)) }
	case "zero?":
		return func(c *translator, recv int) { c.decide(c.float(recv, false), jit.Equal, jit.Imm(0)) }
	case "nan?", "finite?":
		return func(c *translator, recv int) {
			f, cond := c.fresh(c.float(recv, false), true), jit.NotEqual
			if name == "finite?" { // only then is f - f a number
				c.emit(jit.FloatSub, f, f)
				cond = jit.Equal
			}
			c.decide(f, cond, f)
		}
	case "to_i", "to_int", "truncate", "floor", "ceil", "round":
		return func(c *translator, recv int) {
			f := c.float(recv, false)
			result := jit.In(c.allocate(false))
			c.emit(jit.FloatToInt, result, f)
			c.guard(result, jit.NotEqual, jit.Imm(math.MinInt64))
			if name == "floor" || name == "ceil" || name == "round" {
				fraction := c.fresh(f, true)
				c.emit(jit.IntToFloat, jit.In(jit.FloatTemp), result)
				c.emit(jit.FloatSub, fraction, jit.In(jit.FloatTemp))
				adjust := func(unless jit.Cond, limit float64, by int64) {
					done := c.newLabel()
					c.branch(fraction, unless, jit.Imm(int64(math.Float64bits(limit))), done)
					c.emit(jit.Add, result, jit.Imm(by))
					c.mark(done)
				}
				switch name {
				case "floor":
					adjust(jit.GreaterOrEqual, 0, -1)
				case "ceil":
					adjust(jit.LessOrEqual, 0, 1)
				default:
					adjust(jit.Less, 0.5, 1)
					adjust(jit.Greater, -0.5, -1)
				}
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
