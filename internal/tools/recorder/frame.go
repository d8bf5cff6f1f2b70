package recorder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An activation is a control frame, as last recorded.
type activation struct {
	env  int32
	last *recording.Step // that has run in it
	// rescuing is the verdict on the entry whose rescue clause the frame waits for.
	rescuing *recording.Verdict
}

var frameKindNames = [...]string{"method", "block", "class", "top", "cfunc", "ifunc", "eval", "rescue"}

// recordFrames brings the frames of a fiber up to date with top.
func (r *Recorder) recordFrames(in *fiber, top *vm.Frame) recording.StackChange {
	var fresh []*vm.Frame
	f := top
	for ; f.Depth() > 0 && r.activationOf(in, f) == nil; f = f.Caller() {
		fresh = append(fresh, f)
	}
	change := recording.StackChange{Fiber: in.id, Pop: len(in.frames) - f.Depth()}
	in.frames = in.frames[:f.Depth()]
	for _, f := range slices.Backward(fresh) {
		frame := recording.Frame{Kind: frameKindNames[f.Kind()], Label: r.frameLabel(f), Env: r.recordEnv(&f.Env)}
		in.frames, change.Push = append(in.frames, activation{env: int32(frame.Env)}), append(change.Push, frame)
	}
	if f.Depth() > 0 { // it is the top frame, or one that has just passed a block on
		r.recordEnv(&f.Env)
	}
	if b := top.Outermost().Block(); b != nil && b.Code() != nil { // making a Proc of it moves an env that is not on this EP chain
		r.recordEnv(b.Env())
	}
	return change
}

// activationOf returns the record of f, or nil if that has been pushed since.
func (r *Recorder) activationOf(in *fiber, f *vm.Frame) *activation {
	if depth := f.Depth(); depth > 0 && depth <= len(in.frames) && in.frames[depth-1].env == r.vm.EnvID(&f.Env) {
		return &in.frames[depth-1]
	}
	return nil
}

func (r *Recorder) frameLabel(f *vm.Frame) string {
	label := cmp.Or(f.Label(), "a block written in Go")
	if f.Code() == nil {
		return sourcetext.Repair(label, r.encoding)
	}
	if f.Kind() == vm.FrameRescue || f.Kind() == vm.FrameEval {
		label = f.Code().ISeq.Type.String() + " in " + label
	}
	return sourcetext.Repair(label, f.Code().ISeq.Encoding)
}

func labelOf(code *iseq.ISeq) string { return sourcetext.Decode(code.Label, code.Encoding) }

// reviewCallers looks again at the frames just below top. A Binding may have set
// their variables, and Go code among them may have changed its receiver.
func (r *Recorder) reviewCallers(top *vm.Frame) {
	const reviewed = 6
	for f := top.Caller(); f.Depth() > max(0, top.Depth()-1-reviewed); f = f.Caller() {
		r.recordEnv(&f.Env)
	}
}

// recordEnv adds e and the chain behind it to the next step, as far as they have changed.
func (r *Recorder) recordEnv(e *vm.Env) int {
	if e == nil {
		return 0
	}
	id := r.vm.EnvID(e)
	now := recording.Env{ID: int(id), Code: -1, Parent: r.recordEnv(e.Parent()), Heap: e.OnHeap(), Self: r.ref(e.Self()), Block: r.showBlock(e.Block())}
	if e.Code() != nil {
		now.Code, now.CREF = r.codeID(e.Code().ISeq), r.recordCREF(e.CurrentCREF())
		now.Locals = r.refs(e.Locals())
	}
	before, known := r.envs[id]
	if known && now.Heap && !before.Heap && e.Code() != nil {
		r.note(recording.Note{Kind: recording.NoteCapture, Env: now.ID},
			"the environment of %s moves to the heap, so that a Proc or Binding can outlive its frame", labelOf(e.Code().ISeq))
	}
	if !known || now.Heap != before.Heap || now.Self != before.Self || now.CREF != before.CREF || now.Block != before.Block || !slices.Equal(now.Locals, before.Locals) {
		r.envs[id], r.next.Envs = now, append(r.next.Envs, now)
	}
	return now.ID
}

func (r *Recorder) recordCREF(c *vm.CREF) int {
	if c == nil {
		return 0
	}
	parent := r.recordCREF(c.Parent())
	before, known := r.crefs[c]
	now := recording.CREF{ID: before.ID, Parent: parent, ByBlock: c.ByBlock(), Visibility: c.Visibility.String()}
	if !known {
		now.ID = len(r.crefs) + 1
	}
	if c.Class() != nil {
		now.Class = r.showModule(c.Class())
	} else {
		now.Class, now.Unmade = "#<Class:"+r.brief(c.SingletonOf())+">", object.ExistingSingletonClass(c.SingletonOf()) == nil
	}
	var refinements []string
	for _, refinement := range c.Refinements() {
		refinements = append(refinements, r.showModule(refinement))
	}
	slices.Sort(refinements)
	now.Refinements = strings.Join(refinements, ", ")
	if before.Unmade && !now.Unmade {
		r.note(recording.Note{Kind: recording.NoteSingleton, Name: now.Class}, "the singleton class %s is made only now, when something needs it", now.Class)
	}
	if now != before {
		r.crefs[c], r.next.CREFs = now, append(r.next.CREFs, now)
	}
	return now.ID
}
