// Package objspace adds to ObjectSpace what can be known of one object's memory.
package objspace

import (
	"strings"
	"unsafe"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// unsupported are the methods that describe CRuby's own heap, or need a hook in its allocator.
const unsupported = `memsize_of_all count_objects_size count_nodes count_symbols count_tdata_objects count_imemo_objects
	reachable_objects_from reachable_objects_from_root internal_class_of internal_super_of dump dump_all dump_shapes
	trace_object_allocations trace_object_allocations_start trace_object_allocations_stop trace_object_allocations_clear
	trace_object_allocations_debug_start allocation_sourcefile allocation_sourceline allocation_class_path
	allocation_method_id allocation_generation`

// Install defines the methods.
func Install(t *vm.Thread) error {
	t.Methods(t.Builtin("ObjectSpace"), func(c *vm.Methods) {
		c.ModuleFunction("memsize_of", vm.Fixed1(memsizeOf))
		for _, name := range strings.Fields(unsupported) {
			c.Singleton().NotImplemented(name, object.Public)
		}
	})
	return nil
}

// memsizeOf counts an object's header and contents, but not spare capacity.
func memsizeOf(t *vm.Thread, _, v vm.Value) (vm.Value, error) {
	const slot = int(unsafe.Sizeof(v))
	if v.IsImmediate() {
		return object.Int(0), nil
	}
	size := int(unsafe.Sizeof(object.Header{}))
	if s, ok := v.AsString(); ok {
		size = int(unsafe.Sizeof(*s)) + s.Len()
	} else if a, ok := v.AsArray(); ok {
		size = int(unsafe.Sizeof(*a)) + a.Len()*slot
	} else if h, ok := v.AsHash(); ok {
		size = int(unsafe.Sizeof(*h)) + h.Len()*2*slot
	} else if v.Is(object.KindBignum) {
		size += v.Big().BitLen() / 8
	}
	for range t.Ivars(v) {
		size += slot
	}
	return object.Int(size), nil
}
