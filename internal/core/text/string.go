package text

import (
	"github.com/garv-vm/garv/internal/core/text/pack"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineString(c *vm.Methods) {
	c.Singleton().Define("try_convert", vm.Fixed1(stringTryConvert))
	c.Private("initialize", vm.WithKeywords(0, 1, stringInitialize).Leaf())
	c.Private("initialize_copy", vm.Fixed1(stringInitializeCopy))
	c.Define("+@", vm.Fixed0(stringUnfrozen).Leaf())
	c.Define("-@", vm.Fixed0(stringDedup).Leaf(), "dedup")
	c.Define("ascii_only?", vm.Fixed0(stringASCIIOnly).Leaf())
	c.Define("b", vm.Fixed0(stringB).Leaf())
	c.Define("bytesize", vm.Fixed0(stringBytesize).Leaf().Intrinsic(intrinsic.StringBytesize))
	c.Define("clear", vm.Fixed0(stringClear).Leaf())
	c.Define("dup", vm.Fixed0(stringDup).Leaf())
	c.Define("empty?", vm.Fixed0(stringEmpty).Leaf())
	c.Define("encoding", vm.Fixed0(stringEncoding).Leaf())
	c.Define("force_encoding", vm.Fixed1(stringForceEncoding).LeafWithRegexp())
	c.Define("freeze", vm.Fixed0(stringFreeze).Leaf())
	c.Define("length", vm.Fixed0(stringLength).Leaf(), "size")
	c.Define("replace", vm.Fixed1(stringReplace).Leaf())
	c.Define("to_s", vm.Fixed0(stringToS).Leaf().Intrinsic(intrinsic.PlainSelf), "to_str")
	c.Define("valid_encoding?", vm.Fixed0(stringValidEncoding).Leaf())

	defineComparing(c)
	defineBuilding(c)
	defineSlicing(c)
	defineByteAccess(c)
	defineSearching(c)
	defineSubstituting(c)
	defineSplitting(c)
	defineIterating(c)
	defineTrimming(c)
	defineCaseMapping(c)
	defineTranslating(c)
	defineCounting(c)
	defineConverting(c)
	defineEncodingChanges(c)
	defineNormalizing(c)
}

var (
	idCapacity = object.Intern("capacity")
	idEncoding = object.Intern("encoding")
)

func stringTryConvert(t *vm.Thread, _ Value, v Value) (Value, error) {
	return stringOrNil(t.CheckString(v))
}

func stringInitialize(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idEncoding, idCapacity); err != nil {
		return object.Nil, err
	}
	if len(args) > 0 {
		if _, err := stringReplace(t, s, args[0]); err != nil {
			return object.Nil, err
		}
	}
	if v := option(keywords, idCapacity); !v.IsNil() {
		capacity, err := t.ToInt(v)
		if err == nil {
			err = t.CheckFrozen(s.Value())
		}
		if err != nil {
			return object.Nil, err
		}
		// It is only a hint, so a huge one is not worth an error.
		s.SetBytes(append(make([]byte, 0, min(max(capacity, 0), 1<<26)), s.Bytes()...))
	}
	if v := option(keywords, idEncoding); !v.IsNil() {
		return stringForceEncoding(t, s, v)
	}
	return s.Value(), nil
}

// option returns a keyword argument, or nil if it was not given.
func option(keywords *object.Hash, name *object.Symbol) Value {
	if keywords != nil {
		if v := keywords.Keyword(name); !v.IsUndef() {
			return v
		}
	}
	return object.Nil
}

func stringReplace(t *vm.Thread, s *String, v Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	other, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	s.Replace(other)
	return s.Value(), nil
}

func stringInitializeCopy(t *vm.Thread, s *String, v Value) (Value, error) {
	result, err := stringReplace(t, s, v)
	if err == nil {
		pack.SharePointees(t, s, v)
	}
	return result, err
}

// bare reports whether s has neither a class of its own nor instance variables.
func bare(s *String) bool { return s.IsPlain(object.KindString) && s.Shape() == 0 }

func stringDup(t *vm.Thread, s *String) (Value, error) {
	if bare(s) {
		return s.Dup().Value(), nil
	}
	return t.CallMethod(s.Value(), t.FindMethod(t.Classes.Object, object.Intern("dup")), vm.Args{})
}

func dupWithClass(t *vm.Thread, s *String) *String {
	dup := s.Dup()
	dup.SetClass(t.RealClassOf(s.Value()))
	return dup
}

func stringUnfrozen(t *vm.Thread, s *String) (Value, error) {
	if s.Frozen() || s.Chilled() {
		s = dupWithClass(t, s)
	}
	return s.Value(), nil
}

func stringDedup(t *vm.Thread, s *String) (Value, error) {
	plain := bare(s)
	if known := t.Deduplicated(s); plain && known != nil {
		return known.Value(), nil
	}
	if !s.Frozen() {
		s = dupWithClass(t, s)
	}
	if plain {
		s = t.Deduplicate(s)
	}
	return s.Value().Freeze(), nil
}

func stringASCIIOnly(_ *vm.Thread, s *String) (Value, error) { return object.Bool(s.IsASCII()), nil }
func stringBytesize(_ *vm.Thread, s *String) (Value, error)  { return object.Int(s.Len()), nil }
func stringEmpty(_ *vm.Thread, s *String) (Value, error)     { return object.Bool(s.Len() == 0), nil }
func stringFreeze(_ *vm.Thread, s *String) (Value, error)    { return s.Value().Freeze(), nil }
func stringLength(_ *vm.Thread, s *String) (Value, error)    { return object.Int(Length(s)), nil }

func stringValidEncoding(_ *vm.Thread, s *String) (Value, error) {
	return object.Bool(!broken(s)), nil
}

func stringB(_ *vm.Thread, s *String) (Value, error) {
	dup := s.Dup()
	dup.SetEncoding(charset.Binary)
	return dup.Value(), nil
}

func stringClear(t *vm.Thread, s *String) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	s.Keep(0, 0)
	if cap(s.Bytes()) > 4096 { // a small buffer is worth keeping for what comes next
		s.SetBytes(nil)
	}
	return s.Value(), nil
}

func stringEncoding(t *vm.Thread, s *String) (Value, error) {
	return EncodingValue(t, s.Encoding()), nil
}

func stringForceEncoding(t *vm.Thread, s *String, v Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	enc, err := ToEncoding(t, v)
	if err != nil {
		return object.Nil, err
	}
	s.SetEncoding(enc)
	return s.Value(), nil
}

func stringToS(t *vm.Thread, s *String) (Value, error) {
	if s.OwnClass() != nil && t.RealClassOf(s.Value()) != t.Classes.String {
		s = s.Dup()
	}
	return s.Value(), nil
}
