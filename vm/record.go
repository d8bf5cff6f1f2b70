package vm

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A Recorder writes down what the machine does. It only looks: the same
// handlers, frames and caches run as in any program, one op to an instruction.
type Recorder struct {
	recording.Recording
	// Limit is how many steps are recorded. After that the program runs on unobserved.
	// Steps that are kept, not emitted, also end at a size: see stepWeight.
	Limit int
	// Skip, if set, picks files whose instructions are left out.
	Skip func(path string) bool
	// Settle, if set, is called before each step is closed. Other threads may run meanwhile.
	Settle func(*Thread)
	// Emit, if set, gets each step when it is complete, instead of Steps. next is nil after the last.
	Emit func(step, next *recording.Step)
	// AtLimit, if set, is called when Limit has ended the recording.
	AtLimit func()

	vm     *VM
	hook   Hook
	step   *recording.Step // the one that is running
	count  int
	weight int // of Steps

	output []byte // of the running step

	frames     []int32 // the env of each control frame, as last recorded
	envs       map[int32]recording.Env
	lastEnv    int32
	crefs      map[*CREF]recording.CREF
	codes      map[*iseq.ISeq]int
	files      map[*iseq.ISeq]int // by the sequence that Compile returned
	changedAt  map[any]change     // where each assumption of a cache was broken
	readsCvars bool               // some class variable has a cache
}

type change struct {
	place string
	step  int
}

// Record starts r. Call it before any code runs, and [Recorder.Finish] afterwards.
func (m *VM) Record(r *Recorder) {
	r.Version, r.vm = recording.Version, m
	r.envs, r.crefs, r.changedAt = map[int32]recording.Env{}, map[*CREF]recording.CREF{}, map[any]change{}
	r.codes, r.files = map[*iseq.ISeq]int{}, map[*iseq.ISeq]int{}
	r.hook = Hook{Events: EventInsn | EventRaise, Func: r.observe}
	m.recording, m.recorder = true, r
	m.CompileAfter(0)
	m.Watch(r.noteInvalidation)
	m.AddHook(&r.hook)
}

// Finish closes the last step, and stops recording.
func (r *Recorder) Finish() {
	r.closeStep(nil)
	r.vm.recording, r.vm.recorder = false, nil
	r.vm.Watch(nil)
	r.vm.RemoveHook(&r.hook)
}

