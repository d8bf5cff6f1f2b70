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
func (t *Thread) step(f *frame, o *op) (Value, error) {
	switch o.fast {
	case opGeneral:
		return t.instruction(f, o)
	case opEntry:
		if err := t.tick(); err != nil {
			return object.Nil, err
		}
		return f.goTo(o.next())
	case opMove:
		return *slot(f.slots, o.a), nil
	case opConstant:
		return *(*Value)(o.data), nil
	case opGetOuter:
		return *slot(f.up(o.b).slots, o.a), nil
	case opSetOuter:
		*slot(f.up(o.b).slots, o.a) = *slot(f.slots, o.c)
		return f.goTo(o.next())
	case opGetIvar:
		return t.getIvar(f.self(), (*ivarCache)(o.data)), nil
	case opSetIvar:
		return object.Nil, t.setIvar(f.self(), (*ivarCache)(o.data), *slot(f.slots, o.a))
	case opGetConstant:
		return t.constantPath(&f.env, (*constantCache)(o.data))
	case opJump, opBranchIf, opBranchUnless, opBranchNil:
		return t.branch(f, o)
	case opSuper:
		return t.sendSuper(f, o)
	case opYield:
		return t.yield(f, o)
	case opToString:
		if v := *slot(f.slots, o.a); isString(v) {
			return v, nil
		}
	case opAnyToString:
		if v := *slot(f.slots, o.b); isString(v) {
			return v, nil
		}
		return t.AnyToS(*slot(f.slots, o.a)).Value(), nil
	}
	if t.opcodeFor(f.code, o) >= firstOperator && t.events&EventCCall == 0 {
		if v, err := t.quickOperator(f.slots, o); !v.IsUndef() {
			return v, err
		}
	}
	return t.sendGeneral(f, o)
}

func (f *frame) goTo(o *op) (Value, error) {
	f.pc = o
	return object.Undef, nil
}

func (t *Thread) branch(f *frame, o *op) (Value, error) {
	v := *slot(f.slots, o.a)
	if o.fast == opBranchIf && !v.Truthy() || o.fast == opBranchUnless && v.Truthy() || o.fast == opBranchNil && !v.IsNil() {
		return f.goTo(o.next())
	}
	if err := t.Poll(); err != nil {
		return object.Nil, err
	}
	return f.goTo(o.jump(o.c))
}

