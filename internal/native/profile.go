package native

import (
	"math/bits"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A note is what the native tier knows of one op. The interpreter observes an
// op's operands only the first time that it runs; after that, the profile grows
// from the guards that fail.
type note struct {
	pairs         pairSet
	shapes        *[]object.ShapeID
	names         *[]*object.Symbol // that Kernel#send has been given
	keys          sortSet           // of the first argument
	blamed        uint8             // how often its guards have ended a unit
	unpredictable bool              // when a guard fails, call Go and go on, instead of leaving
	needsFrames   bool              // a leaf call will not do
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
	sortHash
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
	case v.Is(object.KindHash):
		return sortHash
	}
	return sortCore
}

// A sortSet holds the sorts that one operand has had.
type sortSet uint16

// only returns the one sort in the set, or else sortObject.
func (set sortSet) only() sort {
	if bits.OnesCount16(uint16(set)) != 1 {
		return sortObject
	}
	return sort(bits.TrailingZeros16(uint16(set)))
}

// A pairSet holds the sorts of left and right operand that an op has met.
type pairSet uint32

func pairOf(left, right sort) pairSet { return 1 << (3*left + min(right, sortObject)) }

func noteOf(code *vm.Code, o *vm.Op) *note {
	if code.Profile == nil {
		code.Profile = make([]note, len(code.Ops))
	}
	return &code.Profile.([]note)[code.IndexOf(o)]
}

// Profile implements vm.Tier: it adds the operands that o is about to get to its note.
func (*tier) Profile(t *vm.Thread, f *vm.Frame, o *vm.Op) {
	n, site := noteOf(f.Code(), o), o.Site()
	switch {
	case o.Fast == vm.OpGetIvar || o.Fast == vm.OpSetIvar || o.Insn == insns.DefinedIvar:
		n.addShape(f.Self())
	case site != nil && o.Insn != insns.OptNew:
		recv := f.At(o.A)
		n.pairs |= pairOf(sortOf(recv), sortOf(f.Right(o)))
		n.keys |= 1 << sortOf(f.Right(o))
		if cache := site.Find(t.ClassOf(recv)); cache != nil && (cache.Ivar != nil || cache.Found.Visibility == object.Protected) {
			n.addShape(recv)
		}
		if site.Argc > 0 && isSend(t.FindMethod(t.ClassOf(recv), site.Name)) {
			n.addName(f.Right(o))
		}
	case o.Insn == insns.NewRange || o.Insn == insns.OptNewArraySend && o.B >= 2:
		n.pairs |= pairOf(sortOf(f.At(o.A)), sortOf(f.At(o.A+vm.ValueSize)))
	case o.Insn == insns.OptCaseDispatch || o.Insn == insns.ExpandArray || o.Insn == insns.SplatArray:
		n.pairs |= pairOf(sortOf(f.At(o.A)), sortObject)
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

func isSend(method *object.Callable) bool {
	return method.Def != nil && method.Def.Body == vm.OptimizedSend
}

func (n *note) addName(v Value) {
	if n.names == nil {
		n.names = new([]*object.Symbol)
	}
	if name, ok := v.AsSymbol(); ok && len(*n.names) < maxNames && !slices.Contains(*n.names, name) {
		*n.names = append(*n.names, name)
	}
}

// shapesFor lists the shapes that the op has met, by its note and by an inline cache, if any.
func (n *note) shapesFor(cache *vm.IvarCache) (shapes []object.ShapeID) {
	if cache != nil {
		shapes = cache.Shapes()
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
func (n *note) saturated(o *vm.Op) bool {
	return n.shapes != nil && len(*n.shapes) == maxShapes || o.Site() != nil && o.Site().Megamorphic()
}

// knowledge returns a number that changes whenever the profile of o grows.
func knowledge(code *vm.Code, o *vm.Op) uint64 {
	n := noteOf(code, o)
	if !code.FlowAt(o).Ran {
		return 0
	}
	count := 1 + bits.OnesCount16(uint16(n.keys))
	if n.shapes != nil {
		count += len(*n.shapes)
	}
	if n.names != nil {
		count += len(*n.names)
	}
	if site := o.Site(); site != nil {
		for cache := &site.Cache; cache != nil; cache = cache.Next {
			count += 1 + int(cache.Target)
		}
	}
	return uint64(n.pairs)<<32 | uint64(count)
}
