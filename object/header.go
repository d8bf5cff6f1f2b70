package object

import (
	"reflect"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// Kind says which Go type represents a value. It is independent of the class:
// an instance of a subclass of Array still has KindArray.
type Kind uint8

// The kinds that this package represents; [NewType] adds more.
const (
	KindNil Kind = iota
	KindFalse
	KindUndef
	KindTrue
	KindInteger
	KindFloat
	KindSymbol
	KindBignum
	KindObject
	KindString
	KindArray
	KindHash
	KindRange
	KindClass
	firstFreeKind
)

// Header is the first field of every object, like YARV's RBasic.
type Header struct {
	class *Class // nil stands for the usual class of the kind, so a plain String needs no VM
	ivars *Value // instance variables, in the order that the shape gives
	shape ShapeID
	kind  Kind
	flags flags
	room  uint8 // capacity of ivars, see ivarCapacity
	extra uint8 // a String's encoding
}

type flags uint8

const (
	frozen         flags = 1 << iota
	shared                   // another String or Array reads the same memory: copy before writing
	chilled                  // a String literal that warns when first modified
	chilledName              // the same for the result of Symbol#to_s
	keywordsFlag             // a Hash that ruby2_keywords collected
	codeRangeShift       = 6 // the top two bits
	codeRangeMask  flags = 3 << codeRangeShift
	unwritable           = frozen | shared | chilled | chilledName
)

// Value returns the object as a value.
func (h *Header) Value() Value { return Value{p: h} }

// Kind tells how the object is represented.
func (h *Header) Kind() Kind { return h.kind }

// OwnClass returns the class that the object records, which is nil when it has
// the usual class of its kind. [Space.ClassOf] resolves that.
func (h *Header) OwnClass() *Class { return h.class }

// SetClass makes the object an instance of class.
func (h *Header) SetClass(class *Class) {
	if class != nil && h.kind != KindObject && class == class.space.kindClasses[h.kind] {
		class = nil
	}
	h.class = class
}

// IsPlain reports whether the object has kind k and exactly that kind's usual
// class, so that only a redefinition there can change its behaviour.
func (h *Header) IsPlain(k Kind) bool { return h.kind == k && h.class == nil }

// Frozen reports whether the object refuses modification.
func (h *Header) Frozen() bool { return h.flags&frozen != 0 }

// Writable reports whether the object can be changed in place with no further check.
func (h *Header) Writable() bool { return h.flags&unwritable == 0 }

// Freeze freezes the object and its singleton class.
func (h *Header) Freeze() {
	if h.Frozen() {
		return
	}
	h.flags = h.flags&^(chilled|chilledName) | frozen
	if h.class != nil && h.class.attached.p == h {
		h.class.flags |= frozen
	}
}

// kinds maps each Go type that embeds Header to its kind. It is complete once
// package initialisation ends.
var kinds = []reflect.Type{
	KindSymbol: reflect.TypeFor[*Symbol](),
	KindBignum: reflect.TypeFor[*Bignum](),
	KindString: reflect.TypeFor[*String](),
	KindArray:  reflect.TypeFor[*Array](),
	KindHash:   reflect.TypeFor[*Hash](),
	KindRange:  reflect.TypeFor[*Range](),
	KindClass:  reflect.TypeFor[*Class](),
}

// Representation returns the object as a pointer to the Go type of its kind.
func (h *Header) Representation() any {
	if kinds[h.kind] == nil {
		return h
	}
	return reflect.NewAt(kinds[h.kind].Elem(), unsafe.Pointer(h)).Interface()
}

// Type is a Go representation of Ruby objects: a struct T whose first field is
// an embedded [Header].
type Type[T any] struct{ kind Kind }

// NewType gives T a kind of its own. Call it once for each T, to initialise a
// package-level variable.
func NewType[T any]() Type[T] {
	pointer := reflect.TypeFor[*T]()
	if pointer.Elem().Field(0).Type != reflect.TypeFor[Header]() || len(kinds) > 255 {
		panic("object: cannot represent objects as " + pointer.String())
	}
	kinds = append(kinds, pointer)
	return Type[T]{Kind(len(kinds) - 1)}
}

// KindOf returns the kind whose objects have the pointer type P, if there is one.
func KindOf[P any]() (Kind, bool) {
	pointer := reflect.TypeFor[P]()
	for kind := len(kinds) - 1; kind > 0; kind-- {
		if kinds[kind] == pointer {
			return Kind(kind), true
		}
	}
	return 0, false
}

// Kind returns the kind of the type's objects.
func (ty Type[T]) Kind() Kind { return ty.kind }

// New returns a zero object of class; nil stands for the kind's usual class.
func (ty Type[T]) New(class *Class) *T {
	obj := heap.Counted(new(T))
	h := (*Header)(unsafe.Pointer(obj))
	h.kind = ty.kind
	h.SetClass(class)
	return obj
}

// Of returns the *T that v is, if it is one.
func (ty Type[T]) Of(v Value) (*T, bool) { return as[T](v, ty.kind) }
