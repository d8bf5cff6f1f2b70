// Package recorder watches a VM run, and writes each step down as a recording.
//
// It is a [vm.Observer], and sees the machine only through read-only methods.
//
//	recorder.go              a snapshot before each instruction
//	fiber.go, frame.go       the stacks, environments and CREFs in it
//	heap.go, class.go        the objects in it, and how their changes are noticed
//	contents.go, value.go    what each kind of object holds, and how it is written
//	note.go, arguments.go,   what then happens inside the instruction
//	cache.go, unwind.go
package recorder

import (
	"fmt"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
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
	// Output and method tables are then not recorded.
	Emit func(step, next *recording.Step)
	// AtLimit, if set, is called when Limit has ended the recording.
	AtLimit func()

	vm       *vm.VM
	hook     vm.Hook
	step     *recording.Step // the one that is running
	next     *recording.Step // collects the changes that the next one will have
	count    int
	finished bool
	weight   int // of Steps

	output   []byte        // of the running step
	encoding iseq.Encoding // of its code, and so probably of its output and messages

	fibers
	objects

	envs       map[int32]recording.Env
	crefs      map[*vm.CREF]recording.CREF
	codes      map[*iseq.ISeq]int
	files      map[*iseq.ISeq]int // by the sequence that Compile returned
	changedAt  map[any]change     // where each assumption of a cache was broken
	readsCvars bool               // some class variable has a cache
	cvarEpoch  uint64
}

type change struct {
	place string
	step  int
}

// Start records m. Call it before any code runs, and [Recorder.Finish] afterwards.
func (r *Recorder) Start(m *vm.VM) {
	r.vm, r.next = m, &recording.Step{}
	r.envs, r.crefs, r.changedAt = map[int32]recording.Env{}, map[*vm.CREF]recording.CREF{}, map[any]change{}
	r.codes, r.files = map[*iseq.ISeq]int{}, map[*iseq.ISeq]int{}
	r.hook = vm.Hook{Events: vm.EventInsn | vm.EventRaise | vm.EventFiberSwitch | vm.EventThreadEnd, Func: r.observe}
	r.startFibers()
	r.startHeap()
	if r.Emit == nil {
		stream.Standard(m, 1).Tap(r.write)
		stream.Standard(m, 2).Tap(r.write)
	}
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
	e := t.Rescue(err, t.Classes.Exception)
	if e == nil {
		return
	}
	r.Error = e.Error()
	if status := e.Field("status"); t.IsA(e.Value(), t.Classes.SystemExit) {
		if !status.IsInt() || status.Int() == 0 {
			r.Error = ""
			return
		}
		r.Error += fmt.Sprint(", status ", status.Int())
	}
	if len(e.Locations) > 0 {
		r.Error = e.Locations[0].String() + ": " + r.Error
	}
	r.Error = sourcetext.Repair(r.Error, r.encoding)
}

// write adds what the program writes to the running step.
func (r *Recorder) write(text []byte) {
	r.output = append(r.output, text[:min(len(text), mostOutput-len(r.output))]...)
}

const mostOutput = 4096 // in one step

// takeOutput returns the output so far. It keeps the start of a character whose other bytes are still to come.
func (r *Recorder) takeOutput() string {
	end := len(r.output)
	for at := max(0, end-utf8.UTFMax+1); at < end && r.encoding == iseq.UTF8; at++ {
		if !utf8.FullRune(r.output[at:]) {
			end = at
		}
	}
	text := sourcetext.Repair(string(r.output[:end]), r.encoding)
	if len(r.output) == mostOutput {
		text, end = text+"… (the rest of this step's output is not recorded)\n", mostOutput
	}
	r.output = append(r.output[:0], r.output[end:]...)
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
// one that shows hundreds of new objects, say, weighs far more.
const stepWeight = 400

// weigh estimates the bytes that a step takes in a page.
func weigh(s *recording.Step) int {
	text := func(values []recording.Value) (n int) {
		for _, v := range values {
			n += len(v.Text) + 4
		}
		return n
	}
	weight := 60*(len(s.Push)+len(s.Methods)) + text(s.Stack) + 8*len(s.Output) // output may not compress
	for _, env := range s.Envs {
		weight += text(env.Locals)
	}
	for _, o := range s.Objects {
		weight += 40 + len(o.Text) + 30*(len(o.Slots)+len(o.Others))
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
		r.noteRaise(t, event.Value)
	case event.Kind == vm.EventThreadEnd:
		r.endThread(t)
	case event.Kind == vm.EventFiberSwitch:
		if r.switches < maxNotes { // Go code may switch any number of times in one step
			r.follow(t)
		}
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
		step := r.snapshot(t, event)
		r.count++
		r.closeStep(step)
		r.forgetCollected()
		r.encoding = event.ISeq.Encoding
		r.noteInstruction(t, event)
	}
	return nil
}

func (r *Recorder) snapshot(t *vm.Thread, event *vm.Event) *recording.Step {
	r.checkClassVariables()
	r.follow(t)
	changed := r.beginLook()
	step, stack := r.next, event.Stack()
	step.Code, step.Index, step.Stack = r.codeID(event.ISeq), event.Index, r.refs(stack)
	step.StackChange = r.recordFrames(r.fiber, t.Frame())
	r.fiber.frames[len(r.fiber.frames)-1].last = step
	if changed {
		r.reviewCallers(t.Frame())
	}
	r.endLook(&event.ISeq.Insns[event.Index], stack)
	r.next, r.switches = &recording.Step{}, 0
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
