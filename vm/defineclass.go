package vm

import (
	"fmt"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A definition is the operands of def, class or module.
type definition struct {
	name     *object.Symbol
	body     *Code // nil while it is deferred
	deferred *iseq.Deferred
	opened   bool // it is the body of a singleton class, and has run
}

func (d *decoder) definition(in *iseq.Insn) *definition {
	def := &definition{name: d.code.symbol(in.Name()), deferred: in.Deferred()}
	if def.deferred == nil {
		def.body = d.child(in.Child())
	}
	return def
}

// code returns the body, which it compiles if that has been put off.
func (def *definition) code() *Code {
	if def.body == nil {
		def.body, def.deferred = newCode(def.deferred.ISeq()), nil
	}
	return def.body
}

var idInherited = object.Intern("inherited")

// defineClass opens a class, module or singleton class, and pushes the frame of its body.
func (t *Thread) defineClass(f *Frame, def *definition, flags int32, scope, superclass Value) (_ Value, err error) {
	var class *object.Class
	body := def.body
	if flags&iseq.DefineTypeMask == iseq.DefineSingletonClass {
		class, err = t.Singleton(scope)
		if err == nil {
			class.Expose()
		}
	} else {
		// The same text may open another class next time, so it gets caches of its own.
		body = newCode(body.ISeq)
		class, err = t.openClass(def.name, flags, scope, superclass)
	}
	if err != nil {
		return object.Nil, err
	}
	cref := f.CurrentCREF().push(class, false)
	if body == def.body && !def.opened { // most run only once; only the later runs share their code
		body, def.opened, cref.dynamic = newCode(body.ISeq), true, cref.parent.dynamic
	}
	_, err = t.pushBody(FrameClass, body, class.Value(), nil, cref)
	return object.Undef, err
}

// OpenModule finds or makes a module or class in scope, as the keywords do. superclass may be Undef.
func (t *Thread) OpenModule(scope Value, name *object.Symbol, isModule bool, superclass Value) (*object.Class, error) {
	flags := int32(iseq.DefineClass)
	if isModule {
		flags = iseq.DefineModule
	} else if !superclass.IsUndef() {
		flags |= iseq.DefineHasSuperclass
	}
	return t.openClass(name, flags, scope, superclass)
}

func (t *Thread) openClass(name *object.Symbol, flags int32, scope, given Value) (*object.Class, error) {
	isModule, superclass := flags&iseq.DefineTypeMask == iseq.DefineModule, t.Classes.Object
	if flags&iseq.DefineHasSuperclass != 0 {
		var ok bool
		superclass, ok = given.AsClass()
		if !ok || superclass.IsModule() {
			return nil, t.superclassError(given)
		}
	}
	outer, err := t.toNamespace(scope)
	if err != nil {
		return nil, err
	}
	existing, err := t.FindConstant(outer, name, 0)
	if err != nil {
		return nil, err
	}
	if existing.IsUndef() {
		return t.declareClass(outer, name, superclass, isModule)
	}
	row := outer.OwnConstant(name)
	if row != nil && row.Private && flags&iseq.DefineScoped != 0 {
		t.privateIn = outer
		return nil, t.MissingConstantError(outer, name)
	}
	class, ok := existing.AsClass()
	switch {
	case !ok || class.IsModule() != isModule:
		message := name.Name() + " is not a class"
		if isModule {
			message = name.Name() + " is not a module"
		}
		if row != nil && row.File != "" {
			message += fmt.Sprintf("\n%s:%d: previous definition of %s was here", row.File, row.Line, name)
		}
		return nil, t.TypeError("%s", message)
	case flags&iseq.DefineHasSuperclass != 0 && class.Superclass() != superclass:
		return nil, t.TypeError("superclass mismatch for class %s", name)
	}
	return class, nil
}

func (t *Thread) declareClass(outer *object.Class, name *object.Symbol, superclass *object.Class, isModule bool) (*object.Class, error) {
	if isModule {
		module := t.NewModule(t.Classes.Module)
		return module, t.SetConstant(outer, name, module.Value())
	}
	if _, err := t.ToSuperclass(superclass.Value()); err != nil {
		return nil, err
	}
	class := t.NewClass(superclass)
	if err := t.storeConstant(outer, name, class.Value()); err != nil {
		return nil, err
	}
	if err := t.constantAdded(outer, name); err != nil {
		return nil, err
	}
	return class, t.Inherited(class)
}

// Inherited calls the hook of that name for a new class.
func (t *Thread) Inherited(class *object.Class) error {
	_, err := t.Call(class.Superclass().Value(), idInherited, class.Value())
	return err
}

// ToSuperclass returns v if it is a class that may have subclasses.
func (t *Thread) ToSuperclass(v Value) (*object.Class, error) {
	class, ok := v.AsClass()
	switch {
	case !ok || class.IsModule():
		return nil, t.superclassError(v)
	case class.IsSingleton():
		return nil, t.TypeError("can't make subclass of singleton class")
	case class == t.Classes.Class:
		return nil, t.TypeError("can't make subclass of Class")
	case class.IsBlank():
		return nil, t.TypeError("can't inherit uninitialized class")
	}
	return class, nil
}

func (t *Thread) superclassError(given Value) error {
	what := t.TypeName(given)
	if given.Truthy() && given != object.True {
		what = "an instance of " + what
	}
	return t.TypeError("superclass must be an instance of Class (given %s)", what)
}
