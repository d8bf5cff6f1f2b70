package iseq

import (
	"slices"

	"github.com/garv-vm/garv/insns"
)

// Effect returns how many values the instruction pops, and how many it then pushes.
func (in *Insn) Effect() (pops, pushes int) {
	before, after := in.Op.Effect()
	return in.measure(before), in.measure(after)
}

func (in *Insn) measure(size insns.Size) int {
	n := int(size.Fixed)
	if size.Counts > 0 {
		count := in.A
		if in.Op == insns.ToRegexp {
			count = in.B
		}
		n += int(size.Counts) * int(count)
	}
	if size.Args && in.Op == insns.OptNew {
		n += in.Call().Argc // here "..." counts as an argument
	} else if size.Args {
		n += in.Call().StackArgs()
	}
	if size.Rest {
		n += int(in.B & ExpandRest)
	}
	return n
}

// Jumps reports whether A is a jump target.
func (in *Insn) Jumps() bool {
	switch in.Op {
	case insns.Jump, insns.BranchIf, insns.BranchUnless, insns.BranchNil, insns.OptCaseDispatch, insns.OptNew:
		return true
	}
	return false
}

// FallsThrough reports whether the next instruction can run after this one.
func (in *Insn) FallsThrough() bool {
	return in.Op != insns.Jump && in.Op != insns.Leave && in.Op != insns.Throw
}

// Landing returns the instruction that a frame counts as being at, from when
// the entry is taken until the frame goes on at Cont.
func (e *CatchEntry) Landing() int { return max(e.Cont-1, 0) }

// Depths returns the number of values on the stack before each instruction, or
// -1 where nothing leads to it. The ways in are the entry points, and the
// continuation of each catch entry that can be taken. It is a *[Flaw] for two
// ways to disagree.
func (s *ISeq) Depths() ([]int, error) {
	w := s.walkStack()
	if w.flaw != nil {
		return nil, w.flaw
	}
	return w.depths, nil
}

type stackWalk struct {
	s      *ISeq
	depths []int
	live   []bool // for each catch entry, whether it can be taken
	landed []bool // for each instruction, whether it is the landing of such an entry
	work   []int
	flaw   *Flaw
}

func (s *ISeq) walkStack() stackWalk {
	w := stackWalk{s: s, depths: slices.Repeat([]int{-1}, len(s.Insns))}
	w.follow(0, 0, place{})
	for _, entry := range s.Params.OptEntries {
		w.follow(entry, 0, place{})
	}
	if len(s.Catch) > 0 {
		w.live, w.landed = make([]bool, len(s.Catch)), make([]bool, len(s.Insns)+1)
	}
	for progress := true; progress; {
		progress = false
		for i := range s.Catch {
			if !w.live[i] && w.canTake(&s.Catch[i]) {
				w.live[i], progress = true, true
				w.followCatch(i)
			}
		}
	}
	return w
}

// canTake reports whether a frame can be in the range of entry. The range of a
// retry is just the landing of its rescue, which need never run.
func (w *stackWalk) canTake(entry *CatchEntry) bool {
	for i := entry.Start; i < entry.End; i++ {
		if w.depths[i] >= 0 || w.landed[i] {
			return true
		}
	}
	return false
}

func (w *stackWalk) followCatch(i int) {
	entry := &w.s.Catch[i]
	w.landed[entry.Landing()] = true
	switch entry.Type {
	case CatchRescue, CatchBreak, CatchNext:
		w.follow(entry.Cont, entry.SP+1, inCatch(i))
	case CatchRetry, CatchRedo:
		w.follow(entry.Cont, entry.SP, inCatch(i))
	}
}

// follow marks all that can be reached from the instruction at start.
func (w *stackWalk) follow(start, depth int, from place) {
	for w.reach(start, depth, from); len(w.work) > 0 && w.flaw == nil; {
		i := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		in := &w.s.Insns[i]
		pops, pushes := in.Effect()
		if pops > w.depths[i] {
			w.flaw = w.s.flaw(atInsn(i), "%s needs %s, but the stack has %d", in.Op, values(pops), w.depths[i])
			return
		}
		after := w.depths[i] - pops + pushes
		if in.Jumps() {
			w.reach(int(in.A), after, atInsn(i))
		}
		for _, c := range in.Cases() {
			w.reach(c.Target, after, atInsn(i))
		}
		if in.FallsThrough() {
			w.reach(i+1, after, atInsn(i))
		}
	}
}

func (w *stackWalk) reach(i, depth int, from place) {
	switch {
	case w.flaw != nil:
	case !within(i, len(w.depths)) || depth < 0:
		w.flaw = w.s.flaw(from, "control runs past the last instruction; end with leave, jump or throw")
	case w.depths[i] < 0:
		w.depths[i] = depth
		w.work = append(w.work, i)
	case w.depths[i] != depth:
		w.flaw = w.s.flaw(from, "this path reaches %s with %s on the stack, and another with %d", w.s.Insns[i].Op, values(depth), w.depths[i])
	}
}
