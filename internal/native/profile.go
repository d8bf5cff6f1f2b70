package native

import (
	"math"
	"math/bits"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A note is what the native tier knows of one op. The interpreter observes an
// op's operands only the first time that it runs; after that, the profile grows
// from the guards that fail.
type note struct {
	more          *sightings // nil while there are none
	pairs         pairSet
	keys          sortSet // of the first argument
	spreads       uint8   // see spreadOf
	oddBlock      bool    // it has passed a block that needs to_proc
	blamed        uint8   // how often its guards have ended a unit
	unpredictable bool    // when a guard fails, call Go and go on, instead of leaving
	needsFrames   bool    // a leaf call will not do
}

// sightings are the lists that few notes need.
type sightings struct {
	shapes   []object.ShapeID
	names    []*object.Symbol   // that Kernel#send has been given
	keyLists [][]*object.Symbol // that ** has passed
	methods  []*object.Callable // that super has been run in
}

const testedShapes, maxNames, maxMethods = 3, 32, 4

// A profile is the notes of one Code.
type profile struct {
	tier  *tier
	notes []note
	// escapes is set if its envs often need more than their slots, so that it is not to be inlined.
	escapes bool
	lately  uint8 // how often they have
	since   int   // by tier.refuelled
}

// Escaped implements vm.Profile. Now and then is no matter: the interpreter finishes that one frame.
func (p *profile) Escaped() {
	const often = 4
	if p.escapes {
		return
	}
	if p.since != p.tier.refuelled {
		p.since, p.lately = p.tier.refuelled, 0
	}
	p.lately++
	if p.lately == often {
		p.escapes = true
		p.tier.assumptionBroken(p)
	}
}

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

func (n *tier) profileOf(code *vm.Code) *profile {
	if code.Profile == nil {
		code.Profile = &profile{tier: n, notes: make([]note, len(code.Ops))}
	}
	return code.Profile.(*profile)
}

func (n *tier) noteOf(code *vm.Code, o *vm.Op) *note {
	return &n.profileOf(code).notes[code.IndexOf(o)]
}

// Profile implements vm.Tier: it adds the operands that o is about to get to its note.
func (n *tier) Profile(t *vm.Thread, f *vm.Frame, o *vm.Op) {
	note, site := n.noteOf(f.Code(), o), o.Site()
	switch {
	case o.Fast == vm.OpGetIvar || o.Fast == vm.OpSetIvar || o.Insn == insns.DefinedIvar:
		note.addShape(f.Self())
	case site != nil && o.Insn != insns.OptNew:
		note.addCall(t, f, o, site)
	case o.Insn == insns.NewRange || o.Insn == insns.OptNewArraySend && o.B >= 2:
		note.pairs |= pairOf(sortOf(f.At(o.A)), sortOf(f.At(o.A+vm.ValueSize)))
	case o.Insn == insns.OptCaseDispatch || o.Insn == insns.ExpandArray || o.Insn == insns.SplatArray:
		note.pairs |= pairOf(sortOf(f.At(o.A)), sortObject)
	}
}

func (n *note) addCall(t *vm.Thread, f *vm.Frame, o *vm.Op, site *vm.CallSite) {
	recv, first := f.At(o.A), f.Right(o)
	n.pairs |= pairOf(sortOf(recv), sortOf(first))
	n.keys |= 1 << sortOf(first)
	if site.Flags&spreads != 0 {
		n.spreads |= n.spreadOf(f, o, site)
	}
	if site.Flags&iseq.ArgsBlockArg != 0 {
		block := f.Argument(o, site.Argc-1)
		n.oddBlock = n.oddBlock || !block.IsNil() && !block.Is(vm.ProcKind()) && block != t.BlockProxy()
	}
	if site.Flags&iseq.Super != 0 {
		if method := f.RunningMethod(); method != nil {
			addOnce(&n.room().methods, method, maxMethods)
		}
		return
	} else if o.Insn == insns.InvokeBlock {
		return
	}
	method := t.FindMethod(t.ClassOf(recv), site.Name)
	if _, isAttribute := bodyOf(method).(*vm.Attribute); isAttribute && site.Cache.Class != nil {
		n.addShape(recv)
	}
	if name, ok := first.AsSymbol(); ok && site.Argc > 0 && isSend(method) {
		addOnce(&n.room().names, name, maxNames)
	}
}

func addOnce[T comparable](list *[]T, item T, most int) {
	if len(*list) < most && !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// met returns the note's sightings to read, and room to add to.
func (n *note) met() sightings {
	if n.more == nil {
		return sightings{}
	}
	return *n.more
}

func (n *note) room() *sightings {
	if n.more == nil {
		n.more = new(sightings)
	}
	return n.more
}

func (n *note) addShape(v Value) {
	if h := v.Header(); h != nil {
		addOnce(&n.room().shapes, h.Shape(), testedShapes+1)
	}
}

func isSend(method *object.Callable) bool { return bodyOf(method) == vm.OptimizedSend }

// shapesFor lists the shapes that the op has met, by its note and by an inline cache, if any.
func (n *note) shapesFor(cache *vm.IvarCache) (shapes []object.ShapeID) {
	if cache != nil {
		shapes = cache.Shapes()
	}
	for _, shape := range n.met().shapes {
		addOnce(&shapes, shape, math.MaxInt)
	}
	return shapes
}

// knowledge returns a number that changes whenever the profile of o grows.
func (n *tier) knowledge(code *vm.Code, o *vm.Op) uint32 {
	if !code.FlowAt(o).Ran {
		return 0
	}
	note := n.noteOf(code, o)
	met := note.met()
	count := 1 + bits.OnesCount32(uint32(note.pairs)) + bits.OnesCount16(uint16(note.keys)) + bits.OnesCount8(note.spreads) + len(met.shapes) + len(met.names) + len(met.keyLists) + len(met.methods)
	if note.oddBlock {
		count++
	}
	if site := o.Site(); site != nil {
		for cache := &site.Cache; cache != nil; cache = cache.Next {
			count += 1 + int(cache.Target)
		}
	}
	return uint32(count)
}
