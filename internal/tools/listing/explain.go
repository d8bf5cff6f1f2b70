package listing

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
)

var scopeNames = [...]string{
	iseq.Top: "a file", iseq.Method: "a method", iseq.Block: "a block", iseq.Class: "the body of a class or module",
	iseq.Rescue: "the rescue clauses of a begin", iseq.Ensure: "an ensure clause, as it runs when unwinding",
	iseq.Eval: "a string given to eval", iseq.Main: "the main program", iseq.Plain: "code that runs once",
}

var roleNames = map[role]string{
	variable: "a variable", required: "a required parameter", optional: "an optional parameter",
	rest: "the rest parameter, an Array of the remaining arguments", post: "a required parameter, filled from the end",
	keyword: "a keyword parameter", keywordBits: "hidden: which keywords the caller left out",
	keywordRest: "a Hash of the remaining keywords", block: "the block parameter",
}

// Explain lists the sequences with their source, and says what each part means. source may be empty.
func Explain(sequences []*iseq.ISeq, source string) string {
	var p page
	lines := strings.Split(strings.TrimPrefix(source, "\ufeff"), "\n")
	for _, s := range sequences {
		p.encoding = s.Encoding
		p.paragraph()
		p.line("== %s: %s, at %s:%d", s.Label, scopeNames[s.Type], s.Path, s.Range.StartLine)
		p.explainTables(s)
		for i := range s.Insns {
			in := &s.Insns[i]
			if n := int(in.Line); n > 0 && (i == 0 || in.Line != s.Insns[i-1].Line) {
				text := ""
				if n <= len(lines) {
					text = lines[n-1]
				}
				p.line("# %d: %s", n, excerpt(sourcetext.Decode(text, s.Encoding)))
			}
			said := sentence(s, in)
			if names := events(in); names != nil {
				said += " Events: " + strings.Join(names, ", ") + "."
			}
			text := fmt.Sprintf("%04d %s", in.PC, disasm.Instruction(s, i))
			if len(text) > effectColumn {
				p.line("%s", text)
				text = ""
			}
			p.line("%-*s ; %-21s %s", effectColumn, text, "("+effect(in)+")", said)
		}
	}
	p.explainFlags(sequences)
	return p.String()
}

const effectColumn = 36

// excerpt keeps a long line short, since each sequence on it shows it again.
func excerpt(line string) string {
	line = strings.TrimSpace(line)
	if len(line) > 160 {
		line = strings.ToValidUTF8(line[:160], "") + "..."
	}
	return strings.ReplaceAll(line, "\t", " ")
}

func (p *page) explainTables(s *iseq.ISeq) {
	if len(s.Locals) > 0 {
		p.line("local table:")
	}
	for slot, name := range s.Locals {
		what := roleNames[roleOf(s, slot)]
		switch {
		case name == "$!":
			what = "the exception or exit in progress"
		case name == "...":
			what = "stands for all of the caller's arguments"
		case name == iseq.Hidden && roleOf(s, slot) == variable:
			what = "hidden: made by the compiler"
		case slot == 0 && s.Params.Has(iseq.AmbiguousParam0):
			what += "; being alone, it takes an array whole"
		}
		p.line("  %s@%d is %s", localName(s, slot), slot, what)
	}
	if s.Params.Opt() > 0 {
		p.line("entry points:")
	}
	for given, entry := range s.Params.OptEntries {
		then := "the body"
		if given < s.Params.Opt() {
			then = "the default of " + localName(s, s.Params.Lead+given)
		}
		p.line("  with %s, start at %04d: %s", count(given, "optional argument"), s.PC(entry), then)
	}
	if len(s.Catch) > 0 {
		p.line("catch table:")
	}
	for _, entry := range s.Catch {
		p.line("  from %04d up to %04d, %s", s.PC(entry.Start), s.PC(entry.End), catchSentence(s, entry))
	}
}

func catchSentence(s *iseq.ISeq, entry iseq.CatchEntry) string {
	cont := fmt.Sprintf("goes on at %04d", s.PC(entry.Cont))
	switch {
	case entry.ISeq == nil:
		return fmt.Sprintf("a %s %s", entry.Type, cont)
	case entry.Type == iseq.CatchRescue:
		return fmt.Sprintf("an exception runs %s, and then %s", entry.ISeq.Label, cont)
	case entry.Type == iseq.CatchEnsure:
		return fmt.Sprintf("any exit runs %s on its way out", entry.ISeq.Label)
	}
	return fmt.Sprintf("a %s from %s %s", entry.Type, entry.ISeq.Label, cont)
}

