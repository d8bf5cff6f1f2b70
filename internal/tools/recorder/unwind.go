package recorder

import (
	"cmp"
	"fmt"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

// lastExtra returns the last note of the running step, if it is past maxNotes. Otherwise it is a blank one.
func (r *Recorder) lastExtra() *recording.Note {
	if r.step == nil || len(r.step.Notes) <= maxNotes {
		return &recording.Note{}
	}
	return &r.step.Notes[len(r.step.Notes)-1]
}

func (r *Recorder) noteRaise(t *vm.Thread, exception Value) {
	r.follow(t)
	if r.lastExtra().Kind == recording.NoteRaise { // that one has never reached the program
		r.step.Notes, r.step.Dropped = r.step.Notes[:len(r.step.Notes)-1], r.step.Dropped+1
	}
	shown := r.show(exception)
	r.insist(recording.Note{Kind: recording.NoteRaise, Value: shown}, "%s is raised", shown)
}

// Unwinding implements vm.Observer: it says how each catch entry of f has been judged.
func (r *Recorder) Unwinding(t *vm.Thread, f *vm.Frame, u vm.Unwinding) {
	r.follow(t)
	what, source, at := "the "+cmp.Or(u.Jump, "exception"), f.Code().ISeq, int(f.PC().At)
	n := recording.Note{Kind: recording.NoteCatch, Code: r.codeID(source), Index: at, Env: int(r.vm.EnvID(&f.Env)), Verdicts: verdicts(source, at, u, what)}
	// A break gives its value to the call that it ends. Anything else leaves the instruction with no result.
	if frame := r.activationOf(r.fiber, f); frame != nil && frame.last != nil && (u.Taken == nil || u.Taken.Type != iseq.CatchBreak) {
		frame.last.Exit, frame.rescuing = cmp.Or(frame.last.Exit, u.Jump, "raise"), nil
		if u.Taken != nil {
			frame.rescuing = &n.Verdicts[len(n.Verdicts)-1]
		}
	}
	reaches := fmt.Sprintf("%s reaches %s at %04d", what, labelOf(source), source.PC(at))
	switch {
	case u.Taken != nil:
		outcome := "takes it"
		if u.Taken.Type == iseq.CatchRescue {
			outcome = "starts its clause, which will test the class"
		}
		r.insist(n, "%s: the %s entry for %04d to %04d %s", reaches, u.Taken.Type, source.PC(u.Taken.Start), source.PC(u.Taken.End), outcome)
	case u.Target:
		r.insist(n, "%s: this is the frame that it ends", reaches)
	case r.step == nil || len(r.step.Notes) < maxNotes:
		r.note(n, "%s: no entry applies, so the frame is popped", reaches)
	case r.lastExtra().Frames == 0:
		n.Frames, n.Verdicts = 1, nil
		r.insist(n, "%s pops 1 more frame, in which no entry applies", what)
	default:
		last := r.lastExtra()
		last.Frames++
		last.Text = fmt.Sprintf("%s pops %d more frames, in which no entry applies", what, last.Frames)
	}
}

// verdicts goes through a catch table as far as the entry that was taken.
func verdicts(source *iseq.ISeq, at int, u vm.Unwinding, what string) (all []recording.Verdict) {
	for i := range source.Catch {
		entry, verdict := &source.Catch[i], recording.Verdict{Entry: i}
		switch {
		case entry == u.Taken:
			verdict.Taken, verdict.Why = true, fmt.Sprintf("it covers %04d, and takes %s", source.PC(at), what)
			return append(all, verdict)
		case at < entry.Start || at >= entry.End:
			verdict.Why = fmt.Sprintf("it does not cover %04d", source.PC(at))
		case u.Jump != "" && (entry.Type == iseq.CatchEnsure || entry.Type.String() == u.Jump):
			verdict.Why = what + " is bound for another place"
		default:
			verdict.Why = fmt.Sprintf("a %s entry does not take %s", entry.Type, what)
		}
		all = append(all, verdict)
	}
	return all
}

// noteRescue follows the tests in a rescue clause. A catch table knows no
// classes: its entry is taken by any exception, which the clause may throw again.
func (r *Recorder) noteRescue(event *vm.Event) {
	code, stack := event.ISeq.Insns, event.Stack()
	n := recording.Note{Kind: recording.NoteRescue}
	switch in := &code[event.Index]; {
	case in.Op == insns.Throw && in.A == iseq.ThrowResume:
		r.note(n, "no rescue has matched, so %s is thrown again", r.show(stack[len(stack)-1]))
		if owner := r.activationOf(r.fiber, event.Frame().Caller()); owner != nil && owner.rescuing != nil {
			owner.rescuing.Unmatched = true
		}
	case event.Index == 0 || code[event.Index-1].Op != insns.CheckMatch || code[event.Index-1].A&^iseq.MatchArray != iseq.MatchRescue || len(stack) == 0:
	case stack[len(stack)-1].Truthy():
		n.Hit = true
		r.note(n, "the class matches, so this rescue takes the exception")
	default:
		r.note(n, "the class does not match")
	}
}
