package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// methodBody is the body of an ISEQ method.
type methodBody struct {
	*definition
	cref *CREF
}

// Attribute is the body of an IVAR or ATTRSET method.
type Attribute struct {
	Ivar *object.Symbol
	Path string // where it was declared
	Line int
}

// MethodISeq returns the Ruby code that method runs on an instance of class, or nil.
func (t *Thread) MethodISeq(method *object.Callable, class *object.Class) *iseq.ISeq {
	if code := codeOf(t.Resolve(method, class).Def); code != nil {
		return code.ISeq
	}
	return nil
}

func codeOf(def *object.Definition) *Code {
	if def != nil {
		switch body := def.Body.(type) {
		case *methodBody:
			return body.code()
		case *Proc:
			return body.block.code
		}
	}
	return nil
}

// MarkRuby2Keywords has a method or Proc flag the keywords that its rest
// parameter collects. It reports false unless body, a Definition's, is Ruby code
// with a rest parameter and neither keywords nor post parameters.
func MarkRuby2Keywords(body any) bool {
	code := codeOf(&object.Definition{Body: body})
	if code == nil || !code.ISeq.Params.Has(iseq.HasRest) || code.ISeq.Params.Has(iseq.HasKw|iseq.HasKwRest|iseq.HasPost) {
		return false
	}
	code.ruby2Keywords = true
	return true
}

// IsRuby2Keywords reports whether MarkRuby2Keywords has been applied to body.
func IsRuby2Keywords(body any) bool {
	code := codeOf(&object.Definition{Body: body})
	return code != nil && code.ruby2Keywords
}

// OwnMethod returns the entry for name in class itself, looking through a REFINED one.
func OwnMethod(class *object.Class, name *object.Symbol) *object.MethodEntry {
	entry := class.OwnMethod(name)
	if entry != nil && entry.Def.Type == object.MethodRefined {
		return entry.Def.Original
	}
	return entry
}

// CheckModifiable raises FrozenError unless the methods of class may change.
func (t *Thread) CheckModifiable(class *object.Class) error {
	if !class.Frozen() {
		return nil
	}
	if class.IsSingleton() {
		return t.FrozenError(class.Attached())
	}
	return t.FrozenError(class.Value())
}

// AddMethod defines a method, with Ruby's warnings and hooks.
func (t *Thread) AddMethod(class *object.Class, name *object.Symbol, def *object.Definition, visibility object.Visibility) error {
	t.coverMethod(class, name, def)
	if err := t.CheckModifiable(class); err != nil {
		return err
	}
	switch name.Name() {
	case "initialize", "initialize_copy", "initialize_clone", "initialize_dup", "respond_to_missing?":
		if !class.IsSingleton() && def.Type != object.MethodZSuper {
			visibility = object.Private
		}
	}
	if err := t.warnOfRedefinition(class, name, def); err != nil {
		return err
	}
	t.setEntry(class, name, &object.MethodEntry{Name: name, Owner: class, Def: def, Visibility: visibility})
	if def.Type == object.MethodUndef {
		return t.methodHook(class, "undefined", name)
	}
	return t.methodHook(class, "added", name)
}

func (t *Thread) warnOfRedefinition(class *object.Class, name *object.Symbol, def *object.Definition) error {
	switch name.Name() {
	case "object_id", "__id__", "__send__":
		if inherited := t.FindMethod(class, name); def.Type == object.MethodISeq && inherited.Builtin && inherited.Defined() {
			return t.Warn("redefining '%s' may cause serious problems", name)
		}
	}
	if t.Warnings&WarnPerformance != 0 && t.hasFastPath(class, name) {
		return t.WarnIn(WarnPerformance, "Redefining '%s#%s' disables interpreter and JIT optimizations", t.ModuleName(class), name)
	}
	if !t.Verbose.Truthy() || def.Type == object.MethodUndef || def.Type == object.MethodZSuper {
		return nil
	}
	old := OwnMethod(class, name)
	if old == nil || old.Def == def || old.Def.Aliased || old.Def.Type == object.MethodUndef || old.Def.Type == object.MethodZSuper || old.Def.Type == object.MethodAlias {
		return nil
	}
	if err := t.Warn("method redefined; discarding old %s", name); err != nil {
		return err
	}
	if code := codeOf(old.Def); code != nil {
		return t.warnAt(code.ISeq.Path, code.ISeq.FirstLine, "previous definition of %s was here", old.Def.OriginalName)
	}
	return nil
}

