package vm

import (
	"iter"

	"github.com/garv-vm/garv/object"
)

// SetInstanceVariable assigns an instance variable of obj, unless that is frozen.
func (t *Thread) SetInstanceVariable(obj Value, name *object.Symbol, v Value) error {
	if err := t.CheckFrozen(obj); err != nil {
		return err
	}
	t.SetIvar(obj.Header(), name, v)
	return nil
}

// IvarCache remembers where objects of the last two shapes keep one variable.
type IvarCache struct {
	Name    *object.Symbol
	entries [2]ivarEntry
}

type ivarEntry struct {
	shape object.ShapeID
	next  object.ShapeID // the shape after an assignment
	index uintptr
}

const noShape = ^object.ShapeID(0)

func newIvarCache(name *object.Symbol) IvarCache {
	return IvarCache{name, [2]ivarEntry{{shape: noShape}, {shape: noShape}}}
}

// Find returns the variable of h, which may be nil, if its shape is a known one.
func (c *IvarCache) Find(h *object.Header) *Value {
	if h != nil {
		if h.HasShape(c.entries[0].shape) {
			return h.Slot(c.entries[0].index)
		}
		if h.HasShape(c.entries[1].shape) {
			return h.Slot(c.entries[1].index)
		}
	}
	return nil
}

// Shapes lists the shapes that c knows, the latest first.
func (c *IvarCache) Shapes() (shapes []object.ShapeID) {
	for _, entry := range c.entries {
		if entry.shape != noShape {
			shapes = append(shapes, entry.shape)
		}
	}
	return shapes
}

// findForWriting is find that also adds the variable, if h has room for it.
func (c *IvarCache) findForWriting(h *object.Header) *Value {
	entry := &c.entries[0]
	if !h.HasShape(entry.shape) {
		entry = &c.entries[1]
	}
	if !h.HasShape(entry.shape) || !h.HasRoom(entry.index) {
		return nil
	}
	h.Transition(entry.next)
	return h.Slot(entry.index)
}

func (c *IvarCache) remember(entry ivarEntry) {
	if entry != c.entries[0] {
		c.entries[0], c.entries[1] = entry, c.entries[0]
	}
}

func (t *Thread) getIvar(obj Value, cache *IvarCache) Value {
	if h := obj.Header(); h != nil {
		if i := t.FindIvar(h, cache.Name); i >= 0 {
			cache.remember(ivarEntry{h.Shape(), h.Shape(), uintptr(i)})
			return *h.Slot(uintptr(i))
		}
	}
	return object.Nil
}

func (t *Thread) setIvar(obj Value, cache *IvarCache, v Value) error {
	if err := t.CheckFrozen(obj); err != nil {
		return err
	}
	h := obj.Header()
	before := h.Shape()
	i := t.SetIvar(h, cache.Name, v)
	if after := h.Shape(); h.HasShape(after) { // or it has left the tree, which no cache can replay
		cache.remember(ivarEntry{before, after, uintptr(i)})
	}
	return nil
}

// FindClassVariable returns the cell of a class variable as class sees it, or
// nil. It is an error for two of its ancestors to have one.
func (t *Thread) FindClassVariable(class *object.Class, name *object.Symbol) (*Value, *object.Class, error) {
	var front, top *object.Class
	for scope := range t.ClassVariableScopes(class) {
		if scope.OwnClassVariable(name) != nil {
			top = scope
			if front == nil {
				front = scope
			}
		}
	}
	switch {
	case top == nil:
		return nil, nil, nil
	case front != top:
		return top.OwnClassVariable(name), top, t.RuntimeError("class variable %s of %s is overtaken by %s", name, t.ModuleName(front), t.ModuleName(top))
	}
	return top.OwnClassVariable(name), top, nil
}

// ClassVariableScopes yields the classes whose variables class shares.
func (t *Thread) ClassVariableScopes(class *object.Class) iter.Seq[*object.Class] {
	return func(yield func(*object.Class) bool) {
		if attached, ok := class.Attached().AsClass(); !ok {
			class.Ancestors()(yield)
		} else if yield(class) {
			attached.Ancestors()(yield)
		}
	}
}

// GetClassVariable reads a class variable.
func (t *Thread) GetClassVariable(class *object.Class, name *object.Symbol) (Value, error) {
	cell, _, err := t.FindClassVariable(class, name)
	if cell == nil {
		return object.Nil, t.NameError(class.Value(), name.Value(), "uninitialized class variable %s in %s", name, t.ModuleName(class))
	}
	return *cell, err
}

// SetClassVariable assigns a class variable.
func (t *Thread) SetClassVariable(class *object.Class, name *object.Symbol, v Value) error {
	cell, owner, err := t.FindClassVariable(class, name)
	if cell == nil {
		owner = class
	}
	if err == nil {
		err = t.CheckFrozen(owner.Value())
	}
	switch {
	case err != nil:
	case cell == nil:
		class.SetOwnClassVariable(name, &v)
	default:
		*cell = v
	}
	return err
}

// ClassVariableBase returns the class that @@name refers to under cref, and
// whether that is only the top level.
func (cref *CREF) ClassVariableBase() (class *object.Class, top bool) {
	for cref.parent != nil && (cref.class == nil || cref.class.IsSingleton() || cref.byBlock) {
		cref = cref.parent
	}
	return cref.class, cref.parent == nil
}

// CvarCache remembers the cell that one class variable resolved to.
type CvarCache struct {
	Name  *object.Symbol
	Class *object.Class
	Cell  *Value
	Epoch uint64
	Fixed bool // the code runs under one nesting, so only the epoch need be checked
}

func (t *Thread) getCvar(e *Env, cache *CvarCache) (Value, error) {
	cref := e.CurrentCREF()
	class, top := cref.ClassVariableBase()
	if top {
		return object.Nil, t.RuntimeError("class variable access from toplevel")
	}
	if cache.Class != class || cache.Epoch != t.ClassVariableEpoch() {
		cell, _, err := t.FindClassVariable(class, cache.Name)
		if cell == nil || err != nil {
			return t.GetClassVariable(class, cache.Name)
		}
		cache.Class, cache.Cell, cache.Epoch, cache.Fixed = class, cell, t.ClassVariableEpoch(), !cref.dynamic
	}
	return *cache.Cell, nil
}

func (t *Thread) setCvar(e *Env, name *object.Symbol, v Value) error {
	class, top := e.CurrentCREF().ClassVariableBase()
	if top {
		return t.RuntimeError("class variable access from toplevel")
	}
	return t.SetClassVariable(class, name, v)
}