// End is Finish for a program that has ended with err, which may be nil.
func (r *Recorder) End(t *Thread, err error) {
	r.settle(t)
	r.Finish()
	if e := t.Rescue(err, t.Classes.Exception); e != nil && !t.IsA(e.Value(), t.Classes.SystemExit) {
		if r.Error = e.Error(); len(e.Locations) > 0 {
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

func (r *Recorder) settle(t *Thread) {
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

func (r *Recorder) observe(t *Thread, event *Event) error {
	if event.Kind == EventInsn && !r.skips(event.frame) {
		r.settle(t)
	}
	switch {
	case t.recorder == nil: // another thread has met the limit
	case event.Kind == EventRaise:
		r.note(recording.Note{Kind: recording.NoteRaise, Value: t.show(event.Value)}, "%s is raised", t.show(event.Value))
	case r.skips(event.frame):
	case r.count == r.Limit || r.weight/stepWeight > max(r.Limit, 100_000):
		r.Stopped = true
		r.closeStep(r.snapshot(t, event)) // so that the last step's effect is known
		r.step = nil
		if r.Finish(); r.AtLimit != nil {
			r.AtLimit()
		}
	default:
		r.count++
		r.closeStep(r.snapshot(t, event))
		r.noteInstruction(t, event.frame, event.Index)
	}
	return nil
}

func (r *Recorder) snapshot(t *Thread, event *Event) *recording.Step {
	step := &recording.Step{Code: r.codeID(event.ISeq), Index: event.Index, Stack: t.showAll(event.Stack())}
	r.recordFrames(t, step)
	return step
}

func (r *Recorder) skips(f *frame) bool { return r.Skip != nil && f != nil && r.Skip(f.code.iseq.Path) }

func (r *Recorder) addFile(code *iseq.ISeq, source []byte, firstLine int) {
	if r.Skip == nil || !r.Skip(code.Path) {
		r.files[code] = len(r.Files)
		r.Files = append(r.Files, recording.File{Path: code.Path, Source: string(source), FirstLine: firstLine})
	}
}

func (r *Recorder) codeID(code *iseq.ISeq) int {
	id, known := r.codes[code]
	if !known {
		file, found := -1, false
		for outer := code; outer != nil && !found; outer = outer.Parent {
			if _, found = r.files[outer]; found {
				file = r.files[outer]
			}
		}
		id, r.codes[code] = len(r.Codes), len(r.Codes)
		r.Codes = append(r.Codes, &recording.Code{ISeq: code, File: file})
	}
	return id
}

// envID numbers an activation when it is first seen. Pushing a frame resets its flags, and so its number.
func (r *Recorder) envID(e *env) int32 {
	if e = e.live(); e.flags&flagNumbered == 0 {
		r.lastEnv++
		e.id, e.flags = r.lastEnv, e.flags|flagNumbered
	}
	return e.id
}

var frameKindNames = [...]string{"method", "block", "class", "top", "cfunc", "ifunc", "eval", "rescue"}

func (r *Recorder) recordFrames(t *Thread, step *recording.Step) {
	var fresh []*frame
	f := t.cf
	for ; f.depth > 0 && (f.depth > len(r.frames) || r.frames[f.depth-1] != r.envID(&f.env)); f = f.caller {
		fresh = append(fresh, f)
	}
	step.Pop, r.frames = len(r.frames)-f.depth, r.frames[:f.depth]
	for _, f := range slices.Backward(fresh) {
		label := "a block written in Go"
		if f.code != nil {
			label = Location{iseq: f.code.iseq, method: f.outermost().method}.Label()
			if f.kind() == frameRescue || f.kind() == frameEval {
				label = f.code.iseq.Type.String() + " in " + label
			}
		} else if f.kind() == frameCFunc {
			label = Location{method: f.method, cfunc: true}.Label()
		}
		r.frames = append(r.frames, r.envID(&f.env))
		step.Push = append(step.Push, recording.Frame{Kind: frameKindNames[f.kind()], Label: label, Env: int(r.envID(&f.env))})
		r.recordEnv(t, step, &f.env)
	}
	if f.depth > 0 { // it is the top frame, or one that has just passed a block on
		r.recordEnv(t, step, &f.env)
	}
	if b := t.cf.outermost().block; b != nil && b.code != nil { // making a Proc of it moves an env that is not on this EP chain
		r.recordEnv(t, step, b.env)
	}
}

// recordEnv adds e and the chain behind it to step, as far as they have changed.
func (r *Recorder) recordEnv(t *Thread, step *recording.Step, e *env) int {
	if e == nil {
		return 0
	}
	id := r.envID(e)
	e = e.live()
	now := recording.Env{ID: int(id), Code: -1, Parent: r.recordEnv(t, step, e.parent), Heap: e.flags&flagHeap != 0, Self: t.show(e.self()), Block: t.showBlock(e.block)}
	if e.code != nil {
		now.Code, now.CREF = r.codeID(e.code.iseq), r.recordCREF(t, step, e.currentCREF())
		now.Locals = t.showAll(e.values(valueSize, int32(len(e.code.iseq.Locals))))
	}
	before, known := r.envs[id]
	if known && now.Heap && !before.Heap && e.code != nil {
		r.note(recording.Note{Kind: recording.NoteCapture, Env: now.ID},
			"the environment of %s moves to the heap, so that a Proc or Binding can outlive its frame", e.code.iseq.Label)
	}
	if !known || now.Heap != before.Heap || now.Self != before.Self || now.CREF != before.CREF || now.Block != before.Block || !slices.Equal(now.Locals, before.Locals) {
		r.envs[id], step.Envs = now, append(step.Envs, now)
	}
	return now.ID
}

func (r *Recorder) recordCREF(t *Thread, step *recording.Step, c *CREF) int {
	if c == nil {
		return 0
	}
	parent := r.recordCREF(t, step, c.parent)
	before, known := r.crefs[c]
	now := recording.CREF{ID: before.ID, Parent: parent, ByBlock: c.byBlock, Visibility: c.Visibility.String()}
	if !known {
		now.ID = len(r.crefs) + 1
	}
	if c.class != nil {
		now.Class = t.showModule(c.class)
	} else {
		now.Class, now.Unmade = "#<Class:"+t.showBriefly(c.singletonOf)+">", object.ExistingSingletonClass(c.singletonOf) == nil
	}
	var refinements []string
	for _, refinement := range c.Refinements() {
		refinements = append(refinements, t.showModule(refinement))
	}
	slices.Sort(refinements)
	if now.Refinements = strings.Join(refinements, ", "); before.Unmade && !now.Unmade {
		r.note(recording.Note{Kind: recording.NoteSingleton, Name: now.Class}, "the singleton class %s is made only now, when something needs it", now.Class)
	}
	if now != before {
		r.crefs[c], step.CREFs = now, append(step.CREFs, now)
	}
	return now.ID
}
