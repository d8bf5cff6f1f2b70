package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A question is the operands of a defined instruction.
type question struct{ name, answer Value }

func (t *Thread) defined(f *frame, kind int32, q *question, v Value) (Value, error) {
	yes, err := t.isDefined(&f.env, kind, q.name, v)
	if !yes {
		return object.Nil, err
	}
	return q.answer, err
}

func (t *Thread) isDefined(e *env, kind int32, subject, v Value) (bool, error) {
	name, _ := subject.AsSymbol()
	switch kind {
	case iseq.DefinedIvar:
		_, set := t.Ivar(e.self(), name)
		return set, nil
	case iseq.DefinedGvar:
		g := t.globals[name]
		return g != nil && g.defined, nil
	case iseq.DefinedCvar:
		class, _ := classVariableBase(e.currentCREF())
		cell, _, _ := t.FindClassVariable(class, name) // being overtaken does not undefine it
		return cell != nil, nil
	case iseq.DefinedConst:
		return t.lexicalConstantDefined(e.currentCREF(), name), nil
	case iseq.DefinedConstFrom:
		class, ok := v.AsClass()
		return ok && t.ConstantRow(class, name, SearchAncestors|SearchPublic) != nil, nil
	case iseq.DefinedFunc:
		return t.isCallable(e, v, name, true)
	case iseq.DefinedMethod:
		return t.isCallable(e, v, name, false)
	case iseq.DefinedYield:
		return e.outermost().block != nil, nil
	case iseq.DefinedZSuper:
		running := e.runningMethod()
		if running == nil {
			return false, nil
		}
		if t.ResolveRefinements(t.superMethod(e, running), e.currentCREF()).Defined() {
			return true, nil
		}
		answer, err := t.RespondToMissing(e.self(), running.Def.OriginalName, false)
		return answer.Truthy(), err
	case iseq.DefinedRef:
		return !t.getSpecial(e, iseq.SpecialBackref, subject.Int()).IsNil(), nil
	}
	return false, nil
}

func (t *Thread) isCallable(e *env, recv Value, name *object.Symbol, implicit bool) (bool, error) {
	method := t.ResolveRefinements(t.FindMethod(t.ClassOf(recv), name), e.currentCREF())
	switch {
	case !method.Defined():
		answer, err := t.RespondToMissing(recv, name, implicit)
		return answer.Truthy(), err
	case method.Def.Type == object.MethodNotImplemented:
		return false, nil
	case implicit || method.Visibility == object.Public:
		return true, nil
	}
	return method.Visibility == object.Protected && t.IsA(e.self(), protectedScope(method)), nil
}
