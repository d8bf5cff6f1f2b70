package course

import (
	"flag"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/tracer"
)

// A Line is one of a figure.
type Line struct {
	Text string `json:"text"`
	Step int    `json:"step,omitempty"` // the one that it tells of, from 1
}

// Draw returns what a garv command would print for the run's program. It knows
// a plain run, --dump=insns and trace; for any other command, ok is false.
func (r Run) Draw(command string) (lines []Line, ok bool) {
	words := strings.Fields(command)
	at := slices.Index(words, r.Path)
	if at < 0 {
		return nil, false
	}
	switch words = slices.Delete(words, at, at+1); {
	case len(words) == 0:
		return appendLines(nil, r.Output, 0), true
	case len(words) == 1 && words[0] == "--dump=insns":
		return r.listing(), true
	case words[0] == "trace":
		return r.trace(words[1:])
	}
	return nil, false
}

func appendLines(lines []Line, text string, step int) []Line {
	for line := range strings.Lines(text) {
		lines = append(lines, Line{strings.TrimRight(line, " \n"), step})
	}
	return lines
}

func (r Run) trace(options []string) (lines []Line, ok bool) {
	var out strings.Builder
	trace := tracer.Tracer{Recording: &r.Recorder.Recording, Out: &out}
	flags := flag.NewFlagSet("trace", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	trace.DefineFlags(flags)
	if flags.Parse(options) != nil {
		return nil, false
	}
	for i, step := range r.Recorder.Steps {
		var next *recording.Step
		if i+1 < len(r.Recorder.Steps) {
			next = r.Recorder.Steps[i+1]
		}
		out.Reset()
		trace.Step(step, next)
		lines = appendLines(appendLines(lines, step.Output, i+1), out.String(), i+1)
	}
	if r.Recorder.Stopped {
		lines = append(lines, Line{Text: "# the recording ends here, and the program ran on"})
	}
	return lines, true
}

// A listing's line has one "| " for each catch table that it is inside.
var listed = regexp.MustCompile(`^((?:\| )*)(?:(== disasm: .*)|(\d{4,}) )`)

// listing leads from each instruction to its first run.
func (r Run) listing() []Line {
	if r.Compiled == nil {
		return nil
	}
	type place struct {
		header string
		pc     int
	}
	headers := make([]string, len(r.Recorder.Codes))
	for i, code := range r.Recorder.Codes {
		headers[i], _, _ = strings.Cut(disasm.Sequence(code.ISeq), "\n")
	}
	first := map[place]int{}
	for i, step := range slices.Backward(r.Recorder.Steps) {
		first[place{headers[step.Code], int(r.Recorder.Insn(step).PC)}] = i + 1
	}
	lines, open := appendLines(nil, disasm.Dump(r.Compiled.ISeq, r.Compiled.Interned), 0), map[string]string{}
	for i := range lines {
		switch match := listed.FindStringSubmatch(lines[i].Text); {
		case match == nil:
		case match[2] != "":
			open[match[1]] = match[2]
		default:
			pc, _ := strconv.Atoi(match[3])
			lines[i].Step = first[place{open[match[1]], pc}]
		}
	}
	return lines
}

// Excerpt returns the lines that a lesson shows of a figure, each with its step. A line of "..." there stands for any others.
func Excerpt(shown string, whole []Line) (lines []Line, ok bool) {
	for piece := range strings.SplitSeq("\n"+shown, "\n...\n") {
		wanted := appendLines(nil, strings.TrimPrefix(piece, "\n"), 0)
		for len(whole) >= len(wanted) && !slices.EqualFunc(wanted, whole[:len(wanted)], func(a, b Line) bool { return a.Text == b.Text }) {
			whole = whole[1:]
		}
		if len(whole) < len(wanted) {
			return appendLines(nil, shown, 0), false
		}
		lines, whole = append(append(lines, whole[:len(wanted)]...), Line{Text: "..."}), whole[len(wanted):]
	}
	return lines[:len(lines)-1], true
}
