package kernel

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// exitHandlers holds the blocks of at_exit and END, oldest first.
var exitHandlers = vm.NewState[[]*vm.Proc]()

func kernelAtExit(t *vm.Thread, _ Value) (Value, error) {
	p := t.BlockProc()
	if p == nil {
		return object.Nil, t.ArgumentError("called without a block")
	}
	handlers := exitHandlers.Of(t.VM)
	*handlers = append(*handlers, p)
	return p.Value(), nil
}

// ExitStatus converts the argument of exit and its kin.
func ExitStatus(t *vm.Thread, v Value) (int, error) {
	switch v {
	case object.True:
		return 0, nil
	case object.False:
		return 1, nil
	}
	return t.ToInt32(v)
}

func kernelExit(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	status := 0
	if len(args) > 0 {
		if status, err = ExitStatus(t, args[0]); err != nil {
			return object.Nil, err
		}
	}
	return object.Nil, t.NewError(t.Classes.SystemExit, "exit").With("status", object.Int(status))
}

func kernelAbort(t *vm.Thread, _ Value, args []Value) (Value, error) {
	message := object.Str("exit")
	if len(args) > 0 {
		text, err := t.ToStr(args[0])
		if err != nil {
			return object.Nil, err
		}
		message = text.Value()
		if err := callStderr(t, "puts", message); err != nil {
			return object.Nil, err
		}
	} else if e, ok := vm.AsException(t.ErrInfo()); ok {
		Report(t, e)
	}
	e := t.NewError(t.Classes.SystemExit, "").With("status", object.Int(1))
	e.Message = message
	return object.Nil, e
}

// RunExitHandlers runs the blocks of at_exit once the program has ended with
// err, and returns how the program ends after them. The failure of a handler
// is reported at once, so the result is err, a SystemExit, or a signal.
func RunExitHandlers(t *vm.Thread, err error) (outcome error, failed bool) {
	outcome = err
	for handlers := exitHandlers.Of(t.VM); len(*handlers) > 0; {
		last := len(*handlers) - 1
		handler := (*handlers)[last]
		*handlers = (*handlers)[:last]
		if e, ok := err.(*vm.Exception); ok {
			t.SetErrInfo(e.Value())
		}
		_, failure := t.CallBlock(handler.Block())
		e, ok := failure.(*vm.Exception)
		if !ok {
			continue
		}
		if err = e; t.IsA(e.Value(), t.Classes.SystemExit) || t.IsA(e.Value(), t.Classes.SignalException) {
			if previous := t.Rescue(outcome, t.Classes.Exception); previous != nil && !t.IsA(previous.Value(), t.Classes.SystemExit) {
				Report(t, previous)
			}
			outcome, failed = e, false
		} else {
			Report(t, e)
			failed = true
		}
	}
	return outcome, failed
}
