package vm

import (
	"cmp"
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

// The twins of prelude_hot.rb gain nothing in the interpreter, and so replace
// their Go methods only in code that is about to be compiled.
//
//go:embed prelude_hot.rb
var hotPreludeSource []byte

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
		t.twins = t.compileTwins(preludeSource)
	}
	return t.twins[twinKey{class, name, argc}]
}

type twinKey struct {
	class *object.Class
	name  string
	argc  int
}

// twinSynonyms gives the name in the prelude for a method that has several.
var twinSynonyms = map[string]string{"collect": "map", "collect!": "map!", "filter": "select", "find_all": "select", "reduce": "inject",
	"detect": "find", "index": "find_index", "collect_concat": "flat_map", "yield_self": "then"}

// hasten puts a twin from prelude_hot.rb into cache if there is one, and reports whether it did.
func (t *Thread) hasten(site *callSite, cache *callCache) bool {
	if cache.target != targetCFunc || !cache.method.Builtin {
		return false
	}
	name, owner, classes := cache.method.Def.OriginalName.Name(), cache.method.Owner, &t.Classes
	switch {
	case t.redefined[operatorCompare] != 0:
		return false
	case owner == classes.Comparable:
		if site.block != nil || t.hasBuiltin(cache.class, idCompare) {
			return false
		}
	case site.block == nil:
		return false
	case owner == classes.Enumerable:
		if cache.class != classes.Array && cache.class != classes.Range || !t.hasBuiltin(cache.class, idEach) {
			return false
		}
	case owner.Attached() == classes.Array.Value() && cache.class == owner:
		owner, name = classes.Array, "self_"+name
	case owner != classes.Kernel && owner != cache.class:
		return false
	}
	if t.native.twins == nil {
		t.native.twins = t.compileTwins(hotPreludeSource)
	}
	key := twinKey{owner, cmp.Or(twinSynonyms[name], name), int(site.argc)}
	twin := cmp.Or(t.native.twins[key], t.twins[key])
	if twin == nil || t.prepare(twin) != nil {
		return false
	}
	cache.code = twin
	cache.aim(key.argc)
	return true
}

// hastenAll is hasten for all the calls in code.
func (t *Thread) hastenAll(code *code) (any bool) {
	for i := range code.ops {
		if site := code.ops[i].site(); site != nil && code.ops[i].fast != opSuper {
			for cache := &site.cache; cache != nil; cache = cache.next {
				any = t.hasten(site, cache) || any
			}
		}
	}
	return any
}

func (m *VM) compileTwins(source []byte) map[twinKey]*code {
	prelude, err := compiler.Compile(source, compiler.Options{Kind: compiler.Top, Path: "<internal:prelude>"})
	if err != nil {
		panic(err)
	}
	twins := map[twinKey]*code{}
	for _, in := range prelude.ISeq.Insns {
		if in.Op != insns.DefineClass {
			continue
		}
		for method := range in.Child().Children() {
			twin := newCode(method)
			twin.builtin = true
			twins[twinKey{m.Builtin(in.Name()), method.Label, method.Params.Lead}] = twin
		}
	}
	return twins
}

var idEach = object.Intern("each")

func definePrimitives(c *Methods) {
	c.Define("__original", Ranged(0, Unlimited, primitiveOriginal))
	c.Define("__small", Fixed1(primitiveSmall))
	c.Define("__first", Fixed0(primitiveFirst))
	c.Define("__last", Fixed0(primitiveLast))
	c.Define("__buffer", Fixed0(primitiveBuffer))
	c.Define("__integer", Fixed1(primitiveSmall)) // native code tests this one, where it guards __small
	c.Define("__float", Fixed1(primitiveFloat))
	c.Define("__exact", Fixed1(primitiveExact))
	c.Define("__lost", Fixed2(primitiveLost))
	c.Define("__order", Fixed2(primitiveOrder))
	c.Define("__sign", Fixed2(primitiveSign))
	c.Define("__sized", Fixed1(primitiveSized))
	c.Define("__blank", Fixed0(primitiveBlank))
	c.Define("__append", Fixed2(primitiveAppend))
	c.Define("__bytesize", Fixed0(primitiveBytesize))
	c.Define("__byte", Fixed1(primitiveByte))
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

func primitiveFloat(_ *Thread, _, v Value) (Value, error) { return object.Bool(v.IsFloat()), nil }

func primitiveExact(t *Thread, _, v Value) (Value, error) {
	return object.Bool(v.IsInteger() || t.ClassOf(v) == t.builtins["Rational"]), nil
}

// primitiveLost returns what rounding takes from the sum of two Floats.
func primitiveLost(_ *Thread, _, left, right Value) (Value, error) {
	a, b := left.Float(), right.Float()
	if math.IsNaN(a-a) || math.IsNaN(b-b) {
		return object.Float(0), nil
	} else if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	return object.Float(a - (a + b) + b), nil
}

func primitiveOrder(t *Thread, _, a, b Value) (Value, error) {
	order, err := t.Compare(a, b)
	return object.Int(order), err
}

func primitiveSign(t *Thread, self, order, other Value) (Value, error) {
	sign, err := t.Sign(order, self, other)
	return object.Int(sign), err
}

// primitiveSized returns an empty Array that is to get size elements.
func primitiveSized(_ *Thread, _, size Value) (Value, error) {
	return object.NewArrayBuffer(size.Int()).Value(), nil
}

func primitiveBlank(_ *Thread, self *object.Array) (Value, error) {
	return object.Bool(self.Len() == 0 && self.Writable()), nil
}

// primitiveAppend adds to results the elements of v, or v itself if it is no Array.
func primitiveAppend(t *Thread, _, results, v Value) (Value, error) {
	more, err := t.CheckArray(v)
	if err != nil {
		return object.Nil, err
	} else if more == nil {
		return t.pushToArray(results, []Value{v})
	}
	return t.pushToArray(results, more.Elems())
}

func primitiveBytesize(_ *Thread, self *object.String) (Value, error) {
	return object.Int(self.Len()), nil
}

func primitiveByte(_ *Thread, self *object.String, i Value) (Value, error) {
	return object.Int(int(self.Bytes()[i.Int()])), nil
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
