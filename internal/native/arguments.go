package native

import (
	"slices"

	"github.com/garv-vm/garv/insns"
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
	positional, takesKeywords := int(c.site.Argc)-len(given), params.Has(iseq.HasKw|iseq.HasKwRest)
	switch {
	case code.Start == nil || len(code.Keywords) > vm.KeywordBits || len(given) > object.SmallHash && len(given) > len(code.Keywords):
		return false
	case params.Has(iseq.Forwardable):
		return c.site.Argc <= vm.FewForwarded
	case given != nil && !takesKeywords && params.Has(iseq.HasRest|iseq.AcceptsNoKwarg): // ruby2_keywords may come at any time
		return false
	case given != nil && !takesKeywords:
		positional, given = positional+1, nil
	}
	extra := positional - params.Lead - params.Post - params.Opt()
	if extra < -params.Opt() || extra > 0 && !params.Has(iseq.HasRest) || extra > pooledLength {
		return false
	}
	for i, name := range code.Keywords {
		if i < params.Keywords.Required && !slices.Contains(given, name) {
			return false
		}
	}
	unknown := func(name *object.Symbol) bool { return !slices.Contains(code.Keywords, name) }
	return params.Has(iseq.HasKwRest) && len(given) <= object.SmallHash || !slices.ContainsFunc(given, unknown)
}

// bind does what vm/arguments.go does at run time. It returns where code starts, and all its variables.
func (c *translator) bind(code *vm.Code) (*vm.Op, []parameter) {
	params, args, parameters := &code.ISeq.Params, c.operandsOfCall(), make([]parameter, code.Locals)
	set := func(local, variable int) { parameters[local] = parameter{variable, object.Undef} }
	if params.Has(iseq.Forwardable) {
		set(slices.Index(code.ISeq.Locals, "..."), c.temporary(c.forwarded(args)))
		return code.Start, parameters
	}
	names := c.site.Keywords
	args, values := args[:len(args)-len(names)], args[len(args)-len(names):]
	var others []pair
	for i, name := range names {
		if at := slices.Index(code.Keywords, name); at >= 0 {
			set(params.Keywords.BitsIndex-len(code.Keywords)+at, values[i])
		} else {
			others = append(others, pair{name.Value(), values[i]})
		}
	}
	if params.Has(iseq.HasKwRest) {
		set(params.Keywords.RestIndex, c.temporary(c.hashOfPairs(others)))
	} else if others != nil {
		args = append(slices.Clip(args), c.temporary(c.hashOfPairs(others)))
	}

	optional := min(params.Opt(), len(args)-params.Lead-params.Post)
	front, back := params.Lead+optional, len(args)-params.Post
	for i, arg := range args[:front] {
		set(i, arg)
	}
	for i, arg := range args[back:] {
		set(params.PostStart+i, arg)
	}
	if params.Has(iseq.HasRest) {
		c.pinned = 0
		set(params.RestIndex, c.temporary(c.arrayOf(args[front:back], 0)))
	}

	if len(code.Keywords) > 0 {
		omitted := 0 // a bit for each default that the callee must compute
		slots := parameters[params.Keywords.BitsIndex-len(code.Keywords)+params.Keywords.Required:]
		for i, value := range code.Defaults {
			switch {
			case slices.Contains(names, code.Keywords[params.Keywords.Required+i]):
			case value.IsUndef():
				omitted |= 1 << i
			default:
				slots[i].preset = value
			}
		}
		parameters[params.Keywords.BitsIndex].preset = object.Int(omitted)
	}
	return code.Entries[optional], parameters
}

// forwarded returns a value for the local "...".
func (c *translator) forwarded(args []int) variable {
	c.pinned = 0
	all := c.take(poolKey{insn: insns.SendForward})
	c.move(ir.At(all, vm.ForwardedArgs+object.SliceLen), ir.Imm(int64(len(args))))
	c.storeAll(ir.At(all, vm.ForwardedArgs), args)
	if names := c.site.Keywords; names != nil {
		c.move(ir.At(all, vm.ForwardedKeywords), keep(c, &names[0]))
		c.move(ir.At(all, vm.ForwardedKeywords+object.SliceLen), ir.Imm(int64(len(names))))
		c.move(ir.At(all, vm.ForwardedKeywords+object.SliceCap), ir.Imm(int64(len(names))))
	}
	return newObject(all, nil)
}
