package recorder

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// maxNotes bounds one step, in which a Go method may make any number of calls.
const maxNotes = 24

// note adds to what the running step does, if there is room.
func (r *Recorder) note(n recording.Note, format string, args ...any) {
	if r.step != nil && len(r.step.Notes) >= maxNotes {
		r.step.Dropped++
	} else {
		r.insist(n, format, args...)
	}
}

// insist is note for what no step has many of, and must not lose.
func (r *Recorder) insist(n recording.Note, format string, args ...any) {
	if r.step != nil {
		n.Text = fmt.Sprintf(format, args...)
		r.step.Notes = append(r.step.Notes, n)
	}
}

// Watches implements vm.Observer.
func (r *Recorder) Watches(t *vm.Thread) bool { return !r.skips(t.RubyFrame()) }

// noteInstruction says what is known before an instruction runs. It asks any inline cache, without changing it.
func (r *Recorder) noteInstruction(t *vm.Thread, event *vm.Event) {
	f := event.Frame()
	o, in := f.PC(), &event.ISeq.Insns[event.Index]
	if event.ISeq.Type == iseq.Rescue {
		r.noteRescue(event)
	}
	if int(o.At) != event.Index || o.Insn != in.Op {
		return
	}
	n := recording.Note{Reason: cacheEmpty}
	switch {
	case o.Fast == vm.OpLeave:
		v := r.show(f.At(o.A))
		r.note(recording.Note{Kind: recording.NoteReturn, Value: v}, "%s returns %s", labelOf(event.ISeq), v)
		return
	case o.Fast == vm.OpGetIvar || o.Fast == vm.OpSetIvar:
		r.askIvarCache(t, &n, (*vm.IvarCache)(o.Data), f.Self())
	case o.Fast == vm.OpGetConstant:
		r.askConstantCache(&n, (*vm.ConstantCache)(o.Data), in.Path(), f.CurrentCREF())
	case in.Op == insns.GetClassVariable:
		r.askCvarCache(t, &n, (*vm.CvarCache)(o.Data), f.CurrentCREF())
	case (in.Op == insns.InvokeSuper || in.Op == insns.InvokeSuperForward) && f.RunningMethod() != nil:
		r.askSuperCache(&n, (*vm.CallSite)(o.Data), f.RunningMethod())
	default:
		return
	}
	r.noteCache(n, f, o)
}

// Found implements vm.Observer: it describes the walk along the ancestors.
func (r *Recorder) Found(t *vm.Thread, lookup vm.Lookup) {
	name, entry, method, from := nameOf(lookup.Name), lookup.Entry, lookup.Method, lookup.From
	class := t.ClassOf(lookup.Receiver)
	if from == nil && (method.Builtin || !method.Defined()) || class.IsHidden() { // between built-ins
		return
	}
	r.follow(t)
	n, link := recording.Note{Kind: recording.NoteCall, Name: name, Class: r.ref(class.Value()).Object, Refined: entry != method}, class.FirstLink()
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
	r.follow(t)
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

// Defining implements vm.Observer.
func (r *Recorder) Defining(t *vm.Thread, class *object.Class, name *object.Symbol, entry *object.MethodEntry) {
	r.follow(t)
	r.touched = append(r.touched, class.Value())
	n := recording.Note{Kind: recording.NoteDefine, Name: nameOf(name), Owner: r.showModule(class), Class: r.ref(class.Value()).Object}
	if entry == nil {
		r.note(n, "%s is removed from %s", n.Name, n.Owner)
		return
	}
	n.Type = entry.Def.Type.String()
	owner := n.Owner
	if class.IsSingleton() {
		owner += ", the singleton class of " + r.brief(class.Attached())
	}
	r.note(n, "%s goes into %s, as a %s %s entry", n.Name, owner, entry.Visibility, n.Type)
}
