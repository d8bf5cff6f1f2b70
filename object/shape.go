package object

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"
)

// ShapeID names a list of instance variables. Objects that set the same
// variables in the same order share a shape, so a cache that remembers "shape 7
// keeps @x in slot 1" serves them all. Shapes form a tree whose root, 0, is the
// empty list.
type ShapeID uint32

type shape struct {
	count    int       // this shape is the first count names of list
	list     *ivarList // shared down a branch, so that a long one costs linear memory
	children map[*Symbol]ShapeID
}

type ivarList struct {
	names []*Symbol
	ids   []ShapeID       // ids[i] is the shape that ends with names[i]
	index map[*Symbol]int // built once a scan would be slow
}

const longIvarList = 12

// IvarIndex returns the slot of name in objects of shape id, or -1.
func (s *Space) IvarIndex(id ShapeID, name *Symbol) int {
	sh := &s.shapes[id]
	if sh.count <= longIvarList {
		return slices.Index(sh.list.names[:sh.count], name)
	}
	if sh.list.index == nil {
		sh.list.index = make(map[*Symbol]int, len(sh.list.names))
		for i, known := range sh.list.names {
			sh.list.index[known] = i
		}
	}
	if i, ok := sh.list.index[name]; ok && i < sh.count {
		return i
	}
	return -1
}

// NextShape returns the shape that is id followed by name.
func (s *Space) NextShape(id ShapeID, name *Symbol) ShapeID {
	sh := &s.shapes[id]
	list, count, next := sh.list, sh.count, ShapeID(len(s.shapes))
	if count < len(list.names) {
		if list.names[count] == name {
			return list.ids[count]
		}
		if child, ok := sh.children[name]; ok {
			return child
		}
		if sh.children == nil {
			sh.children = map[*Symbol]ShapeID{}
		}
		sh.children[name] = next
		list = &ivarList{names: slices.Clone(list.names[:count]), ids: slices.Clone(list.ids[:count])}
	}
	list.names, list.ids = append(list.names, name), append(list.ids, next)
	if list.index != nil {
		list.index[name] = count
	}
	s.shapes = append(s.shapes, shape{count: count + 1, list: list})
	return next
}

// Shape returns the object's present shape.
func (h *Header) Shape() ShapeID { return h.shape }

// Slot returns the address of an instance variable that the object's shape has.
func (h *Header) Slot(index uintptr) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(h.ivars), index*unsafe.Sizeof(Value{})))
}

// HasRoom reports whether slot index can be filled with no allocation. It may
// say no for a large object that does have room.
func (h *Header) HasRoom(index uintptr) bool { return index < uintptr(h.room) }

// Transition replays a step through the shape tree that [Space.SetIvar] took
// for another object. The new slot must be one that HasRoom allows.
func (h *Header) Transition(to ShapeID) { h.shape = to }

// Capacities up to exactRoom are stored as they are, and larger ones as powers of two.
const exactRoom = 128

func (h *Header) ivarCapacity() int {
	if h.room <= exactRoom {
		return int(h.room)
	}
	return exactRoom << (h.room - exactRoom)
}

func (h *Header) growIvars(used, wanted int) {
	power := max(2, bits.Len(uint(wanted-1)))
	grown := make([]Value, 1<<power)
	copy(grown, unsafe.Slice(h.ivars, used))
	h.ivars, h.room = &grown[0], uint8(len(grown))
	if len(grown) > exactRoom {
		h.room = uint8(exactRoom + power - 7)
	}
}

// Ivar returns an instance variable of v, or nil and false if it is not set.
func (s *Space) Ivar(v Value, name *Symbol) (Value, bool) {
	if v.p != nil {
		if i := s.IvarIndex(v.p.shape, name); i >= 0 {
			return *v.p.Slot(uintptr(i)), true
		}
	}
	return Nil, false
}

// SetIvar sets an instance variable of an object that is not immediate, frozen
// or not, and returns its slot. A name without a leading @ is hidden from Ruby.
func (s *Space) SetIvar(h *Header, name *Symbol, value Value) int {
	i := s.IvarIndex(h.shape, name)
	if i < 0 {
		i = s.shapes[h.shape].count
		if i >= h.ivarCapacity() {
			h.growIvars(i, i+1)
		}
		h.shape = s.NextShape(h.shape, name)
		if h.kind == KindObject {
			class := h.class.Real()
			class.ivarHint = max(class.ivarHint, i+1)
		}
	}
	*h.Slot(uintptr(i)) = value
	return i
}

// RemoveIvar unsets an instance variable and returns the value that it had.
func (s *Space) RemoveIvar(h *Header, name *Symbol) (Value, bool) {
	i := s.IvarIndex(h.shape, name)
	if i < 0 {
		return Nil, false
	}
	sh := s.shapes[h.shape]
	slots := unsafe.Slice(h.ivars, sh.count)
	old := slots[i]
	_ = slices.Delete(slots, i, i+1)
	h.shape = 0
	if i > 0 {
		h.shape = sh.list.ids[i-1]
	}
	for _, later := range sh.list.names[i+1 : sh.count] {
		h.shape = s.NextShape(h.shape, later)
	}
	return old, true
}

// Ivars yields the instance variables of v that Ruby can see, in the order in
// which they were first set. The caller may change them as it goes.
func (s *Space) Ivars(v Value) iter.Seq2[*Symbol, Value] {
	return func(yield func(*Symbol, Value) bool) {
		if v.p == nil {
			return
		}
		sh := s.shapes[v.p.shape]
		for _, name := range sh.list.names[:sh.count] {
			if value, ok := s.Ivar(v, name); ok && name.name[0] == '@' && !yield(name, value) {
				return
			}
		}
	}
}

// IvarSlots returns the values of all the instance variables of h, hidden ones too.
func (s *Space) IvarSlots(h *Header) []Value { return unsafe.Slice(h.ivars, s.shapes[h.shape].count) }

// CopyIvars gives to the visible instance variables of from.
func (s *Space) CopyIvars(to *Header, from Value) {
	if from.p == nil || from.p.shape == 0 {
		return
	}
	for name, value := range s.Ivars(from) {
		s.SetIvar(to, name, value)
	}
}

// NewObject returns a plain instance of class. Its slots are part of the same
// allocation, as many as earlier instances came to need.
func NewObject(class *Class) Value {
	var h *Header
	switch hint := class.ivarHint; {
	case hint == 0:
		h = new(Header)
	case hint == 1:
		h = withSlots[[1]Value]()
	case hint == 2:
		h = withSlots[[2]Value]()
	case hint == 3:
		h = withSlots[[3]Value]()
	case hint == 4:
		h = withSlots[[4]Value]()
	case hint <= 6:
		h = withSlots[[6]Value]()
	case hint <= 8:
		h = withSlots[[8]Value]()
	case hint <= 12:
		h = withSlots[[12]Value]()
	default:
		h = withSlots[[20]Value]()
	}
	h.class, h.kind = class, KindObject
	return Value{p: h}
}

func withSlots[Slots any]() *Header {
	obj := new(struct {
		Header
		slots Slots
	})
	obj.ivars = (*Value)(unsafe.Pointer(&obj.slots))
	obj.room = uint8(unsafe.Sizeof(obj.slots) / unsafe.Sizeof(Value{}))
	return &obj.Header
}
