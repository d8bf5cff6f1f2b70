// Package tracer prints the steps of a recording as they happen, as text or as JSON Lines.
package tracer

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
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

	depths    map[int]int // of each fiber
	number    int
	heap      recording.Heap
	started   bool
	lastCode  *iseq.ISeq
	lastLine  int32
	lastFiber int
}

// record is one line of the JSON form.
type record struct {
	Event    string           `json:"event"`
	Step     int              `json:"step"`
	Depth    int              `json:"depth"`
	ISeq     string           `json:"iseq"`
	Path     string           `json:"path"`
	Line     int32            `json:"line"`
	PC       int32            `json:"pc"`
	Insn     string           `json:"insn,omitempty"`
	Operands string           `json:"operands,omitempty"`
	Stack    *[]string        `json:"stack,omitempty"`
	Note     *recording.Note  `json:"note,omitempty"`
	Fiber    string           `json:"fiber"`
	Exit     string           `json:"exit,omitempty"`
	Further  []recording.Note `json:"further,omitempty"`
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
	t.follow(step, next)
	code, in := t.Recording.Codes[step.Code], t.Recording.Insn(step)
	source := code.ISeq
	if t.Method != "" && t.Method != sourcetext.Decode(source.BaseLabel, source.Encoding) && t.Method != code.Label() ||
		t.LastLine != 0 && (int(in.Line) < t.FirstLine || int(in.Line) > t.LastLine) {
		return
	}
	text, stack := code.Instruction(step.Index), t.heap.ShowAll(stackAfter(in, step, next))
	indent := strings.Repeat("  ", min(t.depths[step.Fiber]-1, 40))
	base := record{Step: t.number, Depth: t.depths[step.Fiber], ISeq: code.Label(), Path: source.Path, Line: in.Line, PC: in.PC, Fiber: t.Recording.Fibers[step.Fiber].Name}
	var notes, further []recording.Note
	for _, note := range step.Notes {
		if t.JSON && t.Events == nil && slices.Contains(recording.LaterKinds, note.Kind) {
			further = append(further, note) // a reader of version 1 gets the records that it always has
		} else if t.wants(note.Kind) {
			notes = append(notes, note)
		}
	}
	switch {
	case !t.wants(Insn):
	case t.JSON:
		r := base
		r.Event, r.Stack, r.Exit, r.Further = Insn, &stack, step.Exit, further
		r.Insn, r.Operands, _ = strings.Cut(text, " ")
		t.encode(r)
	default:
		t.heading(indent, step)
		t.printf("%-72s [%s]", fmt.Sprintf("%s%04d %s", indent, in.PC, text), strings.Join(stack, ", "))
	}
	for _, note := range notes {
		if t.JSON {
			r := base
			r.Event, r.Note = note.Kind, &note
			t.encode(r)
		} else {
			t.heading(indent, step)
			t.printf("%s     ; %s", indent, note.Text)
		}
	}
	if step.Dropped > 0 && notes != nil && !t.JSON {
		t.printf("%s     ; %d more events of this step are not recorded", indent, step.Dropped)
	}
}

// follow keeps count of the steps and of each fiber's frames, and has the objects as the step leaves them.
func (t *Tracer) follow(step, next *recording.Step) {
	kept := t.Recording.Steps != nil // so the recorder's own heap is that of a later time
	if t.depths == nil {
		t.depths, t.heap = map[int]int{}, t.Recording.Heap
		if kept {
			t.heap = recording.Heap{}
			t.heap.Update(step)
		}
	}
	if kept && next != nil {
		t.heap.Update(next)
	}
	t.number++
	for _, change := range step.Paused {
		t.depths[change.Fiber] += len(change.Push) - change.Pop
	}
	for _, fiber := range step.Ended {
		delete(t.depths, fiber)
	}
	t.depths[step.Fiber] += len(step.Push) - step.Pop
}

func (t *Tracer) wants(kind string) bool { return t.Events == nil || slices.Contains(t.Events, kind) }

func (t *Tracer) heading(indent string, step *recording.Step) {
	code, line := t.Recording.Codes[step.Code], t.Recording.Insn(step).Line
	if code.ISeq == t.lastCode && line == t.lastLine && step.Fiber == t.lastFiber {
		return
	}
	t.lastCode, t.lastLine, t.lastFiber = code.ISeq, line, step.Fiber
	text, place := "", code.Label()
	if code.File >= 0 {
		text = strings.TrimSpace(t.Recording.Files[code.File].Line(int(line)))
	}
	if step.Fiber != 0 {
		place += ", on " + t.Recording.Fibers[step.Fiber].Name
	}
	t.printf("%s# %s:%d in %s: %.100s", indent, code.ISeq.Path, line, place, text)
}

// stackAfter returns the stack that an instruction leaves. If it has gone on to
// another frame, that is what it has not popped.
func stackAfter(in *iseq.Insn, step, next *recording.Step) []recording.Value {
	if next != nil && next.Fiber == step.Fiber && next.Pop == 0 && next.Push == nil && next.Code == step.Code {
		return next.Stack
	}
	pops, _ := in.Effect()
	return step.Stack[:len(step.Stack)-pops]
}

// End says whether the recording has stopped short.
func (t *Tracer) End() {
	if t.start(); t.JSON {
		t.encode(map[string]any{"event": "end", "steps": t.number, "stopped": t.Recording.Stopped})
	} else if t.Recording.Stopped {
		t.printf("# stopped after %d steps; --max-steps sets the limit", t.number)
	}
}
