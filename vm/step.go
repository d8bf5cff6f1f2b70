package vm

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// step runs any op but leave, with no assumption. It returns the value for
// o.dst, or Undef if it has moved the pc itself or has pushed a frame.
//
// Running Ruby code may move the slots of f to the heap, so nothing here keeps
// their address across a call.
func (t *Thread) step(f *Frame, o *Op) (Value, error) {
	switch o.Fast {
	case OpGeneral:
		return t.instruction(f, o)
	case OpEntry:
		if err := t.tick(); err != nil {
			return object.Nil, err
		}
		return f.goTo(o.Next())
	case OpMove:
		return *slot(f.slots, o.A), nil
	case OpConstant:
		return *(*Value)(o.Data), nil
	case OpGetOuter:
		return *slot(f.up(o.B).slots, o.A), nil
	case OpSetOuter:
		*slot(f.up(o.B).slots, o.A) = *slot(f.slots, o.C)
		return f.goTo(o.Next())
	case OpGetIvar:
		return t.getIvar(f.Self(), (*IvarCache)(o.Data)), nil
	case OpSetIvar:
		return object.Nil, t.setIvar(f.Self(), (*IvarCache)(o.Data), *slot(f.slots, o.A))
	case OpGetConstant:
		return t.constantPath(&f.Env, (*ConstantCache)(o.Data))
	case OpJump, OpBranchIf, OpBranchUnless, OpBranchNil:
		return t.branch(f, o)
	case OpSuper:
		return t.sendSuper(f, o)
	case OpYield:
		return t.yield(f, o)
	case OpToString:
		if v := *slot(f.slots, o.A); isString(v) {
			return v, nil
		}
	case OpAnyToString:
		if v := *slot(f.slots, o.B); isString(v) {
			return v, nil
		}
		return t.AnyToS(*slot(f.slots, o.A)).Value(), nil
	}
	if t.OpcodeFor(f.code, o) >= FirstOperator && !t.tracesCalls() {
		if v, err := t.quickOperator(f.slots, o); !v.IsUndef() {
			return v, err
		}
	}
	return t.sendGeneral(f, o)
}

func (f *Frame) goTo(o *Op) (Value, error) {
	f.pc = o
	return object.Undef, nil
}

func (t *Thread) branch(f *Frame, o *Op) (Value, error) {
	v := *slot(f.slots, o.A)
	if o.Fast == OpBranchIf && !v.Truthy() || o.Fast == OpBranchUnless && v.Truthy() || o.Fast == OpBranchNil && !v.IsNil() {
		return f.goTo(o.Next())
	}
	if err := t.checkInterrupts(); err != nil {
		return object.Nil, err
	}
	return f.goTo(o.Jump(o.C))
}

