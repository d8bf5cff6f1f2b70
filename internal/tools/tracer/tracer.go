// Package tracer prints the steps of a recording as they happen, as text or as JSON Lines.
package tracer

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
)

// Insn is the kind of event that an instruction itself is. The other kinds are those of notes.
const Insn = "insn"

// A Tracer writes the steps of Recording that pass its filters to Out.
type Tracer struct {
	Recording *recording.Recording
	Out       io.Writer
	JSON      bool

	Method              string   // only in this method and its blocks
	FirstLine, LastLine int      // only on these lines, unless both are 0
	Events              []string // only these kinds

	// Err is the first failure to write.
	Err error

	depth, number int
	started       bool
	lastCode      *iseq.ISeq
	lastLine      int32
}

// record is one line of the JSON form.
type record struct {
	Event    string          `json:"event"`
	Step     int             `json:"step"`
	Depth    int             `json:"depth"`
	ISeq     string          `json:"iseq"`
	Path     string          `json:"path"`
	Line     int32           `json:"line"`
	PC       int32           `json:"pc"`
	Insn     string          `json:"insn,omitempty"`
	Operands string          `json:"operands,omitempty"`
	Stack    *[]string       `json:"stack,omitempty"`
	Note     *recording.Note `json:"note,omitempty"`
}

func (t *Tracer) printf(format string, args ...any) {
	if t.Err == nil {
		_, t.Err = fmt.Fprintln(t.Out, strings.TrimRight(recording.Printable(fmt.Sprintf(format, args...)), " "))
	}
}

func (t *Tracer) encode(v any) {
	if t.Err == nil {
		encoder := json.NewEncoder(t.Out)
		encoder.SetEscapeHTML(false)
		t.Err = encoder.Encode(v)
	}
}

func (t *Tracer) start() {
	if !t.started && t.JSON {
		t.encode(map[string]any{"event": "start", "version": recording.Version})
	}
	t.started = true
}

// Step prints a step that is complete. next is the one after it, or nil.
func (t *Tracer) Step(step, next *recording.Step) {
	t.start()
	t.depth, t.number = t.depth-step.Pop+len(step.Push), t.number+1
	code, in := t.Recording.Codes[step.Code], t.Recording.Insn(step)
	source := code.ISeq
	if t.Method != "" && t.Method != source.BaseLabel && t.Method != source.Label || t.LastLine != 0 && (int(in.Line) < t.FirstLine || int(in.Line) > t.LastLine) {
		return
	}
	text, stack := disasm.Instruction(source, step.Index), stackAfter(in, step, next)
	indent := strings.Repeat("  ", min(t.depth-1, 40))
	base := record{Step: t.number, Depth: t.depth, ISeq: source.Label, Path: source.Path, Line: in.Line, PC: in.PC}
	switch {
	case !t.wants(Insn):
	case t.JSON:
		r := base
		r.Event, r.Stack = Insn, &stack
		r.Insn, r.Operands, _ = strings.Cut(text, " ")
		t.encode(r)
	default:
		t.heading(indent, code, in.Line)
		t.printf("%-72s [%s]", fmt.Sprintf("%s%04d %s", indent, in.PC, text), strings.Join(stack, ", "))
	}
	for i, note := range step.Notes {
		switch {
		case !t.wants(note.Kind):
		case t.JSON:
			r := base
			r.Event, r.Note = note.Kind, &step.Notes[i]
			t.encode(r)
		default:
			t.heading(indent, code, in.Line)
			t.printf("%s     ; %s", indent, note.Text)
		}
	}
}

func (t *Tracer) wants(kind string) bool { return t.Events == nil || slices.Contains(t.Events, kind) }

func (t *Tracer) heading(indent string, code *recording.Code, line int32) {
	if code.ISeq == t.lastCode && line == t.lastLine {
		return
	}
	text := ""
	if t.lastCode, t.lastLine = code.ISeq, line; code.File >= 0 {
		text = strings.TrimSpace(t.Recording.Files[code.File].Line(int(line)))
	}
	t.printf("%s# %s:%d in %s: %.100s", indent, code.ISeq.Path, line, code.ISeq.Label, text)
}

// stackAfter returns the stack that an instruction leaves. If it has gone on to
// another frame, that is what it has not popped.
func stackAfter(in *iseq.Insn, step, next *recording.Step) []string {
	if next != nil && next.Pop == 0 && next.Push == nil && next.Code == step.Code {
		return append([]string{}, next.Stack...)
	}
	pops, _ := in.Effect()
	return append([]string{}, step.Stack[:len(step.Stack)-pops]...)
}

// End says whether the recording has stopped short.
func (t *Tracer) End() {
	if t.start(); t.JSON {
		t.encode(map[string]any{"event": "end", "steps": t.number, "stopped": t.Recording.Stopped})
	} else if t.Recording.Stopped {
		t.printf("# stopped after %d steps; --max-steps sets the limit", t.number)
	}
}
