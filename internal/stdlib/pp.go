package stdlib

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// installPP defines PP.inspecting(object) { }. While the block runs, an inspect
// method that comes back to the object shows it as "[...]" or the like.
func installPP(t *vm.Thread) error {
	printer := t.DefineClass("PP", t.DefineClass("PrettyPrint", t.Classes.Object))
	t.Methods(printer, func(c *vm.Methods) { c.Singleton().Define("inspecting", vm.Fixed1(inspecting)) })
	return nil
}

func inspecting(t *vm.Thread, _, v vm.Value) (vm.Value, error) {
	return t.Recursive(object.Intern("inspect"), v, object.Nil, func(bool) (vm.Value, error) { return t.Yield() })
}
