package kernel

import (
	"fmt"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// method is a Method, or with Undef as its receiver an UnboundMethod. It keeps
// the entry that it was made from, whatever is defined afterwards.
type method struct {
	object.Header
	receiver Value
	class    *object.Class    // where the lookup began
	entry    *object.Callable // what it found, which gives the name and owner
	body     *object.Callable // what runs: the same, past any ALIAS or ZSUPER
	code     *iseq.ISeq
}

var methodType = object.NewType[method]()

func installMethods(m *vm.VM) {
	bound, unbound := m.DefineClass("Method", m.Classes.Object), m.DefineClass("UnboundMethod", m.Classes.Object)
	m.SetKindClass(methodType.Kind(), bound)
	for _, class := range []*object.Class{bound, unbound} {
		class.Allocator = nil
		m.Methods(class, defineMethodCommon)
	}
	m.Methods(bound, defineBoundMethod)
	m.Methods(unbound, defineUnboundMethod)
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) {
		c.Define("method", vm.Fixed1(objectMethod))
		c.Define("public_method", vm.Fixed1(objectPublicMethod))
		c.Define("singleton_method", vm.Fixed1(objectSingletonMethod))
		c.Define("define_singleton_method", vm.Ranged(1, 2, objectDefineSingletonMethod))
	})
	m.Methods(m.Classes.Module, func(c *vm.Methods) {
		c.Define("instance_method", vm.Fixed1(moduleInstanceMethod))
		c.Define("public_instance_method", vm.Fixed1(modulePublicInstanceMethod))
	})
	m.Methods(m.Classes.Symbol, func(c *vm.Methods) { c.Define("to_proc", vm.Fixed0(symbolToProc)) })
}

func defineMethodCommon(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Define("name", vm.Fixed0(methodName))
	c.Define("original_name", vm.Fixed0(methodOriginalName))
	c.Define("owner", vm.Fixed0(methodOwner))
	c.Define("arity", vm.Fixed0(methodArity))
	c.Define("parameters", vm.Fixed0(methodParameters))
	c.Define("source_location", vm.Fixed0(methodSourceLocation))
	c.Define("super_method", vm.Fixed0(methodSuperMethod))
	c.Define("==", vm.Fixed1(methodEqual), "eql?")
	c.Define("hash", vm.Fixed0(methodHash))
	c.Define("inspect", vm.Fixed0(methodInspect), "to_s")
}

func defineBoundMethod(c *vm.Methods) {
	c.Define("call", vm.Ranged(0, vm.Unlimited, methodCall), "[]", "===")
	c.Define("receiver", vm.Fixed0(methodReceiver))
	c.Define("unbind", vm.Fixed0(methodUnbind))
	c.Define("to_proc", vm.Fixed0(methodToProc))
	c.Define("curry", vm.Ranged(0, 1, methodCurry))
	c.Define(">>", vm.Fixed1(methodThen))
	c.Define("<<", vm.Fixed1(methodAfter))
}

func defineUnboundMethod(c *vm.Methods) {
	c.Define("bind", vm.Fixed1(methodBind))
	c.Define("bind_call", vm.Ranged(1, vm.Unlimited, methodBindCall))
}

// newMethod wraps what a lookup from class has found. It returns nil if that is no method.
func newMethod(t *vm.Thread, receiver Value, class *object.Class, entry *object.Callable) *method {
	body := t.Resolve(entry, class)
	if !body.Defined() && entry.Defined() && class.IsModule() { // the module has changed the visibility of a method of Object
		body = t.Resolve(t.FindMethod(t.Classes.Object, entry.Name), class)
	}
	if !body.Defined() {
		return nil
	}
	m := &method{class: class, entry: entry, body: body, code: t.MethodISeq(body, class)}
	if receiver.IsUndef() {
		return m.as(t.Builtin("UnboundMethod"), receiver)
	}
	return m.as(nil, receiver)
}

// as returns a copy of m that is an instance of class.
func (m *method) as(class *object.Class, receiver Value) *method {
	dup := methodType.New(class)
	dup.receiver, dup.class, dup.entry, dup.body, dup.code = receiver, m.class, m.entry, m.body, m.code
	return dup
}

// MethodCode returns the Ruby code of a Method, UnboundMethod or Proc, or nil.
func MethodCode(v Value) *iseq.ISeq {
	if m, ok := methodType.Of(v); ok {
		return m.code
	}
	if p, ok := vm.AsProc(v); ok {
		return procSignature(p).code
	}
	return nil
}

// ReceiverOf returns the self of a Method or of a Proc written in Ruby, or else Undef.
func ReceiverOf(callable Value) Value {
	if m, ok := methodType.Of(callable); ok {
		return m.receiver
	}
	if p, ok := vm.AsProc(callable); ok && p.Binding() != nil {
		return p.Binding().Receiver()
	}
	return object.Undef
}

