package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// MissingReason tells the default method_missing which error to raise.
type MissingReason uint8

const (
	missingMethod MissingReason = iota
	missingVCall
	missingSuper
	missingPrivate
	missingProtected
)

// MissingReasonOf returns the reason for a call that finds no method at all.
func MissingReasonOf(flags iseq.CallFlags) MissingReason {
	switch {
	case flags&iseq.Super != 0:
		return missingSuper
	case flags&iseq.VCall != 0:
		return missingVCall
	}
	return missingMethod
}

func (t *Thread) methodMissing(c *calling, name *object.Symbol, reason MissingReason) (Value, error) {
	recv := c.frame.window[0]
	t.missing, t.missingImplicit = reason, c.flags&iseq.FCall != 0
	handler := t.Resolve(t.FindMethod(t.ClassOf(recv), idMethodMissing), t.ClassOf(recv))
	if !handler.Defined() || handler.Builtin && handler.Owner == t.Classes.BasicObject || name == idMethodMissing {
		c.keywordsAsHash()
		return object.Nil, t.MissingMethodError(recv, name, c.args())
	}
	c.unshift(name.Value())
	return t.invoke(c, handler, nil)
}

// MissingMethodError returns what BasicObject#method_missing raises, for the
// call that failed last.
func (t *Thread) MissingMethodError(recv Value, name *object.Symbol, args []Value) error {
	reason, implicit := t.missing, t.missingImplicit
	t.missing, t.missingImplicit = missingMethod, false
	list := object.NewArray(args...).Value()
	format := [...]string{
		missingMethod:    "undefined method '%s' for %s",
		missingVCall:     "undefined local variable or method '%s' for %s",
		missingSuper:     "super: no superclass method '%s' for %s",
		missingPrivate:   "private method '%s' called for %s",
		missingProtected: "protected method '%s' called for %s",
	}[reason]
	class := t.Classes.NoMethodError
	if reason == missingVCall {
		class = t.Classes.NameError
	}
	e := t.NewError(class, format, name, t.describeReceiver(recv))
	if t.cf.Kind() == FrameCFunc && t.cf.method.Name == idMethodMissing && len(e.Locations) > 0 {
		e.Locations = e.Locations[1:]
	}
	return e.With("name", name.Value()).With("receiver", recv).With("args", list).With("private_call?", object.Bool(implicit))
}

// describeReceiver names v as a NameError does, without inspecting it.
func (t *Thread) describeReceiver(v Value) string {
	class, isModule := v.AsClass()
	switch {
	case v.IsNil() || v == object.True || v == object.False:
		return t.TypeName(v)
	case v == t.Main:
		return "main"
	case isModule && class.IsModule():
		return "module " + t.displayName(class)
	case isModule:
		return "class " + t.displayName(class)
	case object.ExistingSingletonClass(v) != nil:
		return t.AnyToS(v).String()
	}
	return "an instance of " + t.displayName(t.RealClassOf(v))
}

// displayName lets a class choose how errors call it, by overriding name, or inspect if it is anonymous.
func (t *Thread) displayName(class *object.Class) string {
	for _, id := range [...]*object.Symbol{object.Intern("name"), idInspect} {
		if method := t.FindMethod(t.ClassOf(class.Value()), id); method.Defined() && !method.Builtin {
			name, _ := t.CallMethod(class.Value(), method, Args{}) // a failure must not hide the first error
			if s, ok := name.AsString(); ok {
				return s.String()
			}
		} else if class.Name() != nil {
			break
		}
	}
	return t.ModuleName(class)
}

// HasMethod reports whether class has a method name that is public, or with all, any.
func (t *Thread) HasMethod(class *object.Class, name *object.Symbol, all bool) bool {
	method := t.ResolveRefinements(t.FindMethod(class, name), nil)
	return method.Defined() && method.Def.Type != object.MethodNotImplemented && (all || method.Visibility == object.Public)
}

// defaultRespondTo implements Kernel#respond_to?.
func (t *Thread) defaultRespondTo(v Value, name *object.Symbol, all bool) (bool, error) {
	if t.HasMethod(t.ClassOf(v), name, all) {
		return true, nil
	}
	answer, err := t.RespondToMissing(v, name, all)
	return answer.Truthy(), err
}

// RespondToMissing asks respond_to_missing?, and returns Undef if that is not overridden.
func (t *Thread) RespondToMissing(v Value, name *object.Symbol, all bool) (Value, error) {
	method := t.FindMethod(t.ClassOf(v), idRespondToMissing)
	if !method.Defined() || method.Builtin && method.Owner == t.Classes.Kernel {
		return object.Undef, nil
	}
	return t.Call(v, idRespondToMissing, name.Value(), object.Bool(all))
}

// askRespondTo asks respond_to?, and returns Undef if that is not overridden.
func (t *Thread) askRespondTo(v Value, name *object.Symbol, all bool) (Value, error) {
	method := t.FindMethod(t.ClassOf(v), idRespondTo)
	if !method.Defined() || method.Builtin {
		return object.Undef, nil
	}
	if code := t.MethodISeq(method, t.ClassOf(v)); all && code != nil {
		_, max := ParameterRange(&code.Params)
		all = max != 1
	}
	if all {
		return t.Call(v, idRespondTo, name.Value(), object.True)
	}
	return t.Call(v, idRespondTo, name.Value())
}

// RespondTo returns what v.respond_to?(name, all) does.
func (t *Thread) RespondTo(v Value, name *object.Symbol, all bool) (bool, error) {
	answer, err := t.askRespondTo(v, name, all)
	if err != nil || !answer.IsUndef() {
		return answer.Truthy(), err
	}
	return t.defaultRespondTo(v, name, all)
}

// CheckCall calls a method if v has it, even through method_missing, and
// returns Undef if not. It is CRuby's rb_check_funcall.
func (t *Thread) CheckCall(v Value, name *object.Symbol, args ...Value) (Value, error) {
	if answer, err := t.askRespondTo(v, name, true); err != nil || !answer.IsUndef() && !answer.Truthy() {
		return object.Undef, err
	}
	if t.HasMethod(t.ClassOf(v), name, true) {
		return t.Call(v, name, args...)
	}
	promised, err := t.RespondToMissing(v, name, true)
	if err != nil || !promised.IsUndef() && !promised.Truthy() {
		return object.Undef, err
	}
	if handler := t.FindMethod(t.ClassOf(v), idMethodMissing); !handler.Defined() || handler.Builtin && handler.Owner == t.Classes.BasicObject {
		return object.Undef, nil
	}
	result, err := t.Call(v, name, args...)
	if e := t.Rescue(err, t.Classes.NoMethodError); e != nil && promised.IsUndef() && e.Field("name") == name.Value() {
		return object.Undef, nil
	}
	return result, err
}
