package object

import (
	"slices"
	"weak"
)

// Space is the world of one VM's objects: its root classes, its shapes, and
// what its caches depend on. Two spaces share nothing that can change.
type Space struct {
	basicObject, object, module, class *Class

	kindClasses [256]*Class
	shapes      []shape
	modules     WeakList[Class]
	singletons  WeakList[Class]

	lookups []lookup        // see FindMethod
	missing table[Callable] // what failed lookups depend on

	constantGuards map[*Symbol]*ConstantGuard
	constantEpoch  uint64
	cvarEpoch      uint64

	watcher func(assumption any)
}

// Init gives the space BasicObject, Object, Module and Class, still unnamed.
func (s *Space) Init() {
	*s = Space{
		shapes:         []shape{0: {list: &ivarList{}}, unshaped: {list: &ivarList{}}, unmatched: {list: &ivarList{}}},
		constantGuards: map[*Symbol]*ConstantGuard{},
		constantEpoch:  1,
		cvarEpoch:      1,
	}
	// A metaclass descends from Class, so all four must exist before any gets one.
	s.basicObject = s.newClass(nil, classKindClass)
	s.object = s.newClass(s.basicObject, classKindClass)
	s.module = s.newClass(s.object, classKindClass)
	s.class = s.newClass(s.module, classKindClass)
	s.kindClasses[KindClass] = s.class
	for _, c := range []*Class{s.basicObject, s.object, s.module, s.class} {
		c.register()
	}
}

// Watch has fn told of each *Callable that goes stale, and each *ConstantGuard
// that breaks.
func (s *Space) Watch(fn func(assumption any)) { s.watcher = fn }

func (s *Space) announce(assumption any) {
	if s.watcher != nil {
		s.watcher(assumption)
	}
}

// Roots returns the four classes that every space starts with.
func (s *Space) Roots() (basicObject, object, module, class *Class) {
	return s.basicObject, s.object, s.module, s.class
}

// SetKindClass makes class the usual class of objects of kind.
func (s *Space) SetKindClass(kind Kind, class *Class) { s.kindClasses[kind] = class }

// KindClass returns the usual class of objects of kind.
func (s *Space) KindClass(kind Kind) *Class { return s.kindClasses[kind] }

// ClassOf returns the class where method lookup for v starts: its singleton
// class if it has one.
func (s *Space) ClassOf(v Value) *Class {
	if v.p == nil {
		return s.kindClasses[uint8(v.n)]
	}
	if v.p.class != nil {
		return v.p.class
	}
	return s.kindClasses[v.p.kind]
}

// RealClassOf implements Kernel#class.
func (s *Space) RealClassOf(v Value) *Class { return s.ClassOf(v).Real() }

// IsA implements Kernel#is_a?.
func (s *Space) IsA(v Value, class *Class) bool { return s.ClassOf(v).HasAncestor(class) }

// Modules returns every living class and module, apart from singleton classes.
func (s *Space) Modules() []*Class { return s.modules.Living() }

// ExposedSingletons returns the living singleton classes that Expose has been called for.
func (s *Space) ExposedSingletons() []*Class { return s.singletons.Living() }

// WeakList is a list that does not keep its members alive.
type WeakList[T any] struct{ pointers []weak.Pointer[T] }

// Add appends member, first dropping the dead if the list would have to grow.
func (l *WeakList[T]) Add(member *T) { l.add(weak.Make(member)) }

func (l *WeakList[T]) add(member weak.Pointer[T]) {
	if n := len(l.pointers); n >= 512 && n == cap(l.pointers) {
		l.pointers = slices.DeleteFunc(l.pointers, func(p weak.Pointer[T]) bool { return p.Value() == nil })
		l.pointers = slices.Grow(l.pointers, len(l.pointers))
	}
	l.pointers = append(l.pointers, member)
}

// Living returns the members that are still alive, oldest first.
func (l *WeakList[T]) Living() []*T {
	var living []*T
	for _, pointer := range l.pointers {
		if member := pointer.Value(); member != nil {
			living = append(living, member)
		}
	}
	return living
}