func findMethod(t *vm.Thread, receiver Value, class *object.Class, key Value, onlyPublic bool) (Value, error) {
	name, err := t.ToSymbol(key)
	if err != nil {
		return object.Nil, err
	}
	entry := t.ResolveRefinements(t.FindMethod(class, name), t.CallerCREF())
	if !entry.Defined() && !receiver.IsUndef() {
		promised, err := t.RespondToMissing(receiver, name, !onlyPublic)
		if err != nil {
			return object.Nil, err
		}
		if !promised.Truthy() {
			return object.Nil, t.NameError(receiver, name.Value(), "undefined method '%s' for class '%s'", name, t.ModuleName(class))
		}
		def := &object.Definition{Type: object.MethodMissing, OriginalName: name}
		entry = &object.Callable{MethodEntry: object.MethodEntry{Name: name, Owner: class, Def: def}, Link: class.Origin()}
	}
	m := newMethod(t, receiver, class, entry)
	switch {
	case m == nil:
		return object.Nil, t.UndefinedMethodError(class, name)
	case onlyPublic && entry.Visibility != object.Public:
		what := "class"
		if class.IsModule() {
			what = "module"
		}
		return object.Nil, t.NameError(class.Value(), name.Value(), "method '%s' for %s '%s' is %s", name, what, t.ModuleName(class), entry.Visibility)
	}
	return m.Value(), nil
}

func objectMethod(t *vm.Thread, self, name Value) (Value, error) {
	return findMethod(t, self, t.ClassOf(self), name, false)
}

func objectPublicMethod(t *vm.Thread, self, name Value) (Value, error) {
	return findMethod(t, self, t.ClassOf(self), name, true)
}

func moduleInstanceMethod(t *vm.Thread, self *object.Class, name Value) (Value, error) {
	return findMethod(t, object.Undef, self, name, false)
}

func modulePublicInstanceMethod(t *vm.Thread, self *object.Class, name Value) (Value, error) {
	return findMethod(t, object.Undef, self, name, true)
}

func objectSingletonMethod(t *vm.Thread, self, key Value) (Value, error) {
	name, err := t.ToSymbol(key)
	if err != nil {
		return object.Nil, err
	}
	if singleton := object.ExistingSingletonClass(self); singleton != nil {
		entry := t.ResolveRefinements(t.FindMethod(singleton, name), nil)
		if m := newMethod(t, self, singleton, entry); m != nil && entry.Link.Host() == singleton {
			return m.Value(), nil
		}
	}
	return object.Nil, t.NameError(self, name.Value(), "undefined singleton method '%s' for '%s'", name, t.Describe(self))
}

// argumentRange returns the fewest and most arguments that m takes, as far as its arity tells.
func (m *method) argumentRange() (least, most int) {
	switch body := m.body.Def.Body.(type) {
	case *vm.Proc:
		return body.Block().Range()
	case *vm.CFunc:
		if body.Arity() >= 0 {
			return body.Arity(), body.Arity()
		}
		if body.Arity() < -1 {
			return -body.Arity() - 1, vm.Unlimited
		}
	case *vm.Attribute:
		if m.body.Def.Type == object.MethodAttrSet {
			return 1, 1
		}
		return 0, 0
	}
	if m.code != nil {
		return vm.ParameterRange(&m.code.Params)
	}
	return 0, vm.Unlimited
}

func (m *method) signature() signature {
	if p, ok := m.body.Def.Body.(*vm.Proc); ok && p.Method.Truthy() {
		return procSignature(p)
	}
	least, most := m.argumentRange()
	if least != most {
		return signature{m.code, -least - 1}
	}
	return signature{m.code, least}
}

func methodName(_ *vm.Thread, self *method) (Value, error) { return self.entry.Name.Value(), nil }

func methodOriginalName(_ *vm.Thread, self *method) (Value, error) {
	return vm.NamedDefinition(self.body).OriginalName.Value(), nil
}

func methodOwner(_ *vm.Thread, self *method) (Value, error) { return self.entry.Owner.Value(), nil }

func methodReceiver(_ *vm.Thread, self *method) (Value, error) { return orNil(self.receiver), nil }

func methodArity(_ *vm.Thread, self *method) (Value, error) {
	return object.Int(self.signature().arity), nil
}

func methodParameters(_ *vm.Thread, self *method) (Value, error) {
	return self.signature().describe(true, self.body.Def.Body), nil
}

func methodSourceLocation(_ *vm.Thread, self *method) (Value, error) {
	if attribute, ok := self.body.Def.Body.(*vm.Attribute); ok && attribute.Path != "" {
		return pair(object.Str(attribute.Path), object.Int(attribute.Line)), nil
	}
	return self.signature().sourceLocation(), nil
}

func methodSuperMethod(t *vm.Thread, self *method) (Value, error) {
	link := self.body.Link
	if self.entry.Def.Type == object.MethodAlias && !self.entry.Owner.IsModule() && link.Host() != self.entry.Owner {
		link = self.entry.Link
	}
	next := t.ResolveRefinements(t.FindMethodFrom(link.Next(), self.body.Def.OriginalName), nil)
	if m := newMethod(t, self.receiver, self.class, next); m != nil {
		return m.Value(), nil
	}
	return object.Nil, nil
}

