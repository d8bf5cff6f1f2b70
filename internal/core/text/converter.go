package text

import (
	"math"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// converter is an instance of Encoding::Converter. Until it is initialised, its Converter is nil.
type converter struct {
	object.Header
	*transcode.Converter
}

var converterType = object.NewType[converter]()

// The flags of primitive_convert.
const (
	partialInput = 0x20000
	afterOutput  = 0x40000
)

func installConverter(m *vm.VM) {
	class := m.DefineClass("Encoding::Converter", m.Classes.Object)
	vm.Represent(m, converterType, class)
	m.Methods(class, defineConverter)
	for _, constant := range [...]struct {
		name string
		flag transcode.Flags
	}{
		{"INVALID_MASK", transcode.InvalidMask},
		{"INVALID_REPLACE", transcode.ReplaceInvalid},
		{"UNDEF_MASK", transcode.UndefinedMask},
		{"UNDEF_REPLACE", transcode.ReplaceUndefined},
		{"UNDEF_HEX_CHARREF", transcode.HexUndefined},
		{"PARTIAL_INPUT", partialInput},
		{"AFTER_OUTPUT", afterOutput},
		{"UNIVERSAL_NEWLINE_DECORATOR", transcode.UniversalNewline},
		{"LF_NEWLINE_DECORATOR", transcode.LFNewline},
		{"CRLF_NEWLINE_DECORATOR", transcode.CRLFNewline},
		{"CR_NEWLINE_DECORATOR", transcode.CRNewline},
		{"XML_TEXT_DECORATOR", transcode.XMLText},
		{"XML_ATTR_CONTENT_DECORATOR", transcode.XMLAttrContent},
		{"XML_ATTR_QUOTE_DECORATOR", transcode.XMLAttrQuote},
	} {
		m.DefineConstant(class, constant.name, object.Int(int(constant.flag)))
	}
}

func defineConverter(c *vm.Methods) {
	c.Singleton().Define("asciicompat_encoding", vm.Fixed1(converterASCIICompatEncoding))
	c.Singleton().Define("search_convpath", vm.WithKeywords(2, 3, converterSearchConvpath))
	c.Private("initialize", vm.WithKeywords(1, 3, converterInitialize))
	c.Define("==", ready(converterEqual).taking(1))
	c.Define("convert", ready(converterConvert).taking(1))
	c.Define("convpath", ready(converterConvpath).taking(0))
	c.Define("destination_encoding", ready(converterDestinationEncoding).taking(0))
	c.Define("finish", ready(converterFinish).taking(0))
	c.Define("insert_output", ready(converterInsertOutput).taking(1))
	c.Define("inspect", vm.Fixed0(converterInspect))
	c.Define("last_error", ready(converterLastError).taking(0))
	c.Define("primitive_convert", vm.Ranged(2, 6, ready(converterPrimitiveConvert).call))
	c.Define("primitive_errinfo", ready(converterPrimitiveErrinfo).taking(0))
	c.Define("putback", vm.Ranged(0, 1, ready(converterPutback).call))
	c.Define("replacement", ready(converterReplacement).taking(0))
	c.Define("replacement=", ready(converterSetReplacement).taking(1))
	c.Define("source_encoding", ready(converterSourceEncoding).taking(0))
}

// ready is a method that needs an initialised converter.
type ready func(t *vm.Thread, c *transcode.Converter, args []Value) (Value, error)

func (f ready) call(t *vm.Thread, c *converter, args []Value) (Value, error) {
	if c.Converter == nil {
		return object.Nil, t.TypeError("uninitialized encoding converter")
	}
	return f(t, c.Converter, args)
}

func (f ready) taking(n int) vm.CFunc { return vm.Ranged(n, n, f.call).Reporting(n) }

func converterASCIICompatEncoding(t *vm.Thread, _, v Value) (Value, error) {
	e, err := toEndpoint(t, v)
	if neighbor, ok := transcode.Neighbor(e.enc); ok && err == nil && (!e.enc.ASCIICompatible() || e.enc == charset.CESU8) {
		return EncodingValue(t, neighbor), nil
	}
	return object.Nil, err
}

func converterSearchConvpath(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	c, err := openConverter(t, args, keywords)
	if err != nil {
		return object.Nil, err
	}
	return converterConvpath(t, c, nil)
}

func converterInitialize(t *vm.Thread, c *converter, args []Value, keywords *object.Hash) (_ Value, err error) {
	if c.Converter != nil {
		return object.Nil, t.TypeError("already initialized")
	}
	if len(args) > 1 {
		c.Converter, err = openConverter(t, args, keywords)
		return c.Value(), err
	}
	path, err := t.CheckArray(args[0])
	if path != nil {
		c.Converter, err = openPath(t, path.Dup().Elems())
	} else if err == nil {
		err = t.CheckArity(1, 2, 3)
	}
	return c.Value(), err
}

func openConverter(t *vm.Thread, args []Value, keywords *object.Hash) (*transcode.Converter, error) {
	o, err := ReadConvertOptions(t, keywords)
	if v := vm.Arg(args, 2); !v.IsNil() && err == nil {
		var flags int
		flags, err = t.ToInt32(v)
		o.Flags = transcode.Flags(flags)
	}
	var ends [2]endpoint
	for i := 0; i < 2 && err == nil; i++ {
		ends[i], err = toEndpoint(t, args[i])
	}
	switch from, to := ends[0], ends[1]; {
	case err != nil:
		return nil, err
	case from.name() == "" && to.name() == "":
	case from.unknown != nil || to.unknown != nil || from.enc == to.enc:
		return nil, converterNotFound(t, from, to, o.Flags)
	}
	return NewConverter(t, ends[0].enc, ends[1].enc, o)
}

// openPath makes a converter from what convpath returns.
func openPath(t *vm.Thread, path []Value) (*transcode.Converter, error) {
	var steps []transcode.Step
	for _, v := range path {
		pair, err := t.CheckArray(v)
		if err != nil {
			return nil, err
		}
		if pair == nil {
			name, err := t.ToStr(v)
			if err != nil {
				return nil, err
			}
			decorator := transcode.FindDecorator(name.View())
			if decorator == 0 {
				return nil, t.ArgumentError("decoration failed: %s", name)
			}
			steps = append(steps, transcode.Step{Decorator: decorator})
			continue
		}
		if pair.Len() != 2 {
			return nil, t.ArgumentError("not a 2-element array")
		}
		from, err := toEndpoint(t, pair.At(0))
		if err != nil {
			return nil, err
		}
		to, err := toEndpoint(t, pair.At(1))
		if err != nil {
			return nil, err
		}
		way := transcode.Steps(from.enc, to.enc)
		if way == nil || from.unknown != nil || to.unknown != nil {
			return nil, t.ArgumentError("conversion add failed: from %s to %s", from.name(), to.name())
		}
		steps = append(steps, way...)
	}
	c, _ := transcode.NewPath(steps, 0)
	return c, nil
}

func converterConvpath(t *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	path := object.NewArray()
	for _, step := range c.Path() {
		if step.Decorator != 0 {
			path.Push(object.StringIn(transcode.DecoratorName(step.Decorator), charset.Binary).Value())
		} else {
			path.Push(object.NewArray(EncodingValue(t, step.From), EncodingValue(t, step.To)).Value())
		}
	}
	return path.Value(), nil
}

func converterEqual(_ *vm.Thread, c *transcode.Converter, args []Value) (Value, error) {
	other, ok := converterType.Of(args[0])
	if !ok {
		return object.Nil, nil
	}
	if other.Converter == nil {
		return object.False, nil
	}
	mine, _ := c.Replacement()
	theirs, _ := other.Replacement()
	return object.Bool(c.Flags() == other.Flags() && slices.Equal(c.Path(), other.Path()) && slices.Equal(mine, theirs)), nil
}

func converterInspect(t *vm.Thread, c *converter) (Value, error) {
	state := "uninitialized"
	if c.Converter != nil {
		state = " to "
		if from, to, ok := c.Encodings(); ok {
			state = from.Name() + state + to.Name()
		}
	}
	return object.Str("#<" + t.ClassName(c.Value()) + ": " + state + ">"), nil
}

func converterSourceEncoding(t *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	if from, _, ok := c.Encodings(); ok {
		return EncodingValue(t, from), nil
	}
	return object.Nil, nil
}

func converterDestinationEncoding(t *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	if _, to, ok := c.Encodings(); ok {
		return EncodingValue(t, to), nil
	}
	return object.Nil, nil
}

func convertAll(t *vm.Thread, c *transcode.Converter, b []byte, partial bool) (Value, error) {
	out, _, result := c.Convert(nil, b, transcode.NoLimit, partial)
	if result.Failed() {
		return object.Nil, ConversionError(t, c.LastError())
	}
	_, to, _ := c.Encodings()
	return object.NewString(out, to).Value(), nil
}

func converterConvert(t *vm.Thread, c *transcode.Converter, args []Value) (Value, error) {
	s, err := t.ToStr(args[0])
	if err == nil && c.LastResult() == transcode.Finished {
		err = t.ArgumentError("converter already finished")
	}
	if err != nil {
		return object.Nil, err
	}
	return convertAll(t, c, s.Bytes(), true)
}

func converterFinish(t *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	return convertAll(t, c, nil, false)
}

// converterPrimitiveConvert takes source, destination, offset, size and flags.
func converterPrimitiveConvert(t *vm.Thread, c *transcode.Converter, args []Value) (_ Value, err error) {
	args, keywords := t.SplitKeywords(args)
	if err := t.CheckArity(len(args), 2, 5); err != nil {
		return object.Nil, err
	}
	var numbers [3]int
	for i := range numbers {
		if v := vm.Arg(args, 2+i); !v.IsNil() {
			if numbers[i], err = t.ToInt(v); err != nil {
				return object.Nil, err
			}
		}
	}
	offset, limit := numbers[0], numbers[1]
	partial := numbers[2]&partialInput != 0 || option(keywords, object.Intern("partial_input")).Truthy()
	out, err := t.ToStr(args[1])
	in := object.NewString(nil, charset.Binary)
	if err == nil && !args[0].IsNil() {
		in, err = t.ToStr(args[0])
	}
	if err == nil {
		err = t.CheckFrozen(out.Value())
	}
	if err == nil && in.Len() > 0 {
		err = t.CheckFrozen(in.Value())
	}
	switch {
	case err != nil:
		return object.Nil, err
	case offset < 0:
		return object.Nil, t.ArgumentError("negative output_byteoffset")
	case offset > out.Len():
		return object.Nil, t.ArgumentError("output_byteoffset too big")
	case limit < 0:
		return object.Nil, t.ArgumentError("negative output_bytesize")
	}
	if vm.Arg(args, 2).IsNil() {
		offset = out.Len()
	}
	if vm.Arg(args, 3).IsNil() || limit > vm.MaxAllocation {
		limit = transcode.NoLimit
	}
	source := snapshot(in).Bytes()
	c.StopAfterOutput = numbers[2]&afterOutput != 0 || option(keywords, object.Intern("after_output")).Truthy()
	b, used, result := c.Convert(out.Mutable()[:offset], source, limit, partial)
	c.StopAfterOutput = false
	in.Keep(used, len(source))
	out.SetBytes(b)
	if _, to, ok := c.Encodings(); ok {
		out.SetEncoding(to)
	}
	return symbol(result.String()), nil
}

func converterPrimitiveErrinfo(_ *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	info := object.NewArray(symbol(c.LastResult().String()))
	if e := c.LastError(); e != nil {
		info.Concat([]Value{stageName(e.From), stageName(e.To), binaryValue(e.Bytes), binaryValue(e.ReadAgain)})
	}
	info.Resize(5)
	return info.Value(), nil
}

func converterLastError(t *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	if c.LastError() == nil {
		return object.Nil, nil
	}
	return ConversionError(t, c.LastError()).Value(), nil
}

func converterInsertOutput(t *vm.Thread, c *transcode.Converter, args []Value) (Value, error) {
	s, err := t.ToStr(args[0])
	if _, _, converts := c.Encodings(); err == nil && converts {
		s, err = Transcode(t, s, s.Encoding(), c.InsertEncoding(), ConvertOptions{})
	}
	if err == nil && !c.Insert(s.Bytes(), s.Encoding()) {
		err = t.ArgumentError("too big string")
	}
	return object.Nil, err
}

func converterPutback(t *vm.Thread, c *transcode.Converter, args []Value) (_ Value, err error) {
	most := math.MaxInt32
	if v := vm.Arg(args, 0); !v.IsNil() {
		if most, err = t.ToInt32(v); err != nil {
			return object.Nil, err
		}
	}
	from, _, _ := c.Encodings()
	return object.NewString(c.PutBack(max(most, 0)), from).Value(), nil
}

func converterReplacement(_ *vm.Thread, c *transcode.Converter, _ []Value) (Value, error) {
	return object.CopyString(c.Replacement()).Value(), nil
}

func converterSetReplacement(t *vm.Thread, c *transcode.Converter, args []Value) (Value, error) {
	s, err := toReplacementText(t, args[0])
	if err == nil && !c.SetReplacement(s.Bytes(), s.Encoding()) {
		err = t.NewError(t.Builtin("Encoding::UndefinedConversionError"), "replacement character setup failed")
	}
	return args[0], err
}
