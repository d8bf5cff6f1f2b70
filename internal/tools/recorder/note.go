package recorder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// maxNotes bounds one step, in which a Go method may make any number of calls.
const maxNotes = 24

func (r *Recorder) note(n recording.Note, format string, args ...any) {
	if r.step != nil && len(r.step.Notes) < maxNotes {
		n.Text = fmt.Sprintf(format, args...)
		r.step.Notes = append(r.step.Notes, n)
	}
}

// Watches implements vm.Observer.
func (r *Recorder) Watches(t *vm.Thread) bool { return !r.skips(t.RubyFrame()) }

// noteInstruction asks the inline cache of the op that f is about to run, without changing it.
func (r *Recorder) noteInstruction(t *vm.Thread, f *vm.Frame, index int) {
	o, in := f.PC(), &f.Code().ISeq.Insns[index]
	if int(o.At) != index || o.Insn != in.Op {
		return
	}
	n := recording.Note{Reason: cacheEmpty}
	switch {
	case o.Fast == vm.OpLeave:
		v := r.show(f.At(o.A))
		r.note(recording.Note{Kind: recording.NoteReturn, Value: v}, "%s returns %s", f.Code().ISeq.Label, v)
		return
	case o.Fast == vm.OpGetIvar || o.Fast == vm.OpSetIvar:
		r.askIvarCache(t, &n, (*vm.IvarCache)(o.Data), f.Self())
	case o.Fast == vm.OpGetConstant:
		r.askConstantCache(&n, (*vm.ConstantCache)(o.Data), in.Path())
	case in.Op == insns.GetClassVariable:
		r.askCvarCache(t, &n, (*vm.CvarCache)(o.Data), f.CurrentCREF())
	default:
		return
	}
	r.noteCache(n, f, o)
}

const cacheEmpty = "it is still empty"

// noteCache names the instruction, which need not be the running step's: a to_proc may have run since.
func (r *Recorder) noteCache(n recording.Note, f *vm.Frame, o *vm.Op) {
	n.Code, n.Index = r.codeID(f.Code().ISeq), int(o.At)
	n.Kind = recording.NoteCache
	if n.Hit {
		n.Reason, n.Cause = "", 0
		r.note(n, "the cache for %s hits on %s", n.Name, n.Key)
	} else {
		r.note(n, "the cache for %s misses on %s: %s", n.Name, n.Key, n.Reason)
	}
}

func (r *Recorder) askIvarCache(t *vm.Thread, n *recording.Note, cache *vm.IvarCache, self Value) {
	var names []string
	for name := range t.Ivars(self) {
		names = append(names, name.Name())
	}
	n.Name, n.Key, n.Hit = cache.Name.Name(), "the shape ["+strings.Join(names, " ")+"]", cache.Find(self.Header()) != nil
	if cache.Shapes() != nil {
		n.Reason = "it knows only other shapes"
	}
}

func (r *Recorder) askConstantCache(n *recording.Note, cache *vm.ConstantCache, path iseq.ConstPath) {
	n.Name, n.Key, n.Hit = strings.Join(path, "::"), "its names", cache.Guards != nil
	if i := slices.IndexFunc(cache.Guards, (*object.ConstantGuard).Broken); i >= 0 {
		change := r.changedAt[cache.Guards[i]]
		n.Hit, n.Reason, n.Cause = false, "a constant of that name was changed at "+change.place, change.step
	}
}

func (r *Recorder) askCvarCache(t *vm.Thread, n *recording.Note, cache *vm.CvarCache, cref *vm.CREF) {
	class, _ := cref.ClassVariableBase()
	n.Name, n.Key, r.readsCvars = cache.Name.Name(), r.showModule(class), true
	switch change := r.changedAt[&t.Space]; {
	case cache.Class == nil:
	case cache.Class != class:
		n.Reason = "it knows only " + r.showModule(cache.Class)
	case cache.Epoch != t.ClassVariableEpoch():
		n.Reason, n.Cause = "class variables or ancestors were changed at "+change.place, change.step
	default:
		n.Hit = true
	}
}

// AskingCache implements vm.Observer.
func (r *Recorder) AskingCache(_ *vm.Thread, f *vm.Frame, class *object.Class) {
	o := f.PC()
	site := (*vm.CallSite)(o.Data)
	n := recording.Note{Name: site.Name.Name(), Key: r.showModule(class), Hit: site.Find(class) != nil, Reason: cacheEmpty}
	var others []string
	for cache := &site.Cache; cache != nil && cache.Class != nil; cache = cache.Next {
		if cache.Class == class {
			change := r.changedAt[cache.Found]
			n.Reason, n.Cause = "what it held was invalidated at "+change.place, change.step
			break
		}
		others = append(others, r.showModule(cache.Class))
		n.Reason = "it knows only " + strings.Join(others, ", ")
	}
	r.noteCache(n, f, o)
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
			r.note(n, "every cache that holds %s is invalidated", vm.Qualify(changed, n.Name))
		}
	}
}

