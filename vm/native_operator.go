package vm

import (
	"math/bits"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// argument returns the variable that is argument i of the present call or operator.
func (c *translator) argument(i int32) int {
	i += c.skipped
	switch o := c.op; {
	case o.form&formImmediate != 0:
		spare := c.spare()
		c.vars[spare] = c.constant(object.Int(int(o.b)))
		return spare
	case i == 1 && o.site().argc == 2:
		return c.operand(o.c)
	default:
		return c.operand(o.b) + int(i)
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
	}
	return sortObject, false
}

// orMiss returns fail, or the op's miss if that is no label.
func (c *translator) orMiss(fail jit.Label) jit.Label {
	if fail == 0 {
		return c.miss()
	}
	return fail
}

// checkSort jumps to fail unless variable i is of sort s. It changes no state.
func (c *translator) checkSort(i int, s sort, fail jit.Label) {
	if known, ok := c.sortOf(i); ok && known == s {
		return
	}
	switch s {
	case sortInt:
		c.branch(c.pointerOf(i), jit.NotEqual, intTag, c.orMiss(fail))
	case sortFloat:
		c.branch(c.pointerOf(i), jit.NotEqual, floatTag, c.orMiss(fail))
	case sortFalsy:
		c.branch(c.pointerOf(i), jit.NotEqual, jit.Imm(0), c.orMiss(fail))
	case sortArray:
		c.checkClass(i, c.t.Classes.Array, fail)
	case sortSymbol:
		c.checkClass(i, c.t.Classes.Symbol, fail)
	case sortString:
		c.checkClass(i, c.t.Classes.String, fail)
	}
}

func (c *translator) assumeSort(i int, s sort) {
	if class := [numSorts]*object.Class{sortInt: c.t.Classes.Integer, sortFloat: c.t.Classes.Float, sortArray: c.t.Classes.Array, sortSymbol: c.t.Classes.Symbol, sortString: c.t.Classes.String}[s]; class != nil {
		c.assumeClass(i, class)
	}
}

// testSort is checkSort that then relies on the result. With no label, it is a guard.
func (c *translator) testSort(i int, s sort, fail jit.Label) {
	c.checkSort(i, s, fail)
	c.assumeSort(i, s)
}

// operator translates an opt_ instruction: a path for each pair of sorts that it has met, and then a call.
func (c *translator) operator() {
	left, right := c.operand(c.op.a), c.argument(0)
	switch c.op.insn {
	case insns.OptNot:
		c.decideIdentity(left, object.Undef, jit.Equal)
		return
	case insns.OptNilP:
		c.decideIdentity(left, object.Nil, jit.Equal)
		return
	}
	knownLeft, leftKnown := c.sortOf(left)
	knownRight, rightKnown := c.sortOf(right)
	knownRight = min(knownRight, sortObject)
	type path struct {
		left, right sort
		body        func()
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
			switch {
			case body == nil:
				sends, needsGo = true, needsGo || l != sortObject && !c.calls(l)
			case !anyRight:
				paths = append(paths, path{l, r, body})
			case len(paths) == 0 || paths[len(paths)-1].left != l:
				paths = append(paths, path{l, sortObject, body})
			}
		}
	}
	try := func(p path, otherwise jit.Label) {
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
		c.alternative(func(otherwise jit.Label) { try(p, otherwise) })
	}
	c.send(needsGo)
}

// calls reports whether the present operator is known to call a method for a receiver of sort s.
func (c *translator) calls(s sort) bool {
	return s == sortArray && c.site.find(c.t.Classes.Array) != nil || c.op.insn == insns.OptAref && (s == sortInt || s == sortString) && c.site.cache.class != nil
}

var (
	comparisons = map[insns.Opcode]jit.Cond{insns.OptEq: jit.Equal, insns.OptNeq: jit.NotEqual,
		insns.OptLt: jit.Less, insns.OptLe: jit.LessOrEqual, insns.OptGt: jit.Greater, insns.OptGe: jit.GreaterOrEqual}
	integerOps = map[insns.Opcode]jit.Op{insns.OptPlus: jit.Add, insns.OptMinus: jit.Sub, insns.OptMult: jit.Mul,
		insns.OptDiv: jit.Div, insns.OptMod: jit.Mod, insns.OptAnd: jit.And, insns.OptOr: jit.Or, insns.OptLtLt: jit.ShiftLeft}
	floatOps = map[insns.Opcode]jit.Op{insns.OptPlus: jit.FloatAdd, insns.OptMinus: jit.FloatSub, insns.OptMult: jit.FloatMul, insns.OptDiv: jit.FloatDiv}
)

// fastPath returns what translates the present operator for operands of sorts l
// and r, or nil; and whether that serves for any right operand.
func (c *translator) fastPath(l, r sort, left, right int) (body func(), anyRight bool) {
	insn := c.op.insn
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
	case (l == sortFalsy || l == sortSymbol) && compares && cond <= jit.NotEqual:
		return func() { c.decideSame(left, right, cond) }, true
	case l == sortString && r == sortObject && compares && cond <= jit.NotEqual:
		return func() { c.stringEqual(left, right, cond) }, false
	case l == sortString:
		return c.stringOperator(r, left, right)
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
		return func() { c.decide(c.lengthOf(left), jit.Equal, jit.Imm(0)) }, true
	}
	return nil, false
}

