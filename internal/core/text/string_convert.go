package text

import (
	"math"
	"strings"

	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/internal/core/text/crypt"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineConverting(c *vm.Methods) {
	c.Define("crypt", vm.Fixed1(stringCrypt))
	c.Define("dump", vm.Fixed0(stringDump))
	c.Define("hex", vm.Fixed0(stringHex).Leaf())
	c.Define("inspect", vm.Fixed0(stringInspect).Leaf())
	c.Define("oct", vm.Fixed0(stringOct))
	c.Define("ord", vm.Fixed0(stringOrd).Leaf().Intrinsic(intrinsic.StringOrd))
	c.Define("to_f", vm.Fixed0(stringToF).Leaf())
	c.Define("to_i", vm.Ranged(0, 1, stringToI).Leaf())
	c.Define("to_sym", vm.Fixed0(stringToSym).Leaf(), "intern")
	c.Define("undump", vm.Fixed0(stringUndump))
}

func stringInspect(t *vm.Thread, s *String) (Value, error) {
	result := object.NewStringBuffer(s.Len()+2, t.ResultEncoding())
	result.SetBytes(quote.AppendInspect(result.Mutable(), s.Bytes(), s.Encoding(), result.Encoding()))
	return result.Value(), nil
}

func stringDump(_ *vm.Thread, s *String) (Value, error) {
	enc := s.Encoding()
	if !enc.ASCIICompatible() {
		enc = charset.Binary
	}
	return object.NewString(quote.AppendDump(nil, s.Bytes(), s.Encoding()), enc).Value(), nil
}

func stringUndump(t *vm.Thread, s *String) (Value, error) {
	if err := checkASCIICompatible(t, s); err != nil {
		return object.Nil, err
	}
	b, enc, err := quote.Undump(s.View(), s.Encoding())
	if err != nil {
		return object.Nil, t.RuntimeError("%s", err)
	}
	return object.NewString(b, enc).Value(), nil
}

func stringOrd(t *vm.Thread, s *String) (Value, error) {
	if s.Len() == 0 {
		return object.Nil, t.ArgumentError("empty string")
	}
	if s.KnownCodeRange() == charset.SevenBit {
		return object.Int(int(s.Bytes()[0])), nil
	}
	c, size := s.Encoding().Decode(s.Bytes())
	if size <= 0 {
		return object.Nil, invalidBytes(t, s.Encoding())
	}
	return object.Int(int(c)), nil
}

func stringToSym(t *vm.Thread, s *String) (Value, error) {
	name, err := t.Intern(s)
	if err != nil {
		return object.Nil, err
	}
	return name.Value(), nil
}

func parseInteger(t *vm.Thread, s *String, base int) (Value, error) {
	if err := checkASCIICompatible(t, s); err != nil {
		return object.Nil, err
	}
	n, _ := numparse.Integer(s.View(), base, false)
	return n, nil
}

func stringHex(t *vm.Thread, s *String) (Value, error) { return parseInteger(t, s, 16) }
func stringOct(t *vm.Thread, s *String) (Value, error) { return parseInteger(t, s, -8) }

func stringToI(t *vm.Thread, s *String, args []Value) (Value, error) {
	if len(args) == 0 {
		return parseInteger(t, s, 10)
	}
	base, err := t.ToInt32(args[0])
	if err == nil && (base < 0 || base == 1 || base > 36) {
		err = t.ArgumentError("invalid radix %d", base)
	}
	if err != nil {
		return object.Nil, err
	}
	return parseInteger(t, s, base)
}

func stringToF(t *vm.Thread, s *String) (Value, error) {
	if err := checkASCIICompatible(t, s); err != nil {
		return object.Nil, err
	}
	f, _ := numparse.Float(s.View(), false)
	if math.IsInf(f, 0) {
		return object.Float(f), t.WarnVerbose("Float %s out of range", strings.TrimSpace(s.View()))
	}
	return object.Float(f), nil
}

func stringCrypt(t *vm.Thread, s *String, v Value) (Value, error) {
	salt, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	for _, text := range []*String{s, salt} {
		if text.Encoding().MinLen() > 1 {
			return object.Nil, t.ArgumentError("ASCII incompatible encoding: %s", text.Encoding())
		}
	}
	switch b := salt.Bytes(); {
	case len(b) < 2 || b[0] == 0 || b[1] == 0:
		return object.Nil, t.ArgumentError("salt too short (need >=2 bytes)")
	case strings.Contains(s.View(), "\x00"):
		return object.Nil, t.ArgumentError("string contains null byte")
	case b[0] == '$' || b[0] == '_':
		return object.Nil, t.NotImplementedError("String#crypt supports only the traditional DES salt")
	}
	hash, ok := crypt.DES(s.View(), salt.View())
	if !ok {
		hash = "*0" // crypt(3)'s token of failure
	}
	return object.StringIn(hash, charset.Binary).Value(), nil
}
