package native

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/vm"
)

// The translator's half of an exit: the code that leaves, and that which comes back. run.go has Go's half.

// A spill is out-of-line code that writes one variable to its slot, and goes on to rest.
//
// Neighbouring guards find nearly the same variables in registers, so their stubs
// share a tail. Those of the outer scopes, which change least, are written last:
//
//	guard 1 -> note exit 1 -> write y -+
//	guard 2 -> note exit 2 ------------+-> write x -> write self -> exit
type spill struct {
	variable      int
	pointer, bits ir.Operand
	rest          *spill
}

// stub returns the label of out-of-line code that takes exit e from the present state.
func (c *translator) stub(e *exit) ir.Label {
	label := c.newLabel()
	c.outOfLine(label, func() { c.takeExit(e) })
	return label
}

// outOfLine has what write emits stand at label, away from the main path.
func (c *translator) outOfLine(label ir.Label, write func()) {
	hot, pinned := c.out, c.pinned
	c.out = c.cold
	c.mark(label)
	write()
	c.cold, c.out, c.pinned = c.out, hot, pinned
}

func (c *translator) takeExit(e *exit) {
	c.move(ir.At(ir.Context, threadExit), addressOf(e))
	var tail *spill
	var fresh []*spill
	for i := range c.vars {
		if c.vars[i].dirty {
			key := spill{i, c.pointerOf(i), c.bitsOf(i), tail}
			if c.spills[key] == nil {
				c.spills[key] = &key
				fresh = append(fresh, &key)
			}
			tail = c.spills[key]
		}
	}
	for range fresh {
		c.spillLabels[tail] = c.newLabel()
		c.mark(c.spillLabels[tail])
		c.move(c.home(tail.variable), tail.pointer)
		c.move(c.home(tail.variable).Plus(8), tail.bits)
		tail = tail.rest
	}
	if tail != nil {
		c.jump(c.spillLabels[tail])
	} else {
		c.leaveToGo()
	}
}

func (c *translator) newExit(kind exitKind) *exit {
	e := &exit{kind: kind, scope: c.scope, op: c.op}
	if kind == exitGuard || kind == exitLeaf {
		e.known = c.tier.knowledge(c.scope.code, c.op)
	}
	c.unit.exits = append(c.unit.exits, e)
	return e
}

func (c *translator) sideExit(kind exitKind) ir.Label { return c.stub(c.newExit(kind)) }

// leaveFor ends the path by handing the present op to the interpreter.
func (c *translator) leaveFor(kind exitKind) {
	c.jump(c.sideExit(kind))
	c.endPath()
}

// miss returns where to go if a guard of the present op fails. The op must not have changed any variable yet.
func (c *translator) miss() ir.Label {
	if c.note.unpredictable {
		return c.detour()
	}
	if c.missLabel == 0 {
		c.missLabel, c.missNeeds = c.sideExit(exitGuard), 0
		for i := range c.vars {
			if v := &c.vars[i]; v.dirty {
				c.missNeeds |= 1<<v.pointer | 1<<v.bits
			}
		}
	}
	return c.missLabel
}

// detour returns the label of a path that has Go run the present op, and joins this one after it.
func (c *translator) detour() ir.Label { return c.detourAfter(nil) }

// detourAfter is detour on which Go first calls refill.
func (c *translator) detourAfter(refill func(*vm.Thread, *vm.Frame)) ir.Label {
	b := c.newBlock(place{c.scope, c.op})
	b.generic, b.refill, c.rejoin = true, refill, true
	return b.label
}

// guard leaves the fast path unless the condition holds.
func (c *translator) guard(left ir.Operand, cond ir.Cond, right ir.Operand) {
	c.branch(left, cond.Not(), right, c.miss())
}

// callGo has the interpreter's general handler run the present op.
func (c *translator) callGo() {
	c.goCalls++
	c.nativeOps--
	for i := range c.vars {
		c.flush(i)
	}
	e := c.newExit(exitCall)
	c.exitWith(e)
	c.resume(e, c.newLabel(), c.mayBeLeaf())
}

// resume begins the code that goes on once the op of e has its result. Any Ruby code may have run.
func (c *translator) resume(e *exit, label ir.Label, withShortCut bool) {
	c.resumes[&e.address] = label
	c.mark(label)
	c.move(ir.At(ir.Frame, vm.FrameResume), ir.Imm(0))
	for range c.scope.depth {
		c.move(ir.In(ir.Frame), ir.At(ir.Frame, vm.FrameCaller))
	}
	c.move(ir.In(ir.Slots), ir.At(ir.Frame, vm.EnvSlots))
	c.move(ir.In(ir.Scratch), ir.At(ir.Frame, vm.FrameScratch))
	if withShortCut {
		c.publish(&e.shortCut)
	}
	for i := range c.vars {
		v := &c.vars[i]
		v.pointer, v.bits = ir.NoReg, ir.NoReg
		if v.dirty { // an operand of the call
			*v = variable{}
		}
		v.forgetObject()
	}
	for s := c.scope; s != nil; s = s.caller {
		c.vars[s.base].framed = s.caller != nil && (c.vars[s.base].framed || !withShortCut)
		if s.code.Shared {
			clear(c.vars[s.base+1 : s.base+1+s.code.Locals])
		}
	}
	c.pinned, c.missLabel = 0, 0
	switch c.op.Insn {
	case insns.ExpandArray, insns.Swap, insns.OptReverse, insns.OptNew, insns.OptCaseDispatch: // these write their own results
		clear(c.vars[c.scope.base+1+c.scope.code.Locals:])
		if c.op.Insn == insns.ExpandArray {
			c.define(variable{})
		}
	case insns.GetBlockParam, insns.GetBlockParamProxy, insns.SetBlockParam: // these may assign the parameter
		clear(c.vars[c.scope.base+1 : c.scope.base+1+c.scope.code.Locals])
		fallthrough
	default:
		c.define(variable{dirty: true, pointer: resultPointer, bits: resultBits})
	}
}

// publish has offset be that of this point, once the code is assembled.
func (c *translator) publish(offset *int32) {
	c.resumes[offset] = c.newLabel()
	c.mark(c.resumes[offset])
}
