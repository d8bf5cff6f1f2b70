package recorder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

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
		names = append(names, nameOf(name))
	}
	n.Name, n.Key, n.Hit = nameOf(cache.Name), "the shape ["+strings.Join(names, " ")+"]", cache.Find(self.Header()) != nil
	if cache.Shapes() != nil {
		n.Reason = "it knows only other shapes"
	}
}

func (r *Recorder) askConstantCache(n *recording.Note, cache *vm.ConstantCache, path iseq.ConstPath, cref *vm.CREF) {
	n.Name, n.Key, n.Hit = sourcetext.Decode(strings.Join(path, "::"), r.encoding), "its names", cache.Guards != nil
	for cref.ByBlock() && cref.Parent() != nil {
		cref = cref.Parent()
	}
	if cache.CREF != nil && cache.CREF != cref {
		n.Hit, n.Reason = false, "it was filled under another CREF"
	}
	if i := slices.IndexFunc(cache.Guards, (*object.ConstantGuard).Broken); i >= 0 {
		change := r.changedAt[cache.Guards[i]]
		n.Hit, n.Reason, n.Cause = false, "a constant named "+nameOf(cache.Guards[i].Name)+" was changed at "+change.place, change.step
	}
}

func (r *Recorder) askCvarCache(t *vm.Thread, n *recording.Note, cache *vm.CvarCache, cref *vm.CREF) {
	class, _ := cref.ClassVariableBase()
	n.Name, n.Key, r.readsCvars = nameOf(cache.Name), r.showModule(class), true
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

// askSuperCache follows vm's sendSuper. The key is the running method, since that decides where the lookup goes on.
func (r *Recorder) askSuperCache(n *recording.Note, site *vm.CallSite, running *object.Callable) {
	place := func(method *object.Callable) string {
		if host := method.Link.Host(); host != method.Owner {
			return r.qualified(method) + " in " + r.showModule(host)
		}
		return r.qualified(method)
	}
	n.Name, n.Key = "super", place(running)
	switch {
	case running.Owner.Refinement != nil || running.Def.Type == object.MethodBMethod:
		n.Reason = "it is not used in a refinement or under define_method"
	case site.Overriding == nil:
	case site.Overriding != running:
		n.Reason = "it was filled in another method entry, " + place(site.Overriding)
	case site.Cache.Found.Stale():
		change := r.changedAt[site.Cache.Found]
		n.Reason, n.Cause = "what it held was invalidated at "+change.place, change.step
	default:
		n.Hit = true
	}
}

func (r *Recorder) qualified(method *object.Callable) string {
	return sourcetext.Repair(vm.Qualify(method, method.Name.Name()), iseq.Encoding(method.Name.Encoding().Name()))
}

// AskingCache implements vm.Observer.
func (r *Recorder) AskingCache(t *vm.Thread, f *vm.Frame, class *object.Class) {
	r.follow(t)
	o := f.PC()
	site := (*vm.CallSite)(o.Data)
	n := recording.Note{Name: nameOf(site.Name), Key: r.showModule(class), Hit: site.Find(class) != nil, Reason: cacheEmpty}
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

// checkClassVariables stands in for a report, which the VM does not make of these.
func (r *Recorder) checkClassVariables() {
	if epoch := r.vm.ClassVariableEpoch(); epoch != r.cvarEpoch {
		r.cvarEpoch = epoch
		r.noteInvalidation(&r.vm.Space)
	}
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
		n.Name = nameOf(changed.Name)
		r.note(n, "every cache of a constant named %s is invalidated", n.Name)
	case *object.Space:
		if r.readsCvars {
			r.note(n, "every cache of a class variable is invalidated")
		}
	case *object.Callable:
		if changed.Def == nil {
			return
		}
		n.Name = nameOf(changed.Name)
		if refinement := changed.Owner.Refinement; refinement != nil {
			r.note(n, "%s of %s is replaced, but no call's cache is invalidated: they hold the REFINED entry in %s, which leads to the refinement anew at each call",
				n.Name, r.showModule(changed.Owner), r.showModule(refinement.Target))
		} else {
			r.note(n, "every cache that holds %s is invalidated", r.qualified(changed))
		}
	}
}
