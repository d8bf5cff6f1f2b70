package listing

import (
	"encoding/json"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// jsonVersion is that of the form that docs/tools.md describes. Fields may be added without changing it.
const jsonVersion = 1

type fields = map[string]any

type sequenceJSON struct {
	ID          int        `json:"id"`
	Parent      *int       `json:"parent"`
	Label       string     `json:"label"`
	Type        string     `json:"type"`
	Path        string     `json:"path"`
	Range       [4]int     `json:"range"`
	StackMax    int        `json:"stack_max"`
	Locals      []fields   `json:"locals"`
	EntryPoints []int      `json:"entry_points"`
	CatchTable  []fields   `json:"catch_table"`
	Insns       []insnJSON `json:"insns"`
}

type insnJSON struct {
	PC       int32    `json:"pc"`
	Insn     string   `json:"insn"`
	Operands []any    `json:"operands"`
	Text     string   `json:"text"`
	Line     int32    `json:"line"`
	Events   []string `json:"events"`
	Pops     int      `json:"pops"`
	Pushes   int      `json:"pushes"`
}

// ids numbers the sequences that are shown. Any other has a nil id.
type ids map[*iseq.ISeq]*int

func numbered(sequences []*iseq.ISeq) ids {
	numbers := ids{}
	for i, s := range sequences {
		numbers[s] = &i
	}
	return numbers
}

// JSON returns the sequences as one JSON document. All its addresses are those of the listing.
func JSON(sequences []*iseq.ISeq) (string, error) {
	document := struct {
		Version int            `json:"version"`
		ISeqs   []sequenceJSON `json:"iseqs"`
	}{Version: jsonVersion}
	numbers := numbered(sequences)
	for _, s := range sequences {
		document.ISeqs = append(document.ISeqs, numbers.sequence(s))
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.String(), err
}

func (numbers ids) sequence(s *iseq.ISeq) sequenceJSON {
	out := sequenceJSON{
		ID: *numbers[s], Parent: numbers[s.Parent], Label: s.Label, Type: s.Type.String(), Path: s.Path, StackMax: s.StackMax,
		Range:  [4]int{s.Range.StartLine, s.Range.StartColumn, s.Range.EndLine, s.Range.EndColumn},
		Locals: []fields{}, EntryPoints: []int{}, CatchTable: []fields{},
	}
	for slot := range s.Locals {
		out.Locals = append(out.Locals, fields{"name": localName(s, slot), "role": roleOf(s, slot)})
	}
	for _, entry := range s.Params.OptEntries {
		out.EntryPoints = append(out.EntryPoints, s.PC(entry))
	}
	for _, e := range s.Catch {
		out.CatchTable = append(out.CatchTable, fields{
			"type": e.Type.String(), "start": s.PC(e.Start), "end": s.PC(e.End), "cont": s.PC(e.Cont), "sp": e.SP, "iseq": numbers[e.ISeq],
		})
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		record := insnJSON{PC: in.PC, Insn: in.Op.String(), Operands: []any{}, Text: operands(s, i), Line: in.Line, Events: append([]string{}, events(in)...)}
		record.Pops, record.Pushes = in.Effect()
		for _, operand := range in.Operands() {
			record.Operands = append(record.Operands, numbers.operand(s, in, operand))
		}
		out.Insns = append(out.Insns, record)
	}
	return out
}

func (numbers ids) operand(s *iseq.ISeq, in *iseq.Insn, operand iseq.Operand) any {
	switch operand.Kind {
	case insns.Local:
		return fields{"local": localName(s.Up(in.Level()), operand.Int), "slot": operand.Int}
	case insns.Target:
		return fields{"target": s.PC(operand.Int)}
	case insns.Cache:
		return fields{"cache": operand.Int}
	case insns.Name:
		return fields{"name": operand.Ref}
	case insns.Literal:
		return fields{"literal": inspect(operand.Ref)}
	case insns.Child:
		return fields{"iseq": numbers[in.Child()]}
	case insns.Path:
		return fields{"path": strings.Join(in.Path(), "::"), "cache": in.A}
	case insns.Cases:
		cases := []fields{}
		for _, c := range in.Cases() {
			cases = append(cases, fields{"literal": inspect(c.Key), "target": s.PC(c.Target)})
		}
		return fields{"cases": cases}
	case insns.Call:
		call, flags := operand.Ref.(*iseq.CallInfo), []string{}
		for _, f := range callFlags {
			if call.Has(f.flag) {
				flags = append(flags, f.name)
			}
		}
		return fields{"mid": call.Name, "argc": call.Argc, "flags": flags, "keywords": append([]string{}, call.Keywords...)}
	}
	return operand.Int
}
