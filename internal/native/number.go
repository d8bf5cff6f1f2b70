package native

import (
	"math"
	"math/big"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The methods of Integer and Float that native code carries out itself.

func (c *translator) integerMethod(id vm.Intrinsic) expansion {
	switch argc := c.site.Argc; {
	case id == intrinsic.NumberPositive || id == intrinsic.NumberNegative:
		if c.t.Redefined(insns.OptGt) || c.t.Redefined(insns.OptLt) {
			return nil
		}
		return func(c *translator, recv int) { c.decide(c.loadBits(recv), signTest(id), ir.Imm(0)) }
	case id == intrinsic.IntegerChr && argc == 0:
		return (*translator).integerChr
	case argc == 0:
		return unaryIntegerMethod(id)
	case !c.argumentIs(sortInt):
	case id == intrinsic.NumberPower:
		return c.power(sortInt)
	case id == intrinsic.IntegerDivmod:
		return (*translator).divmod
	case argc == 1:
		return binaryIntegerMethod(id)
	case argc == 2:
		return c.bounded(id, sortInt)
	}
	return nil
}

func (c *translator) floatMethod(id vm.Intrinsic) expansion {
	switch argc := c.site.Argc; {
	case argc == 0:
		return unaryFloatMethod(id)
	case id == intrinsic.NumberPower:
		return c.power(sortFloat)
	case !c.argumentIs(sortFloat):
	case id == intrinsic.NumberCompare:
		return func(c *translator, recv int) {
			other := c.argument(0)
			c.testSort(other, sortFloat, 0)
			c.order(c.ordered(recv), c.ordered(other))
		}
	case argc == 2:
		return c.bounded(id, sortFloat)
	}
	return nil
}

func signTest(id vm.Intrinsic) ir.Cond {
	if id == intrinsic.NumberPositive {
		return ir.Greater
	}
	return ir.Less
}

// ordered returns a float register with the number in variable i, which is no NaN.
func (c *translator) ordered(i int) ir.Operand {
	f := c.float(i, true)
	c.branch(f, ir.NotEqual, f, c.miss())
	return f
}

// order gives the op the result of a <=> b.
func (c *translator) order(a, b ir.Operand) {
	result, done := c.fresh(ir.Imm(-1), false), c.newLabel()
	c.branch(a, ir.Less, b, done)
	c.move(result, ir.Imm(0))
	c.branch(a, ir.Equal, b, done)
	c.move(result, ir.Imm(1))
	c.mark(done)
	c.define(number(result))
}

// power translates squares, and powers such as 2**32 that are known already.
func (c *translator) power(base sort) expansion {
	v, exponent := c.vars[c.operand(c.op.A)], c.vars[c.argument(0)]
	if exponent.form != formConstant || !exponent.value.IsInt() {
		return nil
	}
	switch n := exponent.value.Int64(); {
	case n == 2 && base == sortInt:
		return func(c *translator, recv int) { c.integerOp(ir.Mul, recv, recv) }
	case n == 2:
		return func(c *translator, recv int) {
			result := c.fresh(c.float(recv, false), true)
			c.emit(ir.FloatMul, result, result)
			c.define(number(result))
		}
	case v.form == formConstant && v.value.IsInt() && n >= 0 && n < 64:
		power := new(big.Int).Exp(v.value.Big(), big.NewInt(n), nil)
		if result := object.BigInt(power); result.IsInt() {
			return func(c *translator, _ int) { c.define(c.constant(result)) }
		}
	}
	return nil
}

// divmod makes no Array if the next op would only take that apart.
func (c *translator) divmod(recv int) {
	divisor, next := c.integerArgument(0), c.following(c.op)
	taken := next.Insn == insns.ExpandArray && next.Fast == vm.OpGeneral && next.A == c.op.Dst && next.Dst == c.op.Dst
	if in := &c.scope.code.ISeq.Insns[next.At]; !taken || in.A != 2 || in.B != 0 {
		c.callOut()
		return
	}
	a, b := c.loadBits(recv), c.loadBits(divisor)
	quotient, remainder, product := c.fresh(a, false), c.fresh(a, false), ir.In(ir.Temp)
	c.guard(b, ir.Greater, ir.Imm(0))
	c.emit(ir.Div, quotient, b)
	c.move(product, quotient)
	c.emit(ir.Mul, product, b)
	c.emit(ir.Sub, remainder, product)
	first := c.operand(next.Dst)
	c.vars[first], c.vars[first+1] = number(remainder), number(quotient)
	c.goTo(c.scope, next.Next())
}

// bounded translates between? and clamp for three numbers of one sort.
func (c *translator) bounded(id vm.Intrinsic, is sort) expansion {
	if id != intrinsic.NumberBetween && id != intrinsic.NumberClamp || c.t.Redefined(vm.OperatorCompare) {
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
		if id == intrinsic.NumberBetween {
			c.alternative(func(outside ir.Label) {
				c.branch(n, ir.Less, low, outside)
				c.branch(n, ir.Greater, high, outside)
				c.answer(true)
			})
			c.answer(false)
			return
		}
		result := c.fresh(n, is == sortFloat)
		c.branch(low, ir.Greater, high, c.miss())
		c.keepUnless(result, ir.GreaterOrEqual, low)
		c.keepUnless(result, ir.LessOrEqual, high)
		c.define(number(result))
	}
}

// keepUnless sets result to other unless the condition holds between them.
func (c *translator) keepUnless(result ir.Operand, cond ir.Cond, other ir.Operand) {
	done := c.newLabel()
	c.branch(result, cond, other, done)
	c.move(result, other)
	c.mark(done)
}

// extreme translates [a, b].max and its kin for n numbers from variable first on, and reports whether it could.
func (c *translator) extreme(first, n int, greatest bool) bool {
	name, keeps := idMin, ir.LessOrEqual
	if greatest {
		name, keeps = idMax, ir.GreaterOrEqual
	}
	var numeric pairSet
	for i := range sort(4) {
		numeric |= pairOf(i/2, i%2)
	}
	integers := c.note.pairs == pairOf(sortInt, sortInt)
	if n < 2 || n > 2 && !integers || c.note.pairs&^numeric != 0 || c.t.Redefined(vm.OperatorCompare) || !c.builtin(c.t.Classes.Array, name) {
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
			c.alternative(func(otherwise ir.Label) {
				c.checkSort(first, left, otherwise)
				c.checkSort(first+1, right, otherwise)
				c.assumeSort(first, left)
				c.assumeSort(first+1, right)
				a, b := c.ordered(first), c.ordered(first+1)
				c.alternative(func(kept ir.Label) {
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
	c.alternative(func(otherwise ir.Label) {
		c.branch(c.pointerOf(i), ir.NotEqual, tag, otherwise)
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
	sum, part, lost, other := c.fresh(a, true), ir.In(c.allocate(true)), c.fresh(a, true), c.fresh(b, true)
	c.emit(ir.FloatAdd, sum, b)
	c.move(part, sum) // Knuth's two-sum, which needs no comparison
	c.emit(ir.FloatSub, part, a)
	c.emit(ir.FloatSub, other, part)
	c.emit(ir.FloatSub, sum, part)
	c.emit(ir.FloatSub, lost, sum)
	c.emit(ir.FloatAdd, lost, other)
	c.branch(lost, ir.NotEqual, lost, c.miss())
	c.define(number(lost))
}

func unaryIntegerMethod(id vm.Intrinsic) expansion {
	compare := func(cond ir.Cond, n int64) expansion {
		return func(c *translator, recv int) { c.decide(c.loadBits(recv), cond, ir.Imm(n)) }
	}
	apply := func(op ir.Op, n int64) expansion {
		return func(c *translator, recv int) {
			result := c.fresh(c.loadBits(recv), false)
			if op == ir.Xor {
				c.emit(op, result, ir.Imm(n))
			} else {
				c.add(ir.Instr{Op: op, A: result, B: ir.Imm(n), Label: c.miss()})
			}
			c.define(number(result))
		}
	}
	switch id {
	case intrinsic.NumberTruncate, intrinsic.NumberFloor, intrinsic.NumberCeil, intrinsic.NumberRound:
		return same
	case intrinsic.NumberToF:
		return func(c *translator, recv int) { c.define(number(c.float(recv, false))) }
	case intrinsic.NumberZero:
		return compare(ir.Equal, 0)
	case intrinsic.IntegerEven:
		return compare(ir.NoBits, 1)
	case intrinsic.IntegerOdd:
		return compare(ir.AnyBits, 1)
	case intrinsic.IntegerSucc:
		return apply(ir.Add, 1)
	case intrinsic.IntegerPred:
		return apply(ir.Sub, 1)
	case intrinsic.NumberNegate:
		return apply(ir.Mul, -1)
	case intrinsic.IntegerComplement:
		return apply(ir.Xor, -1)
	case intrinsic.NumberAbs:
		return func(c *translator, recv int) {
			result := c.fresh(c.loadBits(recv), false)
			sign := c.fresh(result, false)
			c.emit(ir.ShiftRight, sign, ir.Imm(63))
			c.emit(ir.Xor, result, sign)
			c.add(ir.Instr{Op: ir.Sub, A: result, B: sign, Label: c.miss()})
			c.define(number(result))
		}
	}
	return nil
}

func binaryIntegerMethod(id vm.Intrinsic) expansion {
	switch id {
	case intrinsic.IntegerXor:
		return func(c *translator, recv int) { c.integerOp(ir.Xor, recv, c.integerArgument(0)) }
	case intrinsic.IntegerShiftRight:
		return func(c *translator, recv int) { c.integerOp(ir.ShiftRight, recv, c.integerArgument(0)) }
	case intrinsic.IntegerBit:
		return func(c *translator, recv int) {
			c.integerOp(ir.ShiftRight, recv, c.integerArgument(0))
			c.emit(ir.And, c.bitsOf(c.operand(c.op.Dst)), ir.Imm(1))
		}
	case intrinsic.NumberEqual:
		return func(c *translator, recv int) {
			other := c.integerArgument(0)
			c.decide(c.loadBits(recv), ir.Equal, c.loadBits(other))
		}
	case intrinsic.NumberCompare:
		return func(c *translator, recv int) {
			other := c.integerArgument(0)
			c.order(c.loadBits(recv), c.loadBits(other))
		}
	}
	return nil
}

func unaryFloatMethod(id vm.Intrinsic) expansion {
	mask := func(op ir.Op, bits int64) expansion {
		return func(c *translator, recv int) {
			c.move(ir.In(ir.Temp), c.loadBits(recv))
			c.emit(op, ir.In(ir.Temp), ir.Imm(bits))
			c.define(number(c.fresh(ir.In(ir.Temp), true)))
		}
	}
	switch id {
	case intrinsic.NumberToF:
		return same
	case intrinsic.NumberNegate:
		return mask(ir.Xor, math.MinInt64)
	case intrinsic.NumberAbs:
		return mask(ir.And, math.MaxInt64)
	case intrinsic.NumberPositive, intrinsic.NumberNegative:
		return func(c *translator, recv int) { c.decide(c.float(recv, false), signTest(id), ir.Imm(0)) }
	case intrinsic.NumberZero:
		return func(c *translator, recv int) { c.decide(c.float(recv, false), ir.Equal, ir.Imm(0)) }
	case intrinsic.FloatNaN, intrinsic.FloatFinite:
		return func(c *translator, recv int) {
			f, cond := c.fresh(c.float(recv, false), true), ir.NotEqual
			if id == intrinsic.FloatFinite { // only then is f - f a number
				c.emit(ir.FloatSub, f, f)
				cond = ir.Equal
			}
			c.decide(f, cond, f)
		}
	case intrinsic.NumberTruncate, intrinsic.NumberFloor, intrinsic.NumberCeil, intrinsic.NumberRound:
		return func(c *translator, recv int) {
			f := c.float(recv, false)
			result := ir.In(c.allocate(false))
			c.emit(ir.FloatToInt, result, f)
			c.guard(result, ir.NotEqual, ir.Imm(math.MinInt64))
			if id == intrinsic.NumberFloor || id == intrinsic.NumberCeil || id == intrinsic.NumberRound {
				fraction := c.fresh(f, true)
				c.emit(ir.IntToFloat, ir.In(ir.FloatTemp), result)
				c.emit(ir.FloatSub, fraction, ir.In(ir.FloatTemp))
				adjust := func(unless ir.Cond, limit float64, by int64) {
					done := c.newLabel()
					c.branch(fraction, unless, ir.Imm(int64(math.Float64bits(limit))), done)
					c.emit(ir.Add, result, ir.Imm(by))
					c.mark(done)
				}
				switch id {
				case intrinsic.NumberFloor:
					adjust(ir.GreaterOrEqual, 0, -1)
				case intrinsic.NumberCeil:
					adjust(ir.LessOrEqual, 0, 1)
				default:
					adjust(ir.Less, 0.5, 1)
					adjust(ir.Greater, -0.5, -1)
				}
			}
			c.define(number(result))
		}
	}
	return nil
}

func (c *translator) squareRoot() expansion {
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
		c.move(ir.In(ir.Temp), result)
		c.guard(ir.In(ir.Temp), ir.GreaterOrEqual, ir.Imm(0)) // by its sign bit
		c.emit(ir.FloatSqrt, result, result)
		c.define(number(result))
	}
}
