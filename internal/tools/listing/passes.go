package listing

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/iseq"
)

// The passes, by the names of CRuby's compile options, in the order in which they work.
var passes = [...]struct {
	pass compiler.Passes
	name string
}{
	{compiler.InlineConstCache, "inline_const_cache"},
	{compiler.Peephole, "peephole_optimization"},
	{compiler.SpecializedInstructions, "specialized_instruction"},
	{compiler.OperandUnification, "operands_unification"},
}

// Passes lists code with no optimisation, and then what changes as each pass is turned on.
// compile returns the sequences to show when some passes are off.
func Passes(compile func(off compiler.Passes) ([]*iseq.ISeq, error)) (string, error) {
	off := compiler.AllPasses
	before, err := compile(off)
	if err != nil {
		return "", err
	}
	var p page
	p.line("== before any pass")
	for _, s := range before {
		p.line("# %s", s.Label)
		for i := range s.Insns {
			p.insn("  ", s, i)
		}
	}
	for _, step := range passes {
		off &^= step.pass
		after, err := compile(off)
		if err != nil {
			return "", err
		}
		p.paragraph()
		p.line("== pass %s", step.name)
		start := p.Len()
		if p.changes(before, after, step.pass == compiler.Peephole); p.Len() == start {
			p.line("no change")
		}
		before = after
	}
	return p.String(), nil
}

func (p *page) insn(mark string, s *iseq.ISeq, i int) {
	p.line("%s%04d %s", mark, s.Insns[i].PC, disasm.Instruction(s, i))
}

func (p *page) changes(before, after []*iseq.ISeq, withTargets bool) {
	type identity struct {
		label string
		where iseq.CodeRange
	}
	successors := map[identity][]*iseq.ISeq{}
	for _, s := range after {
		id := identity{s.Label, s.Range}
		successors[id] = append(successors[id], s)
	}
	for _, s := range before {
		id := identity{s.Label, s.Range}
		if len(successors[id]) == 0 {
			p.line("# %s is dropped: nothing leads to it", s.Label)
			continue
		}
		p.difference(s, successors[id][0], withTargets)
		successors[id] = successors[id][1:]
	}
}

// keys identifies each instruction by its text and source. An address would change with any edit before it.
func keys(s *iseq.ISeq, withTargets bool) []string {
	keys := make([]string, len(s.Insns))
	for i := range s.Insns {
		switch in := &s.Insns[i]; {
		case in.Jumps() && withTargets:
			keys[i] = fmt.Sprint(in.Op, in.Span, s.Insns[in.A].Span)
		case in.Jumps():
			keys[i] = fmt.Sprint(in.Op, in.Span)
		default:
			keys[i] = fmt.Sprint(disasm.Instruction(s, i), in.Span)
		}
	}
	return keys
}

// difference prints the instructions that only one of two versions has.
// After a change it takes up at the nearest instruction that both have.
func (p *page) difference(before, after *iseq.ISeq, withTargets bool) {
	old, now := keys(before, withTargets), keys(after, withTargets)
	if slices.Equal(old, now) {
		return
	}
	p.line("# %s", before.Label)
	places := map[string][]int{}
	for j, key := range now {
		places[key] = append(places[key], j)
	}
	for i, j := 0, 0; i < len(old) || j < len(now); i, j = i+1, j+1 {
		removed, added := len(old)-i, len(now)-j
		for skip := 0; skip < min(removed+added, len(old)-i); skip++ {
			candidates := places[old[i+skip]]
			if at, _ := slices.BinarySearch(candidates, j); at < len(candidates) && skip+candidates[at]-j < removed+added {
				removed, added = skip, candidates[at]-j
			}
		}
		for ; removed > 0; removed, i = removed-1, i+1 {
			p.insn("- ", before, i)
		}
		for ; added > 0; added, j = added-1, j+1 {
			p.insn("+ ", after, j)
		}
	}
}
