package kernel

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// installExceptionDetails gives the subclasses of Exception their further fields.
func installExceptionDetails(m *vm.VM) {
	c := &m.Classes
	readers := func(class *object.Class, initialize *vm.CFunc, fields ...field) {
		m.Methods(class, func(c *vm.Methods) {
			if initialize != nil {
				c.Private("initialize", *initialize)
			}
			for _, f := range fields {
				c.Define(f.name, vm.Fixed0(f.read))
			}
		})
	}
	receiver, key := field{"receiver", true}, field{"key", true}
	readers(c.NameError, constructor{positional: []string{"name"}, keywords: []string{"receiver"}}.method(), field{name: "name"}, receiver)
	readers(c.NoMethodError, constructor{positional: []string{"name", "args", "private_call?"}, keywords: []string{"receiver"}}.method(), field{name: "args"})
	readers(c.KeyError, constructor{keywords: []string{"receiver", "key"}}.method(), receiver, key)
	readers(c.FrozenError, constructor{keywords: []string{"receiver"}}.method(), receiver)
	readers(m.Builtin("NoMatchingPatternKeyError"), constructor{keywords: []string{"matchee", "key"}}.method(), field{"matchee", true}, key)
	readers(c.StopIteration, nil, field{name: "result"})
	readers(c.LocalJumpError, nil, field{name: "reason"}, field{name: "exit_value"})
	readers(c.LoadError, nil, field{name: "path"})
	readers(c.SyntaxError, new(vm.Ranged(0, 1, syntaxErrorInitialize)), field{name: "path"})
	readers(c.UncaughtThrowError, new(vm.Ranged(2, 3, uncaughtThrowInitialize)), field{name: "tag"}, field{name: "value"})
	readers(c.SystemExit, new(vm.Ranged(0, 2, systemExitInitialize)), field{name: "status"})
	m.Methods(c.SystemExit, func(c *vm.Methods) { c.Define("success?", vm.Fixed0(systemExitSuccess)) })
	m.Methods(c.NoMethodError, func(c *vm.Methods) { c.Define("private_call?", vm.Fixed0(noMethodErrorPrivateCall)) })
}

// A field is a detail of an exception. Reading a required one that was not given is an error.
type field struct {
	name     string
	required bool
}

func (f field) read(t *vm.Thread, self *vm.Exception) (Value, error) {
	v := self.Field(f.name)
	switch {
	case v.IsUndef() && f.required:
		return object.Nil, t.ArgumentError("no %s is available", f.name)
	case v.IsUndef() && f.name == "path": // libraries set it as an instance variable
		v, _ = t.Ivar(self.Value(), object.Intern("@path"))
	}
	return orNil(v), nil
}

// A constructor names the fields that initialize takes after the message.
type constructor struct{ positional, keywords []string }

func (c constructor) method() *vm.CFunc {
	return new(vm.WithKeywords(0, 1+len(c.positional), c.initialize))
}

func (c constructor) initialize(t *vm.Thread, self *vm.Exception, args []Value, keywords *object.Hash) (Value, error) {
	self.Message = vm.Arg(args, 0)
	for i, name := range c.positional {
		self.With(name, vm.Arg(args, 1+i))
	}
	allowed := make([]*object.Symbol, len(c.keywords))
	for i, name := range c.keywords {
		allowed[i] = object.Intern(name)
		self.With(name, keywords.Keyword(allowed[i]))
	}
	return self.Value(), t.CheckKeywords(keywords, allowed...)
}

func noMethodErrorPrivateCall(_ *vm.Thread, self *vm.Exception) (Value, error) {
	return object.Bool(self.Field("private_call?").Truthy()), nil
}

func syntaxErrorInitialize(t *vm.Thread, self *vm.Exception, args []Value) (Value, error) {
	if len(args) == 0 {
		args = []Value{object.Str("compile error")}
	}
	return exceptionInitialize(t, self, args)
}

func uncaughtThrowInitialize(t *vm.Thread, self *vm.Exception, args []Value) (Value, error) {
	self.With("tag", args[0]).With("value", args[1])
	return exceptionInitialize(t, self, args[2:])
}

func systemExitInitialize(t *vm.Thread, self *vm.Exception, args []Value) (Value, error) {
	status := 0
	if first := vm.Arg(args, 0); first.IsInt() || first == object.True || first == object.False {
		var err error
		if status, err = ExitStatus(t, first); err != nil {
			return object.Nil, err
		}
		args = args[1:]
	}
	self.With("status", object.Int(status))
	return exceptionInitialize(t, self, args)
}

func systemExitSuccess(_ *vm.Thread, self *vm.Exception) (Value, error) {
	return object.Bool(orNil(self.Field("status")).Int() == 0), nil
}
