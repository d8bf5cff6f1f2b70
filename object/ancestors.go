package object

import (
	"iter"
	"slices"
)

// Link is one place in an ancestor chain; YARV calls it an iclass. A module has
// a link in every class that includes it, because what super finds next depends
// on that class. Each class holds its own stretch of the chain:
//
//	class B < A; prepend P; include M; end
//
//	B: [P, B, M] -> A: [A] -> Object: [Object, Kernel] -> BasicObject: [BasicObject]
type Link struct {
	module    *Class // whose methods and constants are found here
	host      *Class // whose stretch this is
	callables table[Callable]
}

// Module returns the class or module whose methods are found at the link.
func (l *Link) Module() *Class { return l.module }

// Host returns the class or module that included, prepended or is the link's module.
func (l *Link) Host() *Class { return l.host }

// Next returns the link where super goes on, or nil at the end.
func (l *Link) Next() *Link {
	chain := l.host.chain
	if i := slices.Index(chain, l) + 1; i < len(chain) {
		return chain[i]
	}
	if l.host.superclass == nil {
		return nil
	}
	return l.host.superclass.chain[0]
}

// DetachedLink returns a link for a method of module that is bound to an
// instance of class, which does not include it. Super goes on at class.
func DetachedLink(module, class *Class) *Link { return &Link{module: module, host: class} }

// FirstLink returns the start of the ancestor chain of c.
func (c *Class) FirstLink() *Link { return c.chain[0] }

// Origin returns the link for the own methods of c, after any prepended modules.
func (c *Class) Origin() *Link { return &c.origin }

// Ancestors yields the modules of the ancestor chain in order.
func (c *Class) Ancestors() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for class := c; class != nil; class = class.superclass {
			for _, link := range class.chain {
				if !yield(link.module) {
					return
				}
			}
		}
	}
}

// LinkOf returns the first link of module in the ancestor chain of c, or nil.
func (c *Class) LinkOf(module *Class) *Link {
	for class := c; class != nil; class = class.superclass {
		if i := class.position(module); i >= 0 {
			return class.chain[i]
		}
	}
	return nil
}

// HasAncestor reports whether ancestor is c or one of its ancestors.
func (c *Class) HasAncestor(ancestor *Class) bool {
	if c == ancestor {
		return true
	}
	if ancestor.IsModule() {
		return c.LinkOf(ancestor) != nil
	}
	depth := len(ancestor.lineage)
	return depth < len(c.lineage) && c.lineage[depth] == ancestor
}

func (c *Class) position(module *Class) int {
	return slices.IndexFunc(c.chain, func(l *Link) bool { return l.module == module })
}

// Include adds module and its ancestors after c, also in whatever has already
// included c. The caller has ruled out a cycle.
func (c *Class) Include(module *Class) {
	c.insert(module, c.position(c)+1, len(c.chain), true)
	for _, host := range c.includers.Living() {
		for i := 0; i < len(host.chain); i++ {
			if host.chain[i].module == c {
				host.insert(module, i+1, len(host.chain), true)
			}
		}
	}
}

// Prepend adds module and its ancestors before c, also in whatever has already
// included c. The caller has ruled out a cycle.
func (c *Class) Prepend(module *Class) {
	earlier := slices.Clone(c.chain[:c.position(c)])
	c.insert(module, 0, len(earlier), false)
	for _, host := range c.includers.Living() {
		end := host.position(c)
		start := end
		for start > 0 && slices.ContainsFunc(earlier, func(l *Link) bool { return l.module == host.chain[start-1].module }) {
			start--
		}
		host.insert(module, start, end, false)
	}
}

// insert puts the chain of module into that of c at position at. A module that
// is already there before end is not added again, and the rest follow it.
func (c *Class) insert(module *Class, at, end int, searchSuperclasses bool) {
	from := at
	if searchSuperclasses && at > c.position(c) {
		from = c.position(c)
	} else if searchSuperclasses {
		from, end, searchSuperclasses = 0, c.position(c), false
	}
	for _, theirs := range module.chain {
		added := theirs.module
		if i := slices.IndexFunc(c.chain[from:end], func(l *Link) bool { return l.module == added }); i >= 0 {
			at = max(at, from+i+1)
			continue
		}
		if searchSuperclasses && c.superclass != nil && c.superclass.HasAncestor(added) {
			continue
		}
		if c.position(added) < 0 {
			added.includers.Add(c)
		}
		link := &Link{module: added, host: c}
		c.chain = slices.Insert(slices.Clip(c.chain), at, link)
		at, end = at+1, end+1
		c.space.shadow(link)
	}
}

// shadow invalidates whatever a new link now hides.
func (s *Space) shadow(link *Link) {
	s.changeClassVariables()
	if s.lookups != nil { // otherwise nothing is cached yet, and built-ins can stay pending
		for name := range link.module.methodTable().all() {
			s.invalidate(link.Next(), name)
		}
	}
	if len(s.constantGuards) > 0 {
		for name := range link.module.constantTable().all() {
			s.InvalidateConstant(name)
		}
	}
}
