package listing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// Classic lists the sequences in the notation of Ruby 2.1.
//
// Each instruction is rewritten as none, one or several of that version's (see
// classic_rules.go), events become trace instructions, and addresses are counted
// again. Books list what RubyVM::InstructionSequence.compile returns, so the
// program and its file are both called <compiled>.
func Classic(sequences []*iseq.ISeq) string {
	var p page
	modern := map[string]bool{}
	for _, s := range sequences {
		c := &classic{s: s, modern: modern}
		c.translate()
		p.paragraph()
		c.print(&p)
	}
	if len(modern) > 0 {
		p.paragraph()
		p.line("# note: these have no form in Ruby 2.1, and keep their present names: %s", strings.Join(slices.Sorted(maps.Keys(modern)), ", "))
	}
	return p.String()
}

// A classic is one sequence in the old notation.
type classic struct {
	s       *iseq.ISeq
	code    []oldInsn
	address []int // of each present instruction, and of the end
	size    int
	caches  int
	line    int32           // of what is being emitted
	ended   int             // the address of the last trace of a block's return
	omitted []bool          // instructions that 2.1 did without
	modern  map[string]bool // the names that have no old form
}

type oldInsn struct {
	address  int
	line     int32
	name     string
	operands []any
}

// A target is a present instruction, whose old address may not be known yet.
type target int

func (c *classic) emit(name string, operands ...any) {
	c.code = append(c.code, oldInsn{c.size, c.line, name, operands})
	c.size += 1 + len(operands)
}

func (c *classic) translate() {
	s := c.s
	c.omitted = make([]bool, len(s.Insns))
	c.omitNewFastPaths()
	lastLine := int32(s.FirstLine)
	for i := range s.Insns {
		in := &s.Insns[i]
		c.address = append(c.address, c.size)
		c.line = int32(s.FirstLine)
		c.trace(in, iseq.EventCall, iseq.EventClass, iseq.EventBCall)
		if c.line = in.Line; in.Events&iseq.EventLine != 0 {
			lastLine = in.Line
		}
		if c.trace(in, iseq.EventLine); in.Events&iseq.EventBReturn != 0 {
			c.ended = c.size
		}
		if c.trace(in, iseq.EventEnd, iseq.EventReturn, iseq.EventBReturn); in.Op == insns.Leave {
			c.line = lastLine // the line of the last statement, not that of the end
		}
		if !c.omitted[i] {
			c.rewrite(i)
		}
	}
	c.address = append(c.address, c.size)
}

func (c *classic) trace(in *iseq.Insn, events ...iseq.Events) {
	for _, event := range events {
		if in.Events&event != 0 {
			c.emit("trace", int(event))
		}
	}
}

func oldLabel(s *iseq.ISeq) string { return strings.Replace(s.Label, "<main>", "<compiled>", 1) }

func (c *classic) print(p *page) {
	header := fmt.Sprintf("== disasm: <RubyVM::InstructionSequence:%s@<compiled>>", oldLabel(c.s))
	p.line("%s%s", header, strings.Repeat("=", max(72-len(header), 0)))
	c.catchTable(p)
	c.localTable(p)
	for i, in := range c.code {
		var texts []string
		for _, operand := range in.operands {
			if to, ok := operand.(target); ok {
				operand = c.address[to]
			}
			texts = append(texts, fmt.Sprint(operand))
		}
		text := fmt.Sprintf("%04d %-16s %s", in.address, in.name, strings.Join(texts, ", "))
		if in.line != 0 && (i == 0 || in.line != c.code[i-1].line) {
			text = fmt.Sprintf("%-70s(%4d)", text, in.line)
		}
		p.line("%s", text)
	}
}

func (c *classic) catchTable(p *page) {
	const row = "| catch type: %-6s st: %04d ed: %04d sp: %04d cont: %04d"
	s := c.s
	if len(s.Catch) == 0 && s.Type != iseq.Block {
		return
	}
	p.line("== catch table")
	for _, e := range s.Catch {
		p.line(row, e.Type, c.address[e.Start], c.address[e.End], e.SP, c.address[e.Cont])
	}
	if len(s.Catch) == 0 { // Ruby now drops a block's own two entries when nothing can throw
		start := 0
		if n := s.Params.Opt(); n > 0 {
			start = c.address[s.Params.OptEntries[n]]
		}
		p.line(row, iseq.CatchRedo, start, c.ended, 0, start)
		p.line(row, iseq.CatchNext, start, c.ended, 0, c.ended)
	}
	p.line("|%s", strings.Repeat("-", 72))
}

// oldSlot numbers the locals down to 2.
func oldSlot(s *iseq.ISeq, slot int) int { return len(s.Locals) + 1 - slot }

func (c *classic) localTable(p *page) {
	s, params := c.s, &c.s.Params
	if len(s.Locals) == 0 {
		return
	}
	restIndex, blockIndex, keywords, keywordSlot, simple := -1, -1, 0, -1, 1
	if params.Has(iseq.HasRest) {
		restIndex = params.RestIndex
	}
	if params.Has(iseq.HasBlock) {
		blockIndex = params.BlockIndex
	}
	if params.Has(iseq.HasKw) {
		keywords, keywordSlot = len(params.Keywords.Names), params.Keywords.BitsIndex
	}
	if params.Has(iseq.HasOpt | iseq.HasRest | iseq.HasPost | iseq.HasKw | iseq.HasKwRest | iseq.HasBlock) {
		simple = 0
	} else if params.Has(iseq.AmbiguousParam0) {
		simple = 3
	}
	p.line("local table (size: %d, argc: %d [opts: %d, rest: %d, post: %d, block: %d, keyword: %d@%d] s%d)",
		len(s.Locals)+1, params.Lead, len(params.OptEntries), restIndex, params.Post, blockIndex, keywords, oldSlot(s, keywordSlot), simple)
	var row strings.Builder
	for slot := range s.Locals {
		mark := map[role]string{required: "<Arg>", rest: "<Rest>", post: "<Post>", block: "<Block>"}[roleOf(s, slot)]
		if roleOf(s, slot) == optional {
			mark = fmt.Sprintf("<Opt=%d>", c.address[params.OptEntries[slot-params.Lead]])
		}
		fmt.Fprintf(&row, "[%2d] %-11s", oldSlot(s, slot), localName(s, slot)+mark)
	}
	p.line("%s", row.String())
}
