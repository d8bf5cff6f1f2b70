package vm

import "github.com/garv-vm/garv/object"

// CREF is the lexical nesting of classes and modules. It answers what the EP
// chain cannot: where def puts a method, where a constant is looked for, the
// default visibility, and which refinements are active.
//
//	module A; class B; HERE; end; end     B -> A -> Object
type CREF struct {
	class  *object.Class // nil if singletonOf stands in
	parent *CREF
	// singletonOf is the receiver of instance_eval. Its singleton class is made only if needed.
	singletonOf Value
	// byBlock marks class_eval and instance_eval with a block, which change the
	// target of def but not the lookup of constants.
	byBlock bool
	// dynamic is set if the same code may run under other nestings, so that
	// caches must check the CREF too.
	dynamic     bool
	refinements *refinementTable

	Visibility     object.Visibility
	ModuleFunction bool
}

func (c *CREF) push(class *object.Class, byBlock bool) *CREF {
	inner := &CREF{class: class, parent: c, byBlock: byBlock}
	if c != nil {
		inner.refinements, inner.dynamic = c.refinements, c.dynamic
	}
	inner.dynamic = inner.dynamic || !byBlock && (class == nil || class.IsSingleton())
	return inner
}

func (c *CREF) pushSingleton(self Value, byBlock bool) *CREF {
	inner := c.push(nil, byBlock)
	inner.singletonOf = self
	return inner
}

func (c *CREF) copy() *CREF {
	dup := *c
	return &dup
}

// topCREF returns the nesting that a file starts with.
func (m *VM) topCREF() *CREF { return &CREF{class: m.Classes.Object, Visibility: object.Private} }

// CurrentCREF returns the nesting of the code that runs in e; nil if e is nil.
func (e *Env) CurrentCREF() *CREF {
	for ; e != nil; e = e.parent {
		if cref := e.live().cref; cref != nil {
			return cref
		}
		if e.method != nil {
			if body, ok := e.method.Def.Body.(*methodBody); ok {
				return body.cref
			}
		}
	}
	return nil
}

// crefOwner returns the env that holds its own CREF for e: that of a class
// body, file or eval. It is nil in a method, where visibility has no default.
func (e *Env) crefOwner() *Env {
	for ; e != nil; e = e.parent {
		if e.live().cref != nil {
			return e.live()
		}
	}
	return nil
}

// CallerCREF returns the nesting of the nearest Ruby code.
func (t *Thread) CallerCREF() *CREF {
	if f := t.RubyFrame(); f != nil {
		if cref := f.CurrentCREF(); cref != nil {
			return cref
		}
	}
	return t.topCREF()
}

// CallerScope is CallerCREF if the nearest Ruby code is a body whose default
// visibility can be set, and nil if it is a method.
func (t *Thread) CallerScope() *CREF {
	if f := t.RubyFrame(); f != nil {
		if owner := f.crefOwner(); owner != nil {
			return owner.cref
		}
	}
	return nil
}

// Class returns the innermost class, or nil for that of an instance_eval.
func (c *CREF) Class() *object.Class { return c.class }

// Enclosing is Class that looks further out from an instance_eval.
func (c *CREF) Enclosing() *object.Class {
	for c.class == nil {
		c = c.parent
	}
	return c.class
}

// lookupClass returns the class of c for lookups, which make no singleton class.
func (t *Thread) lookupClass(c *CREF) *object.Class {
	if c.class == nil {
		return t.ClassOf(c.singletonOf)
	}
	return c.class
}

// definitionTarget returns the class that def and alias work on: YARV's cbase.
func (t *Thread) definitionTarget(c *CREF) (*object.Class, error) {
	if c.class == nil {
		return t.Singleton(c.singletonOf)
	}
	return c.class, nil
}

// lexical skips what class_eval and instance_eval pushed for a block.
func (c *CREF) lexical() *CREF {
	for c.byBlock && c.parent != nil {
		c = c.parent
	}
	return c
}

// Nesting implements Module.nesting.
func (t *Thread) Nesting(c *CREF) []*object.Class {
	var nesting []*object.Class
	for ; c.parent != nil; c = c.parent {
		if !c.byBlock {
			nesting = append(nesting, t.lookupClass(c))
		}
	}
	return nesting
}

// Singleton returns the singleton class of v, making it if need be.
func (t *Thread) Singleton(v Value) (*object.Class, error) {
	switch {
	case v.IsNil() || v == object.True || v == object.False:
		return t.ClassOf(v), nil
	case v.IsImmediate():
		return nil, t.TypeError("can't define singleton")
	}
	if s, ok := v.AsString(); ok {
		if s.Frozen() && t.fstrings.strings[fstringKey{s.View(), s.Encoding()}].Value() == s {
			return nil, t.TypeError("can't define singleton")
		}
		if s.Chilled() {
			if err := t.CheckFrozen(v); err != nil {
				return nil, err
			}
		}
	}
	singleton := t.SingletonClass(v)
	if v.Is(object.KindClass) { // it must answer to the class methods of its superclass's metaclass
		t.SingletonClass(singleton.Value())
	}
	return singleton, nil
}
