package iseq

import (
	"fmt"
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

// Depths returns the number of values on the stack before each instruction, or
// -1 where nothing leads to it. The ways in are the entry points, and the
// continuation of each catch entry that covers reachable code. It is an error
// for two ways to disagree.
func (s *ISeq) Depths() ([]int, error) {
	w := stackWalk{s: s, depths: slices.Repeat([]int{-1}, len(s.Insns))}
	w.follow(0, 0)
	for _, entry := range s.Params.OptEntries {
		w.follow(entry, 0)
	}
	live := make([]bool, len(s.Catch))
	for progress := true; progress; {
		progress = false
		for i, entry := range s.Catch {
			// A retry comes from the rescue clause of the entry before it.
			if !live[i] && (w.reachesRange(entry) || entry.Type == CatchRetry && i > 0 && live[i-1]) {
				live[i], progress = true, true
				w.followCatch(entry)
			}
		}
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.depths, nil
}

type stackWalk struct {
	s      *ISeq
	depths []int
	work   []int
	err    error
}

func (w *stackWalk) reachesRange(entry CatchEntry) bool {
	return entry.Start < entry.End && slices.ContainsFunc(w.depths[entry.Start:entry.End], func(depth int) bool { return depth >= 0 })
}

func (w *stackWalk) followCatch(entry CatchEntry) {
	switch entry.Type {
	case CatchRescue, CatchBreak, CatchNext:
		w.follow(entry.Cont, entry.SP+1)
	case CatchRetry, CatchRedo:
		w.follow(entry.Cont, entry.SP)
	}
}

// follow marks all that can be reached from the instruction at start.
func (w *stackWalk) follow(start, depth int) {
	for w.reach(start, depth); len(w.work) > 0 && w.err == nil; {
		i := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		in := &w.s.Insns[i]
		pops, pushes := in.Effect()
		if pops > w.depths[i] {
			w.err = fmt.Errorf("%s at %04d pops %d of %d values", in.Op, in.PC, pops, w.depths[i])
			return
		}
		after := w.depths[i] - pops + pushes
		if in.Jumps() {
			w.reach(int(in.A), after)
		}
		for _, c := range in.Cases() {
			w.reach(c.Target, after)
		}
		if in.FallsThrough() {
			w.reach(i+1, after)
		}
	}
}

func (w *stackWalk) reach(i, depth int) {
	switch {
	case !within(i, len(w.depths)) || depth < 0:
		w.err = fmt.Errorf("control leaves the code, for instruction %d", i)
	case w.depths[i] < 0:
		w.depths[i] = depth
		w.work = append(w.work, i)
	case w.depths[i] != depth:
		w.err = fmt.Errorf("the stack is both %d and %d deep at %04d", w.depths[i], depth, w.s.Insns[i].PC)
	}
}
