package native

import (
	"math/bits"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// argument returns the variable that is argument i of the present call or operator.
func (c *translator) argument(i int32) int {
	switch o := c.op; {
	case c.args != nil:
		return c.args[i]
	case o.Form&vm.FormImmediate != 0:
		spare := c.spare()
		c.vars[spare] = c.constant(object.Int(int(o.B)))
		return spare
	case i == 1 && o.Site().Argc == 2:
		return c.operand(o.C)
	default:
		return c.operand(o.B) + int(i)
	}
}

// sortOf returns the sort of variable i, if that is known.
func (c *translator) sortOf(i int) (sort, bool) {
	switch v := &c.vars[i]; {
	case v.form == formInt:
		return sortInt, true
	case v.form == formFloat:
		return sortFloat, true
	case v.form == formConstant && v.value.IsImmediate():
		return sortOf(*v.value), true
	case v.class == c.t.Classes.Array:
		return sortArray, true
	case v.class == c.t.Classes.Symbol:
		return sortSymbol, true
	case v.class == c.t.Classes.String:
		return sortString, true
	case v.class == c.t.Classes.Hash:
		return sortHash, true
	}
	return sortObject, false
}

// orMiss returns fail, or the op's miss if that is no label.
func (c *translator) orMiss(fail ir.Label) ir.Label {
	if fail == 0 {
		return c.miss()
	}
	return fail
}

// checkSort jumps to fail unless variable i is of sort s. It changes no state.
func (c *translator) checkSort(i int, s sort, fail ir.Label) {
	if known, ok := c.sortOf(i); ok && known == s {
		return
	}
	switch s {
	case sortInt:
		c.branch(c.pointerOf(i), ir.NotEqual, intTag, c.orMiss(fail))
	case sortFloat:
		c.branch(c.pointerOf(i), ir.NotEqual, floatTag, c.orMiss(fail))
	case sortFalsy:
		c.branch(c.pointerOf(i), ir.NotEqual, ir.Imm(0), c.orMiss(fail))
	case sortArray:
		c.checkClass(i, c.t.Classes.Array, fail)
	case sortSymbol:
		c.checkClass(i, c.t.Classes.Symbol, fail)
	case sortString:
		c.checkClass(i, c.t.Classes.String, fail)
	case sortHash:
		c.checkClass(i, c.t.Classes.Hash, fail)
	}
}

// classOfSort returns the class of all values of sort s, or nil.
func (c *translator) classOfSort(s sort) *object.Class {
	classes := &c.t.Classes
	return [numSorts]*object.Class{sortInt: classes.Integer, sortFloat: classes.Float, sortArray: classes.Array,
		sortSymbol: classes.Symbol, sortString: classes.String, sortHash: classes.Hash}[s]
}

func (c *translator) assumeSort(i int, s sort) {
	if class := c.classOfSort(s); class != nil {
		c.assumeClass(i, class)
	}
}

// testSort is checkSort that then relies on the result. With no label, it is a guard.
func (c *translator) testSort(i int, s sort, fail ir.Label) {
	c.checkSort(i, s, fail)
	c.assumeSort(i, s)
}

// operator translates an opt_ instruction: a path for each pair of sorts that it has met, and then a call.
func (c *translator) operator() {
	left, right := c.operand(c.op.A), c.argument(0)
	switch c.op.Insn {
	case insns.OptNot:
		c.decideIdentity(left, object.Undef, ir.Equal)
		return
	case insns.OptNilP:
		c.decideIdentity(left, object.Nil, ir.Equal)
		return
	}
	knownLeft, leftKnown := c.sortOf(left)
	knownRight, rightKnown := c.sortOf(right)
	knownRight = min(knownRight, sortObject)
	type path struct {
		left, right sort
		body        func()
		anyRight    bool
	}
	var paths []path
	sends, needsGo := false, false
	for l := range numSorts {
		for r := range sortObject + 1 {
			possible := (!leftKnown || l == knownLeft) && (!rightKnown || r == knownRight)
			if !possible || c.note.pairs&pairOf(l, r) == 0 && !(leftKnown && rightKnown) {
				continue
			}
			body, anyRight := c.fastPath(l, r, left, right)
			if body == nil {
				body, anyRight = c.coreMethod(l, left), true
			}
			switch {
			case body == nil:
				sends, needsGo = true, needsGo || l != sortObject
			case !anyRight:
				paths = append(paths, path{l, r, body, false})
			case len(paths) == 0 || paths[len(paths)-1].left != l || !paths[len(paths)-1].anyRight:
				paths = append(paths, path{l, sortObject, body, true})
			}
		}
	}
	try := func(p path, otherwise ir.Label) {
		c.checkSort(left, p.left, otherwise)
		c.checkSort(right, p.right, otherwise)
		c.assumeSort(left, p.left)
		c.assumeSort(right, p.right)
		p.body()
	}
	for i, p := range paths {
		if i == len(paths)-1 && !sends {
			try(p, 0)
			return
		}
		c.alternative(func(otherwise ir.Label) { try(p, otherwise) })
	}
	c.send(needsGo)
}

// coreMethod returns what calls the present operator's method for a receiver of sort s, if that sort is of one class.
func (c *translator) coreMethod(s sort, recv int) func() {
	class := c.classOfSort(s)
	if class == nil {
		return nil
	}
	var cache vm.CallCache
	cache.Fill(c.t, c.site, class, c.method(class, c.site.Name))
	call := c.wayOf(&cache)
	if call == nil || !cache.Found.Builtin {
		return nil
	}
	return func() { call(recv, true) }
}

var (
	comparisons = map[insns.Opcode]ir.Cond{insns.OptEq: ir.Equal, insns.OptNeq: ir.NotEqual,
		insns.OptLt: ir.Less, insns.OptLe: ir.LessOrEqual, insns.OptGt: ir.Greater, insns.OptGe: ir.GreaterOrEqual}
	integerOps = map[insns.Opcode]ir.Op{insns.OptPlus: ir.Add, insns.OptMinus: ir.Sub, insns.OptMult: ir.Mul,
		insns.OptDiv: ir.Div, insns.OptMod: ir.Mod, insns.OptAnd: ir.And, insns.OptOr: ir.Or, insns.OptLtLt: ir.ShiftLeft}
	floatOps = map[insns.Opcode]ir.Op{insns.OptPlus: ir.FloatAdd, insns.OptMinus: ir.FloatSub, insns.OptMult: ir.FloatMul, insns.OptDiv: ir.FloatDiv}
)

// fastPath returns what translates the present operator for operands of sorts l
// and r, or nil; and whether that serves for any right operand.
func (c *translator) fastPath(l, r sort, left, right int) (body func(), anyRight bool) {
	insn := c.op.Insn
	cond, compares := comparisons[insn]
	switch numbers := l <= sortFloat && r <= sortFloat; {
	case l == sortInt && r == sortInt && compares:
		return func() { c.decide(c.loadBits(left), cond, c.loadBits(right)) }, false
	case l == sortInt && r == sortInt && integerOps[insn] != 0:
		return func() { c.integerOp(integerOps[insn], left, right) }, false
	case numbers && compares:
		return func() { c.decide(c.float(left, true), cond, c.float(right, true)) }, false
	case numbers && floatOps[insn] != 0:
		return func() {
			a, b := c.float(left, false), c.float(right, false)
			result := c.fresh(a, true)
			c.emit(floatOps[insn], result, b)
			c.define(number(result))
		}, false
	case (l == sortFalsy || l == sortSymbol) && compares && cond <= ir.NotEqual:
		return func() { c.decideSame(left, right, cond) }, true
	case l == sortString && r == sortObject && compares && cond <= ir.NotEqual:
		return func() { c.stringEqual(left, right, cond) }, false
	case l == sortString:
		return c.stringOperator(r, left, right)
	case l == sortHash:
		return c.hashOperator(left, right)
	case l != sortArray:
	case insn == insns.OptAref && r == sortInt:
		return func() { c.arrayAt(left, right) }, false
	case insn == insns.OptAset && r == sortInt:
		return func() { c.arrayStore(left, right, c.argument(1)) }, false
	case insn == insns.OptLtLt:
		return func() { c.arrayPush(left, right) }, true
	case insn == insns.OptLength || insn == insns.OptSize:
		return func() { c.define(number(c.fresh(c.lengthOf(left), false))) }, true
	case insn == insns.OptEmptyP:
		return func() { c.decide(c.lengthOf(left), ir.Equal, ir.Imm(0)) }, true
	}
	return nil, false
}

// float returns a float register with the number in variable i. To be compared, an Integer must convert exactly.
func (c *translator) float(i int, exact bool) ir.Operand {
	n := c.loadBits(i)
	switch {
	case n.Reg.IsFloat():
		return n
	case c.vars[i].numeric() == formFloat:
		return c.fresh(n, true)
	case exact && (!n.IsImm() || n.N < -1<<53 || n.N > 1<<53):
		c.guard(n, ir.LessOrEqual, ir.Imm(1<<53))
		c.guard(n, ir.GreaterOrEqual, ir.Imm(-1<<53))
	}
	converted := ir.In(c.allocate(true))
	c.emit(ir.IntToFloat, converted, n)
	return converted
}

func (c *translator) integerOp(op ir.Op, left, right int) {
	a, b := c.loadBits(left), c.loadBits(right)
	result := c.fresh(a, false)
	switch powerOfTwo := b.IsImm() && b.N > 0 && b.N&(b.N-1) == 0; {
	case (op == ir.Mul || op == ir.Add || op == ir.ShiftLeft && b.IsImm() && uint64(b.N) < 64) && c.maskFollows() >= 0:
		c.emit(op, result, b) // the bits that overflow are not wanted
		c.emit(ir.And, result, ir.Imm(c.maskFollows()))
	case op == ir.Add || op == ir.Sub || op == ir.Mul:
		c.add(ir.Instr{Op: op, A: result, B: b, Label: c.miss()})
	case op == ir.Div && powerOfTwo:
		c.emit(ir.ShiftRight, result, ir.Imm(int64(bits.TrailingZeros64(uint64(b.N)))))
	case op == ir.Mod && powerOfTwo:
		c.emit(ir.And, result, ir.Imm(b.N-1))
	case op == ir.Div || op == ir.Mod:
		if !b.IsImm() || b.N <= 0 {
			c.guard(b, ir.Greater, ir.Imm(0))
		}
		c.emit(op, result, b)
	case op == ir.ShiftLeft || op == ir.ShiftRight:
		if !b.IsImm() || uint64(b.N) > 63 {
			c.guard(b, ir.Below, ir.Imm(64))
		}
		c.emit(op, result, b)
		if op == ir.ShiftLeft { // no bit may be lost
			back := c.fresh(result, false)
			c.emit(ir.ShiftRight, back, b)
			c.guard(back, ir.Equal, a)
		}
	default:
		c.emit(op, result, b)
	}
	c.define(number(result))
}

// maskFollows returns m if all that uses the present op's result is "& m", for a
// constant that is small and not negative. Otherwise it returns a negative number.
func (c *translator) maskFollows() int64 {
	code, at, mask := c.scope.code, c.op.At, object.Nil
	and := c.following(c.op)
	if and.A < 0 || code.ISeq.Insns[at+1].Op == insns.Dup || int(at)+2 >= len(code.ISeq.Insns) || code.ISeq.Insns[at+2].Op != insns.OptAnd {
		return -1
	}
	switch push := and; push.Fast {
	case vm.OpAnd:
		if and.Form&vm.FormImmediate != 0 {
			mask = object.Int(int(and.B))
		}
	case vm.OpConstant:
		mask, and = *(*Value)(push.Data), c.following(push)
	case vm.OpGetConstant:
		if cache := (*vm.ConstantCache)(push.Data); c.relyOnConstant(cache) {
			mask, and = cache.Value, c.following(push)
		}
	}
	if !mask.IsInt() || and.At != at+2 || and.A != c.op.Dst || c.t.OpcodeFor(code, and) != vm.OpAnd {
		return -1
	}
	return mask.Int64()
}

// decideIdentity answers whether variable i is nil, or for Undef, whether it is falsy.
func (c *translator) decideIdentity(i int, to Value, cond ir.Cond) {
	switch truthy, known := c.vars[i].truth(); {
	case known:
		c.answer((!truthy && (to.IsUndef() || c.vars[i].value.IsNil())) == (cond == ir.Equal))
	case to.IsUndef():
		c.decide(c.pointerOf(i), cond, ir.Imm(0))
	default:
		c.move(ir.In(ir.Temp), c.pointerOf(i))
		c.emit(ir.Or, ir.In(ir.Temp), c.bitsOf(i))
		c.decide(ir.In(ir.Temp), cond, ir.Imm(0))
	}
}

// decideSame answers whether two variables are one value, or with NotEqual, whether they are not.
func (c *translator) decideSame(a, b int, cond ir.Cond) {
	if v := &c.vars[b]; v.form == formConstant && v.value.IsNil() {
		c.decideIdentity(a, object.Nil, cond)
		return
	}
	if c.vars[a].form == formObject || c.vars[b].form == formObject {
		c.decide(c.pointerOf(a), cond, c.pointerOf(b))
		return
	}
	pointerA, pointerB, bitsA, bitsB := c.pointerOf(a), c.pointerOf(b), c.bitsOf(a), c.bitsOf(b)
	pointers, bits := c.fresh(pointerA, false), ir.In(ir.Temp)
	c.emit(ir.Xor, pointers, pointerB)
	c.move(bits, bitsA)
	c.emit(ir.Xor, bits, bitsB)
	c.emit(ir.Or, bits, pointers)
	c.decide(bits, cond, ir.Imm(0))
}
