package vm

import (
	"maps"
	"slices"

	"github.com/garv-vm/garv/object"
)

// A refinement leaves its target nearly alone: it only wraps the target's entry
// for each refined name in a REFINED entry. A call that finds one asks the
// caller's CREF which refinements are active, and falls back on the original.

// A refinementTable maps a refined class to its active refinements, latest first.
// CREFs share one, so it is copied before a change. A nil table is empty.
type refinementTable struct {
	targets []*object.Class // in the order that they were added
	active  map[*object.Class][]*object.Class
}

func (table *refinementTable) of(target *object.Class) []*object.Class {
	if table == nil {
		return nil
	}
	return table.active[target]
}

func (table *refinementTable) copy() *refinementTable {
	if table == nil {
		return &refinementTable{active: map[*object.Class][]*object.Class{}}
	}
	return &refinementTable{slices.Clone(table.targets), maps.Clone(table.active)}
}

func (table *refinementTable) add(refinement *object.Class) {
	target := refinement.Refinement.Target
	if table.active[target] == nil {
		table.targets = append(table.targets, target)
	}
	if !slices.Contains(table.active[target], refinement) {
		table.active[target] = append([]*object.Class{refinement}, table.active[target]...)
	}
}

// refiner is what a module that has called refine keeps.
type refiner struct {
	refinements []*object.Class
	active      *refinementTable // inside its refine blocks; all of them see each addition
}

// Refinements implements Module#refinements.
func (m *VM) Refinements(module *object.Class) []*object.Class {
	if r, ok := module.Refiner.(*refiner); ok {
		return r.refinements
	}
	return nil
}

// Refine implements Module#refine, and returns the refinement.
func (t *Thread) Refine(module, target *object.Class, b *Block) (*object.Class, error) {
	if module.Refiner == nil {
		module.Refiner = &refiner{active: (*refinementTable)(nil).copy()}
	}
	r := module.Refiner.(*refiner)
	i := slices.IndexFunc(r.refinements, func(c *object.Class) bool { return c.Refinement.Target == target })
	if i < 0 {
		refinement := t.NewModule(t.Classes.Refinement)
		refinement.Refinement = &object.Refinement{Target: target, DefinedIn: module}
		i, r.refinements = len(r.refinements), append(r.refinements, refinement)
	}
	cref := b.cref().push(r.refinements[i], true)
	for _, outer := range slices.Backward(cref.Refinements()) {
		r.active.add(outer)
	}
	r.active.add(r.refinements[i])
	cref.refinements = r.active
	_, err := t.runBlock(b, Args{}, blockContext{self: r.refinements[i].Value(), cref: cref})
	return r.refinements[i], err
}

// Using activates the refinements of module for the rest of the calling body.
// Methods defined before keep the CREF that they had.
func (t *Thread) Using(module *object.Class) {
	owner := t.RubyFrame().crefOwner()
	cref := owner.cref.copy()
	for _, ancestor := range slices.Backward(slices.Collect(module.Ancestors())) {
		for _, refinement := range t.Refinements(ancestor) {
			cref.refinements = cref.refinements.copy()
			cref.refinements.add(refinement)
		}
	}
	owner.cref = cref
}

// Refinements returns the refinements that are active under c.
func (c *CREF) Refinements() []*object.Class {
	var active []*object.Class
	for _, target := range c.refinements.copy().targets {
		active = append(active, c.refinements.of(target)...)
	}
	return active
}

// markRefined wraps the entry for name in target, once.
func (t *Thread) markRefined(target *object.Class, name *object.Symbol) {
	original := target.OwnMethod(name)
	if original == nil || original.Def.Type != object.MethodRefined {
		t.storeEntry(target, name, refinedEntry(target, name, original))
	}
}

func refinedEntry(target *object.Class, name *object.Symbol, original *object.MethodEntry) *object.MethodEntry {
	return &object.MethodEntry{Name: name, Owner: target, Def: &object.Definition{Type: object.MethodRefined, OriginalName: name, Original: original}}
}

// ResolveRefinements returns the method that a lookup's result stands for under
// cref, which may be nil. Only a REFINED entry is changed.
func (t *Thread) ResolveRefinements(method *object.Callable, cref *CREF) *object.Callable {
	if method.Def == nil || method.Def.Type != object.MethodRefined {
		return method
	}
	return t.resolveRefined(method, cref, nil)
}

// resolveRefined considers only the refinements after running, if that is among them.
func (t *Thread) resolveRefined(method *object.Callable, cref *CREF, running *object.Class) *object.Callable {
	for method.Def != nil && method.Def.Type == object.MethodRefined {
		if cref != nil {
			active := cref.refinements.of(method.Owner)
			for _, refinement := range active[slices.Index(active, running)+1:] {
				if refined := t.FindMethod(refinement, method.Name); refined.Def != nil {
					return refined
				}
			}
		}
		if method.Def.Original == nil {
			method = t.FindMethodFrom(method.Link.Next(), method.Name)
			continue
		}
		if method.Behind == nil {
			method.Behind = &object.Callable{MethodEntry: *method.Def.Original, Link: method.Link}
		}
		method = method.Behind
	}
	return method
}

// refinedSymbolProc is Symbol#to_proc for &:name where refinements are active.
func (t *Thread) refinedSymbolProc(name *object.Symbol, cref *CREF) *Proc {
	return NewProc(true, 1, Unlimited, func(t *Thread, args []Value) (Value, error) {
		if len(args) == 0 {
			return object.Nil, t.ArgumentError("no receiver given")
		}
		return t.CallPublic(args[0], name, t.Forward(args[1:]), cref)
	})
}

// ImportMethod copies a method written in Ruby into a refinement, where it sees
// the refinements of the calling code. It reports false for any other method.
func (t *Thread) ImportMethod(refinement *object.Class, entry *object.MethodEntry) (bool, error) {
	body, ok := entry.Def.Body.(*methodBody)
	if !ok {
		return false, nil
	}
	cref := body.cref.copy()
	cref.refinements = t.CallerCREF().refinements
	def := &object.Definition{Type: object.MethodISeq, OriginalName: entry.Name, Body: &methodBody{&definition{body: newCode(body.code().ISeq)}, cref}}
	return true, t.AddMethod(refinement, entry.Name, def, entry.Visibility)
}
