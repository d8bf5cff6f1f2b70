package text

import (
	"bytes"
	"cmp"

	"github.com/garv-vm/garv/internal/core/text/casemap"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineComparing(c *vm.Methods) {
	c.Define("<=>", vm.Fixed1(stringCompare).Leaf())
	c.Define("==", vm.Fixed1(stringEqual).Leaf(), "===")
	c.Define("casecmp", vm.Fixed1(stringCasecmp).Leaf())
	c.Define("casecmp?", vm.Fixed1(stringFoldsEqual).Leaf())
	c.Define("eql?", vm.Fixed1(stringEql).Leaf())
	c.Define("hash", vm.Fixed0(stringHash).Leaf())
}

var (
	idCompare = object.Intern("<=>")
	idToStr   = object.Intern("to_str")
)

// Compare implements String#<=> for two Strings.
func Compare(a, b *String) int {
	order := bytes.Compare(a.Bytes(), b.Bytes())
	if order == 0 && !a.Comparable(b) {
		return cmp.Compare(a.Encoding(), b.Encoding())
	}
	return order
}

func stringCompare(t *vm.Thread, s *String, v Value) (Value, error) {
	other, err := t.CheckString(v)
	if err != nil {
		return object.Nil, err
	}
	if other != nil {
		return object.Int(Compare(s, other)), nil
	}
	order, err := t.Recursive(idCompare, s.Value(), object.Nil, func(recursive bool) (Value, error) {
		if recursive {
			return object.Nil, nil
		}
		return t.CheckCall(v, idCompare, s.Value())
	})
	if err != nil || order.IsNil() || order.IsUndef() {
		return object.Nil, err
	}
	sign, err := t.Sign(order, s.Value(), v)
	return object.Int(-sign), err
}

func stringEqual(t *vm.Thread, s *String, v Value) (Value, error) {
	if other, ok := v.AsString(); ok {
		return object.Bool(s.Equal(other)), nil
	}
	equal, err := t.RespondTo(v, idToStr, false)
	if equal && err == nil {
		equal, err = t.Equal(v, s.Value())
	}
	return object.Bool(equal), err
}

func stringEql(_ *vm.Thread, s *String, v Value) (Value, error) {
	other, ok := v.AsString()
	return object.Bool(ok && s.Equal(other)), nil
}

func stringHash(_ *vm.Thread, s *String) (Value, error) {
	hash := s.Hash()
	if s.Len() > 0 && !s.IsASCII() {
		hash += uint64(s.Encoding()) << 2
	}
	return object.HashCode(hash), nil
}

// comparand converts v for casecmp, which gives nil for what it cannot compare.
func comparand(t *vm.Thread, s *String, v Value) (*String, error) {
	other, err := t.CheckString(v)
	if other != nil {
		if _, ok := s.CompatibleEncoding(other); !ok {
			return nil, nil
		}
	}
	return other, err
}

func lowerASCII(c int) int {
	if 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	return c
}

func stringCasecmp(t *vm.Thread, s *String, v Value) (Value, error) {
	other, err := comparand(t, s, v)
	if other == nil {
		return object.Nil, err
	}
	return object.Int(compareIgnoringCase(s, other)), nil
}

func compareIgnoringCase(s, other *String) int {
	a, b := s.Bytes(), other.Bytes()
	simple := bytewise(s) && bytewise(other)
	for len(a) > 0 && len(b) > 0 {
		x, m, y, n := int(a[0]), 1, int(b[0]), 1
		if !simple {
			x, m = asciiAt(s.Encoding(), a)
			y, n = asciiAt(other.Encoding(), b)
		}
		order := cmp.Compare(lowerASCII(x), lowerASCII(y))
		if x < 0 || y < 0 {
			order = bytes.Compare(a[:m], b[:n])
		}
		if order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}

func stringFoldsEqual(t *vm.Thread, s *String, v Value) (Value, error) {
	other, err := comparand(t, s, v)
	if other == nil {
		return object.Nil, err
	}
	if s.IsASCII() && other.IsASCII() {
		return object.Bool(s.Len() == other.Len() && compareIgnoringCase(s, other) == 0), nil
	}
	if s, err = mapCase(t, s, casemap.Fold, casemap.Options{}); err != nil {
		return object.Nil, err
	}
	if other, err = mapCase(t, other, casemap.Fold, casemap.Options{}); err != nil {
		return object.Nil, err
	}
	return object.Bool(s.Equal(other)), nil
}
