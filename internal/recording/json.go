package recording

import (
	"encoding/json"

	"github.com/garv-vm/garv/disasm"
)

type insnJSON struct {
	PC   int32    `json:"pc"`
	Line int32    `json:"line"`
	Name string   `json:"name"`
	Text string   `json:"text"`
	Span [2]int32 `json:"span"` // in bytes of the source
}

// The places in a catchJSON are indexes of instructions.
type catchJSON struct {
	Type  string `json:"type"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Cont  int    `json:"cont"`
}

// MarshalJSON gives what a reader needs to show the code.
func (c *Code) MarshalJSON() ([]byte, error) {
	s := c.ISeq
	code := struct {
		Label   string      `json:"label"`
		Type    string      `json:"type"`
		Path    string      `json:"path"`
		File    int         `json:"file"`
		Locals  []string    `json:"locals,omitempty"`
		Entries []int       `json:"entries,omitempty"`
		Insns   []insnJSON  `json:"insns"`
		Catch   []catchJSON `json:"catch,omitempty"`
	}{Label: s.Label, Type: s.Type.String(), Path: s.Path, File: c.File, Locals: s.Locals, Entries: s.Params.OptEntries}
	for i, in := range s.Insns {
		code.Insns = append(code.Insns, insnJSON{in.PC, in.Line, in.Op.String(), disasm.Instruction(s, i), [2]int32{in.Span.Start, in.Span.End}})
	}
	for _, entry := range s.Catch {
		code.Catch = append(code.Catch, catchJSON{entry.Type.String(), entry.Start, entry.End, entry.Cont})
	}
	return json.Marshal(code)
}
