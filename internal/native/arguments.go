package native

import (
	"slices"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Native code binds arguments to parameters while it is compiled, so that
// keywords, defaults and a rest parameter cost no more than plain ones.

// A parameter is where one variable of a callee gets its value.
type parameter struct {
	variable int   // of the caller
	preset   Value // used instead, unless it is Undef
}

// arguments returns those of the present call, for parameters that take one each.
func (c *translator) arguments() []parameter {
	parameters := make([]parameter, c.site.Argc)
	for i := range parameters {
		parameters[i] = parameter{c.argument(int32(i)), object.Undef}
	}
	return parameters
}

// passing returns what gives an inlined scope its variables. Those past parameters are nil.
func (c *translator) passing(parameters []parameter) func(int) variable {
	return func(i int) variable {
		switch {
		case i >= len(parameters):
			return c.constant(object.Nil)
		case parameters[i].preset.IsUndef():
			return c.copyOf(parameters[i].variable)
		}
		return c.constant(parameters[i].preset)
	}
}

// spreading is passing for a block that takes its lone argument apart, into n parameters.
func (c *translator) spreading(arg, n int) func(int) variable {
	if c.vars[arg].numeric() == formInt && c.lacks(c.t.Classes.Integer, idToAry) {
		return c.passing([]parameter{{arg, object.Undef}})
	}
	c.testSort(arg, sortArray, 0)
	c.guard(c.lengthOf(arg), ir.GreaterOrEqual, ir.Imm(int64(n)))
	return func(i int) variable {
		if i >= n {
			return c.constant(object.Nil)
		}
		return c.loaded(c.element(c.loadPointer(arg), ir.Imm(int64(i))))
	}
}

// canBind reports whether bind can pass the arguments of the present call to code.
func (c *translator) canBind(code *vm.Code) bool {
	params, given := &code.ISeq.Params, c.site.Keywords
	extra := int(c.site.Argc) - len(given) - params.Lead - params.Opt()
	if code.Start == nil || params.Has(iseq.HasPost|iseq.HasKwRest|iseq.Forwardable) || len(code.Keywords) > vm.KeywordBits || c.op.Form&vm.FormImmediate != 0 ||
		extra < -params.Opt() || extra > 0 && !params.Has(iseq.HasRest) || extra > pooledLength {
		return false
	}
	for i, name := range code.Keywords {
		if i < params.Keywords.Required && !slices.Contains(given, name) {
			return false
		}
	}
	return !slices.ContainsFunc(given, func(name *object.Symbol) bool { return !slices.Contains(code.Keywords, name) })
}

// bind does what vm/arguments.go does at run time. It returns where code starts, and all its variables.
func (c *translator) bind(code *vm.Code) (*vm.Op, []parameter) {
	params, args, parameters := &code.ISeq.Params, c.arguments(), make([]parameter, code.Locals)
	positional := len(args) - len(c.site.Keywords)
	filled := copy(parameters, args[:min(positional, params.Lead+params.Opt())])
	if params.Has(iseq.HasRest) {
		var rest []int
		for _, arg := range args[filled:positional] {
			rest = append(rest, arg.variable)
		}
		c.vars[c.spare()] = c.arrayOf(rest)
		parameters[params.RestIndex] = parameter{c.spare(), object.Undef}
	}
	if len(code.Keywords) > 0 {
		omitted := 0 // a bit for each default that the callee must compute
		slots := parameters[params.Keywords.BitsIndex-len(code.Keywords):]
		for i, value := range code.Defaults {
			if !value.IsUndef() {
				slots[params.Keywords.Required+i].preset = value
			} else if !slices.Contains(c.site.Keywords, code.Keywords[params.Keywords.Required+i]) {
				omitted |= 1 << i
			}
		}
		for i, name := range c.site.Keywords {
			slots[slices.Index(code.Keywords, name)] = args[positional+i]
		}
		parameters[params.Keywords.BitsIndex].preset = object.Int(omitted)
	}
	return code.Entries[filled-params.Lead], parameters
}
