package vm

import (
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// A note is what the native tier knows of one op. The interpreter observes an
// op's operands only the first time that it runs; after that, the profile grows
// from the guards that fail.
type note struct {
	live          uint32 // bit i is set if position i of the stack is in its slot; deeper ones all are
	pairs         pairSet
	shapes        *[]object.ShapeID
	names         *[]*object.Symbol // that Kernel#send has been given
	blamed        uint8             // how often its guards have ended a unit
	merge         bool              // jumps lead here
	ran           bool
	unpredictable bool // when a guard fails, call Go and go on, instead of leaving
	needsFrames   bool // a leaf call will not do
}

const maxShapes, maxNames = 8, 32

// A sort is as much of a value's type as chooses an operator's fast path.
type sort uint8

const (
	sortInt sort = iota
	sortFloat
	sortObject // what has no fast path; on the right, anything but a number
	sortArray
	sortFalsy
	sortSymbol
	sortString
	sortCore // another core class, whose fast paths are in Go
	numSorts
)

func sortOf(v Value) sort {
	switch {
	case v.IsInt():
		return sortInt
	case v.IsFloat():
		return sortFloat
	case !v.Truthy():
		return sortFalsy
	case v.Header().OwnClass() != nil:
		return sortObject
	case v.Is(object.KindArray):
		return sortArray
	case v.Is(object.KindSymbol):
		return sortSymbol
	case v.Is(object.KindString):
		return sortString
	}
	return sortCore
}

// A pairSet holds the sorts of left and right operand that an op has met.
type pairSet uint32

func pairOf(left, right sort) pairSet { return 1 << (3*left + min(right, sortObject)) }

func (c *code) indexOf(o *op) int {
	return int((uintptr(unsafe.Pointer(o)) - uintptr(unsafe.Pointer(&c.ops[0]))) / uintptr(opSize))
}

func (c *code) noteOf(o *op) *note { return &c.notes[c.indexOf(o)] }

// site returns the call site of o, or nil if it has none.
func (o *op) site() *callSite {
	if o.fast >= firstOperator || o.fast == opSend || o.fast == opSuper || o.fast == opYield || o.fast == opToString || o.insn == insns.OptNew || o.insn == insns.Send || o.insn == insns.OptSendWithoutBlock {
		return (*callSite)(o.data)
	}
	return nil
}

func (t *Thread) firstRun(f *frame, o *op) {
	f.pc, f.code.noteOf(o).ran, o.code = o, true, t.opcodeFor(f.code, o)
	t.observe(f, o)
}

// observe adds the operands that o is about to get to its profile.
func (t *Thread) observe(f *frame, o *op) {
	n, site := f.code.noteOf(o), o.site()
	switch {
	case o.fast == opGetIvar || o.fast == opSetIvar || o.insn == insns.DefinedIvar:
		n.addShape(f.self())
	case site != nil && o.insn != insns.OptNew:
		recv := *slot(f.slots, o.a)
		n.pairs |= pairOf(sortOf(recv), sortOf(o.right(f.slots)))
		if cache := site.find(t.ClassOf(recv)); cache != nil && (cache.ivar != nil || cache.found.Visibility == object.Protected) {
			n.addShape(recv)
		}
		if site.argc > 0 && (site.name == idSend || site.name == idBasicSend) {
			n.addName(o.right(f.slots))
		}
	case o.insn == insns.NewRange || o.insn == insns.OptNewArraySend && o.b >= 2:
		n.pairs |= pairOf(sortOf(*slot(f.slots, o.a)), sortOf(o.second(f)))
	case o.insn == insns.OptCaseDispatch || o.insn == insns.ExpandArray || o.insn == insns.SplatArray:
		n.pairs |= pairOf(sortOf(*slot(f.slots, o.a)), sortObject)
	}
}

func (n *note) addShape(v Value) {
	if n.shapes == nil {
		n.shapes = new([]object.ShapeID)
	}
	if h := v.Header(); h != nil && len(*n.shapes) < maxShapes && !slices.Contains(*n.shapes, h.Shape()) {
		*n.shapes = append(*n.shapes, h.Shape())
	}
}

var idSend, idBasicSend = object.Intern("send"), object.Intern("__send__")

func (n *note) addName(v Value) {
	if n.names == nil {
		n.names = new([]*object.Symbol)
	}
	if name, ok := v.AsSymbol(); ok && len(*n.names) < maxNames && !slices.Contains(*n.names, name) {
		*n.names = append(*n.names, name)
	}
}

// shapesFor lists the shapes that the op has met, by its note and by an inline cache.
func (n *note) shapesFor(cache *ivarCache) (shapes []object.ShapeID) {
	for _, entry := range cache.entries {
		if entry.shape != noShape {
			shapes = append(shapes, entry.shape)
		}
	}
	if n.shapes != nil {
		for _, shape := range *n.shapes {
			if !slices.Contains(shapes, shape) {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

// saturated reports whether o has met more shapes or classes than a profile holds.
func (n *note) saturated(o *op) bool {
	return n.shapes != nil && len(*n.shapes) == maxShapes || o.site() != nil && o.site().megamorphic()
}

func (site *callSite) megamorphic() bool {
	n := 0
	for cache := &site.cache; cache != nil; cache = cache.next {
		n++
	}
	return n >= maxPolymorphism
}

// knowledge returns a number that changes whenever the profile of o grows.
func (n *note) knowledge(o *op) uint64 {
	if !n.ran {
		return 0
	}
	count := 1
	if n.shapes != nil {
		count += len(*n.shapes)
	}
	if n.names != nil {
		count += len(*n.names)
	}
	if site := o.site(); site != nil {
		for cache := &site.cache; cache != nil; cache = cache.next {
			count += 1 + int(cache.target)
		}
	}
	return uint64(n.pairs)<<32 | uint64(count)
}
