package object

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// ShapeID names a list of instance variables. Objects that set the same
// variables in the same order share a shape, so a cache that remembers "shape 7
// keeps @x in slot 1" serves them all. Shapes form a tree whose root, 0, is the
// empty list.
//
// Caches and native code hold on to these numbers, so a shape is never freed.
// An object that would make the tree too large leaves it: see unshaped.go.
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

// ShapeNames returns the variables of a shape, hidden ones too. The caller must not change the list.
func (s *Space) ShapeNames(id ShapeID) []*Symbol {
	sh := &s.shapes[id]
	return sh.list.names[:sh.count]
}

// KnownShape returns the shape that is id followed by name, if there is one yet.
func (s *Space) KnownShape(id ShapeID, name *Symbol) (ShapeID, bool) {
	sh := &s.shapes[id]
	if sh.count < len(sh.list.names) && sh.list.names[sh.count] == name {
		return sh.list.ids[sh.count], true
	}
	child, ok := sh.children[name]
	return child, ok
}

// NextShape returns the shape that is id followed by name.
func (s *Space) NextShape(id ShapeID, name *Symbol) ShapeID {
	if known, ok := s.KnownShape(id, name); ok {
		return known
	}
	sh := &s.shapes[id]
	list, count, next := sh.list, sh.count, ShapeID(len(s.shapes))
	if count < len(list.names) {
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

// The limits of the tree. Beyond them, objects are unlikely to have much in common.
const (
	maxShapes   = 1 << 17
	maxShapeLen = 256 // variables
	maxBranches = 256 // begun by the instances of one class
)

// shapeAfter is NextShape on behalf of h, within the limits.
func (s *Space) shapeAfter(h *Header, id ShapeID, name *Symbol) (ShapeID, bool) {
	if known, ok := s.KnownShape(id, name); ok {
		return known, true
	}
	sh := &s.shapes[id]
	if len(s.shapes) >= maxShapes || sh.count >= maxShapeLen {
		return 0, false
	}
	if sh.count < len(sh.list.names) && h.kind != KindClass { // all classes are instances of one
		class := s.RealClassOf(h.Value())
		if class.branches >= maxBranches {
			return 0, false
		}
		class.branches++
	}
	return s.NextShape(id, name), true
}

// Shape returns the key under which a cache may remember the object's layout.
// For an object outside the tree, that is a shape which no object has.
func (h *Header) Shape() ShapeID {
	if h.shape == unshaped {
		return unmatched
	}
	return h.shape
}

// HasShape reports whether what a cache knows of shape id holds for the object.
func (h *Header) HasShape(id ShapeID) bool { return h.shape == id }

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

// growIvars moves the first used variables to where there is room for wanted, and for before more in front.
func (h *Header) growIvars(used, wanted, before int) {
	power := max(2, bits.Len(uint(wanted-1)))
	size := 1 << power
	grown := heap.Zeros[Value](before + size)[before:]
	copy(grown, unsafe.Slice(h.ivars, used))
	h.ivars, h.room = &grown[0], uint8(size)
	if size > exactRoom {
		h.room = uint8(exactRoom + power - 7)
	}
}

// FindIvar returns the slot of one of the object's variables, or -1.
func (s *Space) FindIvar(h *Header, name *Symbol) int {
	if h.shape == unshaped {
		return h.ownNames().find(name)
	}
	return s.IvarIndex(h.shape, name)
}

// ivarNames returns the name in each slot of h. That of a removed variable may be nil.
func (s *Space) ivarNames(h *Header) []*Symbol {
	if h.shape == unshaped {
		return h.ownNames().names
	}
	sh := &s.shapes[h.shape]
	return sh.list.names[:sh.count]
}

// Ivar returns an instance variable of v, or nil and false if it is not set.
func (s *Space) Ivar(v Value, name *Symbol) (Value, bool) {
	if v.p != nil {
		if i := s.FindIvar(v.p, name); i >= 0 {
			return *v.p.Slot(uintptr(i)), true
		}
	}
	return Nil, false
}

// SetIvar sets an instance variable of an object that is not immediate, frozen
// or not, and returns its slot. A name without a leading @ is hidden from Ruby.
func (s *Space) SetIvar(h *Header, name *Symbol, value Value) int {
	i := s.FindIvar(h, name)
	if i < 0 {
		i = s.addIvar(h, name)
	}
	*h.Slot(uintptr(i)) = value
	return i
}

func (s *Space) addIvar(h *Header, name *Symbol) int {
	if h.shape == unshaped {
		return h.addUnshaped(name)
	}
	next, ok := s.shapeAfter(h, h.shape, name)
	if !ok {
		h.unshape(s.ivarNames(h))
		return h.addUnshaped(name)
	}
	i := s.shapes[h.shape].count
	if i >= h.ivarCapacity() {
		h.growIvars(i, i+1, 0)
	}
	h.shape = next
	if h.kind == KindObject {
		class := h.class.Real()
		class.ivarHint = max(class.ivarHint, i+1)
	}
	return i
}

// RemoveIvar unsets an instance variable and returns the value that it had.
func (s *Space) RemoveIvar(h *Header, name *Symbol) (Value, bool) {
	i := s.FindIvar(h, name)
	if i < 0 {
		return Nil, false
	}
	old := *h.Slot(uintptr(i))
	if h.shape != unshaped {
		if rest, ok := s.shapeWithout(h, i); ok {
			_ = slices.Delete(s.IvarSlots(h), i, i+1)
			h.shape = rest
			return old, true
		}
		h.unshape(s.ivarNames(h))
	}
	h.removeUnshaped(i)
	return old, true
}

// shapeWithout returns the shape that h has without its variable i.
func (s *Space) shapeWithout(h *Header, i int) (id ShapeID, ok bool) {
	sh := s.shapes[h.shape]
	if i > 0 {
		id = sh.list.ids[i-1]
	}
	for _, later := range sh.list.names[i+1 : sh.count] {
		if id, ok = s.shapeAfter(h, id, later); !ok {
			return 0, false
		}
	}
	return id, true
}

// Ivars yields the instance variables of v that Ruby can see, in the order in
// which they were first set. The caller may change them as it goes.
func (s *Space) Ivars(v Value) iter.Seq2[*Symbol, Value] {
	return func(yield func(*Symbol, Value) bool) {
		if v.p == nil {
			return
		}
		names := s.ivarNames(v.p)
		if v.p.shape == unshaped {
			names = slices.Clone(names)
		}
		for _, name := range names {
			if name == nil || name.name[0] != '@' {
				continue
			}
			if value, ok := s.Ivar(v, name); ok && !yield(name, value) {
				return
			}
		}
	}
}

// IvarSlots returns the values of all the instance variables of h, hidden ones too.
func (s *Space) IvarSlots(h *Header) []Value { return unsafe.Slice(h.ivars, len(s.ivarNames(h))) }

// CopyIvars gives to the visible instance variables of from.
func (s *Space) CopyIvars(to *Header, from Value) {
	if from.p == nil || from.p.shape == 0 {
		return
	}
	if names := s.ivarNames(from.p); to.shape == 0 && from.p.shape != unshaped && len(names) <= to.ivarCapacity() &&
		!slices.ContainsFunc(names, func(name *Symbol) bool { return name.name[0] != '@' }) {
		to.shape = from.p.shape
		copyValues(s.IvarSlots(to), s.IvarSlots(from.p))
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
		h = heap.Counted(new(Header))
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
	heap.Counted(obj).ivars = (*Value)(unsafe.Pointer(&obj.slots))
	obj.room = uint8(unsafe.Sizeof(obj.slots) / unsafe.Sizeof(Value{}))
	return &obj.Header
}
