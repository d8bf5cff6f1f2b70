package vm

import (
	"github.com/garv-vm/garv/object"
)

// ConstantSearch says how far a constant is looked for.
type ConstantSearch uint8

// The options of a search; with none, only the class's own table is tried.
const (
	SearchAncestors ConstantSearch = 1 << iota
	SearchObject                   // accept top-level constants, also from a module
	SearchPublic                   // refuse a private constant, as A::B does
	SearchLoading                  // accept an autoload whose file has yet to define it
)

var (
	idConstAdded   = object.Intern("const_added")
	idConstMissing = object.Intern("const_missing")
)

// ownConstant returns the value in a row of the table of class, running its
// autoload if need be, or Undef.
func (t *Thread) ownConstant(class *object.Class, name *object.Symbol, row *object.Constant) (Value, error) {
	if row.Value.IsUndef() {
		v, err := t.autoload(class, name, row)
		if err != nil || v.IsUndef() {
			return object.Undef, err
		}
		row = class.OwnConstant(name)
		if row == nil || row.Value.IsUndef() {
			t.uncacheable = true // only the loading thread may see it yet
			return v, nil
		}
	}
	if row.Deprecated {
		t.uncacheable = true
		return row.Value, t.WarnIn(WarnDeprecated, "constant %s::%s is deprecated", t.ModuleName(class), name)
	}
	return row.Value, nil
}

// eachConstantRow calls visit for each row for name that search reaches, until it returns false.
func (t *Thread) eachConstantRow(class *object.Class, name *object.Symbol, search ConstantSearch, visit func(*object.Class, *object.Constant) bool) {
	// A class's own constants come before those of a module that it prepends.
	if row := class.OwnConstant(name); row != nil && !visit(class, row) || search&SearchAncestors == 0 {
		return
	}
	top := t.Classes.Object
	for ancestor := range class.Ancestors() {
		if row := ancestor.OwnConstant(name); row != nil && ancestor != class {
			if ancestor == top && search&SearchObject == 0 || !visit(ancestor, row) {
				return
			}
		}
	}
	if class.IsModule() && search&SearchObject != 0 {
		t.eachConstantRow(top, name, search, visit)
	}
}

// FindConstant returns a constant of class, or Undef if there is none.
func (t *Thread) FindConstant(class *object.Class, name *object.Symbol, search ConstantSearch) (v Value, err error) {
	v, t.privateIn = object.Undef, nil
	t.eachConstantRow(class, name, search, func(owner *object.Class, row *object.Constant) bool {
		if row.Private && search&SearchPublic != 0 {
			t.privateIn = owner
			return false
		}
		v, err = t.ownConstant(owner, name, row)
		return err == nil && v.IsUndef()
	})
	return v, err
}

// GetConstant is FindConstant that falls back on const_missing.
func (t *Thread) GetConstant(class *object.Class, name *object.Symbol, search ConstantSearch) (Value, error) {
	v, err := t.FindConstant(class, name, search)
	if err != nil || !v.IsUndef() {
		return v, err
	}
	v, err = t.Call(class.Value(), idConstMissing, name.Value())
	t.uncacheable = true
	return v, err
}

// ConstantRow returns the row that defines a constant, without running an autoload, or nil.
func (t *Thread) ConstantRow(class *object.Class, name *object.Symbol, search ConstantSearch) (found *object.Constant) {
	t.eachConstantRow(class, name, search, func(_ *object.Class, row *object.Constant) bool {
		if row.Private && search&SearchPublic != 0 {
			return false
		}
		if t.constantExists(row) || search&SearchLoading != 0 {
			found = row
		}
		return found == nil
	})
	return found
}

// MissingConstantError returns what Module#const_missing raises.
func (t *Thread) MissingConstantError(class *object.Class, name *object.Symbol) error {
	var e *Exception
	switch owner := t.privateIn; {
	case owner != nil:
		class, t.privateIn = owner, nil
		e = t.NewError(t.Classes.NameError, "private constant %s::%s referenced", t.displayName(owner), name)
	case class.Real() == t.Classes.Object:
		e = t.NewError(t.Classes.NameError, "uninitialized constant %s", name)
	default:
		e = t.NewError(t.Classes.NameError, "uninitialized constant %s::%s", t.displayName(class), name)
	}
	if len(e.Locations) > 0 && e.Locations[0].cfunc && e.Locations[0].method.Name == idConstMissing {
		e.Locations = e.Locations[1:]
	}
	return e.With("name", name.Value()).With("receiver", class.Value())
}

