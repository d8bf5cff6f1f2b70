package native

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A variable is what the compiler knows of one slot at one point of the code.
// A register is never changed once it has been given a value, so variables may
// share one, and copying a variable costs nothing.
type variable struct {
	form form
	// dirty is set if the slot does not hold the value: registers do, or it is constant.
	dirty         bool
	pointer, bits ir.Reg // for the two words of a Value, if loaded
	shaped        bool   // shape is known
	writable      bool
	framed        bool  // it is the self of an inlined scope that has been given its frame
	literal       bool  // it stands for a String literal that only the next op reads
	room          uint8 // at least this many instance variables fit
	shape         object.ShapeID
	class         *object.Class // if known, of a formObject
	value         *Value        // of a formConstant
}

type form uint8

const (
	formAny      form = iota
	formInt           // unboxed: only the bits matter
	formFloat         // likewise, in a float register
	formObject        // only the pointer matters, and it is not nil
	formConstant      // nothing need be kept at run time
)

// numeric returns formInt or formFloat if v is known to be one, and otherwise v.form.
func (v *variable) numeric() form {
	switch {
	case v.form != formConstant:
		return v.form
	case v.value.IsInt():
		return formInt
	case v.value.IsFloat():
		return formFloat
	}
	return formConstant
}

// truth returns whether v is truthy, if that is known.
func (v *variable) truth() (truthy, known bool) {
	return v.form != formConstant || v.value.Truthy(), v.form != formAny
}

func (v *variable) forgetObject() {
	v.class, v.shaped, v.shape, v.writable, v.room = nil, false, 0, false, 0
}

// home returns the slot of variable i: in the root frame, or in its scratch area for an inlined scope.
func (c *translator) home(i int) ir.Operand {
	if own := c.unit.scope.code.FrameSize; i >= own {
		return ir.At(ir.Scratch, uintptr(i-own)*uintptr(vm.ValueSize))
	}
	return ir.At(ir.Slots, uintptr(i)*uintptr(vm.ValueSize))
}

// pointerOf returns the first word of variable i, wherever it is now.
func (c *translator) pointerOf(i int) ir.Operand {
	switch v := &c.vars[i]; {
	case v.form == formInt:
		return intTag
	case v.form == formFloat:
		return floatTag
	case v.form == formConstant:
		return addressOf(v.value.Header())
	case v.pointer != ir.NoReg:
		return ir.In(c.use(v.pointer))
	}
	return c.home(i)
}

// bitsOf returns the second word.
func (c *translator) bitsOf(i int) ir.Operand {
	switch v := &c.vars[i]; {
	case v.form == formObject:
		return ir.Imm(0)
	case v.form == formConstant:
		return ir.Imm(v.value.Int64())
	case v.bits != ir.NoReg:
		return ir.In(c.use(v.bits))
	}
	return c.home(i).Plus(8)
}

// store writes variable i, boxed, to memory.
func (c *translator) store(to ir.Operand, i int) {
	pinned := c.pinned
	c.move(to, c.pointerOf(i))
	c.move(to.Plus(8), c.bitsOf(i))
	c.pinned = pinned
}

func (c *translator) flush(i int) {
	if c.vars[i].dirty {
		c.store(c.home(i), i)
		c.vars[i].dirty = false
	}
}

// use keeps r from being given away during this op.
func (c *translator) use(r ir.Reg) ir.Reg {
	c.clock++
	c.lastUse[r], c.pinned = c.clock, c.pinned|1<<r
	return r
}

// allocate returns a free register, by evicting the least recently used if need be.
func (c *translator) allocate(float bool) ir.Reg {
	var taken uint64
	for i := range c.vars {
		taken |= 1<<c.vars[i].pointer | 1<<c.vars[i].bits
	}
	general, floats := c.tier.machine.Registers()
	first, end := ir.R0, ir.R0+ir.Reg(general)
	if float {
		first, end = ir.F0, ir.F0+ir.Reg(floats)
	}
	best, least := ir.NoReg, 0
	for r := first; r < end; r++ {
		cost := int(taken>>r&1) * (1 + c.lastUse[r])
		if c.pinned>>r&1 == 0 && (best == ir.NoReg || cost < least) {
			best, least = r, cost
		}
	}
	if best == ir.NoReg {
		panic("native: an op needs more registers than there are")
	}
	for i := range c.vars {
		if v := &c.vars[i]; v.pointer == best {
			c.flush(i)
			v.pointer = ir.NoReg
		} else if v.bits == best {
			c.flush(i)
			v.bits = ir.NoReg
		}
	}
	if c.missNeeds>>best&1 != 0 {
		c.missLabel = 0
	}
	return c.use(best)
}

