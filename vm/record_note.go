package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// maxNotes bounds one step, in which a Go method may make any number of calls.
const maxNotes = 24

func (r *Recorder) note(n recording.Note, format string, args ...any) {
	if r.step != nil && len(r.step.Notes) < maxNotes {
		n.Text = fmt.Sprintf(format, args...)
		r.step.Notes = append(r.step.Notes, n)
	}
}

// noting reports whether what t is doing belongs in a recording.
func (t *Thread) noting() bool { return t.recorder != nil && t.recorder.watches(t) }

func (r *Recorder) watches(t *Thread) bool { return !t.fiber.inHook && !r.skips(t.rubyFrame()) }

// noteInstruction asks the inline cache of the op that f is about to run, without changing it.
func (r *Recorder) noteInstruction(t *Thread, f *frame, index int) {
	o, in := f.pc, &f.code.iseq.Insns[index]
	if int(o.at) != index || o.insn != in.Op {
		return
	}
	n := recording.Note{Reason: cacheEmpty}
	switch {
	case o.fast == opLeave:
		v := t.show(*slot(f.slots, o.a))
		r.note(recording.Note{Kind: recording.NoteReturn, Value: v}, "%s returns %s", f.code.iseq.Label, v)
		return
	case o.fast == opGetIvar || o.fast == opSetIvar:
		r.askIvarCache(t, &n, (*ivarCache)(o.data), f.self())
	case o.fast == opGetConstant:
		r.askConstantCache(&n, (*constantCache)(o.data), in.Path())
	case in.Op == insns.GetClassVariable:
		r.askCvarCache(t, &n, (*cvarCache)(o.data), f.currentCREF())
	default:
		return
	}
	r.noteCache(n, f, o)
}

const cacheEmpty = "it is still empty"

// noteCache names the instruction, which need not be the running step's: a to_proc may have run since.
func (r *Recorder) noteCache(n recording.Note, f *frame, o *op) {
	n.Code, n.Index = r.codeID(f.code.iseq), int(o.at)
	if n.Kind = recording.NoteCache; n.Hit {
		n.Reason, n.Cause = "", 0
		r.note(n, "the cache for %s hits on %s", n.Name, n.Key)
	} else {
		r.note(n, "the cache for %s misses on %s: %s", n.Name, n.Key, n.Reason)
	}
}

func (r *Recorder) askIvarCache(t *Thread, n *recording.Note, cache *ivarCache, self Value) {
	var names []string
	for name := range t.Ivars(self) {
		names = append(names, name.Name())
	}
	n.Name, n.Key, n.Hit = cache.name.Name(), "the shape ["+strings.Join(names, " ")+"]", cache.find(self.Header()) != nil
	if cache.entries[0].shape != noShape {
		n.Reason = "it knows only other shapes"
	}
}

func (r *Recorder) askConstantCache(n *recording.Note, cache *constantCache, path iseq.ConstPath) {
	n.Name, n.Key, n.Hit = strings.Join(path, "::"), "its names", cache.guards != nil
	if i := slices.IndexFunc(cache.guards, (*object.ConstantGuard).Broken); i >= 0 {
		change := r.changedAt[cache.guards[i]]
		n.Hit, n.Reason, n.Cause = false, "a constant of that name was changed at "+change.place, change.step
	}
}

func (r *Recorder) askCvarCache(t *Thread, n *recording.Note, cache *cvarCache, cref *CREF) {
	class, _ := classVariableBase(cref)
	n.Name, n.Key, r.readsCvars = cache.name.Name(), t.showModule(class), true
	switch change := r.changedAt[&t.Space]; {
	case cache.class == nil:
	case cache.class != class:
		n.Reason = "it knows only " + t.showModule(cache.class)
	case cache.epoch != t.ClassVariableEpoch():
		n.Reason, n.Cause = "class variables or ancestors were changed at "+change.place, change.step
	default:
		n.Hit = true
	}
}

func (t *Thread) noteCallCache(f *frame, o *op, class *object.Class) {
	site := (*callSite)(o.data)
	n := recording.Note{Name: site.name.Name(), Key: t.showModule(class), Hit: site.find(class) != nil, Reason: cacheEmpty}
	var others []string
	for cache := &site.cache; cache != nil && cache.class != nil; cache = cache.next {
		if cache.class == class {
			change := t.recorder.changedAt[cache.found]
			n.Reason, n.Cause = "what it held was invalidated at "+change.place, change.step
			break
		}
		others = append(others, t.showModule(cache.class))
		n.Reason = "it knows only " + strings.Join(others, ", ")
	}
	t.recorder.noteCache(n, f, o)
}

