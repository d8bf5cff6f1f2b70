package object

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// Some objects are born with their variables: a Struct keeps each member in a
// hidden instance variable, so that its accessors are as quick as attr_accessor's.

// ShapeOf returns the shape that has just names.
func (s *Space) ShapeOf(names []*Symbol) (id ShapeID) {
	for _, name := range names {
		id = s.NextShape(id, name)
	}
	return id
}

// Furnish gives a new object a shape, and slots, which are at least as many as that has names.
func (h *Header) Furnish(shape ShapeID, slots []Value) {
	heap.Count(h, int(unsafe.Sizeof(*h))+len(slots)*valueSize)
	h.shape, h.ivars, h.room = shape, unsafe.SliceData(slots), uint8(min(len(slots), exactRoom))
}

// Slots returns the first n instance variables, for reading and writing.
func (h *Header) Slots(n int) []Value { return unsafe.Slice(h.ivars, n) }
