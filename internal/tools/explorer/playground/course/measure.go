package course

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
	"github.com/garv-vm/garv/internal/tools/recording"
)

// A Run is a session whose program has ended, with what it has written.
type Run struct {
	*session.Session
	Output string
}

// Record runs a program to its end.
func Record(program session.Program) (Run, session.Ending) {
	var output strings.Builder
	s := session.New(program, session.DefaultLimit, &output, &output)
	ending := s.Run()
	return Run{s, output.String()}, ending
}

// nothing is the measure of what has never happened.
const nothing = "nothing"

// measure returns a fact of the run as text, and the step that shows it. docs/site.md lists the measures.
func (r Run) measure(query string) (value string, at int) {
	name, subject, _ := strings.Cut(query, " ")
	switch name {
	case "output":
		return r.Output, 0
	case "value":
		return r.Inspect(subject), 0
	case "source":
		return strconv.Itoa(len(regexp.MustCompile("(?m)"+subject).FindAllString(r.Source, -1))), 0
	case "runs", "stack", "frames":
		return r.measureSteps(name, subject)
	case "hits", "misses":
		return r.countNotes(func(n *recording.Note) bool {
			return n.Kind == recording.NoteCache && n.Name == subject && n.Hit == (name == "hits")
		})
	case "events":
		kind, about, _ := strings.Cut(subject, " ")
		return r.countNotes(func(n *recording.Note) bool { return n.Kind == kind && (about == "" || n.Name == about) })
	case "owner", "type", "entry":
		return r.measureCall(name, subject)
	}
	panic("no measure is called " + name) // a fault in a lesson, which the tests find
}

// measureSteps measures the steps whose instruction, as listed, matches a pattern: all of them, or the last.
func (r Run) measureSteps(name, pattern string) (value string, at int) {
	record, wanted, runs := &r.Recorder.Recording, regexp.MustCompile(pattern), 0
	for i, step := range record.Steps {
		if wanted.MatchString(disasm.Instruction(record.Codes[step.Code].ISeq, step.Index)) {
			at, runs = i, runs+1
		}
	}
	switch {
	case name == "runs":
		return strconv.Itoa(runs), at
	case runs == 0:
		return nothing, 0
	}
	machine := record.Replay()
	machine.Seek(at)
	if name == "stack" {
		return "[" + strings.Join(machine.Heap.ShowAll(machine.Step().Stack), ", ") + "]", at
	}
	return strconv.Itoa(machine.Top().Depth), at
}

// measureCall measures the last call of a method.
func (r Run) measureCall(name, method string) (value string, at int) {
	value = nothing
	r.eachNote(func(step int, n *recording.Note) {
		switch {
		case name == "entry" && n.Kind == recording.NoteBind && r.Recorder.Codes[n.Code].ISeq.Label == method:
			value, at = strconv.Itoa(r.Recorder.Codes[n.Code].ISeq.PC(n.Entry)), step
		case name == "owner" && n.Kind == recording.NoteCall && n.Name == method && n.Owner != "":
			value, at = n.Owner, step
		case name == "type" && n.Kind == recording.NoteCall && n.Name == method && n.Type != "":
			value, at = n.Type, step
		}
	})
	return value, at
}

func (r Run) countNotes(wanted func(*recording.Note) bool) (value string, at int) {
	count := 0
	r.eachNote(func(step int, n *recording.Note) {
		if wanted(n) {
			count, at = count+1, step
		}
	})
	return strconv.Itoa(count), at
}

func (r Run) eachNote(visit func(step int, n *recording.Note)) {
	for at, step := range r.Recorder.Steps {
		for i := range step.Notes {
			visit(at, &step.Notes[i])
		}
	}
}
