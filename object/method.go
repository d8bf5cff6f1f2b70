package object

import (
	"iter"
	"unsafe"
)

// Visibility says who may call a method.
type Visibility uint8

// The visibilities.
const (
	Public Visibility = iota
	Private
	Protected
)

// String returns the name of the Ruby method that sets the visibility.
func (v Visibility) String() string { return [...]string{"public", "private", "protected"}[v] }

// MethodType says how a method is implemented.
type MethodType uint8

// YARV's method types.
const (
	MethodISeq           MethodType = iota // written with def
	MethodCFunc                            // written in Go
	MethodAttrSet                          // attr_writer
	MethodIvar                             // attr_reader
	MethodBMethod                          // define_method with a block
	MethodZSuper                           // an inherited method with another visibility
	MethodAlias                            // a method of another class, under a new name
	MethodUndef                            // stops the lookup
	MethodNotImplemented                   // exists in Ruby, but not here
	MethodOptimized                        // done by the VM itself: send, Proc#call
	MethodMissing                          // promised by respond_to_missing?
	MethodRefined                          // some refinement has a method of this name
)

// String returns YARV's name for the type.
func (t MethodType) String() string {
	return [...]string{"ISEQ", "CFUNC", "ATTRSET", "IVAR", "BMETHOD", "ZSUPER", "ALIAS", "UNDEF",
		"NOTIMPLEMENTED", "OPTIMIZED", "MISSING", "REFINED"}[t]
}

// Definition is what a method does. Aliases share one.
type Definition struct {
	Type         MethodType
	OriginalName *Symbol
	// Body is the VM's own: code, a Go function, a Proc or an attribute.
	Body any
	// Original is the entry behind an ALIAS, or the one that a REFINED entry
	// displaced, if any.
	Original *MethodEntry
	// Aliased is set once a second name has it, after which losing one is no cause for a warning.
	Aliased bool
}

// MethodEntry is a row of a method table. It never changes: a new one replaces it.
type MethodEntry struct {
	Name       *Symbol // the name that it is called by
	Owner      *Class
	Def        *Definition
	Visibility Visibility
	Builtin    bool // the VM came with it, so fast paths may assume what it does
}

// Callable is the result of a method lookup, YARV's callable method entry: an
// entry together with the link where it was found. Caches hold on to it until
// it goes stale, which happens to one callable at a time.
type Callable struct {
	MethodEntry       // its Def is nil if the lookup failed
	Link        *Link // where super goes on from
	stale       bool
	// Behind caches what an ALIAS or REFINED entry leads to.
	Behind *Callable
}

// Stale reports whether the lookup might now give another result.
func (c *Callable) Stale() bool { return c.stale }

// Defined reports whether the lookup found a method that is not undefined.
func (c *Callable) Defined() bool { return c.Def != nil && c.Def.Type != MethodUndef }

func (c *Class) methodTable() *table[MethodEntry] {
	if c.pendingMethods != nil {
		runPending(&c.pendingMethods)
	}
	return &c.methods
}

// OwnMethod returns the entry for name in the table of c itself, or nil.
func (c *Class) OwnMethod(name *Symbol) *MethodEntry { return c.methodTable().get(name) }

// OwnMethodNames lists the table of c in order of definition.
func (c *Class) OwnMethodNames() []*Symbol { return c.methodTable().names() }

// OwnMethods yields the table of c in order of definition. It must not change meanwhile.
func (c *Class) OwnMethods() iter.Seq2[*Symbol, *MethodEntry] { return c.methodTable().all() }

// AddBuiltin stores an entry that no lookup can have missed: one from a
// function given to DeferMethods.
func (c *Class) AddBuiltin(entry *MethodEntry) { c.methods.set(entry.Name, entry) }

// SetMethod stores entry under name, or removes the name if entry is nil.
func (c *Class) SetMethod(name *Symbol, entry *MethodEntry) {
	c.space.invalidate(&c.origin, name)
	for _, host := range c.includers.Living() {
		for _, link := range host.chain {
			if link.module == c {
				c.space.invalidate(link, name)
			}
		}
	}
	c.methodTable().set(name, entry)
}

// invalidate makes stale the callable that a lookup of name from link gives.
// Every lookup that passes through link ends there, whichever subclass it began
// in, so no subclass needs a visit.
func (s *Space) invalidate(link *Link, name *Symbol) {
	if s.lookups == nil {
		return
	}
	holder := &s.missing
	for ; link != nil; link = link.Next() {
		if link.module.OwnMethod(name) != nil {
			holder = &link.callables
			break
		}
	}
	if callable := holder.get(name); callable != nil {
		callable.stale = true
		s.announce(callable)
		holder.set(name, nil)
	}
}

// lookup is a row of the space's direct-mapped cache of recent lookups.
type lookup struct {
	from  *Link
	name  *Symbol
	found *Callable
}

// A row keeps its class alive, and a singleton class its object. So those, which come and go, share a few rows.
const lookupCacheSize, rowsForObjects = 2048, 64

// FindMethod looks name up along the ancestors of class. The result is never
// nil, so that a failure can be cached too.
func (s *Space) FindMethod(class *Class, name *Symbol) *Callable {
	return s.FindMethodFrom(class.chain[0], name)
}

// FindMethodFrom is FindMethod from a link onwards; a nil link has no methods.
func (s *Space) FindMethodFrom(from *Link, name *Symbol) *Callable {
	if s.lookups == nil {
		s.lookups = make([]lookup, lookupCacheSize)
	}
	key := uint64(uintptr(unsafe.Pointer(from))*31+uintptr(unsafe.Pointer(name))) * 0x9e3779b97f4a7c15
	index := key >> 32 % lookupCacheSize
	if from != nil && from.host.IsSingleton() && !from.host.attached.Is(KindClass) {
		index %= rowsForObjects
	}
	row := &s.lookups[index]
	if row.from != from || row.name != name || row.found.stale {
		found := s.search(from, name)
		*row = lookup{from, name, found}
	}
	return row.found
}

func (s *Space) search(link *Link, name *Symbol) *Callable {
	for ; link != nil; link = link.Next() {
		if entry := link.module.OwnMethod(name); entry != nil {
			found := link.callables.get(name)
			if found == nil {
				found = &Callable{MethodEntry: *entry, Link: link}
				link.callables.set(name, found)
			}
			return found
		}
	}
	failure := s.missing.get(name)
	if failure == nil {
		if len(s.missing.rows) >= lookupCacheSize { // names made at run time must not pile up
			for _, old := range s.missing.all() {
				old.stale = true
				s.announce(old)
			}
			s.missing = table[Callable]{}
		}
		failure = &Callable{MethodEntry: MethodEntry{Name: name}}
		s.missing.set(name, failure)
	}
	return failure
}