// instruction runs the instructions that have no fast path in exec.
func (t *Thread) instruction(f *Frame, o *Op) (Value, error) {
	first := *slot(f.slots, o.A)
	switch o.Insn {
	case insns.Send, insns.SendForward, insns.OptSendWithoutBlock:
		return t.sendGeneral(f, o)
	case insns.InvokeSuper, insns.InvokeSuperForward:
		return t.sendSuper(f, o)
	case insns.InvokeBlock:
		return t.yield(f, o)
	case insns.OptNew:
		return t.optNew(f, o)
	case insns.OptCaseDispatch:
		return f.goTo(t.dispatchCase(o, first))
	case insns.Throw:
		return object.Nil, t.throw(f, o.source(f).A, first)
	case insns.Once:
		return t.once(f, (*onceCache)(o.Data))

	case insns.GetBlockParam:
		return *f.up(o.source(f).B).blockParameter(LocalOffset(int(o.source(f).A))), nil
	case insns.SetBlockParam:
		e := f.up(o.source(f).B).live()
		*e.local(int(o.source(f).A)) = first
		e.useBlockVariable()
		return object.Nil, nil
	case insns.GetBlockParamProxy:
		return t.blockParameterProxy(f.up(o.source(f).B), LocalOffset(int(o.source(f).A))), nil
	case insns.GetSpecial:
		return t.getSpecial(&f.Env, int(o.source(f).A), int(o.source(f).B)), nil
	case insns.SetSpecial:
		t.svarOf(&f.Env, true).set(int(o.source(f).A), first)
		return object.Nil, nil
	case insns.GetClassVariable:
		return t.getCvar(&f.Env, (*CvarCache)(o.Data))
	case insns.SetClassVariable:
		return object.Nil, t.setCvar(&f.Env, (*CvarCache)(o.Data).Name, first)
	case insns.GetGlobal:
		return t.getGlobal((*GlobalName)(o.Data))
	case insns.SetGlobal:
		return object.Nil, t.setGlobal((*GlobalName)(o.Data), first)
	case insns.GetConstant:
		if first.IsNil() && o.second(f).Truthy() {
			return t.lexicalConstant(f.CurrentCREF(), (*object.Symbol)(o.Data))
		}
		return t.scopedConstant(first, (*object.Symbol)(o.Data))
	case insns.SetConstant:
		class, err := t.toNamespace(o.second(f))
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.SetConstant(class, (*object.Symbol)(o.Data), first)
	case insns.PutSpecialObject:
		return t.specialObject(&f.Env, o.source(f).A)

	case insns.PutString, insns.PutChilledString, insns.DupArray, insns.DupHash:
		return o.NewLiteral(), nil
	case insns.ConcatStrings:
		return t.concatStrings(o.operands(f))
	case insns.ToRegexp:
		return t.toRegexp(o.operands(f), int(o.source(f).A))
	case insns.Intern:
		return t.internString(first)
	case insns.NewArray:
		return object.NewArray(o.operands(f)...).Value(), nil
	case insns.NewHash:
		return t.newHash(o.operands(f))
	case insns.NewRange:
		return t.newRange(first, o.second(f), o.source(f).A != 0)
	case insns.OptAryFreeze, insns.OptHashFreeze, insns.OptStrFreeze:
		return t.frozenLiteral(f, *(*Value)(o.Data), idFreeze)
	case insns.OptStrUMinus:
		return t.frozenLiteral(f, *(*Value)(o.Data), idUMinus)
	case insns.OptDupArraySend:
		return t.sendToLiteral(f, *(*Value)(o.Data), idInclude, first)
	case insns.OptNewArraySend:
		return t.newArraySend(f, o.operands(f), o.source(f).B)
	case insns.ExpandArray:
		return t.expandArray(f, o, first, int(o.source(f).A), o.source(f).B)
	case insns.SplatArray:
		return t.splatArray(first, o.source(f).Literal() == true)
	case insns.ConcatArray, insns.ConcatToArray:
		return t.concatArrays(first, o.second(f), o.Insn == insns.ConcatArray)
	case insns.PushToArray:
		return t.pushToArray(first, o.operands(f)[1:])
	case insns.PushToArrayKwSplat:
		return t.pushKeywords(first, o.second(f))
	case insns.SplatKw:
		if first.IsNil() {
			return first, nil
		}
		return t.Convert(first, "Hash", idToHash, isHash)
	case insns.Swap, insns.OptReverse:
		slices.Reverse(o.operands(f))
		return f.goTo(o.Next())

	case insns.Defined:
		return t.defined(f, o.source(f).A, (*Question)(o.Data), first)
	case insns.DefinedIvar:
		return t.defined(f, iseq.DefinedIvar, (*Question)(o.Data), first)
	case insns.CheckMatch:
		return t.checkMatch(f, o.source(f).A, first, o.second(f))
	case insns.CheckKeyword:
		return object.Bool(!keywordOmitted(*f.local(int(o.source(f).A)), int(o.source(f).B))), nil
	case insns.CheckType:
		kind := o.source(f).A
		return object.Bool(kind == iseq.TypeString && isString(first) || kind == iseq.TypeArray && isArray(first) || kind == iseq.TypeHash && isHash(first)), nil
	case insns.DefineClass:
		return t.defineClass(f, (*definition)(o.Data), o.source(f).A, first, o.second(f))
	case insns.DefineMethod:
		return object.Nil, t.defineMethod(&f.Env, (*definition)(o.Data))
	case insns.DefineSMethod:
		return object.Nil, t.defineSingletonMethod(&f.Env, first, (*definition)(o.Data))
	}
	return object.Nil, t.NotImplementedError("the instruction %s calls into CRuby's own code", o.Insn)
}

// source returns the instruction that o stands for.
func (o *Op) source(f *Frame) *iseq.Insn { return &f.code.ISeq.Insns[o.At] }

// operands returns what a general op takes off the stack.
func (o *Op) operands(f *Frame) []Value { return f.values(o.A, o.B) }

func (o *Op) second(f *Frame) Value { return *slot(f.slots, o.A+ValueSize) }

// blockParameterProxy reads &block without making a Proc, if a stand-in will do.
func (t *Thread) blockParameterProxy(e *Env, offset int32) Value {
	e = e.live()
	if e.Kind() == FrameMethod && e.flags&FlagBlockSet == 0 && e.block != nil && e.block.proc == nil {
		return t.blockProxy
	}
	return *e.blockParameter(offset)
}

func (t *Thread) specialObject(e *Env, which int32) (Value, error) {
	if which == iseq.SpecialVMCore {
		return t.frozenCore, nil
	}
	cref := e.CurrentCREF()
	if which == iseq.SpecialConstBase {
		cref = cref.lexical()
	}
	class, err := t.definitionTarget(cref)
	if err != nil {
		return object.Nil, err
	}
	return class.Value(), nil
}

// checkMatch tries the patterns of a when or rescue clause.
func (t *Thread) checkMatch(f *Frame, flags int32, target, pattern Value) (Value, error) {
	if patterns, ok := pattern.AsArray(); ok && flags&iseq.MatchArray != 0 {
		for i := 0; i < patterns.Len(); i++ {
			if v, err := t.checkMatch(f, flags&^iseq.MatchArray, target, patterns.At(i)); err != nil || v.Truthy() {
				return v, err
			}
		}
		return object.False, nil
	}
	if flags == iseq.MatchWhen {
		return pattern, nil
	}
	if flags == iseq.MatchRescue && !pattern.Is(object.KindClass) {
		return object.Nil, t.TypeError("class or module required for rescue clause")
	}
	return t.callFrom(f, pattern, idCaseEqual, Args{Values: []Value{target}})
}

// callFrom calls a method on behalf of the code of f, under its refinements.
func (t *Thread) callFrom(f *Frame, recv Value, name *object.Symbol, args Args) (Value, error) {
	return t.callFromGo(recv, name, t.FindMethod(t.ClassOf(recv), name), args, iseq.FCall, f.CurrentCREF())
}
