package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A Question is the operands of a defined instruction.
type Question struct{ Name, Answer Value }

func (t *Thread) defined(f *Frame, kind int32, q *Question, v Value) (Value, error) {
	yes, err := t.isDefined(&f.Env, kind, q.Name, v)
	if !yes {
		return object.Nil, err
	}
	return q.Answer, err
}

func (t *Thread) isDefined(e *Env, kind int32, subject, v Value) (bool, error) {
	name, _ := subject.AsSymbol()
	switch kind {
	case iseq.DefinedIvar:
		_, set := t.Ivar(e.Self(), name)
		return set, nil
	case iseq.DefinedGvar:
		g := t.globals[name]
		return g != nil && g.Defined, nil
	case iseq.DefinedCvar:
		class, _ := e.CurrentCREF().ClassVariableBase()
		cell, _, _ := t.FindClassVariable(class, name) // being overtaken does not undefine it
		return cell != nil, nil
	case iseq.DefinedConst:
		return t.lexicalConstantDefined(e.CurrentCREF(), name), nil
	case iseq.DefinedConstFrom:
		class, ok := v.AsClass()
		return ok && t.ConstantRow(class, name, SearchAncestors|SearchPublic) != nil, nil
	case iseq.DefinedFunc:
		return t.isCallable(e, v, name, true)
	case iseq.DefinedMethod:
		return t.isCallable(e, v, name, false)
	case iseq.DefinedYield:
		return e.Outermost().block != nil, nil
	case iseq.DefinedZSuper:
		running := e.RunningMethod()
		if running == nil {
			return false, nil
		}
		if t.ResolveRefinements(t.superMethod(e, running), e.CurrentCREF()).Defined() {
			return true, nil
		}
		answer, err := t.RespondToMissing(e.Self(), running.Def.OriginalName, false)
		return answer.Truthy(), err
	case iseq.DefinedRef:
		return !t.getSpecial(e, iseq.SpecialBackref, subject.Int()).IsNil(), nil
	}
	return false, nil
}

func (t *Thread) isCallable(e *Env, recv Value, name *object.Symbol, implicit bool) (bool, error) {
	method := t.ResolveRefinements(t.FindMethod(t.ClassOf(recv), name), e.CurrentCREF())
	switch {
	case !method.Defined():
		answer, err := t.RespondToMissing(recv, name, implicit)
		return answer.Truthy(), err
	case method.Def.Type == object.MethodNotImplemented:
		return false, nil
	case implicit || method.Visibility == object.Public:
		return true, nil
	}
	return method.Visibility == object.Protected && t.IsA(e.Self(), protectedScope(method)), nil
}
