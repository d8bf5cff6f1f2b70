package kernel

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineControl(c *vm.Methods) {
	c.ModuleFunction("raise", vm.Ranged(0, vm.Unlimited, kernelRaise), "fail")
	c.ModuleFunction("catch", vm.Ranged(0, 1, kernelCatch))
	c.ModuleFunction("throw", vm.Ranged(1, 2, kernelThrow))
	c.ModuleFunction("exit", vm.Ranged(0, 1, kernelExit))
	c.ModuleFunction("abort", vm.Ranged(0, 1, kernelAbort))
	c.ModuleFunction("at_exit", vm.Fixed0(kernelAtExit))
	c.ModuleFunction("proc", vm.Fixed0(kernelProc))
	c.ModuleFunction("lambda", vm.Fixed0(kernelLambda))
	c.ModuleFunction("block_given?", vm.Fixed0(kernelBlockGiven).Intrinsic(intrinsic.BlockGiven))
	c.ModuleFunction("binding", vm.Fixed0(kernelBinding))
	c.ModuleFunction("eval", vm.Ranged(1, 4, kernelEval))
	c.ModuleFunction("local_variables", vm.Fixed0(kernelLocalVariables))
	c.ModuleFunction("__method__", vm.Fixed0(kernelMethodName))
	c.ModuleFunction("__callee__", vm.Fixed0(kernelCalledName))
	c.ModuleFunction("caller", vm.Ranged(0, 2, kernelCaller))
	c.ModuleFunction("caller_locations", vm.Ranged(0, 2, kernelCallerLocations))
}

var (
	idCause        = object.Intern("cause")
	idException    = object.Intern("exception")
	idSetBacktrace = object.Intern("set_backtrace")
)

func kernelRaise(t *vm.Thread, _ Value, args []Value) (Value, error) {
	e, err := MakeException(t, args)
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.RaiseFromCaller(e)
}

// MakeException returns the exception that the arguments of the running raise describe.
func MakeException(t *vm.Thread, args []Value) (*vm.Exception, error) {
	cause, keywords := object.Undef, t.KeywordsGiven()
	if rest, hash := t.SplitKeywords(args); hash != nil {
		if v, found, _ := hash.Delete(t, idCause.Value()); found {
			cause = v
		}
		if hash.Len() == 0 {
			args, keywords = rest, false
		}
		if len(args) == 0 {
			return nil, t.ArgumentError("only cause is given with no arguments")
		}
	}
	if err := t.CheckArity(len(args), 0, 3); err != nil {
		return nil, err
	}
	e, err := describedException(t, args, keywords && len(args) == 2)
	if err == nil && !e.Frozen() {
		e.HasCause = false // one that has no cause yet may get one now
	}
	if err == nil && len(args) == 3 {
		_, err = t.Call(e.Value(), idSetBacktrace, args[2])
	}
	if err == nil && !cause.IsUndef() {
		err = SetCause(t, e, cause)
	}
	return e, err
}

func describedException(t *vm.Thread, args []Value, keywords bool) (*vm.Exception, error) {
	v, err := t.ErrInfo(), error(nil)
	switch {
	case len(args) == 0 && v.IsNil():
		v, err = t.New(t.Classes.RuntimeError, vm.Args{Values: []Value{object.Str("")}})
	case len(args) > 0:
		v, err = callException(t, args[0], vm.Args{Values: args[1:min(2, len(args))], Keywords: keywords})
	}
	e, ok := vm.AsException(v)
	if !ok && err == nil {
		err = t.TypeError("exception object expected")
	}
	return e, err
}

func callException(t *vm.Thread, subject Value, args vm.Args) (Value, error) {
	if len(args.Values) == 0 && !subject.Is(object.KindClass) {
		if message, err := t.CheckString(subject); err != nil {
			return object.Nil, err
		} else if message != nil {
			return t.New(t.Classes.RuntimeError, vm.Args{Values: []Value{message.Value()}})
		}
	}
	if responds, err := t.RespondTo(subject, idException, true); err != nil {
		return object.Nil, err
	} else if !responds {
		return object.Nil, t.TypeError("exception class/object expected")
	}
	return t.CallWith(subject, idException, args)
}

// SetCause gives e a cause, unless that would make a circle.
func SetCause(t *vm.Thread, e *vm.Exception, cause Value) error {
	link, ok := vm.AsException(cause)
	if !ok && !cause.IsNil() {
		return t.TypeError("exception object expected")
	}
	if link == e {
		return nil
	}
	for ; ok; link, ok = vm.AsException(link.Cause) {
		if link == e {
			return t.ArgumentError("circular causes")
		}
	}
	if e.HasCause = true; !cause.IsNil() {
		e.Cause = cause
	}
	return nil
}

func kernelCatch(t *vm.Thread, _ Value, args []Value) (Value, error) {
	tag := vm.Arg(args, 0)
	if len(args) == 0 {
		tag = object.NewObject(t.Classes.Object)
	}
	return t.Catch(tag, func() (Value, error) { return t.Yield(tag) })
}

func kernelThrow(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return object.Nil, t.Throw(args[0], vm.Arg(args, 1))
}

func kernelBlockGiven(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(t.CallerBlockGiven()), nil
}

func kernelLocalVariables(t *vm.Thread, _ Value) (Value, error) {
	return arrayOf(t.CallerVariables()), nil
}

func kernelMethodName(t *vm.Thread, _ Value) (Value, error) {
	if method := t.CallerMethod(); method != nil {
		return method.Def.OriginalName.Value(), nil
	}
	return object.Nil, nil
}

func kernelCalledName(t *vm.Thread, _ Value) (Value, error) {
	if method := t.CallerMethod(); method != nil {
		return method.Name.Value(), nil
	}
	return object.Nil, nil
}
