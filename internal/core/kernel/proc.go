package kernel

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineProc(c *vm.Methods) {
	c.Singleton().Define("new", vm.Ranged(0, vm.Unlimited, procNew))
	c.Optimized("call", vm.OptimizedCall, "[]", "===", "yield")
	c.Define("to_proc", vm.Fixed0(itself))
	c.Define("lambda?", vm.Fixed0(procIsLambda))
	c.Define("arity", vm.Fixed0(procArity))
	c.Define("parameters", vm.WithKeywords(0, 0, procParameters))
	c.Define("source_location", vm.Fixed0(procSourceLocation))
	c.Define("binding", vm.Fixed0(procBinding))
	c.Define("==", vm.Fixed1(procEqual), "eql?")
	c.Define("hash", vm.Fixed0(procHash))
	c.Define("to_s", vm.Fixed0(procToS), "inspect")
	c.Define("curry", vm.Ranged(0, 1, procCurry))
	c.Define(">>", vm.Fixed1(procThen))
	c.Define("<<", vm.Fixed1(procAfter))
	c.Define("ruby2_keywords", vm.Fixed0(procRuby2Keywords))
}

var (
	idCall       = object.Intern("call")
	idInitialize = object.Intern("initialize")
	idLambda     = object.Intern("lambda")
)

func kernelProc(t *vm.Thread, _ Value) (Value, error) {
	p := t.BlockProc()
	if p == nil {
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	}
	return p.Value(), nil
}

func kernelLambda(t *vm.Thread, _ Value) (Value, error) { return t.Lambda() }

func symbolToProc(t *vm.Thread, self *object.Symbol) (Value, error) {
	return t.SymbolProc(self).Value(), nil
}

func procNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	v, err := kernelProc(t, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	if p, _ := vm.AsProc(v); t.RealClassOf(v) != class {
		v = p.Copy(class, p.Block().IsLambda()).Value()
	}
	_, err = t.CallWith(v, idInitialize, t.Forward(args))
	return v, err
}

func procSignature(p *vm.Proc) signature {
	if m, ok := methodType.Of(p.Method); ok {
		return m.signature()
	}
	return signature{p.Block().ISeq(), p.Block().Arity()}
}

func procIsLambda(_ *vm.Thread, self *vm.Proc) (Value, error) {
	return object.Bool(self.Block().IsLambda()), nil
}

func procArity(_ *vm.Thread, self *vm.Proc) (Value, error) {
	return object.Int(procSignature(self).arity), nil
}

func procParameters(t *vm.Thread, self *vm.Proc, _ []Value, keywords *object.Hash) (Value, error) {
	lambda := self.Block().IsLambda()
	if v := orNil(keywords.Keyword(idLambda)); !v.IsNil() {
		lambda = v.Truthy()
	}
	return procSignature(self).describe(lambda, self), t.CheckKeywords(keywords, idLambda)
}

func procSourceLocation(t *vm.Thread, self *vm.Proc) (Value, error) {
	if m, ok := methodType.Of(self.Method); ok {
		return methodSourceLocation(t, m)
	}
	return procSignature(self).sourceLocation(), nil
}

func procBinding(t *vm.Thread, self *vm.Proc) (Value, error) {
	if m, ok := methodType.Of(self.Method); ok && m.signature().code != nil {
		return t.MethodBinding(m.receiver, m.signature().code).Value(), nil
	}
	if b := self.Binding(); b != nil {
		return b.Value(), nil
	}
	return object.Nil, t.ArgumentError("Can't create Binding from C level Proc")
}

func procEqual(t *vm.Thread, self *vm.Proc, v Value) (Value, error) {
	other, ok := vm.AsProc(v)
	return object.Bool(ok && t.RealClassOf(v) == t.RealClassOf(self.Value()) && self.Block().Same(other.Block())), nil
}

func procHash(_ *vm.Thread, self *vm.Proc) (Value, error) {
	return object.Int64(int64(self.Block().Identity()) >> 1), nil
}

func procToS(t *vm.Thread, self *vm.Proc) (Value, error) {
	b := self.Block()
	text := fmt.Sprintf("#<%s:0x%016x", t.ClassName(self.Value()), self.Value().Address())
	if code := b.ISeq(); code != nil {
		text += fmt.Sprintf(" %s:%d", code.Path, code.FirstLine)
	} else if name := b.Symbol(); name != nil {
		text += "(&" + quote.Symbol(name.Name(), name.Encoding()) + ")"
	}
	if b.IsLambda() {
		text += " (lambda)"
	}
	return object.StringIn(text+">", charset.Binary).Value(), nil
}

func procCurry(t *vm.Thread, self *vm.Proc, args []Value) (_ Value, err error) {
	least, most := self.Block().Range()
	arity := least
	if !vm.Arg(args, 0).IsNil() {
		if arity, err = t.ToInt32(args[0]); err == nil && self.Block().IsLambda() {
			err = t.CheckArity(arity, least, most)
		}
	}
	return curried(self, nil, arity), err
}

// curried returns a Proc that gathers arguments, and calls p once it has arity of them.
func curried(p *vm.Proc, gathered []Value, arity int) Value {
	return vm.NewProc(p.Block().IsLambda(), 0, vm.Unlimited, func(t *vm.Thread, args []Value) (Value, error) {
		all := slices.Concat(gathered, args)
		if len(all) < arity {
			return curried(p, all, arity), nil
		}
		return t.CallBlockWith(p.Block(), vm.Args{Values: all, Block: t.PassedBlock()})
	}).Value()
}

func procThen(t *vm.Thread, self *vm.Proc, next Value) (Value, error) {
	return compose(t, self.Value(), next, self.Block().IsLambda())
}

func procAfter(t *vm.Thread, self, first Value) (Value, error) {
	p, isProc := vm.AsProc(first)
	return compose(t, first, self, !isProc || p.Block().IsLambda())
}

func compose(t *vm.Thread, first, second Value, lambda bool) (Value, error) {
	for _, v := range [...]Value{first, second} {
		if callable, err := t.RespondTo(v, idCall, true); err != nil {
			return object.Nil, err
		} else if !callable {
			return object.Nil, t.TypeError("callable object is expected")
		}
	}
	return vm.NewProc(lambda, 0, vm.Unlimited, func(t *vm.Thread, args []Value) (Value, error) {
		v, err := t.CallWith(first, idCall, t.Forward(args))
		if err != nil {
			return object.Nil, err
		}
		return t.Call(second, idCall, v)
	}).Value(), nil
}

func procRuby2Keywords(t *vm.Thread, self *vm.Proc) (Value, error) {
	const skipping = "Skipping set of ruby2_keywords flag for proc (%s)"
	err := t.CheckFrozen(self.Value())
	switch {
	case err != nil:
	case self.Method.Truthy():
		err = t.Warn(skipping, "proc created from method")
	case self.Block().ISeq() == nil:
		err = t.Warn(skipping, "proc not defined in Ruby")
	case !vm.MarkRuby2Keywords(self):
		err = t.Warn(skipping, "proc accepts keywords or post arguments or proc does not accept argument splat")
	}
	return self.Value(), err
}