// fresh returns a new register that starts as from.
func (c *translator) fresh(from ir.Operand, float bool) ir.Operand {
	r := ir.In(c.allocate(float))
	c.move(r, from)
	return r
}

// loadPointer returns a register with the first word of variable i.
func (c *translator) loadPointer(i int) ir.Reg {
	from := c.pointerOf(i)
	if from.IsReg() {
		return from.Reg
	}
	r := c.fresh(from, false).Reg
	if !from.IsImm() {
		c.vars[i].pointer = r
	}
	return r
}

// hold is loadPointer for an object, which keeps the register even if it is a constant.
func (c *translator) hold(i int) ir.Reg {
	r := c.loadPointer(i)
	if c.vars[i].form == formConstant {
		c.vars[i] = variable{form: formObject, dirty: c.vars[i].dirty, pointer: r}
	}
	return r
}

// loadBits returns the second word of variable i, as a register or a number.
func (c *translator) loadBits(i int) ir.Operand {
	from := c.bitsOf(i)
	if from.Size != 0 {
		from = c.fresh(from, c.vars[i].form == formFloat)
		c.vars[i].bits = from.Reg
	}
	return from
}

// copyOf returns variable i in a form that needs its slot no more.
func (c *translator) copyOf(i int) variable {
	if form := c.vars[i].form; form == formAny || form == formObject {
		c.loadPointer(i)
	}
	c.loadBits(i)
	v := c.vars[i]
	v.dirty, v.framed = true, false
	return v
}

// loaded returns the Value in memory at from, as a variable.
func (c *translator) loaded(from ir.Operand) variable {
	return variable{dirty: true, pointer: c.fresh(from, false).Reg, bits: c.fresh(from.Plus(8), false).Reg}
}

func (c *translator) constant(v Value) variable {
	c.keep(unsafe.Pointer(v.Header()))
	return variable{form: formConstant, dirty: true, value: &v}
}

func number(r ir.Operand) variable {
	if r.Reg.IsFloat() {
		return variable{form: formFloat, dirty: true, bits: r.Reg}
	}
	return variable{form: formInt, dirty: true, bits: r.Reg}
}

// learn applies a fact to variable i, and to those known to hold the same value.
func (c *translator) learn(i int, fact func(*variable)) {
	subject := c.vars[i]
	for j := range c.vars {
		if v := &c.vars[j]; j == i || subject.pointer != ir.NoReg && v.pointer == subject.pointer {
			fact(v)
		}
	}
}

// assume records that variable i has passed a test for being a number or an object.
func (c *translator) assume(i int, is form) {
	switch v := &c.vars[i]; {
	case v.numeric() == is || v.form == formConstant && is == formObject:
		return
	case v.form != formAny: // the test can never pass, so any state will do
		*v = variable{form: is}
		return
	}
	from, to := c.vars[i].bits, ir.NoReg
	if is == formFloat && from != ir.NoReg {
		to = c.fresh(ir.In(c.use(from)), true).Reg
	}
	c.learn(i, func(v *variable) {
		v.form = is
		switch {
		case is == formObject:
			v.bits = ir.NoReg
		case is == formFloat && v.dirty && to == ir.NoReg: // it stays as it was
			v.form = formAny
		case is == formFloat:
			v.pointer, v.bits = ir.NoReg, to
		default:
			v.pointer = ir.NoReg
		}
	})
}

// keep holds p for as long as the unit lives, since Go cannot see into machine code.
func (c *translator) keep(p unsafe.Pointer) ir.Operand {
	c.unit.pointers = append(c.unit.pointers, p)
	return ir.Imm(int64(uintptr(p)))
}

func keep[T any](c *translator, p *T) ir.Operand { return c.keep(unsafe.Pointer(p)) }
