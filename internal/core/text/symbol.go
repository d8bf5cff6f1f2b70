package text

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSymbol(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Singleton().Define("all_symbols", vm.Fixed0(symbolAllSymbols))
	c.Define("<=>", vm.Fixed1(symbolCompare).Leaf())
	c.Define("==", vm.Fixed1(symbolEqual).Leaf().Intrinsic(intrinsic.Identical), "===")
	c.Define("=~", vm.Fixed1(symbolMatchOperator))
	c.Define("[]", vm.Ranged(1, 2, onName(stringAref).call).Leaf(), "slice")
	c.Define("capitalize", vm.Ranged(0, vm.Unlimited, onName(capitalize.copy).intern))
	c.Define("casecmp", vm.Fixed1(symbolCasecmp).Leaf())
	c.Define("casecmp?", vm.Fixed1(symbolFoldsEqual).Leaf())
	c.Define("downcase", vm.Ranged(0, vm.Unlimited, onName(downcase.copy).intern).Leaf())
	c.Define("empty?", vm.Fixed0(symbolEmpty).Leaf())
	c.Define("encoding", vm.Fixed0(symbolEncoding).Leaf())
	c.Define("end_with?", vm.Ranged(0, vm.Unlimited, onName(stringEndWith).call).Leaf())
	c.Define("inspect", vm.Fixed0(symbolInspect))
	c.Define("length", vm.Fixed0(symbolLength).Leaf(), "size")
	c.Define("match", vm.Ranged(1, 2, onName(stringMatch).call))
	c.Define("match?", vm.Ranged(1, 2, onName(stringMatches).call).LeafWithRegexp())
	c.Define("name", vm.Fixed0(symbolName).Leaf())
	c.Define("start_with?", vm.Ranged(0, vm.Unlimited, onName(stringStartWith).call).Leaf())
	c.Define("succ", vm.Fixed0(symbolSucc), "next")
	c.Define("swapcase", vm.Ranged(0, vm.Unlimited, onName(swapcase.copy).intern))
	c.Define("to_s", vm.Fixed0(symbolToS).Leaf(), "id2name")
	c.Define("to_sym", vm.Fixed0(symbolToSym).Leaf().Intrinsic(intrinsic.Itself), "intern")
	c.Define("upcase", vm.Ranged(0, vm.Unlimited, onName(upcase.copy).intern).Leaf())
}

// onName applies a method of String to the name of a Symbol.
type onName method

func (f onName) call(t *vm.Thread, sym *object.Symbol, args []Value) (Value, error) {
	return f(t, sym.ToString(), args)
}

// intern is call for a method whose result becomes a Symbol again.
func (f onName) intern(t *vm.Thread, sym *object.Symbol, args []Value) (Value, error) {
	v, err := f.call(t, sym, args)
	if s, ok := v.AsString(); ok && err == nil {
		return stringToSym(t, s)
	}
	return object.Nil, err
}

func symbolAllSymbols(*vm.Thread, Value) (Value, error) {
	all := object.NewArray()
	for _, sym := range object.AllSymbols() {
		all.Push(sym.Value())
	}
	return all.Value(), nil
}

func symbolCompare(_ *vm.Thread, sym *object.Symbol, v Value) (Value, error) {
	other, ok := v.AsSymbol()
	if !ok {
		return object.Nil, nil
	}
	return object.Int(Compare(sym.Scratch(), other.Scratch())), nil
}

func symbolEqual(_ *vm.Thread, sym, other Value) (Value, error) {
	return object.Bool(sym == other), nil
}

func symbolMatchOperator(t *vm.Thread, sym *object.Symbol, v Value) (Value, error) {
	return stringMatchOperator(t, sym.ToString(), v)
}

func symbolCasecmp(t *vm.Thread, sym *object.Symbol, v Value) (Value, error) {
	if other, ok := v.AsSymbol(); ok {
		return stringCasecmp(t, sym.ToString(), other.ToString().Value())
	}
	return object.Nil, nil
}

func symbolFoldsEqual(t *vm.Thread, sym *object.Symbol, v Value) (Value, error) {
	if other, ok := v.AsSymbol(); ok {
		return stringFoldsEqual(t, sym.ToString(), other.ToString().Value())
	}
	return object.Nil, nil
}

func symbolEmpty(_ *vm.Thread, sym *object.Symbol) (Value, error) {
	return object.Bool(sym.Name() == ""), nil
}

func symbolEncoding(t *vm.Thread, sym *object.Symbol) (Value, error) {
	return EncodingValue(t, sym.Encoding()), nil
}

func symbolInspect(t *vm.Thread, sym *object.Symbol) (Value, error) {
	name, enc, out := sym.Name(), sym.Encoding(), t.ResultEncoding()
	text := quote.AppendSymbol(nil, name, enc, out)
	if quote.BareSymbol(name, enc, out) {
		out = enc
	}
	return object.NewString(text, out).Value(), nil
}

func symbolLength(t *vm.Thread, sym *object.Symbol) (Value, error) {
	return stringLength(t, sym.Scratch())
}

func symbolName(t *vm.Thread, sym *object.Symbol) (Value, error) {
	return t.FrozenString(sym.Name(), sym.Encoding()).Value(), nil
}

func symbolSucc(t *vm.Thread, sym *object.Symbol) (Value, error) {
	return stringToSym(t, Succ(sym.ToString()))
}

func symbolToS(_ *vm.Thread, sym *object.Symbol) (Value, error) {
	s := sym.ToString()
	s.Chill(true)
	return s.Value(), nil
}

func symbolToSym(_ *vm.Thread, sym Value) (Value, error) { return sym, nil }
