package recorder

import (
	"fmt"
	"weak"

	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/vm"
)

// fibers is what a Recorder knows of stacks of frames: those of threads too, since each runs in a fiber.
type fibers struct {
	running     *vm.Fiber
	fiber       *fiber // the record of that
	knownFibers map[weak.Pointer[vm.Fiber]]*fiber
	threadCount int
	switches    int // in the running step
	fiberCount  int // of fibers that are no thread's first
}

type fiber struct {
	id             int
	name           string // without what Thread#name adds
	frames         []activation
	started, ended bool
	others         []*fiber // in a thread's first: the rest, which end with it
}

func (r *Recorder) startFibers() {
	r.knownFibers, r.running = map[weak.Pointer[vm.Fiber]]*fiber{}, r.vm.MainThread().RootFiber()
	r.fiber = r.fiberOf(r.running)
	r.fiber.started = true
}

// fiberOf names a fiber when it, or its object, is first seen.
func (r *Recorder) fiberOf(f *vm.Fiber) *fiber {
	key, t := weak.Make(f), f.Thread()
	if known := r.knownFibers[key]; known != nil {
		return known
	}
	made := &fiber{}
	root := made
	switch {
	case t == nil || f != t.RootFiber():
		r.fiberCount++
		made.name = fmt.Sprint("fiber ", r.fiberCount)
		if t != nil {
			root = r.fiberOf(t.RootFiber())
			root.others = append(root.others, made)
		}
		if thread.IsForeign(f) {
			made.name += " (of an Enumerator)"
		}
	case t == r.vm.MainThread():
		made.name = "main thread"
	default:
		r.threadCount++
		made.name = fmt.Sprint("thread ", r.threadCount)
	}
	made.id, r.knownFibers[key] = len(r.Fibers), made
	r.Fibers = append(r.Fibers, recording.Fiber{Name: made.name, Thread: root.id})
	return made
}

// follow notes a switch, if t is not in the fiber that was last heard from. The
// VM reports none between threads, so each report that it makes starts here.
func (r *Recorder) follow(t *vm.Thread) {
	if t.Fiber() == r.running {
		return
	}
	from, to := r.fiber, r.fiberOf(t.Fiber())
	r.rename(r.running.Thread())
	r.rename(t)
	stops := "pauses"
	if top := r.running.Frame(); from.ended || r.running.Ended() {
		stops = "ends"
		r.endFiber(from)
	} else if top != nil { // it may have called Go code since its last step, to wait there
		r.next.Paused = append(r.next.Paused, r.recordFrames(from, top))
		for top.Depth() > 0 && top.Kind() == vm.FrameIFunc { // which has no name
			top = top.Caller()
		}
		if top.Depth() > 0 {
			stops += " in " + r.frameLabel(top)
		}
	}
	goes := "goes on"
	if !to.started {
		goes = "starts"
	}
	r.running, r.fiber, to.started, r.mayHaveChanged = t.Fiber(), to, true, true
	r.switches++
	n := recording.Note{Kind: recording.NoteSwitch, From: r.Fibers[from.id].Name, To: r.Fibers[to.id].Name}
	r.note(n, "%s %s, and %s %s", n.From, stops, n.To, goes)
}

// rename adds any name that the program has given to a thread.
func (r *Recorder) rename(t *vm.Thread) {
	if t != nil && !thread.NameOf(t).IsNil() {
		root := r.fiberOf(t.RootFiber())
		r.Fibers[root.id].Name = root.name + " " + r.brief(thread.NameOf(t))
	}
}

func (r *Recorder) endFiber(f *fiber) {
	if !f.ended || f.frames != nil { // reporting its exception may have run more of a thread that has ended
		f.ended, f.frames, r.next.Ended = true, nil, append(r.next.Ended, f.id)
	}
}

func (r *Recorder) endThread(t *vm.Thread) {
	root := r.knownFibers[weak.Make(t.RootFiber())]
	if root == nil || !root.started { // it has run only the library's code
		return
	}
	r.follow(t)
	for _, f := range append(root.others, root) {
		r.endFiber(f)
	}
	root.others = nil
}