// instruction runs the instructions that have no fast path in exec.
func (t *Thread) instruction(f *frame, o *op) (Value, error) {
	first := *slot(f.slots, o.a)
	switch o.insn {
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
		return t.once(f, (*onceCache)(o.data))

	case insns.GetBlockParam:
		return *f.up(o.source(f).B).blockParameter(localOffset(int(o.source(f).A))), nil
	case insns.SetBlockParam:
		e := f.up(o.source(f).B).live()
		*e.local(int(o.source(f).A)), e.flags = first, e.flags|flagBlockSet
		return object.Nil, nil
	case insns.GetBlockParamProxy:
		return t.blockParameterProxy(f.up(o.source(f).B), localOffset(int(o.source(f).A))), nil
	case insns.GetSpecial:
		return t.getSpecial(&f.env, int(o.source(f).A), int(o.source(f).B)), nil
	case insns.SetSpecial:
		t.svarOf(&f.env, true).set(int(o.source(f).A), first)
		return object.Nil, nil
	case insns.GetClassVariable:
		return t.getCvar(&f.env, (*cvarCache)(o.data))
	case insns.SetClassVariable:
		return object.Nil, t.setCvar(&f.env, (*cvarCache)(o.data).name, first)
	case insns.GetGlobal:
		return t.getGlobal((*globalName)(o.data))
	case insns.SetGlobal:
		return object.Nil, t.setGlobal((*globalName)(o.data), first)
	case insns.GetConstant:
		if first.IsNil() && o.second(f).Truthy() {
			return t.lexicalConstant(f.currentCREF(), (*object.Symbol)(o.data))
		}
		return t.scopedConstant(first, (*object.Symbol)(o.data))
	case insns.SetConstant:
		class, err := t.toNamespace(o.second(f))
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.SetConstant(class, (*object.Symbol)(o.data), first)
	case insns.PutSpecialObject:
		return t.specialObject(&f.env, o.source(f).A)

	case insns.PutString, insns.PutChilledString, insns.DupArray, insns.DupHash:
		return o.newLiteral(), nil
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
		return t.frozenLiteral(f, *(*Value)(o.data), idFreeze)
	case insns.OptStrUMinus:
		return t.frozenLiteral(f, *(*Value)(o.data), idUMinus)
	case insns.OptDupArraySend:
		return t.sendToLiteral(f, *(*Value)(o.data), idInclude, first)
	case insns.OptNewArraySend:
		return t.newArraySend(f, o.operands(f), o.source(f).B)
	case insns.ExpandArray:
		return t.expandArray(f, o, first, int(o.source(f).A), o.source(f).B)
	case insns.SplatArray:
		return t.splatArray(first, o.source(f).Literal() == true)
	case insns.ConcatArray, insns.ConcatToArray:
		return t.concatArrays(first, o.second(f), o.insn == insns.ConcatArray)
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
		return f.goTo(o.next())

	case insns.Defined:
		return t.defined(f, o.source(f).A, (*question)(o.data), first)
	case insns.DefinedIvar:
		return t.defined(f, iseq.DefinedIvar, (*question)(o.data), first)
	case insns.CheckMatch:
		return t.checkMatch(f, o.source(f).A, first, o.second(f))
	case insns.CheckKeyword:
		return object.Bool(!keywordOmitted(*f.local(int(o.source(f).A)), int(o.source(f).B))), nil
	case insns.CheckType:
		kind := o.source(f).A
		return object.Bool(kind == iseq.TypeString && isString(first) || kind == iseq.TypeArray && isArray(first) || kind == iseq.TypeHash && isHash(first)), nil
	case insns.DefineClass:
		return t.defineClass(f, (*definition)(o.data), o.source(f).A, first, o.second(f))
	case insns.DefineMethod:
		def := (*definition)(o.data)
		return object.Nil, t.defineMethod(&f.env, def.name, def.body)
	case insns.DefineSMethod:
		def := (*definition)(o.data)
		return object.Nil, t.defineSingletonMethod(&f.env, first, def.name, def.body)
	}
	return object.Nil, t.NotImplementedError("the instruction %s calls into CRuby's own code", o.insn)
}

// source returns the instruction that o stands for.
func (o *op) source(f *frame) *iseq.Insn { return &f.code.iseq.Insns[o.at] }

// operands returns what a general op takes off the stack.
func (o *op) operands(f *frame) []Value { return f.values(o.a, o.b) }

func (o *op) second(f *frame) Value { return *slot(f.slots, o.a+valueSize) }

// blockParameterProxy reads &block without making a Proc, if a stand-in will do.
func (t *Thread) blockParameterProxy(e *env, offset int32) Value {
	if e = e.live(); e.kind() == frameMethod && e.flags&flagBlockSet == 0 && e.block != nil && e.block.proc == nil {
		return t.blockProxy
	}
	return *e.blockParameter(offset)
}

func (t *Thread) specialObject(e *env, which int32) (Value, error) {
	if which == iseq.SpecialVMCore {
		return t.frozenCore, nil
	}
	cref := e.currentCREF()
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
func (t *Thread) checkMatch(f *frame, flags int32, target, pattern Value) (Value, error) {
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
func (t *Thread) callFrom(f *frame, recv Value, name *object.Symbol, args Args) (Value, error) {
	return t.callFromGo(recv, name, t.FindMethod(t.ClassOf(recv), name), args, iseq.FCall, f.currentCREF())
}
