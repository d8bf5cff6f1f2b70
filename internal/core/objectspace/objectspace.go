// Package objectspace is what Ruby code can see of the collector, which is
// Go's: ObjectSpace with its weak maps and finalisers, and GC.
package objectspace

import (
	"slices"
	"weak"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	module := m.DefineModule("ObjectSpace")
	m.Methods(module, defineObjectSpace)
	module.DeferConstants(func() {
		installWeakMap(m)
		installWeakKeyMap(m)
	})
	installGC(m)
	m.Library.Kept = kept
}

func defineObjectSpace(c *vm.Methods) {
	c.ModuleFunction("each_object", vm.Ranged(0, 1, eachObject))
	c.ModuleFunction("garbage_collect", vm.WithKeywords(0, 0, gcStart))
	c.ModuleFunction("count_objects", vm.Ranged(0, 1, countObjects))
	c.ModuleFunction("define_finalizer", vm.Ranged(1, 2, defineFinalizer))
	c.ModuleFunction("undefine_finalizer", vm.Fixed1(undefineFinalizer))
	c.ModuleFunction("_id2ref", vm.Fixed1(idToReference))
}

func eachObject(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	wanted, ok := vm.Arg(args, 0).AsClass()
	if len(args) == 0 {
		wanted = t.Classes.BasicObject
	} else if !ok {
		return object.Nil, t.TypeError("class or module required")
	}
	var all []Value
	if !wanted.HasAncestor(t.Classes.Module) { // modules are listed, which is quicker and misses none
		all = slices.DeleteFunc(reachable(t), func(v Value) bool { return v.Is(object.KindClass) })
	}
	for _, module := range slices.Concat(t.Modules(), t.ExposedSingletons()) {
		if !module.IsHidden() {
			all = append(all, module.Value())
		}
	}
	all = slices.DeleteFunc(all, func(v Value) bool { return !t.IsA(v, wanted) })
	for _, v := range all {
		if _, err := t.Yield(v); err != nil {
			return object.Nil, err
		}
	}
	return object.Int(len(all)), nil
}

// countObjects gives the total of Go's heap, and the two types that can be counted.
func countObjects(t *vm.Thread, _ Value, args []Value) (Value, error) {
	counts, ok := vm.Arg(args, 0).AsHash()
	if !ok && !vm.Arg(args, 0).IsNil() {
		return object.Nil, t.TypeError("non-hash given")
	} else if !ok {
		counts = object.NewHash(4)
	}
	all := t.Modules()
	total := len(all)
	modules := len(slices.DeleteFunc(all, func(c *object.Class) bool { return !c.IsModule() }))
	return fill(t, counts, []figure{{"TOTAL", metric(liveObjects)}, {"FREE", 0}, {"T_CLASS", total - modules}, {"T_MODULE", modules}})
}

func idToReference(t *vm.Thread, _, id Value) (Value, error) {
	if err := t.WarnIn(vm.WarnDeprecated, "ObjectSpace._id2ref is deprecated and will be removed in Ruby 4.1"); err != nil {
		return object.Nil, err
	}
	n, err := t.ToInt(id)
	if err != nil || n&1 != 0 {
		return object.Int(n >> 1), err
	}
	for _, v := range [...]Value{object.Nil, object.True, object.False} {
		if t.ObjectID(v).Int() == n {
			return v, nil
		}
	}
	for _, v := range reachable(t) {
		if own, _ := t.Ivar(v, idObjectID); own == object.Int(n) {
			return v, nil
		}
	}
	return object.Nil, t.RangeError("%d is not id value", n)
}

// A reference does not keep its object alive. Two are equal if their objects are the same.
type reference struct {
	pointer   weak.Pointer[object.Header]
	immediate Value // Undef if there is a pointer
}

func refer(v Value) reference {
	if v.IsImmediate() {
		return reference{immediate: v}
	}
	return reference{weak.Make(v.Header()), object.Undef}
}

// value returns the object, or Undef once it has been collected.
func (r reference) value() Value {
	if h := r.pointer.Value(); h != nil {
		return h.Value()
	}
	return r.immediate
}
