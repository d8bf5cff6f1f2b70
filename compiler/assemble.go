package compiler

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// assemble turns the list into the scope's instructions and tables.
func (s *scope) assemble() {
	s.separateCatchRanges()
	code := s.code
	code.Insns = make([]iseq.Insn, 0, s.measure())
	var events iseq.Events
	pc := 0
	for e := s.body.head.next; e != nil; e = e.next {
		switch {
		case e.kind == eventElement:
			events |= e.Events
			continue
		case e.kind == insnElement:
			e.Events, events = e.Events|events, 0
			s.resolve(e)
		case e.kind != unwindElement || e.A == 0:
			continue
		case e.A == 1:
			e.Op, e.A = insns.Pop, 0
		default:
			e.Op = insns.AdjustStack
		}
		e.PC = int32(pc)
		pc += e.Op.Len()
		code.Insns = append(code.Insns, e.Insn)
	}
	for given, entry := range s.optEntries {
		code.Params.OptEntries[given] = int(entry.index)
	}
	s.buildCatchTable()
}

// separateCatchRanges puts a nop between the end of a rescue or ensure range
// and its continuation, so that a frame which has gone on is outside the range.
func (s *scope) separateCatchRanges() {
	for _, entry := range s.catches {
		if entry.kind > iseq.CatchRetry {
			continue
		}
		for e := entry.end; e != nil && !e.isCode(); e = e.next {
			if e == entry.cont {
				entry.end.insertAfter(s.like(entry.end, insns.Nop))
				break
			}
		}
	}
}

// measure walks the list in order, counting the stack. It gives each label its
// index and depth and each unwind its count, and returns the number of instructions.
// A label has the depth of the first jump to it, or else of the code before it.
func (s *scope) measure() (count int32) {
	var depth int32
	for e := s.body.head.next; e != nil; e = e.next {
		switch e.kind {
		case insnElement:
			count++
			if e.Op != insns.Leave && e.Op != insns.Throw { // these count as expressions with a value
				pops, pushes := e.Effect()
				depth += int32(pushes - pops)
			}
			s.code.StackMax = max(s.code.StackMax, int(depth))
			if e.target != nil && e.target.depth < 0 {
				e.target.depth = depth
			}
		case labelElement:
			if e.index = count; e.depth < 0 {
				e.depth = depth
			}
			depth = e.depth
		case unwindElement, resetElement:
			var wanted int32
			if e.target != nil {
				wanted = e.target.depth
			}
			if e.kind == resetElement {
				wanted += e.A
			} else if depth > wanted {
				e.A = depth - wanted
				count++
			}
			depth = wanted
		}
	}
	return count
}

// resolve fills in the operands that had to wait: jump targets and cache numbers.
func (s *scope) resolve(e *element) {
	if e.target != nil {
		e.A = e.target.index
	}
	switch caches := &s.code.Caches; e.Op {
	case insns.GetClassVariable, insns.SetClassVariable:
		e.A += int32(caches.Ivars)
	case insns.Once:
		e.A += int32(caches.Ivars + caches.Cvars)
	case insns.OptGetConstantPath:
		e.A = int32(caches.Ivars + caches.Cvars + caches.Onces + caches.Constants)
		caches.Constants++
	case insns.OptCaseDispatch:
		table := e.Ref.(*dispatchTable)
		cases := make(iseq.Cases, len(table.keys))
		for i, key := range table.keys {
			cases[i] = iseq.Case{Key: key, Target: int(table.bodies[i].index)}
		}
		e.Ref = cases
	case insns.Throw:
		s.noteThrow()
	}
}

// noteThrow keeps the catch tables of the scopes that a throw from s may reach.
func (s *scope) noteThrow() {
	for ; s != nil && !s.mayCatch; s = s.parent {
		if s.mayCatch = true; s.code.Type == iseq.Method || s.code.Label == singletonLabel {
			return
		}
	}
}

// buildCatchTable resolves the catch entries. If they are all for break, next
// and redo and nothing throws, the table is left out.
func (s *scope) buildCatchTable() {
	needed := s.mayCatch
	for _, entry := range s.catches {
		needed = needed || entry.kind <= iseq.CatchRetry
	}
	if !needed {
		return
	}
	for _, entry := range s.catches {
		sp := int(entry.cont.depth)
		if entry.kind == iseq.CatchRescue || entry.kind == iseq.CatchBreak || entry.kind == iseq.CatchNext {
			sp-- // the value that these bring
		}
		s.code.Catch = append(s.code.Catch, iseq.CatchEntry{
			Type: entry.kind, ISeq: entry.body, SP: sp,
			Start: int(entry.start.index), End: int(entry.end.index), Cont: int(entry.cont.index),
		})
	}
}
