// Package recorder watches a VM run, and writes each step down as a recording.
//
// It is a [vm.Observer], and sees frames only through their read-only methods.
// recorder.go takes a snapshot before each instruction; note.go and arguments.go
// say what then happens inside it; value.go turns values into text.
package recorder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// A Recorder writes down what the machine does. [vm.VM.Observe] lists the short
// cuts that a recorded run does without.
type Recorder struct {
	recording.Recording
	// Limit is how many steps are recorded. After that the program runs on unobserved.
	// Steps that are kept, not emitted, also end at a size: see stepWeight.
	Limit int
	// Skip, if set, picks files whose instructions are left out.
	Skip func(path string) bool
	// Settle, if set, is called before each step is closed. Other threads may run meanwhile.
	Settle func(*vm.Thread)
	// Emit, if set, gets each step when it is complete, instead of Steps. next is nil after the last.
	Emit func(step, next *recording.Step)
	// AtLimit, if set, is called when Limit has ended the recording.
	AtLimit func()

	vm       *vm.VM
	hook     vm.Hook
	step     *recording.Step // the one that is running
	count    int
	finished bool
	weight   int // of Steps

	output []byte // of the running step

	frames     []int32 // the env of each control frame, as last recorded
	envs       map[int32]recording.Env
	crefs      map[*vm.CREF]recording.CREF
	codes      map[*iseq.ISeq]int
	files      map[*iseq.ISeq]int // by the sequence that Compile returned
	changedAt  map[any]change     // where each assumption of a cache was broken
	readsCvars bool               // some class variable has a cache
}

type change struct {
	place string
	step  int
}

// Start records m. Call it before any code runs, and [Recorder.Finish] afterwards.
func (r *Recorder) Start(m *vm.VM) {
	r.Version, r.vm = recording.Version, m
	r.envs, r.crefs, r.changedAt = map[int32]recording.Env{}, map[*vm.CREF]recording.CREF{}, map[any]change{}
	r.codes, r.files = map[*iseq.ISeq]int{}, map[*iseq.ISeq]int{}
	r.hook = vm.Hook{Events: vm.EventInsn | vm.EventRaise, Func: r.observe}
	m.Observe(r)
	m.Watch(r.noteInvalidation)
	m.AddHook(&r.hook)
}

// Finish closes the last step, and stops recording.
func (r *Recorder) Finish() {
	r.closeStep(nil)
	r.finished = true
	r.vm.Observe(nil)
	r.vm.Watch(nil)
	r.vm.RemoveHook(&r.hook)
}

// End is Finish for a program that has ended with err, which may be nil.
func (r *Recorder) End(t *vm.Thread, err error) {
	r.settle(t)
	r.Finish()
	if e := t.Rescue(err, t.Classes.Exception); e != nil && !t.IsA(e.Value(), t.Classes.SystemExit) {
		r.Error = e.Error()
		if len(e.Locations) > 0 {
			r.Error = e.Locations[0].String() + ": " + r.Error
		}
	}
}

// Output adds what the program writes to the running step.
func (r *Recorder) Output(text []byte) {
	r.output = append(r.output, text[:min(len(text), mostOutput-len(r.output))]...)
}

const mostOutput = 4096 // in one step

func (r *Recorder) takeOutput() string {
	text := strings.ToValidUTF8(string(r.output), "\ufffd")
	if len(r.output) == mostOutput {
		text += "… (the rest of this step's output is not recorded)\n"
	}
	r.output = r.output[:0]
	return text
}

func (r *Recorder) settle(t *vm.Thread) {
	if r.Settle != nil {
		r.Settle(t)
	}
}

func (r *Recorder) closeStep(next *recording.Step) {
	if output := r.takeOutput(); r.step != nil {
		r.step.Output = output
	}
	switch {
	case r.step == nil:
	case r.Emit != nil:
		r.Emit(r.step, next)
	default:
		r.Steps, r.weight = append(r.Steps, r.step), r.weight+weigh(r.step)
	}
	r.step = next
}

// stepWeight is what a step may weigh on average. Most weigh a tenth of it, but
// a switch between deep fibers, say, records every frame again.
const stepWeight = 400

// weigh estimates the bytes that a step takes in a page.
func weigh(s *recording.Step) int {
	text := func(values []string) (n int) {
		for _, v := range values {
			n += len(v) + 3
		}
		return n
	}
	weight := 60*len(s.Push) + text(s.Stack) + 8*len(s.Output) // output may not compress
	for _, env := range s.Envs {
		weight += text(env.Locals)
	}
	return weight
}

func (r *Recorder) observe(t *vm.Thread, event *vm.Event) error {
	if event.Kind == vm.EventInsn && !r.skips(event.Frame()) {
		r.settle(t)
	}
	switch {
	case r.finished: // another thread has met the limit
	case event.Kind == vm.EventRaise:
		r.note(recording.Note{Kind: recording.NoteRaise, Value: r.show(event.Value)}, "%s is raised", r.show(event.Value))
	case r.skips(event.Frame()):
	case r.count == r.Limit || r.weight/stepWeight > max(r.Limit, 100_000):
		r.Stopped = true
		r.closeStep(r.snapshot(t, event)) // so that the last step's effect is known
		r.step = nil
		r.Finish()
		if r.AtLimit != nil {
			r.AtLimit()
		}
	default:
		r.count++
		r.closeStep(r.snapshot(t, event))
		r.noteInstruction(t, event.Frame(), event.Index)
	}
	return nil
}