// Found implements vm.Observer: it describes the walk along the ancestors.
func (r *Recorder) Found(t *vm.Thread, lookup vm.Lookup) {
	name, entry, method, from := lookup.Name, lookup.Entry, lookup.Method, lookup.From
	class := t.ClassOf(lookup.Receiver)
	if from == nil && (method.Builtin || !method.Defined()) || class.IsHidden() { // between built-ins
		return
	}
	n, link := recording.Note{Kind: recording.NoteCall, Name: name.Name()}, class.FirstLink()
	if running := from.RunningMethod(); lookup.Flags&iseq.Super != 0 && running != nil && running.Owner.Refinement == nil {
		link = running.Link.Next()
	}
	for ; link != nil; link = link.Next() {
		n.Walk = append(n.Walk, r.showModule(link.Module()))
		if link == entry.Link {
			break
		}
	}
	if !method.Defined() {
		r.note(n, "%s is not found in %s", name, strings.Join(n.Walk, ", "))
		return
	}
	n.Owner, n.Type = r.showModule(method.Owner), method.Def.Type.String()
	text := fmt.Sprintf("%s is found in %s, as a %s %s entry", name, n.Owner, method.Visibility, n.Type)
	if fn, ok := method.Def.Body.(*vm.CFunc); ok {
		text += fmt.Sprint(" of arity ", fn.Arity())
	}
	if method.Owner.Refinement != nil {
		n.Refinement = n.Owner
		text += "; a REFINED entry in " + r.showModule(method.Owner.Refinement.Target) + " has led there through the caller's CREF"
	} else if entry != method {
		text += ", behind a REFINED entry whose refinements are not active here"
	}
	r.note(n, "%s", text)
}

// PassingBlock implements vm.Observer.
func (r *Recorder) PassingBlock(t *vm.Thread, v Value) {
	how := "is asked for to_proc, and the Proc becomes the block"
	if _, isProc := vm.AsProc(v); isProc {
		how = "is a Proc already, and becomes the block as it is"
	} else if v.IsNil() {
		how = "passes no block"
	} else if v == t.BlockProxy() {
		how = "passes this method's own block on, and no Proc is made"
	} else if v.Is(object.KindSymbol) {
		how = "becomes a block that calls the method of that name on its first argument"
	}
	r.note(recording.Note{Kind: recording.NoteBlock, Value: r.show(v)}, "&%s %s", r.show(v), how)
}

// Unwinding implements vm.Observer: it says how each catch entry of f has been judged.
func (r *Recorder) Unwinding(_ *vm.Thread, f *vm.Frame, u vm.Unwinding) {
	what, source, at := "the exception", f.Code().ISeq, int(f.PC().At)
	if u.Jump != "" {
		what = "the " + u.Jump
	}
	n := recording.Note{Kind: recording.NoteCatch, Code: r.codeID(source), Index: at, Env: int(r.vm.EnvID(&f.Env))}
	outcome := "no entry applies, so the frame is popped"
	for i := range source.Catch {
		entry, verdict := &source.Catch[i], recording.Verdict{Entry: i}
		switch {
		case entry == u.Taken:
			verdict.Taken, verdict.Why = true, fmt.Sprintf("it covers %04d, and takes %s", source.PC(at), what)
			outcome = fmt.Sprintf("the %s entry for %04d to %04d takes it", entry.Type, source.PC(entry.Start), source.PC(entry.End))
		case at < entry.Start || at >= entry.End:
			verdict.Why = fmt.Sprintf("it does not cover %04d", source.PC(at))
		case u.Jump != "" && (entry.Type == iseq.CatchEnsure || entry.Type.String() == u.Jump):
			verdict.Why = what + " is bound for another place"
		default:
			verdict.Why = fmt.Sprintf("a %s entry does not take %s", entry.Type, what)
		}
		n.Verdicts = append(n.Verdicts, verdict)
		if verdict.Taken {
			break
		}
	}
	if u.Taken == nil && u.Target {
		outcome = "this is the frame that it ends"
	}
	r.note(n, "%s reaches %s at %04d: %s", what, source.Label, source.PC(at), outcome)
}

// Defining implements vm.Observer.
func (r *Recorder) Defining(*vm.Thread, *object.Class, *object.Symbol, *object.MethodEntry) {}
