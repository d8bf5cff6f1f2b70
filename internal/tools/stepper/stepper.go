// Package stepper moves through a recording in a terminal, forwards and backwards.
package stepper

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
)

const help = `s, step [N]    the next instruction, into calls     S, back [N]    the one before
l, line [N]    the next line, into calls            L, back-line   the line before
o, over [N]    the next instruction, over calls     O, back-over   the one before
n, next [N]    the next line, over calls            N, back-next   the line before
u, out         to where this frame has returned     U, back-out    to where it was called
c, continue    to the next breakpoint               C, reverse     to the one before
g, goto [N]    to step N, or the first              G, end         to the last step
b, break [LINE | FILE:LINE | METHOD]   set or clear a breakpoint, by default on this line
p, show        every pane                           q, quit`

// A Stepper is a place in a recording, and the breakpoints.
type Stepper struct {
	r       *recording.Recording
	m       *recording.Machine
	depths  []int          // the number of frames that the fiber of each step has
	starts  []bool         // whether each step is the first of its frame's visit to a line
	spans   map[int][2]int // the first and last step of each fiber
	breaks  []string
	message string // what the last command has to say
}

// New returns a Stepper at the first step of r, which has one.
func New(r *recording.Recording) *Stepper {
	s := &Stepper{r: r, m: r.Replay(), spans: map[int][2]int{}}
	type place struct{ line, pc int32 }
	lastIn := map[int]place{} // by the frame's EP
	for at, step := range r.Steps {
		s.m.Seek(at)
		span, known := s.spans[step.Fiber]
		if !known {
			span[0] = at
		}
		s.spans[step.Fiber] = [2]int{span[0], at}
		top, in := s.m.Top(), r.Insn(step)
		last := lastIn[top.Env]
		s.depths, s.starts = append(s.depths, top.Depth), append(s.starts, in.Line != last.line || in.PC < last.pc)
		lastIn[top.Env] = place{in.Line, in.PC}
	}
	s.m.Seek(0)
	return s
}

// Script obeys a command from each line of in, and says after each where it has come to.
func (s *Stepper) Script(in io.Reader, out io.Writer) error {
	fmt.Fprintln(out, recording.Printable(s.status()))
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		command := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		text := []string{}
		if command == "p" || command == "show" {
			for _, p := range s.panes(9) {
				text = append(append(text, "-- "+p.title), p.lines...)
			}
		} else if !s.obey(command) {
			break
		} else if text = append(text, s.status()); s.message != "" {
			text = append(text, strings.Split(s.message, "\n")...)
		}
		for _, line := range text {
			fmt.Fprintln(out, recording.Printable(line))
		}
	}
	return lines.Err()
}

// obey carries out a command, and reports false if it is to quit.
func (s *Stepper) obey(command string) bool {
	name, argument, _ := strings.Cut(strings.TrimSpace(command), " ")
	argument, s.message = strings.TrimSpace(argument), ""
	switch name {
	case "q", "quit":
		return false
	case "?", "h", "help":
		s.message = help
	case "b", "break":
		s.toggle(argument)
	case "G", "end":
		s.m.Seek(len(s.r.Steps))
	case "p", "show":
	default:
		s.move(name, argument)
	}
	if s.message == "" && s.m.Position() == len(s.r.Steps)-1 {
		s.message = s.ending()
	}
	return true
}

func (s *Stepper) move(name, argument string) {
	n, err := strconv.Atoi(argument)
	if argument == "" {
		n = 1
	} else if err != nil || n < 1 {
		s.message = fmt.Sprintf("%s needs a number from 1 up", name)
		return
	}
	if name == "g" || name == "goto" {
		s.m.Seek(n - 1)
		return
	}
	direction := 1
	if strings.HasPrefix(name, "back") || name == "reverse" || name != strings.ToLower(name) {
		direction = -1
	}
	at := s.m.Position()
	for ; n > 0 && at >= 0 && at < len(s.r.Steps); n-- {
		stops := s.goal(strings.TrimPrefix(strings.ToLower(name), "back-"), at)
		if stops == nil {
			s.message = fmt.Sprintf("no command is called %q; try help", name)
			return
		}
		for at += direction; at >= 0 && at < len(s.r.Steps) && !stops(at) && !s.breaksAt(at); {
			at += direction
		}
	}
	s.m.Seek(at)
}

// goal returns the test for the step at which a move ends.
func (s *Stepper) goal(name string, from int) func(at int) bool {
	depth, fiber := s.depths[from], s.r.Steps[from].Fiber
	// A move by frames passes over other fibers, as long as its own has a step to come.
	inFiber := func(stops func(at int) bool) func(at int) bool {
		return func(at int) bool {
			return at < s.spans[fiber][0] || at > s.spans[fiber][1] || s.r.Steps[at].Fiber == fiber && stops(at)
		}
	}
	switch name {
	case "", "s", "step", "into", "back":
		return func(int) bool { return true }
	case "l", "line":
		return func(at int) bool { return s.starts[at] }
	case "o", "over":
		return inFiber(func(at int) bool { return s.depths[at] <= depth })
	case "n", "next":
		return inFiber(func(at int) bool { return s.depths[at] < depth || s.depths[at] == depth && s.starts[at] })
	case "u", "out":
		return inFiber(func(at int) bool { return s.depths[at] < depth })
	case "c", "continue", "reverse":
		return func(int) bool { return false }
	}
	return nil
}

// hits reports whether a breakpoint, which is FILE:LINE or a label, stops at a step.
func (s *Stepper) hits(where string, at int) bool {
	step := s.r.Steps[at]
	code := s.r.Codes[step.Code]
	return step.Push != nil && code.Label() == where || s.starts[at] && names(where, code.ISeq.Path, int(s.r.Insn(step).Line))
}

func names(where, path string, line int) bool {
	return strings.HasSuffix("/"+path+":"+strconv.Itoa(line), "/"+where)
}

func (s *Stepper) breaksAt(at int) bool {
	return slices.ContainsFunc(s.breaks, func(where string) bool { return s.hits(where, at) })
}

func (s *Stepper) toggle(where string) {
	if where == "" {
		where = fmt.Sprint(s.r.Insn(s.m.Step()).Line)
	}
	if _, err := strconv.Atoi(where); err == nil {
		where = s.r.Codes[s.m.Step().Code].ISeq.Path + ":" + where
	}
	if i := slices.Index(s.breaks, where); i >= 0 {
		s.breaks, s.message = slices.Delete(s.breaks, i, i+1), "cleared the breakpoint at "+where
		return
	}
	for at := range s.r.Steps {
		if s.hits(where, at) {
			s.breaks, s.message = append(s.breaks, where), "set a breakpoint at "+where
			return
		}
	}
	s.message = "this run never reaches " + where
}

func (s *Stepper) ending() string {
	switch {
	case s.r.Stopped:
		return fmt.Sprintf("recording stopped after %d steps; --max-steps sets the limit", len(s.r.Steps))
	case s.r.Error != "":
		return "the program ends with " + s.r.Error
	}
	return "the program ends here"
}
