package vm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Compile compiles source, gives its warnings, and turns a failure into a SyntaxError.
func (t *Thread) Compile(source []byte, options compiler.Options) (*compiler.Result, error) {
	if options.FrozenStrings == compiler.StringsChilled {
		options.FrozenStrings = t.FrozenStrings
	}
	t.meter.addCode(len(source))
	options.CountBranches = t.Coverage != nil && t.Coverage.CountsBranches()
	// Whoever is to look at all the code gains nothing by waiting for it.
	options.DeferMethods = t.Coverage == nil && t.observer == nil && !t.KeepsSource && !t.Verbose.Truthy() && !options.ListInterned
	result, err := compiler.Compile(source, options)
	if err != nil {
		class := t.Classes.SyntaxError
		if cause, ok := errors.AsType[*syntax.Error](err); ok && cause.Argument {
			return nil, t.ArgumentError("%s", cause.Message)
		}
		e := t.NewError(class, "%s", err).With("path", object.Str(options.Path))
		e.Wrapped = err
		return nil, e
	}
	for _, warning := range result.Warnings {
		if !warning.Verbose || t.Verbose.Truthy() {
			if err := t.warnAt(options.Path, warning.Line, "%s", warning.Message); err != nil {
				return nil, err
			}
		}
	}
	if t.KeepsSource && result.ISeq != nil {
		result.ISeq.Source = string(source)
	}
	if t.Verbose.Truthy() && result.ISeq != nil {
		t.noteBlockUses(result.ISeq)
	}
	if t.Coverage != nil && result.ISeq != nil {
		t.Coverage.Compiled(source, options, result)
	}
	if t.observer != nil && result.ISeq != nil {
		t.observer.Compiled(result.ISeq, source, options.LineOffset+1)
	}
	if t.events&EventScriptCompiled != 0 && result.ISeq != nil {
		event := Event{Kind: EventScriptCompiled, ISeq: result.ISeq}
		if options.Kind == compiler.Eval {
			event.Value = object.Str(string(source))
		}
		err = t.Announce(event)
	}
	return result, err
}

// Run runs the code of a file. If wrap is not nil, the file defines its methods
// and constants there, as with load(path, true).
func (t *Thread) Run(program *iseq.ISeq, wrap *object.Class) (Value, error) {
	self, cref := t.Main, t.topCREF()
	if wrap != nil {
		cref = cref.push(wrap, false)
		cref.Visibility = object.Private
		self = object.NewObject(t.Classes.Object)
		singleton := t.SingletonClass(self)
		t.CopyMethods(singleton, t.ClassOf(t.Main))
		for _, module := range slices.Backward(slices.Collect(t.ClassOf(t.Main).Ancestors())) {
			if module.IsModule() {
				singleton.Include(module)
			}
		}
		singleton.Include(wrap)
	}
	f, err := t.pushBody(FrameTop, newCode(program), self, nil, cref)
	if err == nil && program.Type == iseq.Main {
		t.TopBinding().moveTo(f.capture())
	}
	return t.finish(object.Undef, err)
}

// EvalOptions say where a string is evaluated.
type EvalOptions struct {
	// Binding supplies the variables and self; nil stands for the nearest Ruby code.
	Binding *Binding
	// Path and Line are where the text claims to be. By default, it is on line 1 of "(eval at ...)".
	Path *object.String
	Line *int
}

// Eval implements Kernel#eval.
func (t *Thread) Eval(source *object.String, options EvalOptions) (Value, error) {
	return t.EvalAs(source, t.evalEnv(options.Binding).Self(), options)
}

// EvalAs is Eval with another self, but the same target for def.
func (t *Thread) EvalAs(source *object.String, self Value, options EvalOptions) (Value, error) {
	return t.eval(source, options, self, t.evalEnv(options.Binding).CurrentCREF().copy())
}

// InstanceEval evaluates source with self as its receiver.
func (t *Thread) InstanceEval(source *object.String, self Value, options EvalOptions) (Value, error) {
	return t.eval(source, options, self, t.CallerCREF().pushSingleton(self, false))
}

// ClassEval evaluates source as if in the body of class.
func (t *Thread) ClassEval(source *object.String, class *object.Class, options EvalOptions) (Value, error) {
	return t.eval(source, options, class.Value(), t.CallerCREF().push(class, false))
}

func (t *Thread) evalEnv(binding *Binding) *Env {
	if binding != nil {
		return binding.env
	}
	if f := t.RubyFrame(); f != nil {
		return &f.Env
	}
	return t.TopBinding().env
}

// maxEvals is lower than MaxFrames allows, because each eval costs more than the
// one that it is inside: it has one more scope to see, and a longer path.
const maxEvals = 4000

// eval compiles source as a scope inside the calling one, and runs it in a
// frame whose EP leads there, just as a block's does.
func (t *Thread) eval(source *object.String, options EvalOptions, self Value, cref *CREF) (Value, error) {
	if !source.Encoding().ASCIICompatible() {
		return object.Nil, t.ArgumentError("ASCII incompatible encoding")
	}
	fiber := t.fiber
	if fiber.evals >= maxEvals {
		return object.Nil, t.stackOverflow()
	}
	fiber.evals++
	defer func() { fiber.evals-- }()
	outer := t.evalEnv(options.Binding)
	settings := compiler.Options{Kind: compiler.Eval, Parent: outer.code.ISeq, Path: "(eval)", FlipFlops: &t.flipFlops, Encoding: iseq.Encoding(source.Encoding().Name())}
	if options.Path != nil {
		settings.Path = options.Path.String()
	} else if here, ok := t.CallerLocation(); ok {
		settings.Path = fmt.Sprintf("(eval at %s:%d)", here.Path(), here.Line())
	}
	if options.Line != nil {
		settings.LineOffset = *options.Line - 1
	}
	result, err := t.Compile([]byte(source.View()), settings)
	if err != nil {
		return object.Nil, err
	}
	f, err := t.pushBody(FrameEval, newCode(result.ISeq), self, outer, cref)
	if err == nil && options.Binding != nil && len(result.ISeq.Locals) > 0 {
		options.Binding.env = f.capture() // the Binding keeps the new variables
	}
	return t.finish(object.Undef, err)
}
