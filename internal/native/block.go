package native

import (
	"cmp"
	"slices"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/vm"
)

// A block is the code from one op on, specialised for what is known on the way
// in. Blocks are translated in the order of the source, so a forward jump finds
// its target still waiting, and the two states are joined. A backward jump finds
// it done; if that version expects too much or too little, another is made. A
// loop thus has its first turn peeled off, and then runs on unboxed numbers.
type block struct {
	place
	vars     []variable
	label    ir.Label
	done     bool
	generic  bool                        // it begins by leaving its first op to Go
	refill   func(*vm.Thread, *vm.Frame) // for the exit that it then takes
	incoming []edge
	path     []int32 // of its place, kept because a large case has hundreds of blocks waiting
}

type place struct {
	scope *scope
	op    *vm.Op
}

// An edge is a jump whose target is not settled yet. A chunk of the IR is kept for it.
type edge struct {
	chunk  int
	origin int32
	vars   []variable
}

// maxVersions is how many versions of a block may be made only to know more.
const maxVersions = 3

// goTo ends the present path with a jump to o in s.
func (c *translator) goTo(s *scope, o *vm.Op) {
	o = c.skipKnownBranches(s, o)
	c.trim(s, o)
	to := place{s, o}
	versions := c.versions[to]
	var target *block
	for _, b := range versions {
		if !b.done {
			target = b
			join(b.vars, c.vars)
			break
		}
		if fits, exactly := accepts(b.vars, c.vars); fits && (exactly || target == nil && len(versions) >= maxVersions) {
			target = b
			if exactly {
				break
			}
		}
	}
	if target == nil {
		target = c.newBlock(to)
		c.versions[to] = append(versions, target)
		if len(versions) > 0 {
			loosen(target.vars, versions[len(versions)-1].vars, len(versions) >= maxVersions)
		}
	}
	if target.done {
		c.adapt(target)
	} else {
		c.chunks = append(c.chunks, c.endChunk())
		target.incoming = append(target.incoming, edge{len(c.chunks), c.origin, c.vars})
	}
	c.endPath()
}

func (c *translator) newBlock(at place) *block {
	b := &block{place: at, vars: slices.Clone(c.vars), label: c.newLabel()}
	c.waiting = append(c.waiting, b)
	return b
}

// skipKnownBranches follows the jumps from o whose outcome is known, as after a comparison.
func (c *translator) skipKnownBranches(s *scope, o *vm.Op) *vm.Op {
	for {
		taken := true
		switch o.Fast {
		case vm.OpJump:
		case vm.OpBranchIf, vm.OpBranchUnless, vm.OpBranchNil:
			v := &c.vars[s.variable(o.A)]
			truthy, known := v.truth()
			taken = truthy == (o.Fast == vm.OpBranchIf)
			if !known {
				return o
			} else if o.Fast == vm.OpBranchNil {
				taken = !truthy && v.value.IsNil()
			}
		default:
			return o // every loop has an opEntry, so this is always reached
		}
		if taken {
			o = o.Jump(o.C)
		} else {
			o = o.Next()
		}
	}
}

// trim forgets the variables that are dead before o.
func (c *translator) trim(s *scope, o *vm.Op) {
	c.vars = c.vars[:s.base+s.code.FrameSize]
	stack, live := c.vars[s.base+1+s.code.Locals:], s.code.FlowAt(o).Live
	for i := range min(len(stack), 32) {
		if live>>i&1 == 0 {
			stack[i] = variable{}
		}
	}
}

// nextBlock takes the waiting block that comes first, and connects the jumps to it.
func (c *translator) nextBlock() *block {
	for _, b := range c.waiting {
		if b.path == nil {
			b.path = b.scope.path(b.op)
		}
	}
	b := slices.MinFunc(c.waiting, func(a, b *block) int {
		return cmp.Or(slices.Compare(a.path, b.path), cmp.Compare(a.label, b.label))
	})
	c.waiting = slices.DeleteFunc(c.waiting, func(other *block) bool { return other == b })
	for _, e := range b.incoming {
		c.vars, c.origin = e.vars, e.origin
		c.adapt(b)
		c.chunks[e.chunk] = c.endChunk()
	}
	b.done, b.incoming = true, nil
	c.vars = append(c.vars[:0], b.vars...) // the last edge has no more use for them
	return b
}

func sameConstant(a, b *variable) bool {
	return a.form == formConstant && b.form == formConstant && *a.value == *b.value
}

// serves reports whether code that assumes want is right for have, registers aside.
func serves(want, have *variable) bool {
	if want.framed && !have.framed {
		return false
	}
	switch want.form {
	case formAny:
		return true
	case formConstant:
		return sameConstant(want, have)
	case formObject:
		return have.form == formObject && (want.class == nil || want.class == have.class) && want.room <= have.room &&
			(!want.shaped || have.shaped && want.shape == have.shape) && (!want.writable || have.writable)
	}
	return have.numeric() == want.form
}