// explainFlags ends a listing with the words of its calls.
func (p *page) explainFlags(sequences []*iseq.ISeq) {
	var used iseq.CallFlags
	calls := false
	for _, s := range sequences {
		for i := range s.Insns {
			if call := s.Insns[i].Call(); call != nil {
				used, calls = used|call.Flags, true
			}
		}
	}
	p.paragraph()
	p.line("== key")
	p.line("  (a b -- c) pops b and a, and pushes c")
	for _, term := range callParts {
		if calls {
			p.line("  %s: %s", term.Word, term.Meaning)
		}
	}
	for _, f := range callFlags {
		if used&f.flag != 0 {
			p.line("  %s: %s", f.name, f.meaning)
		}
	}
}

// effect pictures the stack before and after, with numbers where the operands decide them.
func effect(in *iseq.Insn) string {
	before, after := in.Op.Effect()
	pops, pushes := in.Effect()
	switch {
	case before.Args && !after.Args:
		var names []string
		if before.Fixed > 0 {
			names = append(names, "recv")
		}
		if argc := in.Call().Argc; argc == 1 {
			names = append(names, "arg")
		} else if argc > 1 {
			names = append(names, fmt.Sprint(argc, " args"))
		}
		if in.Call().Has(iseq.ArgsBlockArg) {
			names = append(names, "block")
		} else if in.Call().Has(iseq.Forwarding) {
			names = append(names, "...")
		}
		return strings.Join(append(names, "-- val"), " ")
	case before.Args || before.Counts > 0 || after.Counts > 0:
		return count(pops, "value") + " -- " + count(pushes, "value")
	}
	return strings.TrimSpace(in.Op.Picture())
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

var operandNames = [...]string{
	insns.Local: "a position in a local table", insns.Level: "how many scopes out that table is",
	insns.Count: "a number of stack values", insns.Number: "flags or a choice", insns.Target: "the address to jump to",
	insns.Cache: "an inline cache", insns.Name: "a name", insns.Literal: "an object known at compile time",
	insns.Call: "a call site: method name, argument count and flags", insns.Child: "another instruction sequence",
	insns.Cases: "a table from literals to addresses", insns.Path: "a constant path, with its cache",
	insns.Builtin: "a function of CRuby's own",
}

// Instruction describes the instruction called name. An example, if there is one, is compiled by compile.
func Instruction(name string, compile func(source []byte) (*iseq.ISeq, error)) (string, error) {
	var alike []string
	for op := range insns.NumOpcodes {
		if strings.EqualFold(op.String(), name) {
			return describe(op, compile)
		}
		if strings.Contains(op.String(), name) {
			alike = append(alike, op.String())
		}
	}
	if alike != nil {
		return "", fmt.Errorf("no instruction is called %q; try %s", name, strings.Join(alike, ", "))
	}
	return "", fmt.Errorf("no instruction is called %q", name)
}

func describe(op insns.Opcode, compile func([]byte) (*iseq.ISeq, error)) (string, error) {
	var p page
	p.line("== %s (%s)", op, strings.TrimSpace(op.Picture()))
	p.line("%s", op.Summary())
	for i, kind := range op.Operands() {
		p.line("  operand %d is %s", i+1, operandNames[kind])
	}
	if op.Sample() == "" {
		return p.String(), nil
	}
	code, err := compile([]byte(op.Sample()))
	if err != nil {
		return "", err
	}
	p.paragraph()
	p.line("== example")
	for line := range strings.Lines(op.Sample()) {
		p.line("# %s", strings.TrimSuffix(line, "\n"))
	}
	for _, s := range All(code) {
		if !uses(s, op) {
			continue
		}
		for i := range s.Insns {
			if text := disasm.Instruction(s, i); s.Insns[i].Op == op {
				p.line("%04d %-*s ; %s", s.Insns[i].PC, effectColumn-5, text, sentence(s, &s.Insns[i]))
			} else {
				p.line("%04d %s", s.Insns[i].PC, text)
			}
		}
		break
	}
	return p.String(), nil
}

func uses(s *iseq.ISeq, op insns.Opcode) bool {
	for i := range s.Insns {
		if s.Insns[i].Op == op {
			return true
		}
	}
	return false
}
