package objectspace

import (
	"maps"
	"runtime"
	"slices"
	"weak"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A finalizer is what to call when one object has been collected.
type finalizer struct {
	target    reference
	callables []Value
	cleanup   runtime.Cleanup
}

// finalizers are found by the object's id, which is also what they are called with.
var finalizers = vm.NewState[map[int]*finalizer]()

var (
	idCall     = object.Intern("call")
	idObjectID = object.Intern("object_id") // the hidden variable of an object that has an id
)

func defineFinalizer(t *vm.Thread, _ Value, args []Value) (Value, error) {
	target, callable := args[0], vm.Arg(args, 1)
	if target.IsImmediate() {
		return object.Nil, t.ArgumentError("cannot define finalizer for %s", t.ClassName(target))
	}
	if err := t.CheckFrozen(target); err != nil {
		return object.Nil, err
	}
	if len(args) == 1 {
		if !t.BlockGiven() {
			return object.Nil, t.ArgumentError("tried to create Proc object without a block")
		}
		callable = t.BlockProc().Value()
	}
	if responds, err := t.RespondTo(callable, idCall, true); err != nil {
		return object.Nil, err
	} else if !responds {
		return object.Nil, t.ArgumentError("wrong type argument %s (should be callable)", t.ClassName(callable))
	}
	if kernel.ReceiverOf(callable) == target {
		if err := t.Warn("finalizer references object to be finalized"); err != nil {
			return object.Nil, err
		}
	}
	f := finalizerOf(t.VM, target)
	for _, known := range f.callables {
		if same, err := t.Equal(known, callable); same || err != nil {
			return object.NewArray(object.Int(0), known).Value(), err
		}
	}
	f.callables = append(f.callables, callable)
	return object.NewArray(object.Int(0), callable).Value(), nil
}

func finalizerOf(m *vm.VM, target Value) *finalizer {
	table, id := finalizers.Of(m), m.ObjectID(target).Int()
	if *table == nil {
		*table, *kernel.CopyHook.Of(m) = map[int]*finalizer{}, copyFinalizer
	}
	if (*table)[id] == nil {
		owner := weak.Make(m) // the VM leads to target, which would then never be collected
		collected := func(id int) {
			if m := owner.Value(); m != nil {
				m.Post(func(t *vm.Thread) error { return finalize(t, id) })
			}
		}
		(*table)[id] = &finalizer{target: refer(target), cleanup: runtime.AddCleanup(target.Header(), collected, id)}
	}
	return (*table)[id]
}

func copyFinalizer(m *vm.VM, dup, original Value) {
	if id, has := m.Ivar(original, idObjectID); has {
		if f := (*finalizers.Of(m))[id.Int()]; f != nil {
			finalizerOf(m, dup).callables = slices.Clone(f.callables)
		}
	}
}

func undefineFinalizer(t *vm.Thread, _, target Value) (Value, error) {
	err := t.CheckFrozen(target)
	if err == nil {
		takeFinalizer(t.VM, t.ObjectID(target).Int())
	}
	return target, err
}

func takeFinalizer(m *vm.VM, id int) []Value {
	table := *finalizers.Of(m)
	f := table[id]
	if f == nil {
		return nil
	}
	f.cleanup.Stop()
	delete(table, id)
	return f.callables
}

// finalize calls the finalisers of one object. Their exceptions end in a warning.
func finalize(t *vm.Thread, id int) error {
	for _, callable := range takeFinalizer(t.VM, id) {
		_, err := t.Call(callable, idCall, object.Int(id))
		e, raised := err.(*vm.Exception)
		if !raised && err != nil {
			return err
		}
		if raised && !t.Verbose.IsNil() && !t.IsA(e.Value(), t.Classes.SystemExit) {
			if err := t.Warn("Exception in finalizer %s", t.Describe(callable)); err != nil {
				return err
			}
			kernel.Report(t, e)
		}
	}
	return nil
}

// finalizeCollected does now what the cleanups of a collection would do soon.
func finalizeCollected(t *vm.Thread) error {
	table := *finalizers.Of(t.VM)
	for _, id := range slices.Sorted(maps.Keys(table)) {
		if f := table[id]; f != nil && f.target.value().IsUndef() {
			if err := finalize(t, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// RunFinalizers calls the finalisers of all objects, living or not, as a program ends.
func RunFinalizers(t *vm.Thread) {
	for table := finalizers.Of(t.VM); len(*table) > 0; { // one may define another
		for _, id := range slices.Sorted(maps.Keys(*table)) {
			_ = finalize(t, id) // there is nothing left for a jump to end
		}
	}
}

// DropFinalizers forgets every finaliser, so that none keeps a closed VM alive.
func DropFinalizers(m *vm.VM) {
	for _, f := range *finalizers.Of(m) {
		f.cleanup.Stop()
	}
	clear(*finalizers.Of(m))
}