func (r *Recorder) snapshot(t *vm.Thread, event *vm.Event) *recording.Step {
	step := &recording.Step{Code: r.codeID(event.ISeq), Index: event.Index, Stack: r.showAll(event.Stack())}
	r.recordFrames(t, step)
	return step
}

func (r *Recorder) skips(f *vm.Frame) bool {
	return r.Skip != nil && f != nil && r.Skip(f.Code().ISeq.Path)
}

// Compiled implements vm.Observer.
func (r *Recorder) Compiled(code *iseq.ISeq, source []byte, firstLine int) {
	if r.Skip == nil || !r.Skip(code.Path) {
		r.files[code] = len(r.Files)
		r.Files = append(r.Files, recording.File{Path: code.Path, Source: string(source), FirstLine: firstLine, Encoding: code.Encoding})
	}
}

func (r *Recorder) codeID(code *iseq.ISeq) int {
	id, known := r.codes[code]
	if !known {
		file, found := -1, false
		for outer := code; outer != nil && !found; outer = outer.Parent {
			_, found = r.files[outer]
			if found {
				file = r.files[outer]
			}
		}
		id, r.codes[code] = len(r.Codes), len(r.Codes)
		r.Codes = append(r.Codes, &recording.Code{ISeq: code, File: file})
	}
	return id
}

var frameKindNames = [...]string{"method", "block", "class", "top", "cfunc", "ifunc", "eval", "rescue"}

func (r *Recorder) recordFrames(t *vm.Thread, step *recording.Step) {
	var fresh []*vm.Frame
	f := t.Frame()
	for ; f.Depth() > 0 && (f.Depth() > len(r.frames) || r.frames[f.Depth()-1] != r.vm.EnvID(&f.Env)); f = f.Caller() {
		fresh = append(fresh, f)
	}
	step.Pop, r.frames = len(r.frames)-f.Depth(), r.frames[:f.Depth()]
	for _, f := range slices.Backward(fresh) {
		label := cmp.Or(f.Label(), "a block written in Go")
		if f.Kind() == vm.FrameRescue || f.Kind() == vm.FrameEval {
			label = f.Code().ISeq.Type.String() + " in " + label
		}
		r.frames = append(r.frames, r.vm.EnvID(&f.Env))
		step.Push = append(step.Push, recording.Frame{Kind: frameKindNames[f.Kind()], Label: label, Env: int(r.vm.EnvID(&f.Env))})
		r.recordEnv(t, step, &f.Env)
	}
	if f.Depth() > 0 { // it is the top frame, or one that has just passed a block on
		r.recordEnv(t, step, &f.Env)
	}
	if b := t.Frame().Outermost().Block(); b != nil && b.Code() != nil { // making a Proc of it moves an env that is not on this EP chain
		r.recordEnv(t, step, b.Env())
	}
}

// recordEnv adds e and the chain behind it to step, as far as they have changed.
func (r *Recorder) recordEnv(t *vm.Thread, step *recording.Step, e *vm.Env) int {
	if e == nil {
		return 0
	}
	id := r.vm.EnvID(e)
	now := recording.Env{ID: int(id), Code: -1, Parent: r.recordEnv(t, step, e.Parent()), Heap: e.OnHeap(), Self: r.show(e.Self()), Block: r.showBlock(e.Block())}
	if e.Code() != nil {
		now.Code, now.CREF = r.codeID(e.Code().ISeq), r.recordCREF(t, step, e.CurrentCREF())
		now.Locals = r.showAll(e.Locals())
	}
	before, known := r.envs[id]
	if known && now.Heap && !before.Heap && e.Code() != nil {
		r.note(recording.Note{Kind: recording.NoteCapture, Env: now.ID},
			"the environment of %s moves to the heap, so that a Proc or Binding can outlive its frame", e.Code().ISeq.Label)
	}
	if !known || now.Heap != before.Heap || now.Self != before.Self || now.CREF != before.CREF || now.Block != before.Block || !slices.Equal(now.Locals, before.Locals) {
		r.envs[id], step.Envs = now, append(step.Envs, now)
	}
	return now.ID
}

func (r *Recorder) recordCREF(t *vm.Thread, step *recording.Step, c *vm.CREF) int {
	if c == nil {
		return 0
	}
	parent := r.recordCREF(t, step, c.Parent())
	before, known := r.crefs[c]
	now := recording.CREF{ID: before.ID, Parent: parent, ByBlock: c.ByBlock(), Visibility: c.Visibility.String()}
	if !known {
		now.ID = len(r.crefs) + 1
	}
	if c.Class() != nil {
		now.Class = r.showModule(c.Class())
	} else {
		now.Class, now.Unmade = "#<Class:"+r.showBriefly(c.SingletonOf())+">", object.ExistingSingletonClass(c.SingletonOf()) == nil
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
		r.crefs[c], step.CREFs = now, append(step.CREFs, now)
	}
	return now.ID
}
