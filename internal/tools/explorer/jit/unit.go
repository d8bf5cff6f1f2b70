package jit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

type code struct {
	File  int    `json:"file"`
	Insns []insn `json:"insns"`
}

type insn struct {
	PC       int32    `json:"pc"`
	Line     int32    `json:"line"`
	Name     string   `json:"name"`
	Operands string   `json:"operands"`
	Span     [2]int32 `json:"span"` // in UTF-16 units of the source
}

type unit struct {
	number  int
	Lane    int      `json:"lane"`
	Born    int      `json:"born"`  // an event
	Ended   int      `json:"ended"` // likewise
	Address string   `json:"address"`
	Size    int      `json:"size"`
	Scopes  []scope  `json:"scopes"` // each after its caller
	Rows    []*row   `json:"rows"`
	Exits   []*exit  `json:"exits"`
	Assumes []string `json:"assumes"`
}

type scope struct {
	Label  string `json:"label"`
	Code   int    `json:"code"`
	Caller int    `json:"caller"`
	Call   int    `json:"call"` // an instruction of the caller
	Twin   bool   `json:"twin"`
}

// A row is one translation of an op, or the part of one that stands out of line.
type row struct {
	Scope     int    `json:"scope"`
	At        int    `json:"at"`    // the instruction that the op stands for
	Insns     []int  `json:"insns"` // all that it covers
	Op        string `json:"op"`
	Lines     []line `json:"lines"`
	OutOfLine bool   `json:"out_of_line,omitempty"`
}

// A line is an instruction of the IR.
type line struct {
	Text    string   `json:"text"`
	Note    string   `json:"note,omitempty"`
	Mark    ir.Label `json:"mark,omitempty"`
	Target  ir.Label `json:"target,omitempty"`
	Exit    int      `json:"exit"` // the one that it jumps to or takes
	Offset  int      `json:"offset"`
	Machine []string `json:"machine,omitempty"`
}

type exit struct {
	unit     *unit
	number   int
	Kind     string   `json:"kind"` // guard, unrun or other
	Reason   string   `json:"reason"`
	Row      int      `json:"row"`
	Checks   []string `json:"checks,omitempty"` // what must hold, where there are words for that
	Met      []string `json:"met,omitempty"`    // the operands that it has failed on
	Failures int      `json:"failures"`
	Calls    int      `json:"calls"`
}

func (h *History) fileOf(s *iseq.ISeq) int {
	for s.Parent != nil && s.Type != iseq.Eval {
		s = s.Parent
	}
	if s.Source == "" {
		return -1
	}
	if _, known := h.files[s]; !known {
		firstLine := 1
		if s.Type == iseq.Eval {
			firstLine = s.FirstLine
		}
		h.files[s], h.Files = len(h.Files), append(h.Files, file{s.Path, firstLine, sourcetext.Colour(s.Source, s.Encoding)})
	}
	return h.files[s]
}

func (h *History) codeOf(s *iseq.ISeq) int {
	if number, known := h.codes[s]; known {
		return number
	}
	c := code{File: h.fileOf(s)}
	for i := range s.Insns {
		in := &s.Insns[i]
		listed := insn{PC: in.PC, Line: in.Line}
		listed.Name, listed.Operands, _ = strings.Cut(disasm.Instruction(s, i), " ")
		if c.File >= 0 {
			listed.Span = [2]int32{h.Files[c.File].Place(in.Span.Start), h.Files[c.File].Place(in.Span.End)}
		}
		c.Insns, h.Summaries[listed.Name] = append(c.Insns, listed), in.Op.Summary()
	}
	h.codes[s], h.Codes = len(h.Codes), append(h.Codes, c)
	return h.codes[s]
}

// A layout sorts the program of one unit into rows.
type layout struct {
	*History
	*unit
	listing *native.Listing
	words   *vocabulary
	scopes  map[*native.Scope]int
	rowOf   map[int32]int // each step's first row
	exitAt  map[ir.Label]*exit
}

func (h *History) describeUnit(listing *native.Listing) *unit {
	t := h.vm.Running()
	l := layout{h, &unit{Address: fmt.Sprintf("%#x", listing.Address), Size: listing.Size, Exits: []*exit{}, Assumes: []string{}},
		listing, newVocabulary(t, listing), map[*native.Scope]int{}, map[int32]int{}, map[ir.Label]*exit{}}
	l.findExits()
	l.addRows()
	for _, in := range listing.Program {
		if e := h.exits[in.Exit]; e != nil {
			e.Row = l.rowOf[in.Origin]
		}
	}
	for _, assumed := range listing.Assumes {
		if text := assumption(t, assumed); !slices.Contains(l.Assumes, text) {
			l.Assumes = append(l.Assumes, text)
		}
	}
	return l.unit
}