// lexicalConstant looks a bare name up: in each enclosing class itself, then in
// the ancestors of the innermost.
func (t *Thread) lexicalConstant(cref *CREF, name *object.Symbol) (Value, error) {
	cref = cref.lexical()
	for c := cref; c.parent != nil; c = c.parent {
		if c.byBlock {
			continue
		}
		if v, err := t.FindConstant(t.lookupClass(c), name, 0); err != nil || !v.IsUndef() {
			return v, err
		}
	}
	return t.GetConstant(t.lookupClass(cref), name, SearchAncestors|SearchObject)
}

func (t *Thread) lexicalConstantDefined(cref *CREF, name *object.Symbol) bool {
	cref = cref.lexical()
	for c := cref; c.parent != nil; c = c.parent {
		if !c.byBlock && t.ConstantRow(t.lookupClass(c), name, 0) != nil {
			return true
		}
	}
	return t.ConstantRow(t.lookupClass(cref), name, SearchAncestors|SearchObject) != nil
}

// scopedConstant evaluates scope::name.
func (t *Thread) scopedConstant(scope Value, name *object.Symbol) (Value, error) {
	class, err := t.toNamespace(scope)
	if err != nil {
		return object.Nil, err
	}
	return t.GetConstant(class, name, SearchAncestors|SearchPublic)
}

func (t *Thread) toNamespace(v Value) (*object.Class, error) {
	class, ok := v.AsClass()
	if !ok {
		return nil, t.TypeError("%s is not a class/module", t.Describe(v))
	}
	return class, nil
}

// SetConstant assigns a constant, with Ruby's warnings and hook.
func (t *Thread) SetConstant(class *object.Class, name *object.Symbol, v Value) error {
	if err := t.storeConstant(class, name, v); err != nil {
		return err
	}
	return t.constantAdded(class, name)
}

func (t *Thread) constantAdded(class *object.Class, name *object.Symbol) error {
	_, err := t.Call(class.Value(), idConstAdded, name.Value())
	return err
}

func (t *Thread) storeConstant(class *object.Class, name *object.Symbol, v Value) error {
	if err := t.CheckFrozen(class.Value()); err != nil {
		return err
	}
	row := t.newConstantRow(v)
	if module, ok := v.AsClass(); ok {
		t.nameModule(module, class, name)
	}
	if old := class.OwnConstant(name); old != nil {
		row.Private, row.Deprecated = old.Private, old.Deprecated
		if load, ok := old.Autoload.(*autoload); ok && load.thread == t {
			load.result = row
			t.InvalidateConstant(name)
			return nil
		}
		if !old.Value.IsUndef() {
			if err := t.warnOfReassignment(class, name, old); err != nil {
				return err
			}
		}
	}
	class.SetOwnConstant(name, row)
	return nil
}

func (t *Thread) newConstantRow(v Value) *object.Constant {
	row := &object.Constant{Value: v}
	if here, ok := t.CallerLocation(); ok {
		row.File, row.Line = here.Path(), here.Line()
	}
	return row
}

func (t *Thread) warnOfReassignment(class *object.Class, name *object.Symbol, old *object.Constant) error {
	path := name.Name()
	if class != t.Classes.Object {
		path = t.ModuleName(class) + "::" + path
	}
	if err := t.Warn("already initialized constant %s", path); err != nil || old.File == "" {
		return err
	}
	return t.warnAt(old.File, old.Line, "previous definition of %s was here", name)
}

// nameModule names a module after the first constant that holds it. A name
// under an anonymous module is provisional, until that gets a name itself.
func (t *Thread) nameModule(module, outer *object.Class, name *object.Symbol) {
	permanent := outer.HasPermanentName()
	if module.HasPermanentName() || module.Name() != nil && !permanent {
		return
	}
	path := name.ToString()
	if outer != t.Classes.Object {
		prefix := outer.Name()
		if prefix == nil {
			prefix = t.AnyToS(outer.Value())
		}
		path = object.StringIn(prefix.View()+"::"+name.Name(), name.Encoding())
		if name.ToString().IsASCII() && !prefix.IsASCII() {
			path.SetEncoding(prefix.Encoding())
		}
	}
	module.SetName(path, permanent)
	if permanent {
		for _, inner := range module.OwnConstantNames() {
			if nested, ok := module.OwnConstant(inner).Value.AsClass(); ok {
				t.nameModule(nested, module, inner)
			}
		}
	}
}
