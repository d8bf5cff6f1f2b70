// Package twin holds the Ruby forms of the hottest built-in iterators; vm/twin.go
// says how they stand in for Go methods. A method's row declares that it has one:
//
//	c.Define("each", vm.Fixed0(arrayEach).Twin(twin.Always))
//
// Its twin is the def of the same class, first name and number of arguments in
// always.rb or hot.rb. Invariant: no program can tell the two apart, and
// spec/native/twins.rb compares them.
package twin

import (
	_ "embed" // for the Ruby files
	"sync"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var (
	//go:embed always.rb
	alwaysSource []byte
	//go:embed hot.rb
	hotSource []byte

	always = sync.OnceValue(func() map[key]*iseq.ISeq { return compile(alwaysSource) })
	hot    = sync.OnceValue(func() map[key]*iseq.ISeq { return compile(hotSource) })
)

type key struct {
	owner, name string
	singleton   bool
	argc        int
}

// Always is for a twin that the interpreter gains from, too: its loop stays in one exec.
func Always(t *vm.Thread, call vm.TwinCall) *iseq.ISeq {
	if form := find(t, call, always); form != nil {
		return form
	}
	return WhenHot(t, call) // for another number of arguments
}

// WhenHot is for a twin that is worth having only where it will be compiled.
func WhenHot(t *vm.Thread, call vm.TwinCall) *iseq.ISeq {
	if !call.Hot || t.Redefined(vm.OperatorCompare) { // some compare numbers with no call
		return nil
	}
	return find(t, call, hot)
}

func find(t *vm.Thread, call vm.TwinCall, twins func() map[key]*iseq.ISeq) *iseq.ISeq {
	if !serves(t, call) {
		return nil
	}
	owner := call.Method.Owner
	attached, singleton := owner.Attached().AsClass()
	if singleton {
		owner = attached
	}
	return twins()[key{owner.Name().View(), call.Method.Def.OriginalName.Name(), singleton, int(call.Site.Argc)}]
}

var idCompare, idEach = object.Intern("<=>"), object.Intern("each")

// serves reports whether the twins of the method's owner are written for such a receiver and block.
func serves(t *vm.Thread, call vm.TwinCall) bool {
	classes, class := &t.Classes, call.Class
	switch owner := call.Method.Owner; {
	case owner == classes.Comparable: // for a <=> in Ruby, which can then be inlined
		return call.Site.Block == nil && !t.HasBuiltin(class, idCompare)
	case call.Site.Block == nil:
		return false
	case owner == classes.Enumerable: // for an each that yields one value at a time
		return (class == classes.Array || class == classes.Range) && t.HasBuiltin(class, idEach)
	case owner == classes.Numeric:
		return class == classes.Integer
	default:
		return owner == classes.Kernel || owner == class
	}
}

func compile(source []byte) map[key]*iseq.ISeq {
	file, err := compiler.Compile(source, compiler.Options{Kind: compiler.Top, Path: "<internal:twin>"})
	if err != nil {
		panic(err)
	}
	twins := map[key]*iseq.ISeq{}
	for _, class := range file.ISeq.Insns {
		if class.Op != insns.DefineClass {
			continue
		}
		for _, def := range class.Child().Insns {
			if def.Op == insns.DefineMethod || def.Op == insns.DefineSMethod {
				twins[key{class.Name(), def.Name(), def.Op == insns.DefineSMethod, def.Child().Params.Lead}] = def.Child()
			}
		}
	}
	return twins
}
