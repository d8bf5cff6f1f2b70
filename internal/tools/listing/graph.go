package listing

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
)

// Graph returns the flow of control in Graphviz's language: a cluster for each
// sequence, a box for each basic block, and dashed edges for the catch tables.
func Graph(sequences []*iseq.ISeq) string {
	g := graph{numbers: numbered(sequences)}
	g.line("digraph iseqs {")
	g.line(`  node [shape=box, fontname="monospace", fontsize=10];`)
	g.line(`  edge [fontname="monospace", fontsize=9];`)
	// A node belongs to the cluster that first names it, so edges come after all nodes.
	for _, s := range sequences {
		g.cluster(s)
	}
	for _, s := range sequences {
		g.edges(s)
	}
	g.line("}")
	return g.String()
}

type graph struct {
	page
	numbers ids
}

// Graphviz reads backslash codes and HTML entities even in a quoted label.
var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func label(text string) string { return labelEscaper.Replace(recording.Printable(excerpt(text))) }

// leaders marks the instructions that start a basic block, and the end.
func leaders(s *iseq.ISeq) []bool {
	starts := make([]bool, len(s.Insns)+1)
	starts[0], starts[len(s.Insns)] = true, true
	for _, entry := range s.Params.OptEntries {
		starts[entry] = true
	}
	for _, entry := range s.Catch {
		starts[entry.Start], starts[entry.End], starts[entry.Cont] = true, true, true
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		if in.Jumps() {
			starts[in.A] = true
		}
		for _, c := range in.Cases() {
			starts[c.Target] = true
		}
		starts[i+1] = starts[i+1] || in.Jumps() || !in.FallsThrough()
	}
	return starts
}

func (g *graph) name(s *iseq.ISeq, i int) string {
	return fmt.Sprintf("s%d_%04d", *g.numbers[s], s.PC(i))
}

func (g *graph) cluster(s *iseq.ISeq) {
	g.line("  subgraph cluster_%d {", *g.numbers[s])
	g.line(`    label="%s";`, label(s.Label))
	starts, first := leaders(s), 0
	var text strings.Builder
	for i := range s.Insns {
		fmt.Fprintf(&text, `%04d %s\l`, s.Insns[i].PC, label(disasm.Instruction(s, i)))
		if starts[i+1] {
			g.line(`    %s [label="%s"];`, g.name(s, first), text.String())
			first = i + 1
			text.Reset()
		}
	}
	g.line("  }")
}

// edge joins from to instruction i of s, if that is in the picture.
func (g *graph) edge(from string, s *iseq.ISeq, i int, text, style string) {
	if g.numbers[s] != nil && i < len(s.Insns) {
		g.line(`  %s -> %s [label="%s"%s];`, from, g.name(s, i), label(text), style)
	}
}

// What the two ways out of an instruction mean: the jump, and the next instruction.
var branchLabels = map[insns.Opcode][2]string{
	insns.BranchIf: {"true", "false"}, insns.BranchUnless: {"false", "true"}, insns.BranchNil: {"nil", "not nil"},
	insns.OptCaseDispatch: {"else", "not a literal"}, insns.OptNew: {"other new", "Class#new"},
}

const unwinding, nesting = ", style=dashed, color=firebrick, fontcolor=firebrick", ", style=dotted, color=gray40"

func (g *graph) edges(s *iseq.ISeq) {
	starts, from := leaders(s), ""
	for i := range s.Insns {
		in := &s.Insns[i]
		if starts[i] {
			from = g.name(s, i)
		}
		g.edge(from, in.Child(), 0, "", nesting)
		if in.Jumps() {
			g.edge(from, s, int(in.A), branchLabels[in.Op][0], "")
		}
		for _, c := range in.Cases() {
			g.edge(from, s, c.Target, inspect(c.Key), "")
		}
		if starts[i+1] && in.FallsThrough() {
			g.edge(from, s, i+1, branchLabels[in.Op][1], "")
		}
	}
	for _, entry := range s.Catch {
		g.catchEdges(s, entry, starts)
	}
}

func (g *graph) catchEdges(s *iseq.ISeq, entry iseq.CatchEntry, starts []bool) {
	runsClause := entry.Type == iseq.CatchRescue || entry.Type == iseq.CatchEnsure
	for i := entry.Start; i < entry.End; i++ {
		if starts[i] && runsClause {
			g.edge(g.name(s, i), entry.ISeq, 0, entry.Type.String(), unwinding)
		} else if starts[i] {
			g.edge(g.name(s, i), s, entry.Cont, entry.Type.String(), unwinding)
		}
	}
	if entry.Type != iseq.CatchRescue || g.numbers[entry.ISeq] == nil {
		return
	}
	starts, from := leaders(entry.ISeq), ""
	for i := range entry.ISeq.Insns {
		if starts[i] {
			from = g.name(entry.ISeq, i)
		}
		if entry.ISeq.Insns[i].Op == insns.Leave {
			g.edge(from, s, entry.Cont, "rescued", unwinding)
		}
	}
}
