package vm

import "github.com/garv-vm/garv/object"

// defineFrozenCore makes the hidden object whose methods compiled code calls
// for the constructs that have no instruction, and the stand-in for &block.
func (m *VM) defineFrozenCore() {
	class := m.NewClass(m.Classes.BasicObject)
	class.Hide()
	m.frozenCore = object.NewObject(class).Freeze()
	m.Methods(class, func(c *Methods) {
		c.Define("core#set_method_alias", Fixed3(coreAliasMethod))
		c.Define("core#set_variable_alias", Fixed2(coreAliasGlobal))
		c.Define("core#undef_method", Fixed2(coreUndefMethod))
		c.Define("core#set_postexe", Fixed0(corePostExe))
		c.Define("core#hash_merge_ptr", Ranged(1, Unlimited, coreMergePairs))
		c.Define("core#hash_merge_kwd", Fixed2(coreMergeKeywords))
		c.Define("core#raise", Ranged(1, Unlimited, coreRaise))
		c.Define("core#sprintf", Ranged(1, Unlimited, coreSprintf))
		c.Define("lambda", Fixed0(coreLambda))
	})
	m.primitives = m.NewClass(m.Classes.BasicObject) // no object has this class, so not even bytecode can reach them
	m.primitives.Hide()
	m.Methods(m.primitives, func(c *Methods) { c.Define("__original", Ranged(0, Unlimited, callOriginal)) })
	proxy := m.NewClass(m.Classes.Object)
	m.blockProxy = object.NewObject(proxy).Freeze()
	m.Methods(proxy, func(c *Methods) { c.Optimized("call", OptimizedBlockCall) })
}

func coreAliasMethod(t *Thread, _, base, name, original Value) (Value, error) {
	class, names, err := t.classAndNames(base, name, original)
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.AliasMethod(class, names[0], names[1])
}

func coreUndefMethod(t *Thread, _, base, name Value) (Value, error) {
	class, names, err := t.classAndNames(base, name)
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.UndefMethod(class, names[0])
}

func coreAliasGlobal(t *Thread, _, name, original Value) (Value, error) {
	_, names, err := t.classAndNames(t.Classes.Object.Value(), name, original)
	if err == nil {
		t.globalNamed(names[0]).Global = t.globalNamed(names[1]).Global
	}
	return object.Nil, err
}

func (t *Thread) classAndNames(base Value, values ...Value) (*object.Class, []*object.Symbol, error) {
	class, err := t.toNamespace(base)
	names := make([]*object.Symbol, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		names[i], err = t.ToSymbol(values[i])
	}
	return class, names, err
}

func corePostExe(t *Thread, _ Value) (Value, error) {
	_, err := t.callKernel("at_exit", nil)
	return object.Nil, err
}

func coreSprintf(t *Thread, _ Value, args []Value) (Value, error) {
	return t.callKernel("sprintf", args)
}

func (t *Thread) callKernel(name string, args []Value) (Value, error) {
	return t.CallWith(t.Classes.Kernel.Value(), object.Intern(name), t.Forward(args))
}

// coreRaise takes an exception, or a class and a message.
func coreRaise(t *Thread, _ Value, args []Value) (Value, error) {
	v, err := t.Call(args[0], object.Intern("exception"), args[1:]...)
	if e, ok := AsException(v); ok && err == nil {
		err = t.Raise(e)
	}
	return object.Nil, err
}

func coreMergePairs(t *Thread, _ Value, args []Value) (Value, error) {
	hash, err := t.ToHash(args[0])
	for i := 1; i+1 < len(args) && err == nil; i += 2 {
		err = hash.Set(t, args[i], args[i+1])
	}
	return args[0], err
}

func coreMergeKeywords(t *Thread, _, into, more Value) (Value, error) {
	if more.IsNil() {
		return into, nil
	}
	hash, err := t.ToHash(into)
	if err != nil {
		return object.Nil, err
	}
	other, err := t.ToHash(more)
	if err != nil {
		return object.Nil, err
	}
	if hash.Len() == 0 && !other.ByIdentity() {
		hash.Replace(other)
		return into, nil
	}
	for key, value := range other.All() {
		if err := hash.Set(t, key, value); err != nil {
			return object.Nil, err
		}
	}
	return into, nil
}

func coreLambda(t *Thread, _ Value) (Value, error) { return t.Lambda() }

// Lambda makes the literal block of the running Go method a lambda.
func (t *Thread) Lambda() (Value, error) {
	switch b := t.Block(); {
	case b == nil:
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	case b.proc == nil:
		p := b.toProc()
		p.block.lambda = true
		return p.Value(), nil
	case b.lambda:
		return b.proc.Value(), nil
	}
	return object.Nil, t.ArgumentError("the lambda method requires a literal block")
}
