package iseq

import (
	"fmt"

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
// -1 where nothing leads to it. Entry points and the continuations of catch
// entries count as ways in. It is an error for two ways to disagree.
func (s *ISeq) Depths() ([]int, error) {
	depths := make([]int, len(s.Insns))
	for i := range depths {
		depths[i] = -1
	}
	var work []int
	var err error
	reach := func(i, depth int) {
		switch {
		case i < 0 || i >= len(depths):
			err = fmt.Errorf("%s: control leaves the code, for instruction %d", s.Label, i)
		case depths[i] < 0:
			depths[i] = depth
			work = append(work, i)
		case depths[i] != depth:
			err = fmt.Errorf("%s: the stack is both %d and %d deep at %04d", s.Label, depths[i], depth, s.Insns[i].PC)
		}
	}
	reach(0, 0)
	for _, entry := range s.Params.OptEntries {
		reach(entry, 0)
	}
	for _, entry := range s.Catch {
		switch {
		case entry.Start >= entry.End: // it covers nothing
		case entry.Type == CatchRescue, entry.Type == CatchBreak, entry.Type == CatchNext:
			reach(entry.Cont, entry.SP+1)
		case entry.Type == CatchRetry, entry.Type == CatchRedo:
			reach(entry.Cont, entry.SP)
		}
	}
	for len(work) > 0 && err == nil {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		in := &s.Insns[i]
		pops, pushes := in.Effect()
		if pops > depths[i] {
			return nil, fmt.Errorf("%s: %s at %04d pops %d of %d values", s.Label, in.Op, in.PC, pops, depths[i])
		}
		depth := depths[i] - pops + pushes
		if in.Jumps() {
			reach(int(in.A), depth)
		}
		for _, c := range in.Cases() {
			reach(c.Target, depth)
		}
		if in.FallsThrough() {
			reach(i+1, depth)
		}
	}
	if err != nil {
		return nil, err
	}
	return depths, nil
}
