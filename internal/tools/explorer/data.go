package explorer

import (
	"encoding/json"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
)

// A run is a recording with what the page needs to know of its code. A page
// carries its own reader, so this form has no version.
type run struct {
	Files     []*file           `json:"files"`
	Codes     []code            `json:"codes"`
	Steps     []step            `json:"steps"`
	Notes     []json.RawMessage `json:"notes"`     // each only once, since loops repeat them
	Summaries map[string]string `json:"summaries"` // of each instruction that occurs
	Stopped   bool              `json:"stopped"`
	Error     string            `json:"error"`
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
		Notes: []json.RawMessage{}, Summaries: map[string]string{}, Stopped: r.Stopped, Error: r.Error,
	}
	for _, c := range r.Codes {
		source := sourcetext.Colour("", iseq.UTF8)
		if c.File >= 0 {
			if f := r.Files[c.File]; out.Files[c.File] == nil {
				out.Files[c.File] = &file{f.Path, f.FirstLine, sourcetext.Colour(f.Source, f.Encoding)}
			}
			source = out.Files[c.File].Coloured
		}
		out.Codes = append(out.Codes, describeCode(c, source))
		for _, in := range c.ISeq.Insns {
			out.Summaries[in.Op.String()] = in.Op.Summary()
		}
	}
	numbers := map[string]int{}
	for i, s := range r.Steps {
		out.Steps[i].Step = s
		for _, note := range s.Notes {
			text, _ := json.Marshal(note) // only strings and integers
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

func describeCode(c *recording.Code, source *sourcetext.Coloured) code {
	s := c.ISeq
	out := code{
		Label: s.Label, Path: s.Path, File: c.File, Size: s.PC(len(s.Insns)), Roles: roles(&s.Params),
		Locals: append([]string{}, s.Locals...), Entries: append([]int{}, s.Params.OptEntries...), Catches: []catchEntry{},
	}
	if s.Type == iseq.Eval { // its own label is that of the code around it
		out.Label = "eval in " + s.Label
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		row := insn{PC: in.PC, Line: in.Line, Span: [2]int32{source.Place(in.Span.Start), source.Place(in.Span.End)}}
		row.Name, row.Operands, _ = strings.Cut(disasm.Instruction(s, i), " ")
		row.Operands = strings.TrimSpace(row.Operands)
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
