package collection

import (
	"strconv"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// DefineStruct makes a built-in subclass of Struct, such as Process::Tms. It runs no hooks.
func DefineStruct(m *vm.VM, path string, members ...string) *object.Class {
	class, l := m.DefineClass(path, m.Builtin("Struct")), layoutType.New(m.Classes.BasicObject)
	m.Methods(class, l.defineStructClass)
	slots := make([]*object.Symbol, len(members))
	for i, member := range members {
		slots[i], l.members = object.Intern("member "+strconv.Itoa(i)), append(l.members, object.Intern(member))
		for j, kind := range [...]object.MethodType{object.MethodIvar, object.MethodAttrSet} {
			name := object.Intern(member + "="[:j])
			def := &object.Definition{Type: kind, OriginalName: name, Body: &vm.Attribute{Ivar: slots[i]}}
			class.SetMethod(name, &object.MethodEntry{Name: name, Owner: class, Def: def})
		}
	}
	l.blank, l.shape, class.Allocator = recordType.New(nil).Header, m.ShapeOf(slots), l.allocate
	m.SetIvar(&class.Header, idLayout, l.Value())
	return class
}
