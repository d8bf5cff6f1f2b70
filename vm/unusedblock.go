package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// noteBlockUse remembers the names of methods that use their block. Passing one
// to a namesake that does not is likely to be duck typing, and no mistake.
func (m *VM) noteBlockUse(name *object.Symbol) {
	if m.blockUsers == nil {
		m.blockUsers = map[*object.Symbol]bool{}
	}
	m.blockUsers[name] = true
}

func usesBlock(code *iseq.ISeq) bool { return code.Params.Has(iseq.UseBlock | iseq.HasBlock) }

func (m *VM) noteDefinition(def *definition) {
	if def.deferred != nil && def.deferred.MayUseBlock || def.deferred == nil && usesBlock(def.body.ISeq) {
		m.noteBlockUse(def.name)
	}
}

// noteBlockUses does that for each def in code, even one that will never run.
func (m *VM) noteBlockUses(code *iseq.ISeq) {
	if code.Type == iseq.Method && usesBlock(code) {
		m.noteBlockUse(object.Intern(code.Label))
	}
	for child := range code.Children() {
		m.noteBlockUses(child)
	}
}

// warnOfUnusedBlock warns, once for each method, that name on recv ignores the block that it is getting.
func (t *Thread) warnOfUnusedBlock(recv Value, name *object.Symbol) error {
	if t.Warnings&WarnStrictUnusedBlock == 0 && (!t.Verbose.Truthy() || t.blockUsers[name]) {
		return nil
	}
	class := t.ClassOf(recv)
	method := t.Resolve(t.FindMethod(class, name), class)
	if !method.Defined() || method.Def.Type != object.MethodISeq || name == idInitialize {
		return nil
	}
	code := codeOf(method.Def)
	if code.blockWarned || usesBlock(code.ISeq) {
		return nil
	}
	code.blockWarned = true
	return t.Warn("the block passed to '%s' defined at %s:%d may be ignored", Qualify(method, code.ISeq.Label), code.ISeq.Path, code.ISeq.FirstLine)
}