// identity returns what two methods share if they do the same.
func (m *method) identity() any {
	switch body := m.body.Def.Body.(type) {
	case nil:
		return m.body.Def.OriginalName
	case *vm.Proc:
		return body.Block().Identity()
	case *vm.Attribute:
		return [...]any{m.body.Def.Type, body.Ivar}
	default:
		return body
	}
}

func methodEqual(_ *vm.Thread, self *method, v Value) (Value, error) {
	other, ok := methodType.Of(v)
	return object.Bool(ok && self.receiver == other.receiver && self.identity() == other.identity() && self.body.Owner == other.body.Owner), nil
}

func methodHash(_ *vm.Thread, self *method) (Value, error) {
	hash := object.MixHash(self.receiver.IdentityHash(), self.body.Owner.Value().IdentityHash())
	if self.body.Def.Type == object.MethodISeq {
		hash = object.MixHash(hash, self.body.Def.OriginalName.Value().IdentityHash())
	}
	return object.Int64(int64(hash) >> 1), nil
}

func methodInspect(t *vm.Thread, self *method) (Value, error) {
	owner := self.body.Owner
	where := t.ModuleName(owner) + "#"
	switch class := self.class; {
	case self.receiver.IsUndef():
	case owner.IsSingleton() && owner.Attached() == self.receiver:
		where = t.Describe(self.receiver) + "."
	case owner.IsSingleton():
		where = t.Describe(self.receiver) + "(" + t.Describe(owner.Attached()) + ")."
	default:
		if !self.receiver.Is(object.KindClass) {
			class = class.Real()
		}
		if class != owner {
			where = t.ModuleName(class) + "(" + t.ModuleName(owner) + ")#"
		}
	}
	text := fmt.Sprintf("#<%s: %s%s", t.ClassName(self.Value()), where, self.entry.Name)
	if original := vm.NamedDefinition(self.body).OriginalName; original != self.entry.Name {
		text += "(" + original.Name() + ")"
	}
	text += self.signature().String()
	location, err := methodSourceLocation(t, self)
	if place, ok := location.AsArray(); ok {
		path, _ := place.At(0).AsString()
		text += fmt.Sprintf(" %s:%d", path, place.At(1).Int())
	}
	return object.Str(text + ">"), err
}

func methodCall(t *vm.Thread, self *method, args []Value) (Value, error) {
	return t.CallMethod(orNil(self.receiver), self.body, t.Forward(args))
}

func methodUnbind(t *vm.Thread, self *method) (Value, error) {
	return self.as(t.Builtin("UnboundMethod"), object.Undef).Value(), nil
}

func (m *method) toProc() *vm.Proc {
	least, most := m.argumentRange()
	p := vm.NewProc(true, least, most, func(t *vm.Thread, args []Value) (Value, error) { return methodCall(t, m, args) })
	p.Method = m.Value()
	return p
}

func methodToProc(_ *vm.Thread, self *method) (Value, error) { return self.toProc().Value(), nil }

func methodCurry(t *vm.Thread, self *method, args []Value) (Value, error) {
	return procCurry(t, self.toProc(), args)
}

func methodThen(t *vm.Thread, self *method, next Value) (Value, error) {
	return compose(t, self.Value(), next, true)
}

func methodAfter(t *vm.Thread, self *method, first Value) (Value, error) {
	return procAfter(t, self.Value(), first)
}

// bodyFor returns the body of m as it runs on receiver. For a method of a
// module, what super finds depends on the receiver's class.
func (m *method) bodyFor(t *vm.Thread, receiver Value) (*object.Callable, error) {
	owner, class := m.body.Owner, t.ClassOf(receiver)
	if owner.Refinement != nil {
		owner = owner.Refinement.Target
	}
	switch {
	case owner.IsModule():
		link := class.LinkOf(owner)
		if link == nil {
			link = object.DetachedLink(owner, class)
		}
		return &object.Callable{MethodEntry: m.body.MethodEntry, Link: link}, nil
	case class.HasAncestor(owner):
		return m.body, nil
	case owner.IsSingleton():
		return nil, t.TypeError("singleton method called for a different object")
	}
	return nil, t.TypeError("bind argument must be an instance of %s", t.ModuleName(owner))
}

func methodBind(t *vm.Thread, self *method, receiver Value) (_ Value, err error) {
	bound := self.as(nil, receiver)
	bound.class = t.ClassOf(receiver)
	bound.body, err = self.bodyFor(t, receiver)
	return bound.Value(), err
}

func methodBindCall(t *vm.Thread, self *method, args []Value) (Value, error) {
	body, err := self.bodyFor(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(args[0], body, t.Forward(args[1:]))
}