func (r *Recorder) noteInvalidation(assumption any) {
	if r.step == nil {
		return
	}
	code := r.Codes[r.step.Code].ISeq
	r.changedAt[assumption] = change{fmt.Sprintf("%s:%d", code.Path, code.Insns[r.step.Index].Line), r.count}
	n := recording.Note{Kind: recording.NoteInvalidate}
	switch changed := assumption.(type) {
	case *object.ConstantGuard:
		r.note(n, "every cache of a constant of this name is invalidated")
	case *object.Space:
		if r.readsCvars {
			r.note(n, "every cache of a class variable is invalidated")
		}
	case *object.Callable:
		if changed.Def != nil {
			n.Name = changed.Name.Name()
			r.note(n, "every cache that holds %s is invalidated", qualify(changed, n.Name))
		}
	}
}

// noteCall describes a lookup that has found entry, which under the caller's refinements is method.
func (t *Thread) noteCall(c *calling, name *object.Symbol, entry, method *object.Callable, from *env) {
	class := t.ClassOf(c.frame.window[0])
	if from == nil && (method.Builtin || !method.Defined()) || class.IsHidden() { // between built-ins
		return
	}
	n, link := recording.Note{Kind: recording.NoteCall, Name: name.Name()}, class.FirstLink()
	if running := from.runningMethod(); c.flags&iseq.Super != 0 && running != nil && running.Owner.Refinement == nil {
		link = running.Link.Next()
	}
	for ; link != nil; link = link.Next() {
		if n.Walk = append(n.Walk, t.showModule(link.Module())); link == entry.Link {
			break
		}
	}
	if !method.Defined() {
		t.recorder.note(n, "%s is not found in %s", name, strings.Join(n.Walk, ", "))
		return
	}
	n.Owner, n.Type = t.showModule(method.Owner), method.Def.Type.String()
	text := fmt.Sprintf("%s is found in %s, as a %s %s entry", name, n.Owner, method.Visibility, n.Type)
	if fn, ok := method.Def.Body.(*CFunc); ok {
		text += fmt.Sprint(" of arity ", fn.Arity())
	}
	if method.Owner.Refinement != nil {
		n.Refinement = n.Owner
		text += "; a REFINED entry in " + t.showModule(method.Owner.Refinement.Target) + " has led there through the caller's CREF"
	} else if entry != method {
		text += ", behind a REFINED entry whose refinements are not active here"
	}
	t.recorder.note(n, "%s", text)
}

func (t *Thread) noteBlockArgument(v Value) {
	how := "is asked for to_proc, and the Proc becomes the block"
	if _, isProc := AsProc(v); isProc {
		how = "is a Proc already, and becomes the block as it is"
	} else if v.IsNil() {
		how = "passes no block"
	} else if v == t.blockProxy {
		how = "passes this method's own block on, and no Proc is made"
	} else if v.Is(object.KindSymbol) {
		how = "becomes a block that calls the method of that name on its first argument"
	}
	t.recorder.note(recording.Note{Kind: recording.NoteBlock, Value: t.show(v)}, "&%s %s", t.show(v), how)
}

var jumpNames = [...]string{jumpReturn: "return", jumpBreak: "break", jumpNext: "next", jumpRetry: "retry", jumpRedo: "redo",
	jumpGoBreak: "break", jumpThrow: "throw", jumpKill: "kill"}

// noteCatch says how the catch table of f has led to chosen, which may be nil.
func (t *Thread) noteCatch(f *frame, j *jump, chosen *catcher) {
	what, source, at := "the exception", f.code.iseq, int(f.pc.at)
	if j != nil {
		what = "the " + jumpNames[j.kind]
	}
	n := recording.Note{Kind: recording.NoteCatch, Code: t.recorder.codeID(source), Index: at, Env: int(t.recorder.envID(&f.env))}
	outcome := "no entry applies, so the frame is popped"
	for i := range source.Catch {
		entry, verdict := &source.Catch[i], recording.Verdict{Entry: i}
		switch {
		case chosen != nil && entry == chosen.CatchEntry:
			verdict.Taken, verdict.Why = true, fmt.Sprintf("it covers %04d, and takes %s", source.PC(at), what)
			outcome = fmt.Sprintf("the %s entry for %04d to %04d takes it", entry.Type, source.PC(entry.Start), source.PC(entry.End))
		case at < entry.Start || at >= entry.End:
			verdict.Why = fmt.Sprintf("it does not cover %04d", source.PC(at))
		case j != nil && (entry.Type == iseq.CatchEnsure || entry.Type.String() == jumpNames[j.kind]):
			verdict.Why = what + " is bound for another place"
		default:
			verdict.Why = fmt.Sprintf("a %s entry does not take %s", entry.Type, what)
		}
		if n.Verdicts = append(n.Verdicts, verdict); verdict.Taken {
			break
		}
	}
	if chosen == nil && j != nil && j.kind == jumpReturn && j.target == f {
		outcome = "this is the frame that it ends"
	}
	t.recorder.note(n, "%s reaches %s at %04d: %s", what, source.Label, source.PC(at), outcome)
}