// sharingHolds reports whether the variables that share a register with want[i] are one value in have too.
func sharingHolds(want, have []variable, i int) bool {
	w, h := &want[i], &have[i]
	if w.pointer == ir.NoReg && w.bits == ir.NoReg {
		return true
	}
	for j := range i {
		if w.pointer != ir.NoReg && want[j].pointer == w.pointer && (h.pointer == ir.NoReg || have[j].pointer != h.pointer) ||
			w.bits != ir.NoReg && want[j].bits == w.bits && (h.bits == ir.NoReg || have[j].bits != h.bits) {
			return false
		}
	}
	return true
}

// accepts reports whether a version can be entered with have, and whether it then loses no type.
func accepts(want, have []variable) (fits, exactly bool) {
	exactly = true
	for i := range want {
		w, h := &want[i], &have[i]
		if !serves(w, h) || !sharingHolds(want, have, i) {
			return false, false
		}
		if w.form == formAny && h.numeric() != formAny && h.numeric() != formConstant || w.class != h.class || w.shaped != h.shaped {
			exactly = false
		}
	}
	return true, exactly
}

// join weakens want until it serves have as well.
func join(want, have []variable) {
	for i := range want {
		w, h := &want[i], &have[i]
		w.framed = w.framed && h.framed
		switch is := w.numeric(); {
		case serves(w, h):
		case is == h.numeric() && is != formConstant && is != formObject:
			*w = variable{form: is}
		case is == formObject && h.form == formObject:
			if w.class != h.class {
				w.class = nil
			}
			w.shaped, w.writable, w.room = w.shaped && h.shaped && w.shape == h.shape, w.writable && h.writable, min(w.room, h.room)
		default:
			*w = variable{}
		}
		if !sharingHolds(want, have, i) || !w.dirty && h.dirty && w.form != formConstant && w.pointer == ir.NoReg && w.bits == ir.NoReg {
			w.pointer, w.bits, w.dirty = ir.NoReg, ir.NoReg, false
		} else if h.dirty && w.selfContained() {
			w.dirty = true
		}
	}
}

// selfContained reports whether v is known without its slot.
func (v *variable) selfContained() bool {
	return v.form == formConstant || (v.pointer != ir.NoReg || v.form == formInt || v.form == formFloat) && (v.bits != ir.NoReg || v.form == formObject)
}

// loosen makes a further version of a block likely to be the last: a constant
// that differs from the earlier version's is not one. With fully, nothing that
// the earlier did not know is assumed.
func loosen(vars, earlier []variable, fully bool) {
	if fully {
		join(vars, earlier)
	}
	for i := range vars {
		if v := &vars[i]; v.form == formConstant && !sameConstant(v, &earlier[i]) {
			*v = (variable{form: v.numeric()})
			if v.form == formConstant {
				v.form = formAny
			}
		} else if !sharingHolds(vars, earlier, i) {
			v.pointer, v.bits, v.dirty = ir.NoReg, ir.NoReg, false
		}
	}
}

// adapt puts each variable where b expects it, and jumps there.
func (c *translator) adapt(b *block) {
	var moves [ir.NumRegs]ir.Operand // by the register to be set
	var wanted uint64
	for i := range b.vars {
		want := &b.vars[i]
		if !want.dirty {
			c.flush(i)
		}
		if want.pointer != ir.NoReg {
			moves[want.pointer], wanted = c.pointerOf(i), wanted|1<<want.pointer
		}
		if want.bits != ir.NoReg {
			moves[want.bits], wanted = c.bitsOf(i), wanted|1<<want.bits
		}
	}
	read := func(r ir.Reg) bool {
		for other := range ir.NumRegs {
			if other != r && wanted>>other&1 != 0 && moves[other] == ir.In(r) {
				return true
			}
		}
		return false
	}
	for wanted != 0 {
		stuck, before := ir.NoReg, wanted
		for r := range ir.NumRegs {
			if wanted>>r&1 == 0 {
				continue
			} else if moves[r] != ir.In(r) && read(r) {
				stuck = r
				continue
			} else if moves[r] != ir.In(r) {
				c.move(ir.In(r), moves[r])
			}
			wanted &^= 1 << r
		}
		if wanted == before { // a cycle: set one value aside
			c.move(ir.In(ir.Temp), ir.In(stuck))
			for r := range moves {
				if moves[r] == ir.In(stuck) {
					moves[r] = ir.In(ir.Temp)
				}
			}
		}
	}
	c.jump(b.label)
}
