// Package psych joins package yaml to Ruby: it tells a handler the events of a
// text, builds Psych::Nodes, and is Psych::Emitter. lib/psych.rb has the rest.
package psych

import (
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines Psych and the classes that Go makes or implements.
func Install(t *vm.Thread) error {
	t.DefineModule("Psych")
	t.DefineModule("Psych::Nodes")
	node := t.DefineClass("Psych::Nodes::Node", t.Classes.Object)
	for _, name := range [...]string{"Stream", "Document", "Sequence", "Mapping", "Scalar", "Alias"} {
		t.DefineClass("Psych::Nodes::"+name, node)
	}
	t.Methods(t.DefineClass("Psych::ClassLoader", t.Classes.Object), func(c *vm.Methods) { c.Private("class_at", vm.Fixed1(classAt)) })
	defineReader(t, t.DefineClass("Psych::Reader", t.Classes.Object))
	defineEmitter(t, t.DefineClass("Psych::Emitter", t.DefineClass("Psych::Handler", t.Classes.Object)))
	return nil
}

// classAt returns the class or module with a full name, or nil. Unlike
// const_get it reaches private constants, since their instances can be dumped.
func classAt(t *vm.Thread, _, path Value) (Value, error) {
	s, err := t.ToStr(path)
	if err != nil {
		return object.Nil, err
	}
	scope := t.Classes.Object
	for name := range strings.SplitSeq(s.String(), "::") {
		v, err := t.FindConstant(scope, object.Intern(name), vm.SearchAncestors)
		if err != nil || v.IsUndef() {
			return object.Nil, err
		}
		var ok bool
		if scope, ok = v.AsClass(); !ok {
			return object.Nil, t.TypeError("%s does not refer to class/module", s.String())
		}
	}
	return scope.Value(), nil
}
