package vm

import (
	_ "embed" // for prelude.rb
	"math"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// The methods of prelude.rb are twins of Go methods. They are in no method
// table: a call cache puts one in the place of the Go method, whose entry its
// frame keeps. So reflection, redefinition and backtraces see only the original.
// A call of a name that starts with __ goes to a primitive below.

//go:embed prelude.rb
var preludeSource []byte

// twinNames tells which lookups are worth compiling the prelude for.
var twinNames = map[string]bool{"times": true, "upto": true, "downto": true, "step": true, "each": true,
	"each_index": true, "each_with_index": true, "map": true, "any?": true, "all?": true, "loop": true}

// twinOf returns the Ruby form of a built-in method for instances of class, or nil.
func (t *Thread) twinOf(method *object.Callable, class *object.Class, argc int) *code {
	name := method.Def.OriginalName.Name()
	if !method.Builtin || !twinNames[name] {
		return nil
	}
	if method.Owner == t.Classes.Kernel {
		class = method.Owner
	}
	if t.twins == nil {
		t.compilePrelude()
	}
	if twin := t.twins[twinKey{class, name}]; twin != nil && twin.iseq.Params.Lead == argc {
		return twin
	}
	return nil
}

type twinKey struct {
	class *object.Class
	name  string
}

func (m *VM) compilePrelude() {
	prelude, err := compiler.Compile(preludeSource, compiler.Options{Kind: compiler.Top, Path: "<internal:prelude>"})
	if err != nil {
		panic(err)
	}
	m.twins = map[twinKey]*code{}
	for _, in := range prelude.ISeq.Insns {
		if in.Op != insns.DefineClass {
			continue
		}
		for method := range in.Child().Children() {
			twin := newCode(method)
			twin.builtin = true
			m.twins[twinKey{m.Builtin(in.Name()), method.Label}] = twin
		}
	}
}

func definePrimitives(c *Methods) {
	c.Define("__original", Ranged(0, Unlimited, primitiveOriginal))
	c.Define("__small", Fixed1(primitiveSmall))
	c.Define("__first", Fixed0(primitiveFirst))
	c.Define("__last", Fixed0(primitiveLast))
	c.Define("__buffer", Fixed0(primitiveBuffer))
	c.Define("__stop_iteration", Fixed0(primitiveStopIteration))
	c.Define("__result", Fixed1(primitiveResult))
}

// primitiveOriginal leaves a case that the twin does not cover to its Go method.
func primitiveOriginal(t *Thread, self Value, args []Value) (Value, error) {
	twin := t.cf.caller
	t.cf.block = twin.block
	return twin.method.Def.Body.(*CFunc).invoke(t, self, args)
}

func primitiveSmall(_ *Thread, _, v Value) (Value, error) { return object.Bool(v.IsInt()), nil }

// primitiveFirst returns where a Range of small Integers begins, and nil for any other.
func primitiveFirst(_ *Thread, self *object.Range) (Value, error) {
	if self.Begin.IsInt() && self.End.IsInt() && self.End.Int64() != math.MinInt64 {
		return self.Begin, nil
	}
	return object.Nil, nil
}

func primitiveLast(_ *Thread, self *object.Range) (Value, error) {
	if self.ExcludeEnd {
		return object.Int64(self.End.Int64() - 1), nil
	}
	return self.End, nil
}

func primitiveBuffer(_ *Thread, self *object.Array) (Value, error) {
	return object.NewArrayBuffer(self.Len()).Value(), nil
}

func primitiveStopIteration(t *Thread, _ Value) (Value, error) {
	return t.Classes.StopIteration.Value(), nil
}

func primitiveResult(_ *Thread, _, v Value) (Value, error) {
	if e, ok := AsException(v); ok && !e.Field("result").IsUndef() {
		return e.Field("result"), nil
	}
	return object.Nil, nil
}