// setEntry stores or removes an entry, keeping any REFINED one around it.
func (t *Thread) setEntry(class *object.Class, name *object.Symbol, entry *object.MethodEntry) {
	if t.observed() {
		t.observer.Defining(t, class, name, entry)
	}
	if old := class.OwnMethod(name); old != nil && old.Def.Type == object.MethodRefined {
		entry = refinedEntry(class, name, entry)
	}
	t.storeEntry(class, name, entry)
	if class.Refinement != nil {
		t.markRefined(class.Refinement.Target, name)
	}
}

func (t *Thread) storeEntry(class *object.Class, name *object.Symbol, entry *object.MethodEntry) {
	class.SetMethod(name, entry)
	t.checkOperators(name)
}

// methodHook calls method_added, singleton_method_removed or the like.
func (t *Thread) methodHook(class *object.Class, event string, name *object.Symbol) error {
	recv, hook := class.Value(), "method_"
	if class.IsSingleton() {
		recv, hook = class.Attached(), "singleton_method_"
	}
	_, err := t.Call(recv, object.Intern(hook+event), name.Value())
	return err
}

// existingMethod finds a method that alias, undef or private is applied to.
func (t *Thread) existingMethod(class *object.Class, name *object.Symbol, orInObject bool) (*object.Callable, error) {
	method := t.ResolveRefinements(t.FindMethod(class, name), nil)
	if method.Def == nil && class.Refinement != nil {
		method = t.ResolveRefinements(t.FindMethod(class.Refinement.Target, name), nil)
	}
	if !method.Defined() && class.IsModule() && orInObject {
		method = t.ResolveRefinements(t.FindMethod(t.Classes.Object, name), nil)
	}
	if !method.Defined() {
		return nil, t.UndefinedMethodError(class, name)
	}
	return method, nil
}

// UndefinedMethodError returns the NameError for a method that class lacks.
func (t *Thread) UndefinedMethodError(class *object.Class, name *object.Symbol) error {
	what := "class"
	if class.IsModule() {
		what = "module"
	}
	return t.NameError(class.Value(), name.Value(), "undefined method '%s' for %s '%s'", name, what, t.displayName(class))
}

// AliasMethod implements alias.
func (t *Thread) AliasMethod(class *object.Class, name, original *object.Symbol) error {
	if err := t.CheckModifiable(class); err != nil {
		return err
	}
	found, err := t.existingMethod(class, original, true)
	if err != nil {
		return err
	}
	method := t.Resolve(found, class)
	if !method.Defined() && class.IsModule() { // a module has changed the visibility of a method of Object
		method = t.Resolve(t.FindMethod(t.Classes.Object, original), class)
	}
	if !method.Defined() {
		return t.UndefinedMethodError(class, original)
	}
	def := NamedDefinition(method)
	def.Aliased = true
	if method.Owner != class { // super must go on from the original's class, so that is remembered
		entry := method.MethodEntry
		entry.Def, entry.Builtin = def, false
		def = &object.Definition{Type: object.MethodAlias, OriginalName: def.OriginalName, Original: &entry}
	}
	return t.AddMethod(class, name, def, found.Visibility)
}

// NamedDefinition returns the definition of method, to be given a further name.
// The names of one built-in share a definition, but each counts as an original.
func NamedDefinition(method *object.Callable) *object.Definition {
	if !method.Builtin || method.Def.OriginalName == method.Name {
		return method.Def
	}
	def := *method.Def
	def.OriginalName = method.Name
	return &def
}

// UndefMethod implements undef.
func (t *Thread) UndefMethod(class *object.Class, name *object.Symbol) error {
	if err := t.checkRemoval(class, name, "undefining"); err != nil {
		return err
	}
	if _, err := t.existingMethod(class, name, false); err != nil {
		if attached, ok := class.Attached().AsClass(); ok {
			return t.UndefinedMethodError(attached, name)
		}
		return err
	}
	return t.AddMethod(class, name, &object.Definition{Type: object.MethodUndef, OriginalName: name}, object.Public)
}

// RemoveMethod implements Module#remove_method.
func (t *Thread) RemoveMethod(class *object.Class, name *object.Symbol) error {
	if err := t.checkRemoval(class, name, "removing"); err != nil {
		return err
	}
	if entry := OwnMethod(class, name); entry == nil || entry.Def.Type == object.MethodUndef {
		return t.NameError(class.Value(), name.Value(), "method '%s' not defined in %s", name, t.ModuleName(class))
	}
	t.setEntry(class, name, nil)
	return t.methodHook(class, "removed", name)
}

