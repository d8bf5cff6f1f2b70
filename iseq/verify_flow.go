package iseq

import (
	"errors"
	"slices"

	"github.com/garv-vm/garv/insns"
)

func (s *ISeq) verifyCatchEntry(entry *CatchEntry) error {
	body, limit := entry.ISeq, len(s.Insns)+1
	if !within(entry.Start, limit) || !within(entry.End, limit) || !within(entry.Cont, limit) {
		return errors.New("the range or the continuation is outside the code")
	}
	if entry.SP < -1 || entry.SP > s.StackMax {
		return errors.New("sp is deeper than the stack ever gets")
	}
	switch entry.Type {
	case CatchRescue:
		return unless(body != nil && body.Type == Rescue, "a rescue entry needs a rescue clause")
	case CatchEnsure:
		return unless(body != nil && body.Type == Ensure, "an ensure entry needs an ensure clause")
	case CatchBreak:
		return unless(body == nil || body.Type == Block, "a break entry names a block, or nothing")
	}
	return unless(body == nil && entry.Type <= CatchNext, "only rescue, ensure and break entries name a sequence")
}

// StackLimit returns the largest StackMax that s may have. Each value takes an
// instruction to make, unless dupn doubles them or expandarray conjures them up.
func (s *ISeq) StackLimit() int { return 1024 + 4*len(s.Insns) }

func (s *ISeq) verifyFlow() *Flaw {
	w := s.walkStack()
	if w.flaw != nil {
		return w.flaw
	}
	for i, depth := range w.depths {
		in := &s.Insns[i]
		switch pops, pushes := in.Effect(); {
		case depth < 0:
		case depth-pops+pushes > min(s.StackMax, s.StackLimit()):
			return s.flaw(atInsn(i), "the stack outgrows its size of %d", min(s.StackMax, s.StackLimit()))
		case in.Op == insns.Leave && depth > 1:
			return s.flaw(atInsn(i), "leave needs exactly 1 value on the stack, but there are %d", depth)
		case in.Op == insns.Leave && s.Type == Ensure:
			return s.flaw(atInsn(i), "an ensure clause cannot leave; it ends by reading $! for throw 0")
		case in.Op == insns.Throw && in.A == ThrowRetry && !s.isClause():
			return s.flaw(atInsn(i), "only a rescue clause can retry")
		}
	}
	if !within(s.StackMax, s.StackLimit()+1) {
		return s.flaw(place{}, "the size of the stack must be from 0 to %d", s.StackLimit())
	}
	if len(s.Catch) == 0 {
		return nil
	}
	return w.verifyCatchTable()
}

// verifyCatchTable checks the entries that can be taken.
func (w *stackWalk) verifyCatchTable() *Flaw {
	s, sources := w.s, w.sources()
	guarded := make([]bool, len(s.Insns)+1) // by the rescue and ensure entries so far
	for n, entry := range s.Catch {
		if !w.live[n] {
			continue
		}
		if entry.Type == CatchRescue || entry.Type == CatchEnsure {
			for i := entry.Start; i < entry.End; i++ {
				guarded[i] = true
			}
			// Otherwise an exception could go round clauses for ever, deaf to interrupts.
			if guarded[entry.Landing()] {
				return s.flaw(inCatch(n), "the clause would catch its own exceptions: the instruction before cont must be outside this range and those listed before it; put a nop there")
			}
		}
		if entry.Type == CatchEnsure {
			continue
		}
		if entry.SP < 0 {
			return s.flaw(inCatch(n), "sp cannot be negative")
		}
		if (entry.Type == CatchRescue || entry.Type == CatchBreak) && entry.Cont <= entry.Start {
			return s.flaw(inCatch(n), "cont must come after the start of the range")
		}
		// The values that the entry keeps must have been pushed, whichever way the range is entered.
		for i := entry.Start; i < entry.End; i++ {
			entered := sources[i].first < entry.Start || sources[i].last >= entry.End
			if entered && w.depths[i] < entry.SP {
				return s.flaw(inCatch(n), "sp is %d, but the range is entered with %s on the stack", entry.SP, values(w.depths[i]))
			}
		}
	}
	return nil
}

// An extent bounds the instructions that lead to one. It is empty if none does.
type extent struct{ first, last int }

func (w *stackWalk) sources() []extent {
	s := w.s
	sources := slices.Repeat([]extent{{len(s.Insns), -1}}, len(s.Insns))
	leads := func(from, to int) { sources[to] = extent{min(sources[to].first, from), max(sources[to].last, from)} }
	leads(-1, 0)
	for _, entry := range s.Params.OptEntries {
		leads(-1, entry)
	}
	for n, entry := range s.Catch {
		if w.live[n] && entry.Type != CatchEnsure {
			leads(entry.Start, entry.Cont)
			leads(entry.End-1, entry.Cont)
		}
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		if w.depths[i] < 0 {
			continue
		}
		if in.Jumps() {
			leads(i, int(in.A))
		}
		for _, c := range in.Cases() {
			leads(i, c.Target)
		}
		if in.FallsThrough() {
			leads(i, i+1)
		}
	}
	return sources
}
