package explorer

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/listing"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
)

// A run is a recording with what the page needs to know of its code. A page
// carries its own reader, so this form has no version.
type run struct {
	Files   []*file           `json:"files"` // null if none of its code is in Codes
	Codes   []code            `json:"codes"`
	Fibers  []recording.Fiber `json:"fibers"`
	Shapes  []recording.Shape `json:"shapes"`
	Steps   []step            `json:"steps"`
	Notes   []json.RawMessage `json:"notes"` // each only once, since loops repeat them
	Help    map[string]help   `json:"help"`  // on each instruction that occurs
	Terms   []listing.Term    `json:"terms"`
	Stopped bool              `json:"stopped"`
	Error   string            `json:"error"`
}

type note struct {
	recording.Note
	Class int `json:"class,omitempty"`
}

type help struct {
	Summary  string   `json:"summary"`
	Picture  string   `json:"picture"`
	Operands []string `json:"operands"`
}

type file struct {
	Path      string `json:"path"`
	FirstLine int    `json:"first_line"`
	*sourcetext.Coloured
}

type step struct {
	*recording.Step
	Notes []int `json:"notes,omitempty"` // in run.Notes
}

type code struct {
	Label   string       `json:"label"`
	Path    string       `json:"path"`
	File    int          `json:"file"`
	Locals  []string     `json:"locals"`
	Roles   []string     `json:"roles"`   // of the locals that are parameters
	Entries []int        `json:"entries"` // by the number of optional arguments given
	Insns   []insn       `json:"insns"`
	Catches []catchEntry `json:"catches"`
	Size    int          `json:"size"` // in YARV words
}

type insn struct {
	PC       int32     `json:"pc"`
	Line     int32     `json:"line"`
	Name     string    `json:"name"`
	Operands string    `json:"operands"`
	Span     [2]int32  `json:"span"` // in UTF-16 units of the source
	Pops     int       `json:"pops"`
	Pushes   int       `json:"pushes"`
	Variable *variable `json:"variable,omitempty"`
	Said     string    `json:"said,omitempty"`  // what it does with these operands
	Child    *int      `json:"child,omitempty"` // in run.Codes
}

type variable struct {
	Slot  int32 `json:"slot"`
	Level int   `json:"level"`
}

// The places in a catchEntry are indexes of instructions.
type catchEntry struct {
	Type  string `json:"type"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Cont  int    `json:"cont"`
}

func describe(r *recording.Recording) *run {
	out := &run{
		Files: make([]*file, len(r.Files)), Codes: []code{}, Steps: make([]step, len(r.Steps)),
		Notes: []json.RawMessage{}, Help: map[string]help{}, Terms: listing.CallTerms(), Fibers: r.Fibers, Shapes: r.Shapes, Stopped: r.Stopped, Error: r.Error,
	}
	codes, ids := withCodeNotRun(r.Codes)
	for _, c := range codes {
		source := sourcetext.Colour("", iseq.UTF8)
		if c.File >= 0 {
			if f := r.Files[c.File]; out.Files[c.File] == nil {
				out.Files[c.File] = &file{f.Path, f.FirstLine, sourcetext.Colour(f.Source, f.Encoding)}
			}
			source = out.Files[c.File].Coloured
		}
		out.Codes = append(out.Codes, describeCode(c, source, ids))
		for _, in := range c.ISeq.Insns {
			out.Help[in.Op.String()] = help{in.Op.Summary(), in.Op.Picture(), listing.Operands(in.Op)}
		}
	}
	numbers := map[string]int{}
	for i, s := range r.Steps {
		out.Steps[i].Step = s
		for _, n := range s.Notes {
			text, _ := json.Marshal(note{n, n.Class}) // only strings and integers
			number, known := numbers[string(text)]
			if !known {
				number, numbers[string(text)] = len(out.Notes), len(out.Notes)
				out.Notes = append(out.Notes, text)
			}
			out.Steps[i].Notes = append(out.Steps[i].Notes, number)
		}
	}
	return out
}

// mostNotRun bounds the instructions that a page has only so that they can be asked about.
const mostNotRun = 20_000

// withCodeNotRun adds the methods, blocks and clauses that are written in codes but never ran.
func withCodeNotRun(codes []*recording.Code) (all []*recording.Code, ids map[*iseq.ISeq]int) {
	all, ids = slices.Clone(codes), map[*iseq.ISeq]int{}
	for id, c := range codes {
		ids[c.ISeq] = id
	}
	room := mostNotRun
	var addChildren func(c *recording.Code)
	addChildren = func(c *recording.Code) {
		for child := range c.ISeq.Children() {
			if _, known := ids[child]; !known && len(child.Insns) <= room {
				room -= len(child.Insns)
				ids[child], all = len(all), append(all, &recording.Code{ISeq: child, File: c.File})
				addChildren(all[len(all)-1])
			}
		}
	}
	for _, c := range codes {
		if c.File >= 0 {
			addChildren(c)
		}
	}
	return all, ids
}

func describeCode(c *recording.Code, source *sourcetext.Coloured, ids map[*iseq.ISeq]int) code {
	s := c.ISeq
	out := code{
		Label: c.Label(), Path: s.Path, File: c.File, Size: s.PC(len(s.Insns)), Roles: roles(&s.Params),
		Locals: make([]string, len(s.Locals)), Entries: append([]int{}, s.Params.OptEntries...), Catches: []catchEntry{},
	}
	if s.Type == iseq.Eval { // its own label is that of the code around it
		out.Label = "eval in " + out.Label
	}
	for slot := range s.Locals {
		out.Locals[slot] = c.Local(slot)
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		row := insn{PC: in.PC, Line: in.Line, Span: [2]int32{source.Place(in.Span.Start), source.Place(in.Span.End)}}
		row.Name, row.Operands, _ = strings.Cut(c.Instruction(i), " ")
		row.Operands = strings.TrimSpace(row.Operands)
		row.Said = sourcetext.Repair(listing.Particular(s, in), s.Encoding)
		if id, known := ids[in.Child()]; known {
			row.Child = &id
		}
		row.Pops, row.Pushes = in.Effect()
		if operands := in.Op.Operands(); len(operands) > 0 && operands[0] == insns.Local {
			row.Variable = &variable{in.A, in.Level()}
		}
		out.Insns = append(out.Insns, row)
	}
	for _, entry := range s.Catch {
		out.Catches = append(out.Catches, catchEntry{entry.Type.String(), entry.Start, entry.End, entry.Cont})
	}
	return out
}

func roles(p *iseq.Params) []string {
	names := make([]string, p.Size)
	for i := range names {
		switch {
		case p.Has(iseq.Forwardable):
			names[i] = "forwarded"
		case i < p.Lead || i >= p.PostStart && i < p.PostStart+p.Post:
			names[i] = "required"
		case i < p.Lead+p.Opt():
			names[i] = "optional"
		case p.Has(iseq.HasRest) && i == p.RestIndex:
			names[i] = "rest"
		case p.Has(iseq.HasBlock) && i == p.BlockIndex:
			names[i] = "block"
		case p.Has(iseq.HasKwRest) && i == p.Keywords.RestIndex:
			names[i] = "other keywords"
		case p.Has(iseq.HasKw) && i == p.Keywords.BitsIndex:
			names[i] = "defaults to compute"
		default:
			names[i] = "keyword"
		}
	}
	return names
}
