// Package disasm lists instruction sequences as CRuby's disassembler does.
//
//	== disasm: #<ISeq:double@a.rb:1 (1,0)-(1,21)>                  label, file and extent
//	local table (size: 1, argc: 1 [opts: 0, rest: -1, ...])        the parameters
//	[ 1] x@0<Arg>                                                  each local
//	0000 getlocal_WC_0     x@0                     (   1)[LiCa]    address, operands, line, events
//
// A line number is shown where it changes. A sequence in the catch table is
// listed inside that table; other children follow their parent.
package disasm

import (
	"bytes"
	"fmt"

	"github.com/garv-vm/garv/iseq"
)

// Text returns the listing of s and of every sequence inside it.
func Text(s *iseq.ISeq) string {
	var p printer
	p.sequence(s, "")
	return string(p.out)
}

// Sequence returns the listing of s alone, without the sequences inside it.
func Sequence(s *iseq.ISeq) string {
	p := printer{alone: true}
	p.sequence(s, "")
	return string(p.out)
}

// Line returns the line of the listing for instruction i of s, with no newline.
func Line(s *iseq.ISeq, i int) string {
	var p printer
	p.instruction(s, i)
	return string(p.out[:len(p.out)-1])
}

// Instruction returns just the name and operands of instruction i of s.
func Instruction(s *iseq.ISeq, i int) string {
	p := printer{out: []byte(s.Insns[i].Op.String() + " ")}
	p.operands(s, &s.Insns[i])
	return string(bytes.TrimRight(p.out, " "))
}

type printer struct {
	out     []byte
	alone   bool
	symbols *symbolTable // only in a Dump
}

func (p *printer) printf(format string, args ...any) { p.out = fmt.Appendf(p.out, format, args...) }

func (p *printer) print(text string) { p.out = append(p.out, text...) }

// padTo adds spaces until the output is n bytes long.
func (p *printer) padTo(n int) {
	for len(p.out) < n {
		p.out = append(p.out, ' ')
	}
}

func (p *printer) endLine() { p.out = append(bytes.TrimRight(p.out, " "), '\n') }

func (p *printer) sequence(s *iseq.ISeq, indent string) {
	r := s.Range
	p.printf("%s== disasm: #<ISeq:%s@%s:%d (%d,%d)-(%d,%d)>\n",
		indent, s.Label, s.Path, r.StartLine, r.StartLine, r.StartColumn, r.EndLine, r.EndColumn)
	listed := p.catchTable(s, indent)
	p.localTable(s, indent)
	for i := range s.Insns {
		p.print(indent)
		p.instruction(s, i)
	}
	for i := range s.Insns {
		if child := s.Insns[i].Child(); child != nil && !listed[child] && !p.alone {
			p.print("\n")
			p.sequence(child, indent)
		}
	}
}

// catchTable prints the table, and returns the sequences that it listed.
func (p *printer) catchTable(s *iseq.ISeq, indent string) map[*iseq.ISeq]bool {
	if len(s.Catch) == 0 {
		return nil
	}
	listed := map[*iseq.ISeq]bool{}
	p.printf("%s== catch table\n", indent)
	for _, entry := range s.Catch {
		p.printf("%s| catch type: %-6s st: %04d ed: %04d sp: %04d cont: %04d\n",
			indent, entry.Type, s.PC(entry.Start), s.PC(entry.End), entry.SP, s.PC(entry.Cont))
		if entry.ISeq != nil && !listed[entry.ISeq] && !p.alone {
			listed[entry.ISeq] = true
			p.sequence(entry.ISeq, indent+"| ")
		}
	}
	p.printf("%s|------------------------------------------------------------------------\n", indent)
	return listed
}

func (p *printer) localTable(s *iseq.ISeq, indent string) {
	if len(s.Locals) == 0 {
		return
	}
	params := &s.Params
	var keywords iseq.Keywords
	if params.Keywords != nil {
		keywords = *params.Keywords
	}
	ifHas := func(flag iseq.ParamFlags, n int) int {
		if params.Has(flag) {
			return n
		}
		return -1
	}
	p.printf("%slocal table (size: %d, argc: %d [opts: %d, rest: %d, post: %d, block: %d, kw: %d@%d, kwrest: %d])\n",
		indent, len(s.Locals), params.Lead, params.Opt(), ifHas(iseq.HasRest, params.RestIndex), params.Post,
		ifHas(iseq.HasBlock, params.BlockIndex), ifHas(iseq.HasKw, len(keywords.Names)),
		ifHas(iseq.HasKw, keywords.Required), ifHas(iseq.HasKwRest, keywords.RestIndex))
	for slot := range s.Locals {
		p.printf("%s[%2d] ", indent, len(s.Locals)-slot)
		end := len(p.out) + 11
		p.local(s, slot)
		if role := role(s, slot); role != "" {
			p.printf("<%s>", role)
		}
		p.padTo(end)
	}
	p.endLine()
}

// role names the kind of parameter that a local is, if any.
func role(s *iseq.ISeq, slot int) string {
	params := &s.Params
	prefixed := func(flag iseq.ParamFlags, prefix, name string) string {
		if params.Has(flag) {
			return prefix + name
		}
		return name
	}
	switch {
	case slot < params.Lead:
		return prefixed(iseq.AmbiguousParam0, "Ambiguous", "Arg")
	case slot < params.Lead+params.Opt():
		return fmt.Sprint("Opt=", s.PC(params.OptEntries[slot-params.Lead]))
	case params.Has(iseq.HasRest) && slot == params.RestIndex:
		return prefixed(iseq.AnonRest, "Anon", "Rest")
	case params.PostStart <= slot && slot < params.PostStart+params.Post:
		return "Post"
	case params.Has(iseq.HasKwRest) && slot == params.Keywords.RestIndex:
		return prefixed(iseq.AnonKwRest, "Anon", "Kwrest")
	case params.Has(iseq.HasBlock) && slot == params.BlockIndex:
		return "Block"
	}
	return ""
}

// The columns, in bytes, at which an instruction's operands and line start.
const operandColumn, lineColumn = 44, 70

var eventNames = [...]struct {
	event iseq.Events
	name  string
}{
	{iseq.EventLine, "Li"}, {iseq.EventClass, "Cl"}, {iseq.EventEnd, "En"}, {iseq.EventCall, "Ca"},
	{iseq.EventReturn, "Re"}, {iseq.EventCCall, "Cc"}, {iseq.EventCReturn, "Cr"}, {iseq.EventBCall, "Bc"},
	{iseq.EventBReturn, "Br"}, {iseq.EventRescue, "Rs"},
}

func (p *printer) instruction(s *iseq.ISeq, i int) {
	in, start := &s.Insns[i], len(p.out)
	p.printf("%04d ", in.PC)
	end := len(p.out) + operandColumn - len("0000 ")
	p.print(in.Op.String())
	p.padTo(end)
	p.operands(s, in)
	if in.Line != 0 && (i == 0 || in.Line != s.Insns[i-1].Line) {
		p.padTo(start + lineColumn)
		p.printf("(%4d)", in.Line)
	}
	if in.Events != 0 {
		p.print("[")
		for _, e := range eventNames {
			if in.Events&e.event != 0 {
				p.print(e.name)
			}
		}
		p.print("]")
	}
	p.endLine()
}
