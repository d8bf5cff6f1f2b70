package object

import (
	"slices"
	"unsafe"
)

// An object that has left the shape tree keeps the names of its variables
// itself, in the slot before the first. CRuby calls such an object too complex.
// Its variables are found by name each time, and nothing of it outlives it.
const (
	unshaped  ShapeID = 1 // what its header says
	unmatched ShapeID = 2 // what caches are told
)

type ownNames struct {
	Header
	names   []*Symbol       // of each slot; nil for a removed variable
	index   map[*Symbol]int // only for a long list
	removed int
}

const longOwnNames = 32

func (h *Header) ownNamesSlot() *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(h.ivars), -valueSize))
}

func (h *Header) ownNames() *ownNames { return (*ownNames)(unsafe.Pointer(h.ownNamesSlot().p)) }

// unshape takes h, whose variables have these names, out of the tree.
func (h *Header) unshape(names []*Symbol) {
	own := &ownNames{names: slices.Clone(names)}
	own.reindex()
	h.growIvars(len(names), len(names)+1, 1)
	*h.ownNamesSlot(), h.shape = own.Value(), unshaped
}

func (own *ownNames) find(name *Symbol) int {
	if own.index == nil {
		return slices.Index(own.names, name)
	}
	if i, ok := own.index[name]; ok {
		return i
	}
	return -1
}

func (own *ownNames) reindex() {
	own.index = nil
	if len(own.names) <= longOwnNames {
		return
	}
	own.index = make(map[*Symbol]int, len(own.names))
	for i, name := range own.names {
		if name != nil {
			own.index[name] = i
		}
	}
}

func (h *Header) addUnshaped(name *Symbol) int {
	own := h.ownNames()
	i := len(own.names)
	if i >= h.ivarCapacity() {
		h.growIvars(i, i+1, 1)
		*h.ownNamesSlot() = own.Value()
	}
	own.names = append(own.names, name)
	if own.index != nil {
		own.index[name] = i
	} else {
		own.reindex()
	}
	return i
}

// removeUnshaped leaves a gap, and closes the gaps once they are half of the slots.
func (h *Header) removeUnshaped(i int) {
	own := h.ownNames()
	slots := h.Slots(len(own.names))
	delete(own.index, own.names[i])
	own.names[i], slots[i] = nil, Nil
	own.removed++
	if own.removed <= len(own.names)/2 {
		return
	}
	kept := 0
	for at, name := range own.names {
		if name != nil {
			own.names[kept], slots[kept] = name, slots[at]
			kept++
		}
	}
	clear(slots[kept:])
	clear(own.names[kept:])
	own.names, own.removed = own.names[:kept], 0
	own.reindex()
}
