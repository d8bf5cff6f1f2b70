package object

import (
	"slices"
	"weak"

	"github.com/garv-vm/garv/internal/heap"
)

// Class is a class or a module.
type Class struct {
	Header
	space      *Space
	superclass *Class
	lineage    []*Class // the superclasses from BasicObject down, so that is_a? takes one step
	chain      []*Link  // this class's part of the ancestor chain
	origin     Link     // the link for its own methods
	includers  WeakList[Class]
	subclasses WeakList[Class]

	methods   table[MethodEntry]
	constants table[Constant]
	cvars     table[Value]
	// Built-in methods and constants are defined when first looked for, which keeps start-up short.
	pendingMethods, pendingConstants []func()

	name      *String
	permanent bool // the name starts at Object, and so will not be replaced
	hidden    bool
	exposed   bool // Ruby code has been given this singleton class
	classKind classKind
	attached  Value // the one instance of a singleton class
	ivarHint  int
	branches  int // of the shape tree, that its instances have begun

	// Allocator makes a blank instance; subclasses inherit it. Nil means that there can be none.
	Allocator Allocator
	// Refinement is set if the module refines a class or module.
	Refinement *Refinement
	// Refiner is what the VM keeps for a module that has called refine.
	Refiner any
}

// Allocator returns a blank instance of class.
type Allocator func(class *Class) Value

// Refinement tells what a module made by refine applies to.
type Refinement struct {
	Target    *Class // the class or module refined
	DefinedIn *Class // the module that called refine
}

type classKind uint8

const (
	classKindClass classKind = iota
	classKindModule
	classKindSingleton
	classKindBlank // allocated, but not yet given a superclass
)

func (s *Space) newClass(superclass *Class, kind classKind) *Class {
	c := heap.Counted(&Class{Header: Header{kind: KindClass}, space: s, classKind: kind})
	c.origin = Link{module: c, host: c}
	c.chain = []*Link{&c.origin}
	c.inherit(superclass)
	return c
}

func (c *Class) inherit(superclass *Class) {
	if superclass != nil {
		c.superclass, c.Allocator, c.ivarHint = superclass, superclass.Allocator, superclass.ivarHint
		c.lineage = superclass.extendLineage()
	}
}

// extendLineage returns the lineage of a subclass of c. Along a very long line
// of classes they share one array, or their memory would be quadratic.
func (c *Class) extendLineage() []*Class {
	own := c.lineage
	if n := len(own); n < 64 || n < cap(own) && own[:n+1][n] != nil && own[:n+1][n] != c {
		own = slices.Clip(own)
	}
	return append(own, c)
}

// register gives a class its metaclass, and lists it.
func (c *Class) register() {
	c.class = nil
	c.space.SingletonClass(c.Value())
	pointer := weak.Make(c)
	c.space.modules.add(pointer)
	if c.superclass != nil {
		c.superclass.subclasses.add(pointer)
	}
}

// NewClass returns an anonymous subclass of superclass.
func (s *Space) NewClass(superclass *Class) *Class {
	c := s.newClass(superclass, classKindClass)
	c.register()
	return c
}

// NewBlankClass returns what Class.allocate does: a class that awaits SetSuperclass.
func (s *Space) NewBlankClass() *Class { return s.newClass(nil, classKindBlank) }

// IsBlank reports whether the class still awaits SetSuperclass.
func (c *Class) IsBlank() bool { return c.classKind == classKindBlank }

// SetSuperclass completes a blank class.
func (c *Class) SetSuperclass(superclass *Class) {
	c.classKind = classKindClass
	c.inherit(superclass)
	c.register()
}

// NewModule returns an anonymous module that is an instance of class, which is
// Module or a subclass of it.
func (s *Space) NewModule(class *Class) *Class {
	m := s.newClass(nil, classKindModule)
	m.class = class
	s.modules.Add(m)
	return m
}

// ExistingSingletonClass returns the singleton class of v, or nil if none has been made.
func ExistingSingletonClass(v Value) *Class {
	if v.p != nil && v.p.class != nil && v.p.class.attached == v {
		return v.p.class
	}
	return nil
}

// SingletonClass returns the singleton class of v, which is not immediate,
// making it if need be.
func (s *Space) SingletonClass(v Value) *Class {
	if existing := ExistingSingletonClass(v); existing != nil {
		return existing
	}
	superclass := s.ClassOf(v)
	if c, ok := v.AsClass(); ok && !c.IsModule() {
		// Class methods are inherited: the metaclasses mirror the classes.
		if superclass = s.class; c.superclass != nil {
			superclass = s.SingletonClass(c.superclass.Value())
		}
	}
	singleton := s.newClass(superclass, classKindSingleton)
	singleton.attached, singleton.Allocator = v, nil
	singleton.flags = v.p.flags & frozen
	if superclass.class != nil && !v.Is(KindClass) {
		singleton.class = superclass.class
	}
	v.p.class = singleton
	return singleton
}

// IsModule reports whether c is a module rather than a class.
func (c *Class) IsModule() bool { return c.classKind == classKindModule }

// IsSingleton reports whether c is the singleton class of some object.
func (c *Class) IsSingleton() bool { return c.classKind == classKindSingleton }

// Hide keeps the methods of c out of backtraces and traces.
func (c *Class) Hide() { c.hidden = true }

// Expose lists a singleton class that Ruby code has asked for.
func (c *Class) Expose() {
	if c.IsSingleton() && !c.exposed {
		c.exposed = true
		c.space.singletons.Add(c)
	}
}

// IsHidden reports whether Hide has been called.
func (c *Class) IsHidden() bool { return c.hidden }

// Attached returns the object that a singleton class belongs to.
func (c *Class) Attached() Value { return c.attached }

// Superclass returns the superclass, or nil for BasicObject and for modules.
func (c *Class) Superclass() *Class { return c.superclass }

// Subclasses returns the living direct subclasses, apart from singleton classes.
func (c *Class) Subclasses() []*Class { return c.subclasses.Living() }

// Real returns the nearest class from c upwards that is no singleton class.
func (c *Class) Real() *Class {
	for c.classKind == classKindSingleton {
		c = c.superclass
	}
	return c
}

// Name returns the frozen result of Module#name, or nil while c is anonymous.
func (c *Class) Name() *String { return c.name }

// HasPermanentName reports whether the name is a path from Object.
func (c *Class) HasPermanentName() bool { return c.permanent }

// SetName names c, or makes it anonymous if name is nil.
func (c *Class) SetName(name *String, permanent bool) {
	if c.name, c.permanent = name, permanent; name != nil {
		name.Freeze()
	}
}

// DeferMethods has define run when the methods of c are first needed.
func (c *Class) DeferMethods(define func()) { c.pendingMethods = append(c.pendingMethods, define) }

// DeferConstants has define run when the constants of c are first needed.
func (c *Class) DeferConstants(define func()) {
	c.pendingConstants = append(c.pendingConstants, define)
}

func runPending(pending *[]func()) {
	definers := *pending
	*pending = nil
	for _, define := range definers {
		define()
	}
}
