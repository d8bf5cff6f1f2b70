package vm

import (
	"math/bits"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// argument returns the variable that is argument i of the present call or operator.
func (c *translator) argument(i int32) int {
	switch o := c.op; {
	case o.form&formImmediate != 0:
		spare := c.scope.base + c.scope.code.frameSize - 1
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
	return s == sortArray && c.op.site().find(c.t.Classes.Array) != nil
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

// stringEqual compares short strings byte by byte, and leaves the others to Go.
func (c *translator) stringEqual(left, right int, cond jit.Cond) {
	const short = 16
	l, temp := layout(), jit.In(jit.Temp)
	if v := &c.vars[right]; v.form != formConstant || !isString(*v.value) {
		c.checkClass(right, c.t.Classes.String, c.detour())
	}
	a, b := c.loadPointer(left), c.loadPointer(right)
	i, other := c.fresh(jit.At(a, l.bytes+sliceLen), false), jit.In(c.allocate(false))
	c.alternative(func(differ jit.Label) {
		slow, again, same := c.detour(), c.newLabel(), c.newLabel()
		c.branch(i, jit.NotEqual, jit.At(b, l.bytes+sliceLen), differ)
		c.branch(i, jit.Greater, jit.Imm(short), slow)
		c.mark(again)
		c.add(jit.Instr{Op: jit.CountDown, A: i, Label: same})
		c.move(temp, jit.At(a, l.bytes))
		c.emit(jit.Add, temp, i)
		c.move(other, jit.At(b, l.bytes))
		c.emit(jit.Add, other, i)
		c.branch(jit.At(jit.Temp, 0).Narrow(1), jit.NotEqual, jit.At(other.Reg, 0).Narrow(1), differ)
		c.jump(again)
		c.mark(same)
		c.branch(jit.At(a, l.encoding).Narrow(1), jit.NotEqual, jit.At(b, l.encoding).Narrow(1), slow)
		c.answer(cond == jit.Equal)
	})
	c.answer(cond != jit.Equal)
}

func (c *translator) lengthOf(array int) jit.Operand {
	return jit.At(c.loadPointer(array), layout().length)
}

// element returns the memory of an element that exists. It uses the register Temp.
func (c *translator) element(array jit.Reg, index jit.Operand) jit.Operand {
	if index.IsImm() && uint64(index.N) < 1<<20 {
		c.move(jit.In(jit.Temp), jit.At(array, layout().data))
		return jit.At(jit.Temp, uintptr(index.N)*uintptr(valueSize))
	}
	c.move(jit.In(jit.Temp), index)
	c.emit(jit.ShiftLeft, jit.In(jit.Temp), jit.Imm(4))
	c.emit(jit.Add, jit.In(jit.Temp), jit.At(array, layout().data))
	return jit.At(jit.Temp, 0)
}

// position returns an index, counted from the end if it is negative and the op has met such.
func (c *translator) position(array, index int) jit.Operand {
	n := c.loadBits(index)
	if n.IsImm() && n.N >= 0 || !n.IsImm() && !c.note.unpredictable {
		return n
	}
	length, done := c.lengthOf(array), c.newLabel()
	n = c.fresh(n, false)
	c.branch(n, jit.GreaterOrEqual, jit.Imm(0), done)
	c.emit(jit.Add, n, length)
	c.mark(done)
	return n
}

func (c *translator) arrayAt(array, index int) {
	header, n := c.loadPointer(array), c.position(array, index)
	if !c.note.unpredictable {
		c.guard(n, jit.Below, c.lengthOf(array))
		c.define(c.loaded(c.element(header, n)))
		return
	}
	c.alternative(func(outside jit.Label) {
		c.branch(n, jit.NotBelow, jit.At(header, layout().length), outside)
		c.define(c.loaded(c.element(header, n)))
	})
	c.define(c.constant(object.Nil))
}

func (c *translator) guardWritable(i int) {
	if !c.vars[i].writable {
		c.guard(jit.At(c.loadPointer(i), layout().flags).Narrow(1), jit.NoBits, jit.Imm(layout().unwritable))
		c.learnOfObject(i, func(v *variable) { v.writable = true })
	}
}

func (c *translator) arrayStore(array, index, value int) {
	header, n := c.loadPointer(array), c.position(array, index)
	c.guardWritable(array)
	c.guard(n, jit.Below, c.lengthOf(array))
	c.store(c.element(header, n), value)
	if c.resultUsed() {
		c.pinned = 0
		c.define(c.copyOf(value))
	}
}

func (c *translator) resultUsed() bool {
	position := int(c.op.dst/valueSize) - 1 - c.scope.code.locals
	return position < 0 || position >= 32 || c.scope.code.noteOf(c.op.next()).live>>position&1 != 0
}

func (c *translator) arrayPush(array, value int) {
	l, header := layout(), c.loadPointer(array)
	length := c.fresh(jit.At(header, l.length), false)
	c.guard(jit.At(header, l.flags).Narrow(1), jit.NoBits, jit.Imm(l.frozen))
	c.branch(length, jit.NotBelow, jit.At(header, l.capacity).Narrow(4), c.detour())
	c.store(c.element(header, length), value)
	c.emit(jit.Add, length, jit.Imm(1))
	c.move(jit.At(header, l.length), length)
	c.define(c.copyOf(array))
}