// float returns a float register with the number in variable i. To be compared, an Integer must convert exactly.
func (c *translator) float(i int, exact bool) jit.Operand {
	n := c.loadBits(i)
	switch {
	case n.Reg.IsFloat():
		return n
	case c.vars[i].numeric() == formFloat:
		return c.fresh(n, true)
	case exact && (!n.IsImm() || !fitsFloat(n.N)):
		c.guard(n, jit.LessOrEqual, jit.Imm(1<<53))
		c.guard(n, jit.GreaterOrEqual, jit.Imm(-1<<53))
	}
	converted := jit.In(c.allocate(true))
	c.emit(jit.IntToFloat, converted, n)
	return converted
}

func (c *translator) integerOp(op jit.Op, left, right int) {
	a, b := c.loadBits(left), c.loadBits(right)
	result := c.fresh(a, false)
	switch powerOfTwo := b.IsImm() && b.N > 0 && b.N&(b.N-1) == 0; {
	case (op == jit.Mul || op == jit.Add || op == jit.ShiftLeft && b.IsImm() && uint64(b.N) < 64) && c.maskFollows() >= 0:
		c.emit(op, result, b) // the bits that overflow are not wanted
		c.emit(jit.And, result, jit.Imm(c.maskFollows()))
	case op == jit.Add || op == jit.Sub || op == jit.Mul:
		c.add(jit.Instr{Op: op, A: result, B: b, Label: c.miss()})
	case op == jit.Div && powerOfTwo:
		c.emit(jit.ShiftRight, result, jit.Imm(int64(bits.TrailingZeros64(uint64(b.N)))))
	case op == jit.Mod && powerOfTwo:
		c.emit(jit.And, result, jit.Imm(b.N-1))
	case op == jit.Div || op == jit.Mod:
		if !b.IsImm() || b.N <= 0 {
			c.guard(b, jit.Greater, jit.Imm(0))
		}
		c.emit(op, result, b)
	case op == jit.ShiftLeft || op == jit.ShiftRight:
		if !b.IsImm() || uint64(b.N) > 63 {
			c.guard(b, jit.Below, jit.Imm(64))
		}
		if c.emit(op, result, b); op == jit.ShiftLeft { // no bit may be lost
			back := c.fresh(result, false)
			c.emit(jit.ShiftRight, back, b)
			c.guard(back, jit.Equal, a)
		}
	default:
		c.emit(op, result, b)
	}
	c.define(number(result))
}

// maskFollows returns m if all that uses the present op's result is "& m", for a
// constant that is small and not negative. Otherwise it returns a negative number.
func (c *translator) maskFollows() int64 {
	code, at, mask := c.scope.code, c.op.at, object.Nil
	and := c.following(c.op)
	if and.a < 0 || code.iseq.Insns[at+1].Op == insns.Dup || int(at)+2 >= len(code.iseq.Insns) || code.iseq.Insns[at+2].Op != insns.OptAnd {
		return -1
	}
	switch push := and; push.fast {
	case opAnd:
		if and.form&formImmediate != 0 {
			mask = object.Int(int(and.b))
		}
	case opConstant:
		mask, and = *(*Value)(push.data), c.following(push)
	case opGetConstant:
		if cache := (*constantCache)(push.data); c.relyOnConstant(cache) {
			mask, and = cache.value, c.following(push)
		}
	}
	if !mask.IsInt() || and.at != at+2 || and.a != c.op.dst || c.t.opcodeFor(code, and) != opAnd {
		return -1
	}
	return mask.Int64()
}

// decideIdentity answers whether variable i is nil, or for Undef, whether it is falsy.
func (c *translator) decideIdentity(i int, to Value, cond jit.Cond) {
	switch truthy, known := c.vars[i].truth(); {
	case known:
		c.answer((!truthy && (to.IsUndef() || c.vars[i].value.IsNil())) == (cond == jit.Equal))
	case to.IsUndef():
		c.decide(c.pointerOf(i), cond, jit.Imm(0))
	default:
		c.move(jit.In(jit.Temp), c.pointerOf(i))
		c.emit(jit.Or, jit.In(jit.Temp), c.bitsOf(i))
		c.decide(jit.In(jit.Temp), cond, jit.Imm(0))
	}
}

// decideSame answers whether two variables are one value, or with NotEqual, whether they are not.
func (c *translator) decideSame(a, b int, cond jit.Cond) {
	if v := &c.vars[b]; v.form == formConstant && v.value.IsNil() {
		c.decideIdentity(a, object.Nil, cond)
		return
	}
	if c.vars[a].form == formObject || c.vars[b].form == formObject {
		c.decide(c.pointerOf(a), cond, c.pointerOf(b))
		return
	}
	pointerA, pointerB, bitsA, bitsB := c.pointerOf(a), c.pointerOf(b), c.bitsOf(a), c.bitsOf(b)
	pointers, bits := c.fresh(pointerA, false), jit.In(jit.Temp)
	c.emit(jit.Xor, pointers, pointerB)
	c.move(bits, bitsA)
	c.emit(jit.Xor, bits, bitsB)
	c.emit(jit.Or, bits, pointers)
	c.decide(bits, cond, jit.Imm(0))
}