func (t *Thread) checkRemoval(class *object.Class, name *object.Symbol, doing string) error {
	if err := t.CheckModifiable(class); err != nil {
		return err
	}
	switch name.Name() {
	case "object_id", "__id__", "__send__", "initialize":
		return t.Warn("%s '%s' may cause serious problems", doing, name)
	}
	return nil
}

// SetVisibility changes who may call a method. For an inherited one it adds a
// ZSUPER entry, which follows later changes to the original.
func (t *Thread) SetVisibility(class *object.Class, name *object.Symbol, visibility object.Visibility) error {
	if err := t.CheckModifiable(class); err != nil {
		return err
	}
	if own := OwnMethod(class, name); own != nil && own.Def.Type != object.MethodUndef {
		if changed := *own; own.Visibility != visibility {
			changed.Visibility = visibility
			t.setEntry(class, name, &changed)
		}
		return nil
	}
	method, err := t.existingMethod(class, name, true)
	if err != nil || method.Visibility == visibility {
		return err
	}
	return t.AddMethod(class, name, &object.Definition{Type: object.MethodZSuper, OriginalName: name}, visibility)
}

// Mix includes module in class, or prepends it.
func (t *Thread) Mix(class, module *object.Class, prepend bool) error {
	if err := t.CheckModifiable(class); err != nil {
		return err
	}
	switch cyclic := module.HasAncestor(class); {
	case cyclic && prepend:
		return t.ArgumentError("cyclic prepend detected")
	case cyclic:
		return t.ArgumentError("cyclic include detected")
	case prepend:
		class.Prepend(module)
	default:
		class.Include(module)
	}
	if prepend || class.IsModule() {
		t.checkOperators(nil)
	}
	return nil
}

// CopyMethods gives to the methods of from, as Module#dup does. In those
// written in Ruby, to takes the place of from in the lexical nesting.
func (t *Thread) CopyMethods(to, from *object.Class) {
	for _, name := range from.OwnMethodNames() {
		original := OwnMethod(from, name)
		if original == nil {
			continue
		}
		entry := *original
		entry.Owner = to
		if body, ok := entry.Def.Body.(*methodBody); ok && body.cref.mentions(from) {
			def, code := *entry.Def, newCode(body.code().ISeq)
			code.ruby2Keywords = body.code().ruby2Keywords
			def.Body, entry.Def = &methodBody{&definition{body: code}, body.cref.replace(from, to)}, &def
		}
		to.SetMethod(name, &entry)
	}
}

func (c *CREF) mentions(class *object.Class) bool {
	return c != nil && (c.class == class || c.parent.mentions(class))
}

func (c *CREF) replace(from, to *object.Class) *CREF {
	dup := c.copy()
	if c.class == from {
		dup.class = to
	} else {
		dup.parent = c.parent.replace(from, to)
	}
	return dup
}

// defineMethod carries out def in the code that e belongs to.
func (t *Thread) defineMethod(e *Env, method *definition) error {
	name := method.name
	t.noteDefinition(method)
	cref := e.CurrentCREF()
	class, err := t.definitionTarget(cref)
	if err != nil {
		return err
	}
	def := method.under(cref)
	switch {
	case e.crefOwner() == nil: // a def inside a method is public
		return t.AddMethod(class, name, def, object.Public)
	case !cref.ModuleFunction:
		return t.AddMethod(class, name, def, cref.Visibility)
	}
	if err := t.AddMethod(class, name, def, object.Private); err != nil {
		return err
	}
	return t.AddMethod(t.SingletonClass(class.Value()), name, def, object.Public)
}

func (t *Thread) defineSingletonMethod(e *Env, obj Value, method *definition) error {
	name := method.name
	t.noteDefinition(method)
	class, err := t.Singleton(obj)
	if err != nil {
		return err
	}
	return t.AddMethod(class, name, method.under(e.CurrentCREF()), object.Public)
}

// under returns the method that def makes in a nesting. Its parts are one object, for the collector to mark.
func (def *definition) under(cref *CREF) *object.Definition {
	both := &struct {
		object.Definition
		body methodBody
	}{body: methodBody{def, cref}}
	both.Definition = object.Definition{Type: object.MethodISeq, OriginalName: def.name, Body: &both.body}
	return &both.Definition
}
