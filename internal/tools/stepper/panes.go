package stepper

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
)

type pane struct {
	title string
	lines []string
}

func (s *Stepper) status() string {
	step := s.m.Step()
	code, in := s.r.Codes[step.Code], s.r.Insn(step)
	place := code.Label()
	if step.Fiber != 0 {
		place += ", on " + s.r.Fibers[step.Fiber].Name
	}
	return fmt.Sprintf("step %d/%d %s:%d in %s: %04d %s [%s]", s.m.Position()+1, len(s.r.Steps),
		code.ISeq.Path, in.Line, place, in.PC, code.Instruction(step.Index), strings.Join(s.m.Heap.ShowAll(step.Stack), ", "))
}

// panes shows the machine as the present instruction is about to run, with height lines of code.
func (s *Stepper) panes(height int) []pane {
	stack := s.m.Heap.ShowAll(s.m.Step().Stack)
	slices.Reverse(stack)
	var notes []string
	for _, note := range s.m.Step().Notes {
		notes = append(notes, note.Text)
	}
	return []pane{
		{"source", s.source(height)}, {"listing", s.listing(height)},
		{"stack, top first", stack}, {"frames", s.frames()}, {"environments", s.environments()},
		{"this step", notes}, {"output", s.output()},
	}
}

func marker(present bool) string {
	if present {
		return "=>"
	}
	return "  "
}

func (s *Stepper) source(height int) (lines []string) {
	code, here := s.r.Codes[s.m.Step().Code], int(s.r.Insn(s.m.Step()).Line)
	if code.File < 0 {
		return nil
	}
	file := &s.r.Files[code.File]
	first := max(here-height/2, file.FirstLine)
	for n := first; n < min(first+height, file.FirstLine+strings.Count(strings.TrimSuffix(file.Source, "\n"), "\n")+1); n++ {
		stop := " "
		if slices.ContainsFunc(s.breaks, func(where string) bool { return names(where, file.Path, n) }) {
			stop = "*"
		}
		lines = append(lines, fmt.Sprintf("%s%s%3d %s", marker(n == here), stop, n, strings.ReplaceAll(file.Line(n), "\t", "  ")))
	}
	return lines
}

func (s *Stepper) listing(height int) (lines []string) {
	step := s.m.Step()
	code := s.r.Codes[step.Code].ISeq
	first := max(min(step.Index-height/2, len(code.Insns)-height), 0)
	for i := first; i < min(first+height, len(code.Insns)); i++ {
		lines = append(lines, fmt.Sprintf("%s %04d %s", marker(i == step.Index), code.Insns[i].PC, s.r.Codes[step.Code].Instruction(i)))
	}
	return lines
}

// frames lists those of the running fiber, and then those of each that is suspended.
func (s *Stepper) frames() []string {
	lines := s.backtrace(s.m.Top())
	var suspended []string
	for _, fiber := range slices.Sorted(maps.Keys(s.m.Stacks)) {
		if top := s.m.Stacks[fiber]; top != nil && top != s.m.Top() {
			suspended = append(append(suspended, s.r.Fibers[fiber].Name+" is suspended:"), s.backtrace(top)...)
		}
	}
	if suspended == nil {
		return lines
	}
	return slices.Concat([]string{s.r.Fibers[s.m.Step().Fiber].Name + " runs:"}, lines, suspended)
}

func (s *Stepper) backtrace(top *recording.Activation) (lines []string) {
	for frame := top; frame != nil; frame = frame.Caller {
		line := fmt.Sprintf("%-6s %s, EP #%d", frame.Kind, frame.Label, frame.Env)
		if frame.Step != nil {
			line += fmt.Sprint(", line ", s.r.Insn(frame.Step).Line)
		}
		lines = append(lines, line)
	}
	return lines
}

// environments follows the EP chain of the top frame.
func (s *Stepper) environments() (lines []string) {
	for id, level := s.m.Top().Env, 0; id != 0; id, level = s.m.Envs[id].Parent, level+1 {
		env, home := s.m.Envs[id], "stack"
		if env.Heap {
			home = "heap"
		}
		lines = append(lines, fmt.Sprintf("#%d level %d, %s, self %s", id, level, home, s.m.Heap.Show(env.Self)))
		for slot, value := range env.Locals {
			if env.Code >= 0 {
				lines = append(lines, fmt.Sprintf("  %s = %s", s.r.Codes[env.Code].Local(slot), s.m.Heap.Show(value)))
			}
		}
	}
	return lines
}

const shortPane = 4

// output is the last few lines that the program has written before this step.
func (s *Stepper) output() []string {
	text := ""
	for at := s.m.Position() - 1; at >= 0 && len(text) < 2000; at-- {
		text = s.r.Steps[at].Output + text
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	return lines[max(len(lines)-shortPane, 0):]
}