// findExits lists the exits, and notes which labels lead straight to one.
func (l *layout) findExits() {
	program := l.listing.Program
	for i, in := range program {
		if in.Exit == (native.Exit{}) {
			continue
		}
		e := &exit{unit: l.unit, number: len(l.Exits), Kind: "other", Reason: in.Exit.Reason()}
		if in.Exit.NeverRan() {
			e.Kind = "unrun"
		} else if in.Exit.IsGuard() {
			e.Kind = "guard"
		}
		l.Exits, l.exits[in.Exit] = append(l.Exits, e), e
		for before := i - 1; in.OutOfLine && before >= 0 && program[before].Op == ir.Mark; before-- {
			l.exitAt[program[before].Label] = e
		}
	}
}

// addRows starts a row wherever the program passes to another step. The main path
// is in the order of the steps, so those that have no code can be put in between.
func (l *layout) addRows() {
	var last *row
	var marks []line // they wait for the instruction that they label
	origin, next := int32(-1), int32(0)
	addUpTo := func(end int32) {
		for ; next < end; next++ {
			if l.listing.Steps[next].Op.Fast != vm.OpEntry { // that of inlined code stands for nothing
				l.addRow(next, false)
			}
		}
	}
	for _, in := range l.listing.Program {
		if in.Op == ir.Mark {
			marks = append(marks, line{Text: in.String(), Mark: in.Label, Exit: -1, Offset: in.Offset})
			continue
		}
		if in.Origin != origin || in.OutOfLine != last.OutOfLine {
			if in.OutOfLine {
				addUpTo(int32(len(l.listing.Steps)))
			}
			addUpTo(in.Origin)
			last, origin, next = l.addRow(in.Origin, in.OutOfLine), in.Origin, max(next, in.Origin+1)
			l.words.enter(l.listing.Steps[origin])
		}
		last.Lines, marks = append(append(last.Lines, marks...), l.describeLine(in)), nil
	}
	l.dropUnusedMarks()
}

func (l *layout) dropUnusedMarks() {
	used := map[ir.Label]bool{}
	for _, in := range l.listing.Program {
		used[in.Label] = used[in.Label] || in.Op != ir.Mark
	}
	for _, r := range l.Rows {
		r.Lines = slices.DeleteFunc(r.Lines, func(line line) bool { return line.Mark != 0 && !used[line.Mark] })
	}
}

func (l *layout) addRow(origin int32, outOfLine bool) *row {
	step := l.listing.Steps[origin]
	code := step.Scope.Code
	r := &row{Scope: l.scopeOf(step.Scope), At: int(step.Op.At), Insns: []int{}, Op: opText(l.vm.Running(), code, step.Op), Lines: []line{}, OutOfLine: outOfLine}
	if _, listed := l.rowOf[origin]; !listed {
		l.rowOf[origin] = len(l.Rows)
		for at, end := code.Covered(step.Op); at < end; at++ {
			if code.Depths[at] >= 0 {
				r.Insns = append(r.Insns, int(at))
			}
		}
	}
	l.Rows = append(l.Rows, r)
	return r
}

func (l *layout) scopeOf(s *native.Scope) int {
	if _, known := l.scopes[s]; !known {
		described := scope{Label: s.Code.ISeq.Label, Code: l.codeOf(s.Code.ISeq), Caller: -1, Twin: s.Code.Builtin}
		if s.Caller != nil {
			described.Caller, described.Call = l.scopeOf(s.Caller), int(s.Call.At)
		}
		if s.Method != nil {
			described.Label = methodName(l.vm.Running(), s.Method)
		}
		l.scopes[s], l.Scopes = len(l.Scopes), append(l.Scopes, described)
	}
	return l.scopes[s]
}

func (l *layout) describeLine(in native.Instr) line {
	out := line{Text: l.words.text(in.Instr), Note: l.words.note(in.Instr), Target: in.Label, Exit: -1, Offset: in.Offset, Machine: in.Machine}
	if e := l.exits[in.Exit]; e != nil {
		out.Exit, out.Note = e.number, e.Reason
	} else if e := l.exitAt[in.Label]; e != nil && in.Op != ir.Address {
		check := l.words.check(in.Instr)
		if check != "" && !slices.Contains(e.Checks, check) {
			e.Checks = append(e.Checks, check)
		}
		if check != "" {
			out.Note = "checks that " + check
		}
		out.Exit = e.number
	}
	return out
}

func location(code *vm.Code, o *vm.Op) string {
	if code.Builtin {
		return "garv's own " + code.ISeq.BaseLabel
	}
	return fmt.Sprintf("%s:%d", code.ISeq.Path, code.ISeq.Insns[o.At].Line)
}
